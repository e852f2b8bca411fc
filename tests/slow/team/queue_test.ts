// The queue in the built program: what is sent, and that nothing is without the user's word.

import { listFiles } from "../../../src/host/files.ts";
import { TEAM_LIMITS } from "../../../src/team/protocol.ts";
import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { signIn, total } from "../../support/dashboard.ts";
import { FakeTeam } from "../../support/fake_team.ts";
import { appendTo, blocked, logBlocks, logIn, named, pending } from "../../support/member.ts";
import {
  ACDSL,
  BUNDLE,
  config,
  expectRun,
  jsonLines,
  rule,
  Sandbox,
} from "../../support/sandbox.ts";
import { onEach, startTeamServer } from "../../support/team_server.ts";
import { until } from "../../support/until.ts";

const posts = (team) => team.requests.filter(({ path }) => path === "/v1/events");
const random = () => crypto.randomUUID().replaceAll("-", "");
const rawText = (path) => new TextDecoder("latin1").decode(Deno.readFileSync(path));

Deno.test("nothing is queued or sent without both a key and an opt-in", async () => {
  await using team = new FakeTeam();
  using repo = new Sandbox({
    "agentlint.yml": `agentchute:\n  enabled: true\n  api_url: ${team.url}\n`,
  });
  const agent = new Agent(repo, [], { transcript_path: `${repo.base}/transcript.jsonl` });
  await agent.shell("git push --force origin main");
  expectRun(await repo.acdsl("queue", "on"), 2, /not logged in/);
  assert.deepEqual([team.requests, repo.exists(`${repo.state}/team`)], [[], false]);

  expectRun(await logIn(repo, team), 0, /Nothing is sent/, /policy: /);
  await agent.stop();
  logBlocks(repo, "before-opt-in");
  expectRun(await repo.acdsl("sync"), 0, /queue: sending is off/);
  assert.deepEqual([posts(team), repo.exists(`${repo.state}/team/queue`)], [[], false]);

  expectRun(await repo.acdsl("queue", "on", { env: { CLAUDECODE: "1" } }), 2, /from a person/);
  await repo.acdsl("queue", "on");
  logBlocks(repo, "unsent");
  expectRun(await repo.acdsl("queue", "off"), 0, /Removed 1 pending/);
  logBlocks(repo, "while-off");
  await repo.acdsl("queue", "on");
  logBlocks(repo, "wanted");
  // A log that is read again from its start gives up nothing older.
  Deno.copyFileSync(`${repo.state}/guard.jsonl`, `${repo.state}/copy`);
  Deno.renameSync(`${repo.state}/copy`, `${repo.state}/guard.jsonl`);
  expectRun(await repo.acdsl("sync"), 0, /queue: sent 1 event/);
  assert.deepEqual(named(team.events), ["wanted"]);

  await using other = new FakeTeam();
  logBlocks(repo, "for-the-first");
  expectRun(await logIn(repo, other, "--send", "--discard-pending"), 0, /Removed 1 pending/);
  logBlocks(repo, "for-the-second");
  await repo.acdsl("sync");
  assert.deepEqual(named(other.events), ["for-the-second"]);
  logBlocks(repo, "a", "b");
  expectRun(await repo.acdsl("logout"), 0, /Removed 2 pending/);
});

Deno.test("inspect shows the bytes that are sent, and nothing planted is among them", async () => {
  await using server = await startTeamServer();
  await using relay = new FakeTeam();
  relay.key = server.memberKey;
  relay.intercept = async ({ path, body }) =>
    body && Response.json((await server.call("POST", path, { body })).body);
  const planted = Object.fromEntries(
    ["text", "file", "command", "prompt", "branch", "password", "tool", "session", "reply"]
      .map((what) => [what, `${what}${random()}`]),
  );
  planted.token = `ghp_${random()}Zq7X`;
  using repo = new Sandbox().commit(config([
    rule("A-1", "forbid-phrase", { anchor: "\\.ts$", pattern: "text\\w+" }),
    rule(planted.token, "forbid-phrase", { anchor: "\\.ts$", pattern: "ghp_" }),
  ]));
  repo.git(
    "remote",
    "add",
    "origin",
    `https://ada:${planted.password}@Git.Example:8443/Shop/api.git`,
  );
  repo.git("checkout", "--quiet", "-b", planted.branch);
  await logIn(repo, relay, "--send");

  const transcript = `${repo.base}/transcript.jsonl`;
  const agent = new Agent(repo, [], { transcript_path: transcript, session_id: planted.session });
  const [file, content] = [`${planted.file}.ts`, `${planted.text} = "${planted.token}"\n`];
  await agent.prompt(planted.prompt);
  assert.ok((await agent.shell(`git push --force origin main # ${planted.command}`)).block);
  await agent.read(file);
  assert.ok((await agent.mayWrite(file, content)).block);
  assert.equal((await repo.write({ [file]: content }).acdsl("check")).code, 1);
  const usage = { input_tokens: 5, cache_read_input_tokens: 900, output_tokens: 2 };
  const message = { id: planted.reply, usage, content: planted.prompt };
  appendTo(transcript, JSON.stringify({ timestamp: new Date(), message }), "\n");
  const { tool, text } = planted;
  appendTo(`${repo.state}/guard.jsonl`, blocked(`rm ${text}`, { tool, agent: tool, phase: tool }));

  const { stdout } = await repo.acdsl("queue", "inspect");
  const queueFiles = listFiles(`${repo.state}/team`).map((name) => `${repo.state}/team/${name}`)
    .map((path) => [path, rawText(path)]);
  expectRun(await repo.acdsl("queue", "flush"), 0);
  assert.equal(posts(relay).map(({ body }) => `${body}\n`).join(""), stdout);
  const [{ events }] = jsonLines(stdout);
  assert.deepEqual(new Set(await server.events()), new Set(events));

  await server.stop();
  for (const [place, bytes] of [...queueFiles, ["requests", stdout], ["db", rawText(server.db)]]) {
    for (const [what, value] of Object.entries(planted)) {
      // The queue's own bookkeeping names sessions, as the ledger beside it does.
      const isLocal = place.startsWith(repo.state) && what === "session";
      assert.ok(isLocal || !bytes.includes(value), `${place} holds the ${what}`);
    }
  }
  assert.ok(!stdout.includes(repo.base));

  const of = (kind) => events.filter((event) => event.kind === kind);
  const [push, odd] = [of("call")[0], of("call").at(-1)];
  assert.partialDeepStrictEqual(push, {
    repository: "git.example/shop/api",
    agent: "claude",
    tool: "Bash",
    outcome: "blocked",
    findings: [{ rule: "no-force-push", severity: "error" }],
  });
  assert.deepEqual([odd.tool, odd.agent, odd.phase, ...named([odd])], [
    "other",
    "other",
    undefined,
    "withheld",
  ]);
  assert.deepEqual(of("verdict").find(({ gate }) => gate === "check").broken, [
    { rule: "A-1", violations: 1 },
    { rule: "withheld", violations: 1 },
  ]);
  assert.deepEqual(of("usage").map(({ tokens, session }) => [tokens, session]), [[
    7,
    push.session,
  ]]);
  assert.deepEqual(of("heartbeat").map(({ agent }) => agent), ["claude"]);
  const arms = of("arm").filter(({ rule }) => rule === "A-1");
  const sum = (field) => arms.reduce((total, arm) => total + arm[field], 0);
  assert.deepEqual([sum("trials"), sum("redTrials"), sum("tokens") > 0], [1, 1, true]);
});

onEach("killing either side mid-flush leaves every event stored exactly once", async (server) => {
  using repo = new Sandbox();
  await logIn(repo, server, "--send");
  const stored = async () => (await server.query("SELECT count(*) AS n FROM events"))[0].n;
  const ids = [];
  let interrupted = 0;
  for (let round = 0; round < Number(Deno.env.get("KILLS") ?? 3); round++) {
    const fresh = Array.from({ length: 2500 }, (_, at) => `r${round}-${at}`);
    logBlocks(repo, fresh);
    ids.push(...fresh);
    const before = await stored();
    const clients = [1, 2].map(() => repo.spawn(ACDSL, ["queue", "flush"]));
    let running = true;
    const ended = Promise.all(clients.map((client) => client.output())).then(() => running = false);
    // In turn: while the client reads the log, and twice once one or two batches have arrived.
    const isReading = () => repo.exists(`${repo.state}/team/queue/queue.db-journal`);
    const hasArrived = async () =>
      await stored() > before + (round % 2 ? 0 : TEAM_LIMITS.batchEvents);
    await until(() => !running || (round % 3 === 0 ? isReading() : hasArrived()), 60);
    if (round % 3 === 2) {
      await server.kill();
      if (await stored() < ids.length) interrupted++;
      await server.start();
    } else {
      for (const client of clients) await Promise.try(() => client.kill("SIGKILL")).catch(() => {});
      if (await stored() < ids.length) interrupted++;
    }
    await ended;
  }
  expectRun(await repo.acdsl("queue", "flush"), 0);
  assert.ok(interrupted > 0);
  assert.deepEqual(named(await server.events()).sort(), ids.sort());
  assert.deepEqual(await pending(repo), []);
  const { daily } = await (await signIn(server)).view("activity");
  assert.deepEqual(total(daily), [ids.length, 0]);
});

Deno.test("a call that the guard and the gate both object to counts once", async () => {
  await using server = await startTeamServer();
  using repo = new Sandbox().commit(
    config(rule("A-1", "forbid-phrase", { anchor: "\\.ts$", pattern: "console" })),
  );
  await logIn(repo, server, "--send");
  const agent = new Agent(repo);
  await agent.prompt("Go");
  await agent.mayWrite("a.ts", `console.log("ghp_${random()}Zq7X");\n`);
  await agent.mayWrite("a.ts", "console.log(1);\n");
  repo.write({ "a.ts": "console.log(1);\n" });
  await agent.stop();
  expectRun(await repo.acdsl("sync"), 0);

  const { daily, by } = await (await signIn(server)).view("activity");
  const ofRule = (id) => total(by.rule.rows.find(({ name }) => name === id));
  assert.deepEqual(total(daily), [2, 1]);
  assert.deepEqual(["A-1", "no-secrets", "no-debug-artifacts"].map(ofRule), [[2, 1], [1, 0], [
    0,
    1,
  ]]);
});

Deno.test("a heartbeat goes when it changes, and else once a day", async () => {
  await using team = new FakeTeam();
  using repo = new Sandbox();
  await logIn(repo, team, "--send");
  const beatsAfterSyncOn = async (day) => {
    const clock = `const now = ${Date.UTC(2100, 0, day, 12)}; Date.now = () => now`;
    const runtime = ["run", "-A", "--no-config", `--preload=data:text/javascript,${clock}`];
    const args = [...runtime, `${BUNDLE}/lib/main.js`, "queue", "flush"];
    expectRun(await repo.run(`${BUNDLE}/libexec/deno`, args), 0);
    return team.events.filter(({ kind }) => kind === "heartbeat").map(({ ts }) => ts);
  };
  await new Agent(repo).shell("ls");
  const [fired] = await beatsAfterSyncOn(1);
  assert.deepEqual(await beatsAfterSyncOn(1), [fired]);
  assert.deepEqual(await beatsAfterSyncOn(2), [fired, fired]);
  await new Agent(repo).shell("ls");
  assert.deepEqual((await beatsAfterSyncOn(2)).map((ts) => ts > fired), [false, false, true]);
});

onEach("a revoked key keeps the events, and status and doctor say so", async (server) => {
  using repo = new Sandbox();
  await logIn(repo, server, "--send");
  expectRun(await repo.acdsl("test", "--team"), 0, /key: accepted/, /events: one was stored once/);
  assert.deepEqual(await server.query("SELECT id FROM events UNION SELECT name FROM machines"), [{
    id: Deno.hostname(),
  }]);

  logBlocks(repo, "discarded");
  expectRun(await repo.acdsl("queue", "discard-pending"), 0, /Discarded 1 event/);
  logBlocks(repo, "kept");
  appendTo(`${repo.state}/guard.jsonl`, "{damaged\n");
  expectRun(await server.keys("revoke", "member"), 0);
  expectRun(await repo.acdsl("sync"), 2, /queue: \S+ refused the key/);
  const [status, doctor, smoke] = await Promise.all(
    [["status"], ["doctor"], ["test", "--team"]].map((words) => repo.acdsl(...words)),
  );
  expectRun(status, 0, /key +member \(member\), refused/, /pending +3 /, /lost +1 event/);
  expectRun(doctor, 1, /refused the key/, /1 event\(s\) for the team were lost as damaged/);
  assert.equal(doctor.stdout.split("refused the key").length, 2);
  expectRun(smoke, 1, /server: .* is up/, /key: .* refused/);

  server.memberKey = await server.createKey("again");
  await logIn(repo, server);
  expectRun(await repo.acdsl("sync"), 0);
  assert.deepEqual(named(await server.events()).sort(), ["discarded 1", "invalid 1", "kept"]);
  assert.doesNotMatch((await repo.acdsl("doctor", "--fix")).stdout, /refused/);
  assert.doesNotMatch((await repo.acdsl("doctor")).stdout, /lost/);
});

Deno.test("sync --every goes on until logout, and a damaged queue names its mend", async () => {
  await using team = new FakeTeam();
  using repo = new Sandbox();
  await logIn(repo, team, "--send");
  repo.write({ [`${repo.state}/team/queue/queue.db`]: "damaged".repeat(100) });
  expectRun(await repo.acdsl("sync"), 2, /policy: none/, /acdsl queue off/);
  expectRun(await repo.acdsl("queue", "off"), 0);
  await repo.acdsl("queue", "on");
  const syncing = repo.acdsl("sync", "--every", "1s", { signal: AbortSignal.timeout(60_000) });
  let running = true;
  syncing.then(() => running = false);
  for (const id of ["first", "second"]) {
    logBlocks(repo, id);
    await until(() => !running || named(team.events).includes(id), 60);
  }
  await repo.acdsl("logout");
  expectRun(await syncing, 2, /not logged in/);
  assert.deepEqual([named(team.events), repo.exists(`${repo.state}/team`)], [
    ["first", "second"],
    false,
  ]);
});

Deno.test("the guard keeps the key from an agent, by tool or by shell", async () => {
  await using team = new FakeTeam();
  using repo = new Sandbox({ "team/account.json": "{}" });
  repo.env.ACDSL_HOME = `${repo.base}/elsewhere`;
  await logIn(repo, team);
  const agent = new Agent(repo);
  const answers = await Promise.all([
    agent.before("Read", { file_path: `${repo.env.ACDSL_HOME}/team/account.json` }),
    agent.shell('grep key "$ACDSL_HOME/team/account.json"'),
    agent.shell("cat ../elsewhere/team/*"),
    agent.shell("cp -r ../elsewhere/team saved"),
    agent.before("Read", { file_path: repo.path("team/account.json") }),
    agent.shell("ls ../elsewhere/team && tail ../elsewhere/guard.jsonl"),
  ]);
  assert.deepEqual(answers.map(({ block = "" }) => block.includes("holds the user's key")), [
    ...Array(4).fill(true),
    ...Array(2).fill(false),
  ]);
});

Deno.test("a reply's tokens count once, from the opt-in on, and in a gone worktree too", async () => {
  await using team = new FakeTeam();
  using repo = new Sandbox().commit();
  repo.git("remote", "add", "upstream", "git@git.example:shop/api.git");
  repo.git("worktree", "add", "--quiet", "../task");
  const reply = (id, output_tokens, timestamp = new Date()) =>
    `${
      JSON.stringify({ timestamp, message: { id, usage: { input_tokens: 100, output_tokens } } })
    }\n`;
  const [own, fork] = ["own", "fork"].map((name) => `${repo.base}/${name}.jsonl`);
  appendTo(own, reply("before", 1));
  await logIn(repo, team, "--send");

  const agent = new Agent(repo, [], { cwd: `${repo.base}/task`, transcript_path: own });
  await agent.shell("git push --force origin main");
  await agent.stop();
  repo.git("worktree", "remove", "../task");
  appendTo(own, reply("a", 1), reply("a", 5), "null\n");
  await pending(repo);
  appendTo(own, reply("a", 8), reply("b", 2));
  appendTo(fork, Deno.readTextFileSync(own), reply("c", 3));
  await new Agent(repo, [], { transcript_path: fork }).prompt("Go on");
  await new Agent(repo).stop();

  const { usage, call } = Object.groupBy(await pending(repo), ({ kind }) => kind);
  assert.equal(usage.reduce((sum, { tokens }) => sum + tokens, 0), 108 + 102 + 103);
  assert.deepEqual(
    new Set([...usage, ...call].map(({ repository }) => repository)),
    new Set(["git.example/shop/api"]),
  );
});
