import { posix } from "node:path";
import { hasBareKeys, languageOf } from "../../code/languages.js";
import { hasWord, isKeyword } from "../../code/names.js";
import { enclosing, isConstructor } from "../../code/outline.js";
import type { Definition } from "../../core/parser.js";
import { groupsOf } from "../../lib/maps.js";
import type { Candidate } from "../candidate.js";
import type { ChangedCode, ChangedSymbol } from "../changed-code.js";
import { type Codebase, isImportLine } from "../codebase.js";
import { best } from "../ranking.js";
import { copyTermsOf } from "./copies.js";
import type { DefinitionTerm } from "./dependents.js";
import type { ModuleTerm } from "./importers.js";
import { isDefaultExport } from "./name-resolution.js";
import { findSwappedUses } from "./swapped-imports.js";
import type { TextTerm } from "./text-matches.js";
import { keysOf } from "./text-matches.js";
import { type UsedName, usesOf } from "./used-names.js";

/** What to search for, each weighed by how much a reviewer would want what it finds. */
export interface SearchTerms {
  uses: UsedName[];
  definitions: DefinitionTerm[];
  modules: ModuleTerm[];
  keys: TextTerm[];
  /** A copy of a replaced line that lives on elsewhere may need the same change. */
  lines: TextTerm[];
  swapped: Candidate[];
}

/** These bound the work, whatever the size of the change. */
const MAX = { definitions: 50, keys: 30, lines: 24, modules: 12 };
const DEFINITION_WEIGHTS: Readonly<
  Record<ChangedSymbol["edit"] | "around", Pick<DefinitionTerm, "callers" | "implementations">>
> = {
  removed: { callers: 1.3, implementations: 1 },
  signature: { callers: 1.2, implementations: 1.2 },
  body: { callers: 0.8, implementations: 0.65 },
  added: { callers: 0.45, implementations: 0.65 },
  around: { callers: 0.42, implementations: 0.42 },
};
const WEIGHTS = { goneModule: 1.2, module: 0.3, notFunction: 0.8, leastImportance: 0.3 };
const KEY_WEIGHTS = { fileName: 0.7, variableOrPath: 0.65, other: 0.5 };

export function searchTermsOf(codebase: Codebase, edits: ChangedCode[]): SearchTerms {
  // Tests count for less beside production code, but not when they are all there is.
  const most = edits.reduce((top, { changed }) => Math.max(top, codebase.relevance(changed.path)), 0.1);
  const importanceOf = ({ changed }: ChangedCode): number =>
    Math.max(WEIGHTS.leastImportance, codebase.relevance(changed.path) / most);
  const weighed = <T extends { weight: number }>(find: (edit: ChangedCode) => T[]): T[] =>
    edits.flatMap((edit) => {
      const [terms, importance] = [find(edit), importanceOf(edit)];
      for (const term of terms) term.weight *= importance;
      return terms;
    });
  const top = <T extends { weight: number }>(find: (edit: ChangedCode) => T[], count: number): T[] =>
    best(weighed(find), count * codebase.effort, ({ weight }) => weight);
  const definitions = edits.flatMap((edit) => definitionTermsOf(edit, importanceOf(edit)));
  return {
    uses: weighed((edit) => usesOf(edit, codebase.effort)),
    definitions: varied(definitions, MAX.definitions * codebase.effort),
    modules: top(modulesOf, MAX.modules),
    // A dependency's name may be on a line of every file, which is more than a part of a large change can afford.
    keys: top((edit) => (edit.changed.role === "manifest" && codebase.effort < 1 ? [] : keyTermsOf(edit)), MAX.keys),
    lines: top(copyTermsOf, MAX.lines),
    swapped: weighed(findSwappedUses),
  };
}

/** A sweeping change edits the same method in dozens of classes, which must not crowd out all else. */
function varied(definitions: DefinitionTerm[], count: number): DefinitionTerm[] {
  const ranked = groupsOf(definitions, ({ definition }) => definition.name).flatMap((namesakes) => {
    const sorted = best(namesakes, count, ({ callers }) => callers);
    return sorted.map((term, rank) => ({ term, score: term.callers * 0.8 ** rank }));
  });
  return best(ranked, count, ({ score }) => score).map(({ term }) => term);
}

function definitionTermsOf(edit: ChangedCode, importance: number): DefinitionTerm[] {
  const { changed, head, definitions, symbols } = edit;
  const around = head ? definitionsAround(edit).map((definition) => ({ file: head, definition })) : [];
  return [...symbols, ...around.map((symbol) => ({ ...symbol, edit: "around" as const }))]
    .map(({ file, definition: own, edit }): DefinitionTerm => {
      // A constructor is called by the name of its type.
      const type = isConstructor(own.name) ? definitions.find(({ name }) => name === own.owner) : undefined;
      const scale = importance * (own.kind === "function" || edit === "around" ? 1 : WEIGHTS.notFunction);
      const { callers, implementations } = DEFINITION_WEIGHTS[edit];
      const weights = { callers: callers * scale, implementations: implementations * scale };
      return { file, definitions, definition: type ?? own, ...weights, origin: changed.path };
    })
    .filter(({ definition: { name } }) => name.length > 1 && !isKeyword(name));
}

/** Other files meet a private helper or a new member only through the definitions that use or hold it. */
function definitionsAround({ head, definitions, symbols }: ChangedCode): Definition[] {
  const touched = new Set(symbols.filter(({ edit }) => edit !== "removed").map(({ definition }) => definition));
  const some = [...touched].slice(0, MAX.definitions);
  const used = some.filter(({ kind, owner }) => kind === "function" || owner === undefined);
  return definitions.filter((outer) => {
    if (touched.has(outer)) return false;
    if (some.some(({ owner }) => owner === outer.name)) return true;
    const body = outer.kind === "type" ? "" : (head?.code.slice(outer.line - 1, outer.endLine).join("\n") ?? "");
    return used.some(({ name }) => hasWord(body, name));
  });
}

function keyTermsOf(edit: ChangedCode): TextTerm[] {
  const { changed, head, base } = edit;
  const term = (word: string, weight: number): TextTerm => ({ word, weight, origin: changed.path, kind: "key" });
  const keys = keysOf(edit).map((word) =>
    term(word, /^[A-Z\d_]+$|\//.test(word) ? KEY_WEIGHTS.variableOrPath : KEY_WEIGHTS.other),
  );
  // Scripts and configuration are used by their file names.
  const name = posix.basename(changed.base?.path ?? changed.path);
  const file = head ?? base;
  return file && hasBareKeys(file.language) ? [term(name, KEY_WEIGHTS.fileName), ...keys] : keys;
}

function modulesOf({ changed, head, definitions, added, symbols }: ChangedCode): ModuleTerm[] {
  const { base, kind, path: origin } = changed;
  // An import that names a whole folder says nothing about one of its files.
  if (!base || languageOf(origin).scope === "folder") return [];
  if (kind === "deleted" || kind === "renamed") return [{ path: base.path, weight: WEIGHTS.goneModule, origin }];
  if (head?.language.scope !== "file") return [];
  const runsOnImport = (line: number): boolean =>
    !isImportLine(head, line) && enclosing(definitions, line)?.kind !== "function";
  // A default export goes by whatever name its importers give it.
  const nameless = symbols.some(({ file, definition }) => isDefaultExport(file, definition));
  return nameless || added.some(runsOnImport) ? [{ path: origin, weight: WEIGHTS.module, origin }] : [];
}
