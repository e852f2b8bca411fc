// These need the npm registry, so they have a task of their own: `deno task test:install`.

import { findOnPath } from "../../../src/host/programs.ts";
import { assert } from "../../support/assert.ts";
import { freshClone, registryAccess, run } from "../../support/checkout.ts";
import { expectHookAnswer, expectWorking, governedRepository } from "../../support/installed.ts";
import { config, expectRun, PROJECT, rule, Sandbox } from "../../support/sandbox.ts";

function pack({ base }) {
  const [{ filename }] = JSON.parse(
    run(PROJECT, "npm", "pack", "--json", "--pack-destination", base),
  );
  return `${base}/${filename}`;
}

function installGlobally({ base }, source, ...flags) {
  const prefix = `${base}/my prefix`;
  run(base, "npm", "install", "--global", "--prefix", prefix, ...flags, source);
  return { program: `${prefix}/bin/acdsl`, folder: `${prefix}/lib/node_modules/acdsl` };
}

Deno.test("the tarball installs globally, with no install script", async (test) => {
  using repo = governedRepository();
  const { program, folder } = installGlobally(repo, pack(repo), "--ignore-scripts");
  const out = `${folder}/dist/out`;
  delete repo.env.XDG_CACHE_HOME;

  await test.step("it holds no bundle and no tests", () => {
    assert.deepEqual([out, `${folder}/tests`].filter((path) => repo.exists(path)), []);
  });

  await test.step("several hooks can be the first run at once", async () => {
    await Promise.all(Array.from({ length: 6 }, () => expectHookAnswer(repo, program)));
    await expectWorking(repo, program);
  });

  await test.step("it ships a target its runtime and a verifier in JavaScript", async () => {
    const gate = rule("JS-1", "js", { anchor: "^src/", reach: "global" });
    using source = new Sandbox({
      ...config(gate, { js: { argv: ["node", "check.mjs"] } }),
      "check.mjs": 'console.log("src/a.ts:1: found"); process.exit(1);',
    });
    using target = new Sandbox({ "src/a.ts": "" });
    source.env.PATH = target.env.PATH = repo.env.PATH;
    expectRun(await source.run(program, ["dist", "-target", "api", "-dest", target.root]), 0);
    expectRun(await target.run(target.path("bin/acdsl"), ["check"]), 1, /found: \[JS-1\]/);
  });

  await test.step("it works through a link of the user's own", async () => {
    Deno.symlinkSync("../my prefix/bin/acdsl", `${repo.home}/gate`);
    await expectWorking(repo, `${repo.home}/gate`);
  });

  await test.step("a package that cannot be written to builds in the cache", async () => {
    // Unlike a mode, a file in the folder's place stops root too.
    repo.write({ [out]: null }).write({ [out]: "" });
    await expectWorking(repo, program);
    const { version } = JSON.parse(repo.read(`${folder}/package.json`));
    assert.ok(repo.exists(`${repo.home}/.cache/acdsl/${version}/bin/acdsl`));
  });

  await test.step("the cache follows the same version installed from other sources", async () => {
    const [help, manifest] = [`${folder}/cli/help.ts`, `${folder}/package.json`];
    repo.write({
      [help]: repo.read(help).replace("Start here:", "Begin here:"),
      [manifest]: repo.read(manifest),
    });
    expectRun(await repo.run(program, ["--help"]), 0, /Begin here:/);
  });

  await test.step("with nowhere to build it says so, and blocks no agent", async () => {
    const env = { XDG_CACHE_HOME: `${out}/cache` };
    expectRun(await repo.run(program, ["check"], { env }), 2, /Set XDG_CACHE_HOME/);
    const { code, stdout } = await repo.run(program, ["hook", "read"], { env });
    assert.equal(code, 0);
    assert.match(JSON.parse(stdout).systemMessage, /checking nothing/);
  });

  await test.step("with no runtime it names the mend", async () => {
    repo.write({ [`${folder}/node_modules/@deno`]: null, [`${repo.home}/.cache/acdsl`]: null });
    expectRun(await repo.run(program, ["check"]), 2, /with its optional dependencies/);
  });
});

Deno.test("a git URL installs globally", async () => {
  using repo = governedRepository();
  using clone = freshClone();
  await expectWorking(repo, installGlobally(repo, `git+file://${clone.root}`).program);
});

const SCRIPT = `import { AcdslError, check, type Report } from "acdsl";

const report: Report = await check(".");
// @ts-expect-error The types are real, and not \`any\`.
report.outcome satisfies number;
console.log(report.outcome, report.findings.map(({ place }) => place.file).join());
console.log(await check(".", { rule: "NONE-1" }).catch((error) => error instanceof AcdslError));
`;

const SOURCES = { "the tarball": pack, "a git URL": (_, clone) => `git+file://${clone.root}` };
for (const [name, sourceFor] of Object.entries(SOURCES)) {
  Deno.test(`in a project, ${name} runs the first commands and the library`, async () => {
    using clone = freshClone();
    using repo = new Sandbox().commit({
      "package.json": "{}",
      ".gitignore": "node_modules/\n",
      "CLAUDE.md": "- Never use `eval()` in `src/`.\n",
      "src/a.ts": "export {};\n",
    });
    Object.assign(repo.env, { DENO_DIR: undefined, XDG_CACHE_HOME: undefined });
    run(repo.root, "npm", "install", "--save-dev", "--ignore-scripts", sourceFor(repo, clone));
    repo.program = repo.path("node_modules/.bin/acdsl");
    repo.write({
      "gate.ts": SCRIPT,
      "first.ts": 'import { check } from "acdsl";\nconsole.log(typeof check);\n',
    });
    const grants = ["read", "write", "env", "run"].map((kind) => `--allow-${kind}`);
    const deno = (...args) => repo.run(Deno.execPath(), ["run", ...grants, ...args]);
    // Whichever comes first builds the bundle.
    if (sourceFor === pack) expectRun(await deno("first.ts"), 0, /^function$/m);

    expectRun(await repo.acdsl("init"), 0);
    expectRun(await repo.acdsl("import"), 0);
    expectRun(await repo.acdsl("setup", "claude"), 0);
    assert.match(repo.read(".claude/settings.json"), /hook guard/);
    expectRun(await repo.acdsl("check"), 0, /OK/);
    repo.write({ "src/b.ts": "eval(code);\n" });
    expectRun(await repo.acdsl("check"), 1, /^src\/b\.ts:1:/m);
    expectRun(await deno("--check", "gate.ts"), 0, /^violations src\/b\.ts\ntrue$/m);
    const fromNode = ["--input-type=module", "--eval", 'import { check } from "acdsl"'];
    assert.match((await repo.run("node", fromNode)).stderr, /library needs Deno/);
  });
}

Deno.test("a clone of a target fetches the makers' Deno, or has it vendored", async () => {
  const gate = rule("LOG-1", "forbid-phrase", { anchor: "^src/", pattern: "log", reach: "global" });
  using source = new Sandbox(config(gate));
  using target = new Sandbox({ "src/a.ts": "console.log(1);\n" });
  run(PROJECT, Deno.execPath(), "task", "--quiet", "build");
  const checkedInClone = async (flags, programs, env) => {
    const dist = ["dist", "-target", "api", "-dest", target.root, ...flags];
    expectRun(await source.acdsl(...dist, { env: registryAccess() }), 0);
    using clone = new Sandbox({ ".git": null });
    clone.git("clone", "--quiet", target.commit().root, ".");
    Deno.mkdirSync(clone.env.PATH = `${clone.base}/programs`);
    for (const name of programs) Deno.symlinkSync(findOnPath(name), `${clone.env.PATH}/${name}`);
    return await clone.run(clone.path("bin/acdsl"), ["check"], {
      env: { ...env, XDG_CACHE_HOME: undefined },
    });
  };
  expectRun(
    await checkedInClone([], ["git", "npm", "node"], registryAccess()),
    1,
    /fetching/,
    /LOG-1/,
  );
  const vendored = await checkedInClone(["--vendor"], ["git"]);
  expectRun(vendored, 1, /LOG-1/);
  assert.doesNotMatch(vendored.stderr, /fetching/);
  expectRun(await source.acdsl("dist", "-target", "api", "-dest", target.root), 0, /up to date/);

  // Hooks that are linked to this checkout go on working.
  await checkedInClone(["--vendor", "--platform=windows-arm64"], ["git"]);
  assert.ok(target.exists("bin/acdsl.d/windows-arm64-deno.tgz"));
  expectRun(await target.run(target.path("bin/.acdsl/run"), ["check"]), 1, /LOG-1/);
});

Deno.test("npx runs the tarball", () => {
  using repo = new Sandbox();
  const words = ["--yes", `--cache=${repo.base}/npm`, `--package=${pack(repo)}`];
  assert.match(run(repo.root, "npx", ...words, "acdsl", "--version"), /^acdsl \d\S*\n$/);
});

Deno.test("a fresh clone runs through npx with no earlier step and no warning", async () => {
  using clone = freshClone();
  const tools = `${clone.base}/tools`;
  Deno.mkdirSync(tools);
  for (const name of ["node", "npx", "git", "sh"]) {
    Deno.symlinkSync(findOnPath(name), `${tools}/${name}`);
  }
  const env = { ...Deno.env.toObject(), PATH: tools, DENO_DIR: `${clone.base}/deno` };
  // The second run finds the `deno` that the first put in node_modules.
  for (const _ of ["first", "second"]) {
    const result = await clone.run("npx", ["-y", "deno", "task", "acdsl", "--version"], { env });
    expectRun(result, 0, /^acdsl \d/m);
    assert.doesNotMatch(result.stderr, /warning/i);
  }
  assert.equal(clone.git("status", "--porcelain"), "");
});
