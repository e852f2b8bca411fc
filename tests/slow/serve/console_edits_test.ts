// What the console's larger edits write, and when they write nothing.

import { editFiles, versionOf } from "../../../src/serve/console/edit.ts";
import { assert } from "../../support/assert.ts";
import { LOG, serveConsole, SHOP } from "../../support/console.ts";
import { snapshot } from "../../support/machine.ts";
import { config, expectRun, rule, Sandbox } from "../../support/sandbox.ts";

const ASPECTS = "context/aspects.json";

async function change(server, name, newName, more = {}) {
  const { version } = (await server.ask("context")).taxonomy;
  return { name, kind: "scope", version, newName, description: "", ...more };
}

async function rename(server, ...names) {
  const edit = await change(server, ...names);
  const { toConfirm } = await server.ask("scopes/edit", edit);
  if (!toConfirm) return;
  assert.deepEqual(await server.ask("scopes/edit", { ...edit, confirmed: toConfirm.digest }), {});
}

Deno.test("a renamed scope keeps its waivers, baseline, fixtures and policy", async () => {
  const ids = rule("ACDSL-API-003", "id-grammar", { anchor: "acdsl$", taxonomy: ASPECTS });
  using repo = new Sandbox({
    ...SHOP,
    ...config([rule(LOG, "forbid-phrase", { anchor: "^src/", pattern: "bad" }), ids]),
    "src/old.ts": "bad\n",
    "src/waived.ts": `// acdsl-ignore ${LOG}: a test\nbad\n`,
    [`acdsl/testdata/${LOG}/pass/b.ts`]: `// acdsl-ignore ${LOG}: a test\nbad\n`,
    "notes.md": `\ufeffThe API: ${LOG}.\r\nNot X${LOG}, ${LOG}0 or ${LOG}-OLD\r\n`,
  });
  Deno.symlinkSync("notes.md", repo.path("link.md"));
  expectRun(await repo.acdsl("baseline"), 0);
  repo.write({ "acdsl/policy.json": '{"mode": "free", "editable_scopes": ["SQL", "API"]}' });
  const before = snapshot(repo.root);
  await using server = await serveConsole(repo);

  await rename(server, "API", "K8S");
  await rename(server, "LOG", "I18N", { kind: "topic" });
  assert.equal(
    snapshot(repo.root)["notes.md"][1],
    `\xef\xbb\xbfThe API: ACDSL-K8S-I18N-001.\r\nNot X${LOG}, ${LOG}0 or ${LOG}-OLD\r\n`,
  );
  assert.match(repo.read("acdsl/policy.json"), /\["SQL", "K8S"\]/);
  assert.deepEqual(await repo.findings(), []);
  expectRun(await repo.acdsl("fixtures", "--rule", "ACDSL-K8S-I18N-001"), 0, /1 rule/);

  await rename(server, "I18N", "LOG", { kind: "topic" });
  await rename(server, "K8S", "API");
  assert.deepEqual(snapshot(repo.root), before);
});

Deno.test("a rename writes nothing unless all of it is confirmed and allowed", async () => {
  using repo = new Sandbox(SHOP);
  await using server = await serveConsole(repo);
  await server.refuses(409, /already/, "scopes/edit", await change(server, "API", "WEB"));
  await server.refuses(422, /capital/, "scopes/edit", await change(server, "API", "8S"));
  await server.refuses(404, /no scope/, "scopes/edit", await change(server, "NONE", "NEW"));
  const edit = await change(server, "API", "HTTP");
  const confirming = async () => (
    { ...edit, confirmed: (await server.ask("scopes/edit", edit)).toConfirm.digest }
  );

  const early = await confirming();
  repo.write({ "late.md": LOG, "acdsl/testdata/ACDSL-HTTP-002/fail/a": "" });
  const before = snapshot(repo.root);
  assert.ok((await server.ask("scopes/edit", early)).toConfirm.files.includes("late.md"));
  await server.refuses(409, /HTTP-002 exists/, "scopes/edit", await confirming());
  assert.deepEqual(snapshot(repo.root), before);

  repo.commit({ "acdsl/testdata/ACDSL-HTTP-002": null, "acdsl/policy.json": '{"mode": "strict"}' });
  repo.git("switch", "--quiet", "--create", "work");
  await server.refuses(403, /policy forbids/, "scopes/edit", await confirming());
  assert.equal(repo.git("status", "--porcelain"), "");

  repo.write({ "acdsl/rules.acdsl": `# synced from shop\n${SHOP["acdsl/rules.acdsl"]}` });
  await server.refuses(422, /synced from shop/, "scopes/edit", edit);
});

Deno.test("edits are taken back when a later step fails", async () => {
  using repo = new Sandbox({ a: "\ufeffold" });
  const before = snapshot(repo.root);
  const edit = { file: "a", version: versionOf(repo.root, "a"), change: () => "new" };
  await assert.rejects(editFiles(repo.root, [edit], [["absent", "moved"]]), /absent/);
  assert.deepEqual(snapshot(repo.root), before);
});
