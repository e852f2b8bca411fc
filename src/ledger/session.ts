// What hooks remember within one agent session. They run in parallel, so a fact is a file that
// exists or a line that was appended, and nothing is ever read, changed and written back.

import { ifPresent, removePath, stat, touch, unlessFailing } from "../host/files.ts";
import { dirname } from "../host/paths.ts";
import { PRIVATE, safeName, stateFolder } from "../host/state.ts";
import { appendRecord, records } from "./journal.ts";

export function sessionsFolder(): string {
  return `${stateFolder()}/sessions`;
}

export class Session {
  #folder?: string;

  constructor(readonly id: string, folder?: string) {
    this.#folder = folder;
  }

  get folder(): string {
    return this.#folder ??= `${sessionsFolder()}/${safeName(this.id)}`;
  }

  /** The folder holds copies of the user's files, so it is the user's alone. */
  create(): string {
    Deno.mkdirSync(this.folder, { recursive: true, mode: PRIVATE.folder });
    return this.folder;
  }

  /** When a fact was recorded. Undefined if it was not, or the state folder cannot be read. */
  timeOf(fact: string): number | undefined {
    return unlessFailing(() => stat(`${this.folder}/${fact}`)?.mtime?.getTime());
  }

  has(fact: string): boolean {
    return this.timeOf(fact) !== undefined;
  }

  /** Records a fact as of `time`. */
  stamp(fact: string, time: number): void {
    touch(`${this.folder}/${fact}`, new Date(time), PRIVATE.folder);
  }

  /** Sets a fact's time to now. Returns whether the fact existed. */
  renew(fact: string): boolean {
    const now = new Date();
    return ifPresent(() => Deno.utimeSync(`${this.folder}/${fact}`, now, now));
  }

  /** Records a fact with a short text. The write is not atomic, so a reader may find it empty. */
  write(fact: string, text: string): void {
    const path = `${this.folder}/${fact}`;
    const write = (): void => Deno.writeTextFileSync(path, text, { mode: PRIVATE.file });
    if (ifPresent(write)) return;
    Deno.mkdirSync(dirname(path), { recursive: true, mode: PRIVATE.folder });
    write();
  }

  read(fact: string): string | undefined {
    return unlessFailing(() => Deno.readTextFileSync(`${this.folder}/${fact}`));
  }

  /** Returns whether this was the first to record the fact. */
  mark(fact: string): boolean {
    if (this.has(fact)) return false;
    try {
      Deno.writeFileSync(`${this.create()}/${fact}`, new Uint8Array(), { createNew: true });
      return true;
    } catch (error) {
      if (error instanceof Deno.errors.AlreadyExists) return false;
      throw error;
    }
  }

  /** Removes a fact, a list or a folder. Returns whether it existed. */
  forget(name: string): boolean {
    return this.has(name) && removePath(`${this.folder}/${name}`, { recursive: true });
  }

  add(list: string, items: string[]): void {
    if (items.length > 0) appendRecord(`${this.create()}/${list}`, items);
  }

  /** One that cannot be read is empty: what a session remembers must not cost a hook its answer. */
  list(list: string): string[] {
    const items = unlessFailing(() => records(`${this.folder}/${list}`).toArray().flat());
    return items?.filter((item) => typeof item === "string") ?? [];
  }
}
