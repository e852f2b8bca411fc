// Ships a target its slice of the rules, with all that it takes to run them.

import { messageOf } from "../core/error.ts";
import { MANIFEST_FILE } from "../core/layout.ts";
import { didYouMean } from "../core/suggest.ts";
import { clip } from "../core/text.ts";
import { lockForEdit } from "../host/edit_lock.ts";
import { ignoredAmong } from "../host/git.ts";
import type { Runtime } from "./installed_runtime.ts";
import { bootstrapFiles } from "./launchers.ts";
import { findPlatform } from "./platforms.ts";
import { runtimeToShip } from "./runtime.ts";
import { cutSlice, reaches, type RuleOutcome } from "./slice.ts";
import { SourceRepo } from "./source.ts";
import { type FileChange, planSync, sync, type SyncPlan } from "./sync.ts";
import { locateTarget, TargetRepo } from "./target.ts";
import { ATTRIBUTES_FILE, markForCommit } from "./through_git.ts";
import type { StepListener } from "./transaction.ts";

export interface DistOptions {
  /** The name that rules give in `reach`. */
  target: string;
  /** The target's folder. */
  dest: string;
  /** Ships task rules too. */
  task?: boolean;
  /** Works out the shipment, and changes nothing in the target. */
  dryRun?: boolean;
  /** Such as `darwin-arm64`. By default, the one that this runs on. */
  platform?: string;
  /** Ships executables made by `deno compile` in place of the portable bundle. */
  compile?: boolean;
  /** Also ships the platform's programs as files to commit, for clones with no network. */
  vendor?: boolean;
}

export interface Shipment {
  root: string;
  /** Each rule that reaches the target, or that did at the last sync. */
  rules: RuleOutcome[];
  /** The files in which the target differs from the source. */
  files: FileChange[];
  /** Whether the runtime is written. */
  runtime: boolean;
  warnings: string[];
}

/** Sees a sync before anything is written, while the target is locked. It may throw to stop it. */
export type SyncReviewer = (
  shipment: Shipment,
  plan: SyncPlan,
  target: TargetRepo,
) => Promise<void>;

export async function dist(
  root: string,
  options: DistOptions,
  seams: { runtime?: Runtime; onStep?: StepListener; review?: SyncReviewer } = {},
): Promise<Shipment> {
  const { target: name, compile, dryRun, vendor } = options;
  const platform = findPlatform(options.platform);
  const dest = locateTarget(options.dest, root);
  const source = await SourceRepo.open(root);
  // Vendored programs are for clones. This checkout, to which hooks may be linked, must still run.
  const runsOn = vendor ? undefined : platform.name;
  const runtime = seams.runtime ?? await runtimeToShip({ platform: runsOn, compile });

  using _lock = await lockForEdit(dest);
  const target = await TargetRepo.open(dest);
  const foreign = platform.target === Deno.build.target ? undefined : platform.name;
  const slice = await cutSlice(source, target, { ...options, platform: foreign });
  const rules = [...slice.shipped, ...target.ownRules];
  const bootstrap = await bootstrapFiles(target, runtime, rules, vendor ? platform : undefined);
  const files = new Map([...slice.files, ...bootstrap]);
  const plan = await planSync(target, source.name, { ...slice, files }, runtime);
  const shipped = [...plan.manifest.files.keys()];
  const ignored = [...await ignoredAmong(dest, [...shipped, MANIFEST_FILE, ATTRIBUTES_FILE])];
  const shipment = {
    root: dest,
    rules: slice.outcomes,
    files: plan.changes,
    runtime: plan.needsRuntime,
    warnings: [...aboutNames(source, target, name), ...aboutIgnored(ignored)],
  };
  await seams.review?.(shipment, plan, target);
  if (dryRun) return shipment;

  await sync(target, plan, seams.onStep);
  const executables = shipped.filter((path) => files.get(path)?.executable);
  await markForCommit(dest, ignored, executables).catch((error) =>
    shipment.warnings.push(`a clone may lack files or their modes: ${messageOf(error)}`)
  );
  return shipment;
}

function* aboutNames(
  source: SourceRepo,
  { manifest }: TargetRepo,
  name: string,
): Generator<string> {
  if (manifest.source && manifest.source !== source.name) {
    yield `the last sync came from ${manifest.source}, whose rules this one replaces`;
  }
  const named = source.workspace.plan.rules.filter(({ reach }) =>
    !/^(global|none)$/.test(reach[0])
  );
  const hint = didYouMean(name, named.flatMap(({ reach }) => reach));
  if (hint && !named.some((rule) => reaches(rule, name))) {
    yield `no rule names ${name} in its reach. ${hint}`;
  }
}

function* aboutIgnored(ignored: string[]): Generator<string> {
  if (ignored.length === 0) return;
  yield `the target's git ignores ${
    clip(ignored.join(", "), 300)
  }. A clone needs them, so a sync ` +
    "marks them with `git add -f -N`";
}
