// Programs that start other commands, and what they start.

import type { Elsewhere } from "../../core/operation.ts";
import { shellWord } from "../../core/shell_word.ts";
import { readCall, type ShellCall } from "./arguments.ts";
import type { Launch, WalkContext } from "./context.ts";
import { fd } from "./find.ts";
import { hasSubcommands } from "./grammars.ts";
import { flagValues, hasFlag, lastValue } from "./operation.ts";
import { packageList, packageProgram } from "./programs.ts";
import { nameSet, nameTable } from "../name_table.ts";
import { screen, tmux } from "./terminals.ts";
import { isKnown, isPlain, resolveText, type Text } from "./text.ts";
import { parallel, xargs } from "./xargs.ts";

type Wrapper = (call: ShellCall, context: WalkContext) => Launch[];

export function launchesOf(call: ShellCall, context: WalkContext): Launch[] {
  const launches = call.subcommand === "help"
    ? undefined
    : wrapperOf(call.program)?.(call, context);
  if (launches?.[0]) launches[0].packages = packagesOf(call);
  return launches?.filter(({ command }) => command.length > 0) ?? [];
}

const RUNNER =
  /^(?:p?npx|bunx|uvx|npm exec|(?:npm|bun|deno) x|(?:pnpm|yarn) dlx|(?:deno|pipx) run)$/;

function packagesOf(call: ShellCall): Text[] {
  const { program, subcommand, operands } = call;
  const isUv = program === "uv" || program === "uvx";
  const extra = isUv ? flagValues(call, "--with").flatMap(packageList) : [];
  const isRunner = RUNNER.test(subcommand ? `${program} ${subcommand}` : program);
  if (!isRunner || hasFlag(call, "--no-install", "--no")) return extra;
  const named = flagValues(call, ...isUv ? ["--from"] : ["-p", "--package", "--spec"]);
  return [...extra, ...named.length > 0 ? named : operands.slice(0, 1)];
}

export function isWrapper(program: string): boolean {
  return program === "eval" || wrapperOf(program) !== undefined;
}

const SHELL = ["sh"];
/** Each path in a container is compared with every mount, so their number is bounded. */
const MAX_MOUNTS = 32;

const wrapperOf = nameTable<Wrapper>({
  [
    `builtin exec nice ionice nohup setsid stdbuf time busybox unbuffer chronic caffeinate strace
    ltrace xvfb-run systemd-run nsenter unshare sshpass dotenv env-cmd shx corepack wsl
    toybox noglob nocorrect winpty torsocks fakeroot firejail valgrind gsudo proxychains proxychains4
    sandbox-exec rlwrap entr arch setpriv prlimit numactl systemd-inhibit`
  ]: (call) => pass(call.operands),
  "timeout taskset chrt gosu su-exec faketime envchain": (call) => pass(afterFirst(call)),
  command: (call) => hasFlag(call, "-v", "-V") ? [] : pass(call.operands),
  "sudo doas pkexec run0"(call) {
    if (hasFlag(call, "-l", "--list", "-e", "--edit", "-v", "--validate")) return [];
    const wantsShell = hasFlag(call, "-s", "--shell", "-i", "--login");
    const command = wantsShell && call.operands.length === 0 ? SHELL : call.operands;
    return withSettings(command, lastValue(call, "-D", "--chdir"));
  },
  "su runuser"(call) {
    const script = lastValue(call, "-c", "--command", "--session-command");
    if (script !== undefined) return [{ command: script }];
    return pass(hasFlag(call, "-u", "--user") ? call.operands : SHELL);
  },
  "env cross-env"(call) {
    const operands = call.operands[0] === "-" ? call.operands.slice(1) : call.operands;
    const cwd = lastValue(call, "-C", "--chdir");
    const split = lastValue(call, "-S", "--split-string");
    if (split === undefined) return withSettings(operands, cwd);
    return [{ command: ["env", split, ...operands.map(shellWord)].join(" "), cwd }];
  },
  "cross-env-shell": (call) => [{ command: call.operands.join(" ") }],
  watch: (call) =>
    hasFlag(call, "-x", "--exec") ? pass(call.operands) : [{ command: call.operands.join(" ") }],
  flock: (call) => scriptIn(call, "-c", "--command") ?? pass(afterFirst(call)),
  script: (call) => scriptIn(call, "-c", "--command") ?? [{ command: afterFirst(call) }],
  concurrently: (call) =>
    call.operands.map((script) => ({
      command: script.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "),
    })),
  hyperfine: (call) =>
    [...flagValues(call, "-p", "--prepare", "-s", "--setup", "-c", "--cleanup"), ...call.operands]
      .map((command) => ({ command })),
  watchexec: ({ operands }) => [{ command: operands.length === 1 ? operands[0] : operands }],
  nodemon: (call) => scriptIn(call, "-x", "--exec") ?? [],
  "nix-shell": (call) => scriptIn(call, "--run", "--command") ?? [],
  sg: (call) => scriptIn(call, "-c") ?? [],
  nix: ({ args }) => after(args, "-c", "--command"),
  "devbox pixi flox chamber bws lerna berglas teller": ({ args }) => after(args, "--"),
  "rbenv pyenv nodenv volta fnm": ({ args: [verb, ...rest] }) =>
    verb === "exec" || verb === "run"
      ? pass(rest.slice(Math.max(0, rest.findIndex((word) => /^[a-z]/.test(word)))))
      : [],
  sops: ({ args }) => args[0] === "exec-env" ? [{ command: args.at(-1)! }] : [],
  rtk({ operands }) {
    const [verb, ...rest] = operands;
    if (verb === "read") return pass(["cat", ...rest.slice(0, 1)]);
    if (verb === "proxy" && rest.length > 1) return pass(rest);
    if (!/^(?:proxy|run|err|test|summary)$/.test(verb)) return pass(operands);
    return [{ command: rest.slice(Number(rest[0] === "-c")).join(" ") }];
  },
  xargs,
  parallel,
  tmux,
  screen,
  "fd fdfind": fd,

  ssh(call, context) {
    if (call.operands.length === 0 || hasFlag(call, "-N", "-G", "-O", "-W")) return [];
    const elsewhere = place("host", call.operands[0], context);
    const command = afterFirst(call).join(" ") || SHELL;
    return [{ command, elsewhere, cwd: context.line.gaps.named("home", "~") }];
  },
  vagrant: (call, context) =>
    (call.operands[0] === "ssh" && scriptIn(call, "-c", "--command") || [])
      .map((launch) => ({ ...launch, elsewhere: place("host", "vagrant", context) })),
  "lxc incus multipass"({ args }, context) {
    if (args[0] !== "exec" || !args[1]) return [];
    const elsewhere = place("container", args[1], context);
    return after(args, "--").map(({ command }) => ({ command, elsewhere }));
  },
  "gcloud fly flyctl"({ args }, context) {
    const at = args.findIndex((arg) => /^(?:-C$|--command(?:=|$))/.test(arg));
    if (at < 0 || !args.includes("ssh")) return [];
    const command = args[at].slice("--command=".length) || (args[at + 1] ?? "");
    return [{ command, elsewhere: place("host", args[args.indexOf("ssh") + 1] ?? "", context) }];
  },
  "chroot arch-chroot"(call, context) {
    if (call.operands.length === 0) return [];
    const command = call.operands.length > 1 ? afterFirst(call) : SHELL;
    return [{ command, elsewhere: place("chroot", call.operands[0], context), cwd: "/" }];
  },
  "docker podman nerdctl docker-compose podman-compose"(call, context) {
    const { program, subcommand, operands } = call;
    if (subcommand === "container") return pass([program, ...operands]);
    if (subcommand === "compose") return pass(["docker-compose", ...operands]);
    if ((subcommand !== "exec" && subcommand !== "run") || operands.length === 0) return [];
    return [{
      command: [...flagValues(call, "--entrypoint").filter(Boolean), ...afterFirst(call)],
      elsewhere: { ...place("container", operands[0], context), mounts: mountsOf(call, context) },
      cwd: lastValue(call, "-w", "--workdir"),
      settings: flagValues(call, "-e", "--env"),
    }];
  },
  "kubectl oc"({ subcommand = "", operands, separator = 1 }, context) {
    if (!/^(?:exec|run|debug|rsh)$/.test(subcommand) || operands.length === 0) return [];
    const elsewhere = place("container", operands[0], context);
    return [{ command: operands.slice(separator), elsewhere }];
  },

  "aws-vault doppler op infisical dotenvx": ({ operands, separator }) =>
    separator === undefined ? [] : pass(operands.slice(separator)),
  "k3s microk8s minikube": ({ args: [tool, ...rest] }) =>
    tool === "kubectl" ? pass([tool, ...rest.slice(Number(rest[0] === "--"))]) : [],
  "heroku railway"({ program, subcommand, operands, args }, context) {
    if (subcommand === "pg:psql") return pass(["psql", ...args.slice(1)]);
    if (subcommand !== "run") return [];
    return program === "railway"
      ? pass(operands)
      : [{ command: operands.join(" "), elsewhere: place("host", program, context) }];
  },

  "npx pnpx bunx": (call) => scriptIn(call, "-c", "--call") ?? runPackage(call.operands),
  uvx: (call) => runPackage(call.operands),
  "npm pnpm yarn bun": packageManager,
  deno: ({ subcommand, operands }) =>
    subcommand === "x" || (subcommand === "run" && operands[0]?.startsWith("npm:"))
      ? runPackage(operands)
      : [],
  "uv poetry pipenv pdm hatch rye pipx conda mamba micromamba"(call) {
    const { subcommand, operands } = call;
    if (subcommand === "tool" && operands[0] === "run") return pass(["uvx", ...operands.slice(1)]);
    return subcommand === "run"
      ? runPackage(operands, lastValue(call, "--directory", "--cwd"))
      : [];
  },
  bundle: ({ subcommand, operands }) => subcommand === "exec" ? pass(operands) : [],
  "mise direnv asdf": ({ program, subcommand, operands, separator }) =>
    subcommand === "exec" || subcommand === "x"
      ? pass(operands.slice(separator ?? Number(program === "direnv")))
      : [],
  "python php ruby node"(call) {
    const module = call.program === "python" ? lastValue(call, "-m") : undefined;
    if (module) return pass([module === "django" ? "django-admin" : module, ...call.operands]);
    const isTool = /(?:^|\/)(?:manage\.py|artisan|bin\/(?:rails|rake|console)|\.bin\/[^/]+)$/;
    return isTool.test(call.operands[0] ?? "") ? pass(call.operands) : [];
  },
  git,
  acdsl: ({ subcommand, operands: [verb, ...command] }) =>
    subcommand === "evidence" && verb === "run" ? [{ command }] : [],
});

function pass(command: Text[], cwd?: Text): Launch[] {
  return [{ command, cwd, transparent: true }];
}

function afterFirst({ operands }: ShellCall): Text[] {
  return operands.slice(operands[1] === "--" ? 2 : 1);
}

/** The command that makes up the rest of the arguments, after one of these. */
function after(args: Text[], ...marks: string[]): Launch[] {
  const at = args.findIndex((arg) => marks.includes(arg));
  return at < 0 ? [] : pass(args.slice(at + 1));
}

function scriptIn(call: ShellCall, ...flags: string[]): Launch[] | undefined {
  const command = lastValue(call, ...flags);
  return command === undefined ? undefined : [{ command }];
}

function place(kind: Elsewhere["kind"], name: Text, { line }: WalkContext): Elsewhere {
  return { kind, name: line.gaps.word(name).text };
}

function mountsOf(call: ShellCall, { scope, elsewhere }: WalkContext): Elsewhere["mounts"] {
  const spelledOut = flagValues(call, "--mount").map((mount) =>
    [/(?:^|,)(?:src|source)=([^,]*)/, /(?:^|,)(?:dst|destination|target)=([^,]*)/]
      .map((field) => field.exec(mount)?.[1] ?? "").join(":")
  );
  return [...flagValues(call, "-v", "--volume"), ...spelledOut].slice(-MAX_MOUNTS).map((volume) => {
    const [source, inside = source] = volume.split(":");
    const outside = /^[./]/.test(source) && !elsewhere ? resolveText(scope.cwd, source) : undefined;
    return {
      inside: resolveText("/", inside),
      outside: outside && isPlain(outside) ? outside : undefined,
      volume: /^\w[\w.-]+$/.test(source) ? source : undefined,
    };
  });
}

/** Splits `NAME=value… command…` into its settings and its command. */
function withSettings(words: Text[], cwd: Text | undefined): Launch[] {
  const start = words.findIndex((word) => !/^[\w.]+=/.test(word));
  if (start < 0) return [];
  return [{ command: words.slice(start), settings: words.slice(0, start), cwd, transparent: true }];
}

function runPackage([name, ...args]: Text[], cwd?: Text): Launch[] {
  if (name === undefined) return [];
  return pass([packageProgram(name), ...(args[0] === "--" ? args.slice(1) : args)], cwd);
}

const isOtherTool = nameSet(`rimraf cross-env dotenv shx semantic-release release-it mikro-orm sst
  nx`);

function packageManager(call: ShellCall): Launch[] {
  const { program, subcommand = "", operands, args } = call;
  const cwd = lastValue(call, "-C", "--dir", "--cwd");
  if (subcommand === "exec" || subcommand === "dlx" || subcommand === "x") {
    if (program === "npm") return scriptIn(call, "-c", "--call") ?? runPackage(operands);
    if (hasFlag(call, "-c", "--shell-mode")) return [{ command: operands.join(" "), cwd }];
    return runPackage(operands, cwd);
  }
  // A script that is named for a tool, and given arguments, is there to pass them on.
  if (program === "npm" && (subcommand !== "run" || operands.length < 2)) return [];
  if (subcommand === "workspace" || (subcommand === "workspaces" && operands[0] === "foreach")) {
    return pass([program, ...operands.slice(1)]);
  }
  // pnpm, yarn and bun also run an installed tool by name. Any other name may be a script's.
  const command = subcommand === "run" ? operands : args.slice(args.indexOf(subcommand));
  const [tool = ""] = command;
  return hasSubcommands(tool) || isOtherTool(tool) ? pass(command, cwd) : [];
}

function git(call: ShellCall, { line }: WalkContext): Launch[] {
  const { subcommand, operands, args } = call;
  const [key, value] = operands.slice(Number(operands[0] === "set"));
  if (subcommand === "config" && value && key.startsWith("alias.")) {
    line.gitAliases.set(key.slice(6), value);
  }
  const rest = args.slice(args.indexOf(subcommand ?? "") + 1);
  const prefix = `alias.${subcommand}=`;
  const settings = flagValues({ flags: call.flags.filter((flag) => flag.global) }, "-c");
  const alias = settings.findLast((setting) => setting.startsWith(prefix))?.slice(prefix.length) ??
    line.gitAliases.get(subcommand ?? "");
  if (alias !== undefined && alias.split(" ", 1)[0] !== subcommand) {
    const others = settings.filter((setting) => !setting.startsWith(prefix));
    const start = alias[0] === "!"
      ? [alias.slice(1)]
      : ["git", ...others.map((setting) => `-c ${shellWord(setting)}`), alias];
    return [{ command: [...start, ...rest.map(shellWord)].join(" ") }];
  }
  if (subcommand === "rebase" || subcommand === "filter-branch") {
    const scripts = flagValues(call, "-x", "--exec", "--tree-filter", "--index-filter");
    const cwd = subcommand === "rebase" ? undefined : line.gaps.named("temporary", ".git-rewrite");
    return scripts.map((command) => ({ command, cwd }));
  }
  if (subcommand === "bisect" && operands[0] === "run") return [{ command: operands.slice(1) }];
  if (subcommand === "submodule" && operands[0] === "foreach") {
    const words = readCall("", "", operands.slice(1), "stop").operands;
    const command = words.length === 1 && isKnown(words[0]) ? words[0] : words;
    return [{ command, cwd: line.gaps.unknown("$sm_path") }];
  }
  return [];
}
