import { keyRows } from "../../../dist/manual/keys.ts";
import { cell } from "../../../dist/manual/markdown.ts";
import { withSections } from "../../../dist/manual/sections.ts";
import { parseRule } from "../../../src/config/grammar.ts";
import { NO_PLAN } from "../../../src/config/plan.ts";
import { bindPlan } from "../../../src/engine/plan/bind.ts";
import { BUILTINS } from "../../../src/rules/verifiers/builtins.ts";
import { assert } from "../../support/assert.ts";
import { read } from "../../support/schemas.ts";

Deno.test("the manual has one sample line for each built-in verifier, and each loads", () => {
  const rules = [...read("docs/reference/verifiers.md").matchAll(/^\/\/acdsl:(.*)/gm)]
    .map(([, body], line) => parseRule(body, { file: "verifiers.md", line }));
  const verifiers = new Map(BUILTINS.map((verifier) => [verifier.name, verifier]));
  assert.deepEqual(rules.map(({ verifier }) => verifier).sort(), [...verifiers.keys()].sort());
  assert.deepEqual(bindPlan({ ...NO_PLAN, rules }, verifiers).problems, []);
});

Deno.test("a section is made anew, and the text around it stays", async () => {
  const page = (body) =>
    `Before\n\n<!-- generated: limits -->\n${body}<!-- /generated -->\nAfter\n`;
  const made = await withSections(page("stale\n"));
  assert.match(made, /^Before\n[^]*\| A brief +\| 4 MiB[^]*\nAfter\n$/);
  assert.equal(made, await withSections(page("")));
});

Deno.test("a section that is unknown or unclosed is an error, and swallows no text", async () => {
  const closed = "<!-- generated: limits -->\n<!-- /generated -->\n";
  for (
    const page of [closed.replace("limits", "limts"), `<!-- generated: limits -->\nText\n${closed}`]
  ) {
    await assert.rejects(withSections(page), /Unknown or unclosed/);
  }
});

Deno.test("a help text is escaped for a table, and its code spans stay as they are", () => {
  assert.equal(cell("* or | as in `a*|b`"), "\\* or \\| as in `a*\\|b`");
});

Deno.test("a table of keys names nested ones, and a key with no description is an error", () => {
  const role = { properties: { gates: { default: ["a", "b"], description: "Which" } } };
  const properties = { mode: { description: "How" }, roles: { additionalProperties: role } };
  assert.deepEqual(keyRows({ properties, required: ["mode"] }, ""), [
    ["`mode`", "required", "How"],
    ["`roles.NAME.gates`", '`["a", "b"]`', "Which"],
  ]);
  assert.throws(() => keyRows({ properties: { extra: {} } }, ""), /extra has no description/);
});
