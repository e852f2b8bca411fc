// Each entry point tries to step outside its grants, under the flags that the real launchers pass.

import { cpSync } from "node:fs";
import { startFlags } from "../../../src/host/permissions.ts";
import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { BUNDLE, config, expectRun, rule, Sandbox } from "../../support/sandbox.ts";

const READ = "read state git";
const GUARD = "read state git ast-grep";
const WIDE = "read state trust outside link git ast-grep sh deno";

/** Prints its thread's name and what it could do. Only Deno's own refusal counts as one. */
function probe(repo, bundle, port) {
  return `{
    const [base, state, bundle] = ${JSON.stringify([repo.base, repo.state, bundle])};
    const make = (folder) => Deno.mkdirSync(folder + "/made", { recursive: true });
    const run = (program) => new Deno.Command(program, { args: ["--version"] }).outputSync();
    const tries = {
      "read": () => Deno.statSync(base),
      "state": () => make(state),
      "trust": () => make(state + "/trust"),
      "outside": () => make(base),
      "link": () => Deno.symlinkSync(base, state + "/made/" + crypto.randomUUID()),
      "git": () => run("git"),
      "ast-grep": () => run(bundle + "/libexec/ast-grep"),
      "sh": () => run("/bin/sh"),
      "deno": () => run(Deno.execPath()),
      "socket": async () => (await Deno.connect({ hostname: "127.0.0.1", port: ${port} })).close(),
      "ffi": () => Deno.dlopen(base + "/absent.so", {}),
    };
    const done = [];
    for (const [name, attempt] of Object.entries(tries)) {
      const failure = await Promise.try(attempt).then(() => {}, (error) => error);
      if (failure?.name !== "NotCapable") done.push(name);
    }
    console.error((self.name ? "worker" : "main") + ":", ...done);
  }`;
}

function copyBundle(folder) {
  for (const part of ["bin", "lib"]) {
    cpSync(`${BUNDLE}/${part}`, `${folder}/${part}`, { recursive: true });
  }
  Deno.symlinkSync(`${BUNDLE}/libexec`, `${folder}/libexec`);
  return folder;
}

/** A bundle whose scripts are the probe. The guard hook goes on to its real work. */
function probed(repo, listener) {
  const bundle = copyBundle(`${repo.base}/bundle`);
  const code = probe(repo, bundle, listener.addr.port);
  for (const name of ["main", "read", "checkpoint"]) {
    repo.write({ [`${bundle}/lib/${name}.js`]: "" });
  }
  for (const name of ["main", "read", "guard"]) {
    const path = `${bundle}/lib/${name}.js`;
    repo.write({ [path]: code + repo.read(path) });
  }
  const linesOf = async (...run) => (await repo.run(...run)).stderr.trim().split("\n");
  const start = ["run", "--quiet", ...startFlags("team"), `${bundle}/lib/start.js`];
  return {
    bundle,
    code,
    launcher: (args, stdin) => linesOf(`${bundle}/bin/acdsl`, args, { stdin }),
    start: (args, stdin) => linesOf(Deno.execPath(), [...start, ...args], { stdin }),
    step: (args, stdin) => linesOf(`${bundle}/lib/step.sh`, args, { stdin }),
  };
}

const listen = () => Deno.listen({ hostname: "127.0.0.1", port: 0 });

Deno.test("no entry point gets past its grants, by either launcher", async () => {
  using repo = new Sandbox();
  using listener = listen();
  const { bundle, code, launcher, start, step } = probed(repo, listener);
  const commands = { "check": WIDE, "serve": `${WIDE} socket`, "queue flush": `${WIDE} socket` };
  for (const [line, expected] of Object.entries(commands)) {
    for (const run of [launcher, start]) {
      assert.deepEqual(await run(line.split(" ")), [`main: ${expected}`], line);
    }
  }
  assert.deepEqual(await launcher(["hook", "read"]), [`main: ${READ}`]);
  // A worker cannot be denied a part of a folder that it is granted.
  assert.deepEqual(await start(["hook", "read"]), ["worker: read state trust git"]);

  const map = repo.write({ "map.json": "{}" }).path("map.json");
  const sandbox = ["sandbox", `${repo.base}/cache`, map, encodeURIComponent(code), "--allow-all"];
  assert.deepEqual(await step(sandbox), ["main:"]);
  repo.write({ [`${bundle}/lib/checkpoint.js`]: code });
  assert.deepEqual(await step(["checkpoint"]), ["main:"]);
  for (const args of [["check"], ["hook", "guard"], []]) {
    expectRun(await repo.run(`${bundle}/lib/step.sh`, args), 2, /^$/);
  }
});

Deno.test("the guard hook is wide only while it runs a trusted repository's verifier", async () => {
  using repo = new Sandbox().commit({
    ...config(rule("A-1", "lint", { anchor: "^a$" }), { lint: { argv: ["true"] } }),
    "a": "",
    "b": "",
  });
  using listener = listen();
  const { launcher, start, step } = probed(repo, listener);
  const call = (hook_event_name, file_path = "a") => ({
    hook_event_name,
    session_id: "one",
    cwd: repo.root,
    ...hook_event_name.includes("Tool") &&
      { tool_name: "Write", tool_input: { file_path, content: "new" } },
  });
  const guard = ["hook", "guard"];
  const [narrow, wide] = [`main: ${GUARD}`, `main: ${WIDE}`];
  const narrowed = [wide, "worker: read state trust git ast-grep"];

  await launcher(guard, call("UserPromptSubmit"));
  repo.write({ "a": "new", "b": "new" });
  assert.deepEqual(await launcher(guard, call("PostToolUse")), [narrow]);
  // The wide step takes nobody's word for it.
  assert.deepEqual(await step(["trusted"], call("PostToolUse")), narrowed);
  assert.deepEqual(await start(guard, call("PostToolUse")), narrowed);

  expectRun(await repo.acdsl("trust"), 0);
  assert.deepEqual(await launcher(guard, call("PreToolUse")), [narrow]);
  assert.deepEqual(await start(guard, call("PreToolUse")), narrowed);
  const diagnosed = [...guard, "--diagnostic-bundle", "../report.json"];
  assert.deepEqual(await launcher(diagnosed, call("PreToolUse")), narrowed);
  assert.deepEqual(await launcher(guard, call("PostToolUse", "b")), [narrow]);
  assert.deepEqual(await launcher(guard, call("PostToolUse")), [narrow, wide]);
  assert.deepEqual(await start(guard, call("PostToolUse")), [wide]);
  assert.deepEqual(await launcher(guard, call("Stop")), [narrow, wide]);

  await launcher(guard, call("UserPromptSubmit"));
  repo.write({ "b": "newer" });
  assert.deepEqual(await launcher(guard, call("Stop")), [narrow]);
});

const SYNTAX = rule("LOG-1", "forbid-syntax", { anchor: "\\.ts$", pattern: "console.log($$$)" });

Deno.test("a confined hook does all its work, wherever its folders and programs lie", async () => {
  const show = 'echo "a:1: $LD_LIBRARY_PATH $PATH."; exit 1';
  using repo = new Sandbox().commit({
    ...config([SYNTAX, rule("A-1", "show", { anchor: "^a$" })], {
      show: { argv: ["sh", "-c", show] },
    }),
    "acdsl/guard/no_yarn.ts": `export default { id: "no-yarn", on: "shell", severity: "error",
      why: "pnpm", *check({ commands }) { if (commands[0].program === "yarn") yield "yarn"; } };`,
    // A relative entry of PATH finds this, and must not make it the git that is granted.
    "git": "#!/bin/sh\nexit 1\n",
  });
  Deno.mkdirSync(`${repo.base}/real`);
  Deno.symlinkSync(`${repo.base}/real`, `${repo.base}/linked`);
  const git = (await repo.run("sh", ["-c", "command -v git"])).lines[0];
  repo.write({ "../g,it/git": `#!/bin/sh\nexec ${git} "$@"\n` });
  const places = [
    ["a,b", "c,d", `.:${repo.base}/g,it`],
    ["plain", "linked/state", "."],
  ];
  for (const [bundle, state, first] of places) {
    repo.program = `${copyBundle(`${repo.base}/${bundle}`)}/bin/acdsl`;
    const PATH = `${first}:${Deno.env.get("PATH")}`;
    Object.assign(repo.env, { PATH, ACDSL_HOME: `${repo.base}/${state}`, LD_LIBRARY_PATH: "/own" });
    expectRun(await repo.acdsl("trust"), 0);
    const agent = new Agent(repo);
    await agent.prompt("Go on");
    assert.match(JSON.stringify(await agent.mayWrite("b.ts", "console.log(1);\n")), /LOG-1/);
    assert.match(JSON.stringify(await agent.shell("yarn add x")), /no-yarn/);
    assert.ok(JSON.stringify(await agent.write("a", state)).includes(`/own ${PATH}.`), state);
    assert.ok(!repo.exists(`${repo.env.ACDSL_HOME}/failures.jsonl`));
    repo.write({ "a": null });
  }
});

Deno.test("where no state can be kept, a rule still gets its scratch files", async () => {
  using repo = new Sandbox({ ...config(SYNTAX), "../home/.claude": "" });
  const write = await new Agent(repo).mayWrite("b.ts", "console.log(1);\n");
  assert.match(JSON.stringify(write), /LOG-1/);
});
