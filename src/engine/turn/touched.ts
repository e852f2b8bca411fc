// The files that an agent changed in its turn, and what they held without its work.

import type { TouchedFile } from "../../core/call.ts";
import { memoized } from "../../core/concurrency.ts";
import { sameBytes } from "../../core/text.ts";
import { readBlobs } from "../../host/blobs.ts";
import { dirtyPaths } from "../../host/changes.ts";
import { stat, unlessFailing } from "../../host/files.ts";
import { ownWork } from "../../host/reflog.ts";
import type { Contents } from "../../host/overlay.ts";
import { within } from "../../host/paths.ts";
import { findWorkTree } from "../../host/root.ts";
import { type HookInvocation, locateGoverned } from "../invocation.ts";
import { WRITTEN } from "./memory.ts";
import {
  awaitedTrees,
  copyOf,
  isChecked,
  NO_FILE,
  snapshotOf,
  snapshots,
  stampOf,
} from "./snapshot.ts";

/** Enough for a rebase and a few merges in one turn. */
const MOST_SOURCES = 6;

interface GitAnswers {
  dirty(top: string): ReturnType<typeof dirtyPaths>;
  own: Map<string, ReturnType<typeof ownWork>>;
}

const answers = new WeakMap<HookInvocation, GitAnswers>();

/** Several subjects of a stop ask, and in a large work tree each answer takes a `git status`. */
function askedOnce(hook: HookInvocation): GitAnswers {
  return answers.getOrInsertComputed(hook, () => ({ dirty: memoized(dirtyPaths), own: new Map() }));
}

/**
 * A pull or a change of branch touches nothing by itself. `only` names the paths to ask about,
 * relative to `top`. With no snapshot, they are compared with HEAD. Versions are found for the
 * files that the gate checks, and for the first `all` files besides.
 */
export async function touchedFiles(
  hook: HookInvocation,
  top: string,
  { only, all = 0 }: { only?: string[]; all?: number } = {},
): Promise<TouchedFile[]> {
  const snapshot = await snapshotOf(hook.client.session, top);
  const [uncommitted, own] = await Promise.all([
    only ?? askedOnce(hook).dirty(top),
    snapshot && askedOnce(hook).own.getOrInsertComputed(top, () => ownWork(top, snapshot)),
  ]);
  const paths = new Set(
    only ?? [...uncommitted, ...own?.paths ?? [], ...snapshot?.dirty.keys() ?? []],
  );

  const wanted: string[] = [];
  for (const path of paths) {
    if (wanted.length < all || await isChecked(hook, `${top}/${path}`)) wanted.push(path);
  }
  const start = snapshot ? snapshot.head : "HEAD";
  const others = [...own?.foundations ?? [], snapshot?.stash].filter((commit) =>
    commit && commit !== start
  );
  const [atStart, ...elsewhere] = await Promise.all(
    [start, ...others.slice(0, MOST_SOURCES)].map(async (commit) =>
      new Map(commit ? await Array.fromAsync(readBlobs(top, commit, wanted)) : [])
    ),
  );

  return [...paths].flatMap((path): TouchedFile[] => {
    const location = `${top}/${path}`;
    const brought = elsewhere.map((blobs) => blobs.get(path));
    const stamp = snapshot?.dirty.get(path);
    if (stamp === undefined) {
      return [{ location, versions: [atStart.get(path), ...brought], wasDirty: false }];
    }
    const [copy, info] = [copyOf(snapshot!, path), stat(location)];
    const same = copy
      ? info?.size === copy.length &&
        unlessFailing(() => sameBytes(copy, Deno.readFileSync(location)))
      : stampOf(info) === stamp;
    const versions = copy || stamp === NO_FILE ? [copy, ...brought] : [];
    return same ? [] : [{ location, versions, wasDirty: true }];
  });
}

const turns = new WeakMap<HookInvocation, Promise<TouchedFile[]>>();

/** In every work tree. In one that has no snapshot, only what tools wrote is known to be the agent's. */
export function touchedInTurn(hook: HookInvocation): Promise<TouchedFile[]> {
  return turns.getOrInsertComputed(hook, async ({ client: { session }, event }) => {
    const watched = snapshots(session).map(({ top }) => top);
    for (const top of awaitedTrees(session).keys()) {
      if (!watched.includes(top) && await snapshotOf(session, top)) watched.push(top);
    }
    const written = Map.groupBy(new Set(session.list(WRITTEN)), (path) => findWorkTree(path));
    const touched: TouchedFile[][] = [];
    for (const top of watched) touched.push(await touchedFiles(hook, top));
    for (const [top, paths] of written) {
      if (!top || watched.includes(top) || !paths.some((path) => locateGoverned(event, path))) {
        continue;
      }
      touched.push(
        await touchedFiles(hook, top, { only: paths.map((path) => within(top, path)!) }),
      );
    }
    return touched.flat();
  });
}

/** These files of one work tree, with their earlier versions whether or not a rule line governs them. */
export async function withVersions(
  hook: HookInvocation,
  locations: string[],
): Promise<TouchedFile[]> {
  const top = locations[0] && findWorkTree(locations[0]);
  if (!top) return [];
  const only = locations.flatMap((location) => within(top, location) ?? []);
  return await touchedFiles(hook, top, { only, all: only.length });
}

/** The files, by root-relative path, as each of their versions has them. */
export function earlierContents(files: Map<string, TouchedFile>): Contents[] {
  const known = [...files].filter(([, { versions }]) => versions.length > 0);
  return (known[0]?.[1].versions ?? [undefined])
    .map((_, at) => new Map(known.map(([path, { versions }]) => [path, versions[at]])));
}
