// What `check` and the hooks log, as `verdicts` counts it.

import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { config, expectRun, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";

const todo = (id, more) => rule(id, "forbid-phrase", { anchor: "^src/", pattern: "TODO", ...more });
/** An external verifier, which never runs before a write. */
const GREP = {
  grep: { argv: ["sh", "-c", '! grep -Hn TODO "$@"', "-"], output: "diagnostics" },
};

async function arms(repo, ...flags) {
  return jsonLines((await repo.acdsl("verdicts", "-json", ...flags)).stdout);
}

/** As "red/chances", for all chances and for the delivered ones. */
async function chances(repo, id = "A-1") {
  const arm = (await arms(repo)).find((arm) => arm.id === id);
  return `${arm.red_trials}/${arm.trials} ${arm.delivered_red}/${arm.delivered_trials}`;
}

Deno.test("a change is one chance, however many gates check it", async () => {
  using repo = new Sandbox({ ...config(todo("A-1")), "src/a": "", "src/b": "" }).commit();
  const agent = new Agent(repo);
  await repo.acdsl("check");
  await agent.read("src/a");
  await agent.write("src/a", "one\n");
  await repo.acdsl("check");
  await agent.stop();
  repo.git("add", "--all");
  await repo.acdsl("check", "--staged");
  repo.commit();
  Deno.utimeSync(repo.path("src/b"), 1, 1);
  await repo.acdsl("check");

  const [arm] = await arms(repo);
  assert.partialDeepStrictEqual(arm, { runs: 4, hook_runs: 2, trials: 1, delivered_trials: 1 });
  assert.partialDeepStrictEqual(arm, { red_trials: 0, deliveries: 1, tokens: 6 });
});

Deno.test("a denied write is a red, and its retries belong to it", async () => {
  using repo = new Sandbox({ ...config(todo("A-1")), "src/a": "TODO old\n" }).commit();
  const agent = new Agent(repo);
  await agent.write("src/a", "TODO old\nfine\n");
  for (const text of ["TODO one", "TODO one", "TODO two"]) {
    assert.ok((await agent.mayWrite("src/a", `TODO old\n${text}\n`)).block);
  }
  await repo.acdsl("check");
  await agent.write("src/a", "TODO old\ndone\n");
  const [arm] = await arms(repo);
  assert.partialDeepStrictEqual(arm, { runs: 1, trials: 2, red_trials: 1, retries_to_green: 2 });
});

Deno.test("writes that one rule denies are no green chances of another", async () => {
  const rules = [todo("A-1"), todo("A-2", { pattern: "FIXME" })];
  using repo = new Sandbox({ ...config(rules), "src/a": "" }).commit();
  const agent = new Agent(repo);
  await agent.read("src/a");
  for (const text of ["TODO one", "TODO two"]) await agent.mayWrite("src/a", text);
  await agent.write("src/a", "done\n");
  assert.deepEqual([await chances(repo), await chances(repo, "A-2")], ["1/1 1/1", "0/1 0/1"]);
});

Deno.test("check tells a new violation from one that was there", async () => {
  using repo = new Sandbox({
    ...config([todo("A-1"), rule("B-1", "grep", { anchor: "^src/" })], GREP),
    "src/a": "TODO old\n",
    "src/moved": "TODO older\n",
  }).commit();
  const change = async (files) => expectRun(await repo.write(files).acdsl("check"), 1);
  await change({ "src/a": "top\nTODO old\n", "src/moved": null, "src/here": "TODO older\n" });
  await change({ "src/a": "TODO new\nTODO old\n" });
  await change({});
  await change({ "src/a": "mended\nTODO old\n" });
  for (const arm of await arms(repo)) {
    assert.partialDeepStrictEqual(arm, { red: 4, trials: 2, red_trials: 1, retries_to_green: 1 });
  }
});

Deno.test("a chance is delivered only if its author had the text beforehand", async () => {
  using repo = new Sandbox({
    ...config(rule("A-1", "grep", { anchor: "^src/" }), GREP),
    "src/a": "",
  })
    .commit();
  const agent = new Agent(repo);
  const checked = async () => (await repo.acdsl("check"), chances(repo));
  // The rules of a new file come with its write, which is too late for that write.
  await agent.write("src/new", "one");
  assert.equal(await checked(), "0/1 0/0");
  await agent.write("src/a", "two");
  assert.equal(await checked(), "0/2 0/1");
  await new Agent(repo).write("src/a", "another session");
  assert.equal(await checked(), "0/3 0/1");
  await repo.write({ "src/a": "by a shell command" })
    .acdsl("check", { env: { CLAUDE_CODE_SESSION_ID: agent.session } });
  await agent.send("PreCompact");
  await agent.write("src/a", "after compaction");
  assert.equal(await checked(), "0/5 0/2");
});

Deno.test("worktrees count together, also when gone, and repositories apart", async () => {
  const files = { ...config(todo("A-1")), "src/a": "" };
  using repo = new Sandbox(files).commit();
  using other = new Sandbox(files).commit();
  repo.git("worktree", "add", "--quiet", "../second");
  await repo.write({ "src/a": "one" }).acdsl("check");
  await repo.write({ "../second/src/a": "two" }).acdsl("check", { cwd: "../second" });
  repo.git("worktree", "remove", "--force", "../second");
  await other.write({ "src/a": "one" }).acdsl("check", { env: { HOME: repo.home } });

  const counts = async (...flags) =>
    Object.fromEntries((await arms(repo, ...flags)).map((arm) => [arm.repository, arm.trials]));
  assert.deepEqual(await counts(), { [repo.root]: 2, [other.root]: 1 });
  assert.deepEqual(await counts("-here"), { [repo.root]: 2 });
});

Deno.test("a fix hides no red, and a sweep is no chance", async () => {
  using repo = new Sandbox({
    ...config(rule("A-1", "deno-fmt", { anchor: "^src/" })),
    "src/a.ts": "",
  }).commit();
  expectRun(await repo.write({ "src/a.ts": "f( 1 )" }).acdsl("check", "--fix"), 0);
  const many = Array.from({ length: 101 }, (_, at) => [`src/${at}.ts`, `f(${at});\n`]);
  expectRun(await repo.write(Object.fromEntries(many)).acdsl("check"), 0);
  assert.equal(await chances(repo), "1/1 0/0");
});

Deno.test("candidates need chances, fixtures that pass, and a rule that can move", async () => {
  const gateOnly = { projected: "false" };
  const rules = {
    "EVICT-1": {},
    "FEW-1": {},
    "RED-1": {},
    "BROKEN-1": {},
    "BARE-1": {},
    "TASK-1": { lifetime: "task" },
    "PARKED-1": { reach: "none" },
    "FLIPPED-1": gateOnly,
    "OFF-1": gateOnly,
    "OFF-TASK-1": { ...gateOnly, lifetime: "task" },
    "OFF-BACK-1": {},
  };
  const ids = [...Object.keys(rules), "PROSE-1"];
  using repo = new Sandbox({
    ...config([
      ...Object.entries(rules).map(([id, fields]) => todo(id, fields)),
      rule("PROSE-1", "prose", { anchor: "^src/" }),
    ]),
    ...Object.fromEntries(
      ids.filter((id) => id !== "BARE-1")
        .map((id) => [`acdsl/testdata/${id}/fail/a`, id === "BROKEN-1" ? "fine" : "TODO"]),
    ),
    "src/a": "",
  }).commit();
  const line = (at) => ({
    ts: new Date().toISOString(),
    root: repo.root,
    repo: repo.root,
    gate: "before",
    changes: [{ file: at, version: at }],
    rules: ids.map((id) => {
      const violations = at === 7 && /^(RED|OFF)/.test(id) ? 1 : 0;
      const told = id === "FEW-1" && at === 0 ? [] : [0];
      const projected = !id.startsWith("OFF");
      return { id, projected, violations, changed: [0], told, added: [violations] };
    }),
  });
  const log = Array.from({ length: 300 }, (_, at) => JSON.stringify(line(at))).join("\n");
  repo.write({ [`${repo.state}/verdicts.jsonl`]: log });

  const named = async (...flags) =>
    (await arms(repo, ...flags)).flatMap(({ id, candidate }) =>
      candidate ? `${candidate} ${id}` : []
    );
  assert.deepEqual(await named(), ["evict EVICT-1", "reproject OFF-1"]);
  assert.deepEqual(await named("-chances", "299"), [
    "evict EVICT-1",
    "evict FEW-1",
    "reproject OFF-1",
  ]);
  expectRun(
    await repo.acdsl("verdicts"),
    0,
    /^EVICT-1 +true +300 +0 +0\.0% \(0\.0%-1\.2%\) +300 +0 /m,
    /^no candidate: BROKEN-1: .*fixtures are broken$/m,
    /^no candidate: BARE-1: .*fixtures are unproven$/m,
    /not randomised/,
  );
  expectRun(await repo.acdsl("verdicts", "-chances", "0"), 2, /whole number/);
  assert.equal(repo.git("status", "--porcelain"), "");
});
