import { atLeast, bySeverity, isVerified, type Verified } from "../core/finding.js";
import type { Review } from "../core/review.js";
import { createSanitiser } from "../core/sanitise.js";
import type { Secrets } from "../core/secrets.js";
import { placeOnHead } from "./places.js";
import { blockingIds, place } from "./wording.js";

export interface Annotation {
  level: "error" | "warning" | "notice";
  title: string;
  message: string;
  /** Absent for a finding on a deleted file. */
  file?: string;
  startLine?: number;
  endLine?: number;
}

/** The runner cuts a message at 4,096 characters. */
const MAX_MESSAGE = 4_000;

/** One for each verified finding, most severe first, since GitHub shows only the first ten of a level. */
export function annotations(review: Review, secrets: Secrets): Annotation[] {
  const clean = createSanitiser(secrets);
  const blocking = blockingIds(review);
  const annotate = (finding: Verified): Annotation => {
    const { path, side, line, endLine } = placeOnHead(review.change, finding);
    const advice = atLeast(finding.priority, "P2") ? "warning" : "notice";
    // The log shows the message alone, so it repeats the title and the place.
    const message = [
      `${finding.title} (${place(finding)}${finding.side === "base" ? " before this change" : ""})`,
      finding.failurePath,
      finding.impact && `Impact: ${finding.impact}`,
      finding.correction && `Smallest correction: ${finding.correction}`,
    ].filter(Boolean);
    return {
      level: blocking.has(finding.id) ? "error" : advice,
      title: `review-loop ${finding.priority} ${finding.category} (${finding.id})`,
      message: clean.plain(message.join("\n"), MAX_MESSAGE),
      ...(side === "head" && { file: clean.plain(path), startLine: line, endLine }),
    };
  };
  return review.findings.filter(isVerified).sort(bySeverity).map(annotate);
}
