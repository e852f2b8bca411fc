// The guard hook: every moment of an agent's work. It always exits 0; a refusal is in its answer.

import { parseHookOptions } from "../src/agents/hook_options.ts";
import { respond } from "../src/agents/respond.ts";
import type { Decision } from "../src/core/decision.ts";
import { bestEffort } from "../src/core/error.ts";
import { withSpelledWrites } from "../src/engine/call/written_paths.ts";
import type { HookInvocation } from "../src/engine/invocation.ts";
import { answerEvent } from "../src/engine/record/record.ts";
import { checkpointCodeCache } from "../src/host/code_cache.ts";
import { stat, unlessFailing } from "../src/host/files.ts";
import { resolve } from "../src/host/paths.ts";
import { dropLauncherSettings, isConfined } from "../src/host/permissions.ts";
import { exitWhenIdle, printResponse, readPayload } from "./stdio.ts";
import { runsTrustedCode } from "./trusted_code.ts";

// No stack is ever shown, and each file that is looked for in vain would cost one.
Error.stackTraceLimit = 0;

const WORKER = "acdsl-guard";
const LARGE_BYTES = 128 * 1024;

/** Whether a tool that is about to run brings much text, or changes a file that holds much. */
async function isLarge(hook: HookInvocation): Promise<boolean> {
  if (hook.event.phase !== "before") return false;
  let bytes = JSON.stringify(hook.event.actions).length;
  if (bytes > LARGE_BYTES) return true;
  const { event: { actions, cwd } } = await withSpelledWrites(hook).catch(() => hook);
  for (const action of actions.filter((action) => action.kind === "write")) {
    bytes += unlessFailing(() => stat(resolve(cwd, action.from ?? action.path))?.size) ?? 0;
  }
  return bytes > LARGE_BYTES;
}

/**
 * The hook starts confined, and hands over an event that runs trusted code. Where it starts wide,
 * for that event or for want of a shell, it keeps its grants only if it finds such code itself.
 */
async function workerFor(hook: HookInvocation, payload: unknown): Promise<Worker | undefined> {
  const needsGrants = await runsTrustedCode(hook);
  if (!isConfined()) {
    const { hasTrustedCustomRules, startConfined, takeOver } = await import("./grants.ts");
    takeOver();
    if (!needsGrants && !await hasTrustedCustomRules(hook)) {
      return startConfined("guard", import.meta.url, WORKER);
    }
  } else if (needsGrants) await (await import("./grants.ts")).handOver(payload);
  if (await isLarge(hook)) return new Worker(import.meta.url, { type: "module", name: WORKER });
}

async function main(): Promise<void> {
  dropLauncherSettings();
  exitWhenIdle();
  const options = parseHookOptions(Deno.args);
  let payload: unknown;
  let worker: Worker | undefined;
  /** The failures that a worker has logged and told of already. */
  let logged: string[] = [];
  const response = await respond({
    payload: () => payload = readPayload(),
    options,
    async answer(hook): Promise<Decision> {
      worker = await workerFor(hook, payload);
      if (!worker) return await answerEvent(hook);
      const work = await (await import("./worker.ts")).answerIn(worker, hook, { payload, options });
      logged = work.logged;
      return work.decision;
    },
  });
  printResponse(response);
  if (options.diagnosticBundle) {
    (await import("./diagnostics.ts")).writeBundle(options, payload, response, logged);
  }
  // A step that ran out of time may still be waiting, and an agent reads no answer until we exit.
  if (logged.length + response.decision.failures.length > 0) Deno.exit(0);
  await bestEffort(checkpointCodeCache);
  if (worker) Deno.exit(0);
}

if (self.name === WORKER) {
  const scope = self as unknown as Worker;
  scope.onmessage = async ({ data }) =>
    scope.postMessage(await (await import("./worker.ts")).work(data));
} else main().catch(() => {});
