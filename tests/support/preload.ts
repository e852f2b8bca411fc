// The test tasks load this before each file. Code that runs in the tests' own process reads that
// process's environment, which must be the same whoever runs it: no home, git configuration, agent,
// proxy, locale or temporary folder of theirs.

import { PROJECT } from "./sandbox.ts";

const KEPT = /^(PATH|SEED|RUNS|KILLS|FIGURES|ACDSL_TEST_\w+)$/;
const HOME = `${PROJECT}/dist/out/test-home`;
const OURS = { HOME, ACDSL_HOME: `${HOME}/.claude/acdsl`, GIT_CONFIG_NOSYSTEM: "1", TZ: "UTC" };

// Files that run in parallel share one environment, so only the first of them replaces it.
if (Deno.env.get("HOME") !== HOME) {
  for (const name of Object.keys(Deno.env.toObject())) {
    if (!KEPT.test(name) && !(name in OURS)) Deno.env.delete(name);
  }
  Deno.umask(0o022);
  Deno.mkdirSync(HOME, { recursive: true });
  // HOME goes last, since it tells the other files that all is done.
  for (const [name, value] of Object.entries(OURS).reverse()) Deno.env.set(name, value);
}
