// When an arm's figures suggest a move to the other arm, and how that is worded.

import { formatPercent } from "./format.ts";
import type { Arm } from "./statistics.ts";

export const EVICTION_CHANCES = 300;

export const WEAKER_EVIDENCE = "Before and after, which is weaker evidence than a trial";

const TRY_IT = 'To be sure, write projected="trial"';

export const CAVEATS: readonly string[] = [
  "No red while the text was delivered does not show that the text is needless: it may be the reason.",
  "Before and after are not randomised. They differ in time, tasks, authors and models as well as " +
  'in the text. For a fair comparison, write projected="trial".',
  "The intervals take chances as independent. Changes in one session are alike, so the truth is " +
  "less certain than they say.",
];

export interface ArmCandidate {
  repository: string;
  id: string;
  /** `evict` suggests `projected="false"`, and `reproject` the way back. */
  action: "evict" | "reproject";
  /** The evidence, as a sentence. */
  reason: string;
}

export type ArmFigures = Pick<Arm, "projected" | "all" | "delivered">;

/**
 * Whether an arm's figures suggest a move. A red bars an eviction even if its author had not been
 * given the rule's text, since that is no reason to give it to fewer.
 */
export function suggestsMove({ projected, all, delivered }: ArmFigures, chances: number): boolean {
  return projected ? delivered.chances >= Math.max(1, chances) && all.red === 0 : all.red > 0;
}

export function describeNoRed({ delivered }: ArmFigures): string {
  return `no red in ${delivered.chances} delivered chance(s)`;
}

/** The move that `arm` suggests. `arms` are its rule's, and `fixtures` is a clause on its proof. */
export function moveFor(
  arm: ArmFigures,
  arms: ArmFigures[],
  fixtures: string,
): Pick<ArmCandidate, "action" | "reason"> {
  if (!arm.projected) {
    const reason = `${arm.all.red} of ${arm.all.chances} gate-only chance(s) were red. ${TRY_IT}`;
    return { action: "reproject", reason };
  }
  const other = arms.find(({ projected }) => !projected)?.all;
  const bound = formatPercent(arm.delivered.rate!.high);
  const reason = `${describeNoRed(arm)}, so a rate of at most ${bound}, ${fixtures}` +
    (other?.red ? `. But ${other.red} of ${other.chances} were red while it was gate-only` : "");
  return { action: "evict", reason: `${reason}. ${TRY_IT}` };
}
