import { listFiles } from "../../../src/host/files.ts";
import { SETTLING_SECONDS } from "../../../src/host/work_tree.ts";
import { assert } from "../../support/assert.ts";
import { fc, holds } from "../../support/property.ts";
import { config, rule, Sandbox } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";

const path = fc.constantFrom("a.go", "b.go", "src/a.go", "src/c.txt");
// All of one length, so that a size tells nothing.
const text = fc.constantFrom("red\nred", "red\nok!", "ok!\nok!", "blue\nok", "red\0red");
const INLINE = rule("IN-1", "forbid-phrase", { anchor: "\\.go$", pattern: "ok" });
const rules = fc.subarray([
  rule("A-1", "forbid-phrase", { anchor: "\\.go$", pattern: "red", require: "blue", empty: "ok" }),
  rule("A-1", "forbid-phrase", { anchor: "^src/", pattern: "blue", empty: "ok" }),
  rule("B-1", "require-phrase", { anchor: "^src/", pattern: "red", empty: "ok" }),
  rule("C-1", "max-lines", { anchor: "a", max: "1", lifetime: "task" }),
]);

const step = fc.oneof(
  { arbitrary: fc.record({ write: path, text }), weight: 4 },
  fc.record({ write: path, text: fc.constant(INLINE) }),
  fc.record({ remove: path }),
  fc.record({ rules }),
  fc.record({ git: fc.constantFrom(["add", "."], ["checkout", "."], ["reset", "--hard"]) }),
);
const flags = fc.constantFrom([], [], ["-lifetime=all"], ["--staged"], ["--base=HEAD"], ["acdsl"]);
const rounds = fc.array(fc.tuple(fc.array(step, { maxLength: 3 }), flags), {
  minLength: 4,
  maxLength: 4,
});

function apply(repo, { write, text, remove, rules, git }) {
  if (write) Deno.utimeSync(repo.write({ [write]: text }).path(write), 1e9, 1e9);
  if (remove && repo.exists(remove)) repo.write({ [remove]: null });
  if (rules) repo.write(config(rules));
  if (git) repo.git(...git);
}

/** A file is only trusted to the cache once its change time lies in the past, which no call can set. */
function settle({ root }) {
  const changed = listFiles(root, (folder) => folder !== ".git")
    .map((path) => Math.floor(Deno.statSync(`${root}/${path}`).ctime / 1000));
  return until(() => Date.now() / 1000 >= Math.max(...changed) + SETTLING_SECONDS);
}

async function play(history) {
  const start = rule("S-1", "forbid-phrase", { anchor: ".", pattern: "^red" });
  using repo = new Sandbox({ ...config([]), "start.acdsl": start });
  for (const write of ["a.go", "src/a.go"]) apply(repo, { write, text: "red\nok!" });
  repo.commit();
  for (const [steps, flags] of history) {
    await settle(repo);
    await repo.acdsl("check");
    for (const step of steps) apply(repo, step);
    if (steps.length % 2 === 0) await settle(repo);
    const cached = await repo.acdsl("check", ...flags);
    assert.deepEqual(cached, await repo.acdsl("check", "--no-cache", ...flags));
  }
}

Deno.test("a cached run prints what an uncached one does, even when an edit keeps size and mtime", async () => {
  // Most of a history is waiting, so several are played at once.
  const histories = fc.array(rounds, { minLength: 8, maxLength: 8 });
  await holds(
    fc.asyncProperty(fc.noShrink(histories), async (all) => void await Promise.all(all.map(play))),
    1,
  );
});
