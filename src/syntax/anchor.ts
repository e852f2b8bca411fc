import { memoized } from "../core/concurrency.ts";
import type { Rule } from "../core/rule.ts";
import { prefixRange } from "../core/sorted.ts";
import { type Outline, outline } from "./outline.ts";
import { compileRegex } from "./re2.ts";
import { fitsOutline } from "./outline_match.ts";

/** An RE2 search over paths. Literal text decides what it can, and RE2 confirms the rest. */
export class PathPattern {
  readonly outline: Outline;
  /** Every match starts with one of these. Sorted, and none extends another. */
  readonly prefixes: string[];

  constructor(readonly source: string) {
    const { shapes, ignoreCase } = this.outline = outline(source);
    this.prefixes = [];
    for (
      const prefix of shapes.map(({ start, parts }) => start && !ignoreCase ? parts[0] : "").sort()
    ) {
      const previous = this.prefixes.at(-1);
      if (previous === undefined || !prefix.startsWith(previous)) this.prefixes.push(prefix);
    }
  }

  test(path: string): boolean {
    return fitsOutline(this.outline, path) ?? compileRegex(this.source).test(path);
  }

  /** False where the literal text rules the path out. */
  mayMatch(path: string): boolean {
    return fitsOutline(this.outline, path) !== false;
  }
}

const patternOf = memoized((source: string) => new PathPattern(source));

export type AnchorSource = Pick<Rule, "anchor" | "anchorNot">;

/** What is known already of the files in one list, by their positions. */
interface KnownAnswers {
  files: readonly { path: string }[];
  answerAt(position: number): boolean | undefined;
}

/** The paths that a rule governs. */
export class Anchor {
  readonly include: PathPattern;
  readonly exclude?: PathPattern;
  readonly #known?: KnownAnswers;

  constructor({ anchor, anchorNot }: AnchorSource, known?: KnownAnswers) {
    this.include = patternOf(anchor);
    this.exclude = anchorNot === undefined ? undefined : patternOf(anchorNot);
    this.#known = known;
  }

  /** Whether literal text decides every path of one line. */
  get isLiteral(): boolean {
    return this.include.outline.exact && this.exclude?.outline.exact !== false;
  }

  test(path: string): boolean {
    return this.include.test(path) && !this.exclude?.test(path);
  }

  /** The same for a path that is at this position in some list, which may be the known one. */
  testAt(path: string, position: number): boolean {
    const isKnown = this.#known?.files[position]?.path === path;
    return (isKnown ? this.#known!.answerAt(position) : undefined) ?? this.test(path);
  }

  /** The governed files, up to `limit` of them. `files` must be sorted by path. */
  select<T extends { path: string }>(files: readonly T[], limit = Infinity): T[] {
    const selected: T[] = [];
    for (const prefix of this.include.prefixes) {
      const [from, to] = prefixRange(files, prefix);
      for (let at = from; at < to && selected.length < limit; at++) {
        if (this.testAt(files[at].path, at)) selected.push(files[at]);
      }
    }
    return selected;
  }

  matchesAny(files: readonly { path: string }[]): boolean {
    return this.select(files, 1).length > 0;
  }
}
