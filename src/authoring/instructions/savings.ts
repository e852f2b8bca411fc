// What an import does to the size of each client's requests. These are estimates.

import { sumOf } from "../../ablation/counts.ts";
import type { Rule } from "../../core/rule.ts";
import { isDelivered } from "../../core/rule_line.ts";
import type { Tree } from "../../host/tree.ts";
import { estimateTokens, headingFor, ruleLine } from "../../report/delivery.ts";
import { Anchor } from "../../syntax/anchor.ts";
import { loadedFiles } from "./clients.ts";
import type { Move } from "./move.ts";
import { Documents } from "./references.ts";
import { groupsOf } from "./render.ts";
import { loadedTexts } from "./standing.ts";

/** In tokens. */
export interface Cost {
  /** In every request, from the first. */
  start: number;
  /** What the first read adds, as a mean over the files. */
  firstRead: number;
}

export interface Savings {
  client: string;
  /** What it loads by itself at the root, in tokens. */
  before: number;
  imported: Cost;
  moved: Cost;
}

const SAMPLED_FILES = 2000;

/** For each of these clients that starts with some instructions. `rules` are all the imported ones. */
export function savingsOf(tree: Tree, clients: string[], rules: Rule[], moves: Move[]): Savings[] {
  const step = Math.ceil(tree.files.length / SAMPLED_FILES);
  const sample = tree.files.filter((_, at) => at % step === 0);
  const told = rules.filter(isDelivered);
  const pointers = moves.flatMap(({ pointers }) => pointers.map(({ rule }) => rule));
  const unimported = new Set(pointers.map(({ importedFrom }) => importedFrom));
  const shares = new Map(
    groupsOf([...told, ...pointers]).flatMap((group) => {
      const share = new Anchor(group[0]).select(sample).length / Math.max(sample.length, 1);
      return group.map((rule) => [rule, share] as const);
    }),
  );
  const costOf = (loaded: number, some: Rule[]): Cost => {
    const { start = [], read = [] } = Object.groupBy(
      some,
      ({ anchor }) => anchor ? "read" : "start",
    );
    return {
      start: loaded +
        (start.length && estimateTokens([headingFor(""), ...start.map(ruleLine)].join("\n"))),
      firstRead: Math.round(
        sumOf(read, (rule) => shares.get(rule)! * estimateTokens(ruleLine(rule))),
      ),
    };
  };

  const standing = loadedTexts(tree, told.filter(({ importedFrom }) => importedFrom));
  const moved = new Set(moves.flatMap(({ rules }) => rules));
  const { target } = new Documents(tree);
  return clients.flatMap((client) => {
    const files = loadedFiles(tree).filter((file) =>
      file.client === client && file.atStart && file.folder === ""
    );
    if (files.length === 0) return [];
    const before = sumOf(files, ({ text }) => estimateTokens(text));
    const taken = moves.filter(({ file }) =>
      files.some(({ path }) => path === target(file.source.path))
    )
      .flatMap(({ file, lines }) => lines.map((number) => file.lines[number - 1]));
    const documents = files.filter(({ path }) => unimported.has(path));
    const stands = new Set(standing[client]?.flatMap(({ ids }) => ids));
    return {
      client,
      before,
      imported: costOf(before, told.filter(({ id }) => !stands.has(id))),
      moved: costOf(
        before - (taken.length && estimateTokens(taken.join("\n"))) -
          sumOf(documents, ({ text }) => estimateTokens(text)),
        [...told, ...pointers].filter((rule) =>
          !stands.has(rule.id) || moved.has(rule) || unimported.has(rule.importedFrom)
        ),
      ),
    };
  });
}
