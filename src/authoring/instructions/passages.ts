// Cuts Markdown into rules that make sense alone, and says why the rest is not one.

import { findSecrets } from "../../syntax/secrets.ts";
import { type Lines, type MarkdownBlock, parseBlocks, titleIn } from "./markdown.ts";
import {
  instructs,
  introduces,
  isAboutSession,
  isCode,
  isCommand,
  isLabel,
  isPersona,
  isSpecific,
  obliges,
  refersToNearbyText,
  sentencesOf,
  titleOf,
  topicOf,
  withoutCode,
} from "./wording.ts";

const LONGEST_RULE = 600;

export const SKIP_REASONS = {
  code: "code, or the text that introduces it",
  table: "a table, or the text that introduces it",
  include: "an @import, which only its own tool follows",
  command: "a command",
  description: "description: no instruction was found in it",
  session: "about commits or the conversation, not about files",
  pointer: "it points at the text around it",
  long: `longer than ${LONGEST_RULE} characters: split it`,
  secret: "it seems to hold a secret",
  encoding: "a control character, or bytes that are not UTF-8",
  heading: "a heading or lead-in with no rule under it",
  markup: "a comment or other markup",
  exported: "written by acdsl export",
} as const;

export type SkipReason = keyof typeof SKIP_REASONS;

/** A rule, a heading or lead-in that went into rules, or text that stays behind. */
export type Passage = Lines & { why?: string; reason?: SkipReason };

/** The headings and lead-ins that stand above a piece of text. */
interface Section {
  /** The document's own heading, which says less about a rule than a section's does. */
  title?: string;
  headings: string[];
  leadIns: string[];
  isItem: boolean;
  /** Take every passage as a rule, whatever its wording. */
  takeAll: boolean;
  /** Whether the text at a line is about some files. An item or a row there need not instruct. */
  isPlaced(line: number): boolean;
}

/** Each line that holds a letter or a digit is in a passage. */
export function passagesIn(
  lines: string[],
  takeAll = false,
  isPlaced: Section["isPlaced"] = () => false,
): Passage[] {
  const blocks = parseBlocks(lines);
  const found = inSections(
    blocks,
    { headings: [], leadIns: [], isItem: false, takeAll, isPlaced },
    titleIn(blocks),
  );

  const covered = new Uint8Array(lines.length + 1);
  for (const { from, to } of found) covered.fill(1, from, to + 1);
  for (const [at, line] of lines.entries()) {
    const isText = /[\p{L}\p{N}]/u.test(line);
    if (isText && !covered[at + 1]) found.push({ from: at + 1, to: at + 1, reason: "markup" });
  }
  return found.sort((a, b) => a.from - b.from);
}

function inSections(blocks: MarkdownBlock[], section: Section, title?: MarkdownBlock): Passage[] {
  const sections: { heading?: MarkdownBlock; body: MarkdownBlock[] }[] = [{ body: [] }];
  for (const block of blocks) {
    const { heading, body } = sections.at(-1)!;
    if (block.type === "heading" && block.level <= (heading?.level ?? Infinity)) {
      sections.push({ heading: block, body: [] });
    } else body.push(block);
  }
  return sections.flatMap(({ heading, body }) => {
    if (!heading) return inBody(body, section);
    const name = titleOf(heading.text);
    const inner = heading === title
      ? { ...section, title: name }
      : { ...section, headings: [...section.headings, name] };
    const below = inSections(body, inner, title);
    // Some files put the rule in the heading, and only an example below.
    const isRule = obliges(name) && name.split(" ").length > 3 && !below.some(({ why }) => why);
    return [isRule ? classify(heading, name, section) : asHeading(heading, below), ...below];
  });
}

function inBody(blocks: MarkdownBlock[], section: Section): Passage[] {
  const found: Passage[][] = [];
  for (let at = 0; at < blocks.length; at++) {
    const [block, next] = [blocks[at], blocks[at + 1]];
    if (isList(block)) {
      found.push(
        block.children.flatMap((item) => inBody(item.children, { ...section, isItem: true })),
      );
    } else if (block.type === "blockquote") found.push(inBody(block.children, section));
    else if (holdsRules(block, section)) found.push(inTable(block, section));
    else if (block.type !== "paragraph") found.push(skipped(block, block));
    else if (isList(next) && (section.isItem || introduces(block.text))) {
      found.push(withList(block, blocks[++at], section));
    } else if (holdsRules(next, section) && introduces(block.text)) {
      found.push(withLeadIn(block, section, (inner) => inTable(blocks[++at], inner)));
    } else if (next && next.type in UNREAD && introduces(block.text) && !standsAlone(block.text)) {
      found.push(skipped(block, next));
    } else if (next?.type === "paragraph" && block.text.endsWith(":")) {
      found.push([
        classify({ from: block.from, to: blocks[++at].to }, `${block.text} ${next.text}`, section),
      ]);
    } else found.push(inParagraph(block, section));
  }
  return found.flat();
}

const UNREAD: Record<string, SkipReason> = { fence: "code", code_block: "code", table: "table" };

function skipped({ from, to }: Lines, { type }: MarkdownBlock): Passage[] {
  return type === "hr" ? [] : [{ from, to, reason: UNREAD[type] ?? "markup" }];
}

function withList(lead: MarkdownBlock, list: MarkdownBlock, section: Section): Passage[] {
  const items = list.children.map(({ children }) => children);
  if (items.every((blocks) => blocks.length === 1 && blocks[0].type === "paragraph")) {
    const texts = items.map(([{ text }]) => text);
    // Steps, fragments and remarks on a rule mean nothing apart from what leads to them.
    const isOne = list.type === "ordered_list" || !introduces(lead.text) || !texts.some(instructs);
    const joined = `${lead.text.replace(/(?<![.:!?])$/, ":")} ${
      texts.map((text) => text.replace(/[.;,]$/, "")).join("; ")
    }`;
    const whole = classify({ from: lead.from, to: list.to }, joined, { ...section, isItem: true });
    if (isOne && whole.why && !texts.some(isCommand)) return [whole];
  }
  return withLeadIn(lead, section, (inner) => inBody([list], inner));
}

/** Reads what a lead-in introduces. Each rule repeats it, less any part that is a rule itself. */
function withLeadIn(
  lead: MarkdownBlock,
  section: Section,
  read: (inner: Section) => Passage[],
): Passage[] {
  const sentences = sentencesOf(lead.text);
  const leadsOn = introduces(lead.text);
  const own = classify(lead, leadsOn ? sentences.slice(0, -1).join(" ") : lead.text, section);
  const isSplit = sentences.length > 1 && own.why !== undefined;
  const leadIn = isSplit ? sentences.at(leadsOn ? -1 : 0)! : lead.text;
  const below = read({ ...section, leadIns: [...section.leadIns, titleOf(leadIn)] });
  const isOwn = isSplit || (!leadsOn && !below.some(({ why }) => why));
  return [isOwn ? own : asHeading(lead, below), ...below];
}

/** A table whose rows open with an instruction, or are all about some files. */
function holdsRules(block: MarkdownBlock | undefined, { isPlaced }: Section): boolean {
  const rows = block?.type === "table" ? block.children[1]?.children ?? [] : [];
  const rules = rows.filter(({ children: [{ text }] }) => !isLabel(text) && instructs(text));
  return rules.length * 2 > rows.length ||
    (rows.length > 0 && rows.every(({ from }) => isPlaced(from)));
}

/** Each cell keeps its column's name, which may be "Don't". */
function inTable({ from, children: [head, body] }: MarkdownBlock, section: Section): Passage[] {
  const names = head.children[0].children.map(({ text }) => text);
  const rows = body.children.map((row) => {
    const cells = row.children.flatMap(({ text }, at) => {
      if (!/[\p{L}\p{N}]/u.test(text)) return [];
      const cell = text.replace(/(?<![.!?])$/, ".");
      return isSpecific(names[at]) && !cell.startsWith(names[at]) ? `${names[at]}: ${cell}` : cell;
    });
    return classify(row, cells.join(" "), {
      ...section,
      isItem: section.isItem || section.isPlaced(row.from),
    });
  });
  return [asHeading({ from, to: body.from - 1 }, rows), ...rows];
}

/** Many files put one rule on each line, with no bullets. */
function inParagraph(block: MarkdownBlock, section: Section): Passage[] {
  const lines = block.text.split("\n").map((line) => line.trim());
  const isOneEach = !section.isItem && lines.length === block.to - block.from + 1 &&
    lines.every((line) => /^(\p{Lu}|@)/u.test(line) && !/[:,]$/.test(line)) &&
    lines.slice(1).every((line) => instructs(line) || isInclude(line));
  if (!isOneEach) return [classify(block, block.text, section)];
  return lines.map((line, at) =>
    classify({ from: block.from + at, to: block.from + at }, line, section)
  );
}

function classify({ from, to }: Lines, typed: string, section: Section): Passage {
  const text = typed.replace(/\s+/g, " ");
  const headings = section.headings.filter(isSpecific).slice(-2);
  const context = headings.length > 0 ? headings : [section.title ?? ""].filter(isSpecific);
  const leadIns = section.leadIns.filter((leadIn) => isSpecific(leadIn) && !isCode(leadIn));
  const why = [context.join(" > "), ...leadIns, text].filter(Boolean).join(": ");
  const reason = reasonToSkip(text, why, section, section.isPlaced(from));
  return reason ? { from, to, reason } : { from, to, why };
}

function reasonToSkip(
  text: string,
  why: string,
  section: Section,
  isPlaced: boolean,
): SkipReason | undefined {
  if (/[\ufffd\p{Cc}]/u.test(why)) return "encoding";
  if (!/\p{L}/u.test(text)) return "markup";
  if (why.length > LONGEST_RULE) return "long";
  if (isInclude(text)) return "include";
  if (findSecrets(why).length > 0) return "secret";
  if (text.endsWith(":")) return "heading";
  if (isCode(text)) return "code";
  if (section.takeAll) return;

  const topics = [...section.headings, ...section.leadIns.filter(isLabel)].map(topicOf);
  const topic = topics.findLast(Boolean);
  const [opening] = sentencesOf(text);
  const openings = [section.title ?? "", ...section.leadIns, opening];
  if (topics.includes("session") || openings.some(isAboutSession)) return "session";
  if (isCommand(text) || (topic === "commands" && !instructs(text))) return "command";
  if (isPersona(text)) return "description";
  if (topic === "description" && !obliges(text) && !instructs(text.split(/[.:] | [—–-] /)[0])) {
    return "description";
  }
  const isListedRule = section.isItem &&
    (isPlaced || topics.at(-1) === "rules" || section.leadIns.some(obliges));
  if (!isListedRule && !instructs(text)) return "description";
  if (refersToNearbyText(opening)) return "pointer";
}

function asHeading({ from, to }: Lines, below: Passage[]): Passage {
  return below.some(({ why }) => why) ? { from, to } : { from, to, reason: "heading" };
}

function isList(block?: MarkdownBlock): boolean {
  return block?.type === "bullet_list" || block?.type === "ordered_list";
}

export function isInclude(text: string): boolean {
  return /(^|\s)@([.~]*\/\S|[\w./-]{1,200}\.[a-z]{1,5}\b|[A-Z]{4,}\b)/.test(withoutCode(text));
}

/** "Never log a token" needs no example, where "Use this pattern:" does. */
function standsAlone(text: string): boolean {
  return isLabel(text) && !text.endsWith(":") && obliges(text);
}
