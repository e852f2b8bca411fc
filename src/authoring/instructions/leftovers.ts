// What is left with no purpose once some lines leave a file: table headers, lead-ins and headings.

import type { Rule } from "../../core/rule.ts";
import { type Lines, type MarkdownBlock, parseBlocks } from "./markdown.ts";
import { isInclude } from "./passages.ts";
import { instructs, isSpecific, titleOf } from "./wording.ts";

/** The numbers of the lines that leave, each with the rules that tell it from then on. */
export type Leaving = Map<number, Rule[]>;

const ITEM = /^[\s>]*([-*+•]|\d+[.)])\s/;
const LEAD_IN = /:[*_]*$|^\*\*[^*.!]+\*\*$/;
const BLANK_OR_DIVIDER = /^\s*([-*_]\s*){3,}$|^\s*$/;

export function numbersOf({ from, to }: Lines): number[] {
  return Array.from({ length: to - from + 1 }, (_, at) => from + at);
}

/** The marks of a quotation count as indent. It is -1 for a line with no text. */
export function indentOf(line: string): number {
  return line.search(/[^\s>]/);
}

/** Such a line does more than its words say. */
export function hasDirective(line: string): boolean {
  return line.includes("<!--") || isInclude(line);
}

/** A numbered list that lacks some steps would read as the whole procedure. */
export function keepPartialSteps(leaving: Leaving, lines: string[]): void {
  for (const list of blocksOfType("ordered_list", parseBlocks(lines))) {
    const own = numbersOf(list).filter((line) => lines[line - 1].trim());
    const isWhole = own.every((line) => leaving.has(line));
    if (!isWhole) numbersOf(list).forEach((line) => leaving.delete(line));
  }
}

function blocksOfType(type: string, blocks: MarkdownBlock[]): MarkdownBlock[] {
  return blocks.flatMap((block) =>
    block.type === type ? block : blocksOfType(type, block.children)
  );
}

export function takeTableHeaders(leaving: Leaving, lines: string[]): void {
  for (const { from, to } of blocksOfType("table", parseBlocks(lines))) {
    const rows = numbersOf({ from: from + 2, to });
    if (rows.length === 0 || !rows.every((row) => leaving.has(row))) continue;
    for (const line of [from, from + 1]) leaving.set(line, leaving.get(rows[0])!);
  }
}

/**
 * A "Never:" that lost all its items would seem to introduce the next text. It leaves with them if
 * their rules repeat it, and else they stay.
 */
export function settleLeadIns(leaving: Leaving, lines: string[]): void {
  for (let lead = lines.length; lead > 0; lead--) {
    const text = lines[lead - 1];
    if (!LEAD_IN.test(text.trimEnd()) || text.startsWith("#") || leaving.has(lead)) continue;
    const items: number[] = [];
    let next = lead + 1;
    for (; next <= lines.length && (leaving.has(next) || !lines[next - 1].trim()); next++) {
      if (leaving.has(next)) items.push(next);
    }
    const rest = lines[next - 1] ?? "";
    if (
      items.length === 0 || (ITEM.test(rest) && indentOf(rest) >= indentOf(lines[items[0] - 1]))
    ) continue;
    const words = titleOf(text.replace(ITEM, "").replaceAll("**", "").trim());
    const isAlone = ITEM.test(text) || /^(#|\s*$)/.test(lines[lead - 2] ?? "");
    const rules = leaving.get(items[0])!;
    const isRepeated = !isSpecific(words) || rules.some(({ why }) => why.includes(words));
    if (isAlone && isRepeated) leaving.set(lead, rules);
    else items.forEach((line) => leaving.delete(line));
  }
}

/** A heading stays if it is the file's title, a link's target, or says what no rule repeats. */
export function takeEmptySections(leaving: Leaving, lines: string[]): void {
  const headings = parseBlocks(lines).filter(({ type }) => type === "heading");
  const isTitled = headings.filter(({ level }) => level === 1).length === 1;
  const linked = new Set(lines.join("\n").match(/(?<=\]\(#)[^)]+/g)?.map(lettersOf));
  const ends = Array<number>(7).fill(lines.length);
  for (const { from, to, level, text } of headings.toReversed()) {
    const body = numbersOf({ from: to + 1, to: ends[level] });
    const section = numbersOf({ from, to: ends[level] });
    ends.fill(from - 1, level);
    const rules = body.flatMap((line) => leaving.get(line) ?? []);
    const isEmptied = rules.length > 0 &&
      body.every((line) => leaving.has(line) || BLANK_OR_DIVIDER.test(lines[line - 1]));
    const isNeeded = (level === 1 && isTitled) || linked.has(lettersOf(text)) ||
      hasDirective(lines[from - 1]) ||
      (instructs(text) && text.split(" ").length > 2 &&
        !rules.some(({ why }) => why.includes(titleOf(text))));
    if (isEmptied && !isNeeded) section.forEach((line) => leaving.getOrInsert(line, []));
  }
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Of the blank lines around text that has left, those after it go. */
export function takeDoubledBlanks(leaving: Leaving, lines: string[]): void {
  let isAfterBlank = true;
  for (const [at, line] of lines.entries()) {
    if (leaving.has(at + 1)) continue;
    const isBlank = line.trim() === "";
    if (isBlank && isAfterBlank && leaving.has(at) && at + 1 < lines.length) {
      leaving.set(at + 1, []);
    } else isAfterBlank = isBlank;
  }
}
