// Finds a tree's rules: in its rule files, and in the comments of every other file.

import { type Declaration, findDeclarations, MARKER_SPELLINGS } from "../../config/markers.ts";
import { NO_PLAN, type Plan } from "../../config/plan.ts";
import type { Fingerprints } from "../../config/plan_cache.ts";
import { buildPlan, ruleProblem } from "../../config/rule_lines.ts";
import { toAcdslError } from "../../core/error.ts";
import { compareText, type Finding } from "../../core/finding.ts";
import { isRuleFile, WAIVER_WORD } from "../../core/layout.ts";
import { unixLines } from "../../core/text.ts";
import { fingerprint, fingerprintOf, readConfig } from "../../host/files.ts";
import type { Tree } from "../../host/tree.ts";
import { commentSyntax } from "../../syntax/comments.ts";
import { findBlocks, PROJECTION_TAG } from "../../syntax/projection.ts";
import { findWaivers, type Waiver } from "../../syntax/waivers.ts";
import type { Job, Scanner } from "../files/scanner.ts";

export interface Discovery {
  plan: Plan;
  /** The files that the plan was read from. */
  sources: Fingerprints;
  /** The files that hold a projection block. */
  projected: string[];
  /** The `acdsl-ignore` comments of each file that has any. */
  waivers: [path: string, Waiver[]][];
  /** The files that may hold inline rules, and could not be read. */
  unsearched: string[];
}

interface Marks {
  declarations: Declaration[];
  fingerprint: number;
  projected: boolean;
  waivers: Waiver[];
}

/** These have comments too, though none in which a rule can be declared. */
const ALSO_COMMENTED = /\.(?:css|php|astro|mdx|jsonc|ini|cfg|conf|erb|j2|clj|erl|ml|tex|vim)$/i;

const MARKS: Job<Marks> = {
  key: "marks",
  wants: (path) => commentSyntax(path) !== undefined || ALSO_COMMENTED.test(path),
  needles: { texts: [...MARKER_SPELLINGS, PROJECTION_TAG, WAIVER_WORD] },
  inspect: (sources) =>
    sources.map(({ path, text, bytes }) => {
      const declarations = findDeclarations(path, text);
      const projected = findBlocks(path, text).length > 0;
      const waivers = findWaivers(path, unixLines(text)).filter((one) => !one.isGuardIgnore);
      if (declarations.length + waivers.length === 0 && !projected) return undefined;
      return { declarations, projected, waivers, fingerprint: fingerprintOf(bytes) };
    }),
};

/**
 * Inline rules take a pass over the files. `jobsFor` names the work that the rules of the rule
 * files will need, so that it shares that pass.
 */
export async function discover(
  tree: Tree,
  scanner: Scanner,
  jobsFor?: (plan: Plan) => Promise<Job<unknown>[]>,
): Promise<Discovery> {
  const declared: [string, Declaration[]][] = [];
  const sources: Fingerprints = [];
  const unreadable: Finding[] = [];
  for (const { path } of tree.files.filter(({ path }) => isRuleFile(path))) {
    sources.push([path, fingerprint(tree.locate(path))]);
    try {
      declared.push([path, findDeclarations(path, readConfig(tree.locate(path), path) ?? "")]);
    } catch (error) {
      unreadable.push(ruleProblem({ file: path }, toAcdslError(error)));
    }
  }

  await scanner.prefetch([MARKS, ...await jobsFor?.(buildPlan(declared)) ?? []]);
  const scan = await scanner.scan(MARKS);
  const marked = [...scan.results].sort(([a], [b]) => compareText(a, b));
  for (const [path, marks] of marked.filter(([, { declarations }]) => declarations.length > 0)) {
    declared.push([path, marks.declarations]);
    sources.push([path, marks.fingerprint]);
  }

  const { rules, problems } = buildPlan(declared);
  return {
    plan: { ...NO_PLAN, root: tree.root, rules, problems: [...unreadable, ...problems] },
    sources,
    projected: marked.filter(([, marks]) => marks.projected).map(([path]) => path),
    waivers: marked.map(([path, { waivers }]) => [path, waivers]),
    unsearched: [
      ...scan.errors.flatMap(({ at }) => at?.file ?? []),
      ...(tree.unseen ?? []).flatMap(({ path, cause }) =>
        (cause === "sparse" && commentSyntax(path)) || path.endsWith("/") ? path : []
      ),
    ],
  };
}
