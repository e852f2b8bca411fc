import $ from "dax";
import { PACKS } from "../../src/rules/packs/packs.ts";
import { ACDSL, BUNDLE, rule } from "../support/sandbox.ts";
import {
  configure,
  emptyScript,
  ENV,
  FOLDER,
  pageText,
  pathOf,
  peer,
  phraseRules,
  repository,
  sourceText,
} from "./inputs.ts";
import { type Contender, once, race, ratio } from "./measure.ts";

const ROUNDS = 101;

async function against(work: string, hook: Contender, target?: number): Promise<void> {
  // In a session the guard hook runs too, and only it may checkpoint the code cache.
  const { cwd, env } = hook;
  const stdin = { hook_event_name: "PreCompact", session_id: "another", cwd };
  await once(hook);
  await once({ argv: [ACDSL, "hook", "guard"], cwd, env, stdin });
  const { ours, empty } = await race(ROUNDS, { ours: hook, empty: emptyScript(hook.cwd) });
  ratio(work, ours, "an empty Deno script", empty, target);
}

export async function read(): Promise<void> {
  const cwd = await repository(100_000);
  const stdin = {
    hook_event_name: "PostToolUse",
    session_id: "bench",
    cwd,
    tool_name: "Read",
    tool_input: { file_path: `${cwd}/${pathOf(0)}` },
  };
  const hook = { argv: [ACDSL, "hook", "read", "--every-read"], cwd, env: ENV, stdin };
  configure(cwd, phraseRules(40));
  await against("Read hook, 40 rules", { ...hook, expect: /BENCH-0/ }, 1.4);
  configure(cwd, [...phraseRules(39), rule("RE2-1", "prose", { anchor: "^area\\d/[a-z]+\\d+/" })]);
  await against("Read hook, an anchor needs RE2", { ...hook, expect: /RE2-1/ }, 1.8);

  const whys = Array.from(
    { length: 300 },
    (_, at) => `Keep concern ${at} behind one small interface`,
  );
  Deno.writeTextFileSync(`${cwd}/CLAUDE.md`, whys.map((why) => `- ${why}\n`).join(""));
  configure(
    cwd,
    whys.map((why, at) =>
      rule(`OWN-${at}`, "prose", { anchor: ".*", why, "imported-from": "CLAUDE.md" })
    ),
  );
  const silent = { ...hook, argv: [ACDSL, "hook", "read"], expect: /^$/ };
  await against("Read hook, 300 rules that stand in CLAUDE.md", silent, 1.4);
  Deno.removeSync(`${cwd}/CLAUDE.md`);
}

export async function write(): Promise<void> {
  const cwd = await repository(100_000);
  const everywhere = phraseRules(40).map((line) =>
    line.replace(/anchor="[^"]*"/, 'anchor="\\.ts$"')
  );
  configure(cwd, everywhere);
  const writing = (content: string): Contender => ({
    argv: [ACDSL, "hook", "guard"],
    cwd,
    env: ENV,
    stdin: {
      hook_event_name: "PreToolUse",
      session_id: "bench",
      cwd,
      tool_name: "Write",
      tool_input: { file_path: `${cwd}/${pathOf(0)}`, content },
    },
  });
  const text = sourceText(1, 200);
  await against(
    "A write, checked against 40 rules",
    { ...writing(text), expect: /^(?!.*"deny")/ },
    2.2,
  );
  await against("The same, refused", { ...writing(`${text}console.log0()`), expect: /deny/ }, 2.5);
  const flood = (count: number): Contender => (
    { ...writing("console.log0()\n".repeat(count)), expect: /^.{1,9000}did not fit/ }
  );
  const { many, few } = await race(3, { many: flood(100_000), few: flood(10_000) });
  ratio("A write that adds 100,000 findings", many, "one that adds 10,000", few, 10);
}

export async function conduct(): Promise<void> {
  const calling = async (files: number, rules: string[]): Promise<Contender> => {
    const cwd = await repository(files);
    configure(cwd, rules);
    const tool_input = { command: "git status && go vet ./..." };
    const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input };
    const stdin = { ...call, session_id: "bench", cwd };
    return { argv: [ACDSL, "hook", "guard"], cwd, env: ENV, stdin, expect: /^$/ };
  };
  const kinds = [
    (n: number) => ["forbid-command", { command: `git verb${n}, tool${n}` }] as const,
    (n: number) => ["require-args", { command: "go test", args: `-tags t${n}` }] as const,
    (n: number) => ["require-run", { command: `make lint${n}`, before: "commit" }] as const,
    (n: number) => ["read-only", { anchor: `^gen${n}/` }] as const,
  ];
  const rules = Array.from({ length: 40 }, (_, n) => rule(`CONDUCT-${n}`, ...kinds[n % 4](n)));
  // Each size is a repository of its own, and a shell call reads none of its files.
  const { ruled, plain } = await race(ROUNDS, {
    ruled: await calling(100, rules),
    plain: await calling(101, []),
  });
  ratio("A shell call, 40 conduct rules", ruled, "the same with none", plain, 1.05);
}

export async function custom(): Promise<void> {
  const cwd = await repository(1000);
  const calling = (tool_name: string, tool_input: object): Contender => ({
    argv: [ACDSL, "hook", "guard"],
    cwd,
    env: ENV,
    stdin: { hook_event_name: "PreToolUse", session_id: "bench", cwd, tool_name, tool_input },
    expect: /^$/,
  });
  const shell = calling("Bash", { command: "git status" });
  await against("A shell call, no custom rule", shell);
  Deno.mkdirSync(`${cwd}/acdsl/guard`, { recursive: true });
  try {
    for (const on of ["fetch", "shell"]) {
      Deno.writeTextFileSync(
        `${cwd}/acdsl/guard/rule.ts`,
        `export default { id: "bench", on: "${on}", severity: "error", why: "Bench", check() {} };`,
      );
      await $`${ACDSL} trust`.cwd(cwd).clearEnv().env(ENV).stdin("null").quiet();
      await against(`The same, a custom rule on ${on}`, shell);
    }
  } finally {
    Deno.removeSync(`${cwd}/acdsl/guard`, { recursive: true });
  }
}

/** Two versions of Deno that share a cache wipe it in turn. Each home has its own caches. */
export async function otherDeno(): Promise<void> {
  const cwd = await repository(1000);
  const other = await peer("deno");
  const afterRunning = (deno: string, home: string): Contender => {
    const empty = emptyScript(cwd);
    const env = { ...empty.env, HOME: `${ENV.HOME}-${home}` };
    Deno.mkdirSync(env.HOME, { recursive: true });
    const tool_input = { command: "git status" };
    return {
      argv: [ACDSL, "hook", "guard"],
      cwd,
      env,
      stdin: {
        hook_event_name: "PreToolUse",
        session_id: "bench",
        cwd,
        tool_name: "Bash",
        tool_input,
      },
      expect: /^$/,
      before: () => once({ ...empty, argv: empty.argv.with(0, deno), env }),
    };
  };
  const alone = afterRunning(`${BUNDLE}/libexec/deno`, "alone");
  const times = await race(ROUNDS, {
    alone,
    homeless: {
      ...alone,
      env: { PATH: ENV.PATH, TMPDIR: FOLDER, ACDSL_HOME: `${FOLDER}/homeless-state` },
    },
    beside: afterRunning(other, "beside"),
  });
  ratio("A shell call, with no HOME", times.homeless, "the same with one", times.alone, 1.1);
  ratio("A shell call, beside another Deno", times.beside, "the same alone", times.alone, 1.1);
}

export async function everyPack(): Promise<void> {
  const cwd = await repository(100);
  Deno.writeTextFileSync(`${cwd}/agentlint.yml`, `packs: [${Object.keys(PACKS).join(", ")}]\n`);
  const writing = (content: string): Contender => ({
    argv: [ACDSL, "hook", "guard", "claude"],
    cwd,
    env: ENV,
    stdin: {
      hook_event_name: "PreToolUse",
      // In one session, the breaker would silence a finding that repeats.
      get session_id() {
        return crypto.randomUUID();
      },
      cwd,
      tool_name: "Write",
      tool_input: { file_path: `${cwd}/app/shop/page.tsx`, content },
    },
  });
  const text = pageText(500);
  await against("A 500-line TSX write, every pack on", { ...writing(text), expect: /^$/ }, 4);
  await against("The same, with a finding", {
    ...writing(text.replace(' alt=""', "")),
    expect: /a11y-image-alt/,
  }, 4);
}
