// What the build of d344155 stored. Each dump in fixtures/team/ says how it was made.

import { DatabaseSync } from "node:sqlite";
import postgres from "postgres";
import { dateOfDay, dayOf } from "../../../src/ablation/counts.ts";
import { sha256 } from "../../../src/core/hash.ts";
import { openPostgres } from "../../../src/team/server/database/postgres.ts";
import { openSqlite } from "../../../src/team/server/database/sqlite.ts";
import { assert } from "../../support/assert.ts";
import { signIn, total } from "../../support/dashboard.ts";
import { logIn, pending } from "../../support/member.ts";
import { freshPostgres, POSTGRES } from "../../support/postgres.ts";
import { expectRun, PROJECT, Sandbox } from "../../support/sandbox.ts";
import { event, startTeamServer, TeamServer } from "../../support/team_server.ts";

const DUMPED_ON = "2026-12-31";
const TODAY = dayOf(Date.now());
const fixture = (name) => Deno.readTextFileSync(`${PROJECT}/fixtures/team/${name}`);

function loadSqlite(path, dump) {
  using database = new DatabaseSync(path);
  database.exec(dump);
}

/** A server that is yet to start, on the old database. */
async function oldServer(engine) {
  if (engine === "sqlite") {
    const server = new TeamServer();
    loadSqlite(server.db, fixture("sqlite.sql"));
    return server;
  }
  const db = await freshPostgres();
  await using connection = postgres(db, { max: 1 });
  await connection.unsafe(fixture("postgres.sql"));
  return new TeamServer({ db });
}

/** The dump has no secret, so each key gets a new one. */
async function rekey(server) {
  for (const { id, name } of await server.query("SELECT id, name FROM keys")) {
    const key = server[`${name}Key`] = `acdsl_${id}_${crypto.randomUUID()}`;
    await server.query(`UPDATE keys SET digest = '${await sha256(key)}' WHERE id = '${id}'`);
  }
}

for (const engine of ["sqlite", "postgres"]) {
  const ignore = engine === "postgres" && !POSTGRES;
  Deno.test(`a database of d344155 migrates whole (${engine})`, { ignore }, async () => {
    await using server = await oldServer(engine);
    const tables = [...fixture(`${engine}.sql`).matchAll(/^CREATE TABLE (?:public\.)?(\w+)/gm)]
      .map(([, name]) => name).filter((name) => name !== "migrations");
    const old = await (engine === "sqlite" ? openSqlite : openPostgres)(server.db);
    const before = {};
    for (const table of tables) {
      const rows = await old.query({ text: `SELECT * FROM ${table}`, values: [] });
      before[table] = [...rows].map((row) => ({ ...row }));
      assert.ok(rows.length > 0, `the dump has no ${table}`);
    }
    await old.close();

    await server.start();
    assert.equal(tables.length, 12);
    for (const [table, rows] of Object.entries(before)) {
      const after = await server.query(`SELECT ${Object.keys(rows[0])} FROM ${table}`);
      assert.deepEqual(new Set(after), new Set(rows), table);
    }

    await rekey(server);
    for (const table of ["activity", "arms", "spending", "losses"]) {
      await server.query(`UPDATE ${table} SET day = ${TODAY}`);
    }
    const { view } = await signIn(server);
    const { daily, tokens, lost } = await view("activity");
    // These are what that build's own dashboard showed.
    assert.deepEqual([total(daily), tokens, lost], [[2, 0], 7, 1]);
    assert.partialDeepStrictEqual((await view("ablation")).totals, {
      chances: 2,
      red: 1,
      tokens: 12,
    });
    await assert.rejects(signIn(server, server.leaverKey), /revoked/);

    // The old machine goes on as it did, and is not said to have a policy that it never reported.
    const machine = { id: before.machines[0].id.slice(9), name: "laptop", version: "0.1.0" };
    const stored = JSON.parse(before.events[0].body);
    const again = { ...stored, ts: new Date().toISOString() };
    const receipt = await server.send([again, event("usage", { tokens: 1 })], { machine });
    assert.deepEqual(receipt, { stored: 1, duplicates: 1, rejected: [] });
    const { stdout } = await server.box.acdsl("team", "machines", "--json", "--db", server.db);
    assert.partialDeepStrictEqual(JSON.parse(stdout), { policy: null, policy_state: "unknown" });

    using repo = new Sandbox();
    expectRun(await logIn(repo, server), 0, /version 1 is now in force/, /feeds: 1 fetched/);
  });
}

/** The machine whose account, which has no server's ID, and queue are in the fixtures. */
function oldMachine(server) {
  const repo = new Sandbox();
  const account = { ...JSON.parse(fixture("account.json")), server: server.url };
  const folder = `${repo.state}/team`;
  repo.write({ [`${folder}/account.json`]: JSON.stringify({ ...account, key: server.memberKey }) });
  Deno.mkdirSync(`${folder}/queue`);
  const dump = fixture("queue.sql").replaceAll("/sandbox", repo.base);
  loadSqlite(`${folder}/queue/queue.db`, dump.replaceAll(DUMPED_ON, dateOfDay(TODAY - 1)));
  return repo;
}

Deno.test("a queue of d344155 opens, and goes to its own server alone", async () => {
  await using server = await (await oldServer("sqlite")).start();
  await rekey(server);
  using synced = oldMachine(server);
  using moved = oldMachine(server);
  const queued = await pending(synced);
  assert.deepEqual(queued.map(({ kind }) => kind), ["call", "verdict", "arm", "arm", "heartbeat"]);
  expectRun(await synced.acdsl("sync"), 0, /with policy 1/, /sent 5 event/);
  assert.equal((await server.events()).length, 8 + 5);
  assert.match(synced.read(`${synced.state}/team/account.json`), /"serverId"/);

  await using other = await startTeamServer();
  const refused = await moved.acdsl("login", other.url, { stdin: other.memberKey });
  expectRun(refused, 2, /5 unsent event/);
  await server.keys("revoke", "member");
  const url = server.url.replace("127.0.0.1", "localhost");
  await logIn(moved, { url, key: await server.createKey("again") });
  assert.deepEqual(await pending(moved), queued);
});
