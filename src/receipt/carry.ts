import { type Code, findQuote } from "../core/evidence.js";
import { blocks, type Priority } from "../core/finding.js";
import type { Carried } from "../core/ledger.js";
import { follow } from "./follow.js";
import { type Stamps, unchanged } from "./stamps.js";

const MAX_TOUCHED = 50;

export interface Today extends Code {
  stamps: Stamps;
  changedSince: readonly string[];
  /** True for new content, and for a review that was asked for in full. */
  renewed: boolean;
  failOn: Priority | "never";
}

/**
 * Brings a finding from an earlier run up to today's code, as far as code alone can. It comes back `pending` when it
 * needs a verifier: a verified one to be rechecked, an unconfirmed one to be judged anew.
 */
export async function carry(earlier: Carried, today: Today): Promise<Carried> {
  const { history, status, pending } = earlier;
  const touched = history.touched && [...new Set([...history.touched, ...today.changedSince])];
  const stirred = history.seen !== today.stamps.seen(earlier, history.remedy);
  // Code that is gone from its own file can turn up in another at any later push.
  const followed =
    stirred || pending || (today.renewed && (status === "verified" || status === "fixed"))
      ? await follow(earlier, today, (pending && touched) || today.changedSince)
      : undefined;
  const moved = stirred || (followed !== undefined && followed.finding.path !== earlier.path);
  const placed = moved && followed ? followed.finding : earlier;
  const finding: Carried = {
    ...placed,
    suggestion: moved ? undefined : earlier.suggestion,
    history: { ...placed.history, touched: touched && touched.length <= MAX_TOUCHED ? touched : undefined },
  };
  const stands = followed?.stands ?? true;
  const left = hasLeft(finding, stands, today.stamps);

  switch (status) {
    case "verified":
      if (left)
        return { ...finding, status: "fixed", pending: false, reason: "Its code is no longer part of the change." };
      return { ...finding, pending: pending || moved || (today.renewed && blocks(finding, today.failOn)) };
    case "unconfirmed":
      if (left || !stands)
        return { ...finding, status: "rejected", pending: false, reason: "The code that it was about has changed." };
      return { ...finding, pending: pending || moved };
    case "fixed":
      return followed?.stands && !left && (moved || !history.remedy) ? reopen(finding, today) : finding;
    case "dismissed":
      // If the dismissal is withdrawn, the finding is owed the recheck that it is spared now.
      return { ...finding, pending: pending || moved };
    default:
      return finding;
  }
}

/** Whether the change no longer holds what the finding blamed on it. */
function hasLeft({ path, side, history }: Carried, stands: boolean, { files }: Stamps): boolean {
  const own = files.get(path);
  if (own) return side === "head" && own.head === undefined;
  if (files.size === 0 || (history.inChange.includes(path) && (side === "base" || !stands))) return true;
  // A line that the change leaves alone can still be broken by another file that it changes.
  return history.inChange.length > 0 && !history.inChange.some((cited) => files.has(cited));
}

/** A fix that is taken back brings its finding back. */
async function reopen(finding: Carried, today: Today): Promise<Carried> {
  const { basis, remedy = [] } = finding.history;
  const found = await Promise.all(remedy.map((item) => findQuote(today, item)));
  const standing = found.filter((item) => item !== undefined);
  const history = { ...finding.history, remedy: undefined };
  const inBasis = ({ path }: { path: string }): boolean => Object.hasOwn(basis, path);
  if (unchanged(basis, today.stamps) && standing.every(inBasis)) {
    // A fix in another file may only have been reworded, which takes a verifier to tell.
    const pending = !remedy.every(inBasis);
    return { ...finding, history, status: "verified", pending, reason: "The code that it was verified on is back." };
  }
  if (remedy.length > 0 && standing.length === remedy.length) return finding;
  return { ...finding, history, status: "unconfirmed", pending: true, reason: "The code that fixed it has changed." };
}
