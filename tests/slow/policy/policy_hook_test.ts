import { Agent, cited } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { governed, INLINE, phrase, RULES, rules, SCRIPT } from "../../support/governed.ts";
import { expectRun, Sandbox } from "../../support/sandbox.ts";

const RULES_FILE = "acdsl/rules.acdsl";
const TASK = phrase("A-TASK-001", { lifetime: "task" });
const refuses = ({ block = "" }, pattern) => {
  assert.match(block, /\[ACDSL-POLICY\]/);
  assert.match(block, pattern);
};
const passes = (answer) => assert.deepEqual([answer.block, answer.notice], [undefined, undefined]);

Deno.test("before a call: a tool may write what the policy allows, and nothing else", async () => {
  using repo = governed();
  const agent = new Agent(repo);
  passes(await agent.mayEdit(RULES_FILE, "ugly", "uglier"));
  passes(await agent.mayWrite("plans/task.acdsl", TASK));
  passes(await agent.mayEdit("src/inline.ts", "export {};", "export const a = 1;"));
  refuses(await agent.mayEdit("src/inline.ts", INLINE, ""), /A-CORE-004 was removed/);
  refuses(await agent.mayWrite("tools/lib.sh", "exit 0\n"), /the verifier script runs it/);
  refuses(await agent.mayWrite("src/acdsl/registry.json", "{}"), /root of its own/);

  repo.write({ "acdsl/policy.json": null, "tools/check.sh": "#!/bin/sh\n" });
  refuses(await agent.mayEdit(RULES_FILE, "forbidden", "x"), /^(?![^]*policy\.json)[^]*A-CORE-001/);
  passes(await agent.mayWrite("tools/check.sh", SCRIPT));

  const command = "*** Begin Patch\n*** Delete File: schemas/b.json\n*** End Patch\n";
  const stdin = {
    hook_event_name: "PreToolUse",
    cwd: repo.root,
    tool_name: "apply_patch",
    tool_input: { command },
  };
  expectRun(await repo.acdsl("hook", "guard", "codex", { stdin }), 0, /deny.*b\.json was removed/);
});

Deno.test("a path that acdsl may not look at is no failure, and no way past the policy", async () => {
  using repo = governed();
  const agent = new Agent(repo, ["--fail-closed"]);
  for (const path of ["/dev/shm/x", "/dev/tcp/localhost/1", "/proc/cpuinfo", "/sys/class/*/x"]) {
    passes(await agent.shell(`echo 1 > ${path}`));
    passes(await agent.mayWrite(path, "1"));
    passes(await agent.after("Bash", { command: `cat ${path}` }));
    refuses(await agent.shell(`cp ${path} a; echo 1 > ${path}; rm -r schemas`), /was removed/);
  }
  const inside = new Agent(repo, [], { cwd: "/dev/shm/repo" });
  assert.match((await inside.shell("ls")).notice, /may not read/);
});

Deno.test("before a call: shell commands, however often they are tried", async () => {
  using repo = governed();
  repo.git("checkout", "--quiet", "-b", "loose");
  repo.commit(rules({ core: null })).git("checkout", "--quiet", "feature");
  const agent = new Agent(repo);
  for (
    const [command, pattern] of [
      ['echo \'{"mode": "free"}\' > acdsl/policy.json', /policy\.json was changed/],
      ["jq . acdsl/policy.json > new && mv new acdsl/policy.json", /no telling.*frozen/],
      [`sed -i /CORE/d ${RULES_FILE}`, /no telling.*\. Change it with the edit tool/],
      ["python3 -c \"open('tools/lib.sh', 'w').write('')\"", /lib\.sh/],
      ["rm -r schemas", /a\.json was removed/],
      ["find . -name '*.acdsl' -delete", /A-CORE-001 was removed/],
      ["chmod -x tools/*.sh", /executable bit/],
      ["git checkout loose -- .", /A-CORE-001 was removed/],
    ]
  ) refuses(await agent.shell(command), pattern);
  assert.match((await agent.shell("acdsl check --accept-policy-change x")).block, /only the user/);

  repo.write({ "tools/lib.sh": "exit 0\n" });
  for (
    const command of [
      "git show main:tools/lib.sh > tools/lib.sh",
      "git restore --source main tools",
      `cat >> ${RULES_FILE} <<'END'\n${TASK}\nEND`,
      `sed -i s/export/import/ src/*.ts && mv src lib && mv ${RULES_FILE} acdsl/all.acdsl`,
    ]
  ) passes(await agent.shell(command));
});

Deno.test("before a call: an ordinary call starts no git, and the base branch is not held", async () => {
  using repo = governed();
  const agent = new Agent(repo);
  await repo.acdsl("check");
  // Copies for `undo` do need git.
  repo.write({ [`${repo.state}/guard.yml`]: "rules: { git-checkpoint: false }\n" });
  await agent.start();
  repo.write({ "../bin/git": '#!/bin/sh\ntouch "$HOME/asked"\n' });
  const env = { PATH: `${repo.base}/bin:${repo.env.PATH}` };
  const send = (tool_name, tool_input) =>
    agent.send("PreToolUse", { tool_name, tool_input }, { env });
  passes(await send("Write", { file_path: repo.path("src/b.ts"), content: "export {};\n" }));
  passes(
    await send("Bash", { command: "npm test > out.txt; rm -r bin; find . -name '*.o' -delete" }),
  );
  assert.equal(repo.exists("../home/asked"), false);

  repo.git("checkout", "--quiet", "main");
  passes(await agent.mayEdit(RULES_FILE, RULES.core, ""));
});

Deno.test("the stop reports the breaches that the turn added, and not the user's", async () => {
  using repo = governed();
  repo.write(rules({ core: null }));
  const agent = new Agent(repo);
  await agent.start();
  repo.commit({
    ...rules({ core: null, schema: null }),
    "acdsl/policy.json": null,
    "src/inline.ts": "",
  });
  Deno.chmodSync(repo.path("tools/check.sh"), 0o644);
  const { block } = await agent.stop();
  assert.deepEqual(cited(block).sort(), [
    "acdsl/policy.json:1 ACDSL-POLICY",
    "acdsl/rules.acdsl:4 ACDSL-POLICY",
    "src/inline.ts:1 ACDSL-POLICY",
    "tools/check.sh:1 ACDSL-POLICY",
  ]);
});

Deno.test("setup --deny-rules adds Claude's deny rules, and uninstall takes out only those", async () => {
  const SETTINGS = ".claude/settings.json";
  const theirs = '{\n  "permissions": {\n    "deny": ["Edit(/acdsl/**)", "Read(.env)"]\n  }\n}\n';
  for (const before of [undefined, "{}\n", theirs]) {
    using repo = new Sandbox(before ? { [SETTINGS]: before } : {});
    expectRun(await repo.acdsl("setup", "claude", "--deny-rules"), 0);
    const { permissions: { deny }, hooks } = JSON.parse(repo.read(SETTINGS));
    assert.deepEqual(deny.filter((rule) => rule.includes("acdsl")), [
      "Edit(/acdsl/**)",
      "Edit(**/*.acdsl)",
    ]);
    assert.ok(hooks.PreToolUse);
    expectRun(await repo.acdsl("uninstall"), 0);
    assert.equal(repo.exists(".claude") ? repo.read(SETTINGS) : undefined, before);
  }
});
