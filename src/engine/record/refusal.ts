// Writes down why a hook refused or asked, whichever kind of rule was the cause.

import { ACTION_CLASSES } from "../../core/action_classes.ts";
import type { Decision } from "../../core/decision.ts";
import type { Event } from "../../core/event.ts";
import { type Finding, formatPlace, gravestFirst, isBlocking } from "../../core/finding.ts";
import { FAILURE_ID } from "../../core/layout.ts";
import { clip } from "../../core/text.ts";
import { realPath, unlessFailing } from "../../host/files.ts";
import { dirname, isAbsolute, resolve } from "../../host/paths.ts";
import { repositoryOf } from "../../host/repository.ts";
import { findRoot } from "../../host/root.ts";
import { withoutOutput } from "../../ledger/hook_health.ts";
import { logRecord } from "../../ledger/journal.ts";
import { type Refusal, type RefusalReason, refusalsPath } from "../../ledger/refusals.ts";
import { redact } from "../../syntax/secrets.ts";

const KEPT = { rules: 50, places: 5, folders: 20, characters: 600 };

export function logRefusal(agent: string, event: Event, { verdict, findings }: Decision): void {
  const { cwd, phase, session, tool } = event;
  // Only a call can be put to the user, so at a stop only errors stand in the way.
  const standing = gravestFirst(findings).filter(({ severity }) =>
    phase === "before" ? isBlocking(severity) : severity === "error"
  );
  const root = rootAt(cwd);
  const repo = root && repositoryOf(root);
  const otherRepos = repositoriesOf(event, standing).filter((other) => other !== repo);
  logRecord<Omit<Refusal, "ts">>(refusalsPath(), {
    answer: verdict === "ask" ? "ask" : "refuse",
    ...{ root, repo, agent, session, phase, tool },
    ...otherRepos.length > 0 && { otherRepos },
    reasons: Map.groupBy(standing, ({ id, approval }) => `${id} ${approval}`).values()
      .take(KEPT.rules).map(reasonOf).toArray(),
  });
}

function rootAt(folder: string): string | undefined {
  return unlessFailing(() => findRoot(realPath(resolve(Deno.cwd(), folder))));
}

function repositoriesOf({ cwd, actions }: Event, findings: Finding[]): string[] {
  const folders = new Set([
    ...actions.flatMap((action) => "path" in action ? dirname(resolve(cwd, action.path)) : []),
    ...findings.flatMap(({ folder, place: { file } }) =>
      folder ?? (isAbsolute(file) ? dirname(file) : [])
    ),
  ]);
  const roots = [...folders].slice(0, KEPT.folders).flatMap((folder) => rootAt(folder) ?? []);
  return [...new Set(roots.map(repositoryOf))];
}

function reasonOf(findings: Finding[]): RefusalReason {
  const [{ id, approval = "", verifier, why, message }] = findings;
  const places = new Set<string>();
  for (const { place } of findings) {
    if (place.file && places.add(formatPlace(place)).size === KEPT.places) break;
  }
  return {
    id,
    class: Object.hasOwn(ACTION_CLASSES, approval) ? approval : verifier,
    why: clip(redact(id === FAILURE_ID ? withoutOutput(message) : why), KEPT.characters),
    count: findings.length,
    places: [...places].map(redact),
  };
}
