import type { Finding } from "../core/finding.js";
import { lineAfter } from "../core/lines.js";
import type { FileDiff, ObjectId, Repo } from "../core/repo.js";

/** A finding, and the commit that its lines are counted in. */
export interface Sighting {
  finding: Finding;
  at: ObjectId;
}

/** Says how far a finding of the latest review lies from an earlier one, in lines. Infinite if they are unrelated. */
export type Gauge = (earlier: Sighting, later: Finding) => number;

/** Titles are reworded and ids change with the code, so findings are known again by their place and category. */
export async function gaugeAt(repo: Repo, head: ObjectId, sightings: readonly Sighting[]): Promise<Gauge> {
  const diffs = new Map<ObjectId, FileDiff[]>();
  for (const at of new Set(sightings.map((sighting) => sighting.at))) diffs.set(at, await repo.diff(at, head));

  return ({ finding, at }, later) => {
    const related = finding.path === later.path && finding.side === later.side && finding.category === later.category;
    if (!related) return Number.POSITIVE_INFINITY;
    const file = finding.side === "head" ? diffs.get(at)?.find(({ path }) => path === finding.path) : undefined;
    const from = lineAfter(file?.hunks ?? [], finding.line);
    // Up to the line that came after it, so that all of its replacement counts as its place.
    const to = Math.max(from, lineAfter(file?.hunks ?? [], finding.endLine + 1) - 1);
    return Math.max(0, from - later.endLine, later.line - to);
  };
}
