import { languageOf } from "../code/languages.js";
import type { Priority } from "../core/finding.js";
import type { CheckedFile } from "./checked-file.js";
import { lineStarts, purposeOf, quotesIn } from "./checked-file.js";
import type { Violation } from "./violation.js";

/** Git labels both ends. A bare row of signs, `=======` above all, is as often an underline. */
const MARKER = /^(?:<{7}|>{7}) [^\s<>]/;
/** The blocks in which models write edits, and a template's slot for a name. Git's labels name a commit or a side. */
const NOT_FROM_GIT = /^\S+ (?:(?:SEARCH|REPLACE|ORIGINAL|UPDATED|FIND|OLD|NEW|BEFORE|AFTER)\s*$|\$?\{|%[s(])/;
const RECORDING = /(?:^|\/)(?:(?:__)?(?:fixtures|snapshots)(?:__)?|test[_-]?data)\/|\.(?:patch|diff|snap|golden)$/i;
/** For a file of unknown syntax. Between two of these, a marker may be part of a string or of a fenced example. */
const LONG_QUOTE = /"""|'''|(?<!\\)`/g;

export function checkConflictMarkers(file: CheckedFile): Violation[] {
  if (!/^(?:<{7}|>{7}) /m.test(file.text) || RECORDING.test(file.path)) return [];
  const violations: Violation[] = [];
  const unquoted = priorityIn(file);
  const [quoteAt, starts] = [quotesIn(file), lineStarts(file)];
  const { syntax, holds } = languageOf(file.path);
  const guesses = !syntax || holds === "prose";
  let quote: string | undefined;
  let open: Violation | undefined;
  for (const [index, text] of file.lines.entries()) {
    if (!MARKER.test(text) || NOT_FROM_GIT.test(text)) {
      for (const [sign] of guesses ? text.matchAll(LONG_QUOTE) : [])
        quote = sign === quote ? undefined : (quote ?? sign);
    } else if (open && text.startsWith(">")) {
      open.relatedLines = [index + 1];
      open = undefined;
    } else if (file.added.has(index + 1)) {
      const isQuoted = quote !== undefined || quoteAt(starts[index] ?? 0) !== undefined;
      const violation = violationAt(index + 1, isQuoted ? "P3" : unquoted);
      violations.push(violation);
      open = text.startsWith("<") ? violation : undefined;
    }
  }
  return violations;
}

/** Certain only in a file that a program is known to parse. Any other may be a text about conflicts. */
function priorityIn(file: CheckedFile): Priority {
  const { name, holds } = languageOf(file.path);
  if (file.role === "docs" || file.role === "instructions" || holds === "prose") return "P2";
  const purpose = purposeOf(file);
  if (purpose === "test") return name === undefined ? "P2" : "P1";
  if (["lock", "manifest", "workflow"].includes(file.role)) return "P0";
  return purpose === "production" && (name !== undefined || file.role === "config") ? "P0" : "P2";
}

function violationAt(line: number, priority: Priority): Violation {
  return {
    check: "conflict-marker",
    category: "correctness",
    priority,
    line,
    title: "Merge conflict marker",
    failurePath:
      priority === "P3"
        ? "This is the marker that git writes for a conflict. It seems to be inside a string or an example."
        : "Git wrote this marker for a conflict, and the file was committed before the conflict was resolved.",
    impact: "Whatever reads the file gets the marker as content, which no compiler or parser accepts.",
    correction: "Keep the right lines from each side, and delete the markers.",
  };
}
