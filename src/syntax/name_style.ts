// How a name must be spelled: in one of the usual styles, or as a regex says.

import { AcdslError } from "../core/error.ts";
import { compileRegex, regexProblem } from "./re2.ts";

// Each style says what a name must not hold, so digits and scripts without case fit them all.
// They are text, since V8 spends 0.3 ms on each literal with such classes as the file loads.
const MISFITS = {
  camelCase: String.raw`^\p{Lu}|[^\p{L}\p{M}\p{N}]`,
  PascalCase: String.raw`^\p{Ll}|[^\p{L}\p{M}\p{N}]`,
  snake_case: String.raw`\p{Lu}|[^\p{L}\p{M}\p{N}_]`,
  "kebab-case": String.raw`\p{Lu}|[^\p{L}\p{M}\p{N}-]`,
  UPPER_SNAKE_CASE: String.raw`\p{Ll}|[^\p{L}\p{M}\p{N}_]`,
  lowercase: String.raw`\p{Lu}|[^\p{L}\p{M}\p{N}]`,
};

export type NameStyle = keyof typeof MISFITS;

export const NAME_STYLES = Object.keys(MISFITS) as NameStyle[];

/** What people call each style, in small letters and without the word "case". */
const SPELLINGS: Record<NameStyle, RegExp> = {
  camelCase: /^(?:lower)?camel$/,
  PascalCase: /^(?:pascal|uppercamel|capwords|studly(?:caps)?)$/,
  snake_case: /^(?:lower)?snake$/,
  "kebab-case": /^(?:lower)?(?:kebab|dash|hyphen)$/,
  UPPER_SNAKE_CASE: /^(?:(?:upper|screaming)(?:snake)?|constant|allcaps)$/,
  lowercase: /^(?:lower|flat)$/,
};

function wordsOf(value: string): string[] {
  return value.split(/[,|]|\sor\s/).map((word) => word.trim()).filter(Boolean);
}

function styleCalled(word: string): NameStyle | undefined {
  const plain = word.toLowerCase().replace(/[\s_-]|case/g, "");
  return NAME_STYLES.find((style) => SPELLINGS[style].test(plain));
}

/** The styles that a value lists, or undefined if it is a regex. */
export function stylesIn(value: string): NameStyle[] | undefined {
  const styles = wordsOf(value).map(styleCalled);
  return styles.length > 0 && styles.every((style) => style !== undefined) ? styles : undefined;
}

/** A style looks past the marks around a name, as in `_private`, `__init__`, `$el` and `empty?`. */
export function nameTest(value: string): (name: string) => boolean {
  const styles = stylesIn(value);
  if (!styles) return (name) => compileRegex(value).test(name);
  const misfits = styles.map((style) => new RegExp(MISFITS[style], "u"));
  return (name) => {
    const bare = name.replace(/^[_$#@]+|(?<![_$?!])[_$?!]+$/g, "");
    return misfits.some((misfit) => !misfit.test(bare));
  };
}

/** Ends the sentence "The name is not …". */
export function describeName(value: string): string {
  return stylesIn(value)?.join(" or ") ?? `a match for /${value}/`;
}

/** Throws for a broken regex, and for a misspelled style, which as a regex would refuse every name. */
export function validateName(param: string, value: string): void {
  if (stylesIn(value)) return;
  const isMeantAsStyle = (word: string): boolean =>
    styleCalled(word) !== undefined ||
    /^[\w .-]*case$|^(?:camel|pascal|snake|kebab)[\w -]*$/i.test(word);
  if (wordsOf(value).some(isMeantAsStyle)) {
    throw new AcdslError(`${param}="${value}" is not a style of name`, {
      fix: `Use ${NAME_STYLES.join(", ")}, or a regex with ^ or $ in it`,
    });
  }
  const problem = regexProblem(value);
  if (!problem) return;
  throw new AcdslError(`${param} is neither a style nor a valid regex: ${problem.message}`, {
    fix: problem.remedy,
  });
}
