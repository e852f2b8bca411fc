// Finds the text that is plainly about some files. A wrong place hides an instruction from the agent
// that needs it, so in doubt a text has none.

import { withPrefix } from "../../../core/sorted.ts";
import { basename } from "../../../host/paths.ts";
import { splitAtCode } from "../markdown.ts";
import type { Statement } from "../statements.ts";
import type { PathScope } from "../to_anchor.ts";
import { instructs, sentencesOf, topicOf, withoutCode } from "../wording.ts";
import { unlessUnreadable } from "./compile.ts";
import { languageOfPath, languagesCalled } from "./languages.ts";
import { ParsedStatement } from "./parsed_statement.ts";
import { plainCommand } from "./programs.ts";
import type { RepositoryFacts } from "./repository.ts";
import type { FileScope } from "./scope.ts";
import { LEADING_CONDITION } from "./sentences.ts";
import { isArea, isLayer, narrowedBy, OCCASIONAL } from "./titles.ts";
import { regex, TERMS } from "./vocabulary.ts";

/** An agent needs what stands under such a title before it opens any file. */
const ORIENTING_TITLE =
  regex`\b(?:architecture|workflows?|process|commands?|running|build(?:ing)?|ci|deploy\w*|releases?|environments?
  |set ?up|tooling|dependencies|packages|directories|organi[sz]ation|locations?|adding|creating|when to|vs|versus)\b`;
/** Commands, git and the conversation. */
const ON_WORKFLOW =
  regex`\b(?:(?<=^|[.;:,] |\b(?:always|never|not|n't|to|and|then|must|should|you|is|are|tests?) )(?:re-?)?run|runs|running
  |install\w*|commit\w*|push\w*|merg(?:e|ing)|branch|prs?|pull requests?|ci|deploy\w*|releases?
  |ask|approval|permission|the user|npm|pnpm|yarn|bun|pip|uv|poetry|dependenc(?:y|ies)|(?:re)?generated?)\b`;
/** Where files are, and what a new one is called. */
const ON_LAYOUT =
  regex`\b(?:(?:lives?|go(?:es)?|belongs?|located|resides?|stays?|placed?|put|kept) (?:\w+ ){0,3}(?:in|under|into)|co-?locat\w+|alongside
  |next to|file ?names?|director(?:y|ies)|folders?|(?:are|is) (?:defined |stored )?(?:in|under) \x60)(?!\w)`;
/** A demand on other files than those that the titles name. */
const REACHES_OUT =
  /\b(?:elsewhere|outside|everywhere|anywhere|call(?:ers?| sites?)|(?:the only|single) (?:file|place|source|layer))\b/;

/** Whether to test is decided in the code under test. Only how is a matter for test files alone. */
const ON_HOW_TO_TEST =
  /`|\b(?:mock|stub|spy|spies|assert|fixture|snapshot|table[- ]|helper|fake|selector|(?:single|each|per) test\b|tests? that\b)/;
const ON_WHETHER_TO_TEST =
  regex`\b(?:new|every|cover\w*|delet\w+|production|tdd|fail(?:s|ing)?|bugs?|regression tests?|testab\w+|(?:add|update) (?:\w+ )?(?:tests?|snapshots?)
  |tests? for|when (?:chang|modify|add)ing)\b`;

/** What a title may say beside its subject. */
const FILLER =
  /\b(?:the|for|development|cod(?:e|ing)|rules?|conventions?|guide(?:lines?)?|styles?|standards?|patterns?|best|practices?|naming|formatting|notes?)\b/g;
const HOME =
  regex`\b(?:lives?|are|is)(?: (?:all|located|kept|stored|defined))? (?:in|under) ${TERMS}`;
/** "Files in `a/` must", "`*.sql` files never" and "Python code should". */
const SUBJECT =
  regex`^(?:all |every |any )?(?:(?:files?|code|modules?|everything|anything) (?:in|under|inside) (${TERMS})|(${TERMS}|[\w#+]+) (?:files?|code))
   (?:must|should|never|always|may not)\b`;

/** Any other area's name, as in "API keys", may open a title about something else. */
const SURE_AREA = /\b(?:frontend|backend|mobile|ios|android)\b/;
/** Rules are told in any order, so such a text must stay beside the one before it. */
const LEANS_BACK = /^(?:this|these|that|it|they|examples?|e\.g|also|otherwise|but|except\w*)\b/i;

/** What is known of the file that some statements are from. */
export interface StatementSource {
  scope: FileScope;
  /** Its only first-level heading. */
  title?: string;
  /** The file is on one topic, where the title of a CLAUDE.md names the whole project. */
  isOnTopic?: boolean;
  /** The folder that all of it describes. */
  folder?: string;
}

/** The files that each statement is about, by its first line, if its file governs more. */
export function placesOfStatements(
  statements: Statement[],
  origin: StatementSource,
): Map<number, PathScope> {
  const { scope: ofFile, title, isOnTopic, folder } = origin;
  const places = new Map<number, PathScope>();
  if (ofFile.limits.stems) return places;
  const homes = new Map<string, string | undefined>();
  for (const [nth, statement] of statements.entries()) {
    const headings = statement.headings.filter((one, at) => at > 0 || one !== title);
    if (title && isOnTopic && !folder) headings.unshift(title);
    const sections = headings.map((_, at) => headings.slice(0, at + 1).join("\n"));
    const scope = unlessUnreadable(() => {
      const parsed = new ParsedStatement({ ...statement, headings }, ofFile);
      if (folder) {
        return REACHES_OUT.test(wordsOf(statement.text)) ? ofFile : ofFile.inFolder(folder);
      }
      homes.getOrInsertComputed(sections.at(-1) ?? "", () => homeOf(parsed));
      if (leansBack(statements, nth) || leansBack(statements, nth + 1) || isNeededFirst(parsed)) {
        return;
      }
      return scopeOf(parsed, ofFile, sections.map((one) => homes.get(one)).findLast(Boolean));
    });
    const place = scope && filesOf(scope, ofFile);
    if (place) places.set(statement.from, place);
  }
  return places;
}

/** A nested item needs no neighbour, since its rule repeats the one above it. */
function leansBack(statements: Statement[], nth: number): boolean {
  const [before, own] = [statements[nth - 1], statements[nth]];
  return own !== undefined && LEANS_BACK.test(own.text) &&
    own.headings.join() === before?.headings.join() && own.leadIns.length <= before.leadIns.length;
}

function wordsOf(text: string): string {
  return withoutCode(text).toLowerCase();
}

function termsOf(text: string): string[] {
  return splitAtCode(text).filter((_, at) => at % 2).map((term) => term.replaceAll("`", "").trim());
}

function isNeededFirst({ statement, above, scope: { repository } }: ParsedStatement): boolean {
  const { text, remarks, leadIns, headings, kind } = statement;
  const all = [...leadIns, text, remarks].join(" ");
  const isOrienting = ({ text }: { text: string }): boolean =>
    (topicOf(text) ?? "rules") !== "rules" || ORIENTING_TITLE.test(text) || OCCASIONAL.test(text);
  const isMapEntry = /^`[^`]+`(?:\.| ?[:—–-]) /.test(text)
    ? repository.path(termsOf(text)[0] ?? "", "")?.exists
    : !instructs(text) && termsOf(text).some((term) => term.endsWith("/"));
  return kind === "command" || isMapEntry || above.slice(0, headings.length).some(isOrienting) ||
    [ON_WORKFLOW, ON_LAYOUT].some((words) => words.test(wordsOf(all))) ||
    termsOf(all).some((term) =>
      /^\/[\w-]{3,}$|^[A-Z_\d]+=/.test(term) || plainCommand(term.split(/ [<"'{[]/)[0], repository)
    );
}

/** The folder of a section that opens as "Email templates: All live in `mail/templates/`" does. */
function homeOf(parsed: ParsedStatement): string | undefined {
  const { statement: { headings }, above, sentences: [first], scope } = parsed;
  const [term, other] = parsed.termsIn(HOME.exec(first?.text ?? "")?.[0]);
  const path = term && !other ? scope.repository.path(term, scope.limits.folder) : undefined;
  const subject = above[headings.length - 1]?.text.replace(FILLER, "").match(/[a-z]+/g);
  const isNamed = (word: string): boolean =>
    path!.folder!.toLowerCase().includes(word.replace(/s$/, ""));
  return path?.exists && path.folder && subject?.every(isNamed) ? path.folder : undefined;
}

function scopeOf(parsed: ParsedStatement, ofFile: FileScope, home?: string): FileScope | undefined {
  const { text } = parsed.statement;
  const titled = titledScope(parsed, ofFile, home);
  const masked = parsed.mask(text);
  const [, inside, named] = SUBJECT.exec(masked) ?? [];
  const subject = inside ?? named;
  const opening = subject ? `in ${subject}` : LEADING_CONDITION.exec(masked)?.[1];
  const isNamed = opening && sentencesOf(text).length <= 2 &&
    (/§|\b(?:tests|code|files)$/.test(opening) || languagesCalled(opening.slice(3)).length > 0) &&
    (!subject || /§|^test$/.test(subject) || languagesCalled(subject).length > 0);
  const own = isNamed ? parsed.after(opening, titled ?? ofFile) : undefined;
  return REACHES_OUT.test(wordsOf(text)) ? undefined : own ?? titled;
}

function titledScope(
  parsed: ParsedStatement,
  ofFile: FileScope,
  home?: string,
): FileScope | undefined {
  const narrows = (title: string): boolean =>
    narrowedBy(title, parsed.termsIn(title), ofFile) !== ofFile;
  // "Frontend and database" is about more than the one that has a folder.
  const isPartly = ({ text }: { text: string }): boolean =>
    narrows(text) &&
    text.replace(/\(.*\)/, "").split(/ and | ?[&,/] ?/).some((part) =>
      !narrows(part) && part.replace(FILLER, "").trim() !== ""
    );
  // Beside `apps/`, a package called "backend" is a library, and seldom the backend itself.
  const isLibrary = /^(?:packages|crates)\//.test(parsed.scope.limits.folder) &&
    ofFile.repository.named("apps/").length > 0;
  const isDoubtful = ({ text }: { text: string }): boolean => {
    const words = text.replace(FILLER, "").match(/[a-z]+/g) ?? [];
    const others = words.filter((word) => !isArea(word) && !isLayer(word) && word !== "and");
    return narrows(text) && !text.includes("§") && words.some(isArea) &&
      (isLibrary || (!SURE_AREA.test(text) &&
        others.some((word) => languagesCalled(word).length === 0)));
  };
  if (parsed.above.some((title) => isPartly(title) || isDoubtful(title))) return;
  const scope = home && !parsed.scope.limits.stems ? parsed.scope.inFolder(home) : parsed.scope;
  const words = wordsOf(parsed.statement.text);
  const isOnTests = parsed.above.some(({ text }) => /\b(?:tests?|testing|specs)\b/.test(text));
  if (isOnTests && scope.limits.stems) {
    // Rust's tests stand in the files that they test.
    const isInline = scope.repository.languagesIn(scope.limits.folder).includes("rust");
    if (isInline || !ON_HOW_TO_TEST.test(words) || ON_WHETHER_TO_TEST.test(words)) {
      return parsed.scope.inFolder(parsed.scope.limits.folder);
    }
  }
  // "Bash" may head advice on the agent's own commands.
  return scope.isShell ? undefined : scope;
}

function filesOf(scope: FileScope, ofFile: FileScope): PathScope | undefined {
  if (JSON.stringify(scope.limits) === JSON.stringify(ofFile.limits)) return;
  if (scope.limits.stems?.length === 0) return;
  const files = scope.limits.languages && scope.code()?.fields;
  const place = files ? { anchor: files.anchor, anchorNot: files["anchor-not"] } : scope.paths();
  return place.anchor !== ofFile.paths().anchor && ofFile.repository.sampleOf(place)
    ? place
    : undefined;
}

/** The folder of a document that lies among code and describes it, such as `src/parser/README.md`. */
export function folderDescribedBy(
  path: string,
  title: string | undefined,
  statements: Statement[],
  repository: RepositoryFacts,
): string | undefined {
  const folder = path.replace(/[^/]*$/, "");
  const isAmongCode = folder && !/(?:^|\/)(?:\.|docs?\/|documentation\/)/i.test(folder) &&
    withPrefix(repository.tree.files, folder).some(({ path }) => languageOfPath(path));
  const isOrienting = statements.some(({ kind }) => kind === "command") ||
    topicOf(title ?? "") === "description" || ORIENTING_TITLE.test(wordsOf(title ?? ""));
  if (!isAmongCode || isOrienting) return;
  const spelled = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
  // "Notion service: the client" names NotionService/, where "API style" may be for its callers too.
  const [name] = (title ?? "").split(/:| [—–(-]/);
  const own = spelled(basename(folder.slice(0, -1)));
  const names = [
    name,
    name.replace(/.*\/(?=\w)/, ""),
    name.replace(/ (?:module|package|feature|layer)$/i, ""),
  ];
  return own && names.map(spelled).includes(own) ? folder : undefined;
}
