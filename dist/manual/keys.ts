// The keys of a JSON file of settings, from the JSON Schema that editors get.

import type * as z from "zod/mini";
import { markdownTable } from "../markdown_table.ts";
import { schemaFiles } from "../schemas.ts";
import { cell, code } from "./markdown.ts";

type Schema = z.core.JSONSchema.JSONSchema;

/** `name` is the schema's, such as `policy`. */
export async function keysTable([name]: string[]): Promise<string> {
  const root = (await schemaFiles())[`${name}.schema.json`] as Schema;
  return markdownTable(["Key", "Default", "Meaning"], keyRows(namedPartOf(root) ?? root, ""));
}

/** What each name stands for, in an object whose names the user chooses. */
function namedPartOf({ additionalProperties: part }: Schema): Schema | undefined {
  return typeof part === "object" ? part : undefined;
}

export function keyRows({ properties = {}, required }: Schema, prefix: string): string[][] {
  return Object.entries(properties as Record<string, Schema>).filter(([key]) => key !== "$schema")
    .flatMap(([key, value]) => {
      if (value.description) {
        const preset = required?.includes(key) ? "required" : defaultOf(value);
        return [[code(prefix + key), preset, cell(value.description)]];
      }
      const part = namedPartOf(value);
      const inner = keyRows(part ?? value, `${prefix}${key}.${part ? "NAME." : ""}`);
      if (inner.length === 0) throw new Error(`The key ${prefix}${key} has no description`);
      return inner;
    });
}

function defaultOf(schema: Schema): string {
  const text = JSON.stringify(schema.default ?? "");
  return text === '""' || text === "[]" ? "" : code(text.replaceAll(/(?<=["\]]),/g, ", "));
}
