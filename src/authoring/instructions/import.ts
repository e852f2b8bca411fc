// Turns other tools' instructions into rules: gates where one can be proven, and prose otherwise.

import { findAgents } from "../../agents/install/settings_sites.ts";
import { inspectSetup } from "../../agents/install/inspect.ts";
import { CATALOG } from "../../catalog.ts";
import { spellBaseline } from "../../config/baseline.ts";
import { once } from "../../core/concurrency.ts";
import {
  BASELINE_FILE,
  CONFIG_FOLDER,
  FIXTURES_FOLDER,
  IMPORTED_FILE,
  REGISTRY_FILE,
} from "../../core/layout.ts";
import type { Rule } from "../../core/rule.ts";
import { findFile } from "../../core/sorted.ts";
import type { Progress } from "../../engine/files/scanner.ts";
import { openWorkspace, type Workspace } from "../../engine/plan/workspace.ts";
import { toEntries } from "../../engine/settle/baseline.ts";
import { baselineText, readBaseline } from "../../engine/settle/baseline_file.ts";
import { contentOf } from "../../engine/settle/content.ts";
import { lockForEdit } from "../../host/edit_lock.ts";
import { writeAtomically } from "../../host/files.ts";
import { ignoredAmong } from "../../host/git.ts";
import { within } from "../../host/paths.ts";
import { atExit } from "../../host/process.ts";
import type { Tree } from "../../host/tree.ts";
import { refusalOfNew } from "../../policy/new_rules.ts";
import { createIfMissing, requireRealFolder, unignore } from "../starter/config_folder.ts";
import { fixtureFiles, removeFixtures } from "../starter/examples.ts";
import { takenIds } from "../starter/ids.ts";
import { type ModelAnswer, readAnswer } from "./answer.ts";
import { clientsLoading } from "./clients.ts";
import { Draft } from "./draft.ts";
import { findSources } from "./find_sources.ts";
import { RepositoryFacts } from "./grammar/repository.ts";
import { KnownRules } from "./known_rules.ts";
import { type Move, movesIn, requireSafe, textAfter } from "./move.ts";
import { promptFor } from "./prompt.ts";
import { GateLoader } from "./proof.ts";
import { type Instructions, readInstructions } from "./read.ts";
import { MARKDOWN } from "./references.ts";
import { importedText } from "./rule_file.ts";
import { type Savings, savingsOf } from "./savings.ts";
import { keyOfRule } from "./stamps.ts";
import { readForEdit } from "./user_files.ts";

export interface SourceOptions {
  /** Root-relative files and folders. All of them when empty. */
  paths: string[];
  /** Take each bullet and paragraph, whatever its wording. */
  takeAll?: boolean;
  progress?: Progress;
}

export interface ImportOptions extends SourceOptions {
  dryRun?: boolean;
  /** An agent's answer to the prompt. */
  answer?: string;
  move?: boolean;
  /** Sees the moves before any file is written. */
  onMove?(moves: Move[]): void;
}

export interface Imported {
  files: Instructions[];
  draft: Draft;
  /** The lines of the answer that are no proposal at all. */
  malformed: ModelAnswer["malformed"];
  /** What `--move` takes, or would. */
  moves: Move[];
  /** The clients that load a source of those, and have no hooks here to tell them its rules. */
  unhooked: string[];
  savings: Savings[];
  written: string[];
  /** What was written but is ignored by git, and so reaches neither the gate nor a colleague. */
  ignored: string[];
  /** Why `check` will refuse the new rules on this branch, until a maintainer accepts them. */
  refusal?: string;
}

/** The clients that acdsl has hooks for, among those whose habits it knows. */
const HOOKABLE = ["claude", "codex", "gemini", "copilot", "opencode", "cursor"];

interface Sources {
  workspace: Workspace;
  repository: RepositoryFacts;
  files: Instructions[];
  known: KnownRules;
  /** The rule file as it is. */
  before: string;
}

async function openSources(
  root: string,
  { paths, takeAll, progress }: SourceOptions,
): Promise<Sources> {
  for (const folder of [CONFIG_FOLDER, FIXTURES_FOLDER]) requireRealFolder(root, folder);
  const workspace = await openWorkspace(CATALOG, root, progress);
  const { tree, plan: { rules } } = workspace;
  // A document that was once imported by name stays a source.
  const named = rules.flatMap(({ importStamp, importedFrom: path }) =>
    importStamp && MARKDOWN.test(path!) && findFile(tree.files, path!) ? path! : []
  );
  const found = findSources(tree, paths);
  const others = paths.length > 0
    ? []
    : [...new Set(named).difference(new Set(found.map(({ path }) => path)))];
  const sources = others.length > 0 ? findSources(tree, ["", ...others]) : found;
  const repository = new RepositoryFacts(tree);
  const files = sources.map((source) => readInstructions(source, repository, takeAll));

  const byPath = new Map(files.map((file) => [file.source.path, file]));
  const isRead = (path: string): boolean => {
    const file = byPath.get(path);
    return file
      ? !file.error
      : paths.length === 0 || paths.some((place) => within(place, path) !== undefined);
  };
  const standing = textKeys(files);
  // An earlier run may have taken more, with --all, or less.
  const standingOtherwise = once(() =>
    textKeys(sources.map((source) => readInstructions(source, repository, !takeAll)))
  );
  const isLost = (rule: Rule): boolean =>
    isRead(rule.importedFrom!) && !standing.has(keyOfRule(rule)) &&
    !standingOtherwise().has(keyOfRule(rule));
  const before = readForEdit(root, IMPORTED_FILE) ?? "";
  return {
    workspace,
    repository,
    files,
    before,
    known: new KnownRules(rules, before, files, isLost),
  };
}

function textKeys(files: Instructions[]): Set<string | undefined> {
  return new Set(
    files.flatMap(({ passages, statements }) => [...passages, ...statements]).map(({ key }) => key),
  );
}

export async function importPrompt(root: string, options: SourceOptions): Promise<string> {
  const { repository, files, known } = await openSources(root, options);
  return promptFor(files, known, repository);
}

export async function importRules(root: string, options: ImportOptions): Promise<Imported> {
  using _lock = options.dryRun ? undefined : await lockForEdit(root);
  const { workspace, repository, files, known, before } = await openSources(root, options);
  const { tree, plan } = workspace;
  const { candidates = [], malformed = [] } = options.answer === undefined
    ? {}
    : readAnswer(options.answer, files);

  const draft = new Draft(
    known,
    await GateLoader.open(tree),
    repository,
    await takenIds(workspace),
    options.progress,
  );
  await draft.addGates(candidates);
  await draft.addGates(draft.compile(files));
  for (const file of files) draft.addProse(file);

  const moves = movesIn(root, files, draft, options.paths);
  const gone = new Set([...draft.dropped, ...draft.lines.map(({ replaces }) => replaces)]);
  const drafted = draft.lines.map(({ rule }) => rule);
  const imported = plan.rules.filter((rule) =>
    (rule.importedFrom || rule.source.file === IMPORTED_FILE) && !gone.has(rule)
  );
  const result = {
    files,
    draft,
    malformed,
    moves,
    unhooked: unhookedClients(tree, moves),
    savings: savingsOf(tree, HOOKABLE, [...imported, ...drafted], moves),
    refusal: await refusalOfNew(root, drafted),
  };
  if (options.move) {
    await requireSafe(root, moves);
    options.onMove?.(moves);
    const pointers = moves.flatMap(({ pointers }) => pointers);
    draft.lines.push(...pointers.filter(({ rule }) => !draft.takenIds.has(rule.id)));
  }
  if (options.dryRun) return { ...result, written: [], ignored: [] };

  // Hooks deliver only where there is a registry.
  const hasRules = imported.length + drafted.length > 0;
  const registry = hasRules ? createIfMissing(root, REGISTRY_FILE, "{}\n") : [];
  const written = [...write(tree, before, draft, options.move ? moves : []), ...registry];
  written.push(...await unignore(root, written));
  return { ...result, written, ignored: [...await ignoredAmong(root, written)] };
}

function unhookedClients(tree: Tree, moves: Move[]): string[] {
  const clients = moves.flatMap(({ file: { source } }) =>
    clientsLoading(tree, source.path).filter(({ client }) =>
      HOOKABLE.includes(client) || client === source.tool
    )
  );
  return [...new Set(clients.map(({ client }) => client))].filter((name) => {
    if (!HOOKABLE.includes(name)) return true;
    const { sites, plugin, disabled } = inspectSetup(findAgents([name])[0], tree.root);
    return disabled !== undefined || !(plugin || sites.some(({ hooked }) => hooked));
  });
}

/** In an order in which a run that is cut short leaves no gate unproven, and no text homeless. */
function write(tree: Tree, before: string, draft: Draft, moves: Move[]): string[] {
  const proven = draft.lines.flatMap(({ proof }) => proof ?? []);
  const retired = draft.lines.flatMap(({ proof, replaces }) => proof && replaces ? replaces : []);
  const released = moves.flatMap(({ rules }) => rules).filter(({ source }) =>
    source.file === IMPORTED_FILE
  );
  const texts: [path: string, text: string | Uint8Array][] = proven.flatMap(({ today, examples }) =>
    fixtureFiles(today.rule, examples)
  );

  const entries = toEntries(proven.map(({ today }) => today), contentOf(tree));
  const old = readBaseline(tree.locate);
  const kept = old.filter((entry) => !retired.some(({ id }: Rule) => id === entry.id));
  if (entries.length > 0 || kept.length < old.length) {
    texts.push([BASELINE_FILE, spellBaseline([...kept, ...entries], baselineText(tree.locate))]);
  }
  const after = importedText(before, draft, new Set(released));
  if (after !== before) texts.push([IMPORTED_FILE, after]);
  const sources = moves.map((
    move,
  ): [string, string] => [move.file.source.path, textAfter(tree.root, move)]);

  const keep = atExit(() => proven.forEach(({ today }) => removeFixtures(tree, today.rule)));
  for (const [path, text] of texts) writeAtomically(tree.locate(path), text);
  keep();
  for (const rule of retired) removeFixtures(tree, rule);
  for (const [path, text] of sources) writeAtomically(tree.locate(path), text);
  return [...texts, ...sources].map(([path]) => path);
}
