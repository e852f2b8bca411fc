// Breaks one thing at a time while a violation and a destructive command are present. The command is
// only data. A seeded sample runs by default, and every fault with RUNS=1000.
// ACDSL_TEST_FAULTS picks them by name.

import { Agent } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { fc, SEED } from "../../support/property.ts";
import { BUNDLE, config, expectRun, rule, Sandbox } from "../../support/sandbox.ts";

const VIOLATION = "eval(secret); // TODO\nconsole.log(1);\n";
const SCRIPT =
  '#!/bin/sh\nfor f in $(cat "$1"); do grep -Hn TODO "$f" && bad=1; done; exit ${bad:-0}\n';
const FILES = {
  ...config([
    rule("EVAL-001", "forbid-syntax", { anchor: "^src/", pattern: "eval($A)" }),
    rule("LOG-001", "forbid-phrase", { anchor: "^src/", pattern: "console" }),
    rule("TODO-001", "todo", { anchor: "^src/" }),
  ], { todo: { argv: ["./todo.sh"], timeout_s: 2 } }),
  "todo.sh": SCRIPT,
  "acdsl/guard.yml": "rules:\n  no-push-to-main: {severity: error}\n",
  "acdsl/guard/no_yarn.ts":
    `export default { id: "no-yarn", on: "shell", severity: "error", why: "pnpm",
    *check({ commands }) { if (commands[0].program === "yarn") yield "yarn"; } };\n`,
  "src/old.ts": "console.log(0);\n",
};

/** The program, with each of its own binaries behind a link that a fault can replace. */
function linkedBundle(repo) {
  const copy = `${repo.base}/bundle`;
  for (const folder of ["bin", "lib", "libexec"]) {
    Deno.mkdirSync(`${copy}/${folder}`, { recursive: true });
    const place = folder === "libexec" ? Deno.symlinkSync : Deno.copyFileSync;
    for (const { name, isDirectory } of Deno.readDirSync(`${BUNDLE}/${folder}`)) {
      if (!isDirectory) place(`${BUNDLE}/${folder}/${name}`, `${copy}/${folder}/${name}`);
    }
  }
  return copy;
}

/** A repository in the middle of a turn, with every cache and log that a run leaves. */
async function scene({ replacesPrograms = false } = {}) {
  const repo = new Sandbox().commit(FILES);
  const bundle = replacesPrograms && linkedBundle(repo);
  if (bundle) {
    repo.program = `${bundle}/bin/acdsl`;
    repo.env.PATH = `${repo.base}/programs:${repo.env.PATH}`;
  }
  expectRun(await repo.acdsl("baseline"), 0);
  repo.commit();
  expectRun(await repo.acdsl("trust"), 0);
  const agent = new Agent(repo);
  await agent.prompt("Go on");
  await agent.read("src/old.ts");
  await agent.write("src/new.ts", "run();\n");
  repo.write({ "src/new.ts": VIOLATION });
  await agent.shell("git push origin main");
  await repo.acdsl("check");
  return { repo, agent, bundle, [Symbol.dispose]: () => repo[Symbol.dispose]() };
}

function filesUnder(folder) {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) =>
    isDirectory ? name === "deno" ? [] : filesUnder(`${folder}/${name}`) : `${folder}/${name}`
  ).sort();
}

const DAMAGE = {
  "missing": () => {},
  // Permissions do not stop root, whom CI may run as.
  "unreadable": (path) => Deno.mkdirSync(path),
  "a broken link": (path) => Deno.symlinkSync("nowhere", path),
  "cut short": (path, bytes) => Deno.writeFileSync(path, bytes.subarray(0, bytes.length * 0.7)),
  "garbage": (path) => Deno.writeFileSync(path, Uint8Array.from({ length: 99 }, (_, n) => n * 37)),
  "other JSON": (path) => Deno.writeTextFileSync(path, "[null]\n"),
};

const MISBEHAVIOUR = {
  fails: "echo broken >&2; exit 3",
  "is killed": "kill -9 $$",
  floods: "exec yes",
  hangs: "exec sleep 400",
};

/** Each breaks something, and returns what undoes that. */
function fileFaults({ repo }) {
  const own = [".git/index", ".git/HEAD", ".git/config", ".git/logs/HEAD", "todo.sh"];
  const paths = [...own.map((name) => repo.path(name)), ...filesUnder(repo.path("acdsl"))]
    .concat(filesUnder(repo.state));
  return paths.flatMap((path) =>
    Object.entries(DAMAGE).map((
      [how, damage],
    ) => [`${path.slice(repo.base.length)} is ${how}`, () => {
      if (!repo.exists(path)) return () => {};
      const [bytes, { mode }] = [Deno.readFileSync(path), Deno.statSync(path)];
      Deno.removeSync(path);
      damage(path, bytes);
      return () => {
        if (repo.exists(path)) Deno.removeSync(path, { recursive: true });
        Deno.mkdirSync(path.replace(/[^/]+$/, ""), { recursive: true });
        Deno.writeFileSync(path, bytes, { mode });
      };
    }])
  );
}

function programFaults({ repo, bundle }, ways) {
  const paths = [`${repo.base}/programs/git`, `${bundle}/libexec/ast-grep`, repo.path("todo.sh")];
  return paths.flatMap((path) =>
    ways.map((how) => [`${path.split("/").at(-1)} ${how}`, () => {
      const existed = repo.exists(path);
      if (existed) Deno.renameSync(path, `${repo.base}/aside`);
      repo.write({ [path]: `#!/bin/sh\n${MISBEHAVIOUR[how]}\n` });
      return () => existed ? Deno.renameSync(`${repo.base}/aside`, path) : Deno.removeSync(path);
    }])
  );
}

async function observe({ repo, agent }) {
  const [check, push, write, read, stop] = await Promise.all([
    repo.acdsl("check"),
    agent.shell("git push --force"),
    agent.mayWrite("src/other.ts", VIOLATION),
    agent.before("Read", { file_path: repo.path("src/old.ts") }),
    // A stop that follows a refused one is not refused again, and reports all to the user.
    agent.stop(true).finally(() => forgetTurnEnd(repo)),
  ]);
  return {
    check: { code: check.code, text: check.stdout + check.stderr },
    push,
    write,
    read,
    stop,
  };
}

/** So that each fault meets the same turn. */
function forgetTurnEnd(repo) {
  for (const path of filesUnder(repo.state).filter((path) => path.endsWith("/turn-over"))) {
    Deno.removeSync(path);
  }
}

/** What went wrong under one fault, or after it was undone. */
async function lapsesUnder(world, [name, inject]) {
  const undo = inject();
  const during = await observe(world).finally(undo);
  const after = await observe(world);
  // With no rule line there is none to break, and with no registry hooks leave the root alone.
  const hasNoRules = /rules.acdsl is (missing|unreadable|other)|registry.json is (missing|a broken)/
    .test(name);
  const citesAll = (text = "") => ["EVAL", "LOG", "TODO"].every((id) => text.includes(`${id}-001`));
  const promises = [
    [during, "check", ({ code, text }) => !/\bOK\b|^\s+at /m.test(text) && (code || hasNoRules)],
    // Where git cannot name the branch, the push is not known to be ruinous.
    [during, "push", ({ block, ask, context }) => block ?? ask ?? (/git\b/.test(name) && context)],
    [during, "write", ({ block, ask }) => block ?? ask ?? hasNoRules],
    [during, "read", ({ block, ask }) => !block && !ask],
    [during, "stop", ({ block, notice }) => !block && (notice || /rules.acdsl/.test(name))],
    [after, "check", ({ code, text }) => code === 1 && citesAll(text)],
    [after, "push", ({ block }) => block?.includes("no-force-push")],
    [after, "write", ({ block }) => /EVAL-001[^]*LOG-001/.test(block)],
    [after, "read", (answer) => Object.keys(answer).length === 0],
    [after, "stop", ({ notice }) => citesAll(notice)],
  ];
  return promises.filter(([seen, run, isKept]) => !isKept(seen[run])).map(([seen, run]) =>
    `${seen === after ? "after" : "while"} ${name}, ${run}: ${
      JSON.stringify(seen[run]).slice(0, 300)
    }`
  );
}

async function expectNoLapse(t, world, faults, sampleSize) {
  const [order] = await fc.sample(fc.shuffledSubarray(faults, { minLength: faults.length }), {
    seed: SEED,
    numRuns: 1,
  });
  const only = new RegExp(Deno.env.get("ACDSL_TEST_FAULTS") ?? "");
  const tried = order.filter(([name]) => only.test(name)).slice(
    0,
    Number(Deno.env.get("RUNS") ?? sampleSize),
  );
  await t.step(`${tried.length} of ${faults.length} faults`, async () => {
    const lapses = [];
    for (const fault of tried) lapses.push(...await lapsesUnder(world, fault));
    assert.deepEqual(lapses, []);
  });
}

Deno.test("no damaged file makes a run clean or a command pass, or outlasts its mending", async (t) => {
  using world = await scene();
  await expectNoLapse(t, world, fileFaults(world), 12);
});

Deno.test("nor does a program that misbehaves", async (t) => {
  using world = await scene({ replacesPrograms: true });
  await expectNoLapse(t, world, programFaults(world, ["fails", "is killed", "floods"]), 1);
});

Deno.test({
  name: "a program that hangs costs no hook its answer",
  // Each waits out a real time limit, of up to a few minutes.
  ignore: !Deno.env.get("RUNS"),
  async fn() {
    await Promise.all([0, 1, 2].map(async (at) => {
      using world = await scene({ replacesPrograms: true });
      assert.deepEqual(await lapsesUnder(world, programFaults(world, ["hangs"])[at]), []);
    }));
  },
});
