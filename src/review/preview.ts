import type { Engine } from "../core/engine.js";
import type { Preview } from "../core/review.js";
import type { Step } from "../core/step.js";
import { viewOf } from "./brief/view.js";
import { depthFor } from "./depth.js";
import { ASSUMPTION, estimatePart } from "./estimate.js";
import { fileOutcomes } from "./file-outcomes.js";
import { planLanes } from "./lanes/plan.js";
import type { ReviewRequest } from "./prepare.js";
import { prepareReview } from "./prepare.js";

/** The scope, plan and estimate of the review that this request would get. No model is called. */
export async function preview(request: ReviewRequest, engine: Engine): Promise<Preview> {
  const prepared = await prepareReview(request, engine);
  const { session, catalogue } = prepared;
  const { change, settings, extraLanes = [] } = request;
  const planned = [];
  for (const part of prepared.parts) {
    const { guided, guidelineBytes } = await viewOf(session, part, request.narrative ?? {});
    const depth = depthFor(part, prepared);
    const { tasks, skipped } = await planLanes(session, { lanes: catalogue.lanes, part, depth, guided, extraLanes });
    const lanes = [
      ...tasks.map(({ name, reason }): Step => ({ id: { kind: "lane", lane: name }, status: "done", reason })),
      ...skipped.map(({ name, reason }): Step => ({ id: { kind: "lane", lane: name }, status: "skipped", reason })),
    ];
    planned.push({
      paths: part.files.map(({ path }) => path),
      lanes,
      depth,
      estimate: estimatePart(session, part, tasks.length, depth.level, guidelineBytes),
    });
  }

  const estimates = planned.map(({ estimate }) => estimate);
  const total = (key: "steps" | "floorUsd" | "likelyUsd"): number =>
    estimates.reduce((sum, each) => sum + each[key], 0);
  const likelyUsd = total("likelyUsd");
  const notes = [
    planned.length > 0 &&
      !engine.pricing(settings.model, 0).known &&
      `No price is known for ${settings.model}, so the estimate uses the dearest of its kind.`,
    likelyUsd > settings["max-cost"] &&
      `This is likely to cost more than \`max-cost: ${settings["max-cost"]}\`, which would leave it incomplete.`,
  ];
  return {
    change,
    depth: (planned.find(({ depth }) => depth.level !== prepared.depth.level) ?? planned[0])?.depth,
    files: fileOutcomes(
      prepared,
      prepared.parts.map((part) => ({ part, owed: [], steps: [] })),
    ),
    guidelines: prepared.guidelines,
    parts: planned.map(({ paths, lanes }) => ({ paths, lanes })),
    estimate: {
      requests: total("steps") + Number(planned.length > 1),
      floorUsd: total("floorUsd"),
      likelyUsd,
      assumption: ASSUMPTION,
    },
    notes: [...prepared.notes, ...notes.filter((note) => note !== false)],
  };
}
