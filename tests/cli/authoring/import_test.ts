import { assert } from "../../support/assert.ts";
import { Agent } from "../../support/agent.ts";
import { expectRun, jsonLines, PROJECT, Sandbox } from "../../support/sandbox.ts";

const FILE = "acdsl/imported.acdsl";

async function rulesOf(repo) {
  const { stdout } = await repo.acdsl("rules", "-json");
  return jsonLines(stdout).filter(({ anchor }) => anchor).map(({ anchor, why }) =>
    `${anchor} ${why}`
  ).sort();
}

Deno.test("each tool's files become rules for what that tool selects, and hooks deliver them", async () => {
  using repo = new Sandbox().commit({
    "AGENTS.md": "- Use plain words\n",
    "api/CLAUDE.md": "- Keep handlers thin\n",
    "api/a.py": "",
    "api/.cursor/rules/py.mdc": "---\nglobs: **/*.py\n---\n- Add type hints\n",
    ".claude/rules/src.md": '---\npaths:\n  - "src/**"\n---\n- Avoid globals\n',
    ".cursorrules": "You are an expert.\n\nPrefer small files.\nAvoid classes.\n",
    ".cursor/rules/top.mdc": "\ufeff---\r\nglobs: *.py\r\n---\r\n- Keep scripts short\r\n",
    ".cursor/rules/ask.mdc": "---\ndescription: Releases\nglobs:\n---\n- Never skip this\n",
    ".github/instructions/go.instructions.md": "---\napplyTo: '**/*.go'\n---\n- Wrap each error\n",
    ".github/instructions/none.instructions.md": "- Never skip this\n",
  });
  Deno.symlinkSync("AGENTS.md", repo.path("CLAUDE.md"));
  repo.commit();

  expectRun(await repo.acdsl("import", "--dry-run"), 0, /prose anchor="\\\.go\$" empty="ok"/);
  assert.equal(repo.git("status", "--porcelain"), "");
  expectRun(
    await repo.acdsl("import"),
    0,
    /8 new rule/,
    /ask.mdc stays behind: the agent chooses/,
    /none.instructions.md stays behind: it is manual/,
    /CLAUDE.md stays behind: it is a link to AGENTS.md/,
    /"\*\.py" selects nothing in subfolders/,
  );
  assert.equal(repo.git("status", "--porcelain"), "?? acdsl/\n");
  assert.deepEqual(await rulesOf(repo), [
    "(^|/)src(/|$) Avoid globals",
    ".* Avoid classes.",
    ".* Prefer small files.",
    ".* Use plain words",
    "\\.go$ Wrap each error",
    "^[^/]*\\.py$ Keep scripts short",
    "^api/ Keep handlers thin",
    "^api/.*\\.py$ Add type hints",
  ]);
  assert.deepEqual(await repo.findings(), []);
  const stdin = {
    hook_event_name: "PostToolUse",
    tool_name: "Read",
    cwd: repo.root,
    session_id: "s",
    tool_input: { file_path: repo.path("api/a.py") },
  };
  expectRun(await repo.acdsl("hook", "read", { stdin }), 0, /Add type hints/);
});

const PLAIN = `# Shop

## Rules

- Never use \`console.log\`
- Use pnpm, not npm
- Run \`make lint\` before committing
- In \`src/\`, keep modules small
- Name things for what they do

## Commits

- Never commit to main
`;
const SOURCES = { "src/a.ts": "console.log(1);\n", "src/b.ts": "", "docs/a.md": "" };

function gatesIn(repo) {
  return repo.read(FILE).match(/(?<=^\/\/acdsl:)(?!IMPORT-)\S+/gm) ?? [];
}

Deno.test("plain instructions become gates that hold, and the first check is green", async () => {
  using repo = new Sandbox().commit({ ...SOURCES, "CLAUDE.md": PLAIN });
  expectRun(await repo.acdsl("init"), 0, /acdsl import/);
  expectRun(
    await repo.acdsl("import"),
    0,
    /CLAUDE.md:5 +Never use `console.log`\n +NO-CONSOLE-LOG-001 forbid-phrase/,
    /1 old violation\(s\) go in the baseline: src\/a.ts:1/,
    /2 prose rule\(s\) are told and not checked, 1 of them for only some files/,
    /4 gate\(s\), 2 prose/,
  );
  assert.match(repo.read(FILE), /why="Use pnpm, not npm" imported-from="CLAUDE.md#/);
  expectRun(await repo.acdsl("check"), 0);
  expectRun(await repo.acdsl("fixtures", "--strict"), 0);

  const agent = new Agent(repo);
  assert.match((await agent.mayWrite("src/b.ts", "console.log(2);\n")).block, /NO-CONSOLE-LOG-001/);
  assert.equal((await agent.mayWrite("src/b.ts", "// console.log(2)\n")).block, undefined);
  assert.match((await agent.shell("npm i")).block, /Use pnpm, not npm/);
  assert.doesNotMatch(
    (await agent.read("src/b.ts")).context ?? "",
    /keep modules small|NO-CONSOLE/,
  );

  repo.commit();
  expectRun(await repo.acdsl("import"), 0, /0 new rule/, /Nothing was written/);
  expectRun(await repo.acdsl("import", "--check"), 0);
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("a rule that the code breaks widely stays prose, and the report shows where", async () => {
  const files = Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.ts`, "eval(x);\n"]));
  using repo = new Sandbox({ ...files, "CLAUDE.md": "- Never use `eval`\n" });
  expectRun(await repo.acdsl("import"), 0, /breaks it 3 times in 3 file\(s\): a.ts:1, b.ts:1/);
  assert.match(repo.read(FILE), / prose /);
  assert.ok(!repo.exists("acdsl/testdata") && !repo.exists("acdsl/baseline.jsonl"));

  repo.write({ "a.ts": "", "b.ts": "" });
  expectRun(await repo.acdsl("import", "--check"), 0);
  expectRun(await repo.acdsl("import"), 0, /It replaces IMPORT-/);
  assert.doesNotMatch(repo.read(FILE), / prose /);
});

Deno.test("reworded text rewrites its rule in place, and a changed line is left alone", async () => {
  using repo = new Sandbox({ ...SOURCES, "CLAUDE.md": PLAIN });
  await repo.acdsl("import");
  const edited = repo.read(FILE).replace('command="npm"', 'command="npm, bun"')
    .replace(/^.*RUN-MAKE-LINT/m, "# $&").replaceAll("\n", "\r\n");
  repo.write({ [FILE]: edited });
  expectRun(await repo.acdsl("import"), 0, /Nothing was written/);

  repo.write({
    "CLAUDE.md": PLAIN.replace("`console.log`", "`console.log` anywhere").replace(
      "they do",
      "they do now",
    )
      .replace("not npm", "never npm").replace("- Never commit to main\n", ""),
  });
  expectRun(
    await repo.acdsl("import", "--check"),
    1,
    /CLAUDE.md:5: reworded/,
    /the text of NOT-ON-MAIN-001 is no longer in CLAUDE.md/,
  );
  assert.equal(repo.read(FILE), edited);
  expectRun(await repo.acdsl("import"), 0, /2 earlier rule\(s\) have lost their source text/);
  const text = repo.read(FILE);
  assert.match(text, /NO-CONSOLE-LOG-001 .*anywhere.*\r\n.*NO-NPM-001 .*npm, bun/);
  assert.deepEqual(text.match(/they do[^"]*/g), ["they do now"]);
  assert.ok(gatesIn(repo).includes("NOT-ON-MAIN-001"));
  assert.doesNotMatch(text, /[^\r]\n/);
  assert.deepEqual(await repo.findings(), []);
});

Deno.test("a changed limit replaces its gate, with its fixtures", async () => {
  using repo = new Sandbox({ ...SOURCES, "CLAUDE.md": "- Keep source files under 100 lines\n" });
  await repo.acdsl("import");
  repo.write({ "CLAUDE.md": "- Keep source files under 200 lines\n" });
  expectRun(await repo.acdsl("import"), 0, /It replaces FILE-LENGTH-001/);
  assert.deepEqual(gatesIn(repo), ["FILE-LENGTH-002"]);
  assert.ok(!repo.exists("acdsl/testdata/FILE-LENGTH-001"));
  expectRun(await repo.acdsl("fixtures", "--strict"), 0);
});

Deno.test("the rules of a 0.1.0 import are upgraded in place, unless they were edited", async () => {
  const old = Deno.readTextFileSync(`${PROJECT}/fixtures/imports/d344155.acdsl.fixture`)
    .replace(/anchor="\.\*"(?=.*`var`)/, 'anchor="^a"');
  const items = [
    "Never use `eval`",
    "Keep handlers thin",
    "Never run `npm publish`",
    "Never use `var`",
  ];
  using repo = new Sandbox({
    [FILE]: old,
    "a.ts": "",
    "CLAUDE.md": items.map((one) => `- ${one}\n`).join(""),
  });
  expectRun(await repo.acdsl("import", "--check"), 0);
  expectRun(await repo.acdsl("import"), 0, /2 gate\(s\), 1 prose/);
  const [before, after] = [old, repo.read(FILE)].map((text) => text.split("\n").slice(5));
  assert.match(after[0], /NO-EVAL-001 forbid-phrase/);
  assert.match(after[1], /IMPORT-7L3C4PO prose .*imported-from/);
  assert.match(after[2], /NO-NPM-PUBLISH-001 forbid-command/);
  assert.deepEqual(after.slice(3), before.slice(3));
});

Deno.test("--move takes out gates and path rules, and leaves every other byte", async () => {
  const typed = `\ufeff${PLAIN}- Never force-push\n  - It loses work\n`.replaceAll("\n", "\r\n");
  using repo = new Sandbox().commit({ ...SOURCES, "CLAUDE.md": typed });
  repo.write({ "CLAUDE.md": `${typed}More` });
  expectRun(await repo.acdsl("import", "--move"), 2, /uncommitted changes in CLAUDE.md/);
  assert.ok(!repo.exists("acdsl"));

  repo.write({ "CLAUDE.md": typed });
  const { savings } = jsonLines((await repo.acdsl("import", "--json")).stdout).at(-1);
  const claude = savings.find(({ client }) => client === "claude");
  assert.deepEqual(claude.imported, { start: claude.before, firstRead: 0 });
  expectRun(await repo.acdsl("import", "--move", "--dry-run"), 0, /^-- Use pnpm, not npm$/m);
  assert.equal(repo.read("CLAUDE.md"), typed);

  expectRun(
    await repo.acdsl("import", "--move"),
    0,
    /@@ -5,4 \+4,0 @@/,
    /lose the moved text: claude/,
  );
  const kept = typed.replace(/^- (Never use|Use pnpm|Run|In|Never commit).*\r\n/gm, "");
  assert.deepEqual(Deno.readFileSync(repo.path("CLAUDE.md")), new TextEncoder().encode(kept));
  const agent = new Agent(repo);
  assert.match((await agent.start()).context, /Use pnpm, not npm/);
  assert.match(
    (await agent.read("src/b.ts")).context,
    /keep modules small[^]*console.log[^]*to main[^]*make lint/,
  );

  repo.commit();
  expectRun(await repo.acdsl("import", "--check"), 0);
  expectRun(await repo.acdsl("import", "--move"), 0, /Nothing was written/);
});

Deno.test("a document that the instructions point to gives gates, and is not moved", async () => {
  using repo = new Sandbox().commit({
    ...SOURCES,
    "CLAUDE.md": "Follow the rules in `docs/style.md`.\n",
    "docs/style.md": "- Never use `eval`\n- Keep things tidy\n",
    "docs/other.md": "- Keep things short\n",
  });
  expectRun(await repo.acdsl("import", "--move"), 0, /docs\/style.md:1/);
  assert.doesNotMatch(repo.read(FILE), /tidy/);
  assert.match(repo.read("docs/style.md"), /eval/);

  await repo.acdsl("import", "docs/other.md");
  expectRun(await repo.acdsl("import", "--check"), 0);
  repo.write({ "docs/other.md": "- Keep things short\n- Use plain words\n" });
  expectRun(await repo.acdsl("import", "--check"), 1, /docs\/other.md:2: not imported/);
});

Deno.test("what cannot be imported is named, and the rest is imported", async () => {
  const secret = ["ghp", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"].join("_");
  using repo = new Sandbox({
    ".gitignore": "CLAUDE.md\n",
    "CLAUDE.md": "- Use my own\n",
    "AGENTS.md": `- Always log in with ${secret}\n- Fehler nie verschlucken\n`,
    ".cursor/rules/open.mdc": "---\nglobs: *.ts\n- Use it well\n",
  });
  const run = await repo.acdsl("import", "--all");
  expectRun(run, 2, /open.mdc:1: .*never closed/, /git ignores it/, /hold a secret/);
  assert.ok(!(run.stdout + repo.read(FILE)).includes(secret));
  assert.deepEqual(await rulesOf(repo), [".* Fehler nie verschlucken"]);
  expectRun(await repo.acdsl("import", "AGENTS.md"), 0, /from 1 file/);
  expectRun(await repo.acdsl("import", "nope.md"), 2, /nope.md holds no instructions/);
});

Deno.test("--move leaves text that other text needs", async () => {
  const kept =
    "- Never use `eval`. See @docs/a.md\n\n> - Never force-push\n>   - It loses work\n\n" +
    "Never use `debugger`.\n\n```ts\ndebugger;\n```\n\n@README.md\n";
  using repo = new Sandbox().commit({
    ...SOURCES,
    ".gitignore": "acdsl/\n",
    "CLAUDE.md": `- Never use npm\n${kept}`,
    "README.md": "- Never use `var`\n",
  });
  expectRun(await repo.acdsl("import", "--move"), 2, /git ignores acdsl\/imported.acdsl/);
  repo.commit({ ".gitignore": "" });
  expectRun(await repo.acdsl("import", "--move"), 0);
  assert.equal(repo.read("CLAUDE.md"), kept);
  assert.match(repo.read("README.md"), /var/);
});

Deno.test("--move leaves no lead-in without its items", async () => {
  const kept = "\nTests go anywhere.\n\nWe ship daily. Never:\n\n- use `var`\n\nDocs go anywhere.";
  using repo = new Sandbox().commit({
    ...SOURCES,
    "CLAUDE.md": `**Never:**\n- run \`npm publish\`\n- use \`eval\`\n${kept}`,
  });
  expectRun(await repo.acdsl("import", "--move"), 0, /3 gate/);
  assert.equal(repo.read("CLAUDE.md"), kept.trimStart());
  expectRun(await repo.acdsl("import", "--check"), 0);
});

Deno.test("--move leaves no empty section or table, and no procedure with a step missing", async () => {
  const top = "# Shop\n\nSee [the bans](#bans).\n\n";
  const python = "## Python\n\n### Names\n\n- Short ones for loops\n\n" +
    "| Kind | Indent |\n| --- | --- |\n| Block | Four spaces |\n\n---\n\n";
  const table = "| Rule | Why |\n| --- | --- |\n| Never use `eval` | It is unsafe |\n\n";
  const steps = "## Steps\n\n1. Think first\n2. Run `make lint` before committing\n";
  using repo = new Sandbox().commit({
    ...SOURCES,
    "a.py": "",
    "CLAUDE.md": `${top}${python}## Bans\n\n${table}${steps}`.replaceAll("\n", "\r\n"),
  });
  expectRun(await repo.acdsl("import", "--move"), 0, /^@@ -5,\d+ \+4,0 @@ told for \\\.py\$$/m);
  assert.equal(repo.read("CLAUDE.md"), `${top}## Bans\n\n${steps}`.replaceAll("\n", "\r\n"));
  const { context } = await new Agent(repo).read("a.py");
  assert.match(context, /Python > Names: Short ones for loops/);
  assert.match(context, /Kind: Block. Indent: Four spaces/);
  expectRun(await repo.acdsl("import", "--check"), 0);
});

Deno.test("a folder's document stays whole, and --move takes it out of each request", async () => {
  const notes = "# db: storage\n\nIt has a pool.\n\n- Keep queries short\n- Avoid SQL elsewhere\n";
  const other = "# Voice\n\n- Keep it plain\n";
  using repo = new Sandbox().commit({
    ...SOURCES,
    "src/db/pool.ts": "",
    "src/db/NOTES.md": notes,
    "src/db/VOICE.md": other,
    "CLAUDE.md": "Background: @src/db/NOTES.md, @src/db/VOICE.md\r\n",
  });
  await repo.acdsl("import");
  assert.doesNotMatch(
    (await new Agent(repo).read("src/db/pool.ts")).context ?? "",
    /NOTES|queries/,
  );

  expectRun(
    await repo.acdsl("import", "--move"),
    0,
    /^\+Background: `src/m,
    /1 @import\(s\) moved/,
  );
  assert.equal(repo.read("CLAUDE.md"), "Background: `src/db/NOTES.md`, @src/db/VOICE.md\r\n");
  assert.deepEqual([repo.read("src/db/NOTES.md"), repo.read("src/db/VOICE.md")], [notes, other]);
  const agent = new Agent(repo);
  const { context: outside } = await agent.read("src/b.ts");
  assert.match(outside, /Avoid SQL elsewhere/);
  assert.doesNotMatch(outside, /NOTES|queries/);
  const { context: inside } = await agent.read("src/db/pool.ts");
  assert.match(inside, /Read `src\/db\/NOTES.md` before you change anything in `src\/db\/`/);
  assert.match(inside, /Keep queries short/);

  repo.commit();
  expectRun(await repo.acdsl("import", "--check"), 0);
  expectRun(await repo.acdsl("import", "--move"), 0, /Nothing was written/);
});

Deno.test("the report does not grow with the sources, and names what the user must mend", async () => {
  const sources = Array.from({ length: 30 }, (_, at) => [
    `.claude/rules/${at}.md`,
    `It is part ${at}.\n\n- Keep part ${at} tidy\n`,
  ]);
  using repo = new Sandbox({
    ...Object.fromEntries(sources),
    "CLAUDE.md": `- Never use npm\n- Keep it ${"very ".repeat(130)}short\n`,
  });
  const run = await repo.acdsl("import");
  expectRun(run, 0, /30 prose rule/, /31 passage/, /split it\): CLAUDE.md:2/, /acdsl setup/);
  assert.ok(run.stdout.split("\n").length < 25, run.stdout);
  expectRun(
    await repo.acdsl("import", "--dry-run"),
    0,
    /29.md: .*\n +prose +line 3.*\n +stays +line 1/,
  );
});

Deno.test("moved words do not stand for the same words in another folder", async () => {
  const text = "- Never use `eval`\n";
  using repo = new Sandbox().commit({ "api/a.ts": "", "web/a.ts": "", "api/CLAUDE.md": text });
  await repo.acdsl("import", "--move");
  repo.commit({ "web/CLAUDE.md": text });
  expectRun(await repo.acdsl("import", "--move"), 0, /NO-EVAL-002 .*\^web/);
});

Deno.test("what --all took has not drifted, and git keeps every fixture", async () => {
  using repo = new Sandbox().commit({
    "src/a.ts": "",
    ".gitignore": "*.fixture\n",
    "CLAUDE.md": "- Fehler nie verschlucken\n-\u00a0Never use `eval`\n",
  });
  expectRun(await repo.acdsl("import", "--all"), 0, /1 gate\(s\), 1 prose/);
  expectRun(await repo.acdsl("import", "--check"), 0);
  assert.doesNotMatch(repo.git("status", "--porcelain", "--ignored", "-uall"), /!!/);
  expectRun(await repo.acdsl("fixtures", "--strict"), 0);
  expectRun(await repo.acdsl("check"), 0);
});
