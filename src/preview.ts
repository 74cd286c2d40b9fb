import { viewOf } from "./brief/view.js";
import type { Engine } from "./core/engine.js";
import type { Preview } from "./core/preview.js";
import type { Step } from "./core/review.js";
import { planLanes } from "./lanes/plan.js";
import { ASSUMPTION, estimatePart } from "./review/estimate.js";
import { fileOutcomes } from "./review/files.js";
import { prepareJob } from "./review/prepare.js";
import type { ReviewRequest } from "./review/request.js";

/** The scope, plan and estimate of the review that this request would get. No model is called. */
export async function preview(request: ReviewRequest, engine: Engine): Promise<Preview> {
  const job = await prepareJob(request, engine);
  const { session, catalogue } = job;
  const { change, settings, extraLanes = [] } = request;
  const planned = [];
  for (const part of job.parts) {
    const { guided } = await viewOf(session, part, request.narrative ?? {});
    const { packets, skipped } = await planLanes(session, { lanes: catalogue.lanes, part, guided, extraLanes });
    const lanes = [
      ...packets.map(({ name, reason }): Step => ({ name: `lane:${name}`, status: "done", reason })),
      ...skipped.map(({ name, reason }): Step => ({ name: `lane:${name}`, status: "skipped", reason })),
    ];
    planned.push({
      paths: part.files.map(({ path }) => path),
      lanes,
      estimate: estimatePart(session, part, packets.length),
    });
  }

  const estimates = planned.map(({ estimate }) => estimate);
  const total = (key: "steps" | "floorUsd" | "likelyUsd"): number =>
    estimates.reduce((sum, each) => sum + each[key], 0);
  const likelyUsd = total("likelyUsd");
  const notes = [
    planned.length > 0 &&
      !engine.pricing(settings.model, 0).known &&
      `No price is known for ${settings.model}, so the estimate uses the dearest known rate.`,
    likelyUsd > settings["max-cost"] &&
      `This is likely to cost more than \`max-cost: ${settings["max-cost"]}\`, which would leave it incomplete.`,
  ];
  return {
    change,
    files: fileOutcomes(
      job,
      job.parts.map((part) => ({ part, owed: [], steps: [] })),
    ),
    parts: planned.map(({ paths, lanes }) => ({ paths, lanes })),
    estimate: {
      requests: total("steps") + Number(planned.length > 1),
      floorUsd: total("floorUsd"),
      likelyUsd,
      assumption: ASSUMPTION,
    },
    notes: [...job.notes, ...notes.filter((note) => note !== false)],
  };
}
