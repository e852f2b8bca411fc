import { cpSync } from "node:fs";
import { findOnPath } from "../../../src/host/programs.ts";
import { assert } from "../../support/assert.ts";
import { ACDSL, config, expectRun, installed, Sandbox } from "../../support/sandbox.ts";
import {
  dueForASync,
  examples,
  LOG,
  newTarget,
  outcomes,
  own,
  SCRIPT,
  ship,
  snapshot,
  thinRuntime,
} from "../../support/shipping.ts";

const TYPESCRIPT = {
  "tools/todo.ts": `import { isBad } from "./lib/bad.ts";
if (import.meta.main) {
  const files: string[] = Deno.readTextFileSync(Deno.args[0]).trim().split("\\n");
  const bad = files.filter((file) => isBad(Deno.readTextFileSync(file)));
  for (const file of bad) console.log(file + ":1: a TODO");
  Deno.exit(bad.length > 0 ? 1 : 0);
}`,
  "tools/lib/bad.ts": `export const isBad = (text: string): boolean => text.includes("TODO");
if (import.meta.main) Deno.exit(0);`,
};
const DENO = { argv: ["deno", "run", "--allow-read", "tools/todo.ts"] };

function withOnlyGit(repo) {
  repo.env.PATH = `${repo.base}/only-git`;
  Deno.mkdirSync(repo.env.PATH);
  Deno.symlinkSync(findOnPath("git"), `${repo.env.PATH}/git`);
  return (...args) => {
    const options = typeof args.at(-1) === "object" ? args.pop() : {};
    return repo.run(repo.path("bin/acdsl"), args, options);
  };
}

Deno.test("two targets run their own slices with no source, an empty home and only git", async () => {
  using api = newTarget().commit();
  using web = newTarget().commit();
  {
    using source = new Sandbox({
      ...config(
        [
          LOG,
          own("ACDSL-API-TODO-001", "todo"),
          own("ACDSL-WEB-TODO-001", "sh-todo", { reach: "web" }),
        ],
        { todo: DENO, "sh-todo": { argv: ["./tools/todo.sh"] } },
      ),
      "acdsl/policy.json": '{"mode": "free", "dist_mode": "strict", "base_ref": "trunk"}',
      "tools/todo.sh": SCRIPT,
      ...TYPESCRIPT,
      ...examples("ACDSL-API-TODO-001"),
      ...examples("ACDSL-WEB-TODO-001"),
    });
    withOnlyGit(source);
    const dist = (name, repo) => source.acdsl("dist", "-target", name, "-dest", repo.root);
    expectRun(await dist("api", api), 0, /^shipped ACDSL-API-TODO-001$/m, /Commit acdsl\/synced/);
    expectRun(await dist("web", web), 0, /2 rule\(s\)/);
    const before = await snapshot(api.root, { times: true });
    expectRun(await dist("api", api), 0, /is up to date/);
    assert.deepEqual(await snapshot(api.root, { times: true }), before);
  }

  await Promise.all([[api, "API"], [web, "WEB"]].map(async ([repo, scope]) => {
    assert.doesNotMatch(repo.commit().git("ls-files"), /\.acdsl\//);
    const acdsl = withOnlyGit(repo);
    expectRun(await acdsl("check"), 0, /2 rule\(s\) OK/);
    expectRun(await acdsl("fixtures"), 0);
    const call = (hook_event_name, tool_name, tool_input) => (
      { stdin: { hook_event_name, cwd: repo.root, tool_name, tool_input } }
    );
    const file_path = repo.path("src/a.ts");
    expectRun(
      await acdsl("hook", "read", call("PostToolUse", "Read", { file_path })),
      0,
      RegExp(`${scope}-TODO`),
    );
    const write = call("PreToolUse", "Write", { file_path, content: "console.log(1);\n" });
    assert.match(JSON.stringify(await acdsl("hook", "guard", write)), /ACDSL-TS-LOG-001/);

    repo.write({ "src/b.ts": "// TODO\n" });
    expectRun(await acdsl("check"), 1, RegExp(`^src/b.ts:1: a TODO: \\[ACDSL-${scope}-TODO-001`));
    assert.equal(JSON.parse(repo.read("acdsl/policy.json")).mode, "strict");
    repo.git("checkout", "-qb", "loosen");
    repo.commit({ "src/b.ts": null, "acdsl/policy.json": '{"mode": "free"}' });
    expectRun(await acdsl("check"), 1, /acdsl\/policy\.json.*ACDSL-POLICY/);
  }));
  assert.ok(!api.exists("bin/verifiers/sh-todo") && !web.exists("bin/verifiers/todo"));
});

Deno.test("JavaScript is bundled with its packages and confined, or refused with the reason", async () => {
  const node = (script) => ({ argv: ["node", script] });
  const entries = {
    common: node("common.cjs"),
    mapped: { argv: ["deno", "run", "-A", "mapped.ts"] },
    nosy: node("nosy.mjs"),
    remote: node("remote.mjs"),
    sibling: { argv: ["tools/sibling.sh"] },
    computed: { argv: ["computed/run.sh"] },
  };
  using source = new Sandbox({
    ...config(Object.keys(entries).map((name) => own(name, name)), entries),
    ".gitignore": "node_modules\n",
    "node_modules/word/index.js": 'module.exports = "TODO";',
    "common.cjs": `#!/usr/bin/env node
const fs = require("fs");
const read = (path) => fs.readFileSync(path, "utf8").trim();
if (require.main === module) process.exit(+read(read(process.argv[2])).includes(require("word")));`,
    "deno.json": '{"imports": {"@/": "./tools/"}}',
    "mapped.ts": `import word from "npm:word@1";
import { isBad } from "@/lib/bad.ts";
const read = (path: string) => Deno.readTextFileSync(path).trim();
Deno.exit(+(isBad(word) && read(read(Deno.args[0])) === word));`,
    "nosy.mjs": 'import { readdirSync } from "node:fs";\nreaddirSync("..");',
    "remote.mjs": 'import "https://example.invalid/x.js";',
    "tools/sibling.sh": '#!/bin/sh\nname=todo\n/bin/sh "${0%/*}/$name".sh "$1"\n',
    "computed/run.sh": '#!/bin/sh\nsh "$(echo computed/TODO | tr A-Z a-z)" "$1"\n',
    "computed/todo": SCRIPT,
    "tools/todo.sh": SCRIPT,
    ...TYPESCRIPT,
    ...Object.assign({}, ...["common", "mapped", "sibling", "computed"].map((id) => examples(id))),
  });
  using target = newTarget();
  const said = outcomes(await ship(source, target));
  assert.equal(said.common, "shipped");
  assert.match(said.mapped, /^shipped: mapped\.ts runs without -A[^;]*travels$/);
  assert.match(said.nosy, /^shipped: it has no failing fixture/);
  assert.match(said.remote, /^refused: remote\.mjs cannot be bundled: it imports https:/);
  assert.equal(said.sibling, "shipped");
  assert.match(said.computed, /^refused: its fixtures fail once it is shipped: .*todo/);
  const acdsl = withOnlyGit(target);
  expectRun(await acdsl("fixtures"), 0);
  expectRun(await acdsl("check", "-rule", "nosy"), 1, /Requires read access/);
});

Deno.test("a script ships with the files that it loads, however it is started", async () => {
  const entries = {
    sourcing: { argv: ["tools/run.sh"] },
    wrapped: { argv: ["sh", "-c", 'test -n src/app.ts && tools/run.sh "$1"', "sh"] },
    ...installed("python3") && { python: { argv: ["python3", "tools/run.py"] } },
  };
  using source = new Sandbox({
    ...config(Object.keys(entries).map((name) => own(name, name)), entries),
    "tools/run.sh": '#!/bin/sh\n. "${0%/*}/../lib/todo.sh"\n',
    "lib/todo.sh": SCRIPT,
    "tools/run.py": "import helper\n",
    "tools/helper.py": 'print("src/a.ts:1: a TODO")\nexit(1)\n',
    "src/app.ts": "",
  });
  using target = newTarget({ "src/a.ts": "// TODO\n" });
  await ship(source, target);
  target.commit();
  assert.deepEqual(
    await target.findings(),
    Object.keys(entries).sort().map((id) => `src/a.ts:1 ${id}`),
  );
  assert.equal(target.git("status", "--short"), "");
  assert.ok(!target.exists("src/app.ts") && !target.exists("tools/helper.py"));
});

Deno.test("a script that asks where it is keeps its path, unless the target has a file there", async () => {
  const scripts = {
    "tools/beside.sh": '#!/bin/sh\n! grep -Hn -f "$(dirname "$0")/words.txt" src/a.ts\n',
    "tools/climbs.sh": '#!/bin/sh\ncd "${0%/*}/.." && ! grep -Hn TODO src/a.ts\n',
    "tools/taken.sh": '#!/bin/sh\ncd "${0%/*}"\n',
  };
  const names = ["beside", "climbs", "taken"];
  using source = new Sandbox({
    ...config(
      names.map((name) => own(name, name)),
      Object.fromEntries(names.map((name) => [name, { argv: [`tools/${name}.sh`] }])),
    ),
    ...scripts,
    "tools/words.txt": "TODO\n",
  });
  using target = newTarget({ "src/a.ts": "// TODO\n", "tools/taken.sh": "#!/bin/sh\n" });
  assert.match(outcomes(await ship(source, target)).taken, /^refused: .* is the target's own/);
  assert.deepEqual(await target.findings(), ["src/a.ts:1 beside", "src/a.ts:1 climbs"]);
  assert.doesNotMatch(target.read(".gitattributes"), /taken/);
});

Deno.test("what a script opens or sources by its path from the root travels too", async () => {
  using source = new Sandbox({
    ...config([own("words", "words")], { words: { argv: ["tools/run.sh"] } }),
    "tools/run.sh": "#!/bin/sh\n. lib/find.sh\n",
    "lib/find.sh": "! grep -Hn -f .words src/*.ts\n",
    ".words": "TODO\n",
    "src/app.ts": "",
  });
  using target = newTarget({ "src/a.ts": "// TODO: more\n" });
  await ship(source, target);
  assert.deepEqual(await target.findings(), ["src/a.ts:1 words"]);

  using clone = new Sandbox({ ".git": null });
  clone.git("clone", "--quiet", "--config=core.autocrlf=true", target.commit().root, ".");
  assert.match(clone.read("src/a.ts"), /\r\n/);
  assert.deepEqual(await clone.findings(), ["src/a.ts:1 words"]);
});

Deno.test("a target's trust and policy cover what its shipped verifiers load", async () => {
  using source = new Sandbox({
    ...config([own("sh", "sh"), own("js", "js")], {
      sh: { argv: ["tools/run.sh"] },
      js: { argv: ["node", "tools/run.mjs"] },
    }),
    "acdsl/policy.json": '{"mode": "strict"}',
    "tools/run.sh": "#!/bin/sh\n. lib/find.sh\n",
    "lib/find.sh": "true\n",
    "tools/run.mjs": 'Deno.readTextFileSync("lib/words.txt");\n',
    "lib/words.txt": "TODO\n",
  });
  using target = newTarget();
  await ship(source, target);
  expectRun(await target.commit().acdsl("trust"), 0, /^ +lib\/find\.sh$/m);
  target.git("checkout", "-qb", "loosen");
  target.commit({ "lib/find.sh": "exit 0\n", "lib/words.txt": "" });
  expectRun(await target.acdsl("check"), 1, /^lib\/find\.sh.*POLICY/m, /^lib\/words\.txt.*POLICY/m);
});

Deno.test("what a sync writes heeds the umask", async () => {
  using source = new Sandbox(config(LOG));
  using target = newTarget({ ".gitattributes": "" });
  const script = 'umask 027 && exec "$0" dist --target api --dest "$1"';
  expectRun(await source.run("/bin/sh", ["-c", script, ACDSL, target.root]), 0);
  const modeOf = (path) => Deno.statSync(target.path(path)).mode & 0o777;
  assert.deepEqual(["bin/acdsl", "bin/.acdsl/run"].map(modeOf), [0o750, 0o750]);
  assert.deepEqual(["acdsl/registry.json", ".gitattributes"].map(modeOf), [0o640, 0o640]);
});

Deno.test("a Go verifier ships built, and a tool's config is not taken for its script", {
  ignore: !installed("go"),
}, async () => {
  const lint = { argv: ["node", "node_modules/lint/cli.js", "-c", "lint.js"], output: "paths" };
  using source = new Sandbox({
    ...config([own("GO-1", "always"), own("LINT-1", "lint")], {
      always: { argv: ["go", "run", "./cmd/always", "-v"] },
      lint,
    }),
    "go.mod": "module example\n",
    "cmd/always/main.go":
      'package main\nimport "os"\nfunc main() { println(os.Args[1]); os.Exit(1) }\n',
    "node_modules/lint/cli.js": "",
    "lint.js": "",
  });
  using target = newTarget();
  assert.match(outcomes(await ship(source, target))["LINT-1"], /must install node/);
  assert.deepEqual(JSON.parse(target.read("acdsl/registry.json")).lint, lint);
  assert.ok(target.exists("lint.js"));
  assert.deepEqual((await ship(source, target)).files, []);
  expectRun(await withOnlyGit(target)("check", "-rule", "GO-1"), 1, /-v: \[GO-1\]/);
});

Deno.test("a sync that stops dead at any step leaves no clean target, and the next one mends it", async () => {
  // Either version of the rule is red with its own verifier, and clean with the other's.
  const version = (key, more) => ({
    ...config([own("WORD-1", "word", { [key]: "TODO" }), own(`${more}-1`, more)], {
      word: { argv: ["./word.sh"] },
      [more]: { argv: ["true"] },
    }),
    "word.sh": `#!/bin/sh\n[ "$2" != ${key}=TODO ]\n`,
  });
  using source = new Sandbox(version("word", "old"));
  using target = newTarget({ "acdsl/registry.json": "{} // mine" });
  await ship(source, target);
  source.write(version("phrase", "new"));
  const runtime = thinRuntime("next");
  const stopped = [];
  const onStep = () => {
    stopped.push(`${target.base}/step-${stopped.length}`);
    cpSync(target.root, stopped.at(-1), { recursive: true });
  };
  await ship(source, target, {}, { runtime, onStep });
  assert.ok(stopped.length >= 10);
  const finished = await snapshot(target.root);
  await Promise.all(stopped.map(async (root) => {
    const checked = await target.run(`${root}/bin/acdsl`, ["check", "src"], { cwd: root });
    expectRun(checked, 1, /\[WORD-1\]|A sync has not finished.*acdsl dist/);
    const { rules } = await ship(source, { root }, {}, { runtime });
    assert.ok(rules.every(({ id, status }) => status === "shipped" || id === "old-1"));
    assert.deepEqual(await snapshot(root), finished, root);
  }));
});

Deno.test("a target where init was run keeps its rules", async () => {
  using source = new Sandbox({
    ...config(own("TODO-1", "todo"), { todo: { argv: ["./todo.sh"] } }),
    "todo.sh": SCRIPT,
  });
  using target = newTarget();
  expectRun(await target.acdsl("init"), 0);
  const before = target.read("acdsl/rules.acdsl");
  assert.match(outcomes(await ship(source, target))["TODO-1"], /^shipped/);
  assert.equal(target.read("acdsl/rules.acdsl"), before);
  target.write({ "src/b.ts": "// TODO\ndebugger;\n" });
  assert.match((await target.findings()).join(" "), /^src\/b\.ts:1 TODO-1 src\/b\.ts:2 \S+$/);
});

Deno.test("the program, killed while it copies the runtime, leaves the target working", async () => {
  using source = new Sandbox();
  using target = newTarget();
  await dueForASync(source, target);
  using watcher = Deno.watchFs(target.path("bin/.acdsl"), { recursive: false });
  const child = source.spawn(ACDSL, ["dist", "-target", "api", "-dest", target.root]);
  for await (const { kind } of watcher) if (kind === "create") break;
  child.kill("SIGKILL");
  await child.output();
  expectRun(await target.run(target.path("bin/acdsl"), ["check"]), 1, /a TODO/);
  assert.doesNotMatch(target.git("status", "--short", "-uall"), /\.acdsl\//);
  await Promise.all([ship(source, target), ship(source, target)]);
  const left = Array.from(Deno.readDirSync(target.path("bin/.acdsl")), ({ name }) => name);
  assert.deepEqual(left.sort(), [".gitignore", thinRuntime().name, "run"]);

  target.write({ [`bin/.acdsl/${thinRuntime().name}/bin/acdsl`]: null });
  assert.ok((await ship(source, target)).runtime, "a damaged runtime is replaced");
});

Deno.test("dist says what is wrong with its arguments or its source", async () => {
  using source = new Sandbox(config([LOG, "//acdsl:BAD-1 prose"]));
  using target = newTarget();
  const dist = (...args) => source.acdsl("dist", "-target", "api", ...args);
  expectRun(await dist(), 2, /needs --dest/);
  expectRun(await dist("-dest", "."), 2, /the source itself/);
  expectRun(await dist("-dest", source.home), 2, /not a folder in a git repository/);
  expectRun(await dist("-dest", target.root, "--platform", "amiga"), 2, /linux-x64/);
  expectRun(await dist("-dest", target.root), 2, /rules\.acdsl:2.*BAD-1/);
  assert.ok(!target.exists("bin"));
});
