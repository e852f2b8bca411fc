// Tells, before any rule has run, whether an event may run a trusted repository's own code. Only
// such an event is judged with wide grants. The rules check trust again as they start that code.

import { hasAction } from "../src/core/event.ts";
import { placesOf } from "../src/engine/call/call.ts";
import { withSpelledWrites } from "../src/engine/call/written_paths.ts";
import { inTime } from "../src/engine/deadline.ts";
import type { HookInvocation } from "../src/engine/invocation.ts";
import { loadLayers } from "../src/engine/plan/layers.ts";
import { runsCodeAfterWrite } from "../src/engine/subjects/due_after_write.ts";
import { isResting } from "../src/engine/subjects/event.ts";

type Question = (hook: HookInvocation) => Promise<boolean>;

const verifiersAtStop: Question = async (hook) =>
  (await import("../src/engine/subjects/stop.ts")).runsCodeAtStop(hook);

const verifiersAfterWrite: Question = async (hook) =>
  runsCodeAfterWrite(await withSpelledWrites(hook));

const roleGate: Question = async (hook) =>
  (hook.event.phase === "subagent-stop" || hasAction(hook.event, "dispatch")) &&
  (await import("../src/briefs/subagents/follow.ts")).hasTrustedGate(hook.client.session.id);

const configuredCommands: Question = async (hook) => {
  const layers = await loadLayers(hook.catalog, placesOf(hook.event).root, "nothing");
  return layers.length > 0 &&
    (await import("../src/rules/packs/universal/cli_due.ts")).runsCommand(hook, layers);
};

/** Before a tool, nothing of the repository's runs but its custom rules, which have a sandbox. */
const QUESTIONS: Record<string, Question[] | undefined> = {
  "after": [verifiersAfterWrite, configuredCommands, roleGate],
  "subagent-stop": [roleGate],
  "stop": [verifiersAtStop],
};

export async function runsTrustedCode(hook: HookInvocation): Promise<boolean> {
  const questions = QUESTIONS[hook.event.phase];
  if (!questions || isResting(hook)) return false;
  for (const ask of questions) {
    // Judging the event meets the same failure, and reports it.
    if (await inTime(hook, "subjects", ask(hook)).catch(() => false)) return true;
  }
  return false;
}
