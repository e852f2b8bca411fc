// Which rules' text each agent has been given, so that a violation can be set against what it knew.

import { memoized } from "../core/concurrency.ts";
import type { RuleLine } from "../core/rule_line.ts";
import type { FileVersion } from "../core/verdict.ts";
import { safeName } from "../host/state.ts";
import { Session } from "./session.ts";

const keyOf = memoized(safeName);

/** The key includes the wording, so a rule whose reason was edited counts as not yet delivered. */
export function textKeyOf({ id, why }: Pick<RuleLine, "id" | "why">): string {
  return keyOf(`${id} ${why}`);
}

interface Place {
  root: string;
  path: string;
}

/** When a wording was first noted, and by which hook. */
type Notes = ReadonlyMap<string, { time: number; noter?: string }>;

const MOST_WAITING = 20;

/** What one agent has in its context. Each subagent has a context of its own. */
export class DeliveredRules {
  readonly #session: Session;
  readonly #subagent: string;
  readonly #notes = new Map<string, Notes>();

  constructor(session: Session, subagent = "") {
    this.#session = session;
    this.#subagent = safeName(subagent);
  }

  /** The wordings that hooks have delivered. */
  get told(): Notes {
    return this.#read("told");
  }

  /** The wordings that the client has read in its own instruction files. */
  get loaded(): Notes {
    return this.#read("loaded");
  }

  /** Since when the agent has known each wording, in either way. */
  get times(): ReadonlyMap<string, number> {
    const notes = [...this.told, ...this.loaded].sort(([, a], [, b]) => b.time - a.time);
    return new Map(notes.map(([wording, { time }]) => [wording, time]));
  }

  /** The latest files that had more rules than there was room for. */
  get waiting(): Place[] {
    return this.#session.list(this.#list("waiting")).slice(-MOST_WAITING).map((item) => {
      const [root, path = ""] = item.split("\0");
      return { root, path };
    });
  }

  /** Returns those of the rules that another hook has noted first. */
  add(rules: RuleLine[]): Set<RuleLine> {
    const noter = this.#note("told", rules);
    return new Set(
      rules.filter((rule) => (this.told.get(textKeyOf(rule)) ?? { noter }).noter !== noter),
    );
  }

  addLoaded(rules: RuleLine[]): void {
    this.#note("loaded", rules);
  }

  postpone(files: Place[]): void {
    this.#session.add(this.#list("waiting"), files.map(({ root, path }) => `${root}\0${path}`));
  }

  /** A compacted context no longer holds the text. */
  forget(): void {
    for (const kind of ["told", "loaded", "waiting"]) this.#session.forget(this.#list(kind));
    this.#notes.clear();
  }

  #list(kind: string): string {
    return `${kind}-${this.#subagent}.jsonl`;
  }

  #read(kind: string): Notes {
    return this.#notes.getOrInsertComputed(kind, () =>
      new Map(
        this.#session.list(this.#list(kind)).reverse().map((item) => item.split(" "))
          .map(([wording, time, noter]) => [wording, { time: Number(time), noter }]),
      ));
  }

  /** Returns the name under which the rules were noted. */
  #note(kind: string, rules: RuleLine[]): string {
    const noter = Math.random().toString(36).slice(2, 10);
    const news = [...new Set(rules.map(textKeyOf))].filter((one) => !this.#read(kind).has(one));
    this.#session.add(this.#list(kind), news.map((one) => `${one} ${Date.now()} ${noter}`));
    if (news.length > 0) this.#notes.delete(kind);
    return noter;
  }
}

/** Writes are noted for the root, since a later check may run in another session or none. */
function writesIn(root: string): Session {
  return new Session(`writes in ${root}`);
}

/** Keeps the wordings that a file's author had when it composed this version. */
export function noteAuthor(root: string, { file, version }: FileVersion, knew: string[]): void {
  writesIn(root).write(`${file}`, [version, ...knew].join(" "));
}

/** The wordings that `noteAuthor` kept. Undefined unless a tool last wrote this version. */
export function authorKnew(root: string, { file, version }: FileVersion): string[] | undefined {
  const [noted, ...knew] = writesIn(root).read(`${file}`)?.split(" ") ?? [];
  return noted === `${version}` ? knew : undefined;
}
