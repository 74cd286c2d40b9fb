import { posix } from "node:path";
import { importOf } from "./binding.js";
import type { Codebase } from "./codebase.js";
import { findDefinitions } from "./definitions.js";
import { findDependents, type Subject, wordsFor } from "./dependents.js";
import { type Echo, findEchoes, findNamedFiles } from "./echoes.js";
import { findImporters, type Module } from "./importers.js";
import { type Lead, span } from "./lead.js";
import { hasWord, isCompound, isKeyword } from "./lexer.js";
import { findMentions } from "./mentions.js";
import { moduleNameOf } from "./modules.js";
import { enclosing, isConstructor } from "./outline.js";
import { best, groupBy, Tally } from "./ranking.js";
import type { Edit, Touched } from "./symbols.js";
import { findTestFiles } from "./test-files.js";
import { keysOf, replacedLinesOf, type Use, usesOf } from "./uses.js";

/** These bound the work, whatever the size of the change. */
const MAX = {
  subjects: 50,
  wideNames: 70,
  nearNames: 160,
  keys: 30,
  twins: 14,
  modules: 12,
  neighbours: 150,
  folders: 40,
};

const WEIGHTS: Readonly<Record<Touched["edit"], Pick<Subject, "callers" | "kin">>> = {
  removed: { callers: 1.3, kin: 1 },
  signature: { callers: 1.2, kin: 1.2 },
  body: { callers: 0.8, kin: 0.65 },
  added: { callers: 0.45, kin: 0.65 },
};
const WIDE_WEIGHT = 0.27;
const ENCLOSING_LINES = 20;

/** Everything that may bear on some edits, unranked. Two searches narrow the repository to the few files that are read. */
export async function findLeads(codebase: Codebase, edits: Edit[]): Promise<Lead[]> {
  const most = Math.max(...edits.map(({ changed }) => codebase.relevance(changed.path)), 0.1);
  // Tests count for less beside production code, but not when they are all there is.
  const stakeOf = ({ changed }: Edit): number => Math.max(0.3, codebase.relevance(changed.path) / most);
  const { effort } = codebase;
  const heads = edits.flatMap(({ head }) => head ?? []);

  const uses = edits.flatMap((edit) => usesOf(edit).map((use) => ({ ...use, weight: use.weight * stakeOf(edit) })));
  const subjects = variedSubjects(
    edits.flatMap((edit) => subjectsOf(edit, stakeOf(edit))),
    MAX.subjects * effort,
  );
  const keys = best(
    edits.flatMap((edit) => echoesOf(edit, stakeOf(edit))),
    MAX.keys * effort,
    ({ weight }) => weight,
  );
  const modules = best(
    edits.flatMap((edit) => modulesOf(edit, stakeOf(edit))),
    MAX.modules,
    ({ weight }) => weight,
  );

  const twins = best(
    edits.flatMap((edit) => twinsOf(edit, stakeOf(edit))),
    MAX.twins * effort,
    ({ weight }) => weight,
  );

  const { wide, near } = namesToFind(codebase, uses);
  const home = [...new Set(edits.map(({ changed }) => posix.dirname(changed.path)))].filter((folder) => folder !== ".");
  const words = [
    ...subjects.flatMap((subject) => wordsFor(subject, effort)),
    ...wide,
    ...[...keys, ...twins].map(({ word }) => word),
    ...modules.map(({ path }) => moduleNameOf(path)),
  ];
  const [everywhere, nearby] = await Promise.all([
    findMentions(codebase, words.filter(Boolean), { home: home.slice(0, MAX.folders) }),
    findMentions(
      codebase,
      [...near, ...subjects.map(({ definition }) => definition.name)].filter((name) => !words.includes(name)),
      { paths: neighboursOf(codebase, edits) },
    ),
  ]);
  const mentions = new Map([...nearby, ...everywhere]);

  // Where else a rarely used name is used shows the sibling paths, which a change should often have followed.
  const siblings = uses
    .filter(
      ({ reference: { name, member, called } }) => everywhere.has(name) && (member || called || /^[A-Z]/.test(name)),
    )
    .filter(({ reference, weight }) => weight > 0.5 && isCompound(reference.name))
    .map(({ reference, weight, origin }) => ({
      word: reference.name,
      weight: weight * 0.45,
      origin,
      kind: "name" as const,
    }));
  return [
    ...edits.flatMap((edit) => enclosingLeads(edit, stakeOf(edit))),
    ...(await findDefinitions(codebase, uses, mentions, heads)),
    ...(await findDependents(codebase, subjects, mentions, heads)),
    ...(await findImporters(codebase, modules, mentions)),
    ...(await findEchoes(codebase, [...twins, ...keys, ...siblings], mentions, new Set(heads.map(({ path }) => path)))),
    ...(await findNamedFiles(codebase, keys)),
    ...(await findTestFiles(
      codebase,
      edits.filter(({ changed }) => changed.role === "source").map(({ changed }) => changed.path),
    )),
  ];
}

/** A sweeping change edits the same method in dozens of classes, which must not crowd out all else. */
function variedSubjects(all: Subject[], count: number): Subject[] {
  const ranked = [...groupBy(all, ({ definition }) => definition.name).values()].flatMap((same) =>
    best(same, same.length, ({ callers }) => callers).map((subject, rank) => ({
      subject,
      score: subject.callers * 0.8 ** rank,
    })),
  );
  return best(ranked, count, ({ score }) => score).map(({ subject }) => subject);
}

function subjectsOf({ changed, head, definitions, symbols }: Edit, stake: number): Subject[] {
  const origin = changed.path;
  const direct = symbols.map(({ file, definition: own, edit }) => {
    // A constructor is called by the name of its type.
    const type = isConstructor(own.name) ? definitions.find(({ name }) => name === own.owner) : undefined;
    const definition = type ?? own;
    const scale = stake * (own.kind === "function" ? 1 : 0.8);
    return {
      file,
      definitions,
      definition,
      callers: WEIGHTS[edit].callers * scale,
      kin: WEIGHTS[edit].kin * scale,
      origin,
    };
  });
  // Other files meet a private helper or a new member only through the definitions around it.
  const touched = symbols
    .filter(({ edit }) => edit !== "removed")
    .map(({ definition }) => definition)
    .slice(0, MAX.subjects);
  const through = definitions
    .filter((outer) => !touched.includes(outer))
    .filter((outer) => {
      const body = outer.kind === "type" ? "" : (head?.code.slice(outer.line - 1, outer.endLine).join("\n") ?? "");
      return touched.some(
        ({ name, owner, kind }) =>
          owner === outer.name || ((kind === "function" || owner === undefined) && hasWord(body, name)),
      );
    })
    .flatMap((definition) =>
      head ? [{ file: head, definitions, definition, callers: 0.42 * stake, kin: 0.42 * stake, origin }] : [],
    );
  return [...direct, ...through].filter(({ definition: { name } }) => name.length > 1 && !isKeyword(name));
}

function echoesOf(edit: Edit, stake: number): Echo[] {
  const { changed, head, base } = edit;
  const { bareKeys = false } = (head ?? base)?.dialect ?? {};
  const keys = keysOf(edit).map((word) => ({
    word,
    weight: /^[A-Z\d_]+$|\//.test(word) ? 0.65 : /^\w/.test(word) ? 0.5 : 0.38,
  }));
  // Scripts and configuration are used by their file names.
  const names = bareKeys
    ? [changed.base?.path ?? changed.path].map((path) => ({ word: posix.basename(path), weight: 0.7 }))
    : [];
  return [...names, ...keys].map(({ word, weight }) => ({
    word,
    weight: weight * stake,
    origin: changed.path,
    kind: "key",
  }));
}

/** A copy of the old code that lives on elsewhere may need the same change. */
function twinsOf(edit: Edit, stake: number): Echo[] {
  const origin = edit.changed.path;
  return replacedLinesOf(edit).map((word, rank) => ({
    word,
    weight: 0.75 * stake * 0.97 ** rank,
    origin,
    kind: "line",
  }));
}

function modulesOf({ changed, head, definitions, added }: Edit, stake: number): Module[] {
  const { base, kind, path: origin } = changed;
  // A Go import names a whole package, which says nothing about one of its files.
  if (!base || origin.endsWith(".go")) return [];
  if (kind === "deleted" || kind === "renamed") return [{ path: base.path, weight: 1.2, origin }];
  const runsOnImport =
    head?.dialect.explicitImports && added.some((line) => enclosing(definitions, line)?.kind !== "function");
  return runsOnImport ? [{ path: origin, weight: 0.3 * stake, origin }] : [];
}

/** A distinctive or imported name is looked for everywhere, and a plain one only in the files that its user can see. */
function namesToFind({ modules, effort }: Codebase, uses: Use[]): Record<"wide" | "near", string[]> {
  const wide = new Tally<string>();
  const near = new Tally<string>();
  for (const { from, reference, weight } of uses) {
    const { name, member, called } = reference;
    const statement = importOf(from, reference);
    const foreign = statement !== undefined && modules.resolve(from.path, statement.specifier).length === 0;
    if (foreign && !from.dialect.explicitImports) continue;
    if (!member && !statement && !called && /^[a-z]/.test(name) && (from.dialect.explicitImports || !isCompound(name)))
      continue;
    const mayBePassedOn = statement !== undefined && from.dialect.explicitImports && !member && !foreign;
    // Where packages say which files may declare a name, a wide search adds only its other uses.
    const placed =
      !from.dialect.explicitImports && (statement !== undefined || (!member && from.dialect.family === "go"));
    const reach = weight * (foreign || placed ? 0.5 : 1);
    if ((isCompound(name) || mayBePassedOn) && reach >= WIDE_WEIGHT) wide.add(name, reach);
    if (!foreign) near.add(name, weight * (statement || isCompound(name) ? 1 : 0.7));
  }
  return { wide: wide.top(MAX.wideNames * effort), near: near.top(MAX.nearNames * effort) };
}

function neighboursOf(codebase: Codebase, edits: Edit[]): string[] {
  const { modules } = codebase;
  const neighbours = new Tally<string>();
  for (const { head } of edits) {
    if (head?.dialect.family === undefined) continue;

    const beside = head.dialect.explicitImports ? [] : modules.beside(head.path);
    for (const path of [head.path, ...modules.importedBy(head), ...beside])
      neighbours.add(path, codebase.relevance(path) * codebase.relevance(head.path));
  }
  return neighbours.top(MAX.neighbours * codebase.effort);
}

/** The rest of each edited function, as far as it lies near the edit. */
function enclosingLeads({ changed, symbols }: Edit, stake: number): Lead[] {
  return symbols
    .filter(({ definition, edit }) => definition.kind === "function" && (edit === "body" || edit === "signature"))
    .map(({ file, definition, at }) => {
      const { line, bodyLine, endLine } = definition;
      const lines = span(line, endLine).filter(
        (other) => other <= bodyLine || at.some((edited) => Math.abs(other - edited) <= ENCLOSING_LINES),
      );
      return {
        file,
        relation: "enclosing",
        name: definition.name,
        line,
        lines,
        weight: 0.75 * stake,
        certainty: 1,
        origin: changed.path,
      };
    });
}
