// A dispatch's own work tree: made beside the repository, and removed only when nothing is lost.

import { AcdslError } from "../../core/error.ts";
import { stat } from "../../host/files.ts";
import { askGit, git, gitPaths, ignoredAmong, resolveCommit } from "../../host/git.ts";
import { expandGlob } from "../../host/glob.ts";
import { within } from "../../host/paths.ts";
import { repositoryOf } from "../../host/repository.ts";
import { findWorkTree } from "../../host/root.ts";
import type { Dispatch } from "../../ledger/dispatches.ts";

type Worktree = NonNullable<Dispatch["worktree"]>;

const MOST_MATCHES = 1000;

export async function planWorktree(root: string, id: string): Promise<Worktree> {
  const base = await resolveCommit(root, "HEAD");
  if (!base) {
    throw new AcdslError("A worktree starts from a commit, and there is none", {
      fix: "Commit first",
    });
  }
  return {
    top: `${repositoryOf(findWorkTree(root)!)}.worktrees/${id}`,
    branch: `dispatch/${id}`,
    base,
  };
}

export async function addWorktree(root: string, { top, branch, base }: Worktree): Promise<void> {
  await git(root, ["worktree", "add", "--quiet", "-b", branch, top, base]);
}

/**
 * Removes the worktree and its branch, or says what is in them that would be lost. `scope` holds the
 * absolute paths that its agent was sent to write.
 */
export async function removeWorktree(
  root: string,
  { top, branch }: Worktree,
  scope: string[] = [],
): Promise<string | undefined> {
  const isThere = stat(top) !== undefined;
  if (!stat(root)) return isThere ? `its repository is gone, and ${top} is not` : undefined;
  const unsaved = isThere && await unsavedIn(top, scope);
  if (unsaved) return unsaved;

  // Merged means that some branch or tag which is not a dispatch's has it. Being pushed is not enough.
  const ref = `refs/heads/${branch}`;
  const tips = [await resolveCommit(root, ref), isThere && await resolveCommit(top, "HEAD")].filter(
    (tip) => typeof tip === "string",
  );
  const elsewhere = [
    "--exclude=dispatch/*",
    "--branches",
    "--exclude=*/dispatch/*",
    "--remotes",
    "--tags",
  ];
  const unmerged = tips.length > 0
    ? await git(root, ["rev-list", "-1", ...tips, "--not", ...elsewhere])
    : "";
  if (unmerged) return `${isThere ? top : branch} holds commits that are not merged`;

  // Without --force, git makes sure once more.
  if (await askGit(root, ["worktree", "remove", top]) === undefined && isThere) {
    return `git would not remove ${top}`;
  }
  await askGit(root, ["branch", "--delete", "--force", branch]);
}

/** `git worktree remove` sees only the first of these, and deletes the others. */
async function unsavedIn(top: string, scope: string[]): Promise<string | undefined> {
  if (findWorkTree(top) !== top) return `${top} is no longer a worktree`;
  const status = ["status", "--porcelain", "--untracked-files=all", "--ignore-submodules=none"];
  if ((await gitPaths(top, status)).length > 0) return `${top} holds uncommitted work`;

  // An agent may make its subagents' worktrees in an ignored folder of its own.
  const inner = (await git(top, ["worktree", "list", "--porcelain"])).split("\n")
    .find((line) => line.startsWith(`worktree ${top}/`) && stat(line.slice("worktree ".length)));
  if (inner) return `it holds the ${inner}`;

  // A folder that a glob happens to match is more likely a cache than what was asked for.
  const asked = scope.flatMap((item) =>
    stat(item) ? item : expandGlob(item, MOST_MATCHES).filter((path) => stat(path)?.isFile)
  );
  const [ignored] = await ignoredAmong(top, asked.flatMap((path) => within(top, path) || []));
  if (ignored) return `${top}/${ignored} is in its scope, and git ignores it`;

  // A lower-case tag is assume-unchanged, and S is skip-worktree.
  const overlooked = (await gitPaths(top, ["ls-files", "-v"]))
    .find((entry) => /^[a-zS]/.test(entry) && stat(`${top}/${entry.slice(2)}`));
  return overlooked && `git is told to overlook changes to ${top}/${overlooked.slice(2)}`;
}
