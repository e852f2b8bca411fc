import { assert } from "../../support/assert.ts";
import { BUNDLE, config, expectRun, rule, Sandbox } from "../../support/sandbox.ts";
import { withoutRe2Wasm } from "../../support/without_re2_wasm.ts";

Deno.test("re2-wasm matches anchors over a large universe, and a warm check never loads it", async () => {
  // The literal text of these anchors decides no path in src/.
  const anchors = ["^src/\\d+[3-7]\\.c$", "^src/\\D+$"];
  const rules = anchors.map((anchor, at) =>
    rule(`A-${at}`, "forbid-phrase", { anchor, pattern: "TODO" })
  );
  using repo = new Sandbox({
    ...config(rules),
    ...Object.fromEntries(Array.from({ length: 10_100 }, (_, at) => [`src/${at}.c`, ""])),
    "src/77.c": "TODO\n",
    "src/é😀.c": "TODO\n",
  });
  const checked = async () => (await repo.findings()).sort();
  assert.deepEqual(await checked(), ["src/77.c:1 A-0", "src/é😀.c:1 A-1"]);

  repo.program = withoutRe2Wasm(`${repo.base}/bundle`, 'throw new Error("re2-wasm was loaded");');
  assert.deepEqual(await checked(), ["src/77.c:1 A-0", "src/é😀.c:1 A-1"]);
  repo.write({ "src/0.c": null, "src/77.c": "", "src/03.c": "TODO\n", "src/98.c": "TODO\n" });
  assert.deepEqual(await checked(), ["src/03.c:1 A-0", "src/é😀.c:1 A-1"]);
  expectRun(await repo.acdsl("check", "--no-cache"), 2, /re2-wasm was loaded/);
});

Deno.test("the bundle has re2-wasm's licence, and RE2's notice, conditions and disclaimer", () => {
  const text = Deno.readTextFileSync(`${BUNDLE}/THIRD-PARTY-LICENSES.txt`);
  assert.match(text, /^re2-wasm .*Apache/m);
  assert.match(text, /The RE2 Authors[^=]*in binary form[^=]*Google Inc[^=]*SUCH DAMAGE/);
});
