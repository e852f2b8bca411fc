// What earlier scans found, and which files have changed since.
//
// Each saved scan is a generation. A file remembers the generation that first saw its stamp, and a
// job the generation that it was last complete in. So a job need only look at files newer than it.

import { concat, decode, encode } from "../../core/text.ts";
import { readCache, writeCache } from "../../host/state.ts";
import type { TreeFile } from "../../host/tree.ts";
import { BUILD } from "../../host/version.ts";
import { redactedJson } from "../../syntax/secrets.ts";

/** What a job has asked about the rest of the tree. */
export interface Premises {
  /** A digest of the tree's paths. */
  listing: number;
  /** Each question, with a digest of its answer. */
  answers: [question: string, answer: number][];
}

export interface SavedJob {
  generation: number;
  /** Only the files for which the job found something. */
  results: [path: string, result: unknown][];
  premises?: Premises;
}

interface Header {
  build: string;
  generation: number;
  jobs: [key: string, SavedJob][];
}

/** On disk: the number of files, a stamp and then a generation for each, and the header as JSON. */
interface Saved extends Header {
  stamps: Float64Array;
  firstSeen: Float64Array;
}

const FILE = "scan.bin";
/** Room for the rules of other branches and lifetimes, and for earlier spellings of a rule. */
const IDLE_JOBS_KEPT = 200;
const SEARCHES_WITHOUT_INDEX = 500;

export class ScanCache {
  /** For each file of the tree, by position. */
  readonly firstSeen: Float64Array;
  readonly #root?: string;
  readonly #stamps: Float64Array;
  readonly #generation: number;
  readonly #saved: Map<string, SavedJob>;
  readonly #current = new Map<string, SavedJob>();
  #outdated = false;

  /** With no root, the cache starts empty and is never saved. */
  constructor(files: readonly TreeFile[], root?: string) {
    const saved = root === undefined ? undefined : readCache(root, FILE, parse);
    this.#root = root;
    this.#generation = (saved?.generation ?? 0) + 1;
    this.#saved = new Map(saved?.jobs);
    this.#stamps = new Float64Array(files.length);
    files.forEach(({ stamp }, at) => this.#stamps[at] = stamp);
    this.firstSeen = new Float64Array(files.length).fill(this.#generation);
    if (saved) this.#recognize(saved);
  }

  /**
   * Both lists are in path order, so a stamp is nearly always the next one or close behind it.
   * Searching costs a pass over the list, so many misses are worth an index.
   */
  #recognize({ stamps, firstSeen }: Saved): void {
    let positions: Map<number, number> | undefined;
    let searches = 0;
    const search = (stamp: number, from: number): number => {
      if (++searches <= SEARCHES_WITHOUT_INDEX) return stamps.indexOf(stamp, from);
      if (!positions) {
        positions = new Map();
        for (let at = 0; at < stamps.length; at++) positions.set(stamps[at], at);
      }
      return positions.get(stamp) ?? -1;
    };
    for (let at = 0, next = 0; at < this.#stamps.length; at++) {
      const stamp = this.#stamps[at];
      if (Number.isNaN(stamp)) continue;
      const found = stamps[next] === stamp ? next : search(stamp, next);
      if (found < 0) continue;
      this.firstSeen[at] = firstSeen[found];
      next = found + 1;
    }
  }

  /** The positions of the files that a job of this generation has not seen. */
  newerThan(generation: number): number[] {
    const { firstSeen } = this;
    const positions: number[] = [];
    for (let at = 0; at < firstSeen.length; at++) {
      if (firstSeen[at] > generation) positions.push(at);
    }
    return positions;
  }

  /** A job whose premises no longer hold starts afresh. */
  job(key: string, hold?: (premises: Premises) => boolean | undefined): SavedJob {
    const saved = this.#saved.get(key);
    const stands = saved && (!saved.premises || hold?.(saved.premises));
    return stands ? saved : { generation: 0, results: [] };
  }

  /** Records a job that has now seen every file. `learned` is whether it had to read any. */
  complete(
    key: string,
    results: SavedJob["results"],
    learned: boolean,
    premises?: Premises,
  ): void {
    this.#current.set(key, { generation: this.#generation, results, premises });
    this.#outdated ||= learned || premises?.listing !== this.#saved.get(key)?.premises?.listing;
  }

  /** Makes the next scan read this file again. */
  distrust(position: number): void {
    this.#stamps[position] = NaN;
  }

  save(): void {
    if (this.#root === undefined || !this.#outdated) return;
    const idle = [...this.#saved].filter(([key]) => !this.#current.has(key));
    const header: Header = {
      build: BUILD,
      generation: this.#generation,
      jobs: [...this.#current, ...idle.slice(0, IDLE_JOBS_KEPT)],
    };
    const columns = [Float64Array.of(this.#stamps.length), this.#stamps, this.firstSeen];
    const parts = columns.map(({ buffer }) => new Uint8Array(buffer));
    writeCache(this.#root, FILE, concat([...parts, encode(redactedJson(header))]));
    this.#outdated = false;
  }
}

function parse(bytes: Uint8Array<ArrayBuffer>): Saved | undefined {
  const width = Float64Array.BYTES_PER_ELEMENT;
  const column = (from: number, length: number): Float64Array =>
    new Float64Array(bytes.buffer, bytes.byteOffset + from * width, length);
  const [count] = column(0, 1);
  const header: Header = JSON.parse(decode(bytes.subarray((1 + 2 * count) * width)));
  if (header.build !== BUILD) return;
  return { ...header, stamps: column(1, count), firstSeen: column(1 + count, count) };
}
