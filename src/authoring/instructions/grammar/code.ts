// Gates on forbidden code.

import { escapeRegex } from "../../../syntax/outline.ts";
import type { Gate } from "../gate.ts";
import { instructs, isSpecific, topicOf } from "../wording.ts";
import type { Ban } from "./bans.ts";
import { ALONE, IDIOMS } from "./idioms.ts";
import { importGates, namesModule } from "./imports.ts";
import { factsOfLanguage, languageOfPath, SCRIPT_LANGUAGES } from "./languages.ts";
import type { Thing } from "./objects.ts";
import type { ParsedStatement } from "./parsed_statement.ts";
import { asTyped, type CodePiece, hasOneUse, usesOf } from "./pieces.ts";
import { plainCommand } from "./programs.ts";
import type { CodeFiles } from "./scope.ts";

interface PlacedPiece extends Omit<CodePiece, "part"> {
  part: "code" | "comments" | "code, strings";
  files?: CodeFiles;
}

const DIRECTIVE =
  /^(?:(?:\/\/|#|\/\*) ?)?(@ts-[a-z-]+|(?:eslint|rubocop|swiftlint)[:-]disable[\w-]*|biome-ignore|(?:type|pyright): ?ignore|noqa|nolint|pragma: no cover|TODO|FIXME|HACK|XXX)(?: \*\/|:)?$/;

export function codeGates(typed: Ban, parsed: ParsedStatement): Gate[] {
  const { verb, things, scope: { repository } } = typed;
  // A lead-in such as "Reply schemas:" may be all that the ban is for.
  const label = parsed.statement.leadIns.at(-1);
  const isLabelled = label !== undefined && isSpecific(label) && !topicOf(label) &&
    !instructs(label);
  const doubt = typed.doubt ?? (isLabelled ? "purpose" : undefined);
  const namesCommand = !typed.scope.isShell &&
    things.some(({ term }) => term && plainCommand(term, repository));
  if (verb === "edit" || verb === "run" || (namesCommand && verb !== "import")) return [];
  const ban = { ...typed, doubt, scope: withoutWrappers(typed, parsed) };
  const others = { ...ban, things: things.filter((thing) => !namesModule(thing, ban)) };
  const gates = [
    ...importGates(ban),
    ...ban.target || verb === "import" ? [] : phraseGates(others),
  ];
  return gates.map((gate) => ({ ...gate, isTentative: doubt !== undefined }));
}

/** A source file that the statement points to is where the forbidden thing is wrapped. */
function withoutWrappers({ scope, things, target }: Ban, { terms }: ParsedStatement): Ban["scope"] {
  const files = terms.filter((term) =>
    languageOfPath(term) && !term.includes("*") && term !== target && !things.some((one) =>
      one.term === term
    ) &&
    scope.repository.path(term, scope.limits.folder)?.exists
  );
  return (!scope.limits.stems && files.length > 0 &&
    scope.outside(files.map((path) => `\`${path}\``))) || scope;
}

function phraseGates(ban: Ban): Gate[] {
  const pieces = ban.things.flatMap((thing) => piecesOf(thing, ban)).filter(({ files }) => files);
  const groups = Map.groupBy(pieces, ({ part, files }) => `${part} ${files!.fields.anchor}`);
  return [...groups.values()].map((group) => {
    const [{ name, part, files, sample: first }] = group;
    const { fields, sample: path, language } = files!;
    const { comment } = factsOfLanguage(language);
    const file = (...lines: string[]): Gate["fail"][number] => (
      { path, text: [...language === "php" ? ["<?php"] : [], ...lines, ""].join("\n") }
    );
    // Rust keeps its tests in the files that they test.
    const testsWithin = language === "rust" && ban.scope.limits.isWithoutTests;
    return {
      name: `no ${name}`,
      verifier: "forbid-phrase",
      fields: {
        ...fields,
        pattern: group.map(({ pattern }) => pattern).join("|"),
        in: part,
        "not-inside": testsWithin ? "test" : undefined,
      },
      fail: group.map(({ sample }) =>
        file(
          part === "comments"
            ? `${comment} ${sample}`
            : testsWithin
            ? `fn f() { ${sample}; }`
            : sample,
        )
      ),
      pass: [
        part === "comments" ? file(`"${first}"`) : file(`${comment} Not ${first}`, ...ban.remedies),
      ],
    };
  });
}

function piecesOf({ term, words }: Thing, ban: Ban): PlacedPiece[] {
  const { verb, scope, doubt, remedies, isContrast } = ban;
  const plain = words.replace(/^(?:(?:the|a|an|new|any) )+/, "");
  const names = term === undefined ? [plain] : [`${plain.split(" ")[0]} ${term}`, term];
  // In words, "print" or "any" may be plain English.
  const idioms = term === undefined && !/[ -]|^enums$/.test(plain) ? [] : IDIOMS;
  const known = idioms.filter(({ called }) => names.some((name) => called.test(name)))
    .map(({ languages, part, ...idiom }): PlacedPiece => ({
      ...idiom,
      name: term ?? plain,
      part: part ?? "code",
      files: scope.code(languages),
    })).filter(({ files }) => files && (term !== undefined || scope.isMainly(files.language)));
  if (known.length > 0 || term === undefined) return known;

  const [, directive] = DIRECTIVE.exec(term) ?? [];
  if (directive) {
    const pattern = `(^|\\W)${escapeRegex(directive).replace(/: ?/, ": ?")}\\b`;
    const files = scope.code(/^@ts-|^eslint|^biome/.test(directive) ? SCRIPT_LANGUAGES : undefined);
    return [{ name: directive, pattern, sample: directive, part: "comments", files }];
  }
  if (doubt === "illustration" || (doubt === "purpose" && !hasOneUse(term))) return [];
  if (/^@\w+$/.test(term) && /\btags?$/.test(words)) {
    return [{
      name: term,
      pattern: `${term}\\b`,
      sample: term,
      part: "comments",
      files: scope.code(),
    }];
  }
  const [, tag] = /^<([A-Za-z][\w.]*) ?\/?>$/.exec(term) ?? [];
  if (tag) {
    const [pattern, files] = [
      `<${escapeRegex(tag)}([\\s/>]|$)`,
      scope.code(SCRIPT_LANGUAGES, ["tsx", "jsx"]),
    ];
    return [{ name: tag, pattern, sample: `<${tag} />;`, part: "code", files }];
  }
  if (scope.repository.path(term, scope.limits.folder)?.exists) return [];
  const word = scope.isShell && /^[a-z]+$/.test(term) &&
    { name: term, pattern: `${ALONE}${term}( |$)`, sample: term };
  // "No `Bus`" may be about a name, where "never use `Bus`" is about code.
  const isCode = verb !== undefined || isContrast || /\W/.test(term);
  const found = word || (usesOf(term, remedies) ?? (isCode ? asTyped(term) : undefined));
  return found ? [{ part: "code", ...found, files: scope.code() }] : [];
}
