// The page of guard rules, from the rules themselves.

import { CATALOG } from "../../src/catalog.ts";
import type { Rule } from "../../src/core/rule.ts";
import { loadPacks } from "../../src/engine/catalog.ts";
import { sampleOf } from "../../src/report/examples.ts";

const HEADINGS = { fail: "Fails", warn: "Is milder on", pass: "Passes" } as const;

function section(rule: Rule): string[] {
  const traits = [
    `**${rule.severity}**, on ${rule.on.join(", ")}`,
    rule.protected && "protected",
    rule.feeds && `needs [a feed](feeds.md) of the kind ${rule.feeds.join(" or ")}`,
    rule.optIn && `off until it is ${rule.optIn === true ? "enabled" : "configured"}`,
  ];
  const options = Object.entries(rule.options ?? {}).map((
    [name, { default: value, description }],
  ) => `- \`${name}\` (\`${JSON.stringify(value)}\`): ${description}`);
  const examples = Object.entries(HEADINGS).flatMap(([kind, name]) => {
    const samples = sampleOf(rule.examples?.[kind as "fail"], rule.protected ? 6 : 2)
      .map(({ heading, text }) => [heading && `# ${heading}`, text].filter(Boolean).join("\n"));
    return samples.length > 0 ? [`${name}:\n\n~~~~\n${samples.join("\n")}\n~~~~`] : [];
  });
  return [
    `### ${rule.id}`,
    `${rule.why}. ${traits.filter(Boolean).join("; ")}.`,
    options.join("\n"),
    ...examples,
  ];
}

export async function guardRulesPage(): Promise<string> {
  const packs = Map.groupBy(await loadPacks(CATALOG.packs), ({ pack }) => pack);
  const blocks = [
    "<!-- Written by `deno task docs` from src/rules/packs/. -->",
    "# Guard rules",
    "[Rules](rules.md#severity) explains severities, and [Configuration](configuration.md) how to set options.",
    ...[...packs].flatMap(([pack, rules]) => [`## ${pack}`, ...rules.flatMap(section)]),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
