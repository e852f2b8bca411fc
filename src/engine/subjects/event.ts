// What there is to judge in one step of an agent's work. Each kind of subject loads when it is needed.

import { hasAction } from "../../core/event.ts";
import { requireVisible } from "../../host/root.ts";
import { withSpelledWrites, writtenFiles } from "../call/written_paths.ts";
import { type HookInvocation, type Invocation, isGroupParked, isHeard } from "../invocation.ts";
import type { SubjectOpener } from "../subject.ts";
import { callSubject, triggersFor } from "./call.ts";
import { dueAfterWrite, rootsWritten } from "./due_after_write.ts";
import { learnRules } from "./new_rules.ts";

/** Those that came first are judged, even if finding a later one fails. */
export async function* subjectsOf(invocation: Invocation): AsyncGenerator<SubjectOpener> {
  const { event, client } = invocation;
  if (isResting(invocation)) return;
  yield () => Promise.resolve(void requireVisible(event.cwd));
  if (event.phase === "stop") {
    return yield* (await import("./stop.ts")).turnSubjects(invocation as HookInvocation);
  }
  if (triggersFor(event).length > 0) yield () => callSubject(invocation);
  if (event.phase === "before") yield* beforeWrites(invocation);
  if (event.phase !== "after") return;
  if (client) await learnRules(invocation);
  if (!isHeard(invocation)) return;
  const hook = await withSpelledWrites(invocation as HookInvocation);
  for (const root of rootsWritten(hook)) {
    yield async (scratch) => {
      const written = await dueAfterWrite(hook, root);
      if (written.due.length === 0) return;
      return (await import("./after_write.ts")).justWritten(hook, written, scratch);
    };
  }
}

async function* beforeWrites(invocation: Invocation): AsyncGenerator<SubjectOpener> {
  const writing = await withSpelledWrites(invocation);
  const written = writtenFiles(writing.event);
  if (written.length > 0) yield* (await import("./before_write.ts")).aboutToBeWritten(writing);
  if (!hasAction(invocation.event, "shell")) return;
  const { changes } = (await import("../call/script.ts")).scriptOf(invocation.event);
  if (changes.length === 0) return;
  const made = (await (await import("../call/new_paths.ts")).filesMadeBy(invocation, changes))
    .filter((one) => !written.some(({ root, path }) => root === one.root && path === one.path));
  if (made.length === 0) return;
  yield* (await import("./before_write.ts")).inEachRoot(invocation, made, "path");
}

/** Whether the user has parked the hooks that would judge this event. */
export function isResting(invocation: Invocation): boolean {
  const { phase } = invocation.event;
  if (phase === "before" || phase === "after") return isGroupParked(invocation, "tools");
  return phase === "stop" && isGroupParked(invocation, "stop");
}
