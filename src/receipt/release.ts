import { type Code, ground } from "../core/evidence.js";
import { findingId } from "../core/finding-id.js";
import { type Carried, citedPaths, type Entry, fold, placeOf } from "../core/ledger.js";
import type { Stamps } from "./stamps.js";

/**
 * A claim about other lines was merged into a finding on the word that one fix would remove both. Once that finding
 * is fixed, each such claim whose code still stands comes out as a finding of its own, waiting for a verifier.
 */
export async function release<T extends Entry>(
  ledger: readonly T[],
  code: Code & { ids: Set<string> },
  stamps: Stamps,
): Promise<(T | Carried)[]> {
  const kept: T[] = [];
  const freed = new Map<string, Carried>();
  for (const entry of ledger) {
    if (entry.status !== "fixed" || !entry.merged) {
      kept.push(entry);
      continue;
    }
    const merged = [];
    for (const rider of entry.merged) {
      const elsewhere = placeOf(rider) !== placeOf(entry) && citedPaths(rider).some((path) => stamps.files.has(path));
      const claim = elsewhere && (await ground(code, rider));
      if (!claim) {
        merged.push(rider);
        continue;
      }
      const twin = freed.get(placeOf(claim));
      const own: Carried = {
        ...claim,
        id: twin?.id ?? findingId(claim.path, claim.side, claim.category, claim.evidence[0]?.quote ?? "", code.ids),
        lanes: entry.lanes,
        status: "unconfirmed",
        reason: "Not verified yet.",
        pending: true,
        history: stamps.historyOf(claim),
      };
      freed.set(placeOf(claim), twin ? fold(twin, own) : own);
    }
    kept.push({ ...entry, merged });
  }
  return [...kept, ...freed.values()];
}
