// The command line's output: results go to stdout, and everything else to stderr.

import type { AcdslError } from "../src/core/error.ts";
import type { Progress } from "../src/engine/files/scanner.ts";
import { writeAll } from "../src/host/stdio.ts";
import { every } from "../src/host/timer.ts";
import { coloured, errorLines, type Paint, plain, table } from "../src/report/text.ts";
import { redact } from "../src/syntax/secrets.ts";

function isScreen(stream: typeof Deno.stdout): boolean {
  return stream.isTerminal() && Deno.env.get("TERM") !== "dumb";
}

function paintFor(stream: typeof Deno.stdout): Paint {
  return isScreen(stream) && !Deno.env.get("NO_COLOR") ? coloured : plain;
}

export const paint: Paint = paintFor(Deno.stdout);
const paintNote = paintFor(Deno.stderr);

const CLEAR_LINE = "\r\x1b[K";
let progressShown = false;

function write(stream: typeof Deno.stdout, lines: string | string[]): void {
  if (progressShown) writeAll(Deno.stderr, CLEAR_LINE);
  progressShown = false;
  const all = [lines].flat();
  if (all.length > 0) writeAll(stream, `${all.join("\n")}\n`);
}

/** The lines are written as they are: pass users' text through `paint` first. */
export function print(lines: string | string[]): void {
  write(Deno.stdout, lines);
}

/** One line for each record. */
export function printJson(records: unknown[]): void {
  print(records.map((record) => JSON.stringify(record)));
}

export function printTable(heading: string[], rows: string[][]): void {
  print(table([heading, ...rows], paint));
}

export function note(text: string): void {
  write(Deno.stderr, paintNote(`acdsl: ${redact(text)}`));
}

export function warn(text: string): void {
  write(Deno.stderr, `acdsl: ${paintNote("warning", "yellow")}: ${paintNote(redact(text))}`);
}

/** An error may quote a line of a file, or what a program printed. */
export function printError(error: AcdslError): void {
  write(Deno.stderr, errorLines(error, (text, colour) => paintNote(redact(text), colour)));
}

/** A screen gets one line, redrawn. A log gets a line now and then, so that it does not look hung. */
const PROGRESS_MS = isScreen(Deno.stderr)
  ? { after: 1000, every: 100 }
  : { after: 10_000, every: 10_000 };
let nextProgress = PROGRESS_MS.after;
let latest = "";

function showProgress(): void {
  const now = performance.now();
  if (now < nextProgress) return;
  nextProgress = now + PROGRESS_MS.every;
  if (!isScreen(Deno.stderr)) return note(latest);
  writeAll(Deno.stderr, CLEAR_LINE + paintNote(`${latest}, ${Math.floor(now / 1000)} s`, "dim"));
  progressShown = true;
}

let stopTimer: (() => void) | undefined;

export const progress: Progress = (task, done, total) => {
  latest = `${task}: ${done} of ${total}`;
  // The timer covers the wait for one slow verifier.
  stopTimer ??= every(250, showProgress);
  showProgress();
};

export function endProgress(): void {
  stopTimer?.();
  print([]); // Clears the line.
}
