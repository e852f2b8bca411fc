// Turns a call of a tool that no table lists, such as an MCP server's, into actions. The shape of
// its input says what it may do, and the words of its name say whether it does so on this machine.

import type { Action } from "../core/event.ts";
import { isRecord, jsonIn } from "../core/json.ts";
import { singleQuoted } from "../core/shell_word.ts";
import { identifierWords } from "../core/text.ts";
import { JsonFields } from "./fields.ts";
import { fileActions } from "./unlisted_files.ts";
import { isElsewhere, isRemote, onlyTells, type UnlistedCall } from "./unlisted_names.ts";

/** A call with none of these words loads no rule on what a service may lose. */
const MAY_DESTROY =
  /delet|destroy|drop|remove|(?<![a-z])(?:rm|del)(?![a-z])|purge|truncate|flush|wipe|terminate|uninstall|prune|reset|erase|empty|clear|teardown|\bupdate\s/i;
const RUNS = /\b(?:run|exec|execute|shell|bash|terminal|process|call|cli|commands?|generic)\b/;
const IS_SHELL = /\b(?:shell|bash|zsh|powershell|pwsh|terminal|tmux|iterm)\b/;
const IS_NO_SHELL =
  /sql|redis|valkey|memcache|mongo|postgres|browser|playwright|gdb|lldb|rcon|minecraft/;
const CLIENT = /\b(?:kubectl|helm|gcloud|aws|az|terraform|docker|gh)\b/;
const COMMAND = ["command", "cmd", "cli_command", "command_line", "commandLine", "CommandLine"];

/** Undefined for a call that cannot be placed. */
export function unlistedActions(name: string, given: unknown, cwd: string): Action[] | undefined {
  const value = typeof given === "string" ? jsonIn(given) ?? given : given;
  const call = callOf(name, new JsonFields(value), cwd);
  const inner = innerCall(call);
  const actions = byShape(call) ?? (inner && byShape(inner));
  const mayDestroy = /[_:-]/.test(name) &&
    MAY_DESTROY.test(`${name} ${JSON.stringify(value)?.replaceAll("\\n", " ")}`);
  if (mayDestroy) return [...actions ?? [], { kind: "mcp", name, input: value }];
  return actions ?? (onlyTells(call) || isRemote(call) ? [] : undefined);
}

/** Clients spell a name in many ways: `mcp__db__query`, `MCP:query`, `db-query`, `db_query`. */
function callOf(name: string, input: JsonFields, cwd: string): UnlistedCall {
  const [words, own] = [name, name.split("__").at(-1)!].map((part) =>
    identifierWords(part).join(" ")
  );
  return { words, own, input, cwd };
}

/** A gateway names the real tool in its input, and some servers put all arguments in one field. */
function innerCall({ words, own, input, cwd }: UnlistedCall): UnlistedCall | undefined {
  const inner = input.child("arguments", "params", "args", "input");
  if (!isRecord(inner.value)) return;
  const tool = input.maybeText("toolName", "tool_name", "tool", "name");
  if (tool === undefined) return { words, own, input: inner, cwd };
  return callOf(`${input.maybeText("server", "server_name") ?? ""}__${tool}`, inner, cwd);
}

function byShape(call: UnlistedCall): Action[] | undefined {
  const [commands, files] = [commandIn(call), fileActions(call)];
  return commands.length > 0 ? [...commands, ...files ?? []] : files;
}

function commandIn(call: UnlistedCall): Action[] {
  const { words, input } = call;
  if (IS_NO_SHELL.test(words) || onlyTells(call)) return [];
  const typed = IS_SHELL.test(words) || input.any("pid") ? ["script", "input", "chars"] : [];
  const given = input.texts(...COMMAND, ...typed);
  const start = given.length === 1 ? given : given.map(singleQuoted);
  const line = [...start, ...input.texts("args", "argv").map(singleQuoted)].join(" ");
  let command = [line, ...input.texts("commands")].filter(Boolean).join("\n");
  // One word is as likely to be a choice among the tool's own commands.
  const isLine = RUNS.test(words) || IS_SHELL.test(words) ||
    (input.any(...COMMAND, "commands") && /\s/.test(command));
  if (!command || !isLine) return [];
  const client = CLIENT.exec(words)?.[0];
  if ((client && /\bexec\b/.test(words)) || isElsewhere(call)) {
    command = `ssh elsewhere ${singleQuoted(command)}`;
  } else if (client && !CLIENT.test(command.split(" ", 1)[0])) command = `${client} ${command}`;
  const cwd = input.maybeText("cwd", "workdir", "working_directory", "workingDir", "directory");
  const language = /\b(?:power ?shell|pwsh)\b/.test(words) ? "powershell" : undefined;
  return [{ kind: "shell", command, cwd: cwd || undefined, language }];
}
