import type { RawClaim } from "../agent/claims.js";
import { atLeast, type Claim, type Finding } from "../core/finding.js";
import { findingId } from "../core/finding-id.js";
import { type Entry, fold, restates, samePlace } from "../core/ledger.js";

/**
 * Enters raw claims in a ledger. Claims of one kind about the same lines become one finding, and a claim that only
 * repeats a `settled` finding takes that finding's id, so that rewording never opens a second thread.
 */
export function admit(
  ledger: readonly Entry[],
  claims: readonly RawClaim[],
  settled: readonly Finding[],
  ids: Set<string>,
): Entry[] {
  const entries = [...ledger];
  for (const raw of claims) {
    const index = raw.grounded ? entries.findIndex((entry) => repeats(raw, entry)) : -1;
    const twin = entries[index];
    if (twin)
      entries[index] = fold(twin, {
        ...entryOf(raw, twin.id),
        status: twin.status,
        reason: twin.reason,
        pending: twin.pending,
      });
    else entries.push(newEntry(raw, settled, ids));
  }
  return entries;
}

/** A lane that reports two things about one line means two things. */
function repeats({ claim, lane }: RawClaim, entry: Entry): boolean {
  if (!entry.pending || !samePlace(claim, entry) || claim.category !== entry.category) return false;
  return !entry.lanes.includes(lane) || claim.title === entry.title;
}

function newEntry(raw: RawClaim, settled: readonly Finding[], ids: Set<string>): Entry {
  const { claim } = raw;
  // Every run makes a built-in finding afresh, so a graver claim about its line can't live under its id.
  const holds = (finding: Finding): boolean => !finding.check || atLeast(finding.priority, claim.priority);
  const earlier = raw.grounded ? settled.find((finding) => restates(claim, finding) && holds(finding)) : undefined;
  const id = earlier?.id ?? findingId(claim.path, claim.side, claim.category, claim.evidence[0]?.quote ?? "", ids);
  const entry = entryOf(raw, id);
  if (!raw.grounded) {
    const status = atLeast(claim.priority, "P1") ? "unconfirmed" : "rejected";
    return {
      ...entry,
      status,
      reason: "The code that it quotes is not in the file.",
      pending: false,
      evidence: [],
      suggestion: undefined,
    };
  }
  // No verifier could change these: the earlier finding stands, and the ledger folds this one into it.
  const adds = (finding: Finding): boolean =>
    finding.status !== "dismissed" && (finding.status !== "verified" || !atLeast(finding.priority, claim.priority));
  return earlier && !adds(earlier) ? { ...entry, pending: false } : entry;
}

function entryOf({ claim, lane }: { claim: Claim; lane: string }, id: string): Entry {
  // A claim whose quote is not there has only the model's word for its lines.
  const line = Math.max(1, claim.line);
  const endLine = Math.max(line, claim.endLine ?? line);
  return {
    ...claim,
    line,
    endLine,
    id,
    lanes: [lane],
    status: "unconfirmed",
    reason: "Not verified yet.",
    pending: true,
  };
}
