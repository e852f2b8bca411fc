// Sees to it that shipped files reach every clone whole, whatever git's settings are here or there.

import { BOOTSTRAP_FOLDER, VERIFIERS_FOLDER } from "../core/layout.ts";
import { concat, decode, encode } from "../core/text.ts";
import { lstat } from "../host/files.ts";
import { git } from "../host/git.ts";
import { isVerbatim, type Parcel, type Parcels } from "./parcel.ts";

export const ATTRIBUTES_FILE = ".gitattributes";

/**
 * The target's .gitattributes with a line added for each file that CRLF or a filter such as LFS
 * would break. Undefined when it has them all, or is a symlink, which git does not follow.
 */
export function withAttributes(root: string, files: Parcels): Parcel | undefined {
  const file = `${root}/${ATTRIBUTES_FILE}`;
  if (lstat(file)?.isFile === false) return;
  const before = lstat(file) ? Deno.readFileSync(file) : new Uint8Array();
  const text = decode(before);
  const patterns = [...files].filter(([path, parcel]) => isVerbatim(path, parcel)).map(([path]) => {
    const folder = [BOOTSTRAP_FOLDER, VERIFIERS_FOLDER].find((one) => path.startsWith(`${one}/`));
    return folder ? `${folder}/**` : path.replace(/[ \t\r\n"*[\\]/g, "?");
  });
  const present = text.split("\n").map((line) => line.trim().replace(/\s+/g, " "));
  const lines = [
    "# acdsl dist: its programs must reach every clone as they are.",
    ...[...new Set(patterns)].sort().map((pattern) => `/${pattern} -text -filter`),
  ].filter((line) => !present.includes(line));
  if (lines.every((line) => line.startsWith("#"))) return;
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  const added = [.../[^\n]$/.test(text) ? [""] : [], ...lines, ""].join(ending);
  return { bytes: new Uint8Array(concat([before, encode(added)])), executable: false };
}

/**
 * `git add` passes over an ignored file, and under core.fileMode=false it records no executable
 * bit. So this marks such files in the index, as ones that are to be added.
 */
export async function markForCommit(
  root: string,
  ignored: string[],
  executables: string[],
): Promise<void> {
  const mark = async (paths: string[], ...flags: string[]): Promise<void> => {
    if (paths.length === 0) return;
    const from = ["--pathspec-from-file=-", "--pathspec-file-nul"];
    await git(root, ["add", "--force", "--intent-to-add", ...flags, ...from], {
      stdin: paths.join("\0"),
    });
  };
  await mark(ignored);
  const hasModes = await git(root, ["config", "--type=bool", "--default=true", "core.fileMode"]);
  if (hasModes.trim() === "false") await mark(executables, "--chmod=+x");
}
