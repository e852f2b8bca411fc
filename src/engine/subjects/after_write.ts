// The files that a tool has just written, for the linters that govern them.

import { ignoredAmong } from "../../host/git.ts";
import { partOfTree } from "../../host/overlay.ts";
import { within } from "../../host/paths.ts";
import { findWorkTree } from "../../host/root.ts";
import type { Scratch } from "../../host/scratch.ts";
import { BUDGET_MS, deadlineIn } from "../deadline.ts";
import { branchBase } from "../files/base.ts";
import { FileChecks } from "../files/checks.ts";
import type { HookInvocation } from "../invocation.ts";
import { bindCached } from "../plan/bind.ts";
import { planForLines } from "../plan/layers.ts";
import type { Subject } from "../subject.ts";
import { earlierContents, touchedFiles } from "../turn/touched.ts";
import type { WrittenInRoot } from "./due_after_write.ts";

export async function justWritten(
  invocation: HookInvocation,
  { root, paths, triggers, due }: WrittenInRoot,
  scratch: Scratch,
): Promise<Subject> {
  const { catalog } = invocation;
  const lines = await invocation.linesOf(root);
  const rules = await bindCached(catalog, root, lines.rules);
  const top = findWorkTree(root)!;
  const ignored = await ignoredAmong(root, paths);
  const only = paths.filter((path) => !ignored.has(path)).map((path) =>
    within(top, `${root}/${path}`)!
  );
  const touched = await touchedFiles(invocation, top, { only });
  const earlier = earlierContents(
    new Map(touched.map((file) => [within(root, file.location)!, file])),
  );
  return {
    plan: await planForLines(catalog, root, rules),
    triggers,
    only: (rule) => due.some(({ id }) => id === rule.id),
    files: FileChecks.ofChange({
      tree: partOfTree(root, [...earlier[0].keys()]),
      earlier,
      base: branchBase(root),
      rules,
      scratch,
      deadline: deadlineIn(BUDGET_MS.after),
      mayWait: true,
    }),
  };
}
