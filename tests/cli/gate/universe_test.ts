import { assert } from "../../support/assert.ts";
import { ACDSL, config, expectRun, rule, Sandbox } from "../../support/sandbox.ts";

const RULES = config(rule("A-1", "forbid-phrase", { anchor: "\\.txt$", pattern: "bad" }));

Deno.test("the universe is tracked and untracked files, less ignored and deleted ones", async () => {
  using repo = new Sandbox().commit({ ...RULES, "kept.txt": "bad", "gone.txt": "bad" });
  repo.write({
    "gone.txt": null,
    "new.txt": "bad",
    ".gitignore": "ignored.txt\n",
    "ignored.txt": "bad",
    "acdsl/testdata/A-1/fail/a.txt": "bad",
  });
  assert.deepEqual(await repo.findings(), ["kept.txt:1 A-1", "new.txt:1 A-1"]);
});

Deno.test("any file name works", async () => {
  const names = [
    "-n.txt",
    "a b.txt",
    "a\nb.txt",
    "a:1: b.txt",
    'q"\\.txt',
    "ü😀.txt",
    "\ufeffa.txt",
  ];
  using repo = new Sandbox({ ...RULES, ...Object.fromEntries(names.map((name) => [name, "bad"])) });
  const expected = names.map((name) => `${name}:1 A-1`).sort();
  assert.deepEqual((await repo.findings()).sort(), expected);
  repo.git("add", ".");
  assert.deepEqual((await repo.findings("--staged")).sort(), expected);
  assert.deepEqual(await repo.findings("--", "-n.txt"), ["-n.txt:1 A-1"]);
});

Deno.test("submodules and nested roots are outside it, and a link inside it is a file", async () => {
  using repo = new Sandbox({
    ...RULES,
    "inside.txt": "bad",
    "module/a.txt": "bad",
    "nested/a.txt": "bad other",
    "nested/acdsl/registry.json": "{}",
    "nested/acdsl/r.acdsl": rule("B-1", "forbid-phrase", { anchor: "^a", pattern: "other" }),
  });
  Deno.symlinkSync("inside.txt", repo.path("in.txt"));
  repo.git("-C", "module", "init", "--quiet");
  repo.git("-C", "module", "add", ".");
  repo.git("-C", "module", "commit", "--quiet", "--message=Test");
  for (const _ of ["untracked", "tracked"]) {
    assert.deepEqual(await repo.findings(), ["in.txt:1 A-1", "inside.txt:1 A-1"]);
    assert.deepEqual(await repo.findings({ cwd: "nested/acdsl" }), ["a.txt:1 B-1"]);
    repo.commit();
  }
  expectRun(await repo.acdsl("check", "--format=github", { cwd: "nested" }), 1, /file=nested\/a/);
});

Deno.test("a worktree, a detached HEAD and a merge conflict all work", async () => {
  using repo = new Sandbox().commit({ ...RULES, "a.txt": "bad" });
  repo.git("worktree", "add", "--quiet", "--detach", "../other");
  repo.write({ "../other/b.txt": "bad" });
  assert.deepEqual(await repo.findings({ cwd: "../other" }), ["a.txt:1 A-1", "b.txt:1 A-1"]);

  repo.git("branch", "side");
  repo.commit({ "a.txt": "one" }).git("switch", "--quiet", "side");
  repo.commit({ "a.txt": "bad two" });
  assert.equal((await repo.run("git", ["merge", "main"])).code, 1);
  assert.deepEqual(await repo.findings(), ["a.txt:2 A-1"]);
});

Deno.test("as a pre-commit hook it sees the index that git is about to commit", async () => {
  using repo = new Sandbox().commit({ ...RULES, "a.txt": "good", "b.txt": "good" });
  repo.write({
    ".git/hooks/pre-commit": `#!/bin/sh\nexec '${ACDSL}' check --staged\n`,
    "a.txt": "bad",
    "b.txt": "better",
  });
  expectRun(await repo.run("git", ["commit", "--all", "--message=Test"]), 1, /^a\.txt:1: /m);
  expectRun(await repo.run("git", ["commit", "--message=Test", "b.txt"]), 0);
});

Deno.test("every form of git's index gives the same universe", async () => {
  const names = ["a.txt", `deep/${"x".repeat(200)}/a.txt`, "deep/y.txt", "ü.txt"];
  const files = { ...RULES, ...Object.fromEntries(names.map((name) => [name, "bad"])) };
  const expected = names.map((name) => `${name}:1 A-1`);
  using repo = new Sandbox(files);
  repo.git("add", "--intent-to-add", ".");
  assert.deepEqual(await repo.findings(), expected);
  repo.commit();
  for (const form of ["--index-version=2", "--index-version=4", "--split-index"]) {
    repo.git("update-index", form);
    assert.deepEqual(await repo.findings(), expected, form);
  }
  repo.write({ ".git": null }).git("init", "--quiet", "--object-format=sha256");
  assert.deepEqual(await repo.commit().findings(), expected);
  repo.git("sparse-checkout", "set", "--cone", "--sparse-index", "acdsl");
  expectRun(await repo.acdsl("check"), 2, /^a\.txt:1: .*\nü\.txt:1: /, /2 file\(s\) are outside/);
});

Deno.test("what is staged is found, whatever git has noted of the index's tree", async () => {
  using repo = new Sandbox().commit({ ...RULES, "old.txt": "bad", "a.txt": "good" });
  assert.deepEqual(await repo.findings("--staged"), []);
  repo.write({ "a.txt": "bad" });
  for (const step of ["add a.txt", "write-tree", "commit -qm Test; reset --soft HEAD~"]) {
    for (const command of step.split("; ")) repo.git(...command.split(" "));
    assert.deepEqual(await repo.findings("--staged"), ["a.txt:1 A-1"], step);
  }
});

Deno.test("a file that git was told not to watch is still read", async () => {
  using repo = new Sandbox().commit({ ...RULES, "a.txt": "good" });
  repo.git("update-index", "--assume-unchanged", "a.txt");
  assert.deepEqual(await repo.findings(), []);
  repo.write({ "a.txt": "bad!" });
  assert.deepEqual(await repo.findings(), ["a.txt:1 A-1"]);
});

Deno.test("a file reads the same whatever ends its lines", async () => {
  using repo = new Sandbox({
    ...config(rule("A-1", "forbid-phrase", { anchor: "\\.txt$", pattern: "^bad$" })),
    "cr.txt": "good\rbad\r",
    "crlf.txt": "\ufeffbad\r\ngood\r\n",
    "stray.txt": "go\rod\nbad",
  });
  assert.deepEqual(await repo.findings(), ["cr.txt:2 A-1", "crlf.txt:1 A-1", "stray.txt:2 A-1"]);
});

Deno.test("a file that cannot be judged is never clean", async () => {
  using repo = new Sandbox({ ...RULES, "wide.txt": new Uint8Array([0xff, 0xfe, 98, 0]) });
  expectRun(await repo.acdsl("check"), 2, /^wide\.txt:1: error: .*The file is UTF-16/);

  repo.write({ "wide.txt": null, "huge.txt": "a".repeat(9000), "a.txt": "bad" });
  Deno.truncateSync(repo.path("huge.txt"), 2 ** 30);
  expectRun(
    await repo.acdsl("check"),
    2,
    /^huge\.txt:1: error: .*larger than 128 MiB/m,
    /^a\.txt:1/m,
  );
});

Deno.test("neither an explosive pattern nor one enormous line hangs the gate", async () => {
  using repo = new Sandbox({
    ...config(rule("A-1", "forbid-phrase", { anchor: "^(a+)+\\.txt$", pattern: "(a+)+$" })),
    [`${"a".repeat(200)}!`]: "",
    "a.txt": `${"a".repeat(50e6)}!\naa`,
  });
  assert.deepEqual(await repo.findings(), ["a.txt:2 A-1"]);
});
