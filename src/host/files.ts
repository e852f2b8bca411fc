import { AcdslError, messageOf } from "../core/error.ts";
import { hashWords } from "../core/hash.ts";
import { formatBytes, LIMITS } from "../core/limits.ts";
import { decode, encode } from "../core/text.ts";
import { basename, dirname, resolve, toSlashes } from "./paths.ts";

/** Git's own test for binary content looks this far. */
export const SNIFF_BYTES = 8000;

export function isBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, SNIFF_BYTES).includes(0);
}

/** UTF-16 is full of NUL bytes, and would otherwise be skipped as binary without a word. */
export function isUtf16(bytes: Uint8Array): boolean {
  return (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff);
}

const NO_SUCH_FILE = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"];

/** Runs a look-up on the file system, for which a missing path is an answer and not a failure. */
export function unlessMissing<T>(lookUp: () => T): T | undefined {
  try {
    return lookUp();
  } catch (error) {
    if (NO_SUCH_FILE.includes((error as { code: string }).code)) return;
    throw error;
  }
}

/** As `unlessMissing`, for a change to a file. Returns whether the file was there. */
export function ifPresent(change: () => void): boolean {
  return unlessMissing(() => (change(), true)) ?? false;
}

/** For a step whose failure, whatever the cause, means the same as finding nothing. */
export function unlessFailing<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

/**
 * As `unlessMissing`, for a path that an agent names. That may be closed to us: by its owner or,
 * under /dev, /proc and /sys, by Deno.
 */
export function unlessHidden<T>(lookUp: () => T): T | undefined {
  try {
    return unlessMissing(lookUp);
  } catch (error) {
    if (["PermissionDenied", "NotCapable"].includes((error as Error).name)) return;
    throw error;
  }
}

export function visibleStat(path: string): Deno.FileInfo | undefined {
  return unlessHidden(() => Deno.statSync(path));
}

export function visibleLstat(path: string): Deno.FileInfo | undefined {
  return unlessHidden(() => Deno.lstatSync(path));
}

export function stat(path: string): Deno.FileInfo | undefined {
  return unlessMissing(() => Deno.statSync(path));
}

export function lstat(path: string): Deno.FileInfo | undefined {
  return unlessMissing(() => Deno.lstatSync(path));
}

export function isExecutable(path: string): boolean {
  const info = stat(path);
  return Boolean(info?.isFile && (Deno.build.os === "windows" || (info.mode ?? 0) & 0o111));
}

/** An absolute path with its symlinks resolved. Its last parts need not exist, or be visible. */
export function realPath(path: string): string {
  const real = unlessHidden(() => Deno.realPathSync(path));
  if (real !== undefined) return toSlashes(real);
  const parent = dirname(path);
  return parent === path ? path : resolve(realPath(parent), basename(path));
}

/** As `realPath`, but a symlink at the end is not followed: deleting it leaves its target alone. */
export function realEntry(path: string): string {
  return resolve(realPath(dirname(path)), basename(path));
}

export function workingFolder(): string {
  return realPath(Deno.cwd());
}

/** The text of a file that people write, or undefined when there is none. Errors call it `name`. */
export function readConfig(
  path: string,
  name = path,
  limit: number = LIMITS.configBytes,
): string | undefined {
  const info = stat(path);
  if (!info) return;
  const refuse = (message: string, fix: string): AcdslError =>
    new AcdslError(message, { at: { file: name }, fix });
  if (!info.isFile) throw refuse("This is not a regular file", "Put a text file in its place");
  if (info.size > limit) {
    throw refuse(`The file is larger than ${formatBytes(limit)}`, "Split it");
  }
  let bytes: Uint8Array;
  try {
    bytes = Deno.readFileSync(path);
  } catch (error) {
    throw refuse(`The file cannot be read: ${messageOf(error)}`, "Check its permissions");
  }
  if (isUtf16(bytes) || isBinary(bytes)) {
    throw refuse("The file is UTF-16 or binary, not UTF-8 text", "Save it as UTF-8");
  }
  return decode(bytes);
}

/** Replaces a file whole or not at all. A symlink stays one, and the mode too unless one is given. */
export function writeAtomically(
  path: string,
  content: Uint8Array | string,
  newMode?: number,
): void {
  const target = lstat(path)?.isSymlink ? realPath(path) : path;
  const mode = newMode ?? stat(target)?.mode;
  const temporary = `${dirname(target)}/.acdsl-${crypto.randomUUID()}.tmp`;
  try {
    Deno.mkdirSync(dirname(target), { recursive: true });
    Deno.writeFileSync(temporary, typeof content === "string" ? encode(content) : content, {
      createNew: true,
      mode: mode ? mode & 0o7777 : undefined,
    });
    Deno.renameSync(temporary, target);
  } catch (error) {
    removePath(temporary);
    throw new AcdslError(`Cannot write ${path}: ${messageOf(error)}`, {
      fix: "Check the folder's permissions and the free space. The file is as it was",
    });
  }
}

/** Returns whether there was anything to remove. */
export function removePath(path: string, options?: Deno.RemoveOptions): boolean {
  return ifPresent(() => Deno.removeSync(path, options));
}

/** The value in a JSON file that acdsl wrote. Undefined if it is missing, unreadable or damaged. */
export function readStoredJson(path: string): unknown {
  return unlessFailing(() => JSON.parse(Deno.readTextFileSync(path)));
}

/** `length` bytes of an open file from `start`, or fewer where the file ends before. */
export function readBytesAt(file: Deno.FsFile, start: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  file.seekSync(start, Deno.SeekMode.Start);
  for (let filled = 0; filled < length;) {
    const count = file.readSync(bytes.subarray(filled));
    if (!count) return bytes.subarray(0, filled);
    filled += count;
  }
  return bytes;
}

/** The names in a folder. One that is missing has none. */
export function listFolder(folder: string): string[] {
  return unlessMissing(() => Array.from(Deno.readDirSync(folder), ({ name }) => name)) ?? [];
}

/** The files under `folder`, relative to it and sorted. `enter` picks the subfolders to visit. */
export function listFiles(folder: string, enter = (_subfolder: string): boolean => true): string[] {
  const found: string[] = [];
  const visit = (prefix: string): void => {
    for (const entry of unlessMissing(() => [...Deno.readDirSync(`${folder}/${prefix}`)]) ?? []) {
      const path = prefix + entry.name;
      if (!entry.isDirectory) found.push(path);
      else if (enter(path)) visit(`${path}/`);
    }
  };
  visit("");
  return found.sort();
}

/** Sets the time of an empty file, which is made if need be, in folders of the given mode. */
export function touch(path: string, time: Date, folderMode?: number): void {
  const setTime = (): void => Deno.utimeSync(path, time, time);
  if (ifPresent(setTime)) return;
  Deno.mkdirSync(dirname(path), { recursive: true, mode: folderMode });
  Deno.writeFileSync(path, new Uint8Array());
  setTime();
}

/** By content, since an edit can keep a file's size and times. 0 for a file that cannot be read. */
export function fingerprint(location: string): number {
  const info = unlessFailing(() => stat(location));
  if (!info?.isFile || info.size > LIMITS.fileBytes) return 0;
  return unlessFailing(() => fingerprintOf(Deno.readFileSync(location))) ?? 0;
}

/** The same for a file that has been read already. */
export function fingerprintOf(bytes: Uint8Array): number {
  return hashWords(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
}
