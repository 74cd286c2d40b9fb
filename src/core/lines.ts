import type { Hunk } from "./repo.js";

/** Where a line of the base is after these hunks. One that was removed is where its replacement, or the next line, starts. */
export function lineAfter(hunks: readonly Hunk[], line: number): number {
  let shift = 0;
  for (const { kind, base } of hunks.flatMap(({ lines }) => lines)) {
    if (base !== undefined && base >= line) break;
    shift += Number(kind === "added") - Number(kind === "removed");
  }
  return line + shift;
}
