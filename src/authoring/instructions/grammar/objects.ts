// Reads what follows the verb of a prohibition: a list of things, and what qualifies them.

import type { ParsedStatement } from "./parsed_statement.ts";
import type { FileScope } from "./scope.ts";
import { AND_OR, regex, TERM, TERMS, withoutStress } from "./vocabulary.ts";

const VERBS = {
  use:
    regex`us(?:e|ing)|call(?:ing)?|cast(?:ing)?(?: with| to)?|(?:rely|lean) on|reach for|(?:resort|fall back|drop down) to
  |throw(?:ing)?|raise|log with|access|read|set|declare|define|hard-?code|instantiate|construct|include|catch(?:ing)?`,
  run: /run(?:ning)?|execut(?:e|ing)|invoke|start|pass/,
  edit:
    /(?:hand-)?edit(?:ing)?|modify(?:ing)?|chang(?:e|ing)|touch(?:ing)?|alter|update|overwrite|write (?:in)?to|make changes (?:in|to)/,
  add:
    /add(?:ing)?|creat(?:e|ing)|(?:re)?introduc(?:e|ing)|writ(?:e|ing)|put(?:ting)?|leav(?:e|ing)|install(?:ing)?|bring in/,
  commit: /commit(?:ting)?|check in|stage/,
  import: /import(?:s|ing)?(?: (?:anything |directly )?from)?|depends? on|reach(?:es)? into/,
};
type Verb = keyof typeof VERBS;

export const VERB = regex`${Object.values(VERBS).map(({ source }) => source).join("|")}`;

/** One item of a list of what is forbidden. */
export interface Thing {
  /** What stood between backticks. Absent when it is told in words. */
  term?: string;
  /** The words around the term, or instead of it. */
  words: string;
}

export interface Objects {
  verb?: Verb;
  things: Thing[];
  scope: FileScope;
  /** What "import x from y" or "add files to y" goes on to name. */
  target?: string;
  isContrast?: boolean;
  /**
   * Why the terms may not be wrong everywhere, from the weakest doubt to the strongest.
   * - `instance`: they are given for something that is forbidden in words
   * - `purpose`: they are forbidden for one purpose
   * - `illustration`: they may only show what is meant
   */
  doubt?: "instance" | "purpose" | "illustration";
}

/** After "the", an adjective describes a thing and does not pick some of its uses. */
const BEFORE_TERM =
  regex`(?:the (?!global|same|whole|full)[a-z-]+ )?(?:(?:the|a|an|any|new|raw|bare|plain|direct|native|built-in|intrinsic
  |old|legacy|deprecated|existing|explicit|inline|generated|separate|typescript|go|python|node)(?:'s)? )*`;
const AFTER_TERM =
  regex`(?:type|call(?:er)?|function|method|macro|statement|keyword|operator|comment|directive|tag|element|helper
  |command|flag|option|argument|parameter|package|module|crate|file|folder|import|annotation|decorator|attribute|block|cast
  |assertion|pattern|alias|form|variant|wrapper|field|propert(?:y|ie)|prop|hack|clause|declaration|reference|component|hook|usage)s?|librar(?:y|ies)|director(?:y|ies)|class(?:es)?|api|syntax|left`;
const THING = regex`^${BEFORE_TERM}${TERM}(?: ${AFTER_TERM}){0,2}$`;

/** Where a list of things ends, and the words that may qualify all of them begin. */
export const QUALIFIER =
  regex` (?=(?:in|inside|within|under|outside|from|to|for|on|at|with|without|when|while|if|as|that|by|before
  |after|into|until|during|between|like|such|via|through|using|just|directly|straight|manually|ever|anywhere|elsewhere|here|again
  |yourself|itself|instead|only)\b)`;
/** "Files in x" names x, and is not qualified by it. */
const CONTENTS_OF =
  regex`^(?:(?:any|the) )?(?:anything|files?|code|contents?|(?:generated|vendored) \w+|(?<=the )[\w-]+(?: \w+)?s)
   (?:in|under|inside|of) (?=(?:the |any )?§)`;

export function objectsOf(
  parsed: ParsedStatement,
  words: string,
  said: string | undefined,
  within: FileScope,
): Objects | undefined {
  const verb = (Object.keys(VERBS) as Verb[]).find((name) =>
    said && regex`^${VERBS[name]}$`.test(said)
  );
  // What follows "or" and a new verb is another prohibition.
  const own = words.replace(/(?<=§\d+),? or (?:\w+ )(?:the|a|an|any) [^§]*$/, "");
  const [list, ...rest] = (verb === "add" ? own : own.replace(CONTENTS_OF, "")).split(QUALIFIER);
  // "Never commit with `--no-verify`" has no object but the flag.
  if (/^with §/.test(list)) return objectsOf(parsed, own.slice("with ".length), "use", within);
  const things = thingsIn(parsed, list, said);
  if (!things) return;

  const qualifier = rest.join(" ").replace(/^as a (?:new )?dependency/, "");
  const [, link, named, left] =
    regex`^(like|such as|with|using|via|from|to|on|in|into|under|at) (?:the |a )?(${TERMS})(?: ${AFTER_TERM}| paths?)?(.*)$`
      .exec(qualifier) ?? [];
  const isInWords = !TERM.test(list);
  if (isInWords && /like|such|with|using|via/.test(link)) {
    const found = objectsOf(parsed, named + left, said, within);
    return found &&
      {
        ...found,
        things: [...things, ...found.things],
        doubt: /like|such/.test(link) ? found.doubt ?? "instance" : "illustration",
      };
  }
  if (
    verb === "import" && /^(?:from|into)$/.test(link) &&
    isImporter(parsed.termsIn(named), things, within)
  ) {
    const importers = withoutStress(left) === "" && within.inside(parsed.itemsIn(named));
    return importers ? { verb, things, scope: importers } : undefined;
  }
  const links = verb === "import"
    ? /from/
    : verb === "add" && isInWords
    ? /to|in|under|at/
    : /with|on|^to/;
  const target = link && links.test(link) && parsed.termsIn(named).length === 1
    ? parsed.termsIn(named)[0]
    : undefined;
  const scope = scopeAfter(parsed, target ? left : qualifier, within);
  if (scope) return { verb, things, scope, target };
  const isPurpose = /^(?:to|for) [^§]*$/.test(withoutStress(qualifier)) &&
    !/\b(?:in|inside|when|if|unless|without|that|where)\b/.test(qualifier);
  // "Never add x to errors" leaves x for other things.
  const doubt = verb === "add" && qualifier.startsWith("to ") ? "illustration" : "purpose";
  return isPurpose && !isInWords ? { verb, things, scope: within, doubt } : undefined;
}

/** In "import `db/` from `ui/`", what is imported is a module itself, so `ui/` does the importing. */
function isImporter(terms: string[], things: Thing[], { repository, limits }: FileScope): boolean {
  const folders = terms.map((term) => repository.path(term, limits.folder))
    .map((path) => path?.exists ? path.folder : undefined);
  const isModule = ({ term = "" }: Thing): boolean => {
    const path = term.includes("/") ? repository.path(term, limits.folder) : undefined;
    return path?.exists
      ? !folders.some((folder) => (path.folder ?? path.sample).startsWith(folder!))
      : term !== "" && repository.dependsOn(term);
  };
  return folders.every(Boolean) && things.every(isModule);
}

function thingsIn(parsed: ParsedStatement, list: string, verb = ""): Thing[] | undefined {
  const items = list.split(AND_OR);
  // In "call x and ignore the result", the two together are forbidden.
  const isPair = items.length === 2 && / and /.test(list);
  const isUnderstood = items.every((item) =>
    TERM.test(item) ? THING.test(item) : item.split(" ").length <= 5 && !isPair
  );
  if (!isUnderstood) return;
  return items.map((item) => ({
    // To catch a type is not to use it.
    term: parsed.termsIn(item).map((term) => verb.startsWith("catch") ? `catch ${term}` : term)[0],
    words: item.replace(TERM, "").replace(/\s+/g, " ").trim(),
  }));
}

/** "Anywhere else" is outside the paths that the statement names. */
function scopeAfter(
  parsed: ParsedStatement,
  qualifier: string,
  within: FileScope,
): FileScope | undefined {
  if (!/^(?:anywhere else|elsewhere)$/.test(qualifier)) return parsed.after(qualifier, within);
  return within.outside(
    parsed.terms.filter((term) => term.includes("/")).map((path) => `\`${path}\``),
  );
}
