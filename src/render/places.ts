import type { Change, ChangedFile, Side } from "../core/change.js";
import type { Finding } from "../core/finding.js";

export interface Place {
  path: string;
  side: Side;
  line: number;
  endLine: number;
}

/** For a URI, or a Markdown link, which a bare parenthesis would end. */
export function encodePath(path: string): string {
  const encode = (segment: string): string =>
    encodeURIComponent(segment.replace(/\p{Cs}/gu, "\ufffd")).replace(
      /[!'()*]/g,
      (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
    );
  return path.split("/").map(encode).join("/");
}

function fileOnBase(change: Change, path: string): ChangedFile | undefined {
  return change.files.find((file) => file.base?.path === path) ?? change.files.find((file) => file.path === path);
}

/** A renamed file may be cited by its new name even on the base. */
export function pathOnSide(change: Change, { path, side }: Place): string {
  return side === "base" ? (fileOnBase(change, path)?.base?.path ?? path) : path;
}

/**
 * Where to show a finding in tools that know only the head. Deleted code is shown where it used to be, and a deleted
 * file at the first surviving code that the finding cites. With none, the place stays on the base.
 */
export function placeOnHead(change: Change, finding: Finding): Place {
  const { path, side, line, endLine } = finding;
  if (side === "head") return { path, side, line, endLine };
  const file = fileOnBase(change, path);
  if (file?.kind === "deleted") {
    const cited = finding.evidence.find((evidence) => evidence.side === "head");
    return cited ? onLine(cited.path, cited.line) : { path, side, line, endLine };
  }
  return file ? onLine(file.path, headLineOf(file, line)) : onLine(path, line);
}

function onLine(path: string, line: number): Place {
  return { path, side: "head", line, endLine: line };
}

/** The head's number for a line of the base or, if it was removed, for the line that took its place. */
function headLineOf({ hunks }: ChangedFile, baseLine: number): number {
  let shift = 0;
  for (const hunk of hunks) {
    // A side with no lines is numbered by the line before it.
    let base = hunk.baseStart + (hunk.baseCount === 0 ? 1 : 0);
    let head = hunk.headStart + (hunk.headCount === 0 ? 1 : 0);
    if (baseLine < base) break;
    for (const { kind } of hunk.lines) {
      if (kind !== "added" && base++ === baseLine)
        return head - (kind === "removed" && endsHunk(hunk, head) ? 1 : 0) || 1;
      if (kind !== "removed") head++;
    }
    shift = head - base;
  }
  return baseLine + shift;
}

/** Nothing follows code that was removed from the end of a file. */
function endsHunk({ headStart, headCount }: ChangedFile["hunks"][number], head: number): boolean {
  return head >= headStart + headCount;
}
