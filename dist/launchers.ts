// Makes the launchers from their templates and the table of permissions.

import {
  type EntryPoint,
  type EntryRoute,
  type GuardStep,
  permissionFlags,
  ROUTES,
  startFlags,
} from "../src/host/permissions.ts";

/** The guard hook may start this script, in which the launcher knows only the steps. */
export const STEP_SCRIPT = '#!/bin/sh\n. "${0%/*}/../bin/acdsl"\n';

/** The words after `step.sh` are the hook's to choose, so none can become a flag of the runtime. */
const STEP_COMMANDS: Record<GuardStep, string> = {
  trusted: `shift; ${startHook("guard", "trusted")}`,
  sandbox: `cache=$2; start --deny-import ${grants("sandbox")} "--import-map=$3" ` +
    '"data:text/javascript,$4"',
  checkpoint: `cd "$cache" && start --no-code-cache ${grants("checkpoint")} ` +
    '"$bundle/lib/checkpoint.js"',
};

export function shellLauncher(): string {
  const steps = Object.entries(STEP_COMMANDS).map(([step, command]) => `  ${step}) ${command} ;;`);
  const replay = `if [ "$command" = replay ]; then ${startCommand("cli", '"$frugal"')}; fi`;
  const branches = [
    ...['if [ "${0##*/}" = step.sh ]; then', "  case $1 in", ...steps, "  esac", "  exit 2", "fi"],
    ...[...ROUTES.map(branch), replay, startCommand("cli")],
  ];
  return `${template("launcher.sh")}${branches.join("\n")}\n`;
}

export function windowsLauncher(): string {
  return template("launcher.cmd").replace("@start@", startFlags("team").join(" "))
    .replaceAll("\n", "\r\n");
}

function template(name: string): string {
  return Deno.readTextFileSync(new URL(name, import.meta.url)).replaceAll(
    "@deno@",
    Deno.version.deno,
  );
}

/** `start` never returns, so the first branch that fits is the only one to run. */
function branch(route: EntryRoute): string {
  const { words, entry } = route;
  const more = words ? ` && { ${words.map((word) => `has ${word} "$@"`).join(" || ")}; }` : "";
  if ("command" in route) {
    return `if [ "$command" = ${route.command} ]${more}; then ${startCommand(entry)}; fi`;
  }
  const start = startHook(route.hook, entry);
  return `if [ "$1" = hook ] && [ "$2" = ${route.hook} ]${more}; then shift 2; ${start}; fi`;
}

/** A hook with wide grants needs a worker to narrow them. */
function startHook(hook: string, entry: EntryPoint): string {
  const start = entry === hook ? `name_for_${hook}; start` : "start --unstable-worker-options";
  return `${start} "$solo" ${grants(entry)} "$bundle/lib/${hook}.js" "$@"`;
}

function startCommand(entry: EntryPoint, tuning = '"$eager"'): string {
  return `start ${tuning} ${grants(entry)} "$bundle/lib/main.js" "$@"`;
}

function grants(entry: EntryPoint): string {
  return permissionFlags(entry).map((flag) => flag.includes("$") ? `"${flag}"` : flag).join(" ");
}
