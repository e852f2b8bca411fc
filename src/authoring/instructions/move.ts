// Which text may leave its source, now that a rule tells it at the moment when it is needed.

import { AcdslError } from "../../core/error.ts";
import { IMPORTED_FILE } from "../../core/layout.ts";
import type { Rule } from "../../core/rule.ts";
import { isDelivered } from "../../core/rule_line.ts";
import { someOf } from "../../core/text.ts";
import { dirtyPaths } from "../../host/changes.ts";
import { realPath } from "../../host/files.ts";
import { ignoredAmong } from "../../host/git.ts";
import { dirname, resolve } from "../../host/paths.ts";
import { findWorkTree } from "../../host/root.ts";
import { type Draft, type DraftLine, pointerTo, tellsAllOf } from "./draft.ts";
import {
  hasDirective,
  indentOf,
  keepPartialSteps,
  type Leaving,
  numbersOf,
  settleLeadIns,
  takeDoubledBlanks,
  takeEmptySections,
  takeTableHeaders,
} from "./leftovers.ts";
import type { Lines } from "./markdown.ts";
import { isRule, passageOf, statementsOf } from "./overlap.ts";
import { passagesIn } from "./passages.ts";
import type { Instructions } from "./read.ts";
import { EVERY_FILE } from "./to_anchor.ts";
import { readForEdit } from "./user_files.ts";

export interface Move {
  file: Instructions;
  /** The numbers of the lines that leave it, in order. */
  lines: number[];
  rules: Rule[];
  /** For each line, the anchors of the prose that tells it from then on. */
  anchors: Map<number, string[]>;
  /** Lines that stay, but name a folder's document where they imported it. */
  rewritten: Map<number, string>;
  /** For each such document, the rule that sends an agent to it. */
  pointers: DraftLine[];
}

const IMPORT = /(?<!\S)@(\S+?)(?=[.,;:!?)]{0,3}(?:\s|$))/g;
const FOR_PEOPLE = /(^|\/)(README|CONTRIBUTING)\b[^/]*$/i;

/** A file that is linked into several places keeps its text, since each has rules of its own. */
export function movesIn(
  root: string,
  files: Instructions[],
  draft: Draft,
  named: string[],
): Move[] {
  const byTarget = Map.groupBy(
    files.filter(({ scope }) => scope),
    ({ source }) => realPath(`${root}/${source.path}`),
  );
  return [...byTarget.values()].filter((links) => links.length === 1)
    .map(([file]) => file).filter((file) => named.includes(file.source.path) || !isForPeople(file))
    .map((file): Move => {
      const leaving = leavingFrom(file, draft, named.includes(file.source.path));
      return {
        file,
        lines: [...leaving.keys()].sort((a, b) => a - b),
        rules: [...new Set([...leaving.values()].flat())],
        anchors: new Map(
          [...leaving].map(([line, rules]) => [
            line,
            rules.filter(({ verifier }) => verifier === "prose").map(({ anchor }) => anchor),
          ]),
        ),
        ...unimportedIn(root, file, files),
      };
    }).filter(({ lines, rewritten }) => lines.length + rewritten.size > 0);
}

/** A document keeps its text unless the user names it. */
function isForPeople({ source: { followedFrom, tool, path }, described }: Instructions): boolean {
  return Boolean(followedFrom || described) || tool === "none" || FOR_PEOPLE.test(path);
}

/** Text that its tool loads only for some paths saves nothing by moving, so its file must be named. */
function leavingFrom(file: Instructions, draft: Draft, isNamed: boolean): Leaving {
  const leaving: Leaving = new Map();
  const take = (place: Lines, rules: Rule[]): void => {
    for (const line of ownLines(place, file.lines)) leaving.getOrInsert(line, []).push(...rules);
  };

  for (const passage of file.passages.filter(isRule)) {
    const rule = draft.rulesFor(passage).find((one) =>
      one.verifier === "prose" && one.why === passage.why && isDelivered(one)
    );
    const isNarrower = rule && rule.anchor !== EVERY_FILE &&
      (isNamed || file.scope!.anchor === EVERY_FILE);
    const within = statementsOf(passage, file);
    if (isNarrower) take(passage, [rule, ...within.flatMap((one) => draft.rulesFor(one))]);
  }
  for (const statement of file.statements.filter(({ kind }) => kind === "text" || kind === "row")) {
    const gates = draft.rulesFor(statement).filter(({ verifier }) => verifier !== "prose");
    const isTold = gates.some((gate) =>
      isDelivered(gate) && tellsAllOf(statement, gate.why, gate.anchor)
    );
    const passage = passageOf(statement, file);
    const hasProse = passage &&
      draft.rulesFor(passage).some(({ verifier }) => verifier === "prose");
    if (isTold && !hasProse && !statement.text.endsWith(":")) take(statement, gates);
  }
  keepPartialSteps(leaving, file.body);
  takeTableHeaders(leaving, file.body);
  settleLeadIns(leaving, file.lines);
  const withHeadings = new Map(leaving);
  takeEmptySections(withHeadings, file.body);
  const isSafe = readsAlike(file, (line, at) => withHeadings.has(at + 1) ? [] : line);
  takeDoubledBlanks(isSafe ? withHeadings : leaving, file.lines);
  return isSafe ? withHeadings : leaving;
}

/** Whether an edit leaves no text that the next import would take for new. */
function readsAlike(
  { body }: Instructions,
  edit: (line: string, at: number) => string | [],
): boolean {
  const whysIn = (lines: string[]): Set<string | undefined> =>
    new Set(passagesIn(lines).flatMap(({ why }) => why ?? []));
  return whysIn(body.flatMap(edit)).isSubsetOf(whysIn(body));
}

/** A folder's document leaves each request whole, when the `@` before its path goes. */
function unimportedIn(
  root: string,
  file: Instructions,
  files: Instructions[],
): Pick<Move, "rewritten" | "pointers"> {
  const own = realPath(`${root}/${file.source.path}`);
  const documents = files.filter(({ described, source: { importedBy, path } }) =>
    described && importedBy && realPath(`${root}/${importedBy}`) === own &&
    !files.some(({ source }) => source.importedBy === path)
  );
  const rewritten = new Map<number, string>();
  const found = new Set<Instructions>();
  const includes = file.passages.filter(({ reason }) => reason === "include").flatMap(numbersOf);
  for (const number of documents.length > 0 ? includes : []) {
    const typed = file.lines[number - 1];
    const text = typed.replace(IMPORT, (whole, name) => {
      const document = documents.find(({ source }) =>
        `${root}/${source.path}` === resolve(dirname(own), name)
      );
      if (document) found.add(document);
      return document ? `\`${name}\`` : whole;
    });
    if (text !== typed) rewritten.set(number, text);
  }
  return rewritten.size > 0 && readsAlike(file, (line, at) => rewritten.get(at + 1) ?? line)
    ? { rewritten, pointers: [...found].map(pointerTo) }
    : { rewritten: new Map(), pointers: [] };
}

/** None, if a list or an example hangs on the text, or a comment or an `@import` is within it. */
function ownLines({ from, to }: Lines, lines: string[]): number[] {
  while (to > from && !lines[to - 1].trim()) to--;
  let after = to;
  while (after < lines.length && indentOf(lines[after]) < 0) after++;
  const next = lines[after] ?? "";
  const own = lines.slice(from - 1, to);
  if (indentOf(next) > indentOf(own[0]) || /^[\s>]*(```|~~~)/.test(next)) return [];
  return own.some(hasDirective) ? [] : numbersOf({ from, to });
}

/** Git could not give back what an uncommitted file loses, and an ignored rule file tells nobody. */
export async function requireSafe(root: string, moves: Move[]): Promise<void> {
  if (moves.length > 0 && (await ignoredAmong(root, [IMPORTED_FILE])).size > 0) {
    throw new AcdslError(`Nothing was moved or written, because git ignores ${IMPORTED_FILE}`, {
      fix: "Stop ignoring it, or the moved text would reach no agent",
    });
  }
  const top = findWorkTree(root)!;
  const dirty = new Set((await dirtyPaths(top)).map((path) => `${top}/${path}`));
  const paths = moves.map(({ file }) => file.source.path)
    .filter((path) => dirty.has(`${root}/${path}`) || dirty.has(realPath(`${root}/${path}`)));
  if (paths.length === 0) return;
  throw new AcdslError(
    `Nothing was moved or written, because of uncommitted changes in ${someOf(paths)}`,
    {
      fix: "Commit them first, so that git can bring back what --move takes out",
    },
  );
}

/** The source without the moved lines, and with every other byte. */
export function textAfter(root: string, { file, lines, rewritten }: Move): string {
  const text = readForEdit(root, file.source.path)!;
  const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
  const gone = new Set(lines);
  return mark + text.slice(mark.length).split(text.includes("\n") ? /(?<=\n)/ : /(?<=\r)/)
    .map((line, at) => line.replace(/^[^\r\n]*/, (typed) => rewritten.get(at + 1) ?? typed))
    .filter((_, at) => !gone.has(at + 1)).join("");
}
