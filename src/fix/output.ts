import { stripVTControlCharacters } from "node:util";
import { clip } from "../agent/quoting.js";
import { mask, type Secrets } from "../core/secrets.js";
import { splitLines } from "../core/text.js";

const FAILURE = /^\s*(?:not ok\b|(?:--- )?FAIL|ERROR\b|[✖✗×●] |E {3}|panic\b|Traceback\b)|\w(?:Error|Exception):/;
const LINES_AFTER_FAILURE = 20;

/** A command's output without colours or secrets. Colours go first, since they can split a secret in two. */
export function cleanOutput(secrets: Secrets, output: string): Promise<string> {
  return mask(secrets, stripVTControlCharacters(output).trim());
}

/** Fits output into `limit` characters. A suite prints its one failure among a thousand passes, so that comes first. */
export function excerpt(output: string, limit: number): string {
  if (output.length <= limit) return output;
  const lines = splitLines(output).map((line) => clip(line, Math.min(400, limit / 2)));
  const failures = lines.flatMap((line, index) =>
    FAILURE.test(line) ? Array.from({ length: LINES_AFTER_FAILURE }, (_, offset) => index + offset) : [],
  );
  const kept = new Set<number>();
  let room = limit;
  for (const index of new Set([...failures, ...[...lines.keys()].reverse()])) {
    const line = lines[index];
    if (line === undefined) continue;
    room -= line.length + 1;
    if (room < 0) break;
    kept.add(index);
  }
  return lines
    .flatMap((line, index) => (kept.has(index) ? [line] : index === 0 || kept.has(index - 1) ? ["[…]"] : []))
    .join("\n");
}
