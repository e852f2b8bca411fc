// What scripts read from the commands that set a repository up.

import { assert } from "../../support/assert.ts";
import { config, rule, Sandbox } from "../../support/sandbox.ts";

const LOG = rule("LOG-1", "forbid-phrase", { anchor: "^src/", pattern: "console" });

async function json(repo, expected, ...args) {
  const { code, stdout, stderr } = await repo.acdsl(...args, "--json");
  assert.equal(code, expected, stderr);
  return JSON.parse(stdout);
}

Deno.test("init --json names what it wrote, and nothing the second time", async () => {
  using repo = new Sandbox({ "src/a.ts": "debugger;\n", "AGENTS.md": "Be brief.\n" });
  const { written, rules, instructions } = await json(repo, 0, "init");
  assert.ok(written.includes("acdsl/rules.acdsl"));
  assert.ok(rules.length > 0);
  for (const { id } of rules) assert.ok(repo.read("acdsl/rules.acdsl").includes(id));
  assert.deepEqual(instructions, ["AGENTS.md"]);
  assert.deepEqual((await json(repo, 0, "init")).written, []);
});

Deno.test("fixtures, baseline and export print one object, and keep their exit codes", async () => {
  using repo = new Sandbox({ ...config(LOG), "src/a.ts": "console.log(1);\n" });
  const unproven = await json(repo, 1, "fixtures", "--strict");
  assert.deepEqual(unproven.rules, [{ id: "LOG-1", status: "unproven", quiet: [] }]);
  repo.write({ "acdsl/testdata/LOG-1/pass/a.ts": "console.log(1);\n" });
  const { ok, findings } = await json(repo, 1, "fixtures");
  assert.deepEqual([ok, findings[0].file], [false, "acdsl/testdata/LOG-1/pass/a.ts"]);

  const recorded = { recorded: true, before: 0, after: 1, unseen: 0, findings: [] };
  assert.deepEqual(await json(repo, 0, "baseline"), recorded);

  const files = [{ path: "AGENTS.md", kind: "missing", edited: false }];
  assert.deepEqual((await json(repo, 1, "export", "agents", "--check")).files, files);
  assert.ok(!repo.exists("AGENTS.md"));
  assert.deepEqual((await json(repo, 0, "export", "agents")).files, files);
  assert.deepEqual((await json(repo, 0, "export", "--check")).files, []);

  repo.write(config([LOG, "//acdsl:BAD-1 prose"]));
  const refused = await json(repo, 1, "baseline");
  assert.deepEqual([refused.recorded, refused.findings[0].line], [false, 2]);
});
