// Adds one rule to a repository, with fixtures that prove it. Short of that, it adds nothing.

import { CATALOG } from "../../catalog.ts";
import { parseRule } from "../../config/grammar.ts";
import { NO_PLAN } from "../../config/plan.ts";
import { loadRegistry } from "../../config/registry.ts";
import { type Fields, spellRule } from "../../config/spelling.ts";
import { AcdslError } from "../../core/error.ts";
import { formatPlace } from "../../core/finding.ts";
import {
  CONFIG_FOLDER,
  FIXTURE_SUFFIX,
  FIXTURES_FOLDER,
  isRuleFile,
  REGISTRY_FILE,
  RULES_FILE,
} from "../../core/layout.ts";
import type { Outcome } from "../../core/outcome.ts";
import { isProse, type Rule } from "../../core/rule.ts";
import { concat, encode } from "../../core/text.ts";
import type { Progress } from "../../engine/files/scanner.ts";
import { type FixtureResult, holdsCalls } from "../../engine/fixtures.ts";
import { bindPlan, verifierTable } from "../../engine/plan/bind.ts";
import { openWorkspace } from "../../engine/plan/workspace.ts";
import { lockForEdit } from "../../host/edit_lock.ts";
import { readConfig, unlessMissing, writeAtomically } from "../../host/files.ts";
import { ignoredAmong } from "../../host/git.ts";
import { within } from "../../host/paths.ts";
import type { Tree } from "../../host/tree.ts";
import { refusalOfNew } from "../../policy/new_rules.ts";
import { Anchor } from "../../syntax/anchor.ts";
import { checkedName, nameFor } from "./example_names.ts";
import {
  type Examples,
  type FixtureExample,
  type FixtureFile,
  fixtureFiles,
  rehearse,
  removeFixtures,
} from "./examples.ts";
import { familyOf, isNumbered, nextId, takenIds } from "./ids.ts";
import { createIfMissing, requireRealFolder } from "./config_folder.ts";
import { runOnce } from "./try_out.ts";

export interface DraftExample extends Pick<FixtureExample, "text"> {
  name?: string;
  /** The file that the text was read from. */
  origin?: string;
}

export interface RuleDraft {
  /** Such as `TS-LOG`, or a whole ID. */
  family: string;
  verifier: string;
  fields: Fields;
  bad?: DraftExample;
  good?: DraftExample;
  /** Whole sets of fixtures, in place of those two. */
  examples?: Examples;
}

export interface NewRuleOptions {
  /** The rule file, root-relative. */
  file?: string;
  dryRun?: boolean;
  progress?: Progress;
}

export type NewRule = { rule: Rule; line: string } & (Proven | { objections: string[] });

export interface Proven {
  fixtures: string[];
  /** How many files its anchor matches, if it has one. */
  governed?: number;
  today: Outcome;
  /** Why `check` will refuse the rule on this branch, until a maintainer accepts it. */
  refusal?: string;
}

export async function newRule(
  root: string,
  draft: RuleDraft,
  { file = defaultFile(root), dryRun, progress }: NewRuleOptions = {},
): Promise<NewRule> {
  await requireLoadable(root, file);
  // Another run would also pick the same ID.
  using _lock = dryRun ? undefined : await lockForEdit(root);
  const workspace = await openWorkspace(CATALOG, root, progress);
  const { tree, plan } = workspace;
  const id = pickId(draft.family, await takenIds(workspace));
  const body = spellRule(id, draft.verifier, draft.fields);
  const registry = loadRegistry(tree.locate);
  const verifiers = await verifierTable(CATALOG, registry);
  const { rules: [rule], problems: [problem] } = bindPlan(
    { ...NO_PLAN, rules: [parseRule(body, { file, line: 1 })] },
    verifiers,
  );
  if (problem) throw new AcdslError(problem.message, { fix: problem.remedy });
  requireNoDuplicate(rule, plan.rules);
  const [bad, good] = [draft.bad, draft.good]
    .map((one) => one && verifiers.get(rule.verifier)!.goesByPath ? asPath(one, rule) : one);
  const examples = draft.examples ?? examplesOf({ bad, good }, rule, tree);
  for (const { name } of Object.values(draft.examples ?? {}).flat()) {
    checkedName({ ...rule, anchor: "", anchorNot: undefined }, name);
  }
  const [today] = await runOnce(tree, [rule], progress);
  if (today.errors.length > 0) throw unplaced(today.errors[0], rule);

  const line = `//acdsl:${body}`;
  // A program of the project's own may know a file only by its real extension.
  const isOwn = registry.some(({ name }) => name === rule.verifier);
  const proof = isProse(rule)
    ? { files: [] }
    : await proveUnder(isOwn ? [FIXTURE_SUFFIX, ""] : [FIXTURE_SUFFIX], tree, rule, examples);
  if ("objections" in proof) {
    const [{ name }] = examples.fail;
    const isGuess = !rule.anchor && !bad?.name && !holdsCalls(rule, name);
    if (isGuess) proof.objections.push(`it was read as ${name}: --name gives it another path`);
    return { rule, line, ...proof };
  }

  const refusal = await refusalOfNew(root, [rule]);
  if (!dryRun) write(tree, rule, line, proof.files);
  const governed = rule.anchor ? new Anchor(rule).select(tree.files).length : undefined;
  return { rule, line, fixtures: proof.files.map(([path]) => path), governed, today, refusal };
}

/** The next `acdsl dist` would refuse a synced file that has been added to. */
function defaultFile(root: string): string {
  const isSynced = /^(#|\/\/) ?synced[ -]from/.test(readConfig(`${root}/${RULES_FILE}`) ?? "");
  return isSynced ? `${CONFIG_FOLDER}/local.acdsl` : RULES_FILE;
}

async function requireLoadable(root: string, file: string): Promise<void> {
  for (const folder of [CONFIG_FOLDER, FIXTURES_FOLDER]) requireRealFolder(root, folder);
  if (!isRuleFile(file) || within(FIXTURES_FOLDER, file) !== undefined) {
    throw new AcdslError(`No rule would load from ${file}`, {
      fix: `Name a file that ends in .acdsl, outside ${FIXTURES_FOLDER}/`,
    });
  }
  readConfig(`${root}/${file}`, file);
  if (!(await ignoredAmong(root, [file])).has(file)) return;
  throw new AcdslError(`git ignores ${file}, so the rule would not load`, {
    fix: `\`git check-ignore -v ${file}\` names the line to change`,
  });
}

function pickId(typed: string, taken: ReadonlySet<string>): string {
  const name = typed.trim().toUpperCase().replace(/-(N{3}|\*)?$/, "");
  if (!/^[A-Z\d][\w.-]*$/.test(name)) {
    throw new AcdslError(`"${typed}" is not a family of IDs`, {
      fix: "Write an ID without its number, such as TS-LOG",
    });
  }
  if (!isNumbered(name)) {
    const families = new Set([...taken].map(familyOf));
    const family = [name, `ACDSL-${name}`].find((one) => families.has(one));
    return nextId(family ?? name, taken);
  }
  if (!taken.has(name)) return name;
  throw new AcdslError(`${name} is in use, or has been`, {
    fix: `Leave the number out, and it gets ${nextId(familyOf(name), taken)}`,
  });
}

function requireNoDuplicate(rule: Rule, existing: Rule[]): void {
  const essence = ({ verifier, anchor, anchorNot, params, why }: Rule): string =>
    JSON.stringify(
      [verifier, anchor, anchorNot, Object.entries(params).sort(), verifier === "prose" && why],
    );
  const twin = existing.find((other) => essence(other) === essence(rule));
  if (!twin) return;
  throw new AcdslError(`${twin.id} at ${formatPlace(twin.source)} is this rule already`, {
    fix: "Edit that line, or add your examples to its fixtures",
  });
}

/** A text that is a governed path stands for an empty file there. */
function asPath(example: DraftExample, rule: Rule): DraftExample {
  const { name, text, origin } = example;
  const path = typeof text === "string" ? text.trim() : "";
  const isPath = !name && !origin && /^[^\s=]+$/.test(path) && new Anchor(rule).test(path);
  return isPath ? { name: path, text: "" } : example;
}

function examplesOf(
  { bad, good }: Pick<RuleDraft, "bad" | "good">,
  rule: Rule,
  tree: Tree,
): Examples {
  if (isProse(rule)) {
    if (!bad && !good) return { pass: [], fail: [] };
    throw new AcdslError(`A ${rule.verifier} rule is never run, so no example can prove it`, {
      fix: "Leave the examples out, or choose a verifier that checks",
    });
  }
  // Under forbid-file, the only good file is none. The other two are satisfied only by a pair.
  const needsGood = !["forbid-file", "changed-together", "require-sibling"].includes(rule.verifier);
  if (!bad || (!good && needsGood)) {
    throw new AcdslError(`${rule.id} needs a bad and a good example`, {
      fix: "Give --bad TEXT and --good TEXT, or --bad-file and --good-file",
    });
  }
  const nameOf = ({ name, text }: DraftExample): string =>
    name === undefined ? nameFor(rule, tree, text, bad.origin) : checkedName(rule, name);
  // Two files differ only in their text. A command and a message differ in kind.
  const named = (one: DraftExample): FixtureExample => (
    { name: nameOf(!rule.prepare || one.name !== undefined ? one : bad), text: one.text }
  );
  return { fail: [named(bad)], pass: good ? [named(good)] : [] };
}

/** Drops an error's place if it is the new rule's line, which has not been written yet. */
function unplaced({ message, at, fix }: AcdslError, { source }: Rule): AcdslError {
  return new AcdslError(message, { at: at === source ? undefined : at, fix });
}

async function proveUnder(
  [suffix, ...others]: string[],
  tree: Tree,
  rule: Rule,
  examples: Examples,
): Promise<{ files: FixtureFile[] } | { objections: string[] }> {
  const result = await rehearse(tree, rule, examples, suffix);
  if (result.status === "proven") return { files: fixtureFiles(rule, examples, suffix) };
  if (others.length > 0) return proveUnder(others, tree, rule, examples);
  if (result.errors.length > 0) throw unplaced(result.errors[0], rule);
  return { objections: objectionsOf(result) };
}

function objectionsOf({ rule, findings, reason }: FixtureResult): string[] {
  if (reason) return [`neither example was checked, since ${reason}`];
  return findings.map(({ message, place }) => {
    const where = place.line && place !== rule.source ? ` at line ${place.line}` : "";
    return message
      .replace(/^the fail set drew no finding.*/, "the bad example passes: the rule finds nothing")
      .replace(/^the fail set/, "the bad example")
      .replace(/^the example (".*"): expected fail, got .*/s, "the bad example $1 passes")
      .replace(/^the example (".*"): expected pass, got \w+/s, "the good example $1 fails")
      .replace(/^a passing example drew a finding/, `the good example fails${where}`);
  });
}

/** The line comes last, so that the rule is never in force without its fixtures. */
function write(tree: Tree, rule: Rule, line: string, fixtures: FixtureFile[]): void {
  try {
    for (const [path, text] of fixtures) writeAtomically(tree.locate(path), text);
    appendLine(tree.locate(rule.source.file), rule.source.file, line);
  } catch (error) {
    removeFixtures(tree, rule);
    throw error;
  }
  createIfMissing(tree.root, REGISTRY_FILE, "{}\n");
}

/** Keeps every byte that is there, and ends its lines as the file does. */
function appendLine(location: string, name: string, line: string): void {
  const text = readConfig(location, name) ?? "";
  const ending = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const added = /(^|[\r\n])$/.test(text) ? line + ending : ending + line;
  const bytes = unlessMissing(() => Deno.readFileSync(location)) ?? new Uint8Array();
  writeAtomically(location, concat([bytes, encode(added)]));
}
