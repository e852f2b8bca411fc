import * as z from "zod/mini";
import { AcdslError } from "../core/error.ts";
import { LOCAL_REGISTRY_FILE, REGISTRY_FILE } from "../core/layout.ts";
import { LIMITS } from "../core/limits.ts";
import type { RegistryEntry } from "../core/registry.ts";
import { readConfig } from "../host/files.ts";
import { parseJson, validate } from "./json.ts";

const ARGV = 'a list of a program and its arguments, such as ["sh", "check.sh"]';
const TIMEOUT = `a whole number of seconds from 1 to ${LIMITS.timeoutSeconds}`;
const READS = 'a list of files and folders, such as ["config/"]';
const EXIT_CODES = "a list of exit codes, such as [0, 1]";

const argv = z.array(z.string(ARGV), ARGV).check(z.refine((words) => Boolean(words[0]), ARGV));

export const entrySchema = z.strictObject({
  argv: argv.check(z.describe("The program and its first arguments")),
  timeout_s: z._default(
    z.int(TIMEOUT).check(z.gte(1, TIMEOUT), z.lte(LIMITS.timeoutSeconds, TIMEOUT)),
    60,
  ).check(
    z.describe(
      `Seconds, up to ${LIMITS.timeoutSeconds}. Its whole process group is ended then, and when the program exits`,
    ),
  ),
  description: z._default(z.string("text"), "").check(z.describe("Shown by `acdsl explain`")),
  cache: z._default(z.enum(["files", "tree", "none"], '"files", "tree" or "none"'), "none")
    .check(
      z.describe(
        "Keeps a result until the governed `files` change, or any in the `tree`. `none` keeps none",
      ),
    ),
  reads: z._default(z.array(z.string(READS), READS), [])
    .check(z.describe('With `"cache": "files"`, further files and folders that the program reads')),
  output: z.optional(
    z.enum(["diagnostics", "paths", "sarif"], '"diagnostics", "paths" or "sarif"'),
  ).check(
    z.describe("Makes the entry a wrapped tool, which prints `diagnostics`, `paths` or `sarif`"),
  ),
  exit_codes: z.optional(z.array(z.int(EXIT_CODES), EXIT_CODES))
    .check(
      z.describe("The codes besides 0 with which a wrapped tool has run to its end. Without it, 1"),
    ),
  fix: z.optional(argv)
    .check(
      z.describe(
        "What `check --fix` runs on the files that drew a finding. It is called as `argv` is",
      ),
    ),
  per_file: z.optional(z.boolean("true or false"))
    .check(
      z.describe(
        "Whether a hook may run it on one file right after a write. Without it, true unless `output` is `paths` or `cache` is `tree`",
      ),
    ),
}, 'an object, such as {"argv": ["sh", "check.sh"], "timeout_s": 30}').check(
  z.refine((entry) => entry.reads.length === 0 || entry.cache === "files", {
    path: ["reads"],
    error: 'left out, unless "cache" is "files"',
  }),
  z.refine((entry) => !entry.exit_codes || entry.output !== undefined, {
    path: ["exit_codes"],
    error: 'left out, unless the entry wraps a tool with "output"',
  }),
);

export function parseRegistry(file: string, text: string): RegistryEntry[] {
  const json = parseJson(file, text);
  validate(json, [], z.looseObject({}, "an object that maps verifier names to entries"));
  return Object.keys(json.value as object).filter((name) => name !== "$schema").map((name) => ({
    name,
    source: json.placeOf([name]),
    ...validate(json, [name], entrySchema),
  }));
}

/** The registry, its local overlay and then `extra`: a later entry replaces an earlier one whole. */
export function loadRegistry(locate: (path: string) => string, extra?: string): RegistryEntry[] {
  const entries = [REGISTRY_FILE, LOCAL_REGISTRY_FILE]
    .flatMap((file) => parseRegistry(file, readConfig(locate(file), file) ?? ""));
  if (extra !== undefined) entries.push(...loadExtraRegistry(extra));
  return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
}

export function loadExtraRegistry(path: string): RegistryEntry[] {
  const text = readConfig(path);
  if (text !== undefined) return parseRegistry(path, text);
  throw new AcdslError(`The registry ${path} does not exist`, { fix: "Check the path" });
}
