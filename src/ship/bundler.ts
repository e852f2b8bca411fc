// Makes one executable file of a verifier in TypeScript or JavaScript and all that it imports.
// Trust, the policy and the cache then see every change to its code.

import type { Metafile } from "esbuild";
import { builtinModules } from "node:module";
import { parseJson } from "../config/json.ts";
import { BUNDLED_VERIFIER_HEAD, RUNTIME_CACHE_VARIABLE, RUNTIME_VARIABLE } from "../core/layout.ts";
import { shellWord } from "../core/shell_word.ts";
import { clip } from "../core/text.ts";
import { readConfig } from "../host/files.ts";
import { shippedVerifierFlags } from "../host/permissions.ts";
import { runProgram } from "../host/process.ts";
import { Scratch } from "../host/scratch.ts";
import { type Parcel, parcelOfText, Unshippable } from "./parcel.ts";

interface Start {
  /** The command that runs it in the source, up to the script. */
  starter: string[];
  /** Which of its arguments is the list of files, counted from 1. */
  listAt?: number;
  /** It is a `fix`. */
  mends: boolean;
}

const TIMEOUT_SECONDS = 60;
const SCOPED_GRANT = /^--allow-(read|write|run|net|sys)=[^\n\r\u2028\u2029]+$/;
const WIDE_GRANT = /^(-A|-[NW]|--allow-(all|write|run|net|ffi))$/;
const [IS_MAIN, MAIN_MODULE] = ["__acdsl_is_main__", "__acdsl_main_module__"];

const REQUIRE = 'import { createRequire as __createRequire } from "node:module";\n' +
  "const require = __createRequire(import.meta.url);\n";

export async function bundleVerifier(
  root: string,
  script: string,
  { starter, listAt, mends }: Start,
): Promise<{ parcel: Parcel; programs: string[]; notes: string[] }> {
  const code = (await bundle(root, script)).replace(/^#!.*\n/, "");
  const granted = starter.filter((word) => SCOPED_GRANT.test(word));
  const flags = shippedVerifierFlags(granted, mends).map(shellWord);
  if (listAt) flags.push(`"--allow-read=\${${listAt}}"`);
  const head = `${BUNDLED_VERIFIER_HEAD} DENO_NO_UPDATE_CHECK=1 DENO_NO_PACKAGE_JSON=1 ` +
    `DENO_DIR="\${${RUNTIME_CACHE_VARIABLE}:-$DENO_DIR}" ` +
    `exec "\${${RUNTIME_VARIABLE}:-deno}" run --quiet --no-config --no-lock --no-npm --no-remote ` +
    `--ext=js ${flags.join(" ")} "$0" "$@"\n`;

  const programs = granted.flatMap((flag) => /^--allow-run=(.*)/.exec(flag)?.[1].split(",") ?? []);
  const notes: string[] = [];
  const wide = starter.filter((word) => WIDE_GRANT.test(word));
  if (wide.length > 0) {
    notes.push(`${script} runs without ${wide.join(" ")}: only a grant with a list travels`);
  } else if (programs.length === 0 && /\bchild_process\b|\bDeno\.Command\b/.test(code)) {
    notes.push(
      `${script} may start no program: run it as \`deno run --allow-run=NAME\` to grant one`,
    );
  }
  const parcel = parcelOfText(head + (/\b__require\b/.test(code) ? REQUIRE : "") + code, true);
  return { parcel, programs, notes };
}

async function bundle(root: string, script: string): Promise<string> {
  using scratch = new Scratch();
  const metafile = scratch.path("meta.json");
  const aliases = new Map([
    ...builtinModules.filter((name) => !/[:/]/.test(name)).map((name) =>
      [name, `node:${name}`] as const
    ),
    ...importMap(root),
  ]);
  const build = async (...more: string[]): Promise<{ code: string; outside: string[] }> => {
    const { code, stdout, stderr } = await runProgram("esbuild", [
      `./${script}`,
      ...["--bundle", "--format=esm", "--platform=node", "--charset=utf8", "--log-level=error"],
      ...["--color=false", "--legal-comments=inline", `--metafile=${metafile}`],
      `--outfile=${metafile}.js`,
      `--define:import.meta.main=${IS_MAIN}`,
      `--define:require.main=${MAIN_MODULE}`,
      "--define:__dirname=import.meta.dirname",
      "--define:__filename=import.meta.filename",
      ...[...aliases].map(([name, meant]) => `--alias:${name}=${meant}`),
      ...more,
    ], { cwd: root, timeoutSeconds: TIMEOUT_SECONDS });
    if (code !== 0) {
      throw cannotBundle(script, /\[ERROR\] (.*)/.exec(stderr)?.[1] ?? stderr + stdout);
    }
    const { outputs } = JSON.parse(Deno.readTextFileSync(metafile)) as Metafile;
    const { imports, entryPoint } = Object.values(outputs).find(({ entryPoint }) => entryPoint)!;
    const outside = imports.map(({ path }) => path).filter((name) => !name.startsWith("node:"));
    return { code: withOneMain(Deno.readTextFileSync(`${metafile}.js`), entryPoint!), outside };
  };

  // esbuild does not know Deno's `npm:` names. A first build finds them.
  let built = await build("--external:npm:*");
  if (built.outside.length > 0) {
    for (const name of built.outside) {
      if (name.startsWith("npm:")) aliases.set(name, installedAs(name));
    }
    built = await build();
  }
  if (built.outside.length > 0) throw cannotBundle(script, `it imports ${built.outside[0]}`);
  return built.code;
}

function cannotBundle(script: string, why: string): Unshippable {
  return new Unshippable(`${script} cannot be bundled: ${clip(why.trim(), 300)}`, {
    fix: "Import only local files, node: modules and packages that are in node_modules",
  });
}

/** `npm:zod@4/mini` is `zod/mini` in node_modules. */
function installedAs(specifier: string): string {
  return specifier.replace(/^npm:\/?(@?[^@]+)(@[^/]*)?/, "$1");
}

function importMap(root: string): [name: string, meant: string][] {
  return ["deno.jsonc", "deno.json"].flatMap((file) => {
    const { imports } = Object(parseJson(file, readConfig(`${root}/${file}`, file) ?? "").value);
    return Object.entries(Object(imports)).map((
      [name, meant],
    ): [string, string] => [name.replace(/\/$/, ""), installedAs(String(meant))]).filter(([name]) =>
      /^[^./=][^=]*$/.test(name)
    );
  });
}

/**
 * In one file every module would take itself for the main one, or none would, and esbuild defines a
 * name for all modules alike. It puts the entry point's code last, under a comment with its path.
 */
function withOneMain(code: string, entryPoint: string): string {
  const at = code.lastIndexOf(`// ${entryPoint}\n`);
  const [imported, own] = at < 0 ? [code, ""] : [code.slice(0, at), code.slice(at)];
  const module = /\(exports\d*, (module\d*)\)/.exec(own)?.[1] ?? "undefined";
  return imported.replaceAll(IS_MAIN, "false").replaceAll(MAIN_MODULE, "undefined") +
    own.replaceAll(IS_MAIN, "true").replaceAll(MAIN_MODULE, module);
}
