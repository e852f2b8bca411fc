// A hook's git fetches nothing, runs no program of an untrusted repository, and cannot hang it.

import { readBlobs } from "../../../src/host/blobs.ts";
import { askGit, git } from "../../../src/host/git.ts";
import { findOnPath } from "../../../src/host/programs.ts";
import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { config, expectRun, rule, Sandbox } from "../../support/sandbox.ts";
import { withVariables } from "../../support/variables.ts";

const FILES = {
  ...config(rule("A-1", "forbid-phrase", { anchor: "^src/", pattern: "TODO" })),
  "src/a.ts": "first\n",
};

/** The repository becomes a clone without blobs, which lacks the first commit's `src/a.ts`. */
function partialClone() {
  const repo = new Sandbox().commit(FILES).commit({ "src/a.ts": "second\n" });
  const origin = `${repo.base}/origin`;
  repo.git("clone", "--quiet", "--bare", ".", origin);
  repo.git("-C", origin, "config", "uploadpack.allowFilter", "true");
  repo.write({ ".git": null, "acdsl": null, "src": null });
  repo.git("clone", "--quiet", "--filter=blob:none", `file://${origin}`, ".");
  repo.write({ "../serve": '#!/bin/sh\ntouch "$0.ran"\nexec git upload-pack "$@"\n' });
  repo.git("config", "remote.origin.uploadpack", `${repo.base}/serve`);
  repo.git("config", "protocol.file.allow", "always");
  return repo;
}

/** A PATH on which git is this script. */
function pathWithGit(repo, script) {
  repo.write({ "../bin/git": `#!/bin/sh\n${script}\nexec "${findOnPath("git")}" "$@"\n` });
  return `${repo.base}/bin:${repo.env.PATH}`;
}

for (
  const [age, script] of [["a new", ""], ["an old", "unset GIT_NO_LAZY_FETCH"]]
) {
  Deno.test(`with ${age} git, a hook tells of a blob that it would have to fetch`, async () => {
    using repo = partialClone();
    repo.git("update-ref", "HEAD", "HEAD^");
    repo.env.PATH = pathWithGit(repo, script);
    repo.write({ "src/a.ts": "TODO\n" });
    const { notice } = await new Agent(repo).after("Write", {
      file_path: repo.path("src/a.ts"),
      content: "TODO\n",
    });
    assert.match(notice, /partial clone .* lacks/);
    assert.ok(!repo.exists("../serve.ran"));

    expectRun(await repo.acdsl("ci", "--diff", "HEAD"), 1, /A-1/);
    assert.ok(repo.exists("../serve.ran"), "a typed command may fetch");
  });
}

Deno.test("a blob that git only calls missing is told from a path that is absent", async () => {
  using repo = partialClone();
  // From 2.45 on, git does not say that it held back.
  const silent = `case "$*" in *"cat-file --batch"*) sed 's/$/ missing/'; exit ;; esac`;
  using _ = withVariables({ PATH: pathWithGit(repo, silent) });
  const read = (revision, path) => Array.fromAsync(readBlobs(`${repo.root}/src`, revision, [path]));
  assert.deepEqual(await read("HEAD^", "new.ts"), []);
  assert.deepEqual(await read("unborn", "a.ts"), []);
  for (const revision of ["HEAD^", ""]) {
    await assert.rejects(read(revision, "a.ts"), /lacks the earlier content of a\.ts/);
  }
});

Deno.test("no program that git's settings name runs before the repository is trusted", async () => {
  using repo = new Sandbox().commit({
    ...FILES,
    ".gitattributes": "src/a.ts filter=My.Filter diff=x\nsrc/b.ts filter=long\n",
    "src/b.ts": "first\n",
  });
  const spy = (name) => `#!/bin/sh\necho ${name} >>"${repo.base}/ran"\n`;
  const settings = {
    "filter.My.Filter.clean": `${spy("clean")}cat\n`,
    "filter.long.process": spy("process"),
    "diff.x.textconv": spy("textconv"),
    "diff.external": spy("external"),
    "core.fsmonitor": spy("fsmonitor"),
  };
  for (const [key, script] of Object.entries(settings)) {
    repo.write({ [`../${key}`]: script });
    repo.git("config", "--file=.git/included", key, `${repo.base}/${key}`);
  }
  repo.git("config", "include.path", "included");
  repo.git("config", "filter.My.Filter.required", "true");
  for (const hook of ["post-index-change", "reference-transaction"]) {
    repo.write({ [`.git/hooks/${hook}`]: spy(hook) });
  }

  const turn = async (text) => {
    const agent = new Agent(repo);
    repo.write({ "src/b.ts": "other\n" });
    await agent.start();
    await agent.read("src/a.ts");
    repo.write({ "src/a.ts": text });
    await agent.shell("git add -A && git commit -m 'Change a file'");
    await agent.shell("git merge other");
    return await agent.stop();
  };
  assert.match((await turn("TODO \n")).block, /A-1/);
  assert.ok(repo.exists(`${repo.state}/undo`));
  assert.equal(repo.exists("../ran") && repo.read("../ran"), false);

  repo.git("config", "--file=.git/included", "--unset", "filter.long.process");
  await repo.acdsl("trust");
  await turn("third\n");
  assert.match(repo.read("../ran"), /clean/);
});

Deno.test("a filter that cannot be switched off keeps git from starting", async () => {
  using repo = new Sandbox().commit({ ".gitattributes": "a filter=x=y\n", "a": "1" });
  repo.write({ "a": "2" }).git("config", "filter.x=y.clean", "touch ../ran");
  await assert.rejects(git(repo.root, ["status"]), /cannot be kept from running filter\.x=y/);
  assert.ok(!repo.exists("../ran"));
});

Deno.test("a git that hangs is given up, with a child that holds its pipes, and only once", async () => {
  using repo = new Sandbox();
  const hang = 'echo >>../calls; (while [ -d "$PWD" ]; do sleep 0.2; done) & wait';
  using _ = withVariables({ PATH: pathWithGit(repo, hang) });
  const timedOut = /git rev-parse timed out after 1 s/;
  await assert.rejects(git(repo.root, ["rev-parse"], { timeoutSeconds: 1 }), timedOut);
  await assert.rejects(askGit(repo.root, ["merge-base"]), timedOut);
  assert.equal(repo.read("../calls"), "\n");
});
