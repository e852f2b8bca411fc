// Where an event's tool writes. Unlike `writes.ts`, this reads no file.

import { AcdslError } from "../../core/error.ts";
import { type Event, hasAction } from "../../core/event.ts";
import { LIMITS } from "../../core/limits.ts";
import { realPath, visibleLstat } from "../../host/files.ts";
import { resolve } from "../../host/paths.ts";
import { type Invocation, locateGoverned } from "../invocation.ts";
import type { Located } from "../plan/governing.ts";
import { findStart } from "../turn/started.ts";

/** A write through a symlink changes the file at its other end. */
export function writeTarget(cwd: string, path: string): string {
  const location = resolve(cwd, path);
  if (location.length > LIMITS.pathLength) {
    throw new AcdslError("The path is too long to be a file's");
  }
  if (!visibleLstat(location)?.isSymlink) return location;
  return realPath(resolve(`${location}/..`, Deno.readLinkSync(location)));
}

const written = new WeakMap<Event, string[]>();

/** Absolute, with symlinks resolved. */
export function writtenPaths(event: Event): string[] {
  return written.getOrInsertComputed(
    event,
    ({ cwd, actions }) =>
      actions.flatMap((action) =>
        action.kind === "write" ? realPath(writeTarget(cwd, action.path)) : []
      ),
  );
}

/** Those that lie in a root that has been set up. A tool that failed has written none. */
export function writtenFiles(event: Event): Located[] {
  return event.failed
    ? []
    : writtenPaths(event).flatMap((path) => locateGoverned(event, path) ?? []);
}

const writing = new WeakMap<Event, Promise<Event>>();

/** The same call, with a tool's write for each file whose text its commands spell out. */
export async function withSpelledWrites<Call extends Invocation>(call: Call): Promise<Call> {
  if (!hasAction(call.event, "shell")) return call;
  return { ...call, event: await writing.getOrInsertComputed(call.event, () => spell(call)) };
}

async function spell({ event, client }: Invocation): Promise<Event> {
  const { scriptOf } = await import("./script.ts");
  const spellsText = scriptOf(event).changes.some(({ kind, text, partOfText, operation }) =>
    text || partOfText || (kind === "edit" && operation.stdin?.known)
  );
  if (!spellsText) return event;
  // Afterwards the agent may report the folder that the command moved to.
  const cwd = event.phase === "after" && client && findStart({ client, event })?.cwd || event.cwd;
  const { changes, operations } = scriptOf(cwd === event.cwd ? event : { ...event, cwd });
  const { patchedWrites, spelledWrites } = await import("./spelled_writes.ts");
  const writes = [...spelledWrites(changes), ...patchedWrites(operations)];
  return { ...event, actions: [...event.actions, ...writes] };
}
