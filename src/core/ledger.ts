import { digest } from "../lib/digest.js";
import type { Side } from "./change.js";
import { spanOf, squeeze } from "./evidence.js";
import { atLeast, byPriority, bySeverity, type Claim, claimSchema, type Status } from "./finding.js";
import type { FindingHistory, FindingRecord } from "./finding-record.js";

/** A finding on its way through the pipeline. A ledger is a list of them, from which no stage removes a claim. */
export interface LedgerEntry extends Omit<FindingRecord, "history"> {
  /** Absent when it was judged on today's code. */
  history?: FindingHistory;
  /** The findings that are, word for word or in a model's opinion, the same failure. */
  sameAs?: string[];
}

/** A finding from an earlier run. */
export type CarriedFinding = LedgerEntry & { history: FindingHistory };

/**
 * An id from the code that a finding is about, so that rewording, reindenting or moving it within its file keeps the id.
 * `kind` is its category or built-in check. The id is added to `taken`, which tells apart findings on identical lines.
 */
export function findingId(path: string, side: Side, kind: string, code: string, taken: Set<string>): string {
  for (let repeat = 0; ; repeat++) {
    const id = digest([path, side, kind, squeeze(code), repeat]).slice(0, 8);
    if (!taken.has(id)) {
      taken.add(id);
      return id;
    }
  }
}

/** The ids of one review. */
export interface FindingIds {
  /** A new entry under an id of its own, waiting for a verifier. */
  enter(claim: Claim, lanes: string[]): LedgerEntry;
  /** Marks ids that threads, dismissals or built-in checks refer to. No merge does away with one. */
  pin(findings: readonly { id: string }[]): void;
  isPinned(id: string): boolean;
}

export function createFindingIds(earlier: readonly { id: string }[] = []): FindingIds {
  const pinned = new Set(earlier.map(({ id }) => id));
  const taken = new Set(pinned);
  return {
    enter(claim, lanes) {
      const id = findingId(claim.path, claim.side, claim.category, claim.evidence[0]?.quote ?? "", taken);
      // A claim whose quote is not there has only the model's word for its lines.
      const line = Math.max(1, claim.line);
      const endLine = Math.max(line, claim.endLine ?? line);
      return { ...claim, line, endLine, id, lanes, status: "unconfirmed", reason: "Not verified yet.", pending: true };
    },
    pin(findings) {
      for (const { id } of findings) for (const ids of [pinned, taken]) ids.add(id);
    },
    isPinned: (id) => pinned.has(id),
  };
}

export function awaitsVerifier({ status, pending, revisit }: LedgerEntry): boolean {
  return (status === "dismissed" ? revisit : pending) === true;
}

/** Whether it is about real code and has not been ruled out or mended. */
export function isOpen({ status, evidence }: LedgerEntry): boolean {
  return status !== "rejected" && status !== "fixed" && evidence.length > 0;
}

/** The code that a claim is about, in terms that outlast a change of line numbers. */
export function placeOf({ path, side, evidence }: Claim): string {
  return JSON.stringify([path, side, squeeze(evidence[0]?.quote ?? "")]);
}

/** The same words about the same lines. Anything less takes a model to call the same failure. */
export function identical(a: Claim, b: Claim): boolean {
  const [x, y] = [a.evidence[0], b.evidence[0]];
  if (!x || !y || x.path !== y.path || x.side !== y.side) return false;
  const words = ({ category, title, failurePath }: Claim): string => squeeze(`${category}\0${title}\0${failurePath}`);
  return x.line <= spanOf(y).endLine && y.line <= spanOf(x).endLine && words(a) === words(b);
}

/** Every file that a finding rests on. */
export function citedPaths({ path, evidence }: Claim): string[] {
  return [...new Set([path, ...evidence.map((item) => item.path)])];
}

/** One finding for two, which keeps the other's claims and provenance. */
export function absorb(lead: LedgerEntry, other: LedgerEntry): LedgerEntry {
  return {
    ...lead,
    lanes: [...new Set([...lead.lanes, ...other.lanes])],
    merged: [...(lead.merged ?? []), claimSchema.parse(other), ...(other.merged ?? [])],
    sameAs: [...(lead.sameAs ?? []), ...(other.sameAs ?? [])],
    outcomes: lead.outcomes ?? other.outcomes,
    stood: lead.stood ?? other.stood,
    lapsed: lead.lapsed ?? other.lapsed,
  };
}

/**
 * Whether a finding may speak for another claim of the same failure. It must be at least as grave, and either proved
 * or dismissed, or else have come out of a trial just as the other did.
 */
export function covers(lead: LedgerEntry, other: LedgerEntry): boolean {
  if (!atLeast(lead.priority, other.priority) || other.evidence.length === 0) return false;
  if (!["verified", "unconfirmed", "informational"].includes(other.status)) return false;
  // To set an old defect aside says nothing of a change that makes it fail anew.
  if (lead.status === "dismissed" && lead.was === "informational") return other.status === "informational";
  if (lead.status === "verified" || lead.status === "dismissed") return true;
  if (lead.status !== other.status || lead.pending || lead.evidence.length === 0) return false;
  return !other.pending || identical(lead, other);
}

const STATUS_ORDER: Status[] = ["dismissed", "verified", "unconfirmed", "fixed", "informational", "rejected"];

/** The ledger with one entry for each id and for each failure, most severe first. */
export function consolidate(entries: readonly LedgerEntry[], ids: FindingIds): LedgerEntry[] {
  const ranked = entries.toSorted(
    (a, b) =>
      STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status) ||
      byPriority(a, b) ||
      Number(awaitsVerifier(a) && !a.history) - Number(awaitsVerifier(b) && !b.history) ||
      Number(ids.isPinned(b.id)) - Number(ids.isPinned(a.id)),
  );
  const waiting = new Set(ranked);
  const leads: LedgerEntry[] = [];
  for (let lead of waiting) {
    waiting.delete(lead);
    const members = [lead.id];
    const belongs = (entry: LedgerEntry): boolean => {
      if (members.includes(entry.id)) return true;
      if (entry.check || (ids.isPinned(entry.id) && ids.isPinned(lead.id)) || !covers(lead, entry)) return false;
      return (
        lead.sameAs?.includes(entry.id) || entry.sameAs?.some((id) => members.includes(id)) || identical(lead, entry)
      );
    };
    // Each one that joins can link others that were passed over, so the search starts again.
    for (let entry = [...waiting].find(belongs); entry; entry = [...waiting].find(belongs)) {
      // The better telling takes over the thread of an earlier one.
      lead = { ...absorb(lead, entry), id: ids.isPinned(entry.id) && !ids.isPinned(lead.id) ? entry.id : lead.id };
      members.push(entry.id);
      waiting.delete(entry);
    }
    leads.push(lead);
  }
  return leads.sort(bySeverity);
}
