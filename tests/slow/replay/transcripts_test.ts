import { sha256 } from "../../../src/core/hash.ts";
import { listFiles } from "../../../src/host/files.ts";
import { assert } from "../../support/assert.ts";
import { config, expectRun, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";
import { ClaudeSession, writeLines } from "../../support/transcripts.ts";

function codexThread(cwd, id, source = "cli") {
  const call = { type: "function_call", name: "exec_command", arguments: '{"cmd":"yarn"}' };
  return [
    { type: "session_meta", payload: { id, cwd, source } },
    { type: "response_item", payload: { ...call, call_id: `call_of_${id}_thread` } },
  ];
}

function geminiChat(sessionId) {
  const call = { id: sessionId, name: "run_shell_command", args: { command: "yarn" } };
  return { sessionId, messages: [{ id: "1", type: "gemini", toolCalls: [call] }] };
}

Deno.test("replay finds each client's sessions where its variable says, and logs nothing", async () => {
  using repo = new Sandbox(config([rule("YARN-001", "forbid-command", { command: "yarn" })]));
  const { base, root } = repo.commit();
  const env = {
    CLAUDE_CONFIG_DIR: `${base}/claude`,
    CODEX_HOME: `${base}/codex`,
    GEMINI_CLI_HOME: `${base}/gemini`,
  };
  new ClaudeSession(root, "moved").shell("yarn").save(env.CLAUDE_CONFIG_DIR);
  new ClaudeSession(root, "unmoved").shell("yarn").save(`${repo.home}/.claude`);
  const spawned = { subagent: { thread_spawn: { parent_thread_id: "parent" } } };
  const chats = `${env.GEMINI_CLI_HOME}/.gemini/tmp`;
  const files = {
    [`${env.CODEX_HOME}/archived_sessions/rollout-a.jsonl`]: codexThread(root, "parent"),
    [`${env.CODEX_HOME}/sessions/2026/01/01/rollout-b.jsonl`]: codexThread(root, "child", spawned),
    [`${env.CODEX_HOME}/sessions/2026/01/01/rollout-c.jsonl`]: codexThread(`${root}2`, "other"),
    [`${chats}/repo-1/.project_root`]: [root],
    [`${chats}/repo-1/chats/session-a.jsonl`]: [geminiChat("named"), "{torn"],
    [`${chats}/repo/.project_root`]: [`${base}/elsewhere/repo`],
    [`${chats}/repo/chats/session-b.jsonl`]: [geminiChat("namesake")],
    [`${chats}/${await sha256(root)}/chats/session-c.json`]: [geminiChat("hashed")],
  };
  for (const [path, records] of Object.entries(files)) writeLines(path, records);

  const run = await repo.acdsl("replay", "--only", "sessions", "--json", { env });
  expectRun(run, 0);
  const records = jsonLines(run.stdout);
  const origins = records[0].breaches.map(({ origin: { agent, session, subagent = "" } }) =>
    `${agent} ${session} ${subagent}`.trim()
  );
  assert.deepEqual(
    origins.sort(),
    ["claude moved", "codex parent", "codex parent child", "gemini hashed", "gemini named"],
  );
  assert.equal(records.at(-1).sessions.skippedLines, 1);
  assert.deepEqual(listFiles(repo.state).filter((path) => !path.startsWith("cache/")), []);
  assert.equal(repo.git("status", "--porcelain", "--ignored"), "");
});
