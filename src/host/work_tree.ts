import { quickHash } from "../core/hash.ts";
import { CONFIG_FOLDER, isRuleFile } from "../core/layout.ts";
import { findFile, withPrefix } from "../core/sorted.ts";
import { encode } from "../core/text.ts";
import { listFiles, listFolder, lstat, realPath, stat, visibleStat } from "./files.ts";
import { presenceIn } from "./disk_view.ts";
import { diffPaths } from "./git.ts";
import { findIndex, type Index, readIndex } from "./git_index.ts";
import { basename, within } from "./paths.ts";
import { type TreeFile, universe, type UnseenFile, type WorkTree } from "./tree.ts";
import { listUntracked } from "./untracked.ts";

/** Change times come in whole seconds, on some file systems in two: a newer file may change unseen. */
export const SETTLING_SECONDS = 2;

/** Lists the files that rules can govern. Only those that may differ from the index get a stat. */
export async function openWorkTree(
  root: string,
  snapshot = snapshotIndex(root),
): Promise<WorkTree> {
  const [{ unsettledFrom, current }, modified, { paths: untracked, closed }] = await Promise.all([
    snapshot,
    diffPaths(root, ["diff-files"]),
    listUntracked(root),
  ]);
  const index = await current();

  const others = untracked.concat(closed).map((path) => ({ path, stamp: NaN, size: 0 }));
  const listed = universe(root, index.files.concat(others));
  const doubtful = modified.flatMap((path) => findFile(listed, path) ?? [])
    .concat(closed.flatMap((folder) => withPrefix(listed, folder)));
  for (const file of doubtful) file.stamp = NaN;
  const unseen: UnseenFile[] = [];
  const [skipped, isPresent] = [new Set(index.skipped), presenceIn(root)];
  const files = restamped(listed, (path) => {
    if (closed.some((folder) => path.startsWith(folder))) unseen.push({ path, cause: "closed" });
    else if (skipped.has(path) && !isPresent(path)) unseen.push({ path, cause: "sparse" });
    else {
      const seen = lookAt(root, path, unsettledFrom);
      if (!Array.isArray(seen)) return seen;
      unseen.push(...seen);
    }
  });

  return {
    root,
    files,
    unstaged: modified.concat(index.unwatched),
    untracked,
    unseen: unseen.sort((a, b) => a.path > b.path ? 1 : -1),
    locate: (path) => `${root}/${path}`,
    folder: () => Promise.resolve(root),
  };
}

/**
 * Puts what `look` finds in the place of each file that has no stamp. The loop stands alone because
 * V8 compiles all of a function that holds a hot one.
 */
function restamped(files: TreeFile[], look: (path: string) => TreeFile | undefined): TreeFile[] {
  let count = 0;
  for (let at = 0; at < files.length; at++) {
    const { path, stamp } = files[at];
    const file = !Number.isNaN(stamp) ? files[at] : path !== files[count - 1]?.path && look(path);
    if (file) files[count++] = file;
  }
  files.length = count;
  return files;
}

/** The index as it was read while git worked on the tree. */
export interface IndexSnapshot {
  index: Index;
  unsettledFrom: number;
  /** Reads it again if it has been replaced since. */
  current(): Index | Promise<Index>;
}

export async function snapshotIndex(root: string): Promise<IndexSnapshot> {
  const unsettledFrom = Math.floor(Date.now() / 1000) - SETTLING_SECONDS + 1;
  const file = await findIndex(root);
  const version = (): string => {
    const info = stat(file.path);
    return `${info?.ino} ${info?.mtime?.getTime()} ${info?.size}`;
  };
  const before = version();
  const index = await readIndex(root, file, unsettledFrom);
  const current = (): Index | Promise<Index> =>
    version() === before ? index : readIndex(root, file, unsettledFrom);
  return { index, unsettledFrom, current };
}

/** For what is no file of this root, the content that it hides. A deleted path hides none. */
function lookAt(root: string, path: string, unsettledFrom: number): TreeFile | UnseenFile[] {
  const location = `${root}/${path}`;
  const entry = lstat(location);
  // Git lists a name that is not UTF-8, but we cannot spell it. Reading it reports that.
  if (!entry) return path.includes("\ufffd") ? { path, stamp: NaN, size: 0 } : [];
  const info = entry.isSymlink ? visibleStat(location) : entry;
  if (!info) return [{ path, cause: "broken link" }];
  const isInside = within(root, realPath(location)) !== undefined;
  if (info.isDirectory) {
    if (entry.isSymlink) return isInside ? [] : ruleFilesIn(root, path, "outside link");
    return ruleFilesIn(root, path.replace(/\/$/, ""), "submodule");
  }
  if (!isInside) return entry.isSymlink ? [{ path, cause: "outside link" }] : [];
  if (!info.isFile) return [];
  const { ctime, mtime, ino, size } = info;
  const settled = ctime !== null && ctime.getTime() < unsettledFrom * 1000;
  const identity = [path, ctime?.getTime(), mtime?.getTime(), ino, size].join("\0");
  return { path, size, stamp: settled ? quickHash(encode(identity)) : NaN };
}

/** Git lists such a folder as one entry. Its files are not this root's, but rules there were meant to be. */
function ruleFilesIn(root: string, folder: string, cause: UnseenFile["cause"]): UnseenFile[] {
  if (!`${folder}/`.startsWith(`${CONFIG_FOLDER}/`)) return [];
  const location = `${root}/${folder}`;
  if (cause === "submodule" && listFolder(location).length === 0) {
    return [{ path: folder, cause: "empty submodule" }];
  }
  return listFiles(location, (inner) => ![".git", "testdata"].includes(basename(inner)))
    .filter(isRuleFile).map((path) => ({ path: `${folder}/${path}`, cause }));
}
