import { parse } from "yaml";
import { assert } from "../../support/assert.ts";
import { config, expectRun, rule, Sandbox } from "../../support/sandbox.ts";

const ALL = ["agents", "claude", "cursor", "copilot"];
const TS = rule("TS-1", "prose", { anchor: "^src/.*\\.ts$", why: "Keep it small" });
const OTHER = rule("TS-1", "prose", { anchor: "^src/.*\\.ts$", why: "Keep it short" });

function written(repo, folder) {
  return [...Deno.readDirSync(repo.path(folder))].map(({ name }) => `${folder}/${name}`).sort();
}

Deno.test("export writes each tool's format, notices drift, and takes back what it wrote", async () => {
  const hidden = [
    rule("GATE-1", "forbid-phrase", { anchor: ".", pattern: "x", projected: "false" }),
    rule("PARKED-1", "prose", { anchor: ".", reach: "none" }),
  ];
  using repo = new Sandbox().commit({
    ...config([TS, ...hidden]),
    "src/a.ts": "",
    ".cursor/rules/acdsl-mine.mdc": "Mine",
  });
  expectRun(await repo.acdsl("export", "--check", ...ALL), 1, /AGENTS.md: missing/);
  assert.equal(repo.git("status", "--porcelain"), "");
  expectRun(await repo.acdsl("export", ...ALL), 0);

  const texts = [".claude/rules", ".cursor/rules", ".github/instructions"].map((folder) =>
    repo.read(written(repo, folder).at(-1))
  );
  assert.deepEqual(texts.map((text) => text.split("---\n")[1]), [
    'paths:\n  - "src/**/*.ts"\n',
    "globs: src/**/*.ts\nalwaysApply: false\n",
    'applyTo: "src/**/*.ts"\n',
  ]);
  for (const text of [...texts, repo.read("AGENTS.md")]) {
    assert.deepEqual(text.match(/^- \[.*/gm), ["- [TS-1] Keep it small"]);
  }
  expectRun(await repo.acdsl("export", "--check"), 0);
  expectRun(await repo.acdsl("import", "--all"), 0, /acdsl: 0 new rule/);

  repo.write(config(rule("TS-1", "prose", { anchor: "^src/" })));
  expectRun(await repo.acdsl("export", "--check"), 1, /stale/, /unneeded/);
  expectRun(await repo.acdsl("export"), 0);
  assert.equal(written(repo, ".claude/rules").length, 1);
  expectRun(await repo.acdsl("export", "--remove"), 0);
  assert.equal(repo.git("status", "--porcelain"), " M acdsl/rules.acdsl\n");
});

Deno.test("an anchor that globs cannot say is stated in the text, and reported", async () => {
  using repo = new Sandbox({
    ...config(rule("SQL-1", "prose", { anchor: "^db/\\d+\\.sql$", "anchor-not": "^db/0" })),
    "db/1.sql": "",
    "db/seed.sql": "",
  });
  expectRun(await repo.acdsl("export", "cursor"), 0, /SQL-1.*db\/\*\*\/\*\.sql \(1 more file/);
  assert.match(
    repo.read(written(repo, ".cursor/rules")[0]),
    /expression `\^db\/\\d\+\\\.sql\$`, except those that match `db\/0\*`/,
  );
});

Deno.test("a person's bytes survive around the block, through a symlink too", async () => {
  for (
    const mine of [
      "\ufeff# Mine\r\n\r\nText\r\n",
      "No last newline",
      "```\n<!-- acdsl export: end -->\n```\n",
    ]
  ) {
    using repo = new Sandbox({ ...config(TS), "CLAUDE.md": mine });
    Deno.symlinkSync("CLAUDE.md", repo.path("AGENTS.md"));
    expectRun(await repo.acdsl("export", "agents"), 0);
    assert.ok(repo.read("CLAUDE.md").startsWith(mine));
    assert.equal(/[^\r]\n/.test(repo.read("CLAUDE.md")), !mine.includes("\r"));
    expectRun(await repo.acdsl("export", "--remove"), 0);
    assert.equal(repo.read("CLAUDE.md"), mine);
    assert.ok(Deno.lstatSync(repo.path("AGENTS.md")).isSymlink);
  }
});

Deno.test("export writes nothing where it might cost a person's text", async () => {
  using repo = new Sandbox(config(TS));
  await repo.acdsl("export", "agents", "cursor");
  const [own] = written(repo, ".cursor/rules");
  const good = { "AGENTS.md": repo.read("AGENTS.md"), [own]: repo.read(own), ...config(OTHER) };
  for (
    const [path, text, message] of [
      ["AGENTS.md", good["AGENTS.md"].replace(/<!--.*end -->/, "Mine"), /AGENTS.md:1: .*damaged/],
      ["AGENTS.md", good["AGENTS.md"].repeat(2), /damaged/],
      ["AGENTS.md", "```\nopen", /code fence/],
      [own, "Mine", /did not write this file/],
      [own, `${good[own]}Mine\n`, /edited/],
      ["acdsl/rules.acdsl", "//acdsl:TS-1 prose", /does not load/],
      ["AGENTS.md", good["AGENTS.md"].replace("small", "small\n- Mine"), /edited/],
    ]
  ) {
    repo.commit({ ...good, [path]: text });
    expectRun(await repo.acdsl("export", "agents", "cursor"), 2, message);
    assert.equal(repo.git("status", "--porcelain"), "");
  }
  expectRun(await repo.acdsl("export", "--force"), 0);

  repo.write({ "AGENTS.md": null, "../outside.md": "Mine" });
  Deno.symlinkSync("../outside.md", repo.path("AGENTS.md"));
  expectRun(await repo.acdsl("export", "agents"), 2, /out of the work tree/);
  assert.equal(repo.read("../outside.md"), "Mine");
});

Deno.test("no why or anchor breaks out of its place", async () => {
  const why = "a --> <!-- acdsl export: end -->\u2028--- ``` @notes.md `@kept`";
  using repo = new Sandbox(config(rule("ODD-1", "prose", { anchor: '^a", #b: ---\\n`/x$', why })));
  expectRun(await repo.acdsl("export", ...ALL), 0);
  for (const folder of [".claude/rules", ".cursor/rules", ".github/instructions"]) {
    const text = repo.read(written(repo, folder)[0]);
    assert.equal(text.match(/<!--/g).length, 2);
    assert.match(text, / \\@notes\.md `@kept`$/m);
    assert.match(String(Object.values(parse(text.split("---")[1]))[0]), /^a[^",#]*\/x/);
  }
  expectRun(await repo.acdsl("export", "--check"), 0);
});

Deno.test("what a person adds to an exported file's frontmatter is not overwritten", async () => {
  using repo = new Sandbox({ ...config(rule("A-1", "prose", { anchor: "^src/" })), "src/a": "" });
  await repo.acdsl("export", "cursor");
  const path = `.cursor/rules/${[...Deno.readDirSync(repo.path(".cursor/rules"))][0].name}`;
  const theirs = repo.read(path).replace("---\n", "---\nowner: Ask the web team\n");
  repo.write({ [path]: theirs });
  expectRun(await repo.acdsl("export"), 2, /Someone has edited/);
  assert.equal(repo.read(path), theirs);
});

Deno.test("export spares a tool what its own file holds, and says what Codex will not see", async () => {
  const imported = { anchor: ".*", why: "Name things well", "imported-from": "docs/style.md" };
  using repo = new Sandbox().commit({
    ...config([
      rule("A-1", "prose", imported),
      rule("RUN-1", "forbid-command", { command: "npm", why: "Use pnpm" }),
    ]),
    "CLAUDE.md": "@docs/style.md\n",
    "docs/style.md": "- Name things well\n",
    "AGENTS.md": "Notes of our own.\n\n".repeat(2000),
  });
  const cut = /Codex cuts AGENTS.md at 32 KiB/;
  expectRun(await repo.acdsl("export", "agents", "claude"), 0, cut, /1 rule.* left out for claude/);
  const [own, ...others] = written(repo, ".claude/rules").map((path) => repo.read(path));
  assert.match(own, /^<!--.*\n\nFor all work in this repository:\n\n- \[RUN-1\] Use pnpm\n\n<!--/);
  assert.deepEqual(others, []);
  assert.match(repo.read("AGENTS.md"), /RUN-1[^]*\[A-1\] Name things well/);
  expectRun(await repo.acdsl("export", "--check"), 0, cut);
  expectRun(await repo.write({ "docs/style.md": "" }).acdsl("export", "--check"), 1, /missing/);
});
