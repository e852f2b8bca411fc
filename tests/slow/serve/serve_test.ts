import { cited } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { ACDSL, config, expectRun, rule, Sandbox } from "../../support/sandbox.ts";

const anchor = "^src/";
const FILES = { ...config(rule("A-1", "forbid-phrase", { anchor, pattern: "bad" })), "src/a": "" };
const write = (content) => ({ event: "before", tool: "write", input: { path: "src/a", content } });
const READ = { event: "after", tool: "read", input: { path: "src/a" } };

async function serve(repo, args = ["serve", "--hooks"], env = {}) {
  const child = repo.spawn(ACDSL, args, { env });
  const stderr = new Response(child.stderr).text();
  const stdout = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  const printed = (await stdout.read()).value ?? assert.fail(await stderr);
  const url = new URL(printed);
  const tokenFile = `${repo.state}/serve/${url.port}.token`;
  const token = env.ACDSL_TOKEN ?? repo.read(tokenFile);
  const headers = { host: url.host, authorization: `Bearer ${token}`, connection: "close" };
  let ended;
  return {
    url,
    token,
    tokenFile,
    async post(event) {
      const body = typeof event === "string" ? event : JSON.stringify({ session: "s", ...event });
      const response = await fetch(url, { method: "POST", headers, body });
      return { status: response.status, ...await response.json() };
    },
    /** Sends a request's head, with headers that `fetch` would not. */
    async open(changes = {}, line = "POST /hooks") {
      const socket = await Deno.connect({ hostname: url.hostname, port: Number(url.port) });
      const fields = Object.entries({ ...headers, ...changes }).filter(([, value]) => value);
      const send = (text) => socket.write(new TextEncoder().encode(text));
      await send(
        [`${line} HTTP/1.1`, ...fields.map((pair) => pair.join(": ")), "\r\n"].join("\r\n"),
      );
      const reply = async () => {
        let text = "";
        for await (const part of socket.readable.pipeThrough(new TextDecoderStream())) {
          if ((text += part).endsWith("}")) break;
        }
        return text;
      };
      return { send, reply };
    },
    end(signal = "SIGTERM") {
      if (!ended) child.kill(signal);
      return ended ??= Promise.all([child.status, stderr, stdout.cancel()])
        .then(([{ code }, text]) => ({ code, output: printed + text }));
    },
    async [Symbol.asyncDispose]() {
      await this.end();
    },
  };
}

Deno.test("the server refuses, tells and sends back as the hook does", async () => {
  using repo = new Sandbox().commit(FILES);
  await using server = await serve(repo);
  assert.match((await server.post(READ)).context, /Reason for A-1/);
  assert.deepEqual(await server.post(write("good")), { status: 200 });
  assert.deepEqual(cited((await server.post(write("\nbad"))).block), ["src/a:2 A-1"]);

  repo.write({ "src/a": "bad" });
  assert.deepEqual(cited((await server.post({ event: "stop" })).block), ["src/a:1 A-1"]);
  assert.equal((await server.post({ event: "stop", sent_back: true })).block, undefined);
});

Deno.test("rules that change while it runs apply to the next request, however many come at once", async () => {
  using repo = new Sandbox().commit(FILES);
  await using server = await serve(repo);
  assert.ok((await server.post(write("bad"))).block);
  repo.write(config(rule("B-1", "forbid-phrase", { anchor, pattern: "worse" })));
  const words = Array.from({ length: 50 }, (_, at) => at % 2 ? "worse" : "bad");
  const answers = await Promise.all(words.map((word) => server.post(write(word))));
  assert.deepEqual(
    answers.map(({ block, notice }) => [cited(block), notice]),
    words.map((word) => [word === "worse" ? ["src/a:1 B-1"] : [], undefined]),
  );
});

Deno.test("a repository's code runs only once it is trusted, and never sees the token", async () => {
  using repo = new Sandbox().commit({
    ...config(rule("LINT-1", "lint", { anchor }), { lint: { argv: ["./lint.sh"] } }),
    "lint.sh": '#!/bin/sh\nenv > "$HOME/ran"\n',
  });
  await using server = await serve(repo, undefined, { ACDSL_TOKEN: crypto.randomUUID() });
  const turn = async (content) => {
    await server.post({ event: "prompt" });
    repo.write({ "src/a": content });
    return server.post({ event: "stop" });
  };
  assert.match((await turn("one")).notice, /not trusted/);
  assert.ok(!repo.exists("../home/ran"));
  expectRun(await repo.acdsl("setup", "claude"), 0);
  assert.deepEqual(await turn("two"), { status: 200 });
  assert.ok(!repo.read("../home/ran").includes(server.token));
  assert.ok(!repo.exists(server.tokenFile));
});

Deno.test("a request needs the token, this host and no other origin", async () => {
  using repo = new Sandbox(FILES);
  await using server = await serve(repo);
  const { host, port } = server.url;
  for (
    const [status, headers, line] of [
      [401, { authorization: "" }],
      [401, { authorization: `Bearer ${server.token.slice(1)}` }],
      [401, { authorization: server.token }],
      [401, { authorization: "" }, `POST /hooks?token=${server.token}`],
      [403, { host: `example.invalid:${port}` }],
      [403, { host: "127.0.0.1" }],
      [403, { origin: "http://example.invalid" }],
      [403, { origin: "http://localhost:1" }],
      [403, { origin: "null" }],
      [404, {}, "POST /"],
      [405, {}, "GET /hooks"],
      [413, { "content-length": 2 ** 30 }],
      // These get as far as their empty body.
      [400, { host: `localhost:${port}` }],
      [400, { origin: `http://${host}` }],
    ]
  ) {
    const reply = await (await server.open(headers, line)).reply();
    assert.match(reply, new RegExp(`^HTTP/1.1 ${status} [^]*"error"`), JSON.stringify(headers));
  }
  assert.ok(!repo.exists(`${repo.state}/heartbeats`));
});

Deno.test("a mistake in an event is an error, never a silent pass", async () => {
  using repo = new Sandbox(FILES);
  await using server = await serve(repo, ["serve", "--hooks", "--fail-closed"]);
  for (
    const [event, error] of [
      ["{", /not JSON/],
      ["[]", /not a JSON object/],
      [{}, /names no event/],
      [{ event: "befor" }, /Unknown event "befor".*before/],
      [{ ...write("bad"), tool: "Write" }, /Unknown tool "Write".*write/],
    ]
  ) {
    const answer = await server.post(event);
    assert.equal(answer.status, 400);
    assert.match(answer.error, error);
  }
  assert.match((await server.post(write(undefined))).block, /could not judge.*"content"/);
});

Deno.test("at a signal it finishes what it has begun, and leaves no token behind", async () => {
  using repo = new Sandbox(FILES);
  using elsewhere = new Sandbox();
  await using server = await serve(elsewhere, ["-root", repo.root, "serve", "--hooks"]);
  assert.equal(Deno.statSync(server.tokenFile).mode & 0o777, 0o600);
  const body = JSON.stringify(write("bad"));
  const request = await server.open({ "content-length": body.length });
  // Once a later request has been answered, the server has seen the earlier one.
  await server.post(READ);
  const ended = server.end("SIGINT");
  await request.send(body);
  assert.match(await request.reply(), /^HTTP\/1.1 200 [^]*A-1/);

  const { code, output } = await ended;
  assert.equal(code, 0);
  assert.ok(output.includes(server.tokenFile) && !output.includes(server.token));
  assert.ok(!repo.exists(server.tokenFile));
});

Deno.test("it says why it cannot start", async () => {
  using repo = new Sandbox();
  using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const start = (...args) => repo.acdsl("serve", "--hooks", ...args);
  expectRun(await repo.acdsl("serve", "--once"), 2, /without --hooks/);
  expectRun(await start("--port", "70000"), 2, /up to 65535/);
  expectRun(await start("--port", String(taken.addr.port)), 2, /Cannot listen.*in use/);
  expectRun(await start({ env: { ACDSL_TOKEN: "" } }), 2, /16 or more/);
});
