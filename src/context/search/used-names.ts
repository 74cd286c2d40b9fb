import { type Reference, referencesOn } from "../../code/names.js";
import { remember } from "../../lib/maps.js";
import { linesNear, span, titleLine } from "../candidate.js";
import type { ChangedCode } from "../changed-code.js";
import { type CodeFile, isImportLine } from "../codebase.js";
import { combined } from "../ranking.js";
import { findSwappedUses } from "./swapped-imports.js";

/** A name that changed code relies on. */
export interface UsedName {
  from: CodeFile;
  reference: Reference;
  weight: number;
  /** The changed file. */
  origin: string;
}

const WEIGHTS = { added: 0.9, removed: 0.6, header: 0.75, close: 0.55, nearby: 0.33, further: 0.27, notCalled: 0.6 };
/** How far from a changed line the rest of its function still counts. */
const REACH = { close: 4, nearby: 25, further: 150 };

/** The names on a file's changed lines and, for less, in the rest of their functions and the headers of their types. */
export function usesOf(edit: ChangedCode, effort: number): UsedName[] {
  const { changed, head, base, added, removed, definitions, symbols } = edit;
  const counted = new Set(added);
  const within = (reach: number): number[] => {
    const around = symbols
      .filter(({ definition, edit }) => definition.kind !== "type" && edit !== "added")
      .flatMap(({ definition, at }) => linesNear(definition, at, reach));
    const fresh = [...new Set(around)].filter((line) => !counted.has(line));
    for (const line of fresh) counted.add(line);
    return fresh;
  };
  const owners = new Set(symbols.map(({ definition }) => definition.owner));
  const types = definitions.filter(({ kind, name }) => kind === "type" && owners.has(name));
  const headers = head ? types.flatMap((type) => span(titleLine(head, type), type.bodyLine)) : [];
  return usesOn(changed.path, [
    [head, added, WEIGHTS.added],
    [base, removed, WEIGHTS.removed],
    [head, within(REACH.close), WEIGHTS.close],
    [head, within(Math.floor(REACH.nearby * effort)), WEIGHTS.nearby],
    [head, within(Math.floor(REACH.further * effort ** 2)), WEIGHTS.further],
    [head, findSwappedUses(edit).map(({ line }) => line), WEIGHTS.close],
    [head, headers, WEIGHTS.header],
  ]);
}

export function usesOn(origin: string, stretches: [CodeFile | undefined, number[], number][]): UsedName[] {
  const found = new Map<string, Pick<UsedName, "from" | "reference"> & { weights: number[] }>();
  for (const [from, lines, weight] of stretches) {
    if (from?.language.family === undefined) continue;
    for (const line of lines) {
      if (isImportLine(from, line)) continue;
      for (const reference of referencesOn(from.code[line - 1] ?? "")) {
        const key = `${reference.member && (reference.qualifier ?? "")}.${reference.name}`;
        const use = remember(found, key, () => ({ from, reference, weights: [] }));
        if (reference.called) use.reference = reference;
        use.weights.push(weight * (reference.called ? 1 : WEIGHTS.notCalled));
      }
    }
  }
  return Array.from(found.values(), ({ from, reference, weights }) => ({
    from,
    reference,
    origin,
    weight: combined(weights),
  }));
}
