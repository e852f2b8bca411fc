import { strToU8, zipSync } from "fflate";
import { encodeFeed } from "../../../src/feeds/format.ts";
import { refreshFeeds } from "../../../src/team/client/feeds.ts";
import { Agent, citedRules } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { expectRun, jsonLines, Sandbox } from "../../support/sandbox.ts";
import { event, startTeamServer } from "../../support/team_server.ts";

const CRITICAL_3 = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H";
const HIGH_3 = "CVSS:3.0/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H";
/** Its base score is 9.3, which the threat metric would lower. */
const CRITICAL_4 = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N/E:U";

function advisory(id, name, events, { ecosystem = "npm", affected, score, ...more } = {}) {
  return {
    id,
    modified: "2026-01-01T00:00:00Z",
    severity: score && [{ type: "CVSS_V3", score }],
    affected: [{ package: { ecosystem, name }, ranges: [{ type: "SEMVER", events }], ...affected }],
    ...more,
  };
}

const before = (fixed) => [{ introduced: "0" }, { fixed }];
const ALWAYS = [{ introduced: "0" }];

/** Writes a source outside the repository, and gives its path. */
function source(repo, name, content) {
  const isRaw = typeof content === "string" || content instanceof Uint8Array;
  repo.write({ [`../${name}`]: isRaw ? content : JSON.stringify(content, null, 2) });
  return `../${name}`;
}

async function importInto(repo, kind, content, ...flags) {
  const path = source(repo, kind === "osv" ? "osv.json" : `${kind}.txt`, content);
  expectRun(await repo.acdsl("feeds", "import", kind, path, ...flags), 0);
}

function rulesIn(text = "") {
  return citedRules(text);
}

/** The rules that object to each command, in sessions of their own so that none is quieted. */
async function judged(repo, ...commands) {
  const answers = await Promise.all(commands.map((command) => new Agent(repo).shell(command)));
  return answers.map(({ block, context }) => rulesIn(block ?? context).join());
}

async function listed(repo) {
  const { stdout } = await repo.acdsl("feeds", "list", "--json");
  return jsonLines(stdout).map(({ origin, name, kind }) => `${origin} ${name} ${kind}`);
}

async function feedProblems(repo) {
  return (await repo.acdsl("doctor")).lines.filter((line) => /error:.*(?:feed|budget)/.test(line));
}

const [VULNERABLE, CRITICAL, COMPROMISED] = [
  "no-vulnerable-version-install",
  "no-nvd-critical-cve-install",
  "no-compromised-dependency",
];

Deno.test("a block names the advisory, its first fix, and the first version with every fix", async () => {
  using repo = new Sandbox();
  await importInto(repo, "osv", [
    advisory("ACME-1", "leaky", before("1.2.0"), { aliases: ["CVE-2026-1"], summary: "It leaks." }),
    advisory("OTHER-1", "leaky", before("1.2.0"), { aliases: ["CVE-2026-1"] }),
    advisory("ACME-2", "leaky", [{ introduced: "1.1.5" }, { fixed: "1.4.0" }]),
  ]);
  const { block } = await new Agent(repo).shell("npm install leaky@1.0.0");
  assert.deepEqual(block.replace(/ — .*/, "").split("\n").slice(1, 3), [
    `leaky@1.0.0 has a known vulnerability (ACME-1, CVE-2026-1): It leaks. It is first fixed in 1.2.0: [${VULNERABLE}] universal`,
    "  Instead: Use 1.4.0 or later",
  ]);

  const manifest =
    '{\n  "dependencies": {\n    "leaky-ok": "1.0.0",\n    "leaky": "1.3.0"\n  }\n}\n';
  const written = await new Agent(repo).mayWrite("package.json", manifest);
  assert.match(written.block, /package\.json:4: leaky@1\.3\.0 .*\(ACME-2\)/);
});

Deno.test("each package draws one finding, from the gravest rule that is on", async () => {
  using repo = new Sandbox().commit();
  const label = (details) => ({ database_specific: details });
  await importInto(repo, "osv", [
    advisory("A-1", "v3", before("2.0.0"), { score: CRITICAL_3 }),
    advisory("A-2", "v3", before("3.0.0")),
    advisory("A-3", "v4", before("2.0.0"), { score: CRITICAL_4 }),
    advisory("A-4", "labelled", before("2.0.0"), label({ severity: "CRITICAL" })),
    advisory("A-5", "high", before("2.0.0"), { score: HIGH_3 }),
    advisory("A-6", "malware", ALWAYS, label({ severity: "CRITICAL", cwe_ids: ["CWE-506"] })),
    advisory("A-7", "bounded", ALWAYS, {
      affected: label({ last_known_affected_version_range: "< 1.0.0" }),
    }),
  ]);
  const names = ["v3", "v4", "labelled", "high", "malware", "bounded"];
  assert.deepEqual(
    await judged(repo, ...names.map((name) => `npm i ${name}@1.0.0`)),
    [CRITICAL, CRITICAL, CRITICAL, VULNERABLE, COMPROMISED, ""],
  );

  repo.write({ "package.json": '{ "dependencies": { "v3": "1.0.0" } }\n' }).git("add", ".");
  const ci = await repo.acdsl("ci");
  expectRun(ci, 1, /package\.json:1: .*\[no-nvd-critical-cve-install\]/);
  assert.doesNotMatch(ci.stdout, new RegExp(VULNERABLE));

  repo.write({ [`${repo.state}/guard.yml`]: `rules:\n  ${CRITICAL}:\n    enabled: false\n` });
  assert.deepEqual(await judged(repo, "npm i v4@1.0.0"), [VULNERABLE]);
});

Deno.test("a Go advisory reaches the packages that it names, and ends where its database says", async () => {
  using repo = new Sandbox();
  const go = (id, name, events, ecosystem_specific) =>
    advisory(id, `example.com/${name}`, events, {
      ecosystem: "Go",
      affected: { ecosystem_specific },
    });
  const imports = ["http2", "v2"].map((name) => ({ path: `example.com/net/${name}` }));
  await importInto(repo, "osv", [
    go("GO-1", "net", ALWAYS, { imports }),
    go("GO-2", "app", ALWAYS, { custom_ranges: [{ type: "ECOSYSTEM", events: before("1.4.8") }] }),
  ]);
  const wanted = ["net/http2@v0.1.0", "net/v2@v2.0.0", "app@v1.4.7", "app@v1.4.8"];
  const { block } = await new Agent(repo).shell(
    `go get example.com/${wanted.join(" example.com/")}`,
  );
  assert.deepEqual(block.match(/(?<=^example\.com\/)\S+/gm), [wanted[0], wanted[2]]);
  assert.match(block, /Use v1\.4\.8 or later/);
});

Deno.test("npm's link to a workspace is not the malware that took its name", async () => {
  using repo = new Sandbox({ "packages/ui/package.json": "{}", "node_modules/.keep": "" });
  await importInto(repo, "osv", advisory("MAL-1", "ui", ALWAYS));
  assert.deepEqual(await judged(repo, "npm i ui -w app"), [COMPROMISED]);
  Deno.symlinkSync("../packages/ui", repo.path("node_modules/ui"));
  assert.deepEqual(await judged(repo, "npm i ui -w app"), [""]);
});

Deno.test("advisories come from folders, YAML and zips, and a withdrawal overrules a copy", async () => {
  using repo = new Sandbox();
  const json = (record) => strToU8(JSON.stringify(record));
  source(repo, "db/a/1.json", advisory("A-1", "recalled", before("2.0.0")));
  source(repo, "db/.github/x.json", "not read");
  source(
    repo,
    "db/a/2.yaml",
    [
      "id: PY-1",
      "affected:",
      "- package: { ecosystem: PyPI, name: Old_Tool }",
      "  versions: ['1.0']",
    ].join("\r\n"),
  );
  source(
    repo,
    "db/all.zip",
    zipSync({
      "A-1.json": json(advisory("A-1", "recalled", ALWAYS, { withdrawn: "2026-02-01T00:00:00Z" })),
      "A-2.json": json(advisory("A-2", "zipped", before("2.0.0"))),
      "D-1.json": json(advisory("D-1", "zlib", ALWAYS, { ecosystem: "Debian:12" })),
    }),
  );
  const run = await repo.acdsl("feeds", "import", "osv", "../db");
  expectRun(run, 0, /2 entries/, /1 withdrawn/, /1 of the ecosystem "Debian"/);
  assert.deepEqual(
    await judged(repo, "npm i recalled@1.0.0", "npm i zipped@1.0.0", "uv add old.tool==1.0.0"),
    ["", VULNERABLE, VULNERABLE],
  );

  const cut = source(repo, "cut.zip", Deno.readFileSync(repo.path("../db/all.zip")).slice(0, 200));
  expectRun(
    await repo.acdsl("feeds", "import", "osv", cut),
    2,
    /cut\.zip:1: error: The zip cannot/,
  );
  assert.deepEqual(await judged(repo, "npm i zipped@1.0.0"), [VULNERABLE]);
});

Deno.test("bad entries are reported by line, and the rest is imported", async () => {
  using repo = new Sandbox();
  const badRange = advisory("A-2", "odd", before("tomorrow"));
  const cases = [
    ["osv", "a.json", [advisory("A-1", "a", ALWAYS), badRange, { id: 3 }], [34, 50]],
    ["domains", "hosts", "ok.example\ncom\n@@||a.example^\nhttps://git.example/evil\n", [2, 3, 4]],
    ["urls", "urls.txt", "url\nhttps://ok.example/a\nsee https://a.example\n", [1, 3]],
    ["packages", "p.txt", "ok\nmaven:junit\nleft pad\npypi:a!=1\n", [2, 3, 4]],
    ["actions", "a.txt", "acme/ok\ncheckout\nacme/x@0e58ed8\n", [2, 3]],
    ["secrets", "s.txt", "ok_[a-z]{20}\n(?=x)\n.*\n", [2, 3]],
    ["secrets", "s.yml", "- name: Ok\n  pattern: ok_\\w{9}\n- name: A\n  patern: a_b\n", [4]],
  ];
  await Promise.all(cases.map(async ([kind, name, content, lines]) => {
    const run = await repo.acdsl(
      "feeds",
      "import",
      kind,
      source(repo, name, content),
      "-name",
      name,
    );
    expectRun(run, 1, /Imported the feed/);
    const places = [...run.stderr.matchAll(/^\.\.\/(.+): error/gm)].map(([, place]) => place);
    assert.deepEqual(places, lines.map((line) => `${name}:${line}`));
  }));
  const range = source(repo, "range.txt", "203.0.113.0/24\n");
  expectRun(await repo.acdsl("feeds", "import", "domains", range), 2, /is a range of addresses/);
  const budget = source(repo, "b.yml", "day: 5\nmonth: 1,000\n");
  expectRun(await repo.acdsl("feeds", "import", "budget", budget), 2, /b\.yml:2: .*"month"/);
  assert.equal((await listed(repo)).length, cases.length);
});

Deno.test("lists are read as people and public lists write them", async () => {
  using repo = new Sandbox();
  const saved = (...lines) => `\ufeff${lines.join("\r\n")}\r\n\r\n`;
  await importInto(
    repo,
    "domains",
    saved(
      "# Title",
      "127.0.0.1 localhost",
      "::1\tip6-localhost ip6-loopback",
      "0.0.0.0\tA.example b.example # ads",
      "! Adblock",
      "||c.example^",
      "*.d.example.",
      " - e[.]example",
      "address=/f.example/0.0.0.0",
      "ÜBER.example",
    ),
  );
  await importInto(repo, "urls", saved("hxxps://Files[.]example:443/Drop/*"));
  await importInto(
    repo,
    "packages",
    saved("LeftPad", "pkg:npm/%40acme/ui@1.0.0", "PyPI: Py_Tool == 2.0", '"two@1.0.0, 1.0.2",'),
  );
  const hosts = ["a", "b", "x.c", "d", "e", "f", "xn--ber-goa"].map((name) => `${name}.example`);
  const agent = new Agent(repo);
  const { context } = await agent.shell(`curl ${hosts.join(" ")} localhost`);
  assert.equal(rulesIn(context).length, hosts.length);
  assert.match(context, /b\.example is on the deny list domains: ads/);
  const fetched = await agent.before("WebFetch", { url: "https://files.example/Drop/a" });
  assert.deepEqual(rulesIn(fetched.block), ["no-malicious-url-fetch"]);

  const { block } = await agent.shell(
    "npm i leftpad @acme/ui@1.0.0 @acme/ui@1.0.1 two@1.0.2 two@1.0.1 && uv add py-tool==2",
  );
  assert.deepEqual(
    [...block.matchAll(/^(\S+) is on the deny list/gm)].map(([, spec]) => spec),
    ["leftpad", "@acme/ui@1.0.0", "two@1.0.2", "py-tool==2"],
  );
});

Deno.test("a secret that a feed's pattern finds is blocked or warned of, and never repeated", async () => {
  using repo = new Sandbox();
  const patterns = source(repo, "patterns.json", [
    { name: "Acme key", pattern: "acme_[0-9a-f]{32}" },
    { name: "Badge", pattern: "BADGE-\\d{6}", severity: "warning" },
  ]);
  expectRun(await repo.acdsl("feeds", "import", "secrets", patterns), 0);
  const random = crypto.randomUUID().replaceAll("-", "");
  const agent = new Agent(repo);
  const { block } = await agent.mayWrite("a.txt", `one\nacme_${random}\n`);
  assert.match(block, /a\.txt:2: .*"Acme key"/);
  assert.ok(!block.includes(random));

  repo.write({ [`${repo.state}/guard.yml`]: "recording: { enabled: true }\n" });
  assert.match((await agent.shell("badge BADGE-481516")).context, /"Badge"/);
  expectRun(await repo.acdsl("recordings", "show"), 0, /Bash \[text left out\]/);
});

Deno.test("feeds are replaced and removed by name, and only by a person", async () => {
  using repo = new Sandbox();
  await importInto(repo, "packages", "evil", "--name", "Mine");
  await importInto(repo, "domains", "evil.example", "--name", "mine");
  assert.deepEqual(await listed(repo), ["local mine domains"]);
  expectRun(await repo.acdsl("feeds", "remove", "mien"), 2, /Did you mean "mine"/);
  expectRun(await repo.acdsl("feeds", "import", "urls", "../domains.txt", "--name", "../a"), 2);
  expectRun(await repo.acdsl("feeds", "remove", "mine", { env: { CLAUDECODE: "1" } }), 2, /person/);
  expectRun(await repo.acdsl("feeds", "remove", "mine"), 0);
  assert.deepEqual(await listed(repo), []);
});

Deno.test("a damaged feed is a failure, and the others still judge", async () => {
  using repo = new Sandbox();
  await importInto(repo, "osv", advisory("A-1", "leaky", before("2.0.0")));
  await importInto(repo, "packages", "evil");
  Deno.truncateSync(`${repo.state}/feeds/local.osv.osv.feed`, 100);
  const { block, notice } = await new Agent(repo).shell("npm i leaky@1.0.0 evil");
  assert.deepEqual(rulesIn(block), [COMPROMISED, "ACDSL-FAILURE"]);
  assert.match(notice, /The feed osv cannot be read/);
  assert.deepEqual(await new Agent(repo).shell("npm test"), {});
  expectRun(await repo.acdsl("test", "npm i leaky@1.0.0"), 2, /The feed osv cannot be read/);
  expectRun(await repo.acdsl("feeds", "list"), 2, /The feed osv cannot be read/, /packages/);
  assert.match((await feedProblems(repo)).at(-1), /The feed osv cannot be read/);
});

Deno.test("doctor tells of a stale feed, and of a missing one only if it was asked for", async () => {
  using repo = new Sandbox();
  assert.deepEqual(await feedProblems(repo), []);
  await importInto(repo, "domains", "a.example");
  await importInto(repo, "osv", advisory("A-1", "a", ALWAYS), "--stale-after", "1ms");
  await importInto(repo, "budget", "day: 100");
  repo.write({
    "acdsl/guard.yml": "required: [no-malicious-url-fetch, no-blocked-domain-fetch]\n",
  });
  assert.deepEqual(await feedProblems(repo), [
    "acdsl: error: The feed osv is stale: it was imported 0 day(s) ago",
    "acdsl: error: The budget budget checks nothing, since only a team's server counts tokens",
    "acdsl/guard.yml:1: error: no-malicious-url-fetch checks nothing, since there is no feed of urls",
  ]);
});

Deno.test("a team's feeds reach its members by sync, and leave with the server's copy", async (t) => {
  await using server = await startTeamServer();
  using admin = new Sandbox();
  using member = new Sandbox();
  expectRun(await admin.acdsl("login", server.url, { stdin: server.adminKey }), 0);
  const upload = (repo, kind, text) =>
    repo.acdsl("team", "feeds", "import", kind, source(repo, kind, text));
  const copy = `${member.state}/feeds/team.packages.packages.feed`;

  await t.step("an admin uploads, and a member may not", async () => {
    expectRun(await upload(admin, "packages", "evil"), 0, /Imported the feed packages/);
    expectRun(await admin.acdsl("team", "feeds", "list"), 0, /^packages /m);
    await importInto(member, "packages", "mine");
    expectRun(await member.acdsl("login", server.url, { stdin: server.memberKey }), 0);
    expectRun(await upload(member, "packages", "other"), 2, /admin/);
    expectRun(await member.acdsl("sync"), 0, /feeds: 0 fetched, 1 unchanged/);
    assert.deepEqual(await judged(member, "npm i evil", "npm i mine"), [COMPROMISED, COMPROMISED]);
  });

  await t.step("a damaged copy is fetched again, and a missing one shows in doctor", async () => {
    Deno.truncateSync(copy, 20);
    expectRun(await member.acdsl("sync"), 0, /feeds: 1 fetched/);
    Deno.removeSync(copy);
    assert.match((await feedProblems(member)).join(), /The team's feed packages is missing/);
  });

  await t.step("the team's spending is held to its budget, until the period ends", async () => {
    expectRun(await upload(admin, "budget", "month: 1000"), 0);
    await server.send([event("usage", { tokens: 850 })]);
    expectRun(await member.acdsl("sync"), 0, /feeds: 2 fetched/);
    const afterCall = () => new Agent(member).after("Bash", { command: "ls" });
    assert.match((await afterCall()).context, /85% of its 1000 tokens for this month/);

    const record = `${member.state}/feeds/synced.json`;
    member.write({ [record]: member.read(record).replace(/"at":"\d+/, '"at":"2020') });
    assert.deepEqual(await afterCall(), {});
    assert.match((await feedProblems(member)).join(), /last synced \d+ days ago/);
  });

  await t.step("a feed that is not valid leaves the old copy in force", async () => {
    const { body } = await server.call("GET", "/v1/feeds/packages");
    const broken = strToU8(new TextDecoder().decode(body).replace("[{}]", '[{"to":"soon"}]'));
    await server.call("PUT", "/v1/feeds/packages", { key: server.adminKey, body: broken });
    const { code, stderr } = await member.acdsl("sync");
    assert.notEqual(code, 0);
    assert.match(stderr, /The feed packages .* line 2 is not valid/);
    assert.deepEqual(await judged(member, "npm i evil"), [COMPROMISED]);
    assert.match((await feedProblems(member)).join(), /last sync failed: The feed packages/);
  });

  await t.step("removal and logout keep the machine's own feeds", async () => {
    expectRun(await admin.acdsl("team", "feeds", "remove", "packages"), 0);
    expectRun(await member.acdsl("sync"), 0, /1 removed/);
    assert.deepEqual(await listed(member), ["local packages packages", "team budget budget"]);
    expectRun(await member.acdsl("feeds", "remove", "budget"), 2, /is the team's/);
    expectRun(await member.acdsl("logout"), 0);
    assert.deepEqual(await listed(member), ["local packages packages"]);
  });
});

Deno.test("bytes that do not have the listed digest are not installed", async () => {
  using repo = new Sandbox();
  const importedAt = new Date().toISOString();
  const client = {
    json: () => ({ feeds: [{ name: "a", sha256: "0".repeat(64) }], spent: {} }),
    bytes: () => encodeFeed({ kind: "urls", importedAt, entries: [{ address: "a.example" }] }),
  };
  await assert.rejects(refreshFeeds(client, repo.state), /does not have the digest/);
  assert.deepEqual(await listed(repo), []);
});
