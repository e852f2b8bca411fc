// The verifiers of the texts that go with a change. Each loads its reader when a call wakes it.

import type { Call } from "../../../core/call.ts";
import { AcdslError } from "../../../core/error.ts";
import type { Hit } from "../../../core/finding.ts";
import type { GitText } from "../../../core/git_text.ts";
import { COMMANDS_FIXTURE } from "../../../core/layout.ts";
import type { RuleLine } from "../../../core/rule_line.ts";
import { singleQuoted } from "../../../core/shell_word.ts";
import { splitLines } from "../../../core/text.ts";
import type { Conduct, Param, Verifier, Waking } from "../../../core/verifier.ts";
import { commandLines } from "../../../syntax/shell/command_lines.ts";
import type { TextInCall } from "./words.ts";

interface TextVerifier extends Pick<Verifier, "description" | "example" | "params" | "validate"> {
  name: GitText["kind"];
  commands: Waking["commands"];
  read(call: Call, params: RuleLine["params"]): Promise<AsyncIterable<TextInCall>>;
  /** A fixture file holds one text, or one on each line. */
  fixture: "file" | "line";
  /** A command that would use this text, which is quoted. */
  using(word: string): string;
}

const FORBID: Param = { kind: "regex", optional: true, description: "it must not match this" };
const REQUIRE: Param = { kind: "regex", optional: true, description: "it must match this" };
const MAX_LENGTH: Param = { kind: "count", optional: true, description: "its most characters" };

const DEMANDS = ["forbid", "require", "max-length", "max-subject"];
/** A pattern for a trailer at the start of a line, such as `^Signed-off-by:`. */
const TRAILER = /^(?:\(\?i\))?\^\w+(?:-\w+)*-(?:by|id)\b/i;

function git(subcommands: string): NonNullable<Waking["commands"]> {
  return subcommands.split(" ").map((subcommand) => ["git", subcommand]);
}

async function* judgeText({ params }: RuleLine, text: GitText): AsyncGenerator<Hit> {
  yield* (await import("./judge.ts")).faultsOf(params, text);
}

function textVerifier(
  { commands, read, fixture, using, validate, ...table }: TextVerifier,
): Verifier {
  const examplesIn = (text: string): string[] =>
    (fixture === "file" ? [text] : splitLines(text).filter((line) => !/^\s*(?:#\s|#?$)/.test(line)))
      .map((one) => using(singleQuoted(one.trim())));
  const conduct: Conduct = {
    wakes: () => ({ on: ["shell"], commands }),
    async *judge(rule, call) {
      for await (const { operation, ...text } of await read(call, rule.params)) {
        if (text.kind !== table.name) continue;
        for await (const hit of judgeText(rule, text)) yield { ...hit, operation };
      }
    },
    judgeText,
    fixture: `${table.name}.txt`,
    stage: (rule, text, path) =>
      (path.endsWith(`/${COMMANDS_FIXTURE}`) ? commandLines(text) : examplesIn(text))
        .map((command) => [rule, command]),
  };
  return {
    ...table,
    conduct,
    validate(params, rule) {
      if (!DEMANDS.some((name) => name in params)) {
        throw new AcdslError("It asks for nothing", { fix: 'Add forbid="…" or require="…"' });
      }
      validate?.(params, rule);
    },
  };
}

const commitMessage = textVerifier({
  name: "commit-message",
  description: "refuses a commit whose message matches `forbid`, or does not match `require`",
  example: 'require="^(feat|fix|chore)(\\(.+\\))?: " forbid="(?i)^co-authored-by:"',
  params: {
    forbid: { ...FORBID, description: "it must not match this. ^ and $ are those of any line" },
    require: {
      ...REQUIRE,
      description:
        'it must match this. ^ and $ are those of the subject or, with part="body", of any line',
    },
    part: {
      optional: true,
      choices: ["subject", "body"],
      description: "holds both patterns to the subject, or to the body with its trailers",
    },
    "max-subject": { ...MAX_LENGTH, description: "the most characters in the subject" },
  },
  validate({ require = "", part }) {
    if (part || !TRAILER.test(require)) return;
    throw new AcdslError("In require, ^ is the start of the subject, where no trailer stands", {
      fix: 'Add part="body"',
    });
  },
  commands: git("commit merge"),
  read: async (call) => (await import("./commits.ts")).commitMessages(call),
  fixture: "file",
  using: (message) => `git commit -m ${message}`,
});

const branchName = textVerifier({
  name: "branch-name",
  description: "refuses to make a branch whose name matches `forbid`, or does not match `require`",
  example: 'require="^(feat|fix)/[a-z0-9-]+$"',
  params: { forbid: FORBID, require: REQUIRE, "max-length": MAX_LENGTH },
  commands: [...git("checkout switch branch worktree stash push"), ["gh", "develop"]],
  read: async (call) => (await import("./branches.ts")).newBranches(call),
  fixture: "line",
  using: (name) => `git switch -c ${name}`,
});

const commitBranch = textVerifier({
  name: "commit-branch",
  description:
    "refuses a commit or a push to a branch that matches `forbid`, or does not match `require`",
  example: 'forbid="^(main|release/.*)$"',
  params: {
    forbid: FORBID,
    require: REQUIRE,
    only: { optional: true, choices: ["commit", "push"], description: "leaves the other alone" },
  },
  commands: git("commit merge cherry-pick revert am push"),
  read: async (call, { only }) =>
    (await import("./branches.ts")).branchesWritten(call, only?.trim().toLowerCase()),
  fixture: "line",
  using: (name) => `git switch ${name} && git commit && git push`,
});

const PULL_REQUEST = {
  commands: [["gh", "pr"], ["glab", "mr"]],
  read: async (call) => (await import("./pull_requests.ts")).pullRequestTexts(call),
} satisfies Partial<TextVerifier>;

const prTitle = textVerifier({
  ...PULL_REQUEST,
  name: "pr-title",
  description: "refuses a pull request whose title matches `forbid`, or does not match `require`",
  example: 'require="^\\[[a-z-]+\\] " max-length="70"',
  params: { forbid: FORBID, require: REQUIRE, "max-length": MAX_LENGTH },
  fixture: "line",
  using: (title) => `gh pr create --title ${title}`,
});

const prBody = textVerifier({
  ...PULL_REQUEST,
  name: "pr-body",
  description: "refuses a pull request whose body does not match `require`, and a body, comment " +
    "or review that matches `forbid`. ^ and $ are those of any line",
  example: 'require="^## Test plan" forbid="Generated with"',
  params: { forbid: FORBID, require: REQUIRE, "max-length": MAX_LENGTH },
  fixture: "file",
  using: (body) => `gh pr create --body ${body}`,
});

export const GIT_VERIFIERS: Verifier[] = [commitMessage, branchName, commitBranch, prTitle, prBody];
