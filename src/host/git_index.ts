// Reads git's index file, as gitformat-index(5) describes it. It holds the stat data of every
// tracked file, which no git command prints in a stable form or anywhere near as quickly.

import { hashWords } from "../core/hash.ts";
import { concat, decode } from "../core/text.ts";
import { unlessMissing } from "./files.ts";
import { git, gitFilePath, gitPaths } from "./git.ts";
import { resolve } from "./paths.ts";
import type { TreeFile } from "./tree.ts";

export interface Index {
  /** The root's tracked paths. A stamp is NaN where the index may be out of date. */
  files: TreeFile[];
  /** Paths whose changes git has been told not to report. */
  unwatched: string[];
  /** Those of them that need not be on disk, as outside a sparse checkout. */
  skipped: string[];
  /** The ID of the tree that a commit would have, where git has noted it. */
  tree?: string;
}

export interface IndexFile {
  path: string;
  hashBytes: number;
  /** The root's folder inside the work tree, with its slash. */
  prefix: string;
}

export async function findIndex(root: string): Promise<IndexFile> {
  const asked = ["rev-parse", "--show-object-format", "--show-prefix"];
  const lines = (await git(root, [...asked, "--git-path", "index"])).split("\n");
  // A newline in a folder's name would make one answer run into the next.
  const [format, prefix, path] = lines.length === 4
    ? [lines[0], lines[1], resolve(root, lines[2])]
    : [
      lines[0],
      (await git(root, asked)).slice(lines[0].length + 1, -1),
      await gitFilePath(root, "index"),
    ];
  return { path, hashBytes: format === "sha256" ? 32 : 20, prefix };
}

/** A file changed since the second `unsettledFrom` may change again unseen, so it gets no stamp. */
export async function readIndex(
  root: string,
  file: IndexFile,
  unsettledFrom: number,
): Promise<Index> {
  const bytes = unlessMissing(() => Deno.readFileSync(file.path));
  const index = bytes && parse(bytes, file, unsettledFrom);
  if (index && !index.skipped.some((path) => path === "" || path.endsWith("/"))) return index;
  // A sparse index has one entry for a whole folder. Git lists the files then, as it does with no
  // index, a split one or a newer format.
  const stamped = new Map(index?.files.map((file) => [file.path, file]));
  const entries = await indexEntries(root);
  const paths = (some: IndexEntry[]): string[] => [...new Set(some.map(({ path }) => path))];
  return {
    files: paths(entries).map((path) => stamped.get(path) ?? { path, stamp: NaN, size: 0 }),
    unwatched: paths(entries.filter(({ isWatched }) => !isWatched)),
    skipped: paths(entries.filter(({ isSkipped }) => isSkipped)),
  };
}

export interface IndexEntry {
  path: string;
  mode: string;
  id: string;
  isWatched: boolean;
  isSkipped: boolean;
}

export const SUBMODULE_MODE = "160000";

const KINDS = {
  all: () => true,
  unwatched: (line: string) => line[0] !== "H",
  "unwatched or submodule": (line: string) => line[0] !== "H" || line.startsWith(SUBMODULE_MODE, 2),
};

/** The entries under `root`, as git lists them. */
export async function indexEntries(
  root: string,
  only: keyof typeof KINDS = "all",
): Promise<IndexEntry[]> {
  const lines = await gitPaths(root, ["ls-files", "--stage", "-v"]);
  return lines.filter(KINDS[only]).map((line) => {
    const tab = line.indexOf("\t");
    const [tag, mode, id] = line.slice(0, tab).split(" ");
    const isSkipped = tag === "S" || tag === "s";
    return { path: line.slice(tab + 1), mode, id, isWatched: tag === "H", isSkipped };
  });
}

/** Where an entry's fields start. */
const [CTIME, MODE, SIZE, OBJECT] = [0, 24, 36, 40];
const SIGNATURE = 0x44495243; // "DIRC"
const [SPLIT_EXTENSION, TREE_EXTENSION] = [0x6c696e6b, 0x54524545]; // "link" and "TREE"
const REGULAR_FILE = 0o10;
const [EXTENDED, STAGE] = [0x4000, 0x3000];
const [ASSUME_UNCHANGED, SKIP_WORKTREE, INTENT_TO_ADD] = [0x8000, 0x4000, 0x2000];
const [UNWATCHED, UNWATCHED_EXTENDED] = [ASSUME_UNCHANGED | STAGE, SKIP_WORKTREE | INTENT_TO_ADD];

function parse(
  bytes: Uint8Array,
  { hashBytes, prefix }: IndexFile,
  unsettledFrom: number,
): Index | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 12 || view.getUint32(0) !== SIGNATURE) return;
  const [version, count] = [view.getUint32(4), view.getUint32(8)];
  if (version < 2 || version > 4) return;

  const names = new Names(bytes);
  const stamps = new Float64Array(count);
  const sizes = new Uint32Array(count);
  const unwatched: number[] = [];
  const skipped: number[] = [];
  let at = 12;
  for (let entry = 0; entry < count; entry++) {
    let name = at + OBJECT + hashBytes + 2;
    const flags = view.getUint16(name - 2);
    const extended = flags & EXTENDED ? view.getUint16((name += 2) - 2) : 0;
    const end = version === 4 ? names.addCompressed(name) : names.add(name);
    const watched = !(flags & UNWATCHED || extended & UNWATCHED_EXTENDED);
    const trusted = watched && view.getUint32(at + MODE) >>> 12 === REGULAR_FILE &&
      view.getUint32(at + CTIME) < unsettledFrom;
    if (!watched) unwatched.push(entry);
    if (extended & SKIP_WORKTREE) skipped.push(entry);
    stamps[entry] = trusted ? (hashWords(view, at, at + OBJECT + 4) + names.hashOfLast()) / 2 : NaN;
    sizes[entry] = view.getUint32(at + SIZE);
    at = version === 4 ? end + 1 : at + ((end - at + 8) & ~7);
  }
  let tree: string | undefined;
  for (; at + 8 + hashBytes <= bytes.length; at += 8 + view.getUint32(at + 4)) {
    if (view.getUint32(at) === SPLIT_EXTENSION) return;
    if (view.getUint32(at) === TREE_EXTENSION) {
      tree = topTree(bytes.subarray(at + 8), count, hashBytes);
    }
  }

  const all = names.decode();
  const inRoot = (entries: number[]): string[] =>
    entries.flatMap((at) => all[at].startsWith(prefix) ? all[at].slice(prefix.length) : []);
  const files = filesUnder(prefix, all, stamps, sizes);
  return { files, unwatched: inRoot(unwatched), skipped: inRoot(skipped), tree };
}

/** The first record: no name, how many entries it covers or else -1, how many subtrees, and the ID. */
function topTree(records: Uint8Array, entries: number, hashBytes: number): string | undefined {
  const id = records.indexOf("\n".charCodeAt(0)) + 1;
  if (!decode(records.subarray(0, id)).startsWith(`\0${entries} `)) return;
  return records.subarray(id, id + hashBytes).toHex();
}

function filesUnder(
  prefix: string,
  paths: string[],
  stamps: Float64Array,
  sizes: Uint32Array,
): TreeFile[] {
  const files: TreeFile[] = new Array(stamps.length);
  let count = 0;
  for (let entry = 0; entry < stamps.length; entry++) {
    const path = paths[entry];
    // A conflict lists its path once for each side.
    const isRepeated = Number.isNaN(stamps[entry]) && path === paths[entry - 1];
    if (isRepeated || (prefix && !path.startsWith(prefix))) continue;
    files[count++] = { path: path.slice(prefix.length), stamp: stamps[entry], size: sizes[entry] };
  }
  files.length = count;
  return files;
}

/** Gathers the entries' names into one buffer, since decoding them one by one is slow. */
class Names {
  readonly #index: Uint8Array;
  #all: Uint8Array;
  #view: DataView;
  #lastStart = 0;
  #end = 0;

  constructor(index: Uint8Array) {
    this.#index = index;
    this.#all = new Uint8Array(index.length);
    this.#view = new DataView(this.#all.buffer);
  }

  /** Adds the name at `from`, after the first `shared` bytes of the last one. Returns its NUL. */
  add(from: number, shared = 0): number {
    const index = this.#index;
    // No name is longer than what is left of the index.
    if (this.#end + shared + index.length - from >= this.#all.length) {
      this.#all = concat([this.#all, new Uint8Array(this.#all.length + shared)]);
      this.#view = new DataView(this.#all.buffer);
    }
    const all = this.#all;
    let end = this.#end;
    for (let at = 0; at < shared; at++) all[end++] = all[this.#lastStart + at];
    while ((all[end++] = index[from])) from++;
    this.#lastStart = this.#end;
    this.#end = end;
    return from;
  }

  /** Version 4 starts a name with how many bytes to drop from the end of the last one. */
  addCompressed(from: number): number {
    let byte = this.#index[from++];
    let dropped = byte & 127;
    while (byte & 128) dropped = ((dropped + 1) << 7) | ((byte = this.#index[from++]) & 127);
    return this.add(from, Math.max(0, this.#end - 1 - this.#lastStart) - dropped);
  }

  hashOfLast(): number {
    return hashWords(this.#view, this.#lastStart, this.#end);
  }

  decode(): string[] {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return decoder.decode(this.#all.subarray(0, this.#end)).split("\0");
  }
}
