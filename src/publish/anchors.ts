import type { Anchor, PullFile } from "../core/github.js";

/** A line of a hunk, with its number on each side that has it. */
interface Row {
  base?: number;
  head?: number;
}

/**
 * The part of a claimed range that GitHub will take a comment on: within one of its own hunks, on the base side for
 * deleted lines only. Undefined when its diff shows none of the range.
 */
export function anchorFor(claimed: Anchor, files: readonly PullFile[]): Anchor | undefined {
  const file =
    (claimed.side === "base" ? files.find(({ renamedFrom }) => renamedFrom === claimed.path) : undefined) ??
    files.find(({ path }) => path === claimed.path);
  if (!file?.patch) return undefined;

  const last = Math.max(claimed.line, claimed.endLine);
  for (const hunk of hunksOf(file.patch)) {
    const rows = hunk.filter((row) => {
      const line = row[claimed.side];
      return line !== undefined && line >= claimed.line && line <= last;
    });
    const deleted = rows.filter((row) => row.head === undefined);
    const side = deleted.length > 0 ? "base" : "head";
    const shown = side === "base" ? deleted : rows;
    const [line, endLine] = [shown[0]?.[side], shown.at(-1)?.[side]];
    if (line !== undefined && endLine !== undefined) return { path: file.path, side, line, endLine };
  }
  return undefined;
}

/** A suggestion replaces all that is anchored, so on any other range it would damage the file. */
export function takesSuggestion(claimed: Anchor, anchor: Anchor): boolean {
  return claimed.side === "head" && anchor.line === claimed.line && anchor.endLine === claimed.endLine;
}

function hunksOf(patch: string): Row[][] {
  const hunks: Row[][] = [];
  let [base, head] = [0, 0];
  for (const text of patch.split("\n")) {
    const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(text);
    if (header) {
      [base, head] = [Number(header[1]), Number(header[2])];
      hunks.push([]);
    } else if (text[0] === "+") hunks.at(-1)?.push({ head: head++ });
    else if (text[0] === "-") hunks.at(-1)?.push({ base: base++ });
    else if (text[0] === " ") hunks.at(-1)?.push({ base: base++, head: head++ });
  }
  return hunks;
}
