import { assert } from "../../support/assert.ts";
import { config, expectRun, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";

const TODO = rule("A-1", "forbid-phrase", { anchor: "^src/", pattern: "TODO" });
const LOG = "../home/.claude/acdsl/verdicts.jsonl";

Deno.test("each check appends one verdict, with only the rules that judged a file", async () => {
  const token = ["tok", crypto.randomUUID()].join("_");
  using repo = new Sandbox({
    ...config([
      `${TODO} projected="false"`,
      rule("B-1", "prose", { anchor: "^src/" }),
      rule("C-1", "forbid-file", { anchor: "^src/", needs: "absent" }),
      rule("D-1", "grep", { anchor: "^src/" }),
    ], { grep: { argv: ["grep", "-Hn", "tok_"], output: "diagnostics" } }),
    "src/a": `\n${token}`,
  });
  await repo.acdsl("check", { env: { CLAUDE_SESSION_ID: "abc" } });
  const [{ ts, changes, ...verdict }, other] = repo.records(LOG);
  assert.equal(other, undefined);
  assert.ok(Date.parse(ts) <= Date.now());
  assert.match(JSON.stringify(changes), /^\[{"file":\d+,"version":\d+}\]$/);
  assert.deepEqual(verdict, {
    root: repo.root,
    repo: repo.root,
    branch: "main",
    session: "abc",
    outcome: "violations",
    rules: [
      { id: "A-1", projected: false, violations: 0, changed: [0] },
      { id: "D-1", projected: true, violations: 1, changed: [0], added: [1] },
    ],
    diagnostics: [{ id: "D-1", message: "src/a:2: grep" }],
    skipped: ["C-1"],
  });
});

Deno.test("logging can be moved or switched off, and never changes the exit code", async () => {
  using repo = new Sandbox({ ...config(TODO), "src/a": "" });
  await repo.acdsl("check", { env: { ACDSL_VERDICTS_ENABLED: "0" } });
  await repo.acdsl("check", { env: { ACDSL_VERDICTS_PATH: "../logs/mine.jsonl" } });
  assert.deepEqual([repo.records(LOG).length, repo.records("../logs/mine.jsonl").length], [0, 1]);
  expectRun(await repo.acdsl("check", { env: { ACDSL_HOME: "src/a" } }), 0, /was not logged/);
  expectRun(await repo.acdsl("check", { env: { HOME: undefined } }), 0, /1 rule\(s\) OK/);
});

Deno.test("parallel runs tear no line, even after a torn one", async () => {
  using repo = new Sandbox({ ...config(TODO), "src/a": "TODO\n".repeat(200), [LOG]: '{"ts":' });
  await Promise.all(Array.from({ length: 12 }, () => repo.acdsl("check")));
  expectRun(await repo.acdsl("verdicts"), 0, /A-1 +true +12 +12 +2400 /, /skipped 1 bad line/);
});

Deno.test("verdicts counts each arm of a rule apart", async () => {
  const daysAgo = (days) =>
    new Date(Date.now() - days * 86_400e3).toISOString().replace(/\.\d+/, "");
  const [old, recent] = [daysAgo(40), daysAgo(1)];
  const run = (ts, projected, violations) =>
    JSON.stringify({ ts, rules: [{ id: "A-1", projected, violations }], future: true });
  const lines = [run(old, true, 5), run(recent, true, 0), "", "null", run(recent, false, 2), "{"];
  using repo = new Sandbox({ [LOG]: `\ufeff${lines.join("\r\n")}` });

  const all = await repo.acdsl("verdicts", "-json", { cwd: repo.home });
  const first = (row) => Object.fromEntries(Object.entries(row).slice(0, 6));
  assert.deepEqual(jsonLines(all.stdout).map(first), [
    { id: "A-1", projected: true, runs: 2, red: 1, violations: 5, last_red: old },
    { id: "A-1", projected: false, runs: 1, red: 1, violations: 2, last_red: recent },
  ]);
  assert.match(all.stderr, /skipped 2 bad line/);
  for (const since of ["720h", "30d", "4w1h"]) {
    expectRun(await repo.acdsl("verdicts", "-since", since), 0, /A-1 +true +1 +0 +0 +-/);
  }
  expectRun(await repo.acdsl("verdicts", "-since", "30"), 2, /such as 15m/);
  expectRun(await repo.acdsl("verdicts", "-path", "none"), 0, /no verdicts recorded/);
});
