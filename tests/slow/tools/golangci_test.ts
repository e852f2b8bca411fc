// `lint-tags` and `golangci`, held to what the real golangci-lint does.

import { GolangciConfig } from "../../../src/rules/verifiers/conventions/golangci_config.ts";
import { assert } from "../../support/assert.ts";
import {
  config,
  expectRun,
  installed,
  jsonLines,
  PROJECT,
  rule,
  Sandbox,
} from "../../support/sandbox.ts";

const withTool = { ignore: !installed("golangci-lint") };

function goProject(files) {
  const repo = new Sandbox({ "go.mod": "module example.com/m\n\ngo 1.22\n", ...files });
  Object.assign(repo.env, { GOCACHE: `${PROJECT}/dist/out/test-cache/go`, GOTOOLCHAIN: "local" });
  return repo;
}

/** Writes the config, and returns it as `lint-tags` reads it. */
function configure(repo, fields) {
  const text = JSON.stringify({ version: "2", ...fields });
  repo.write({ ".golangci.json": text });
  return new GolangciConfig(".golangci.json", text);
}

const RULES = config([
  rule("LINT-1", "golangci", { anchor: "\\.go$" }),
  rule("TAGS-1", "lint-tags", { anchor: "\\.md$" }),
]);

Deno.test("lint-tags knows which linters a config runs", withTool, async () => {
  using repo = goProject();
  for (const preset of [undefined, "standard", "fast", "all", "none"]) {
    const ours = configure(repo, {
      linters: { default: preset, enable: ["gosec", "lll"], disable: ["unused", "lll"] },
      formatters: { enable: ["gofmt"] },
    });
    for (const kind of ["linters", "formatters"]) {
      const { Enabled, Disabled } = JSON.parse(
        (await repo.run("golangci-lint", [kind, "--json"])).stdout,
      );
      const wrong = [
        ...Enabled.filter(({ name }) => !ours.runs(name)),
        ...(Disabled ?? []).filter(({ name }) => ours.runs(name)),
      ];
      assert.deepEqual(wrong.map(({ name }) => name), [], `${kind} of ${preset}`);
    }
  }
});

/** The lines of the tool's debug log that list each linter's checks: those it has, and those it runs. */
const LISTS = {
  govet: ["All available analyzers", "Enabled by config analyzers"],
  revive: ["All available rules", "Enabled by config rules"],
  staticcheck: ["All available checks", "Enabled by config checks"],
  gocritic: ["Final not used checks", "Final used checks"],
};

const SETTINGS = [{}, {
  govet: { enable: ["shadow"], disable: ["printf"] },
  revive: { rules: [{ name: "atomic" }, { name: "range", disabled: true }] },
  staticcheck: { checks: ["all", "-ST1003", "-ST1005", "-S*", "-SA1*"] },
  gocritic: { "enabled-checks": ["hugeParam"], "disabled-checks": ["elseif"] },
}, {
  govet: { "enable-all": true, disable: ["fieldalignment"] },
  revive: { "enable-default-rules": true, rules: [{ name: "atomic" }] },
  staticcheck: { checks: ["-ST1003", "SA*"] },
  gocritic: { "enabled-tags": ["performance", "diagnostic"], "disabled-tags": ["experimental"] },
}, {
  govet: { "disable-all": true, enable: ["nilness"] },
  revive: { "enable-all-rules": true, rules: [{ name: "var-naming", disabled: true }] },
  staticcheck: { checks: [] },
  gocritic: { "enable-all": true, "disabled-tags": ["style"] },
}, {
  gocritic: { "disable-all": true, "enabled-tags": ["opinionated"], "enabled-checks": ["elseif"] },
}];

Deno.test("lint-tags knows which checks a config runs", withTool, async () => {
  using repo = goProject({ "a.go": "package a\n" });
  const enable = Object.keys(LISTS);
  for (const settings of SETTINGS) {
    // Since Go 1.22 the tool drops one of govet's checks, which has become needless.
    const ours = configure(repo, {
      run: { go: "1.21" },
      linters: { default: "none", enable, settings },
    });
    const { stderr } = await repo.run("golangci-lint", ["run", "--allow-parallel-runners"], {
      env: { GL_DEBUG: enable.join() },
    });
    for (const [linter, titles] of Object.entries(LISTS)) {
      const [known, running] = titles.map((title) => {
        const list = new RegExp(`\\[${linter}\\] ${title} \\(\\d+\\): ([^".]*)`).exec(stderr);
        assert.ok(list, `${title}: ${stderr}`);
        return list[1].match(/[\w-]+/g) ?? [];
      });
      const wrong = [...known, ...running]
        .filter((check) => ours.runsCheck(linter, check) !== running.includes(check));
      assert.deepEqual(wrong, [], `${linter}: ${JSON.stringify(settings[linter])}`);
    }
  }
});

const HOUSE_STYLE = `package a

import "errors"

type Padded struct {
	A bool
	B int64
	C bool
}

var ErrBad = errors.New("Bad thing.")

func init() {}

func UserId(a, b bool) {
	if a {
		println(1)
	} else {
		if b {
			println(2)
		}
	}
}
`;

Deno.test("a claim holds just when its check draws a finding", withTool, async () => {
  const claims = {
    "staticcheck ST1003": /\bST1003/,
    "staticcheck ST1005": /\bST1005/,
    "revive/var-naming": /\bvar-naming/,
    "govet/fieldalignment": /\bfieldalignment/,
    "gochecknoinits": /\(gochecknoinits\)/,
    "gocritic/elseif": /\belseif/,
  };
  const names = Object.keys(claims);
  const guide = names.map((name) => `* Covered by \`${name}\``).join("\n");
  using repo = goProject({ ...RULES, "a.go": HOUSE_STYLE, "go.md": guide });
  const found = async (enable, settings) => {
    configure(repo, { linters: { enable: ["revive", "gocritic", ...enable], settings } });
    const findings = jsonLines((await repo.acdsl("check", "-json")).stdout);
    const drawn = names.filter((name) =>
      findings.some(({ id, message }) => id === "LINT-1" && claims[name].test(message))
    );
    const held = names.filter((_, at) =>
      !findings.some(({ id, line }) => id === "TAGS-1" && line === at + 1)
    );
    assert.deepEqual(held, drawn);
    return drawn;
  };

  const on = { staticcheck: { checks: ["all"] }, govet: { enable: ["fieldalignment"] } };
  assert.deepEqual(await found(["gochecknoinits"], on), names);
  const off = {
    staticcheck: { checks: ["all", "-ST1003", "-ST1005"] },
    revive: { rules: [{ name: "range" }] },
    gocritic: { "disabled-checks": ["elseif"] },
  };
  assert.deepEqual(await found([], off), []);
});

Deno.test(
  "both read the config that the tool would, and its caps and outputs do no harm",
  withTool,
  async () => {
    using repo = goProject({
      ...RULES,
      "a/a.go": "package a\n\nfunc init() {}\nfunc init() {}\n",
      "b/b.go": "package b\n\nfunc init() {}\n",
      "go.md": "* Covered by `gochecknoinits`\n* Covered by `lll`",
      ".golangci.yml": 'version: "2"\nlinters:\n  enable: [lll]\n',
      ".golangci.toml": `version = "2"
      linters = { default = "none", enable = ["gochecknoinits"] }
      issues = { max-same-issues = 1, max-issues-per-linter = 1 }
      output.formats.text.path = "stdout"`,
    });
    expectRun(await repo.run("golangci-lint", ["config", "path"]), 0, /\.golangci\.toml/);
    assert.deepEqual(await repo.findings(), [
      "a/a.go:3 LINT-1",
      "a/a.go:4 LINT-1",
      "b/b.go:3 LINT-1",
      "go.md:2 TAGS-1",
    ]);
    repo.write({ ".golangci.toml": "\nversion =" });
    expectRun(await repo.acdsl("check", "-rule", "TAGS-1"), 2, /\.golangci\.toml:2: .*TOML/);
  },
);
