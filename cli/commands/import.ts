import { driftOf } from "../../src/authoring/instructions/drift.ts";
import {
  type Imported,
  importPrompt,
  importRules,
} from "../../src/authoring/instructions/import.ts";
import { formatPlace } from "../../src/core/finding.ts";
import { FIXTURES_FOLDER, IMPORTED_FILE } from "../../src/core/layout.ts";
import { clip, someOf } from "../../src/core/text.ts";
import { type Forecast, forecast } from "../../src/replay/forecast.ts";
import { defineCommand } from "../command.ts";
import { JSON_FLAG } from "../flags.ts";
import { isGate, moveLines, reportLines, reportRecords } from "../import_report.ts";
import { columns } from "../layout.ts";
import { pathIn, rootOf } from "../path_arguments.ts";
import { answerOf, PROPOSAL_FLAGS, requireOneOf } from "../proposals.ts";
import { note, paint, print, printError, printJson, progress, warn } from "../terminal.ts";

export default defineCommand({
  operands: "[PATH…]",
  flags: {
    "dry-run": { help: "show each passage's fate and each rule's line, and write nothing" },
    ...PROPOSAL_FLAGS,
    move: { help: "take the text of gates and path rules out of its source" },
    check: { help: "write nothing, and exit 1 if a source has drifted from its rules" },
    all: { help: "take every bullet and short paragraph, as for text that is not in English" },
    ...JSON_FLAG,
  },
  examples: [
    ["acdsl import", `add gates and prose rules to ${IMPORTED_FILE}`],
    ["acdsl import --agent claude", "have your own agent propose gates for the rest"],
    ["acdsl import --move", "stop paying in each request for what the rules now tell"],
    ["acdsl import docs/style.md", "only one file or folder"],
  ],
  async run(flags, operands) {
    requireOneOf(flags, "prompt", "check", "agent", "proposals");
    requireOneOf(flags, "prompt", "check", "move");
    const root = rootOf(flags);
    const options = {
      paths: operands.map((typed) => pathIn(root, flags, typed)),
      takeAll: flags.all,
      progress,
    };
    if (flags.prompt) {
      print(await importPrompt(root, options));
      return 0;
    }

    const answer = await answerOf(flags, {
      command: "import",
      prompt: () => importPrompt(root, options),
      async rejectedIn(answer) {
        const { draft, malformed } = await importRules(root, { ...options, answer, dryRun: true });
        return [...malformed, ...draft.rejections.filter((one) => one.proposal && !one.isRepeat)];
      },
    });
    const imported = await importRules(root, {
      ...options,
      answer,
      dryRun: flags["dry-run"] || flags.check,
      move: flags.move,
      onMove: (moves) => flags.json || print(moves.flatMap((move) => [...moveLines(move), ""])),
    });
    const drift = driftLines(imported);
    const gates = imported.draft.lines.flatMap(({ proof }) => proof?.today.rule ?? []);
    const past = await forecast(root, flags.check ? [] : gates, progress);
    if (flags.json) printJson(reportRecords(imported, past));
    else if (flags.check) {
      print([
        ...drift,
        drift.length > 0
          ? "acdsl: the instructions have drifted from their rules"
          : "acdsl: the rules match their sources",
      ]);
    } else printReport(imported, past, flags);
    if (!flags.check) printWarnings(imported, flags.move);

    const errors = imported.files.flatMap(({ error }) => error ?? []);
    errors.forEach(printError);
    return errors.length > 0 ? 2 : Number(Boolean(flags.check) && drift.length > 0);
  },
});

const SOURCELESS = "Delete the rule, or keep it by removing the #… from its imported-from";

function driftLines({ draft }: Imported): string[] {
  const { changed, sourceless } = driftOf(draft);
  return [
    ...changed.map(({ file, from, rule, isReworded }) =>
      `${file.source.path}:${from}: ${isReworded ? "reworded" : "not imported"}: ${
        clip(rule.why, 80)
      }. Run \`acdsl import\``
    ),
    ...sourceless.map(({ source, id, importedFrom }) =>
      `${formatPlace(source)}: the text of ${id} is no longer in ${importedFrom}. ${SOURCELESS}`
    ),
  ].map((line) => paint(line));
}

function printReport(
  imported: Imported,
  past: Map<string, Forecast>,
  flags: { "dry-run"?: boolean; move?: boolean; agent?: string; proposals?: string },
): void {
  const { files, draft: { lines }, written, moves, unhooked } = imported;
  if (files.length === 0) {
    return print(
      "acdsl: found no CLAUDE.md, AGENTS.md or other tool's rules. Name any Markdown file to import it",
    );
  }
  const gates = lines.filter(isGate).length;
  const places = new Set(
    written.map((path) => path.startsWith(FIXTURES_FOLDER) ? `${FIXTURES_FOLDER}/` : path),
  );
  const wrote = places.size > 0 ? `Wrote ${paint([...places].join(", "))}` : "Nothing was written";
  const moved = moves.flatMap(({ lines }) => lines).length;
  const documents = moves.flatMap(({ pointers }) => pointers).length;
  const taken = `${moved} line(s)${documents > 0 ? ` and ${documents} @import(s)` : ""}`;
  const move = flags.move ? `${taken} ${flags["dry-run"] ? "to move" : "moved"}. ` : "";
  const steps: [string, string, unknown][] = [
    [`edit ${IMPORTED_FILE}`, "put # before any gate above that is not what you meant", gates > 0],
    [
      "acdsl setup",
      "have your agents held to the gates",
      unhooked.includes("claude") || moves.length === 0,
    ],
    [
      "acdsl import --agent claude",
      "have your agent propose gates for the rest",
      !flags.agent && !flags.proposals,
    ],
    [
      "acdsl import --move",
      "take what the rules now tell out of each request",
      !flags.move && moves.length > 0,
    ],
    ["acdsl import --dry-run", "see what became of each passage", !flags.move],
    ["acdsl replay", "see where past commits and sessions broke the gates", past.size > 0],
  ];
  const next = steps.filter(([, , isDue]) => isDue && written.length > 0).map((
    [command, text],
  ): [string, string] => [command, text]);
  print([
    ...reportLines(imported, past, flags["dry-run"] && !flags.move),
    "",
    `acdsl: ${lines.length} new rule(s) from ${files.length} file(s): ${gates} gate(s), ${
      lines.length - gates
    } prose. ${move}${wrote}`,
    ...next.length > 0 ? ["", paint("Next:", "bold"), ...columns(next)] : [],
  ]);
}

function printWarnings({ draft, unhooked, ignored, refusal }: Imported, isMove?: boolean): void {
  const sourceless = [...draft.known.sourceless].map(({ id }) => id);
  if (sourceless.length > 0) {
    note(
      `${sourceless.length} earlier rule(s) have lost their source text, and stay in force: ${
        clip(sourceless.join(", "), 200)
      }. ${SOURCELESS}`,
    );
  }
  if (isMove && unhooked.length > 0) {
    warn(
      `with no hooks here, these agents lose the moved text: ${
        unhooked.join(", ")
      }. Run \`acdsl setup\` for those that you use, or else \`acdsl export\``,
    );
  }
  if (ignored.length > 0) {
    warn(
      `git ignores ${someOf(ignored)}. An ignored file is not shared, and its rules do not load`,
    );
  }
  if (refusal) {
    warn(`the policy forbids these rules on this branch. ${refusal}: see \`acdsl policy explain\``);
  }
}
