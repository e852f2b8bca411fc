// Every way into acdsl goes through one pipeline, so none may disagree with another.

import { check } from "../../../mod.ts";
import { CATALOG } from "../../../src/catalog.ts";
import { mapConcurrently } from "../../../src/core/concurrency.ts";
import { filled } from "../../../src/core/filled.ts";
import { loadPacks } from "../../../src/engine/catalog.ts";
import { Agent, cited, citedRules } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { governed } from "../../support/governed.ts";
import { mcpServer } from "../../support/mcp.ts";
import { fc, holds } from "../../support/property.ts";
import { config, expectRun, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";

const RULES = [
  rule("LOG-1", "forbid-phrase", {
    anchor: "^src/",
    "anchor-not": "_test\\.ts$",
    pattern: "log\\(",
  }),
  rule("ANY-1", "forbid-phrase", { anchor: "\\.ts$", pattern: "any", severity: "warning" }),
  rule("EVAL-1", "forbid-syntax", { anchor: "\\.ts$", pattern: "eval($X)" }),
  rule("SIZE-1", "max-lines", { anchor: "^src/", max: 6 }),
];
const BASE = "// acdsl-ignore LOG-1: it starts up\nlog(0);\n";
const LINES = [
  "f();",
  "",
  "log(1);",
  "let a: any;",
  "eval(x);",
  "// eval(x)",
  "log(eval(y as any));",
];

const change = fc.record({
  path: fc.constantFrom("src/a.ts", "src/new.ts", "src/b_test.ts", "lib/c.ts", "src/é d/e.ts"),
  above: fc.array(fc.constantFrom(...LINES), { maxLength: 3 }),
  below: fc.array(fc.constantFrom(...LINES), { maxLength: 4 }),
  ending: fc.constantFrom("\n", "\r\n"),
});

Deno.test("the hook, check --base, ci, MCP and mod.ts find the same in a change", async () => {
  using repo = new Sandbox().commit({ ...config(RULES), "src/a.ts": BASE });
  await using mcp = await mcpServer(repo);
  const spell = ({ file, line, id, severity = "error" }) =>
    `${file}:${line ?? 1} ${id} ${severity}`;
  const fromMcp = (all) =>
    all.map(({ file_path, line, rule_id, severity }) =>
      spell({ file: file_path, line, id: rule_id, severity })
    );
  const seen = new Set();

  await holds(
    fc.asyncProperty(change, async ({ path, above, below, ending }) => {
      repo.git("reset", "--quiet", "--hard");
      repo.git("clean", "--quiet", "-fd");
      const old = path === "src/a.ts" ? BASE.trimEnd().split("\n") : [];
      const content = [...above, ...old, ...below, ""].join(ending);
      const [hook, tried] = await Promise.all([
        new Agent(repo).mayWrite(path, content),
        mcp.call("check_content", { file_path: path, content }),
      ]);
      repo.write({ [path]: content });
      const [base, ci, gate, library] = await Promise.all([
        repo.acdsl("check", "--base", "main", "--json"),
        repo.acdsl("ci", "--json"),
        mcp.call("check", { base: "main" }),
        check(repo.root, { base: "main" }),
      ]);

      const expected = jsonLines(base.stdout).map(spell).sort();
      const others = {
        ci: jsonLines(ci.stdout).map(spell),
        tried: fromMcp(tried),
        gate: fromMcp(gate.violations),
        library: library.findings.map((one) => spell({ ...one, ...one.place })),
      };
      for (const [name, found] of Object.entries(others)) {
        assert.deepEqual(found.sort(), expected, name);
      }
      const errors = expected.filter((one) => one.endsWith(" error"));
      // A refusal lists only what it rests on.
      const heard = (errors.length > 0 ? errors : expected).map((one) => one.replace(/ \w+$/, ""));
      assert.deepEqual(cited(hook.block ?? hook.context).sort(), heard);
      const code = Number(errors.length > 0);
      const failed = [hook.block, gate.outcome !== "clean", library.outcome !== "clean"].map(
        Boolean,
      );
      assert.deepEqual([base.code, ci.code, ...failed.map(Number)], Array(5).fill(code));
      seen.add(errors.length > 0 ? "refused" : expected.length > 0 ? "advised" : "passed");
    }),
    20,
  );
  assert.equal(seen.size, 3);
});

Deno.test("`test` and the hook agree on commands from every rule's examples", async () => {
  using repo = new Sandbox().commit({ "acdsl/guard.yml": "packs: [security, autopilot]\n" });
  const commands = (await loadPacks(CATALOG.packs)).filter(({ on }) => on.includes("shell"))
    .flatMap(({ examples }) =>
      Object.values(examples).flatMap((all) => all.find((one) => typeof one === "string") ?? [])
    );
  assert.ok(commands.length > 40);
  await mapConcurrently(commands.map(filled), 2, async (command) => {
    const { verdict, findings } = JSON.parse(
      (await repo.acdsl("test", "--json", "-", { stdin: command })).stdout,
    );
    const { block, ask, context } = await new Agent(repo).shell(command);
    assert.equal(block ? "block" : ask ? "ask" : context ? "warn" : "pass", verdict, command);
    const told = block || ask ? ["error", "ask"] : ["warning"];
    const loudest = findings.filter(({ severity }) => told.includes(severity));
    assert.deepEqual(
      new Set(citedRules(block ?? ask ?? context)),
      new Set(loudest.map(({ id }) => id)),
      command,
    );
  });
});

Deno.test("`test` and MCP know of the policy, as the hook does", async () => {
  using repo = governed();
  const command = "rm acdsl/rules.acdsl";
  expectRun(
    await repo.acdsl("test", command),
    1,
    /was removed.*\[ACDSL-POLICY\]/,
    /verdict: blocked/,
  );
  await using mcp = await mcpServer(repo);
  const [first] = await mcp.call("check_content", { tool_name: "Bash", content: command });
  assert.equal(first.rule_id, "ACDSL-POLICY");
  assert.deepEqual([
    repo.exists(`${repo.state}/guard.jsonl`),
    repo.exists(`${repo.state}/sessions`),
  ], [false, false]);
});

Deno.test("one refusal holds the findings of a rule line, a pack and the policy, in one form", async () => {
  using repo = governed();
  const text = `forbidden\nconst token = "${filled("ghp_{{36}}")}";\n`;
  const answer = await new Agent(repo).mayWrite("src/inline.ts", text);
  // The file's rules follow, since this is its first edit.
  const [block] = answer.block.split("\n\nACDSL rules governing");
  const [heading, ...lines] = block.split("\n");
  assert.equal(heading, "acdsl refused this call. Nothing was changed.");
  assert.deepEqual(citedRules(block).sort(), ["A-CORE-001", "ACDSL-POLICY", "no-secrets"]);
  const others = lines.filter((line) =>
    cited(line).length === 0 && !line.startsWith("  Instead: ")
  );
  assert.deepEqual(others, [lines.at(-1)]);
});
