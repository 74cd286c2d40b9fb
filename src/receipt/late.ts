import { locate } from "../core/evidence.js";
import type { Entry } from "../core/ledger.js";
import type { Receipt } from "../core/receipt.js";
import type { Repo } from "../core/repo.js";
import type { Secrets } from "../core/secrets.js";
import { decodeText, splitLines } from "../core/text.js";

/** Marks the new findings that are about lines which an earlier run had already reviewed. */
export function markLate(
  ledger: readonly Entry[],
  earlier: Receipt | undefined,
  { repo, secrets }: { repo: Repo; secrets: Secrets },
): Promise<Entry[]> {
  const mark = async (entry: Entry): Promise<Entry> => {
    const known = earlier?.findings.find(({ id, status }) => id === entry.id && status === "verified");
    if (known) return { ...entry, late: known.late };
    const record = earlier?.files?.find(({ path }) => path === entry.path);
    const [anchor] = entry.evidence;
    if (!record || record.owed || !anchor) return entry;

    const blob = record.head?.split(":")[1];
    const bytes = blob === undefined ? new Uint8Array() : await repo.blob(blob);
    if (!bytes) return entry;
    const wasThere = locate(splitLines(secrets.redact(decodeText(bytes) ?? "")), anchor.quote, 1) !== undefined;
    // Deleted code had been reviewed if it was already gone.
    return wasThere === (anchor.side === "head") ? { ...entry, late: true } : entry;
  };
  return Promise.all(ledger.map(mark));
}
