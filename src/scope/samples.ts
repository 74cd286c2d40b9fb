import { posix } from "node:path";
import { ACTIVE_MARKUP, isCodeName, isDataName, isRecord } from "../code/data.js";
import { languageOf } from "../code/languages.js";
import { isNotebook } from "../code/legible.js";
import { isArtworkOrTable, isFixture } from "../code/roles.js";
import { type ChangedFile, SAMPLED_LINE_CHARS } from "../core/change.js";
import type { DiffLine, Repo } from "../core/repo.js";
import { startOf } from "../lib/text.js";
import { inGeneratedFolder } from "./folders.js";
import { bytesOf, isRead, shownDiff } from "./shown.js";

/** The bytes of diff that one change may spend on each kind, and the size below which a file is always shown whole. */
const ALLOWANCES = {
  bulk: { total: 40_000, least: 500 },
  // People write these too, so they are given far more room.
  structured: { total: 160_000, least: 4000 },
};
const SAMPLED_LINES = { aChange: 200, most: 20, least: 2 };
/** Data that only its content gives away may have this many lines that aren't records, such as a header. */
const MAX_STRAY_LINES = 50;

/** Puts a sample in place of each data file that the change has no room for. `used` files are code, wherever they lie. */
export async function withSamples(
  repo: Repo,
  files: readonly ChangedFile[],
  used: (path: string) => boolean,
): Promise<ChangedFile[]> {
  const data = files.filter(isRead).flatMap((file) => {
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
  return Promise.all(files.map((file) => (large.has(file) ? sampled(repo, file, lines, large.get(file)) : file)));
}

const linesOf = (file: ChangedFile): DiffLine[] => (file.shown ?? file).hunks.flatMap(({ lines }) => lines);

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
