// What `import` tells a person, and a program.

import type { Draft, DraftLine, Rejection } from "../src/authoring/instructions/draft.ts";
import type { Imported } from "../src/authoring/instructions/import.ts";
import type { Move } from "../src/authoring/instructions/move.ts";
import { isRule, statementsOf } from "../src/authoring/instructions/overlap.ts";
import { type Passage, SKIP_REASONS } from "../src/authoring/instructions/passages.ts";
import type { Instructions } from "../src/authoring/instructions/read.ts";
import type { Cost, Savings } from "../src/authoring/instructions/savings.ts";
import { wordsFor } from "../src/authoring/instructions/statement_words.ts";
import { EVERY_FILE } from "../src/authoring/instructions/to_anchor.ts";
import { spellRule } from "../src/config/spelling.ts";
import { formatPlace } from "../src/core/finding.ts";
import { clip, someOf } from "../src/core/text.ts";
import type { Forecast } from "../src/replay/forecast.ts";
import { table } from "../src/report/text.ts";
import { redact } from "../src/syntax/secrets.ts";
import { columns, paragraphs } from "./layout.ts";
import { forecastLines } from "./replay_report.ts";
import { paint } from "./terminal.ts";

export function isGate({ rule }: DraftLine): boolean {
  return rule.verifier !== "prose";
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [paint(title, "bold"), ...lines] : [];
}

/** With `inFull`, each passage's fate and each rule's line are given in place of their counts. */
export function reportLines(
  imported: Imported,
  past: Map<string, Forecast>,
  inFull?: boolean,
): string[] {
  const { files, draft, malformed, savings, moves } = imported;
  const unread = malformed.flatMap(({ proposal, reason }) => [
    `  ${paint(redact(clip(proposal, 100)), "cyan")}`,
    `    ${paint(redact(reason), "yellow")}`,
  ]);
  return paragraphs([
    section(
      "Gates",
      draft.lines.filter(isGate).flatMap((line, at, all) => gateLines(line, past, all[at - 1])),
    ),
    section("Tried as gates, and left as prose", draft.rejections.flatMap(rejectionLines)),
    section("Proposals that could not be read", unread),
    ...inFull
      ? files.map((file) => fileLines(file, imported))
      : [section("The rest", restLines(imported))],
    section(
      "Tokens in each request + what the first read of a file adds (bytes / 4)",
      savingsLines(savings, moves),
    ),
  ]);
}

function saidAt({ source }: Instructions, line: number, words: string): string {
  return `  ${paint(`${source.path}:${line}`, "cyan")}  ${paint(clip(words, 200))}`;
}

function gateLines(
  { file, from, rule, proof, replaces }: DraftLine,
  past: Map<string, Forecast>,
  previous?: DraftLine,
): string[] {
  const { id, verifier, anchor, anchorNot, params, severity, why } = rule;
  const fields = {
    anchor,
    "anchor-not": anchorNot,
    ...params,
    severity: severity === "error" ? "" : severity,
  };
  const old = proof?.today.findings.map(({ place }) => formatPlace(place)) ?? [];
  return [
    ...previous?.file === file && previous.from === from && previous.rule.why === why
      ? []
      : [saidAt(file, from, why)],
    `    ${paint(spellRule(id, verifier, fields), "green")}`,
    ...old.length > 0
      ? [`    ${paint(`${old.length} old violation(s) go in the baseline: ${someOf(old)}`, "dim")}`]
      : [],
    ...past.get(id)?.broken ? forecastLines(id, past.get(id)).map((line) => `    ${line}`) : [],
    ...replaces && replaces.id !== id ? [`    ${paint(`It replaces ${replaces.id}`, "dim")}`] : [],
  ];
}

function rejectionLines({ file, statement, gate, reason, flagged }: Rejection): string[] {
  const fields = Object.entries(gate.fields).flatMap(([key, value]) =>
    value ? `${key}="${value}"` : []
  );
  return [
    saidAt(file, statement.from, wordsFor(statement, gate.quote)),
    `    ${paint(redact(clip([gate.verifier, ...fields].join(" "), 300)), "dim")}`,
    `    ${
      paint(redact(clip(reason, 500) + (flagged?.length ? `: ${someOf(flagged)}` : "")), "yellow")
    }`,
  ];
}

/** "gate", "prose", the reason why a passage stays, or "" for a title that went into rules. */
function fatesIn(file: Instructions, draft: Draft): (passage: Passage) => string {
  const { source, statements } = file;
  const gated = statements.filter((one) =>
    draft.rulesFor(one).some(({ verifier }) => verifier !== "prose")
  );
  return (passage) => {
    if (gated.some(({ from }) => passage.from <= from && from <= passage.to)) return "gate";
    if (source.followedFrom) return `it is a document that ${source.followedFrom} points to`;
    return passage.reason ? SKIP_REASONS[passage.reason] : passage.why ? "prose" : "";
  };
}

function staysBehind({ source, notes }: Instructions): string {
  return `${paint(source.path, "bold")} stays behind: ${paint(notes[0] ?? "it could not be read")}`;
}

/** These may be rules, and only the user can make them fit. */
const NEED_THE_USER = [SKIP_REASONS.secret, SKIP_REASONS.encoding, SKIP_REASONS.long];

/** Counts what did not become a gate, and names only what the user may have to mend. */
function restLines({ files, draft }: Imported): string[] {
  const prose = draft.lines.filter((line) => !isGate(line));
  const narrow = prose.filter(({ rule }) => rule.anchor !== EVERY_FILE).length;
  const staying = files.flatMap((file) => {
    const fateOf = fatesIn(file, draft);
    return file.passages.map((one) => ({
      fate: fateOf(one),
      at: `${file.source.path}:${one.from}`,
    }));
  }).filter(({ fate }) => !["gate", "prose", "", SKIP_REASONS.heading].includes(fate));
  const unfit = NEED_THE_USER.flatMap((reason) => {
    const places = staying.filter(({ fate }) => fate === reason).map(({ at }) => at);
    return places.length > 0 ? `Not imported (${reason}): ${paint(places.join(", "))}` : [];
  });
  return [
    prose.length > 0
      ? `${prose.length} prose rule(s) are told and not checked, ${narrow} of them for only some files`
      : [],
    staying.length > 0
      ? `${staying.length} passage(s) give no rule and stay where they are, such as descriptions and commands`
      : [],
    unfit,
    files.flatMap((file) =>
      file.scope
        ? file.notes.map((text) => paint(`${file.source.path}: ${text}`))
        : staysBehind(file)
    ),
  ].flat().map((line) => `  ${line}`);
}

function fileLines(file: Instructions, { draft }: Imported): string[] {
  const { source, scope, passages, notes } = file;
  if (!scope) return [staysBehind(file)];
  const fateOf = fatesIn(file, draft);
  const { gate = [], prose = [], "": _titles, ...staying } = Object.groupBy(passages, fateOf);
  const rows: [string, string][] = [
    ["gates", gate.length > 0 ? ranges(gate, passages) : ""],
    [
      "prose",
      prose.length > 0 ? `${ranges(prose, passages)} (no plain check for it was found)` : "",
    ],
    ...Object.entries(staying).map((
      [reason, some],
    ): [string, string] => ["stays", `${ranges(some!, passages)} (${paint(reason)})`]),
    ...notes.map((text): [string, string] => ["note", paint(text)]),
  ];
  const own = draft.lines.filter((line) => line.file === file);
  const governed = scope.anchor === ".*" ? "every file" : paint(clip(scope.anchor, 100));
  return [
    `${paint(source.path, "bold")}: ${own.length} new rule(s), for ${governed}`,
    ...columns(rows.filter(([, text]) => text)),
    ...own.map(({ text }) => `  ${paint(text)}`),
  ];
}

/** Passages that follow one another make one range. */
function ranges(some: Passage[], all: Passage[]): string {
  const chosen = new Set(some);
  const runs: [number, number][] = [];
  for (const [at, passage] of all.entries()) {
    if (!chosen.has(passage)) continue;
    if (chosen.has(all[at - 1])) runs.at(-1)![1] = passage.to;
    else runs.push([passage.from, passage.to]);
  }
  return `line ${runs.map(([from, to]) => from === to ? from : `${from}-${to}`).join(", ")}`;
}

function savingsLines(savings: Savings[], moves: Move[]): string[] {
  const spell = ({ start, firstRead }: Cost): string => `${start} + ${firstRead}`;
  const rowOf = (
    { before, imported, moved }: Savings,
  ): string[] => [`${before}`, spell(imported), ...moves.length > 0 ? [spell(moved)] : []];
  const rows = [...Map.groupBy(savings, (one) => rowOf(one).join()).values()]
    .map((alike) => [alike.map(({ client }) => client).join(", "), ...rowOf(alike[0])]);
  const heading = ["CLIENT", "BEFORE", "AFTER IMPORT", ...moves.length > 0 ? ["AFTER --move"] : []];
  const grows = savings.some(({ before, imported }) =>
    imported.start + imported.firstRead > before
  );
  return [
    ...rows.length > 0 ? table([heading, ...rows], paint) : [],
    ...grows
      ? [paint("Import adds only the rules of files that a client does not load by itself", "dim")]
      : [],
  ].map((line) => `  ${line}`);
}

/** As a unified diff with no context. A hunk's head says for which files its text is told. */
export function moveLines(
  { file: { source, lines: text }, lines, rewritten, anchors }: Move,
): string[] {
  const changed = [...lines, ...rewritten.keys()].sort((a, b) => a - b);
  const runs = [...Map.groupBy(changed, (number, at) => number - at).values()];
  let taken = 0;
  return [
    paint(`--- a/${source.path}`, "bold"),
    paint(`+++ b/${source.path}`, "bold"),
    ...runs.flatMap((run) => {
      const added = run.flatMap((number) => rewritten.get(number) ?? []);
      const start = run[0] - taken - (added.length > 0 ? 0 : 1);
      const told = [...new Set(run.flatMap((number) => anchors.get(number) ?? []))];
      const head = `@@ -${run[0]},${run.length} +${start},${added.length} @@`;
      taken += run.length - added.length;
      return [
        paint(told.length > 0 ? `${head} told for ${told.join("  ")}` : head, "cyan"),
        ...run.map((number) => paint(`-${text[number - 1]}`, "red")),
        ...added.map((line) => paint(`+${line}`, "green")),
      ];
    }),
  ];
}

/** One record for each source, and then one for the whole. */
export function reportRecords(
  { files, draft, malformed, savings, moves, unhooked, written }: Imported,
  past: Map<string, Forecast>,
): object[] {
  const records = files.map((file) => {
    const { source, scope, passages, notes, error } = file;
    const own = draft.lines.filter((line) => line.file === file);
    const starts = new Set(own.map(({ from }) => from));
    return {
      file: source.path,
      tool: source.tool,
      ...scope,
      added: own.map(({ text }) => text),
      known: passages.filter(isRule).filter((one) =>
        ![one, ...statementsOf(one, file)].some(({ from }) =>
          starts.has(from)
        )
      ).length,
      gates: own.filter(isGate).map(({ from, rule: { id, why }, proof }) => ({
        line: from,
        id,
        why,
        baselined: proof?.today.findings.length ?? 0,
        replayed: past.get(id),
      })),
      rejected: draft.rejections.filter((one) => one.file === file).map((
        { statement, gate, reason, flagged },
      ) => (
        {
          line: statement.from,
          verifier: gate.verifier,
          reason: redact(reason),
          flagged: flagged?.slice(0, 100),
        }
      )),
      movable: moves.find((move) => move.file === file)?.lines ?? [],
      unimportable:
        moves.find((move) => move.file === file)?.pointers.map(({ file }) => file.source.path) ??
          [],
      passages,
      notes,
      error: error?.message,
    };
  });
  return [...records, {
    added: draft.lines.length,
    written,
    savings,
    unhooked,
    sourceless: [...draft.known.sourceless].map(({ id }) => id),
    malformed: malformed.map(({ reason }) => redact(reason)),
  }];
}
