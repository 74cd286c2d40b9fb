import type { Change, ChangedFile } from "../core/change.js";

const LEAST_BYTES = 32_000;
const EFFORT = { fullUpToLines: 15_000, smallPartLines: 1000, least: 0.1 };

/** The bytes that a part may be shown beyond its hunks: the surroundings and the excerpts together. */
export function allowanceFor(files: readonly ChangedFile[]): number {
  let bytes = 0;
  for (const { lines } of files.flatMap(({ hunks }) => hunks)) {
    for (const { text } of lines) bytes += Buffer.byteLength(text) + 2;
  }
  return Math.max(LEAST_BYTES, Math.floor(bytes / 2));
}

/** Each part of a large change has its own search, and all of them together must stay cheap. */
export function effortFor(change: Change, files: readonly ChangedFile[]): number {
  const linesOf = (some: readonly ChangedFile[]): number =>
    some.reduce((sum, { hunks }) => sum + hunks.reduce((count, { lines }) => count + lines.length, 0), 0);
  if (linesOf(files) < EFFORT.smallPartLines) return 1;
  const whole = linesOf(change.files.filter(({ skip }) => skip === undefined));
  return Math.max(EFFORT.least, Math.min(1, EFFORT.fullUpToLines / whole));
}
