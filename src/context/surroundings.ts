import type { Change } from "../core/change.js";
import type { PartFile } from "../core/part.js";
import { remember } from "../lib/maps.js";
import { linesNear, span } from "./candidate.js";
import { type ChangedCode, readEdits } from "./changed-code.js";
import { type CodeAccess, type Codebase, type CodeFile, openCodebase } from "./codebase.js";
import { allowanceFor, effortFor } from "./limits.js";

/** A part's files, read as code. Its diff and the search for related code both start from this. */
export interface PartCode {
  change: Change;
  files: readonly PartFile[];
  codebase: Codebase;
  edits: ChangedCode[];
  surroundings: Surroundings;
  /** The bytes that it may be shown beyond its hunks, the surroundings included. */
  allowance: number;
}

/** The unchanged lines that the diff shows beyond its hunks. */
interface Surroundings {
  /** The head's, by path. */
  lines: ReadonlyMap<string, ReadonlySet<number>>;
  bytes: number;
}

/** The most of the allowance that they may take from the excerpts. */
const SHARE = 0.6;
/** A short file is one that `read_file` would return in one call. */
const SHORT_FILE_LINES = 400;
/** What is shown on each side of an edit when its whole function doesn't fit. */
const NEAR_LINES = 20;
/** A row's number, sign and line break. */
const MARGIN_BYTES = 7;

type Stretch = [file: CodeFile, lines: number[]];

export async function readPartCode(change: Change, files: readonly PartFile[], context: CodeAccess): Promise<PartCode> {
  const codebase = await openCodebase(change, "head", context, effortFor(change, files));
  const edits = await readEdits(codebase, context, files);
  // Between the hunks of a partial file lie those that other parts review.
  const widened = new Set(files.filter((file) => file.base && file.head && !file.partial).map(({ path }) => path));
  const allowance = allowanceFor(files);
  const surroundings = surroundingsOf(
    edits.filter(({ changed }) => widened.has(changed.path)),
    allowance,
  );
  return { change, files, codebase, edits, surroundings, allowance };
}

/** What every reviewer would read first: each edited function whole, and each short file whole, as far as there is room. */
function surroundingsOf(edits: readonly ChangedCode[], allowance: number): Surroundings {
  const inHunks = new Map(edits.map(({ changed }) => [changed.path, new Set(hunkLinesOf(changed))]));
  const tests = edits.filter(({ changed }) => changed.role === "test");
  const production = edits.filter(({ changed }) => changed.role !== "test");
  const stretches = [production, tests].flatMap((some) => [
    ...editedFunctions(some, NEAR_LINES),
    ...editedFunctions(some, Number.POSITIVE_INFINITY),
    ...shortFiles(some),
  ]);
  const lines = new Map<string, Set<number>>();
  let bytes = 0;
  for (const [file, wanted] of stretches) {
    const shown = remember(lines, file.path, () => new Set());
    const fresh = wanted.filter((line) => !shown.has(line) && !inHunks.get(file.path)?.has(line));
    const cost = fresh.reduce((sum, line) => sum + Buffer.byteLength(file.lines[line - 1] ?? "") + MARGIN_BYTES, 0);
    if (bytes + cost > allowance * SHARE) continue;
    bytes += cost;
    for (const line of fresh) shown.add(line);
  }
  return { lines, bytes };
}

export function hunkLinesOf({ hunks }: PartFile): number[] {
  return hunks.flatMap(({ lines }) => lines.flatMap(({ head }) => head ?? []));
}

/** The signature of each, and its lines within `reach` of an edit. */
function editedFunctions(edits: readonly ChangedCode[], reach: number): Stretch[] {
  return edits
    .flatMap(({ symbols }) => symbols)
    .filter(({ definition, edit }) => definition.kind === "function" && edit !== "removed")
    .map(({ file, definition, at }) => {
      const body = linesNear(definition, at, reach).filter((line) => line > definition.bodyLine);
      return [file, [...span(definition.line, definition.bodyLine), ...body]];
    });
}

function shortFiles(edits: readonly ChangedCode[]): Stretch[] {
  return edits
    .flatMap(({ changed, head }) =>
      head && changed.hunks.length > 0 && head.lines.length <= SHORT_FILE_LINES ? head : [],
    )
    .sort((a, b) => a.size - b.size)
    .map((file) => [file, span(1, file.lines.length)]);
}
