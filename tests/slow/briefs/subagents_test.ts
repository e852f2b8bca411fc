import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { config, expectRun, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";

const ROLES = {
  local: { isolation: "none" },
  small: { model: "claude-haiku-4-5" },
  checked: { gates: ["scope", "check"] },
};
const RULES = [
  rule("SRC-1", "forbid-phrase", { anchor: "^src/", pattern: "console" }),
  rule("LIB-1", "prose", { anchor: "^lib/" }),
];
const setUp = (files = {}) =>
  new Sandbox().commit({
    ...config(RULES),
    "acdsl/briefs.json": JSON.stringify({ roles: ROLES }),
    ".gitignore": "out/\n.claude/worktrees/\n",
    "src/a.ts": "",
    "lib/b.ts": "",
    ...files,
  });

const brief = (id, scope = "src/", role = "") =>
  `brief-genre: code\nisolation: ${role === "local" ? "none" : "worktree"}\ndispatch-id: ${id}
subagent-type: coder\ncite:file-line\nscope-allowlist: ${scope}\n${role && `brief-role: ${role}`}
Add paging`;

const launch = (agent, prompt, input = {}, tool_use_id = crypto.randomUUID(), options = {}) =>
  agent.send("PreToolUse", {
    tool_name: "Agent",
    tool_input: { prompt, subagent_type: "coder", isolation: "worktree", ...input },
    tool_use_id,
  }, options);
const SHARING = { isolation: undefined };

/** A subagent, in a new worktree unless it shares its parent's checkout. */
function child({ repo, session, fields }, agent_id, { shares, agent_type = "coder" } = {}) {
  const cwd = shares ? repo.root : repo.path(`.claude/worktrees/${agent_id}`);
  if (!shares) repo.git("worktree", "add", "--quiet", "--detach", cwd);
  const agent = new Agent(repo, [], { ...fields, session_id: session, agent_id, agent_type, cwd });
  const refusal = async (path) =>
    (await agent.before("Write", { file_path: path, content: "" })).block;
  return Object.assign(agent, { cwd, refusal, begin: () => agent.send("SubagentStart") });
}

const states = async (repo) =>
  jsonLines((await repo.acdsl("dispatch", "list", "-json")).stdout)
    .map(({ id, state, exit_code = "" }) => `${id} ${state} ${exit_code}`.trim());

Deno.test("where there is a registry a prompt must be a brief, and the bypass counts once", async () => {
  using repo = new Sandbox();
  const agent = new Agent(repo);
  assert.deepEqual(await launch(agent, "Fix it"), {});
  await repo.acdsl("brief", "init");
  const { block } = await launch(agent, "TODO");
  assert.match(block, /placeholder, which acdsl cannot mend[^]*<brief-header>[^]*acdsl brief new/);

  const env = { ADA_TOOL_BYPASS_AGENT_FENCE: "1" };
  for (const _hook of [1, 2]) {
    assert.match((await launch(agent, "Fix it", {}, "one", { env })).notice, /under your bypass/);
  }
  assert.ok((await launch(agent, "Fix it", {}, "two", { env })).block);
});

Deno.test("one launch gets an ID, however many ask at once or hear of it, and list follows it", async () => {
  using repo = setUp();
  const parent = new Agent(repo);
  const calls = ["x", "y", "x", "y"];
  const answers = await Promise.all(calls.map((call) => launch(parent, brief("a1"), {}, call)));
  const passed = calls.filter((_, at) => !answers[at].block);
  assert.deepEqual(passed, [passed[0], passed[0]]);
  assert.match(answers.find(({ block }) => block).block, /used already[^]*dispatch-id: 20/);
  assert.deepEqual(await states(repo), ["a1 launched"]);

  const sub = child(parent, "one");
  await sub.begin();
  await parent.stop();
  expectRun(await repo.acdsl("dispatch", "verify", "a1"), 0, /is running/);
  expectRun(await repo.acdsl("dispatch", "clean", "a1"), 0, /kept a1: it is running/);
  await sub.send("SubagentStop");
  expectRun(await repo.acdsl("dispatch", "verify", "a1"), 1, /is finished/);
  expectRun(await repo.acdsl("dispatch", "clean"), 0, /removed a1/);
  assert.ok(repo.exists(sub.cwd));
  assert.match((await launch(new Agent(repo), brief("A1"))).block, /used already/);
});

Deno.test("a launch that is refused, declined or fails keeps its ID", async () => {
  using repo = setUp();
  const transcript_path = `${repo.home}/talk.jsonl`;
  const parent = new Agent(repo, [], { transcript_path });
  const text = brief("b1");
  const secret = `ghp_${btoa("Not a token of anyone, just 27").slice(0, 36)}`;
  assert.match((await launch(parent, `${text} with ${secret}`)).block, /secret/);
  assert.match((await launch(parent, text, SHARING)).block, /"isolation" to "worktree"/);
  assert.deepEqual(await states(repo), []);

  assert.deepEqual(await launch(parent, text, {}, "declined"), {});
  const content = [{ type: "tool_result", tool_use_id: "declined", is_error: true }];
  repo.write({ [transcript_path]: `${JSON.stringify({ message: { content } })}\n` });
  assert.deepEqual(await launch(parent, text, {}, "failed"), {});
  const failure = { tool_name: "Agent", tool_input: { prompt: text }, tool_use_id: "failed" };
  await parent.send("PostToolUseFailure", { ...failure, error: "No such type" });
  assert.deepEqual(await launch(parent, text, {}, "interrupted"), {});
  await parent.prompt("Not now");
  assert.deepEqual(await states(repo), ["b1 unstarted"]);
  expectRun(await repo.acdsl("dispatch", "clean"), 0, /removed b1/);
  expectRun(await repo.acdsl("dispatch", "-", "--", "true", { stdin: text }), 0);
  assert.match((await launch(parent, text)).block, /used already/);
});

Deno.test("a launch takes a prepared marker, one that an earlier release wrote too", async () => {
  using repo = setUp();
  const marker = { id: "c1", created: new Date().toISOString(), root: repo.root, genre: "code" };
  repo.write({ [`${repo.state}/dispatches/c1/marker.json`]: JSON.stringify(marker) });
  const parent = new Agent(repo);
  assert.match((await launch(parent, "dispatch-id: c1\nAdd paging")).block, /^ *dispatch-id: c1$/m);
  assert.deepEqual(await launch(parent, brief("c1")), {});
  await parent.stop();
  assert.deepEqual(await states(repo), ["c1 prepared"]);
  assert.deepEqual(await launch(parent, brief("c1")), {});
  await child(parent, "one").begin();
  assert.deepEqual(await states(repo), ["c1 running"]);
});

Deno.test("a subagent writes in its own worktree and scope, and hears its own files' rules once", async () => {
  using repo = setUp();
  const parent = new Agent(repo);
  await launch(parent, brief("d1", repo.path("src")));
  await launch(parent, brief("d2", "\n\n- `lib/b.ts:10-20`\n"));
  const [one, two] = [child(parent, "one"), child(parent, "two")];
  assert.match((await one.begin()).context, /^[^[]*\[SRC-1\][^[]*$/);
  assert.match((await two.begin()).context, /^[^[]*\[LIB-1\][^[]*$/);
  assert.deepEqual(await one.after("Read", { file_path: `${one.cwd}/src/a.ts` }), {});
  assert.deepEqual([await one.refusal("src/a.ts"), await two.refusal("lib/b.ts")], [
    undefined,
    undefined,
  ]);
  assert.match(await one.refusal("lib/b.ts"), /outside your scope-allowlist: src/);
  assert.match(await one.refusal(repo.path("src/a.ts")), /outside your work tree/);
  assert.match(await one.refusal(`${two.cwd}/src/a.ts`), /outside your work tree/);
  const refused = [
    `cp src/a.ts ${repo.root}/src/`,
    `git -C ${repo.root} commit -am Work`,
    "cd ../../.. && npm run format > /tmp/log",
  ];
  for (const line of refused) assert.match((await one.shell(line)).block, /your work tree/, line);
  const fine =
    `git -C ${repo.root} log > /tmp/log; cp ${repo.root}/src/a.ts src/; npm test > out/log; git add .`;
  assert.equal((await one.shell(fine)).block, undefined);
  const patch = "apply_patch <<'END'\n*** Add File: lib/c.ts\n+c\nEND";
  assert.match((await one.shell(patch)).block, /outside your scope-allowlist/);
  assert.equal(await one.refusal(`${Deno.realPathSync("/tmp")}/s/scratchpad/a.md`), undefined);
  assert.equal((await parent.mayWrite("other", "")).block, undefined);

  // One that it launches in turn gets no more than it has.
  await launch(one, brief("d3", ".", "local"), SHARING);
  const inner = child(parent, "three", { shares: true });
  inner.fields.cwd = one.cwd;
  assert.deepEqual([await inner.refusal("src/c.ts"), !await inner.refusal("lib/b.ts")], [
    undefined,
    false,
  ]);
});

Deno.test("a subagent's own files overrule the order in which subagents start", async () => {
  using repo = setUp();
  const parent = new Agent(repo, [], { transcript_path: `${repo.home}/talk.jsonl` });
  const briefs = [brief("e1", "src/", "local"), brief("e2", "lib/", "local")];
  for (const [at, text] of briefs.entries()) await launch(parent, text, SHARING, `call${at}`);
  const [one, two] = ["one", "two"].map((id) => child(parent, id, { shares: true }));
  await two.begin();
  await one.begin();
  const folder = `${repo.home}/talk/subagents`;
  repo.write({ [`${folder}/agent-two.meta.json`]: '{"toolUseId":"call1"}' });
  assert.match((await two.shell("ls")).context, /LIB-1/);
  assert.deepEqual([await two.refusal("lib/b.ts"), await one.refusal("src/a.ts")], [
    undefined,
    undefined,
  ]);
  assert.ok(await two.refusal("src/a.ts") && await one.refusal("lib/b.ts"));

  const later = [brief("e3", "src/", "local"), brief("e4", "lib/", "local")];
  for (const text of later) await launch(parent, text, SHARING);
  repo.write({
    [`${folder}/agent-four.jsonl`]: JSON.stringify({ message: { content: later[1] } }),
  });
  assert.match(await child(parent, "four", { shares: true }).refusal("src/a.ts"), /allowlist: lib/);
});

Deno.test("a role's model is held against the launch, the definition and the parent", async () => {
  const define = (name, more) => ({
    [`.claude/agents/${name}.md`]: `---\nname: ${name}\n${more}\n---`,
  });
  using repo = setUp(define("quick", "model: haiku\nisolation: worktree"));
  const parent = new Agent(repo, [], { model: "claude-opus-5" });
  const tries = (id, input) => launch(parent, brief(id, "src/", "small"), input);
  assert.match((await tries("f1")).block, /would run 'claude-opus-5'[^]*"model" to "haiku"/);
  assert.ok((await tries("f1", { subagent_type: "quick", model: "opus" })).block);
  assert.deepEqual(await tries("f1", { model: "haiku" }), {});
  assert.deepEqual(await tries("f2", { subagent_type: "quick", ...SHARING }), {});
});

Deno.test("a role's gate sends a subagent back once, and runs code only under trust", async () => {
  using repo = setUp({
    ...config([...RULES, rule("RUN-1", "marks", { anchor: "^src/" })]),
    "acdsl/registry.json": JSON.stringify({
      marks: { argv: ["sh", "-c", "touch ~/ran"], description: "Leaves a mark" },
    }),
  });
  const parent = new Agent(repo);
  await launch(parent, brief("g1", "src/", "checked"));
  const sub = child(parent, "one");
  await sub.begin();
  repo.write({ [`${sub.cwd}/src/a.ts`]: "console.log(1)\n" });
  repo.git("-C", sub.cwd, "commit", "--quiet", "-am", "Work");
  const first = await sub.send("SubagentStop");
  assert.match(first.block, /before you finish:\nsrc\/a\.ts:1: .*SRC-1/);
  assert.match(first.notice, /left out RUN-1: .*not trusted/);
  assert.deepEqual([await states(repo), repo.exists("../home/ran")], [["g1 running"], false]);

  expectRun(await repo.acdsl("trust"), 0);
  assert.equal((await sub.send("SubagentStop")).block, undefined);
  assert.deepEqual([await states(repo), repo.exists("../home/ran")], [["g1 finished 1"], true]);
  assert.match((await parent.stop()).notice, /src\/a\.ts:1: .*SRC-1/);
});

Deno.test("a type that only reads needs no brief, and may not write after all", async () => {
  using repo = setUp();
  repo.write({ "../home/.claude/agents/r.md": "---\nname: reviewer\ntools: Read, Grep\n---\n" });
  const parent = new Agent(repo);
  for (const type of ["Explore", "reviewer"]) {
    assert.deepEqual(await launch(parent, "Look around", { subagent_type: type, ...SHARING }), {});
    const sub = child(parent, `sub-${type}`, { shares: true, agent_type: type });
    assert.match(await sub.refusal("src/a.ts"), /only reads/);
    assert.match((await sub.shell("git stash")).block, /only reads/);
    assert.equal((await sub.shell("git log > /tmp/log; npm test > out/log")).block, undefined);
  }
  repo.write({ ".claude/agents/mine.md": "---\nname: reviewer\n---\n" });
  assert.ok((await launch(parent, "Look around", { subagent_type: "reviewer" })).block);
});

Deno.test("a client that cannot isolate is sent to dispatch, and one that cannot tell gets rules in the header", async () => {
  using repo = setUp();
  const send = async (hook_event_name, prompt) => {
    const tool = { tool_name: "invoke_agent", tool_input: { agent_name: "generalist", prompt } };
    const stdin = { hook_event_name, session_id: "s", cwd: repo.root, ...tool };
    const { stdout } = await repo.acdsl("hook", "guard", "gemini", { stdin });
    return JSON.parse(stdout || "{}").reason;
  };
  assert.match(await send("BeforeTool", brief("h1")), /acdsl dispatch FILE[^]*worktree: local/);
  const refusal = await send("BeforeTool", brief("h1", "src/", "local"));
  const [header] = /<brief-header>[^]*\[SRC-1\][^]*<\/brief-header>/.exec(refusal);
  const mended = `${header}\nAdd paging`;
  for (const event of ["BeforeTool", "BeforeTool", "AfterTool"]) {
    assert.equal(await send(event, mended), undefined);
  }
  assert.match((await states(repo)).join(), /^\S+ finished$/);
  assert.match(await send("BeforeTool", mended), /used already/);
});

Deno.test("snippets too long for one header are printed after it, and the second try passes", async () => {
  const snippets = Object.fromEntries(
    ["a", "b"].map((name) => [name, { body: `Mind ${name}. `.repeat(160) }]),
  );
  using repo = setUp({ "acdsl/briefs.json": JSON.stringify({ snippets }) });
  const parent = new Agent(repo);
  const { block } = await launch(parent, "Add paging");
  const parts = block.match(/<brief-header>[^]*<\/brief-header>|<!-- snip.*\n.*/g);
  assert.deepEqual(await launch(parent, [...parts, "Add paging"].join("\n\n")), {});
});
