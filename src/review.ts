import type { Engine } from "./core/engine.js";
import { messageOf } from "./core/errors.js";
import { consolidate } from "./core/ledger.js";
import { applyDismissals } from "./receipt/dismissals.js";
import { markLate } from "./receipt/late.js";
import { joinParts } from "./review/across.js";
import { conclude, type Reviewed } from "./review/conclude.js";
import { type Job, prepareJob } from "./review/prepare.js";
import type { ReviewRequest } from "./review/request.js";
import { reviewParts } from "./review/schedule.js";
import { awaitsVerifier, builtInFindings, carriedFindings, settle, stillQuoted } from "./review/standing.js";

export type { Reviewed, ReviewRequest };

/** Reviews a change. A step that fails is part of the result; only a mistake in the set-up throws, before any spending. */
export async function review(request: ReviewRequest, engine: Engine): Promise<Reviewed> {
  const prepared = await prepareJob(request, engine);
  const carried = await carriedFindings(prepared);
  const needsModel = prepared.parts.length > 0 || prepared.reuse.valid?.owesAcross || carried.some(awaitsVerifier);
  const job = needsModel ? await clearToSpend(prepared) : prepared;

  // The built-in checks go first: they teach the redactor the change's secrets before any of it is sent.
  const checked = await builtInFindings(job);
  const rechecking = settle(job, carried);
  const standing = {
    known: (await stillQuoted(job, carried)).filter(({ status }) => status === "verified" || status === "dismissed"),
    settled: rechecking.then(({ ledger }) => stillQuoted(job, [...checked.ledger, ...ledger])),
  };
  const [results, rechecked] = await Promise.all([reviewParts(job, standing), rechecking, standing.settled]);
  const joined = await joinParts(job, results, standing);

  const fresh = await markLate(joined.ledger, job.reuse.valid, engine);
  const ledger = consolidate([...checked.ledger, ...rechecked.ledger, ...fresh], job.session.ids);
  return conclude(job, {
    results,
    ledger: applyDismissals(ledger, request.dismissals),
    steps: [checked, rechecked, ...results, joined].flatMap(({ steps }) => steps),
    owesAcross: joined.owed,
    coverage: await request.coverage,
    notes: checked.notes,
  });
}

async function clearToSpend(job: Job): Promise<Job> {
  if ("unavailable" in job.session.caller) return job;
  try {
    await job.request.beforeSpending?.();
    return job;
  } catch (error) {
    return { ...job, session: { ...job.session, caller: { unavailable: messageOf(error) } } };
  }
}
