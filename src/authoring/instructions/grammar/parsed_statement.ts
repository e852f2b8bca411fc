// A statement made ready for the sentence shapes: its clauses, its terms and its scope.

import type { Statement } from "../statements.ts";
import { instructs, sentencesOf } from "../wording.ts";
import type { FileScope } from "./scope.ts";
import { masked, type Sentence, sentenceOf } from "./sentences.ts";
import { narrowedBy, OCCASIONAL } from "./titles.ts";
import {
  AND_OR,
  EXCEPTION,
  HEDGE,
  isCondition,
  regex,
  TERMS,
  withoutStress,
} from "./vocabulary.ts";

const PLACE =
  /^(?:(?:in|inside|within|under|from|for|when (?:writing|editing|working (?:in|on|with))) (.+)|(?:outside(?: of)?|but(?: in)?) (.+))$/;
/** Terms that a clause is about, and not those that it credits or recommends. */
const SUBJECT_TERMS = new RegExp(
  regex`(?<!\b(?:by|from|with|via|run|see|use|§\d+(?:,|,? and|,? or)) (?:the )?)${TERMS}`,
  "g",
);

export class ParsedStatement {
  readonly #terms: string[] = [];
  /** None, if the statement makes an exception or stands under a hedge. */
  readonly sentences: Sentence[];
  /** The headings and then the lead-ins, each as one sentence. */
  readonly above: Sentence[];
  /** Narrowed by the places and languages that the text above it names. */
  readonly scope: FileScope;

  constructor(readonly statement: Statement, ofFile: FileScope) {
    const { text, headings, leadIns, remarks, kind } = statement;
    const titles = [...headings, ...leadIns.map(leadingSentence)];
    this.above = titles.map((title) => sentenceOf(this.mask(title)));
    this.scope = this.above.reduce(
      (scope, { text }) => narrowedBy(text, this.termsIn(text), scope),
      ofFile,
    );

    const own = sentencesOf(text, kind === "row").map((one) => this.mask(one));
    const around = [...own, ...[remarks, ...headings, ...leadIns].map((one) => this.mask(one))];
    const isUncertain = kind === "sample" || around.some((one) => EXCEPTION.test(one)) ||
      this.above.some(({ text }, at) =>
        HEDGE.test(text) || (at < headings.length && OCCASIONAL.test(text))
      );
    this.sentences = isUncertain ? [] : own.map(sentenceOf);
  }

  mask(text: string): string {
    return masked(text, (term) => `§${this.#terms.push(term) - 1}`);
  }

  /** The terms that some masked text holds. */
  termsIn(text = ""): string[] {
    return [...text.matchAll(/§(\d+)/g)].map(([, at]) => this.#terms[Number(at)]);
  }

  /** Those of all its sentences. */
  get terms(): string[] {
    return this.sentences.flatMap(({ text }) => this.termsIn(text));
  }

  /** With each term between backticks again. */
  unmasked(text: string): string {
    return text.replace(/§\d+/g, (one) => `\`${this.termsIn(one)[0]}\``);
  }

  itemsIn(list: string): string[] {
    return list.split(AND_OR).map((item) => this.unmasked(item));
  }

  /** The masked terms that "it" or "them" stands for in this clause, if only some can be meant. */
  antecedentOf(clause: string): string | undefined {
    const all = this.sentences.flatMap(({ clauses, asides }) =>
      clauses.filter((one, at) => one === clause || !asides.includes(at))
    );
    const earlier = all.slice(0, all.indexOf(clause));
    const opening = regex`^${TERMS}`.exec(earlier[0] ?? "")?.[0];
    const named = earlier.flatMap((one) =>
      [...one.matchAll(SUBJECT_TERMS)].map(([terms]) => ({ terms, one }))
    );
    // "Edit only `x`. The others are generated: never touch them" is not about `x`.
    const isSole = named.length === 1 && !/\bonly\b/.test(named[0].one) &&
      (!instructs(named[0].one) || /^(?:treat|regard)\b/.test(named[0].one));
    return opening ?? (isSole ? named[0].terms : undefined);
  }

  /** What `read` makes of each clause whose scope is known. */
  eachClause<T>(
    read: (clause: string, scope: FileScope) => T | T[] | undefined,
    understood?: RegExp,
  ): T[] {
    return this.sentences.flatMap((sentence) =>
      sentence.clauses.flatMap((clause, at) => {
        const scope = this.scopeOf(sentence, at, understood);
        return (scope && read(clause, scope)) ?? [];
      })
    );
  }

  /** The scope that some words leave, if they hold nothing but stress and a place. */
  after(words: string, scope: FileScope): FileScope | undefined {
    const rest = withoutStress(words);
    if (rest === "") return scope;
    const [, inner, outer] = PLACE.exec(rest) ?? [];
    if (outer) return scope.outside(this.itemsIn(outer));
    // "For icons" names a purpose, even where a folder is called so.
    if (rest.startsWith("for ") && !/§|\b(?:tests?|code|files)$/.test(rest)) return;
    return inner ? scope.inside(this.itemsIn(inner)) : undefined;
  }

  /**
   * The scope of one clause, or at -1 of all, given the others and the text above. Undefined if any
   * of those hedges, or sets a condition that is neither a place nor `understood`.
   */
  scopeOf({ clauses, asides }: Sentence, at: number, understood?: RegExp): FileScope | undefined {
    // A later clause with a command of its own keeps its hedges and conditions to itself.
    const bears = (clause: string, other: number): boolean =>
      at < 0 || other < at || (other > at && !instructs(clause) &&
        (other === clauses.length - 1 || asides.includes(other)));
    const others = clauses.filter(bears);
    if ([clauses[at] ?? "", ...others].some((clause) => HEDGE.test(clause))) return;
    const labelled = at !== 0 && clauses.length > 1
      ? narrowedBy(clauses[0], this.termsIn(clauses[0]), this.scope)
      : this.scope;
    return [...this.above.flatMap((title) => title.clauses), ...others]
      .filter((clause) => isCondition(clause) && !understood?.test(clause))
      .reduce<FileScope | undefined>(
        (scope, clause) => scope && this.after(clause, scope),
        labelled,
      );
  }
}

/** The sentence of a lead-in that points at what follows. */
function leadingSentence(lead: string): string {
  const sentences = sentencesOf(lead);
  const last = sentences.at(-1)!;
  // "Run these:" adds nothing to the sentence before it but its verb.
  if (/^Run (these|this|the following):$/.test(last)) {
    return `${sentences.at(-2)?.replace(/\.$/, ";") ?? ""} run`;
  }
  return (lead.endsWith(":")
    ? undefined
    : sentences.find((one) => /\b(these|following)\b/i.test(one))) ?? last;
}
