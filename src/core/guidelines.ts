import { posix } from "node:path";

export const GUIDELINE_NAMES = ["REVIEW_GUIDELINES.md", "CLAUDE.md", "AGENTS.md", "CONTRIBUTING.md"];

/** Where a guideline that governs one of these files could stand, outermost first. The root's folder is `.`. */
export function guidelinePaths(paths: readonly string[]): { path: string; folder: string }[] {
  return [...new Set([".", ...paths.flatMap(foldersAbove)])]
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .flatMap((folder) => GUIDELINE_NAMES.map((name) => ({ path: posix.join(folder, name), folder })));
}

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [] : [folder, ...foldersAbove(folder)];
}
