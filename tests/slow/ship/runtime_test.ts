// Bundles for this system, and every way in which one for another fails. Nothing here leaves loopback.

import { listFiles } from "../../../src/host/files.ts";
import { PERMISSIONS } from "../../../src/host/permissions.ts";
import { placeRuntime } from "../../../src/ship/runtime.ts";
import { assert } from "../../support/assert.ts";
import { expectWorking, governedRepository } from "../../support/installed.ts";
import { BUNDLE, expectRun, PROJECT, Sandbox } from "../../support/sandbox.ts";

/** Calls `placeRuntime` in a process that has the sandbox's environment, and no network permission. */
function place(repo, options, env) {
  const script = `import { placeRuntime } from "${PROJECT}/src/ship/runtime.ts";
    await placeRuntime("${repo.root}/out", ${JSON.stringify(options)})
      .catch(({ message, fix }) => (console.log(message, fix), Deno.exit(2)));`;
  const grants = ["--allow-read", "--allow-write", "--allow-env", "--allow-run"];
  return repo.run(Deno.execPath(), ["run", "--node-modules-dir=manual", ...grants, "-"], {
    stdin: script,
    cwd: PROJECT,
    env,
  });
}

Deno.test("a placed runtime is the whole build, works, and is never placed over files", async () => {
  using repo = governedRepository();
  const folder = `${repo.base}/a new/folder`;
  await placeRuntime(folder);
  assert.deepEqual(listFiles(folder), listFiles(BUNDLE));
  await expectWorking(repo, `${folder}/bin/acdsl`);
  await assert.rejects(placeRuntime(repo.root), /is not empty/);
  assert.ok(repo.exists("src/a.ts"));
});

Deno.test("a package that is not the pinned one is refused, and so is an npm that fails", async () => {
  using repo = new Sandbox({
    "swapped/npm": "#!/bin/sh\necho other > deno.tgz\n",
    "failing/npm": "#!/bin/sh\necho 'npm error code E404' >&2; exit 1\n",
  });
  const outcomes = {
    swapped: /win32-x64@\S+ failed its integrity check/,
    failing: /could not fetch.*E404/,
    missing: /npm is not installed/,
  };
  for (const [folder, message] of Object.entries(outcomes)) {
    const run = await place(repo, { platform: "windows-x64" }, { PATH: repo.path(folder) });
    expectRun(run, 2, message);
    assert.deepEqual(listFiles(repo.path("out")), []);
  }
});

Deno.test("with no denort, compiling stops and names the portable bundle", async () => {
  using repo = new Sandbox();
  await using proxy = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(null, { status: 403 }),
  );
  const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy.addr.port}` };
  expectRun(await place(repo, { compile: true }, env), 2, /denort/, /portable bundle/);
  assert.deepEqual(listFiles(repo.path("out")), []);
});

/** acdsl.cmd's own command line, for sh. */
function windowsLauncher(repo) {
  const [line] = /^".*(?= %\*\r$)/m.exec(Deno.readTextFileSync(`${BUNDLE}/bin/acdsl.cmd`));
  const command = line.replaceAll("%~dp0..", BUNDLE).replaceAll("\\", "/").replace(".exe", "");
  repo.write({ "../acdsl": `#!/bin/sh\nDENO_NO_PACKAGE_JSON=1 exec ${command} "$@"\n` });
  return repo.path("../acdsl");
}

Deno.test("the command line of acdsl.cmd runs the commands and both hooks", async () => {
  using repo = governedRepository();
  const program = windowsLauncher(repo);
  await expectWorking(repo, program);
  const stdin = {
    hook_event_name: "PreToolUse",
    cwd: repo.root,
    tool_name: "Write",
    tool_input: { file_path: "src/b.ts", content: "console.log(2);\n" },
  };
  expectRun(await repo.run(program, ["hook", "guard", "claude"], { stdin }), 0, /deny.*LOG-1/);
  expectRun(await repo.run(program, ["hook", "read", "--help"]), 0, /--fail-closed/);
});

Deno.test("start.js begins with all that any entry point needs", () => {
  for (const [entry, grants] of Object.entries(PERMISSIONS)) {
    for (const [kind, scope] of Object.entries(grants)) {
      if (PERMISSIONS.team[kind] !== true) assert.deepEqual(scope, PERMISSIONS.team[kind], entry);
    }
  }
});
