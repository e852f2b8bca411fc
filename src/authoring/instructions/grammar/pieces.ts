// A piece of code that an instruction names, as a pattern that finds its uses.

import { nameSet } from "../../../syntax/name_table.ts";
import { escapeRegex } from "../../../syntax/outline.ts";
import { ALONE } from "./idioms.ts";

export interface CodePiece {
  name: string;
  pattern: string;
  /** A use of it. */
  sample: string;
  part?: "code, strings";
}

const NAME = /^([.@]?)([\w$]+(?:(?:\.|::)[\w$]+)*)(\.\*|!)?(?:\((.*)\))?$/;
const FILE_NAME = /\.(?:md|json|ya?ml|toml|txt|lock|[jt]sx?|py|go|rs|rb|com|org|io)$/;
const KEYWORDS =
  /^(?:const|export|as|using|static|goto|lateinit|assert|global|namespace|interface|class|switch|throw)(?: [a-z]+)*$/;
/** A name that only serves an example. */
const MADE_UP = /^(?:foo|bar|test_\w+|(?:my|some)[A-Z_]\w*|(?:async|sync)(?:Fn|Func\w*))$/;
/** Stands for any value, so that the method is what counts. */
const isVariable = nameSet("e ex err error exc x obj value arr array list str element el");

const BUILT_IN_CLASSES = new Map<string, { prototype: object }>(
  Object.entries({ Array, Promise, String }),
);

/** People write `String.substr` for a method that is called on a string. */
function isOfInstances(receiver: string, member: string): boolean {
  const type = BUILT_IN_CLASSES.get(receiver);
  return type !== undefined && member in type.prototype && !(member in type);
}

/** One common word may also be a variable, a field or another library's function. */
function isDistinctive(name: string): boolean {
  return /[\w$][._:]+\w|[a-z][A-Z]|[A-Z]{2}[a-z]|^__/.test(name);
}

/** Whether a term has so few uses that to forbid it for one purpose is to forbid it. */
export function hasOneUse(term: string): boolean {
  const isPrimitive =
    /^(?:React\.)?(?:use[A-Z]|set(?:Timeout|Interval|State)|(?:before|after)(?:All|Each))|^(?:Promise|JSON|Math|Date|Object|Array|fmt|json|strings?)\./;
  return (isDistinctive(term) || /^@|[=!]=/.test(term)) && !isPrimitive.test(term);
}

/** A name, a call or a member, such as `time.Sleep`, `getattr()` or `chalk.*`. */
export function usesOf(term: string, remedies: string[]): CodePiece | undefined {
  const [, sign, name, suffix, args] = NAME.exec(term) ?? [];
  if (!name || FILE_NAME.test(term)) return;
  // Certain arguments may be what is wrong, unless the remedy is to call something else.
  const hasValues = args !== undefined && !/^(?:\.{3}|…|[a-z]{0,3})$/.test(args);
  const isOnValues = hasValues && !remedies.some((one) => !one.includes(name));
  const literal = isOnValues ? /^["']([\w:-]*)["']$/.exec(args!)?.[1] : undefined;
  if ((isOnValues && literal === undefined) || MADE_UP.test(name)) return;

  const [receiver, member] = name.split(".");
  const isMethod = sign === "." ||
    (member !== undefined && (isVariable(receiver) || isOfInstances(receiver, member)));
  const own = isMethod && sign !== "." ? name.slice(receiver.length + 1) : name;
  if (!isDistinctive(own) && !suffix && sign !== "@" && args === undefined) return;
  const start = isMethod ? "\\." : sign || (isDistinctive(own) && own[0] !== "$" ? "\\b" : ALONE);
  const end = suffix === ".*" ? "\\." : suffix ?? (args === undefined ? "\\b" : "\\(");
  const sample = [
    isMethod ? "x." : sign,
    own,
    suffix?.replace("*", "x"),
    args === undefined ? "" : literal === undefined ? "()" : `("${literal}")`,
  ];
  const piece = { name: own, pattern: start + escapeRegex(own) + end, sample: sample.join("") };
  if (literal === undefined) return piece;
  return { ...piece, pattern: `${piece.pattern}\\s*["']${literal}["']`, part: "code, strings" };
}

/** A type, some keywords, or a few tokens such as `shell=True`, up to any ellipsis. */
export function asTyped(term: string): CodePiece | undefined {
  if (/^[A-Z][a-z]{2,}$/.test(term) || KEYWORDS.test(term)) {
    return { name: term, pattern: `${ALONE}${term}\\b`, sample: term };
  }
  const code = term.replace(/(?<=\()(?:["']?(?:\.{3}|…).*|\)$)|(?<=^catch ?\(\w+)\)$/, "");
  const words = code.match(/\w+/g) ?? [];
  // A label or a declaration, such as `dark:` or `browser: Browser`, has many innocent uses.
  const isSample = words.length > 3 || /^\w+:(?: [A-Z]\w+)?$/.test(code) ||
    words.some((word) => /^(?:\w|\d\w+|value|name)$/.test(word) || MADE_UP.test(word));
  if (
    isSample || !words.some(({ length }) => length > 2) ||
    /["'`/<]|[^ -~]|^:|\.{3}|^[\w.*-]+$|^[A-Z]?[a-z -]+$/.test(code)
  ) return;
  const tokens = code.match(/\w+|[^\w\s]+/g)!.map(escapeRegex).join("\\s*");
  const pattern = (/^\w/.test(code) ? "\\b" : "") + tokens + (/\w$/.test(code) ? "\\b" : "");
  return { name: code, pattern, sample: code };
}
