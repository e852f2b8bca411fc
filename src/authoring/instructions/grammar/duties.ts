// Gates on what must be done at some moment, which the sentence or a title above it gives.
//
//   run COMMANDS | COMMANDS must pass | update PATH      before committing | after changing PLACE

import type { Gate } from "../gate.ts";
import { momentOf, OPENS_MOMENT } from "./moments.ts";
import type { ParsedStatement } from "./parsed_statement.ts";
import { namedPath } from "./paths.ts";
import { plainCommand } from "./programs.ts";
import type { FileScope } from "./scope.ts";
import type { Sentence } from "./sentences.ts";
import { regex, TERM, TERMS, withoutStress } from "./vocabulary.ts";

const URGING =
  /(?:(?:always|please|you|must|should|also|then|first|and|(?:need|have|remember) to|(?:be|make) sure (?:to|you)) )*/;
const IN_ORDER = regex`${TERM}(?:(?:,|,? and|,? (?:and )?then|,? followed by) ${TERM})*`;
const AFTERWARDS = /(?:,? (?:and (?!§)|to [a-z]+|what|any ).*| (?:from|at) the (?:\w+ )?root)?/;
const RUN =
  regex`^${URGING}(?:(?:re-?)?run|execute|(?:run|check|verify|validate|format|lint|test|regenerate|rebuild)(?: [\w-]+){0,4} (?:with|using|via|by running))
  (?: (${IN_ORDER}|this|it))?${AFTERWARDS}$`;
const PASSES =
  regex`^${URGING}(?:(?:ensure|make sure|verify|confirm)(?: that)? (${IN_ORDER}) (?:\w+ )?(?:pass(?:es)?|succeeds?|(?:is|are) (?:green|clean))
  |(${IN_ORDER}) (?:must|has to|have to) (?:\w+ )?(?:pass|succeed|be (?:run|green|clean)))(?: with no \w+| cleanly)?$`;
const REQUIRED = /^(?:mandatory|required|must pass|check|verify)$/;
const UPDATE =
  regex`^${URGING}(?:update|bring|change|(?:add|put)(?: an? (?:entry|line|note))? (?:to|in)) (?:the )?(${TERMS})(?: up to date| accordingly)?(?:, and .*)?$`;
const PHRASE_BREAK =
  regex`,? (?=${OPENS_MOMENT})|(?<=changes) (?=and fix)|(?<!\b(?:always|please|must|should|also|then|first|and|to|you|be|have|never\b[^,]*)),? (?=${URGING}(?:run|execute|update|bring|ensure|make sure)\b)`;

/** A title that tells what a machine does, or offers a choice, asks nothing. */
const TELLS = /\b(?:runs|automatic\w*|hooks?|one of|either)\b/;
const RUNS_ITSELF = /^(?:[\w-]+ ){1,4}(?:runs|will run|is run)\b(?!.*\b(?:run|must|should)\b)/;
/** Under a title that only gives the moment, a command is due if it checks something. */
const CHECKS =
  /lint|test|check|fmt|format|build|type|verify|vet|clippy|valid|spec|analy|rubocop|ruff|mypy|pyright|tsc|prettier|pre-?commit|tidy|\bci\b/i;
const NO_DUTY = /^(?:git|gh|cd|brew|export) |\b(?:dev|watch|serve|start|up|login)\b|\*| -g\b/;

/** Each way to say that one change calls for another becomes "when A changes, update B". */
function phrasesOf({ clauses }: Sentence): string[] {
  return clauses.flatMap((clause) =>
    clause.replace(/^((?:every|each) \w+) must /, "with $1, ")
      .replace(/(§\d+) (?:must|should|needs? to|ha(?:s|ve) to) (?:also )?be updated/, "update $1")
      .replace(
        /^(?:any )?changes? to (?:[\w ]+ in )?(§\d+) (?:needs?|requires?) (?:an? |matching )?(?:change|update)s? (?:in|to) /,
        "when $1 changes, update ",
      )
      .split(PHRASE_BREAK)
  );
}

interface Duty {
  before: string[];
  scope: FileScope;
  /** It names the files whose change makes it due. Otherwise a change of code does. */
  isOnPaths: boolean;
}

export function dutiesIn(parsed: ParsedStatement): Gate[] {
  const titles = parsed.above.slice(-2);
  const title = titles.some(({ text }) => TELLS.test(text))
    ? undefined
    : titles.findLast((one) => phrasesOf(one).some(momentOf));
  const gates = parsed.sentences.flatMap((sentence, nth) => {
    const phrases = phrasesOf(sentence);
    const hasOwn = phrases.some((phrase) => momentOf(phrase)?.before.length);
    const duty = dutyOf(parsed, sentence, [
      ...title && !hasOwn ? phrasesOf(title) : [],
      ...phrases,
    ]);
    if (!duty || RUNS_ITSELF.test(sentence.text)) return [];
    const isUrged = titles.some(({ text }) =>
      /\b(?:run|pass|green|needed|required|mandatory|checks?)\b/.test(text)
    );
    return phrases.flatMap((typed, at) => {
      const phrase = withoutStress(typed);
      // A command that stands alone is due under a title with a moment, or after a label with one.
      const isAlone = regex`^${IN_ORDER}$`.test(phrase) &&
        (momentOf(phrases[at - 1] ?? "") !== undefined ||
          (title && nth === 0 && at < 2 &&
            (isUrged || CHECKS.test(parsed.unmasked(sentence.text)))));
      const terms = isAlone && (at > 0 || !duty.isOnPaths || phrases.length === 1)
        ? parsed.termsIn(phrase)
        : commandsIn(parsed, phrase);
      if (/^(?:\w+ )?(?:add|create|include) a changeset$/.test(phrase)) {
        return changeset(duty) ?? [];
      }
      return (terms
        ? requiredRun(terms, duty)
        : requiredUpdate(parsed.termsIn(UPDATE.exec(phrase)?.[1]), duty)) ?? [];
    });
  });
  return [...new Map(gates.map((gate) => [gate.name, gate])).values()];
}

function dutyOf(parsed: ParsedStatement, sentence: Sentence, phrases: string[]): Duty | undefined {
  const timing = phrases.filter((one) => regex`^${OPENS_MOMENT}|^pre-`.test(one));
  const moments = timing.flatMap((one) => momentOf(one) ?? []);
  // In a list of moments, one that is not understood only adds to the duty.
  const isWhole = timing.length === moments.length ||
    (moments.length > 1 && timing.every((one) => momentOf(one) || /^(?:and )?after /.test(one)));
  const isOneOf = phrases.some((one) => !momentOf(one) && /\bor §|^or\b/.test(one));
  if (moments.length === 0 || !isWhole || isOneOf) return;
  const at = sentence.clauses.findLastIndex((clause) =>
    regex`\b${OPENS_MOMENT}|${TERM}`.test(clause)
  );
  const outer = parsed.scopeOf(sentence, at, regex`\b${OPENS_MOMENT}|^to |^in (?:\w+ ){1,2}order`);
  // Under "If you touch", each item opens with its files.
  const isListed = !sentence.clauses.some(momentOf) &&
    moments.every(({ before }) => before.length === 0) &&
    sentence.clauses.length > 1 &&
    parsed.termsIn(sentence.clauses[0]).some((term) => namedPath(term, parsed.scope));
  const place = isListed ? sentence.clauses[0] : moments.find((one) => one.place)?.place;
  const scope = place ? outer?.inFolder(outer.limits.folder).inside(parsed.itemsIn(place)) : outer;
  return scope &&
    {
      before: [...new Set(moments.flatMap((one) => one.before))],
      scope,
      isOnPaths: TERM.test(place ?? "") || Boolean(place && scope.limits.stems),
    };
}

/** Undefined when the phrase asks for no run. With none named, the statement's one command is meant. */
function commandsIn(parsed: ParsedStatement, phrase: string): string[] | undefined {
  const found = RUN.exec(phrase) ?? PASSES.exec(phrase) ?? REQUIRED.exec(phrase);
  const named = parsed.termsIn(found?.[1] ?? found?.[2]);
  if (!found || named.length > 0) return found ? named : undefined;
  const commands = parsed.terms.filter((term) => plainCommand(term, parsed.scope.repository));
  const isAnothers = parsed.statement.text.includes(`'s \`${commands[0]}`);
  return commands.length === 1 && !isAnothers ? commands : [];
}

function triggerOf({ scope, isOnPaths }: Duty): { anchor: string; sample?: string } | undefined {
  if (isOnPaths) {
    return { anchor: scope.paths().anchor, sample: scope.repository.sampleOf(scope.paths()) };
  }
  // Under "Testing", the command is for all code and not for the tests alone.
  const files = scope.inFolder(scope.limits.folder).code();
  return files && { anchor: files.fields.anchor, sample: files.sample };
}

function requiredRun(terms: string[], duty: Duty): Gate | undefined {
  const typed = terms.flatMap((term) => term.split(" && ")).filter((one) =>
    !one.startsWith("git add")
  );
  const commands = typed.flatMap((one) =>
    /[<[{…]/.test(one) ? [] : plainCommand(one, duty.scope.repository, true) ?? []
  );
  const trigger = commands.length > 0 && triggerOf(duty);
  if (
    !trigger || !trigger.sample || commands.length < typed.length ||
    commands.some((one) => NO_DUTY.test(one))
  ) {
    return;
  }
  const before = duty.before.join(", ");
  return {
    name: `run ${commands[0].replace(/ run /, " ")}`,
    verifier: "require-run",
    fields: {
      anchor: trigger.anchor,
      command: commands.join(", "),
      before: before === "stop" ? undefined : before,
    },
    fail: [`${commands[0]} | tail`],
    pass: [commands.join(" && ")],
  };
}

function together(
  name: string,
  duty: Duty,
  companion: { anchor: string; sample: string },
): Gate | undefined {
  const { anchor, sample } = triggerOf(duty) ?? {};
  if (!sample || sample === companion.sample) return;
  const changed = { path: sample, text: "" };
  return {
    name,
    verifier: "changed-together",
    fields: {
      anchor,
      with: companion.anchor,
      before: duty.before.includes("commit") ? "commit" : undefined,
    },
    fail: [changed],
    pass: [changed, { path: companion.sample, text: "" }],
  };
}

function requiredUpdate(terms: string[], duty: Duty): Gate[] {
  return terms.flatMap((term) => {
    const path = namedPath(term, duty.scope);
    return (path?.exists && together(`update ${term}`, duty, path)) || [];
  });
}

function changeset(duty: Duty): Gate | undefined {
  const file = { anchor: String.raw`^\.changeset/.*\.md$`, sample: ".changeset/example.md" };
  return duty.scope.repository.named(".changeset/").length > 0
    ? together("add changeset", duty, file)
    : undefined;
}

const NEEDS_CHANGESET =
  regex`^(?:(?:any|every|each|all) (?:code )?(?:changes?|prs?)(?: (?:to|in) (?:the )?(?:code )?(?:under |in )?(${TERMS}))?
   (?:needs?|requires?|must (?:have|include|come with))|always (?:add|create|include)) a changeset$`;
const IN_STEP =
  regex`^(?:always )?(?:keep (${TERM}) and (${TERM})|(${TERM}) and (${TERM}) must (?:stay|be kept|remain)) in (?:sync|step)$`;

/** A changeset for each change, and two files that are kept in step. */
export function companions(parsed: ParsedStatement): Gate[] {
  return parsed.eachClause((clause, scope): Gate[] | Gate | undefined => {
    const pair = parsed.termsIn(IN_STEP.exec(clause)?.[0]);
    if (pair.length === 2) {
      return [pair, pair.toReversed()].flatMap(([first, second]) => {
        const changed = scope.inside([`\`${first}\``]);
        return changed
          ? requiredUpdate([second], { before: [], scope: changed, isOnPaths: true })
          : [];
      });
    }
    const found = NEEDS_CHANGESET.exec(clause);
    const within = found?.[1] ? scope.inside(parsed.itemsIn(found[1])) : found && scope;
    return within ? changeset({ before: [], scope: within, isOnPaths: false }) : undefined;
  });
}
