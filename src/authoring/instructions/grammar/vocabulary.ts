// The words that every sentence shape shares. Shapes match text in lower case, in which each term
// that a statement names, such as a command or a path, is replaced by § and a number.

/** A pattern made of others. A line break, with the two spaces after it, stands for nothing. */
export function regex(parts: TemplateStringsArray, ...inner: (string | RegExp)[]): RegExp {
  const sources = inner.map((one) => `(?:${typeof one === "string" ? one : one.source})`);
  return new RegExp(String.raw(parts, ...sources).replace(/\n {2}/g, ""));
}

export const TERM = /§\d+/;
export const AND_OR = /,? (?:and\/or|or|and|nor|&) |, | ?\/ ?/;
export const TERMS = regex`${TERM}(?:${AND_OR}${TERM})*`;

/** Words that add stress to a prohibition or a duty, and take nothing from it. */
const STRESS = new RegExp(
  regex`(?:^| )(?:directly|straight|manually|by hand|ever|anywhere(?! else)|at all(?: times)?|here|again
  |(?:by )?(?:yourself|itself|themselves)|instead|always|only|exclusively|everywhere|locally|first|too|as well
  |in particular|full stop|for any reason|under any circumstances?|no matter what|as an agent
  |for (?:logging|debugging|(?:package|dependency) management)|in (?:new|committed|any|your|the|our) code
  |(?:in|for|across|throughout) (?:this|the|our) (?:repo(?:sitory)?|project|codebase|monorepo|workspace))(?![\w-])`,
  "g",
);

export function withoutStress(words: string): string {
  return words.replace(STRESS, "").replace(/^[ ,]+|[ ,]+$/g, "");
}

/** After one of these anywhere in a statement, nothing in it is certain. */
export const EXCEPTION =
  regex`\b(?:unless|except(?:ing)?|(?<!no )exceptions?(?::| (?:is|are|for|to|in|when|may|can)\b)
  |other than|everything else|apart from|aside from|however|last resort|sparingly|case by case|feel free
  |(?:is|are|'s|'re|be) (?:still |also |perfectly |only )?(?:fine|ok(?:ay)?|allowed|acceptable|accepted|permitted|tolerated|exempt)
  |(?<!not |never )(?:allowed|fine|ok|acceptable|permitted) (?:only )?(?:in|for|when|if)
  |you (?:can|may) (?:still |also )?(?:use|run|call|edit|skip)|(?:both|all) of the above|alternatively)(?![\w-])`;

export const HEDGE =
  regex`\b(?:(?:where|when|if|as)(?:ever)? (?:\w+ ){0,2}(?:possible|practical|feasible|necessary|needed|appropriate|applicable|reasonable|sense|can)
  |generally|usually|typically|normally|ideally|preferably|mostly|often|sometimes|probably|in general|most cases
  |tr(?:y|ies) (?:to|not)|consider|might|could|maybe|perhaps|recommend\w*|suggest\w*|encourag\w+|discourag\w+
  |aim (?:for|to)|optional(?:ly)?|relevant|appropriate|affected|roughly|approximately|rule of thumb|for now
  |used to|previously|formerly|currently|temporar\w+|no longer|no need)\b|\?$`;

const OPENS_CONDITION =
  regex`^(?:but |even )?(?:if|when|whenever|while|during|until|once|without|for|in|inside|within
  |under|outside|on|to|before|after|with|where|between|at|prior to|ahead of) `;

/** "Never do these without asking" sets a condition as much as "When releasing" does. */
export function isCondition(clause: string): boolean {
  return OPENS_CONDITION.test(withoutStress(clause)) ||
    /\b(?:without(?! (?:it|them|this)\b)|only (?:if|when|for|after)|(?:if|when) (?:you|the user))\b/
      .test(clause);
}
