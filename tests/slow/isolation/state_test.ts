// What acdsl leaves on the disk is its user's alone, and a killed run leaves nothing for long.

import { DAY_MS } from "../../../src/core/duration.ts";
import { listFolder } from "../../../src/host/files.ts";
import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { ACDSL, config, rule, Sandbox } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";

const FILES = {
  ...config(rule("A-1", "forbid-phrase", { anchor: "^src/", pattern: "TODO" })),
  "src/a.ts": "TODO\n",
};
const modeOf = (path) => Deno.statSync(path).mode & 0o7777;

Deno.test("whichever run makes the state folder or finds it open, it ends up closed", async () => {
  using repo = new Sandbox(FILES);
  const stdin = {
    hook_event_name: "PostToolUse",
    cwd: repo.root,
    tool_name: "Read",
    tool_input: { file_path: "src/a.ts" },
  };
  for (const command of ["check", "trust", "setup --global codex", "hook read", "hook guard"]) {
    const run = () => repo.run("sh", ["-c", `umask 0; exec "$0" ${command}`, ACDSL], { stdin });
    await run();
    assert.equal(modeOf(repo.state), 0o700, command);
    Deno.chmodSync(repo.state, 0o755);
    await run();
    assert.equal(modeOf(repo.state), 0o700, `${command}, again`);
    repo.write({ [repo.state]: null });
  }
});

Deno.test("a folder that is everyone's stays so, and what hooks put there is private", async () => {
  using repo = new Sandbox(FILES);
  Deno.mkdirSync(repo.env.ACDSL_HOME = `${repo.base}/shared`);
  Deno.chmodSync(repo.env.ACDSL_HOME, 0o1777);
  await new Agent(repo).mayWrite("src/b.ts", "TODO");
  assert.equal(modeOf(repo.env.ACDSL_HOME), 0o1777);
  const names = listFolder(repo.env.ACDSL_HOME);
  assert.ok(names.includes("cache") && names.includes("sessions"));
  assert.deepEqual(names.filter((name) => modeOf(`${repo.env.ACDSL_HOME}/${name}`) & 0o077), []);
});

Deno.test("a killed run's folder is swept, and a running one's is kept", async () => {
  const waits = 'touch "$HOME/ready"; while [ -d "$HOME" ]; do sleep 0.2; done';
  using repo = new Sandbox({
    ...config(rule("A-1", "waits", { anchor: "^a$" }), { waits: { argv: ["sh", "-c", waits] } }),
    "a": "",
  });
  Deno.mkdirSync(repo.env.TMPDIR = `${repo.base}/tmp`);
  const child = repo.spawn(ACDSL, ["check"]);
  await until(() => repo.exists(`${repo.home}/ready`), 60);
  await repo.acdsl("rules");
  assert.equal(listFolder(repo.env.TMPDIR).length, 1);

  child.kill("SIGKILL");
  await child.output();
  assert.equal(listFolder(repo.env.TMPDIR).length, 1);
  await repo.acdsl("rules");
  assert.deepEqual(listFolder(repo.env.TMPDIR), []);
});

Deno.test("a session's start sweeps what is old and acdsl's, and nothing else", async () => {
  using repo = new Sandbox(FILES);
  const tmp = `${repo.state}/tmp`;
  const halfWritten = `${repo.state}/cache/x/.acdsl-${crypto.randomUUID()}.tmp`;
  repo.write({
    [`${tmp}/acdsl-0123456789abcdef/0-files.txt`]: "",
    [`${tmp}/acdsl-20240101/notes.txt`]: "",
    [`${tmp}/acdsl-fedcba9876543210/0-files.txt`]: "",
    [halfWritten]: "",
  });
  const old = new Date(Date.now() - 2 * DAY_MS);
  for (const path of [`${tmp}/acdsl-0123456789abcdef`, `${tmp}/acdsl-20240101`, halfWritten]) {
    Deno.utimeSync(path, old, old);
  }
  await new Agent(repo).start();
  assert.deepEqual(listFolder(tmp).sort(), ["acdsl-20240101", "acdsl-fedcba9876543210"]);
  assert.ok(!repo.exists(halfWritten));
});
