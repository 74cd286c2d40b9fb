import { atLeast, type Evidence, type Priority } from "../core/finding.js";
import { claimOf, type Entry } from "../core/ledger.js";
import type { Testimony } from "./examine.js";

/** The burden of proof. The verifier testifies; this decides what its testimony is worth. */
export function dispose(entry: Entry, testimony: Testimony, { asTheyAre }: { asTheyAre: boolean }): Entry {
  const judged = { ...promote(entry, testimony.claim), pending: false, history: undefined, reason: testimony.reason };
  const doubted = (why: string): Entry => ({ ...judged, status: "unconfirmed", reason: `${why} ${testimony.reason}` });
  // When files are reviewed as they are, there is no base to have had the defect first.
  const status = asTheyAre && testimony.status === "informational" ? "verified" : testimony.status;
  const evidence = withEvidence(judged.evidence, testimony.evidence);

  if (status === "rejected" && atLeast(entry.priority, "P1") && testimony.evidence.length === 0) {
    return doubted("The verifier disagreed, but cited no code that contradicts it:");
  }
  if (status === "rejected") return { ...judged, status, evidence };
  if (status !== "verified") return { ...judged, status, evidence, priority: testimony.priority ?? judged.priority };
  if (testimony.baseless) return doubted("The verifier agreed, but the code that it quoted does not exist:");
  if (judged.evidence.length === 0) return doubted("The verifier agreed, but the code that the claim quotes is gone:");

  const aboutUpkeep = judged.category === "standards" || judged.category === "quality";
  if (judged.failurePath.trim() === "" && !(aboutUpkeep && judged.impact.trim())) {
    return doubted("The verifier agreed, but the claim gives no failure path:");
  }
  const priority: Priority = testimony.priority ?? judged.priority;
  const suggestion = testimony.badSuggestion ? undefined : judged.suggestion;
  return {
    ...judged,
    status,
    evidence,
    suggestion,
    priority: aboutUpkeep && atLeast(priority, "P1") ? "P2" : priority,
  };
}

/** Makes the claim that held the one that people read. */
function promote(entry: Entry, number: number | undefined): Entry {
  const held = entry.merged?.[(number ?? 1) - 2];
  if (!held) return entry;
  const merged = entry.merged?.map((claim) => (claim === held ? claimOf(entry) : claim));
  return { ...entry, suggestion: undefined, ...held, endLine: held.endLine ?? held.line, merged };
}

const MAX_EVIDENCE = 6;

function withEvidence(first: readonly Evidence[], more: readonly Evidence[]): Evidence[] {
  const same = (a: Evidence, b: Evidence): boolean => a.path === b.path && a.side === b.side && a.line === b.line;
  const added = more.filter((item, index) => ![...first, ...more.slice(0, index)].some((other) => same(item, other)));
  return [...first, ...added.slice(0, Math.max(2, MAX_EVIDENCE - first.length))];
}
