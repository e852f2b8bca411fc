// Compiles what a statement says plainly. A wrong gate costs far more than a missed one, so each
// shape gives nothing in doubt.

import { AcdslError } from "../../../core/error.ts";
import type { Gate } from "../gate.ts";
import type { Statement } from "../statements.ts";
import { sentencesOf } from "../wording.ts";
import { bansIn } from "./bans.ts";
import { branchGates } from "./branches.ts";
import { codeGates } from "./code.ts";
import { commandGates, packageManager, requiredFlags } from "./commands.ts";
import { messageGates } from "./commits.ts";
import { pinnedDependencies } from "./dependencies.ts";
import { companions, dutiesIn } from "./duties.ts";
import { sayingsOf } from "./git_texts.ts";
import { allowedImports } from "./imports.ts";
import { namingStyles } from "./names.ts";
import { ParsedStatement } from "./parsed_statement.ts";
import { oldMigrations, pathGates } from "./paths.ts";
import { placements } from "./placement.ts";
import { requiredCode } from "./requirements.ts";
import type { FileScope } from "./scope.ts";
import { sizeLimits } from "./sizes.ts";

const SHAPES = [
  requiredFlags,
  dutiesIn,
  companions,
  pinnedDependencies,
  sizeLimits,
  namingStyles,
  placements,
  requiredCode,
  allowedImports,
  oldMigrations,
];

const POINTS_AT_FOLDER = /\bhere\b|\bthis (?:dir|directory|folder|module|package)\b/i;

/** `source` is the path of the file that says it. */
export function compileStatement(statement: Statement, ofFile: FileScope, source = ""): Gate[] {
  // A feature's notes hold for every file once the root's file imports them, but "here" is their folder.
  const folder = source.replace(/[^/]*$/, "");
  const isLocal = POINTS_AT_FOLDER.test(statement.text) && ofFile.limits.stems === undefined &&
    folder.length > ofFile.limits.folder.length && !/(?:^|\/)\./.test(folder);
  const scope = isLocal ? ofFile.inFolder(folder) : ofFile;
  const compile = (text: string): Gate[] =>
    unlessUnreadable(() => gatesOf(new ParsedStatement({ ...statement, text }, scope), ofFile)) ??
      [];
  return compile(statement.text).map((gate) => {
    const givesIt = (sentence: string): boolean =>
      compile(sentence).some(({ name }) => name === gate.name);
    const sentences = sentencesOf(statement.text);
    return { ...gate, quote: sentences.length > 1 ? sentences.find(givesIt) : undefined };
  });
}

/** A term that looks like a glob may not be one. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof AcdslError)) throw error;
  }
}

function gatesOf(parsed: ParsedStatement, { limits }: FileScope): Gate[] {
  const bans = bansIn(parsed).flatMap((ban) =>
    [...commandGates(ban), ...pathGates(ban, parsed), ...codeGates(ban, parsed)]
      .map((gate) =>
        ban.isMild ? { ...gate, fields: { ...gate.fields, severity: "warning" } } : gate
      )
  );
  const namesCommands = bans.some(({ verifier }) => verifier === "forbid-command");
  // A gate on commits or branches would hold for the whole repository.
  const sayings = limits.folder || limits.stems ? [] : sayingsOf(parsed);
  return [
    ...bans,
    ...namesCommands ? [] : packageManager(parsed),
    ...SHAPES.flatMap((shape) => shape(parsed)),
    ...sayings.flatMap((said) => [...messageGates(said), ...branchGates(said)]),
  ];
}
