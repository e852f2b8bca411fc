// Lays out a bundle: the launcher in bin/, the code in lib/, the programs in libexec/.

import type { BuildOptions, Metafile } from "esbuild";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { packagedProgram, packagedRe2 } from "../src/host/packaged.ts";
import { deferImports, grouped } from "./chunks.ts";
import { COMMON_CALLS } from "./common_calls.ts";
import { withoutExamples } from "./examples.ts";
import { shellLauncher, STEP_SCRIPT, windowsLauncher } from "./launchers.ts";
import { licenses } from "./licenses.ts";

// An installed package builds under --no-npm, where only `require` finds a package.
const esbuild: typeof import("esbuild") = createRequire(import.meta.url)("esbuild");

export const PROJECT: string = dirname(import.meta.dirname!);

/** `cli` and `guard` each run under several grants. `child` runs custom rules. */
const ENTRY_POINTS = {
  start: "cli/start.ts",
  cli: "cli/main.ts",
  read: "hooks/read.ts",
  guard: "hooks/guard.ts",
  checkpoint: "hooks/checkpoint.ts",
  child: "src/rules/custom/child.ts",
  mod: "mod.ts",
};

const NODE_MODULES = ["crypto", "diagnostics_channel", "fs", "net", "os", "stream", "tls", "util"];

/** `build` names this state of the sources, so that no cache outlives the code that wrote it. */
export async function writeBundle(folder: string, build: string): Promise<void> {
  const pages = await Promise.all(["src/serve/console/page", "src/team/dashboard"].map(buildPage));
  const [ACDSL_CONSOLE, ACDSL_DASHBOARD] = pages.map(({ json }) => JSON.stringify(json));
  const define = { ACDSL_BUILD: JSON.stringify(build), ACDSL_CONSOLE, ACDSL_DASHBOARD };
  const re2 = packagedRe2();
  const results = await Promise.all(
    Object.entries(ENTRY_POINTS).map(([name, entry]) =>
      bundle(name, entry, `${folder}/lib`, {
        ...define,
        ACDSL_RE2_SCRIPT: JSON.stringify(["cli", "mod"].includes(name) ? re2.script : ""),
        ACDSL_RE2_WASM: JSON.stringify(["cli", "mod"].includes(name) ? re2.wasm : ""),
      })
    ),
  );
  await esbuild.stop();

  Deno.mkdirSync(`${folder}/bin`);
  Deno.writeTextFileSync(`${folder}/bin/acdsl`, shellLauncher(), { mode: 0o755 });
  Deno.writeTextFileSync(`${folder}/bin/acdsl.cmd`, windowsLauncher());
  Deno.writeTextFileSync(`${folder}/lib/step.sh`, STEP_SCRIPT, { mode: 0o755 });
  const inputs = [...pages, ...results].flatMap(({ metafile }) => Object.keys(metafile.inputs));
  inputs.push(re2.location);
  Deno.writeTextFileSync(`${folder}/THIRD-PARTY-LICENSES.txt`, licenses(PROJECT, inputs));
  Deno.mkdirSync(`${folder}/libexec`);
  place(Deno.execPath(), `${folder}/libexec/deno`);
  for (const program of ["ast-grep", "esbuild"] as const) {
    place(binaryOf(program), `${folder}/libexec/${program}`);
  }
}

/** One build for each entry point, so that a hook's files hold nothing of the commands'. */
async function bundle(
  name: string,
  entry: string,
  outdir: string,
  define: Record<string, string>,
): Promise<{ metafile: Metafile }> {
  const options = {
    absWorkingDir: PROJECT,
    entryPoints: [entry],
    outdir,
    chunkNames: `${name}-[name]-[hash]`,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "neutral",
    mainFields: ["module", "main"],
    external: ["node:*"],
    // The PostgreSQL driver names Node's modules without the prefix.
    alias: Object.fromEntries(NODE_MODULES.map((name) => [name, `node:${name}`])),
    target: "esnext",
    minify: true,
    define,
    metafile: true,
    logLevel: "warning",
  } satisfies BuildOptions;
  const calls = COMMON_CALLS[name];
  const plain = await esbuild.build({ ...options, write: !calls });
  if (!calls) {
    deferImports(PROJECT, plain.metafile);
    return plain;
  }
  const plugins = [grouped(PROJECT, entry, calls, plain.metafile)];
  const isHook = entry.startsWith("hooks/");
  const modules = Object.keys(plain.metafile.inputs);
  if (isHook) plugins.push(await withoutExamples(binaryOf("ast-grep"), PROJECT, modules));
  const { metafile } = await esbuild.build({
    ...options,
    plugins,
    // semver looks at `process`, which Deno would take a third of a hook's time to set up.
    define: { ...define, ...isHook && { process: "undefined" } },
    logOverride: { "ignored-bare-import": "silent" },
  });
  deferImports(PROJECT, metafile, calls);
  return plain;
}

/** A page's script and style. They go into the code as text, so every form of acdsl has them. */
async function buildPage(folder: string): Promise<{ json: string; metafile: Metafile }> {
  const { outputFiles, metafile } = await esbuild.build({
    absWorkingDir: PROJECT,
    entryPoints: [`${folder}/main.tsx`, `${folder}/style.css`],
    outdir: "page",
    write: false,
    bundle: true,
    format: "esm",
    jsx: "automatic",
    jsxImportSource: "preact",
    minify: true,
    metafile: true,
    logLevel: "warning",
  });
  const [script, style] = [".js", ".css"].map((end) =>
    outputFiles.find(({ path }) => path.endsWith(end))!.text
  );
  return { json: JSON.stringify({ script, style }), metafile };
}

function binaryOf(program: "ast-grep" | "esbuild"): string {
  const binary = packagedProgram(program);
  if (!binary) throw new Error(`The npm package of ${program} has no binary for this system`);
  return binary;
}

function place(program: string, destination: string): void {
  Deno.copyFileSync(program, destination);
  Deno.chmodSync(destination, 0o755);
}
