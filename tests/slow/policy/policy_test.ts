import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import {
  baseline,
  breaches,
  GATED,
  governed,
  INLINE,
  phrase,
  policy,
  REGISTRY,
  reset,
  RULES,
  rules,
  SCRIPT,
} from "../../support/governed.ts";
import { config, expectRun, rule, Sandbox } from "../../support/sandbox.ts";

const registry = (entries) => ({
  "acdsl/registry.json": JSON.stringify({ ...REGISTRY, ...entries }),
});
const core = (fields) => rules({ core: phrase("A-CORE-001", fields) });
const TASK = phrase("A-TASK-001", { lifetime: "task" });

/** Changes that are independent share a commit, and each must be named. */
const ESCALATIONS = [
  [
    {
      ...policy({ mode: "free" }),
      ...core({ reach: "none", projected: "false", empty: "ok", needs: "never" }),
      ...baseline({ count: 3 }),
      "src/inline.ts": "export {};\n",
      "tools/lib.sh": "exit 0\n",
      "schemas/b.json": "{}",
      "package.json": '{"scripts": {"lint": "exit 0"}}',
      "marker.txt": null,
      "acdsl/guard.yml": "severity: relaxed\n",
      "acdsl/guard/mine.ts": "export {};\n",
      "acdsl/briefs.json": "{}",
      "acdsl/testdata/A-CORE-001": null,
      "bin/verifiers/script": "",
      ".gitattributes": "* -diff binary export-ignore\n",
    },
    /policy\.json was changed/,
    /A-CORE-001 was changed \(projected, reach, empty, needs\)/,
    /excuses 1 more violation\(s\) of A-CORE-001/,
    /A-CORE-004 was removed/,
    /lib\.sh was changed/,
    /b\.json was changed/,
    /scripts\.lint in package\.json/,
    /marker\.txt was removed/,
    /guard\.yml was changed/,
    /mine\.ts was added/,
    /briefs\.json was added/,
    /fail\/a\.ts was removed/,
    /bin\/verifiers\/script was added/,
  ],
  [
    {
      ...policy({ ...GATED, base_ref: "feature" }),
      ...rules({ style: phrase("A-STYLE-001", { pattern: "ugly", lifetime: "task" }) }),
      ...registry({ "forbid-phrase": { argv: ["true"] } }),
      "0.acdsl": phrase("A-CORE-001", { lifetime: "task" }),
      "src/new.ts": phrase("A-OTHER-001"),
    },
    /policy\.json was changed/,
    /A-STYLE-001 was changed \(lifetime\)\. A doctrine rule may not become a task rule/,
    /verifier forbid-phrase was added/,
    /A-CORE-001 was declared a second time/,
    /A-OTHER-001 was added/,
  ],
  [
    { "acdsl/policy.json": "{", "src/acdsl/registry.json": "{}", "acdsl/baseline.jsonl": "?" },
    /policy\.json was changed/,
    /src became a root of its own\. That takes its files away from A-CORE-001/,
    /baseline\.jsonl no longer loads/,
  ],
  [
    { "acdsl/registry.json": "{", "src/inline.ts": INLINE.replace("//acdsl", "// aCdsl") },
    /registry\.json no longer loads/,
    /A-CORE-004 was removed/,
  ],
  [
    { "acdsl": null, "src/inline.ts": null },
    /policy\.json was removed/,
    /registry\.json was removed/,
  ],
];

Deno.test("policy: no edit to the gate's own files gets past a gated base", async () => {
  using repo = governed();
  for (const [files, ...expected] of ESCALATIONS) {
    const found = await breaches(repo.commit(files));
    for (const pattern of expected) assert.match(found, pattern);
    assert.equal(repo.exists("../home/ran") && "tools/lib.sh" in files, false);
    reset(repo);
  }
});

Deno.test("policy: what gated mode allows is no finding", async () => {
  using repo = governed();
  repo.git("mv", "src/inline.ts", "src/moved.ts");
  repo.write({
    "acdsl/rules.acdsl": `\ufeff# Reworded\r\n${
      [RULES.schema, RULES.script, RULES.core.replaceAll('" ', '"   '), phrase("A-STYLE-002")].join(
        "\r\n",
      )
    }`,
    "acdsl/registry.json": `// Laid out anew\n${JSON.stringify(REGISTRY, null, 8)}`,
    "acdsl/registry.local.json": '{"mine": {"argv": ["true"]}}',
    "acdsl/policy.json": JSON.stringify(GATED, null, 2),
    "acdsl/guard.yml": "# As it was\nseverity:   standard\n",
    "acdsl/testdata/A-CORE-001/fail/b.ts": "forbidden\n",
    ...baseline({ count: 1 }, { id: "A-STYLE-002" }),
    "package.json": '{"scripts": {"lint": "true", "dev": "serve"}, "private": true}',
    "marker.txt": "Other text",
    "plans/task.acdsl": TASK,
    "vendor/acdsl/registry.json": "{}",
  });
  assert.deepEqual(await repo.findings(), []);
  assert.ok(repo.exists("../home/ran"));

  const { changes, mode, base } = JSON.parse(
    (await repo.acdsl("policy", "explain", "-json")).stdout,
  );
  assert.deepEqual([mode, base], ["gated", "main"]);
  assert.deepEqual(changes.map(({ verdict, message }) => `${verdict}: ${message}`).sort(), [
    "allowed: Rule A-STYLE-001 was removed",
    "allowed: Rule A-STYLE-002 was added",
    "allowed: Task contract A-TASK-001 was added",
    "allowed: The baseline excuses 2 more violation(s) of A-STYLE-002 in src/a.ts",
    "allowed: The override mine was added",
    "allowed: vendor became a root of its own",
  ]);
  expectRun(
    await repo.acdsl("policy", "explain"),
    0,
    /scopes STYLE/,
    /tools\/lib\.sh — the verifier script/,
  );
});

Deno.test("policy: a tool's settings and a verifier's Go packages are frozen, and no more", async () => {
  const main = 'package main\nimport (\n\t"os"\n\tx "example.invalid/m/lib"\n)\n';
  using repo = governed(GATED, {
    ...registry({ go: { argv: ["go", "run", "./cmd/check"] } }),
    ...rules({
      ruff: rule("A-CORE-005", "ruff", { anchor: "^app/", needs: "never" }),
      owner: rule("A-CORE-006", "script", { anchor: "^(src|tools)/", allowed: "src/a.ts" }),
    }),
    "pyproject.toml": '[project]\nname = "a"\n[tool.ruff]\nline-length = 80\n',
    "app/a.py": "",
    "go.mod": "module example.invalid/m\n",
    "cmd/check/main.go": main,
    "lib/a.go": 'package lib\nimport "example.invalid/m/lib/deep"\n',
    "lib/deep/a.go": "package deep\n",
  });
  expectRun(await repo.acdsl("project", "-file", "tools/lib.sh"), 0, /1 rule/);
  repo.write({
    "src/a.ts": "export const exempt = 1;\n",
    "pyproject.toml": '[tool]\nruff.line-length = 80\n[project]\nname = "b"\n',
    "app/pyproject.toml": '[project]\nname = "c"\n',
    "site/ruff.toml": "",
    "lib/a_test.go": "package lib\n",
    "lib/other/a.go": "package other\n",
  });
  assert.equal(await breaches(repo), "");
  repo.write({
    "pyproject.toml": "[tool.ruff]\nline-length = 800\n",
    "app/.ruff.toml": "lint.select = []\n",
    "lib/deep/init.go": "package deep\n",
  });
  assert.deepEqual((await breaches(repo)).replace(/\. It is frozen.*/g, "").split("\n"), [
    "app/.ruff.toml was added",
    "lib/deep/init.go was added",
    "tool.ruff in pyproject.toml was changed",
  ]);
  const agent = new Agent(repo);
  for (const path of ["app/ruff.toml", "lib/b.go"]) {
    assert.match((await agent.mayWrite(path, "\n")).block, /was added\. It is frozen/);
  }
});

Deno.test("policy: what a verifier loads is frozen with it, and what it checks is not", async () => {
  const loaded = {
    "mk/lint.mk": "S = scripts\nlint:\n\t@sh $(S)/lint.sh\ndeploy:\n\tsh $(S)/deploy.sh\n",
    "scripts/lint.sh": "! grep -Hn -f .lintrc src/a.json && tsc\n",
    ".lintrc": "forbidden\n",
    "tsconfig.json": '{"extends": "./config/base"}',
    "config/base.json": "{}",
    "config/ruff.toml": "",
  };
  const free = { "scripts/deploy.sh": "", "src/a.json": "{}", "config/other.json": "{}" };
  using repo = governed(GATED, {
    ...registry({ made: { argv: ["make", "lint"] } }),
    ...rules({
      made: rule("A-CORE-005", "made", { anchor: "^src/", needs: "never" }),
      ruff: rule("A-CORE-006", "ruff", { anchor: "^src/", needs: "never" }),
    }),
    "Makefile": "include mk/*.mk\n",
    "src/ruff.toml": 'extend = "../config/ruff.toml"\n',
    ...loaded,
    ...free,
  });
  const emptied = (files) => Object.fromEntries(Object.keys(files).map((path) => [path, "[]\n"]));
  assert.equal(await breaches(repo.write(emptied(free))), "");
  assert.match(
    (await new Agent(repo).mayWrite(".lintrc", "x\n")).block,
    /the verifier made reads it/,
  );
  const changed = { ...loaded, "mk/new.mk": "", "src/tsconfig.json": "" };
  assert.deepEqual(
    (await breaches(repo.write(emptied(changed)))).replace(/ was .*/g, "").split("\n").sort(),
    Object.keys(changed).sort(),
  );
});

Deno.test("policy: strict mode, the allowlist and allow_task_contracts", async () => {
  const edits = { ...rules({ style: phrase("A-STYLE-001") }), "task.acdsl": TASK };
  using strict = governed({ ...GATED, mode: "strict" });
  assert.equal(
    await breaches(strict.write(edits)),
    "Rule A-STYLE-001 was changed (pattern). No rule may change",
  );
  using narrow = governed({
    ...GATED,
    verifier_allowlist: ["max-lines"],
    allow_task_contracts: false,
  });
  assert.match(
    await breaches(narrow.write(edits)),
    /not in verifier_allowlist\n.*allow_task_contracts is false$/,
  );
});

Deno.test("policy: no flag narrows it away, and changed code does not run", async () => {
  using repo = governed();
  repo.write({ "../extra.json": '{"script": {"argv": ["sh", "tools/check.sh", "x"]}}' });
  assert.match(await breaches(repo, "-registry", "../extra.json"), /override script was added/);

  repo.write({ "tools/check.sh": `${SCRIPT}exit 0\n` }).git("add", "--all");
  for (const flags of [["src/a.ts", "--base", "HEAD", "--fix"], ["-rule", "A-CORE-002"]]) {
    assert.match(await breaches(repo, ...flags), /check\.sh was changed/);
  }
  repo.write({ "tools/check.sh": SCRIPT });
  assert.match(await breaches(repo, "--staged"), /check\.sh was changed/);
  assert.equal(repo.exists("../home/ran"), false);

  repo.git("add", "--all");
  assert.equal(await breaches(repo.write(core({ pattern: "x" })), "--staged"), "");
});

Deno.test("policy: git's ways of hiding a change hide none", async () => {
  using repo = governed();
  repo.git("update-index", "--assume-unchanged", "tools/lib.sh");
  repo.git("rm", "--quiet", "--cached", "src/inline.ts");
  Deno.chmodSync(repo.path("tools/check.sh"), 0o644);
  Deno.renameSync(repo.path("acdsl/rules.acdsl"), repo.path("../rules.acdsl"));
  Deno.symlinkSync(repo.path("../rules.acdsl"), repo.path("acdsl/rules.acdsl"));
  Deno.renameSync(repo.path("schemas/b.json"), repo.path("schemas/c.json"));
  Deno.symlinkSync("c.json", repo.path("schemas/b.json"));
  repo.commit({
    "tools/lib.sh": "exit 0\n",
    ".gitignore": "src/inline.ts\n*.local.json\n",
    "acdsl/registry.local.json": '{"script": {"argv": ["true"]}}',
  });
  repo.git("tag", "origin/main");
  repo.git("replace", "main", "feature");
  repo.git("checkout", "--quiet", "--detach");
  const found = await breaches(repo);
  for (
    const pattern of [
      /lib\.sh was changed/,
      /A-CORE-004 was removed/,
      /check\.sh had its executable bit changed/,
      /A-CORE-001 was removed/,
      /b\.json became a symlink/,
      /override script was added/,
    ]
  ) assert.match(found, pattern);
});

Deno.test("policy: a branch that lags is judged on its own changes, under today's policy", async () => {
  using repo = governed({ mode: "free" });
  repo.commit({ "src/b.ts": "export {};\n" });
  repo.git("checkout", "--quiet", "main");
  repo.commit({
    ...policy(GATED),
    ...core({ pattern: "worse" }),
    ...baseline(),
    "tools/lib.sh": ":\n",
  });
  repo.git("checkout", "--quiet", "feature");
  assert.equal(await breaches(repo), "");
  repo.git("checkout", "main", "--", "acdsl/rules.acdsl");
  assert.match(
    await breaches(repo.write({ "tools/lib.sh": "exit 0\n" })),
    /^tools\/lib\.sh was changed[^\n]*$/,
  );
  repo.git("reset", "--quiet", "--hard");
  repo.git("merge", "--quiet", "--no-commit", "--no-ff", "main");
  assert.equal(await breaches(repo, "--staged"), "");
});

Deno.test("policy: a nested root cannot shed its policy by ceasing to be one", async () => {
  const files = { ...config(rule("A-CORE-001", "prose", { anchor: "." })), ...policy(GATED) };
  using repo = new Sandbox().commit({
    ...config([]),
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`api/${path}`, text])),
    "api/a.ts": "",
  });
  repo.git("checkout", "--quiet", "-b", "feature");
  assert.equal(await breaches(repo, "-root", "api"), "");
  repo.write({ "api/acdsl": null });
  assert.ok((await repo.findings("-root", "api")).includes("api/acdsl/policy.json:1 ACDSL-POLICY"));
});

Deno.test("policy: `baseline` records nothing that the policy forbids", async () => {
  using repo = governed();
  repo.write({ "src/a.ts": "forbidden\n" });
  expectRun(await repo.acdsl("baseline"), 1, /may only shrink/, /baseline is unchanged/);
  assert.equal(repo.git("status", "--short", "acdsl"), "");
  expectRun(await repo.write(baseline({ count: 9 })).acdsl("baseline", "--prune"), 0, /holds 0/);
  expectRun(await repo.acdsl("baseline", "--accept-policy-change", "Old code"), 0, /holds 1/);
  assert.deepEqual(await repo.findings(), []);
});

Deno.test("policy: `import` warns of rules that the branch may not add", async () => {
  using repo = governed(GATED, { "CLAUDE.md": "- Never log a token.\n" });
  expectRun(await repo.acdsl("import"), 0, /1 new rule/, /policy forbids these rules.*STYLE/);
  assert.equal((await repo.acdsl("import")).stderr, "");
});

Deno.test("policy: an accepted change is logged, and covers only itself", async () => {
  using repo = governed();
  repo.write(core({ pattern: "x{9}" }));
  const accept = (env) => repo.acdsl("check", "--accept-policy-change", "Re-sync", { env });
  expectRun(await accept({ CLAUDECODE: "1" }), 2, /must come from a person/);
  expectRun(await accept({ ACDSL_HOME: repo.path("data.json") }), 2, /cannot be logged/);
  expectRun(await accept(), 0, /accepted against the policy: Rule A-CORE-001/);

  const [{ who, reason, branch, changes }] = repo.records(`${repo.state}/policy.jsonl`);
  assert.deepEqual(
    [who.git, reason, branch, changes.map(({ subject }) => subject)],
    ["Test <test@example.invalid>", "Re-sync", "feature", ["rule A-CORE-001"]],
  );
  repo.git("add", "--all");
  assert.equal(await breaches(repo, "--staged"), "");
  assert.match(await breaches(repo.write(core({ pattern: "x{8}" }))), /A-CORE-001/);
});
