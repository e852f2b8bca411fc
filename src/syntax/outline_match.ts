import type { Outline, Shape } from "./outline.ts";

function fits({ parts, start, end }: Shape, text: string): boolean {
  const last = parts.length - 1;
  // The end comes first, since many callers ask only about paths that have the start.
  if (end && !text.endsWith(parts[last])) return false;
  if (start && !text.startsWith(parts[0])) return false;
  if (start && end && last === 0) return text.length === parts[0].length;

  let at = start ? parts[0].length : 0;
  for (let index = start ? 1 : 0; index <= (end ? last - 1 : last); index++) {
    at = text.indexOf(parts[index], at);
    if (at < 0) return false;
    at += parts[index].length;
  }
  return !end || at <= text.length - parts[last].length;
}

/** Whether the pattern matches `path`, or undefined when only RE2 can tell. */
export function fitsOutline(
  { shapes, exact, ignoreCase }: Outline,
  path: string,
): boolean | undefined {
  if (ignoreCase) return undefined;
  for (const shape of shapes) {
    // `.*` does not cross a newline, but the gap between two parts does.
    if (fits(shape, path)) {
      return exact && (shape.parts.length === 1 || !path.includes("\n")) ? true : undefined;
    }
  }
  return false;
}
