import type { CommandEntry } from "./command.ts";

/** The commands under their headings, in the order that the help lists them. */
export const TOPICS: Record<string, Record<string, CommandEntry>> = {
  "Writing rules": {
    init: {
      summary: "Write starter rules for this repository's languages",
      load: () => import("./commands/init.ts"),
    },
    new: {
      summary: "Write a rule from a bad and a good example, and prove it on them",
      load: () => import("./commands/new.ts"),
    },
    import: {
      summary: "Turn CLAUDE.md, AGENTS.md and the like into gates",
      load: () => import("./commands/import.ts"),
    },
    export: {
      summary: "Write the rules as instruction files, for agents that have no hooks",
      load: () => import("./commands/export.ts"),
    },
    rules: {
      summary: "List the rules",
      load: () => import("./commands/rules.ts"),
    },
    explain: {
      summary: "Show one rule: its reason, its verifier and the files it governs",
      load: () => import("./commands/explain.ts"),
    },
    fixtures: {
      summary: "Prove each rule on its passing and failing examples",
      load: () => import("./commands/fixtures.ts"),
    },
  },
  "The gate": {
    check: {
      summary: "Run the gate: check the files against the rules",
      load: () => import("./commands/check.ts"),
    },
    baseline: {
      summary: "Record today's violations, so that only new ones fail",
      load: () => import("./commands/baseline.ts"),
    },
    policy: {
      summary: "Show what this branch may change about the rules, and the organization's policy",
      load: () => import("./commands/policy.ts"),
    },
    ci: {
      summary: "Judge what a diff adds, by the rule lines and the guard",
      load: () => import("./commands/ci.ts"),
    },
  },
  "Connecting agents": {
    setup: {
      summary: "Install the hooks in a coding agent",
      load: () => import("./commands/setup.ts"),
    },
    uninstall: {
      summary: "Take the hooks out, and leave the settings as they were",
      load: () => import("./commands/uninstall.ts"),
    },
    trust: {
      summary: "Let hooks run this repository's code, and its settings loosen the guard",
      load: () => import("./commands/trust.ts"),
    },
    status: {
      summary: "Show which agents are protected, by trying their hooks",
      load: () => import("./commands/status.ts"),
    },
    doctor: {
      summary: "Find what keeps the hooks from working",
      load: () => import("./commands/doctor.ts"),
    },
    project: {
      summary: "Show the rules for a file as an agent reads them, or write them into it",
      load: () => import("./commands/project.ts"),
    },
    mcp: {
      summary: "Offer the rules and the checks to an agent, as an MCP server on stdio",
      load: () => import("./commands/mcp.ts"),
    },
    hook: {
      summary: "Answer one hook call from an agent",
      load: () => import("./commands/hook.ts"),
    },
  },
  "The guard and its sessions": {
    config: {
      summary: "Show the guard's settings, and where each came from",
      load: () => import("./commands/config.ts"),
    },
    test: {
      summary: "Show what the hooks make of a command line, without running it",
      load: () => import("./commands/test.ts"),
    },
    approve: {
      summary: "Let one class of blocked action through for a while",
      load: () => import("./commands/approve.ts"),
    },
    undo: {
      summary: "Bring back uncommitted work that an agent's call destroyed",
      load: () => import("./commands/undo.ts"),
    },
    suppress: {
      summary: "Silence a rule's warnings and infos for one agent session",
      load: () => import("./commands/suppress.ts"),
    },
    feeds: {
      summary: "Import the advisories and deny lists that the guard judges by",
      load: () => import("./commands/feeds.ts"),
    },
    report: {
      summary: "Show what the guard and the gate did in an agent session",
      load: () => import("./commands/report.ts"),
    },
    evidence: {
      summary: "Record that the tree as it stands was tested, reviewed or deployed",
      load: () => import("./commands/evidence.ts"),
    },
    recordings: {
      summary: "Show or clear the recorded calls of agent sessions",
      load: () => import("./commands/recordings.ts"),
    },
  },
  "Subagents": {
    brief: {
      summary: "Write or lint the brief that an agent is launched on",
      load: () => import("./commands/brief.ts"),
    },
    dispatch: {
      summary: "Launch an agent on a brief, if the brief passes",
      load: () => import("./commands/dispatch.ts"),
    },
  },
  "Learning from the logs": {
    serve: {
      summary: "Open the console in a browser, or answer hook calls over HTTP",
      load: () => import("./commands/serve.ts"),
    },
    replay: {
      summary: "Run today's rules over past commits and agent sessions",
      load: () => import("./commands/replay.ts"),
    },
    verdicts: {
      summary: "Show how often each rule was broken, and whether its text helps",
      load: () => import("./commands/verdicts.ts"),
    },
    mine: {
      summary: "Draft rules, as tasks, from what reviews and agent sessions keep finding",
      load: () => import("./commands/mine.ts"),
    },
    tasks: {
      summary: "List the mined tasks, hand out those that need no person, or close one",
      load: () => import("./commands/tasks.ts"),
    },
  },
  "Many repositories, and teams": {
    dist: {
      summary: "Ship the rules that reach another repository, with all that runs them",
      load: () => import("./commands/dist.ts"),
    },
    login: {
      summary: "Join a team's server, for its policy and feeds",
      load: () => import("./commands/login.ts"),
    },
    logout: {
      summary: "Leave the team's server, and remove its key",
      load: () => import("./commands/logout.ts"),
    },
    sync: {
      summary: "Fetch the team's policy and feeds, and send the queue",
      load: () => import("./commands/sync.ts"),
    },
    queue: {
      summary: "Show, send or discard what is waiting for the team's server",
      load: () => import("./commands/queue.ts"),
    },
    team: {
      summary: "Run and manage a team's server",
      load: () => import("./commands/team.ts"),
    },
  },
};

export const COMMANDS: Record<string, CommandEntry> = Object.assign({}, ...Object.values(TOPICS));

const DAILY = ["init", "import", "setup", "status", "new", "check", "replay", "undo", "serve"];

/** What the help lists without `--all`. It must fit a screen of 24 lines by 80 columns. */
export const DAILY_TOPICS: typeof TOPICS = {
  "Everyday commands": Object.fromEntries(DAILY.map((name) => [name, COMMANDS[name]])),
};
