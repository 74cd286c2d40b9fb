import type { Side } from "./change.js";
import type { Finding } from "./finding.js";
import { findingId } from "./finding-id.js";
import { splitLines } from "./text.js";
import type { Problem } from "./yaml.js";

const FILES = { settings: "the review's settings", "lane-file": "a lane file" } as const;

/** The finding for a change that breaks one of the files which every later review must read. */
export function breakage(
  check: keyof typeof FILES,
  path: string,
  text: string,
  problems: readonly Problem[],
  side: Side = "head",
): Finding {
  const line = problems[0]?.line ?? 1;
  // The value is left out when it may be a credential, which need not look like one.
  const quote = (splitLines(text)[line - 1] ?? "").replace(/((?:key|token|secret|headers|url)\W?:).*/i, "$1").trim();
  return {
    id: findingId(path, side, check, quote, new Set()),
    check,
    lanes: ["checks"],
    status: "verified",
    reason: "The reader of this file refuses it.",
    path,
    side,
    line,
    endLine: line,
    priority: "P0",
    category: "correctness",
    title: `This change breaks ${FILES[check]}`,
    failurePath: "Each review reads this file from the base branch, and stops when it is not valid.",
    evidence: [{ path, side, line, quote }],
    impact: "Once this is merged, the check fails on every other change until the file is repaired.",
    correction: problems.map((problem) => `Line ${problem.line}: ${problem.message}`).join("\n"),
    confidence: "high",
  };
}
