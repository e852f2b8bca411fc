import { cpSync } from "node:fs";
import { CATALOG } from "../../../src/catalog.ts";
import { loadPacks } from "../../../src/engine/catalog.ts";
import { listFolder } from "../../../src/host/files.ts";
import { findOnPath } from "../../../src/host/programs.ts";
import { assert } from "../../support/assert.ts";
import { expectWorking, governedRepository } from "../../support/installed.ts";
import { ACDSL, BUNDLE, expectRun } from "../../support/sandbox.ts";

Deno.test("a copy of the bundle works from a path with spaces, with only git on PATH", async () => {
  using repo = governedRepository();
  const copy = `${repo.base}/my tools/acdsl copy`;
  cpSync(BUNDLE, copy, { recursive: true });
  await expectWorking(repo, `${copy}/bin/acdsl`);
});

Deno.test("the bundle works through a chain of relative and absolute symlinks", async () => {
  using repo = governedRepository();
  const { base } = repo;
  Deno.mkdirSync(`${base}/opt/a b`, { recursive: true });
  Deno.mkdirSync(`${base}/opt/bin`);
  Deno.symlinkSync(ACDSL, `${base}/opt/a b/absolute`);
  Deno.symlinkSync("absolute", `${base}/opt/a b/beside`);
  Deno.symlinkSync("../a b/beside", `${base}/opt/bin/acdsl`);
  // Through this, the ".." above is not the parent that the path spells.
  Deno.symlinkSync("opt/bin", `${base}/linked-folder`);
  await expectWorking(repo, `${base}/linked-folder/acdsl`);
});

Deno.test("the launcher finds its bundle when it is named with no folder", async () => {
  using repo = governedRepository();
  const { stdout } = await repo.run(findOnPath("sh"), ["acdsl", "--version"], {
    cwd: `${BUNDLE}/bin`,
  });
  assert.match(stdout, /^acdsl \d/);
});

Deno.test("the hook can write to a state folder with commas in its name", async () => {
  using repo = governedRepository();
  repo.env.ACDSL_HOME = `${repo.base}/a,b,, c,`;
  // With no cwd in the payload, the hook's own working folder must still be right.
  const stdin = { tool_input: { file_path: "src/a.ts" } };
  assert.match((await repo.acdsl("hook", "read", { stdin })).stdout, /LOG-1/);
  assert.ok(repo.exists(`${repo.env.ACDSL_HOME}/cache`));
  await expectWorking(repo, ACDSL);
});

Deno.test("only the team's commands get a network, and serve only loopback", async () => {
  using repo = governedRepository();
  repo.write({
    "../copy/bin/acdsl": Deno.readTextFileSync(ACDSL),
    "../copy/libexec/deno": '#!/bin/sh\necho "$@"\n',
  });
  const commands = {
    "--allow-net": ["login", "sync", "team keys", "queue flush", "policy refresh", "test --team"],
    "--allow-net=127.0.0.1": ["serve", "-root . serve"],
    "none": [
      "hook read",
      "hook guard sync",
      "check team",
      "queue inspect",
      "policy",
      "test ls",
      "mcp",
    ],
  };
  for (const [expected, lines] of Object.entries(commands)) {
    for (const line of lines) {
      const { stdout } = await repo.run(repo.path("../copy/bin/acdsl"), line.split(" "));
      assert.equal(/--allow-net\S*/.exec(stdout)?.[0] ?? (stdout && "none"), expected, line);
    }
  }
});

Deno.test("the commands' code holds the rules' examples, and the hook's holds none", async () => {
  const [commands, hook] = ["cli", "guard"].map((entry) =>
    listFolder(`${BUNDLE}/lib`).filter((name) => name.startsWith(entry))
      .map((name) => Deno.readTextFileSync(`${BUNDLE}/lib/${name}`)).join("")
  );
  const countIn = (code) => code.match(/examples:\{fail:|=\{fail:\[/g)?.length ?? 0;
  assert.ok(countIn(commands) >= (await loadPacks(CATALOG.packs)).length);
  assert.equal(countIn(hook), 0);
});

Deno.test("a hook loads a version library only for a package that a feed knows", async () => {
  using repo = governedRepository();
  const copy = `${repo.base}/copy`;
  for (const part of ["bin", "lib"]) {
    cpSync(`${BUNDLE}/${part}`, `${copy}/${part}`, { recursive: true });
  }
  Deno.symlinkSync(`${BUNDLE}/libexec`, `${copy}/libexec`);
  for (const name of listFolder(`${copy}/lib`)) {
    const [, library] = /^guard-(semver|pep440|rubygems)-/.exec(name) ?? [];
    const path = `${copy}/lib/${name}`;
    if (library) repo.write({ [path]: `console.error("${library}");${repo.read(path)}` });
  }
  repo.write({ "../denied.txt": "npm:known@<2\npypi:known<2\ngem:known@<2\n" });
  expectRun(await repo.acdsl("feeds", "import", "packages", "../denied.txt"), 0);

  const loaded = async (command) => {
    const stdin = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
    return (await repo.run(`${copy}/bin/acdsl`, ["hook", "guard"], { stdin })).stderr.trim();
  };
  assert.equal(await loaded("npm i other@^1; pip install other==1; gem install other -v 1"), "");
  assert.equal(await loaded("npm i known@^2"), "semver");
  assert.equal(await loaded("pip install known==2"), "pep440");
  assert.equal(await loaded("gem install known -v 2"), "rubygems");
});
