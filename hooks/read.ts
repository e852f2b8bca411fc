// The Read hook: a file was opened, so answer with its rules. It never fails and never blocks.

import { parseHookOptions } from "../src/agents/hook_options.ts";
import { respond } from "../src/agents/respond.ts";
import { answerRead } from "../src/engine/delivery.ts";
import { exitWhenIdle, printResponse, readPayload } from "./stdio.ts";

exitWhenIdle();

export default respond({
  payload: readPayload,
  options: { ...parseHookOptions(Deno.args), neverRefuses: true },
  defaults: { phase: "after", tool: "Read" },
  answer: answerRead,
}).then((response) => {
  // With no file named, nothing went undelivered, so the agent has nothing to show.
  const named = response.invocation?.event.actions.length;
  printResponse(named ? response : { ...response, answer: undefined });
}).catch(() => {});
