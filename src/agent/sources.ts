import { differsFromFile, withoutBase64 } from "../code/base64.js";
import { isNotebook, sourceLines } from "../code/legible.js";
import { isEnvFile } from "../code/roles.js";
import { commitOf, type FrozenCommits, type Side } from "../core/change.js";
import { LIMITS, type Repo, type TreeEntry } from "../core/repo.js";
import { mask, type Secrets } from "../core/secrets.js";
import type { Source, Sources, Unavailable } from "../core/sources.js";
import { remember } from "../lib/maps.js";
import { matcher } from "../lib/paths.js";
import { decodeText, splitLines } from "../lib/text.js";

const MAX_BYTES = 20 * 1024 * 1024;

/** Whether a path's text is kept from every model. */
export function withholding(ignore: readonly string[]): Sources["withholds"] {
  const ignored = matcher(ignore);
  return (path) => isEnvFile(path) || ignored(path);
}

export function createSources(
  frozen: FrozenCommits,
  { repo, secrets, ignore }: { repo: Repo; secrets: Secrets; ignore: readonly string[] },
): Sources {
  const withholds = withholding(ignore);
  const loaded = new Map<string, Promise<string[] | undefined>>();

  // The whole file is scanned, since a few lines from the middle of a private key look like nothing.
  async function load({ blob, path }: Pick<TreeEntry, "blob" | "path">): Promise<string[] | undefined> {
    const bytes = await repo.blob(blob);
    const text =
      bytes && bytes.length <= (isNotebook(path) ? LIMITS.notebookBytes : MAX_BYTES) ? decodeText(bytes) : undefined;
    if (text === undefined) return undefined;
    const source = isNotebook(path) ? Array.from(sourceLines(path, text), (line = "") => `${line}\n`).join("") : text;
    return withoutBase64(splitLines(await mask(secrets, source, path)), path).map((line) => line ?? "");
  }

  const linesOf = (entry: Pick<TreeEntry, "blob" | "path">): Promise<string[] | undefined> =>
    remember(loaded, `${entry.blob} ${entry.path}`, () => load(entry));

  async function read(side: Side, path: string): Promise<Source | Unavailable> {
    const entry = (await repo.tree(commitOf(frozen, side))).get(path);
    if (!entry) return "missing";
    if (withholds(path)) return "withheld";
    // As git's diff puts it.
    const lines = entry.mode === "160000" ? [`Subproject commit ${entry.blob}`] : await linesOf(entry);
    if (!lines) return "unreadable";
    const isVerbatim = (line: number, endLine: number): boolean =>
      entry.mode.startsWith("100") && !differsFromFile(path, lines.slice(line - 1, endLine).join("\n"));
    return { path, blob: entry.blob, lines, isVerbatim };
  }

  const readBlob: Sources["readBlob"] = async (path, blob) => (withholds(path) ? undefined : linesOf({ blob, path }));

  return { read, readBlob, withholds };
}
