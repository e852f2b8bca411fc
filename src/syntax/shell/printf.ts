import { shellWord } from "../../core/shell_word.ts";
import type { CommandLine } from "./context.ts";
import { type Text, unmarked } from "./text.ts";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", e: "\x1b", "\\": "\\" };

/** Reads backslash escapes as `printf` and `echo -e` do. */
export function unescape(text: Text): Text {
  return text.replace(
    /\\(?:([ntre\\])|x([\da-fA-F]{1,2})|(0?[0-7]{1,3}))/g,
    (_, letter?: string, hex?: string, octal?: string) =>
      letter
        ? ESCAPES[letter]
        : unmarked(String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(octal!, 8))),
  );
}

/** What `printf` prints, without padding. Undefined when that would be too much. */
export function printf([format = "", ...values]: Text[], line: CommandLine): Text | undefined {
  const template = unescape(format);
  let output = "";
  let next = 0;
  do {
    if (next > 0 && !line.spend(template.length)) return undefined;
    output += template.replace(/%[-+ #\d.]{0,12}([a-zA-Z%])/g, (_, conversion: string) => {
      if (conversion === "%") return "%";
      const value = values[next++] ?? "";
      if (conversion === "q") return shellWord(value);
      return conversion === "b" ? unescape(value) : value;
    });
  } while (next > 0 && next < values.length);
  return output;
}
