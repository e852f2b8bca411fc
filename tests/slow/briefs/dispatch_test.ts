import { listFiles } from "../../../src/host/files.ts";
import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { ACDSL, config, expectRun, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";

const brief = (id, more = "") =>
  `isolation: worktree\ndispatch-id: ${id}\nsubagent-type: coder\nbrief-genre: code\ncite:file-line\nscope-allowlist: src/, docs/*.md\nAdd paging\n${more}`;
const BYPASS = { ADA_TOOL_BYPASS_AGENT_FENCE: "1" };
const LOG = "../home/.claude/acdsl/dispatches.jsonl";

const dispatch = (repo, stdin, script, env) =>
  repo.acdsl("dispatch", "-", "--", "sh", "-c", script, { stdin, env });
const states = async (repo) =>
  jsonLines((await repo.acdsl("dispatch", "list", "-json")).stdout).map(({ id, state }) =>
    `${id} ${state}`
  );

Deno.test("the command runs in a worktree of its own, with the brief on stdin", async () => {
  using repo = new Sandbox().commit();
  const { code, stdout } = await dispatch(
    repo,
    brief("a1"),
    "pwd; git branch --show-current; cat; exit 7",
  );
  assert.deepEqual([code, stdout], [7, `${repo.root}.worktrees/a1\ndispatch/a1\n${brief("a1")}`]);
  assert.deepEqual(await states(repo), ["a1 finished"]);
});

Deno.test("on any finding nothing starts, and nothing is written outside the state folder", async () => {
  using repo = new Sandbox().commit();
  const outside = () =>
    listFiles(repo.base).filter((path) => !path.startsWith("home/.claude/acdsl/"));
  const before = outside();
  expectRun(await dispatch(repo, "Fix it", "touch ran"), 1, /^REJECT: /);
  expectRun(await dispatch(repo, brief("../../x"), "touch ran"), 1, /cannot be a dispatch ID/);
  assert.deepEqual([outside(), await states(repo)], [before, []]);
});

Deno.test("two dispatches cannot share an ID, even at once or after a clean", async () => {
  using repo = new Sandbox().commit();
  const runs = await Promise.all(
    ["b1", "B1", "b1", "b1"].map((id) => dispatch(repo, brief(id), "true")),
  );
  assert.deepEqual(runs.map(({ code }) => code).sort(), [0, 1, 1, 1]);
  expectRun(await repo.acdsl("dispatch", "clean"), 0, /removed b1/i);
  expectRun(await dispatch(repo, brief("b1"), "true", BYPASS), 1, /used already/);
});

Deno.test("verify needs both the token and a live marker, and a killed dispatch is dead", async () => {
  using repo = new Sandbox().commit({ "one.md": brief("c1"), "none.md": "Fix it" });
  expectRun(await repo.acdsl("dispatch", "verify", "one.md"), 1, /has no marker/);
  expectRun(await repo.acdsl("dispatch", "prepare", "one.md"), 0, /go ahead/);
  expectRun(await repo.acdsl("dispatch", "verify", "one.md"), 0, /is prepared/);
  expectRun(await repo.acdsl("dispatch", "verify", "none.md"), 1, /no usable dispatch-id/);

  const script =
    '"$ACDSL" dispatch verify c2; touch ~/ready; while [ -e ~/ready ]; do sleep 0.01; done';
  const args = ["dispatch", "two.md", "--", "sh", "-c", script];
  repo.write({ "two.md": brief("c2") });
  const killed = await repo.interrupted("SIGKILL", args, { env: { ACDSL } });
  assert.match(killed.stdout, /c2 is running/);
  assert.deepEqual(await states(repo), ["c1 prepared", "c2 dead"]);
  expectRun(await repo.acdsl("dispatch", "verify", "c2"), 1, /is dead/);
});

Deno.test("clean keeps uncommitted and unmerged work", async () => {
  using repo = new Sandbox().commit();
  await dispatch(repo, brief("idle"), "true");
  await dispatch(repo, brief("dirty"), "touch new");
  await dispatch(repo, brief("ahead"), "touch a && git add a && git commit -qm Work");
  await dispatch(
    repo,
    brief("detached"),
    "git switch -q --detach && git commit -q --allow-empty -m Work",
  );
  expectRun(
    await repo.acdsl("dispatch", "clean"),
    0,
    /removed idle/,
    /kept dirty: .*uncommitted/,
    /kept ahead: .*not merged/,
    /kept detached/,
  );
  repo.git("merge", "--quiet", "dispatch/ahead");
  expectRun(await repo.acdsl("dispatch", "clean", "ahead"), 0, /removed ahead/);
  assert.deepEqual([...Deno.readDirSync(`${repo.root}.worktrees`)].map(({ name }) => name).sort(), [
    "detached",
    "dirty",
  ]);
  assert.equal(repo.git("branch", "--list", "dispatch/ahead", "dispatch/idle"), "");
});

Deno.test("clean keeps work that git would not miss", async () => {
  using repo = new Sandbox().commit({ ".gitignore": "*.md\ncache/\n", "src/a": "" });
  await dispatch(repo, brief("empty"), "mkdir src/cache");
  await dispatch(repo, brief("report"), "mkdir docs && touch docs/found.md");
  await dispatch(repo, brief("nested"), "git worktree add -q --detach cache/w && touch cache/w/b");
  await dispatch(repo, brief("hidden"), "git update-index --skip-worktree src/a && echo 1 > src/a");
  expectRun(
    await repo.acdsl("dispatch", "clean"),
    0,
    /removed empty/,
    /kept report: .*git ignores: docs\//,
    /kept nested: it holds the worktree .*cache\/w/,
    /kept hidden: git is told to overlook changes to .*src\/a/,
  );
});

Deno.test("clean keeps ignored files wherever they are, until the user drops them", async () => {
  using repo = new Sandbox().commit({ ".gitignore": "out/\n.env\n" });
  await dispatch(repo, brief("made"), "mkdir -p out/sub && touch out/sub/results.csv .env");
  expectRun(await repo.acdsl("dispatch", "clean"), 0, /kept made: .*\.env, out\/.*git clean -dfX/);
  assert.ok(repo.exists("../repo.worktrees/made/out/sub/results.csv"));
  repo.git("-C", "../repo.worktrees/made", "clean", "-dfX");
  expectRun(await repo.acdsl("dispatch", "clean"), 0, /removed made/);
});

Deno.test("a mistyped command leaves nothing behind, and the brief can be used again", async () => {
  using repo = new Sandbox().commit({ "b.md": brief("t1") });
  expectRun(await repo.acdsl("dispatch", "b.md", "--", "no-such-agent"), 2, /was not found/);
  expectRun(await repo.acdsl("dispatch", "prepare", "b.md", "--", "true"), 2, /not take "true"/);
  assert.deepEqual([await states(repo), repo.git("branch", "--list", "dispatch/*")], [[], ""]);
  expectRun(await repo.acdsl("dispatch", "b.md", "--", "true"), 0);
});

Deno.test("a role sets the isolation, the model and the gates", async () => {
  const roles = { here: { isolation: "none", model: "small", gates: ["check"] } };
  using repo = new Sandbox().commit({
    ...config(rule("A-1", "forbid-file", { anchor: "^bad", empty: "ok" })),
    "acdsl/briefs.json": JSON.stringify({ roles }),
  });
  const text = brief("d1", "brief-role: here").replace("worktree", "none");
  expectRun(
    await dispatch(repo, text, "echo $ACDSL_AGENT_MODEL; touch bad"),
    1,
    /^small\n/,
    /bad:1: .*A-1/,
  );
  assert.ok(repo.exists("bad"));
});

Deno.test("the bypass is logged, is not inherited, and needs its log", async () => {
  using repo = new Sandbox().commit();
  const shown = 'echo "[$ADA_TOOL_BYPASS_AGENT_FENCE]"';
  assert.equal(
    (await dispatch(repo, "Fix it", shown, { ...BYPASS, USER: "someone" })).stdout,
    "[]\n",
  );
  const [{ event, user, findings, ts }] = repo.records(LOG);
  assert.deepEqual([event, user, findings.length, Date.parse(ts) > 0], [
    "bypassed",
    "someone",
    5,
    true,
  ]);

  expectRun(
    await dispatch(repo, "Fix it", shown, { ...BYPASS, CLAUDECODE: "1" }),
    1,
    /is for people/,
  );
  repo.write({ [LOG]: null, [`${LOG}/folder`]: "" });
  expectRun(await dispatch(repo, "Fix it", shown, BYPASS), 1, /cannot be logged/);
});

Deno.test("a dispatched agent writes only inside its worktree and its scope", async () => {
  using repo = new Sandbox().commit({ ".gitignore": "out/\n", "src/a": "", "secret": "" });
  await dispatch(repo, brief("f1"), "ln -s ../secret src/link");
  const cwd = `${repo.root}.worktrees/f1`;
  const agent = new Agent(repo, [], { cwd });
  const writes = async (path) =>
    !(await agent.before("Write", { file_path: path, content: "" })).block;
  const runs = async (command) => !(await agent.shell(command)).block;
  const paths = [
    "src/deep/b",
    "docs/a.md",
    "srcs/a",
    "docs/a.txt",
    "src/link",
    repo.path("src/a"),
    "../x",
  ];
  assert.deepEqual(await Promise.all(paths.map(writes)), [
    true,
    true,
    false,
    false,
    false,
    false,
    false,
  ]);
  const commands = [
    "make > out/log 2> /tmp/log; rm -rf out; cp secret src",
    "sed -i s/a/b/ secret",
    `echo > ${repo.root}/src/a`,
  ];
  assert.deepEqual(await Promise.all(commands.map(runs)), [true, false, false]);
});
