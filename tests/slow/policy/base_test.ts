import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { breaches, GATED, governed, phrase, policy, RULES, rules } from "../../support/governed.ts";
import { config, expectRun, Sandbox } from "../../support/sandbox.ts";

const LOOSENED = rules({ core: phrase("A-CORE-001", { pattern: "x{9}" }) });
const NO_POLICY = { "acdsl/policy.json": null };

/** A bare copy of the repository, whose default branch is `head`. Returns its URL. */
function server(repo, head = "main") {
  repo.git("clone", "--quiet", "--bare", ".", "../server");
  repo.git("--git-dir=../server", "symbolic-ref", "HEAD", `refs/heads/${head}`);
  return `file://${repo.path("../server")}`;
}

let clones = 0;
function clone(repo, ...args) {
  const cwd = `../clone${++clones}`;
  repo.git("clone", "--quiet", ...args, cwd);
  return { cwd };
}

Deno.test("policy: `check` fetches the base that a shallow or single-branch clone lacks", async () => {
  using repo = governed();
  repo.commit({ ...LOOSENED, ...NO_POLICY }).commit({ "src/b.ts": "" });
  repo.git("checkout", "--quiet", "-b", "trunk", "main");
  repo.git("branch", "--delete", "main");
  repo.commit({ "src/c.ts": "" });
  const url = server(repo, "trunk");
  for (const flags of [["--depth=1"], ["--single-branch"], ["--depth=1", "--no-single-branch"]]) {
    const there = clone(repo, ...flags, "--branch=feature", url);
    assert.match(await breaches(repo, there), /A-CORE-001 was changed/);
    const refspecs = repo.git("-C", there.cwd, "config", "--get-all", "remote.origin.fetch");
    assert.match(refspecs, /origin\/(trunk|\*)/);
  }
});

Deno.test("policy: the branch that base_ref names is fetched too", async () => {
  using repo = governed({ mode: "strict", base_ref: "develop" });
  repo.git("branch", "develop");
  const there = clone(repo, "--depth=1", "--branch=feature", server(repo.commit(LOOSENED)));
  assert.match(await breaches(repo, there), /A-CORE-001 was changed/);
});

Deno.test("policy: with none, only the base's tip is fetched, once, and no history is cut", async () => {
  using repo = new Sandbox().commit({ ...config(RULES.core), "src/a.ts": "" });
  repo.commit({ "src/b.ts": "" }).commit({ "src/c.ts": "" });
  repo.git("checkout", "--quiet", "-b", "feature");
  const url = server(repo.commit({ "src/d.ts": "" }));
  const all = [1, 3].map((depth) => [depth, clone(repo, `--depth=${depth}`, "-b", "feature", url)]);
  for (const [depth, there] of all) {
    assert.deepEqual(await repo.acdsl("check", there).then((run) => [run.code, run.stderr]), [
      0,
      "",
    ]);
    assert.equal(Number(repo.git("-C", there.cwd, "rev-list", "--count", "HEAD")), depth);
  }
  Deno.renameSync(repo.path("../server"), repo.path("../gone"));
  assert.equal((await repo.acdsl("check", all[0][1])).stderr, "");
});

Deno.test("policy: a base that cannot be fetched is said to be unchecked", async () => {
  using repo = governed();
  repo.commit(LOOSENED).git("branch", "kept");
  const url = server(repo.commit(NO_POLICY));
  const kept = clone(repo, "--depth=1", "--branch=kept", url);
  const deleted = clone(repo, "--single-branch", "--branch=feature", url);
  const blind = clone(repo, "--depth=1", "--branch=feature", url);
  Deno.renameSync(repo.path("../server"), repo.path("../gone"));
  for (const there of [kept, deleted]) {
    expectRun(await repo.acdsl("check", there), 2, /policy was not checked.*could not be fetched/);
  }
  const warned = await repo.acdsl("check", blind);
  expectRun(warned, 0, /warning: no policy was checked.*could not be fetched/);

  Deno.renameSync(repo.path("../gone"), repo.path("../server"));
  expectRun(await repo.run("sh", ["-c", /`(git fetch[^`]*)`/.exec(warned.stderr)[1]], blind), 0);
  for (const there of [blind, deleted]) {
    assert.match(await breaches(repo, there), /policy\.json was removed/);
  }
});

Deno.test("policy: a hook fetches nothing", async () => {
  using repo = governed();
  repo.git("remote", "add", "origin", server(repo));
  repo.git("branch", "--delete", "main");
  const [[path, text]] = Object.entries(LOOSENED);
  assert.match((await new Agent(repo).mayWrite(path, text)).block, /A-CORE-001 was changed/);
  assert.equal(repo.git("for-each-ref", "refs/remotes"), "");
});

Deno.test("policy: a clone of a checkout takes that checkout's base, not its branch", async () => {
  using repo = governed();
  repo.commit({ ...LOOSENED, ...NO_POLICY });
  const first = clone(repo, ".");
  for (
    const there of [first, clone(repo, "--depth=1", `file://${repo.root}`), clone(repo, first.cwd)]
  ) {
    assert.match(await breaches(repo, there), /A-CORE-001 was changed/);
  }

  repo.git("branch", "--move", "main", "trunk");
  const unknown = clone(repo, ".");
  expectRun(
    await repo.acdsl("check", unknown),
    0,
    /no policy was checked.*only the one that it had/,
  );
  repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/heads/trunk");
  assert.match(await breaches(repo, unknown), /A-CORE-001 was changed/);
});

Deno.test("policy: a server's default branch is the base, whatever other branches it has", async () => {
  using repo = governed();
  assert.equal(await breaches(repo, clone(repo, server(repo.commit(LOOSENED), "feature"))), "");
});

Deno.test("policy: a local main is the base only while it tracks the remote's", async () => {
  using repo = governed();
  const there = clone(repo, "--branch=feature", server(repo.commit(LOOSENED)));
  repo.git("-C", there.cwd, "branch", "--move", "main");
  assert.match(await breaches(repo, there), /A-CORE-001 was changed/);
  repo.git("-C", there.cwd, "branch", "--quiet", "--set-upstream-to=origin/main");
  assert.equal(await breaches(repo, there), "");
});

Deno.test("policy: one that has not reached the base is said not to count yet", async () => {
  using repo = governed();
  repo.commit(NO_POLICY).git("update-ref", "refs/remotes/origin/main", "feature");
  expectRun(
    await repo.write(policy(GATED)).acdsl("check"),
    0,
    /counts once it is on the base branch, which is origin\/main/,
  );
});

Deno.test("policy: base_ref, a base that does not load, and no base at all", async () => {
  using repo = governed({ mode: "strict", base_ref: "develop" });
  expectRun(await repo.acdsl("check"), 2, /names "develop" as the base/);
  repo.git("checkout", "--quiet", "-b", "develop");
  repo.commit(policy({ mode: "gatd" }));
  expectRun(await repo.acdsl("check"), 2, /policy\.json:1: error: Bad or missing value for "mode"/);
  repo.git("checkout", "--quiet", "-b", "other");
  repo.write(rules({ style: null }));
  expectRun(
    await repo.acdsl("check"),
    1,
    /policy on develop does not load, and so counts as strict/,
  );

  using free = new Sandbox().commit({ ...config(RULES.core), "src/a.ts": "" });
  free.git("branch", "--move", "trunk");
  assert.equal((await free.acdsl("check")).stderr, "");
  expectRun(await free.write(policy(GATED)).acdsl("check"), 2, /git symbolic-ref/);
});
