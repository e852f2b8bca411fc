// The copies of one work tree's uncommitted files, and the record of what became of them.
//
// Each file is written whole or not at all, and in this order: a copy, the loss that names it, and
// the inventory that no longer does. So a process that is killed leaves no copy out of reach.

import { sha256 } from "../core/hash.ts";
import { isRecord } from "../core/json.ts";
import { singleQuoted } from "../core/shell_word.ts";
import { lockForEdit } from "../host/edit_lock.ts";
import {
  listFolder,
  lstat,
  readStoredJson,
  removePath,
  touch,
  unlessMissing,
} from "../host/files.ts";
import { PRIVATE, safeName, writeState } from "../host/state.ts";

/** The mode of a symlink. */
export const LINK = 0o120000;

/** After this long, a call that no hook saw end is taken to be over. */
const LONGEST_CALL_MS = 3600e3;

/** What a file or a symlink held. */
export interface Version {
  /** The SHA-256 of its bytes, or of a symlink's target. Absent when no copy could be kept. */
  id?: string;
  /** Its permissions, or `LINK`. */
  mode: number;
  size: number;
}

export interface KeptFile extends Version {
  /** Its stat data. Absent while the file is too fresh for those to show a further write. */
  stamp?: string;
  /** When it was written. */
  time: number;
  /** The ID of the user's last version, if an agent has changed the file since. */
  usersId?: string;
  /** When the user last saved it in the middle of an agent's turn. */
  savedByUser?: number;
  /** Absent for a file that git has not been asked about. */
  status?: "tracked" | "untracked" | "ignored";
  /** Git's IDs of its content in HEAD and in the index. */
  bases?: string[];
}

/** What git's index holds of a file, where that is neither committed nor on the disk. */
export interface StagedVersion extends Version {
  blob: string;
}

/** What `git status` does not tell. It is read again only when the index has changed. */
export interface IndexFacts {
  stamp: string;
  /** The files marked `assume-unchanged` or `skip-worktree`. */
  unwatched: [path: string, blob: string][];
  submodules: string[];
}

/** The work tree as it was last seen. Paths are relative to its top. */
export interface Inventory {
  files: Map<string, KeptFile>;
  staged: Map<string, StagedVersion>;
  index?: IndexFacts;
  /** The submodules and other work trees inside it. Each has a store of its own. */
  nested: string[];
  /** The main work tree, which has the commits of a linked one once that is gone. */
  repository?: string;
  /** The ignored folders that hold too much to keep. */
  tooLarge: string[];
  /** The IDs of the user's work that was stashed or moved, which is theirs when it comes back. */
  setAside: string[];
  /** How many uncommitted files could not even be listed. */
  unlisted: number;
  /** When old copies were last removed, and how many bytes have been copied since. */
  swept: number;
  copied: number;
}

export interface LostFile {
  path: string;
  /** Absent for a file that `undo` made where there was none. */
  was?: Version;
  /** The ID of what took its place. */
  left?: string;
  fate: "deleted" | "emptied" | "reverted" | "overwritten" | "changed";
  /** It was somebody's work, and exists nowhere else. */
  destroyed?: boolean;
  restored?: boolean;
}

/** A file that is no longer as the inventory had it. `judge` fills in the verdict. */
export interface Departure extends Pick<LostFile, "path" | "fate" | "destroyed"> {
  was: KeptFile;
  now?: KeptFile;
  /** It was moved, committed or stashed. */
  isElsewhere?: boolean;
}

/** The versions that one call, or whatever ran between two calls, took out of the work tree. */
export interface LossRecord {
  number: number;
  time: number;
  /**
   * The names of the programs or of the tool. Never their arguments, which may hold a secret.
   * Empty for what changed between calls.
   */
  by: string;
  files: LostFile[];
  told?: boolean;
  isUndo?: boolean;
}

export class Store {
  readonly folder: string;

  constructor(readonly state: string, readonly top: string) {
    this.folder = `${state}/undo/${safeName(top)}`;
  }

  exists(): boolean {
    return Boolean(lstat(this.folder));
  }

  /** Hooks run side by side, so whoever changes the store holds this. */
  lock(): Promise<Disposable> {
    Deno.mkdirSync(this.folder, { recursive: true, mode: PRIVATE.folder });
    return lockForEdit(this.folder);
  }

  /** How `acdsl undo` is told of this work tree, spelled for a shell. */
  rootFlag(): string {
    return `--root ${singleQuoted(this.top)}`;
  }

  /** The stores of the work trees inside this one, however deep. */
  nestedStores(): Store[] {
    return this.inventory().nested.map((path) => new Store(this.state, `${this.top}/${path}`))
      .flatMap((store) => [store, ...store.nestedStores()]);
  }

  /** Whether an agent's call has begun here, and no hook has looked since. */
  isInCall(): boolean {
    return Date.now() - Number(lstat(`${this.folder}/in-call`)?.mtime) < LONGEST_CALL_MS;
  }

  setInCall(isInCall: boolean): void {
    if (isInCall) touch(`${this.folder}/in-call`, new Date());
    else removePath(`${this.folder}/in-call`);
  }

  copyPath(id: string): string {
    return `${this.folder}/copies/${id}`;
  }

  async keep(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
    const id = await sha256(bytes);
    if (lstat(this.copyPath(id))?.size !== bytes.length) writeState(this.copyPath(id), bytes);
    return id;
  }

  /** Undefined for a copy that is gone or damaged. */
  async read(id: string): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const bytes = unlessMissing(() => Deno.readFileSync(this.copyPath(id)));
    return bytes && await sha256(bytes) === id ? bytes : undefined;
  }

  inventory(): Inventory {
    const stored = readStoredJson(`${this.folder}/inventory.json`);
    const saved = isRecord(stored) ? stored : {};
    const entries = <T>(list: unknown) => new Map<string, T>(Array.isArray(list) ? list : []);
    return {
      ...{ nested: [], tooLarge: [], setAside: [], unlisted: 0, swept: Date.now(), copied: 0 },
      ...saved,
      files: entries(saved.files),
      staged: entries(saved.staged),
    };
  }

  saveInventory({ files, staged, ...rest }: Inventory): void {
    const text = JSON.stringify({ ...rest, files: [...files], staged: [...staged] });
    writeState(`${this.folder}/inventory.json`, text);
  }

  lossPath(number: number): string {
    return `${this.folder}/losses/${number}.json`;
  }

  #numbers(): number[] {
    return listFolder(`${this.folder}/losses`).map((name) => parseInt(name)).filter(Boolean)
      .sort((a, b) => b - a);
  }

  lastNumber(): number {
    return this.#numbers()[0] ?? 0;
  }

  /** Newest first. */
  losses(after = 0): LossRecord[] {
    return this.#numbers().filter((number) => number > after)
      .map((number) => readStoredJson(this.lossPath(number)))
      .filter((loss): loss is LossRecord => isRecord(loss) && Array.isArray(loss.files))
      .filter(({ files }) => files.length > 0);
  }

  addLoss(fields: Omit<LossRecord, "number" | "time">): LossRecord {
    const loss = { ...fields, number: this.lastNumber() + 1, time: Date.now() };
    this.saveLoss(loss);
    return loss;
  }

  saveLoss(loss: LossRecord): void {
    writeState(this.lossPath(loss.number), JSON.stringify(loss));
  }
}
