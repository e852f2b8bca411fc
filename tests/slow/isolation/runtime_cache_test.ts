// acdsl's Deno keeps a cache of its own, and the user's programs never see it.

import { listFolder } from "../../../src/host/files.ts";
import { assert } from "../../support/assert.ts";
import { BUNDLE, config, expectRun, rule, Sandbox } from "../../support/sandbox.ts";
import { Agent } from "../../support/agent.ts";

const NAME = `deno-${Deno.version.deno}`;

function repository() {
  const repo = new Sandbox({
    ...config(rule("A-1", "show", { anchor: "^a$" }), {
      show: { argv: ["sh", "-c", 'echo "a:1: cache=${DENO_DIR-unset}."; exit 1'] },
    }),
    "a": "",
    "../tmp/.keep": "",
  });
  const TMPDIR = `${repo.base}/tmp`;
  Object.assign(repo.env, { DENO_DIR: undefined, XDG_CACHE_HOME: undefined, TMPDIR, USER: "ada" });
  return repo;
}

const isCache = (folder) => listFolder(folder).some((name) => name.startsWith("v8_code_cache"));

Deno.test("commands and hooks leave the user's cache alone, and verifiers get it", async () => {
  using repo = repository();
  expectRun(await repo.acdsl("check"), 1, /cache=unset\./);
  const env = { DENO_DIR: `${repo.base}/my deno` };
  expectRun(await repo.acdsl("check", { env }), 1, /cache=\S+\/my deno\./);
  await repo.acdsl("trust");
  assert.match(JSON.stringify(await new Agent(repo).write("a", "new")), /cache=unset\./);

  assert.ok(!repo.exists(env.DENO_DIR));
  assert.deepEqual(listFolder(`${repo.home}/.cache`), ["acdsl"]);
  assert.ok(isCache(`${repo.home}/.cache/acdsl/${NAME}`));
  assert.equal(Deno.statSync(`${repo.home}/.cache/acdsl/${NAME}`).mode & 0o777, 0o700);
});

Deno.test("with no home to write to, the cache is a private temporary folder", async () => {
  using repo = repository();
  const cache = `${repo.env.TMPDIR}/acdsl-${NAME}-ada`;
  // Unlike a mode, a file in the folder's place stops root too.
  repo.write({ ".cache": "" });
  for (const HOME of [undefined, repo.root]) {
    expectRun(await repo.acdsl("--version", { env: { HOME } }), 0, /^acdsl \S+\n$/);
    assert.ok(isCache(cache));
    assert.equal(Deno.statSync(cache).mode & 0o777, 0o700);
    repo.write({ [cache]: null });
  }

  // Anyone can leave a link there, and the cache holds code.
  Deno.symlinkSync(repo.home, cache);
  expectRun(await repo.acdsl("--version", { env: { HOME: undefined } }), 0, /^acdsl \S+\n$/);
  assert.deepEqual(listFolder(repo.home), []);
});

Deno.test("acdsl.cmd names a cache for this version too", () => {
  const script = Deno.readTextFileSync(`${BUNDLE}/bin/acdsl.cmd`);
  assert.ok(script.includes(`%LOCALAPPDATA%\\acdsl\\${NAME}"`));
  assert.match(script, /set "DENO_DIR=%ACDSL_DENO_DIR%"/);
});

Deno.test("a hook leaves no log in the cache for the next one to replay", async () => {
  using repo = repository();
  await new Agent(repo).write("a", "new");
  const cache = `${repo.home}/.cache/acdsl/${NAME}`;
  const size = (name) => Deno.statSync(`${cache}/${name}`).size;
  assert.ok(size("v8_code_cache_v2") > 100_000);
  const logs = listFolder(cache).filter((name) => name.endsWith("-wal"));
  assert.deepEqual(logs.filter(size), []);
});
