import { assert } from "../../support/assert.ts";
import { FakeTeam } from "../../support/fake_team.ts";
import { logBlocks, logIn, named, pending } from "../../support/member.ts";
import { ACDSL, expectRun, installed, Sandbox } from "../../support/sandbox.ts";
import { startTeamServer } from "../../support/team_server.ts";

Deno.test("login checks the key, and stores it for the user alone until logout", async () => {
  using repo = new Sandbox();
  await using team = new FakeTeam();
  const account = `${repo.state}/team/account.json`;
  expectRun(await repo.acdsl("sync"), 2, /not logged in/);
  const wrong = await repo.acdsl("login", team.url, { stdin: "mistyped-key" });
  expectRun(wrong, 2, /refused the key: .*\[key\]/);
  assert.ok(!repo.exists(account));

  const login = await repo.acdsl("login", `${team.url}/`, { stdin: `\ufeff${team.key}\r\n` });
  expectRun(login, 0, /Logged in to http:\S+\d as ada \(member\)/);
  assert.ok(!(login.stdout + login.stderr).includes(team.key));
  assert.equal(Deno.statSync(account).mode & 0o777, 0o600);
  assert.equal(Deno.statSync(`${repo.state}/team`).mode & 0o777, 0o700);
  expectRun(await repo.acdsl("sync"), 0);
  expectRun(await repo.acdsl("logout", { env: { CLAUDECODE: "1" } }), 2, /from a person/);
  expectRun(await repo.acdsl("logout"), 0, /Logged out/);
  assert.ok(!repo.exists(`${repo.state}/team`));
});

Deno.test("a key goes to the server alone: not to a proxy, a redirect or the screen", async () => {
  using repo = new Sandbox();
  await using team = new FakeTeam();
  await using other = new FakeTeam();
  const env = { ACDSL_TEAM_KEY: team.key, HTTP_PROXY: other.url, http_proxy: other.url };
  expectRun(await repo.acdsl("login", team.url, { env }), 0);
  team.intercept = () => Response.redirect(`${other.url}/v1/identity`, 307);
  expectRun(await repo.acdsl("login", team.url, { env }), 2, /redirects/);
  assert.deepEqual(other.requests, []);
  team.intercept = () => new Response("<html>Sign in</html>");
  expectRun(await repo.acdsl("login", team.url, { env }), 2, /did not answer as a team's server/);

  for (const words of [[team.url, team.key], [team.key], [team.url, `--key=${team.key}`]]) {
    const { code, stdout, stderr } = await repo.acdsl("login", ...words);
    assert.deepEqual([code, (stdout + stderr).includes(team.key)], [2, false]);
  }
});

Deno.test("a sync that a logout overtakes leaves no policy behind", async () => {
  using repo = new Sandbox();
  await using team = new FakeTeam();
  await repo.acdsl("login", team.url, { stdin: team.key });
  team.intercept = async () => {
    await repo.acdsl("logout");
    return Response.json({ version: 1, text: "locked: [no-secrets]\n" });
  };
  expectRun(await repo.acdsl("sync"), 2, /policy: version 1/);
  assert.ok(!repo.exists(`${repo.state}/team`));
});

Deno.test("another server at the same address gets no event, and no login drops one unasked", async () => {
  using repo = new Sandbox();
  await using team = new FakeTeam();
  team.id = crypto.randomUUID();
  await logIn(repo, team, "--send");
  logBlocks(repo, "unsent");
  const login = (...flags) => repo.acdsl("login", team.url, ...flags, { stdin: team.key });
  expectRun(await login("--send=false"), 2, /1 unsent event.*opting out/, /--discard-pending/);

  team.id = crypto.randomUUID();
  expectRun(await repo.acdsl("sync"), 2, /not the server that the events were queued for/);
  team.key = `key-${crypto.randomUUID()}`;
  expectRun(await repo.acdsl("sync"), 2, /queue: \S+ refused the key/);
  expectRun(await login(), 2, /1 unsent event.*another server/, /--discard-pending/);
  assert.deepEqual(named(await pending(repo)), ["unsent"]);
  expectRun(await login("--send", "--discard-pending"), 0, /Removed 1 pending/);
  expectRun(await repo.acdsl("sync"), 0);
  assert.ok(!team.requests.some(({ body }) => body.includes("unsent")));
});

Deno.test("a report has the policy that is really in force, and no host name before the opt-in", async () => {
  using repo = new Sandbox();
  await using team = new FakeTeam();
  team.id = crypto.randomUUID();
  let answer = () => Response.json({ version: 4, text: "locked: [no-secrets]\n" });
  team.intercept = ({ path }) => path === "/v1/policy" && answer();
  const reportAfter = async (...words) => {
    await repo.acdsl(...words, { stdin: team.key });
    return JSON.parse(team.requests.findLast(({ path }) => path === "/v1/machines").body);
  };
  const { machine, sending } = await reportAfter("login", team.url);
  assert.deepEqual([machine.name, sending], [undefined, false]);

  answer = () => new Response("", { status: 502 });
  const copy = `${repo.state}/team/organization.yml`;
  for (const [text, version] of [[repo.read(copy), 4], ["locked: []\n", 0], [null, 0]]) {
    repo.write({ [copy]: text });
    assert.equal((await reportAfter("sync")).policy.version, version, text);
  }
  for (const [text, version] of [["locked: [no-such-rule]", 5], ["locked: [", 0]]) {
    answer = () => Response.json({ version: 5, text });
    assert.deepEqual((await reportAfter("policy", "refresh")).policy, { version, faults: 1 });
  }
});

Deno.test({
  name: "on a terminal the key is not shown, and the opt-in and a loss are questions of their own",
  ignore: Deno.build.os !== "linux" || !installed("script"),
  async fn() {
    using repo = new Sandbox();
    await using team = new FakeTeam();
    const screen = await converse(repo, `login ${team.url}`, [["Key for", `${team.key}x\x7f\r`], [
      "[y/N]",
      "y\r",
    ]]);
    assert.match(screen, /Logged in[^]*Sending is on/);
    assert.ok(!screen.includes(team.key));

    await using other = new FakeTeam();
    logBlocks(repo, "unsent");
    const answering = (answer) =>
      converse(repo, `login ${other.url} --send`, [["Key for", `${other.key}\r`], [
        "[y/N]",
        answer,
      ]]);
    assert.match(await answering("\r"), /1 unsent event[^]*Nothing was changed/);
    assert.match(await answering("y\r"), /Removed 1 pending[^]*Logged in/);
  },
});

/** Types each answer once its question is on the screen, and returns all that was shown. */
async function converse(repo, words, answers) {
  const child = new Deno.Command("script", {
    args: ["-qec", `'${ACDSL}' ${words}`, "/dev/null"],
    env: repo.env,
    clearEnv: true,
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const keyboard = child.stdin.getWriter();
  let screen = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    screen += text;
    if (answers.length > 0 && screen.includes(answers[0][0])) {
      await keyboard.write(new TextEncoder().encode(answers.shift()[1]));
    }
  }
  await Promise.all([child.status, keyboard.close()]);
  return screen;
}

Deno.test("before the opt-in the server gets a report, but no host name and no event", async () => {
  await using server = await startTeamServer();
  using repo = new Sandbox();
  const afterSync = async () => {
    expectRun(await repo.acdsl("sync"), 0);
    return [
      await server.query("SELECT name, policy, sending FROM machines"),
      await server.events(),
    ];
  };
  await logIn(repo, server);
  logBlocks(repo, "private");
  assert.deepEqual(await afterSync(), [[{ name: "member", policy: 0, sending: 0 }], []]);
  expectRun(await repo.acdsl("queue", "on"), 0);
  assert.deepEqual(await afterSync(), [[{ name: Deno.hostname(), policy: 0, sending: 1 }], []]);
});
