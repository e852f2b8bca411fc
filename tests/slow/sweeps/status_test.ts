import { AGENTS } from "../../../src/agents/install/settings_sites.ts";
import { OLDEST_GIT } from "../../../src/core/programs.ts";
import { safeName } from "../../../src/host/state.ts";
import { assert } from "../../support/assert.ts";
import { CLAUDE, machine, snapshot } from "../../support/machine.ts";
import { ACDSL, config, expectRun, jsonLines, PROJECT, rule } from "../../support/sandbox.ts";

const PLAIN = config(rule("A-1", "forbid-phrase", { anchor: "\\.txt$", pattern: "TODO" }));
const SCRIPTED = {
  ...config(rule("B-1", "mine", { anchor: "." }), { mine: { argv: ["sh", "check.sh"] } }),
  "check.sh": "touch ran\n",
};

function fire(repo, agent) {
  const heartbeat = `${repo.state}/heartbeats/${agent}/${safeName(repo.root)}`;
  repo.write({ [heartbeat]: "" });
  return heartbeat;
}

/** The record of each agent by its name, and the root's as `root`. */
async function status(repo, options = {}) {
  const run = await repo.acdsl("status", "-json", options);
  expectRun(run, 0);
  return Object.fromEntries(jsonLines(run.stdout).map((line) => [line.agent ?? "root", line]));
}

async function claude(repo) {
  const { protection, settings } = (await status(repo)).claude;
  return [protection, ...settings.map(({ state }) => state)].join(", ");
}

function editHooks(repo, edit) {
  const settings = JSON.parse(repo.read(CLAUDE));
  edit(settings.hooks);
  repo.write({ [CLAUDE]: JSON.stringify(settings) });
}

Deno.test("an agent is protected only while its hooks are whole and on", async () => {
  using repo = machine(PLAIN);
  assert.equal(await claude(repo), "not set up, absent, absent, absent");
  expectRun(await repo.acdsl("doctor"), 1, /No agent runs/);
  await repo.acdsl("setup", "claude", "--once");
  assert.equal(await claude(repo), "protected, absent, complete, absent");
  expectRun(await repo.acdsl("doctor", "--fix"), 0, /note: Claude Code has not run its hooks yet/);
  fire(repo, "claude");
  expectRun(await repo.acdsl("status"), 0, /Code: protected\n.*\(complete, --once\)/, /fired +20/);
  expectRun(await repo.acdsl("doctor"), 0, /no problems/);

  editHooks(repo, (hooks) => delete hooks.Stop);
  assert.match((await status(repo)).claude.missing, /It has no hook for Stop\. Run/);
  assert.equal(await claude(repo), "needs mending, absent, partial, absent");
  expectRun(await repo.acdsl("doctor"), 1, /incomplete\n.*doctor --fix/);
  expectRun(await repo.acdsl("doctor", "--fix"), 0, /Updated/);
  editHooks(repo, (hooks) => hooks.Stop[0].hooks[0].timeout = 1);
  assert.equal(await claude(repo), "needs mending, absent, outdated, absent");
  expectRun(await repo.acdsl("doctor", "--fix"), 0);
  assert.deepEqual((await status(repo)).claude.settings[1].flags, ["--once"]);

  await repo.acdsl("setup", "claude", "--global");
  expectRun(await repo.acdsl("doctor"), 1, /runs each hook twice/);

  repo.write({ [`${repo.home}/${CLAUDE}`]: '{"disableAllHooks": true}' });
  expectRun(await repo.acdsl("doctor"), 1, /~\/.claude\/settings.json.*switched off/, / 1 problem/);
  assert.equal((await status(repo)).cursor.protection, "switched off");
  expectRun(await repo.acdsl("setup", "claude"), 0, /switches them all off/);
  repo.write({ ".claude/settings.local.json": '{"disableAllHooks": false}' });
  assert.equal(await claude(repo), "protected, absent, complete, absent");

  repo.write({ [CLAUDE]: repo.read(CLAUDE).slice(0, -2), ".gemini/settings.json": "{" });
  assert.equal(await claude(repo), "needs mending, absent, unreadable, absent");
  expectRun(await repo.acdsl("doctor", "--fix"), 1, /Invalid JSON/, / 1 problem/);
  expectRun(await repo.acdsl("uninstall"), 2, /Invalid JSON/);
});

Deno.test("hooks in Claude's local settings count, and other agents borrow them", async () => {
  using repo = machine(PLAIN);
  await repo.acdsl("setup", "claude");
  repo.write({ ".claude/settings.local.json": repo.read(CLAUDE), [CLAUDE]: null });
  assert.equal(await claude(repo), "protected, complete, absent, absent");
  const { cursor, codex } = await status(repo);
  assert.deepEqual(cursor.borrowed, [".claude/settings.local.json"]);
  assert.deepEqual([cursor.protection, codex.protection], ["borrowed hooks", "not set up"]);
  expectRun(await repo.acdsl("uninstall"), 0, /removed .claude\/settings.local.json/);
});

Deno.test("Continue is never protected, nor Codex once its hooks have changed", async () => {
  using repo = machine(PLAIN);
  await repo.acdsl("setup", "continue");
  fire(repo, "continue");
  expectRun(await repo.acdsl("status"), 0, /Continue: never fires/, /limit +It loads hooks/);
  expectRun(await repo.acdsl("doctor"), 1, /No agent runs/);

  await repo.acdsl("setup", "codex");
  expectRun(await repo.acdsl("status"), 0, /Codex: protected/, /note +.*approve the hooks/);
  const heartbeat = fire(repo, "codex");
  assert.equal((await status(repo)).codex.protection, "protected");
  Deno.utimeSync(heartbeat, 1e9, 1e9);
  expectRun(await repo.acdsl("doctor"), 1, /not fired since they changed\n.*approve the hooks/);
});

Deno.test("trust is tied to files, and doctor never grants it", async () => {
  using repo = machine(SCRIPTED);
  await repo.acdsl("setup", "claude", "--global");
  fire(repo, "claude");
  expectRun(await repo.acdsl("doctor", "--fix"), 1, /skip 1 rule.*\n.*not trusted/);
  assert.equal((await status(repo)).root.trust, "untrusted");
  expectRun(await repo.acdsl("trust"), 0, /\n {2}acdsl\/registry.json\n {2}check.sh\n$/);
  expectRun(await repo.acdsl("doctor"), 0);

  repo.write({ "check.sh": "touch ran # again\n" });
  expectRun(await repo.acdsl("doctor", "--fix"), 1, /lapsed when check.sh changed/);
  const { trust, changed, need_trust } = (await status(repo)).root;
  assert.deepEqual([trust, changed, need_trust], ["lapsed", ["check.sh"], ["B-1"]]);
  expectRun(await repo.acdsl("trust", "--revoke"), 0, /No longer/);
  expectRun(await repo.acdsl("trust", "--revoke"), 0, /was not trusted/);
  assert.ok(!repo.exists("ran"));

  repo.write(PLAIN);
  expectRun(await repo.acdsl("doctor"), 0);
});

Deno.test("doctor names rules that do not load and programs that are missing", async () => {
  const rules = ["gofmt", "mine", "nope"].map((name, at) => rule(`A-${at}`, name, { anchor: "." }));
  using repo = machine(config(rules, { mine: { argv: ["./absent.sh"] } }));
  await repo.acdsl("setup", "claude", "--git");
  Deno.chmodSync(repo.path(".git/hooks/pre-commit"), 0o644);
  expectRun(
    await repo.acdsl("doctor"),
    1,
    /rules.acdsl:1: error: A-0 needs gofmt.*\n.*go\.dev/,
    /registry.json:2: error: A-1 needs ".\/absent.sh"/,
    /rules.acdsl:3: error: Unknown verifier/,
    /pre-commit.*not executable/,
  );
  repo.write({ "acdsl/registry.json": "{" });
  expectRun(await repo.acdsl("doctor"), 1, /registry.json:1: error: Invalid JSON/);
  expectRun(await repo.acdsl("status"), 0, /rules +Invalid JSON/, /trust +lapsed/);
});

Deno.test("outside a repository, doctor checks the link, the failures and the state", async () => {
  using repo = machine();
  const outside = { cwd: ".." };
  const link = `${repo.state}/bin/acdsl`;
  await repo.acdsl("setup", "gemini", "--global", outside);
  fire(repo, "gemini");
  const { root, gemini } = await status(repo, outside);
  assert.deepEqual([root, gemini.protection], [undefined, "protected"]);

  repo.write({ [link]: null });
  Deno.symlinkSync("/nowhere", link);
  expectRun(await repo.acdsl("doctor", outside), 1, /Hooks do nothing/);
  expectRun(await repo.acdsl("doctor", "--fix", outside), 0, /Linked/);
  repo.write({ [link]: null, "../old/acdsl": "#!/bin/sh\n" });
  Deno.symlinkSync(`${repo.base}/old/acdsl`, link);
  expectRun(await repo.acdsl("doctor", "--fix", outside), 0, /another copy/, /Linked/);

  const failure = (ts, message) => `${JSON.stringify({ ts, agent: "gemini", message })}\n`;
  const log = failure(new Date(0), "long ago") + failure(new Date(), "no space").repeat(2);
  repo.write({ [`${repo.state}/failures.jsonl`]: log });
  expectRun(await repo.acdsl("doctor", outside), 1, /failed 2 time.*no space/, / 1 problem/);
  expectRun(await repo.acdsl("doctor", "--fix", outside), 0, /no space\n.*Cleared/);
  expectRun(await repo.acdsl("doctor", outside), 0);

  const env = { ACDSL_HOME: `${repo.base}/old/acdsl/state` };
  expectRun(await repo.acdsl("doctor", { ...outside, env }), 1, /cannot write to the state folder/);
});

Deno.test("each agent's installed hook is probed in its own shape, and no trace is left", async () => {
  using repo = machine(PLAIN).commit();
  repo.write({ "work.txt": "uncommitted" });
  const names = AGENTS.filter(({ neverFires }) => !neverFires).map(({ name }) => name);
  expectRun(await repo.acdsl("setup", ...names), 0);
  expectRun(await repo.acdsl("setup", "kimi", "--global"), 0);
  const traces = () => ({ ...snapshot(repo.state), cache: undefined, root: snapshot(repo.root) });
  const before = traces();
  const probed = await status(repo);
  assert.deepEqual(traces(), before);
  for (const name of names) {
    const { protection, refused_probe, missing } = probed[name];
    assert.deepEqual([protection, refused_probe], ["protected", true], `${name}: ${missing}`);
  }

  await repo.acdsl("uninstall", ...names.filter((name) => name !== "claude"));
  await repo.acdsl("uninstall", "--global");
  fire(repo, "cursor");
  const borrowing = await status(repo);
  for (const { name } of AGENTS.filter(({ recognizes }) => recognizes)) {
    const { protection, refused_probe, missing } = borrowing[name];
    const wanted = name === "cursor" ? "protected" : "borrowed hooks";
    assert.deepEqual([protection, refused_probe], [wanted, true], `${name}: ${missing}`);
  }
});

Deno.test("status says what keeps a hook from refusing, and runs no repository's command", async () => {
  using repo = machine(PLAIN);
  await repo.acdsl("setup", "gemini");
  fire(repo, "gemini");
  const [file, link] = [".gemini/settings.json", `${repo.state}/bin/acdsl`];
  const sound = repo.read(file);
  const beside = (settings) => JSON.stringify({ ...JSON.parse(sound), ...settings });
  const expect = async (files, protection, missing, options) => {
    repo.write(files);
    const { gemini } = await status(repo, options);
    assert.equal(gemini.protection, protection, gemini.missing);
    assert.match(gemini.missing ?? "", missing);
    repo.write({ [file]: sound });
  };
  await expect({}, "protected", /^$/);
  await expect(
    { [file]: sound.replaceAll("guard gemini", "guard codex") },
    "not protected",
    /"codex"/,
  );
  const planted = sound.replaceAll('PATH=\\"', 'PATH=$(: >ran)\\"');
  await expect({ [file]: planted }, "needs mending", /not as `setup` writes/);
  const narrow = JSON.parse(sound);
  narrow.hooks.BeforeTool[0].matcher = "write_file";
  await expect({ [file]: JSON.stringify(narrow) }, "needs mending", /for BeforeTool are/);
  const listed = beside({ hooksConfig: { disabled: ["acdsl hook guard gemini"] } });
  await expect({ [file]: listed }, "switched off", /hooksConfig.disabled/);
  await expect({ [file]: beside({ env: { ACDSL_HOME: "." } }) }, "switched off", /env.ACDSL_HOME/);

  const guard = `${repo.state}/guard.yml`;
  const off = "rules: { no-destructive-commands: { enabled: false } }";
  await expect({ [guard]: off }, "not protected", /rm -rf.*acdsl config no-destructive-commands/);
  expectRun(await repo.acdsl("doctor"), 1, /Gemini CLI is not protected/, / 1 problem/);
  await expect({ [guard]: null, [link]: null }, "needs mending", /Hooks do nothing/);
  const env = { PATH: `${repo.path("tools")}:${repo.env.PATH}` };
  await expect({ "tools/acdsl": "#!/bin/sh\n: >ran\n" }, "needs mending", /another copy/, { env });
  for (
    const [script, missing] of [
      ["exec /moved/acdsl", /exits with 127/],
      [`echo starting; exec ${ACDSL} "$@"`, /more than one JSON object/],
      [`exec ${ACDSL} hook guard codex --event PreToolUse`, /lets through|no refusal that/],
    ]
  ) await expect({ [link]: `#!/bin/sh\n${script}\n` }, "not protected", missing);
  assert.ok(!repo.exists("ran"));
});

Deno.test("doctor and the manual name the oldest git, and doctor prints JSON", async () => {
  using repo = machine();
  const doctor = async (version) => {
    repo.write({ "../bin/git": null }).write({
      "../bin/git": `#!/bin/sh\necho 'git version ${version}'\n`,
    });
    return jsonLines((await repo.acdsl("doctor", "--json", { cwd: ".." })).stdout);
  };
  const [old, unset, count] = await doctor("2.9.5");
  assert.equal(old.message, `This is git 2.9.5, and acdsl needs ${OLDEST_GIT} or later`);
  assert.deepEqual([unset.fix, unset.fixable], ["Run `acdsl setup`", false]);
  assert.deepEqual(count, { problems: 2, git: "2.9.5", oldest_git: OLDEST_GIT });
  assert.equal((await doctor(`${OLDEST_GIT}.0 (Apple Git-1)`)).at(-1).problems, 1);
  assert.ok(repo.read(`${PROJECT}/docs/reference/setup.md`).includes(`git ${OLDEST_GIT} or later`));
});

Deno.test("Copilot CLI and VS Code share a file, so what is said of it names both", async () => {
  using repo = machine(PLAIN);
  const both = /^Copilot in VS Code and Copilot CLI: /;
  expectRun(await repo.acdsl("setup", "vscode"), 0, both);
  expectRun(await repo.acdsl("status"), 0, /VS Code: protected/, /CLI: protected/);
  expectRun(await repo.acdsl("doctor"), 0, /note: Copilot in VS Code has not run/);
  fire(repo, "vscode");
  assert.doesNotMatch((await repo.acdsl("doctor")).stdout, /Copilot/);
  expectRun(await repo.acdsl("uninstall", "vscode"), 0, both);
});
