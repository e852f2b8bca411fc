// `projected="trial"` in the built program: who gets the text, and who is counted.

import { trialKeyOf } from "../../../src/ablation/trial_plan.ts";
import { parseRule } from "../../../src/config/grammar.ts";
import { setParked } from "../../../src/ledger/parking.ts";
import { isInShownArm } from "../../../src/ledger/trials.ts";
import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { mcpServer } from "../../support/mcp.ts";
import { config, expectRun, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";

const TEXT = "Leave no note for later";
const FIELDS = { anchor: "^src/", pattern: "TODO", projected: "trial", why: TEXT };
const LINE = rule("A-1", "forbid-phrase", FIELDS);
const NPM = rule("B-1", "forbid-command", { command: "npm", projected: "trial", why: "Use pnpm" });

const keyOf = (line) => trialKeyOf(parseRule(line.slice("//acdsl:".length), { file: "", line: 1 }));
const repository = (lines = LINE, files = {}) =>
  new Sandbox({ ...config(lines), "src/a.ts": "", "src/b.ts": "", ...files }).commit();
const holds = (answer, text = TEXT) => JSON.stringify(answer).includes(text);

function agentIn(repo, isShown, lines = [LINE]) {
  for (;;) {
    const agent = new Agent(repo);
    if (lines.every((line) => isInShownArm(agent.session, keyOf(line)) === isShown)) return agent;
  }
}

async function trials(repo) {
  return jsonLines((await repo.acdsl("verdicts", "--json")).stdout)
    .filter(({ kind }) => kind === "trial");
}

/** Each trial's arms, shown first, as "sessions judged red". */
async function counts(repo) {
  return (await trials(repo)).map(({ shown, withheld }) =>
    [shown, withheld].map((arm) => Object.values(arm).join(" "))
  );
}

Deno.test("a session keeps its arm in every way that hooks deliver, and the gate holds", async () => {
  using repo = repository([LINE, NPM]);
  for (const isShown of [true, false]) {
    const agent = agentIn(repo, isShown, [LINE, NPM]);
    const anew = async (step) => {
      const opening = await agent.send("SessionStart", { source: "compact" });
      return [holds(opening, "Use pnpm"), holds(await step())];
    };
    const subagent = { agent_id: "one", agent_type: "general-purpose" };
    const heard = [
      holds(await agent.start(), "Use pnpm"),
      holds(await agent.read("src/a.ts")),
      ...await anew(() => agent.prompt("See @src/a.ts")),
      ...await anew(() => agent.mayWrite("src/new.ts", "fine\n")),
      ...await anew(() => agent.after("Bash", { command: "cat src/a.ts" })),
      holds(await agent.send("SubagentStart", subagent), "Use pnpm"),
      holds(
        await Object.assign(new Agent(repo, [], subagent), { session: agent.session }).read(
          "src/a.ts",
        ),
      ),
    ];
    assert.deepEqual(heard, heard.map(() => isShown));
    for (const text of ["TODO", "TODO again"]) {
      assert.ok((await agent.mayWrite("src/a.ts", text)).block);
    }
    if (!isShown) assert.ok((await agent.shell("npm install")).block);
    await agent.stop();
  }
  assert.deepEqual(await counts(repo), [["1 1 1", "1 1 1"], ["1 1 0", "1 1 1"]]);
  const run = await repo.acdsl("verdicts");
  expectRun(run, 0, /^B-1 .* 0 of 1 .* 1 of 1 /m, /^A-1: Too early to tell: about \d+ more/m);
  assert.doesNotMatch(run.stdout, /Before and after/);
});

Deno.test("commands, MCP, briefs and files give away no text that a trial withholds", async () => {
  using repo = repository([LINE, rule("C-1", "prose", { anchor: "^src/" })]);
  const [shown, withheld] = [agentIn(repo, true), agentIn(repo, false)];
  await Promise.all([shown.read("src/a.ts"), withheld.read("src/a.ts")]);
  const shells = [{}, shown, withheld].map(({ session }) => ({ CLAUDE_CODE_SESSION_ID: session }));
  for (const words of ["rules", "explain A-1 --json", "project --context src/a.ts"]) {
    const runs = [...shells, { CURSOR_AGENT: "1" }]
      .map((env) => repo.acdsl(...words.split(" "), { env }));
    assert.deepEqual((await Promise.all(runs)).map((run) => holds(run)), [
      true,
      true,
      false,
      false,
    ]);
  }

  await using mcp = await mcpServer(repo);
  await repo.acdsl("export", "agents");
  await repo.acdsl("project", "--file", "src/a.ts");
  await repo.acdsl("brief", "init");
  for (
    const answer of [
      await mcp.call("list_rules", {}),
      await mcp.call("rules_for_path", { path: "src/a.ts" }),
      [await mcp.call("explain", { rule_id: "A-1" }), "C-1"],
      await repo.acdsl("brief", "new", "--genre", "code", "--files", "src/a.ts"),
      repo.read("AGENTS.md"),
      repo.read("src/a.ts"),
    ]
  ) assert.ok(holds(answer, "C-1") && !holds(answer), JSON.stringify(answer));
});

Deno.test("a session that could not have heard the text in either arm is not counted", async () => {
  using repo = repository();
  const reads = (client, session_id) =>
    repo.acdsl("hook", "guard", client, {
      stdin: {
        ...{ hook_event_name: "PostToolUse", session_id, cwd: repo.root, tool_name: "Read" },
        tool_input: { file_path: repo.path("src/a.ts"), path: repo.path("src/a.ts") },
      },
    });
  assert.ok(holds(await reads("claude")));
  await reads("kimi", "deaf");

  const [off, taught, unwatched] = [true, true, false].map((arm) => agentIn(repo, arm));
  await off.prompt("#disable inject:acdsl");
  await off.read("src/a.ts");
  assert.ok((await taught.mayWrite("src/new.ts", "TODO")).block);
  await taught.read("src/a.ts");
  await taught.mayWrite("src/a.ts", "TODO");

  Deno.env.set("ACDSL_HOME", repo.state);
  try {
    for (const group of ["delivery", "stop"]) {
      setParked("claude", repo.root, group, true);
      await unwatched.read("src/a.ts");
      setParked("claude", repo.root, group, false);
    }
  } finally {
    Deno.env.delete("ACDSL_HOME");
  }
  await unwatched.read("src/a.ts");
  assert.deepEqual(await counts(repo), [["0 0 0", "0 0 0"]]);
});

Deno.test("a red that only `check` saw counts, and a new text or gate is a new trial", async () => {
  using repo = repository();
  const agent = agentIn(repo, false);
  await agent.read("src/a.ts");
  repo.write({ "src/a.ts": "TODO\n" });
  expectRun(await repo.acdsl("check", { env: { CLAUDE_CODE_SESSION_ID: agent.session } }), 1);
  assert.deepEqual(await counts(repo), [["0 0 0", "1 1 1"]]);

  for (
    const [change, isNew] of [[{ why: "No" }, true], [{ pattern: "X" }, true], [
      { reach: "global" },
      false,
    ]]
  ) {
    repo.write(config(rule("A-1", "forbid-phrase", { ...FIELDS, ...change })));
    assert.deepEqual((await trials(repo)).map(({ over }) => over), isNew ? [false, true] : [false]);
  }
});

Deno.test("a text that agents read anyway cannot be tried", async () => {
  using repo = repository();
  await agentIn(repo, true).read("src/a.ts");
  repo.write({ "CLAUDE.md": "# Style\r\n\r\n- **Leave no note** for later.\r\n" });
  assert.ok(holds(await agentIn(repo, false).read("src/a.ts")));
  assert.deepEqual(await counts(repo), [["1 0 0", "0 0 0"]]);
  for (const command of ["check", "verdicts"]) {
    expectRun(await repo.acdsl(command), 0, /A-1 cannot be tried: .* in CLAUDE\.md.*claude/);
  }
  const tool_input = { command: "cat src/a.ts" };
  await repo.acdsl("hook", "guard", "codex", {
    stdin: {
      ...{ hook_event_name: "PostToolUse", cwd: repo.root, tool_name: "Bash", tool_input },
      session_id: agentIn(repo, false).session,
    },
  });
  assert.deepEqual(await counts(repo), [["1 0 0", "1 0 0"]]);

  repo.write({
    ...config([
      LINE,
      rule("TWIN-1", "prose", { anchor: "^src/", why: `${TEXT}. Open an issue` }),
      rule("PROSE-1", "prose", { anchor: "^src/", projected: "Trial" }),
    ]),
    "CLAUDE.md": null,
    "src/b.ts": `${
      rule("INLINE-1", "forbid-phrase", { ...FIELDS, anchor: "a\\.ts$", why: "Other" })
    }\n`
      .replace("TODO", "T[O]DO"),
  });
  expectRun(
    await repo.acdsl("check"),
    0,
    /A-1 cannot be tried: TWIN-1 delivers the same text/,
    /PROSE-1 cannot be tried: nothing checks/,
    /INLINE-1 cannot be tried: agents read its line in src\/b\.ts/,
  );
});

Deno.test("to put a gate on trial is a change to the policy, and no weakening", async () => {
  const lines = (projected) =>
    config([
      rule("A-1", "forbid-phrase", { ...FIELDS, projected }),
      rule("P-1", "prose", { anchor: "^src/", projected }),
    ]);
  using repo = repository([], lines("true"));
  const text = lines("trial")["acdsl/rules.acdsl"];
  const answer = await new Agent(repo).mayWrite("acdsl/rules.acdsl", text);
  assert.ok(holds(answer, "P-1 is weakened") && !holds(answer, "A-1 is"), JSON.stringify(answer));

  repo.commit({ "acdsl/policy.json": '{"mode": "strict"}' }).git("switch", "--quiet", "-c", "try");
  expectRun(await repo.write(lines("trial")).acdsl("check"), 1, /A-1 was changed \(projected\)/);
});
