// Reads one of another tool's instruction files into passages and the scope that they govern.

import { AcdslError } from "../../core/error.ts";
import { unixLines } from "../../core/text.ts";
import { readConfig, realPath } from "../../host/files.ts";
import { within } from "../../host/paths.ts";
import type { Tree } from "../../host/tree.ts";
import { Anchor } from "../../syntax/anchor.ts";
import { findSecrets } from "../../syntax/secrets.ts";
import { findFile } from "../../core/sorted.ts";
import { readFrontmatter } from "../../syntax/frontmatter.ts";
import { findMarked } from "./export_markers.ts";
import { folderDescribedBy, placesOfStatements } from "./grammar/places.ts";
import type { RepositoryFacts } from "./grammar/repository.ts";
import { FileScope } from "./grammar/scope.ts";
import { parseBlocks, titleIn } from "./markdown.ts";
import { type Passage, passagesIn } from "./passages.ts";
import { LARGEST_SOURCE } from "./references.ts";
import { DIALECTS, globsFrom, type InstructionFile, instructionFileAt } from "./sources.ts";
import { keyOfText } from "./stamps.ts";
import { wholeWords } from "./statement_words.ts";
import { type Statement, statementsIn } from "./statements.ts";
import { type PathScope, scopeOf } from "./to_anchor.ts";

/** A key stands for a text and the files that it is about. No passage has a statement's key. */
export type KeyedPassage = Passage & { why: string; key: string };
export type KeyedStatement = Statement & { why: string; key: string };

export interface Instructions {
  source: InstructionFile;
  /** Absent when the whole file stays behind. */
  scope?: PathScope;
  lines: string[];
  /** The same, with the frontmatter and what `export` wrote made blank. */
  body: string[];
  passages: (Passage & { key?: string })[];
  statements: KeyedStatement[];
  /** The files that a statement is about, by its first line, if they are fewer than `scope` has. */
  places: Map<number, PathScope>;
  /** The folder that it describes, if it is a document that lies among that code. */
  described?: string;
  /** Why it stays behind, or what its author may not expect. */
  notes: string[];
  /** Why the file could not be read. A file that is left on purpose has a note instead. */
  error?: AcdslError;
}

export function readInstructions(
  source: InstructionFile,
  repository: RepositoryFacts,
  takeAll?: boolean,
): Instructions {
  const nothing = { source, lines: [], body: [], passages: [], statements: [], places: new Map() };
  try {
    const reading = read(source, repository, takeAll);
    return typeof reading === "string" ? { ...nothing, notes: [reading] } : reading;
  } catch (error) {
    if (!(error instanceof AcdslError)) throw error;
    return { ...nothing, notes: [], error };
  }
}

/** Returns the file's passages, or else the reason why the whole file stays behind. */
function read(
  source: InstructionFile,
  repository: RepositoryFacts,
  takeAll?: boolean,
): Instructions | string {
  const { tree } = repository;
  const { path, tool, folder } = source;
  const target = within(tree.root, realPath(tree.locate(path)));
  if (target === undefined) return "it is a link that leads out of the repository";
  if (!findFile(tree.files, path)) return "git ignores it, or it lies behind a link";
  const twin = target === path ? undefined : instructionFileAt(target);
  if (
    twin?.folder === folder && findFile(tree.files, target) && hasNoGlobs(twin) &&
    hasNoGlobs(source)
  ) {
    return `it is a link to ${target}`;
  }

  const text = unixLines(readConfig(tree.locate(path), path, LARGEST_SOURCE)!).replaceAll(
    "\r",
    " ",
  );
  const lines = text.split("\n");
  const frontmatter = readFrontmatter(lines);
  if (!frontmatter) {
    throw new AcdslError("The frontmatter is never closed", {
      at: { file: path, line: 1 },
      fix: "End it with a line of three dashes",
    });
  }
  const loading = source.loading(frontmatter.fields);
  if ("withheld" in loading) return loading.withheld;
  const globs = globsFrom(folder, loading.globs);
  let scope: PathScope;
  try {
    scope = scopeOf(globs, DIALECTS[tool], folder);
  } catch (error) {
    if (!(error instanceof AcdslError)) throw error;
    throw new AcdslError(error.message, {
      at: { file: path },
      fix: "Use *, **, ?, [ab] and {a,b}",
    });
  }

  const body = lines.slice().fill("", 0, frontmatter.length);
  const exported = findMarked(path, text);
  if (exported) body.fill("", exported.from - 1, exported.to);
  const statements = statementsIn(body);
  const title = titleIn(parseBlocks(body))?.text;
  const own = instructionFileAt(path);
  const described = own || folder
    ? undefined
    : folderDescribedBy(path, title, statements, repository);
  const places = placesOfStatements(statements, {
    scope: FileScope.of(repository, scope, folder),
    title,
    isOnTopic: own ? !hasNoGlobs(own) : !/(^|\/)(README|CONTRIBUTING)\b/i.test(path),
    folder: described,
  });
  // A folder's file or document stays whole, so only what it demands needs a rule.
  const passages = passagesIn(body, takeAll, (line) => !folder && !described && places.has(line));
  if (exported) passages.push({ from: exported.from, to: exported.to, reason: "exported" });

  const notes = [
    loading.note,
    DIALECTS[tool] === "rooted" && shallowNote(globs, scope, source, tree),
  ];
  return {
    source,
    scope,
    lines,
    body,
    passages: passages.map((one) => ({ ...one, key: one.why && keyOfText(scope, one.why) })),
    places,
    described,
    statements: statements.flatMap((statement) => {
      const why = wholeWords(statement);
      const isFit = !/[\ufffd\p{Cc}]/u.test(why) && findSecrets(why).length === 0;
      return isFit ? { ...statement, why, key: keyOfText(scope, `${why}\0${statement.text}`) } : [];
    }),
    notes: notes.filter((note) => typeof note === "string"),
  };
}

/** A file like CLAUDE.md has no globs of its own, so a link between two of them adds no rule. */
function hasNoGlobs({ path, folder }: InstructionFile): boolean {
  return !/(rules|instructions|steering)\//i.test(path.slice(folder.length));
}

/** Warns of a glob like `*.ts` that misses subfolders, since many who write one mean them too. */
function shallowNote(
  globs: string[],
  scope: PathScope,
  { folder }: InstructionFile,
  { files }: Tree,
): string | undefined {
  const anchor = new Anchor(scope);
  const glob = globs.find((glob) =>
    /^\*[^/]*$/.test(glob) &&
    new Anchor(scopeOf([`**/${glob}`], "rooted", folder)).select(files).some(({ path }) =>
      !anchor.test(path)
    )
  );
  return glob && `"${glob}" selects nothing in subfolders, where "**/${glob}" would`;
}
