// `report` and the dashboard count as a block only what a rule really blocked.

import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { signIn, total } from "../../support/dashboard.ts";
import { logIn } from "../../support/member.ts";
import { config, expectRun, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";
import { onEach } from "../../support/team_server.ts";

const forbid = (id, pattern, severity) =>
  rule(id, "forbid-phrase", { anchor: "^src/", pattern, severity });

onEach("a rule line's warning or question is no block, even beside one", async (server) => {
  using repo = new Sandbox().commit(config([
    forbid("BAD-1", "bad", "error"),
    forbid("ODD-1", "odd", "ask"),
    forbid("MEH-1", "meh", "warning"),
  ]));
  await logIn(repo, server, "--send");
  const agent = new Agent(repo);
  await agent.prompt("Go");
  assert.equal((await agent.mayWrite("src/a", "meh")).block, undefined);
  assert.ok((await agent.mayWrite("src/b", "odd")).ask);
  assert.ok((await agent.mayWrite("src/c", "bad meh")).block);
  repo.write({ "src/a": "meh" });
  assert.equal((await agent.stop()).block, undefined);

  const expected = { "BAD-1": [1, 0], "ODD-1": [0, 1], "MEH-1": [0, 3] };
  const [{ rules, totals }] = jsonLines((await repo.acdsl("report", "--json")).stdout);
  assert.deepEqual(
    Object.fromEntries(rules.map(({ id, blocked, warned }) => [id, [blocked, warned]])),
    expected,
  );
  assert.equal(totals.unfinished, 0);

  expectRun(await repo.acdsl("sync"), 0);
  const { daily, by } = await (await signIn(server)).view("activity");
  assert.deepEqual(Object.fromEntries(by.rule.rows.map((row) => [row.name, total(row)])), expected);
  assert.deepEqual(total(daily), [1, 3]);
});
