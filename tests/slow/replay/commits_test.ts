import { assert } from "../../support/assert.ts";
import { config, expectRun, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";
import { ClaudeSession } from "../../support/transcripts.ts";

const NO_LOG = rule("LOG-001", "forbid-phrase", { anchor: "\\.ts$", pattern: "console\\.log" });
const BY_CLAUDE = "\n\nCo-Authored-By: Claude <noreply@anthropic.com>";
const BODY = "const a = 1;\nconst b = 2;\nconst c = 3;\nconst d = 4;\n";

function commit(repo, message, files) {
  repo.write(files).git("add", "--all");
  repo.git("commit", "--quiet", "--allow-empty", "--message", message);
}

/** Each rule's record, with its breaches as "subject: place → the subject that mended it". */
async function replayed(repo, ...args) {
  const run = await repo.acdsl("replay", "--json", "--only=commits", ...args);
  expectRun(run, 0);
  const subjectOf = (id) => repo.git("log", "-1", "--format=%s", id).trim();
  return Object.fromEntries(
    jsonLines(run.stdout).slice(0, -1).map(({ id, commits, breaches }) => [id, {
      ...commits,
      found: breaches.flatMap(({ origin, findings }) =>
        findings.map(({ file, line, mendedBy }) =>
          `${origin.subject}: ${[file, line].filter(Boolean).join(":")}`.trim() +
          (mendedBy ? ` → ${subjectOf(mendedBy)}` : "")
        )
      ).sort(),
    }]),
  );
}

Deno.test("replay names what each commit added, who wrote it, and what mended it", async () => {
  using repo = new Sandbox();
  const odd = 'odd "é\n:.ts';
  commit(repo, "root", { "a.ts": `console.log(1);\n${BODY}`, "notes.md": "" });
  commit(repo, `agent${BY_CLAUDE}`, { [odd]: "\ufeffx;\r\nconsole.log(2);\r\n" });
  commit(repo, "other line", { "a.ts": `x;\nconsole.log(1);\n${BODY}` });
  commit(repo, "rename", { "a.ts": null, "b.ts": `x;\n  console.log(1);\n${BODY}` });
  commit(repo, "ungoverned", { "notes.md": "console.log", "a.png": new Uint8Array([0, 255]) });
  commit(repo, "waived", { "c.ts": "console.log(3); // acdsl-ignore LOG-001: it is the output\n" });
  commit(repo, "reword", { "b.ts": `x;\nconsole.log("one");\n${BODY}` });
  commit(repo, "wrap", { "b.ts": `x;\nconsole.log(\n"one");\n${BODY}` });
  commit(repo, "mend", { "b.ts": `x;\n${BODY}` });
  commit(repo, "latin-1", { "d.ts": new Uint8Array([0xe9, 10]) });
  repo.write(config([
    NO_LOG,
    rule("LOG-002", "forbid-call", { anchor: "^[ab]\\.ts$", pkg: "console", func: "log" }),
    rule("PNG-001", "forbid-file", { anchor: "\\.png$", only: "new" }),
    rule("EVAL-001", "forbid-phrase", { anchor: "\\.md$", pattern: "eval" }),
    rule("MSG-001", "commit-message", { forbid: "(?i)^co-authored-by" }),
  ]));
  await repo.acdsl("baseline");
  const before = repo.git("status", "--porcelain");

  const rules = await replayed(repo);
  const mended = ["root: a.ts:1 → mend"];
  assert.deepEqual(rules["LOG-001"], {
    found: [`agent: ${odd}:2`, ...mended],
    ...{ chances: 8, broken: 2, agentChances: 1, agentBroken: 1, mended: 1, unjudged: 1 },
    reasons: ["the file is not UTF-8"],
  });
  assert.deepEqual(rules["LOG-002"].found, mended);
  assert.deepEqual(rules["PNG-001"].found, ["ungoverned: a.png"]);
  assert.deepEqual(rules["MSG-001"].found, ["agent:"]);
  assert.deepEqual((await replayed(repo, "HEAD~9..HEAD"))["LOG-001"].found, [`agent: ${odd}:2`]);
  assert.deepEqual(Object.keys(await replayed(repo, "--rule", "PNG-001")), ["PNG-001"]);
  assert.equal((await replayed(repo, "--last", "2"))["MSG-001"].chances, 2);

  expectRun(
    await repo.acdsl("replay"),
    0,
    /over 10 commits .*, 1 of them by an agent/,
    /^LOG-001 +Reason for LOG-001 +2 of 8 +1 +1\n +\w{9} \S+ claude +odd "é\\n:\.ts:2 +agent$/m,
    /^NEVER BROKEN.*\nEVAL-001 .* 2 +9$/m,
    /^NOT JUDGED\nThe file is not UTF-8: LOG-001 \(1 commit\)$/m,
  );
  assert.equal(repo.git("status", "--porcelain"), before);
  assert.equal(repo.exists(`${repo.state}/verdicts.jsonl`), false);
});

Deno.test("a merge answers for its own lines, and for its branch as a whole", async () => {
  using repo = new Sandbox();
  commit(repo, "root", { "a.ts": BODY, "b.ts": BODY, "CHANGES": "" });
  repo.git("switch", "--quiet", "--create", "side");
  commit(repo, "side", { "a.ts": `console.log(1);\n${BODY}`, "b.ts": `x;\n${BODY}` });
  commit(repo, "note", { "CHANGES": "more" });
  repo.git("switch", "--quiet", "main");
  commit(repo, "main", { "a.ts": `${BODY}y;\n`, "b.ts": `${BODY}console.log(2);\n` });
  repo.git("merge", "--quiet", "--no-commit", "side");
  commit(repo, "merge", { "b.ts": `x;\nconsole.log(3);\n${BODY}console.log(2);\n` });
  repo.write(config([
    NO_LOG,
    rule("NOTE-001", "changed-together", { anchor: "^a\\.ts$", with: "^CHANGES$" }),
  ]));
  const rules = await replayed(repo);
  assert.deepEqual(rules["LOG-001"].found, ["main: b.ts:5", "merge: b.ts:2", "side: a.ts:1"]);
  assert.deepEqual(rules["NOTE-001"].found, ["main: a.ts"]);
  assert.equal(rules["NOTE-001"].chances, 3);
});

Deno.test("what a clone lacks, or no commit shows, is never counted as kept", async () => {
  using repo = new Sandbox();
  commit(repo, "root", { "a.ts": "console.log(1);\n" });
  commit(repo, "second", { "a.ts": "console.log(1);\nx;\n", "Bad/x.md": "" });
  commit(repo, "third", {
    "b.ts": "console.log(2);\n",
    ...config([
      NO_LOG,
      rule("OWN-001", "own", { anchor: "\\.ts$" }),
      rule("TEST-001", "require-sibling", { anchor: "\\.ts$", sibling: "{stem}.test.ts" }),
      rule("DIR-001", "file-name", { anchor: "\\.md$", name: "kebab-case", of: "folders" }),
      rule("NPM-001", "forbid-command", { command: "npm" }),
    ], { own: { argv: ["touch", "ran"] } }),
  });
  const rules = await replayed(repo);
  for (
    const [id, reason] of Object.entries(
      {
        "OWN-001": /external verifier/,
        "TEST-001": /whole tree/,
        "DIR-001": /whole tree/,
        "NPM-001": /agent did/,
      },
    )
  ) {
    assert.equal(rules[id].chances, 0, id);
    assert.match(rules[id].reasons[0], reason);
  }
  assert.equal(repo.exists("ran"), false);

  repo.git("config", "uploadpack.allowFilter", "true");
  for (
    const [flag, reason] of [["--depth=2", /shallow/], ["--filter=blob:none", /lacks the content/]]
  ) {
    const clone = `${repo.base}/clone${flag.length}`;
    repo.git("clone", "--quiet", flag, `file://${repo.root}`, clone);
    const objects = repo.git("-C", clone, "count-objects", "-v");
    const { found, reasons, chances } = (await replayed(repo, "--root", clone))["LOG-001"];
    assert.deepEqual([found, chances], [["third: b.ts:1"], 1]);
    assert.match(reasons[0], reason);
    assert.equal(repo.git("-C", clone, "count-objects", "-v"), objects);
  }
});

Deno.test("replay fetches no folder that a clone lacks, and runs no filter", async () => {
  using repo = new Sandbox();
  commit(repo, "root", { "a.ts": "", ".gitattributes": "* filter=own diff=own\n" });
  commit(repo, "second", { "a.ts": "console.log(1);\n", ...config(NO_LOG) });
  repo.git("config", "uploadpack.allowFilter", "true");
  const clone = `${repo.base}/clone`;
  repo.git("clone", "--quiet", "--filter=tree:0", `file://${repo.root}`, clone);
  const objects = repo.git("-C", clone, "count-objects", "-v");
  for (const range of [[], ["HEAD~1..HEAD"]]) {
    expectRun(await repo.acdsl("replay", "--root", clone, ...range), 2, /lacks the folders/);
  }
  assert.equal(repo.git("-C", clone, "count-objects", "-v"), objects);

  for (const key of ["filter.own.clean", "filter.own.smudge", "diff.own.textconv"]) {
    repo.git("config", key, "touch ran; cat");
  }
  repo.write({ "a.ts": "console.log(2);\n" });
  assert.deepEqual((await replayed(repo))["LOG-001"].found, ["second: a.ts:1"]);
  assert.equal(repo.exists("ran"), false);
});

Deno.test("a commit is not blamed for what a file that could not be read held already", async () => {
  using repo = new Sandbox();
  const text = "console.log(1);\n";
  const utf16 = new Uint8Array([0xff, 0xfe, ...[...text].flatMap((one) => [one.charCodeAt(0), 0])]);
  commit(repo, "root", { "a.ts": utf16, "b.ts": utf16 });
  commit(repo, "convert", { "a.ts": text });
  commit(repo, "convert and add", { "b.ts": text, "c.ts": text });
  repo.write(config(NO_LOG));
  const { found, chances, unjudged } = (await replayed(repo))["LOG-001"];
  assert.deepEqual([found, chances, unjudged], [["convert and add: c.ts:1"], 1, 2]);
});

Deno.test("a clock that was wrong hides neither a mend nor a commit of the main line", async () => {
  using repo = new Sandbox();
  commit(repo, "root", { "a.ts": "console.log(1);\n" });
  repo.git("branch", "side");
  const env = { GIT_COMMITTER_DATE: "2001-02-03T12:00:00Z" };
  await repo.write({ "a.ts": "" }).run("git", ["commit", "--all", "--message=mend"], { env });
  repo.git("switch", "--quiet", "side");
  commit(repo, "side", { "b.ts": "" });
  repo.git("switch", "--quiet", "main");
  repo.git("merge", "--quiet", "--message=merge", "side");
  repo.write(
    config([NO_LOG, rule("NOTE-001", "changed-together", { anchor: "ts$", with: "md$" })]),
  );
  const rules = await replayed(repo);
  assert.deepEqual(rules["LOG-001"].found, ["root: a.ts:1 → mend"]);
  assert.equal(rules["NOTE-001"].chances, 3);
});

Deno.test("a root below the top replays its own commits, and repeats no secret", async () => {
  using repo = new Sandbox();
  const secret = `ghp_${btoa(crypto.randomUUID()).slice(0, 36)}`;
  commit(repo, "outside", { "a.ts": "console.log(1);\n" });
  commit(repo, `add \x1b[31m${secret}`, { "web/a.ts": `console.log("${secret}");\n` });
  commit(repo, "outside again", { "a.ts": "" });
  commit(repo, "delete", { "web/a.ts": null, "web/b.ts": "" });
  repo.write(
    Object.fromEntries(Object.entries(config(NO_LOG)).map(([path, text]) => [`web/${path}`, text])),
  );
  for (const id of ["LOG-001", "no-secrets"]) {
    const rules = await replayed(repo, "--root", "web", "--rule", id);
    assert.match(rules[id].found.join(), /^add .*: a\.ts:1 → delete$/);
  }
  for (const flags of [[], ["--json"], ["--rule", "no-secrets"]]) {
    const { stdout } = await repo.acdsl("replay", ...flags, { cwd: "web" });
    assert.match(stdout, /2 commits|"count":2/);
    assert(!stdout.includes(secret) && !stdout.includes("\x1b"), stdout);
  }
});

Deno.test("replay goes back as far as asked, and explains bad input", async () => {
  using repo = new Sandbox(config(NO_LOG));
  expectRun(await repo.acdsl("replay"), 0, /there are no commits or sessions to replay/);
  const env = { GIT_COMMITTER_DATE: "2001-02-03T12:00:00Z" };
  await repo.run("git", ["commit", "--allow-empty", "--message=old"], { env });
  repo.commit();
  expectRun(await repo.acdsl("replay"), 0, /over 2 commits \(2001-02-03 to /);
  expectRun(await repo.acdsl("replay", "--since", "30d"), 0, /over 1 commit /);
  expectRun(await repo.acdsl("replay", "nowhere..HEAD"), 2, /"nowhere" is not a commit/);
  expectRun(await repo.acdsl("replay", "--rule", "LOG-01"), 2, /Did you mean "LOG-001"/);
  expectRun(await repo.acdsl("replay", "HEAD", "--only", "sessions"), 2, /chooses commits/);
});

Deno.test("new and import say how often a gate would have fired, and doubt a habit", async () => {
  using repo = new Sandbox();
  commit(repo, "root", { "a.ts": "", "CLAUDE.md": "- Never use `console.log`.\n" });
  const words = [
    "new",
    "LOG",
    "anchor=ts$",
    "pattern=console",
    "why=No",
    "--bad=console",
    "--good=x",
  ];
  assert.doesNotMatch((await repo.acdsl(...words, "--dry-run")).stdout, /would have fired/);
  for (const at of [1, 2, 3, 4, 5]) {
    commit(repo, `add${at === 1 ? BY_CLAUDE : ""}`, { "a.ts": "console.log(1);\n".repeat(at) });
  }
  commit(repo, "mend", { "a.ts": "" });
  for (const command of [words, ["import"]]) {
    expectRun(
      await repo.acdsl(...command, "--dry-run"),
      0,
      /would have fired in 5 of 6 recent commits that it governs, 1 of them by an agent/,
      /it may be wrong/,
    );
  }
});

Deno.test("commits and sessions are counted apart, and either can be left out", async () => {
  using repo = new Sandbox(config([NO_LOG, rule("NPM-001", "forbid-command", { command: "npm" })]));
  commit(repo, "root", { "a.ts": "console.log(1);\n" });
  new ClaudeSession(repo.root).write("a.ts", "console.log(1);\n", null).shell("npm install")
    .save(`${repo.home}/.claude`);
  expectRun(
    await repo.acdsl("replay"),
    0,
    /^And over \d+ steps of 1 session\.$/m,
    /^BROKEN IN COMMITS.*\nLOG-001 .* 1 of 1 +0 +0$/m,
    /^BROKEN IN SESSIONS[^]*^NPM-001 .* 1 of 1\n.* claude .*npm/m,
  );
  assert.doesNotMatch((await repo.acdsl("replay", "--only", "sessions")).stdout, /commit/i);
  assert.doesNotMatch((await repo.acdsl("replay", "HEAD")).stdout, /session/i);
  repo.write(config(rule("MD-001", "forbid-file", { anchor: "\\.md$" })));
  expectRun(await repo.acdsl("replay", "--rule", "MD-001"), 0, /^No recorded session had a/m);
});
