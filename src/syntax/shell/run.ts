// Simulates one command: records its operation, and follows whatever it starts.

import type { Input, Invoked, Operation, Redirection } from "../../core/operation.ts";
import { shellWord } from "../../core/shell_word.ts";
import { readCall, type ShellCall } from "./arguments.ts";
import { builtin } from "./builtins.ts";
import { targetsOf } from "./changes.ts";
import { folderAt, type Launch, MAX_DEPTH, type Stream, type WalkContext } from "./context.ts";
import { effectOf } from "./effects.ts";
import { type FindCall, type FindFilter, readFind } from "./find.ts";
import { launchesIn } from "./inline.ts";
import { codeRunBy, type EmbeddedCode } from "./interpreters.ts";
import { flagValues } from "./operation.ts";
import { outputOf, unknownOutput } from "./output.ts";
import { programMeant, programName } from "./programs.ts";
import { type ShellFunction, ShellScope } from "./scope.ts";
import { nameSet, nameTable } from "../name_table.ts";
import { isOpaque, isPlain, resolveText, statementGaps, type Text } from "./text.ts";
import { launchesOf } from "./wrappers.ts";
import { substituteItem } from "./xargs.ts";

const NO_CALL: ShellCall = { program: "", name: "", args: [], flags: [], operands: [] };
const staysInShell = nameSet("command builtin eval source . trap");
const savesFiles = nameSet(
  "tee curl wget cp mv install invoke-webrequest invoke-restmethod set-content out-file",
);
/** The flags, before any subcommand, with which a program moves to another folder. */
const folderFlags = nameTable({
  "git make pnpm": ["-C", "--directory", "--dir"],
  "terraform tofu": ["-chdir"],
  "yarn bun": ["--cwd"],
});

/** A command as the shell meets it: its name may be a function's, and settings may precede it. */
export function runNamed(
  argv: Text[],
  context: WalkContext,
  redirections: Redirection[],
  settings: Text[],
): Text {
  const { line, scope } = context;
  const definition = context.salvaged ? undefined : scope.function(argv[0]);
  const before = scope.environment;
  const during = scope.environment = line.extend(before, settings);
  const output = definition
    ? runFunction(definition, argv, context, redirections)
    : runCommand(argv, context, redirections);
  if (scope.environment === during) scope.environment = before;
  if (context.script && !definition) line.follower!.ran(argv, context);
  return output;
}

export function runCommand(argv: Text[], outer: WalkContext, redirections: Redirection[]): Text {
  const [name] = argv;
  const program = programName(name);
  const found = program === "find" ? readFind(name, argv.slice(1)) : undefined;
  const call = found ?? readCall(program, name, argv.slice(1));
  const launches = launchesOf(call, outer);
  if (launches[0]?.transparent) {
    const launchers = [...outer.launchers ?? [], invoked(call, outer)];
    return launch(launches[0], call, { ...outer, launchers }, redirections);
  }

  const context = inOwnFolder(call, outer);
  const operation = record(call, context, redirections);
  if (found) return runFind(found, operation, context);
  if (launches.length > 0) return launches.map((each) => launch(each, call, context, [])).join("");
  const script = codeRunBy(call, context);
  if (!script || isOpaque(script.text)) context.line.follower?.enter(call, operation, context);
  if (script) {
    for (const each of launchesIn(script.language, script.text, context)) {
      launch(each, call, context, []);
    }
    const printed = runScript(script, operation, context);
    // As a filter, awk may print just what it was given.
    return program === "awk" ? outputOf(call, context, operation) : printed;
  }
  if (program === "") return runComputed(call, operation, context);
  builtin(program)?.(call, context);
  const output = outputOf(call, context, operation);
  if (savesFiles(program)) rememberFiles(operation, output, context);
  return output;
}

/** Adds the operation for a call, or without one for redirections alone. */
export function record(
  call: ShellCall | undefined,
  context: WalkContext,
  redirections: Redirection[],
): Operation {
  const { line, scope, stdin, unchecked } = context;
  const { word } = line.gaps;
  const isPlaced = isPlain(scope.cwd);
  const operation: Operation = {
    ...invoked(call ?? NO_CALL, context),
    separator: call?.separator,
    variables: line.variables(scope.environment),
    redirections,
    cwd: isPlaced ? scope.cwd : undefined,
    unknownCwd: isPlaced ? undefined : word(scope.cwd),
    formerCwd: unchecked?.to === scope.cwd && isPlain(unchecked.from) ? unchecked.from : undefined,
    elsewhere: context.elsewhere,
    wrappers: context.wrappers,
    launchers: context.launchers,
    fetched: context.fetched,
    stdin: stdin && (stdin.input ??= inputOf(stdin, context)),
    effect: "display",
    shown: false,
  };
  if (context.script) operation.origin = context.script;
  operation.effect = effectOf(operation);
  line.operations.push(operation);
  return operation;
}

function invoked(call: ShellCall, { line: { gaps: { word } } }: WalkContext): Invoked {
  const { program, name, subcommand, flags, operands, args } = call;
  return {
    program,
    name: word(name),
    subcommand,
    flags: flags.map(({ name, value, global }) => ({
      name: isPlain(name) ? name : word(name).text,
      value: value === undefined ? undefined : word(value),
      global,
    })),
    operands: operands.map(word),
    args: args.map(word),
  };
}

function inputOf({ text, file, pipedSince }: Stream, { line }: WalkContext): Input {
  const { gaps, operations } = line;
  const { text: plain, known, glob, gaps: own } = gaps.word(text);
  const from = gaps.sources(text);
  const input: Input = {
    text: plain,
    known,
    glob,
    gaps: own,
    from,
    file: file ? gaps.word(file) : undefined,
  };
  if (pipedSince !== undefined && operations.includes(from[0], pipedSince)) input.isPiped = true;
  return input;
}

function inOwnFolder(call: ShellCall, context: WalkContext): WalkContext {
  const names = folderFlags(call.program);
  if (!names) return context;
  const flags = call.flags.filter((flag) => flag.global || call.subcommand === undefined);
  const moved = { ...context, scope: context.scope.fork() };
  for (const path of flagValues({ flags }, ...names)) moved.scope.cwd = folderAt(path, moved);
  return moved;
}

export function launch(
  { command, settings = [], cwd, elsewhere, noInput, packages }: Launch,
  { program }: ShellCall,
  outer: WalkContext,
  redirections: Redirection[],
): Text {
  const { line } = outer;
  const context = { ...through(program, outer), depth: outer.depth + 1 };
  if (noInput) context.stdin = undefined;
  if (packages?.length) {
    const fetched = packages.map((spec) => ({ runner: program, spec: line.gaps.word(spec) }));
    context.fetched = [...outer.fetched ?? [], ...fetched];
  }
  if (elsewhere) {
    context.elsewhere = elsewhere;
    context.scope = new ShellScope(line.gaps.unknown("$PWD"), new Map());
  } else if (!staysInShell(program)) {
    context.scope = outer.scope.spawn();
  }
  const { scope } = context;
  scope.environment = line.extend(scope.environment, settings);
  if (cwd !== undefined) scope.cwd = folderAt(cwd, context);

  if (typeof command === "string") return line.walker.script(command, context);
  if (context.depth < MAX_DEPTH && (context.salvaged || line.spend(4 * command.length))) {
    return runCommand(command, context, redirections);
  }
  if (redirections.length > 0) record(undefined, outer, redirections);
  return line.walker.salvage(command.join(" "), context);
}

function through(program: string, context: WalkContext): WalkContext {
  return { ...context, wrappers: [...context.wrappers, program] };
}

function runScript(script: EmbeddedCode, operation: Operation, outer: WalkContext): Text {
  const { line } = outer;
  const { language, text, file, parameters } = script;
  const { program } = operation;
  const { text: plain, known } = line.gaps.word(text);
  const isOurs = language === "shell" || language === "powershell";
  // Only in a shell's code can it be told where a statement begins.
  const from = isOurs || isOpaque(text) ? line.gaps.sources(statementGaps(text)) : [];
  operation.code = { language, text: plain, known, from };
  if (file !== undefined) operation.code.file = line.gaps.word(file);
  if (isOurs && isOpaque(text)) line.giveUp(text.trim());
  if (!isOurs || isOpaque(text)) return `${unknownOutput(operation, outer)}\n`;

  const context = through(program, outer);
  if (script.fromInput) context.stdin = undefined;
  if (!staysInShell(program)) {
    context.scope = outer.scope.spawn();
    context.scope.set("0", parameters?.slice(0, 1) ?? []);
    context.scope.set("@", parameters?.slice(1) ?? []);
  }
  if (language === "powershell") return line.walker.powershell(text, context);
  if (program !== "trap") return line.walker.script(text, context);
  line.deferred.push(() => line.walker.script(text, context));
  return "";
}

function runFunction(
  definition: ShellFunction,
  [name, ...args]: Text[],
  context: WalkContext,
  redirections: Redirection[],
): Text {
  const { line, calling } = context;
  const { body, source, script } = definition;
  if (calling.includes(definition)) {
    const operation = record(
      { ...NO_CALL, program: name, name, args },
      context,
      redirections,
    );
    operation.recursion = context.concurrent ? "forking" : "plain";
    operation.effect = "state-changing";
    return "";
  }
  if (redirections.length > 0) record(undefined, context, redirections);
  const scope = context.scope.fork();
  scope.locals = new Set(["@"]);
  scope.set("@", args);
  const inner = {
    ...context,
    scope,
    source,
    script,
    calling: [...calling, definition],
    concurrent: false,
    repeated: true,
  };
  // The whole script is salvaged, since it holds the functions that this one would have called.
  const output = context.depth < MAX_DEPTH / 2 && line.spend(4 * (body.end - body.pos))
    ? line.walker.functionBody(body, inner)
    : line.walker.salvage(source, inner);
  context.scope.absorb(scope);
  if (context.script && scope.ended === "exit") context.scope.ended = "exit";
  return output;
}

function runFind(call: FindCall, operation: Operation, context: WalkContext): Text {
  const { line, scope } = context;
  const roots = call.operands.map((root) => line.gaps.word(resolveText(scope.cwd, root)));
  const found = ({ filtered, patterns }: FindFilter) =>
    line.gaps.mark({
      kind: "found",
      text: "{}",
      from: [operation],
      search: { roots, filtered, patterns },
    });
  const outputs = call.actions.filter(({ argv }) => argv.length > 0).map((action) => {
    const path = found(action);
    const command = action.argv.map((word) => substituteItem(word, "{}", path, context));
    const cwd = action.inPlace ? line.gaps.unknown("$(dirname {})") : undefined;
    return launch({ command, cwd }, call, context, []);
  });
  if (call.printed) outputs.push(`${found(call.printed)}\n`);
  return outputs.join("") || `${unknownOutput(operation, context)}\n`;
}

function runComputed(call: ShellCall, operation: Operation, context: WalkContext): Text {
  const { line } = context;
  const { name, args } = call;
  line.giveUp(
    [name, ...args.map((arg) => /[\s;&|()'"`]/.test(arg) ? shellWord(arg) : arg)].join(" "),
  );
  const output = `${unknownOutput(operation, context)}\n`;
  // `$(curl …)` on its own runs what was downloaded, much as `eval` would.
  const from = line.gaps.sources(statementGaps(name));
  if (from.length > 0) {
    operation.code = { language: "shell", text: operation.name.text, known: false, from };
  }
  const meant = programMeant(operation.name.text);
  if (meant) return output + launch({ command: [meant, ...args] }, call, context, []);
  // `$SUDO rm …` runs `rm`, whether the variable is empty or not.
  const mayWrap = from.length === 0 && isOpaque(name) && /^[a-z/]/.test(args[0] ?? "");
  return mayWrap ? output + launch({ command: args }, call, context, []) : output;
}

/** Notes what a command saves in files, so that a script is known when a later command runs it. */
function rememberFiles(operation: Operation, output: Text, context: WalkContext): void {
  const { line } = context;
  for (const { target, source, kind, content: given } of targetsOf(operation)) {
    if (kind === "delete") continue;
    const content = source
      ? line.read(line.gaps.text(source), context)
      : given?.known && operation.program !== "tee"
      ? given.text
      : undefined;
    line.write(line.gaps.text(target), content ?? output, context, kind === "append");
  }
}
