// Works out which lines an import adds and which it rewrites. It writes nothing.

import { parseRule } from "../../config/grammar.ts";
import { type Fields, spellRule } from "../../config/spelling.ts";
import { AcdslError } from "../../core/error.ts";
import { IMPORTED_FILE } from "../../core/layout.ts";
import type { Outcome } from "../../core/outcome.ts";
import type { Rule } from "../../core/rule.ts";
import type { Progress } from "../../engine/files/scanner.ts";
import { Anchor } from "../../syntax/anchor.ts";
import { escapeRegex } from "../../syntax/outline.ts";
import type { Examples } from "../starter/examples.ts";
import { familyOf, nextId } from "../starter/ids.ts";
import type { Gate } from "./gate.ts";
import { compileStatement } from "./grammar/compile.ts";
import type { RepositoryFacts } from "./grammar/repository.ts";
import { FileScope } from "./grammar/scope.ts";
import { isOurs, type KnownRules } from "./known_rules.ts";
import { passageOf, placeOf, prosePassages, statementsOf } from "./overlap.ts";
import {
  type GateLoader,
  type LoadedGate,
  type Objection,
  objectionOf,
  proveGates,
} from "./proof.ts";
import type { Instructions, KeyedPassage, KeyedStatement } from "./read.ts";
import {
  essenceOf,
  importStampOf,
  isAsImported,
  keyOfRule,
  keyOfText,
  proseIdOf,
} from "./stamps.ts";
import { isOneThought, wordsFor } from "./statement_words.ts";
import { EVERY_FILE, type PathScope } from "./to_anchor.ts";

export interface Candidate {
  file: Instructions;
  statement: KeyedStatement;
  gate: Gate;
  /** The line of the agent's answer. Absent for a gate of the grammar's. */
  proposal?: string;
}

/** One line for the rule file. */
export interface DraftLine {
  file: Instructions;
  /** The line of that file at which its text starts. */
  from: number;
  rule: Rule;
  text: string;
  /** The rule in whose place it goes. */
  replaces?: Rule;
  /** The rule that it replaces came from text that has since become this one's. */
  isReworded?: boolean;
  /** Its text was imported before, as prose. */
  isUpgrade?: boolean;
  /** Of a gate that is new. */
  proof?: { examples: Examples; today: Outcome };
}

export interface Rejection extends Candidate, Objection {
  /** Nothing is wrong with it, but there is such a rule. */
  isRepeat?: true;
}

const LONGEST_FAMILY = 32;

export class Draft {
  readonly lines: DraftLine[] = [];
  readonly rejections: Rejection[] = [];
  /** Prose that a gate makes needless, and whose place that gate does not take. */
  readonly dropped = new Set<Rule>();
  /** By their statement's key. */
  readonly #gates = new Map<string, DraftLine[]>();
  readonly #prose = new Map<string, DraftLine>();
  readonly #byEssence = new Map<string, Rule>();
  /** The files that an agent says a passage is about, by its key. */
  readonly #places = new Map<string, PathScope>();

  constructor(
    readonly known: KnownRules,
    readonly loader: GateLoader,
    readonly repository: RepositoryFacts,
    readonly takenIds: Set<string>,
    readonly progress?: Progress,
  ) {}

  /** The rules that stand for a passage or a statement once the draft is written. */
  rulesFor(text: KeyedPassage | KeyedStatement): Rule[] {
    const drafted = [...this.#gates.get(text.key) ?? [], this.#prose.get(text.key) ?? []].flat();
    const isGone = (rule: Rule): boolean =>
      this.dropped.has(rule) || drafted.some(({ replaces }) => replaces === rule);
    return [
      ...this.known.rulesFor(text).filter((rule) => !isGone(rule)),
      ...drafted.map(({ rule }) => rule),
    ];
  }

  #gatesFor(statement: KeyedStatement): Rule[] {
    return this.rulesFor(statement).filter(({ verifier }) => verifier !== "prose");
  }

  /** What the grammar makes of the statements that have no gate, and that nobody has dropped. */
  compile(files: Instructions[]): Candidate[] {
    const seen = new Set<string>();
    return files.flatMap((file) =>
      file.statements.flatMap((statement) => {
        const isOpen = !seen.has(statement.key) && this.#gatesFor(statement).length === 0 &&
          !this.#isTakenOver(statement, file);
        seen.add(statement.key);
        return isOpen
          ? compileStatement(statement, this.#scopeOf(file), file.source.path).map((gate) => ({
            file,
            statement,
            gate,
          }))
          : [];
      })
    );
  }

  #scopeOf({ scope, source }: Instructions): FileScope {
    return FileScope.of(this.repository, scope!, source.folder);
  }

  /** The user has edited what was imported from it, or made a comment of it. */
  #isTakenOver(statement: KeyedStatement, file: Instructions): boolean {
    const passage = passageOf(statement, file);
    const prose = passage && this.#importedAs(passage);
    return [statement, passage].some((text) => text && this.known.isCommentedOut(text)) ||
      (prose !== undefined && !isOurs(prose));
  }

  #importedAs(passage: KeyedPassage): Rule | undefined {
    return this.known.rulesFor(passage).find((rule) => keyOfRule(rule) === passage.key);
  }

  async addGates(candidates: Candidate[]): Promise<void> {
    const loaded = candidates.flatMap((candidate) => {
      const gate = this.#load(candidate);
      return gate ? { candidate, gate } : [];
    });
    const proofs = await proveGates(
      this.loader.tree,
      loaded.map(({ gate }) => gate),
      this.progress,
    );
    for (const { gate } of loaded) this.takenIds.delete(gate.rule.id);
    for (const [at, today] of proofs.entries()) {
      const { candidate, gate } = loaded[at];
      const same = this.#byEssence.get(essenceOf(gate.rule));
      if (!("rule" in today)) this.rejections.push({ ...candidate, ...today });
      else if (same) this.#noteRepeat(candidate, same);
      else this.#addGate(candidate, gate, today);
    }
  }

  /** The gate, if it loads and is new. Its ID is then taken. */
  #load(candidate: Candidate): LoadedGate | undefined {
    const { file, statement, gate } = candidate;
    const id = this.#takeId(gate.name);
    try {
      if (this.#isTakenOver(statement, file)) {
        throw new AcdslError("its rule has been edited since it was imported");
      }
      if (gate.verifier === "prose") this.#narrow(candidate);
      else {
        const loaded = this.loader.load(toldInTime(gate, file), id);
        if (candidate.proposal) this.#requireNoSpill(loaded.rule, file);
        const same = this.known.sameAs(loaded.rule);
        if (!same) return loaded;
        this.#tieTo(same, candidate, loaded);
      }
    } catch (error) {
      this.rejections.push({ ...candidate, ...objectionOf(error, id) });
    }
    this.takenIds.delete(id);
  }

  /** A gate whose text was reworded takes the new words, and stays as strict as it was. */
  #tieTo(same: Rule, candidate: Candidate, { fields }: LoadedGate): void {
    if (isOurs(same) && this.known.sourceless.delete(same)) {
      const severity = same.severity === "error" ? undefined : same.severity;
      this.#addLine(candidate, same.id, { ...fields, severity }, {
        replaces: same,
        isReworded: true,
      });
    } else this.#noteRepeat(candidate, same);
  }

  /** A folder's file may speak of some other place, but its rules are not for the whole tree. */
  #requireNoSpill({ anchor, anchorNot }: PathScope, { source: { folder } }: Instructions): void {
    if (!folder) return;
    const paths = new Anchor({ anchor, anchorNot }).select(this.loader.tree.files);
    const { inside, outside } = Object.groupBy(
      paths,
      ({ path }) => path.startsWith(folder) ? "inside" : "outside",
    );
    if (inside && outside) {
      throw new AcdslError(
        `its text is for ${folder}, but its anchor also matches ${outside[0].path}`,
      );
    }
  }

  #noteRepeat(candidate: Candidate, { id }: Rule): void {
    if (!candidate.proposal) return;
    this.rejections.push({ ...candidate, reason: `${id} is this rule already`, isRepeat: true });
  }

  /** An agent may say which files a passage that stays prose is about. */
  #narrow(candidate: Candidate): void {
    const { file, statement, gate: { fields: { anchor = "", "anchor-not": anchorNot } } } =
      candidate;
    const passage = passageOf(statement, file);
    const scope = parseRule(
      spellRule("PROSE", "prose", { anchor, "anchor-not": anchorNot, why: "-" }),
      NOWHERE,
    );
    if (!passage) throw new AcdslError("this text is not imported as prose");
    if (!anchor || !this.repository.sampleOf(scope)) {
      throw new AcdslError("its anchor matches no file");
    }
    this.#requireNoSpill(scope, file);
    this.#places.set(passage.key, scope);
  }

  #takeId(name: string): string {
    const words = name.toUpperCase().match(/[A-Z\d]+/g)?.join("-") ?? "RULE";
    const family = words.length > LONGEST_FAMILY
      ? words.slice(0, LONGEST_FAMILY + 1).replace(/-[^-]*$/, "")
      : words;
    const id = nextId(family, this.takenIds);
    this.takenIds.add(id);
    return id;
  }

  #addGate(candidate: Candidate, { rule, fields, examples }: LoadedGate, today: Outcome): void {
    const id = this.#takeId(familyOf(rule.id));
    // A proposal is not trusted to be as strict as a gate whose place it would take.
    const replaces = this.known.takeReworded(
      candidate.file.source.path,
      candidate.statement.why,
      ({ verifier }) => verifier === "prose" || (verifier === rule.verifier && !candidate.proposal),
    );
    const proof = {
      examples,
      today: {
        ...today,
        rule: { ...rule, id },
        findings: today.findings.map((one) => ({ ...one, id })),
      },
    };
    this.#addLine(candidate, id, fields, { proof, replaces, isReworded: replaces && true });
  }

  #addLine(
    { file, statement, gate }: Candidate,
    id: string,
    fields: Fields,
    more: Partial<DraftLine>,
  ): void {
    const why = wordsFor(statement, gate.quote);
    const passage = passageOf(statement, file);
    // Its words are told once: by the prose that stays, or by the first gate that has them.
    const isTold = (passage && !isWhollyGated(passage, file, why, fields.anchor)) ||
      this.#gatesFor(statement).some((other) =>
        other !== more.replaces && other.why === why && other.projected &&
        other.anchor === (fields.anchor ?? "")
      );
    const line = lineOf(
      id,
      gate.verifier,
      { ...fields, why, projected: isTold ? "false" : undefined },
      file,
      statement,
    );
    this.lines.push({ ...line, ...more, isUpgrade: passage && this.known.covers(passage) });
    this.#gates.getOrInsert(statement.key, []).push(this.lines.at(-1)!);
    this.#byEssence.set(essenceOf(line.rule), line.rule);
  }

  /** Call it after the gates are added. */
  addProse(file: Instructions): void {
    for (const passage of prosePassages(file)) {
      const old = this.#importedAs(passage);
      if (this.#prose.has(passage.key) || (old && !isOurs(old))) continue;
      if (!this.#needsProse(passage, file)) {
        if (old) this.#giveWay(old, statementsOf(passage, file));
      } else if (old || this.#isNew(passage)) this.#addProse(passage, file, old);
    }
  }

  /** Not if a gate says it all, or the user has dropped or rewritten its gate. */
  #needsProse(passage: KeyedPassage, file: Instructions): boolean {
    const speaksFor = (gate: Rule): boolean =>
      (gate.projected && !isAsImported(gate)) ||
      isWhollyGated(passage, file, gate.why, gate.anchor);
    return !statementsOf(passage, file).some((statement) =>
      this.known.isCommentedOut(statement) || this.#gatesFor(statement).some(speaksFor)
    );
  }

  #isNew(passage: KeyedPassage): boolean {
    return !this.known.covers(passage) && this.known.rulesFor(passage).length === 0;
  }

  #giveWay(prose: Rule, statements: KeyedStatement[]): void {
    const [gate] = statements.flatMap(({ key }) => this.#gates.get(key) ?? []);
    if (gate && !gate.replaces) gate.replaces = prose;
    else if (gate) this.dropped.add(prose);
  }

  #addProse(passage: KeyedPassage, file: Instructions, old?: Rule): void {
    const proposed = this.#places.get(passage.key);
    if (old?.importStamp && !proposed) return;
    const { anchor, anchorNot } = proposed ?? placeOf(passage, file) ?? file.scope!;
    const empty = this.repository.sampleOf({ anchor, anchorNot }) ? undefined : "ok";
    const fields = { anchor, "anchor-not": anchorNot, empty, why: passage.why };
    const line = lineOf(proseIdOf(passage.key), "prose", fields, file, passage);
    if (old?.importStamp === line.rule.importStamp) return;
    const reworded = old
      ? undefined
      : this.known.takeReworded(file.source.path, passage.why, ({ verifier }) =>
        verifier === "prose");
    this.lines.push({ ...line, replaces: old ?? reworded, isReworded: reworded && true });
    this.#prose.set(passage.key, this.lines.at(-1)!);
  }
}

/**
 * A rule with no anchor is paid for in every request. One from a folder's file can wait until a file
 * there is read, and one on commits until any file is.
 */
function toldInTime(gate: Gate, { source: { folder } }: Instructions): Gate {
  const anchor = folder
    ? `^${escapeRegex(folder)}`
    : /^(commit|pr)-/.test(gate.verifier)
    ? EVERY_FILE
    : undefined;
  return { ...gate, fields: { ...gate.fields, anchor: gate.fields.anchor || anchor } };
}

/** Sends an agent to a folder's document, once that is no longer in every request. */
export function pointerTo(file: Instructions): DraftLine {
  const { source: { path }, described } = file;
  const anchor = `^${escapeRegex(described!)}`;
  const why = `Read \`${path}\` before you change anything in \`${described}\``;
  const id = proseIdOf(keyOfText({ anchor }, why));
  const body = spellRule(id, "prose", { anchor, why, "imported-from": path });
  return { file, from: 1, rule: parseRule(body, NOWHERE), text: `//acdsl:${body}` };
}

const NOWHERE = { file: IMPORTED_FILE, line: 0 };

function lineOf(
  id: string,
  verifier: string,
  fields: Fields,
  file: Instructions,
  { key, from }: KeyedPassage | KeyedStatement,
): DraftLine {
  const stamp = importStampOf(key, parseRule(spellRule(id, verifier, fields), NOWHERE));
  const body = spellRule(id, verifier, {
    ...fields,
    "imported-from": `${file.source.path}#${stamp}`,
  });
  return { file, from, rule: parseRule(body, NOWHERE), text: `//acdsl:${body}` };
}

/** Whether a gate with these words, told for these files, leaves nothing of the passage unsaid. */
function isWhollyGated(
  passage: KeyedPassage,
  file: Instructions,
  why: string,
  anchor?: string,
): boolean {
  const [statement, other] = statementsOf(passage, file);
  return !other && tellsAllOf(statement, why, anchor);
}

/** Words that are told only for some files must not take other demands with them. */
export function tellsAllOf(statement: KeyedStatement, why: string, anchor = ""): boolean {
  return why === statement.why && (!anchor || anchor === EVERY_FILE || isOneThought(statement));
}
