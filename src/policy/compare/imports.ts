// The files that a script would import, source or refer to. They need not exist.

import { BUNDLED_VERIFIER_HEAD } from "../../core/layout.ts";
import { unixLines } from "../../core/text.ts";
import { ancestors, basename, dirname, extension, isAbsolute } from "../../host/paths.ts";
import { lex } from "../../syntax/code.ts";
import { importsOf } from "../../syntax/code/imports.ts";
import type { Import } from "../../syntax/code/imports/import.ts";
import { covers, folderOf, GO_PACKAGE, IN_ANY_FOLDER } from "./protected_paths.ts";

export interface RootListing {
  isFile(path: string): boolean;
  /** The files in a folder, whose path ends in a slash, and below it. */
  list(folder: string): string[];
  /** The files of this name in any folder. Only git's listing has it: the disk is too slow. */
  named?(name: string): string[];
}

export interface RootReader extends RootListing {
  read(path: string): string | undefined;
}

/** A reader may pass over a larger file: it is a program or a bundle, and imports nothing. */
export const LARGEST_SCRIPT = 1024 * 1024;

/** A root-relative path, or undefined for one that leads out of the root. */
export function fromFolder(folder: string, path: string): string | undefined {
  if (isAbsolute(path) || /[\0\r\n]/.test(path)) return;
  const kept: string[] = [];
  for (const part of `${folder}/${path}`.split("/")) {
    if (part === ".." && kept.pop() === undefined) return;
    if (!["", ".", ".."].includes(part)) kept.push(part);
  }
  return kept.join("/") || undefined;
}

/** The files that a listed path covers. */
export function filesOf(listed: string, reader: RootListing): string[] {
  const folder = folderOf(listed);
  if (folder === undefined) return [listed].filter(reader.isFile);
  if (listed.startsWith(IN_ANY_FOLDER)) return reader.named?.(basename(listed)) ?? [];
  return (folder || reader.named ? reader.list(folder) : []).filter((file) => covers(listed, file));
}

/** All that the files which `start` covers would load, directly or not. */
export function loadedBy(start: string, reader: RootReader): string[] {
  const all = new Set([start]);
  // The loop also visits what it adds.
  for (const listed of all) {
    for (const file of filesOf(listed, reader)) {
      for (const path of namedByFile(file, reader.read)) all.add(path);
    }
  }
  return [...all].slice(1);
}

const ALIAS = /"([^"\s]{1,200})"\s{0,9}:[\s[]{0,40}"(\.\/[^"\s]{0,300}|[^"\s]{1,300}\*)"/g;
const SCRIPT_ENDINGS = [
  "",
  ".ts",
  ".tsx",
  ".js",
  ".cjs",
  ".mjs",
  ".json",
  "/index.ts",
  "/index.js",
];
const SHELL_SCRIPT =
  /(?:^[ \t]{0,80}(?:source|\.) ([^\n#;&|]{1,300}))|([\w$./-]{1,300}\.(?:ba)?sh)\b/gm;
const SCHEMA_REFERENCE = /\$ref["']?[ ]{0,9}:[ ]{0,9}["']?([^\s"'#:,}]{1,300})/g;

/** `read` is asked only about a file that can name others. */
export function namedByFile(path: string, read: RootReader["read"]): string[] {
  const folder = dirname(path);
  const all = (pattern: RegExp): RegExpExecArray[] => [...read(path)?.matchAll(pattern) ?? []];
  const under = (folders: string[], names: string[]): string[] =>
    folders.flatMap((start) => names.flatMap((name) => fromFolder(start, name) ?? []));
  const kind = scriptKind(path, read);
  const imports = (): Import[] => importsOf(lex(`.${kind}`, unixLines(read(path) ?? "")));
  if (/^[cm]?[jt]sx?$/.test(kind)) {
    const names = imports().map(({ module }) => module);
    const isRelative = (name: string): boolean => /^\.\.?\//.test(name);
    return [
      ...under([folder], names.filter(isRelative).flatMap(scriptFiles)),
      ...under([""], aliased(names.filter((name) => !isRelative(name)), read).flatMap(scriptFiles)),
    ];
  }
  if (/^(?:json|ya?ml)$/.test(kind)) {
    return under([folder], all(SCHEMA_REFERENCE).map(([, name]) => name));
  }
  if (kind === "py") {
    return imports().flatMap((imported) => {
      const files = pythonFiles(imported);
      const beside = under([folder], files);
      const isFound = imported.module.startsWith(".") ||
        beside.some((file) => read(file) !== undefined);
      return isFound ? beside : [...beside, ...under([""], files)];
    });
  }
  if (kind === "go" && !path.endsWith("_test.go")) {
    return goPackages(folder, imports().map(({ module }) => module), read);
  }
  return /^(?:ba|z)?sh$/.test(kind) ? under([folder, ""], all(SHELL_SCRIPT).map(shellFile)) : [];
}

/** The extension that a file has, or would have by its `#!` line. */
export function scriptKind(path: string, read: RootReader["read"]): string {
  if (extension(path)) return extension(path);
  const text = read(path) ?? "";
  if (text.startsWith(BUNDLED_VERIFIER_HEAD)) return "js";
  const line = /^#!.{0,200}/.exec(text)?.[0] ?? "";
  if (/ruby|perl/.test(line)) return /ruby/.test(line) ? "rb" : "pl";
  return /python/.test(line) ? "py" : /node|deno|bun|tsx/.test(line) ? "js" : "sh";
}

/** Where the root's import maps send these names. */
function aliased(names: string[], read: RootReader["read"]): string[] {
  if (names.length === 0) return [];
  const maps = ["package.json", "deno.json", "deno.jsonc", "tsconfig.json"].map(read).join();
  return [...maps.matchAll(ALIAS)].flatMap(([, alias, target]) => {
    const [from, to] = [alias, target].map((side) => side.replace(/\*.*/, ""));
    const isPrefix = /[*/]$/.test(alias);
    return names.filter((name) => isPrefix ? name.startsWith(from) : name === from)
      .map((name) => to + name.slice(from.length));
  });
}

/** TypeScript may name a file by what it compiles to. */
function scriptFiles(name: string): string[] {
  return [...SCRIPT_ENDINGS.map((end) => name + end), name.replace(/\.([cm]?)js(x?)$/, ".$1ts$2")];
}

/** A leading variable or command stands for a folder and is dropped, as in `$(dirname "$0")/lib.sh`. */
function shellFile([, sourced, run]: RegExpExecArray): string {
  return (sourced ?? run).trim().replace(/["']/g, "").replace(/^(?:.*[)}]|\$\w+)?\//, "");
}

function pythonFiles({ module, member }: Import): string[] {
  const name = module.replace(/^\.+/, "");
  const up = "../".repeat(Math.max(0, module.length - name.length - 1));
  const submodule = member && member !== "*" ? [name, member].filter(Boolean).join(".") : "";
  return [name, submodule].filter(Boolean).flatMap(moduleFiles).map((path) => up + path);
}

/** Where a Python module may be, and the packages that are loaded on the way to it. */
export function moduleFiles(module: string): string[] {
  const stems = module.split(".").map((_, at, names) => names.slice(0, at + 1).join("/"));
  return [`${stems.at(-1)}.py`, ...stems.map((stem) => `${stem}/__init__.py`)];
}

/** Those of the imports that are in the file's own module. */
function goPackages(folder: string, imports: string[], read: RootReader["read"]): string[] {
  for (const home of ancestors(folder)) {
    const module = /^module[ \t]{1,9}"?([^\s"]{1,300})/m
      .exec(read(fromFolder(home, "go.mod")!) ?? "")?.[1];
    if (!module) continue;
    return imports.filter((name) => `${name}/`.startsWith(`${module}/`))
      .flatMap((name) => fromFolder(home, `.${name.slice(module.length)}`) ?? [])
      .map((path) => path + GO_PACKAGE);
  }
  return [];
}
