import { spanOf } from "./evidence.js";
import { atLeast, bySeverity, type Claim, claimSchema, type Finding, type Status } from "./finding.js";
import type { FindingRecord } from "./receipt.js";

/** A finding on its way through the pipeline. */
export interface Entry extends Finding {
  /** True while it waits for a verifier's answer. A review with such an entry is incomplete. */
  pending?: boolean;
}

/** Whether two claims quote the same lines. */
export function samePlace(a: Claim, b: Claim): boolean {
  const [first, second] = [a.evidence[0], b.evidence[0]];
  if (!first || !second || a.path !== b.path || a.side !== b.side) return false;
  const [x, y] = [spanOf(first), spanOf(second)];
  return x.line <= y.endLine && y.line <= x.endLine;
}

/**
 * Whether a claim says again what a settled finding said. Wording and category drift from run to run, so the code
 * decides; only a graver claim of another kind is news.
 */
export function restates(claim: Claim, settled: Finding): boolean {
  return (
    samePlace(claim, settled) && (claim.category === settled.category || atLeast(settled.priority, claim.priority))
  );
}

export function claimOf(finding: Finding): Claim {
  return claimSchema.parse(finding);
}

/** One finding for two, which keeps the other's claims and provenance. */
export function absorb<T extends Finding>(lead: T, other: Finding): T {
  return {
    ...lead,
    lanes: [...new Set([...lead.lanes, ...other.lanes])],
    merged: [...(lead.merged ?? []), claimOf(other), ...(other.merged ?? [])],
  };
}

const STANDING: Status[] = ["dismissed", "verified", "unconfirmed", "informational", "rejected", "fixed"];

/** Folds findings into the one that stands best: by status, then by priority, then the first. */
export function fold<T extends Finding>(first: T, ...rest: T[]): T {
  return rest.reduce((lead, other) => {
    const order =
      STANDING.indexOf(lead.status) - STANDING.indexOf(other.status) || lead.priority.localeCompare(other.priority);
    return order <= 0 ? absorb(lead, other) : absorb(other, lead);
  }, first);
}

/** One entry an id, most severe first. */
export function consolidate(entries: readonly Entry[]): Entry[] {
  const byId = new Map<string, Entry>();
  for (const entry of entries) {
    const twin = byId.get(entry.id);
    byId.set(entry.id, twin ? fold(twin, entry) : entry);
  }
  return [...byId.values()].sort(bySeverity);
}

/** A finding from an earlier run. */
export type Carried = Entry & Pick<FindingRecord, "basis" | "inChange">;
