// A target as it stands: its own files and rules, and those that an earlier sync left there.

import type { Rule } from "../core/rule.ts";
import { parseRegistry } from "../config/registry.ts";
import { AcdslError } from "../core/error.ts";
import { sha256 } from "../core/hash.ts";
import {
  LAUNCHER_FILE,
  MANIFEST_FILE,
  REGISTRY_FILE,
  RULES_FILE,
  SYNCED_RULES_FILE,
  UNFINISHED_SYNC_ID,
  VERIFIERS_FOLDER,
} from "../core/layout.ts";
import type { RegistryEntry } from "../core/registry.ts";
import { discover } from "../engine/plan/discover.ts";
import { Scanner } from "../engine/files/scanner.ts";
import {
  isBinary,
  isExecutable,
  lstat,
  readConfig,
  realPath,
  stat,
  workingFolder,
} from "../host/files.ts";
import { ancestors, dirname, resolve, within } from "../host/paths.ts";
import { findWorkTree } from "../host/root.ts";
import type { TreeFile } from "../host/tree.ts";
import { openWorkTree } from "../host/work_tree.ts";
import { isPlainPath, type Manifest, readManifest } from "./manifest.ts";
import { isVerbatim, type Parcel } from "./parcel.ts";
import { syncedEntries } from "./shared_registry.ts";

/** `synced` is as a sync left it; `edited` was changed since; `own` never came from a sync. */
export type SyncState = "absent" | "synced" | "edited" | "own";

export function locateTarget(dest: string, source: string): string {
  const root = realPath(resolve(workingFolder(), dest));
  if (!stat(root)?.isDirectory || !findWorkTree(root)) {
    throw new AcdslError(`${dest} is not a folder in a git repository`, {
      fix: "Give --dest a checkout of the target",
    });
  }
  if (root !== source) return root;
  throw new AcdslError(`${dest} is the source itself`, { fix: "Give --dest another repository" });
}

export class TargetRepo {
  readonly manifest: Manifest;
  /** The target's files, less those that were shipped, which must not make a rule match. */
  files: TreeFile[] = [];
  ownRules: Rule[] = [];
  syncedRules: Rule[] = [];
  /** Where the shipped rules go. */
  ruleFile: string = RULES_FILE;
  /** The target's registry, if it is the target's own or was edited, so a sync may not replace it. */
  sharedRegistry?: { own: RegistryEntry[]; synced: Set<string>; isLink: boolean };

  private constructor(readonly root: string) {
    this.requireRealParents(MANIFEST_FILE);
    this.manifest = readManifest(root);
  }

  static async open(root: string): Promise<TargetRepo> {
    const target = new TargetRepo(root);
    const isUnrecorded = await target.#claimRuleFile();
    const tree = await openWorkTree(root);
    // Own and synced rules are loaded apart, since of two with one ID only the first would load.
    const rulesIn = async (files: TreeFile[]): Promise<Rule[]> => {
      const part = { ...tree, files };
      return (await discover(part, new Scanner(part, { cache: false }))).plan.rules;
    };
    const unshipped = (): TreeFile[] =>
      tree.files.filter(({ path }) =>
        !target.manifest.files.has(path) && path !== MANIFEST_FILE && path !== LAUNCHER_FILE
      );
    target.ownRules = await rulesIn(unshipped());
    target.syncedRules = (await rulesIn(tree.files.filter(({ path }) => path === target.ruleFile)))
      .filter(({ id }) => id !== UNFINISHED_SYNC_ID);
    if (isUnrecorded) await target.#adoptPrograms();
    target.files = unshipped();
    if (["own", "edited"].includes(await target.syncState(REGISTRY_FILE))) {
      const text = target.read(REGISTRY_FILE) ?? "";
      const entries = parseRegistry(REGISTRY_FILE, text);
      const isLink = lstat(`${root}/${REGISTRY_FILE}`)!.isSymlink;
      const synced = await syncedEntries(text, isLink ? new Map() : target.manifest.entries);
      const own = entries.filter(({ name }) => !synced.has(name));
      target.sharedRegistry = { own, synced, isLink };
    }
    return target;
  }

  read(path: string): string | undefined {
    return readConfig(`${this.root}/${path}`, path);
  }

  async syncState(path: string): Promise<SyncState> {
    if (!lstat(`${this.root}/${path}`)) return "absent";
    const recorded = this.manifest.files.get(path);
    if (!recorded) return "own";
    const digests = await this.#digests(path);
    return digests.some((digest) => recorded.includes(digest)) ? "synced" : "edited";
  }

  async holds(path: string, parcel: Parcel): Promise<boolean> {
    const wanted = await sha256(parcel.bytes);
    const [exact, unix] = await this.#digests(path);
    const converted = wanted === unix && !isVerbatim(path, parcel) &&
      this.manifest.files.get(path)?.includes(wanted);
    return Boolean(wanted === exact || converted) &&
      (!parcel.executable || isExecutable(`${this.root}/${path}`));
  }

  /** Refuses a path that a write would reach through a symlink. */
  requireRealParents(path: string): void {
    const obstacle = this.#obstacleTo(path);
    if (!obstacle) return;
    const what = lstat(obstacle)?.isSymlink ? "a symlink" : "a file";
    throw new AcdslError(`Cannot write ${path}, since ${obstacle} is ${what}`, {
      fix: "Put a real folder in its place",
    });
  }

  #obstacleTo(path: string): string | undefined {
    return ancestors(dirname(`${this.root}/${path}`))
      .find((folder) => within(this.root, folder) && lstat(folder)?.isDirectory === false);
  }

  /** A plain file's digest, and also its digest with LF endings, in case git gave it CRLF. */
  async #digests(path: string): Promise<string[]> {
    const location = `${this.root}/${path}`;
    if (!lstat(location)?.isFile || this.#obstacleTo(path)) return [];
    const bytes = Deno.readFileSync(location);
    const unix = !isBinary(bytes) && bytes.includes(13) &&
      bytes.filter((byte, at) => byte !== 13 || bytes[at + 1] !== 10);
    return await Promise.all((unix ? [bytes, unix] : [bytes]).map(sha256));
  }

  /**
   * Chooses the file for the shipped rules, and throws unless a sync may write it, since all else
   * depends on it. Returns true if the file came from a sync that left no manifest.
   */
  async #claimRuleFile(): Promise<boolean> {
    const isOwn = (path: string): boolean => {
      const info = lstat(`${this.root}/${path}`);
      return Boolean(info && !(info.isFile && /^\s*(#|\/\/).*synced from/.test(this.read(path)!)));
    };
    if (isOwn(RULES_FILE) || this.manifest.files.has(SYNCED_RULES_FILE)) {
      this.ruleFile = SYNCED_RULES_FILE;
      this.manifest.files.delete(RULES_FILE);
    }
    const state = await this.syncState(this.ruleFile);
    if (state === "absent" || state === "synced") return false;
    const file = `${this.root}/${this.ruleFile}`;
    if (isOwn(this.ruleFile)) {
      throw new AcdslError(`${file} is the target's own: it has no "synced from" header`, {
        fix: "Rename it, as to acdsl/local.acdsl. Its rules load from any *.acdsl file",
      });
    }
    if (state === "edited") {
      throw new AcdslError(`${file} has been edited since the last sync`, {
        fix: "Move the edit to the source or to another *.acdsl file, then delete this file",
      });
    }
    await this.#adopt(this.ruleFile);
    return true;
  }

  /** Adopts what a sync with no manifest wrote: its binary, and a registry for its rules alone. */
  async #adoptPrograms(): Promise<void> {
    const launcher = `${this.root}/${LAUNCHER_FILE}`;
    if (lstat(launcher)?.isFile && isBinary(Deno.readFileSync(launcher))) {
      await this.#adopt(LAUNCHER_FILE);
    }
    const entries = parseRegistry(REGISTRY_FILE, this.read(REGISTRY_FILE) ?? "");
    const serves = (rules: Rule[], { name }: RegistryEntry): boolean =>
      rules.some(({ verifier }) => verifier === name);
    if (entries.some((one) => !serves(this.syncedRules, one) || serves(this.ownRules, one))) return;
    const programs = entries.map(({ name }) => `${VERIFIERS_FOLDER}/${name}`).filter(isPlainPath);
    for (const path of [REGISTRY_FILE, ...programs]) await this.#adopt(path);
  }

  async #adopt(path: string): Promise<void> {
    const [digest] = await this.#digests(path);
    if (digest && !this.manifest.files.has(path)) this.manifest.files.set(path, [digest]);
  }
}
