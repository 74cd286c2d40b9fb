import { failedStep, type StepRecord } from "../agent/session.js";
import { runChecks } from "../checks/run.js";
import { messageOf } from "../core/errors.js";
import { stands } from "../core/evidence.js";

import { awaitsVerifier, type CarriedFinding, consolidate, type LedgerEntry } from "../core/ledger.js";
import { floorAt } from "../core/review.js";
import { count, listed } from "../lib/phrases.js";
import { carry } from "../receipt/carry.js";
import { applyDismissals, withLocalDismissals } from "../receipt/dismissals.js";
import { markLate } from "../receipt/file-records.js";
import { changedSince } from "../receipt/reuse.js";
import { unmerge } from "../receipt/unmerge.js";
import { afterUpgrades } from "../receipt/upgrades.js";
import { viewOf } from "./brief/view.js";
import type { PreparedReview } from "./prepare.js";
import { recheck } from "./verify/recheck.js";
import { underTodaysRules } from "./verify/rule-changes.js";
import { type JudgedLedger, verify } from "./verify/verify.js";

// The findings that don't wait on this run's reviewers: the built-in checks', and those of earlier runs.

export interface EarlierFindings {
  /** The open and dismissed ones, which the reviewers are told not to repeat. */
  reported: readonly LedgerEntry[];
  /** Those that a new claim may turn out to repeat, once the ones that need it have been to a verifier. */
  known: Promise<readonly LedgerEntry[]>;
  /** The whole ledger: these findings and this run's, one entry for each failure, with today's dismissals. */
  mergeWith(fresh: JudgedLedger): Promise<JudgedLedger>;
}

/** Runs the built-in checks. What they found before and don't find now is fixed. */
export async function builtInFindings({
  request,
  session,
  catalogue,
}: PreparedReview): Promise<JudgedLedger & { notes: string[] }> {
  const before = request.earlier?.findings.filter(({ check }) => check) ?? [];
  const given = [...(request.extraFindings ?? []), ...catalogue.findings];
  let found: Awaited<ReturnType<typeof runChecks>>;
  try {
    found = await runChecks(session.change, session);
  } catch (error) {
    const step = failedStep({ kind: "checks" }, undefined, {
      ok: false,
      cause: "error",
      reason: `${messageOf(error)} Run the review again.`,
    });
    const kept = before.filter(({ id }) => !given.some((finding) => finding.id === id));
    return { ledger: applyDismissals([...given, ...kept], request.dismissals), steps: [step], notes: [] };
  }

  const now = [...given, ...found.findings].map((finding): LedgerEntry => {
    const { lanes = finding.lanes, merged, dismissal } = before.find(({ id }) => id === finding.id) ?? {};
    return { ...finding, lanes, merged, ...(dismissal && { status: "dismissed", dismissal }) };
  });
  session.ids.pin(now);
  const unseen = before.filter(({ id }) => !now.some((finding) => finding.id === id));
  if (found.unchecked.length > 0) {
    const missed = `The built-in checks did not reach ${count(found.unchecked.length, "file")}: ${listed(found.unchecked)}.`;
    const reason = `${messageOf(session.signal.reason)} ${missed}`;
    const step = failedStep({ kind: "checks" }, undefined, { ok: false, cause: "stopped", reason });
    return { ledger: applyDismissals([...now, ...unseen], request.dismissals), steps: [step], notes: found.notes };
  }
  const gone = unseen.map(
    (finding): LedgerEntry => ({
      ...finding,
      status: "fixed",
      dismissal: undefined,
      reason: "The built-in check no longer finds it.",
    }),
  );
  const step: StepRecord = { id: { kind: "checks" }, status: "done" };
  session.progress({ kind: "finished", step });
  return { ledger: applyDismissals([...now, ...gone], request.dismissals), steps: [step], notes: found.notes };
}

/**
 * Brings the findings of earlier runs up to today's code, and starts the verifiers on those that need one. Money is
 * reserved here, and only if these or the files will need a model.
 */
export async function carryForward(prepared: PreparedReview, checked: JudgedLedger): Promise<EarlierFindings> {
  const { session, request, reuse, parts } = prepared;
  const carried = await carriedFindings(prepared);
  const needsModel = parts.length > 0 || reuse.valid?.owesAcross || carried.some(awaitsVerifier);
  if (needsModel) await session.caller.authorise();

  const reported = (await stillQuoted(prepared, carried)).filter(isDecided);
  const rechecked = settle(prepared, carried, checked.ledger);
  const known = rechecked.then(({ ledger }) => stillQuoted(prepared, [...checked.ledger.filter(isDecided), ...ledger]));
  // A failure reaches the caller through `mergeWith`, and may come before anything awaits it.
  known.catch(() => undefined);
  return {
    reported,
    known,
    async mergeWith(fresh) {
      const carried = await rechecked;
      const raised = await markLate(fresh.ledger, reuse.valid, session);
      const ledger = consolidate([...checked.ledger, ...carried.ledger, ...raised], session.ids);
      const steps = [...checked.steps, ...carried.steps, ...fresh.steps];
      const standing = applyDismissals(ledger, request.dismissals);
      return { ledger: await withLocalDismissals(standing, request.localDismissals ?? [], session), steps };
    },
  };
}

const isDecided = ({ status }: LedgerEntry): boolean => status === "verified" || status === "dismissed";

async function carriedFindings({ request, session, stamps, reuse }: PreparedReview): Promise<LedgerEntry[]> {
  const { earlier, dismissals, full = false } = request;
  const findings = earlier?.findings.filter(({ check }) => !check) ?? [];
  if (!earlier || findings.length === 0) return [];
  const today = {
    ...session,
    stamps,
    changedSince: await changedSince(earlier, session.change, stamps, session.repo),
    renewed: full || earlier.change !== stamps.change,
    returned: reuse.repeats && earlier.change !== stamps.change,
  };
  const carried = applyDismissals(findings, dismissals).map(async (finding) => {
    const current = await carry(
      { ...finding, history: { head: earlier.head, ...finding.history } },
      { ...today, failOn: floorAt(finding, session) },
    );
    // Content that was reviewed before had these very lock files.
    return underTodaysRules(reuse.repeats ? current : await afterUpgrades(finding, current, session), session);
  });
  return unmerge(applyDismissals(await Promise.all(carried), dismissals), session);
}

/** What was proved, dismissed or has lost its quote is rechecked against what changed. Any other claim is tried anew. */
async function settle(
  { request, session }: PreparedReview,
  carried: readonly LedgerEntry[],
  builtIn: readonly LedgerEntry[],
): Promise<JudgedLedger> {
  const waiting = carried.filter(awaitsVerifier);
  if (waiting.length === 0 || session.caller.refusal()) return { ledger: [...carried], steps: [] };
  const view = await viewOf(session, { files: [] }, request.narrative ?? {});
  const quoted = await stillQuoted({ session }, waiting);
  const due = waiting.filter(
    (entry): entry is CarriedFinding => entry.history !== undefined && (isDecided(entry) || !quoted.includes(entry)),
  );
  const rechecked = await recheck(session, view, due);
  const ledger = [
    ...carried.filter((entry) => !due.some(({ id }) => id === entry.id)),
    ...(await unmerge(rechecked.ledger, session)),
  ];
  const untried = await stillQuoted(
    { session },
    ledger.filter((entry) => awaitsVerifier(entry) && !isDecided(entry)),
  );
  const rest = ledger.filter((entry) => !untried.includes(entry));
  const tried = await verify(session, view, untried, { duplicates: [], doubts: [] }, [...builtIn, ...rest]);
  return { ledger: [...rest, ...tried.ledger], steps: [...rechecked.steps, ...tried.steps] };
}

/** A finding speaks for a new claim, and a dismissal for its rewordings, only while the quoted code stands. */
async function stillQuoted(
  { session }: Pick<PreparedReview, "session">,
  ledger: readonly LedgerEntry[],
): Promise<LedgerEntry[]> {
  const found = await Promise.all(ledger.map((entry) => stands(session, entry)));
  return ledger.filter((_, index) => found[index]).sort((a, b) => Number(isDecided(b)) - Number(isDecided(a)));
}
