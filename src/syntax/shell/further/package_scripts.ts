// The scripts of package.json and the tasks of deno.json.

import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { memoized } from "../../../core/concurrency.ts";
import type { Operation } from "../../../core/operation.ts";
import { shellWord } from "../../../core/shell_word.ts";
import { countNewlines } from "../../../core/text.ts";
import { unlessFailing } from "../../../host/files.ts";
import { dirname } from "../../../host/paths.ts";
import { nameSet } from "../../name_table.ts";
import { matchesShellGlob } from "../../path_glob.ts";
import type { ShellCall } from "../arguments.ts";
import { folderAt, type WalkContext } from "../context.ts";
import { hasFlag, lastValue } from "../operation.ts";
import { type Text, unmarked, WILD } from "../text.ts";
import { runsPackageScripts } from "./leads.ts";
import { inScript, runShell, type ScriptFiles } from "./script.ts";

interface Task {
  command: Text;
  /** Where it stands in its file. */
  offset: number;
  dependencies: string[];
}

/** Scripts to run, by name or pattern, and the arguments for them. */
type Request = [names: string[], args: Text[]];

/** What pnpm, yarn and bun do themselves, even where a script has the same name. */
const isOwnCommand = nameSet(`add remove rm update up upgrade link unlink publish pack version init
  create config cache store audit outdated why list ls info import prune rebuild patch dedupe`);
const installs = nameSet("install i ci");
const npmShorthand = nameSet("test start stop restart");

export class PackageScripts {
  /** What `npm pkg set` has changed on this line, by file and name. */
  readonly #edits = new Map<string, Map<string, Task>>();
  readonly #tasksIn = memoized(tasksIn);

  constructor(readonly files: ScriptFiles) {}

  run(call: ShellCall, operation: Operation, outer: WalkContext): void {
    const { program, subcommand, operands } = call;
    const isEdit = program === "npm" && subcommand === "pkg" && operands[0] === "set";
    const request = requestOf(call);
    const context = (request || isEdit) && inPackage(call, outer);
    if (!context) return;
    const manifests = program === "deno" ? ["deno.json", "deno.jsonc"] : [];
    const file = this.files.nearest([...manifests, "package.json"], context);
    const path = file?.path ?? `${context.scope.cwd}/package.json`;
    const edits = this.#edits.getOrInsert(path, new Map());
    for (const operand of isEdit ? operands : []) {
      const [, name, command] = /^scripts\.([^=]+)=(.*)/s.exec(operand) ?? [];
      if (name) edits.set(name, { command, offset: 0, dependencies: [] });
    }
    if (!request) return;

    const tasks = new Map([...file ? this.#tasksIn(file.text) : [], ...edits]);
    const done = new Set<string>();
    const run = (name: string, args: Text[] = []): void => {
      const task = tasks.get(name);
      if (!task || done.has(name)) return;
      done.add(name);
      for (const dependency of task.dependencies) run(dependency);
      const line = countNewlines(file?.text ?? "", 0, task.offset) + 1;
      const inner = inScript({ file: path, line }, operation, context);
      inner.scope.cwd = dirname(path);
      runShell([task.command, ...args.map(shellWord)].join(" "), inner);
    };
    const hasHooks = path.endsWith("package.json") && program !== "node" &&
      !hasFlag(call, "--ignore-scripts");
    const [patterns, args] = request;
    for (const name of patterns.flatMap((pattern) => namesLike(pattern, tasks))) {
      if (hasHooks) run(`pre${name}`);
      run(name, args);
      if (hasHooks) run(`post${name}`);
    }
  }
}

function requestOf(call: ShellCall): Request | undefined {
  const { program, subcommand = "", operands, args } = call;
  const named = (name: Text | undefined): Request | undefined => {
    if (name === undefined) return undefined;
    // npm keeps the flags before `--` for itself.
    const rest = program === "npm"
      ? operands.slice(Number(name === operands[0]))
      : args.slice(args.indexOf(name) + 1).filter((arg, at) => at > 0 || arg !== "--");
    return [[name], rest];
  };
  if (program === "node") return hasFlag(call, "--run") ? named(operands[0]) : undefined;
  if (program === "deno") return subcommand === "task" ? named(operands[0]) : undefined;
  if (!runsPackageScripts(program)) return undefined;
  if (program.includes("-")) return [operands.map((one) => one.split(" ", 1)[0]), []];
  if (subcommand === "run" || subcommand === "run-script") return named(operands[0]);
  if (installs(subcommand) || (program === "yarn" && subcommand === "")) {
    const isPlain = operands.length === 0 && !hasFlag(call, "--ignore-scripts", "--dry-run");
    return isPlain ? [["preinstall", "install", "postinstall", "prepare"], []] : undefined;
  }
  if (program === "npm") {
    return subcommand === "t"
      ? [["test"], operands]
      : npmShorthand(subcommand)
      ? named(subcommand)
      : undefined;
  }
  const isOwn = isOwnCommand(subcommand) ||
    (program === "bun" && /^(?:test|build)$/.test(subcommand));
  return isOwn ? undefined : named(call.subcommand);
}

/** Undefined when the call picks workspace packages other than by one folder. */
function inPackage(call: ShellCall, context: WalkContext): WalkContext | undefined {
  const own = {
    flags: call.flags.filter(({ global }) =>
      global || call.program === "npm" || /^run|^task/.test(call.subcommand ?? "")
    ),
  };
  const isInWorkspace = context.launchers?.some(({ subcommand }) =>
    subcommand?.startsWith("workspace")
  );
  if (isInWorkspace || hasFlag(own, "-r", "--recursive", "--workspaces", "--ws")) return undefined;
  const flags = call.program === "npm"
    ? ["-C", "--prefix", "-w", "--workspace"]
    : ["-F", "--filter"];
  const folder = lastValue(own, ...flags);
  if (folder === undefined) return context;
  if (!/^\.|^[^@]*\//.test(folder) && !hasFlag(own, "-C", "--prefix")) return undefined;
  const moved = { ...context, scope: context.scope.fork() };
  moved.scope.cwd = folderAt(folder, context);
  return moved;
}

/** As in `run-s clean:*`, where a colon parts names as a slash parts folders. */
function namesLike(name: Text, tasks: Map<string, Task>): string[] {
  const glob = name.replaceAll(WILD, "").replaceAll(":", "/");
  if (!glob.includes("*")) return tasks.has(name) ? [name] : [];
  return [...tasks.keys()].filter((one) => matchesShellGlob(glob, one.replaceAll(":", "/")));
}

function tasksIn(text: string): Map<string, Task> {
  const tree = unlessFailing(() => parseTree(text, [], { allowTrailingComma: true }));
  const at = (node: Node | undefined, key: string) => node && findNodeAtLocation(node, [key]);
  const tasks = new Map<string, Task>();
  for (const { children = [] } of (at(tree, "scripts") ?? at(tree, "tasks"))?.children ?? []) {
    const [key, value] = children;
    if (!value) continue;
    const command = at(value, "command") ?? value;
    tasks.set(key.value, {
      command: command.type === "string" ? unmarked(command.value) : "",
      offset: command.offset,
      dependencies: at(value, "dependencies")?.children?.map(({ value }) => String(value)) ?? [],
    });
  }
  return tasks;
}
