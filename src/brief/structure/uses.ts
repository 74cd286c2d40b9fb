import { REDACTED } from "../../core/secrets.js";
import { type CodeFile, isImportLine } from "./codebase.js";
import { span } from "./lead.js";
import { keysOn, type Reference, referencesOn } from "./lexer.js";
import { combined, remember } from "./ranking.js";
import type { Edit } from "./symbols.js";

/** A name that changed code relies on. */
export interface Use {
  from: CodeFile;
  reference: Reference;
  weight: number;
  /** The changed file. */
  origin: string;
}

const WEIGHTS = { added: 0.8, removed: 0.55, nearby: 0.35, notCalled: 0.7 };
/** How far from a changed line the rest of its function still counts. */
const NEARBY_LINES = 25;
const REPLACED_CHARS = { least: 24, most: 140 };

/** The names on a file's changed lines and, for less, in the rest of the functions around them. */
export function usesOf({ changed, head, base, added, removed, symbols }: Edit): Use[] {
  const around = symbols.flatMap(({ definition: { kind, line, endLine }, at, edit }) =>
    kind === "type" || edit === "added"
      ? []
      : at.flatMap((center) => span(Math.max(line, center - NEARBY_LINES), Math.min(endLine, center + NEARBY_LINES))),
  );
  const isAdded = new Set(added);
  const nearby = [...new Set(around)].filter((line) => !isAdded.has(line));
  return usesOn(changed.path, [
    [head, added, WEIGHTS.added],
    [base, removed, WEIGHTS.removed],
    [head, nearby, WEIGHTS.nearby],
  ]);
}

export function usesOn(origin: string, stretches: [CodeFile | undefined, number[], number][]): Use[] {
  const found = new Map<string, Omit<Use, "weight"> & { weights: number[] }>();
  for (const [from, lines, weight] of stretches) {
    if (from?.dialect.family === undefined) continue;
    for (const line of lines) {
      if (isImportLine(from, line)) continue;
      for (const reference of referencesOn(from.code[line - 1] ?? "")) {
        const key = `${reference.member && (reference.qualifier ?? "")}.${reference.name}`;
        const use = remember(found, key, () => ({ from, reference, origin, weights: [] }));
        if (reference.called) use.reference = reference;
        use.weights.push(weight * (reference.called ? 1 : WEIGHTS.notCalled));
      }
    }
  }
  return [...found.values()].map(({ weights, ...use }) => ({ ...use, weight: combined(weights) }));
}

/** The strings on a file's changed lines that other files may have to spell alike. */
export function keysOf({ head, base, added, removed }: Edit): string[] {
  const on = (file: CodeFile | undefined, lines: number[]): string[] =>
    lines.flatMap((line) =>
      file && !isImportLine(file, line) ? keysOn(file.lines[line - 1] ?? "", file.dialect) : [],
    );
  return [...new Set([...on(base, removed), ...on(head, added)])];
}

/** The removed lines that are too particular to recur by chance, longest first, from their first word to their last. */
export function replacedLinesOf({ head, base, added, removed }: Edit): string[] {
  if (!head || !base) return [];
  const coreOf = (file: CodeFile, line: number): string =>
    /\w(?:.*\w)?/.exec(file.lines[line - 1]?.slice(0, REPLACED_CHARS.most + 40) ?? "")?.[0] ?? "";
  const moved = new Set(added.map((line) => coreOf(head, line)));
  const lines = removed.filter((line) => !isImportLine(base, line)).map((line) => coreOf(base, line));
  const telling = (text: string): boolean =>
    text.length >= REPLACED_CHARS.least && text.length <= REPLACED_CHARS.most && !moved.has(text) && isSearchable(text);
  return [...new Set(lines)].filter(telling).sort((a, b) => b.length - a.length);
}

function isSearchable(text: string): boolean {
  return /^[\t -~]+$/.test(text) && !text.includes(REDACTED);
}
