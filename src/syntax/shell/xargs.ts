// The programs that turn their input into arguments.

import { shellWord } from "../../core/shell_word.ts";
import type { ShellCall } from "./arguments.ts";
import type { Launch, WalkContext } from "./context.ts";
import { flagValues, hasFlag, lastValue } from "./operation.ts";
import { unescape } from "./printf.ts";
import { isShell } from "./programs.ts";
import type { Text } from "./text.ts";

export function xargs(call: ShellCall, context: WalkContext): Launch[] {
  const template = call.operands.length > 0 ? call.operands : ["echo"];
  const replacing = ["-I", "-J", "-i", "--replace"];
  if (!hasFlag(call, ...replacing)) {
    return [{ command: [...template, ...itemsOf(call, context, false)], noInput: true }];
  }
  const placeholder = lastValue(call, ...replacing) || "{}";
  return affordable(itemsOf(call, context, true), template, context).map((item) => ({
    command: template.map((word) => substituteItem(word, placeholder, item, context)),
    noInput: true,
  }));
}

export function parallel(call: ShellCall, context: WalkContext): Launch[] {
  const { operands } = call;
  const start = operands.indexOf(":::");
  const template = start < 0 ? operands : operands.slice(0, start);
  const items = start < 0
    ? itemsOf(call, context, true)
    : operands.slice(start).filter((operand) => operand !== ":::");
  const placeholder = lastValue(call, "-I") || "{}";
  // A script for a shell is meant as one word, with or without the -q that keeps it so.
  const isQuoted = hasFlag(call, "-q", "--quote") ||
    (isShell(template[0] ?? "") && template[1] === "-c");
  const given = template.map((word) => isQuoted && word !== placeholder ? shellWord(word) : word)
    .join(
      " ",
    );
  const script = given.includes(placeholder) ? given : `${given} ${placeholder}`;
  return affordable(items, template, context).map((item) => ({
    command: given === "" ? item : substituteItem(script, placeholder, shellWord(item), context),
    noInput: true,
  }));
}

/** `template` with `item` in each place of `placeholder`. */
export function substituteItem(
  template: Text,
  placeholder: Text,
  item: Text,
  { line }: WalkContext,
): Text {
  return template.replaceAll(placeholder, () => line.copy(item));
}

function itemsOf(call: ShellCall, context: WalkContext, byLine: boolean): Text[] {
  const { line, stdin } = context;
  const [file] = flagValues(call, "-a", "--arg-file");
  const input = file === undefined ? stdin && line.copy(stdin.text) : line.read(file, context);
  if (input === undefined) return [line.gaps.unknown("{}")];
  const [delimiter] = hasFlag(call, "-0", "--null")
    ? ["\0"]
    : flagValues(call, "-d", "--delimiter");
  if (!delimiter && !byLine) {
    const words = input.match(/(?:"[^"\n]*"|'[^'\n]*'|[^\s"']+)+/g) ?? [];
    return words.map((word) => word.replace(/["']/g, ""));
  }
  return input.split(delimiter ? unescape(delimiter) : "\n").map((item) => item.trim())
    .filter(Boolean);
}

/** All the items, or only the last when running the template for each would cost too much. */
function affordable(items: Text[], template: Text[], { line }: WalkContext): Text[] {
  const command = template.join(" ");
  if (line.spend(items.length * (command.length + 8))) return items;
  line.giveUp(`${command} ${items.join(" ")}`);
  return items.slice(-1);
}
