import { memoized } from "../core/concurrency.ts";
import { countNewlines } from "../core/text.ts";
import type { Needles } from "../core/verifier.ts";
import { outline } from "./outline.ts";
import { fitsOutline } from "./outline_match.ts";
import { compileRegex } from "./re2.ts";

/** Keeps a search for needles linear in practice, even in a file of one repeated letter. */
const LONGEST_NEEDLE = 24;

/** A replay asks for the same needles at every commit. */
const escaped = memoized((text: string) =>
  RegExp.escape([...text].slice(0, LONGEST_NEEDLE).join(""))
);

/** A native RegExp is safe here: literal alternatives leave it nothing to backtrack into. */
function needleFinder(all: Needles[]): RegExp {
  const texts = all.flatMap(({ texts }) => texts).map(escaped);
  const flags = all.some(({ ignoreCase }) => ignoreCase) ? "giu" : "g";
  return new RegExp([...new Set(texts)].join("|") || "[]", flags);
}

/** Whether a text holds any needle. Ignoring case is slower, so such needles are searched apart. */
export function needleTest(all: Needles[]): (text: string) => boolean {
  const groups = Map.groupBy(all, ({ ignoreCase }) => Boolean(ignoreCase));
  const finders = [...groups.values()].map(needleFinder);
  return (text) => finders.some((finder) => text.search(finder) >= 0);
}

/** An RE2 search over file contents, in which `^` and `$` are the ends of a line. */
export class ContentPattern {
  readonly needles?: Needles;
  readonly #finder?: RegExp;

  constructor(readonly source: string) {
    const { shapes, ignoreCase } = outline(source);
    const texts = shapes.map(({ parts }) => parts.reduce((a, b) => b.length > a.length ? b : a));
    if (texts.includes("")) return;
    this.needles = { texts, ignoreCase };
    this.#finder = needleFinder([this.needles]);
  }

  /** Whether the text holds a match, which may span lines. */
  foundIn(text: string): boolean {
    return this.#candidate(text, 0) >= 0 && compileRegex(`(?m)${this.source}`).test(text);
  }

  /** The number of each line that holds a match. */
  *matchingLines(text: string): Generator<number> {
    let line = 1;
    for (let from = 0, at; from < text.length && (at = this.#candidate(text, from)) >= 0; line++) {
      const start = at === from ? from : text.lastIndexOf("\n", at - 1) + 1;
      const newline = text.indexOf("\n", at);
      const end = newline < 0 ? text.length : newline;
      if (start > from) line += countNewlines(text, from, start);
      if (this.#matches(text.slice(start, end))) yield line;
      from = end + 1;
    }
  }

  #matches(line: string): boolean {
    return fitsOutline(outline(this.source), line) ?? compileRegex(this.source).test(line);
  }

  #candidate(text: string, from: number): number {
    if (!this.#finder) return from;
    this.#finder.lastIndex = from;
    return this.#finder.exec(text)?.index ?? -1;
  }
}
