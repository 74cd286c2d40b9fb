import pLimit from "p-limit";
import { bullets, pathLabel } from "../agent/quoting.js";
import type { Session, View } from "../agent/session.js";
import { findQuote, spanOf } from "../core/evidence.js";
import { blocks } from "../core/finding.js";
import type { Carried, Entry } from "../core/ledger.js";
import { prompt } from "../core/prompts.js";
import { blockingFloor } from "../core/review.js";
import { examine, showClaim, type Testimony } from "./examine.js";
import { type Judged, VERIFIERS_AT_ONCE } from "./verify.js";

const MAX_LISTED = 60;

/** Asks, of each verified finding from an earlier run, whether today's code still has its failure path. */
export async function recheck(session: Session, view: View, findings: readonly Carried[]): Promise<Judged> {
  const { prompts, sources } = session;
  const results = await pLimit(VERIFIERS_AT_ONCE).map(findings, async (finding) => {
    const stands = finding.evidence[0] !== undefined && (await findQuote(session, finding.evidence[0])) !== undefined;
    const touched = (finding.history.touched ?? []).filter((path) => !sources.withholds(path)).slice(0, MAX_LISTED);
    const sections = [
      prompt(prompts, "verify#again", { claim: showClaim(session, finding, 1) }),
      !stands && prompt(prompts, "verify#quote-gone"),
      touched.length > 0 && prompt(prompts, "verify#changed-since", { files: bullets(touched.map(pathLabel)) }),
    ];
    const { testimony, step } = await examine(session, view, finding, sections.filter(Boolean).join("\n\n"));
    return { step, finding: testimony ? await rejudge(session, finding, testimony, stands) : finding };
  });
  return { ledger: results.map(({ finding }) => finding), steps: results.map(({ step }) => step) };
}

/** Only new code clears a proven finding. Doubt doesn't, nor a second opinion on the very code that proved it. */
async function rejudge(session: Session, earlier: Carried, testimony: Testimony, stands: boolean): Promise<Entry> {
  const { history } = earlier;
  const { reason, evidence } = testimony;
  const finding = { ...earlier, pending: false };
  const tree = await session.repo.tree(session.change.head);
  const isNew = (path: string): boolean =>
    Object.hasOwn(history.basis, path)
      ? tree.get(path)?.blob !== history.basis[path]
      : (history.touched?.includes(path) ?? true);
  const remedy = evidence.filter(({ side, path }) => side === "head" && isNew(path));
  if (testimony.status === "rejected" && remedy.length > 0) {
    // Where the quoted code was removed, its return undoes the fix, whatever else was cited.
    return { ...finding, status: "fixed", reason, history: { ...history, remedy: stands ? remedy : undefined } };
  }

  const [anchor] = evidence;
  if (testimony.status === "verified" && !testimony.baseless) {
    if (stands) return { ...finding, reason, history: undefined };
    if (anchor)
      return {
        ...finding,
        path: anchor.path,
        side: anchor.side,
        ...spanOf(anchor),
        evidence,
        reason,
        history: undefined,
      };
  }
  if (!stands && !blocks(finding, blockingFloor(session.settings))) {
    return { ...finding, status: "fixed", reason: `The code that it quoted is gone. ${reason}` };
  }
  return { ...finding, reason: `Still open, as no new code was cited that removes its failure path. ${reason}` };
}
