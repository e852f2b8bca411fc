// The organization's policy, from an admin's file to a member's hooks. Commands are only data.

import { filled } from "../../../src/core/filled.ts";
import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { ACDSL, expectRun, installed, jsonLines, Sandbox } from "../../support/sandbox.ts";
import { startTeamServer } from "../../support/team_server.ts";

const COPY = "../home/.claude/acdsl/team/organization.yml";
const USERS = "../home/.claude/acdsl/guard.yml";
const PUSH = "git push origin main";
const FORCE_PUSH = "git push --force origin main";
const NO_PUSH = "locked: [no-push-to-main]\nrules: {no-push-to-main: {severity: error}}\n";

Deno.test("an admin's policy reaches a member, holds offline, and can be withdrawn", async () => {
  await using server = await startTeamServer();
  using admin = new Sandbox({
    "policy.yml": `\ufeff${NO_PUSH.replaceAll("\n", "\r\n")}`,
    "none": "",
  });
  using member = new Sandbox({ "acdsl/guard.yml": "rules: {no-push-to-main: {enabled: false}}" });
  const publish = (repo, file) => repo.acdsl("team", "policy", "publish", admin.path(file));
  const isBlocked = async () => Boolean((await new Agent(member).shell(PUSH)).block);
  expectRun(await member.acdsl("policy", "status"), 0, /no organization's policy/);
  expectRun(await admin.acdsl("login", server.url, { stdin: server.adminKey }), 0);
  expectRun(await member.acdsl("login", server.url, { stdin: server.memberKey }), 0);
  expectRun(await member.acdsl("policy", "status"), 0, /None is published/);

  admin.write({ "typo.yml": "severity: strict\nlocked: [no-secret]" });
  expectRun(await publish(admin, "typo.yml"), 1, /typo\.yml:2: [^]*"no-secrets"/);
  expectRun(await publish(member, "policy.yml"), 2, /an admin's key/);
  expectRun(await publish(admin, "policy.yml"), 0, /version 1: 1 rule\(s\) locked/);
  assert.equal((await member.acdsl("team", "policy", "show")).stdout, NO_PUSH);
  assert.ok(!await isBlocked());
  expectRun(await member.acdsl("sync"), 0, /version 1 is now in force/);

  await server.stop();
  expectRun(await member.acdsl("policy", "refresh"), 2, /Cannot reach/);
  assert.ok(await isBlocked());
  const [{ organization }] = jsonLines((await member.acdsl("policy", "explain", "-json")).stdout);
  assert.deepEqual([organization.version, organization.locked, organization.overruled], [
    1,
    ["no-push-to-main"],
    [{ from: "acdsl/guard.yml:1", message: "switches off no-push-to-main" }],
  ]);
  expectRun(await member.write({ [COPY]: null }).acdsl("policy", "status"), 1, /is missing/);

  await server.start();
  expectRun(await member.acdsl("policy", "refresh"), 0, /Locked +no-push-to-main/);
  expectRun(await publish(admin, "none"), 0);
  expectRun(await member.acdsl("policy", "refresh"), 0, /Version +2, [^]*Locked +nothing/);
  assert.ok(!await isBlocked());
});

Deno.test("no local setting weakens a locked rule, and the breaker never quiets it", async () => {
  const attempts = [
    "rules: {no-push-to-main: {enabled: false}}",
    "rules: {no-push-to-main: {severity: info}}",
    "exclude_packs: [universal]",
    "exemptions: [{rule: no-push-to-main, command: 'git push.*', reason: Mine}]",
    "circuit_breaker: {degraded_after: 1, passive_after: 1, open_after: 1}",
  ];
  using repo = new Sandbox({ [COPY]: NO_PUSH });
  const agent = new Agent(repo);
  for (const text of attempts) {
    await repo.write({ [USERS]: text, "acdsl/guard.yml": text }).acdsl("trust");
    assert.match((await agent.shell(PUSH)).block, /no-push-to-main/, text);
  }
  repo.write({ [USERS]: attempts[0], [COPY]: "rules: {no-push-to-main: {severity: error}}" });
  assert.equal((await agent.shell(PUSH)).block, undefined, "what is merely set is a default");
});

Deno.test("an inline ignore is not heeded, and the policy's own exemption is", async () => {
  const exemption = "exemptions: [{rule: no-secrets, paths: [keys/], reason: For tests}]";
  const ignoring = "# agentlint:ignore-file\n";
  const text = `${ignoring}token = "${filled("ghp_{{36}}")}"\n`;
  using repo = new Sandbox({ "a.py": ignoring, "keys/a.py": ignoring });
  const agent = new Agent(repo);
  assert.equal((await agent.mayWrite("a.py", text)).block, undefined);
  repo.write({ [COPY]: `locked: [no-secrets]\n${exemption}` });
  assert.match((await agent.mayWrite("a.py", text)).block, /no-secrets/);
  assert.equal((await agent.mayWrite("keys/a.py", text)).block, undefined);
});

Deno.test("a lock keeps every option, where a requirement keeps only what is looser", async () => {
  using repo = new Sandbox({ [USERS]: "rules: {max-file-size: {limit: 100}}" });
  const limitUnder = async (key) => {
    repo.write({ [COPY]: `${key}: [max-file-size]\nrules: {max-file-size: {limit: 300}}` });
    const { stdout } = await repo.acdsl("config", "max-file-size", "-json");
    return jsonLines(stdout).find(({ key }) => key === "limit").value;
  };
  assert.deepEqual([await limitUnder("required"), await limitUnder("locked")], [100, 300]);
});

Deno.test("an approval passes a required rule, and not a locked one", {
  ignore: !installed("script") || Deno.build.os !== "linux",
}, async () => {
  using repo = new Sandbox({ [COPY]: "required: [no-force-push]" });
  expectRun(await repo.run("script", ["-qec", `'${ACDSL}' approve force-push`, "/dev/null"]), 0);
  const agent = new Agent(repo);
  assert.equal((await agent.shell(FORCE_PUSH)).block, undefined);
  repo.write({ [COPY]: "locked: [no-force-push]" });
  assert.match((await agent.shell(FORCE_PUSH)).block, /ask the user to do it themselves/);
});

Deno.test("a server's policy runs no code, and only a server's policy locks", async () => {
  using repo = new Sandbox({
    [COPY]: [
      "custom_rules_dir: theirs",
      "recording: {enabled: true}",
      "rules: {cli-integration: {commands: [{command: touch ran}]}}",
    ].join("\n"),
    "theirs/a.ts": "throw new Error('loaded');",
    "acdsl/guard.yml": "locked: [no-secrets]",
  });
  await repo.acdsl("trust");
  const records = jsonLines((await repo.acdsl("config", "-json")).stdout);
  assert.deepEqual(
    records.filter(({ kind }) => kind === "problem").map(({ message }) => message.split(",")[0]),
    [
      "custom_rules_dir is the user's choice",
      "recording is the user's choice",
      "cli-integration runs programs",
      "Only an organization's policy can lock a rule",
    ],
  );
  await new Agent(repo).write("a.txt", "one\n");
  assert.ok(!repo.exists("ran") && !repo.exists("../home/.claude/acdsl/recordings"));
});

Deno.test("an agent cannot remove or edit the copy", async () => {
  using repo = new Sandbox({ [COPY]: NO_PUSH });
  const agent = new Agent(repo);
  assert.match((await agent.mayWrite(COPY, "")).block, /no-guard-tampering/);
  assert.match((await agent.shell("rm -r ~/.claude/acdsl/team")).block, /no-guard-tampering/);
});
