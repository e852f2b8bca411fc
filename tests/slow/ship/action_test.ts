// The GitHub Action's check step. tests/e2e/install/ runs the step that builds.

import { dirname } from "node:path";
import { parse } from "yaml";
import { assert } from "../../support/assert.ts";
import { governed } from "../../support/governed.ts";
import { governedRepository } from "../../support/installed.ts";
import { ACDSL, config, expectRun, PROJECT, rule, Sandbox } from "../../support/sandbox.ts";

const action = parse(Deno.readTextFileSync(`${PROJECT}/action.yml`));

function checkStep(repo, inputs) {
  const { run, env } = action.runs.steps.at(-1);
  const variables = Object.entries(env).map(([name, expression]) => {
    const [, input] = /inputs\.(\w+)/.exec(expression);
    return [name, inputs[input] ?? action.inputs[input].default];
  });
  return repo.run("/bin/sh", ["-c", run], {
    env: {
      ...Object.fromEntries(variables),
      GITHUB_ACTION_PATH: PROJECT,
      PATH: `${dirname(ACDSL)}:${repo.env.PATH}:/bin`,
    },
  });
}

Deno.test("the action annotates, fails when the gate or the guard does, and takes inputs as text", async () => {
  using repo = governedRepository();
  repo.commit().git("branch", "start");
  expectRun(await checkStep(repo, {}), 1, /^::error file=src\/a\.ts,line=1/m);

  repo.commit({ "notes.txt": "Nothing\n" });
  expectRun(await checkStep(repo, { base: "start", diff: "start...HEAD" }), 0);
  repo.commit({ ".env": "PORT=1\n" });
  expectRun(await checkStep(repo, { base: "start", diff: "start...HEAD" }), 1, /no-env-commit/);
  repo.commit({ "src/b.ts": "console.log(2);\n" });
  const { lines } = await checkStep(repo, { diff: "start...HEAD" });
  const annotated = lines.flatMap((line) => /^::error file=([^,]+)/.exec(line)?.[1] ?? []);
  assert.deepEqual(annotated, ["src/a.ts", "src/b.ts", ".env"]);

  expectRun(await checkStep(repo, { base: 'a "b" $HOME *' }), 2, /a "b" \$HOME \*/);
});

Deno.test("the log and the job's summary place every finding, as text and within the limit", async () => {
  const why = "``` <img src=x> \\ [a](b)";
  using repo = new Sandbox({
    ...config(rule("LOG-1", "forbid-phrase", { anchor: "^src/", pattern: "console", why })),
    "src/a\n# b.ts": "console.log(1);\n".repeat(40),
  });
  const summaryAfter = async (earlier) => {
    const env = { GITHUB_STEP_SUMMARY: repo.write({ "../summary": earlier }).path("../summary") };
    const { lines } = await repo.acdsl("check", "--format=github", { env });
    assert.equal(lines.filter((line) => /::src\/a%0A# b\.ts:\d+: .*LOG-1/.test(line)).length, 40);
    assert.ok(Deno.statSync(env.GITHUB_STEP_SUMMARY).size <= 1_000_000);
    return repo.read("../summary").slice(earlier.length).split("\n").filter(Boolean);
  };
  const [heading, ...whole] = await summaryAfter("Earlier\n");
  assert.equal(heading, "### acdsl: 40 finding(s)");
  assert.equal(whole.length, 40);
  whole.forEach((line, at) =>
    assert.ok(line.startsWith(`    src/a\\n# b.ts:${at + 1}: `) && line.endsWith(why), line)
  );
  assert.deepEqual((await summaryAfter("x".repeat(998_000))).slice(-2), [
    "    src/a\\n# b.ts:40: LOG-1",
    "The log has each message.",
  ]);
  const cut = await summaryAfter("x".repeat(999_500));
  assert.equal(cut.at(-1), `The log has ${42 - cut.length} more, and each message.`);

  const env = { GITHUB_STEP_SUMMARY: repo.base };
  expectRun(await repo.acdsl("check", "--format=github", { env }), 1, /summary was not written/);
});

Deno.test("the action fetches the base that a checkout lacks, and its history only for a policy", async () => {
  using repo = governed();
  repo.git("branch", "--move", "main", "develop");
  repo.commit({ "acdsl/policy.json": null }).git("checkout", "--quiet", "--detach");
  repo.git("branch", "free");
  repo.commit().git("update-ref", "refs/pull/1/merge", "HEAD");
  const { run } = action.runs.steps.find(({ env }) => env?.DEFAULT_BRANCH);
  const checkedUnder = async (DEFAULT_BRANCH) => {
    const cwd = `../${DEFAULT_BRANCH}`;
    repo.git("init", "--quiet", cwd);
    repo.git("-C", cwd, "remote", "add", "origin", `file://${repo.root}`);
    repo.git("-C", cwd, "fetch", "--quiet", "--depth=1", "origin", "refs/pull/1/merge");
    repo.git("-C", cwd, "checkout", "--quiet", "FETCH_HEAD");
    const env = { DEFAULT_BRANCH, GITHUB_ACTION_PATH: PROJECT };
    expectRun(await repo.run("/bin/sh", ["-c", run], { cwd, env }), 0);
    return await repo.acdsl("check", "--format=github", { cwd });
  };
  expectRun(await checkedUnder("develop"), 1, /policy\.json was removed/);
  assert.equal((await checkedUnder("free")).stderr, "");
  assert.ok(repo.exists("../free/.git/shallow"));
  expectRun(await checkedUnder("absent"), 0, /^::warning title=acdsl::no policy was checked/m);
});
