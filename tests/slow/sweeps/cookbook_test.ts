import { Agent, citedRules } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { config, PROJECT, Sandbox } from "../../support/sandbox.ts";

const PAGE = Deno.readTextFileSync(`${PROJECT}/docs/reference/cookbook.md`);
const RECIPES = [...PAGE.matchAll(/^(\/\/acdsl:(\S+) .*)\n# refuses +(.*)\n# passes +(.*)$/gm)];
const SUCCESS = { tool_name: "Bash", tool_response: { interrupted: false } };

/** The rules that refuse a step of the turn, or its end. No command is run. */
async function refusing(line, turn) {
  using repo = new Sandbox().commit({ ...config([line]), "package.json": "{}", "web/a": "" });
  const agent = new Agent(repo);
  await agent.prompt("Go on");
  for (const step of turn.split(" → ")) {
    const [, command, path, text] = /^\$ (.*)|^(\S+): (.*)/.exec(step);
    const { block } = await (command ? agent.shell(command) : agent.mayWrite(path, `${text}\n`));
    if (block) return citedRules(block);
    if (path) repo.write({ [path]: `${text}\n` });
    else await agent.send("PostToolUse", { ...SUCCESS, tool_input: { command } });
  }
  return citedRules((await agent.stop()).block);
}

Deno.test("each line of the cookbook has its two turns", () => {
  assert.equal(RECIPES.length, PAGE.match(/^\/\/acdsl:/gm).length);
});

for (const [, line, id, refused, passed] of RECIPES) {
  Deno.test(`the cookbook's ${id} refuses one turn, and passes the other`, async () => {
    const answers = await Promise.all([refused, passed].map((turn) => refusing(line, turn)));
    assert.deepEqual(answers, [[id], []]);
  });
}
