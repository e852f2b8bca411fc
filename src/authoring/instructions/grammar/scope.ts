// Which files an instruction is about: those of its own file, narrowed by the places that it names.

import { extension } from "../../../host/paths.ts";
import { Anchor } from "../../../syntax/anchor.ts";
import { escapeRegex } from "../../../syntax/outline.ts";
import { EVERY_FILE, type PathScope } from "../to_anchor.ts";
import {
  factsOfLanguage,
  type LanguageName,
  languageOfPath,
  languagesCalled,
} from "./languages.ts";
import type { RepositoryFacts } from "./repository.ts";

/** How test files are named, up to the extension. */
const TEST_STEMS = [
  String.raw`\b(tests?|specs?|__tests__)/.*`,
  String.raw`[._](test|spec)`,
  String.raw`\btest_[^/]*`,
  String.raw`[a-z]Tests?`,
];
const NOT_SHIPPED = String.raw`(^|/)(scripts|tools|examples?|benches|docs)/`;

/** The anchor of a gate on code, and a path for its examples. */
export interface CodeFiles {
  fields: { anchor: string; "anchor-not"?: string };
  sample: string;
  language: LanguageName;
}

interface Limits {
  /** Where its paths start, and its commands run: "" or a path that ends in a slash. */
  folder: string;
  /** Patterns for a path up to its extension or, if they end in `$`, for all of it. */
  stems?: string[];
  languages?: LanguageName[];
  exceptions?: string[];
  isWithoutTests?: boolean;
}

export function eitherOf(patterns: string[]): string {
  const distinct = [...new Set(patterns)];
  return distinct.length === 1 ? distinct[0] : `(${distinct.join("|")})`;
}

export function anyExtension(extensions: string[]): string {
  const short = extensions.join("|").replace("ts|tsx|mts|cts", "[cm]?tsx?").replace(
    "js|jsx|mjs|cjs",
    "[cm]?jsx?",
  )
    .replace(/\[cm\]\?[jt]sx\?\|\[cm\]\?[jt]sx\?/, "[cm]?[jt]sx?");
  return eitherOf(short.split("|"));
}

export class FileScope {
  constructor(readonly repository: RepositoryFacts, readonly limits: Limits) {}

  /** That of a whole instruction file. */
  static of(
    repository: RepositoryFacts,
    { anchor, anchorNot }: PathScope,
    folder: string,
  ): FileScope {
    const isWholeFolder = anchor === EVERY_FILE || anchor === `^${escapeRegex(folder)}`;
    return new FileScope(repository, {
      folder,
      stems: isWholeFolder ? undefined : stemsIn(anchor, repository),
      exceptions: anchorNot ? [anchorNot] : [],
    });
  }

  #with(limits: Partial<Limits>): FileScope {
    return new FileScope(this.repository, { ...this.limits, ...limits });
  }

  get #start(): string {
    return this.limits.folder && `^${escapeRegex(this.limits.folder)}.*`;
  }

  /** Here a command is code, and nothing that the agent runs. */
  get isShell(): boolean {
    return this.limits.languages?.join() === "shell";
  }

  /** False for a language that only a few stray files are in. */
  isMainly(language: LanguageName): boolean {
    const { languages, stems, folder } = this.limits;
    return stems !== undefined ||
      (languages ?? this.repository.languagesIn(folder)).includes(language);
  }

  inFolder(folder: string): FileScope {
    return this.#with({ folder, stems: undefined });
  }

  /** For files that the repository does not have. */
  nowhere(): FileScope {
    return this.#with({ stems: [] });
  }

  inLanguages(languages: LanguageName[]): FileScope {
    return this.#with({ languages });
  }

  /** Narrowed to places, each a path between backticks or some words. Undefined if one is not known. */
  inside(places: string[]): FileScope | undefined {
    const names = places.map((place) =>
      place.replace(/^((the|our|any|all|new|a|an|(code|files|modules|anything) (in|under)) )+/, "")
        .replace(
          / (code|files?|sources?|package|crate|folders?|director(y|ies)|layer|modules?|app)$/,
          "",
        )
    );
    if (names.every((name) => languagesCalled(name).length > 0)) {
      return this.inLanguages(names.flatMap(languagesCalled));
    }
    if (
      names.every((name) =>
        /^(prod(uction)?|library|non-test|application|runtime|shipped)$/.test(name)
      )
    ) {
      const tests = this.#testStems().map(asAnchor);
      return this.#with({
        exceptions: [...this.limits.exceptions ?? [], ...tests, NOT_SHIPPED],
        isWithoutTests: true,
      });
    }
    if (names.some((name) => `/${this.limits.folder}`.endsWith(`/${name}/`))) return this;
    const folder = names.length === 1 ? this.#folderCalled(names[0]) : undefined;
    if (folder) return this.inFolder(folder);
    const stems = names.map((name) => this.#stemsOf(name));
    // Of "services and controllers", a young repository may have only the first.
    if (stems.every((some) => some?.length === 0) || stems.includes(undefined)) return;
    return this.#with({ stems: stems.flatMap((some) => some!) });
  }

  outside(places: string[]): FileScope | undefined {
    const inner = this.#with({ stems: undefined }).inside(places);
    if (places.length === 0 || !inner || inner.limits.languages !== this.limits.languages) return;
    const { anchor } = inner.paths();
    if (anchor === this.#with({ stems: undefined }).paths().anchor) return;
    const isWithoutTests = this.limits.isWithoutTests ||
      places.some((place) => /\btests?\b/.test(place));
    return this.#with({ exceptions: [...this.limits.exceptions ?? [], anchor], isWithoutTests });
  }

  #folderCalled(name: string): string | undefined {
    const { repository, limits: { folder } } = this;
    const path = name[0] === "`" ? repository.path(name.slice(1, -1), folder) : undefined;
    return path?.exists ? path.folder : undefined;
  }

  #stemsOf(name: string): string[] | undefined {
    if (name[0] === "`") {
      const path = this.repository.path(name.slice(1, -1), this.limits.folder);
      if (!path || (!path.exists && !/[/*]/.test(name))) return;
      return [path.anchor.endsWith("$") ? path.anchor : `${path.anchor}.*`];
    }
    if (/^(tests?|specs?)$/.test(name)) return this.#testStems();
    if (!/^[a-z][a-z-]+$/.test(name)) return;
    const one = name.replace(/ies$/, "y").replace(/s$/, "");
    const capitalized = one[0].toUpperCase() + one.slice(1);
    const folders = [name, one, `${one}s`, capitalized + name.slice(one.length)]
      .filter((word) => this.repository.named(`${word}/`, this.limits.folder).length > 0);
    return [
      ...new Set(folders.map((word) => `${this.#start}\\b${word}/.*`)),
      ...this.#inUse(one === name ? [] : [`[._]${one}`, `[a-z]${capitalized}`]),
    ];
  }

  #testStems(): string[] {
    const used = this.#inUse(TEST_STEMS);
    return used.length > 0 ? used : TEST_STEMS.map((stem) => this.#start + stem);
  }

  #inUse(stems: string[]): string[] {
    return stems.map((stem) => this.#start + stem)
      .filter((stem) => this.repository.sampleOf({ anchor: asAnchor(stem) }));
  }

  /** Every file of it, code or not. */
  paths(): PathScope {
    const { stems = [this.#start], exceptions = [] } = this.limits;
    return {
      anchor: stems.map(asAnchor).join("|") || EVERY_FILE,
      anchorNot: exceptions.join("|") || undefined,
    };
  }

  /** Its files in these languages, or in its main ones. Undefined when it has no such code. */
  code(among?: LanguageName[], only?: string[]): CodeFiles | undefined {
    const { repository, limits: { folder, stems = [this.#start], languages: named } } = this;
    const { anchorNot } = this.paths();
    const mayBeCode = (anchor: string): boolean => {
      const sample = repository.sampleOf({ anchor });
      return !sample || languageOfPath(sample) !== undefined;
    };
    const filesIn = (extensions: string[]): PathScope => {
      const { whole = [], open = [] } = Object.groupBy(
        stems,
        (stem) => stem.endsWith("$") ? "whole" : "open",
      );
      const ended = open.length > 0 ? [`${eitherOf(open)}\\.${anyExtension(extensions)}$`] : [];
      return { anchor: [...ended, ...whole.filter(mayBeCode)].join("|") || "^$", anchorNot };
    };
    const extensionsOf = (name: LanguageName): string[] =>
      factsOfLanguage(name).extensions.filter((one) => only?.includes(one) ?? true);

    const main = named ?? repository.languagesIn(folder);
    const fitting = (among?.filter((name) => named?.includes(name) ?? true) ?? main)
      .filter((name) => extensionsOf(name).length > 0);
    const isUsed = (name: LanguageName): boolean =>
      repository.sampleOf(filesIn(extensionsOf(name))) !== undefined;
    const languages = fitting.filter((name) => main.includes(name) || isUsed(name));
    if (languages.length === 0 || stems.length === 0) return;

    const scope = filesIn(languages.flatMap(extensionsOf));
    const first = languages.find(isUsed) ?? languages[0];
    const sample = repository.sampleOf(filesIn(extensionsOf(first))) ??
      ["example", "example_test", "tests/example"].map((stem) =>
        `${folder}${stem}.${extensionsOf(first)[0]}`
      )
        .find((path) => new Anchor(scope).test(path)) ??
      "";
    const language = languages.find((name) => extensionsOf(name).includes(extension(sample)));
    return language &&
      { fields: { anchor: scope.anchor, "anchor-not": anchorNot }, sample, language };
  }
}

/** An anchor made of globs may name files by their ends, whole folders, or both. */
function stemsIn(anchor: string, repository: RepositoryFacts): string[] {
  const grouped = /^[^(]*\|/.test(anchor) ? `(${anchor})` : anchor;
  const ofFiles = grouped.replaceAll("(/|$)", "$$").replace(/\$?$/, "$$");
  const ofFolders = `${grouped.replaceAll("(/|$)", "/")}.*`;
  if (!anchor.includes("$")) return [ofFolders];
  if (anchor.endsWith("$") && !/^[^(]*\|/.test(anchor)) return [anchor];
  const used = [ofFiles, ofFolders].filter((stem) =>
    repository.sampleOf({ anchor: stem === ofFiles ? stem : `${stem}.$` })
  );
  return used.length > 0 ? used : [/\\\.[\w(|)]+\$$/.test(ofFiles) ? ofFiles : ofFolders];
}

function asAnchor(stem: string): string {
  if (stem === "" || stem.endsWith("$")) return stem;
  return stem.endsWith(".*") ? stem.slice(0, -2) : `${stem}\\.\\w+$`;
}
