import type { ChangeSources } from "../core/evidence.js";
import { atLeast, type Dismissal, type Status } from "../core/finding.js";
import type { LedgerEntry } from "../core/ledger.js";
import { digest } from "../lib/digest.js";
import { surroundings } from "./history.js";

/** One that was given on this machine, in a review of any work. */
export interface LocalDismissal extends Dismissal {
  /** The digest of the code around the finding at the time. */
  around: string;
}

const DISMISSIBLE: readonly Status[] = ["verified", "unconfirmed", "informational"];

const keyOf = ({ by, reason, comment }: Dismissal): string => digest([by, reason, comment]).slice(0, 8);

/**
 * Makes a ledger agree with the dismissals that stand today, so that deleting the comment withdraws one. One that
 * lapsed when the code changed doesn't count again. Where the comments were not read, the ledger keeps those that it has.
 */
export function applyDismissals<T extends LedgerEntry>(
  ledger: readonly T[],
  dismissals: readonly Dismissal[] | undefined,
): T[] {
  if (!dismissals) return [...ledger];
  return ledger.map((entry) => {
    const status = entry.status === "dismissed" ? (entry.was ?? "verified") : entry.status;
    if (!DISMISSIBLE.includes(status)) return entry;
    const given = dismissals.filter(
      (word) =>
        word.id === entry.id && atLeast(word.upTo ?? "P0", entry.priority) && !entry.lapsed?.includes(keyOf(word)),
    );
    const word = given.at(-1);
    if (!word)
      return { ...entry, status, was: undefined, dismissal: undefined, dismissals: undefined, revisit: undefined };
    return {
      ...entry,
      status: "dismissed",
      was: status,
      dismissal: { by: word.by, reason: word.reason },
      dismissals: given.map(keyOf),
      // A new word is about today's code.
      revisit: entry.dismissals?.includes(keyOf(word)) === false ? undefined : entry.revisit,
    };
  });
}

/** Adds the dismissals that were given in other work, where the finding stands in the same code as it did there. */
export function withLocalDismissals(
  ledger: readonly LedgerEntry[],
  dismissals: readonly LocalDismissal[],
  code: ChangeSources,
): Promise<LedgerEntry[]> {
  const judged = ledger.map(async (entry) => {
    const given = dismissals.filter(({ id }) => id === entry.id);
    if (given.length === 0 || entry.status === "dismissed") return [entry];
    const today = await surroundings(entry, code);
    return applyDismissals(
      [entry],
      given.filter(({ around }) => around === today),
    );
  });
  return Promise.all(judged).then((entries) => entries.flat());
}
