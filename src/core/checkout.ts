import type { Commit, ObjectId, Repo } from "./repo.js";

/** What to review. A `base` or `head` is anything that git takes for a commit, and is fetched if need be. */
export type Scope =
  /** The checked-out branch from its merge base, with uncommitted and untracked work. */
  | { kind: "branch"; base?: string }
  /** From the merge base of the two. `head` defaults to `HEAD` and `base` to the default branch. */
  | { kind: "range"; base?: string; head?: string }
  /** The index against `HEAD`. `base` only says where the policy is read. */
  | { kind: "staged"; base?: string }
  /** Files and folders as they are in the work tree, relative to the current folder. */
  | { kind: "paths"; paths: string[]; base?: string }
  /** GitHub has named the merge base, so no history is needed. */
  | { kind: "proven"; mergeBase: ObjectId; baseTip: ObjectId; head: ObjectId }
  /** The first push to a repository: every file is new and there is no policy yet. */
  | { kind: "root"; head: string };

/** A commit on a branch's own line, with the date on which it landed there. */
export interface LandedCommit extends Commit {
  /** None for the first commit, or at the edge of a shallow clone. */
  parents: ObjectId[];
  tree: ObjectId;
}

export interface DefaultBase {
  name: string;
  commit: ObjectId;
  /** Where `origin` has it, if it is a local branch. */
  pushed?: ObjectId;
}

/** The user's repository. Nothing but `handOver` writes to it: what is fetched is kept apart, until it is closed. */
export interface Checkout {
  /** The top of the work tree. */
  root: string;
  /** This work tree's own git folder. */
  gitDir: string;
  /** True when there was no checkout, so that `root` is an empty temporary repository. */
  temporary: boolean;
  /** The object folder that holds the snapshots and what was fetched. It also reaches all of the user's objects. */
  scratchObjects: string;
  repo: Repo;

  /** Undefined on a detached `HEAD`. */
  branch(): Promise<string | undefined>;
  /** Without any password that it holds. */
  originUrl(): Promise<string | undefined>;
  /** `origin/HEAD`, else the only one of `main`, `master` and `develop`: here or, with none here, on `origin`. */
  defaultBase(): Promise<DefaultBase | undefined>;
  /** Looks only at what is at hand. A branch beats a tag of the same name. */
  resolve(revision: string): Promise<ObjectId | undefined>;
  /** Like `resolve`, but fetches what is missing, or throws a `UserError`. */
  obtain(revision: string): Promise<ObjectId>;
  /** Where a branch is on the remote just now; undefined if it has none. Throws a `UserError` if it can't be asked. */
  remoteTip(branch: string): Promise<ObjectId | undefined>;
  /** Makes these commits and all their files readable, or throws a `UserError`. With no remote, lost files stay lost. */
  fetch(commits: readonly ObjectId[]): Promise<void>;
  /** `fetch` for a commit that a review can do without: says whether it could be had. */
  ensure(commit: ObjectId): Promise<boolean>;
  /** Fetches the history if a shallow clone can't prove it. Throws a `UserError` rather than guess. */
  mergeBase(base: ObjectId, head: ObjectId): Promise<ObjectId>;
  /** `tip`, its first parent, and so on. It goes as far as the history at hand does. */
  mainline(tip: ObjectId, limit: number): Promise<LandedCommit[]>;
  /** Copies what was fetched into the user's repository, so that a fix can be committed there on top of `commit`. */
  handOver(commit: ObjectId): Promise<void>;

  /** A commit of the index or the work tree: `HEAD` itself when they don't differ. Same content, same id. */
  snapshot(source: "index" | "work-tree"): Promise<ObjectId>;
  /** A commit with no parent that has all the files of `commit` but these files and folders. */
  without(commit: ObjectId, paths: readonly string[]): Promise<ObjectId>;
  /** A commit with no parent and no files. */
  empty(): Promise<ObjectId>;
  /** A path that the user typed, as git names it; `""` is the root. Undefined outside the work tree. */
  pathOf(typed: string): Promise<string | undefined>;

  /** Ends every process and removes every temporary file. */
  close(): Promise<void>;
}
