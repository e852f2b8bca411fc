import { assert } from "../../support/assert.ts";
import { config, expectRun, installed, PROJECT, rule, Sandbox } from "../../support/sandbox.ts";

/** Shared, so that each test does not compile Go's standard library anew. */
const GO_ENV = { GOCACHE: `${PROJECT}/dist/out/test-cache/go`, GOTOOLCHAIN: "local" };
const GO_MOD = "module example.com/m\n\ngo 1.22\n";
const ERRCHECK = 'version: "2"\nlinters:\n  default: none\n  enable: [errcheck, misspell]\n';
const go = (body) => `package a\n\nimport "os"\n\nfunc F() {\n\t${body}\n}\n`;

/** For each tool: a config that excludes gen/ and the fixtures, and a file of each kind. */
const TOOLS = {
  "gofmt": {
    program: "gofmt",
    extension: "go",
    good: "package a\n",
    bad: ["package a\nvar  x = 1\n", 1, /not formatted/],
    fixable: "package  a\n",
    unparsable: ["package a\n\nfunc F( {\n", 3],
  },
  "golangci": {
    program: "golangci-lint",
    extension: "go",
    setup: {
      "go.mod": GO_MOD,
      ".golangci.yml": `${ERRCHECK}  exclusions:\n    paths: ["^gen/", "acdsl/testdata"]\n`,
    },
    broken: { ".golangci.yml": 'version: "2"\nlinters:\n  enable: [nonesuch]\n' },
    good: go('_ = os.Remove("x")'),
    bad: [go('os.Remove("x")'), 6, /\(errcheck\)/],
    fixable: "package a\n\n// We recieve it.\nvar X = 1\n",
    unparsable: ["package a\n\nfunc F( {\n", 3],
  },
  "shellcheck": {
    program: "shellcheck",
    extension: "sh",
    setup: { ".shellcheckrc": "disable=SC2034\n" },
    broken: { ".shellcheckrc": 'disable="\n' },
    excludes: false,
    good: "#!/bin/sh\nunused=1\n",
    bad: ["#!/bin/sh\necho $1\n", 2, /\(SC2086\)/],
    unparsable: ["#!/bin/sh\nif\n", 2],
  },
  "eslint": {
    program: "node",
    extension: "js",
    setup: {
      "eslint.config.mjs": `console.log("loading");
        export default [
          { ignores: ["gen/", "acdsl/"] },
          { rules: { "no-debugger": "error", "no-var": "error", "no-console": "warn" } },
        ];`,
    },
    broken: { "eslint.config.mjs": "export default [{ rules: { nonesuch: 2 } }];" },
    good: "console.log(1);\n",
    bad: ["\ndebugger;\n", 2, /\(no-debugger\)/],
    fixable: "export function f() { var a = 1; return a; }\n",
    unparsable: ["\nconst = ;\n", 2],
  },
  "ruff": {
    program: "ruff",
    extension: "py",
    setup: { "ruff.toml": 'fix = true\nexclude = ["gen", "acdsl"]\nlint.select = ["F", "E501"]\n' },
    broken: { "ruff.toml": "nonesuch = 1\n" },
    good: "x = 1\n",
    bad: ["\nimport os\n", 2, /\(F401\)/],
    fixable: "import os\n",
    unparsable: ["\nx = = 1\n", 2],
  },
  "deno-lint": {
    program: "deno",
    extension: "ts",
    setup: { "deno.json": '{ "exclude": ["**/testdata"], "lint": { "exclude": ["gen/"] } }' },
    broken: { "deno.json": "{ nonesuch" },
    good: "export const a = 1;\n",
    bad: ["\ndebugger;\n", 2, /\(no-debugger\)/],
    fixable: "window.alert(1);\n",
    unparsable: ["\nconst = ;\n", 2],
  },
  "deno-fmt": {
    program: "deno",
    extension: "ts",
    setup: {
      "deno.json":
        '{ "exclude": ["acdsl/testdata/"], "fmt": { "exclude": ["gen/"], "singleQuote": true } }',
    },
    broken: { "deno.json": "{ nonesuch" },
    good: "export const a = 'a';\n",
    bad: ['export const a = "a";\n', 1, /not formatted/],
    fixable: "export  const a = 1\n",
    unparsable: ["\nconst = ;\n", 2],
  },
};

function project(name, files = {}, fields = {}) {
  const { extension, setup } = TOOLS[name];
  const line = rule("T-1", name, { anchor: `\\.${extension}$`, ...fields });
  const repo = new Sandbox({ ...config(line), ".gitignore": "node_modules\n", ...setup, ...files });
  Object.assign(repo.env, GO_ENV);
  if (name === "eslint") Deno.symlinkSync(`${PROJECT}/node_modules`, repo.path("node_modules"));
  return repo;
}

for (const [name, tool] of Object.entries(TOOLS)) {
  const { extension: ext, good, bad: [bad, line, message], unparsable } = tool;
  const test = (title, fn) =>
    Deno.test(`${name} ${title}`, { ignore: !installed(tool.program) }, fn);
  const generated = tool.setup && tool.excludes !== false ? { [`gen/a.${ext}`]: bad } : {};

  test("reports under the tool's own config, and leaves the work tree alone", async () => {
    const odd = `-é [1]/!a b.${ext}`;
    // Go has rules of its own for the names of packages.
    const path = name === "golangci" ? "bad/a b.go" : odd;
    using repo = project(name, { [`ok/a.${ext}`]: good, ...generated }).commit();
    assert.deepEqual(await repo.findings(), []);

    repo.commit({ [path]: bad });
    assert.deepEqual(await repo.findings(), [`${path}:${line} T-1`]);
    expectRun(await repo.acdsl("check"), 1, message);
    assert.match(repo.git("status", "--porcelain", "--ignored"), /^(!! node_modules\n)?$/);
  });

  test("finds a file that does not parse, and still judges the others", async () => {
    using repo = project(name, { [`a/a.${ext}`]: unparsable[0], [`b/b.${ext}`]: bad });
    const found = await repo.findings();
    assert.ok(found.includes(`a/a.${ext}:${unparsable[1]} T-1`), found.join());
    assert.ok(found.includes(`b/b.${ext}:${line} T-1`), found.join());
  });

  test("judges the staged content", async () => {
    using repo = project(name, { [`old/a.${ext}`]: good }).commit();
    repo.git("switch", "--quiet", "--create", "work");
    repo.commit({ [`linked/a.${ext}`]: bad, ...generated });
    repo.write({ [`a/a.${ext}`]: bad, [`b/b.${ext}`]: good }).git("add", "--all");
    repo.write({ [`a/a.${ext}`]: good, [`b/b.${ext}`]: bad });
    assert.deepEqual(await repo.findings("--staged"), [`a/a.${ext}:${line} T-1`]);
    assert.deepEqual(await repo.findings("--staged", "--base", "main"), [
      `a/a.${ext}:${line} T-1`,
      `linked/a.${ext}:${line} T-1`,
    ]);
  });

  test("lets fixtures go red in a folder that the config excludes", async () => {
    for (const suffix of ["", ".fixture"]) {
      using repo = project(name, {
        [`acdsl/testdata/T-1/pass/a.${ext}${suffix}`]: good,
        [`acdsl/testdata/T-1/fail/a.${ext}${suffix}`]: bad,
      });
      expectRun(await repo.acdsl("fixtures", "--strict"), 0);
    }
  });

  if (tool.broken) {
    test("takes a broken config for a tool error", async () => {
      using repo = project(name, { [`a.${ext}`]: good, ...tool.broken });
      expectRun(await repo.acdsl("check"), 2, /T-1 could not be checked/);
    });
  }

  if (tool.fixable) {
    test("mends files with --fix", async () => {
      using repo = project(name, { [`a/a.${ext}`]: tool.fixable });
      expectRun(await repo.acdsl("check"), 1);
      assert.equal(repo.read(`a/a.${ext}`), tool.fixable);
      expectRun(await repo.acdsl("check", "--fix"), 0);
      assert.notEqual(repo.read(`a/a.${ext}`), tool.fixable);
    });
  }
}

Deno.test("a missing tool is a tool error that says how to install it", async () => {
  using repo = project("ruff", { "a.py": "x = 1\n" });
  const { stdout: git } = await repo.run("sh", ["-c", "command -v git"]);
  Deno.mkdirSync(`${repo.base}/bin`);
  Deno.symlinkSync(git.trim(), `${repo.base}/bin/git`);
  const run = await repo.acdsl("check", { env: { PATH: `${repo.base}/bin` } });
  expectRun(run, 2, /ruff is not installed/, /pip install ruff/);
});

Deno.test("a tool that crashes or prints no report is never clean", async () => {
  for (const script of ["echo boom >&2; exit 101", "echo boom", "echo '[]'; exit 1"]) {
    using repo = project("ruff", { "a.py": "x = 1\n", ".venv/bin/ruff": `#!/bin/sh\n${script}\n` });
    expectRun(await repo.acdsl("check"), 2, /ruff exited with/);
  }
});

Deno.test("a deno-lint plugin that crashes is a tool error", async () => {
  using repo = project("deno-lint", {
    "a.ts": "export const a = 1;\n",
    "deno.json": '{ "lint": { "plugins": ["./plugin.js"] } }',
    "plugin.js": `const create = () => ({ Identifier() { throw new Error(); } });
      export default { name: "house", rules: { style: { create } } };`,
  });
  expectRun(await repo.acdsl("check"), 2, /house\/style" errored/);
});

Deno.test("tools skip binary files and projection blocks", {
  ignore: !installed("ruff"),
}, async () => {
  const files = { "a.py": "import os\n", "blob.pyc": new Uint8Array([0x80, 0, 1]) };
  using repo = project("ruff", files, { why: "A reason that runs on and on. ".repeat(5).trim() });
  expectRun(await repo.acdsl("project", "-file", "a.py"), 0);
  assert.deepEqual(await repo.findings(), ["a.py:4 T-1"]);
});

Deno.test("eslint reports a governed file that no config covers", {
  ignore: !installed("node"),
}, async () => {
  using repo = project("eslint", { "a.ts": "debugger;\n" }, { anchor: "\\.ts$" });
  expectRun(await repo.acdsl("check"), 2, /^a\.ts:1: error: .*No ESLint config/);
});

const withGolangci = { ignore: !installed("golangci-lint") };

Deno.test(
  "golangci lifts the caps, spans modules and keeps to governed files",
  withGolangci,
  async () => {
    using repo = project("golangci", {
      "a/a.go": go(Array(60).fill('os.Remove("x")').join("\n\t")),
      "a/skip.go": go('os.Remove("x")').replace("F()", "G()"),
      "tagged/a.go": `//go:build never\n\n${go('os.Remove("x")')}`,
      "inner/go.mod": GO_MOD.replace("/m", "/inner"),
      "inner/a.go": go('os.Remove("x")'),
    }, { "anchor-not": "skip" });
    const files = (await repo.findings()).map((finding) => finding.split(":")[0]);
    assert.deepEqual(files, [...Array(60).fill("a/a.go"), "inner/a.go"]);
  },
);

Deno.test("golangci finds the same in each checkout that shares a home", withGolangci, async () => {
  using repo = project("golangci", { "a/a.go": go('os.Remove("x")') }).commit();
  repo.git("worktree", "add", "--quiet", "../second");
  assert.deepEqual(await repo.findings(), ["a/a.go:6 T-1"]);
  assert.deepEqual(await repo.findings({ cwd: "../second" }), ["a/a.go:6 T-1"]);
});

Deno.test(
  "golangci says which package did not compile, and lints the others",
  withGolangci,
  async () => {
    using repo = project("golangci", {
      "a/a.go": go('os.Remove("x")'),
      "b/b.go": go("os.Remove(undeclared)"),
    });
    const run = await repo.acdsl("check");
    expectRun(run, 2, /b\/b\.go:6: .*The package \.\/b does not compile: undefined: undeclared/);
    assert.deepEqual(run.lines.map((line) => line.split(": ")[0]), ["a/a.go:6"]);
  },
);

Deno.test(
  "a golangci fixture can import from its module, however old it is",
  withGolangci,
  async () => {
    using repo = project("golangci", {
      ".golangci.yml": `${ERRCHECK}issues:\n  new-from-rev: HEAD\n`,
      "internal/db/db.go": "package db\n\nfunc Open() error { return nil }\n",
      "acdsl/testdata/T-1/fail/a.go":
        'package a\n\nimport "example.com/m/internal/db"\n\nfunc F() { db.Open() }\n',
    }).commit();
    expectRun(await repo.acdsl("fixtures", "--strict"), 0);
  },
);
