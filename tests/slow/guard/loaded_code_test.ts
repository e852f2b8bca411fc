import { assert } from "../../support/assert.ts";
import { config, expectRun, jsonLines, rule, Sandbox } from "../../support/sandbox.ts";

Deno.test("trust lapses with the code that a verifier loads, but not with what it checks", async () => {
  const manifest = (lint, version) => JSON.stringify({ version, scripts: { lint } });
  using repo = new Sandbox().commit({
    ...config([rule("A-1", "lint", { anchor: "^src/" })], {
      lint: { argv: ["npm", "run", "lint"] },
    }),
    "package.json": manifest("sh tools/a.sh", 1),
    "tools/a.sh": ". tools/b.sh\n",
    "tools/b.sh": "node tools/c.js\n",
    "tools/c.js": 'import "../src/a.js";\n',
    "src/a.js": "",
  });
  const changed = async () => jsonLines((await repo.acdsl("status", "--json")).stdout)[0].changed;
  expectRun(await repo.acdsl("trust"), 0, /tools\/b\.sh/);
  repo.write({ "src/a.js": "1;\n", "package.json": manifest("sh tools/a.sh", 2) });
  assert.deepEqual(await changed() ?? [], []);
  repo.write({ "tools/c.js": "", "package.json": manifest("true", 2) });
  assert.deepEqual(await changed(), ["package.json", "tools/c.js"]);
});
