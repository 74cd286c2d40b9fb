import { type Code, findQuote, ground, locate } from "../core/evidence.js";
import { blocks, type Priority } from "../core/finding.js";
import type { Carried } from "../core/ledger.js";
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
  const { history, status } = earlier;
  const moved = history.seen !== today.stamps.seen(earlier, history.remedy);
  const placed = moved ? await follow(earlier, today) : earlier;
  const touched = history.touched && [...new Set([...history.touched, ...today.changedSince])];
  const finding: Carried = {
    ...(placed ?? earlier),
    suggestion: moved ? undefined : earlier.suggestion,
    history: { ...history, touched: touched && touched.length <= MAX_TOUCHED ? touched : undefined },
  };
  const left = hasLeft(finding, today);

  switch (status) {
    case "verified":
      if (left)
        return { ...finding, status: "fixed", pending: false, reason: "Its code is no longer part of the change." };
      return { ...finding, pending: finding.pending || moved || (today.renewed && blocks(finding, today.failOn)) };
    case "unconfirmed":
      if (left || !placed)
        return { ...finding, status: "rejected", pending: false, reason: "The code that it was about has changed." };
      return { ...finding, pending: finding.pending || moved };
    case "fixed":
      return moved && placed && !left ? reopen(finding, today) : finding;
    case "dismissed":
      // If the dismissal is withdrawn, the finding is owed the recheck that it is spared now.
      return { ...finding, pending: finding.pending || moved };
    default:
      return finding;
  }
}

/** Whether the change no longer holds what the finding blamed on it. */
function hasLeft({ path, history }: Carried, { stamps }: Today): boolean {
  if (stamps.files.has(path)) return false;
  if (history.inChange.includes(path) || stamps.files.size === 0) return true;
  return history.inChange.length > 0 && !history.inChange.some((cited) => stamps.files.has(cited));
}

/** The finding where its quote now stands. Moving a defect to another file doesn't take it out of the change. */
async function follow(finding: Carried, today: Today): Promise<Carried | undefined> {
  const [anchor, ...rest] = finding.evidence;
  const here = await ground(today, finding);
  if (here || !anchor || finding.status === "dismissed") return here;

  const { files } = today.change;
  const remains = today.stamps.files.get(finding.path)?.head !== undefined;
  const gained = ({ path, hunks }: (typeof files)[number]): boolean => {
    if (remains || anchor.side !== "head" || !today.changedSince.includes(path)) return false;
    const added = hunks.flatMap(({ lines }) => lines.filter(({ kind }) => kind === "added").map(({ text }) => text));
    return locate(added, anchor.quote, 1) !== undefined;
  };
  const home = files.find((file) => file.kind === "renamed" && file.base?.path === finding.path) ?? files.find(gained);
  if (!home) return undefined;
  const evidence = [anchor, ...rest].map((item) => (item.path === finding.path ? { ...item, path: home.path } : item));
  const { history } = finding;
  const there = {
    ...finding,
    path: home.path,
    evidence,
    history: { ...history, inChange: [...history.inChange, home.path] },
  };
  return (await ground(today, there)) ?? there;
}

/** A fix that is taken back brings its finding back. */
async function reopen(finding: Carried, today: Today): Promise<Carried> {
  const { basis, remedy = [] } = finding.history;
  const found = await Promise.all(remedy.map((item) => findQuote(today, item)));
  const standing = found.filter((item) => item !== undefined);
  const history = { ...finding.history, remedy: undefined };
  if (unchanged(basis, today.stamps) && standing.every(({ path }) => Object.hasOwn(basis, path))) {
    return { ...finding, history, status: "verified", reason: "The code that it was verified on is back." };
  }
  if (remedy.length > 0 && standing.length === remedy.length) return finding;
  return { ...finding, history, status: "unconfirmed", pending: true, reason: "The code that fixed it has changed." };
}
