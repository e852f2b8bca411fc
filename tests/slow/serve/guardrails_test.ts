// The real OpenAI Agents SDK, with a scripted model.

import { Agent, Runner, tool } from "@openai/agents-core";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents-core/testing";
import { z } from "zod";
import { OpenAIAgentsGuard } from "../../../mod.ts";
import { CATALOG } from "../../../src/catalog.ts";
import { grantTrust } from "../../../src/engine/plan/trust.ts";
import { cited } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { config, PROJECT, rule, Sandbox } from "../../support/sandbox.ts";

const FILES = {
  ...config(rule("A-1", "forbid-phrase", { anchor: "^src/", pattern: "bad" })),
  "src/a": "good",
  "free": "free",
};

// The guard runs in this process, whose environment other test files share.
if (!Deno.env.get("ACDSL_HOME")) Deno.env.set("ACDSL_HOME", `${PROJECT}/dist/out/test-state`);

function setUp(options = {}) {
  const stack = new DisposableStack();
  const repo = stack.use(new Sandbox().commit(FILES));
  const notices = [];
  const onNotice = (text) => notices.push(text);
  const guard = new OpenAIAgentsGuard({ cwd: repo.root, onNotice, ...options });
  const define = (name, fields, execute, more) => {
    const parameters = z.object(Object.fromEntries(fields.map((field) => [field, z.string()])));
    return tool({ name, description: name, parameters, execute, ...more });
  };
  const save = ({ file, text }) => (repo.write({ [file]: text }), "saved");
  const tools = [
    define("open", ["path"], ({ path }) => repo.read(path), guard.tool("read")),
    define("object", ["path"], () => ({ size: 4 }), guard.tool("read")),
    define("parts", ["path"], () => [{ type: "text", text: "part" }], guard.tool("read")),
    define("image", ["path"], () => ({ type: "image", image: "data:,x" }), guard.tool("read")),
    define("typed", ["path"], () => ({ size: 4 }), {
      outputSchema: z.object({ size: z.number() }),
      ...guard.tool("read"),
    }),
    define(
      "save",
      ["file", "text"],
      save,
      guard.tool("write", ({ file, text }) => ({ path: file, content: text })),
    ),
    define("misdescribed", ["file", "text"], save, guard.tool("write")),
    define("generate", ["file", "text"], save, guard.tool("shell", () => ({ command: "make" }))),
  ];

  /** Makes each call in turn, and returns the results as the model got them. */
  async function run(...calls) {
    const model = new ScriptedModel([
      ...calls.map(([name, args], at) => [functionCall(name, args, { callId: `${at}` })]),
      [assistantMessage("Done")],
    ]);
    await new Runner({ tracingDisabled: true }).run(new Agent({ name: "a", model, tools }), "go");
    return model.lastCall.request.input.filter(({ type }) => type === "function_call_result")
      .map(({ output }) => output.text ?? JSON.stringify(output));
  }
  return Object.assign(stack, { repo, guard, notices, run });
}

Deno.test("a file's rules follow the tool's own result", async () => {
  using it = setUp();
  const [text, object, parts, free, created] = await it.run(
    ["open", { path: "src/a" }],
    ["object", { path: "src/a" }],
    ["parts", { path: "src/a" }],
    ["open", { path: "free" }],
    ["save", { file: "src/new", text: "" }],
  );
  assert.match(text, /^good\n\n[^]*Reason for A-1/);
  assert.match(object, /^\{"size":4\}\n\n[^]*Reason for A-1/);
  assert.match(parts, /^part\n\n[^]*Reason for A-1/);
  assert.equal(free, "free");
  assert.match(created, /^saved\n\n[^]*Reason for A-1/);
  assert.deepEqual(it.notices, []);
});

Deno.test("a result that cannot be text stays whole, and its rules come with the next", async () => {
  using it = setUp();
  for (const [name, whole] of [["image", /input_image/], ["typed", /^\{"size":4\}$/]]) {
    const [result, next] = await it.run([name, { path: "src/a" }], ["open", { path: "free" }]);
    assert.match(result, whole);
    assert.match(next, /^free\n\n[^]*Reason for A-1/);
  }
});

Deno.test("a violating write never runs, and the model is told why", async () => {
  using it = setUp();
  const [refusal] = await it.run(["save", { file: "src/a", text: "\nbad" }]);
  assert.deepEqual(cited(refusal), ["src/a:2 A-1"]);
  assert.equal(it.repo.read("src/a"), "good");
});

Deno.test("a trusted repository's linter speaks after the write", async () => {
  using it = setUp();
  it.repo.commit({
    ...config(rule("LINT-1", "lint", { anchor: "^src/" }), {
      lint: { argv: ["./lint.sh"], output: "diagnostics" },
    }),
    "lint.sh": '#!/bin/sh\ngrep -Hn lint "$@"; exit 0\n',
  });
  const save = async (text) => cited((await it.run(["save", { file: "src/a", text }]))[0]);
  assert.deepEqual(await save("lint"), []);
  await grantTrust(CATALOG, it.repo.root);
  assert.deepEqual(await save("\nmore lint"), ["src/a:2 LINT-1"]);
});

Deno.test("the stop objects once to the agent's changes, and never to the user's", async () => {
  using it = setUp();
  await it.run(["generate", { file: "src/a", text: "bad" }]);
  assert.deepEqual(cited(await it.guard.stop()), ["src/a:1 A-1"]);
  await it.run(["generate", { file: "src/b", text: "bad" }]);
  assert.equal(await it.guard.stop(), undefined);
  assert.match(it.notices.join(), /leave 2 violation/);

  it.repo.write({ "src/users": "bad" });
  assert.equal(await it.guard.stop(), undefined);
  await it.guard.start();
  it.repo.write({ "src/unguarded": "bad" });
  assert.deepEqual(cited(await it.guard.stop()), ["src/unguarded:1 A-1"]);
});

Deno.test("a call that cannot be judged is refused, and can be approved unless the guard fails closed", async () => {
  for (const failClosed of [false, true]) {
    using it = setUp({ failClosed });
    const [result] = await it.run(["misdescribed", { file: "free", text: "new" }]);
    assert.match(result, /could not judge/);
    assert.equal(result.includes("acdsl approve unjudged"), !failClosed);
    assert.equal(it.repo.read("free"), "free");
    assert.match(it.notices[0], /has no text in/);
  }
});
