import { clip } from "../../agent/quoting.js";
import { bySeverity, inDoubt, isReproduced, type Priority } from "../../core/finding.js";
import type { FindingRecord } from "../../core/finding-record.js";
import { type Comment, isBot, type PullActivity, type Self } from "../../core/github.js";
import { readMarker } from "../../core/markers.js";
import type { Receipt } from "../../core/receipt.js";
import { reservedIn, totalSpend } from "../../github/spending.js";
import { findSummary, type SummaryComment, textIn } from "../../github/summary.js";
import { groupsOf } from "../../lib/maps.js";
import { decodeReceipt } from "../../receipt/codec.js";
import { showVerified } from "../../receipt/history.js";
import type { PastChange, PastFinding } from "../history.js";

export interface RecordedFinding extends PastFinding {
  /** Its built-in check, or else its category. */
  kind: string;
}

/** A pull request as the receipts of all its jobs have it. */
export interface RecordedPull extends PastChange {
  state: PullActivity["state"];
  findings: RecordedFinding[];
  /** The gravest priority at which a finding was ever verified. */
  gravest?: Priority;
  /** Held by runs that were killed or are under way, on top of `costUsd`. */
  reservedUsd: number;
  overrides: { by: string; reason: string }[];
  /** Why each of its incomplete runs was. */
  incomplete: string[];
}

export interface UnreadReceipt {
  pullRequest: number;
  url: string;
  /** The job's `name` setting. */
  name?: string;
  reason: string;
}

export interface Trust {
  self: Self;
  receiptAuthor?: string;
  /** Only this job counts. Without it, all do. */
  name?: string;
}

const MAX_TEXT = 1_000;
const CUT_OFF = "The run was cut off, or is still under way.";

/** `recorded` is undefined where no receipt could be read. */
export function readPull(
  pull: PullActivity,
  trust: Trust,
  since: Date,
): { recorded?: RecordedPull; unread: UnreadReceipt[] } {
  const { number, title, url, state, mergedAt, updatedAt } = pull;
  const jobs = groupsOf(
    pull.comments.filter(({ body }) => readMarker(body)?.kind === "summary"),
    ({ body }) => readMarker(body)?.name,
  );
  const unread: UnreadReceipt[] = [];
  const read = jobs.flatMap((comments) => {
    const name = readMarker(comments[0].body)?.name;
    if (trust.name !== undefined && name !== trust.name) return [];
    const summary = findSummary(comments, trust.self, { ...trust, name, pull: number, head: "" });
    const receipt = decodeReceipt(summary?.receipt ?? "");
    if (summary && receipt) return { receipt, ...runsOf(receipt, textIn(summary)) };
    unread.push({ pullRequest: number, url, name, reason: whyUnread(summary, comments[0]) });
    return [];
  });
  if (read.length === 0) return { unread };

  const receipts = read.map(({ receipt }) => receipt);
  const records = receipts.flatMap(({ findings }) => findings).sort(bySeverity);
  const findings = receipts.flatMap((receipt) =>
    receipt.findings.toSorted(bySeverity).flatMap((each) => findingOf(each, receipt)),
  );
  const total = (amount: (spend: Receipt["spend"]) => number): number =>
    receipts.reduce((sum, { spend }) => sum + amount(spend), 0);
  const overrides = read.flatMap((job) => job.overrides);
  const recorded = {
    id: `#${number}`,
    pullRequest: number,
    title,
    url,
    state,
    date: mergedAt !== undefined && new Date(mergedAt) >= since ? mergedAt : updatedAt,
    costUsd: Math.round((total(totalSpend) - total(reservedIn)) * 1e6) / 1e6,
    reservedUsd: total(reservedIn),
    gravest: records.find(wasVerified)?.priority,
    // Every job sees the same override, and two can make the same finding.
    overrides: groupsOf(overrides, (given) => JSON.stringify(given)).map(([{ by, reason }]) => ({ by, reason })),
    incomplete: read.flatMap((job) => job.incomplete),
    findings: groupsOf(findings, ({ id }) => id).map((same) => same.find(({ status }) => status === "open") ?? same[0]),
  };
  return { recorded, unread };
}

function whyUnread(summary: SummaryComment | undefined, { author }: Comment): string {
  if (!summary) {
    const remedy = isBot(author) ? ` If that is your reviewer, pass \`--receipt-author ${author}\`.` : "";
    return `The summary was posted by ${author}, whose receipts are not trusted.${remedy}`;
  }
  return summary.distrust ?? "The summary's receipt is missing, damaged or from a newer version.";
}

/** Version 1.0.0 kept neither overrides nor incomplete runs in the receipt, but its summary tells of the last run. */
function runsOf(receipt: Receipt, summary: string): Pick<RecordedPull, "overrides" | "incomplete"> {
  const [headline = "", , reason = ""] = summary.split(/\r?\n/, 3);
  const [, by, why = ""] =
    (/\(overridden\)$/.test(headline) && /^> \*\*Overridden\*\* for this head by (\S+): (.*)/m.exec(summary)) || [];
  const killed = Object.entries(receipt.spend).filter(([run, usd]) => reservedIn({ [run]: usd }) > 0);
  const unfinished = receipt.unfinished?.map((run) => run.reason);
  return {
    overrides: receipt.overridden ?? (by ? [{ by: asTyped(by), reason: asTyped(why) }] : []),
    incomplete: [
      ...(unfinished ?? (/: Incomplete$/.test(headline) ? [asTyped(reason)] : [])),
      ...killed.map(() => CUT_OFF),
    ],
  };
}

/** Undoes the sanitiser's escapes, since each format makes its own. */
function asTyped(markdown: string): string {
  const text = markdown.replace(/(`+).*?\1|\\(\W|_)/g, (code, _, escaped?: string) => escaped ?? code);
  return text.replaceAll("\u200b", "").replaceAll("&lt;", "<").replaceAll("&amp;", "&");
}

function wasVerified({ status, was = "verified", outcomes, stood }: FindingRecord): boolean {
  if (status === "verified" || stood || showVerified(outcomes)) return true;
  return (status === "fixed" || status === "dismissed") && was === "verified";
}

/** Undefined for a claim that never stood, such as one that its verifier rejected. */
function statusOf(record: FindingRecord, { questions = [] }: Receipt): PastFinding["status"] | undefined {
  switch (record.status) {
    case "verified":
      return "open";
    case "dismissed":
      return "dismissed";
    case "unconfirmed":
      return inDoubt(record) ? "unconfirmed" : undefined;
    case "fixed":
      return wasVerified(record) ? "fixed" : undefined;
    case "rejected":
    case "informational":
      return wasVerified(record) || questions.some(({ finding }) => finding === record.id) ? "withdrawn" : undefined;
  }
}

function findingOf(record: FindingRecord, receipt: Receipt): RecordedFinding[] {
  const status = statusOf(record, receipt);
  if (!status) return [];
  const { id, priority, path, line, endLine, check, category, lanes, dismissal, reproduction } = record;
  const cut = (text = ""): string => clip(text, MAX_TEXT);
  const finding = {
    ...{ id, priority, status, title: cut(record.title), path, line, endLine, dismissal },
    kind: check ?? category,
    lanes: check ? [] : lanes,
    failurePath: cut(record.failurePath),
    impact: cut(record.impact),
    correction: cut(record.correction),
    quote: cut(record.evidence[0]?.quote),
    // The test of a finding that has been fixed passes by now.
    reproduced: isReproduced(record) || reproduction?.failure !== undefined || undefined,
  };
  return [finding];
}
