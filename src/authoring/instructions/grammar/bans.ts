// Finds what a statement forbids. A clause counts only when each of its words has a place in one of
// these shapes, since any other word may be the one that makes it untrue of most code.
//
//   [PLACE] never VERB THINGS [in PLACE]        THINGS are forbidden | read-only
//   use THINGS, not THINGS                      use THINGS only in PLACE

import { instructs, isImperative } from "../wording.ts";
import { type Objects, objectsOf, QUALIFIER, VERB } from "./objects.ts";
import type { ParsedStatement } from "./parsed_statement.ts";
import type { FileScope } from "./scope.ts";
import type { Sentence } from "./sentences.ts";
import { regex, TERM, TERMS, withoutStress } from "./vocabulary.ts";

export interface Ban extends Objects {
  /** The terms that the statement recommends. */
  remedies: string[];
  /** It says "prefer". */
  isMild?: boolean;
}

const ADDRESSEE =
  /^(?:(?:and|but|so|please|also|you|we|agents?|claude|absolutely|important|note|make sure to)\b,? ?)*/;
const NEVER =
  regex`^(.*?) ?\b(?:never|^no)(?: (?:ever|manually|directly))?(?: (${VERB})(?:(?:,|,? or) ${VERB})*)?(?: (.*))?$`;
const FORBIDDEN =
  regex`^(?:(?:using|the use of) )?(.*?) ?(?:(?:(?:is|are) (?:strictly )?|(?<=§\d+ ))
  (?:forbidden|banned|prohibited|disallowed|off.limits|(?:not|never) (?:allowed|permitted))|(?:is|are) out(?=$|,)|never be (?:used|called|run))(.*)$`;
const READ_ONLY =
  regex`^(.*?) ?(?:(?:is|are) (?:\w+ and )?read-only|^read-only$|(?:never be|(?:is|are) never) (?:\w+ly |hand-)?(?:edited|modified|changed|touched)(?: or \w+ed)?)(.*)$`;
const ONLY_IN =
  regex`^(?:(?:only )?(use|call|import|read) (${TERMS})|(${TERMS}) (?:is|are|may|can|must|should)(?: only)?(?: be)?(?: only)? (used|called|imported|read|allowed))(?: only)? (?:in|from|inside|within) (.+)$`;
const SOLE_USER =
  regex`^(?:only )?(${TERM}) (?:may|can|.*is the only \w+ that) (use|call|import|read)s? (${TERMS})(?:, .*)?$`;
const RECOMMENDS =
  regex`^(?:(?:always|only|must|just|instead|(?:this|the) (?:project|repo\w*)|to [\w -]+ we),? )*
  (?:uses?|using|prefer|write|run|call|import|take|get|read|raise|throw|reach for|stick (?:to|with)|go through|\w+(?: \w+)? (?:with|through|via|using))\b(.*)$`;
const ONLY_TERMS = regex`^${TERMS}$`;
const CONTRAST = regex`^(?:instead of|rather than|in place of|not)(?: (${VERB}))? (.+)$`;
const PRONOUN = /^(?:it|them|this|these|those)(?: (?:files?|folders?|director(?:y|ies)))?\b/;
/** A condition that tells what the code is for, and not where it stands. */
const ON_PURPOSE = /^(?:when (?:writing|adding|creating|declaring|defining)|to|for) (?!§)/;

/** Under such a title, a term shows what is meant. */
const OVER_SAMPLES = /\b(?:examples?|naming)\b/;

/** A heading or lead-in, each of whose items is forbidden. */
const LISTS_BANS =
  regex`^(?:(?:\w+ ){0,2}(?:never|not to)(?: (?:do|(${VERB})))?(?: (?:any of )?(?:these|this|them|the following)(?: \w+)?)?
  |(hands.off|read-only(?: files| paths)?)|(?:\w+ ){0,5}(?:forbidden|prohibited|banned|off.limits|not allowed|anti-?patterns?|(?<!and |do's |dos )don'ts)(?: \w+){0,2})$`;

export function bansIn(parsed: ParsedStatement): Ban[] {
  const listed = listedVerb(parsed);
  const remedies = remediesIn(parsed, listed !== undefined);
  const isSample = parsed.above.some(({ text }) => OVER_SAMPLES.test(text));
  return parsed.sentences.flatMap((typed, nth) => {
    const sentence = nth === 0 && listed !== undefined ? asForbidden(typed, listed) : typed;
    return sentence.clauses.flatMap((clause, at): Ban[] => {
      const plain = parsed.scopeOf(sentence, at);
      const scope = plain ?? parsed.scopeOf(sentence, at, ON_PURPOSE);
      const ban = scope &&
        (prohibitionAt(parsed, sentence, at, scope) ?? contrastAt(parsed, sentence, at, scope));
      if (!ban) return [];
      const isIllustration = isSample || /\b(?:e\.g|for (?:example|instance))\b/.test(
        sentence.text.split(clause)[0],
      );
      // In "run the tests with `a` (avoid `npx`)", the program is left for other tasks.
      const isForTask = sentence.asides.includes(at) && /^(?:to )?run [^§]/.test(sentence.text) &&
        ban.things.every(({ term }) => !term?.includes(" "));
      const doubt = isIllustration ? "illustration" : plain && !isForTask ? ban.doubt : "purpose";
      const own = new Set(ban.things.map(({ term }) => term));
      const others = ban.doubt === "instance"
        ? remedies.filter((term) => !own.has(term))
        : remedies;
      return [{ ...ban, remedies: others, doubt }];
    });
  });
}

function remediesIn(parsed: ParsedStatement, isListed: boolean): string[] {
  const clauses = parsed.sentences.flatMap(({ clauses }) => clauses);
  return clauses.filter((clause, at) =>
    (RECOMMENDS.test(clause) ||
      (ONLY_TERMS.test(clause) && (at > 0 || CONTRAST.test(clauses[1] ?? "")))) &&
    (!isListed || at > 0) && !/\b(?:never|no|not|only in|instead of|rather than)\b/.test(clause)
  ).flatMap((clause) => parsed.termsIn(clause.split(" over ")[0]));
}

/** The verb, or "", when the nearest title says that what follows is forbidden. */
export function listedVerb(
  { above, statement: { text, leadIns } }: ParsedStatement,
): string | undefined {
  if (/^\W*[✅✓✔]/u.test(text)) return;
  // A lead-in that only explains leaves the heading above it in force.
  const isNeutral = leadIns.length === 1 && !instructs(leadIns[0]) &&
    /^(?:these|the following|they)\b(?!.*\b(?:safe|alternatives?|replace))/.test(
      above.at(-1)!.text,
    );
  const found = above.slice(isNeutral ? -2 : -1).flatMap(({ clauses }) => clauses)
    .map((clause) => LISTS_BANS.exec(withoutStress(clause))).findLast(Boolean);
  return found ? found[1] ?? (found[2] ? "edit" : "") : undefined;
}

function asForbidden(sentence: Sentence, verb: string): Sentence {
  const [first = "never", ...others] = sentence.clauses;
  if (/\b(?:never|no)\b/.test(first)) return sentence;
  // In a list of mistakes, "a instead of b" may be the mistake or its remedy.
  if (/^always/.test(first) || others.some((clause) => CONTRAST.test(clause))) {
    return { ...sentence, clauses: [] };
  }
  const words = ["never", regex`^${VERB} `.test(first) ? "" : verb, first];
  return { ...sentence, clauses: [words.filter(Boolean).join(" "), ...others] };
}

type Found = Objects & Pick<Ban, "isMild">;

function prohibitionAt(
  parsed: ParsedStatement,
  sentence: Sentence,
  at: number,
  scope: FileScope,
): Found | undefined {
  const typed = sentence.clauses[at];
  const clause = typed.replace(ADDRESSEE, "").replace(
    /^nothing (?:in|under) (.+) (?:may|should|must|can) /,
    "$1 never ",
  );
  /** With no object of its own, a clause is about what was named before it. */
  const orAntecedent = (words: string): string => {
    const isAbsent = PRONOUN.test(words) || withoutStress(words) === "";
    const terms = (isAbsent || / (?:there|in it)\b/.test(words)) && parsed.antecedentOf(typed);
    if (!terms) return words;
    return isAbsent
      ? `${terms} ${words.replace(PRONOUN, "").trim()}`
      : words.replace(/ (?:there|in it)\b.*/, ` in ${terms}`);
  };

  const readOnly = READ_ONLY.exec(clause);
  const [, subject, rest] = readOnly ?? FORBIDDEN.exec(clause) ?? [];
  if (subject !== undefined) {
    // "x is generated and" leaves x, and "skips the hooks and" leaves nothing.
    const own = subject.replace(/ (?:is|are) .*\band$/, "").replace(/^[^§]*\band$/, "");
    return objectsOf(
      parsed,
      `${orAntecedent(own).trim()}${rest}`,
      readOnly ? "edit" : undefined,
      scope,
    );
  }
  const only = /\bonly\b/.test(clause) &&
    ONLY_IN.exec(clause.replace(SOLE_USER, "$2 $3 only in $1"));
  if (only) {
    const outer = scope.outside(parsed.itemsIn(only[5]));
    return outer &&
      objectsOf(
        parsed,
        only[2] ?? only[3],
        /^import/.test(only[1] ?? only[4]) ? "import" : "use",
        outer,
      );
  }

  const [isNever, owner, verb, words = ""] = NEVER.exec(clause) ?? [];
  const previous = sentence.clauses[at - 1] ?? "";
  const isContrast = !verb && TERM.test(words) && !clause.startsWith("no ") &&
    (TERM.test(previous) || RECOMMENDS.test(previous));
  // "Views call hooks and never use x" is about views, which the clause before it names.
  const isContinued = !owner && /^(?:and|but) /.test(typed) && !instructs(previous);
  // "The child gets a clean environment: no `HOME`" tells how things are.
  const isTold = clause.startsWith("no ") && !sentence.asides.includes(at) &&
    sentence.clauses.slice(0, at).some((one) => one.split(" ").length > 6 && !instructs(one));
  const within = owner ? scope.inside(parsed.itemsIn(owner)) : scope;
  if (!isNever || isContrast || isContinued || isTold || !within) return;
  const found = objectsOf(parsed, verb ? orAntecedent(words).trim() : words, verb, within);

  // "Never merge (`gh pr merge`)" and "never edit generated files: `gen/`" name their object afterwards.
  const next = sentence.clauses[at + 1] ?? "";
  const isApposed = found?.things.every(({ term }) => !term) && ONLY_TERMS.test(next) &&
    (sentence.asides.includes(at + 1) || found.verb === "edit") &&
    !/\b(?:full|whole|entire|all)\b/.test(words);
  if (!isApposed) return found;
  const named = parsed.termsIn(next).map((term) => ({
    term,
    words: /\b(?:files?|librar(?:y|ies)|packages?)$/.exec(words)?.[0] ?? "",
  }));
  return { ...found!, things: [...found!.things, ...named], doubt: found!.doubt ?? "instance" };
}

/** What is forbidden in contrast holds only as widely as what is recommended. */
function contrastAt(
  parsed: ParsedStatement,
  sentence: Sentence,
  at: number,
  scope: FileScope,
): Found | undefined {
  const clause = sentence.clauses[at].replace(ADDRESSEE, "");
  const [, preferred] = /^prefer .*§\d+.* (?:over|to) (.*§.*)$/.exec(clause) ?? [];
  if (preferred) {
    const found = objectsOf(parsed, preferred, undefined, scope);
    return found && { ...found, isMild: true, doubt: "illustration" };
  }
  const [, verb, words] = CONTRAST.exec(clause.replace(/^never (?!\w+ing )/, "not ")) ?? [];
  const before = sentence.clauses.slice(0, at).filter((one, nth) =>
    !CONTRAST.test(one) && !sentence.asides.includes(nth)
  );
  const other = (before.at(-1) ?? sentence.clauses[at + 1] ?? "").replace(ADDRESSEE, "");
  if (!words || /\b(?:never|no)\b/.test(other)) return;
  if (words.startsWith("with ") && !/\bwith\b/.test(other)) return;

  const recommended = RECOMMENDS.exec(other)?.[1];
  const isDirective = recommended !== undefined || isImperative(other.split(" ")[0]) ||
    /\b(?:always|must|should)\b/.test(other) ||
    (ONLY_TERMS.test(other) && !clause.startsWith("not"));
  if (
    !isDirective && !clause.startsWith("never") && !regex`^(?:[\w ]+ is )?${TERMS}$`.test(other)
  ) return;
  // The file that a recommended helper is "in" is its home, and not where the rule holds.
  const qualifier = (recommended ?? other).split(QUALIFIER).slice(1).join(" ")
    .replace(
      /in §\d+/,
      (place) =>
        /\.\w+$/.test(parsed.termsIn(place)[0]) && !parsed.termsIn(place)[0].includes("*")
          ? ""
          : place,
    )
    .replace(
      /from (?:the|our) \w+|(?:from|with|through|via|of) (?:\w+ ){0,2}§\d+(?: \w+)?|for (?:all|every)[\w ]*$/g,
      "",
    );
  const narrowed = parsed.after(qualifier.replace(/\s+/g, " ").trim(), scope);
  if (!narrowed && !/^(?:for|to|with|through|via) /.test(withoutStress(qualifier))) return;

  const isFrom = /^(?:\w+ly |straight )?from /.test(words) && /^import\b/.test(other);
  const found = objectsOf(
    parsed,
    words.replace(/^(?:\w+ly |straight )?from /, ""),
    isFrom ? "import" : verb,
    narrowed ?? scope,
  );
  // "Check errors with a, not b" leaves b for other things. So does "never b", if b is one word.
  const hasObject = /^(?:always )?(?!use|run)\w+ \w+ (?:with|through|via|using) /.test(other) &&
    !(clause.startsWith("never") && /\W/.test(parsed.termsIn(words).join("")));
  const isFirm = narrowed && !hasObject && !other.startsWith("to ") &&
    (recommended !== undefined || ONLY_TERMS.test(other) || / run §/.test(other));
  const doubt = !isDirective ? "illustration" : isFirm ? found?.doubt : "purpose";
  return found && { ...found, doubt, isContrast: true, isMild: /^(?:prefer|favou?r)/.test(other) };
}
