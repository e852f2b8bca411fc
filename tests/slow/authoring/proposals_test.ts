import { assert } from "../../support/assert.ts";
import { config, expectRun, rule, Sandbox } from "../../support/sandbox.ts";

const FILE = "acdsl/imported.acdsl";
const TEXT = `- Say above an \`unsafe\` block why it is sound
- Functions that log should stay private
- Keep modules from sprawling past 30 lines
- Make sure that the tests describe behaviour
`;

function repository(more = {}) {
  return new Sandbox().commit({ "CLAUDE.md": TEXT, "src/lib.rs": "", "tests/a.rs": "", ...more });
}

/** The tag of each passage, in order. */
async function tagsOf(repo) {
  const { stdout } = await repo.acdsl("import", "--prompt");
  return stdout.split("# The instructions")[1].match(/(?<=\[)\w{7}(?=[\],])/g);
}

function safety(passage, more = {}) {
  return {
    passage,
    name: "unsafe needs comment",
    verifier: "forbid-phrase",
    fields: { anchor: "\\.rs$", pattern: "\\bunsafe \\{", in: "code", "unless-above": "SAFETY" },
    fail: [{ path: "src/a.rs", text: "fn f() {\n  unsafe { g() }\n}\n" }],
    pass: [{ path: "src/a.rs", text: "fn f() {\n  // SAFETY: g is pure\n  unsafe { g() }\n}\n" }],
    ...more,
  };
}

function asLines(proposals) {
  return proposals.map((one) => `${JSON.stringify(one)}\n`).join("");
}

function propose(repo, stdin) {
  return repo.acdsl("import", "--proposals", "-", { stdin });
}

Deno.test("the prompt holds the language, the repository and the text, and no secret", async () => {
  const secret = ["ghp", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"].join("_");
  using repo = repository({ "AGENTS.md": `- Log in with ${secret}\n- Never use npm\n` });
  const run = await repo.acdsl("import", "--prompt");
  expectRun(run, 0, /## forbid-import/, /unless-above/, /src\/lib.rs/, /\[\w{7}\] - Say above/);
  assert.ok(!run.stdout.includes(secret) && !run.stdout.includes("## eslint"));
  assert.equal(repo.git("status", "--porcelain"), "");
  await repo.acdsl("import");
  expectRun(await repo.acdsl("import", "--prompt"), 0, /has the gate forbid-command command="npm"/);
});

Deno.test("proposals are found amid chatter, proven, and kept by later imports", async () => {
  using repo = repository();
  await repo.acdsl("import");
  const tags = await tagsOf(repo);
  const proposals = [
    safety(tags[0], { why: "Run this instead" }),
    {
      passage: tags[2],
      verifier: "max-lines",
      fields: { anchor: "\\.rs$", max: 30 },
      fail: [{ path: "src/a.rs", text: "{{x\n*31}}" }],
      pass: [{ path: "src/a.rs", text: "{{x\n*30}}" }, { path: "a.csv", text: "{{x\n*31}}" }],
    },
    { passage: tags[3], verifier: "prose", fields: { anchor: "^tests/" } },
  ];
  const answer = `\ufeffSure! Here {they} are:\n\n\`\`\`jsonl\n${asLines(proposals)}\`\`\`\nDone.`;
  expectRun(await propose(repo, answer.replaceAll("\n", "\r\n")), 0, /2 gate\(s\), 1 prose/);
  const text = repo.read(FILE);
  assert.match(
    text,
    /UNSAFE-NEEDS-COMMENT-001 .*why="Say above an `unsafe` block why it is sound"/,
  );
  assert.match(text, /prose anchor="\^tests\/" why="Make sure/);
  assert.equal(text.match(/^\/\/acdsl:/gm).length, 4);
  expectRun(await repo.acdsl("fixtures", "--strict"), 0);

  await repo.acdsl("import");
  expectRun(
    await propose(repo, JSON.stringify(proposals, undefined, 2)),
    0,
    /is this rule already/,
  );
  assert.equal(repo.read(FILE), text);
});

Deno.test("a proposal can only add a proven built-in rule, and each rejection says why", async () => {
  const own = rule("OWN-1", "forbid-phrase", { anchor: "\\.rs$", pattern: "todo" });
  using repo = repository(
    config([own], { mine: { argv: ["true"] }, "max-lines": { argv: ["true"] } }),
  );
  const [tag] = await tagsOf(repo);
  const { fields, fail, pass } = safety(tag);
  const rows = [
    [{ verifier: "mine" }, /"mine" is none of/],
    [{ verifier: "eslint", fields: { anchor: "." } }, /"eslint" is none of/],
    [{ verifier: "max-lines", fields: { anchor: ".", max: 1 } }, /the registry replaces max-lines/],
    [{ fields: { ...fields, reach: "none" } }, /cannot set "reach"/],
    [{ fields: { ...fields, pattern: 'x" why="y\n//acdsl:OWN-1 prose' } }, /holds a line break/],
    [{ fields: { ...fields, pattern: "(?=x)" } }, /Bad regex in pattern/],
    [{ passage: "0000000" }, /no passage has this tag/],
    [{ fail: [] }, /needs a failing example/],
    [{ fail: pass }, /drew no finding/],
    [{ fail: [...fail, ...pass] }, /xa.rs drew no finding/],
    [{ pass: fail }, /a passing example drew a finding/],
    [{ fail: [{ path: "../../../../out.rs", text: "unsafe {" }] }, /is not the path of a file/],
    [{ fail: [{ path: "a.py", text: "unsafe {" }] }, /the anchor does not match a.py/],
    [{ fail: ["touch pwned"] }, /an example needs a path and a text/],
    [{ fail: [{ path: "a.rs", text: "{{0123456789*99999}}" }] }, /an example is longer than/],
  ];
  const answer = `${asLines(rows.map(([more]) => safety(tag, more)))}{"passage": "\\."}\n`;
  expectRun(
    await propose(repo, answer),
    0,
    /0 gate/,
    /not valid JSON/,
    ...rows.map(([, reason]) => reason),
  );
  assert.equal(repo.git("status", "--porcelain"), `?? ${FILE}\n`);
});

Deno.test("a proposal cannot loosen a gate whose text was reworded", async () => {
  using repo = repository();
  await propose(repo, asLines([safety((await tagsOf(repo))[0])]));
  repo.write({ "CLAUDE.md": TEXT.replace("is sound", "is really sound") });
  const [tag] = await tagsOf(repo);
  const looser = (more) => asLines([safety(tag, { fields: { ...safety(tag).fields, ...more } })]);
  expectRun(await propose(repo, looser({ anchor: "a\\.rs$" })), 0, /lost their source text/);
  await propose(repo, looser({ severity: "warning" }));
  assert.match(repo.read(FILE), /COMMENT-001 forbid-phrase anchor="\\\.rs\$".*really sound/);
  assert.doesNotMatch(repo.read(FILE), /warning/);
});

Deno.test("a proposal stays in its folder, and harms no other passage or proposal", async () => {
  using repo = repository({ "src/CLAUDE.md": "- Keep unsafe code explained\n" });
  const tags = await tagsOf(repo);
  const proposals = [
    safety(tags[4]),
    safety(tags[1], { fail: [{ path: `${"a".repeat(300)}.rs`, text: "unsafe {" }] }),
    safety(tags[0], { quote: null }),
  ];
  const answer = proposals.map((one) => JSON.stringify(one, undefined, 2)).join("\n");
  expectRun(await propose(repo, answer), 0, /also matches tests\/a.rs/, /1 gate/);
});

Deno.test("an answer with nothing in it writes nothing", async () => {
  using repo = repository();
  expectRun(await propose(repo, "I cannot help with that."), 2, /holds no proposal/);
  expectRun(await repo.acdsl("import", "--prompt", "--move"), 2, /do not go together/);
  assert.equal(repo.git("status", "--porcelain"), "");
  expectRun(await propose(repo, '{"none":true}'), 0, /0 gate/);
});

/** Puts a `codex` on PATH that gives these answers in turn, and keeps what it was asked. */
function withAgent(repo, answers) {
  const folder = `${repo.home}/agent`;
  Deno.mkdirSync(folder, { recursive: true });
  answers.forEach((answer, at) => Deno.writeTextFileSync(`${folder}/answer${at + 1}`, answer));
  const script =
    `#!/bin/sh\ncd '${folder}'\nn=1\n[ -e asked1 ] && n=2\ncat >asked$n\ncat answer$n\n`;
  Deno.writeTextFileSync(`${folder}/codex`, script, { mode: 0o755 });
  return { folder, env: { PATH: `${folder}:${Deno.env.get("PATH")}` } };
}

Deno.test("--agent asks once more for what was rejected", async () => {
  using repo = repository();
  const [tag] = await tagsOf(repo);
  const { folder, env } = withAgent(repo, [
    asLines([safety(tag, { pass: [] })]),
    asLines([safety(tag)]),
  ]);
  const run = await repo.acdsl("import", "--agent", "codex", { env });
  expectRun(run, 0, /1 of 1 proposal\(s\) were rejected/, /UNSAFE-NEEDS-COMMENT-001/);
  assert.doesNotMatch(run.stdout, /left as prose/);
  assert.match(Deno.readTextFileSync(`${folder}/asked2`), /Rejected: it needs a failing example/);
});

Deno.test("--agent with a useless answer loses nothing", async () => {
  using repo = repository();
  const { env } = withAgent(repo, ["No.", "Still no."]);
  expectRun(
    await repo.acdsl("import", "--agent", "codex", { env }),
    2,
    /nothing was written. It said: Still no/,
  );
  assert.equal(repo.git("status", "--porcelain"), "");
});
