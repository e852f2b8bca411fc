// What the shapes on commits, branches and pull requests share. Their subjects have few other
// meanings, so they go by cue words, in a sentence with no hedge and no other condition.

import type { Gate } from "../gate.ts";
import { listedVerb } from "./bans.ts";
import type { ParsedStatement } from "./parsed_statement.ts";

/** A sentence in lower case with its terms spelled out. */
export interface Said {
  text: string;
  /** The two titles above it. */
  titles: string;
  /** The sentence before it. */
  earlier: string;
  /** The list that it introduces. */
  below: string;
  /** Its terms and those of the list below it, up to the first example. */
  terms: string[];
}

export const PULL_REQUEST = /\b(?:prs?|pull requests?)\b/;
export const FORBIDS = /\b(?:never|no|not|without|omit|free of)\b|n't\b/;
const ABOUT_GIT = /^(?!if).*\b(?:commit|branch|pr\b|pull request)|^without .*(?:author|attribut)/;
const CONDITIONAL = /\b(?:if|only when|when (?:there|asked|the user|updating))\b/;
/** "Release commits must" leaves the others free. */
const ON_SOME =
  /(?<!\b(?:all|every|each|any|an?|the|your|our|git|new|github|and|or|for|in|of|that))(?<=\w) (?:commits?|prs?|pull requests?) (?:must|should|needs?|requires?)\b/;

export function sayingsOf(parsed: ParsedStatement): Said[] {
  const titles = parsed.above.slice(-2).map(({ text }) => text).join(". ");
  const prefix = listedVerb(parsed) === undefined ? "" : "never ";
  const below = [...parsed.statement.remarks.split(/e\.g\.|example/i)[0].matchAll(/`([^`]+)`/g)];
  return parsed.sentences.flatMap((sentence, nth) => {
    if (
      !parsed.scopeOf(sentence, -1, ABOUT_GIT) ||
      [CONDITIONAL, ON_SOME].some((words) => words.test(sentence.text))
    ) return [];
    const text = (nth === 0 ? prefix : "") + parsed.unmasked(sentence.text).toLowerCase();
    const terms = parsed.termsIn(
      sentence.text.split(/e\.g\.|for (?:example|instance)|such as|like /)[0],
    );
    return {
      text,
      titles,
      earlier: parsed.sentences[nth - 1]?.text ?? "",
      below: parsed.statement.remarks.toLowerCase(),
      terms: [...terms, ...below.map(([, term]) => term)],
    };
  });
}

const USING = {
  "commit-message": (message: string) => `git commit -m '${message.replace("\n", "' -m '")}'`,
  "pr-title": (title: string) => `gh pr create --title '${title}'`,
  "pr-body": (body: string) => `gh pr create --body '${body}'`,
  "branch-name": (name: string) => `git switch -c '${name}'`,
} satisfies Record<string, (text: string) => string>;

export type TextKind = keyof typeof USING;

export function textGate(
  name: string,
  verifier: TextKind,
  fields: Gate["fields"],
  bad: string,
  good: string,
): Gate {
  return { name, verifier, fields, fail: [USING[verifier](bad)], pass: [USING[verifier](good)] };
}

/** Which texts some words speak of or, if they name none, the titles above them. */
export function kindsIn(words: string, titles: string, ofPullRequest: TextKind): TextKind[] {
  const about = /commit/.test(words) || PULL_REQUEST.test(words) ? words : titles;
  const isTitleAlone = about === titles && /title/.test(words) && PULL_REQUEST.test(titles);
  return [
    .../commit|\bgit\b/.test(about) && !isTitleAlone ? ["commit-message" as const] : [],
    ...PULL_REQUEST.test(about) &&
        (ofPullRequest === "pr-body" || /title/.test(`${words} ${titles}`))
      ? [ofPullRequest]
      : [],
  ];
}
