// The I/O that verifiers get.

import { AcdslError } from "../../core/error.ts";
import { RUNTIME_VARIABLE } from "../../core/layout.ts";
import type { RunOptions } from "../../core/programs.ts";
import type { Rule } from "../../core/rule.ts";
import type { RuleLine } from "../../core/rule_line.ts";
import { compareText } from "../../core/finding.ts";
import type { Context, StartOptions } from "../../core/verifier.ts";
import { readConfig, stat } from "../../host/files.ts";
import type { Contents } from "../../host/overlay.ts";
import { dirname, isAbsolute, resolve, within } from "../../host/paths.ts";
import type { Scratch } from "../../host/scratch.ts";
import { readFromTree } from "../../host/source.ts";
import { cacheFolder } from "../../host/state.ts";
import type { Tree, TreeFile } from "../../host/tree.ts";
import type { AnchorCache } from "./anchor_cache.ts";
import { type Base, baseOf, compareWithBase } from "./base.ts";
import { openFacts } from "./facts.ts";
import { remember } from "./remember.ts";
import type { Progress, Scanner } from "./scanner.ts";
import { TreeSurroundings } from "./surroundings.ts";

/** What rules are run against: a repository, its staged content or a set of fixtures. */
export interface FileSet {
  tree: Tree;
  scanner: Scanner;
  scratch: Scratch;
  /** For a run over the whole universe, which matches each anchor against all of it at once. */
  anchors?: AnchorCache;
  /** Whether results may be taken from earlier runs and left for later ones. */
  cache: boolean;
  /** Narrows the run to these paths. A deleted one still wakes the rules that governed it. */
  scope?: ReadonlySet<string>;
  /** The files are a rule's examples, which it governs whatever its anchor. */
  examples?: true;
  /** For staged content, the work tree: an anchor that matches only there is no typo. */
  unstaged?: TreeFile[];
  /** The tree lists only some files, so nothing follows from what it lacks. */
  partial?: boolean;
  /** When verifiers must have ended, as `performance.now()` counts. */
  deadline?: number;
  /** A rule that runs out of that time has not failed: it runs again at the stop. */
  mayWait?: boolean;
  /** Each file is only the text that an edit puts in, which need not parse. The whole is judged later. */
  excerpts?: boolean;
  /** For a change whose earlier versions are in memory, the changed files in each. */
  earlier?: Contents[];
  /** For one of those versions, the changed files. */
  contents?: Contents;
  progress?: Progress;
  /** Every rule that loaded. */
  rules(): RuleLine[];
  /** By default a path has only its own name, and nothing has changed. */
  aliases?(path: string): string[];
  changed?(): Promise<string[]>;
  /** By default, each changed file is new. */
  base?: Base;
}

/** Returns the seconds that are left. */
export function requireTimeLeft({ deadline = Infinity }: FileSet): number {
  const seconds = Math.ceil((deadline - performance.now()) / 1000);
  if (seconds <= 0) throw new AcdslError("There was no time left to run it");
  return seconds;
}

/** `onRead` hears of each file that the verifier reads for itself. */
export function createContext(
  rule: Rule,
  set: FileSet,
  onRead: (path: string, text?: string) => void,
): Context & { surroundings: TreeSurroundings } {
  const { tree, scratch } = set;
  const examples = set.examples &&
    new Map(tree.files.map(({ path }) => [set.aliases?.(path).at(-1) ?? path, path]));
  const inRoot = (path: string): string | undefined => within(tree.root, resolve(tree.root, path));
  const completed = async (options: StartOptions): Promise<RunOptions> => {
    const timeoutSeconds = Math.min(options.timeoutSeconds, requireTimeLeft(set));
    return { ...options, timeoutSeconds, cwd: options.cwd ?? await tree.folder() };
  };
  const changed = async (): Promise<string[]> => await set.changed?.() ?? [];
  const base = set.base ?? { ...baseOf(new Map()), paths: changed };
  // An earlier version is where the turn started, and so differs from that in nothing.
  const turn = set.earlier?.[0] ?? (set.contents && new Map());
  return {
    rule,
    examples: set.examples ?? false,
    rules: set.rules,
    aliases: set.aliases ?? ((path) => [path]),
    changed,
    changes: (paths, since) => compareWithBase(since && turn ? baseOf(turn) : base, tree, paths),
    get files() {
      if (set.partial) return undefined;
      const { files, unseen = [] } = tree;
      if (unseen.length === 0) return files;
      return [...files, ...unseen].sort((a, b) => compareText(a.path, b.path));
    },
    folder: tree.folder,
    read(path) {
      const relative = inRoot(path);
      if (relative === undefined) {
        throw new AcdslError(`${path} is outside the root`, { fix: "Name a file inside it" });
      }
      const text = readConfig(tree.locate(relative), relative);
      onRead(relative, text);
      return text;
    },
    source: (path) => readFromTree(isAbsolute(path) ? { locate: () => path } : tree, { path }),
    kindOf(path) {
      const relative = inRoot(path);
      const info = stat(relative === undefined ? resolve(tree.root, path) : tree.locate(relative));
      return info && (info.isDirectory ? "folder" : "file");
    },
    async relative(printed) {
      const folder = await tree.folder();
      const path = resolve(folder, printed);
      // A program may follow the staged tree's links, which lead into the work tree.
      return within(folder, path) ?? within(tree.root, path);
    },
    async cacheFolder(name) {
      const lasts = set.cache && await tree.folder() === tree.root;
      return (lasts && cacheFolder(tree.root, name)) || scratch.path(name);
    },
    scratch(files) {
      const folder = scratch.path("files");
      Deno.mkdirSync(folder);
      for (const [name, text] of Object.entries(files)) {
        if (name.includes("/")) Deno.mkdirSync(dirname(`${folder}/${name}`), { recursive: true });
        Deno.writeTextFileSync(`${folder}/${name}`, text);
      }
      return folder;
    },
    scratchFile(text) {
      const path = scratch.path("files.txt");
      Deno.writeTextFileSync(path, text);
      return path;
    },
    async runProgram(program, args, options) {
      const { runProgram } = await import("../../host/process.ts");
      return runProgram(program, args, { ...await completed(options), root: tree.root });
    },
    async runRegistered(argv, options) {
      const { runRegistered } = await import("../../host/process.ts");
      const variables = { [RUNTIME_VARIABLE]: Deno.build.standalone ? "" : Deno.execPath() };
      return runRegistered(argv, { variables, ...await completed(options) });
    },
    remember: (inputs, compute) => set.cache ? remember(rule, set, inputs, compute) : compute(),
    // A write caches nothing about its files, but facts do not rest on those.
    facts: (name) => openFacts(name, set.cache || set.partial ? tree.root : undefined),
    surroundings: new TreeSurroundings(tree, !set.partial && !examples, examples),
  };
}
