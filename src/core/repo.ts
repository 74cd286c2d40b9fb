/** A full object id: 40 or 64 hex digits. */
export type ObjectId = string;

/** A file over its limit has no hunks. A diff over any of the others is refused. */
export const LIMITS = {
  fileBytes: 10 * 2 ** 20,
  /** A notebook's outputs don't count towards `fileBytes`. This is its limit with them. */
  notebookBytes: 50 * 2 ** 20,
  paths: 50_000,
  diffBytes: 100 * 2 ** 20,
  diffLines: 2_000_000,
} as const;

export interface TreeEntry {
  path: string;
  /** As git prints it: `100644`, `100755`, `120000` or `160000`. */
  mode: string;
  blob: ObjectId;
}

export interface DiffLine {
  kind: "context" | "added" | "removed";
  /** Without its line ending, be that LF or CRLF. */
  text: string;
  /** The line's number on each side that has it. */
  base?: number;
  head?: number;
}

export interface Hunk {
  baseStart: number;
  baseCount: number;
  headStart: number;
  headCount: number;
  lines: DiffLine[];
}

export interface FileDiff {
  /** The head's path or, for a deleted file, the base's. */
  path: string;
  kind: "added" | "modified" | "deleted" | "renamed";
  base?: TreeEntry;
  head?: TreeEntry;
  /** Line numbers agree with `splitLines(decodeText(blob))`. Empty for a binary or oversized file. */
  hunks: Hunk[];
  added: number;
  removed: number;
  /** This file's section of a patch that `git apply` reads. Not redacted. */
  patch: string;
}

export interface Commit {
  id: ObjectId;
  date: string;
  message: string;
}

export interface Search {
  /** A line matches when any of these does. */
  patterns: string[];
  /** `word` is a fixed string between word boundaries; `regex` is POSIX extended. */
  syntax: "fixed" | "word" | "regex";
  ignoreCase?: boolean;
  /** Files or folders to search, taken literally. */
  paths?: string[];
  /** Files whose matches are dropped before they count towards `limit`. */
  skip?: (path: string) => boolean;
  maxPerFile?: number;
  /** The search stops after this many matches. */
  limit: number;
}

export interface Match {
  path: string;
  line: number;
  /** Not redacted, and cut short on a very long line. */
  text: string;
}

export interface BlamedLine {
  line: number;
  commit: Commit;
}

/** Read-only git objects. Nothing here reads the work tree or obeys the user's git configuration. */
export interface Repo {
  /** Sorted by path. Throws a `UserError` beyond the `LIMITS`. */
  diff(base: ObjectId, head: ObjectId): Promise<FileDiff[]>;
  /** Every file of a commit by path. Cached. */
  tree(commit: ObjectId): Promise<ReadonlyMap<string, TreeEntry>>;
  /** Undefined when the object is not at hand, or is over 100 MB. */
  blob(id: ObjectId): Promise<Uint8Array | undefined>;
  /** A blob's size and as much of its start as `isBinary` needs. */
  peek(id: ObjectId): Promise<{ size: number; start: Uint8Array } | undefined>;
  /** Throws a `UserError` for a pattern that git refuses. */
  search(commit: ObjectId, search: Search): Promise<Match[]>;
  /** Newest first, as far as the history at hand goes. */
  log(head: ObjectId, options: { since?: ObjectId; path?: string; limit: number }): Promise<Commit[]>;
  /** Leaves out lines whose origin a shallow history hides. */
  blame(commit: ObjectId, path: string, from: number, to: number): Promise<BlamedLine[]>;
}
