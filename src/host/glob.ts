import { unlessHidden, visibleStat } from "./files.ts";
import { resolve } from "./paths.ts";

/** The files and folders that a shell would put for an absolute pattern, up to `limit` of them. */
export function expandGlob(pattern: string, limit: number): string[] {
  return pattern.split("/").filter(Boolean).reduce((folders, segment) => {
    const wild = /[*?[]/.test(segment);
    return folders.values().flatMap((folder) => {
      if (!wild) return [resolve(folder, segment)];
      const entries = unlessHidden(() => [...Deno.readDirSync(folder)]) ?? [];
      return entries.map(({ name }) => name).sort()
        .filter((name) => (name[0] !== "." || segment[0] === ".") && fits(segment, name))
        .map((name) => resolve(folder, name));
    }).filter((path) => visibleStat(path)).take(limit).toArray();
  }, ["/"]);
}

/** Linear in each of the two, where a RegExp with many stars is not. */
export function fits(segment: string, name: string): boolean {
  const pattern = segment.match(/\[[^\]]{1,50}\]|[^]/g) ?? [];
  let [at, from, star, resume] = [0, 0, -1, 0];
  while (from < name.length) {
    if (pattern[at] === "*") [star, resume] = [at++, from];
    else if (at < pattern.length && admits(pattern[at], name[from])) at++, from++;
    else if (star < 0) return false;
    else [at, from] = [star + 1, ++resume];
  }
  return pattern.slice(at).every((piece) => piece === "*");
}

/** Whether a character, `?` or a class such as `[!a-z]` matches one character. */
function admits(piece: string, char: string): boolean {
  if (piece.length === 1) return piece === "?" || piece === char;
  const negated = piece[1] === "!" || piece[1] === "^";
  const ranges = piece.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/g);
  return ranges.some(([, low, high = low]) => low <= char && char <= high) !== negated;
}
