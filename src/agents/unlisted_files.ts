// What an unlisted tool does to files. The names of fields are those of the common MCP servers:
// the reference filesystem server, Desktop Commander, Serena and JetBrains'.

import type { Action, Change } from "../core/event.ts";
import { isRecord } from "../core/json.ts";
import { singleQuoted } from "../core/shell_word.ts";
import { stat, unlessFailing } from "../host/files.ts";
import { isAbsolute, resolve, within } from "../host/paths.ts";
import { findRoot } from "../host/root.ts";
import { patchActions } from "../syntax/patch.ts";
import { JsonFields } from "./fields.ts";
import { expandPath } from "./path_spellings.ts";
import { NEW_TEXT, OLD_TEXT, textEditor } from "./tools.ts";
import { isRemote, namesHost, onlyTells, type UnlistedCall, WRITES } from "./unlisted_names.ts";

const names = (list: string): string[] => list.split(/\s+/);

const PATH = names(`path file_path filePath filepath relative_path relativePath pathInProject
  absolute_path target_file TargetFile file filename file_name fileName uri
  Path FilePath target_path targetPath output_path outputPath`);
const FOLDER = names("projectPath project_path project_root cwd");
const CONTENT = names(
  "content contents file_text file_content fileContent new_content newContent Content",
);
/** These hold a file's text only in a tool whose name says that it writes. */
const TEXT = names("text body code data code_edit source");
const PARTS = names("edits replacements changes operations patches files");
/** These say where in the file a text goes. */
const PLACE = names(`line start_line startLine line_number lineNumber line_start start range offset
  position anchor name_path symbol section`);

const IN_PART = /\b(?:edit|replace|insert|prepend|patch|modify|apply|add|lines?|symbol)\b/;
const ON_DISK = /\b(?:files?|filesystem|fs|directory|dir|folder|editor)\b/;
const MOST_PATHS = 200;

/** Undefined where its input names no file of this machine. */
export function fileActions(call: UnlistedCall): Action[] | undefined {
  if (namesHost(call)) return;
  const actions = onlyTells(call) ? reads(call) : moves(call) ?? deletions(call) ?? writes(call);
  // A server drops a field that it does not know, and those that write whole files know no dry run.
  const isDry = call.input.flag("dryRun", "dry_run", "preview") && !/\bwrite\b/.test(call.own);
  return actions.length === 0 ? undefined : isDry ? [] : actions;
}

function reads(call: UnlistedCall): Action[] {
  const shows = /\b(?:read|view|grep|pattern)\b|\bfile (?:text|contents?)\b/.test(call.own);
  return shows ? pathsIn(call).map((path) => ({ kind: "read", path, indirect: true })) : [];
}

function moves(call: UnlistedCall): Action[] | undefined {
  const [verb] = /\b(?:move|rename|copy)\b/.exec(call.own) ?? [];
  const [from, to] = [
    names("source source_path sourcePath src from old_path oldPath path"),
    names("destination destination_path destinationPath dest dst to target new_path newPath"),
  ].map((fields) => call.input.maybeText(...fields));
  const source = verb && from && to && localPath(from, call);
  if (!source || !exists(source) && !isAbsolute(from)) return;
  const target = localPath(to, call) ?? resolve(foldersOf(call)[0], to);
  const command = `${verb === "copy" ? "cp -r" : "mv"} ${singleQuoted(source)} ${
    singleQuoted(target)
  }`;
  return [{ kind: "shell", command }];
}

function deletions(call: UnlistedCall): Action[] | undefined {
  const deletes =
    /\b(?:delete|remove|rm)(?: (?:multiple )?(?:files?|directory|dir|folder|paths?)\b|$)|\b(?:files?|directory|folder) (?:delete|remove)\b/;
  const paths = deletes.test(call.own) && ON_DISK.test(call.words) ? pathsIn(call) : [];
  if (paths.length > 0) {
    return [{ kind: "shell", command: `rm -r ${paths.map(singleQuoted).join(" ")}` }];
  }
}

function writes(call: UnlistedCall): Action[] {
  const { input } = call;
  const patch = typeof input.value === "string"
    ? input.value
    : input.maybeText("patch", "patchText", "diff", "input");
  const patched = patch && !isRemote(call) ? patchActions(patch) : [];
  if (patched.length > 0) return patched;

  const isEditor = /^(?:view|create|str_replace|insert)$/.test(input.maybeText("command") ?? "") &&
    input.maybeText("path") && !input.any(...CONTENT, ...TEXT);
  const parts = input.list(...PARTS).filter(({ value }) => isRecord(value));
  const byPath = Map.groupBy(
    parts.length > 0 ? parts : [input],
    (part) => part.maybeText(...PATH) ?? input.maybeText(...PATH),
  );
  return [...byPath].flatMap(([named, own]): Action[] => {
    const path = named && localPath(named, call);
    if (!path) return [];
    if (isEditor) {
      const actions = unlessFailing(() => textEditor(input)) ?? [];
      return actions.map((action) => ({ ...action, path, indirect: true }));
    }
    const change = changeBy(own, call, parts.length > 0 && !input.any("files"));
    return change ? [{ kind: "write", path, change }] : [];
  });
}

function changeBy(parts: JsonFields[], call: UnlistedCall, areEdits: boolean): Change | undefined {
  const { own, input } = call;
  const isPattern = /\bregexp?\b/.test(`${own} ${input.maybeText("mode")}`) ||
    input.flag("regex", "isRegex", "is_regex", "use_regex");
  const replacements = parts.map((part) => ({
    old: part.maybeText(...OLD_TEXT, "needle", "search", "find") ?? "",
    new: part.maybeText(...NEW_TEXT, "repl", "replace", "replacement"),
    // JetBrains' replaces them all unless it is told not to.
    all: part.flag("replace_all", "replaceAll", "allow_multiple_occurrences") ||
      Number(part.maybeNumber("expected_replacements")) > 1 ||
      (part.any("pathInProject") !== undefined && part.any("replaceAll") !== false),
  }));
  if (!isPattern && replacements.every((one) => one.old && one.new !== undefined)) {
    return {
      kind: "replace",
      replacements: replacements.map((one) => ({ ...one, new: one.new! })),
    };
  }

  const fields = [...CONTENT, ...WRITES.test(own) ? TEXT : []];
  const texts = parts.flatMap((part, at) =>
    replacements[at].new ?? part.maybeText(...fields) ??
      (WRITES.test(own) ? part.texts("lines") : [])
  );
  const isPlaced = parts.some((part) => part.any(...PLACE) !== undefined);
  if (texts.length === 0) {
    const changes = (areEdits || isPlaced) && (WRITES.test(own) || /\bdelete\b/.test(own));
    return changes || input.any("diff", "patch") && WRITES.test(own)
      ? { kind: "unplaced", text: "" }
      : undefined;
  }
  if (input.maybeText("encoding") === "base64") return { kind: "unplaced", text: "" };
  const text = texts.join("\n");
  if (/\bappend\b/.test(`${own} ${input.maybeText("mode")}`) || input.flag("append")) {
    return { kind: "append", text };
  }
  const isPart = areEdits || isPlaced || IN_PART.test(own) || replacements[0].new !== undefined;
  return { kind: isPart ? "unplaced" : "content", text };
}

function pathsIn(call: UnlistedCall): string[] {
  return call.input.texts(...PATH, "paths", "files").slice(0, MOST_PATHS)
    .flatMap((path) => localPath(path, call) ?? []);
}

/** Where the path is on this machine, if there is a sign that it is. */
function localPath(named: string, call: UnlistedCall): string | undefined {
  const path = expandPath(named);
  if (!path || /^[a-z][\w+.-]+:\/\//i.test(path)) return;
  const [top] = /^(?:[a-z]:)?[\\/]?[^\\/]*/i.exec(path.replace(/^\.\//, ""))!;
  if (isAbsolute(path)) {
    const isForeign = isRemote(call) && within(findRoot(call.cwd) ?? call.cwd, path) === undefined;
    return exists(top) && !isForeign ? path : undefined;
  }
  if (isRemote(call)) return;
  const folders = foldersOf(call);
  const isOfProject = ON_DISK.test(call.words) ||
    call.input.maybeText("relative_path", "pathInProject");
  const folder = folders.find((folder) => exists(resolve(folder, path))) ??
    folders.find((folder) => exists(resolve(folder, top))) ?? (isOfProject && folders[0]);
  return folder ? resolve(folder, path) : undefined;
}

/** Where a relative path may start. A server does not follow the agent's `cd`. */
function foldersOf({ input, cwd }: UnlistedCall): string[] {
  const given = input.maybeText(...FOLDER);
  return given ? [resolve(cwd, expandPath(given))] : [findRoot(cwd) ?? cwd, cwd];
}

function exists(path: string): boolean {
  return unlessFailing(() => stat(path)) !== undefined;
}
