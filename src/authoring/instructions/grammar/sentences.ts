// Cuts a sentence into clauses, with the many ways to say "never" made one.

import { splitAtCode } from "../markdown.ts";
import { isImperative } from "../wording.ts";
import { PROGRAM_NAMES } from "./programs.ts";
import { regex, TERMS } from "./vocabulary.ts";

/** What people write with no backticks, and still mean as code. */
const BARE_TERM = new RegExp(
  [
    regex`(?<=\b[Rr]un )${
      PROGRAM_NAMES.join("|")
    } (?!(?:and|or|in|on|for|to|with|before|after|when|the|it|[a-z]{2,}(?:s|ing|ly))\b(?![:-]))[a-z][\w:-]*`,
    /(?:npm|yarn|pnpm|bun|pip3?|poetry|pipenv|conda|uv)(?: (?:pip install|install|add|ci))?(?![\w-])/,
    /npx\b|bundle exec\b|--[a-z][\w-]+|<[a-z]\w* ?\/?>|@ts-[a-z-]+|(?:TODO|FIXME)\b/,
    /(?:console|System\.out|fmt)\.\w+(?:\(\))?|[a-z_][\w.]*\(\)/,
    /\.?[\w-]+(?:\/[\w.*-]+)*\/(?:[\w*-]+\.[a-z]+|\*+)?(?=[\s,.;:)]|$)|[\w-]+(?:\/[\w-]+){2,}/,
    /^[\w-]+\/[\w.-]+(?= [–—-] |: )/,
  ].map(({ source }) => `(?<![\\w§/.-])(?:${source})`).join("|"),
  "g",
);

const QUOTED_COMMAND = new RegExp(regex`["“](${PROGRAM_NAMES.join("|")} [\w:./= -]+)["”]`, "g");

/** Between quotation marks, as in "just now", these programs' names are words unless they are run. */
const EVERYDAY_WORD =
  /^(?:just|go|make|task|mix|black|swift|bundle|hatch|poetry|turbo|brew|gem|rake|dart|node) /;

const FORBIDDING = new RegExp(
  regex`\b(?:(?:must|should|shall|may) n(?:ot|ever)|(?:must|should)n't|do(?: not|n'?t)|never|avoid|refrain from
  |(?:on no account|under no circumstances)(?: may| should)?(?: you)?|steer clear of|stay away from|(?:are |is )?not allowed to)(?:,? (?:ever|for any reason|under any circumstances),?)?(?!\w)`,
  "g",
);

/** The text as shapes match it. `name` gives the placeholder for a term. */
export function masked(text: string, name: (term: string) => string): string {
  return splitAtCode(text.slice(0, 2000).replaceAll("§", ""))
    .map((part, at) => at % 2 ? name(part.replace(/^`+ ?| ?`+$/g, "")) : part).join("")
    .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/\b(npm|yarn|pnpm|bun|pip|poetry)\/(?=[a-z]+\b(?!\/|\.\w))/g, "$1 or ")
    .replace(
      QUOTED_COMMAND,
      (quoted, command) =>
        EVERYDAY_WORD.test(command) && !/\b(?:run|command)/i.test(text) ? quoted : name(command),
    ).replace(BARE_TERM, name)
    .toLowerCase().replaceAll("’", "'").replace(/(?<!\w)[*_]+|[*_]+(?!\w)/g, "")
    .replace(/^\W*?[❌🚫⛔✗✘]\W*?(?=[\w§])(?!.*\b(?:banned|forbidden)\b)/u, "never: ").replace(
      /^(?:\d+[.)] |[^\w§(]+)+/,
      "",
    )
    .replace(FORBIDDING, "never").replace(/^never:? (?:never|no)\b/, "never")
    .replace(/\bnever forget to\b/g, "always").replace(/\bzero (?=new )/g, "no ").replace(
      /\bkeep (§\d+) independent of /g,
      "$1 never import ",
    )
    .replace(/\s+/g, " ").replace(/[.!:\s]+$/, "");
}

export interface Sentence {
  /** Without its reasons. */
  text: string;
  /** What stands between brackets follows the clause that it stood in. */
  clauses: string[];
  /** The positions of those. */
  asides: number[];
}

const REASON = new RegExp(
  regex`(?:, (?:it|they|that|this|to (?:prevent|avoid|keep|ensure)|(?:the \w+|we|i) (?:\w+ )?(?:is|are|has|have|will|does))
  |,? (?:because|since|so that|so it|as (?:it|they|this|that)|which|otherwise|or (?:it|else|they|you|ci|the \w+ will)))\b[^;—:]*`,
  "g",
);
const BREAK =
  regex`\s*(?:;|\s[–-]{1,2}\s|—|→|->|=>|:(?:\s|$)|\s\|\s|,? (?:e\.g\.|i\.e\.|for example|for instance),? 
  |, (?=(?:never|always|use|prefer|no|not|\w+s never)\b)|, and (?=§\d+ never)|,? (?=(?:and|but) (?:never|always|use|prefer|no|not)\b)
  |,? (?=instead of |rather than |in place of )|(?<=§\d+) (?=(?:not|never) §))\s*`;
/** In "run the linter (`make lint`)", the brackets hold the object. */
const APPOSITION = new RegExp(
  regex`\b(run|execute|(?<=(?:you|after) )(?:chang|touch|alter|edit|modif)\w*) (?!.*\b(?:full|whole|entire)\b)[a-z' ,-]{3,80} \((${TERMS})\)`,
  "g",
);
/** The "or" of "never do this or call that", when no condition follows that could hold for both. */
const SECOND_PROHIBITION =
  /(?<=^never \w+ [^;]+),? or (?=(?:use|call|run|edit|move|import|add|create|press) (?![^;]*\b(?:without|when|if|in|on|for|before|after|during)\b))/;
/** Up to the comma that ends it, which is not one within a list. */
export const LEADING_CONDITION =
  /^((?:in|inside|within|under|for|to|when|if|while) [^,;:]*(?:, (?:and |or )?§\d+)*), (?!and |or )/;

export function sentenceOf(maskedText: string): Sentence {
  const inBrackets: string[] = [];
  const text = maskedText.replace(
    REASON,
    (reason) => reason.replace(/[^()]/g, "").replaceAll("()", ""),
  );
  const main = text.replace(APPOSITION, "$1 $2")
    .replace(/ ?\(([^()]*)\)/g, (_, aside) => `¶${inBrackets.push(aside) - 1}¶`)
    .replace(/^(never(?: \w+)?|use|instead of): /, "$1 ")
    .replace(/^(?:forbidden|banned|prohibited|not allowed): /, "never ")
    .replace(LEADING_CONDITION, "$1; ")
    .replace(SECOND_PROHIBITION, "; never ")
    // In "never call `x`, rely on `y`", a new command starts at the comma.
    .replace(
      /(?<=never [^;,]*§\d+), (?=(\w+) )/g,
      (comma, next) => isImperative(next) ? "; " : comma,
    );

  const sentence: Sentence = { text, clauses: [], asides: [] };
  const add = (clause: string): number => {
    const trimmed = clause.replace(/¶\d+¶/g, "").replace(/^[ ,]+|[ ,.]+$/g, "");
    return trimmed ? sentence.clauses.push(trimmed) - 1 : -1;
  };
  for (const clause of main.split(BREAK)) {
    add(clause);
    for (const [, at] of clause.matchAll(/¶(\d+)¶/g)) {
      sentence.asides.push(
        ...inBrackets[Number(at)].replace(/^e\.g\.,? |,? etc\.?$/g, "").split(BREAK).map(add),
      );
    }
  }
  return sentence;
}
