import { assert } from "../../support/assert.ts";
import { config, expectRun, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";

const COMMON = "dispatch-id: a1\nsubagent-type: coder\nAdd paging\n";
const DOC = `isolation: worktree\n${COMMON}brief-genre: doc\n`;

Deno.test("lint prints one line for each finding, and a brief with no genre meets every genre's checks", async () => {
  using repo = new Sandbox({ "good.md": DOC });
  assert.deepEqual((await repo.acdsl("brief", "lint", "good.md")).stdout, "");
  const { code, lines } = await repo.acdsl("brief", "lint", "-", {
    stdin: "Fix it",
    cwd: repo.home,
  });
  assert.equal(code, 1);
  assert.deepEqual(lines.map((line) => line.replace(/^REJECT: .*(marker|missing): /, "")), [
    "isolation: worktree",
    "dispatch-id:",
    "subagent-type:",
    "cite:file-line",
    "scope-allowlist:",
  ]);
  assert.equal(
    jsonLines((await repo.acdsl("brief", "lint", "-", "-json", { stdin: "Fix it" })).stdout).length,
    5,
  );
  expectRun(await repo.acdsl("brief", "lint", "absent.md"), 2, /does not exist/);
});

Deno.test("new writes a brief that passes, with its files' rules, and a placeholder does not", async () => {
  const anchor = "^src/";
  using repo = new Sandbox({
    ...config([
      rule("A-1", "prose", { anchor }),
      rule("B-1", "prose", { anchor, projected: "false" }),
    ]),
    "src/lib/a.ts": "",
  });
  expectRun(await repo.acdsl("brief", "init"), 0, /wrote/);
  expectRun(await repo.acdsl("brief", "init"), 0, /there already/);
  const words = [
    "brief",
    "new",
    "--genre",
    "code",
    "--role",
    "implementer",
    "--files",
    "lib",
    "new file.ts",
    "--task",
    "Do it",
  ];
  const [one, two] = await Promise.all(
    [1, 2].map(async () => (await repo.acdsl(...words, { cwd: "src" })).stdout),
  );
  assert.notEqual(one, two);
  assert.match(
    one,
    /governing src\/lib, src\/new file\.ts:\n- \[A-1\][^\n]*\n<\/rules>\n\n<!-- snip:commit-cadence -->/,
  );
  expectRun(await repo.acdsl("brief", "lint", "-", { stdin: one }), 0);

  const { stdout } = await repo.acdsl("brief", "new", "--genre", "code");
  expectRun(
    await repo.acdsl("brief", "lint", "-", { stdin: stdout }),
    1,
    /^(REJECT: unfilled placeholder.*\n){2}acdsl/,
  );
  expectRun(await repo.acdsl("brief", "new", "--genre", "cod"), 2, /Did you mean "code"/);
});

Deno.test("a broken registry names its line", async () => {
  using repo = new Sandbox({ "../outside": "private" });
  for (
    const [text, expected] of [
      ['{\n"marker": []}', /:2: .*\n.*Did you mean "markers"/],
      ['{"roles": {"a":\n{"gates": ["lint"]}}}', /:2: .*\n.*"scope" or "check"/],
      [
        '{"snippets": {"a": {"body": "b",\n"when": {"genres": ["cod"]}}}}',
        /:2: .*\n.*Did you mean "code"/,
      ],
      ['{"snippets": {"a": {"file": "../outside"}}}', /has no body/],
    ]
  ) {
    expectRun(
      await repo.write({ "acdsl/briefs.json": text }).acdsl("brief", "lint", "-", { stdin: DOC }),
      2,
      expected,
    );
  }
});
