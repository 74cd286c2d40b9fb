import pLimit from "p-limit";
import { bullets, pathLabel } from "../agent/quoting.js";
import type { Session, StepRecord, View } from "../agent/session.js";
import { findQuote, spanOf } from "../core/evidence.js";
import type { Carried } from "../core/ledger.js";
import { prompt } from "../core/prompts.js";
import { withEvidence } from "./dispose.js";
import { examine, showClaim, type Testimony } from "./examine.js";
import { VERIFIERS_AT_ONCE } from "./verify.js";

const MAX_LISTED = 60;

/** Asks, of each verified finding from an earlier run, whether today's code still has its failure path. */
export async function recheck(
  session: Session,
  view: View,
  findings: readonly Carried[],
  changedSince: readonly string[],
): Promise<{ ledger: Carried[]; steps: StepRecord[] }> {
  const { prompts } = session;
  const files = bullets(changedSince.filter((path) => !session.sources.withholds(path)).slice(0, MAX_LISTED).map(pathLabel));
  const results = await pLimit(VERIFIERS_AT_ONCE).map(findings, async (finding) => {
    const stands = finding.evidence[0] !== undefined && (await findQuote(session, finding.evidence[0])) !== undefined;
    const sections = [
      prompt(prompts, "verify#again", { claim: showClaim(session, finding, 1) }),
      !stands && prompt(prompts, "verify#quote-gone"),
      files && prompt(prompts, "verify#changed-since", { files }),
    ];
    const { testimony, step } = await examine(session, view, finding, sections.filter(Boolean).join("\n\n"));
    return { step, finding: testimony ? await rejudge(session, finding, testimony, stands) : finding };
  });
  return { ledger: results.map(({ finding }) => finding), steps: results.map(({ step }) => step) };
}

/** Only new code clears a proven finding. Doubt doesn't, nor a second opinion on the very code that proved it. */
async function rejudge(session: Session, earlier: Carried, testimony: Testimony, stands: boolean): Promise<Carried> {
  const finding = { ...earlier, pending: false };
  const tree = await session.repo.tree(session.change.head);
  const isNew = (path: string): boolean => tree.get(path)?.blob !== finding.basis[path];
  const remedy = testimony.evidence.filter(({ side, path }) => side === "head" && isNew(path));

  if (testimony.status === "rejected" && remedy.length > 0) {
    return { ...finding, status: "fixed", reason: testimony.reason, evidence: withEvidence(finding.evidence, remedy) };
  }
  if (testimony.status !== "verified" || testimony.baseless) {
    return { ...finding, reason: `Still open, as no new code was cited that removes its failure path. ${testimony.reason}` };
  }
  const [anchor] = testimony.evidence;
  if (stands || !anchor) return { ...finding, reason: testimony.reason };
  const { path, side } = anchor;
  return { ...finding, path, side, ...spanOf(anchor), evidence: testimony.evidence, reason: testimony.reason, suggestion: undefined };
}
