import { singleQuoted } from "../../core/shell_word.ts";
import type { Adapter, ToolReader } from "../adapter.ts";
import { vscodeHooks } from "../dialects.ts";
import * as tool from "../tools.ts";
import { claude } from "./claude.ts";
import { copilot } from "./copilot.ts";

/** A task's command is a command line. The editor quotes only those arguments that hold a space. */
const runTask: ToolReader = (input) => {
  const task = input.child("task");
  const words = task.texts("args").map((word) =>
    /\s/.test(word) && !/^["']/.test(word) ? singleQuoted(word) : word
  );
  const command = [task.text("command"), ...words].join(" ");
  return [{ kind: "shell", command, cwd: input.maybeText("workspaceFolder") }];
};

/** A second model merges this sketch into the file, so only its new lines are known beforehand. */
const insertEdit: ToolReader = (input) => {
  const lines = input.text("code").split("\n").filter((line) =>
    !/\.\.\. ?existing code/.test(line)
  );
  const change = { kind: "unplaced", text: lines.join("\n") } as const;
  return [{ kind: "write", path: input.text("filePath"), change }];
};

/** Its cells' IDs are the editor's own and not the file's, so new code is judged as a new cell. */
const editNotebook: ToolReader = (input) => [{
  kind: "write",
  path: input.text("filePath"),
  change: { kind: "cell", text: input.texts("newCode").join("\n"), mode: "insert" },
}];

const TOOLS: Adapter["tools"] = {
  run_in_terminal: tool.posixShell,
  send_to_terminal: tool.posixShell,
  create_and_run_task: runTask,
  read_file: tool.read,
  create_file: tool.write,
  replace_string_in_file: tool.edit,
  multi_replace_string_in_file: (input) => input.list("replacements").flatMap(tool.edit),
  insert_edit_into_file: insertEdit,
  apply_patch: tool.patch,
  edit_notebook_file: editNotebook,
  fetch_webpage: (input) => input.texts("urls").map((url) => ({ kind: "fetch", url })),
  runSubagent: (input) =>
    tool.dispatch(input).map((one) => ({ ...one, role: input.maybeText("agentName") })),
};

/** The editor's own agent. It runs Copilot CLI's hooks and Claude's, and sends both one payload. */
export const vscode: Adapter = {
  name: "vscode",
  title: "Copilot in VS Code",
  dialect: vscodeHooks,
  phases: claude.phases,
  tools: TOOLS,
  hears: ["start", "prompt", "before", "after", "subagent-start"],
  hidesExitCode: true,
  hidesCompaction: true,
  hidesSubagents: true,
  ignoresMatchers: true,
  canBeSentBack: true,
  recognizes(payload) {
    // Grok's and Cursor's events start in lower case.
    if (!/^[A-Z]/.test(payload.maybeText("hookEventName", "hook_event_name") ?? "")) return false;
    const name = payload.maybeText("tool_name") ?? "";
    const has = (field: string): boolean => payload.any(field) !== undefined;
    // Claude Code and Devin never send the time, and Devin's patch tool has the same name.
    if (!has("timestamp")) return name !== "apply_patch" && Object.hasOwn(TOOLS, name);
    // Copilot CLI sends no ID of a call, and a transcript only with a stop's reason.
    return Object.hasOwn(TOOLS, name) || has("tool_use_id") ||
      (has("transcript_path") && !has("stop_reason"));
  },
  settings: {
    ...copilot.settings!,
    owner: "copilot",
    programs: ["code", "code-insiders"],
    thenDo: "Trust this folder in VS Code: it runs a project's hooks only then",
  },
  limits: [
    "It runs Claude's hooks only while `chat.useClaudeHooks` is on",
    "What an editor command, or a task that is already defined, changes is checked only at the stop",
  ],
};
