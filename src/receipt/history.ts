import { codeDigest, codeLines } from "../code/code-lines.js";
import { isTestPath } from "../code/roles.js";
import { type ChangeSources, spanOf } from "../core/evidence.js";
import type { Claim } from "../core/finding.js";
import type { FindingHistory, FindingRecord } from "../core/finding-record.js";
import { lineAfter } from "../core/hunks.js";
import { awaitsVerifier, citedPaths, isOpen, type LedgerEntry, placeOf } from "../core/ledger.js";
import { digest } from "../lib/digest.js";
import type { Stamps } from "./stamps.js";

const MAX_MERGED = 10;
export const MAX_OUTCOMES = 20;
/** The lines of code on each side of a quote that count as the code around it. */
const AROUND = 15;

type Outcomes = FindingRecord["outcomes"];

/** What a receipt keeps of each finding: enough for the next run to tell what has changed since. */
export function findingRecords(
  ledger: readonly LedgerEntry[],
  code: ChangeSources,
  stamps: Stamps,
): Promise<FindingRecord[]> {
  const content = contentKey(stamps);
  return Promise.all(
    ledger.map(async ({ sameAs: _, ...entry }): Promise<FindingRecord> => {
      const history = entry.history ?? (await historyOf(entry, code, stamps));
      const origins = { ...history.origins, ...stamps.originsOf(entry) };
      const places = entry.merged?.map(placeOf);
      const before = entry.outcomes?.filter(([each]) => each !== content) ?? [];
      const outcome = awaitsVerifier(entry) ? "pending" : entry.status;
      const outcomes: Outcomes = [...before.slice(1 - MAX_OUTCOMES), [content, outcome, entry.priority]];
      return {
        ...entry,
        pending: entry.pending || undefined,
        // Rewordings pile up from push to push, but the one claim about some other lines may be a defect of its own.
        merged: entry.merged?.filter((claim, index) => index < MAX_MERGED || places?.indexOf(placeOf(claim)) === index),
        outcomes: entry.check ? undefined : outcomes,
        stood: entry.stood || (showVerified(entry.outcomes) && !showVerified(outcomes)) || undefined,
        history: {
          ...history,
          seen: stamps.seen(entry, history.remedy),
          rules: stamps.ownRules(entry.path),
          around: isOpen(entry) ? await surroundings(entry, code) : undefined,
          origins: Object.keys(origins).length > 0 ? origins : undefined,
        },
      };
    }),
  );
}

export function showVerified(outcomes: Outcomes = []): boolean {
  return outcomes.some(([, outcome]) => outcome === "verified");
}

/**
 * The last contents for which every finding still has its outcome. Runs that didn't finish add outcomes too, so a
 * finding can have lost the outcome of a content that is still recent.
 */
export function recallable(contents: readonly string[], findings: readonly FindingRecord[]): string[] {
  const full = findings.map(({ outcomes = [] }) => outcomes).filter(({ length }) => length >= MAX_OUTCOMES);
  return contents
    .slice(-MAX_OUTCOMES)
    .filter((content) => full.every((outcomes) => outcomes.some(([key]) => key === contentKey({ content }))));
}

export function contentKey({ content }: Pick<Stamps, "content">): string {
  return content.slice(0, 8);
}

/** The history of a finding that is judged on today's code. */
async function historyOf(
  entry: LedgerEntry,
  { change, sources }: ChangeSources,
  stamps: Stamps,
): Promise<FindingHistory> {
  const cited = entry.check ? [] : await Promise.all(citedPaths(entry).map((path) => sources.read("head", path)));
  const digests = cited.flatMap((source) =>
    typeof source === "string" ? [] : [[source.blob.slice(0, 8), codeDigest(source.path, source.lines)]],
  );
  return { ...stamps.historyOf(entry), head: change.head, code: Object.fromEntries(digests) };
}

/** A digest of the code around each of a finding's quotes, and of whether that is test code. */
export async function surroundings({ evidence }: Claim, { change, sources }: ChangeSources): Promise<string> {
  const windows = evidence.map(async (item) => {
    const source = await sources.read("head", item.path);
    if (typeof source === "string") return [];
    const hunks = change.files.find(({ path }) => path === item.path)?.hunks ?? [];
    const at = lineAfter(hunks, item.line);
    const { line, endLine } = item.side === "head" ? spanOf(item) : { line: at, endLine: at - 1 };
    const code = codeLines(item.path, source.lines);
    const above = code
      .slice(0, line - 1)
      .filter(Boolean)
      .slice(-AROUND);
    const below = code.slice(endLine).filter(Boolean).slice(0, AROUND);
    return [isTestPath(item.path), ...above, ...code.slice(line - 1, endLine).filter(Boolean), ...below];
  });
  return digest(await Promise.all(windows)).slice(0, 12);
}
