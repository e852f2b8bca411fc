// The licences of everything in a bundle that others wrote.

import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";

const RULE = "=".repeat(80);

/** `inputs` are the files that esbuild read, relative to `project`. */
export function licenses(project: string, inputs: string[]): string {
  const folders = inputs.map((path) => packageFolder(resolve(project, path)))
    .filter((folder) => folder !== undefined).filter((folder) => folder !== project);
  const libraries = [...new Set(folders)].map((folder) => section(folder, licenseIn(folder)));

  const [deno, astGrep, esbuild, ajv] = ["deno", "@ast-grep/cli", "esbuild", "ajv"].map((name) =>
    installed(name)
  );
  // ast-grep's packages hold no licence file. Its terms are MIT's, as Deno's are.
  const mit = licenseIn(deno);
  const programs = [
    section(deno, mit),
    section(astGrep, mit.replace(/^Copyright.*/m, "Copyright (c) 2022 Herrington Darkholme")),
    section(esbuild, licenseIn(esbuild)),
  ];
  return [
    "This bundle holds the software below. Deno, ast-grep and esbuild are their makers' own builds.\n" +
    "Each links further libraries, which its Cargo.lock or go.mod lists, under their own licences.\n",
    ...programs,
    titled("RE2, compiled into re2-wasm (BSD-3-Clause)", re2License(installed("fast-uri", ajv))),
    ...new Set(libraries.sort()),
  ].join("\n");
}

function installed(name: string, dependent = import.meta.dirname!): string {
  return dirname(createRequire(`${dependent}/`).resolve(`${name}/package.json`));
}

/** re2-wasm leaves RE2's licence out. Its terms are the three BSD clauses, as `sample`'s are. */
function re2License(sample: string): string {
  const terms = /^Redistribution and use[^]*?SUCH DAMAGE\./m.exec(licenseIn(sample))?.[0];
  if (!terms) throw new Error(`${sample} no longer has the terms of the BSD licence`);
  return `Copyright (c) 2009 The RE2 Authors. All rights reserved.\n\n${terms}`.replace(
    /The names of any contributors may not/,
    "Neither the name of Google Inc. nor the names of its contributors\n      may",
  );
}

function packageFolder(path: string): string | undefined {
  return /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
}

function licenseIn(folder: string): string {
  const files = readdirSync(folder).filter((name) =>
    /^((un)?licen[cs]e|copying|notice)/i.test(name)
  );
  if (files.length === 0) throw new Error(`${folder} has no licence file, so it cannot be bundled`);
  return files.sort().map((name) => Deno.readTextFileSync(`${folder}/${name}`).trim()).join("\n\n");
}

function section(folder: string, text: string): string {
  const { name, version, license } = JSON.parse(Deno.readTextFileSync(`${folder}/package.json`));
  return titled(`${name} ${version} (${license})`, text);
}

function titled(title: string, text: string): string {
  return `${RULE}\n${title}\n${RULE}\n\n${text}\n`;
}
