// What a set of files is compared with, and how each file differs from that.

import { once } from "../../core/concurrency.ts";
import { findFile } from "../../core/sorted.ts";
import { decode, sameBytes, unixLines } from "../../core/text.ts";
import { type FileDelta, flawError, type Source } from "../../core/verifier.ts";
import { lstat } from "../../host/files.ts";
import type { Contents } from "../../host/overlay.ts";
import { readFromTree, toSource } from "../../host/source.ts";
import type { Tree } from "../../host/tree.ts";
import { linesNotIn } from "../../syntax/lines.ts";
import { findBlocks, withoutBlocks } from "../../syntax/projection.ts";
import { movedFrom } from "../settle/moves.ts";

export interface Base {
  /** The paths that may differ from it. */
  paths(): Promise<string[]>;
  /** What it has at these paths, and maybe at others. */
  read(paths: string[]): Promise<Contents>;
}

export function baseAt(root: string, commit: () => Promise<string>, paths: Base["paths"]): Base {
  return {
    paths,
    async read(wanted) {
      const { readBlobs } = await import("../../host/blobs.ts");
      return new Map(await Array.fromAsync(readBlobs(root, await commit(), wanted)));
    },
  };
}

/** Where the branch began. `written` are paths whose change the disk may not show yet. */
export function branchBase(root: string, written: string[] = []): Base {
  // Most writes are judged with no look at the base, and so load no code that asks git.
  const git = once(() => import("../../host/changes.ts"));
  const commit = once(async () => (await git()).defaultBase(root));
  const paths = async (): Promise<string[]> => [
    ...new Set([...await (await git()).changesSince(root, await commit()), ...written]),
  ];
  return baseAt(root, commit, once(paths));
}

export function baseOf(contents: Contents): Base {
  return {
    paths: () => Promise.resolve([...contents.keys()]),
    read: () => Promise.resolve(contents),
  };
}

/** Those of `among` that differ from the base. A moved file is listed once, under its new path. */
export async function compareWithBase(
  base: Base,
  tree: Tree,
  among: string[],
): Promise<FileDelta[]> {
  const all = await base.paths();
  const paths = [...new Set(among).intersection(new Set(all))];
  if (paths.length === 0) return [];
  const exists = (path: string): boolean =>
    Boolean(findFile(tree.files, path) ?? lstat(tree.locate(path)));
  const wanted = [...new Set([...paths, ...all.filter((path) => !exists(path))])];
  const held = await base.read(wanted);
  const moves = movesAmong(paths, new Map(wanted.map((path) => [path, held.get(path)])), tree);
  const origins = new Set(moves.values());

  return paths.flatMap((path): FileDelta[] => {
    const from = moves.get(path);
    const [before, isThere] = [held.get(from ?? path), exists(path)];
    if (origins.has(path) || (!before && !isThere)) return [];
    return [{
      path,
      from,
      isNew: !held.get(path),
      compare() {
        const after = isThere ? readFromTree(tree, { path }, true) : undefined;
        const [was, is] = [before && toSource(path, before), after].map(ownText);
        const isSame = was === is && !from && before && after &&
          (was !== "" || sameBytes(before, after.bytes));
        const lines = [...linesNotIn(is, was), ...linesNotIn(was, is)];
        return { before: was, isSame: Boolean(isSame), lines: lines.map(({ text }) => text) };
      },
    }];
  });
}

/** For each of `paths` that is new, the deleted file that it is, if there is one. */
function movesAmong(paths: string[], before: Contents, tree: Tree): Map<string, string> {
  // A small file may share its few lines with any deleted one, so it must also keep half of that.
  const moves = new Map([...movedFrom(paths, before, tree)].filter(([path, from]) => {
    const was = decode(before.get(from)!);
    const lost = linesNotIn(was, readFromTree(tree, { path }).text);
    return lost.length * 2 <= linesNotIn(was).length;
  }));
  // A binary file has no lines to go by.
  const deleted = [...before].filter(([path, bytes]) =>
    bytes?.length && !findFile(tree.files, path)
  );
  const bySize = Map.groupBy(deleted, ([, bytes]) => bytes!.length);
  for (const path of paths.filter((path) => !before.get(path) && !moves.has(path))) {
    const alike = bySize.get(findFile(tree.files, path)?.size ?? 0);
    const bytes = alike && readFromTree(tree, { path }, true).bytes;
    const [from] = alike?.find(([, old]) => sameBytes(old!, bytes!)) ?? [];
    if (from) moves.set(path, from);
  }
  return moves;
}

function ownText(source?: Source): string {
  if (source?.kind === "utf16") throw flawError(source);
  const text = unixLines(source?.text ?? "");
  return source ? withoutBlocks(text, findBlocks(source.path, text)) : text;
}
