// Release archives, the recipe of --compile, the GitHub Action and the pre-commit hooks.

import { stop, transform } from "esbuild";
import { listFiles, listFolder } from "../../../src/host/files.ts";
import { findOnPath } from "../../../src/host/programs.ts";
import { VERSION } from "../../../src/host/version.ts";
import { compileArguments, EXECUTABLES } from "../../../src/ship/compile.ts";
import { findPlatform } from "../../../src/ship/platforms.ts";
import { placeRuntime } from "../../../src/ship/runtime.ts";
import { assert } from "../../support/assert.ts";
import { freshClone, registryAccess, run } from "../../support/checkout.ts";
import { expectWorking, governedRepository } from "../../support/installed.ts";
import { config, expectRun, PROJECT, rule, Sandbox } from "../../support/sandbox.ts";

Deno.test("a release's archives match their checksums, and this system's runs", async () => {
  using repo = governedRepository();
  const [out, own] = [`${repo.base}/out`, findPlatform().name];
  const platforms = [own, "windows-arm64"].map((name) => `--platform=${name}`);
  run(PROJECT, Deno.execPath(), "task", "release", ...platforms, `--out=${out}`);
  assert.equal(run(out, "shasum", "-c", "SHA256SUMS").match(/: OK$/gm).length, 2);

  const [here, windows] = [own, "windows-arm64"].map((name) => `acdsl-${VERSION}-${name}`);
  run(out, "tar", "-xzf", `${here}.tar.gz`);
  await expectWorking(repo, `${out}/${here}/bin/acdsl`);
  run(out, "sh", `${PROJECT}/dist/smoke.sh`, `${here}/bin/acdsl`);
  const licenses = repo.read(`${out}/${here}/THIRD-PARTY-LICENSES.txt`);
  for (const name of ["deno", "@ast-grep/cli", "zod", "fast-uri"]) {
    assert.match(licenses, new RegExp(`^${name} \\d`, "m"));
  }

  run(out, "unzip", "-q", `${windows}.zip`);
  assert.deepEqual(
    listFiles(`${out}/${windows}`).map((path) => path.replace(/\.exe$/, "")),
    listFiles(`${out}/${here}`),
  );
  for (const name of ["deno.exe", "ast-grep.exe"]) {
    const program = new DataView(Deno.readFileSync(`${out}/${windows}/libexec/${name}`).buffer);
    const machine = program.getUint16(program.getUint32(0x3c, true) + 4, true);
    assert.equal(machine, 0xaa64, `${name} is not a Windows program for arm64`);
  }
});

const DENO1 = Deno.env.get("ACDSL_TEST_DENO1");

/** What the hook uses and Deno 1 lacks. */
const SHIM = `for (const name of ["statSync", "lstatSync"]) {
  const stat = Deno[name];
  Deno[name] = (path) => ((info) => ({ ...info, ctime: info.mtime }))(stat(path));
}
Map.prototype.getOrInsertComputed = WeakMap.prototype.getOrInsertComputed = function (key, make) {
  return (this.has(key) ? this : this.set(key, make(key))).get(key);
};
RegExp.escape = (text) => text.replace(/[^\\w\\s-]/g, "\\\\$&");`;

// Deno 1.41 can be its own denort. The recipe is the real one; the code is lowered for that runtime.
Deno.test("the compiled Read hook answers on its own", { ignore: !DENO1 }, async () => {
  const log = rule("LOG-1", "forbid-phrase", { anchor: "^src/(a|b)+\\.ts$", pattern: "console" });
  using repo = new Sandbox({ ...config(log), "src/a.ts": "" });
  const [bundle, output] = [`${repo.base}/bundle`, `${repo.base}/acdsl-read`];
  const lib = `${bundle}/lib`;
  await placeRuntime(bundle);
  for (const name of listFolder(lib).filter((name) => /^(read|start)/.test(name))) {
    const { code } = await transform(repo.read(`${lib}/${name}`), { target: "es2022" });
    repo.write({ [`${lib}/${name}`]: name === "start.js" ? SHIM + code : code });
  }
  await stop();
  const args = compileArguments(EXECUTABLES[0], { lib, output, target: Deno.build.target });
  const env = { DENORT_BIN: DENO1, DENO_DIR: `${repo.base}/cache`, DENO_NO_UPDATE_CHECK: "1" };
  expectRun(await repo.run(DENO1, args, { cwd: lib, env }), 0);

  repo.write({ [bundle]: null });
  const stdin = { cwd: repo.root, tool_input: { file_path: "src/a.ts" } };
  expectRun(await repo.run(output, ["claude"], { stdin }), 0, /additionalContext.*\[LOG-1\]/);
  assert.ok(repo.exists(`${repo.state}/cache`));
});

Deno.test("the action builds acdsl from a fresh clone, and names its folder for PATH", async () => {
  using action = freshClone();
  using repo = governedRepository();
  const env = {
    ...registryAccess(),
    GITHUB_ACTION_PATH: action.root,
    GITHUB_PATH: `${repo.base}/path`,
    RUNNER_TEMP: repo.base,
    PATH: action.env.PATH,
  };
  expectRun(
    await repo.run(findOnPath("sh"), [`${action.root}/dist/action/install.sh`], { env }),
    0,
  );
  await expectWorking(repo, `${repo.read(env.GITHUB_PATH).trim()}/acdsl`);
});

Deno.test("prek installs the pre-commit hooks, and each catches a violation", async () => {
  using hooks = freshClone();
  const log = rule("LOG-1", "forbid-phrase", { anchor: "\\.ts$", pattern: "console" });
  const repos = [{
    repo: hooks.root,
    rev: hooks.git("rev-parse", "HEAD").trim(),
    hooks: ["acdsl", "acdsl-all"].map((id) => ({ id, language_version: "system" })),
  }];
  using repo = new Sandbox({
    ...config(log),
    ".pre-commit-config.yaml": JSON.stringify({ repos }),
    "old.ts": "console.log(1);\n",
  }).commit();
  run(repo.base, "npm", "install", "--prefix", "prek", "--no-audit", "@j178/prek@0.5.3");
  const env = registryAccess();
  const prek = (...args) => repo.run(`${repo.base}/prek/node_modules/.bin/prek`, args, { env });

  expectRun(await prek("validate-manifest", `${hooks.root}/.pre-commit-hooks.yaml`), 0);
  repo.write({ "-a b.ts": "export {};\n" }).git("add", "--all");
  expectRun(await prek("run", "acdsl"), 0, /Passed/);
  expectRun(await prek("run", "acdsl", "--all-files"), 1, /old\.ts:1:.*LOG-1/);
  expectRun(await prek("run", "acdsl-all"), 1, /old\.ts:1:.*LOG-1/);
  repo.write({ "-a b.ts": "console.log(2);\n" }).git("add", "--all");
  expectRun(await prek("run", "acdsl"), 1, /-a b\.ts:1:.*LOG-1/);
});
