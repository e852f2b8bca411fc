import { clientsLoading, loadedFiles } from "../../../../src/authoring/instructions/clients.ts";
import { findSources } from "../../../../src/authoring/instructions/find_sources.ts";
import { passagesIn } from "../../../../src/authoring/instructions/passages.ts";
import { RepositoryFacts } from "../../../../src/authoring/instructions/grammar/repository.ts";
import { readInstructions } from "../../../../src/authoring/instructions/read.ts";
import { standsIn } from "../../../../src/authoring/instructions/standing.ts";
import { openWorkTree } from "../../../../src/host/work_tree.ts";
import { assert } from "../../../support/assert.ts";
import { Sandbox } from "../../../support/sandbox.ts";

const front = (...fields) => `---\n${fields.join("\n")}\n---\nBe brief\n`;
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));

/** Each source's anchor, or `false` for one that stays behind. */
function anchors(tree, ...wanted) {
  return Object.fromEntries(
    findSources(tree, wanted).map((source) => [
      source.path,
      readInstructions(source, new RepositoryFacts(tree)).scope?.anchor ?? false,
    ]),
  );
}

Deno.test("each tool's rule files govern what that tool loads them for", async () => {
  const cases = {
    "GEMINI.md": ["", ".*"],
    "api/AGENTS.override.md": ["", "^api/"],
    ".windsurfrules": ["", ".*"],
    ".windsurf/rules/a.md": [front("trigger: always_on"), ".*"],
    ".windsurf/rules/b.md": [front("trigger: glob", "globs: *.py"), "\\.py(/|$)"],
    ".devin/rules/c.md": [front("trigger: model_decision", "globs: *.py"), false],
    ".windsurf/rules/d.md": ["", false],
    "web/.clinerules": ["", "^web/"],
    ".clinerules/a.txt": ["", ".*"],
    ".cline/rules/b.md": [front("paths:", '  - "src/**"'), "^src/"],
    ".clinerules/c.md": [front("paths: []"), false],
    ".kiro/steering/a.md": ["", ".*"],
    ".kiro/steering/b.md": [
      front("inclusion: fileMatch", 'fileMatchPattern: ["a/b/**"]'),
      "^a/b(/|$)",
    ],
    ".kiro/steering/c.md": [front("inclusion: manual"), false],
  };
  const column = (at) =>
    Object.fromEntries(Object.entries(cases).map(([path, row]) => [path, row[at]]));
  using repo = new Sandbox({ ...column(0), ...empty(".clinerules/workflows/a.md", "docs/a.md") });
  const tree = await openWorkTree(repo.root);
  assert.deepEqual(anchors(tree), column(1));
  assert.deepEqual(anchors(tree, "docs/a.md"), { "docs/a.md": ".*" });
  assert.throws(() => findSources(tree, ["docs"]), /holds no instructions/);
});

Deno.test("an import governs what its importers do, to the client's depth and no further", async () => {
  using repo = new Sandbox({
    "CLAUDE.md":
      "See @d/1.md.\n`@no.md` a@no.md @../out.md @link.md @package.json\n```\n@no.md\n```",
    ...Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`d/${n}.md`, `@${n + 1}.md @../CLAUDE.md`])),
    "api/GEMINI.md": "@../shared.md @./own.md",
    "web/CLAUDE.md": "@../shared.md <!-- @../no.md -->",
    "CLAUDE.local.md": "@no.md",
    ...empty("no.md", "../out.md", "package.json", "shared.md", "api/own.md"),
  });
  Deno.symlinkSync("../out.md", repo.path("link.md"));
  const tree = await openWorkTree(repo.root);
  assert.deepEqual(Object.keys(anchors(tree, "CLAUDE.md")), [
    "CLAUDE.md",
    ...[1, 2, 3, 4].map((n) => `d/${n}.md`),
  ]);
  assert.deepEqual(anchors(tree, "api"), {
    "api/GEMINI.md": "^api/",
    "api/own.md": "^api/",
    "shared.md": "^(api|web)/",
  });
  assert.equal(anchors(tree)["no.md"], undefined);
});

Deno.test("a document is a source where a sentence binds the agent to it", async () => {
  const binding = [
    "Follow the rules in @.",
    "Please read [the guide](@#style) before you change anything.",
    "Before writing code, review `@`.",
    "- All code must adhere to\n  [`@`](./@).",
    "You MUST read **@**",
    "The conventions in @ must be followed.",
    "Follow these guides:\n\n- [Style](@)",
  ];
  const loose = [
    "See @ for details.",
    "The following files matter:\n\n- @",
    "Do not follow @, which is out of date.",
    "To cut a release, follow the steps in @.",
    "If you like, read @ first.",
    "Follow the style of the code. More is in @.",
    "Follow https://example.com/@",
    "Update @ before you finish.",
  ];
  const all = [...binding, ...loose];
  using repo = new Sandbox({
    "api/AGENTS.md": all.map((text, at) => text.replaceAll("@", `docs/${at}.md`)).join("\n\n#\n"),
    ...empty(...all.map((_, at) => `docs/${at}.md`)),
  });
  const tree = await openWorkTree(repo.root);
  const followed = findSources(tree, []).filter(({ followedFrom }) => followedFrom);
  assert.deepEqual(followed.map(({ path }) => all[parseInt(path.slice(5))]), binding);
  assert.equal(anchors(tree)["docs/0.md"], "^api/");
  assert.deepEqual(clientsLoading(tree, "docs/0.md"), []);
  assert.equal(findSources(tree, ["docs/0.md"])[0].followedFrom, undefined);
});

Deno.test("a file is loaded through links and imports, and within Codex's cut", async () => {
  using repo = new Sandbox({
    "AGENTS.md": `@style.md\n${"x".repeat(32_750)}`,
    "api/AGENTS.md": "Kept, and cut off",
    "web/AGENTS.override.md": "Ours",
    ".claude/rules/a.md": front("paths: src/**"),
    "style.md": "Ours",
    "web/AGENTS.md": "Ours",
  });
  Deno.symlinkSync("AGENTS.md", repo.path("CLAUDE.md"));
  const tree = await openWorkTree(repo.root);
  const loading = (path) =>
    clientsLoading(tree, path).map(({ client, always }) => client + (always ? "" : "?")).join(" ");
  assert.match(loading("AGENTS.md"), /^claude codex copilot opencode cursor/);
  assert.equal(loading("CLAUDE.md"), loading("AGENTS.md"));
  assert.equal(loading("style.md"), "claude copilot");
  assert.equal(loading(".claude/rules/a.md"), "claude? copilot?");
  assert.match(loading("web/AGENTS.md"), /^copilot\? opencode\?/);
  const cut = loadedFiles(tree).find((file) => file.client === "codex" && file.folder === "api/");
  assert.equal(cut.text, "Kept, an");
});

Deno.test("a why stands while its words do, however they are laid out", () => {
  const text = `# API\n\n## 2. Errors\n\nWhen a call **fails**, do this:\n\n1. Wrap the
   error <!-- really -->\n2. Log it\n\n## Names\n\n- [x] Never use tabs. Keep \`a_b\` short.\n
| Rule | Reason |\n|-|-|\n| Use short names for locals. | They read well |\n\n<!-- Be brief -->\n`;
  const whys = passagesIn(text.split("\n"), true).flatMap(({ why }) => why ?? []);
  assert.equal(whys.length, 3);
  const stands = standsIn(text);
  for (const why of [...whys, "Names: Keep `a_b` short."]) assert.ok(stands(why), why);
  for (const why of ["Use tabs", "Never use", "Names: Never use spaces", "Be brief", "…"]) {
    assert.ok(!stands(why), why);
  }
});
