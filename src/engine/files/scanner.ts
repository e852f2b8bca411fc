// Reads each file once for all the jobs that want it, and only when the cache has no answer.

import { type AcdslError, toAcdslError } from "../../core/error.ts";
import { positionOf } from "../../core/sorted.ts";
import { flawError, type Needles, type Source } from "../../core/verifier.ts";
import { readFromTree } from "../../host/source.ts";
import type { Tree } from "../../host/tree.ts";
import { needleTest } from "../../syntax/content_pattern.ts";
import { type Premises, ScanCache } from "./scan_cache.ts";

/** A question about single files. Its key must hold everything but the file that the answer rests on. */
export interface Job<T> {
  key: string;
  /** `position` is the path's in the tree. */
  wants(path: string, position: number): boolean;
  /** Asks about these paths alone. Such a job reads from the cache but adds nothing to it. */
  only?: ReadonlySet<string>;
  /** Text that holds none of these is not inspected. */
  needles?: Needles;
  /** Whether binary files are inspected too. */
  binary?: boolean;
  /** Whether text that does not decode is among the errors. What can be read of it is inspected. */
  strict?: boolean;
  /** What `inspect` has asked about other files, which no key could name beforehand. */
  surroundings?: { premises(): Premises | undefined; confirms(premises: Premises): boolean };
  /** A result for each source, in order; undefined for "nothing here". It must survive JSON. */
  inspect(sources: Source[]): (T | undefined)[] | Promise<(T | undefined)[]>;
}

export interface Scan<T> {
  results: Map<string, T>;
  /** Why some files have no answer. */
  errors: AcdslError[];
}

export type Progress = (task: string, done: number, total: number) => void;

/** A job while it runs. */
interface Work extends Scan<unknown> {
  job: Job<unknown>;
  /** Files first seen up to this generation are answered already. */
  generation: number;
  /** Made when some text holds a needle of any job, which most never do. */
  hasNeedle?: (text: string) => boolean;
  batch: Source[];
  learned: boolean;
  broken: boolean;
}

/** Batches bound the memory in use, and are large enough to be worth starting a tool for. */
const BATCH = { files: 4000, bytes: 32 * 1024 * 1024 };

export class Scanner {
  readonly #tree: Tree;
  readonly #cache: ScanCache;
  readonly #progress?: Progress;
  readonly #scans = new Map<string, Promise<Scan<unknown>>>();

  constructor(tree: Tree, options: { cache: boolean; progress?: Progress }) {
    this.#tree = tree;
    this.#cache = new ScanCache(tree.files, options.cache ? tree.root : undefined);
    this.#progress = options.progress;
  }

  /** Answers the jobs in one pass over the files. `scan` then finds them done. */
  async prefetch(jobs: Job<unknown>[]): Promise<void> {
    const fresh = new Map(jobs.map((job) => [identity(job), job]));
    const works = [...fresh].filter(([id]) => !this.#scans.has(id)).map(([, job]) =>
      this.#start(job)
    );
    const sweep = this.#sweep(works);
    for (const work of works) this.#scans.set(identity(work.job), sweep.then(() => work));
    await Promise.all(jobs.map((job) => this.#scans.get(identity(job))));
  }

  async scan<T>(job: Job<T>): Promise<Scan<T>> {
    const id = identity(job);
    if (!this.#scans.has(id)) await this.prefetch([job]);
    return await this.#scans.get(id) as Scan<T>;
  }

  save(): void {
    this.#cache.save();
  }

  #start(job: Job<unknown>): Work {
    const { generation, results } = this.#cache.job(
      job.key,
      (premises) => job.surroundings?.confirms(premises),
    );
    const stands = ([path]: [string, unknown]): boolean =>
      this.#cache.firstSeen[positionOf(this.#tree.files, path)] <= generation &&
      job.only?.has(path) !== false;
    return {
      job,
      generation,
      results: new Map(results.filter(stands)),
      errors: [],
      batch: [],
      learned: generation === 0,
      broken: false,
    };
  }

  async #sweep(works: Work[]): Promise<void> {
    if (works.length === 0) return;
    const { files } = this.#tree;
    const { firstSeen } = this.#cache;
    const oldest = works.reduce((low, { generation }) => Math.min(low, generation), Infinity);
    const hasAnyNeedle = needleTest(works.flatMap(({ job }) => job.needles ?? []));
    const withoutNeedles = works.filter(({ job }) => !job.needles);
    const forBinaries = works.filter(({ job }) => job.binary);
    const held = { files: 0, bytes: 0 };
    let read = 0;

    for (const at of this.#cache.newerThan(oldest)) {
      const file = files[at];
      const waits = ({ job, generation, broken }: Work): boolean =>
        firstSeen[at] > generation && job.only?.has(file.path) !== false && !broken &&
        job.wants(file.path, at);
      const first = works.find(waits);
      if (!first) continue;
      first.learned = true;
      if (read++ % 256 === 0) this.#progress?.("Reading files", at, files.length);

      let source: Source;
      try {
        source = readFromTree(this.#tree, file, forBinaries.some(waits));
      } catch (error) {
        this.#cache.distrust(at);
        for (const work of works.filter(waits)) work.errors.push(toAcdslError(error));
        continue;
      }
      const { kind, text } = source;
      for (const work of source.flaw ? works.filter((one) => one.job.strict && waits(one)) : []) {
        this.#cache.distrust(at);
        work.errors.push(flawError(source));
      }
      const candidates = kind !== "text"
        ? forBinaries
        : hasAnyNeedle(text)
        ? works
        : withoutNeedles;
      const takers = candidates.filter((work) =>
        waits(work) && (kind !== "text" || mayFind(work, text))
      );
      if (takers.length === 0) continue;
      for (const { batch } of takers) batch.push(source);
      if (++held.files >= BATCH.files || (held.bytes += file.size) >= BATCH.bytes) {
        await inspectBatches(works);
        held.files = held.bytes = 0;
      }
    }
    await inspectBatches(works);

    for (const { job, results, learned, broken } of works) {
      if (job.only || broken) continue;
      this.#cache.complete(job.key, [...results], learned, job.surroundings?.premises());
    }
  }
}

function mayFind(work: Work, text: string): boolean {
  const { needles } = work.job;
  return !needles || (work.hasNeedle ??= needleTest([needles]))(text);
}

function identity({ key, only }: Job<unknown>): string {
  return only ? `some ${key}` : `all ${key}`;
}

/** Jobs are asked side by side, so that those which start the same tool can share one launch. */
async function inspectBatches(works: Work[]): Promise<void> {
  await Promise.all(works.map(async (work) => {
    const sources = work.batch.splice(0);
    if (sources.length === 0) return;
    try {
      (await work.job.inspect(sources)).forEach((result, at) => {
        if (result !== undefined) work.results.set(sources[at].path, result);
      });
    } catch (error) {
      work.errors.push(toAcdslError(error));
      work.broken = true;
    }
  }));
}
