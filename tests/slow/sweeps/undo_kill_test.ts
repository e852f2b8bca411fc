// Real kills, at moments that a seed picks by how far the work has come on the disk.

import { listFolder } from "../../../src/host/files.ts";
import { Store } from "../../../src/undo/store.ts";
import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { fc, SEED } from "../../support/property.ts";
import { ACDSL, expectRun, Sandbox } from "../../support/sandbox.ts";
import { contentsOf } from "../../support/undoing.ts";

const FILES = 400;
const KILLS = Number(Deno.env.get("KILLS") ?? 3);
const progress = fc.noBias(fc.integer({ min: 1, max: FILES / 2 }));
const MOMENTS = (await fc.sample(progress, { seed: SEED, numRuns: KILLS })).sort((a, b) => a - b);

const numbered = (textOf) =>
  Object.fromEntries(Array.from({ length: FILES }, (_, at) => [`work/${at}.txt`, textOf(at)]));

/** Runs the program once for each moment, and kills it when `folder` has gained that many entries. */
async function killRepeatedly(repo, folder, args, stdin = "") {
  const before = listFolder(folder).length;
  const signals = [];
  for (const moment of MOMENTS) {
    using watcher = Deno.watchFs(folder);
    const options = { args, cwd: repo.root, env: repo.env, clearEnv: true };
    const child = new Deno.Command(ACDSL, { ...options, stdin: "piped", stdout: "null" }).spawn();
    await new Response(stdin).body.pipeTo(child.stdin);
    const events = watcher[Symbol.asyncIterator]();
    const ended = child.status.then(() => ({ done: true }));
    while (!(await Promise.race([ended, events.next()])).done) {
      if (listFolder(folder).length < before + moment) continue;
      child.kill("SIGKILL");
      break;
    }
    signals.push((await child.status).signal);
  }
  assert.ok(signals.includes("SIGKILL"), "every run had ended before its kill");
}

Deno.test("the hook is killed while it saves and undo while it restores, and nothing is lost", async () => {
  using repo = new Sandbox().commit().write({ "notes.md": "kept earlier\n" });
  const agent = new Agent(repo);
  await agent.shell("./first.sh");
  const before = contentsOf(repo.write(numbered((at) => `work ${at}\n`)).root);
  repo.write({ "notes.md": null });

  const payload = JSON.stringify({
    hook_event_name: "PreToolUse",
    session_id: agent.session,
    cwd: repo.root,
    tool_name: "Bash",
    tool_input: { command: "./tidy.sh" },
  });
  const copies = `${new Store(repo.state, repo.root).folder}/copies`;
  await killRepeatedly(repo, copies, ["hook", "guard", "claude"], payload);
  assert.deepEqual(await agent.shell("./tidy.sh"), {});
  repo.write(numbered(() => null));
  const { context } = await agent.after("Bash", { command: "./tidy.sh" });
  assert.match(context, /and 397 more/);

  const undo = ["undo", "--yes", "--id", /--id (\d+)/.exec(context)[1]];
  await killRepeatedly(repo, repo.path("work"), undo);
  expectRun(await repo.acdsl(...undo), 0);
  expectRun(await repo.acdsl("undo", "--yes"), 0, /Restored notes\.md/);
  assert.deepEqual(contentsOf(repo.root), before);
});
