// The generated parts of the manual's pages. Each lies between `<!-- generated: NAME WORD… -->` and
// `<!-- /generated -->`, and the rest of its page is written by hand.

import { agentsTable } from "../agents_table.ts";
import { agentFilesTable } from "./agent_files.ts";
import { commandsSection } from "./commands.ts";
import { guardSettingsTable } from "./guard_settings.ts";
import { actionClassesTable, adviceTable } from "./guard_tables.ts";
import { keysTable } from "./keys.ts";
import { limitsTable } from "./limits.ts";
import { mcpToolsTable } from "./mcp_tools.ts";
import { permissionsTable } from "./permissions.ts";
import { ruleFieldsTable } from "./rule_fields.ts";
import { firstRunTable, sharedParametersTable, verifiersSection } from "./verifiers.ts";

const SECTIONS: Record<string, (words: string[]) => string | Promise<string>> = {
  commands: commandsSection,
  "rule-fields": ruleFieldsTable,
  verifiers: verifiersSection,
  "shared-parameters": sharedParametersTable,
  "first-run": firstRunTable,
  limits: limitsTable,
  permissions: permissionsTable,
  "guard-settings": guardSettingsTable,
  keys: keysTable,
  "action-classes": actionClassesTable,
  advice: adviceTable,
  "mcp-tools": mcpToolsTable,
  agents: agentsTable,
  "hook-files": () => agentFilesTable((settings) => settings),
  "mcp-files": () => agentFilesTable(({ mcp }) => mcp),
};

const START = /^(?=<!-- generated: )/m;
const SECTION = /^(<!-- generated: (.+) -->)\n[^]*?^(<!-- \/generated -->[^]*)/m;

export function hasSections(page: string): boolean {
  return START.test(page);
}

export async function withSections(page: string): Promise<string> {
  const parts = page.split(START).map(async (part) => {
    if (!START.test(part)) return part;
    const [, start, request, rest] = SECTION.exec(part) ?? [];
    const [name, ...words] = request?.split(" ") ?? [];
    if (!SECTIONS[name]) throw new Error(`Unknown or unclosed section: ${part.split("\n")[0]}`);
    return `${start}\n\n${await SECTIONS[name](words)}\n${rest}`;
  });
  return (await Promise.all(parts)).join("");
}
