import { editFile } from "../../../src/serve/console/edit.ts";
import { assert } from "../../support/assert.ts";
import { Agent } from "../../support/agent.ts";
import { LOG, serveConsole, serveConsoleByHand, SHOP } from "../../support/console.ts";
import { machine, snapshot } from "../../support/machine.ts";
import { config, expectRun, installed, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";
import { simulate } from "../../support/simulation.ts";

const RULES = "acdsl/rules.acdsl";
const ASPECTS = "context/aspects.json";

async function reachEdit(server, id, reach) {
  const { version } = (await server.ask("context")).rules.find((rule) => rule.id === id);
  return { id, reach, version };
}

async function scopeEdit(server, name, more = {}) {
  return { name, kind: "scope", version: (await server.ask("context")).taxonomy.version, ...more };
}

Deno.test("the page is public and holds no data; the API needs the token and our origin", async () => {
  using repo = new Sandbox(SHOP);
  const secret = crypto.randomUUID();
  await using server = await serveConsole(repo, [], { ACDSL_TOKEN: secret });
  assert.ok(!server.url.href.includes(secret));
  const page = await fetch(server.url);
  assert.match(
    page.headers.get("content-security-policy"),
    /^default-src 'none'; script-src 'self';/,
  );
  assert.doesNotMatch(await page.text(), /API|repo|https?:/);

  const edit = await reachEdit(server, LOG, ["none"]);
  await server.refuses(401, /token/, "context", undefined, { authorization: "" });
  await server.refuses(401, /token/, "reach", edit, { authorization: "Bearer wrong" });
  await server.refuses(403, /origin/, "reach", edit, { origin: "http://127.0.0.1:1" });
  await server.refuses(405, /POST/, "reach");
  await server.refuses(400, /not JSON/, "reach", "{");
  await server.refuses(400, /"reach"/, "reach", { ...edit, reach: "none" });
  await server.refuses(400, /"projected"/, "reach", { ...edit, projected: false });
  await server.refuses(422, /no rule/, "reach", { ...edit, id: "NOPE-1" });
  await server.refuses(422, /stand alone/, "reach", { ...edit, reach: ["global", "a"] });
  for (const name of ['a" projected="false', "a\nb", "a-->", "a,b", "a*/", ""]) {
    await server.refuses(422, /not the name/, "reach", { ...edit, reach: [name] });
  }
  await server.refuses(422, /in this repository/, "preview?path=../home/a");
  await server.refuses(422, /no rule/, "rule?id=../../..");
  assert.equal(repo.read(RULES), SHOP[RULES]);
});

Deno.test("editing reach keeps every other byte, in rule files and in comments", async () => {
  const line = rule("A-B-1", "prose", { anchor: "." });
  const inline = (id) => rule(id, "prose", { anchor: "." }).slice(2);
  const files = {
    [RULES]: `\ufeff# ${line}\r\n\r\n  ${line} \r\n# é`,
    "a b.md": `\`\`\`\n<!--${inline("A-B-2")} -->\n\`\`\`\n<!--${inline("A-B-2")} -->\n`,
    "run.sh": `#!/bin/sh\n# ${inline("A-B-3")}\n`,
  };
  using repo = new Sandbox({ ...config([]), ...files });
  const before = snapshot(repo.root);
  await using server = await serveConsole(repo);
  for (const [index, [file, text]] of Object.entries(files).entries()) {
    const id = `A-B-${index + 1}`;
    await server.ask("reach", await reachEdit(server, id, ["shop", "billing"]));
    const at = text.lastIndexOf('"') + 1;
    const expected = `${text.slice(0, at)} reach="shop,billing"${text.slice(at)}`;
    assert.deepEqual(Deno.readFileSync(repo.path(file)), new TextEncoder().encode(expected));
    await server.ask("reach", await reachEdit(server, id, []));
  }
  assert.deepEqual(snapshot(repo.root), before);
});

Deno.test("a file that changed meanwhile, or that lies elsewhere, is never written", async () => {
  using repo = new Sandbox(SHOP);
  await using server = await serveConsole(repo);
  const [reach, scope] = [await reachEdit(server, LOG, ["global"]), await scopeEdit(server, "OLD")];
  const theirs = { [RULES]: `${SHOP[RULES]}# new\n`, [ASPECTS]: `${SHOP[ASPECTS]}\n` };
  repo.write(theirs);
  await server.refuses(409, /has changed/, "reach", reach);
  await server.refuses(409, /has changed/, "scopes/delete", scope);
  for (const [file, text] of Object.entries(theirs)) assert.equal(repo.read(file), text);

  const slowly = () => (repo.write({ new: "theirs" }), "ours");
  await assert.rejects(editFile(repo.root, { file: "new", version: 0 }, slowly), /has changed/);
  assert.equal(repo.read("new"), "theirs");

  repo.write({ [ASPECTS]: null, "../outside.json": "[]" });
  Deno.symlinkSync("../../outside.json", repo.path(ASPECTS));
  const added = await scopeEdit(server, "NEW", { description: "" });
  await server.refuses(422, /out of the work tree/, "scopes/add", added);
});

Deno.test("edits obey the policy on the base, whatever the branch has made of it", async () => {
  const policy = (mode) => ({
    "acdsl/policy.json": JSON.stringify({ mode, editable_scopes: ["WEB"] }),
  });
  const ids = rule("ACDSL-API-003", "id-grammar", { anchor: "acdsl$", taxonomy: ASPECTS });
  using repo = new Sandbox(SHOP).commit({ ...policy("gated"), "ids.acdsl": ids });
  repo.git("switch", "--quiet", "--create", "work");
  const before = snapshot(repo.write(policy("free")).root);
  await using server = await serveConsole(repo);
  await server.refuses(
    403,
    /scopes may change: WEB/,
    "reach",
    await reachEdit(server, LOG, ["none"]),
  );
  await server.refuses(
    403,
    /policy forbids.*aspects/,
    "scopes/delete",
    await scopeEdit(server, "OLD"),
  );
  assert.deepEqual(snapshot(repo.root), before);
  await server.ask("reach", await reachEdit(server, "ACDSL-WEB-001", ["global"]));
  assert.match(repo.read(RULES), /WEB-001.* reach="global"/);
});

Deno.test("scopes and coverage come from the rules and the entries", async () => {
  const unloaded = "//acdsl:ACDSL-OLD-001 prose anchor=typo\n";
  using repo = new Sandbox({ ...SHOP, "b.acdsl": unloaded });
  await using server = await serveConsole(repo);
  const { taxonomy, coverage, problems } = await server.ask("context");
  assert.match(problems[0], /^b.acdsl:1: /);
  assert.deepEqual(taxonomy.members.filter((one) => !one.registered).map(({ name }) => name), [
    "WEB",
  ]);
  assert.deepEqual(coverage.entries.map(({ citedBy }) => citedBy), [[LOG], []]);
  assert.deepEqual(coverage.dangling, [{ id: "FACT-API-009", citedBy: [LOG] }]);

  const seen = await scopeEdit(server, "OLD");
  for (
    const [name, kind, citer] of [["API", "scope", /ACDSL-API-002/], ["LOG", "topic", /LOG-001/], [
      "SQL",
      "scope",
      /FACT-SQL-001/,
    ], ["OLD", "scope", /OLD-001/]]
  ) {
    await server.refuses(409, citer, "scopes/delete", { ...seen, name, kind });
  }
  await server.refuses(404, /no scope/, "scopes/delete", { ...seen, name: "NONE" });
  await server.refuses(409, /already/, "scopes/add", { ...seen, description: "" });
  await server.refuses(422, /capital/, "scopes/add", { ...seen, name: "x", description: "" });

  for (
    const text of [
      SHOP[ASPECTS],
      '\ufeff{ // ours\r\n  "aspects": [\r\n    {"name": "A"},\r\n  ]\r\n}',
    ]
  ) {
    const before = snapshot(repo.write({ [ASPECTS]: text }).root);
    await server.ask("scopes/add", await scopeEdit(server, "NEW", { description: 'a "b"' }));
    const { members } = (await server.ask("context")).taxonomy;
    assert.equal(members.find(({ name }) => name === "NEW").description, 'a "b"');
    await server.ask("scopes/delete", await scopeEdit(server, "NEW"));
    assert.deepEqual(snapshot(repo.root), before);
  }
  repo.write({ context: null });
  await server.ask("scopes/add", await scopeEdit(server, "WEB", { description: "" }));
  assert.deepEqual(JSON.parse(repo.read(ASPECTS)), [{ name: "WEB", scope: "", class: "scope" }]);
});

Deno.test("it shows what the hook says, and only this repository's runs and blocks", async () => {
  using repo = new Sandbox(SHOP).commit();
  using other = new Sandbox(SHOP);
  other.env.HOME = repo.home;
  await using server = await serveConsole(repo);
  const { text, gateOnly } = await server.ask("preview?path=src/a");
  assert.deepEqual([text, gateOnly], [(await new Agent(repo).read("src/a")).context, [
    "ACDSL-API-002",
  ]]);

  for (const each of [repo, other]) {
    await each.write({ "src/a": "bad" }).acdsl("check");
    await new Agent(each).shell("git push --force origin main");
  }
  const entries = async (view) => (await server.ask(`log?view=${view}`)).items;
  assert.deepEqual((await entries("runs")).map(({ rules: [{ id, places }] }) => [id, places]), [
    [LOG, ["src/a:1"]],
  ]);
  const log = `${repo.state}/guard.jsonl`;
  repo.write({ [log]: `${repo.read(log)}null\n{"ts":\n` });
  assert.deepEqual((await entries("stopped")).map(({ rules }) => rules[0].id), ["no-force-push"]);
  assert.deepEqual(await entries("guard"), []);
});

Deno.test("only a person parks hooks; a parked group rests, and status says so", {
  ignore: Deno.build.os !== "linux" || !installed("script"),
}, async () => {
  using repo = machine(SHOP).commit();
  using other = new Sandbox(SHOP);
  other.env.HOME = repo.home;
  await using server = await serveConsole(repo);
  await using byHand = await serveConsoleByHand(repo);
  const request = (group, parked) => ({ agent: "claude", group, parked });
  await server.refuses(403, /Only a person/, "hooks/park", request("tools", true));
  await server.refuses(422, /nobody/, "hooks/park", {
    ...request("tools", false),
    agent: "nobody",
  });

  const working = async (place) => {
    const agent = new Agent(place.write({ "src/a": "" }));
    await agent.prompt("Go");
    const [read, write] = [await agent.read("src/a"), await agent.mayWrite("src/a", "bad")];
    place.write({ "src/a": "bad" });
    const said = { delivery: read.context, tools: write.block, stop: (await agent.stop()).block };
    return Object.keys(said).filter((group) => said[group]);
  };
  const groups = ["delivery", "tools", "stop"];
  for (const group of groups) {
    await byHand.ask("hooks/park", request(group, true));
    assert.deepEqual(await working(repo), groups.filter((one) => one !== group));
    expectRun(
      await repo.acdsl("status"),
      0,
      /Claude Code: parked/,
      new RegExp(`parked +${group} `),
    );
    if (group === "tools") {
      assert.deepEqual(await working(other), groups);
      expectRun(await repo.acdsl("doctor"), 1, /parked here: tools/);
    }
    await server.ask("hooks/park", request(group, false));
  }
  assert.doesNotMatch((await repo.acdsl("status")).stdout, /parked/);

  for (const group of groups) await byHand.ask("hooks/park", request(group, true));
  repo.write({ [`${repo.state}/team/organization.yml`]: "locked: [no-secrets]" });
  assert.deepEqual(await working(repo), ["tools", "stop"]);
  await byHand.refuses(403, /organization's policy/, "hooks/park", request("tools", true));
});

Deno.test("the sample touches nothing of the user's, and leaves nothing behind", async () => {
  using repo = new Sandbox({ ...SHOP, "../tmp/.keep": "" });
  const before = snapshot(repo.base);
  const env = {
    TMPDIR: `${repo.base}/tmp`,
    ACDSL_HOME: `${repo.home}/state`,
    ACDSL_VERDICTS_PATH: `${repo.home}/verdicts.jsonl`,
    CODEX_HOME: `${repo.home}/codex`,
  };
  {
    await using server = await serveConsole(repo, ["--sample"], env);
    const { candidates } = await server.ask("ablation");
    assert.deepEqual(candidates.map(({ action }) => action), ["evict", "reproject"]);
    const lines = jsonLines(await (await server.send("fixtures", { rule: LOG })).text());
    assert.deepEqual(lines.map(({ item, done }) => done ?? item.status), ["proven", true]);
    assert.equal((await server.ask("hooks")).agents[0].protection, "protected");
    await server.ask("hooks/park", { agent: "claude", group: "tools", parked: true });

    const sync = { target: "billing", dest: "../billing", task: false, dryRun: true };
    await server.refuses(403, /own target/, "sync", { ...sync, dest: repo.root, dryRun: false });
    const { rules } = await server.ask("sync", sync);
    assert.deepEqual(rules.map(({ status }) => status), [
      "shipped",
      "shipped",
      "shipped",
      "skipped",
    ]);
  }
  assert.deepEqual(snapshot(repo.base), before);
});

Deno.test("opening the page runs a repository's code only while it is trusted", async () => {
  const script = "#!/bin/sh\ntouch ../ran\necho 'a:1: found'\nexit 1\n";
  using repo = new Sandbox({
    ...SHOP,
    ...config([SHOP[RULES], rule("A-1", "own", { anchor: "^src/" })], {
      own: { argv: ["./own.sh"] },
    }),
    "own.sh": script,
    "acdsl/testdata/A-1/fail/a": "",
  });
  const lines = simulate({ seed: 1, changes: 5, rate: 0, ids: ["A-1", LOG], repo: repo.root });
  repo.write({
    [`${repo.state}/verdicts.jsonl`]: [...lines].map((line) => `${JSON.stringify(line)}\n`).join(
      "",
    ),
  });
  await using server = await serveConsole(repo, ["--chances", "5"]);
  const open = async () => {
    const { candidates, withheld } = await server.ask("ablation");
    return { ids: candidates.map(({ id }) => id), reason: withheld[0]?.reason };
  };
  const untrusted = await open();
  assert.deepEqual(untrusted.ids, [LOG]);
  assert.match(untrusted.reason, /fixtures are not run, since this repository is not trusted/);

  expectRun(await repo.acdsl("trust"), 0);
  repo.write({ "own.sh": `${script}# changed\n` });
  assert.match((await open()).reason, /trust lapsed when own.sh changed/);
  assert.ok(!repo.exists("../ran"));

  repo.write({ "own.sh": script });
  assert.deepEqual((await open()).ids, ["A-1", LOG]);
  assert.ok(repo.exists("../ran"));
});

Deno.test("the fixtures button proves custom rules too", async () => {
  const custom = (id, fail) =>
    `import { defineRule } from "acdsl";
    export default defineRule({
      id: "${id}", on: "shell", severity: "error", why: "No",
      check: ({ command }) => command === "yarn" ? [{ message: "yarn" }] : [],
      examples: { fail: ["${fail}"], pass: ["ls"] },
    });`;
  using repo = new Sandbox({
    "acdsl/guard/a.ts": custom("right", "yarn"),
    "acdsl/guard/b.ts": custom("wrong", "npm"),
    "acdsl/registry.json": "{}",
  });
  await using server = await serveConsole(repo);
  const lines = jsonLines(await (await server.send("fixtures", {})).text());
  // The rules are proven side by side, so either result may come first.
  if (lines[0].item.id === "wrong") lines.unshift(...lines.splice(1, 1));
  assert.deepEqual(
    lines.map(({ item, done }) => done ?? `${item.id} ${item.status}`),
    ["right proven", "wrong broken", true],
  );
  assert.match(lines[1].item.messages[0], /b\.ts.*the example "npm"/);
});

Deno.test("an imported rule's hash or words are no scope, and a class may be typed loosely", async () => {
  const imported = { "anchor": ".", "imported-from": "CLAUDE.md" };
  using repo = new Sandbox({
    ...config([
      rule("IMPORT-YFQRZMO", "prose", { anchor: "." }),
      ...["NO-VAR-001", "ACDSL-API-001"].map((id) => rule(id, "prose", imported)),
      rule("NO-NPM-001", "unknown", imported),
    ]),
    [ASPECTS]: '[{"name": " API", "class": "Scope "}]',
  });
  await using server = await serveConsole(repo);
  const { members } = (await server.ask("context")).taxonomy;
  assert.deepEqual(members.map(({ name, registered }) => [name, registered]), [["API", true]]);
  assert.deepEqual(members[0].citedBy, ["ACDSL-API-001"]);
});

Deno.test("a dispatch that was refused in a worktree is listed once that is gone", async () => {
  using repo = new Sandbox(SHOP).commit();
  const tree = `${repo.base}/tree`;
  repo.git("worktree", "add", "--quiet", tree);
  expectRun(await repo.acdsl("dispatch", "-", "--", "true", { stdin: "Fix it", cwd: tree }), 1);
  repo.git("worktree", "remove", tree);
  await using server = await serveConsole(repo);
  const { items } = await server.ask("log?view=dispatches");
  assert.deepEqual(items.map(({ outcome, worktree }) => [outcome, worktree]), [["refused", tree]]);
});
