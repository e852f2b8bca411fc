// A file is cut twice, into passages for prose and statements for gates. This ties the two cuts.

import type { Instructions, KeyedPassage, KeyedStatement } from "./read.ts";
import type { PathScope } from "./to_anchor.ts";

interface Overlap {
  passageAt: Map<number, KeyedPassage>;
  statementsOf: Map<KeyedPassage | undefined, KeyedStatement[]>;
}

const KNOWN = new WeakMap<Instructions, Overlap>();

function overlapIn(file: Instructions): Overlap {
  return KNOWN.getOrInsertComputed(file, () => {
    const passageAt = new Map<number, KeyedPassage>();
    for (const passage of prosePassages(file)) {
      for (let line = passage.from; line <= passage.to; line++) {
        passageAt.getOrInsert(line, passage);
      }
    }
    return {
      passageAt,
      statementsOf: Map.groupBy(file.statements, ({ from }) => passageAt.get(from)),
    };
  });
}

export function isRule(passage: Instructions["passages"][number]): passage is KeyedPassage {
  return passage.why !== undefined;
}

/** A document that no client loads gives gates alone. */
export function prosePassages({ source, passages }: Instructions): KeyedPassage[] {
  return source.followedFrom ? [] : passages.filter(isRule);
}

export function passageOf({ from }: KeyedStatement, file: Instructions): KeyedPassage | undefined {
  return overlapIn(file).passageAt.get(from);
}

export function statementsOf(passage: KeyedPassage, file: Instructions): KeyedStatement[] {
  return overlapIn(file).statementsOf.get(passage) ?? [];
}

/** The files that a passage is about, if each of its statements is about those. */
export function placeOf(passage: KeyedPassage, file: Instructions): PathScope | undefined {
  const [first, ...others] = statementsOf(passage, file).map(({ from }) => file.places.get(from));
  return others.every((other) => other?.anchor === first?.anchor) ? first : undefined;
}
