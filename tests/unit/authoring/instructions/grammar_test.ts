import { compileStatement } from "../../../../src/authoring/instructions/grammar/compile.ts";
import { RepositoryFacts } from "../../../../src/authoring/instructions/grammar/repository.ts";
import { FileScope } from "../../../../src/authoring/instructions/grammar/scope.ts";
import { statementsIn } from "../../../../src/authoring/instructions/statements.ts";
import { scopeOf as scopeOfGlobs } from "../../../../src/authoring/instructions/to_anchor.ts";
import { assert } from "../../../support/assert.ts";

const PYTHON =
  "pyproject.toml uv.lock app/a.py app/gen/a.py app/model/a.py app/web/a.py app/migrations/1.py tests/test_a.py";
const SCRIPT =
  "package.json pnpm-lock.yaml CHANGELOG.md .changeset/README.md docs/api.md src/api.ts src/config/a.ts src/components/a.tsx src/a.test.ts";
const GO = "go.mod a.go a_test.go";
const RUST = "Cargo.toml src/lib.rs";

function scopeOf(files, folder = "") {
  const tree = {
    root: "/",
    files: files.split(" ").sort().map((path) => ({ path })),
    locate: () => "/absent",
  };
  return FileScope.of(new RepositoryFacts(tree), { anchor: ".*" }, folder);
}

function gatesOf(files, text, folder, source) {
  return statementsIn(text.split("\n")).flatMap((one) =>
    compileStatement(one, scopeOf(files, folder), source)
  )
    .map(({ verifier, fields }) =>
      [
        verifier,
        ...Object.entries(fields).flatMap(([key, value]) => value ? `${key}=${value}` : []),
      ].join(" ")
    );
}

/** Each row is a text, and then for each of its gates some of that gate's words. */
function assertCompiled(files, rows) {
  for (const [text, ...expected] of rows) {
    const gates = gatesOf(files, text);
    assert.equal(gates.length, expected.length, `${text}: ${gates.join(" | ")}`);
    gates.forEach((gate, at) => assert.ok(gate.includes(expected[at]), `${text}: ${gate}`));
  }
}

Deno.test("a prohibition of code is held to its languages and its place", () => {
  assertCompiled(PYTHON, [
    ["Never use `print()` for logging.", "anchor=\\.py$ pattern=(^|[^\\w.$])print\\( in=code"],
    ["Use `pathlib.Path` instead of `os.path`.", "pattern=\\bos\\.path\\b"],
    ["`datetime.utcnow()` is banned - use `datetime.now(UTC)`.", "pattern=\\bdatetime\\.utcnow\\("],
    ["Never call `time.sleep` in tests.", "\\btest_[^/]*)\\.py$"],
    ["Never use `assert` outside tests.", "anchor-not=\\b(tests?"],
    ["No `# type: ignore` comments.", "in=comments"],
    ["## Don't\n\n- Catch `Exception`\n- Guess", "except Exception"],
    ["| Don't | Do |\n|-|-|\n| `os.system` | `subprocess.run` |", "os\\.system"],
  ]);
  assertCompiled(SCRIPT, [
    ["Strict TypeScript: no `any`, no `@ts-ignore`.", "any", "@ts-ignore"],
    ["Named exports only, no default exports.", "export default"],
    ["No console.log in production code.", "anchor-not=[._](test|spec)"],
    ["Use `next/image` instead of `<img>`.", "anchor=\\.tsx$ pattern=<img"],
    ["Never access `process.env` outside `src/config/`.", "anchor-not=^src/config/"],
    ["Components must not call `fetch` directly.", "anchor=\\bcomponents/"],
    ["## Components\n\n- Never use `useStore`", "anchor=\\bcomponents/"],
    ["Prefer `unknown` over `any`.", "severity=warning"],
    ["❌ `dangerouslySetInnerHTML`", "dangerouslySetInnerHTML"],
  ]);
  assertCompiled(RUST, [["Avoid `unwrap()`.", "\\.unwrap\\("], [
    "Never use `#[allow(...)]`.",
    "allow\\s*\\(",
  ]]);
});

Deno.test("imports and dependencies", () => {
  assertCompiled(PYTHON, [
    ["Use `httpx`, not `requests`.", "module=requests", "forbid-dependency name=requests"],
    [
      "Code in `app/model/` must never import from `app/web/`.",
      "anchor=^app/model/.*\\.py$ module=app/web/",
    ],
    ["`app.model` must not import `app.web`.", "anchor=^app/model/.*\\.py$ module=app/web/"],
  ]);
  assertCompiled(SCRIPT, [
    ["Never import `expect` from `vitest`.", "module=vitest names=expect"],
    [
      'Write `import map from "lodash/map"` instead of `import { map } from "lodash"`.',
      "allow=lodash/*",
    ],
    ["Do not add new dependencies.", "forbid-dependency"],
    ["Pin exact versions in `package.json`.", "pin-dependencies"],
  ]);
});

Deno.test("commands", () => {
  assertCompiled(SCRIPT, [
    ["Package manager: pnpm (not npm/yarn)", "command=npm, yarn"],
    ["Always use pnpm.", "command=npm install, npm ci, yarn install"],
    ["Never run `npm run dev`, the user already has it running.", "command=npm run dev"],
    ["NEVER run:\n\n- `git stash`\n- `git add -A` - it takes too much", "git stash", "git add -A"],
    ["Never run bare `pnpm test`; use `pnpm test <file>`.", "without=*"],
    ["Never pass `--no-verify` to `git commit`.", "command=git commit --no-verify"],
    ["Never force-push.", "git push --force"],
    ["```sh\npnpm vitest --run # always pass --run\n```", "command=pnpm vitest args=--run"],
  ]);
  assertCompiled(PYTHON, [[
    "Don't run `python` directly, use `uv run python`.",
    "command=python unless=^uv\\b",
  ]]);
  assertCompiled(GO, [["Always run tests with `-race`.", "command=go test args=-race"]]);
  assert.match(gatesOf(SCRIPT, "Never use npm.", "src/")[0], / in=\^src\/$/);
});

Deno.test("duties", () => {
  assertCompiled(SCRIPT, [
    [
      "Always run `pnpm lint` and `pnpm typecheck` before committing.",
      "command=pnpm lint, pnpm typecheck before=commit",
    ],
    ["Run the linter (`pnpm lint`) when you're done.", "command=pnpm lint"],
    ["`pnpm lint` must pass before you open a PR.", "before=pr"],
    [
      "## Before pushing\n\n```sh\npnpm lint\nbrew install jq\n```",
      "command=pnpm lint before=push",
    ],
    ["When you change `src/api.ts`, run `pnpm gen`.", "anchor=^src/api\\.ts$ command=pnpm gen"],
    ["Whenever `src/api.ts` changes, `docs/api.md` must be updated too.", "with=^docs/api\\.md$"],
    ["Every PR must update `CHANGELOG.md`.", "with=^CHANGELOG\\.md$"],
    ["Every change needs a changeset.", "with=^\\.changeset/"],
  ]);
});

Deno.test("paths, sizes and names", () => {
  assertCompiled(PYTHON, [
    ["`app/gen/` is generated. Do not edit it.", "read-only anchor=^app/gen/"],
    [
      "Never edit generated files (`app/gen/`, `*.pb.py`).",
      "read-only anchor=^app/gen/|\\.pb\\.py$",
    ],
    ["Never modify existing migrations.", "anchor=^app/migrations/ only=existing"],
    ["Don't add files to `app/web/`.", "forbid-file anchor=^app/web/ only=new"],
    ["Never commit `.env` files.", "command=git add .env"],
    ["Tests go in `tests/`.", "belongs-in"],
    ["Max line length: 88", "pattern=^.{89}"],
    [
      "Keep files under 500 lines, and functions under 40 lines.",
      "max-lines anchor=\\.py$ max=500",
      "max=40",
    ],
    [
      "Use `snake_case` for functions and variables, `PascalCase` for classes.",
      "kind=function name=snake_case",
      "kind=class",
    ],
  ]);
});

Deno.test("commits, branches and pull requests", () => {
  assertCompiled(SCRIPT, [
    [
      "Commit messages and PR titles follow Conventional Commits.",
      "commit-message require",
      "pr-title require",
    ],
    ["Commit messages must start with `feat:` or `fix:`.", "require=^(feat|fix)"],
    [
      "## Commits\n\n- Keep the subject line under 72 characters\n- No emojis",
      "max-subject=72",
      "forbid=[\\x{1F300}",
    ],
    ["Do not add `Co-Authored-By` lines.", "forbid=(?i)co-authored-by:"],
    ["Always sign off commits.", "signed-off-by"],
    ["Work on a branch; never push to `main` or `develop`.", "forbid=^(main|develop)$ only=push"],
    ["Branch names:\n\n- `feat/<name>`\n- `fix/<name>`", "require=^(feat|fix)/."],
  ]);
});

Deno.test("what code must have", () => {
  assertCompiled(PYTHON, [
    ["Imports go at the top of the file.", "inside=function"],
    ["Every Python file must start with `from __future__ import annotations`.", "require-phrase"],
  ]);
  assertCompiled(RUST, [
    ["Each `unsafe` block needs a SAFETY comment.", "unless-above"],
    ["Never call `.expect()` outside tests.", "not-inside=test"],
  ]);
});

Deno.test("a gate is aimed at the right one of a statement's paths", () => {
  assertCompiled(SCRIPT, [
    ["Edit only `src/api.ts`. The others are generated: never touch them."],
    ["`docs/api.md` is generated from `src/api.ts`. Don't edit it.", "anchor=^docs/api"],
    ["Use the helper in `src/api.ts`, never `fetch` directly.", "anchor-not=^src/api\\.ts$"],
  ]);
});

Deno.test("a hedge, an exception, an example, a condition or a description is no gate", () => {
  assertCompiled(
    SCRIPT,
    [
      "Avoid `any` where possible.",
      "Try not to use `console.log`.",
      "Never use `any` unless there is no alternative.",
      "Do not use `fetch`. The exception is `src/api.ts`.",
      "- Never use `any`\n  - Tests are exempt",
      "Don't use `useEffect` for data fetching.",
      "Do not use `eval` on user input.",
      "Don't call `setState` in a loop.",
      "Use descriptive names, e.g. `userCount` instead of `numUsers`.",
      "Don't forget to run `pnpm build`.",
      "No need to run `pnpm build`.",
      "The pre-commit hook runs `pnpm lint` before each commit.",
      "Run `pnpm build` before running tests.",
      "Run `pnpm dev` after making changes.",
      "Never run `git push` without asking.",
      "Never run `pnpm db:reset` against production.",
      "Do not edit `package.json` to add dependencies; use `pnpm add`.",
      "Use `npm run dev` for development, not `npm run build`.",
      "Never remove `console.log` calls.",
      "Never put business logic in `src/components/`.",
      "Views call hooks and never call `fetch`.",
      "## Controllers\n\n- Never call `fetch`",
      "## Anti-patterns\n\n- Using `any` instead of `unknown`",
      "## When releasing\n\n- Never run `npm publish`",
      "Never call `api.save` and ignore the result.",
      "No global `fetch`: use the one from undici.",
      "Keep functions short (around 50 lines).",
      "Keep files in the admin under 100 lines.",
      "Always check errors with `require` (not `assert`).",
      "**Reply schemas** (from the vendor):\n\n- Use `.nullable()` instead of `.optional()`",
      "Never force-push to shared branches.",
      "This repo does not use Conventional Commits.",
      "```ts\n// Never use `eval`\n```",
    ].map((text) => [text]),
  );
});

Deno.test("the folder that a module is not to be imported from does the importing", () => {
  const gate = "forbid-import anchor=^src/components/.*\\.[cm]?tsx?$ module=src/config/";
  assertCompiled(SCRIPT, [
    ["Never import `src/config/` from `src/components/`.", gate],
    ["Don't import `src/config` into `src/components`.", gate],
    ["Never import `src/config/` from `src/components/` when a prop would do."],
    ["Never import `src/config/a.ts` from `src/config/`."],
    ["Never import `load` from `src/config/`.", "module=src/config/ names=load"],
  ]);
});

Deno.test("a text that would stall a pattern is answered", () => {
  for (
    const part of [
      "never use `a`, ",
      "(",
      "run and ",
      "not a ",
      "in `a/` ",
      "snake_case for files and ",
    ]
  ) {
    assert.ok(Array.isArray(gatesOf(SCRIPT, `Never ${part.repeat(20_000)}`)));
  }
});

Deno.test("a gate reaches no further than its sentence means", () => {
  const ban = "Do not import `axios` here.";
  assert.match(gatesOf(SCRIPT, ban, "", "src/config/NOTES.md")[0], /anchor=\^src\/config\//);
  assert.match(gatesOf(SCRIPT, ban, "", ".claude/CLAUDE.md")[0], /anchor=\\\./);
  const commits = "Use conventional commits.";
  assert.equal(gatesOf(SCRIPT, commits).length, 1);
  assert.deepEqual(gatesOf(SCRIPT, commits, "src/"), []);
  assertCompiled(SCRIPT, [['Never "just now".'], [
    'Never run "just clean".',
    "command=just clean",
  ]]);
  assert.ok(!gatesOf(SCRIPT, "Never import `getDatabase`.").join().includes("module="));
});

Deno.test("a duty is what the sentence asks for, and is due when it says", () => {
  assertCompiled(`${SCRIPT} templates/a.yml`, [
    ["Run pre-commit hooks before making PRs."],
    ["Run npm test before making PRs.", "command=npm test before=pr"],
    ["## Before committing\n\n- Do NOT run `npx eslint` directly."],
    ["Run `make docs` after template changes.", "require-run anchor=\\btemplates/ "],
    ["Run `make tests` after updating snapshots."],
    ["Run `make docs` after changing `src/absent/`."],
    ["CI runs on every PR (`pnpm check`)."],
    ["It is left out so that CI's `pnpm test` is quick. Run it when touching `src/config/`."],
  ]);
});

Deno.test("a gate on commits needs a sentence on all of them", () => {
  assertCompiled(SCRIPT, [
    ["Rewritten commits must use `Co-authored-by` trailers."],
    ["All commits must have a `Signed-off-by` trailer.", "require=(?i)^signed-off-by:"],
    ["## Commits\n\nDo not write references as `openai/example#1`."],
    ["## Commits\n\nUse `<type>: <subject>`, with a subject of at most 50 characters."],
    ["Disclose AI use in the PR; never add a model as co-author.", "commit-message"],
  ]);
});

Deno.test("a ban is on the code that is named, and on no example or namesake", () => {
  assertCompiled(SCRIPT, [
    [
      'Never use `page.waitFor("idle")`.',
      `pattern=\\bpage\\.waitFor\\(\\s*["']idle["'] in=code, s`,
    ],
    ["Avoid `void asyncFn()`."],
    ["Use `test_returns_nothing`, never `test_return`."],
    ["Don't use `dark:`."],
    ["Use `session: Session` (not `browser: Browser`)."],
    ["Inset text with `Padding`, never `Margin`."],
    ["Run an e2e test with `pnpm e2e` (avoid `npx`)."],
    ["## Naming\n\n- ❌ `userProfile`"],
    ["The child process gets a clean copy of the environment: no `NODE_OPTIONS`."],
    ["`--source`: Use local source (only needed with installed `wt`, not with `pnpm start`)"],
    ["Never use arbitrary values like `gap: 10px`."],
    ["Write `Run on an email`, never `Read an email`."],
    ["Never add `addTimezone` to errors."],
    ["Everything else should use npm, not yarn."],
    ["Don't use `Promise.then()`.", "pattern=\\.then\\("],
    ["Never use `String.substr()` or `Array.from()`.", "pattern=\\.substr\\(|\\bArray\\.from"],
    ["Never introduce a new `catch (Throwable)`.", "Throwable\\b in=code"],
  ]);
  assertCompiled(`${SCRIPT} src/components/button/a.tsx`, [
    ["## Button (`src/components/button/`)\n\nNever use `<button>`.", "anchor=\\.tsx$ "],
  ]);
  const scripts = Array.from({ length: 30 }, (_, at) => `src/${at}.ts`).join(" ");
  assertCompiled(`${scripts} tools/a.py`, [["Never use relative imports.", "tsx?$"]]);
});

Deno.test("a file's globs keep their meaning in its gates", () => {
  const files = "README.md a.ts b.tsx lib/a.ts src/a.ts src/a.test.ts test/a.ts test/a.json";
  for (
    const [globs, governed] of [
      ["**/*.ts **/*.tsx", "a.ts b.tsx lib/a.ts src/a.test.ts src/a.ts test/a.ts"],
      ["**/*.test.ts test/**", "src/a.test.ts test/a.ts"],
      ["test/** **/*.test.ts", "src/a.test.ts test/a.ts"],
      ["lib/** **/*.md", "lib/a.ts"],
    ]
  ) {
    for (const dialect of ["gitignore", "rooted"]) {
      const anchored = scopeOfGlobs(globs.split(" "), dialect);
      const { anchor } = FileScope.of(scopeOf(files).repository, anchored, "").code().fields;
      const found = files.split(" ").filter((path) => new RegExp(anchor).test(path)).sort();
      assert.equal(found.join(" "), governed, `${dialect} ${globs}: ${anchor}`);
    }
  }
});
