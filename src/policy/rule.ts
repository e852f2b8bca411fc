// The policy as a rule: on a call, at the stop and in `check`, it finds the same breaches.

import type { Call } from "../core/call.ts";
import { toAcdslError } from "../core/error.ts";
import type { Hit } from "../core/finding.ts";
import { MAY_HOLD_WAIVER, POLICY_ID } from "../core/layout.ts";
import { defineRule } from "../core/rule.ts";
import { decode } from "../core/text.ts";
import { checkDeadline } from "../engine/deadline.ts";
import { findWorkTree } from "../host/root.ts";
import type { FileStep } from "./planned_edits.ts";
import { stepsOfCall } from "./shell_steps.ts";
import { isWatched } from "./watched.ts";

const policy = defineRule<Record<string, unknown>>({
  id: POLICY_ID,
  on: ["shell", "write", "stop", "check"],
  severity: "error",
  conduct: true,
  why: "A branch may change the rules only as far as the policy on its base allows",
  async *check(call) {
    const { trigger, host } = call;
    try {
      if (trigger === "check") yield* await inCheck(call);
      else if (trigger === "stop") {
        yield* await (await import("./breaches.ts")).breachesOfTurn(call);
      } else yield* await inCall(call);
    } catch (error) {
      host.fail(toAcdslError(error));
    }
  },
  examples: { fail: [], pass: [] },
});

export default [policy];

async function inCheck({ root, host: { event, notify } }: Call): Promise<Hit[]> {
  const { from = root!, locator, ...request } = event.check!;
  const { foldersUpTo, rootsWithPolicy } = await import("./roots.ts");
  const folders = foldersUpTo(root!, from);
  let governed = await rootsWithPolicy(root!, folders);
  if (governed.length === 0) return [];
  // Only the base can show that one of the folders was a root with a policy of its own.
  if (folders.length > 1) {
    await (await import("./fetch_base.ts")).fetchBasePolicy(root!);
    governed = await rootsWithPolicy(root!, folders);
  }
  const { enforce } = await import("./enforce.ts");
  const { hits, warnings } = await enforce(root!, governed, {
    ...request,
    locate: await locator(),
  });
  warnings.forEach(notify);
  return hits;
}

/** Git is asked only about a call that touches what a policy could protect. */
async function inCall(call: Call): Promise<Hit[]> {
  const { event, watchList } = call.host;
  const steps = await stepsOfCall(call);
  const suspects: string[] = [];
  for (const step of steps) {
    checkDeadline(event);
    const { location, kind } = step;
    const isWholeTree = kind === "restore" && location === findWorkTree(location);
    if (isWholeTree || await isWatched(location, watchList) || mayChangeRule(step)) {
      suspects.push(isWholeTree ? `${location}/.git` : location);
    }
  }
  if (suspects.length === 0) return [];
  return await (await import("./breaches.ts")).breachesOfCall(call, steps, suspects);
}

/** A comment in any file may declare a rule, or waive one. */
function mayChangeRule(step: FileStep): boolean {
  const text = "bytes" in step ? decode(step.bytes) : "";
  return /acdsl:/i.test(text) || MAY_HOLD_WAIVER.test(text);
}
