// Markdown as a tree of blocks, each with its lines.

import MarkdownIt from "markdown-it";

/** Counted from 1, with both ends included. */
export interface Lines {
  from: number;
  to: number;
}

export interface MarkdownBlock extends Lines {
  /** As markdown-it names it: `heading`, `paragraph`, `list_item`, `fence`, `table` and so on. */
  type: string;
  /** A heading's level. */
  level: number;
  /** The text of a heading or a paragraph, without bold marks. */
  text: string;
  children: MarkdownBlock[];
}

export function parseBlocks(lines: string[]): MarkdownBlock[] {
  // A tag such as <rules> would make HTML of the list below it.
  const source = lines.map((line) =>
    /^<\/?[\w-]+( [^<>]*)?>$/.test(line.trim())
      ? ""
      : withWholeCells(line).replace(/^(\s*)(?:[•●▪]\s|[-*]\u00a0)/, "$1- ")
  );
  const top: MarkdownBlock[] = [];
  const open: MarkdownBlock[] = [];
  for (
    const token of new MarkdownIt({ html: true }).disable("inline").parse(source.join("\n"), {})
  ) {
    if (token.nesting < 0) open.pop();
    else if (token.type === "inline") open.at(-1)!.text = plainText(token.content);
    else {
      const [start, to] = token.map ?? [0, 0];
      const [type, level] = [token.type.replace("_open", ""), Number(token.tag[1])];
      const block = { type, level, from: start + 1, to, text: "", children: [] };
      (open.at(-1)?.children ?? top).push(block);
      if (token.nesting > 0) open.push(block);
    }
  }
  return top;
}

/** A document's only heading of the first level. */
export function titleIn(blocks: MarkdownBlock[]): MarkdownBlock | undefined {
  const [first, second] = blocks.filter(({ level, type }) => type === "heading" && level === 1);
  return second ? undefined : first;
}

/** People leave the bar in `a | b` unescaped, which would end a table's cell. */
function withWholeCells(line: string): string {
  if (!line.trimStart().startsWith("|")) return line;
  return splitAtCode(line).map((part, at) => at % 2 ? part.replace(/(?<!\\)\|/g, "\\|") : part)
    .join("");
}

/** Splits text into prose, at the even indexes, and code spans, at the odd ones. */
export function splitAtCode(text: string): string[] {
  return text.split(/(?<![`\\])((`{1,9})(?!`)[^]{1,600}?(?<!`)\2)(?!`)/).filter((_, at) =>
    at % 3 < 2
  );
}

/** Strips bold, comments and checkboxes only, since `__init__` and `*.ts` are not emphasis. */
function plainText(markdown: string): string {
  const parts = splitAtCode(markdown.replace(/^\[[ xX]\] /, ""));
  const spans = parts.filter((_, at) => at % 2);
  return parts.filter((_, at) => at % 2 === 0).join("\0")
    .replace(/<!--[^<>\0]*-->/g, "")
    .replace(/(?<![\w/*])\*\*(?![\s/.*])([^*]+)\*\*/g, "$1")
    .replaceAll("\0", () => spans.shift()!)
    .trim();
}
