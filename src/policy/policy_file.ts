// What a branch may change about the rules that judge it: acdsl/policy.json.

import * as z from "zod/mini";
import { WHOLE_ID_PART } from "../config/entries.ts";
import { parseJson, validate } from "../config/json.ts";

const REF = 'the name of a branch, such as "origin/develop"';
const SCOPES = 'a list of ID scopes in capitals, such as ["GOLANG", "SQL"]';
const NAMES = 'a list of verifier names, such as ["gofmt"]';

const mode = z.enum(["free", "gated", "strict"], '"free", "gated" or "strict"');
const names = z._default(z.array(z.string(NAMES), NAMES), []);

export const policyFileSchema = z.strictObject({
  $schema: z.optional(z.string("a path or an address")),
  mode: mode.check(
    z.describe(
      "`free`: change anything, as with no file. `gated`: change the rules of some scopes. `strict`: change no rule",
    ),
  ),
  dist_mode: z.optional(mode).check(
    z.describe("The mode that `acdsl dist` gives its targets. Without it, `mode`"),
  ),
  base_ref: z._default(z.string(REF).check(z.regex(/^(?:[^-\s]\S*)?$/, REF)), "")
    .check(z.describe("The branch to compare with. If empty, the default branch")),
  editable_scopes: z._default(
    z.array(z.string(SCOPES).check(z.regex(WHOLE_ID_PART, SCOPES)), SCOPES),
    [],
  ).check(
    z.describe(
      "In gated mode, the scopes whose rules may be added, changed or removed. A scope is an ID's second segment: `SQL` in `ACDSL-SQL-001`",
    ),
  ),
  verifier_allowlist: names.check(
    z.describe(
      "The verifiers that those rules may name, before and after the change. If empty, the base's registry and the built-ins",
    ),
  ),
  local_overrides: names.check(
    z.describe(
      "The names that may stand in `registry.local.json`, or in a file given to `--registry`",
    ),
  ),
  allow_task_contracts: z._default(z.boolean("true or false"), true)
    .check(
      z.describe(
        'A branch may add `lifetime="task"` rules. One that has reached the base is a rule like any other',
      ),
    ),
}, 'an object, such as {"mode": "gated"}');

export type Policy = z.output<typeof policyFileSchema>;

export function parsePolicy(file: string, text: string): Policy {
  return validate(parseJson(file, text), [], policyFileSchema);
}
