import type { TestRepo } from "../repo.js";
import { commentJson } from "./comments.js";
import { pullJson } from "./pulls.js";
import { followBranches, mergeCommit, receive } from "./repository.js";
import {
  editComment,
  NAME,
  newComment,
  OWNER,
  type Permissions,
  type State,
  type StoredCheck,
  type StoredComment,
  type StoredPull,
  type StoredRun,
  type StoredThread,
} from "./state.js";

/** What a workflow that reviews is given. It can't resolve threads, push or re-run. */
export const REVIEWER: Permissions = {
  actions: "read",
  checks: "read",
  contents: "read",
  issues: "read",
  "pull-requests": "write",
  "security-events": "write",
  statuses: "read",
};
/** What a fork's pull request is given. */
export const READ_ONLY: Permissions = { ...REVIEWER, "pull-requests": "read", "security-events": "read" };
export const WRITE_ALL: Permissions = { ...REVIEWER, actions: "write", contents: "write" };

type NewPull = Partial<Pick<StoredPull, "title" | "body" | "author" | "draft" | "fork" | "base" | "closes">>;

/** What people and CI do on GitHub. None of it goes through HTTP or into the request log. */
export function createActors(state: State, repo: TestRepo) {
  const { bare } = state;

  /** Force-pushes every branch. Open pull requests follow theirs. */
  function push(from = repo): void {
    receive(bare, from, "refs/heads");
    followBranches(state);
  }

  /** Change its `state` later to finish it. */
  function addCheck(check: Pick<StoredCheck, "commit" | "name" | "state"> & Partial<StoredCheck>): StoredCheck {
    const stored = { id: state.nextId(), app: "github-actions", suite: state.nextId(), ...check };
    state.checks.push(stored);
    return stored;
  }

  return {
    push,
    addCheck,
    /** Mints a token: by default the workflow's. Give an App's login with `[bot]`, or a person's. */
    token({ login = "github-actions[bot]", permissions = REVIEWER } = {}): string {
      const token = `loopback-token-${state.nextId()}`;
      state.tokens.set(token, { login, permissions });
      return token;
    },
    /** Pushes first. What it returns is the live record: read its comments, threads and reviews, or change it. */
    openPull(head: string, fields: NewPull = {}): StoredPull {
      const pull: StoredPull = {
        number: state.pulls.length + 1,
        title: "Change the shop",
        body: "",
        author: fields.fork ? "outsider" : "author",
        draft: false,
        fork: false,
        state: "open",
        base: "main",
        baseCommit: "",
        head,
        headCommit: "",
        formerHeads: [],
        closes: [],
        comments: [],
        threads: [],
        reviews: [],
        ...fields,
      };
      state.pulls.push(pull);
      push();
      return pull;
    },
    retarget(pull: StoredPull, base: string): void {
      Object.assign(pull, { base, baseCommit: bare.looseRef(`refs/heads/${base}`) });
    },
    /** Gives the `merge_group` of the event. */
    enqueue(pull: StoredPull, options: { squash?: boolean; onto?: string } = {}) {
      const base_sha = options.onto ?? bare.looseRef(`refs/heads/${pull.base}`);
      const head_sha = mergeCommit(state, pull, options);
      const head_ref = `refs/heads/gh-readonly-queue/${pull.base}/pr-${pull.number}-${base_sha}`;
      bare.write({ [head_ref]: `${head_sha}\n` });
      return { base_sha, base_ref: `refs/heads/${pull.base}`, head_sha, head_ref };
    },
    /** Gives the `push` event. `commit` is what the queue made, if it went through one. */
    merge(pull: StoredPull, options: { squash?: boolean; commit?: string } = {}) {
      const ref = `refs/heads/${pull.base}`;
      const before = bare.looseRef(ref);
      const after = options.commit ?? mergeCommit(state, pull, options);
      bare.write({ [ref]: `${after}\n` });
      Object.assign(pull, { state: "merged", mergeCommit: after });
      return { ref, before, after };
    },
    /** What `actions/checkout` leaves with `persist-credentials: false`: a test merge, or a branch's tip. */
    checkout(of: StoredPull | string = "main"): TestRepo {
      const checkout =
        typeof of === "string"
          ? bare.shallowClone(1, "--branch", of.replace(/^refs\/heads\//, ""))
          : bare.testMergeCheckout(`refs/heads/${of.base}`, of.headCommit, of.number);
      checkout.git("remote", "set-url", "origin", state.url);
      return checkout;
    },
    /** In a pull request's conversation, or as a reply in a thread. */
    comment(on: StoredPull | StoredThread, author: string, body: string): StoredComment {
      const comment = newComment(state, author, body);
      on.comments.push(comment);
      return comment;
    },
    edit: (comment: StoredComment, editor: string, body: string) => editComment(state, comment, editor, body),
    addStatus(commit: string, context: string, result: string): void {
      state.statuses.push({ id: state.nextId(), commit, context, state: result });
    },
    /** A running job, in a new workflow run unless given one. `job.state = "success"` finishes it. */
    startJob(options: Pick<StoredRun, "commit"> & Partial<Omit<StoredRun, "id">> & { name?: string; run?: number }) {
      const { commit, workflow = "review", event = "pull_request", name = "review", run = state.nextId() } = options;
      if (!options.run) state.runs.push({ id: run, commit, workflow, event });
      const runner = `runner ${state.nextId()}`;
      const job = addCheck({ commit, name, state: "in_progress", suite: run, runner });
      const env = {
        GITHUB_RUN_ID: String(run),
        GITHUB_JOB: name,
        GITHUB_WORKFLOW: workflow,
        GITHUB_WORKFLOW_REF: `${OWNER}/${NAME}/.github/workflows/${workflow}.yml@refs/heads/main`,
        RUNNER_NAME: runner,
      };
      return { run, job, env };
    },
    /** The parts of an event's payload. */
    pullJson: (pull: StoredPull) => pullJson(state, pull),
    commentJson: (pull: StoredPull, comment: StoredComment) => commentJson(state, pull, comment),
  };
}
