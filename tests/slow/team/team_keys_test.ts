// What the person who runs a team's server types, and is told.

import { redact } from "../../../src/syntax/secrets.ts";
import { PATHS } from "../../../src/team/protocol.ts";
import { assert } from "../../support/assert.ts";
import { expectRun, jsonLines, Sandbox } from "../../support/sandbox.ts";
import { TeamServer } from "../../support/team_server.ts";

Deno.test("a first start says what to do, and that works", async () => {
  await using server = await new TeamServer().start();
  const [, command] = /^acdsl: +acdsl (.*)$/m.exec((await server.stop()).stderr);
  const key = (await server.box.acdsl(...command.split(" "))).stdout.trim();
  await server.start();
  server.signal("SIGHUP");
  const { body } = await server.call("GET", PATHS.identity, { key });
  assert.deepEqual([body.name, body.role], ["YOUR-NAME", "admin"]);

  const taken = ["team", "serve", "--db", server.db, "--port", new URL(server.url).port];
  expectRun(await server.box.acdsl(...taken), 2, /Cannot listen on 127.0.0.1:/);
  assert.doesNotMatch((await server.stop()).stderr, /no key/);
});

Deno.test("a key is shown once, and its name is free again once it is revoked", async () => {
  using box = new Sandbox();
  const keys = (...words) => box.acdsl("team", "keys", ...words);
  expectRun(await keys("list"), 2, /There is no database at .*team\.db/);
  const key = (await keys("create", "Zoë")).stdout.trim();
  assert.ok(!redact(`it is ${key}.`).includes(key.slice(-32)));
  assert.equal(Deno.statSync(`${box.state}/team-server/team.db`).mode & 0o777, 0o600);
  expectRun(await keys("create", "ZOË"), 2, /There is a key named "ZOË" already/);
  expectRun(await keys("revoke", "zoe"), 2, /no such key/, /Did you mean "Zoë"/);
  expectRun(await keys("revoke", key), 0, /^Revoked the member key "Zoë"/);
  expectRun(await keys("create", "Zoë", "--admin"), 0);

  const { stdout } = await keys("list", "--json");
  assert.deepEqual(jsonLines(stdout).map(({ role, revoked }) => [role, Boolean(revoked)]), [
    ["member", true],
    ["admin", false],
  ]);
  assert.ok(!stdout.includes(key.slice(-32)));
});

Deno.test("a slip is named, and a password in it is not", async () => {
  using box = new Sandbox({ "notes.txt": "This is not a database.\n".repeat(40) });
  const password = crypto.randomUUID();
  const slips = [
    [["--db", `mysql://me:${password}@127.0.0.1/db`], /neither a file nor a PostgreSQL URL/],
    [["--db", `host=127.0.0.1 password=${password}`], /neither a file nor/],
    [["--db", `postgres://me:1/${password}@127.0.0.1/db`], /percent-encoded/],
    [[`postgres://me:${password}@127.0.0.1/db`], /team serve does not take/],
    [["--db", "notes.txt"], /notes\.txt: file is not a database/],
    [["--keep", "6m"], /less than a day/],
    [["--rate-limit", "0"], /Bad value "0"/],
  ];
  await Promise.all(slips.map(async ([words, message]) => {
    const run = await box.acdsl("team", "serve", "--port", "0", ...words);
    expectRun(run, 2, message);
    assert.ok(!run.stderr.includes(password), run.stderr);
  }));
  expectRun(await box.acdsl("team", "key"), 2, /Did you mean "keys"/);
  expectRun(await box.acdsl("help", "team", "serve"), 0, /--keep TIME/);
});
