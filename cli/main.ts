import { AcdslError, bestEffort, toAcdslError } from "../src/core/error.ts";
import { didYouMean } from "../src/core/suggest.ts";
import { checkpointCodeCache } from "../src/host/code_cache.ts";
import { releaseGit } from "../src/host/git_process.ts";
import { dropLauncherSettings } from "../src/host/permissions.ts";
import { sweepScratch } from "../src/host/scratch.ts";
import { VERSION } from "../src/host/version.ts";
import { type CommandEntry, parseWords, unknownVerb } from "./command.ts";
import { COMMANDS, DAILY_TOPICS, TOPICS } from "./commands.ts";
import { commandHelp, groupHelp, overview } from "./help.ts";
import { endProgress, print, printError } from "./terminal.ts";

const HELP = /^(help|--?h(elp)?)$/;
const ALL = /^--?all$/;
/** These answer agents, so their git is held as a hook's is. */
const FOR_AGENTS = ["hook", "mcp", "serve"];

async function main(args: string[]): Promise<number> {
  // --root may come first, as -C does for git.
  const leading = /^--?root$/.test(args[0]) ? 2 : /^--?root=/.test(args[0]) ? 1 : 0;
  const [name, ...words] = args.slice(leading);
  if (name === undefined || HELP.test(name) || ALL.test(name)) {
    const asked = words.filter((word) => !HELP.test(word) && !ALL.test(word));
    if (asked.length > 0) return main([...asked.slice(0, 2), "--help"]);
    print(overview(args.some((word) => ALL.test(word)) ? TOPICS : DAILY_TOPICS));
    return name === undefined ? 2 : 0;
  }
  if (/^(-{0,2}version|-[vV])$/.test(name)) {
    print(`acdsl ${VERSION}`);
    return 0;
  }
  if (!Object.hasOwn(COMMANDS, name)) {
    throw new AcdslError(`Unknown command "${name}"`, {
      fix: didYouMean(name.replace(/^-+/, ""), [...Object.keys(COMMANDS), "help", "version"]) ??
        "`acdsl --help --all` lists the commands",
    });
  }

  // A replay promises to use no network, so git is confined as it is for a hook.
  if (!FOR_AGENTS.includes(name) && name !== "replay") releaseGit();
  sweepScratch();
  return await run(name, COMMANDS[name], args.slice(0, leading), words);
}

async function run(
  name: string,
  entry: CommandEntry,
  root: string[],
  words: string[],
): Promise<number> {
  const { default: command } = await entry.load();
  if ("subcommands" in command) {
    const [inner, ...rest] = words;
    if (inner === undefined || HELP.test(inner)) {
      print(groupHelp(name, entry.summary, command));
      return inner === undefined ? 2 : 0;
    }
    if (Object.hasOwn(command.subcommands, inner)) {
      return run(`${name} ${inner}`, command.subcommands[inner], root, rest);
    }
    throw unknownVerb(name, inner, Object.keys(command.subcommands));
  }
  const { flags, operands } = parseWords(name, command, [...root, ...words]);
  if (!flags.help) return await command.run(flags as Parameters<typeof command.run>[0], operands);
  print(commandHelp(name, entry.summary, command));
  return 0;
}

dropLauncherSettings();
main(Deno.args).finally(endProgress).then(async (code) => {
  await bestEffort(checkpointCodeCache);
  return code;
}, (error) => {
  printError(toAcdslError(error));
  return 2;
}).then(Deno.exit);
