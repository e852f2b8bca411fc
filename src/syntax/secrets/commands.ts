// A command line as it may be stored. `redact` knows a credential by its looks; here even a weak
// password is known by where it stands.

import { shellWord, singleQuoted } from "../../core/shell_word.ts";
import { clip } from "../../core/text.ts";
import { redact } from "../secrets.ts";

const SEARCHED = 20_000;
const KEPT = 1000;

const NAME =
  "(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|auth(?:orization)?|credentials?|cookie|\\bsig(?:nature)?)";
const VALUE = String.raw`(?:"(?:\\.|[^"\\])*"?|'[^']*'?)?(?:\\.|\S)*`;

function flagOf(programs: string, flag: string): string {
  return String.raw`\b(?:${programs})\b[^;&|\n]{0,300}? ${flag}[ =]?`;
}

/** What stands before a secret. */
const LEADS = [
  String.raw`${NAME}(?:[_-][\w-]{0,40})?["']?(?:=|: ?)(?:(?:bearer|basic|token) )?`,
  String.raw`[_-](?:api|auth|access|store|key)?${NAME} {1,9}(?!-)`,
  String.raw`\b(?:config|configure)\b[^;&|\n]{0,300}?[ .]${NAME} {1,9}(?!-)`,
  String.raw`\bvault login {1,9}(?!-)`,
  flagOf(String.raw`mysql\w{0,9}|mariadb|mongo\w{0,9}|sshpass|login|sqlcmd|7z`, "-p"),
  flagOf("redis-cli|https?(?= )", "-a"),
  flagOf("curl", "(?:-[fiklsv]{0,8}[ub]|--(?:proxy-)?user)"),
  flagOf("zip|unzip", "-P"),
  flagOf("openssl enc", "-k"),
  flagOf("secret", "(?:-b|--body|--from-literal|--value)"),
];

function withoutPasswords(line: string): string {
  return LEADS.reduce(
    (text, lead) => text.replace(new RegExp(`(${lead})(?=\\S)${VALUE}`, "gi"), "$1[redacted]"),
    line,
  );
}

export function redactCommand(command: string): string {
  return clip(withoutPasswords(redact(command.slice(0, SEARCHED)).slice(0, 2 * KEPT)), KEPT);
}

/** Redacts single words of a command, of which only the whole line tells that they are passwords. */
export function wordRedactor(argv: string[]): (word: string) => string {
  const line = spellCommand(argv);
  const safe = withoutPasswords(redact(line));
  const kept = new Set(safe.split(" "));
  return (word) => {
    const alone = withoutPasswords(redact(word));
    const spelled = singleQuoted(word).slice(1, -1);
    const isKept = safe === line || kept.has(word) || safe.includes(spelled);
    return isKept || alone !== word ? alone : "[redacted]";
  };
}

/** A command line for these words, quoted as a person would type it. */
export function spellCommand(argv: string[]): string {
  return argv.map(shellWord).join(" ");
}
