import type { Engine } from "../core/engine.js";
import { findQuote } from "../core/evidence.js";
import { type Finding, isVerified } from "../core/finding.js";
import type { Review } from "../core/review.js";
import { createSession } from "../review/prepare.js";
import type { Approval } from "./contract.js";

/** The findings that were approved, as the first review has them or else as they were flagged. */
export async function findApproved(
  approvals: readonly Approval[],
  { change, settings, findings }: Review,
  engine: Engine,
): Promise<{ approved: Finding[]; unknown: string[] }> {
  const approved: Finding[] = [];
  const unknown: string[] = [];
  for (const { id, finding: flagged } of approvals) {
    const current = findings.find((finding) => finding.id === id && isVerified(finding));
    const anchor = flagged?.evidence[0];
    // The code may have changed since, or be another branch's.
    const finding =
      current ?? (anchor && (await findQuote(createSession({ change, settings }, engine), anchor)) && flagged);
    if (finding) approved.push(finding);
    else unknown.push(id);
  }
  return { approved, unknown };
}

/** What the next round would work on, and the P0 findings that forbid one. */
export function triage(
  { findings, settings }: Review,
  open: readonly Finding[],
  approved: readonly Finding[],
): { candidates: Finding[]; halting: Finding[] } {
  const priorities = settings["fix-priorities"];
  const unapproved = (finding: Finding): boolean => !approved.some(({ id }) => id === finding.id);
  const listed = settings.fix === "off" ? [] : open.filter(({ priority }) => priorities.includes(priority));
  const grave = priorities.includes("P0")
    ? []
    : findings.filter(isVerified).filter(({ priority }) => priority === "P0");
  return { candidates: [...approved, ...listed.filter(unapproved)], halting: grave.filter(unapproved) };
}
