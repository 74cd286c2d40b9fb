import { testedNameOf } from "../../code/tests.js";
import { asShown } from "../../core/change.js";
import type { Part, PartFile } from "../../core/part.js";
import { BYTES_PER_TOKEN } from "../../core/pricing.js";
import type { FileRecord } from "../../core/receipt.js";
import type { DiffLine, Hunk } from "../../core/repo.js";
import { groupsOf, remember } from "../../lib/maps.js";
import { riskiestFirst } from "./risk.js";

/** Far more fits in a context window, but attention to each line thins out long before that. */
const PART_BYTES = 40_000 * BYTES_PER_TOKEN;
/** Each part pays for all its steps, so beyond this many they grow instead, up to a limit. */
const GROWTH = { afterParts: 12, mostBytes: 64_000 * BYTES_PER_TOKEN };
/** A file's piece is not split below this: its size is not what is wrong. */
const LEAST_BYTES = 2000;

const lineBytes = ({ text }: DiffLine): number => Buffer.byteLength(text) + 2;
const sizes = new WeakMap<Hunk, number>();
const hunkBytes = (hunk: Hunk): number =>
  remember(sizes, hunk, () => hunk.lines.reduce((sum, line) => sum + lineBytes(line), 16));

export function bytesOf(files: readonly PartFile[]): number {
  return files.reduce(
    (sum, file) => file.hunks.reduce((bytes, hunk) => bytes + hunkBytes(hunk), sum + file.path.length + 20),
    0,
  );
}

/** Too large for one part. */
export function isHeavy(file: PartFile): boolean {
  return bytesOf([file]) > PART_BYTES;
}

/** Parts of related files, riskiest first. `records` say which steps an earlier run still owes a file. */
export function splitChange(files: readonly PartFile[], records: ReadonlyMap<string, FileRecord>): Part[] {
  const owedBy = (file: PartFile): string[] | undefined => records.get(file.path)?.owed;
  const keyed = files.map((file) => ({ file, key: `${owedBy(file)?.join() ?? ""}\0${sortKeyOf(file.path)}` }));
  const ordered = keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ file }) => file);
  const shown = ordered.map(asShown);
  const light = shown.filter((file) => !isHeavy(file));
  // A file that fills parts by itself waits for the others, and takes turns with its like, so that it starves none.
  const turns = shown
    .filter(isHeavy)
    .flatMap((file) => cutFile(file, PART_BYTES).map((piece, turn) => ({ piece, turn })));
  const room = Math.min(GROWTH.mostBytes, Math.max(PART_BYTES, bytesOf(light) / GROWTH.afterParts));
  const groups = [
    ...riskiestFirst(pack(light, (file) => bytesOf([file]), room)),
    ...groupsOf(turns, ({ turn }) => turn).flatMap((pieces) => riskiestFirst(pieces.map(({ piece }) => [piece]))),
  ];
  return groups.map((group, index) => ({
    number: groups.length > 1 ? index + 1 : undefined,
    files: group,
    owed: group.every(owedBy) ? [...new Set(group.flatMap((file) => owedBy(file) ?? []))] : undefined,
  }));
}

/** The files of a part that proved too large, in two groups, riskiest first. Empty when it can't be made smaller. */
export function halve(files: readonly PartFile[]): PartFile[][] {
  const total = bytesOf(files);
  const [only] = files;
  const pieces = only && files.length === 1 && total > LEAST_BYTES ? cutFile(only, total * 0.6) : files;
  if (pieces.length < 2) return [];
  let cut = 1;
  for (let bytes = bytesOf(pieces.slice(0, 1)); cut < pieces.length - 1; cut++) {
    const next = bytesOf(pieces.slice(cut, cut + 1));
    if (bytes + next / 2 > total / 2) break;
    bytes += next;
  }
  return riskiestFirst([pieces.slice(0, cut), pieces.slice(cut)]);
}

/** Sorts a folder's files together, and a test beside the file that it is named after. */
function sortKeyOf(path: string): string {
  const folders = path
    .split("/")
    .slice(0, -1)
    .filter((name) => !/^(?:src|lib|main|tests?|__tests__|specs?)$/i.test(name));
  return `${folders.join("/")}\0${testedNameOf(path)}\0${path}`;
}

/** Runs of neighbours, of about equal weight, each within `limit` unless one item alone is over it. */
function pack<T>(items: readonly T[], weigh: (item: T) => number, limit: number): T[][] {
  const weights = items.map(weigh);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const fair = total / Math.ceil(total / limit);
  const groups: T[][] = [];
  let load = Number.POSITIVE_INFINITY;
  for (const [index, item] of items.entries()) {
    const weight = weights[index] ?? 0;
    if (load >= fair || load + weight > limit) {
      groups.push([]);
      load = 0;
    }
    groups.at(-1)?.push(item);
    load += weight;
  }
  return groups;
}

function cutFile(file: PartFile, limit: number): PartFile[] {
  if (bytesOf([file]) <= limit) return [file];
  const hunks = file.hunks.flatMap((hunk) => cutHunk(hunk, limit));
  const groups = pack(hunks, hunkBytes, limit);
  if (groups.length < 2) return [file];
  return groups.map((group) => {
    const count = (kind: DiffLine["kind"]): number =>
      group.flatMap(({ lines }) => lines).filter((line) => line.kind === kind).length;
    return { ...file, hunks: group, added: count("added"), removed: count("removed"), partial: true };
  });
}

function cutHunk(hunk: Hunk, limit: number): Hunk[] {
  if (hunkBytes(hunk) <= limit) return [hunk];
  let { baseStart, headStart } = hunk;
  return pack(hunk.lines, lineBytes, limit).map((lines) => {
    const count = (side: "base" | "head"): number => lines.filter((line) => line[side] !== undefined).length;
    const piece = { baseStart, baseCount: count("base"), headStart, headCount: count("head"), lines };
    baseStart += piece.baseCount;
    headStart += piece.headCount;
    return piece;
  });
}
