// A hook's two ends: one payload on stdin, then at most one object on stdout and the exit.

import type { HookResponse } from "../src/agents/respond.ts";
import { AcdslError, TooLarge } from "../src/core/error.ts";
import { formatBytes, LIMITS } from "../src/core/limits.ts";
import { decode } from "../src/core/text.ts";
import { readStdin, writeAll } from "../src/host/stdio.ts";
import { noticeOf } from "../src/report/answer.ts";

export function readPayload(): unknown {
  const bytes = readStdin(LIMITS.payloadBytes);
  if (!bytes) {
    throw new TooLarge(`The payload is larger than ${formatBytes(LIMITS.payloadBytes)}`);
  }
  try {
    return JSON.parse(decode(bytes));
  } catch {
    // The parser's own message would quote the payload.
    throw new AcdslError("The payload is not JSON");
  }
}

/** Where a dialect has no place for a notice, it goes to stderr, which some agents show. */
export function printResponse({ answer, decision }: HookResponse): void {
  const notice = noticeOf(decision);
  if (answer) writeAll(Deno.stdout, `${JSON.stringify(answer)}\n`);
  if (notice && !Object.values(answer ?? {}).includes(notice)) writeAll(Deno.stderr, `${notice}\n`);
}

/**
 * An agent reads no answer until we exit, and Deno's own way out takes a millisecond longer. Exiting
 * any sooner would keep Deno from saving the code that it has just compiled.
 */
export function exitWhenIdle(): void {
  addEventListener("beforeunload", () => Deno.exit(0));
}
