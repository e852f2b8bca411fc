// Which rule lines are due once a tool has written. After most writes none is, and nothing more loads.

import type { Trigger } from "../../core/call.ts";
import type { Rule } from "../../core/rule.ts";
import { writtenFiles } from "../call/written_paths.ts";
import { type HookInvocation, isHeard } from "../invocation.ts";
import { governingAny } from "../plan/governing.ts";
import { unforeseenFact } from "../turn/memory.ts";
import { learnRules } from "./new_rules.ts";

export interface WrittenInRoot {
  root: string;
  paths: string[];
  triggers: Trigger[];
  due: Rule[];
}

/** Where the result could not be foreseen, the rules that come before a write see it too. */
export async function dueAfterWrite(hook: HookInvocation, root: string): Promise<WrittenInRoot> {
  const paths = writtenFiles(hook.event).flatMap((file) => file.root === root ? file.path : []);
  const isUnseen = paths.some((path) => hook.client.session.has(unforeseenFact(`${root}/${path}`)));
  const triggers: Trigger[] = isUnseen ? ["written", "write"] : ["written"];
  const due = (await governingAny((await hook.linesOf(root)).rules, paths))
    .filter(({ on }) => triggers.some((trigger) => on.includes(trigger)));
  return { root, paths, triggers, due };
}

export function rootsWritten({ event }: HookInvocation): Set<string> {
  return new Set(writtenFiles(event).map(({ root }) => root));
}

/** Whether one of the due lines would start a trusted repository's verifier. */
export async function runsCodeAfterWrite(hook: HookInvocation): Promise<boolean> {
  if (!isHeard(hook) || rootsWritten(hook).size === 0) return false;
  await learnRules(hook);
  for (const root of rootsWritten(hook)) {
    const due = (await dueAfterWrite(hook, root)).due.filter(({ on }) => on.includes("written"));
    if (due.length === 0) continue;
    const { startsTrustedCode } = await import("../plan/trust.ts");
    const isDue = (rule: Rule): boolean => due.some(({ id }) => id === rule.id);
    const { rules } = await hook.linesOf(root);
    if (await startsTrustedCode(hook.catalog, root, rules, isDue)) return true;
  }
  return false;
}
