// Every child process starts here, and never through a shell.

import { once } from "../core/concurrency.ts";
import { AcdslError, messageOf, toAcdslError } from "../core/error.ts";
import { formatBytes, LIMITS } from "../core/limits.ts";
import { type Output, type Program, PROGRAMS, type RunOptions } from "../core/programs.ts";
import { concat, decode, encode } from "../core/text.ts";
import { isExecutable, unlessFailing } from "./files.ts";
import { isAbsolute } from "./paths.ts";
import { type GuardStep, isConfined, permissionFlags } from "./permissions.ts";
import { bundleFolder, locateProgram, ownRuntime } from "./programs.ts";
import { after, every } from "./timer.ts";

/** Starts a program on the allow-list. `root` is the project whose own copy is preferred. */
export async function runProgram(
  program: Program,
  args: string[],
  options: RunOptions & { root?: string },
): Promise<Output> {
  if (!Object.hasOwn(PROGRAMS, program)) {
    throw new AcdslError(`"${program}" is not on the list of programs that acdsl may start`);
  }
  const path = await locateProgram(program, options.root ?? options.cwd);
  if (!path) throw new AcdslError(`${program} is not installed`, { fix: PROGRAMS[program] });
  // Git starts often, and a group of its own would cost another program each time.
  return await run(program, [path, ...args], options, program !== "git");
}

/** Starts whatever a registry entry names. */
export function runRegistered(argv: string[], options: RunOptions): Promise<Output> {
  const [name, ...args] = argv;
  const program = name.includes("/") && !isAbsolute(name) ? `${options.cwd}/${name}` : name;
  return run(name, [program, ...args], options, true);
}

/** Starts our own runtime with nothing of our environment, no configuration and no way to fetch. */
export function runConfined(
  subcommand: "run" | "info",
  args: string[],
  { cache, ...options }: Omit<RunOptions, "env" | "variables"> & { cache: string },
): Promise<Output> {
  const alone = ["--no-config", "--no-lock", "--no-npm", "--no-remote", "--deny-import"];
  const env = {
    DENO_DIR: cache,
    DENO_NO_PACKAGE_JSON: "1",
    DENO_NO_UPDATE_CHECK: "1",
    NO_COLOR: "1",
  };
  const argv = [ownRuntime(), subcommand, "--quiet", ...alone, ...args];
  return run("The sandbox", argv, { ...options, env }, true);
}

/** Runs `code` as a module that may read the folder that it starts in, and do nothing else. */
export function runSandboxed(
  { code, importMap }: { code: string; importMap: string },
  options: Parameters<typeof runConfined>[2],
): Promise<Output> {
  const encoded = encodeURIComponent(code);
  if (!isConfined()) {
    const flags = ["--no-prompt", ...permissionFlags("sandbox"), `--import-map=${importMap}`];
    return runConfined("run", [...flags, `data:text/javascript,${encoded}`], options);
  }
  // The launcher finds its runtime by these, and nothing else of ours is to reach that runtime.
  const kept = Object.entries(Deno.env.toObject())
    .filter(([name]) => /^(PATH|HOME|USER|LOGNAME|TMPDIR|XDG_CACHE_HOME|ACDSL_\w+)$/.test(name));
  const env = { ...Object.fromEntries(kept), NO_COLOR: "1" };
  const argv = stepCommand("sandbox", options.cache, importMap, encoded);
  return run("The sandbox", argv, { ...options, env }, true);
}

/** How the guard hook starts an entry point that has other grants than its own. */
export function stepCommand(step: GuardStep, ...args: string[]): string[] {
  return [`${bundleFolder()}/lib/step.sh`, step, ...args];
}

/** Under a scoped grant, Deno refuses to start a child that could load other libraries. */
export function isLoaderVariable(name: string): boolean {
  return /^(DY)?LD_/.test(name);
}

/**
 * Runs a command on our own stdout and stderr, and with no time limit. Returns its exit code, which
 * for a signal is as a shell gives it.
 */
export async function runAttached(
  argv: string[],
  options: Pick<RunOptions, "cwd" | "env" | "variables" | "stdin"> & {
    onSpawn?(pid: number): void;
    onSignal?(code: number): void;
  },
): Promise<number> {
  let child: Deno.ChildProcess;
  // The terminal sends its interrupt to the child as well. We wait, to record how it ended.
  // Listening comes first: a signal just after the start would end us, and leave the child running.
  const stopListening = onSignals((signal, code) => {
    options.onSignal?.(code);
    if (signal !== "SIGINT") signalChild(child, signal);
  });
  try {
    child = spawn(argv[0], argv, options, "attached");
    if (options.stdin !== undefined) feed(child, options.stdin);
    options.onSpawn?.(child.pid);
    return (await child.status).code;
  } finally {
    stopListening();
  }
}

export function isAlive(pid: number): boolean {
  try {
    Deno.kill(pid, 0);
    return true;
  } catch (error) {
    return error instanceof Deno.errors.PermissionDenied;
  }
}

export class TimedOut extends AcdslError {}

/** How long output may trail its process: a child that left the group can hold the pipes for ever. */
const TRAILING_OUTPUT_MS = 500;

async function run(
  name: string,
  argv: string[],
  options: RunOptions,
  ownGroup: boolean,
): Promise<Output> {
  const child = spawn(name, argv, options, ownGroup ? "own group" : "piped");
  const stop = ownGroup ? superviseGroup(child) : () => signalChild(child, "SIGKILL");
  let failure: AcdslError | undefined;
  const abort = (error: AcdslError): void => {
    failure ??= error;
    stop();
    // A program that the child started may outlive it, and hold the pipes.
    pipes.forEach((pipe) => pipe.close());
  };
  const pipes = [
    drain(
      name,
      options.stdoutFile === undefined ? child.stdout : ReadableStream.from([]),
      abort,
      options.onStdout,
    ),
    drain(name, child.stderr, abort),
  ];

  const { timeoutSeconds } = options;
  const timeOut = (): void =>
    abort(
      new TimedOut(`${name} timed out after ${timeoutSeconds} s`, {
        fix:
          `Give it fewer files. A registry entry can raise its timeout_s to ${LIMITS.timeoutSeconds}`,
      }),
    );
  const cancelTimeout = timeoutSeconds ? after(timeoutSeconds * 1000, timeOut) : undefined;
  options.signal?.addEventListener("abort", stop);

  if (options.stdin !== undefined) feed(child, options.stdin);
  const { code, signal } = await child.status;
  options.signal?.removeEventListener("abort", stop);
  stop();
  if (ownGroup) cancelTimeout?.();
  const stopWatching = ownGroup &&
    every(TRAILING_OUTPUT_MS, () => pipes.forEach((pipe) => pipe.closeIfIdle()));
  const [stdout, stderr] = await Promise.all(pipes.map((pipe) => pipe.text));
  if (stopWatching) stopWatching();
  cancelTimeout?.();

  if (failure) throw failure;
  if (signal) throw new AcdslError(`${name} was ended by ${signal}`);
  const isSetsid = ownGroup && stderr.startsWith("setsid: ") && stderr.includes(` ${argv[0]}`);
  if (isSetsid && (code === 126 || code === 127)) {
    throw code === 127 ? notFound(name, "its argv in the registry") : notExecutable(name);
  }
  return { code, stdout, stderr };
}

/** To detach a child, Deno copies our whole address space, which costs 6 ms in a large repository. */
const setsid = once(() => ["/usr/bin/setsid"].find(isExecutable));

function spawn(
  name: string,
  argv: string[],
  { cwd, env, variables, stdin, stdoutFile }: RunOptions,
  mode: "piped" | "own group" | "attached",
): Deno.ChildProcess {
  const confined = isConfined();
  // Through setsid, any program could start.
  const leader = mode === "own group" && !confined && setsid();
  const all = Object.entries({ ...env ?? (confined && Deno.env.toObject()), ...variables });
  const [program, ...args] = leader ? [leader, "--", ...argv] : argv;
  try {
    return new Deno.Command(program, {
      args,
      cwd,
      env: Object.fromEntries(confined ? all.filter(([name]) => !isLoaderVariable(name)) : all),
      clearEnv: confined || env !== undefined,
      detached: mode === "own group" && !leader,
      stdin: stdin !== undefined ? "piped" : mode === "attached" ? "inherit" : "null",
      // Deno takes a descriptor here, though its types leave that out.
      stdout: stdoutFile as undefined ?? (mode === "attached" ? "inherit" : "piped"),
      stderr: mode === "attached" ? "inherit" : "piped",
    }).spawn();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) {
      throw notFound(name, mode === "attached" ? "its name" : "its argv in the registry");
    }
    if (error instanceof Deno.errors.PermissionDenied) throw notExecutable(name);
    throw new AcdslError(`Cannot start "${name}": ${messageOf(error)}`);
  }
}

function notFound(name: string, where: string): AcdslError {
  return new AcdslError(`The program "${name}" was not found`, {
    fix: `Install it, or correct ${where}. For a script, check its #! line`,
  });
}

function notExecutable(name: string): AcdslError {
  return new AcdslError(`Cannot start "${name}": it is not executable`, {
    fix: `Run: chmod +x ${name}`,
  });
}

function feed(child: Deno.ChildProcess, text: string): void {
  // A child may exit without reading its input. Its exit code then says whether it failed.
  ReadableStream.from([encode(text)]).pipeTo(child.stdin).catch(() => {});
}

function drain(
  name: string,
  stream: ReadableStream<Uint8Array>,
  abort: (error: AcdslError) => void,
  sink?: (chunk: Uint8Array) => void,
): { text: Promise<string>; close(): void; closeIfIdle(): void } {
  const reader = stream.getReader();
  let quietChecks = 0;
  let checks = 0;
  const read = async (): Promise<string> => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      quietChecks = 0;
      if (sink) sink(next.value);
      else if ((size += next.value.length) <= LIMITS.outputBytes) chunks.push(next.value);
      else {
        throw new AcdslError(`${name} printed more than ${formatBytes(LIMITS.outputBytes)}`, {
          fix: "Make it print findings only",
        });
      }
    }
    return decode(concat(chunks));
  };
  const close = (): void => void reader.cancel().catch(() => {});
  // A pipe must be idle at two checks, since our own busy event loop may have delayed one read.
  const closeIfIdle = (): void => {
    if (++quietChecks >= 2 || ++checks >= 10) close();
  };
  return { text: read().catch((error) => (abort(toAcdslError(error)), "")), close, closeIfIdle };
}

const WINDOWS = Deno.build.os === "windows";
const SIGNALS: [Deno.Signal, number][] = [["SIGINT", 130], ["SIGTERM", 143], ["SIGHUP", 129]];

/** Handles the signals that would end this process. Returns a function that stops that. */
function onSignals(handle: (signal: Deno.Signal, exitCode: number) => void): () => void {
  const removers = SIGNALS.slice(0, WINDOWS ? 1 : undefined).map(([signal, code]) => {
    const listener = (): void => handle(signal, code);
    Deno.addSignalListener(signal, listener);
    return () => Deno.removeSignalListener(signal, listener);
  });
  return () => removers.splice(0).forEach((remove) => remove());
}

/** Runs `cleanUp` if this process exits or a signal ends it. Returns a function to cancel. */
export function atExit(cleanUp: () => void): () => void {
  const stopListening = onSignals((_, code) => Deno.exit(code));
  addEventListener("unload", cleanUp);
  return () => {
    removeEventListener("unload", cleanUp);
    stopListening();
  };
}

/** A child in its own process group misses the terminal's signals, so we kill it when we exit. */
function superviseGroup(child: Deno.ChildProcess): () => void {
  const kill = (): void => {
    // The child comes first: it may not have its group yet, and must not go on to start one.
    signalChild(child, "SIGKILL");
    // A confined hook may not signal a group, and starts nothing that has children.
    if (!WINDOWS) unlessFailing(() => Deno.kill(-child.pid, "SIGKILL"));
  };
  const release = atExit(kill);
  return () => {
    kill();
    release();
  };
}

/** Signalling a child that has already ended throws, and is no failure. */
function signalChild(child: Deno.ChildProcess, signal: Deno.Signal): void {
  unlessFailing(() => child.kill(signal));
}
