// What the common calls of each entry point import dynamically, so that the build can keep it together.
// Leaving a module out costs time, and nothing else.

import type { Calls } from "./chunks.ts";

const UNIVERSAL = "src/rules/packs/universal";
const QUALITY = "src/rules/packs/quality";
const SAFETY = `${UNIVERSAL}/safety.ts`;
const SESSION = `${UNIVERSAL}/session.ts`;
const POLICY = "src/policy/rule.ts";
const UNDO = "src/undo/rule.ts";
const BUILT_INS = "src/rules/verifiers/builtins.ts";
const CHANGE = [SAFETY, POLICY, "src/policy/weakening/rule.ts", UNDO];
const GIT = ["src/host/blobs.ts", "src/host/changes.ts", "src/host/git.ts", "src/host/process.ts"];
const SHELL = ["src/engine/call/script.ts", SESSION];
const AFTER_SHELL = [...SHELL, "src/engine/call/shell_reads.ts"];
const FILES = "src/engine/call/changed_files.ts";
const WRITE = [
  ...CHANGE,
  FILES,
  "src/engine/call/writes.ts",
  `${UNIVERSAL}/writes.ts`,
  `${QUALITY}/writes.ts`,
];

export const COMMON_CALLS: Record<string, Calls> = {
  cli: [[
    "cli/commands/check.ts",
    POLICY,
    "src/policy/roots.ts",
    "src/policy/watch_list.ts",
    BUILT_INS,
    ...GIT,
  ]],
  read: [],
  guard: [
    [...SHELL, SAFETY],
    [...SHELL, ...CHANGE, `${UNIVERSAL}/commands.ts`, "src/undo/uncommitted.ts"],
    AFTER_SHELL,
    [...AFTER_SHELL, UNDO],
    WRITE,
    [...WRITE, SESSION],
    [...WRITE, "src/engine/subjects/before_write.ts", "src/engine/record/verdicts.ts", BUILT_INS],
    [FILES, SESSION, UNDO, `${UNIVERSAL}/file_size.ts`, `${QUALITY}/review.ts`],
    ["src/engine/settle/in_files.ts"],
    GIT,
  ],
};
