// Writes under many syntax rules.

import { BUDGET_MS } from "../../src/engine/deadline.ts";
import { ACDSL, rule } from "../support/sandbox.ts";
import { configure, ENV, pathOf, repository, sourceText } from "./inputs.ts";
import { type Contender, race, ratio } from "./measure.ts";

/** A rule, a line that has its words but is no match, and a line that is one. */
const KINDS = [
  ["forbid-syntax", { pattern: "banned#($$$)" }, "keep(banned#);", "banned#(1);"],
  ["forbid-call", { pkg: "lib", func: "old#" }, "own.old#();", "lib.old#();"],
  ["forbid-syntax", { pattern: "$A.raw#($B)" }, "db.raw#();", "db.raw#(1);"],
  ["forbid-syntax", { pattern: "new Legacy#($$$)" }, "new Map(Legacy#);", "new Legacy#();"],
] as const;

function numbered(count: number) {
  return Array.from({ length: count }, (_, at) => {
    const kind = JSON.stringify(KINDS[at % KINDS.length]).replaceAll("#", String(at));
    const [verifier, fields, near, match] = JSON.parse(kind);
    return { line: rule(`SYNTAX-${at}`, verifier, { anchor: "\\.ts$", ...fields }), near, match };
  });
}

export async function syntax(): Promise<void> {
  const writing = (count: number, content: string, expect: RegExp): Contender => ({
    argv: [ACDSL, "hook", "guard"],
    // Each count has a repository of its own, and so its own cached plan.
    cwd: roots.get(count)!,
    env: ENV,
    expect,
    stdin: {
      hook_event_name: "PreToolUse",
      get session_id() {
        return crypto.randomUUID();
      },
      cwd: roots.get(count),
      tool_name: "Write",
      tool_input: { file_path: `${roots.get(count)}/${pathOf(0)}`, content },
    },
  });
  const roots = new Map([[1, await repository(101)], [40, await repository(102)], [
    1000,
    await repository(103),
  ]]);
  for (const [count, root] of roots) configure(root, numbered(count).map(({ line }) => line));

  // A file that lacks a rule's words is never parsed for it, so this one has those of every rule.
  const textFor = (count: number) =>
    `import lib from "lib";\n${sourceText(1, 200)}${
      numbered(count).map(({ near }) => near).join("\n")
    }\n`;
  // Each call is the first of its session, so it is told the file's rules.
  const passes = /^(?!.*(permissionDecision|systemMessage)).*SYNTAX-0/;
  const { one, forty } = await race(41, {
    one: writing(1, textFor(40), passes),
    forty: writing(40, textFor(40), passes),
  });
  ratio("A write, parsed for 40 syntax rules", forty, "for one rule", one, 1.3);

  const last = numbered(1000).at(-1)!.match;
  const { thousand } = await race(5, {
    thousand: writing(1000, textFor(1000) + last, /deny.*SYNTAX-999/),
  });
  ratio(
    "A write, parsed for 1,000 and refused",
    thousand,
    "the hook's deadline",
    BUDGET_MS.before,
    0.5,
  );
}
