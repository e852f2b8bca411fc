// The bounds on generated verifiers: acdsl/evalgen.json.

import * as z from "zod/mini";
import { EVALGEN_FILE } from "../core/layout.ts";
import { parseJson, validate } from "./json.ts";

/** What a check takes: a Free tool, A syntax check, a Dependency, Judgment, or it is Gated. */
export const BANDS = ["F", "A", "D", "J", "G"] as const;

export type Band = typeof BANDS[number];

const COUNT = "a whole number above 0";
const LANGUAGES = '"go", "typescript" or "javascript", or a list of them';
const SOME_BANDS = `a list of bands, out of ${BANDS.join(", ")}`;
const PROGRAMS = 'a list of programs, such as ["git"]';

const count = z.int(COUNT).check(z.positive(COUNT));
const language = z.string().check(z.toLowerCase(), z.regex(/^(go|(type|java)script)$/, LANGUAGES));

export const boundsSchema = z.strictObject({
  $schema: z.optional(z.string("a path or an address")),
  language: z.optional(z.pipe(
    z.union([language, z.array(language)], LANGUAGES),
    z.transform((names) => [names].flat()),
  )).check(z.describe("`go`, `typescript` or `javascript`, or a list. Without it, any")),
  maxLines: z._default(count, 250).check(z.describe("The most non-empty lines in a file")),
  timeoutMaxS: z._default(count, 60).check(
    z.describe(
      "The highest `timeout_s` of a registry entry that names the file, its Go package or `bin/verifiers/PACKAGE`",
    ),
  ),
  bands: z._default(z.array(z.enum(BANDS, SOME_BANDS), SOME_BANDS), ["F", "A"]).check(
    z.describe("The bands that a task may have, and a verifier that states one as `// Band: A`"),
  ),
  autoApply: z._default(z.boolean("true or false"), false).check(
    z.describe("Whether `tasks --ready` hands out tasks that generate a verifier"),
  ),
  execAllowlist: z._default(z.array(z.string(PROGRAMS), PROGRAMS), []).check(
    z.describe(
      "The programs that it may start. A command line counts as `sh`, and a name that is computed fails",
    ),
  ),
  importPolicy: z.optional(z.string("text")).check(
    z.describe("A note for people. What may be imported is not a setting"),
  ),
}, "an object");

export type Bounds = z.output<typeof boundsSchema>;

/** An empty text gives the defaults. */
export function parseBounds(text: string): Bounds {
  return validate(parseJson(EVALGEN_FILE, text), [], boundsSchema);
}
