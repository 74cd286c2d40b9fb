import type { Change } from "../core/change.js";
import type { Claim, Finding } from "../core/finding.js";
import { lineAfter } from "../core/lines.js";
import type { Defect, Place } from "./cases.js";

/** Two people who describe one defect seldom pick the very same line. */
const SLACK_LINES = 5;

/** Where a finding and the claims merged into it point, in the head's line numbers, as labels do. */
export function placesOf(finding: Finding, change: Change): Place[] {
  return [finding, ...(finding.merged ?? [])].map((claim) => atHead(claim, change));
}

export function samePlace(defect: Defect, places: readonly Place[]): boolean {
  return [defect, ...defect.alsoAt].some((label) =>
    places.some(
      ({ path, line, endLine }) =>
        path === label.path && line <= label.endLine + SLACK_LINES && endLine >= label.line - SLACK_LINES,
    ),
  );
}

function atHead({ path, side, line, endLine = line }: Claim, change: Change): Place {
  const file =
    side === "base" ? change.files.find((each) => each.base?.path === path || each.path === path) : undefined;
  // A file that is gone has only the base's numbers, for labels too.
  if (!file?.head) return { path, line, endLine };
  return { path: file.path, line: lineAfter(file.hunks, line), endLine: lineAfter(file.hunks, endLine) };
}
