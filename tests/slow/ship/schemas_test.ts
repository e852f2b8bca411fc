import { parse } from "yaml";
import { listFiles } from "../../../src/host/files.ts";
import { assert } from "../../support/assert.ts";
import { expectRun, PROJECT, Sandbox } from "../../support/sandbox.ts";
import { faults } from "../../support/schemas.ts";

Deno.test("this repository's files, and those that `init` writes, validate", async () => {
  using repo = new Sandbox({ "a.ts": "", "a.py": "", "a.sh": "" });
  expectRun(await repo.acdsl("init"), 0);
  expectRun(await repo.acdsl("brief", "init"), 0);
  const checked = [PROJECT, repo.root].flatMap((root) =>
    listFiles(`${root}/acdsl`, () => false).flatMap((file) => {
      const name = /^(registry|policy|briefs|guard|evalgen)\.(json|ya?ml)$/.exec(file)?.[1];
      if (!name) return [];
      assert.equal(faults(name, parse(Deno.readTextFileSync(`${root}/acdsl/${file}`))), "", file);
      return name;
    })
  );
  assert.ok(checked.includes("registry") && checked.includes("briefs"));
});
