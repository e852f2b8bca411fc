// Sets a repository up with starter rules. It only ever adds files.

import { CATALOG } from "../../catalog.ts";
import { spellBaseline } from "../../config/baseline.ts";
import {
  BASELINE_FILE,
  CONFIG_FOLDER,
  FIXTURES_FOLDER,
  REGISTRY_FILE,
  RULES_FILE,
} from "../../core/layout.ts";
import type { Progress } from "../../engine/files/scanner.ts";
import { openWorkspace } from "../../engine/plan/workspace.ts";
import { toEntries } from "../../engine/settle/baseline.ts";
import { contentOf } from "../../engine/settle/content.ts";
import { lockForEdit } from "../../host/edit_lock.ts";
import { lstat } from "../../host/files.ts";
import { ignoredAmong } from "../../host/git.ts";
import { atExit } from "../../host/process.ts";
import { instructionFileAt } from "../instructions/sources.ts";
import { createIfMissing, requireRealFolder, unignore } from "./config_folder.ts";
import { removeFixtures } from "./examples.ts";
import { takenIds } from "./ids.ts";
import { propose } from "./propose.ts";
import { ruleFile } from "./rule_file.ts";
import { type TriedProposal, tryOut } from "./try_out.ts";

export interface Initialized {
  /** Root-relative. A folder ends in a slash. */
  written: string[];
  /** Empty when the repository had a rule file already. */
  trials: TriedProposal[];
  /** What was written but is ignored by git, and so would reach neither the gate nor a colleague. */
  ignored: string[];
  /** The files of instructions for agents, which `import` could turn into rules. */
  instructions: string[];
}

export async function init(root: string, progress?: Progress): Promise<Initialized> {
  using _lock = await lockForEdit(root);
  const exists = (path: string): boolean => lstat(`${root}/${path}`) !== undefined;
  const written: string[] = [];

  requireRealFolder(root, CONFIG_FOLDER);
  let trials: TriedProposal[] = [];
  let instructions: string[] = [];
  if (!exists(RULES_FILE)) {
    requireRealFolder(root, FIXTURES_FOLDER);
    const workspace = await openWorkspace(CATALOG, root, progress);
    const { tree, plan } = workspace;
    instructions = tree.files.map(({ path }) => path).filter(instructionFileAt);
    const proposals = propose(tree, plan.rules, await takenIds(workspace));
    // A run that is cut short leaves no fixtures without their rules.
    const keep = atExit(() => proposals.forEach(({ rule }) => removeFixtures(tree, rule)));
    trials = await tryOut(tree, proposals, { canBaseline: !exists(BASELINE_FILE), progress });
    const kept = trials.filter(({ objection }) => !objection);
    if (kept.length > 0) written.push(`${FIXTURES_FOLDER}/`);

    const violations = toEntries(kept.map(({ result }) => result), contentOf(tree));
    if (violations.length > 0) {
      written.push(...createIfMissing(root, BASELINE_FILE, spellBaseline(violations)));
    }
    written.push(...createIfMissing(root, RULES_FILE, ruleFile(kept)));
    keep();
  }
  written.push(...createIfMissing(root, REGISTRY_FILE, "{}\n"));
  written.push(...await unignore(root, written));
  const ignored = [...await ignoredAmong(root, written)];
  return { written: written.sort(), trials, ignored, instructions };
}
