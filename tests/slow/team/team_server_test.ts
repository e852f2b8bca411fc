// The team's server over HTTP. Each test runs on SQLite, and on PostgreSQL where
// tests/support/with_postgres.sh has started one.

import { gzipSync } from "node:zlib";
import { DAY_MS } from "../../../src/core/duration.ts";
import { sha256 } from "../../../src/core/hash.ts";
import {
  feedListSchema,
  PATHS,
  publishedPolicySchema,
  TEAM_LIMITS,
} from "../../../src/team/protocol.ts";
import { assert } from "../../support/assert.ts";
import { FROM_PAGE, signIn, total } from "../../support/dashboard.ts";
import { administer, freshPostgres, POSTGRES } from "../../support/postgres.ts";
import { expectRun } from "../../support/sandbox.ts";
import { randomFrom } from "../../support/simulation.ts";
import { event, MACHINE, onEach, startTeamServer, TeamServer } from "../../support/team_server.ts";
import { until } from "../../support/until.ts";

const daysAgo = (days) => new Date(Date.now() - days * DAY_MS).toISOString();
const block = (rule = "no-rm", fields = {}) =>
  event("call", { outcome: "blocked", findings: [{ rule, severity: "error" }], ...fields });
const many = (length, make = () => block()) => Array.from({ length }, make);
const arm = (rule, projected, trials, red, fields = {}) =>
  event("arm", {
    ...{ rule, projected, trials, redTrials: red, deliveredTrials: trials, deliveredRed: red },
    ...{ tokens: 10, repository: "shop", ...fields },
  });

/** Sends a request's head, and leaves its body to the test. */
async function begin(server, line, fields) {
  const { hostname, port, host } = new URL(server.url);
  const socket = await Deno.connect({ hostname, port: Number(port) });
  const writer = socket.writable.getWriter();
  const reader = socket.readable.pipeThrough(new TextDecoderStream()).getReader();
  const send = (text) => writer.write(new TextEncoder().encode(text));
  const head = Object.entries({ host, authorization: `Bearer ${server.memberKey}`, ...fields });
  await send([`${line} HTTP/1.1`, ...head.map((pair) => pair.join(": ")), "\r\n"].join("\r\n"));
  const reply = async (end = "}") => {
    let text = "";
    while (!text.endsWith(end)) text += (await reader.read()).value ?? assert.fail(text);
    return text;
  };
  return { send, reply, [Symbol.asyncDispose]: () => reader.cancel().catch(() => {}) };
}

onEach("a missing, revoked or member's key is refused wherever it should be", async (server) => {
  const revoked = await server.createKey("leaver", "--admin");
  const [leaver, member] = [await signIn(server, revoked), await signIn(server, server.memberKey)];
  expectRun(await server.keys("revoke", "Leaver"), 0, /Revoked the admin key "leaver"/);

  const feed = `${PATHS.feeds}/osv`;
  const forMembers = [PATHS.identity, PATHS.policy, PATHS.feeds, feed].map((path) => ["GET", path]);
  forMembers.push(["POST", PATHS.events, { machine: MACHINE, events: [] }]);
  const forAdmins = [["PUT", PATHS.policy, { text: "" }], ["PUT", feed, "x"], ["DELETE", feed]];
  await server.call("PUT", feed, { key: server.adminKey, body: "x" });
  for (const route of [...forMembers, ...forAdmins]) {
    const [method, path, body] = route;
    const statuses = [];
    for (const key of [null, revoked, server.memberKey, server.adminKey]) {
      statuses.push((await server.call(method, path, { key, body })).status);
    }
    assert.deepEqual(statuses, [401, 401, forAdmins.includes(route) ? 403 : 200, 200], `${route}`);
  }
  assert.equal((await server.call("GET", PATHS.health, { key: null })).status, 200);

  for (const view of ["activity", "ablation", "machines"]) {
    assert.equal((await leaver.call("GET", view)).status, 401);
    assert.equal((await member.call("GET", view)).status, 200);
    // A key is no session.
    const bearer = await server.call("GET", `/dashboard/${view}`, { headers: FROM_PAGE });
    assert.equal(bearer.status, 401);
  }
  assert.equal((await member.call("DELETE", "machines/0")).status, 403);
  await assert.rejects(signIn(server, revoked), /unknown or revoked/);
  const headers = { cookie: member.cookie };
  assert.equal((await server.call("GET", PATHS.identity, { key: null, headers })).status, 401);

  const stored = JSON.stringify(await server.query("SELECT * FROM keys, sessions"));
  for (const secret of [server.adminKey, server.memberKey, member.cookie]) {
    assert.ok(!stored.includes(secret.slice(-32)));
  }
});

onEach("each event is stored once, and a bad one holds up no other", async (server) => {
  const good = many(3);
  const bad = [
    [null, /^event: invalid type/],
    [block("r", { repository: "a\0b" }), /^repository: /],
    [block("r", { repository: "half \ud800" }), /^repository: /],
    [block("r", { command: "rm -rf planted" }), /^event: unrecognized keys$/],
    [block("r", { ts: "0001-01-01T00:00:00Z" }), /^ts: before 2020/],
    [block("r", { ts: "9999-12-31T00:00:00Z" }), /^ts: more than a day ahead/],
    [block("r", { ts: "2026-02-30T00:00:00Z" }), /^ts: /],
    [block("r", { findings: many(3000, () => ({ rule: "r", severity: "info" })) }), /64 KiB/],
    [event("usage", { tokens: Number.MAX_SAFE_INTEGER }), /^tokens: more than/],
    [event("usage", { tokens: -1 }), /^tokens: /],
    [event("loss", { reason: "overflow", events: 2 ** 53 - 1 }), /^events: more than/],
    [arm("R", true, 1, 2), /^trials: fewer/],
  ];
  const again = { ...good[0], id: good[0].id.toUpperCase() };
  const { rejected, ...counts } = await server.send([...bad.map(([one]) => one), ...good, again]);
  assert.deepEqual(counts, { stored: 3, duplicates: 1 });
  assert.deepEqual(rejected.map(({ index }) => index), [...bad.keys()]);
  for (const { index, reason } of rejected) assert.match(reason, bad[index][1]);

  // Another key is what a machine has after its own was replaced.
  const resent = await server.send([...good, block()], { key: server.adminKey });
  assert.deepEqual(resent, { stored: 1, duplicates: 3, rejected: [] });
  assert.equal((await server.events()).length, 4);
  const { view } = await signIn(server);
  assert.deepEqual(total((await view("activity")).daily), [4, 0]);

  // An event is never stored without its sums.
  const late = [block(), event("usage", { tokens: 7 })];
  await server.query("ALTER TABLE spending RENAME TO elsewhere");
  const failed = await server.call("POST", PATHS.events, {
    body: { machine: MACHINE, events: late },
  });
  assert.deepEqual([failed.status, failed.headers.get("retry-after")], [503, "5"]);
  await server.query("ALTER TABLE elsewhere RENAME TO spending");
  assert.equal((await server.send(late)).stored, 2);
  const { daily, tokens } = await view("activity");
  assert.deepEqual([total(daily), tokens], [[5, 0], 7]);
});

onEach("a body is held to its limit, however it is sent", async (server) => {
  const post = (body, headers) => server.call("POST", PATHS.events, { body, headers });
  const batch = (length) => JSON.stringify({ machine: MACHINE, events: many(length) });
  const gzip = { "content-encoding": "gzip" };
  assert.equal((await post(gzipSync(batch(TEAM_LIMITS.batchEvents)), gzip)).body.stored, 1000);
  assert.equal((await post(new Response(batch(1)).body)).body.stored, 1);

  const padded = batch(1).padEnd(TEAM_LIMITS.batchBytes + 1);
  assert.equal((await post(padded.slice(0, -1))).status, 200);
  assert.equal((await post(gzipSync(padded), gzip)).status, 413);
  await using declared = await begin(server, `POST ${PATHS.events}`, { "content-length": 2 ** 30 });
  assert.match(await declared.reply(), / 413 [^]*larger than 4 MiB/);
  await using chunked = await begin(server, `POST ${PATHS.events}`, {
    "transfer-encoding": "chunked",
  });
  await chunked.send(`${padded.length.toString(16)}\r\n${padded}\r\n`);
  assert.match(await chunked.reply(), / 413 /);

  for (
    const [answer, status, reason] of [
      [await post(batch(1), gzip), 400, /not gzip/],
      [await post(batch(1), { "content-encoding": "br" }), 415, /gzip/],
      [await post("{"), 400, /not JSON/],
      [await post(batch(TEAM_LIMITS.batchEvents + 1)), 400, /^events: too big/],
      [await post({ machine: { ...MACHINE, name: "\0" }, events: [] }), 400, /^machine.name: /],
      [await server.call("DELETE", PATHS.events), 405, /takes POST/],
      [await server.call("GET", "/v1/nothing"), 404, /no such path/],
    ]
  ) {
    assert.equal(answer.status, status);
    assert.match(answer.body.error, reason);
  }
});

Deno.test("a caller that is refused and stays does not hold up the end", async () => {
  await using server = await startTeamServer();
  const fields = { "authorization": "Bearer guess", "content-length": 100 };
  await using refused = await begin(server, `POST ${PATHS.events}`, fields);
  assert.match(await refused.reply(), / 401 /);
  const { code, stderr } = await server.stop();
  assert.equal(code, 0);
  assert.doesNotMatch(stderr, /warning/);
});

onEach("policies count up, and feeds come back byte for byte", async (server) => {
  const put = (path, body) => server.call("PUT", path, { key: server.adminKey, body });
  const get = async (path) => (await server.call("GET", path)).body;
  assert.deepEqual(await get(PATHS.policy), { version: 0, text: "" });
  const texts = many(5, (_, nth) => `# it's $1 or ? \\ é😀\r\nmode: ${nth}\n`);
  const answers = await Promise.all(texts.map((text) => put(PATHS.policy, { text })));
  assert.deepEqual(answers.map(({ body }) => body.version).sort(), [1, 2, 3, 4, 5]);
  assert.deepEqual(answers.map(({ body }) => body.text), texts);
  assert.equal((await put(PATHS.policy, { text: "a\0" })).status, 400);
  assert.equal((await put(PATHS.policy, { text: "#".repeat(3_000_000) })).status, 413);
  const current = publishedPolicySchema.parse(await get(PATHS.policy));
  assert.deepEqual([current.version, current.publishedBy], [5, "admin"]);

  const feed = `${PATHS.feeds}/osv.npm`;
  for (const length of [2_500_000, 0, 300]) {
    const bytes = Uint8Array.from({ length }, (_, at) => at % 257);
    const digest = await sha256(bytes);
    await put(feed, bytes);
    assert.equal(await sha256(await get(feed)), digest);
    const { feeds } = feedListSchema.parse(await get(PATHS.feeds));
    assert.deepEqual(feeds.map((one) => [one.name, one.bytes, one.sha256]), [
      ["osv.npm", length, digest],
    ]);
  }
  assert.equal((await put(`${PATHS.feeds}/..%2Fx`, "x")).status, 400);
  for (const status of [200, 404]) {
    assert.equal((await server.call("DELETE", feed, { key: server.adminKey })).status, status);
  }
  assert.deepEqual(await server.query("SELECT name FROM feed_parts"), []);

  await server.send([0, 0, 40].map((days) => event("usage", { tokens: 3e9, ts: daysAgo(days) })));
  assert.deepEqual((await get(PATHS.feeds)).spent, { day: 6e9, week: 6e9, month: 6e9 });
});

onEach("the activity under every filter is what the events say", async (server) => {
  const random = randomFrom(7);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const events = many(400, () => {
    const origin = {
      ts: daysAgo(pick(0, 1, 6, 29, 45, 70)),
      repository: pick("shop", "it's $1?", undefined),
      agent: pick("claude", "codex", undefined),
    };
    const rules = pick(["a"], ["b"], ["a", "b"], ["c", "c"]);
    if (random() < 0.4) {
      const gate = pick("check", "before", "after", "stop");
      const broken = rules.map((rule) => ({ rule, violations: 3 }));
      return event("verdict", { ...origin, gate, outcome: "violations", rules: 5, broken });
    }
    const outcome = pick("blocked", "warned", "noted", "approved");
    const first = outcome === "warned" ? "warning" : "error";
    const findings = rules.map((rule, nth) => (
      { rule, severity: nth === 0 ? first : pick("warning", "info") }
    ));
    return event("call", { ...origin, outcome, findings });
  });
  await server.send(events.slice(0, 250));
  await server.send(events.slice(150));

  const weight = ({ kind, gate, outcome, broken, findings }, rule) => {
    if (kind === "verdict") {
      const counts = gate !== "check" && (!rule || broken.some((one) => one.rule === rule));
      return counts && (gate === "before" ? "block" : "warning");
    }
    const has = (severity) =>
      findings.some((one) => one.severity === severity && (!rule || one.rule === rule));
    return /blocked|warned/.test(outcome) && (has("error") ? "block" : has("warning") && "warning");
  };
  const expected = ({ days, rule, repository, agent }) => {
    const weights = events.filter((one) =>
      Date.parse(one.ts) > Date.now() - (days - 0.5) * DAY_MS &&
      (repository === undefined || repository === (one.repository ?? "")) &&
      (agent === undefined || agent === (one.agent ?? ""))
    ).map((one) => weight(one, rule));
    return ["block", "warning"].map((kind) => weights.filter((one) => one === kind).length);
  };

  const { view } = await signIn(server);
  for (let shape = 0; shape < 16; shape++) {
    const filter = {
      ...shape & 1 && { rule: "b" },
      ...shape & 2 && { repository: "it's $1?" },
      ...shape & 4 && { agent: "" },
      days: shape & 8 ? 365 : 30,
    };
    const { daily, by } = await view(`activity?${new URLSearchParams(filter)}`);
    assert.deepEqual(total(daily), expected(filter));
    assert.equal(daily.blocks.at(-1), expected({ ...filter, days: 1 })[0]);
    for (const [dimension, { rows }] of Object.entries(by)) {
      assert.equal(rows.length > 0, expected(filter).some(Boolean));
      for (const row of rows) {
        const span = { ...filter, days: Math.ceil(filter.days / 30), [dimension]: row.name };
        assert.equal(row.warnings.at(-1), expected(span)[1]);
        assert.deepEqual(total(row), expected({ ...filter, [dimension]: row.name }));
      }
    }
  }
  const { before } = await view("activity?days=30");
  assert.equal(before.blocks, expected({ days: 60 })[0] - expected({ days: 30 })[0]);
  assert.equal((await (await signIn(server)).call("GET", "activity?rule=%00")).status, 400);
});

onEach("arms are pooled across machines, and never across repositories", async (server) => {
  const other = { machine: { ...MACHINE, id: crypto.randomUUID() } };
  await server.send([
    arm("QUIET", true, 200, 0),
    arm("QUIET", true, 50, 5, { repository: "billing" }),
    arm("SLIPS", true, 400, 0, { ts: daysAgo(9) }),
    arm("MOVED-BACK", false, 30, 3, { ts: daysAgo(9) }),
    ...many(200, () => arm("HUGE", true, 1e6, 5e5)),
  ]);
  const more = [
    arm("QUIET", true, 100, 0),
    arm("SLIPS", false, 20, 2),
    arm("MOVED-BACK", true, 9, 0),
  ];
  await server.send(more, other);

  const { view } = await signIn(server);
  const { candidates, totals } = await view("ablation");
  assert.deepEqual(candidates.map(({ repository, id, action }) => [repository, id, action]), [
    ["shop", "SLIPS", "reproject"],
    ["shop", "QUIET", "evict"],
  ]);
  assert.match(candidates[0].reason, /^2 of 20 gate-only chance\(s\) were red.*projected="trial"/);
  assert.match(candidates[1].reason, /^no red in 300 delivered .* at most 1\.2%, if its fixtures/);
  assert.equal(totals.rules, 5);

  const { rules: [{ arms: [{ all }] }] } = await view("ablation?repository=billing");
  assert.deepEqual(Object.values(all.rate).map((share) => share.toFixed(4)), [
    "0.1000",
    "0.0333",
    "0.2181",
  ]);
});

onEach("no key speaks for another's machine", async (server) => {
  const fired = daysAgo(9);
  await server.send([
    event("heartbeat", { agent: "claude", ts: fired }),
    event("loss", { reason: "overflow", events: 12 }),
  ]);
  await server.send([event("heartbeat", { agent: "claude", ts: daysAgo(20) })]);
  const key = await server.createKey("other");
  const machine = { ...MACHINE, name: "impostor" };
  await server.send([event("heartbeat", { agent: "claude" })], { key, machine });

  const [admin, member] = [await signIn(server), await signIn(server, server.memberKey)];
  const [own, ...others] = (await member.view("machines")).machines;
  assert.deepEqual([own.name, own.hooks, own.losses, others], [
    "laptop",
    [{ agent: "claude", fired: Date.parse(fired) }],
    [{ reason: "overflow", events: 12 }],
    [],
  ]);
  const listed = async () =>
    (await admin.view("machines")).machines.map(({ holder }) => holder).sort();
  assert.deepEqual(await listed(), ["member", "other"]);
  await server.keys("revoke", key);
  assert.deepEqual(await listed(), ["member"]);
  await admin.call("DELETE", `machines/${own.id}`);
  assert.deepEqual(await listed(), []);
  assert.deepEqual((await admin.view("machines")).unheard.map(({ name }) => name), ["member"]);
});

onEach("a session is a cookie that only the page can use", async (server) => {
  const open = (headers) =>
    server.call("POST", "/dashboard/session", {
      key: null,
      body: { key: server.adminKey },
      headers,
    });
  const cookieFor = async (origin) =>
    (await open({ ...FROM_PAGE, origin })).headers.get("set-cookie");
  assert.match(await cookieFor(server.url), /Path=\/dashboard; HttpOnly; SameSite=Strict$/);
  assert.match(await cookieFor("https://team.example.com"), /; Secure/);
  assert.equal((await open({})).status, 403);
  assert.equal((await open({ ...FROM_PAGE, "sec-fetch-site": "same-site" })).status, 403);

  const [admin, old] = [await signIn(server), await signIn(server)];
  for (
    const [method, path] of [["DELETE", "session"], ["GET", "activity"], ["OPTIONS", "session"]]
  ) {
    const request = { key: null, headers: { cookie: admin.cookie, origin: "https://example.com" } };
    const { status, headers } = await server.call(method, `/dashboard/${path}`, request);
    assert.deepEqual([status, headers.get("access-control-allow-origin")], [403, null]);
  }
  assert.deepEqual(await admin.view("session"), { name: "admin", role: "admin" });
  await admin.call("DELETE", "session");
  assert.equal((await admin.call("GET", "activity")).status, 401);
  assert.equal((await old.call("GET", "activity")).status, 200);
  await server.query(`UPDATE sessions SET expires = ${Date.now()}`);
  assert.equal(await old.view("session"), null);

  const { headers } = await server.call("GET", "/", { key: null });
  assert.match(headers.get("content-security-policy"), /^default-src 'none'; script-src 'self';/);
});

onEach("keys and bad keys have rate limits, which spare the others", async (server) => {
  const identify = (key) => server.call("GET", PATHS.identity, { key });
  for (const [key, allowed, status] of [[server.memberKey, 3, 200], ["guess", 30, 401]]) {
    const answers = await Promise.all(many(allowed + 20, () => identify(key)));
    const limited = answers.filter((answer) => answer.status !== status);
    assert.ok(limited.length > 0 && limited.length <= 20);
    for (const { status, headers } of limited) {
      assert.equal(status, 429);
      assert.match(headers.get("retry-after"), /^([1-9]|1\d|20)$/);
    }
  }
  assert.equal((await identify(server.adminKey)).status, 200);
}, ["--rate-limit", "3"]);

onEach("a request under way is finished, and --keep deletes what is old", async (server) => {
  const events = [0, 29, 40].flatMap((days) => {
    const ts = daysAgo(days);
    return [block("r", { ts }), arm("R", true, 1, 0, { ts })];
  });
  const body = JSON.stringify({ machine: MACHINE, events });
  await using slow = await begin(server, `POST ${PATHS.events}`, {
    "content-length": body.length,
    "expect": "100-continue",
  });
  await slow.reply("\r\n\r\n");
  // The request has been taken up once its key has been looked at.
  await until(async () => (await server.query("SELECT id FROM keys WHERE used > 0")).length > 0);
  const stopped = server.stop();
  await until(async () => (await server.call("GET", PATHS.health)).status === 503);
  await slow.send(body);
  assert.match(await slow.reply(), /"stored":6/);
  assert.equal((await stopped).code, 0);

  server.args = ["--keep", "30d"];
  await server.start();
  await until(async () => (await server.events()).length === 4);
  const { view } = await signIn(server);
  assert.deepEqual(total((await view("activity?days=90")).daily), [2, 0]);
  assert.equal((await view("ablation?days=90")).totals.chances, 2);
  assert.equal((await view("machines")).machines.length, 1);

  await server.query("INSERT INTO migrations VALUES (999, 0)");
  assert.equal((await server.call("GET", PATHS.health)).status, 503);
  const run = await server.box.acdsl("team", "serve", "--port", "0", "--db", server.db);
  expectRun(run, 2, /is from a newer acdsl: its schema is version 999/, /Upgrade acdsl/);
});

onEach("two servers on one database agree, though one is killed again and again", async (one) => {
  await using two = await new TeamServer({ db: one.db }).start();
  two.memberKey = one.memberKey;
  const events = many(3000, (_, nth) => block(`rule-${nth % 40}`, { agent: `agent-${nth % 7}` }));
  for (let round = 0; round < 3; round++) {
    const batch = events.slice(round * 1000, round * 1000 + 1000);
    const doomed = two.send(batch.toReversed()).catch(() => {});
    const sure = one.send(batch.slice(500));
    // In turn: once it has taken a later request, once the other has stored, and once either has.
    const hasStored = async () => (await one.events()).length > round * 1000;
    await [() => two.call("GET", PATHS.health), () => sure, () => until(hasStored, 60)][round]();
    await Promise.all([two.kill(), doomed, sure]);
    await two.start();
    const receipts = await Promise.all([two.send(batch), one.send(batch.toReversed())]);
    assert.ok(receipts[0].stored + receipts[1].stored <= 500);
  }
  assert.equal((await one.events()).length, 3000);

  const { view, call } = await signIn(one);
  assert.deepEqual(total((await view("activity", two)).daily), [3000, 0]);
  assert.deepEqual(await view("activity", two), await view("activity"));
  await two.keys("revoke", "admin");
  for (const server of [one, two]) {
    assert.equal((await call("GET", "machines", server)).status, 401);
  }
});

Deno.test("a PostgreSQL that goes away is reported, and taken up again", {
  ignore: !POSTGRES,
}, async () => {
  await using server = await startTeamServer({ db: await freshPostgres() });
  const { pathname, password } = new URL(server.db);
  const name = pathname.slice(1);
  const allow = (is) => administer(`ALTER DATABASE ${name} ALLOW_CONNECTIONS ${is}`);
  await allow(false);
  await administer(
    `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '${name}'`,
  );
  assert.equal((await server.call("GET", PATHS.health)).status, 503);
  await allow(true);
  assert.equal((await server.send([block()])).stored, 1);
  const { stderr } = await server.stop();
  assert.match(stderr, /Cannot use the database postgres:/);
  assert.ok(!stderr.includes(password));

  const bare = server.db.replace(`:${password}`, "");
  for (const env of [{ ACDSL_TEAM_DB: server.db }, { ACDSL_TEAM_DB: bare, PGPASSWORD: password }]) {
    expectRun(await server.box.acdsl("team", "keys", "list", { env }), 0, /member/);
  }
  const wrong = await server.box.acdsl("team", "keys", "--db", server.db.replace("@", "x@"));
  expectRun(wrong, 2, /password authentication failed/);
  assert.ok(!wrong.stderr.includes(password));

  await administer(`CREATE DATABASE ${name}_1 ENCODING LATIN1 TEMPLATE template0`);
  expectRun(await server.box.acdsl("team", "keys", "--db", `${server.db}_1`), 2, /encoding LATIN1/);
});
