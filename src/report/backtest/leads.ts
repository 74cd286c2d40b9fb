import { lineAfter } from "../../core/hunks.js";
import type { FileDiff, Repo } from "../../core/repo.js";
import { append } from "../../lib/maps.js";
import type { PastFinding } from "../history.js";
import type { MergedChange } from "./merged-changes.js";

// What later changes say of an earlier one. It is worked out apart from the reviews, so no reviewer sees any of it.

export interface Lead {
  /** `blamed` is for a later message that names the change as the cause of a defect. */
  kind: "reverted" | "blamed" | "rewritten";
  /** The later change. */
  by: Pick<MergedChange, "id" | "title" | "url">;
  /** The id of the finding whose lines a fix rewrote. */
  finding?: string;
}

/** By the id of the earlier change. */
export type Leads = Map<string, Lead[]>;

/** A commit or pull request, perhaps as a link. One of another repository, `owner/name#1`, is not. */
const REFERENCE = String.raw`[\s:(\x60"'[]*(?:(?:the|commit|PR|pull request|change)\s+)*[\x60]?(?:https?://\S+/pull/(\d+)|(?:https?://\S+/commit/)?([\da-f]{7,64})|#(\d+))\b`;
const REVERT = new RegExp(String.raw`\brevert(?:s|ed|ing)?(?: (?:of|[\w.-]+/[\w.-]+(?=#)))?${REFERENCE}`, "gi");
const CAUSE = new RegExp(
  String.raw`\b(?:(?:introduced|caused|broken?|regress(?:ed|ions?)|bug|fallout)[ -](?:in|by|from|since|with|of)|fixes)${REFERENCE}`,
  "gi",
);
const FIX = /\b(?:(?:hot|bug)?fix(?:e[sd]|ing)?|bugs?|regressions?|repair(?:s|ed)?|revert(?:s|ed)?)\b/i;

/** The reverts and blames among these changes, which are newest first. */
export function namedLeads(changes: readonly MergedChange[]): Leads {
  const leads: Leads = new Map();
  for (const [index, later] of changes.entries()) {
    const said = later.commits.map(({ message }) => message).join("\n");
    const earlier = changes.slice(index + 1);
    const undone = /^Revert "\s*(.+)"/.exec(later.title)?.[1];
    const reverted = named(said, REVERT, earlier);
    // Titles repeat, so one counts only where the message names no commit.
    const titled =
      !/reverts commit/i.test(said) && reverted.size === 0 && earlier.find(({ title }) => title === undone);
    if (titled) reverted.add(titled);
    for (const change of new Set([...reverted, ...named(said, CAUSE, earlier)])) {
      append(leads, change.id, { kind: reverted.has(change) ? "reverted" : "blamed", by: cite(later) });
    }
  }
  return leads;
}

function named(message: string, pattern: RegExp, among: readonly MergedChange[]): Set<MergedChange> {
  const found = [...message.matchAll(pattern)].flatMap(([, linked, commit, number = linked]) =>
    among.filter(({ pullRequest, commits }) => {
      if (commit) return commits.some(({ id }) => id.startsWith(commit.toLowerCase()));
      // A merge of a release branch brings in pull requests of its own.
      return (
        pullRequest === Number(number) || commits.some((each) => each.message.split("\n")[0]?.endsWith(`(#${number})`))
      );
    }),
  );
  return new Set(found);
}

/** The lines of a finding that no later change has touched yet, and where they are by now. */
interface Watched {
  change: string;
  finding: string;
  path: string;
  lines: number[];
}

/** Follows each finding's lines through the later changes, across renames, to the first fix that rewrites one. */
export async function rewriteLeads(
  changes: readonly (MergedChange & { findings: readonly PastFinding[] })[],
  repo: Pick<Repo, "diff">,
): Promise<Leads> {
  const leads: Leads = new Map();
  let watched: Watched[] = [];
  for (const change of changes.toReversed()) {
    // Nothing can be followed through a change that is too large to read.
    const files = watched.length > 0 ? await repo.diff(change.base, change.head).catch(() => undefined) : [];
    const byPath = new Map(files?.map((file) => [file.base?.path, file]));
    watched = (files ? watched : []).flatMap((each) => {
      const file = byPath.get(each.path);
      const lines = file ? surviving(each.lines, file) : each.lines;
      if (lines.length === each.lines.length || !isFix(change)) {
        return lines.length > 0 ? { ...each, path: file?.path ?? each.path, lines } : [];
      }
      append(leads, each.change, { kind: "rewritten", by: cite(change), finding: each.finding });
      return [];
    });
    for (const { id, path, line, endLine } of change.findings) {
      const lines = Array.from({ length: Math.max(1, endLine - line + 1) }, (_, offset) => line + offset);
      watched.push({ change: change.id, finding: id, path, lines });
    }
  }
  return leads;
}

/** A merge that has no title of its own is known by what it says below, and by the commits that it brought in. */
function isFix({ title, commits }: MergedChange): boolean {
  if (!/^Merged? /.test(title)) return FIX.test(title);
  return commits.some(({ message }, index) => FIX.test(index === 0 ? message : (message.split("\n")[0] ?? "")));
}

function surviving(lines: readonly number[], { hunks, head }: FileDiff): number[] {
  const all = hunks.flatMap((hunk) => hunk.lines);
  const removed = new Set(all.filter(({ kind }) => kind === "removed").map(({ base }) => base));
  return head ? lines.filter((line) => !removed.has(line)).map((line) => lineAfter(hunks, line)) : [];
}

function cite({ id, title, url }: MergedChange): Lead["by"] {
  return { id, title, url };
}
