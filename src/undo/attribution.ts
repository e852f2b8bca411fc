// Who wrote each file, and what a call set out to do. A loss is judged by both.

import type { Call, Memory, Turn } from "../core/call.ts";
import { quickHash } from "../core/hash.ts";
import { jsonIn } from "../core/json.ts";
import type { PathChange } from "../core/operation.ts";
import { encode, someOf } from "../core/text.ts";
import { lstat, realEntry, realPath } from "../host/files.ts";
import { basename, resolve, within } from "../host/paths.ts";
import { findWorkTree } from "../host/root.ts";
import type { KeptFile } from "./store.ts";

/** The rule whose memory holds the notes of calls. */
export const UNDO_RULE = "git-checkpoint";

/** Locations are absolute. */
export interface Attribution {
  /** As `LossRecord.by`. */
  by: string;
  /** The ID of the file as the user last left it, or "" if that has no copy. None if it is all the agent's. */
  usersVersion(location: string, file: KeptFile): string | undefined;
  /** A write at this time was in this turn, and nothing of the agent's can have made it. */
  isUsersSave(location: string, time: number, isTracked: boolean): boolean;
  /** A command ran, so its programs may have replaced files that it does not name. */
  isCommand: boolean;
  /** The agent wrote it by hand, and this call did not set out to drop it. */
  isAgentsWork(location: string, file: KeptFile): boolean;
  /** The call edits it in place, or gives up a merge that had changed it. */
  isEdited(location: string): boolean;
  /** The call moved or copied it, perhaps out of the work tree. */
  isCarriedOff(location: string): boolean;
  /** When the call began. */
  since: number;
}

/**
 * One note in the session's memory: of a call that is about to run or, with `end`, that has.
 * Files stand in it as their `pathKey`, since a path that an agent typed may hold a secret.
 */
export interface CallNote {
  key: number;
  start: number;
  end?: number;
  /** The top of each work tree that it may change, with the number of the last loss there. */
  tops: [top: string, lastLoss: number][];
  /** The files whose text it gave. */
  wrote?: number[];
  /** The files that a tool is to change, which are all that it can. */
  targets?: number[];
  /** Present for a command that may have gone on in the background: the files that it prints to. */
  outputs?: number[];
}

/** Another hook may format what a call wrote, once this one has seen the call end. */
const FORMATTER_MS = 5000;
/** For so long an MCP tool is taken to run, unless another call begins. */
const MCP_CALL_MS = 120_000;
/** A file is stamped with the time of the kernel's last tick, which may be this long ago. */
const CLOCK_TICK_MS = 10;
/** Some file systems round times down to steps this long. */
const COARSE_TIME_MS = 2000;

export function pathKey(location: string): number {
  return quickHash(encode(location));
}

export function addNote(memory: Memory, note: CallNote): void {
  memory.add(JSON.stringify(note));
}

export function callNotes(items: string[]): CallNote[] {
  return items.map((item) => jsonIn(item) as CallNote).filter((note) => note?.tops);
}

/** The same before a call and after it. A client may report a tool's text in another form by then. */
export function callKey(call: Call<unknown>): number {
  const paths = call.host.event.actions.map((action) => "path" in action && action.path);
  return quickHash(encode(JSON.stringify([call.subagent, call.command, paths])));
}

/** The files that a tool, and not a command, writes or deletes. */
export function toolTargets({ cwd, host }: Call<unknown>): string[] {
  return host.event.actions.flatMap((action) => {
    if (action.kind === "delete") return realEntry(resolve(cwd, action.path));
    if (action.kind !== "write") return [];
    return [action.path, action.from ?? []].flat().map((path) => realPath(resolve(cwd, path)));
  });
}

/** The agent may never have read the script that it starts. */
function isTyped({ operation }: PathChange): boolean {
  return !operation.origin;
}

/** The note of a call that has just ended. */
export function endedNote(call: Call<unknown>, begun: CallNote): CallNote {
  const { command, changes, failed, host: { event } } = call;
  const typed = changes.filter(isTyped);
  const spelled = typed.filter(({ kind, text }) => text || kind === "edit");
  const printed = typed.filter(({ kind, source }) =>
    !source && (kind === "write" || kind === "append")
  );
  const mayGoOn = command && (/(?<![&|<>])&(?![&>])/.test(command) ||
    (!failed && event.exitCode === undefined && !event.hidesExitCode));
  return {
    ...begun,
    end: Date.now(),
    wrote: [...toolTargets(call), ...spelled.map(({ path }) => realPath(path))].map(pathKey),
    outputs: mayGoOn ? printed.map(({ path }) => pathKey(realPath(path))) : undefined,
  };
}

/** For what changed while no call is known to have run. What changed during `notes` is the agent's. */
export function betweenCalls(notes: CallNote[] = [], turn: Turn = { mcpCalls: [] }): Attribution {
  const { began = Infinity, mcpCalls } = turn;
  const ended = notes.filter(({ end }) => end);
  const endedStarts = new Set(ended.map(({ start }) => start));
  const ofTurn = notes.filter(({ start }) => start > began);
  const unended = ofTurn.filter(({ start }) => !endedStarts.has(start));
  const isAfter = (start: number, location: string, time: number): boolean =>
    start - (isRounded(location, time) ? COARSE_TIME_MS : CLOCK_TICK_MS) <= time;
  const isByAgent = (location: string, time: number): boolean =>
    ended.some(({ start, end = 0, wrote, outputs }) =>
      isAfter(start, location, time) && (time <= end || outputs?.includes(pathKey(location)) ||
        (time <= end + FORMATTER_MS && wrote?.includes(pathKey(location))))
    ) ||
    mcpCalls.some((from) =>
      isAfter(from, location, time) && time <= from + MCP_CALL_MS &&
      !ended.some(({ start }) => from < start && start < time)
    );
  return {
    by: "",
    usersVersion: (location, { id = "", time, usersId }) =>
      isByAgent(location, time) ? usersId : id,
    isUsersSave: (location, time, isTracked) =>
      time > began && !isByAgent(location, time) &&
      !unended.some(({ start, targets }) =>
        isAfter(start, location, time) && (targets?.includes(pathKey(location)) ?? true)
      ) &&
      (isTracked ||
        !ofTurn.some(({ start, outputs }) => outputs && isAfter(start, location, time))),
    isCommand: false,
    isAgentsWork: () => false,
    isEdited: () => false,
    isCarriedOff: () => false,
    since: notes.at(-1)?.start ?? 0,
  };
}

/** One time in a thousand is a whole second by chance, so the repository's own must be one too. */
function isRounded(location: string, time: number): boolean {
  return time % 1000 === 0 && Number(lstat(`${findWorkTree(location)}/.git`)?.mtime) % 1000 === 0;
}

/** For a call that has ended, whose note is the last of `notes`. */
export function duringCall(call: Call<unknown>, notes: CallNote[]): Attribution {
  const { command, operations, changes, cwd, host: { event } } = call;
  const written = new Set(notes.flatMap(({ wrote }) => wrote ?? []));
  const programs = operations.filter(({ effect, origin }) => effect === "state-changing" && !origin)
    .map(({ program, subcommand }) => program === "git" ? `git ${subcommand}` : program);
  const runsGit = programs.some((name) => name.startsWith("git "));
  const givesUp = operations.some(({ program, flags }) =>
    program === "git" && flags.some(({ name }) => name === "--abort" || name === "--skip")
  );
  const targets = toolTargets(call);
  const writes = event.actions.filter((action) => action.kind === "write");
  const edited = [
    // After `sed -i` and `git restore` in one line, it is git that had the last word.
    ...runsGit ? [] : changes.filter(({ kind }) => kind === "edit"),
    ...writes.filter(({ change }) => change.kind !== "content"),
  ].map(({ path }) => realPath(resolve(cwd, path)));
  const deleted = changes.filter(isTyped).filter(({ kind }) => kind === "delete").map(({ path }) =>
    path
  );
  const carried = [
    ...changes.filter(({ path, source }) => source && lstat(path)).map(({ source }) => source!),
    ...writes.flatMap(({ from }) => from ? resolve(cwd, from) : []),
  ];
  const words = new Set(command.split(/[\s/'"`;&|()<>=,]+/));
  const isNamed = (location: string): boolean =>
    targets.includes(location) || words.has(basename(location)) ||
    (location.includes(" ") && command.includes(basename(location)));

  return {
    ...betweenCalls(notes, call.host.turn()),
    isCommand: command !== "",
    by: someOf([...new Set(programs.filter(Boolean))]) || (event.tool ?? ""),
    isAgentsWork: (location, { status }) =>
      written.has(pathKey(location)) && !isNamed(location) &&
      (status === "tracked" || !deleted.some((path) => covers(path, location))),
    isEdited: (location) => givesUp || edited.includes(location),
    isCarriedOff: (location) => carried.some((path) => covers(path, location)),
  };
}

/** Whether a path of a command is, or holds, a file. A pattern's file is gone, so its ends must do. */
function covers(path: string, location: string): boolean {
  const [head, ...rest] = realEntry(path).split(/[*?]|\[.*\]/);
  return rest.length === 0
    ? within(head, location) !== undefined
    : location.startsWith(head) && `${location}/`.includes(`${rest.at(-1)}/`);
}
