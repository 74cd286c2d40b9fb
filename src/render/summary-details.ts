import { totalUsage } from "../core/caller.js";
import { bySeverity, type Finding, type Status } from "../core/finding.js";
import { bullets, type Section, table } from "./markdown.js";
import type { Page } from "./page.js";
import { costRows, stepRows } from "./steps.js";
import { claimTally, disposal, dollars, FILE_STATUSES, figure, fileTally, short } from "./wording.js";

/** The folded half of the summary: all that is there to be checked rather than read. */
export function detailSections(page: Page): Section[] {
  const { missingTests, strengths } = page.review.overview;
  return [
    claims("unconfirmed", "Unconfirmed claims", page),
    claims("informational", "Informational", page),
    claims("rejected", "Rejected claims", page),
    claims("fixed", "Fixed", page),
    claims("dismissed", "Dismissed", page),
    remarks("Missing tests", missingTests, page),
    remarks("Strengths", strengths, page),
    scope(page),
    lanes(page),
    cost(page),
  ];
}

function claims(status: Status, title: string, { review, clean, where }: Page): Section {
  const entry = (finding: Finding): string => {
    const claim = clean.line(finding.title, 200);
    const headline = status === "unconfirmed" ? `Is this real: ${claim.replace(/[.?]$/, "")}?` : claim;
    const lines = [
      `**${finding.priority}** ${headline} · ${where(finding)} · ${clean.code(finding.id)}`,
      status === "unconfirmed" ? clean.line(finding.failurePath) : "",
      clean.line(disposal(finding)),
    ];
    return lines.filter((line) => line !== "").join("<br>");
  };
  const found = review.findings.filter((finding) => finding.status === status).sort(bySeverity);
  return { rank: 5, fold: `${title} (${found.length})`, parts: [bullets(found.map(entry))] };
}

function remarks(title: string, items: string[], { clean }: Page): Section {
  return { rank: 6, fold: `${title} (${items.length})`, parts: [bullets(items.map((item) => clean.line(item)))] };
}

function scope({ review: { change, files }, clean }: Page): Section {
  const head = change.uncommitted ? "uncommitted work" : `\`${short(change.head)}\``;
  const lists = FILE_STATUSES.map((status) =>
    bullets(
      files
        .filter((file) => file.status === status)
        .map(({ path, reason }) => `${clean.code(path)}${reason ? `: ${clean.line(reason, 300)}` : ""}`),
      `**${status.replace(/^./, (letter) => letter.toUpperCase())}**`,
    ),
  );
  const range = change.paths ? "The files as they are." : `From \`${short(change.base)}\` to ${head}.`;
  return { rank: 7, fold: `Scope: ${fileTally(files)}`, parts: [range, ...lists] };
}

function lanes({ review, clean }: Page): Section {
  const rows = stepRows(review.steps).map(({ name, outcome, why }) => [
    clean.code(name),
    outcome,
    clean.line(why, 400),
  ]);
  return { rank: 6, fold: "Lanes and steps", parts: [table(["Step", "Outcome", "Why"], rows)] };
}

function cost({ review, clean }: Page): Section {
  const total = totalUsage(review.spent);
  const steps = costRows(review.spent).map((row) => ({ ...row, step: clean.code(row.step) }));
  const rows = (steps.length > 0 ? [...steps, { step: "**Total**", ...total }] : []).map((row) => [
    row.step,
    ...[row.requests, row.inputTokens, row.cacheWriteTokens, row.cacheReadTokens, row.outputTokens].map(figure),
    dollars(row.costUsd),
  ]);
  return {
    rank: 6,
    fold: `Counts and cost: ${dollars(total.costUsd)}`,
    parts: [
      `Claims: ${claimTally(review)}.`,
      total.requests > 0 ? `Model: ${clean.code(review.settings.model)}.` : "This run made no model calls.",
      table(["Step", "Requests:", "Input:", "Cache writes:", "Cache reads:", "Output:", "Cost:"], rows),
    ],
  };
}
