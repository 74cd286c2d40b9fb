import type { TestRepo } from "../repo.js";

export type Scope =
  "actions" | "checks" | "contents" | "issues" | "pull-requests" | "security-events" | "statuses" | "members";
/** As in a workflow: what isn't named is refused. */
export type Permissions = Partial<Record<Scope, "read" | "write">>;
export type Role = "admin" | "maintain" | "write" | "triage" | "read";

/** A login that ends in `[bot]` makes it an installation's token, any other a person's. */
export interface Identity {
  login: string;
  permissions: Permissions;
}

export interface StoredComment {
  id: number;
  author: string;
  body: string;
  editor?: string;
  createdAt: string;
  updatedAt: string;
}

export interface StoredThread {
  path: string;
  side: "LEFT" | "RIGHT";
  startLine?: number;
  line: number;
  commit?: string;
  comments: StoredComment[];
  resolvedBy?: string;
}

export interface StoredReview {
  id: number;
  author: string;
  body: string;
  commit: string;
  state: "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED" | "DISMISSED" | "PENDING";
}

export interface StoredPull {
  number: number;
  title: string;
  body: string;
  author: string;
  draft: boolean;
  fork: boolean;
  state: "open" | "closed" | "merged";
  base: string;
  /** Stays where the base was at the last push to the head, as GitHub's does. */
  baseCommit: string;
  head: string;
  headCommit: string;
  formerHeads: string[];
  mergeCommit?: string;
  /** By default, when one of its comments was last written. */
  updatedAt?: string;
  /** The issues that merging it closes. */
  closes: number[];
  comments: StoredComment[];
  threads: StoredThread[];
  reviews: StoredReview[];
}

export interface StoredCheck {
  id: number;
  commit: string;
  name: string;
  /** `queued`, `in_progress` or a conclusion. */
  state: string;
  app: string;
  suite: number;
  runner?: string;
  /** What the job printed. */
  output?: string;
}

/** Its jobs are the checks of the suite that has its id. */
export interface StoredRun {
  id: number;
  commit: string;
  workflow: string;
  event: string;
}

export interface StoredAnalysis {
  id: number;
  commit: string;
  ref: string;
  tool: string;
  category: string;
  run: import("sarif").Run;
}

export const OWNER = "acme";
export const NAME = "shop";
const START = "2026-01-01T00:00:00Z";

export function createState(bare: TestRepo, url: string) {
  const counters = { id: 1000, clock: Date.parse(START) };
  return {
    bare,
    /** The repository's page, and its address for git. */
    url,
    counters,
    nextId: () => ++counters.id,
    now() {
      counters.clock += 1000;
      return new Date(counters.clock).toISOString().replace(".000", "");
    },
    settings: {
      /** Anyone may fetch. */
      public: false,
      codeScanning: true,
      actionsMayApprove: true,
      /** A branch protection rule can forbid it. */
      mayDismiss: true,
      /** How many looks at an upload find it pending. */
      pendingPolls: 0,
    },
    tokens: new Map<string, Identity>(),
    /** Anyone else has no access. */
    roles: { maintainer: "maintain", author: "write", reader: "read" } as Record<string, Role>,
    /** The organisation's teams, and each one's members. */
    teams: {} as Record<string, string[]>,
    /** Other repositories, by `owner/name`. One that lists its `readers` is private. */
    others: {} as Record<string, { root: string; readers?: string[] }>,
    pulls: [] as StoredPull[],
    issues: [] as { number: number; title: string; body: string }[],
    checks: [] as StoredCheck[],
    statuses: [] as { id: number; commit: string; context: string; state: string }[],
    runs: [] as StoredRun[],
    /** Each accepted request to run again. `job` is absent for a whole run. */
    reruns: [] as { run: number; job?: string }[],
    uploads: [] as { id: string; commit: string; ref: string; errors: string[]; polls: number }[],
    /** Oldest first. */
    analyses: [] as StoredAnalysis[],
  };
}

export type State = ReturnType<typeof createState>;

/**
 * Returns a function that gives a server what this one holds now, apart from its git repository and its tokens. That
 * server must have opened the same pull requests, whose records stay live.
 */
export function snapshotOf({ bare, url, tokens, ...held }: State): (state: State) => void {
  const text = JSON.stringify(held);
  return (state) => {
    const { counters, pulls, ...records } = JSON.parse(text.replaceAll(url, state.url));
    Object.assign(state, records);
    Object.assign(state.counters, counters);
    for (const [index, pull] of pulls.entries()) Object.assign(state.pulls[index], pull);
  };
}

export function updatedAt(pull: StoredPull): string {
  return (
    pull.updatedAt ??
    pull.comments
      .map((comment) => comment.updatedAt)
      .sort()
      .at(-1) ??
    START
  );
}

export function lastUpdatedFirst({ pulls }: State): StoredPull[] {
  const dated = pulls.map((pull) => ({ pull, time: Date.parse(updatedAt(pull)) }));
  return dated.sort((a, b) => b.time - a.time).map(({ pull }) => pull);
}

export function isApp(login: string): boolean {
  return login.endsWith("[bot]");
}

export function may({ permissions }: Identity, scope: Scope, level: "read" | "write"): boolean {
  return permissions[scope] === "write" || permissions[scope] === level;
}

export function newComment(state: State, author: string, body: string): StoredComment {
  const now = state.now();
  return { id: state.nextId(), author, body, createdAt: now, updatedAt: now };
}

export function editComment(state: State, comment: StoredComment, editor: string, body: string): void {
  Object.assign(comment, { body, editor, updatedAt: state.now() });
}
