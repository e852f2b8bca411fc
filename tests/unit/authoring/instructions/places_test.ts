import {
  folderDescribedBy,
  placesOfStatements,
} from "../../../../src/authoring/instructions/grammar/places.ts";
import { RepositoryFacts } from "../../../../src/authoring/instructions/grammar/repository.ts";
import { FileScope } from "../../../../src/authoring/instructions/grammar/scope.ts";
import { statementsIn } from "../../../../src/authoring/instructions/statements.ts";
import { assert } from "../../../support/assert.ts";

const FILES =
  "a.py a.sh app/a.ts frontend/a.ts mail/templates/a.html src/config/a.ts src/a.test.ts docs/a.py";
const TESTS = String.raw`[._](test|spec)\.\w+$`;

function repositoryOf(files) {
  return new RepositoryFacts({
    root: "/",
    files: files.split(" ").sort().map((path) => ({ path })),
    locate: () => "/absent",
  });
}

/** The anchor of the text's last statement. */
function anchorOf(text, origin = {}, files = FILES) {
  const statements = statementsIn(text.split("\n"));
  const scope = FileScope.of(repositoryOf(files), { anchor: ".*" }, "");
  return placesOfStatements(statements, { scope, ...origin }).get(statements.at(-1).from)?.anchor;
}

Deno.test("text is about the files that its heading or its first words name", () => {
  for (
    const [text, anchor] of [
      ["In `src/config/`, keep values flat.", "^src/config/"],
      ["Files in `src/config/` must be flat.", "^src/config/"],
      ["Python code should be flat.", "\\.py$"],
      ["In Python, keep it flat.", "\\.py$"],
      ["## Python style\n\n### Names\n\n- Short ones", "\\.py$"],
      ["## Frontend state\n\n- Keep it flat", "^frontend/"],
      [
        "## Mail templates\n\nAll live in `mail/templates/`.\n\n### Copy\n\n- Be brief",
        "^mail/templates/",
      ],
      ["## Testing\n\n- Use table cases", TESTS],
    ]
  ) assert.equal(anchorOf(text), anchor, text);
});

Deno.test("what an agent needs before it opens a file, or for other files too, has no place", () => {
  for (
    const text of [
      "In doubt, keep it flat.",
      "Take settings from `src/config/`.",
      "All code must be flat.",
      "## Python\n\n- Format with `ruff format`",
      "## Python\n\n- Use uv",
      "## Python\n\n- Ask before you add a module",
      "## Frontend\n\n- New pages go in their own module",
      "## Frontend\n\n- `src/config/`: the settings",
      "## Frontend\n\n- Never import it elsewhere",
      "## Frontend\n\n- Use hooks\n- This holds for old code too",
      "## Frontend architecture\n\n- Keep it flat",
      "## Frontend\n\n### Adding a page\n\n- Keep it flat",
      "## Frontend and database\n\n- Keep it flat",
      "## App modes\n\n- Keep both working",
      "## Bash\n\n- Quote each variable",
      "## Testing\n\n- Write a test for each fix",
      "## Testing\n\n- Every new route needs a test",
      "## Mail templates\n\nAll live in `mail/templates/`.",
      "## Errors\n\nThe codes are in `src/config/`.\n\n- Wrap each one",
    ]
  ) assert.equal(anchorOf(text), undefined, text);
  assert.equal(anchorOf("## Testing\n\n- Use table cases", {}, "a.rs tests/a.rs"), undefined);
  const monorepo = "apps/api/a.ts packages/backend/a.ts";
  assert.equal(anchorOf("## Backend\n\n- Keep it flat", {}, monorepo), undefined);
});

Deno.test("a file's title counts only if the file is on one topic", () => {
  const title = "Python tools";
  for (const text of [`# ${title}\n\n- Keep it flat`, `# ${title}\n\n## Rules\n\n- Keep it flat`]) {
    assert.equal(anchorOf(text, { title }), undefined);
    assert.equal(anchorOf(text, { title, isOnTopic: true }), "\\.py$");
  }
});

Deno.test("a document describes the folder of code that its title names", () => {
  const folderOf = (path, title, text = "") =>
    folderDescribedBy(path, title, statementsIn(text.split("\n")), repositoryOf(FILES));
  assert.equal(folderOf("src/config/NOTES.md", "Config: the settings"), "src/config/");
  assert.equal(folderOf("src/config/NOTES.md", "House style"), undefined);
  assert.equal(folderOf("src/config/NOTES.md", "Config", "```sh\nmake\n```"), undefined);
  assert.equal(folderOf("docs/NOTES.md", "Docs"), undefined);
  assert.equal(folderOf("app/NOTES.md", "Application security"), undefined);
});
