// Brings a target's files into line with a slice. While they are mixed, the target is never clean.

import { compareText } from "../core/finding.ts";
import { sha256 } from "../core/hash.ts";
import { MANIFEST_FILE, REGISTRY_FILE, UNFINISHED_SYNC_ID } from "../core/layout.ts";
import { decode } from "../core/text.ts";
import { installRuntime, isCurrent, leftovers, type Runtime } from "./installed_runtime.ts";
import { type Manifest, manifestParcel } from "./manifest.ts";
import { type Parcel, parcelOfJson, parcelOfText, type Parcels } from "./parcel.ts";
import { digestOfEntry, withEntries } from "./shared_registry.ts";
import type { Slice } from "./slice.ts";
import type { TargetRepo } from "./target.ts";
import { ATTRIBUTES_FILE, withAttributes } from "./through_git.ts";
import { type StepListener, Transaction } from "./transaction.ts";

export interface FileChange {
  path: string;
  action: "add" | "update" | "remove" | "keep";
  /** Why a file is kept, though the source's differs or is gone. */
  reason?: string;
}

export interface SyncPlan {
  files: Parcels;
  changes: FileChange[];
  /** The manifest as it will be after the sync. */
  manifest: Manifest;
  runtime: Runtime;
  needsRuntime: boolean;
}

const KEPT = { own: "it is the target's own", edited: "it has been edited since it was synced" };

export async function planSync(
  target: TargetRepo,
  source: string,
  slice: Pick<Slice, "files" | "entries">,
  runtime: Runtime,
): Promise<SyncPlan> {
  const files = new Map(slice.files);
  const before = new Map(target.manifest.files);
  if (target.sharedRegistry) before.delete(REGISTRY_FILE);
  else files.set(REGISTRY_FILE, parcelOfJson(Object.fromEntries(slice.entries)));

  const manifest: Manifest = { source, files: new Map(), entries: new Map() };
  const after = manifest.files;
  const changes: FileChange[] = [];
  for (const path of new Set([...files.keys(), ...before.keys()])) {
    const [parcel, state] = [files.get(path), await target.syncState(path)];
    if (parcel && await target.holds(path, parcel)) {
      if (state !== "own") after.set(path, [await sha256(parcel.bytes)]);
    } else if (state === "own" || state === "edited") {
      changes.push({ path, action: "keep", reason: KEPT[state] });
      if (parcel && state === "edited") after.set(path, before.get(path)!);
    } else if (parcel) {
      target.requireRealParents(path);
      changes.push({ path, action: state === "absent" ? "add" : "update" });
      after.set(path, [await sha256(parcel.bytes)]);
    } else if (state === "synced") {
      changes.push({ path, action: "remove" });
    }
  }
  for (const [name, entry] of slice.entries) {
    manifest.entries.set(name, [await digestOfEntry(entry)]);
  }
  const kept = new Set(changes.filter(({ action }) => action === "keep").map(({ path }) => path));
  const delivered = new Map([...slice.files].filter(([path]) => !kept.has(path)));
  for (const [path, parcel] of sharedFiles(target, { ...slice, files: delivered })) {
    files.set(path, parcel);
    changes.push({ path, action: await target.syncState(path) === "absent" ? "add" : "update" });
  }
  changes.sort((a, b) => compareText(a.path, b.path));
  return { files, changes, manifest, runtime, needsRuntime: !await isCurrent(target, runtime) };
}

type Write = [path: string, parcel: Parcel];

/** The target's own files that must take lines of ours. The manifest does not list them. */
function* sharedFiles(
  target: TargetRepo,
  { files, entries }: Pick<Slice, "files" | "entries">,
): Generator<Write> {
  const attributes = withAttributes(target.root, files);
  if (attributes) yield [ATTRIBUTES_FILE, attributes];
  if (!target.sharedRegistry) return;
  const before = target.read(REGISTRY_FILE) ?? "";
  const after = withEntries(before, target.sharedRegistry.synced, entries);
  if (after !== before) yield [REGISTRY_FILE, parcelOfText(after)];
}

export async function sync(
  target: TargetRepo,
  plan: SyncPlan,
  onStep?: StepListener,
): Promise<void> {
  const { files, changes, manifest, runtime } = plan;
  const { ruleFile } = target;
  const due = changes.filter(({ action }) => action !== "keep");
  const stale = leftovers(target, runtime);
  const change = new Transaction(target.root, onStep);
  await change.run(async () => {
    change.hideRuntimeFolder();
    if (plan.needsRuntime) await installRuntime(target, runtime, change);
    if (due.length > 0) {
      const unfinished = unfinishedRules(target);
      change.write(MANIFEST_FILE, await manifestDuring(target, manifest, unfinished));
      change.write(ruleFile, unfinished);
      for (const { path, action } of due.filter(({ path }) => path !== ruleFile)) {
        if (action === "remove") change.remove(path);
        else change.write(path, files.get(path)!);
      }
      change.write(ruleFile, files.get(ruleFile)!);
    }
    const record = manifestParcel(manifest);
    const recorded = target.read(MANIFEST_FILE)?.replaceAll("\r", "");
    if (due.length > 0 || recorded !== decode(record.bytes)) change.write(MANIFEST_FILE, record);
    for (const path of stale) change.remove(path);
  });
}

/**
 * The old rules, and a line that does not load. An old rule with a new verifier may pass what both
 * versions would fail, and such a line is reported by every check, however narrow, and by the hooks.
 */
function unfinishedRules(target: TargetRepo): Parcel {
  const rules = target.read(target.ruleFile) ?? "# synced from elsewhere by acdsl dist.\n";
  const line = `//acdsl:${UNFINISHED_SYNC_ID} unfinished-sync anchor="." projected="false" ` +
    'why="Run acdsl dist again"\n';
  return parcelOfText(rules.includes(`//acdsl:${UNFINISHED_SYNC_ID} `) ? rules : rules + line);
}

/** Old and new digests together, so that after a kill nothing is taken for the user's edit. */
async function manifestDuring(
  target: TargetRepo,
  next: Manifest,
  unfinished: Parcel,
): Promise<Parcel> {
  const merged = (...all: Map<string, string[]>[]): Map<string, string[]> => {
    const digests = new Map<string, string[]>();
    for (const [name, some] of all.flatMap((one) => [...one])) {
      digests.set(name, [...new Set([...digests.get(name) ?? [], ...some])]);
    }
    return digests;
  };
  const rules = new Map([[target.ruleFile, [await sha256(unfinished.bytes)]]]);
  return manifestParcel({
    source: next.source,
    files: merged(target.manifest.files, next.files, rules),
    entries: merged(target.manifest.entries, next.entries),
  });
}
