import type { Excerpt } from "../core/brief.js";
import { citedPaths, type Entry, placeOf } from "../core/ledger.js";
import type { FileRecord, FindingRecord } from "../core/receipt.js";
import type { Reuse } from "./reuse.js";
import type { Stamps } from "./stamps.js";

const MAX_MERGED = 10;

export function findingRecords(ledger: readonly Entry[], stamps: Stamps): FindingRecord[] {
  return ledger.map((entry) => {
    const history = entry.history ?? stamps.historyOf(entry);
    const origins = { ...history.origins, ...stamps.originsOf(entry) };
    const places = entry.merged?.map(placeOf);
    return {
      ...entry,
      pending: entry.pending || undefined,
      // Rewordings pile up from push to push, but the one claim about some other lines may be a defect of its own.
      merged: entry.merged?.filter((claim, index) => index < MAX_MERGED || places?.indexOf(placeOf(claim)) === index),
      history: {
        ...history,
        seen: stamps.seen(entry, history.remedy),
        origins: Object.keys(origins).length > 0 ? origins : undefined,
      },
    };
  });
}

/** A record for each file that still has one, or that a step read in this run. `read` says which steps each is still owed. */
export function fileRecords(
  reuse: Reuse,
  read: ReadonlyMap<string, readonly string[]>,
  links: { excerpts: readonly Excerpt[]; ledger: readonly Entry[] },
  stamps: Stamps,
): FileRecord[] {
  const needs = new Map([...read.keys()].map((path) => [path, new Set<string>()]));
  const link = (dependents: readonly string[], paths: readonly string[]): void => {
    for (const dependent of dependents)
      for (const path of paths) if (path !== dependent) needs.get(dependent)?.add(path);
  };
  for (const { relatesTo, path } of links.excerpts) link(relatesTo, [path]);
  for (const entry of links.ledger) {
    const cited = citedPaths(entry);
    // A finding on a file outside the change belongs to the changed files that it cites.
    link(stamps.files.has(entry.path) ? [entry.path] : cited, cited);
  }

  return [...stamps.files.values()].flatMap((stamp): FileRecord | [] => {
    const earlier = reuse.records.get(stamp.path);
    const owed = read.get(stamp.path);
    if (!owed) return earlier ?? [];
    const dependsOn = { ...earlier?.dependsOn, ...stamps.blobsOf([...(needs.get(stamp.path) ?? [])].sort()) };
    return { ...stamp, dependsOn, owed: owed.length > 0 ? [...owed] : undefined };
  });
}
