// Which files a run looks at, and as they stand where.

import { once } from "../../core/concurrency.ts";
import { AcdslError } from "../../core/error.ts";
import { filesAt } from "../../core/sorted.ts";
import { changesSince, defaultBase, mergeBase, stagedChanges } from "../../host/changes.ts";
import { lstat } from "../../host/files.ts";
import { resolveObject } from "../../host/git.ts";
import { resolve, within } from "../../host/paths.ts";
import type { Scratch } from "../../host/scratch.ts";
import { openStagedTree } from "../../host/staged_tree.ts";
import type { Tree, WorkTree } from "../../host/tree.ts";
import { type IndexSnapshot, openWorkTree, snapshotIndex } from "../../host/work_tree.ts";
import { type Base, baseAt } from "./base.ts";

export interface ScopeOptions {
  /** Root-relative files and folders. */
  paths?: string[];
  /** Judge the staged files, as they are staged. */
  staged?: boolean;
  /** Judge what differs from the merge base with this ref. */
  base?: string;
}

export interface Scope {
  work: WorkTree;
  tree: Tree;
  /** The paths whose staged content differs from HEAD. */
  staged: string[];
  /** Absent for the whole universe. */
  paths?: Set<string>;
  /** Paths that were asked for and exist, but hold no file of the universe. */
  outside: string[];
  changed(): Promise<string[]>;
  base: Base;
}

export async function openScope(
  root: string,
  options: ScopeOptions,
  scratch: Scratch,
): Promise<Scope> {
  const snapshot = snapshotIndex(root);
  const [work, staged] = await Promise.all([
    openWorkTree(root, snapshot),
    stagedSinceHead(root, snapshot),
  ]);
  const commit = once(() =>
    options.base === undefined ? defaultBase(root) : mergeBase(root, options.base)
  );
  const changed = once(async () =>
    (options.staged ? stagedChanges : changesSince)(root, await commit())
  );
  let paths = options.base !== undefined ? await changed() : options.staged ? staged : undefined;
  const tree = options.staged ? await openStagedTree(work, staged, scratch) : work;

  const outside: string[] = [];
  if (options.paths?.length) {
    const named = options.paths.flatMap((given) => {
      const path = within(root, resolve(root, given));
      if (path === undefined) throw new AcdslError(`${given} is outside ${root}`);
      const files = [...filesAt(tree.files, path), ...filesAt(tree.unseen ?? [], path)];
      if (files.length === 0) outside.push(requireExisting(root, path));
      return files.map((file) => file.path);
    });
    paths = paths ? [...new Set(paths).intersection(new Set(named))] : named;
  }
  const base = baseAt(root, commit, changed);
  return { work, tree, staged, paths: paths && new Set(paths), outside, changed, base };
}

/** To say that nothing is staged, git would read the whole index once more. */
async function stagedSinceHead(root: string, snapshot: Promise<IndexSnapshot>): Promise<string[]> {
  const [{ index }, head] = await Promise.all([snapshot, resolveObject(root, "HEAD^{tree}")]);
  return head !== undefined && head === index.tree ? [] : stagedChanges(root);
}

function requireExisting(root: string, path: string): string {
  if (lstat(`${root}/${path}`)) return path;
  throw new AcdslError(`${path} does not exist`, { fix: "Check the path" });
}
