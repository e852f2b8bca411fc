import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { filled } from "../../../src/core/filled.ts";
import { listFiles } from "../../../src/host/files.ts";
import { assert } from "../../support/assert.ts";
import { ACDSL, config, expectRun, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";

function project() {
  return new Sandbox().commit({
    ...config([
      rule("PY-PRINT-001", "forbid-phrase", { anchor: "\\.py$", pattern: "print\\(.*" }),
      rule("PY-OWN-001", "own", { anchor: "\\.py$" }),
    ], { own: { argv: ["./own.sh"], description: "Leaves a mark" } }),
    "own.sh": '#!/bin/sh\ntouch "$HOME/ran"\n',
    "pyproject.toml": "",
    "acdsl/guard.yml": "rules: { no-unnecessary-async: true }",
    "app.py": "x = 1\n",
  });
}

async function connect(box, { command = ACDSL, args = ["mcp"], cwd = box.root } = {}) {
  const client = new Client({ name: "test", version: "1" }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({
    roots: [{ uri: `file://${box.root}` }],
  }));
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(new StdioClientTransport({ command, args, cwd, env: box.env }));
  const called = new Set();
  const raw = async (name, input = {}) => {
    called.add(name);
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { texts: content.map(({ text }) => text), isError };
  };
  return {
    client,
    called,
    raw,
    async call(name, input) {
      const { texts, isError } = await raw(name, input);
      assert.ok(!isError, texts.join("\n"));
      return JSON.parse(texts[0]);
    },
    async refuses(name, input, pattern) {
      const { texts, isError } = await raw(name, input);
      assert.ok(isError, texts[0]);
      assert.match(texts.join("\n"), pattern);
    },
    async [Symbol.asyncDispose]() {
      await client.close();
      assert.deepEqual(errors, [], "stdout held something other than the protocol");
    },
  };
}

// The client's transport leaves the timers of its shutdown running.
const test = (name, fn) => Deno.test({ name, fn, sanitizeOps: false, sanitizeResources: false });
const ids = (violations) => violations.map(({ rule_id }) => rule_id);
const BARE = "try:\n    go()\nexcept:\n    pass\n";

test("the official client calls every tool and reads every resource", async () => {
  using box = project();
  const hook = (tool, input) =>
    box.acdsl("hook", "guard", "claude", {
      stdin: {
        hook_event_name: "PreToolUse",
        session_id: "s1",
        cwd: box.root,
        tool_name: tool,
        tool_input: input,
      },
    });
  const write = { file_path: "new.py", content: BARE };
  assert.match((await hook("Write", write)).stdout, /no-bare-except/);
  await using mcp = await connect(box);
  const { call, client } = mcp;
  const state = () =>
    listFiles(box.state).filter((path) => /sessions|\.jsonl$/.test(path))
      .map((path) => [path, box.read(`${box.state}/${path}`)]);
  const before = state();

  const tried = await mcp.raw("check_content", { ...write, content: `${BARE}print(1)\n` });
  assert.deepEqual(
    JSON.parse(tried.texts[0]).map((one) => [one.rule_id, one.severity, one.file_path, one.line]),
    [["PY-PRINT-001", "error", "new.py", 5], ["no-bare-except", "warning", "new.py", 3]],
  );
  assert.match(tried.texts[1], /Not tried: PY-OWN-001/);
  const push = { content: "git push -f origin main", file_path: "", tool_name: "Bash" };
  assert.equal((await call("check_content", push))[0].rule_id, "no-force-push");
  const idle = { content: "async def f():\n  go()\n", file_path: "app.py", event: "PostToolUse" };
  assert.deepEqual(ids(await call("check_content", idle)), ["no-unnecessary-async"]);
  const edit = (text) => ({
    event: "pre_tool_use",
    tool_name: "Edit",
    tool_input: { file_path: "app.py", old_string: "x = 1", new_string: text },
  });
  assert.deepEqual(ids(await call("check_event", edit("from a import *"))), ["no-wildcard-import"]);
  assert.deepEqual(await call("check_event", edit("x = 2")), []);
  assert.equal((await call("check", { rule: "PY-PRINT-001" })).outcome, "clean");
  const brief = "brief-genre: doc\nisolation: worktree\nsubagent-type: writer\nFix the typos\n";
  assert.deepEqual(
    (await call("lint_brief", { brief })).map(({ message, suggestion }) => [message, suggestion]),
    [["missing required marker: dispatch-id:", 'Add the line "dispatch-id: …"']],
  );
  assert.deepEqual(await call("lint_brief", { brief: `${brief}dispatch-id: a1` }), []);
  assert.deepEqual(state(), before);
  assert.ok(!box.exists("new.py"));

  assert.equal((await call("list_rules", { pack: "python" })).length, 6);
  assert.equal((await call("rules_for_path", { path: "a/b.py" })).length, 2);
  assert.deepEqual(await call("rules_for_path", { path: "a/b.md" }), []);
  assert.equal((await call("explain", { rule_id: "PY-PRINT-001" })).governed, 1);
  assert.ok((await call("get_config")).some(({ key }) => key === "packs.python"));
  assert.equal((await call("suppress_rule", { rule_id: "no-bare-except" })).total_suppressed, 1);
  assert.deepEqual((await call("get_session")).suppressed, ["no-bare-except"]);
  assert.doesNotMatch((await hook("Write", write)).stdout, /no-bare-except/);

  const { tools } = await client.listTools();
  assert.deepEqual(tools.map(({ name }) => name).sort(), [...mcp.called].sort());
  const { resources } = await client.listResources();
  const answers = { rules: "list_rules", config: "get_config", session: "get_session" };
  assert.deepEqual(resources.map(({ name }) => name), Object.keys(answers));
  for (const [name, tool] of Object.entries(answers)) {
    const { contents } = await client.readResource({ uri: `agentlint://${name}` });
    assert.deepEqual(JSON.parse(contents[0].text), await call(tool));
  }
});

test("no tool runs untrusted code, silences an error or echoes a secret", async () => {
  using box = project();
  await using mcp = await connect(box, { cwd: box.home });
  const held = await mcp.call("check");
  assert.deepEqual([held.outcome, ids(held.not_run)], ["incomplete", ["PY-OWN-001"]]);
  assert.ok(!box.exists(`${box.home}/ran`));
  expectRun(await box.acdsl("trust"), 0);
  assert.equal((await mcp.call("check")).outcome, "clean");
  assert.ok(box.exists(`${box.home}/ran`));

  const secret = filled("ghp_{{36}}");
  const content = `print("${secret}")\n`;
  const tried = await mcp.call("check_content", { content, file_path: "b.py" });
  box.write({ "b.py": content });
  const checked = await mcp.call("check", { paths: ["b.py"] });
  assert.deepEqual(ids(tried), ["no-secrets", "PY-PRINT-001"]);
  assert.deepEqual(ids(checked.violations), ["PY-PRINT-001"]);
  const unknown = await mcp.raw("explain", { rule_id: secret });
  assert.ok(!JSON.stringify([tried, checked, unknown]).includes(secret.slice(4, 20)));

  const byServer = await mcp.call("check_event", {
    event: "pre_tool_use",
    tool_name: "mcp__files__write_file",
    tool_input: { path: "c.py", content },
  });
  assert.deepEqual(ids(byServer), ids(tried));

  await mcp.refuses("suppress_rule", { rule_id: "PY-PRINT-001" }, /cannot be suppressed/);
  await mcp.refuses("check", { fix: true }, /fix/);
  await mcp.refuses("check", { paths: ["../home"] }, /is outside/);
  await mcp.refuses("check_content", { content: "" }, /file_path/);
  await mcp.refuses("check_content", { content: "ls", tool_name: "Bsh" }, /No rule judges/);
});

test("an untrusted custom rule is not even loaded", async () => {
  using box = project().write({ "acdsl/guard/own.ts": 'throw new Error("it" + " ran");' });
  await using mcp = await connect(box);
  const answers = [
    await mcp.raw("check_content", { content: "ls", tool_name: "Bash" }),
    await mcp.raw("list_rules"),
    await mcp.raw("get_config"),
    await mcp.raw("explain", { rule_id: "own" }),
    await mcp.raw("suppress_rule", { rule_id: "own" }),
  ];
  assert.doesNotMatch(JSON.stringify(answers), /it ran/);
  assert.match(answers[0].texts[1], /acdsl trust/);
  expectRun(await box.acdsl("rules"), 1, /it ran/);
});

test("what was asked before the client hung up is answered", async () => {
  using box = project();
  const request = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "check", arguments: {} },
  };
  const run = await box.acdsl("mcp", { stdin: `${JSON.stringify(request)}\n` });
  assert.deepEqual([run.code, run.stderr], [0, ""]);
  assert.match(jsonLines(run.stdout)[0].result.content[0].text, /incomplete/);
});

test("setup registers a server that starts, and uninstall gives each file back", async () => {
  using box = project().commit({
    ".cursor/mcp.json":
      '\ufeff{\r\n\t// mine\r\n\t"mcpServers": { "db": { "command": "db" } }\r\n}',
    ".codex/config.toml": 'model = "a"\n\n[mcp_servers.db]\ncommand = "db"',
  });
  const agents = ["claude", "codex", "cursor", "gemini"];
  for (const earlier of [[], agents]) {
    if (earlier.length > 0) expectRun(await box.acdsl("setup", ...earlier), 0);
    expectRun(await box.acdsl("setup", ...agents, "kimi", "--mcp"), 0, /server to Kimi/);
    expectRun(await box.acdsl("setup", ...agents, "--mcp"), 0, /\.mcp\.json is up to date/);
    const { hooks, mcpServers } = JSON.parse(box.read(".gemini/settings.json"));
    assert.ok(hooks.BeforeTool && !JSON.stringify(mcpServers).includes(box.base));
    assert.match(box.read(".codex/config.toml"), /^\[mcp_servers\.acdsl\]$/m);
    {
      await using mcp = await connect(box, mcpServers.acdsl);
      assert.equal((await mcp.call("check")).outcome, "clean");
    }
    expectRun(await box.acdsl("uninstall"), 0, /removed \.mcp\.json/);
    assert.equal(box.git("status", "--porcelain"), "");
  }

  const own = '{"mcpServers": {"acdsl": {"command": "my-acdsl"}}}';
  box.write({ ".mcp.json": own, ".cursor/mcp.json": '{"mcpServers": []}' });
  expectRun(await box.acdsl("setup", "cursor", "--mcp"), 2, /"mcpServers" is not an object/);
  expectRun(await box.acdsl("setup", "claude", "--mcp"), 0);
  expectRun(await box.acdsl("uninstall"), 0);
  assert.equal(box.read(".mcp.json"), own);

  box.write({ "../home/.claude.json": "{}" });
  expectRun(
    await box.acdsl("setup", "claude", "--mcp", "--global"),
    0,
    /updated ~\/\.claude\.json/,
  );
  expectRun(await box.acdsl("uninstall", "--global"), 0);
  assert.equal(box.read("../home/.claude.json"), "{}");
});
