// One pass through the pipeline: the event, who it is for, and what every stage may look up.

import { type CachedPlan, readCachedPlan } from "../config/plan_cache.ts";
import { memoized } from "../core/concurrency.ts";
import type { Event, Phase } from "../core/event.ts";
import { realPath } from "../host/files.ts";
import { resolve } from "../host/paths.ts";
import { findRoot, hasRegistry } from "../host/root.ts";
import { type HookGroup, parkedGroups } from "../ledger/parking.ts";
import type { Session } from "../ledger/session.ts";
import type { Catalog } from "./catalog.ts";
import { locate, type Located } from "./plan/governing.ts";

/**
 * What runs without the user's trust. For an agent, `nothing`. A command that a person types runs
 * the repository's `code`, and one that stands in for no hook takes `everything` as it is written.
 */
export type AssumedTrust = "nothing" | "code" | "everything";

export interface Invocation {
  catalog: Catalog;
  event: Event;
  trust: AssumedTrust;
  /** Absent when no hook fired, and then nothing is remembered or logged. */
  client?: Client;
  /** When the hook began, on `performance.now()`. Without it, there is no time limit. */
  startedAt?: number;
  /** A root's rule lines, from the cache while that is current. */
  linesOf(root: string): Promise<CachedPlan>;
}

/** The agent whose hook fired: what can be said to it, and when. */
export interface Client {
  /** For the record, and to look up which instructions it loads. */
  name: string;
  session: Session;
  hears: Phase[];
  canBeSentBack: boolean;
  /** Each rule is sent once to each context, and not on every read. */
  once?: boolean;
  hidesCompaction?: boolean;
  hidesSubagents?: boolean;
  bareSubagents?: RegExp;
  /** A tool that could not be judged is refused. */
  failClosed?: boolean;
  /** The Read hook only ever adds context. */
  neverRefuses?: boolean;
}

export type HookInvocation = Invocation & { client: Client };

export function invoke(
  catalog: Catalog,
  event: Event,
  trust: AssumedTrust = "nothing",
): Invocation {
  const linesOf = memoized(async (root: string) =>
    readCachedPlan(root) ??
      (await (await import("./plan/workspace.ts")).openWorkspace(catalog, root)).cached
  );
  return { catalog, event, trust, linesOf };
}

/** Whether text that blocks nothing reaches the model now. */
export function isHeard({ event, client }: Pick<Invocation, "event" | "client">): boolean {
  return client?.hears.includes(event.opensContext ? "start" : event.phase) ?? false;
}

/** Whether the user has parked these hooks in the repository that the agent works in. */
export function isGroupParked({ event, client }: Invocation, group: HookGroup): boolean {
  const root = (): string | undefined => findRoot(realPath(event.cwd));
  return client !== undefined && parkedGroups(client.name, root).includes(group);
}

/** Most stages ask about the same few paths, and each answer costs a walk up the folders. */
const located = new WeakMap<Event, Map<string, Located | undefined>>();

/** A path of the event, if it lies in a root that has been set up. */
export function locateGoverned(event: Event, path: string): Located | undefined {
  const known = located.getOrInsertComputed(event, () => new Map());
  return known.getOrInsertComputed(resolve(event.cwd, path), (location) => {
    const file = locate(location);
    return file && hasRegistry(file.root) ? file : undefined;
  });
}

/** A plan that does not load is reported where its rules would run. */
export async function watchListOf({ linesOf }: Invocation, folder: string): Promise<string[]> {
  return hasRegistry(folder) ? await linesOf(folder).then(({ watched }) => watched, () => []) : [];
}
