// Gates on the text of commit messages and pull requests.

import { escapeRegex } from "../../../syntax/outline.ts";
import type { Gate } from "../gate.ts";
import { FORBIDS, kindsIn, PULL_REQUEST, type Said, textGate, type TextKind } from "./git_texts.ts";
import { eitherOf } from "./scope.ts";
import { CHARACTERS, limitIn } from "./sizes.ts";
import { regex } from "./vocabulary.ts";

const PLAIN = "Add a flag";
const ASKS =
  /^(?:conventional|semantic)|\b(?:use[sd]?|using|follows?|write|start|must|should|always|required?|mandatory|enforced?|format|style)\b|: /;
const CONVENTIONAL =
  /conventional[ -]?commits?|conventional (?:prefix|format|style)|semantic commit(?= m)|semantic(?= format| pr title)|`<?type>?\[?\(<?scope>?\)\]?: [^`]*`/g;
const ASSISTANTS = "claude|anthropic|copilot|codex|openai|cursor|gemini";

export function messageGates(said: Said): Gate[] {
  return [
    conventional,
    types,
    scopeNeeded,
    subjectStyle,
    opening,
    trailer,
    attribution,
    noEmoji,
    length,
  ].flatMap((shape) => shape(said) ?? []);
}

function each(
  kinds: TextKind[],
  name: string,
  fields: Gate["fields"],
  bad: string,
  good: string,
): Gate[] {
  return kinds.map((kind) => textGate(`${kind.split("-")[0]} ${name}`, kind, fields, bad, good));
}

function conventional({ text, titles }: Said): Gate[] | undefined {
  const [before, after] = text.replace(/(?<=no )`(?:feat|fix):`[^ ]*/, "conventional commit").split(
    CONVENTIONAL,
  );
  if (after === undefined) return;
  const named = kindsIn(text.replace(CONVENTIONAL, ""), titles, "pr-title");
  const kinds = named.length === 0 && !PULL_REQUEST.test(`${text} ${titles}`) && /commit/.test(text)
    ? ["commit-message" as const]
    : named;
  if (/\b(?:never use|no|free of) $/.test(before) && /^(?: prefix|\)|$)/.test(after)) {
    const forbid = String.raw`^(feat|fix|docs|chore|refactor|test|perf|style|build|ci)(\(.+\))?!?:`;
    return each(kinds, "no prefix", { forbid }, `feat: ${PLAIN}`, PLAIN);
  }
  if (FORBIDS.test(text) || /rather than|instead of|unlike/.test(before) || !ASKS.test(text)) {
    return;
  }
  return each(
    kinds,
    "conventional",
    { require: String.raw`^[a-z]+(\(.+\))?!?: ` },
    PLAIN,
    "feat(cli): add a flag",
  );
}

/** A closed list of the types of conventional commit. */
function types({ text, titles, below }: Said): Gate[] | undefined {
  const [, listed] =
    /^(?:the |use (?:one of )?(?:these |the following )?)?(?:allowed |valid |commit )?(?:types|prefixes)(?: are|:| must be|$)(.*)/
      .exec(text) ?? [];
  if (listed === undefined || /\b(?:etc|such as|like|e\.g|common)\b|\.{3}/.test(listed)) return;
  const names = listed.trim()
    ? listed.replace(/\([^)]*\)|\b(?:and|or)\b/g, "").match(/[a-z]+/g)
    : below.match(/(?<=`)[a-z]+(?=:?`)/g);
  if (
    !names || names.length < 3 || names.length > 14 || !names.includes("fix") ||
    !names.includes("feat")
  ) return;
  const require = `^${eitherOf(names)}(\\(.+\\))?!?: `;
  return each(
    kindsIn("", `${titles} title`, "pr-title"),
    "type",
    { require },
    `other: ${PLAIN}`,
    `fix: ${PLAIN}`,
  );
}

function scopeNeeded({ text, titles, earlier }: Said): Gate[] | undefined {
  const isAsked =
    /\b(?:must|always) (?:\w+ )?(?:carry|have|include) a scope|\bscope is (?:required|mandatory)/
      .test(text);
  const kinds = isAsked
    ? kindsIn(`${earlier} ${text}`.replace(CONVENTIONAL, ""), titles, "pr-title")
    : [];
  return each(
    kinds,
    "scope",
    { require: String.raw`^[a-z]+\(.+\)!?: ` },
    `fix: ${PLAIN}`,
    `fix(cli): ${PLAIN}`,
  );
}

const SUBJECT_STYLES: [RegExp, name: string, Gate["fields"], bad: string][] = [
  [/\b(?:no|never|not|without)\b[\w ]{0,30}\b(?:period|full stop)\b/, "no full stop", {
    forbid: String.raw`[^.]\.$`,
    part: "subject",
  }, "add a flag."],
  [/\b(?:in|be|use) lower.?case\b|\blower.?case (?:subject|summary)/, "lower case", {
    forbid: "^([^:]+: )?[A-Z][a-z]+ ",
    part: "subject",
  }, PLAIN],
  [
    /\b(?:subject(?: line)?|one line|single line) only\b|\bmust be (?:a single|one) line/,
    "one line",
    { forbid: "^[^:]+$", part: "body" },
    "add a flag\nIt was missing",
  ],
];

function subjectStyle({ text, titles }: Said): Gate[] {
  const isOnSubject = /subject|summary|first line/.test(text) &&
    kindsIn(text, titles, "pr-title").includes("commit-message");
  return SUBJECT_STYLES.filter(([words]) =>
    isOnSubject && words.test(text) && !/\bbody\b/.test(text)
  )
    .flatMap(([, name, fields, bad]) => each(["commit-message"], name, fields, bad, "add a flag"));
}

/** "Titles must begin with `[BOT]`", and "PR title format: `[area] summary`". */
function opening({ text, titles, terms }: Said): Gate[] | undefined {
  const kinds = kindsIn(text, titles, "pr-title");
  if (FORBIDS.test(text) || terms.length === 0) return;
  if (
    /\b(?:must|should|ha(?:s|ve) to|always) (?:start|begin) with|^(?:start|prefix) (?:\w+ ){0,2}(?:commit|pr\b|title)/
      .test(text)
  ) {
    const isLiteral = terms.every((term) => /^\[[A-Z]+\]$/.test(term)) ||
      (terms.length > 1 && terms.every((term) => /^\w+:$/.test(term)));
    if (!isLiteral || /\betc\b|such as|like|e\.g/.test(text)) return;
    const require = `^${eitherOf(terms.map((term) => escapeRegex(term.replace(/:$/, ""))))}${
      terms[0].endsWith(":") ? String.raw`(\(.+\))?!?:` : ""
    }`;
    return each(kinds, "prefix", { require }, PLAIN, `${terms[0]} ${PLAIN}`);
  }
  if (
    !/title|subject|message/.test(text) || !/format|style|form\b/.test(text) || terms.length > 1
  ) return;
  if (/^\[[^\]:]+\]:? \S/.test(terms[0])) {
    return each(kinds, "format", { require: String.raw`^\[.+\]` }, PLAIN, `[cli] ${PLAIN}`);
  }
  if (/^<?[\w-]+>?: <?[\w -]+>?$/.test(terms[0])) {
    return each(kinds, "format", { require: "^[^:]+: " }, PLAIN, `cli: ${PLAIN}`);
  }
}

function trailer({ text, titles }: Said): Gate | undefined {
  const isSignOff = /sign(?:ed)?[ -]?off|commit -s\b/.test(text);
  const name = isSignOff ? "Signed-off-by" : /(?<=[`"])\w+(?:-\w+)*-by\b/.exec(text)?.[0];
  const isAsked = /commit|\bgit\b|dco/.test(`${text} ${titles}`) &&
    !FORBIDS.test(text.replace(/without it/, "")) &&
    /\b(?:always|must|requires?d?|mandatory|every|each|all|dco)\b/.test(text);
  if (
    name &&
    /^(?:\w+ ){0,2}never (?:add|use|include|put|append) (?:an? |any )?`[^`]+`(?: trailers?| lines?)?$/
      .test(text) &&
    !/author/i.test(name)
  ) {
    return textGate(
      `no ${name}`,
      "commit-message",
      { forbid: `(?i)^${name.toLowerCase()}:` },
      `${PLAIN}\n${name}: A`,
      PLAIN,
    );
  }
  if (!name || !isAsked) return;
  return textGate(
    name,
    "commit-message",
    { require: `(?i)^${name.toLowerCase()}:`, part: "body" },
    PLAIN,
    `${PLAIN}\n${name}: A`,
  );
}

function attribution({ text, titles }: Said): Gate[] | undefined {
  // An assistant's name may also be part of a path or a package's.
  const words = text.replace(/`[^`]*`/g, (term) => /co-?author|generated/.test(term) ? term : "");
  const [, banned] = /\b(?:never|no|without|omit)\b([^;]*)/.exec(words) ?? [];
  if (!banned || /^ (?:remove|omit|forget|strip|drop|skip)/.test(banned)) return;
  const isOnAssistant = regex`\b(?:${ASSISTANTS}|ai|models?|assistants?|agents?|yourself)\b`.test(
    banned,
  );
  const hasTrailer = /co-?author/.test(banned);
  const hasFooter = isOnAssistant &&
    /attribut|(?:generated|written) (?:with|by)|credit|mention|reference|signature/.test(banned);
  const named = kindsIn(
    /commit/.test(banned) || PULL_REQUEST.test(banned) ? banned : text,
    titles,
    "pr-body",
  );
  if (!hasTrailer && !hasFooter) return;

  const byline = `co-authored-by:${isOnAssistant ? `.*(${ASSISTANTS})` : ""}`;
  // A file such as CLAUDE.md may be named, and "cursor" is a common word.
  const footer = /mention|reference/.test(banned)
    ? String.raw`\b(claude|copilot|codex|chatgpt)\b($|[^./]|\.\s|\.$)`
    : `generated (with|by) \\W*(${ASSISTANTS})`;
  const forbid = `(?i)${byline}${hasFooter ? `|${footer}` : ""}`;
  const isOnCommits = hasTrailer &&
    (named.length === 0 || !(hasFooter || PULL_REQUEST.test(`${banned} ${titles}`)));
  const kinds = isOnCommits ? ["commit-message" as const] : named;
  return each(kinds, "no attribution", { forbid }, "Co-Authored-By: Claude", PLAIN);
}

function noEmoji({ text, titles }: Said): Gate[] | undefined {
  const [isAsked, places = ""] =
    /^(?:no|never (?:use|add|include|put)) emojis?(?: in (.*))?$/.exec(text) ?? [];
  const forbid = String.raw`[\x{1F300}-\x{1FAFF}\x{2600}-\x{27BF}]`;
  return isAsked
    ? each(
      kindsIn(places, places ? "" : titles, "pr-body"),
      "no emoji",
      { forbid },
      `${PLAIN} 🚀`,
      PLAIN,
    )
    : undefined;
}

function length({ text, titles }: Said): Gate[] {
  // In `type: <subject>`, the subject is only a part of the first line.
  if (/: <(?:subject|summary)>/.test(text)) return [];
  return text.split(/[;,]| and /).flatMap((part) => {
    const max = limitIn(part, CHARACTERS);
    if (
      !max || max < 30 || max > 200 ||
      !/subject|summary|first line|title|head(?:er|line)|messages?\b/.test(part)
    ) return [];
    const [kind] = kindsIn(text, titles, "pr-title").filter((one, at, all) =>
      all.length === 1 || /title/.test(part) === (at === 1) && one
    );
    const fields = { [kind === "pr-title" ? "max-length" : "max-subject"]: `${max}` };
    return kind ? each([kind], "length", fields, "x".repeat(max + 1), "x".repeat(max)) : [];
  });
}
