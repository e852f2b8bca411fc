// `acdsl/briefs.json`: what a brief must say. The lint and the generator both read it.

import * as z from "zod/mini";
import { AcdslError } from "../core/error.ts";
import { BRIEFS_FILE } from "../core/layout.ts";
import { didYouMean } from "../core/suggest.ts";
import { readConfig, realPath } from "../host/files.ts";
import { resolve, within } from "../host/paths.ts";
import { regexProblem } from "../syntax/re2.ts";
import { type JsonFile, parseJson, validate } from "../config/json.ts";

export interface Snippet {
  name: string;
  /** The line that opens it in a brief. */
  marker: string;
  body: string;
  /** It applies when every condition that it has holds. */
  when: { genres?: string[]; roles?: string[]; files?: string };
}

export interface Role {
  name: string;
  model?: string;
  agent_type: string;
  isolation: "worktree" | "none";
  gates: ("scope" | "check")[];
}

/** Names are in lower case. */
export interface BriefRegistry {
  /** Each is `key: value`, `key:` for any value, or a phrase. */
  markers: string[];
  genres: Map<string, string[]>;
  snippets: Snippet[];
  roles: Map<string, Role>;
  /** Kinds of subagent that need no brief, since they change nothing. */
  exempt: string[];
}

/** What holds where there is no file. */
const DEFAULTS = {
  markers: ["isolation: worktree", "dispatch-id:", "subagent-type:"],
  genres: { code: ["cite:file-line", "scope-allowlist:"], doc: [] },
};

export const STARTER_REGISTRY = {
  ...DEFAULTS,
  snippets: {
    "commit-cadence": {
      body:
        "Commit each working step on your own branch, so that nothing is lost if you are stopped.",
      when: { roles: ["implementer"] },
    },
  },
  roles: {
    implementer: { isolation: "worktree", gates: ["scope", "check"] },
    writer: { isolation: "worktree", gates: ["scope"] },
  },
  exempt_agent_types: ["Explore", "Plan"],
};

const NAME = /^[\w.-]+$/;
const MARKERS = 'a list of one-line markers, such as ["isolation: worktree", "dispatch-id:"]';
const NAMES = "a list of names";

const marker = z.string(MARKERS).check(
  z.regex(/^[^\r\n]*[\p{L}\p{N}][^\r\n]*$/u, MARKERS),
  z.maxLength(200, MARKERS),
);
const markers = z.array(marker, MARKERS);
const names = z.array(z.string(NAMES), NAMES);
const word = z.string("one word").check(z.regex(/^\S+$/, "one word"));
const section = (what: string): z.ZodMiniOptional =>
  z.optional(z.looseObject({}, `an object that maps names to ${what}`));

export const briefsFileSchema = z.strictObject({
  $schema: z.optional(z.string()),
  markers: z._default(markers, DEFAULTS.markers).check(
    z.describe(
      "What every brief must have: `key: value`, `key:` with any value, or a phrase. `brief new --set KEY=VALUE` fills one of your own, which is otherwise `none`",
    ),
  ),
  genres: z._default(
    z.record(z.string(), markers, "an object that maps names to markers"),
    DEFAULTS.genres,
  ).check(
    z.describe(
      "What a brief with that `brief-genre:` must have too. One with no genre must pass every genre's checks",
    ),
  ),
  snippets: section("snippets"),
  roles: section("roles"),
  exempt_agent_types: z._default(names, []).check(
    z.describe("Further subagents that need no brief, since they only read"),
  ),
}, "an object");

export const snippetSchema = z.strictObject({
  marker: z.optional(marker).check(
    z.describe("The line that opens the snippet in a brief. Without it, `<!-- snip:NAME -->`"),
  ),
  body: z.optional(z.string("text")).check(
    z.describe("Text that must be pasted under the marker, and followed by a blank line"),
  ),
  file: z.optional(z.string("a root-relative path")).check(
    z.describe("A file that holds the body, in its place"),
  ),
  when: z.optional(z.looseObject({}, 'an object, such as {"genres": ["code"]}')),
}, 'an object, such as {"body": "…"}');

export const whenSchema = z.strictObject({
  genres: z.optional(names).check(z.describe("Only briefs of these genres need it")),
  roles: z.optional(names).check(z.describe("Only briefs with these roles need it")),
  files: z.optional(z.string("an RE2 pattern")).check(
    z.describe("Only briefs with an item of the scope that this RE2 pattern matches need it"),
  ),
});

export const roleSchema = z.strictObject({
  model: z.optional(word).check(z.describe("The model of a brief with `brief-role: NAME`")),
  agent_type: z._default(word, "general-purpose").check(z.describe("Its `subagent-type:`")),
  isolation: z._default(z.enum(["worktree", "none"], '"worktree" or "none"'), "worktree").check(
    z.describe("`worktree` or `none`"),
  ),
  gates: z._default(z.array(z.enum(["scope", "check"], '"scope" or "check"'), "a list"), ["scope"])
    .check(
      z.describe(
        "`scope` holds the agent's writes to its allowlist. `check` runs the gate on its changes when it has finished",
      ),
    ),
}, 'an object, such as {"model": "sonnet"}');

/** With no root or no file, the defaults. */
export function loadBriefRegistry(root?: string): BriefRegistry {
  const text = root && readConfig(`${root}/${BRIEFS_FILE}`, BRIEFS_FILE);
  return parseBriefRegistry(text ?? "", (path) => {
    const location = realPath(resolve(root!, path));
    return within(root!, location) ? readConfig(location, path) : undefined;
  });
}

/** `read` gives the text of a snippet's file. */
export function parseBriefRegistry(
  text: string,
  read: (path: string) => string | undefined,
): BriefRegistry {
  const json = parseJson(BRIEFS_FILE, text);
  const file = validate(json, [], briefsFileSchema);
  const named = (key: "genres" | "snippets" | "roles"): string[] => {
    const all = Object.keys(file[key] ?? {});
    const bad = all.find((name, at) =>
      !NAME.test(name) || all.findIndex((other) => other.toLowerCase() === name.toLowerCase()) < at
    );
    if (bad === undefined) return all;
    throw new AcdslError(`"${bad}" cannot be a name`, {
      at: json.placeOf([key, bad]),
      fix: "Use letters, digits and dashes, and each name once",
    });
  };
  const genres = new Map(named("genres").map((name) => [name.toLowerCase(), file.genres[name]]));
  const roles = new Map(
    named("roles").map((key) => {
      const name = key.toLowerCase();
      return [name, { name, ...validate(json, ["roles", key], roleSchema) }];
    }),
  );
  return {
    markers: file.markers,
    genres,
    roles,
    snippets: named("snippets").map((name) => snippetOf(json, name, { genres, roles }, read)),
    exempt: file.exempt_agent_types.map((type) => type.toLowerCase()),
  };
}

function snippetOf(
  json: JsonFile,
  name: string,
  known: Pick<BriefRegistry, "genres" | "roles">,
  read: (path: string) => string | undefined,
): Snippet {
  const path = ["snippets", name];
  const refuse = (keys: string[], message: string, fix: string): AcdslError =>
    new AcdslError(message, { at: json.placeOf([...path, ...keys]), fix });
  const entry = validate(json, path, snippetSchema);
  const body = entry.file === undefined ? entry.body : read(entry.file);
  if (!body?.trim() || (entry.file !== undefined && entry.body !== undefined)) {
    const fix = 'Give it a "body", or the "file" in this root that holds one';
    throw refuse([], `The snippet ${name} has no body, or two`, fix);
  }
  const when = entry.when ? validate(json, [...path, "when"], whenSchema) : {};
  for (const key of ["genres", "roles"] as const) {
    when[key] = when[key]?.map((one) => one.toLowerCase());
    const unknown = when[key]?.find((one) => !known[key].has(one));
    if (unknown === undefined) continue;
    const fix = didYouMean(unknown, known[key].keys()) ?? `Add it to "${key}"`;
    throw refuse(["when", key], `The snippet ${name} names "${unknown}", which is unknown`, fix);
  }
  const problem = when.files !== undefined && regexProblem(when.files);
  if (problem) throw refuse(["when", "files"], `Bad regex: ${problem.message}`, problem.remedy);
  return { name, marker: entry.marker ?? `<!-- snip:${name} -->`, body: body.trim(), when };
}
