/** Where acdsl keeps its files, relative to a root. */
export const CONFIG_FOLDER = "acdsl";
export const RULES_FILE = "acdsl/rules.acdsl";
export const IMPORTED_FILE = "acdsl/imported.acdsl";
export const REGISTRY_FILE = "acdsl/registry.json";
export const LOCAL_REGISTRY_FILE = "acdsl/registry.local.json";
export const POLICY_FILE = "acdsl/policy.json";
export const BASELINE_FILE = "acdsl/baseline.jsonl";
export const BRIEFS_FILE = "acdsl/briefs.json";
export const EVALGEN_FILE = "acdsl/evalgen.json";
export const FIXTURES_FOLDER = "acdsl/testdata";

/** What `dist` writes in a target, besides those. */
export const MANIFEST_FILE = "acdsl/synced.json";
/** Holds the shipped rules where `rules.acdsl` is the target's own. */
export const SYNCED_RULES_FILE = "acdsl/synced.acdsl";
export const LAUNCHER_FILE = "bin/acdsl";
export const BOOTSTRAP_FOLDER = "bin/acdsl.d";
export const VERIFIERS_FOLDER = "bin/verifiers";
/** To sh, the rest of this line runs the file. To JavaScript, it is a string and a comment. */
export const BUNDLED_VERIFIER_HEAD = '#!/bin/sh\n":" //;';
export const RUNTIME_FOLDER = "bin/.acdsl";
/** Tells a registry's programs where acdsl's own Deno is. */
export const RUNTIME_VARIABLE = "ACDSL_RUNTIME";
/** Where the launcher has that Deno keep its cache. */
export const RUNTIME_CACHE_VARIABLE = "ACDSL_DENO_DIR";
/** The change tasks that `acdsl mine` writes. */
export const TASKS_FOLDER = ".smine-run/changes";

/** The ID of a finding about a rule line that does not load. */
export const PROBLEM_ID = "ACDSL-RULES";
/** The ID of a line that never loads, which stands among the rules while `dist` changes them. */
export const UNFINISHED_SYNC_ID = "ACDSL-SYNC-UNFINISHED";
/** The ID of a finding about a call that could not be judged. */
export const FAILURE_ID = "ACDSL-FAILURE";
/** The ID of a finding about the policy. */
export const POLICY_ID = "ACDSL-POLICY";
/** The ID of a finding about a change that lowers the bar. */
export const WEAKENING_ID = "ACDSL-WEAKENING";
/** The ID of a finding about a brief, and what it cites. */
export const BRIEF_ID = "ACDSL-BRIEF";
export const BRIEF_WHY = "A brief is all that a subagent reads";
/** The flag by which a maintainer lands a change against the policy. */
export const ACCEPT_FLAG = "accept-policy-change";

/** The guard's configuration is the first of these that a repository has. */
export const GUARD_FILES: readonly string[] = [
  "acdsl/guard.yml",
  "acdsl/guard.yaml",
  "agentlint.yml",
  "agentlint.yaml",
  ".agentlint.yml",
];
/** Custom rules are looked for in each of these. */
export const CUSTOM_RULE_FOLDERS: readonly string[] = ["acdsl/guard", ".agentlint/rules"];
/** A policy for every repository below the folder that holds it. */
export const WORKSPACE_FILE = "acdsl-workspace.yml";
/** The user's own settings, in the state folder. */
export const USER_GUARD_FILE = "guard.yml";
/** The policy that was last fetched from the team's server, in the state folder. */
export const ORGANIZATION_FILE = "team/organization.yml";

/** The state folder, from the home folder, unless ACDSL_HOME moves it. */
export const STATE_IN_HOME = ".claude/acdsl";

/** Names the dispatch that a process belongs to. */
export const DISPATCH_VARIABLE = "ACDSL_DISPATCH_ID";
/** Set to 1 by a person, it lets one malformed brief through. */
export const BYPASS_VARIABLE = "ADA_TOOL_BYPASS_AGENT_FENCE";

/** Follows the line that runs the gate in git's pre-commit hook. */
export const PRE_COMMIT_MARK = "# acdsl setup --git in";

/** Hides a fixture from the project's compiler and linters: `a.ts.fixture` stands for `a.ts`. */
export const FIXTURE_SUFFIX = ".fixture";

/** In a fixture set of a line on conduct: a command on each line. */
export const COMMANDS_FIXTURE = "commands.txt";

export function withoutFixtureSuffix(path: string): string {
  return path.startsWith(`${FIXTURES_FOLDER}/`) && path.endsWith(FIXTURE_SUFFIX)
    ? path.slice(0, -FIXTURE_SUFFIX.length)
    : path;
}

export function isRuleFile(path: string): boolean {
  return path[path.length - ".acdsl".length] === "." && /\.acdsl$/i.test(path);
}

/** In the state folder. It holds the key to the team's server. */
export const ACCOUNT_IN_STATE = "team/account.json";

export const WAIVER_WORD = "acdsl-ignore";
/** A text that does not match holds no waiver, and needs no closer look. */
export const MAY_HOLD_WAIVER = /acdsl-ignore|(?:acdsl-guard|agentlint):ignore/i;
/** The ID of a finding about a waiver. */
export const WAIVER_ID = "ACDSL-WAIVER";
