import type { FileDiff } from "./repo.js";

// The files with which a team configures its reviews. They refer to each other, so they break and are repaired as one.

export const SETTINGS_PATH = ".github/review-loop.yml";
export const SETTINGS_PATHS: readonly string[] = [SETTINGS_PATH, ".github/review-loop.yaml"];
export const LANES_FOLDER = ".github/review-loop/lanes/";

/** Follows what is wrong with one of them on the base branch. */
export const REPAIR_ADVICE =
  "That is the base branch's copy. Repair it in a change that touches no other file than the settings and lane files.";

const LOOKALIKE = /^(?:\.github\/)?\.?review[-_]?loop(?:\.\w+)?\.(?:ya?ml|json|toml)$|^\.github\/review[-_]?loop\//i;

export function isLaneFile(path: string): boolean {
  return path.startsWith(LANES_FOLDER) && /^(?!readme\.)[^/]+\.(?:md|markdown)$/i.test(path.slice(LANES_FOLDER.length));
}

export function isOwnFile(path: string): boolean {
  return SETTINGS_PATHS.includes(path) || isLaneFile(path);
}

/** A renamed file has two. */
export function namesOf({ path, base }: FileDiff): string[] {
  return [path, base?.path ?? path];
}

/** Such a change is reviewed even when the base's files are broken, or they would fail their own repair. */
export function mayRepair(files: readonly FileDiff[]): boolean {
  return files.length > 0 && files.flatMap(namesOf).every(isOwnFile);
}

/** A note for each file that seems meant for us, but is named or placed so that nothing reads it. */
export function strayNotes(paths: Iterable<string>): string[] {
  return [...paths]
    .filter((path) => LOOKALIKE.test(path) && !isOwnFile(path) && !/\/(?:readme\.|\.git)[^/]*$/i.test(path))
    .map(
      (path) => `${path} is not read by default. Settings go in ${SETTINGS_PATH}, and lanes in ${LANES_FOLDER}NAME.md.`,
    );
}
