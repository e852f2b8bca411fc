import { listFiles } from "../../../src/host/files.ts";
import { findOnPath } from "../../../src/host/programs.ts";
import { assert } from "../../support/assert.ts";
import { expectRun, installed, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";

const EVERY_LANGUAGE = {
  "go.mod": "module example.test/app\n\ngo 1.22\n",
  "main.go": "package main\n\nfunc main() {}\n",
  "src/a.ts": "export const a = 1;\n",
  "src/a.test.ts": "export {};\n",
  "app.py": "LIMIT = 3\n",
  "src/lib.rs": "pub fn a() {}\n",
  "run.sh": "#!/bin/sh\necho hello\n",
};
const BARE_EXCEPT = "try:\n    pass\nexcept:\n    pass\n";

/** Runs init, holds it to its promise that both gates pass, and adds the IDs of the rules. */
async function init(repo) {
  const run = await repo.acdsl("init");
  expectRun(run, 0);
  expectRun(await repo.acdsl("check"), 0);
  const fixtures = await repo.acdsl("fixtures", "--strict");
  assert.deepEqual([fixtures.code, fixtures.lines.length, fixtures.stderr], [0, 1, ""]);
  const ids = jsonLines((await repo.acdsl("rules", "-json", "-lifetime=all")).stdout).map((
    { id },
  ) => id);
  return { ...run, ids };
}

function contents(repo) {
  return listFiles(repo.path("acdsl")).map((path) => [path, repo.read(`acdsl/${path}`)]);
}

Deno.test("an empty repository with no commit gets rules, and is told what comes next", async () => {
  using repo = new Sandbox();
  const run = await init(repo);
  assert.deepEqual(run.ids, ["ACDSL-MERGE-001", "ACDSL-SECRET-001"]);
  expectRun(run, 0, /^ {2}acdsl\/rules\.acdsl$/m, /Next:[^]*acdsl setup/);
  assert.ok(!repo.exists("acdsl/baseline.jsonl"));
});

Deno.test("each language gets rules that catch a planted violation", async () => {
  using repo = new Sandbox(EVERY_LANGUAGE).commit();
  for (const id of (await init(repo)).ids) {
    assert.ok(["pass", "fail"].every((set) => repo.exists(`acdsl/testdata/${id}/${set}`)), id);
  }
  repo.write({
    ".env": "DB_PASSWORD=example\n",
    "a.go": 'package main\n\nimport "io/ioutil"\n\nvar c = tls.Config{InsecureSkipVerify: true}\n',
    "app.py": `breakpoint()\n${BARE_EXCEPT}`,
    "conf.yaml": `${"<".repeat(7)} HEAD\n`,
    "run.sh": "rm -f -r $out/x\n",
    "src/a.test.ts": 'describe.concurrent.only("a", () => {});\n',
    "src/a.ts": "// @ts-ignore\nif (a) debugger\n",
    "src/lib.rs": "fn a() {\n    dbg!(1);\n    todo!()\n}\n",
  });
  assert.deepEqual(await repo.findings(), [
    ".env:1 ACDSL-SECRET-001",
    "a.go:3 ACDSL-GO-IOUTIL-001",
    "a.go:5 ACDSL-GO-TLS-001",
    "app.py:1 ACDSL-PY-DEBUG-001",
    "app.py:4 ACDSL-PY-EXCEPT-001",
    "conf.yaml:1 ACDSL-MERGE-001",
    "run.sh:1 ACDSL-SH-RM-001",
    "src/a.test.ts:1 ACDSL-JS-ONLY-001",
    "src/a.ts:1 ACDSL-TS-IGNORE-001",
    "src/a.ts:2 ACDSL-JS-DEBUG-001",
    "src/lib.rs:2 ACDSL-RS-DEBUG-001",
    "src/lib.rs:3 ACDSL-RS-TODO-001",
  ]);
});

Deno.test("near misses pass, and so does deleting a language's last file", async () => {
  using repo = new Sandbox(EVERY_LANGUAGE);
  await init(repo);
  repo.write({
    ".env.example": "API_TOKEN=changeme\n",
    "app.py": "try:\n    pass\nexcept:  # noqa: E722\n    raise\n",
    "src/a.ts": "const a = { debugger: 1 };\na.debugger = IDBKeyRange.only(1);\n",
    "src/lib.rs": null,
    "run.sh": 'rm -rf "$out"\nrm -f $files\n',
  });
  assert.deepEqual(await repo.findings(), []);
});

Deno.test("the commented examples work once they are copied", async () => {
  using repo = new Sandbox({ "README.md": "Click here\n" });
  await init(repo);
  repo.write({ "acdsl/rules.acdsl": repo.read("acdsl/rules.acdsl").replaceAll("\n# //", "\n//") });
  assert.deepEqual(await repo.findings(), ["README.md:1 ACDSL-DOCS-001"]);
});

Deno.test("a manifest is enough, and code that is not the project's own is not", async () => {
  using repo = new Sandbox({
    "Cargo.toml": "[package]\n",
    "third_party/tool.py": BARE_EXCEPT,
    "web/app.js": "start();\n",
    "web/lib.min.js": "debugger;\n",
    "web/vendor/lib.js": "debugger;\n",
  });
  const { ids } = await init(repo);
  assert.deepEqual(ids.filter((id) => /-(RS|PY|JS|TS)-/.test(id)), [
    "ACDSL-JS-DEBUG-001",
    "ACDSL-RS-DEBUG-001",
    "ACDSL-RS-TODO-001",
  ]);
  assert.ok(!repo.exists("acdsl/baseline.jsonl"));
});

Deno.test("a few old violations go in the baseline, and new ones still fail", async () => {
  using repo = new Sandbox({ "old.py": BARE_EXCEPT });
  expectRun(await init(repo), 0, /baseline\.jsonl.*\n {2}ACDSL-PY-EXCEPT-001 +1 in old\.py/);
  repo.write({ "new.py": BARE_EXCEPT });
  assert.deepEqual(await repo.findings(), ["new.py:3 ACDSL-PY-EXCEPT-001"]);
});

Deno.test("a rule that the project does not hold to is left out", async () => {
  using repo = new Sandbox({ "old.py": BARE_EXCEPT.repeat(60) });
  expectRun(await init(repo), 0, /Left out:\n {2}ACDSL-PY-EXCEPT-001 +the code breaks it 60 time/);
  assert.ok(!repo.exists("acdsl/testdata/ACDSL-PY-EXCEPT-001"));
});

Deno.test("a rule whose tool is missing is left out, with the mend", async () => {
  using repo = new Sandbox(EVERY_LANGUAGE).write({ "eslint.config.js": "export default [];\n" });
  repo.env.PATH = `${repo.base}/only-git`;
  Deno.mkdirSync(repo.env.PATH);
  Deno.symlinkSync(findOnPath("git"), `${repo.env.PATH}/git`);
  const run = await init(repo);
  expectRun(run, 0, /GO-FMT-001 +gofmt is not installed\. It comes with Go/, /eslint is not inst/);
  assert.ok(!run.ids.includes("ACDSL-GO-FMT-001"));
});

Deno.test("Go before 1.16 may keep io/ioutil", async () => {
  using repo = new Sandbox({ "go.mod": "module example.test/app\n\ngo 1.15\n" });
  assert.ok(!(await init(repo)).ids.includes("ACDSL-GO-IOUTIL-001"));
});

const TOOLS = [
  { id: "GO-FMT", files: { "go.mod": "module example.test/app\n" }, command: "gofmt -l ." },
  { id: "PY-RUFF", files: { "ruff.toml": 'lint.select = ["F"]\n' }, command: "ruff check -q ." },
  { id: "DENO-LINT", files: { "deno.json": '{ "lint": {} }\n' }, command: "deno lint -q" },
  { id: "DENO-FMT", files: { "deno.json": '{ "fmt": {} }\n' }, command: "deno fmt -q --check" },
  { id: "SH-LINT", files: { ".shellcheckrc": "" }, command: "shellcheck run.sh" },
];

for (const { id, files, command } of TOOLS) {
  const [program, ...args] = command.split(" ");
  const name = `a project that uses ${program} gets ${id}, and \`${command}\` stays clean`;
  Deno.test({ name, ignore: !installed(program) }, async () => {
    using repo = new Sandbox({ ...EVERY_LANGUAGE, ...files });
    const { ids } = await init(repo);
    const wrappers = ids.filter((one) => /FMT|LINT|RUFF/.test(one) && !/GO/.test(one));
    assert.ok(ids.includes(`ACDSL-${id}-001`), ids.join());
    assert.deepEqual(wrappers, id === "GO-FMT" ? [] : [`ACDSL-${id}-001`]);
    const { code, stdout, stderr } = await repo.run(program, args);
    assert.deepEqual([code, stdout + stderr], [0, ""]);
  });
}

Deno.test("when a tool's config refuses the stock example, the project lends one", async () => {
  const own = "export const a = 1\n";
  using repo = new Sandbox({ "deno.json": '{ "fmt": { "semiColons": false } }', "src/a.ts": own });
  await init(repo);
  const folder = repo.path("acdsl/testdata/ACDSL-DENO-FMT-001");
  assert.deepEqual(listFiles(folder), ["fail/src/a.ts.fixture", "pass/src/a.ts.fixture"]);
  assert.equal(repo.read(`${folder}/pass/src/a.ts.fixture`), own);
});

Deno.test("a run that is interrupted leaves no file behind", async () => {
  using repo = new Sandbox({
    "a.js": "start();\n",
    "eslint.config.js": "export default [];\n",
    // Finds the project clean, and hangs when it is handed a fixture.
    "node_modules/.bin/eslint":
      '#!/bin/sh\ncase "$*" in *--stdin*) touch ~/ready; sleep 20 ;; esac\necho "[]"\n',
  });
  expectRun(await repo.interrupted("SIGINT", ["init"]), 130);
  assert.deepEqual(contents(repo), []);
});

Deno.test("a second run changes nothing, not even what was deleted, and says so", async () => {
  using repo = new Sandbox({ "old.py": BARE_EXCEPT });
  await init(repo);
  repo.write({ "acdsl/testdata/ACDSL-MERGE-001": null, "new.rs": "fn main() {}\n" });
  const before = contents(repo);
  expectRun(await repo.acdsl("init"), 0, /nothing changed/);
  assert.deepEqual(contents(repo), before);
});

Deno.test("existing rules, fixtures, registry and baseline all stay", async () => {
  const own = {
    "acdsl/baseline.jsonl": "",
    "acdsl/registry.json": '{ "mine": { "argv": ["true"] } }',
    "acdsl/testdata/ACDSL-MERGE-001/fail/a.txt": "mine\n",
    "acdsl/team.acdsl": [
      rule("ACDSL-MERGE-001", "forbid-file", { anchor: "\\.orig$", empty: "ok" }),
      rule("ACDSL-SECRET-001", "prose", { anchor: "." }),
    ].join("\n"),
  };
  using repo = new Sandbox({ ...own, "old.py": BARE_EXCEPT });
  const run = await init(repo);
  expectRun(run, 0, /MERGE-002/, /SECRET-002/, /PY-EXCEPT-001 .* an existing baseline/);
  for (const [path, text] of Object.entries(own)) assert.equal(repo.read(path), text);
});

Deno.test("a dangling symlink stays, and nothing is written through it", async () => {
  for (const name of ["rules.acdsl", "registry.json", "baseline.jsonl"]) {
    using repo = new Sandbox({ "old.py": BARE_EXCEPT, "acdsl/.keep": "" });
    Deno.symlinkSync("../nowhere", repo.path(`acdsl/${name}`));
    expectRun(await repo.acdsl("init"), 0);
    assert.equal(Deno.readLinkSync(repo.path(`acdsl/${name}`)), "../nowhere");
    assert.ok(!repo.exists("nowhere"));
  }
});

Deno.test("what stands in the way is named, and nothing is written", async () => {
  using repo = new Sandbox({ "acdsl": "a program\n" });
  expectRun(await repo.acdsl("init"), 2, /acdsl is a file or a symlink/, /Move it aside/);
  repo.write({ "acdsl": null }).write({ "acdsl/registry.json": "{" });
  expectRun(await repo.acdsl("init"), 2, /acdsl\/registry\.json:1/);
  assert.deepEqual(listFiles(repo.path("acdsl")), ["registry.json"]);
  expectRun(await repo.acdsl("init", { cwd: repo.home }), 2, /git init/);
});

Deno.test("a pattern for all JSON files keeps none of acdsl's out of git", async () => {
  using repo = new Sandbox({ ".gitignore": "*.json\n*.jsonl\n", "a.py": "breakpoint()\n" });
  const run = await repo.acdsl("init");
  assert.deepEqual([run.code, run.stderr], [0, ""]);
  const shared = repo.write({ "acdsl/registry.local.json": "{}" }).commit().git("ls-files");
  assert.match(shared, /baseline\.jsonl\nacdsl\/registry\.json\nacdsl\/rules/);
});

Deno.test("it warns when git ignores what it wrote", async () => {
  for (const pattern of ["acdsl", "*.acdsl", "testdata/", "registry.json"]) {
    using repo = new Sandbox({ ".gitignore": pattern });
    expectRun(await repo.acdsl("init"), 0, /warning: git ignores .*acdsl\//);
  }
});
