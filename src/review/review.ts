import type { StepRecord } from "../agent/session.js";
import { readPartCode } from "../context/surroundings.js";
import type { Engine } from "../core/engine.js";
import { owes, type Part } from "../core/part.js";
import { addBackground, buildBrief } from "./brief/brief.js";
import { viewOf } from "./brief/view.js";
import { challenge, UNCHALLENGED } from "./challenge/challenge.js";
import { conclude, type Reviewed } from "./conclude.js";
import { depthFor } from "./depth.js";
import { builtInFindings, carryForward, type EarlierFindings } from "./earlier-findings.js";
import { startLanes } from "./lanes/run.js";
import { joinParts } from "./parts/join.js";
import { inParts, owedAfter, type PartResult } from "./parts/schedule.js";
import { type PreparedReview, prepareReview, type ReviewRequest } from "./prepare.js";
import { testFindings } from "./test-findings.js";
import { openVerifiers } from "./verify/as-they-arrive.js";

export type { Reviewed, ReviewRequest };

/** Reviews a change. A step that fails is part of the result; only a mistake in the set-up throws, before any spending. */
export async function review(request: ReviewRequest, engine: Engine): Promise<Reviewed> {
  const prepared = await prepareReview(request, engine);
  // The built-in checks go first: they teach the redactor the change's secrets before any of it is sent.
  const checked = await builtInFindings(prepared);
  const earlier = await carryForward(prepared, checked);
  const results = await inParts(prepared, (part) => reviewPart(prepared, part, earlier));
  const joined = await joinParts(prepared, results, earlier);
  const tested = await testFindings(prepared, results, await earlier.mergeWith(joined));
  const notes = [...checked.notes, ...tested.notes];
  return conclude(prepared, { ...tested, results, owesAcross: joined.owed, notes });
}

/** One part of the change, which is usually all of it. A step that fails takes nothing from the others. */
async function reviewPart(prepared: PreparedReview, part: Part, earlier: EarlierFindings): Promise<PartResult> {
  const { session, request, catalogue, reuse } = prepared;
  const { narrative = {}, extraLanes = [] } = request;

  const code = readPartCode(session.change, part.files, session);
  const shown = await viewOf(session, part, narrative, code);
  const { view, related, notes } = await addBackground(session, part, code, shown, earlier.reported, reuse.newUsers);
  // From here on the stages overlap: verifiers take claims as they arrive, and most lanes work beside the brief.
  const verifiers = openVerifiers(session, view, earlier.known);
  const input = {
    lanes: catalogue.lanes,
    part,
    depth: depthFor(part, prepared),
    guided: shown.guided,
    extraLanes,
  };
  const lanes = await startLanes(session, view, input, verifiers.receive);
  const briefing = await buildBrief(session, view, lanes, catalogue.lanes);
  const raised = await lanes.finish(briefing);

  const { brief } = briefing;
  const claims = await verifiers.afterLanes();
  const challenges = owes(lanes.part, { kind: "adversary" }) && !cannotGoOn([...briefing.steps, ...raised.steps]);
  const challenged = challenges
    ? await challenge(session, briefing.view, claims, await earlier.known, { ...raised, briefed: brief !== undefined })
    : UNCHALLENGED;
  const judged = await verifiers.finish(challenged);

  const reading = [...briefing.steps, ...raised.steps, ...challenged.steps];
  return {
    part,
    depth: lanes.depth,
    brief,
    intent: brief?.intent ?? challenged.intent,
    excerpts: related.excerpts,
    ledger: judged.ledger,
    steps: [...reading, ...judged.steps],
    owed: owedAfter(part, reading),
    missingTests: raised.missingTests,
    strengths: challenged.strengths,
    notes,
  };
}

/** The next stage can do without a step that failed by itself, but it would run into whatever else stopped one. */
function cannotGoOn(steps: readonly StepRecord[]): boolean {
  return steps.some(({ cause }) => cause && cause !== "error");
}
