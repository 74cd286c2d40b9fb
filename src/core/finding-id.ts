import type { Side } from "./change.js";
import { digest } from "./digest.js";

/**
 * An id from the code that a finding is about, so that rewording, reindenting or moving it within its file keeps the id.
 * `kind` is its category or built-in check. The id is added to `taken`, which tells apart findings on identical lines.
 */
export function findingId(path: string, side: Side, kind: string, code: string, taken: Set<string>): string {
  for (let repeat = 0; ; repeat++) {
    const id = digest([path, side, kind, code.replace(/\s+/g, ""), repeat]).slice(0, 8);
    if (!taken.has(id)) {
      taken.add(id);
      return id;
    }
  }
}
