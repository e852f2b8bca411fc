// Trials, from a machine's log to the team's dashboard.

import { DAY_MS } from "../../../src/core/duration.ts";
import { assert } from "../../support/assert.ts";
import { signIn } from "../../support/dashboard.ts";
import { appendTo, logIn, pending } from "../../support/member.ts";
import { expectRun, jsonLines, Sandbox } from "../../support/sandbox.ts";
import { event, onEach } from "../../support/team_server.ts";
import { until } from "../../support/until.ts";

const daysAgo = (days) => new Date(Date.now() - days * DAY_MS).toISOString();
const gain = (trial, fields) =>
  event("trial", { rule: "A-1", trial, shown: true, sessions: 5, judged: 4, red: 1, ...fields });

onEach("the dashboard says what `verdicts` says, from counts alone", async (server) => {
  using repo = new Sandbox();
  await logIn(repo, server);
  await repo.acdsl("queue", "on");
  const log = (stage, sessions, entered = daysAgo(0)) =>
    appendTo(
      `${repo.state}/trials.jsonl`,
      Array.from({ length: 200 }, (_, at) => at).filter(sessions).map((at) => {
        const who = { session: `private-${at}`, shown: at % 2 === 0, entered, stage };
        const trial = { repo: repo.root, id: "A-1", trial: "k1" };
        return `${JSON.stringify({ ts: daysAgo(0), ...trial, ...who })}\n`;
      }),
    );
  log("entered", () => true);
  assert.doesNotMatch(JSON.stringify(await pending(repo)), /private|"session"/);
  expectRun(await repo.acdsl("queue", "flush"), 0);
  log("judged", () => true);
  log("red", (at) => at < (at % 2 === 0 ? 18 : 68));
  const [own] = jsonLines((await repo.acdsl("verdicts", "--json")).stdout);
  log("red", (at) => at > 190, daysAgo(1));
  expectRun(await repo.acdsl("queue", "flush"), 0);

  const { trials: [{ shown, withheld, difference, summary }] } = await (await signIn(server)).view(
    "ablation",
  );
  assert.partialDeepStrictEqual(own, { shown, withheld, difference, summary, conclusion: "helps" });
});

onEach("trials are counted and pruned whole", async (server) => {
  const counts = { trials: 7, redTrials: 1, deliveredTrials: 0, deliveredRed: 0, tokens: 0 };
  await server.send([event("arm", { rule: "A-1", projected: true, ...counts })]);
  const ts = daysAgo(50);
  await server.send([gain("ended", { ts }), gain("running", { ts }), gain("running")]);
  const seen = async (days) => {
    const { trials, totals } = await (await signIn(server)).view(`ablation?days=${days}`);
    return [totals.chances, ...trials.map(({ key, shown }) => `${key} ${shown.sessions}`)];
  };
  assert.deepEqual(await seen(90), [7, "running 10", "ended 5"]);
  assert.deepEqual(await seen(7), [7, "running 10"]);

  await server.stop();
  server.args = ["--keep", "30d"];
  await server.start();
  await until(async () => (await server.events()).length === 2);
  assert.deepEqual(await seen(90), [7, "running 10"]);
});

onEach("a trial is over once its rule has left it", async (server) => {
  const { view } = await signIn(server);
  const after = async (delivery, days) => {
    await server.send([event("rule", { rule: "A-1", delivery, ts: daysAgo(days) })]);
    const { trials: [{ isOver, summary }] } = await view("ablation");
    return [Boolean(isOver), summary.split(":")[0]];
  };
  await server.send([gain("k1", { ts: daysAgo(2) })]);
  assert.deepEqual(await after("projected", 9), [false, "Too early to tell"]);
  assert.deepEqual(await after("trial", 1), [false, "Too early to tell"]);
  assert.deepEqual(await after("gate-only", 0), [true, "It ended with no result"]);
});
