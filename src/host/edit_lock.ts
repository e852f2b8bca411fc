import { findWorkTree } from "./root.ts";
import { safeName, stateFolder } from "./state.ts";

/**
 * Waits until no other command is editing the files of the work tree at `folder`, or of `folder`
 * itself if it is in none. Take it before reading what will be written back. The system releases it
 * when the process ends, however that happens.
 */
export async function lockForEdit(folder: string): Promise<Disposable> {
  const top = findWorkTree(folder) ?? folder;
  try {
    // A lock on the folder itself leaves no file behind, and holds for every user and state folder.
    return await lock(top, { read: true });
  } catch {
    // Windows and NFS lock only files.
    const locks = `${stateFolder()}/locks`;
    Deno.mkdirSync(locks, { recursive: true, mode: 0o700 });
    return await lock(`${locks}/${safeName(top)}`, { write: true, create: true, mode: 0o600 });
  }
}

async function lock(path: string, options: Deno.OpenOptions): Promise<Disposable> {
  const file = Deno.openSync(path, options);
  try {
    if (!file.tryLockSync(true)) await file.lock(true);
    return file;
  } catch (error) {
    file.close();
    throw error;
  }
}
