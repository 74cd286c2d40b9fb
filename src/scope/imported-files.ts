import { posix } from "node:path";
import { importsIn } from "../code/imports.js";
import { familyOf, languageOf } from "../code/languages.js";
import { indexModules, moduleNameOf, stemOf } from "../code/modules.js";
import type { TreeEntry } from "../core/repo.js";
import { append, groupBy, remember } from "../lib/maps.js";

/** A line that may load something by a quoted name, in whatever language or template. */
const LOADS = /import|require|include|load|@use|@forward|_tag\b/i;
const QUOTED = /(?<=["'`])[\w@~./\\:-]+(?=["'`])/g;
/** A name that needs no import, as in `Acme\Thing` or `acme::run`. */
const QUALIFIED = /\b\w+(?:(?:\\|::)\w+){1,20}/g;

/** Sass imports `_grid.scss` as `grid`. */
export function importedNameOf(path: string): string {
  return moduleNameOf(path).replace(/^_/, "");
}

/** A package is imported without the folder that it was installed into. */
function installed(path: string): string {
  return path.replace(/^(?:.*\/)?(?:node_modules|_?vendor(?:ed)?|third[_-]?party|Pods)\//, "");
}

/** Which of these files of the tree some code imports. One that was an answer before may be left out. */
export function importsAmong(
  paths: readonly string[],
  tree: ReadonlyMap<string, TreeEntry>,
): (user: { path: string; code: string }) => string[] {
  if (paths.length === 0) return () => [];
  const byAlias = groupBy(paths, installed);
  const byPackage = groupBy(paths, (path) => /^(?:@[^/]+\/)?[^/]+/.exec(installed(path))?.[0]);
  // Each file of a large package may name its whole folder, so the folder empties as its files are found.
  const left = new Map([...groupBy(paths, posix.dirname)].map(([folder, files]) => [folder, new Set(files)]));
  const leftIn = (folder: string): string[] => [...(left.get(folder) ?? [])];
  function found(files: string[]): string[] {
    for (const file of files) left.get(posix.dirname(file))?.delete(file);
    return files;
  }
  const modules = indexModules(new Set([...paths, ...byAlias.keys()]), new Map());
  const likeliest = likeliestAmong(new Set(paths), tree);
  return ({ path, code }) => {
    const { imports, family, scope } = languageOf(path);
    const stated = family === undefined ? [] : importsIn(code, imports).map(({ specifier }) => specifier);
    const resolved = stated.flatMap((specifier) => [
      ...modules.resolve(path, specifier).flatMap((file) => byAlias.get(installed(file)) ?? []),
      // Which of a package's files is its entry is for its own manifest to say.
      ...(byPackage.get(specifier) ?? []).filter((file) => installed(file) !== file),
    ]);
    const beside = leftIn(posix.dirname(path));
    // Such a language compiles a folder as one, and its imports leave nothing to guess.
    if (scope === "folder") return found([...resolved, ...beside].filter((file) => familyOf(file) === family));

    const quoted = code.split("\n").flatMap((line) => (LOADS.test(line) && line.match(QUOTED)) || []);
    const places = new Set([...stated, ...quoted, ...(code.match(QUALIFIED) ?? [])].flatMap(likeliest));
    const guessed = [...places].flatMap((place) => (left.has(place) ? leftIn(place) : place));
    const seesBeside = family !== undefined && scope !== "file" && beside.length > 0;
    const words = new Set(seesBeside ? code.match(/\w+/g) : []);
    const named = [...resolved, ...guessed, ...beside.filter((file) => words.has(stemOf(file)))];
    return found(named.filter((file) => family === undefined || (familyOf(file) ?? family) === family));
  };
}

/** Without case or signs, since `Acme\FooBar` and `foo_bar` may both lie in `foo-bar/`. */
function namesIn(text: string): string[] {
  return text
    .toLowerCase()
    .replace(/[_-]/g, "")
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}

/**
 * Autoloaders and load paths lead from a name to a file by settings that aren't read here. So a name is taken to mean the
 * files that are called by it and the folders of a package that is, and of those the ones whose path has most of its words.
 */
function likeliestAmong(wanted: ReadonlySet<string>, tree: ReadonlyMap<string, TreeEntry>): (name: string) => string[] {
  const called = new Map<string, string[]>();
  for (const path of tree.keys()) append(called, namesIn(moduleNameOf(path)).join(""), path);
  const folders = new Set([...wanted].filter((path) => installed(path) !== path).map(posix.dirname));
  for (const folder of folders)
    for (const name of installed(`${folder}/`).split("/").slice(0, -1)) append(called, namesIn(name).join(""), folder);

  const wordsIn = new Map<string, string[]>();
  const known = new Map<string, string[]>();
  return (specifier) =>
    remember(known, specifier, () => {
      const names = namesIn(specifier);
      // Its last word may be a member or an extension, and with `::` all but its first may be.
      const keys = [names.slice(-1), names.slice(-2, -1), names.slice(-2), names.slice(-3)];
      if (specifier.includes("::")) keys.push(names.slice(0, 1));
      const places = new Set(keys.flatMap((key) => called.get(key.join("")) ?? []));
      const scored = [...places].map((path) => {
        const words = remember(wordsIn, path, () => namesIn(path));
        return { path, score: names.filter((name) => words.includes(name)).length };
      });
      const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
      return scored
        .filter(({ path, score }) => score === best && (wanted.has(path) || folders.has(path)))
        .map(({ path }) => path);
    });
}
