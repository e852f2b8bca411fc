// Reads the literal text out of an RE2 pattern, so that most questions need no regex engine.

import { memoized } from "../core/concurrency.ts";

/** Literal parts in order, with anything at all between them. */
export interface Shape {
  parts: string[];
  /** The first part opens the text. */
  start: boolean;
  /** The last part closes it. */
  end: boolean;
}

/** Whatever the pattern matches fits one of the shapes. */
export interface Outline {
  shapes: Shape[];
  /** Any text of one line that fits a shape also matches the pattern. */
  exact: boolean;
  /** The parts stand for any letter case. */
  ignoreCase: boolean;
}

// While parsing, a shape is a string with these marks among its literal characters.
const [START, END, GAP] = ["\x01", "\x02", "\x03"];
const MOST_SHAPES = 64;
const DEEPEST_GROUP = 50;

class Unsupported extends Error {}

/** `source` must be valid RE2. Syntax that is not modelled here gives a shape that fits anything. */
export const outline: (source: string) => Outline = memoized((source) => {
  const ignoreCase = source.startsWith("(?i)");
  try {
    const parser = new Parser(ignoreCase ? source.slice(4) : source);
    const shapes = parser.alternatives(0).map((form) => parser.shape(form));
    return { shapes, exact: parser.exact && !ignoreCase, ignoreCase };
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
    return { shapes: [{ parts: [""], start: false, end: false }], exact: false, ignoreCase };
  }
});

/** `text` as a regex that matches only itself, for RE2 and ast-grep alike. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

class Parser {
  exact = true;
  #rest: string;

  constructor(source: string) {
    if (/[^ -~\u00a0-\uffff]/.test(source) || !source.isWellFormed()) throw new Unsupported();
    this.#rest = source;
  }

  alternatives(depth: number): string[] {
    if (depth > DEEPEST_GROUP) throw new Unsupported();
    const forms: string[] = [];
    do forms.push(...this.#sequence(depth)); while (this.#take(/^\|/));
    return forms;
  }

  shape(form: string): Shape {
    const start = form.startsWith(START);
    const end = form.endsWith(END);
    const body = form.slice(start ? 1 : 0, end ? -1 : undefined);
    const plain = body.replaceAll(START, "").replaceAll(END, "");
    if (plain !== body) this.exact = false;
    return { parts: plain.split(GAP), start, end };
  }

  #sequence(depth: number): string[] {
    let forms = [""];
    while (this.#rest && !/^[|)]/.test(this.#rest)) {
      let next = this.#word() ??
        (this.#take(/^\.\*\??/) ? [GAP] : this.#repeated(this.#atom(depth)));
      if (forms.length > 1 && forms.length * next.length > MOST_SHAPES) next = this.#anything();
      forms = forms.flatMap((form) => next.map((tail) => form + tail));
    }
    return forms;
  }

  /** Literal text that nothing repeats. Most of a pattern is such, and is taken in one step. */
  #word(): string[] | undefined {
    const word = this.#take(/^(?:[\w /-]|\\[./(){}])+(?![?*+{])/);
    return word === undefined ? undefined : [word.replaceAll("\\", "")];
  }

  #repeated(forms: string[]): string[] {
    if (this.#take(/^\?\??/)) return ["", ...forms];
    if (this.#take(/^(\*|\{0(,\d*)?\})\??/)) return this.#anything();
    if (!this.#take(/^(\+|\{[1-9]\d*(,\d*)?\})\??/)) return forms;
    this.exact = false;
    return forms.map((form) => form + GAP);
  }

  #atom(depth: number): string[] {
    if (this.#take(/^(\^|\\A)/)) return [START];
    if (this.#take(/^(\$|\\z)/)) return [END];
    if (this.#take(/^\((\?:|(?!\?))/)) {
      const forms = this.alternatives(depth + 1);
      this.#take(/^\)/);
      return forms;
    }
    const few = this.#take(/^\[[\w./]{1,4}\]/);
    if (few) return [...few.slice(1, -1)];
    // A class that holds a "[" may hold a named class such as [:alpha:], which is not modelled.
    if (this.#take(/^(\.|\\[dswbntr]|\[\^?(?!\^)(\\.|[^[\]\\])+\])/i)) return this.#anything();
    const literal = this.#take(/^(\\[ -/:-@[-`{-~]|[^\\([{*+?])/u);
    if (literal) return [literal.replace(/^\\/, "")];
    throw new Unsupported();
  }

  #anything(): string[] {
    this.exact = false;
    return [GAP];
  }

  #take(token: RegExp): string | undefined {
    const taken = token.exec(this.#rest)?.[0];
    if (taken) this.#rest = this.#rest.slice(taken.length);
    return taken;
  }
}
