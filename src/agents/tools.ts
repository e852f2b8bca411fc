// Turns a tool's input into actions. Agents differ here only in the names of fields.

import type { Action, Change, Replacement } from "../core/event.ts";
import { singleQuoted } from "../core/shell_word.ts";
import { parsePatch } from "../syntax/patch.ts";
import type { ToolReader } from "./adapter.ts";
import type { JsonFields } from "./fields.ts";

export const OLD_TEXT = ["old_string", "old_str", "oldString", "oldText", "old_text", "old"];
export const NEW_TEXT = ["new_string", "new_str", "newString", "newText", "new_text", "new"];

function pathOf(input: JsonFields): string {
  return input.text("file_path", "path", "filePath", "filepath", "target_file", "absolute_path");
}

function changing(path: string, change: Change): Action[] {
  return [{ kind: "write", path, change }];
}

export const read: ToolReader = (input) => [{ kind: "read", path: pathOf(input) }];

export const readMany: ToolReader = (input) =>
  input.texts("include", "paths").map((path) => ({ kind: "read", path }));

/** A search that shows the lines that it finds, unless told otherwise. It reads what it names. */
export const searchLines: ToolReader = (input) => {
  const showsLines = (input.maybeText("output_mode") ?? "content") === "content";
  if (!showsLines || input.flag("names_only")) return [];
  const places = input.texts("path", "paths", "dir_path", "file_path").filter(Boolean);
  const names = input.texts("glob", "include", "include_pattern")
    .filter((pattern) => /^[^*?[{!]+$/.test(pattern));
  const named = names.flatMap((name) => (places[0] ? places : ["."]).map((at) => `${at}/${name}`));
  return [...places, ...named].map((path) => ({ kind: "read", path, indirect: true }));
};

/** One that shows only the names of files, unless told otherwise. */
export const search: ToolReader = (input) => input.any("output_mode") ? searchLines(input) : [];

export const deleteFile: ToolReader = (input) => [{ kind: "delete", path: pathOf(input) }];

export const write: ToolReader = (input) =>
  changing(pathOf(input), {
    kind: input.maybeText("mode") === "append" ? "append" : "content",
    text: input.text("content", "file_text", "contents"),
  });

function replacing(input: JsonFields, reindents?: true): Action[] {
  const list = input.any("edits", "edit") ? input.list("edits", "edit") : [input];
  const replacements = list.map((one): Replacement => ({
    old: one.text(...OLD_TEXT),
    new: one.maybeText(...NEW_TEXT) ?? "",
    all: one.flag("replace_all", "replaceAll", "allow_multiple") ||
      Number(one.any("expected_replacements")) > 1,
    ...reindents && { reindents },
  }));
  return changing(pathOf(input), { kind: "replace", replacements });
}

/** One replacement, or a list of them. */
export const edit: ToolReader = (input) =>
  // Copilot gives its patch tool Claude's name for an edit.
  typeof input.value === "string" ? patch(input) : replacing(input);

/** One that fits the new text to the depth at which it found the old. */
export const indentingEdit: ToolReader = (input) => replacing(input, true);

/** Anthropic's editor, whose `command` says what it does. Without one, it replaces. */
export const textEditor: ToolReader = (input) => {
  switch (input.maybeText("command")) {
    case "view":
      // An edit under the same name would drop a `command` that it does not know.
      return input.any(...NEW_TEXT) ? edit(input) : read(input);
    case "create":
      return write(input);
    case "insert": {
      const [line, text] = [input.maybeNumber("insert_line"), input.text("new_str", "insert_text")];
      const change: Change = line === undefined
        ? { kind: "unplaced", text }
        : { kind: "insert", line, text };
      return changing(pathOf(input), change);
    }
    case "undo_edit":
      return changing(pathOf(input), { kind: "unplaced", text: "" });
    default:
      return edit(input);
  }
};

export const editNotebook: ToolReader = (input) => {
  const mode = input.maybeText("edit_mode");
  return changing(input.text("notebook_path"), {
    kind: "cell",
    id: input.maybeText("cell_id"),
    text: input.maybeText("new_source") ?? "",
    mode: mode === "insert" || mode === "delete" ? mode : "replace",
  });
};

export const patch: ToolReader = (input) =>
  parsePatch(
    typeof input.value === "string"
      ? input.value
      : input.text("command", "patchText", "patch", "input"),
  );

export const posixShell: ToolReader = (input) => {
  const words = input.any("command", "cmd");
  const command = Array.isArray(words)
    ? words.map(String).map(singleQuoted).join(" ")
    : input.text("command", "cmd");
  const cwd = input.maybeText("workdir", "dir_path", "working_directory", "cwd") || undefined;
  return [{ kind: "shell", command, cwd }];
};

/** For a tool that watches either a command or something else. */
export const maybeShell: ToolReader = (input) => input.any("command") ? posixShell(input) : [];

export const powershell: ToolReader = (input) =>
  posixShell(input).map((action) => ({ ...action, language: "powershell" }));

export const fetch: ToolReader = (input) => {
  const url = input.maybeText("url");
  const urls = url ? [url] : input.maybeText("prompt")?.match(/https?:\/\/\S+/g) ?? [];
  return urls.map((url) => ({ kind: "fetch", url }));
};

export const dispatch: ToolReader = (input) => [{
  kind: "dispatch",
  brief: input.maybeText("prompt", "message", "task") ?? "",
  role: input.maybeText("subagent_type", "agent_type", "agent_name"),
  model: input.maybeText("model") || undefined,
}];

/** For a tool that can give the subagent a checkout of its own, here or on another machine. */
export const isolatingDispatch: ToolReader = (input) => {
  const isIsolated = ["worktree", "remote"].includes(input.maybeText("isolation") ?? "");
  return dispatch(input).map((one) => ({ ...one, isolation: isIsolated ? "worktree" : "none" }));
};

export const READING_TOOLS: ToolReader[] = [read, readMany, search, searchLines, fetch];

/**
 * The matchers that start the guard at these events for every tool but the named ones, and so for
 * any that is unknown. They take JavaScript's lookahead, and have no `|` for a client to split at.
 */
export function allBut(names: string, ...events: string[]): Record<string, { guard: string }> {
  const guard = `^${names.split(/\s+/).map((name) => `(?!${name}$)`).join("")}.*`;
  return Object.fromEntries(events.map((event) => [event, { guard }]));
}
