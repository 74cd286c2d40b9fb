import { type Finding, isVerified } from "../core/finding.js";
import type { AppliedFix, FlaggedFix } from "../core/fixes.js";
import type { ObjectId, Repo } from "../core/repo.js";
import type { Review } from "../core/review.js";
import { dossierOf } from "./dossier.js";
import { gaugeAt } from "./tracking.js";

const RETURN_LINES = 3;

/** What the loop has done so far. `at` is the commit that a finding's lines are counted in. */
export interface Tally {
  applied: (AppliedFix & { at: ObjectId })[];
  flagged: (FlaggedFix & { at: ObjectId; returned?: boolean })[];
  /** Verified findings in each review. */
  counts: number[];
  /** How often a review has raised a finding that was fixed. */
  returns: number;
  /** Verified findings that are neither fixed nor flagged. */
  open: Finding[];
}

/** Sorts a review's findings into those already flagged, those that were fixed and are back, and the open ones. */
export async function takeStock(tally: Tally, review: Review, repo: Repo, flags?: readonly string[]): Promise<void> {
  const at = review.change.head;
  const verified = review.findings.filter(isVerified);
  const distance = await gaugeAt(repo, at, [...tally.applied, ...tally.flagged]);
  const unmatched = new Set(tally.flagged);
  const open: Finding[] = [];

  for (const finding of verified) {
    const known =
      [...unmatched].find(({ id }) => id === finding.id) ??
      [...unmatched].find((held) => distance(held, finding) === 0 && !verified.some(({ id }) => id === held.id));
    // What was open all along is a neighbour of the fix, and has not come back.
    const waiting = tally.open.some(({ id }) => id === finding.id);
    const fixed = !waiting && tally.applied.findLast((fix) => distance(fix, finding) <= RETURN_LINES);
    if (known) {
      unmatched.delete(known);
      if (known.returned) tally.returns++;
      // The list must name the lines and the id that the final report does.
      const dossier = { ...known.dossier, toApply: known.dossier.toApply.replace(known.id, finding.id) };
      Object.assign(known, { finding, id: finding.id, at, dossier });
    } else if (fixed) {
      tally.returns++;
      const reason = `Oscillation: a finding here was fixed in round ${fixed.round}, and this one came back in its place.`;
      const dossier = dossierOf(finding, { kind: "limit", reason }, undefined, flags);
      tally.flagged.push({ id: finding.id, round: tally.counts.length, finding, reason, dossier, at, returned: true });
    } else open.push(finding);
  }
  // A review with gaps may have missed what is still there.
  const missed =
    review.gaps.length > 0 ? tally.open.filter(({ id }) => !verified.some((other) => other.id === id)) : [];
  tally.open = [...open, ...missed];
  tally.counts.push(verified.length);
}
