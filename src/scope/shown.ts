import { posix } from "node:path";
import { structuredPatch } from "diff";
import { mayHoldBase64, withoutBase64 } from "../code/base64.js";
import { ACTIVE_MARKUP, isCodeName, isDataName, isRecord } from "../code/data.js";
import { languageOf } from "../code/languages.js";
import { isNotebook, sourceLines } from "../code/legible.js";
import { isArtworkOrTable, isFixture } from "../code/roles.js";
import { asShown, type ChangedFile, SAMPLED_LINE_CHARS, type ShownDiff } from "../core/change.js";
import { type DiffLine, type Hunk, LIMITS, type Repo, type TreeEntry } from "../core/repo.js";
import { figure } from "../lib/phrases.js";
import { decodeText, isBinary, startOf } from "../lib/text.js";
import { REMEDY } from "./classify.js";
import { inGeneratedFolder } from "./folders.js";

/** The bytes of diff that one change may spend on each kind, and the size below which a file is always shown whole. */
const ALLOWANCES = {
  bulk: { total: 40_000, least: 500 },
  // People write these too, so they are given far more room.
  structured: { total: 160_000, least: 4000 },
};
const SAMPLED_LINES = { aChange: 200, most: 20, least: 2 };
/** Beyond this, comparing takes longer than the saving is worth, and each version is shown whole. */
const MAX_EDITS = 3000;
/** Data that only its content gives away may have this many lines that aren't records, such as a header. */
const MAX_STRAY_LINES = 50;
/** Lines cost more memory than bytes do, and an interactive plot has one for each number. */
const MAX_NOTEBOOK_LINES = 4_000_000;
/** For all the versions of a change's large notebooks: with their outputs, and without. */
const LARGE_NOTEBOOKS = { bytes: 6 * LIMITS.notebookBytes, cells: LIMITS.fileBytes };

/** Gives each reviewed file the form that a reviewer needs. `used` files are code, wherever they lie. */
export async function withForms(
  repo: Repo,
  files: readonly ChangedFile[],
  used: (path: string) => boolean,
): Promise<ChangedFile[]> {
  const legible = await Promise.all(files.map((file) => (isRead(file) ? inLegibleForm(repo, file) : file)));
  const left = { ...LARGE_NOTEBOOKS };
  // One at a time, so that only one's outputs are in memory.
  for (const [at, file] of legible.entries())
    if (file.unreadable && isNotebook(file.path)) legible[at] = await largeNotebook(repo, file, left);

  const data = legible.filter(isRead).flatMap((file) => {
    const kind = dataKindOf(file, used(file.path));
    return kind ? [{ file, kind, bytes: bytesOf(linesOf(file)) }] : [];
  });
  const spent = { bulk: 0, structured: 0 };
  const large = new Map<ChangedFile, DiffLine[]>();
  for (const { file, kind, bytes } of data.sort((a, b) => a.bytes - b.bytes)) {
    const allowance = kind === "unknown" ? "structured" : kind;
    const { total, least } = ALLOWANCES[allowance];
    const strays = kind !== "unknown" ? [] : bytes > least ? strayLinesOf(file) : undefined;
    if (!strays) continue;
    spent[allowance] += bytes;
    if (spent[allowance] > total && bytes > least && !(await isScript(repo, file))) large.set(file, strays);
  }
  const { aChange, most, least } = SAMPLED_LINES;
  const lines = Math.max(least, Math.min(most, Math.floor(aChange / large.size)));
  return Promise.all(legible.map((file) => (large.has(file) ? sampled(repo, file, lines, large.get(file)) : file)));
}

const bytesOf = (lines: readonly { text: string }[]): number =>
  lines.reduce((sum, { text }) => sum + text.length + 2, 0);

const isPlainFile = ({ base, head }: ChangedFile): boolean =>
  [base, head].every((side) => !side || side.mode.startsWith("100"));

const isRead = ({ skip, unreadable, hunks }: ChangedFile): boolean => !skip && !unreadable && hunks.length > 0;

const linesOf = (file: ChangedFile): DiffLine[] => (file.shown ?? file).hunks.flatMap(({ lines }) => lines);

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
function shownDiff(form: ShownDiff["form"], lines: readonly DiffLine[]): ShownDiff {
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

/** Undefined for what is shown whole at any size: code, queries, schemas and settings. `unknown` leaves it to the content. */
function dataKindOf(file: ChangedFile, used: boolean): keyof typeof ALLOWANCES | "unknown" | undefined {
  const { path, role } = file;
  if (!["source", "test", "config"].includes(role) || isNotebook(path)) return undefined;
  if (isArtworkOrTable(path)) {
    const isActive = ({ kind, text }: DiffLine): boolean => kind === "added" && ACTIVE_MARKUP.test(text);
    return /\.svg$/i.test(path) && linesOf(file).some(isActive) ? undefined : "bulk";
  }
  if (inGeneratedFolder(path)) return used ? undefined : "structured";
  if (isCodeName(path)) return undefined;
  if (isFixture(path)) return "structured";
  const { name, syntax } = languageOf(path);
  if (syntax !== undefined && name !== "json" && name !== "xml") return undefined;
  return isDataName(path) ? "structured" : role === "config" ? undefined : "unknown";
}

async function isScript(repo: Repo, { path, base, head }: ChangedFile): Promise<boolean> {
  const entry = head ?? base;
  if (!entry || inGeneratedFolder(path)) return false;
  const start = (await repo.peek(entry.blob))?.start;
  return (start?.[0] === 0x23 && start[1] === 0x21) || (entry.mode === "100755" && posix.extname(path) === "");
}

/** The changed lines that aren't records. Undefined unless they are few and short, since a sample shows them all. */
function strayLinesOf(file: ChangedFile): DiffLine[] | undefined {
  const lines = linesOf(file);
  const strays: DiffLine[] = [];
  for (const [at, line] of lines.entries()) {
    if (line.kind === "context" || isRecord(line.text, lines[at - 1]?.text, lines[at + 1]?.text)) continue;
    if (line.text.length > SAMPLED_LINE_CHARS || strays.push(line) > MAX_STRAY_LINES) return undefined;
  }
  return strays;
}

/** The first changed lines of each side, others from evenly over the rest, and all of `strays`. */
async function sampled(repo: Repo, file: ChangedFile, count: number, strays: DiffLine[] = []): Promise<ChangedFile> {
  const pick = (kind: DiffLine["kind"]): DiffLine[] => {
    const all = linesOf(file).filter((line) => line.kind === kind);
    if (all.length <= count) return all;
    const first = Math.ceil(count / 2);
    const step = (all.length - first) / (count - first);
    const rest = Array.from({ length: count - first }, (_, index) => all[first + Math.round((index + 1) * step) - 1]);
    const picked = new Set([...all.slice(0, first), ...rest, ...strays]);
    return all.filter((line) => picked.has(line));
  };
  const lines = [...pick("removed"), ...pick("added")].map((line) => ({
    ...line,
    text: startOf(line.text, SAMPLED_LINE_CHARS),
  }));
  const { size = 0 } = (await repo.peek((file.head ?? file.base)?.blob ?? "")) ?? {};
  const whole = { added: file.added, removed: file.removed, bytes: size };
  return { ...file, role: file.role === "test" ? "test" : "config", shown: { ...shownDiff("sample", lines), whole } };
}
