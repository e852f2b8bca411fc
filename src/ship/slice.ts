// Chooses a target's rules, and gathers all that travels with each.

import { formatPlace } from "../core/finding.ts";
import { LOCAL_REGISTRY_FILE, POLICY_FILE, REGISTRY_FILE } from "../core/layout.ts";
import type { RegistryEntry } from "../core/registry.ts";
import { holdsWithNoFile, type Rule } from "../core/rule.ts";
import { BUILTINS } from "../rules/verifiers/builtins.ts";
import { Anchor } from "../syntax/anchor.ts";
import { OWN_DENO, shipCommand, type ShippedCommand } from "./commands.ts";
import { fixturesOf, neededBy, requireNoRules } from "./needs.ts";
import { type Parcels, Unshippable } from "./parcel.ts";
import type { SourceRepo } from "./source.ts";
import type { TargetRepo } from "./target.ts";
import { tryShipped } from "./try_shipped.ts";

export interface RuleOutcome {
  id: string;
  /**
   * `skipped` has nothing to govern in the target yet, or is a task rule. `refused` should hold
   * there, and could not be shipped. `dropped` was in the target, and reaches it no longer.
   */
  status: "shipped" | "skipped" | "refused" | "dropped";
  /** Why it was not shipped, or what the target must know to run it. */
  notes: string[];
}

export interface SliceOptions {
  /** The name that rules give in `reach`. */
  target: string;
  task?: boolean;
  compile?: boolean;
  /** Set only when the target's platform is not this machine's. */
  platform?: string;
}

export interface Slice {
  outcomes: RuleOutcome[];
  shipped: Rule[];
  files: Parcels;
  /** For the target's registry. */
  entries: Map<string, object>;
}

interface Packed {
  files: Parcels;
  notes: string[];
  entry?: object;
}

export function reaches({ reach }: Rule, name: string): boolean {
  return reach[0] !== "none" &&
    reach.some((one) => one === "global" || one.toLowerCase() === name.toLowerCase());
}

export async function cutSlice(
  source: SourceRepo,
  target: TargetRepo,
  options: SliceOptions,
): Promise<Slice> {
  const packer = new Packer(source, target, options);
  const outcomes = new Map<string, RuleOutcome>();
  const files: Parcels = new Map();
  const entries = new Map<string, object>();
  const shipped: Rule[] = [];
  for (const rule of source.workspace.plan.rules.filter((rule) => reaches(rule, options.target))) {
    const settle = (status: RuleOutcome["status"], notes: string[]): void =>
      void outcomes.set(rule.id, { id: rule.id, status, notes: [...new Set(notes)] });
    const idle = whySkipped(rule, target, options);
    if (idle) {
      settle("skipped", [idle]);
      continue;
    }
    try {
      const packed = await packer.pack(rule);
      for (const [path, parcel] of packed.files) {
        if (!files.get(path)?.isInput) files.set(path, parcel);
      }
      if (packed.entry) entries.set(rule.verifier, packed.entry);
      shipped.push(rule);
      settle("shipped", packed.notes);
    } catch (error) {
      if (!(error instanceof Unshippable)) throw error;
      settle("refused", [[error.message, error.fix].filter(Boolean).join(". ")]);
    }
  }
  for (const { id } of target.syncedRules) {
    const outcome = outcomes.get(id);
    if (!outcome) outcomes.set(id, { id, status: "dropped", notes: ["it no longer reaches"] });
    else if (outcome.status !== "shipped") outcome.notes.push("the target had it, and loses it");
  }

  files.set(target.ruleFile, source.ruleFile(shipped));
  const policy = source.policy();
  if (policy) files.set(POLICY_FILE, policy);
  return { outcomes: [...outcomes.values()], shipped, files, entries };
}

function whySkipped(rule: Rule, target: TargetRepo, { task }: SliceOptions): string | undefined {
  if (rule.lifetime === "task" && !task) return "it is a task rule, which ships with --task";
  if (holdsWithNoFile(rule) || new Anchor(rule).matchesAny(target.files)) return;
  return `no file matches /${rule.anchor}/`;
}

class Packer {
  /** Rules share entries, and each is bundled or built once. */
  readonly #commands = new Map<string, Promise<ShippedCommand[]>>();

  constructor(
    readonly source: SourceRepo,
    readonly target: TargetRepo,
    readonly options: SliceOptions,
  ) {}

  async pack(rule: Rule): Promise<Packed> {
    const clash = this.target.ownRules.find(({ id }) => id === rule.id);
    if (clash) {
      throw new Unshippable(
        `its ID clashes with the target's own rule at ${formatPlace(clash.source)}`,
        {
          fix: "Give one of them another ID",
        },
      );
    }
    const entry = this.source.registry.get(rule.verifier);
    return await (entry ? this.#withProgram(rule, entry) : this.#withBuiltIn(rule));
  }

  async #withBuiltIn(rule: Rule): Promise<Packed> {
    const verifier = BUILTINS.find(({ name }) => name === rule.verifier);
    if (!verifier) {
      throw new Unshippable(`its verifier is only in ${LOCAL_REGISTRY_FILE}`, {
        fix: `Move the entry to ${REGISTRY_FILE}`,
      });
    }
    const packed = await this.#gather(rule, []);
    const program = verifier.program === "deno" ? OWN_DENO : verifier.program;
    packed.notes.push(...this.#toInstall(program ? [program] : []));
    if (this.target.sharedRegistry?.own.some(({ name }) => name === rule.verifier)) {
      packed.notes.push(`the target's registry overrides ${rule.verifier}`);
    }
    return packed;
  }

  async #withProgram(rule: Rule, original: RegistryEntry): Promise<Packed> {
    const commands = await this.#commandsOf(original);
    const [{ argv, files: code }, fix] = commands;
    const entry = { ...this.source.written[original.name], argv, fix: fix?.argv };
    const isPresent = this.#hasOwnEntry(original.name, entry);

    const { files, notes } = await this.#gather(rule, commands.flatMap(({ words }) => words));
    for (const { programs, notes: own = [] } of commands) {
      notes.push(...this.#toInstall(programs), ...own);
    }
    for (const [path, parcel] of commands.flatMap((command) => [...command.files])) {
      if (await this.target.syncState(path) === "own" && !await this.target.holds(path, parcel)) {
        throw new Unshippable(`${path} is the target's own`, { fix: "Rename one of the two" });
      }
      requireNoRules(path, parcel);
      files.set(path, parcel);
    }
    // A binary for another platform cannot run here.
    if (code.size > 0 && !(this.options.platform && original.argv[0] === "go")) {
      notes.push(...await tryShipped(rule, { ...original, argv }, files, this.source, this.target));
    }
    return { files, notes, entry: isPresent ? undefined : entry };
  }

  #commandsOf(entry: RegistryEntry): Promise<ShippedCommand[]> {
    const roles = entry.fix ? ["argv", "fix"] as const : ["argv"] as const;
    const ship = (role: "argv" | "fix"): Promise<ShippedCommand> =>
      shipCommand(entry, role, this.source, this.options.platform);
    return this.#commands.getOrInsertComputed(entry.name, () => Promise.all(roles.map(ship)));
  }

  #toInstall(programs: string[]): string[] {
    const present = ["sh", "/bin/sh", "git", ...this.options.compile ? [] : [OWN_DENO]];
    return programs.filter((program) => !present.includes(program))
      .map((program) => `the target must install ${program === OWN_DENO ? "deno" : program}`);
  }

  /** Throws where the target's own entry runs something else, or its registry cannot be written. */
  #hasOwnEntry(name: string, entry: { argv: string[] }): boolean {
    const registry = this.target.sharedRegistry;
    const own = registry?.own.find((one) => one.name === name);
    if (JSON.stringify(own?.argv) === JSON.stringify(entry.argv)) return true;
    if (!own && !registry?.isLink) return false;
    throw new Unshippable(
      own ? `the target has its own verifier "${name}"` : `the target's registry is a symlink`,
      {
        fix: own
          ? `Rename one of the two, or delete the target's entry in ${REGISTRY_FILE}`
          : `Give it the entry ${JSON.stringify(name)}: ${JSON.stringify(entry)}`,
      },
    );
  }

  async #gather(rule: Rule, words: string[]): Promise<Packed> {
    const { files, lacking } = await neededBy(rule, words, this.source, this.target);
    return {
      files: new Map([...files, ...await fixturesOf(rule, this.source)]),
      notes: lacking.map((path) => `the target must supply its own ${path}`),
    };
  }
}
