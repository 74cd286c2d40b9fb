import { structuredPatch } from "diff";
import { mayHoldBase64, withoutBase64 } from "../code/base64.js";
import { isNotebook, sourceLines } from "../code/legible.js";
import { asShown, type ChangedFile, type ShownDiff } from "../core/change.js";
import { type DiffLine, type Hunk, LIMITS, type Repo, type TreeEntry } from "../core/repo.js";
import { figure } from "../lib/phrases.js";
import { decodeText, isBinary } from "../lib/text.js";
import { REMEDY } from "./classify.js";

/** Beyond this, comparing takes longer than the saving is worth, and each version is shown whole. */
const MAX_EDITS = 3000;
/** Lines cost more memory than bytes do, and an interactive plot has one for each number. */
const MAX_NOTEBOOK_LINES = 4_000_000;
/** For all the versions of a change's large notebooks: with their outputs, and without. */
const LARGE_NOTEBOOKS = { bytes: 6 * LIMITS.notebookBytes, cells: LIMITS.fileBytes };

/** Shows a notebook as its source cells, and other files without their base64. */
export async function withLegibleForms(repo: Repo, files: readonly ChangedFile[]): Promise<ChangedFile[]> {
  const legible = await Promise.all(files.map((file) => (isRead(file) ? inLegibleForm(repo, file) : file)));
  const left = { ...LARGE_NOTEBOOKS };
  // One at a time, so that only one's outputs are in memory.
  for (const [at, file] of legible.entries())
    if (file.unreadable && isNotebook(file.path)) legible[at] = await largeNotebook(repo, file, left);
  return legible;
}

export const bytesOf = (lines: readonly { text: string }[]): number =>
  lines.reduce((sum, { text }) => sum + text.length + 2, 0);

export const isRead = ({ skip, unreadable, hunks }: ChangedFile): boolean => !skip && !unreadable && hunks.length > 0;

const isPlainFile = ({ base, head }: ChangedFile): boolean =>
  [base, head].every((side) => !side || side.mode.startsWith("100"));

/** Compares what is legible of the two versions, since an edit can turn a line of output into code without touching it. */
async function inLegibleForm(repo: Repo, file: ChangedFile): Promise<ChangedFile> {
  const notebook = [file.base, file.head].some((side) => side && isNotebook(side.path));
  const encoded = (): boolean => file.hunks.some(({ lines }) => lines.some(({ text }) => mayHoldBase64(text)));
  if (!isPlainFile(file) || !(notebook || encoded())) return file;

  const [base, head] = await Promise.all([legibleLinesOf(repo, file.base), legibleLinesOf(repo, file.head)]);
  if (!base.altered && !head.altered) return file;
  const lines = compare(base.lines, head.lines);
  return notebook ? asCells(file, lines) : { ...file, shown: shownDiff("without-base64", lines) };
}

function asCells(file: ChangedFile, lines: readonly DiffLine[]): ChangedFile {
  const shown = shownDiff("cells", lines);
  const inPlace = file.base?.path === file.head?.path && file.base?.mode === file.head?.mode;
  return inPlace && shown.hunks.length === 0
    ? { ...file, shown, skip: "notebook whose source cells are unchanged" }
    : { ...file, shown };
}

/** Git doesn't compare a file over the limit, so the diff of the cells stands for its own, in the built-in checks too. */
async function largeNotebook(repo: Repo, file: ChangedFile, left: typeof LARGE_NOTEBOOKS): Promise<ChangedFile> {
  const [before, after] = await Promise.all([file.base, file.head].map((side) => side && repo.peek(side.blob)));
  if (!isPlainFile(file) || !after || isBinary(after.start)) return file;
  const refused = (reason: string): ChangedFile => ({ ...file, unreadable: `${reason}, or ${REMEDY}` });
  const sizes = [before?.size ?? 0, after.size] as const;
  if (Math.max(...sizes) > LIMITS.notebookBytes)
    return refused(`it is over the limit of ${LIMITS.notebookBytes / 2 ** 20} MB a notebook; clear its outputs`);
  if (sizes[0] + sizes[1] > left.bytes)
    return refused(`the change has over ${LARGE_NOTEBOOKS.bytes / 2 ** 20} MB of large notebooks; split it`);
  left.bytes -= sizes[0] + sizes[1];
  for (const side of [file.base, file.head])
    if (side && hasMoreLines(await repo.blob(side.blob), MAX_NOTEBOOK_LINES))
      return refused(`it is over the limit of ${figure(MAX_NOTEBOOK_LINES)} lines a notebook; clear its outputs`);

  const [base, head] = [await legibleLinesOf(repo, file.base), await legibleLinesOf(repo, file.head)];
  const cells = bytesOf(base.lines) + bytesOf(head.lines);
  if (cells > left.cells)
    return refused(`large notebooks may hold ${LARGE_NOTEBOOKS.cells / 2 ** 20} MB of source in all; split it`);
  left.cells -= cells;
  const { unreadable: _, ...readable } = asCells(file, compare(base.lines, head.lines));
  const { hunks, added, removed } = asShown(readable);
  return { ...readable, hunks, added, removed };
}

function hasMoreLines(bytes: Uint8Array | undefined, limit: number): boolean {
  let lines = 0;
  for (let at = 0; bytes && at < bytes.length && lines <= limit; at = bytes.indexOf(0x0a, at) + 1 || bytes.length)
    lines++;
  return lines > limit;
}

interface NumberedLine {
  number: number;
  text: string;
}

async function legibleLinesOf(repo: Repo, entry?: TreeEntry): Promise<{ lines: NumberedLine[]; altered: boolean }> {
  const bytes = entry && (await repo.blob(entry.blob));
  const source = sourceLines(entry?.path ?? "", (bytes && decodeText(bytes)) ?? "");
  const legible = withoutBase64(source, entry?.path);
  return {
    lines: legible.flatMap((text, index) => (text === undefined ? [] : { number: index + 1, text })),
    altered:
      legible.some((text, index) => text === undefined || text !== source[index]) || isNotebook(entry?.path ?? ""),
  };
}

function compare(base: readonly NumberedLine[], head: readonly NumberedLine[]): DiffLine[] {
  const joined = (lines: readonly NumberedLine[]): string => lines.map(({ text }) => `${text}\n`).join("");
  const options = { context: 3, maxEditLength: MAX_EDITS };
  const hunks = structuredPatch("", "", joined(base), joined(head), "", "", options)?.hunks ?? [
    { oldStart: 1, newStart: 1, lines: [...base.map(({ text }) => `-${text}`), ...head.map(({ text }) => `+${text}`)] },
  ];
  return hunks.flatMap(({ oldStart, newStart, lines }) => {
    const next = { base: oldStart - 1, head: newStart - 1 };
    return lines.map(
      (row): DiffLine => ({
        kind: row.startsWith("+") ? "added" : row.startsWith("-") ? "removed" : "context",
        text: row.slice(1),
        base: row.startsWith("+") ? undefined : base[next.base++]?.number,
        head: row.startsWith("-") ? undefined : head[next.head++]?.number,
      }),
    );
  });
}

/** A hunk ends wherever lines are left out, so that every line can be counted to its real number. */
export function shownDiff(form: ShownDiff["form"], lines: readonly DiffLine[]): ShownDiff {
  const hunks: Hunk[] = [];
  const next = { base: 0, head: 0 };
  for (const line of lines) {
    const { base = next.base, head = next.head } = line;
    if (base !== next.base || head !== next.head)
      hunks.push({ baseStart: base, baseCount: 0, headStart: head, headCount: 0, lines: [] });
    const hunk = hunks.at(-1);
    if (!hunk) continue;
    hunk.lines.push(line);
    hunk.baseCount += Number(line.kind !== "added");
    hunk.headCount += Number(line.kind !== "removed");
    next.base = hunk.baseStart + hunk.baseCount;
    next.head = hunk.headStart + hunk.headCount;
  }
  const total = (kind: DiffLine["kind"]): number => lines.filter((line) => line.kind === kind).length;
  return { form, hunks, added: total("added"), removed: total("removed") };
}
