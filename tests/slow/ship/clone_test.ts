// Fresh clones of a target. The registry is a mock on loopback, whose packages start this build's programs.

import { encode } from "../../../src/core/text.ts";
import { findOnPath } from "../../../src/host/programs.ts";
import { PACKAGED, pinOf } from "../../../src/ship/download.ts";
import { findPlatform } from "../../../src/ship/platforms.ts";
import { tarball } from "../../../src/ship/tarball.ts";
import { assert } from "../../support/assert.ts";
import { BUNDLE, config, expectRun, installed, Sandbox } from "../../support/sandbox.ts";
import { LOG, newTarget, own, SCRIPT } from "../../support/shipping.ts";

const platform = findPlatform();

const PACKAGES = await Promise.all(PACKAGED.map(async (program) => {
  const pin = pinOf(program, platform);
  const manifest = JSON.stringify({ name: pin.name, version: pin.version });
  const script = `#!/bin/sh\nexec '${BUNDLE}/libexec/${program}' "$@"\n`;
  const bytes = tarball([
    { name: "package/package.json", data: encode(manifest), mode: 0o644 },
    { name: pin.member, data: encode(script), mode: 0o755 },
  ]);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-512", bytes)).toHex();
  const path = `/${pin.name}/-/${pin.name.split("/")[1]}-${pin.version}.tgz`;
  return { program, pin, bytes, digest, path };
}));

function mockRegistry() {
  const fetched = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const { origin, pathname } = new URL(url);
    for (const { program, pin: { name, version }, bytes, path } of PACKAGES) {
      if (pathname === path) return fetched.push(program), new Response(bytes);
      if (decodeURIComponent(pathname) !== `/${name}`) continue;
      const versions = { [version]: { name, version, dist: { tarball: origin + path } } };
      return Response.json({ name, versions, "dist-tags": { latest: version } });
    }
    return new Response(null, { status: 404 });
  });
  return Object.assign(server, { fetched, url: `http://127.0.0.1:${server.addr.port}/` });
}

const AWKWARD_GIT = `[core]
  autocrlf = true
  symlinks = false
  excludesFile = ~/ignored
`;

/** A machine with git, these programs and awkward settings, and a clone whose pins are the mock's. */
function cloneOf(target, registry, ...programs) {
  const clone = new Sandbox({
    "../home/.gitconfig": AWKWARD_GIT,
    "../home/ignored": "bin/\nlib/\n*.tgz\n",
    "../home/.npmrc": `registry = ${registry.url}\r\n`,
    ".git": null,
  });
  clone.git("clone", "--quiet", "--config=core.fileMode=false", target.root, ".");
  clone.env.PATH = `${clone.base}/programs`;
  clone.env.XDG_CACHE_HOME = undefined;
  clone.program = clone.path("bin/acdsl");
  Deno.mkdirSync(clone.env.PATH);
  for (const name of ["git", ...programs]) {
    Deno.symlinkSync(findOnPath(name), `${clone.env.PATH}/${name}`);
  }
  const repin = (text, { pin, digest }) => text.replace(pin.sha512, digest);
  const installer = PACKAGES.reduce(repin, clone.read("bin/acdsl.d/install"));
  return clone.write({ "bin/acdsl.d/install": installer });
}

Deno.test("a fresh clone of a target runs its rules", async (test) => {
  await using registry = mockRegistry();
  const rules = [LOG, own("TODO-1", "todo")];
  using source = new Sandbox({
    ...config(rules, { todo: { argv: ["./todo.sh"] } }),
    "todo.sh": SCRIPT,
  });
  using target = newTarget({
    "src/b.ts": "// TODO\n",
    ".gitattributes": "*.tgz filter=lfs",
    "../home/.gitconfig": `${AWKWARD_GIT}[filter "lfs"]\n  clean = echo pointer\n`,
    "../home/ignored": "bin/\nlib/\n*.tgz\n",
  });
  target.git("config", "core.fileMode", "false");
  const dist = () =>
    source.acdsl("dist", "-target", "api", "-dest", target.root, {
      env: { HOME: target.home },
    });
  expectRun(await dist(), 0, /git ignores bin\//);
  target.commit();
  const sizes = target.git("ls-tree", "-rl", "HEAD").match(/\d+(?=\t)/g).map(Number);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 10e6);

  const expectRed = async (clone) => expectRun(await clone.acdsl("check"), 1, /b\.ts:1: a TODO/);
  const write = (clone) => ({
    stdin: {
      hook_event_name: "PreToolUse",
      cwd: clone.root,
      tool_name: "Write",
      tool_input: { file_path: clone.path("src/a.ts"), content: "console.log(1);\n" },
    },
  });

  await test.step("a hook fetches nothing, and a command fetches Deno once", async () => {
    using clone = cloneOf(target, registry);
    assert.match(clone.read("src/b.ts"), /\r\n/);
    const { code, stdout } = await clone.acdsl("hook", "guard", write(clone));
    assert.deepEqual([code, registry.fetched], [0, []]);
    assert.match(JSON.parse(stdout).systemMessage, /checking nothing.*bin\/acdsl --fetch/);

    await expectRed(clone);
    clone.write({ "bin/.acdsl": null });
    const hooks = [1, 2, 3].map(() => clone.acdsl("hook", "guard", write(clone)));
    for (const hook of await Promise.all(hooks)) expectRun(hook, 0, /deny.*ACDSL-TS-LOG-001/);
    assert.deepEqual(registry.fetched.splice(0), ["deno"]);
    assert.equal(clone.git("status", "--short"), " M bin/acdsl.d/install\n");

    expectRun(await clone.acdsl("setup", "claude"), 0);
    assert.equal(Deno.readLinkSync(`${clone.state}/bin/acdsl`), clone.path("bin/.acdsl/run"));
    expectRun(await clone.acdsl("--fetch"), 0);
    assert.deepEqual(registry.fetched.splice(0), ["ast-grep", "esbuild"]);
  });

  await test.step("what fails its checksum is never run or kept", async () => {
    using clone = cloneOf(target, registry);
    clone.git("checkout", "bin/acdsl.d/install");
    expectRun(await clone.acdsl("check"), 2, /failed its integrity check/);
    assert.deepEqual(registry.fetched.splice(0), ["deno"]);
    assert.ok(!clone.exists(`${clone.home}/.cache/acdsl/programs`));
    const env = { npm_config_registry: `${registry.url}nothing` };
    expectRun(await clone.acdsl("check", { env }), 2, /Cannot fetch.*\n.*--vendor/);
  });

  await test.step("the pinned Deno is taken from PATH, an installed acdsl or a vendored file", async () => {
    const [{ bytes }] = PACKAGES;
    const setUps = [
      (clone) => Deno.symlinkSync(Deno.execPath(), `${clone.env.PATH}/deno`),
      (clone) => clone.env.PATH += `:${clone.root}/bin:${BUNDLE}/bin`,
      (clone) =>
        clone.write({
          [`bin/acdsl.d/${platform.name}-deno.tgz`]: bytes,
          "../programs/deno": "#!/bin/sh\necho deno 1.0.0\n",
        }),
    ];
    await Promise.all(setUps.map(async (setUp) => {
      using clone = cloneOf(target, registry);
      setUp(clone);
      await expectRed(clone);
      assert.ok(clone.exists("bin/.acdsl/run"));
    }));
    assert.deepEqual(registry.fetched, []);
  });

  await test.step({
    name: "npm fetches where it is installed, and ast-grep too once a rule needs it",
    ignore: !installed("npm"),
    async fn() {
      source.write({
        "acdsl/more.acdsl": own("CALL-1", "forbid-syntax", { pattern: "eval($A)" }),
      });
      expectRun(await dist(), 0);
      target.commit({ "src/c.ts": "eval(code);\n" });
      using clone = cloneOf(target, registry, "npm", "node");
      expectRun(await clone.acdsl("check"), 1, /c\.ts:1:.*CALL-1/);
      assert.deepEqual(registry.fetched, ["deno", "ast-grep"]);
      assert.ok(clone.exists(`${clone.home}/.npm/_cacache`));
    },
  });
});
