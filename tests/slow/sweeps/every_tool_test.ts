// The same calls through every tool of every client. Each answer must be the one that it obeys.

import { ADAPTERS } from "../../../src/agents/adapters.ts";
import { parseHookOptions } from "../../../src/agents/hook_options.ts";
import { respond } from "../../../src/agents/respond.ts";
import { answerEvent } from "../../../src/engine/record/record.ts";
import { assert } from "../../support/assert.ts";
import { OLD, PROTOCOLS, SERVERS_TOOLS } from "../../support/protocols.ts";
import { config, rule, Sandbox } from "../../support/sandbox.ts";

const FILES = {
  ...config(rule("A-1", "forbid-phrase", { anchor: "^src/", pattern: "bad" })),
  "src/a.txt": `${OLD}\n`,
  "src/a.ipynb": JSON.stringify({ cells: [{ id: "one", source: [OLD] }] }),
  "notes.txt": "",
};

const refused = (cause) => ({ answer: "refusal", cause });
const passes = (action) => ({ action });

/** For each thing that a tool may do: what it is given, and what must come of it. */
const casesIn = (repo) => {
  const [file, notebook, notes] = ["src/a.txt", "src/a.ipynb", "notes.txt"].map((name) =>
    repo.path(name)
  );
  const url = "https://example.com/page";
  const commands = [
    [["rm -rf ~"], refused(/no-destructive-commands/)],
    [["ls src"], passes({ kind: "shell" })],
  ];
  return {
    powershell: commands,
    run: [...commands, [["cat > src/a.txt <<'END'\nbad\nEND"], refused(/src\/a\.txt.*A-1/s)]],
    write: [
      [[file, "bad"], refused(/src\/a\.txt.*A-1/s)],
      [[file, "fine"], passes({ kind: "write", path: file })],
    ],
    cell: [
      [[notebook, "bad"], refused(/src\/a\.ipynb.*A-1/s)],
      [[notebook, "fine"], passes({ kind: "write", path: notebook })],
    ],
    read: [
      [[file], passes({ kind: "read", path: file })],
      [[file], { moment: "after", answer: "context", cause: /A-1/ }],
    ],
    delete: [[[notes], passes({ kind: "delete", path: notes })]],
    fetch: [[[url], passes({ kind: "fetch", url })]],
    launch: [[["Count the files"], passes({ kind: "dispatch", brief: "Count the files" })]],
  };
};

/** Runs the guard in this process. The answer is what it would print. */
async function send(client, call) {
  const { answer, decision, invocation } = await respond({
    payload: () => JSON.parse(JSON.stringify(client.payload(call))),
    options: parseHookOptions(client.hook?.(call.moment) ?? [client.agent]),
    answer: answerEvent,
  });
  assert.deepEqual(decision.failures, []);
  assert.equal(invocation.client.name, client.agent);
  return {
    printed: answer && JSON.parse(JSON.stringify(answer)),
    actions: invocation.event.actions,
  };
}

const textsIn = (value) =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsIn);

/** With no `spell`, the client must be sent nothing at all. */
function assertAnswer(printed, spell, cause) {
  const text = spell && textsIn(printed).find((text) => cause.test(text));
  assert.deepEqual(printed, spell?.(text ?? `a text that matches ${cause}`));
}

Deno.test("every tool of every adapter has a sample", () => {
  const unsampled = ADAPTERS.flatMap(({ name, tools }) => {
    const clients = Object.values(PROTOCOLS).filter(({ agent }) => agent === name);
    return Object.keys(tools).filter((tool) => !clients.some(({ tools }) => tool in tools))
      .map((tool) => `${name}: ${tool}`);
  });
  assert.deepEqual(unsampled, []);
});

for (const [title, client] of Object.entries(PROTOCOLS)) {
  Deno.test(`${title} gets the answers that it obeys`, async (t) => {
    using repo = new Sandbox().commit(FILES);
    const [cases, cwd] = [casesIn(repo), repo.root];
    const session = crypto.randomUUID();

    const tools = { ...client.tools, ...client.serversTools ?? SERVERS_TOOLS };
    for (const [tool, { does, input }] of Object.entries(tools)) {
      await t.step(tool, async () => {
        for (const [given, { moment = "before", answer, cause, action }] of cases[does]) {
          // A rule is told once in a session, so each read has one of its own.
          const call = { session: does === "read" ? crypto.randomUUID() : session, cwd };
          let { printed, actions } = await send(client, {
            ...call,
            moment,
            tool,
            input: input(...given),
          });
          if (moment === "after" && client.hearsAt) {
            assert.equal(printed, undefined);
            ({ printed } = await send(client, { ...call, moment: client.hearsAt }));
          }
          assertAnswer(printed, client[answer], cause);
          if (action) assert.deepEqual(actions[0], { ...actions[0], ...action });
        }
      });
    }

    if (!client.sendBack) return;
    await t.step("the stop", async () => {
      repo.write({ "src/a.txt": "bad\n" });
      const { printed } = await send(client, { moment: "stop", session, cwd });
      assertAnswer(printed, client.sendBack, /A-1/);
    });
  });
}

Deno.test("no tool's input is so malformed that a hook throws", async () => {
  using repo = new Sandbox().commit(FILES);
  const call = { moment: "before", session: crypto.randomUUID(), cwd: repo.root };
  for (const client of Object.values(PROTOCOLS)) {
    for (const [tool, { input }] of Object.entries(client.tools)) {
      const fields = Object.keys(Object(input("a", "b")));
      const mistyped = Object.fromEntries(fields.map((name) => [name, [null, 7]]));
      for (const input of [null, 7, mistyped]) {
        const { decision } = await respond({
          payload: () => client.payload({ ...call, tool, input }),
          options: parseHookOptions(client.hook?.("before") ?? [client.agent]),
          answer: answerEvent,
        });
        for (const { message } of decision.failures) assert.match(message, /payload|patch/i, tool);
      }
    }
  }
});
