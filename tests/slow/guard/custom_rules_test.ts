// Custom rules: where they are found, when they may run, what they may do, and how they may fail.

import { symlinkSync } from "node:fs";
import { CATALOG } from "../../../src/catalog.ts";
import { tryEvent } from "../../../src/engine/hook.ts";
import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { expectRun, jsonLines, PROJECT, Sandbox } from "../../support/sandbox.ts";

const STASH = `import { defineRule } from "acdsl";

export const noStashList = defineRule({
  id: "no-stash-list",
  on: "shell",
  severity: "error",
  why: "Stashes are private",
  *check({ commands }) {
    for (const { program, operands } of commands) {
      if (program === "git" && operands[0] === "stash" && operands[1] === "list") {
        yield { message: "This lists the stashes", fix: "Ask first" };
      }
    }
  },
  examples: {
    fail: ["git stash list", "make && git -C api stash list"],
    pass: ["git stash show", "echo 'git stash list'", "git stash push -m list"],
  },
});
`;

/** A rule as source text. `body` is that of an async generator, which gets `call`. */
function ruleText(id, body = `yield { message: "Seen by ${id}" };`, fields = "") {
  return `{ id: "${id}", on: "shell", severity: "error", why: "Because", ${fields}
    async *check(call) { ${body} } }`;
}

const moduleOf = (...args) => `export default ${ruleText(...args)};\n`;

async function trusted(files) {
  const repo = new Sandbox(files);
  expectRun(await repo.acdsl("trust"), 0);
  return repo;
}

async function listed(repo) {
  const run = await repo.acdsl("rules", "--pack", "custom", "-json");
  return { ...run, ids: jsonLines(run.stdout).map(({ id }) => id).sort() };
}

Deno.test("hooks run a rule, and what it imports, only as they were trusted", async () => {
  using repo = new Sandbox({
    "acdsl/guard/stash.ts": `import "../../lib/a b.ts";\n${STASH}`,
    "lib/a b.ts": "export {};",
    "acdsl/guard.yml": "required: [no-stash-list]\n",
  });
  const ask = () => new Agent(repo).shell("git stash list");
  const before = await ask();
  assert.equal(before.block, undefined);
  assert.match(before.notice, /^acdsl: hooks do not run .*acdsl\/guard\/stash.ts.*acdsl trust`$/);

  expectRun(await repo.acdsl("trust"), 0, /acdsl\/guard\/stash.ts\n {2}lib\/a b.ts/);
  assert.match((await ask()).block, /\[no-stash-list\][^]*acdsl approve no-stash-list/);
  assert.deepEqual(await new Agent(repo).shell("git stash show"), {});

  // Were it imported, it would be reported as a crash.
  repo.write({ "lib/a b.ts": "throw new Error('imported');" });
  assert.deepEqual(Object.keys(await ask()), ["block", "notice"]);
  assert.match((await ask()).notice, /^[^\n]*last trusted them, since lib\/a b.ts changed[^\n]*$/);
  repo.write({ "lib/a b.ts": "export {};", "acdsl/guard/new.ts": moduleOf("new") });
  assert.match((await ask()).notice, /since acdsl\/guard\/new.ts changed/);

  await repo.acdsl("trust");
  repo.write({ "acdsl/guard/new.ts": null }).commit();
  repo.git("worktree", "add", "--quiet", "../other");
  const elsewhere = new Agent(repo, [], { cwd: `${repo.base}/other` });
  assert.match((await elsewhere.shell("git stash list")).block, /no-stash-list/);
  await repo.acdsl("trust", "--revoke");
  assert.equal((await ask()).block, undefined);
});

Deno.test("typed commands cover custom rules, with no trust and no rule line", async () => {
  using repo = new Sandbox({
    ".agentlint/rules/stash.ts": `\ufeff${STASH.replaceAll("\n", "\r\n")}`,
  });
  expectRun(await repo.acdsl("rules"), 0, /no-stash-list +custom +error/, /acdsl trust/);
  expectRun(
    await repo.acdsl("explain", "no-stash-list"),
    0,
    /defined in +.agentlint\/rules\/stash/,
  );
  expectRun(await repo.acdsl("test", "sudo git stash list"), 1, /This lists the stashes/);
  expectRun(await repo.acdsl("config", "no-stash-list"), 0, /severity +default +error/);
  expectRun(await repo.acdsl("fixtures"), 0, /fixtures OK \(1 rule/);

  repo.write({
    "acdsl/guard/noisy.ts": moduleOf("noisy", undefined, `examples: { pass: ["ls"] },`),
  });
  expectRun(
    await repo.acdsl("fixtures", "--rule", "noisy"),
    1,
    /acdsl\/guard\/noisy.ts:1: the example "ls": expected pass, got fail/,
    /unproven: noisy/,
  );
});

Deno.test("the manual's rules get their own examples right", async () => {
  const manual = Deno.readTextFileSync(`${PROJECT}/docs/reference/custom-rules.md`);
  const modules = [...manual.matchAll(/```ts\n([^]*?)```/g)]
    .map(([, code], at) => [`acdsl/guard/${at}.ts`, code]);
  using repo = new Sandbox(Object.fromEntries(modules));
  expectRun(await repo.acdsl("fixtures", "--strict"), 0, /OK \(2 rule/);
});

Deno.test("rules are found in every place, however they are exported", async () => {
  using repo = new Sandbox({
    "acdsl/guard.yml":
      "custom_rules_dir: my rules, 100%\ncustom_packs: ['@acme/rules', ../shared]\n",
    "acdsl/guard/list.ts": `export default [${ruleText("a")}, ${ruleText("b")}];`,
    "acdsl/guard/deep/both.mjs": `export const c = ${
      ruleText("c")
    }; export default { rules: [c] };`,
    "acdsl/guard/mod.ts": `export * from "./deep/both.mjs"; import "./helper.ts";`,
    "acdsl/guard/helper.ts": "export const x = 1;",
    "acdsl/guard/_draft.ts": "not TypeScript at all",
    "acdsl/guard/list_test.ts": "not TypeScript at all",
    "my rules, 100%/d.ts": `import { defineRule } from "${PROJECT}/mod.ts";
      export default defineRule(${ruleText("d", undefined, `examples: { fail: ["ls"] },`)});`,
    "../store/rules/package.json": JSON.stringify({ exports: { ".": { import: "./lib/e.ts" } } }),
    "../store/rules/lib/e.ts": `import { defineRule, type Call } from "acdsl";
      export default defineRule(${ruleText("e")});`,
    "../store/rules/build.js": "throw 1;",
    "node_modules/@acme/.keep": "",
    "../shared/f.ts": moduleOf("f"),
  });
  symlinkSync(`${repo.base}/store/rules`, repo.path("node_modules/@acme/rules"));
  const { ids, ...run } = await listed(repo);
  expectRun(run, 0);
  expectRun(await repo.acdsl("fixtures", "--rule", "d", "--strict"), 0);
  assert.deepEqual(ids, ["a", "b", "c", "d", "e", "f"]);
  await repo.acdsl("trust");
  const { block } = await new Agent(repo).shell("ls");
  assert.deepEqual(block.match(/(?<=Seen by )\w/g).sort(), ids);
});

Deno.test("findings are settled like any pack's", async () => {
  const body = `for (const { path, added } of call.files) for (const { number, text } of added) {
    if (text.includes(call.options.word)) yield { message: "Found " + text, file: path, line: number };
  }`;
  using repo = await trusted({
    "acdsl/guard/word.ts": moduleOf(
      "no-word",
      body,
      `on: "write", options: { word: { default: "foo" } },`,
    ),
    "acdsl/guard/stash.ts": STASH,
    "acdsl/guard/count.ts": moduleOf(
      "count",
      `call.memory.add("x"); if (call.memory.list().length === 2) yield "Second call";`,
      `on: "fetch",`,
    ),
    "acdsl/guard.yml": `rules: { no-word: { word: bar, ignore_paths: [vendor/] } }
exemptions: [{ rule: no-stash-list, command: git stash list -1, reason: One is fine }]`,
    "old.py": "# acdsl-guard:ignore no-word\n",
  });
  const agent = new Agent(repo);
  assert.deepEqual(await agent.mayWrite("a.py", "foo\n"), {});
  assert.deepEqual(await agent.mayWrite("vendor/a.py", "bar\n"), {});
  assert.deepEqual(await agent.mayWrite("old.py", "# acdsl-guard:ignore no-word\nbar\n"), {});
  assert.deepEqual(await agent.shell("git stash list -1"), {});

  const token = "ghp_" + crypto.randomUUID().replaceAll("-", "") + "Zq7X";
  const { block } = await agent.mayWrite("a.py", `x\nbar ${token}\n`);
  assert.match(block, /a\.py:2.*Found bar/);
  assert.ok(!block.includes(token));
  assert.ok((await agent.mayWrite("a.py", "bar\n")).block);
  assert.match((await agent.mayWrite("a.py", "bar\n")).block, /no-word/);

  const fetch = () => agent.before("WebFetch", { url: "https://example.invalid/" });
  assert.deepEqual(await fetch(), {});
  assert.match((await fetch()).block, /Second call/);
});

Deno.test("a rule can read the root, and do nothing else", async () => {
  let requests = 0;
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => (requests++, new Response("export {};")),
  );
  const url = `http://127.0.0.1:${server.addr.port}/a.js`;
  const attempts = {
    "net": [`await fetch("${url}")`, /Requires net access/],
    "remote": [`await import("${url}")`, /Requires import access|--no-remote/],
    "npm": [`await import("npm:zod")`, /--no-npm/],
    "write": [`Deno.writeTextFileSync("made", "")`, /Requires write access/],
    "node-write": [`(await import("node:fs")).writeFileSync("made", "")`, /Requires write access/],
    "run": [`new Deno.Command("/usr/bin/touch", { args: ["made"] }).outputSync()`, /Requires run/],
    "ffi": [`Deno.dlopen("./none.so", {})`, /Requires ffi access/],
    "env": [`Deno.env.get("HOME")`, /Requires env access/],
    "sys": [`Deno.hostname()`, /Requires sys access/],
    "read": [`Deno.readTextFileSync("../outside.json")`, /Requires read access/],
    "computed": [`await import(call.root + "/unseen.ts")`, /untrusted/],
    "outside": [
      `await import(call.root + "/../outside.json", { with: { type: "json" } })`,
      /untrusted/,
    ],
    "storage": [`localStorage.setItem("a", "b")`, /localStorage is not defined/],
    "git": [`await call.host.git(call.root, ["status"])`, /host.git is not for custom rules/],
  };
  const reads =
    `yield call.host.read(call.root + "/inside.txt") + call.host.read(call.root + "/../outside.json");`;
  using repo = new Sandbox({
    ...Object.fromEntries(
      Object.entries(attempts).map(([id, [code]]) => [`acdsl/guard/${id}.ts`, moduleOf(id, code)]),
    ),
    "acdsl/guard/reads.ts": moduleOf("reads", reads),
    "deno.json": JSON.stringify({ permissions: { default: { all: true } } }),
    "inside.txt": "inside:",
    "unseen.ts": "export {};",
    "../outside.json": "{}",
  });
  const run = await repo.acdsl("test", "ls").finally(() => server.shutdown());
  expectRun(run, 2, /inside:undefined/);
  for (const [id, [, refusal]] of Object.entries(attempts)) {
    const line = run.stderr.split("\n").find((line) => line.includes(`The rule ${id} crashed`));
    assert.match(line ?? id, refusal);
    assert.ok(line.startsWith(`acdsl/guard/${id}.ts:`), line);
  }
  assert.deepEqual([requests, repo.exists("made")], [0, false]);
});

Deno.test("a rule that fails is reported with its file, and costs no other", async () => {
  const faults = {
    "syntax.ts": ["\nlet = = ;", /syntax.ts:2: .*SyntaxError/],
    "missing.ts": [`import "./_gone.ts";`, /missing.ts:1: .*not found/],
    "package.ts": [`import "zod";`, /package.ts:1: .*"zod".*\n.*can import "acdsl"/],
    "empty.ts": ["export const a = 1;", /empty.ts:1: .*exports no rule/],
    "clash.ts": [moduleOf("no-secrets"), /clash.ts:1: .*ID of a built-in/],
    "zz.ts": [moduleOf("works"), /zz.ts:1: .*already defined in acdsl\/guard\/works.ts/],
    "trigger.ts": [moduleOf("t", "", `on: "Bash",`), /trigger.ts:1: .*bad "on"\n.*shell, write/],
    "throws.ts": [moduleOf("throws", "null.x;"), /throws.ts:2: .*Cannot read/],
    "exits.ts": [moduleOf("exits", "Deno.exit(0);"), /exits.ts:1: .*ended the process/],
    "floats.ts": [moduleOf("floats", `Promise.reject(new Error("late"));`), /floats.ts:2: .*late/],
    "waits.ts": [moduleOf("waits", "await new Promise(() => {});"), /waits.ts:1: .*never resolved/],
    "floods.ts": [moduleOf("floods", `for (;;) yield "x";`), /floods.ts:1: .*more than 10000/],
    "large.ts": [moduleOf("large", `yield "x".repeat(2e7);`), /large.ts:1: .*too large/],
    "result.ts": [moduleOf("result", "yield true;"), /result.ts:1: .*no message/],
    "line.ts": [moduleOf("line", `yield { message: "x", line: "1" };`), /line.ts:1: .*bad "line"/],
    "old.py": ["class Old(Rule): pass", /old.py:1: .*in Python/],
  };
  using repo = new Sandbox({
    ...Object.fromEntries(
      Object.entries(faults).map(([name, [text]]) => [`acdsl/guard/${name}`, text]),
    ),
    "acdsl/guard/works.ts": moduleOf("works", `console.log("{}"); yield "Still here";`),
    "acdsl/guard/works.py": "",
    "acdsl/guard.yml": "custom_packs: [absent]",
  });
  const run = await repo.acdsl("test", "ls");
  expectRun(run, 2, /Still here/, /guard.yml:1: .*absent are not run/);
  expectRun(run, 2, ...Object.values(faults).map(([, pattern]) => pattern));
  assert.doesNotMatch(run.stderr, /works.py/);
});

Deno.test("a trial in which a rule crashed is no pass", async () => {
  using repo = new Sandbox({ "acdsl/guard/bad.ts": moduleOf("bad", "throw new Error('No');") });
  expectRun(await repo.acdsl("test", "ls"), 2, /verdict: not fully checked/);
  assert.equal(JSON.parse((await repo.acdsl("test", "-json", "ls")).stdout).complete, false);
});

Deno.test("an endless loop is ended, and starts only for its own trigger", async () => {
  using repo = await trusted({
    "acdsl/guard/loop.ts": moduleOf("loop", "for (;;);"),
    "acdsl/guard/works.ts": moduleOf("works"),
  });
  const agent = new Agent(repo, ["--fail-closed"]);
  const { block, notice } = await agent.shell("make");
  assert.match(block, /Seen by works[^]*could not judge/);
  assert.match(notice, /acdsl\/guard\/loop.ts:1: .*timed out after 5 s/);

  // Each child makes this folder anew.
  const [cache] = Deno.readDirSync(`${repo.state}/cache`);
  const folder = `${repo.state}/cache/${cache.name}/deno-${Deno.version.deno}`;
  Deno.removeSync(folder, { recursive: true });
  assert.deepEqual(await agent.mayWrite("a.txt", "a"), {});
  assert.ok(!repo.exists(folder));
});

Deno.test("the library runs custom rules from a checkout", async () => {
  using repo = new Sandbox({ "acdsl/guard/stash.ts": STASH });
  const actions = [{ kind: "shell", command: "git stash list" }];
  const event = { phase: "before", cwd: repo.root, actions };
  const { verdict, failures } = (await tryEvent(CATALOG, event, "code")).decision;
  assert.deepEqual([verdict, failures], ["refuse", []]);
});
