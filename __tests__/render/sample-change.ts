import { createTwoFilesPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import type { Change, ChangedFile } from "../../src/core/change.js";
import type { DiffLine, Repo } from "../../src/core/repo.js";
import { sampleFile, sampleReview } from "../support/reviews.js";

type Texts = { base?: string; head?: string; from?: string };

const KINDS: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", " ": "context" };

function numbered({ lines, oldStart, newStart }: StructuredPatchHunk): DiffLine[] {
  let [base, head] = [oldStart, newStart];
  return lines.flatMap((line) => {
    const kind = KINDS[line.charAt(0)];
    if (!kind) return [];
    const numbers = { base: kind === "added" ? undefined : base++, head: kind === "removed" ? undefined : head++ };
    return { kind, text: line.slice(1), ...numbers };
  });
}

/** A change to these files, and a repository in which each blob's id is its text. */
export function sampleChange(texts: Record<string, Texts>): { change: Change; repo: Repo } {
  const entry = (path: string, text?: string) =>
    text === undefined ? undefined : { path, mode: "100644", blob: text };
  const files = Object.entries(texts).map(([path, { base, head, from = path }]): ChangedFile => {
    const sides = [`a/${from}`, `b/${path}`, base ?? "", head ?? "", undefined, undefined, { context: 3 }] as const;
    const hunks = structuredPatch(...sides).hunks.map((hunk) => ({
      // Like git, number a side with no lines by the line before it.
      baseStart: hunk.oldStart - (hunk.oldLines === 0 ? 1 : 0),
      baseCount: hunk.oldLines,
      headStart: hunk.newStart - (hunk.newLines === 0 ? 1 : 0),
      headCount: hunk.newLines,
      lines: numbered(hunk),
    }));
    const kind = head === undefined ? "deleted" : "modified";
    const patch = createTwoFilesPatch(...sides);
    return sampleFile(path, { kind, base: entry(from, base), head: entry(path, head), hunks, patch });
  });
  const unused = () => Promise.reject(new Error("Rendering reads only trees and blobs."));
  const repo: Repo = {
    tree: async () => new Map([["caller.ts", { path: "caller.ts", mode: "100644", blob: "one\ntwo\nthree\n" }]]),
    blob: async (id) => Buffer.from(id),
    diff: unused,
    search: unused,
    log: unused,
    blame: unused,
  };
  return { change: { ...sampleReview().change, files }, repo };
}
