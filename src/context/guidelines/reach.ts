import { isWithin, matcher } from "../../lib/paths.js";

const MAX_CHOICES = 256;
/** A longer pattern names no file, and may be too large to compile. */
const MAX_LENGTH = 1000;

/** The files that a guideline governs. */
export interface Reach {
  /** The root is `""`. */
  folder: string;
  /** Relative to the folder, as the team wrote them. Empty for all of it. */
  patterns: string[];
  covers(path: string): boolean;
  /** Higher for fewer files: two for each folder on the way down, and one for having patterns. */
  specificity: number;
}

/** One reading serves every tool's globs: gitignore's, with braces, and with `!` taking files out wherever it stands. */
export function reachOf(folder: string, typed: readonly string[] = []): Reach {
  const globs = typed
    .flatMap(choicesOf)
    .filter(({ length }) => length <= MAX_LENGTH)
    .map((glob) => glob.replace(/^(!?)\.\//, "$1/"));
  const wanted = globs.filter((glob) => !glob.startsWith("!"));
  const unwanted = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const wantsAll = wanted.length === 0 || wanted.some((glob) => /^(?:\/?\*\*(?:\/\*)?|\*)$/.test(glob));
  const [included, excluded] = [wantsAll ? () => true : matcher(wanted), matcher(unwanted)];
  const patterns = wantsAll && unwanted.length === 0 ? [] : [...typed];
  const depth = depthOf(folder) + (wantsAll ? 0 : Math.min(...wanted.map(depthOf)));
  return {
    folder,
    patterns,
    specificity: 2 * depth + Number(patterns.length > 0),
    covers(path) {
      const inner = folder === "" ? path : path.slice(folder.length + 1);
      return isWithin(path, folder) && included(inner) && !excluded(inner);
    },
  };
}

export function isEverywhere({ folder, patterns }: Reach): boolean {
  return folder === "" && patterns.length === 0;
}

/** How many names it spells out before its first wildcard. */
function depthOf(glob: string): number {
  const names = glob.split("/").filter(Boolean);
  const wild = names.findIndex((name) => /[*?]/.test(name));
  return wild === -1 ? names.length : wild;
}

/**
 * `*.{ts,tsx}` and `*.@(ts|tsx)` are each two patterns. Brackets and braces are also read as part of a name, as in a
 * route's `[slug]` or a template's `{{name}}`.
 */
function choicesOf(glob: string): string[] {
  const choices = [
    glob
      .replace(/[@+]\(([^()]*)\)/g, (_, inner: string) => `{${inner.replaceAll("|", ",")}}`)
      .replace(/(?<!\\)\[{1,2}[^[\]\\/{},]+\]{1,2}/g, (set) => `{${set},${set.replace(/[[\]]/g, "\\$&")}}`),
  ];
  for (let at = 0; at < choices.length && choices.length < MAX_CHOICES; ) {
    const [, before, inner, after] = /^(.*?)\{([^{}]*)\}(.*)$/.exec(choices[at] ?? "") ?? [];
    if (inner === undefined) at++;
    else choices.splice(at, 1, ...inner.split(",").map((choice) => `${before}${choice.trim()}${after}`));
  }
  return [...new Set([...choices, glob])];
}
