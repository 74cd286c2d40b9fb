import { posix } from "node:path";
import type { ObjectId, Repo, TreeEntry } from "../../core/repo.js";
import { groupBy, remember } from "../../lib/maps.js";
import { decode, decodeText } from "../../lib/text.js";

export const SYMLINK = "120000";
export const PROSE = /\.(?:md[cx]?|markdown|rst|adoc|txt)$/i;
const MAX_SYMLINKS = 8;
const MAX_BYTES = 2 ** 20;

/** The files of one commit, seen through its symbolic links. Nothing outside the tree can be reached. */
export interface LinkedTree {
  entries: ReadonlyMap<string, TreeEntry>;
  /** Where a path leads, be there anything or not. Undefined when it leaves the tree or goes in a circle. */
  resolve(path: string): Promise<string | undefined>;
  /** The ordinary file that a path leads to. */
  fileAt(path: string): Promise<TreeEntry | undefined>;
  /** That file or, for a folder, the documents directly in it. */
  filesAt(path: string): Promise<TreeEntry[]>;
  /** With LF line endings. Undefined for a binary or huge file. */
  textOf(entry: TreeEntry): Promise<string | undefined>;
}

const documents = new WeakMap<LinkedTree["entries"], Map<string, TreeEntry[]>>();

export async function linkedTree(repo: Repo, commit: ObjectId): Promise<LinkedTree> {
  const entries = await repo.tree(commit);

  async function resolve(path: string, followed = 0): Promise<string | undefined> {
    const names = posix.normalize(path).split("/");
    if (names[0] === "" || names[0] === ".." || followed > MAX_SYMLINKS) return undefined;
    for (let count = 1; count <= names.length; count++) {
      const entry = entries.get(names.slice(0, count).join("/"));
      if (entry?.mode !== SYMLINK) continue;
      const target = decode((await repo.blob(entry.blob)) ?? new Uint8Array()).trim();
      if (target === "" || posix.isAbsolute(target)) return undefined;
      return resolve(posix.join(posix.dirname(entry.path), target, ...names.slice(count)), followed + 1);
    }
    return names.filter(Boolean).join("/");
  }

  return {
    entries,
    resolve: (path) => resolve(path),
    async fileAt(path) {
      const entry = entries.get((await resolve(path)) ?? "");
      return entry?.mode.startsWith("100") ? entry : undefined;
    },
    async filesAt(path) {
      const target = (await resolve(path)) ?? "";
      const entry = entries.get(target);
      if (entry) return entry.mode.startsWith("100") ? [entry] : [];
      const byFolder = remember(documents, entries, () =>
        groupBy(
          [...entries.values()].filter((inner) => inner.mode.startsWith("100") && PROSE.test(inner.path)),
          (inner) => posix.dirname(inner.path),
        ),
      );
      return target === "." ? [] : (byFolder.get(target) ?? []);
    },
    async textOf({ blob }) {
      const bytes = await repo.blob(blob);
      return bytes && bytes.length <= MAX_BYTES ? decodeText(bytes)?.replace(/\r*\n|\r/g, "\n") : undefined;
    },
  };
}
