// Turns a registry entry's command into one that runs in a target.

import { toAcdslError } from "../core/error.ts";
import { VERIFIERS_FOLDER } from "../core/layout.ts";
import { LIMITS } from "../core/limits.ts";
import type { RegistryEntry } from "../core/registry.ts";
import { clip, decode } from "../core/text.ts";
import { isBinary } from "../host/files.ts";
import { basename } from "../host/paths.ts";
import { runRegistered } from "../host/process.ts";
import { Scratch } from "../host/scratch.ts";
import { bundleVerifier } from "./bundler.ts";
import { type Parcel, parcelOfFile, parcelOfText, type Parcels, Unshippable } from "./parcel.ts";
import type { SourceRepo } from "./source.ts";

export interface ShippedCommand {
  argv: string[];
  /** The program and what it loads, where it is a file of the source. */
  files: Parcels;
  /** The arguments that may name further files. */
  words: string[];
  /** What it starts, besides those files. */
  programs: string[];
  notes?: string[];
}

/** Stands for the Deno that acdsl runs on, which is on no PATH. */
export const OWN_DENO = "$ACDSL_RUNTIME";

const RUNS_JAVASCRIPT = /^(node(js)?|deno|bun|tsx|ts-node)(@.*)?$/;
const RUNS_A_PACKAGE = /^(npx|bunx|pnpx|pnpm|yarn)$/;
const INTERPRETER = /^((ba|da|k|z)?sh|python[\d.]*|ruby|perl|php|lua|g?awk)$/;
const TAKES_A_VALUE = /^(-[cr]|-tags|--(require|import|loader|config|import-map|tsconfig))$/;
const ASKS_WHERE_IT_IS =
  /\b(dirname|readlink|realpath)\b.{0,12}\$\{?0|\$\{0[%:]|BASH_SOURCE|__(file|dir)__|FindBin/i;
const INSTALLED = /(^|\/)(node_modules|\.?venv)\//;

/** `platform` is given only when it is not this one. */
export async function shipCommand(
  entry: RegistryEntry,
  role: "argv" | "fix",
  source: SourceRepo,
  platform?: string,
): Promise<ShippedCommand> {
  const argv = entry[role]!;
  const isGo = argv[0] === "go" && argv[1] === "run";
  const at = isGo ? goPackageIn(argv, source) : scriptIn(argv, source);
  const inputs = source.inputsOf(argv);
  if (at < 0) {
    const words = [...argv.slice(1), ...inputs];
    return { argv, files: new Map(), words, programs: [argv[0]] };
  }

  if (!/^\w[\w.+-]*$/.test(entry.name)) {
    throw new Unshippable(`the name "${entry.name}" cannot be a file's`, {
      fix: "Name the entry with letters, digits and dashes",
    });
  }
  const path = `${VERIFIERS_FOLDER}/${entry.name}${role === "fix" ? ".fix" : ""}`;
  const [runner, words] = [argv.slice(0, at), argv.slice(at + 1)];
  const script = source.find(argv[at])!.path;
  // What a script imports goes with it. What it opens or starts must be at its path from the root.
  const loaded = source.loadedBy(script);
  const isByRoot = (path: string): boolean =>
    [script, ...loaded].some((file) => source.namesFromRoot(file, path));
  const opened = inputs.filter((path) =>
    path !== script && !(isGo && /\.go$/.test(path)) && (!loaded.includes(path) || isByRoot(path))
  );
  const shipped = (parcel: Parcel, programs: string[], before: string[] = []): ShippedCommand => (
    {
      argv: [...before, path, ...words],
      files: new Map([[path, parcel]]),
      words: [...words, ...opened],
      programs,
    }
  );
  if (isGo) return shipped(await buildGo(argv.slice(2, at), script, source, platform), []);

  const parcel = parcelOfFile(`${source.root}/${script}`, true);
  const starter = at > 0 ? runner : shebangOf(parcel);
  if (startsJavaScript(starter)) {
    const listAt = entry.output ? undefined : words.length + 1;
    const bundled = await bundleVerifier(source.root, script, {
      starter,
      listAt,
      mends: role === "fix",
    });
    return { ...shipped(bundled.parcel, [OWN_DENO, ...bundled.programs]), notes: bundled.notes };
  }
  if (platform && isBinary(parcel.bytes)) {
    throw new Unshippable(`${script} is a binary, and was not built for ${platform}`, {
      fix: "Run dist on that platform",
    });
  }
  const command = shipped(parcel, starter.slice(0, 1), runner);
  const parcels = [script, ...loaded].map((file) =>
    [file, parcelOfFile(`${source.root}/${file}`)] as const
  );
  // Elsewhere, it would find neither the root nor the files beside it, and might then pass anything.
  if (parcels.some(([, { bytes }]) => !isBinary(bytes) && ASKS_WHERE_IT_IS.test(decode(bytes)))) {
    const files = new Map(parcels.map(([file, one]) => [file, { ...one, isInput: true }]));
    return { ...command, argv, files };
  }
  if (loaded.length === 0) return command;

  // The script and what it loads keep their paths below one folder, so its imports still resolve.
  const folder = `${path}.d`;
  const files: Parcels = new Map([
    [`${folder}/.gitignore`, parcelOfText("__pycache__/\n")],
    [`${folder}/${script}`, parcel],
  ]);
  for (const [file, one] of parcels.slice(1)) files.set(`${folder}/${file}`, one);
  return { ...command, argv: [...runner, `${folder}/${script}`, ...words], files };
}

function startsJavaScript([program = "", ...words]: string[]): boolean {
  return RUNS_JAVASCRIPT.test(basename(program)) ||
    RUNS_A_PACKAGE.test(program) && words.some((word) => RUNS_JAVASCRIPT.test(word));
}

/** The position of the word that names the verifier's code in the source, or -1. */
function scriptIn(argv: string[], source: SourceRepo): number {
  const isOwn = (word: string): boolean =>
    !INSTALLED.test(word) && source.find(word)?.isFolder === false;
  if (argv[0].includes("/") && isOwn(argv[0])) return 0;
  if (startsJavaScript(argv)) {
    const runner = argv.findIndex((word) => RUNS_JAVASCRIPT.test(basename(word)));
    const at = firstOperand(argv, argv[runner + 1] === "run" ? runner + 2 : runner + 1);
    return at > 0 && isOwn(argv[at]) ? at : -1;
  }
  if (!INTERPRETER.test(basename(argv[0]))) return -1;
  // What follows -c or -m is code or a tool, and its files are only arguments.
  const at = argv.findIndex((word, at) => at > 0 && (/^-[cm]$/.test(word) || isOwn(word)));
  return at > 0 && isOwn(argv[at]) ? at : -1;
}

function goPackageIn(argv: string[], source: SourceRepo): number {
  const at = firstOperand(argv, 2);
  return at > 0 && /^\.\/|\.go$/.test(argv[at]) && source.find(argv[at]) ? at : -1;
}

function firstOperand(argv: string[], from: number): number {
  return argv.findIndex((word, at) =>
    at >= from && !word.startsWith("-") && !TAKES_A_VALUE.test(argv[at - 1])
  );
}

/** The command that a `#!` line names, without `env`. */
function shebangOf({ bytes }: Parcel): string[] {
  const words = /^#!(.*)/.exec(decode(bytes.subarray(0, 512)))?.[1].trim().split(/\s+/) ?? [];
  return basename(words[0] ?? "") === "env" ? words.slice(words[1] === "-S" ? 2 : 1) : words;
}

async function buildGo(
  flags: string[],
  main: string,
  source: SourceRepo,
  platform?: string,
): Promise<Parcel> {
  // Where the source has built this verifier already, that binary is the one that it runs.
  const prebuilt = main === `cmd/acdsl/verifiers/${basename(main)}` &&
    source.find(`${VERIFIERS_FOLDER}/${basename(main)}`);
  if (prebuilt && !platform) return parcelOfFile(`${source.root}/${prebuilt.path}`, true);

  using scratch = new Scratch();
  const output = scratch.path("verifier");
  const [os, arch] = platform?.split("-") ?? [];
  const cross: Record<string, string> = os
    ? { GOOS: os, GOARCH: arch.replace("x64", "amd64") }
    : {};
  const { code, stderr } = await runRegistered(
    ["go", "build", ...flags, "-trimpath", "-buildvcs=false", "-o", output, `./${main}`],
    {
      cwd: source.root,
      timeoutSeconds: LIMITS.timeoutSeconds,
      variables: { CGO_ENABLED: "0", ...cross },
    },
  ).catch((error) => ({ code: 1, stderr: toAcdslError(error).message }));
  if (code === 0) return parcelOfFile(output, true);
  throw new Unshippable(`${main} could not be built: ${clip(stderr.trim(), 300)}`, {
    fix: "Run dist where `go build` works",
  });
}
