// The files that a heading, a lead-in or a label is about.

import { nameSet } from "../../../syntax/name_table.ts";
import { languagesCalled } from "./languages.ts";
import type { FileScope } from "./scope.ts";

/** Text under such a heading is for one occasion, or is not meant as a rule. */
export const OCCASIONAL =
  /\b(?:examples?|tips?|troubleshoot\w*|debugging|releasing|release process|deploying|history|legacy|faq|ask first|approval|permission|confirm\w*|hotfix\w*|migrating|upgrading|roadmap|todo|known issues)\b/;

/** Each names a part of the repository, if it has such a folder near its top. */
export const isArea = nameSet(
  "frontend backend server client web api cli mobile ios android app ui",
);
/** Each names a kind of file, wherever those lie. */
export const isLayer = nameSet(`components services controllers handlers models views pages stores
  repositories resolvers routes migrations scripts workers domain middleware entities`);
/** A section that is headed by such a folder tells the rest of the code how to use it. */
const ONE_PART = /(?:^|\/)(?:components|hooks|helpers|utils)\/./;
const ON_TESTS =
  /^(?!(?:build|run\w*|and) )(?:\w+ )?(?:tests?|testing|specs)(?: (?:conventions|guidelines|rules|style|standards|patterns|practices))?$/;

/** A title such as "Python style", "Tests", "Frontend" or "The `api/` folder" narrows the scope. */
export function narrowedBy(title: string, terms: string[], scope: FileScope): FileScope {
  const words = title.split(/[ ,/&]+/).filter(Boolean);
  if (words.length > 5 || /\b(?:never|use|run|always|update)\b/.test(title)) return scope;
  const nouns = words.length <= 3 ? words : [];
  const { repository, limits: { folder } } = scope;
  const folders = [
    ...terms.flatMap((term) => {
      const path = term.includes("/") ? repository.path(term, folder) : undefined;
      return path?.exists && path.folder && !ONE_PART.test(path.folder) ? path.folder : [];
    }),
    ...nouns.filter(isArea).flatMap((word) => repository.named(`${word}/`, folder))
      .filter((path) =>
        /^((apps|packages|services|crates)\/)?[^/]+\/$/.test(path.slice(folder.length))
      ),
  ];
  let narrowed = folders.length === 1 ? scope.inFolder(folders[0]) : scope;
  const languages = words.flatMap(languagesCalled);
  if (languages.some((name) => repository.uses(name))) narrowed = narrowed.inLanguages(languages);

  const layers = languages.includes("shell") ? [] : nouns.filter(isLayer);
  if (layers.length > 0) return narrowed.inside(layers) ?? narrowed.nowhere();
  return (ON_TESTS.test(title) && narrowed.inside(["tests"])) || narrowed;
}
