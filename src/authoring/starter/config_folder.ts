// Writes into `acdsl/` so that what is written loads, and reaches a colleague through git.

import { AcdslError } from "../../core/error.ts";
import { BASELINE_FILE, CONFIG_FOLDER, FIXTURES_FOLDER, REGISTRY_FILE } from "../../core/layout.ts";
import { lstat, writeAtomically } from "../../host/files.ts";
import { ignoredAmong } from "../../host/git.ts";
import { within } from "../../host/paths.ts";

/** Returns the path if it wrote the file, and nothing if there was one. */
export function createIfMissing(root: string, path: string, text: string): string[] {
  if (lstat(`${root}/${path}`)) return [];
  writeAtomically(`${root}/${path}`, text);
  return [path];
}

/** Git does not look through a symlink, so rules behind one would never load. */
export function requireRealFolder(root: string, folder: string): void {
  if (lstat(`${root}/${folder}`)?.isDirectory !== false) return;
  throw new AcdslError(`${folder} is a file or a symlink, where acdsl needs a folder`, {
    fix: "Move it aside, then run the command again",
  });
}

/** Each with a namesake, which git ignores too if the pattern goes by the ending alone. */
const BY_ENDING = { [REGISTRY_FILE]: "any.json", [BASELINE_FILE]: "any.jsonl" };

/**
 * Makes exceptions to broad patterns such as `*.json`, and returns the files that it wrote for that.
 * A pattern that names acdsl's own files stands.
 */
export async function unignore(root: string, written: string[]): Promise<string[]> {
  const asked = [...written, ...Object.values(BY_ENDING), `${CONFIG_FOLDER}/`];
  const ignored = await ignoredAmong(root, asked);
  if (ignored.has(`${CONFIG_FOLDER}/`)) return [];
  const hasData = Object.entries(BY_ENDING).some((both) => both.every((one) => ignored.has(one)));
  // The examples of a rule on dist/ or .env lie at just such paths.
  const hasFixtures = [...ignored].some((path) => within(FIXTURES_FOLDER, path));
  const exceptions = "!/*.json\n!/*.jsonl\n/*.local.json\n";
  return [
    ...hasData ? createIfMissing(root, `${CONFIG_FOLDER}/.gitignore`, exceptions) : [],
    ...hasFixtures ? createIfMissing(root, `${FIXTURES_FOLDER}/.gitignore`, "!*\n") : [],
  ];
}
