import $ from "dax";
import { ACDSL, PROJECT } from "../support/sandbox.ts";
import { logText, simulate } from "../support/simulation.ts";
import { ENV, FOLDER } from "./inputs.ts";
import { type Contender, race, ratio, say, withMemory } from "./measure.ts";

const RUNS = 1_000_000;
const STATE = `${FOLDER}/long-log`;

/** Five rules to a run, and nearly nine runs in ten with chance data, over about a year. */
function writeLog(path: string): void {
  const ids = ["FMT", "EXEC", "LINT", "DOCS", "GEN"].map((topic) => `ACDSL-GOLANG-${topic}-001`);
  const lines = simulate({ seed: 1, changes: Infinity, rate: 0.05, ids, step: 30_000 });
  $.path(path).writeTextSync("");
  for (let written = 0; written < RUNS; written += 10_000) {
    const batch = Array.from({ length: 10_000 }, () => lines.next().value);
    $.path(path).appendSync(logText(batch));
  }
}

/** It runs in the project, where the packages that `src/` imports are found. */
function script(code: string, expect: RegExp): Contender {
  const argv = [Deno.execPath(), "eval", "--node-modules-dir=manual", code];
  return { argv, cwd: PROJECT, env: { ...ENV, ACDSL_HOME: STATE }, expect };
}

export async function verdicts(): Promise<void> {
  const path = `${STATE}/verdicts.jsonl`;
  $.path(STATE).emptyDirSync();
  writeLog(path);
  const ours = {
    argv: [ACDSL, "verdicts", "-path", path],
    cwd: FOLDER,
    env: ENV,
    expect: /FMT-001 +true +\d{6} +\d{5} +[45]\.\d% /,
  };
  const parsing = script(
    `const file = Deno.openSync(${JSON.stringify(path)});
    const [chunk, decoder] = [new Uint8Array(65536), new TextDecoder()];
    let [rest, runs] = ["", 0];
    for (let size; size = file.readSync(chunk);) {
      const lines = decoder.decode(chunk.subarray(0, size), { stream: true }).split("\\n");
      lines[0] = rest + lines[0];
      rest = lines.pop();
      for (const line of lines) if (JSON.parse(line).ts) runs++;
    }
    console.log(runs);`,
    new RegExp(`^${RUNS}$`, "m"),
  );
  const reopening = script(
    `import { cachedStatistics } from "${PROJECT}/src/ablation/statistics.ts";
      console.log((await cachedStatistics()).arms.length);`,
    /^6$/m,
  );
  try {
    const times = await race(3, { ours, parsing });
    ratio("`verdicts` on 1,000,000 runs", times.ours, "Parsing the lines", times.parsing, 1.5);
    const { memory } = await withMemory(ours);
    const verdict = memory < 256 ? "meets" : "MISSES";
    say(`| The same, peak memory | ${memory.toFixed(0)} MiB | | | | ${verdict} 256 MiB |`);

    let seed = 1;
    const before = () => {
      const lines = simulate({ seed: ++seed, changes: 10, rate: 0.05 });
      $.path(path).appendSync(logText(lines));
    };
    const { again } = await race(5, { again: { ...reopening, before } });
    ratio("The saved summary, after more runs", again, "Parsing the lines", times.parsing);
  } finally {
    $.path(STATE).removeSync({ recursive: true });
  }
}
