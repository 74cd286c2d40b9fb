import { setImmediate } from "node:timers/promises";
import { isEnvFile } from "../code/roles.js";
import type { FileDiff, Repo } from "../core/repo.js";
import type { Review } from "../core/review.js";
import type { Secrets } from "../core/secrets.js";
import { type ReviewOrigin, reviewJson } from "./json.js";
import { type SarifOptions, sarif } from "./sarif.js";
import { summary } from "./summary.js";
import type { SummaryOptions } from "./summary-page.js";

export type ReportFiles = Record<"review.json" | "review.sarif" | "review.md" | "diff.patch", string>;

/** What goes into `output-dir`, by file name. */
export async function reportFiles(
  review: Review,
  { repo, secrets, signal }: { repo: Repo; secrets: Secrets; signal?: AbortSignal },
  options: SummaryOptions & SarifOptions & ReviewOrigin = {},
): Promise<ReportFiles> {
  // First, so that a secret which only this scan finds is kept out of the other three too.
  const patch = await redactedPatch(review.change.files, secrets, signal);
  return {
    "review.json": reviewJson(review, secrets, options),
    "review.sarif": await sarif(review, { repo, secrets }, options),
    "review.md": summary(review, secrets, options),
    "diff.patch": patch,
  };
}

/** A stopped run has seconds to report in. It scans no more than this, and what isn't scanned can't be written. */
const CHARS_AFTER_STOP = 1_000_000;
const UNSCANNED = "# Left out, as the run was stopped before the diff had been scanned for secrets.\n";

/** The patch of these files, redacted. It applies, except where a secret stood on a removed or unchanged line. */
async function redactedPatch(files: readonly FileDiff[], secrets: Secrets, signal?: AbortSignal): Promise<string> {
  const isPrivate = ({ base, head }: FileDiff): boolean => [base, head].some((entry) => entry && isEnvFile(entry.path));
  const shown = files.filter((file) => !isPrivate(file));
  let left = shown.reduce((sum, { patch }) => sum + patch.length, 0);
  for (const file of shown) {
    // Lets the deadline's timer run.
    await setImmediate();
    if (signal?.aborted && left > CHARS_AFTER_STOP) return UNSCANNED;
    left -= file.patch.length;
    await secrets.scan(file.patch, "diff.patch");
    // Each side is scanned as plain code too, because the signs in a patch's margin can hide a secret of several lines.
    for (const absent of file.removed > 0 ? ["removed", "added"] : ["removed"]) {
      const lines = file.hunks.flatMap((hunk) => hunk.lines.filter(({ kind }) => kind !== absent));
      // With its last line break, a new or deleted file is a text that has been scanned already.
      await secrets.scan(lines.map(({ text }) => `${text}\n`).join(""), file.path);
    }
  }
  // git apply passes over whatever comes before the first header.
  const notes = files
    .filter(isPrivate)
    .map(({ path }) => `# Left out, as it may hold secrets: ${JSON.stringify(path)}\n`);
  await secrets.scan(notes.join(""), "diff.patch");
  return secrets.redact([...notes, ...shown.map(({ patch }) => patch)].join(""));
}
