import type { Dismissal, Status } from "../core/finding.js";
import type { Entry } from "../core/ledger.js";

const DISMISSIBLE: readonly Status[] = ["verified", "unconfirmed", "informational"];

/**
 * Makes a ledger agree with the dismissals that stand today, so that deleting the comment withdraws one.
 * Where the comments were not read, the ledger keeps those that it has.
 */
export function applyDismissals<T extends Entry>(
  ledger: readonly T[],
  dismissals: readonly Dismissal[] | undefined,
): T[] {
  if (!dismissals) return [...ledger];
  return ledger.map((entry) => {
    const status = entry.status === "dismissed" ? (entry.was ?? "verified") : entry.status;
    const word = dismissals.findLast(({ id }) => id === entry.id);
    return word && DISMISSIBLE.includes(status)
      ? { ...entry, status: "dismissed", was: status, dismissal: { by: word.by, reason: word.reason } }
      : { ...entry, status, was: undefined, dismissal: undefined };
  });
}
