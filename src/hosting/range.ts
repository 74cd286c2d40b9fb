import type { Scope } from "../core/checkout.js";
import { messageOf } from "../core/errors.js";
import type { Analysis } from "../core/github.js";
import type { Settings } from "../core/settings.js";
import { sarifCategory, TOOL_NAME } from "../render/sarif.js";
import type { ReviewRequest } from "../review.js";
import { carriedAlerts } from "./alerts.js";
import { sharedWith } from "./commits.js";
import { type Delivery, type Host, type Hosted, withNotes } from "./host.js";
import { readNarrative, withCoverage } from "./surroundings.js";
import { upload } from "./upload.js";

/** Two commits that are no pull request. `branch` is where they go in code scanning, if the head is its tip. */
export async function openRange(host: Host, scope: Scope, branch?: string): Promise<Hosted> {
  const { request, notes } = await host.prepare(scope);
  const narrative = await readNarrative(host, request.change.head);
  return onBranch(host, { ...request, narrative }, notes, branch);
}

export function lastAnalysis({ github }: Host, branch: string, { name }: Settings): Promise<Analysis | undefined> {
  return github.scanning.lastAnalysis({ ref: `refs/heads/${branch}`, tool: TOOL_NAME, category: sarifCategory(name) });
}

export async function onBranch(host: Host, request: ReviewRequest, notes: string[], branch?: string): Promise<Hosted> {
  return {
    request: withCoverage(host, request),
    engine: await host.engine(request.settings),
    notes,
    async deliver({ review, receipt }) {
      const options = { repoUrl: host.repoUrl };
      const delivery: Delivery = { review: withNotes(review, notes), receipt, options, warnings: [], posted: false };
      return branch === undefined || !request.settings["upload-sarif"] ? delivery : toBranch(host, delivery, branch);
    },
  };
}

async function toBranch(host: Host, delivery: Delivery, branch: string): Promise<Delivery> {
  const { settings, change } = delivery.review;
  let last: Analysis | undefined;
  let carried: Delivery["options"]["carried"];
  try {
    // Read anew, since the run of an earlier push may have uploaded meanwhile.
    last = await lastAnalysis(host, branch, settings);
    carried = last && (await carriedAlerts(host, last, change.head));
  } catch (error) {
    return { ...delivery, warnings: [`Nothing was uploaded, as it could close earlier alerts. ${messageOf(error)}`] };
  }

  // The next push is reviewed from this analysis, so it must not skip what the last one didn't reach.
  const leavesGap = async ({ commit }: Analysis): Promise<boolean> => {
    const reached = commit === change.base ? undefined : await sharedWith(host, commit, change.head);
    if (reached === undefined || reached === change.base) return false;
    return (await sharedWith(host, reached, change.base)) === reached;
  };
  return upload(host, { ...delivery, options: { ...delivery.options, carried } }, `refs/heads/${branch}`, async () => {
    if (last && (await leavesGap(last))) return `this review starts after the last analysis of ${branch}`;
    return (await host.github.history.tip(branch)) === change.head ? undefined : `this is not the tip of ${branch}`;
  });
}
