// The files of the source that a rule cannot do without.

import { findDeclarations } from "../config/markers.ts";
import { toAcdslError } from "../core/error.ts";
import {
  BASELINE_FILE,
  CONFIG_FOLDER,
  FIXTURES_FOLDER,
  isRuleFile,
  LAUNCHER_FILE,
  LOCAL_REGISTRY_FILE,
  MANIFEST_FILE,
  POLICY_FILE,
  REGISTRY_FILE,
} from "../core/layout.ts";
import type { Rule } from "../core/rule.ts";
import { filesAt } from "../core/sorted.ts";
import { decode } from "../core/text.ts";
import { createContext } from "../engine/files/context.ts";
import { Scanner } from "../engine/files/scanner.ts";
import { listFiles, stat } from "../host/files.ts";
import { ignoredAmong } from "../host/git.ts";
import { basename } from "../host/paths.ts";
import { Scratch } from "../host/scratch.ts";
import { Anchor } from "../syntax/anchor.ts";
import { type Parcel, parcelOfFile, type Parcels, Unshippable } from "./parcel.ts";
import type { SourceRepo } from "./source.ts";
import type { TargetRepo } from "./target.ts";

/** These describe the repository that they are in, and would be false of any other. */
const ABOUT_A_PROJECT =
  /^(\.git\w+|go\.(mod|sum|work)|package(-lock)?\.json|pnpm-lock\.yaml|[jt]sconfig\.json|deno\.jsonc?|Cargo\.toml|pyproject\.toml|requirements\.txt|Gemfile|Makefile|pom\.xml|.*\.lock)$/;

const NEVER_COPIED = [
  BASELINE_FILE,
  LAUNCHER_FILE,
  LOCAL_REGISTRY_FILE,
  MANIFEST_FILE,
  POLICY_FILE,
  REGISTRY_FILE,
];

export async function fixturesOf({ id }: Rule, source: SourceRepo): Promise<Parcels> {
  const folder = `${FIXTURES_FOLDER}/${id}`;
  const paths = listFiles(`${source.root}/${folder}`).map((path) => `${folder}/${path}`)
    .filter((path) => source.find(path)?.isFolder === false);
  const ignored = await ignoredAmong(source.root, paths);
  return new Map(
    paths.filter((path) => !ignored.has(path))
      .map((path) => [path, parcelOfFile(`${source.root}/${path}`)]),
  );
}

/** `words` are the verifier's arguments. `lacking` are unshipped files that the target lacks. */
export async function neededBy(
  rule: Rule,
  words: string[],
  source: SourceRepo,
  target: TargetRepo,
): Promise<{ files: Parcels; lacking: string[] }> {
  const isInput = source.registry.has(rule.verifier);
  const named = isInput ? namedByProgram(rule, words, source) : await readByBuiltIn(rule, source);
  const files: Parcels = new Map();
  const lacking = new Set<string>();
  for (const word of [...rule.needs, ...named]) {
    const paths = shippableFiles(word, source);
    if (paths.length === 0 && !stat(`${target.root}/${word}`)) lacking.add(word);
    for (const path of paths) {
      const parcel = parcelOfFile(`${source.root}/${path}`);
      const isMissing = ["absent", "synced"].includes(await target.syncState(path));
      if (isMissing) requireNoRules(path, parcel);
      files.set(path, { ...parcel, isInput });
    }
  }
  return { files, lacking: [...lacking] };
}

/** Refuses a file that declares rules, since the target would load them whatever their reach. */
export function requireNoRules(path: string, { bytes }: Parcel): void {
  if (findDeclarations(path, decode(bytes)).length === 0) return;
  throw new Unshippable(`it needs ${path}, which declares rules of its own`, {
    fix: "Move those to an *.acdsl file",
  });
}

/** The unignored files at a path. A folder outside acdsl/ stays, as it may be the source's code. */
function shippableFiles(word: string, source: SourceRepo): string[] {
  const found = source.find(word);
  if (!found || found.isFolder && !found.path.startsWith(`${CONFIG_FOLDER}/`)) return [];
  return filesAt(source.workspace.tree.files, found.path).map(({ path }) => path).filter((path) =>
    !ABOUT_A_PROJECT.test(basename(path)) && !NEVER_COPIED.includes(path) && !isRuleFile(path)
  );
}

function namedByProgram(rule: Rule, words: string[], source: SourceRepo): string[] {
  const isNamed = (word: string): boolean => {
    const found = source.find(word);
    // A bare word that happens to be a folder, such as `test`, names nothing.
    return found !== undefined && (!found.isFolder || word.includes("/"));
  };
  // A parameter that names a file of the kind that the rule governs is an exemption, not data.
  const governed = new Anchor({ anchor: rule.anchor });
  const params = Object.values(rule.params).flatMap((value) => value.split(","))
    .filter((word) => word.startsWith(`${CONFIG_FOLDER}/`) || !governed.test(word));
  return [
    ...[...words.map((word) => word.replace(/^--?[\w-]+=/, "")), ...params].filter(isNamed),
    ...source.registry.get(rule.verifier)!.reads,
  ];
}

/** A built-in reads what it needs as it prepares: a schema, and the schemas that it refers to. */
async function readByBuiltIn(rule: Rule, source: SourceRepo): Promise<string[]> {
  const { tree, plan: { rules }, verifiers } = source.workspace;
  const verifier = verifiers.get(rule.verifier)!;
  if (verifier.program || rule.needs.some((path) => !stat(tree.locate(path)))) return [];
  using scratch = new Scratch();
  const read: string[] = [];
  const context = createContext(rule, {
    tree,
    scratch,
    scanner: new Scanner(tree, { cache: false }),
    cache: false,
    rules: () => rules,
  }, (path, text) => text !== undefined && read.push(path));
  try {
    await verifier.prepare?.(rule.params, context);
  } catch (error) {
    const { message, fix } = toAcdslError(error);
    throw new Unshippable(`it cannot run in the source: ${message}`, { fix });
  }
  return read;
}
