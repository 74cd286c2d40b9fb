import pLimit from "p-limit";
import { bullets } from "../agent/quoting.js";
import type { Session, StepRecord, View } from "../agent/session.js";
import type { Challenge } from "../core/answers.js";
import { ground } from "../core/evidence.js";
import { atLeast, byPriority, bySeverity } from "../core/finding.js";
import { absorb, type Entry, fold } from "../core/ledger.js";
import { groupsOf } from "../core/maps.js";
import { prompt } from "../core/prompts.js";
import { dispose } from "./dispose.js";
import { examine, showClaim } from "./examine.js";

export const VERIFIERS_AT_ONCE = 8;

const CONFIDENCE = ["high", "medium", "low"];

export interface Judged {
  ledger: Entry[];
  steps: StepRecord[];
}

/** Has every pending entry tried by a fresh verifier, gravest first, and folds duplicates together. */
export async function verify(
  session: Session,
  view: View,
  ledger: readonly Entry[],
  { duplicates, doubts }: Pick<Challenge, "duplicates" | "doubts">,
): Promise<Judged> {
  const limit = pLimit(VERIFIERS_AT_ONCE);
  const steps: StepRecord[] = [];

  const judge = async (entry: Entry): Promise<Entry> => {
    if (!entry.pending) return entry;
    const raised = doubts.filter(({ id }) => id === entry.id).map(({ reason }) => reason);
    const { testimony, step } = await limit(() => examine(session, view, entry, taskFor(session, entry, raised)));
    steps.push(step);
    if (!testimony) return { ...entry, reason: `Not verified: ${step.reason}` };
    return dispose(await regrounded(session, entry), testimony, { asTheyAre: session.change.paths !== undefined });
  };

  // A duplicate rides on its lead only if the lead is proven and as grave. Otherwise it gets its own trial,
  // so that calling a real defect a duplicate of a false one can't bury it.
  const judgeGroup = async ([first, ...duplicates]: readonly Entry[]): Promise<Entry[]> => {
    if (!first) return [];
    let lead = await judge(first);
    const apart: Entry[] = [];
    for (const duplicate of duplicates) {
      const covered = lead.status === "verified" && atLeast(lead.priority, duplicate.priority);
      const other = covered ? duplicate : await judge(duplicate);
      if (covered) lead = absorb(lead, other);
      else if (lead.status === "verified" && other.status === "verified") lead = fold(lead, other);
      else if (other.status === "verified") {
        apart.push(lead);
        lead = other;
      } else apart.push(other);
    }
    return [lead, ...apart];
  };

  const judged = await Promise.all(byRootCause(ledger, duplicates).map(judgeGroup));
  return { ledger: judged.flat(), steps: steps.sort((a, b) => a.name.localeCompare(b.name)) };
}

/** Any merged claim may become the finding, and one from an earlier run may have lost its line or its code. */
async function regrounded(session: Session, entry: Entry): Promise<Entry> {
  if (!entry.history || !entry.merged) return entry;
  const merged = entry.merged.map(async (claim) => (await ground(session, claim)) ?? { ...claim, evidence: [] });
  return { ...entry, merged: await Promise.all(merged) };
}

function byRootCause(ledger: readonly Entry[], duplicates: Challenge["duplicates"]): Entry[][] {
  const ordered = [...ledger].sort(
    (a, b) =>
      byPriority(a, b) || CONFIDENCE.indexOf(a.confidence) - CONFIDENCE.indexOf(b.confidence) || bySeverity(a, b),
  );
  return groupsOf(ordered, (entry) => duplicates.find(({ ids }) => ids.includes(entry.id)) ?? entry);
}

function taskFor(session: Session, entry: Entry, doubts: readonly string[]): string {
  const { prompts } = session;
  const claims = [entry, ...(entry.merged ?? [])].map((claim, index) => showClaim(session, claim, index + 1));
  const sections = [
    prompt(prompts, "verify#task", { claims: claims.join("\n\n") }),
    claims.length > 1 && prompt(prompts, "verify#several"),
    doubts.length > 0 && prompt(prompts, "verify#doubts", { doubts: bullets(doubts) }),
  ];
  return sections.filter(Boolean).join("\n\n");
}
