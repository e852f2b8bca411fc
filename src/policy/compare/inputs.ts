// All that a verifier loads, directly or not, as far as reading its files can tell.

import { CONFIG_FOLDER } from "../../core/layout.ts";
import type { Rule } from "../../core/rule.ts";
import { basename, dirname, extension } from "../../host/paths.ts";
import { Anchor } from "../../syntax/anchor.ts";
import { commandsOfScript, commandsOfTargets, commandsOfTask } from "./commands.ts";
import { filesOf, fromFolder, namedByFile, type RootReader, scriptKind } from "./imports.ts";
import { type CommandSite, pathsAt, type Reference, referencesIn } from "./references.ts";

/** What a verifier is more likely to read as its settings than to check. */
export const DATA_FILE =
  /(?:^|\/)\.?[^./]*$|\.(?:txt|list|[ct]sv|json[cl5]?|ya?ml|toml|ini|cfg|conf|xml)$/;
/** Languages in which checks are written, and little else. */
const CHECK_SCRIPT = /\.(?:awk|sed|jq|rego|mk|re|regexp?|patterns?|rules|(?:ba)?sh)$/;
/** These change with ordinary work. A tool's own part of one is frozen through its settings. */
const PROJECT_FILE =
  /(?:^|\/)(?:package\.json|deno\.jsonc?|composer\.json|(?:pyproject|Cargo)\.toml|requirements[\w-]*\.txt|[\w-]*lock\.\w+|[A-Z]+|\.gitignore)$/;

const INSTALLED = /(?:^|\/)(?:node_modules|\.?venv)\//;

const STRING = /"([^"\n]{1,300})"|'([^'\n]{1,300})'|`([^`\n]{1,300})`/g;
const CHILD_PROCESS =
  /\b(?:exec\w{0,12}|spawn\w{0,4}|system|[pP]open|Command\w{0,7}|subprocess\.\w{1,12}) ?\([^)]{1,600}|\$`[^`]{1,600}`/g;
/** A key by which one settings file takes in others, with its value or its list. */
const EXTENSION =
  /\b(?:extends?|inherit_from|includes|taskfile|plugins|load-plugins|ruleDirs|ignore-from-file|import|references|project)["']? {0,9}[:=] {0,9}(\[[^\]]{0,3000}|(?:\r?\n[ \t]{0,40}- .{1,300}){1,100}|.{1,300})/g;
/** Settings that are lists of commands. */
const TASK_LIST = /^(?:Taskfile\b.*\.ya?ml|tox\.ini|\.pre-commit-config\.yaml)$/;

/** What a registry entry's command names itself. All of it counts, but for the files of a glob. */
export function namedByCommand(argv: string[], reader: RootReader): Reference[] {
  const spaced = argv.filter((word) => /\s/.test(word) && reader.isFile(word));
  return [
    ...spaced.map((path): Reference => ({ path: fromFolder("", path)!, role: "code" })),
    ...referencesIn(commandsOfScript(argv.join(" ")), {}, reader),
  ].filter(({ path, role }) => path && (role !== "mention" || !path.includes("*")));
}

/** An anchor that matches every path says nothing about what a verifier checks. */
export function checkedBy(rules: Rule[]): (path: string) => boolean {
  const anchors = rules.map((rule) => new Anchor(rule)).filter((anchor) => !anchor.test("~/~"));
  return (path) => anchors.some((anchor) => anchor.test(path));
}

/** `isChecked` tells the files that the verifier judges, which a branch must be free to mend. */
export function withInputs(
  named: Reference[],
  reader: RootReader,
  isChecked: (path: string) => boolean = () => false,
): Reference[] {
  const all = new Map<string, Reference>();
  const add = (one: Reference): void => {
    all.set(JSON.stringify([one.path, one.part, one.role, one.cwd || "", one.targets]), one);
  };
  named.forEach(add);
  named.flatMap((one) => inputsAmong(one, reader, isChecked)).forEach(add);
  // The loop also visits what it adds.
  for (const loader of all.values()) {
    // Installed packages are no part of a branch.
    if (INSTALLED.test(loader.path)) continue;
    for (const found of namedBy(loader, reader)) inputsAmong(found, reader, isChecked).forEach(add);
  }
  return [...all.values()];
}

export function isSettings(path: string, isChecked: (path: string) => boolean): boolean {
  return (DATA_FILE.test(path) || CHECK_SCRIPT.test(path) ||
    path.startsWith(`${CONFIG_FOLDER}/`)) &&
    !PROJECT_FILE.test(path) && !isChecked(path);
}

/** A word is an input if it names settings or a script, and not a file that is being checked. */
function inputsAmong(
  reference: Reference,
  reader: RootReader,
  isChecked: (path: string) => boolean,
): Reference[] {
  const { path, role } = reference;
  if (role === "code" || role === "settings") return [reference];
  const as = (path: string): Reference => (
    { ...reference, path, role: CHECK_SCRIPT.test(path) ? "code" : "settings" }
  );
  if (path.includes("*")) {
    const counts = role === "option" ? isSettings(path, isChecked) : CHECK_SCRIPT.test(path);
    return counts && !isChecked(path) ? [as(path)] : [];
  }
  if (role === "mention") {
    return reader.isFile(path) && isSettings(path, isChecked) ? [as(path)] : [];
  }
  if (reader.isFile(path)) return PROJECT_FILE.test(path) || isChecked(path) ? [] : [as(path)];
  return reader.list(`${path}/`).filter((file) => isSettings(file, isChecked)).map(as);
}

function* namedBy(loader: Reference, reader: RootReader): Generator<Reference> {
  const { path, part, role, cwd, targets } = loader;
  if (targets) {
    if (!reader.isFile(path)) return;
    const { includes, commands } = commandsOfTargets(loader, reader);
    yield* includes.map((path): Reference => ({ path, role }));
    // Each line of a recipe has a shell of its own, so a `cd` ends with it.
    for (const line of commands.split("\n")) yield* referencesIn(line, { cwd, file: path }, reader);
    return;
  }
  if (part && role === "code") {
    return yield* referencesIn(commandsOfTask(loader, reader), { cwd, file: path }, reader);
  }
  for (const file of filesOf(path, reader)) {
    const site = { cwd, file };
    const loaded = role === "code" ? role : "settings";
    for (const path of part ? [] : namedByFile(file, reader.read)) {
      yield { path, role: loaded, cwd };
    }
    const text = reader.read(file) ?? "";
    const language = scriptKind(file, reader.read);
    if (TASK_LIST.test(basename(file))) {
      yield* referencesIn(text.replace(/^[ \t-]*(?:\w+ ?[:=] )?/gm, ""), site, reader);
    }
    if (role !== "code" || DATA_FILE.test(file) && extension(file)) {
      yield* extendedBy(text, file, reader);
    } else if (/^(?:ba|k|z)?sh$/.test(language)) {
      yield* referencesIn(commandsOfScript(text), site, reader);
    } else if (!file.endsWith("_test.go")) yield* inStrings(text, site, reader);
  }
}

function* extendedBy(settings: string, file: string, reader: RootReader): Generator<Reference> {
  for (const [, value] of settings.matchAll(EXTENSION)) {
    for (const name of value.match(/[\w./@-]+/g) ?? []) {
      const spellings = ["", ".json", ".js", ".cjs", "/tsconfig.json"].map((end) => name + end);
      yield* spellings.flatMap((one) => pathsAt(one, { cwd: dirname(file), file }, reader))
        .filter((path) => reader.isFile(path) && !PROJECT_FILE.test(path))
        .map((path): Reference => ({ path, role: "settings" }));
    }
  }
}

/** The paths and commands in a program's string literals. */
function* inStrings(code: string, site: CommandSite, reader: RootReader): Generator<Reference> {
  const stringsIn = (text: string): string[] =>
    [...text.matchAll(STRING)].map(([whole]) => whole.slice(1, -1).replace(/^\$?\{[^}]*\}\//, ""));
  for (const [call] of code.matchAll(CHILD_PROCESS)) {
    yield* referencesIn(stringsIn(call).join(" "), site, reader);
  }
  for (const line of code.split("\n")) {
    if (/^\s*(?:\/\/|#|\*)/.test(line)) continue;
    const strings = stringsIn(line).filter((text) => !/\s/.test(text)).slice(0, 12);
    const isRequired = /^\s*(?:require(?:_relative|_once)?|load|do|include)\b/.test(line);
    // A path may be spelled in pieces, as in `join(root, "config", "words.txt")`.
    const names = strings.flatMap((_, from) =>
      [1, 2, 3].map((count) => strings.slice(from, from + count).join("/"))
    ).flatMap((name) => isRequired ? [name, `${name}.${extension(site.file!)}`] : name);
    for (const name of new Set(names)) {
      yield* pathsAt(name.replace(/^\//, ""), site, reader).filter(reader.isFile)
        .map((path): Reference => ({ path, role: isRequired ? "code" : "mention", cwd: site.cwd }));
    }
  }
}
