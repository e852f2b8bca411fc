// Gives rules and entries new IDs: wherever a file names one, and in their fixtures' folders.

import { AcdslError } from "../../core/error.ts";
import { compareText } from "../../core/finding.ts";
import { FIXTURES_FOLDER } from "../../core/layout.ts";
import { Scanner } from "../../engine/files/scanner.ts";
import { fingerprintOf, listFiles, lstat } from "../../host/files.ts";
import type { Tree } from "../../host/tree.ts";
import { type FolderMove, type PlannedEdit, syncedFiles } from "./edit.ts";
import { errorText } from "./endpoint.ts";

export interface Renaming {
  edits: PlannedEdit[];
  moves: FolderMove[];
  /** One message for each file that could not be searched. */
  unread: string[];
}

/** A whole word that could be an ID. A longer one, such as `A-B-001-OLD`, is another's. */
const WORD = /[A-Za-z0-9]+(?:[-_][A-Za-z0-9]+)*/g;

/** `ids` maps each old ID to its new one. */
export async function planRenaming(tree: Tree, ids: Map<string, string>): Promise<Renaming> {
  if (ids.size === 0) return { edits: [], moves: [], unread: [] };
  const change = (text: string): string => text.replace(WORD, (word) => ids.get(word) ?? word);
  // A fixture may hold a waiver of its rule. A link's target is found under its own name.
  const fixtures = listFiles(tree.locate(FIXTURES_FOLDER))
    .map((path) => `${FIXTURES_FOLDER}/${path}`)
    .map((path) => ({ path, stamp: NaN, size: lstat(tree.locate(path))?.size ?? 0 }));
  const files = [...tree.files, ...fixtures].sort((a, b) => a.path > b.path ? 1 : -1);
  const { results, errors } = await new Scanner({ ...tree, files }, { cache: false }).scan<number>({
    key: "rename",
    wants: () => true,
    needles: { texts: [...ids.keys()] },
    inspect: (sources) =>
      sources.map(({ path, text, bytes }) =>
        change(text) === text || lstat(tree.locate(path))?.isSymlink
          ? undefined
          : fingerprintOf(bytes)
      ),
  });

  const synced = [...syncedFiles(tree.root)].find(([file]) => results.has(file));
  if (synced) {
    throw new AcdslError(`This file would change, but it is synced from ${synced[1]}`, {
      at: { file: synced[0] },
      fix: "Rename it there, then sync",
    });
  }
  return {
    edits: [...results].sort(([a], [b]) => compareText(a, b))
      .map(([file, version]) => ({ file, version, change })),
    moves: [...ids].map((
      [from, to],
    ): FolderMove => [`${FIXTURES_FOLDER}/${from}`, `${FIXTURES_FOLDER}/${to}`])
      .filter(([from]) => lstat(tree.locate(from))),
    unread: errors.map(errorText),
  };
}
