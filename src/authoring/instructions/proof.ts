// The one proof that every proposed gate must pass: its line loads, its failing examples fail, its
// near misses pass, and today's code mostly keeps it.

import { CATALOG } from "../../catalog.ts";
import { parseRule } from "../../config/grammar.ts";
import { NO_PLAN } from "../../config/plan.ts";
import { loadRegistry } from "../../config/registry.ts";
import { type Fields, spellRule } from "../../config/spelling.ts";
import { mapConcurrently } from "../../core/concurrency.ts";
import { AcdslError, toAcdslError } from "../../core/error.ts";
import { formatPlace } from "../../core/finding.ts";
import { COMMANDS_FIXTURE, CONFIG_FOLDER, IMPORTED_FILE } from "../../core/layout.ts";
import type { Outcome } from "../../core/outcome.ts";
import type { Rule } from "../../core/rule.ts";
import { findFile } from "../../core/sorted.ts";
import { someOf } from "../../core/text.ts";
import type { Verifier } from "../../core/verifier.ts";
import type { Progress } from "../../engine/files/scanner.ts";
import { bindPlan, type Verifiers, verifierTable } from "../../engine/plan/bind.ts";
import type { Tree } from "../../host/tree.ts";
import { BUILTINS } from "../../rules/verifiers/builtins.ts";
import { Anchor } from "../../syntax/anchor.ts";
import { findSecrets } from "../../syntax/secrets.ts";
import { checkedName } from "../starter/example_names.ts";
import { type Examples, type FixtureExample, rehearse } from "../starter/examples.ts";
import { runOnce } from "../starter/try_out.ts";
import type { Gate, GateExample } from "./gate.ts";
import { languageOfPath } from "./grammar/languages.ts";

/** What a proposal may name: the built-ins that start no program and read no file of its choice. */
export const OFFERED: Verifier[] = BUILTINS.filter(({ example }) => example);

/** Past either, the rule was probably misread. A rule for few files may be broken in two. */
const TOLERATED = { violations: 25, shareOfFiles: 0.2 };

export interface Objection {
  reason: string;
  /** The places that the gate would have flagged. */
  flagged?: string[];
}

/** A gate whose line loads. */
export interface LoadedGate {
  rule: Rule;
  /** The line's fields, apart from `why`. */
  fields: Fields;
  examples: Examples;
  isTentative?: boolean;
}

export class GateLoader {
  private constructor(readonly tree: Tree, readonly verifiers: Verifiers) {}

  static async open(tree: Tree): Promise<GateLoader> {
    return new GateLoader(tree, await verifierTable(CATALOG, loadRegistry(tree.locate)));
  }

  /** Throws an `AcdslError` that says what is wrong with the gate. */
  load(gate: Gate, id: string): LoadedGate {
    const verifier = OFFERED.find(({ name }) => name === gate.verifier);
    if (!verifier || this.verifiers.get(verifier.name) !== verifier) {
      const names = OFFERED.map(({ name }) => name).join(", ");
      throw new AcdslError(
        verifier
          ? `the registry replaces ${verifier.name}`
          : `"${gate.verifier}" is none of ${names}`,
      );
    }
    if (findSecrets(JSON.stringify(gate)).length > 0) {
      throw new AcdslError("it seems to hold a secret");
    }
    const { anchor, "anchor-not": anchorNot, ...others } = gate.fields;
    const fields: Fields = { anchor, "anchor-not": anchorNot, ...others };
    let rule = this.#bind(id, verifier, fields);
    // The line itself may hold what it forbids.
    if (anchor && rule.prepare && new Anchor(rule).test(IMPORTED_FILE)) {
      fields["anchor-not"] = [anchorNot, `^${CONFIG_FOLDER}/`].filter(Boolean).join("|");
      rule = this.#bind(id, verifier, fields);
    }
    if (anchor && !rule.mayBeEmpty && !new Anchor(rule).matchesAny(this.tree.files)) {
      rule = this.#bind(id, verifier, Object.assign(fields, { empty: "ok" }));
    }
    return {
      rule,
      fields,
      examples: this.#examples(gate, rule, verifier),
      isTentative: gate.isTentative,
    };
  }

  #bind(id: string, { name }: Verifier, fields: Fields): Rule {
    const line = parseRule(spellRule(id, name, { ...fields, why: "-" }), {
      file: IMPORTED_FILE,
      line: 1,
    });
    const { rules: [rule], problems: [problem] } = bindPlan(
      { ...NO_PLAN, rules: [line] },
      this.verifiers,
    );
    if (problem) throw new AcdslError(problem.message, { fix: problem.remedy });
    return rule;
  }

  #examples({ fail, pass }: Gate, rule: Rule, verifier: Verifier): Examples {
    if (fail.length === 0 || (pass.length === 0 && !verifier.expectsNoFiles?.(rule.params))) {
      throw new AcdslError("it needs a failing example and a near miss");
    }
    const anchor = new Anchor(rule);
    const isJudgedAlone = verifier.due === "before" || !rule.prepare;
    // A fixture is governed whatever its path, and counts as a new file.
    const isExempt = (example: GateExample): boolean =>
      typeof example !== "string" && isJudgedAlone && (!anchor.test(example.path) ||
        rule.params.only === (findFile(this.tree.files, example.path) ? "new" : "existing"));
    const stray = fail.find((one) =>
      typeof one !== "string" && isJudgedAlone && !anchor.test(one.path)
    );
    if (typeof stray === "object") throw new AcdslError(`the anchor does not match ${stray.path}`);
    return {
      fail: fixturesFor(fail, rule),
      pass: fixturesFor(pass.filter((one) => !isExempt(one)), rule),
    };
  }
}

function fixturesFor(examples: GateExample[], rule: Rule): FixtureExample[] {
  const commands = examples.filter((one) => typeof one === "string");
  const files = examples.filter((one) => typeof one !== "string");
  if (commands.length > 0 && !rule.wakes) {
    throw new AcdslError(`${rule.verifier} judges files, so an example needs a path and a text`);
  }
  if (commands.some((line) => /[\r\n]|^\s*(#|$)/.test(line))) {
    throw new AcdslError("a command must be one line");
  }
  // To a rule that judges only calls, a path stands for a write to it.
  const lines = rule.prepare ? commands : [...commands, ...files.map(({ path }) => path)];
  const seen = new Map<string, number>();
  const named = (rule.prepare ? files : []).map(({ path, text }): FixtureExample => {
    const name = checkedName({ ...rule, anchor: "", anchorNot: undefined }, path);
    const nth = seen.set(name, (seen.get(name) ?? 0) + 1).get(name)!;
    const isRenamed = nth > 1 && languageOfPath(name);
    return {
      name: isRenamed ? name.replace(/(?<=^|\/)[^/]*$/, `${"x".repeat(nth - 1)}$&`) : name,
      text,
    };
  });
  const listed = { name: COMMANDS_FIXTURE, text: lines.map((line) => `${line}\n`).join("") };
  return lines.length > 0 ? [listed, ...named] : named;
}

export function objectionOf(error: unknown, id: string): Objection {
  const { message, fix } = toAcdslError(error);
  const reason = [message, fix].filter(Boolean).join(". ");
  return { reason: reason.replace(new RegExp(` (in|of) ${id}\\b`), "").replaceAll(id, "the rule") };
}

/** For each gate, what it makes of today's files, or why it must not be written. */
export async function proveGates(
  tree: Tree,
  gates: LoadedGate[],
  progress?: Progress,
): Promise<(Outcome | Objection)[]> {
  let done = 0;
  const objections = await mapConcurrently(gates, navigator.hardwareConcurrency, (gate) => {
    progress?.("Trying examples", done++, gates.length);
    return tryOnExamples(tree, gate).catch((error) => objectionOf(error, gate.rule.id));
  });
  const rules = gates.filter((_, at) => !objections[at]).map(({ rule }) => rule);
  const outcomes = new Map((await runOnce(tree, rules, progress)).map((one) => [one.rule.id, one]));
  return gates.map(({ rule, isTentative }, at) =>
    objections[at] ?? objectionToday(outcomes.get(rule.id)!, tree, isTentative) ??
      outcomes.get(rule.id)!
  );
}

async function tryOnExamples(
  tree: Tree,
  { rule, examples }: LoadedGate,
): Promise<Objection | undefined> {
  const { status, errors, findings, quiet, reason } = await rehearse(tree, rule, examples);
  if (errors.length > 0) return objectionOf(errors[0], rule.id);
  const nameOf = (path: string): string => path.replace(/^.*?\/(fail|pass)\/|\.fixture$/g, "");
  if (findings.length > 0) {
    const [{ message, place }] = findings;
    const where = place.line ? `, at ${nameOf(place.file)}:${place.line}` : "";
    return { reason: `its examples do not prove it: ${message}${where}` };
  }
  if (status !== "proven") return { reason: reason ?? "no example proves it" };
  if (quiet.length === 0 || !rule.on.includes("write")) return;
  return { reason: `its examples do not prove it: ${someOf(quiet.map(nameOf))} drew no finding` };
}

function objectionToday(
  { rule, findings, errors }: Outcome,
  tree: Tree,
  isTentative?: boolean,
): Objection | undefined {
  if (errors.length > 0) {
    const [reason] = errors[0].message.split(`${rule.id} could not be checked. `).slice(-1);
    return {
      reason: `it cannot be checked on today's files. ${reason}`,
      flagged: errors.flatMap(({ at }) => at?.file ?? []),
    };
  }
  const files = new Set(findings.map(({ place }) => place.file)).size;
  const needed = files <= 2 ? 0 : Math.ceil(files / TOLERATED.shareOfFiles);
  const isWide = findings.length > (isTentative ? 0 : TOLERATED.violations) ||
    new Anchor(rule).select(tree.files, needed).length < needed;
  if (!isWide) return;
  return {
    reason: `today's code breaks it ${findings.length} times in ${files} file(s)`,
    flagged: findings.map(({ place }) => formatPlace(place)),
  };
}
