import { sha256 } from "../../../src/core/hash.ts";
import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import {
  BUNDLE,
  config,
  expectRun,
  jsonLines,
  PROJECT,
  rule,
  Sandbox,
} from "../../support/sandbox.ts";

const FILES = { "src/a.ts": "console.log(1);\n", "a.py": "a = 1\n" };

function jsonl(records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

function twice(fields) {
  return ["s1", "s2"].map((session) => ({ session, file: "src/a.ts", ...fields }));
}

const LOGGING = [
  ["s1", "Don't use console.log in library code", "console.log(a)"],
  ["s2", "`console.log` left in library code at src/b.ts:4", "if (b) console.log(b)"],
  ["s3", "Remove this console.log", "console.log(c)"],
].map(([session, finding, bad]) => ({ session, finding, bad, good: "log(a)", file: "src/a.ts" }));

const LOOPS = twice({
  finding: "Awaiting inside a loop makes the requests serial",
  bad: "for (const a of all) await get(a);",
  good: "await Promise.all(all.map(get));",
  band: "A",
});

async function mine(repo, findings = [], ...flags) {
  repo.write({ "../findings.jsonl": jsonl(findings) });
  const run = await repo.acdsl("mine", "../findings.jsonl", "--json", ...flags);
  expectRun(run, 0);
  const { acdsl: tasks = [], dropped = [] } = Object.groupBy(
    jsonLines(run.stdout),
    (one) => one.kind,
  );
  return { tasks, drops: Object.fromEntries(dropped.map((one) => [one.subject, one.reason])) };
}

Deno.test("a finding becomes a task, a rule and a commit, once", async () => {
  using repo = new Sandbox({ ...config([]), ...FILES }).commit();
  await mine(repo, LOGGING, "--dry-run");
  assert.ok(!repo.exists(".smine-run"));
  const { tasks: [task, ...others] } = await mine(repo, LOGGING);
  assert.deepEqual([task.route, task.sessions, others], [
    "2-existing-verifier",
    ["s1", "s2", "s3"],
    [],
  ]);
  assert.deepEqual(task.evidence[0], {
    session: "s1",
    quote: "src/a.ts: console.log(a)",
    finding: LOGGING[0].finding,
  });
  assert.match(task.fix, /fails 1 of today's files/);
  assert.equal(JSON.parse(repo.read(task.path)).id, task.id);
  assert.equal(repo.git("status", "--porcelain"), "");

  const again = await mine(repo, LOGGING.toReversed());
  assert.deepEqual(again.tasks.map((one) => [one.id, one.new]), [[task.id, false]]);
  assert.deepEqual((await repo.acdsl("tasks", "--ready")).lines, [task.id]);

  repo.git("switch", "--quiet", "--create", "landing");
  expectRun(await repo.acdsl("new", "--task", task.id), 0);
  assert.equal(repo.read("acdsl/rules.acdsl").trim(), task.notes.ruleLine);
  assert.deepEqual(await repo.findings(), ["src/a.ts:1 ACDSL-TS-REVIEW-001"]);
  assert.deepEqual(Object.values((await mine(repo, LOGGING)).drops), ["covered"]);
  repo.git("add", "--all");
  repo.git("commit", "--quiet", "-m", "Forbid it", "-m", `Acdsl-Task: ${task.id}`);
  repo.git("switch", "--quiet", "main");
  assert.deepEqual(await mine(repo, LOGGING), { tasks: [], drops: { [task.id]: "landed" } });
  assert.deepEqual((await repo.acdsl("tasks", "--ready")).lines, []);
});

Deno.test("no verifier is handed out to be generated unless the bounds allow it today", async () => {
  using repo = new Sandbox({ ...config([]), ...FILES });
  const { tasks: [task] } = await mine(repo, LOOPS);
  assert.deepEqual([task.route, task.unattended], ["3-generate", false]);
  assert.match(task.routeJustification, /Route 1: .* Route 2: /);
  assert.match(task.held, /autoApply/);

  repo.write({ [task.path]: JSON.stringify({ ...task, unattended: true, held: undefined }) });
  const ready = async (bounds) =>
    (await repo.write({ "acdsl/evalgen.json": JSON.stringify(bounds) }).acdsl("tasks", "--ready"))
      .lines;
  assert.deepEqual(await ready({}), []);
  assert.deepEqual(await ready({ autoApply: "true" }), []);
  assert.deepEqual(await ready({ autoApply: true, bands: ["F"] }), []);
  assert.deepEqual(await ready({ autoApply: true }), [task.id]);
  expectRun(await repo.acdsl("tasks", "--close", task.id, "--reason", "too noisy"), 0);
  assert.deepEqual(await ready({ autoApply: true }), []);
  assert.deepEqual((await mine(repo, LOOPS)).drops, { [task.id]: "closed" });
});

Deno.test("findings are routed, ranked, capped and dropped with a reason", async () => {
  using repo = new Sandbox({
    ...config([
      rule("PY-001", "ruff", { anchor: "\\.py$" }),
      rule("TS-001", "forbid-phrase", { anchor: "\\.ts$", pattern: "eval\\(" }),
    ]),
    ...FILES,
    "pyproject.toml": "",
  });
  const pair = { bad: "x()", good: "y()" };
  const { tasks, drops } = await mine(
    repo,
    [
      ...LOOPS,
      ...twice({
        finding: "Printing",
        ...pair,
        file: "a.py",
        tool: "Ruff",
        check: "T201",
        cost: 9,
      }),
      ...twice({ finding: "Spaced", rule_id: "TS-001", bad: "eval (a)", good: "f(a)", cost: 5 }),
      ...LOGGING,
      ...twice({ finding: "Evaluating", bad: "eval(a)", good: "f(a)" }),
      ...twice({ finding: "Vague", ...pair, band: "j" }),
      ...twice({ finding: "Typed", bad: "x(1)", good: "x(2)", band: "D" }),
      ...twice({ finding: "Deliberate", ...pair, intended: true }),
      ...twice({ finding: "Bare" }),
      ...twice({ finding: "Lonely", ...pair, session: "s1" }),
      ...twice({ finding: "Foreign", ...pair, root: repo.home }),
      ...twice({ finding: "Ancient", ...pair, ts: "2001-01-01" }),
    ],
    "--cap=3",
    "--since=30d",
  );
  assert.deepEqual(tasks.map(({ route, target, cost }) => [route, target, cost]), [
    ["2-existing-verifier", "acdsl/rules.acdsl", 3],
    ["1-tool-config", "pyproject.toml", 18],
    ["2-existing-verifier", "acdsl/rules.acdsl", 10],
  ]);
  assert.match(tasks[2].fix, /TS-001 is cited, but does not catch/);
  const capped = Object.keys(drops).find((subject) => subject.startsWith("acdsl/awaiting-"));
  assert.deepEqual(drops, {
    [capped]: "over-cap",
    Evaluating: "covered",
    Vague: "judgment",
    Typed: "out-of-bounds",
    Deliberate: "intended-cost",
    Bare: "no-example",
    Lonely: "below-threshold",
  });
});

Deno.test("mine reads what hooks really log, in this repository's worktrees alone", async () => {
  const forbid = (id, anchor, pattern, more) =>
    rule(id, "forbid-phrase", { anchor, pattern, ...more });
  const files = {
    ...config([
      forbid("TOLD-001", "^src/", "aaa"),
      forbid("HIDDEN-001", "^src/", "bbb", { projected: false }),
      forbid("UNREAD-001", "\\.py$", "ccc"),
    ]),
    ...FILES,
  };
  using repo = new Sandbox(files).commit();
  using other = new Sandbox(files).commit();
  other.env.ACDSL_HOME = repo.state;
  repo.write({ [`${repo.state}/guard.yml`]: "recording: { enabled: true }\n" });
  repo.git("worktree", "add", "--quiet", "../second");
  const second = {
    root: repo.path("../second"),
    path: (name) => repo.path(`../second/${name}`),
    acdsl: (...args) => repo.acdsl(...args),
  };
  const agents = [repo, second, other].map((place) => new Agent(place));
  await Promise.all(agents.map(async (agent) => {
    await agent.read("src/a.ts");
    await agent.mayWrite("src/a.ts", "aaa bbb\n");
    await agent.mayWrite("b.py", "ccc\n");
    await agent.shell("git push origin main");
    await agent.shell("git push --force origin main");
  }));

  const { tasks, drops } = await mine(repo);
  const byId = Object.fromEntries(tasks.map((task) => [task.id.slice("acdsl/".length), task]));
  assert.deepEqual(Object.keys(byId).sort(), [
    "deliver-hidden-001",
    "enforce-no-push-to-main",
    "reword-told-001",
  ]);
  const sessions = agents.slice(0, 2).map(({ session }) => session).sort();
  for (const task of tasks) assert.deepEqual(task.sessions, sessions);
  assert.equal(byId["reword-told-001"].evidence[0].quote, "src/a.ts:1: forbid-phrase");
  assert.equal(byId["enforce-no-push-to-main"].evidence[0].quote, "Bash: git push origin main");
  assert.deepEqual(drops, { "UNREAD-001": "covered", "no-force-push": "covered" });
  assert.deepEqual((await repo.acdsl("tasks", "--ready")).lines, ["acdsl/reword-told-001"]);
});

Deno.test("a violation that a session merely found standing is not its own", async () => {
  const hidden = { anchor: "^src/", pattern: "console", projected: false };
  using repo = new Sandbox({ ...config(rule("R-001", "forbid-phrase", hidden)), ...FILES });
  const checkIn = (session) => repo.acdsl("check", { env: { CLAUDE_SESSION_ID: session } });
  await checkIn("s1");
  await checkIn("s2");
  assert.deepEqual((await mine(repo)).drops, { "R-001": "below-threshold" });
  repo.write({ "src/b.ts": "console\n" });
  await checkIn("s3");
  assert.deepEqual((await mine(repo)).tasks[0].sessions, ["s1", "s3"]);
});

Deno.test("bad lines are named, and no secret or control character reaches a task", async () => {
  const body = Uint8Array.fromHex(await sha256("seed")).toBase64().replace(/\W/g, "").slice(0, 36);
  const secret = `ghp_${body}`;
  const dirty = `\x1b[31m\u202e\x07 ${secret.slice(0, 9)}\u200b${secret.slice(9)} ${secret}`;
  const findings = ["1", "2"].map((n) => ({
    Session_ID: n + dirty,
    message: `Never call \`leak\` ${dirty}`.padEnd(400, " x"),
    path: "src/a.ts",
    bad: `leak(1);\r\n// ${dirty}`,
    good: `f(); // ${dirty}`,
    pattern: `leak|${secret}`,
    ruleId: dirty,
  }));
  const text = `\ufeff${jsonl(findings)}\n{"session": "${secret}\n{"finding": "a"}\n[1]`;
  using repo = new Sandbox({ ...config([]), ...FILES, "../f": text.replaceAll("\n", "\r\n") });
  const run = await repo.acdsl("mine", "../f");
  expectRun(run, 0, /f:4: not JSON/, /f:5: no "session"/, /f:6: not an object/, /3 bad line/);
  const [{ path }] = jsonLines((await repo.acdsl("tasks", "--json")).stdout);
  const task = JSON.parse(repo.read(path), (_, value) => {
    if (typeof value === "string") assert.doesNotMatch(value, /[\p{Cc}\p{Cf}]/u);
    return value;
  });
  assert.doesNotMatch(
    path + repo.read(path) + run.stdout + run.stderr,
    new RegExp(`${body.slice(0, 5)}|${body.slice(-8)}`, "i"),
  );
  assert.equal(task.notes.draft.fields.pattern, String.raw`(^|[^\w.$])leak\(`);
  assert.ok(task.problem.length <= 160 && task.fix.length <= 240);

  expectRun(await repo.write({ "../f": "a,b\n" }).acdsl("mine", "../f"), 2, /f:1: not JSON/);
  expectRun(await repo.acdsl("mine", "missing.jsonl"), 2, /Cannot read missing\.jsonl/);
});

Deno.test("the manual's nightly job gives an agent the ready tasks, and each only once", async () => {
  const manual = Deno.readTextFileSync(`${PROJECT}/docs/reference/making-rules.md`);
  const [script] = /^#!\/bin\/sh\n[^`]*/m.exec(manual);
  using repo = new Sandbox({ ...config([]), ...FILES }).commit();
  repo.git("clone", "--quiet", ".", "../clone");
  repo.write({
    "../nightly": script,
    "../findings": jsonl([...LOOPS, ...LOGGING]),
    // Stands in for an agent that follows the skill.
    "../bin/claude": `#!/bin/sh
      echo "$2" >>../prompts
      acdsl new --task "\${2#* }" && acdsl baseline && acdsl check && git add --all &&
        git commit --quiet -m Forbid -m "Acdsl-Task: \${2#* }"`,
  });
  const env = { PATH: `${repo.base}/bin:${BUNDLE}/bin:${repo.env.PATH}` };
  const night = () => repo.run(repo.path("../nightly"), ["../findings"], { cwd: "../clone", env });
  expectRun(await night(), 0, /acdsl\/awaiting\S+ is held/);
  expectRun(await night(), 0, /Dropped as landed/);
  const [, task] = /^\/acdsl:land-task (\S+console-log\S+)\n$/.exec(repo.read("../prompts"));
  assert.equal(repo.git("-C", "../clone", "log", "--format=%s", `main..${task}`), "Forbid\n");
});
