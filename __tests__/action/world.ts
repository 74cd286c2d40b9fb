import { expect, onTestFinished } from "vitest";
import { readMarker, readReceipt } from "../../src/core/markers.js";
import { remember, rememberSuccess } from "../../src/lib/maps.js";
import { decodeReceipt } from "../../src/receipt/codec.js";
import type { ActionOptions } from "../support/bundle.js";
import { featureRepo } from "../support/github/files.js";
import { type GitHubServerOptions, startGitHubServer } from "../support/github/server.js";
import {
  type Permissions,
  type StoredComment,
  type StoredPull,
  type StoredThread,
  snapshotOf,
} from "../support/github/state.js";
import { findings, type Script, verifyAll } from "../support/messages-script.js";
import { startMessagesServer } from "../support/messages-server.js";
import { claim } from "../support/pipeline.js";
import { type Files, tempFolder } from "../support/repo.js";
import { runActionInProcess, type StartAction } from "./in-process.js";
import { shortenPauses } from "./pauses.js";
import { type Event, starts, workflow } from "./workflow.js";

export const SAFE = "export function run(input) {\n  return JSON.parse(input);\n}\n";
export const UNSAFE = "export function run(input) {\n  return eval(input);\n}\n";
export const P0 = claim("run.js", 2, "  return eval(input);");

/** The security lane raises these claims, and each is verified. */
export const raising = (...claims: unknown[]): Script => ({ ...verifyAll, "lane:security": findings(...claims) });

/** Inputs for tests that are about neither the choice of lanes nor code scanning, which spare a run those requests. */
export const LEAN = { lanes: "security", "upload-sarif": "false" };

export interface Run {
  /** By default, that of its world. */
  start?: StartAction;
  script?: Script;
  inputs?: Record<string, string>;
  permissions?: Permissions;
  login?: string;
  keyless?: boolean;
  /** The workspace. By default there is no checkout. */
  cwd?: string;
  env?: Record<string, string>;
  /** In process, stands for a cancellation. */
  signal?: AbortSignal;
  onStart?: ActionOptions["onStart"];
}

interface Setup extends GitHubServerOptions {
  base?: Files;
  /** By default the pull request turns `run.js` unsafe. */
  head?: Files;
  pull?: Partial<Pick<StoredPull, "author" | "body" | "closes" | "draft" | "fork">>;
  /** By default the Action runs in process. */
  start?: StartAction;
  /** What every run is given, below its own inputs. */
  inputs?: Run["inputs"];
  /** Makes the author's clone the default workspace, which spares a run its fetches. */
  cloned?: boolean;
  /** Keeps the pauses of a run in process at their length, for a race that one of them settles. */
  patient?: boolean;
}

/** A repository on GitHub with one pull request from `feature`, and a way to run the Action on its events. */
export async function world({ base, head = { "run.js": UNSAFE }, pull: fields, ...rest }: Setup = {}) {
  if (!rest.patient) shortenPauses();
  const repo = featureRepo({ "run.js": SAFE, ...base }, head, "Evaluate the input");
  const github = await startGitHubServer(repo, rest);
  const pull = github.openPull("feature", fields);

  /** Each run has a model of its own, so that runs can overlap. */
  async function run(event: Event, options: Run = {}) {
    const {
      start = rest.start ?? runActionInProcess,
      script,
      permissions = workflow.permissions,
      login,
      keyless,
      cwd = rest.cloned ? repo.root : tempFolder(),
      ...others
    } = options;
    expect(starts(event), `the documented workflow runs on ${event.name}`).toBe(!event.undocumented);
    const model = await startMessagesServer({ script });
    onTestFinished(model.close);
    const key = keyless ? {} : { "anthropic-api-key": model.key };
    const inputs = { "github-token": github.token({ login, permissions }), ...key, ...rest.inputs, ...options.inputs };
    const env = { ...github.env, ANTHROPIC_BASE_URL: model.url, ...options.env };
    const before = github.requests.length;
    const result = await start({ ...others, cwd, event, inputs, env });
    expect(model.refusals.filter((refusal) => !refusal.includes("invalid API key"))).toEqual([]);
    expect(result.stdout).not.toContain("fault in review-loop");
    const requests = github.requests.slice(before);
    return {
      ...result,
      model,
      requests,
      verdict: result.outputs.verdict,
      /** The step of each model call, without the finding's id. */
      asked: model.requests.map(({ step }) => step.replace(/^(verify|ask):.*/, "$1")),
      /** What GitHub carried out. */
      writes: requests.filter(({ write, status = 500 }) => write && status < 300).map(({ route }) => route),
    };
  }

  const summaryComment = (name?: string) =>
    pull.comments.findLast(({ body }) => readMarker(body)?.kind === "summary" && readMarker(body)?.name === name);
  const commentEvent = (comment: StoredComment, action = "created", extra = {}): Event => {
    const inThread = pull.threads.some(({ comments }) => comments.includes(comment));
    const where = inThread
      ? { pull_request: github.pullJson(pull) }
      : { issue: { number: pull.number, pull_request: { url: "" } } };
    return {
      name: inThread ? "pull_request_review_comment" : "issue_comment",
      payload: { action, comment: github.commentJson(pull, comment), ...where, ...extra },
    };
  };

  return {
    ...{ repo, github, pull, run, summaryComment, commentEvent },
    summary: (name?: string) => summaryComment(name)?.body ?? "",
    receipt: (name?: string) => decodeReceipt(readReceipt(summaryComment(name)?.body ?? "") ?? ""),
    /** Commits on the checked-out branch and pushes. */
    push(files: Files): string {
      const commit = repo.commit(files);
      github.push();
      return commit;
    },
    pullEvent: (action = "synchronize"): Event => ({
      name: "pull_request",
      payload: { action, pull_request: github.pullJson(pull) },
    }),
    /** Posts a comment, and gives its event. */
    say: (author: string, body: string, on: StoredPull | StoredThread = pull): Event =>
      commentEvent(github.comment(on, author, body)),
    queueEvent: (group = github.enqueue(pull)): Event => ({ name: "merge_group", payload: { merge_group: group } }),
    pushEvent: (push: { ref?: string; before: string; after: string; commits?: unknown[] }): Event => ({
      name: "push",
      payload: { ref: "refs/heads/main", repository: { default_branch: "main" }, ...push },
    }),
  };
}

/** For tests that are not about fetching. */
export const clonedWorld = (setup: Setup = {}) => world({ ...setup, cloned: true });

export const leanWorld = (setup: Setup = {}) => clonedWorld({ inputs: LEAN, ...setup });

export type World = Awaited<ReturnType<typeof world>>;

const firstReviews = new Map<Script, Map<string, Promise<ReturnType<typeof snapshotOf>>>>();

/**
 * A cloned world whose pull request has been reviewed, with the security lane raising `claims`. The review is run once
 * for each set-up, claims and `script` object, and every test gets its own copy of what it left on GitHub.
 */
export async function reviewedWorld(setup: Setup = {}, claims: unknown[] = [P0], script = verifyAll) {
  const w = await clonedWorld(setup);
  const reviews = remember(firstReviews, script, () => new Map());
  const restore = await rememberSuccess(reviews, JSON.stringify([setup, claims]), async () => {
    await w.run(w.pullEvent(), { script: { ...raising(...claims), ...script } });
    w.github.requests.length = 0;
    return snapshotOf(w.github.state);
  });
  restore(w.github.state);
  return w;
}

/** Runs the pull request's job until the security lane is in mid-answer, and gives what lets it finish. */
export async function begin(w: World, options: Run = {}, claims: unknown[] = []) {
  let release = () => {};
  const until = new Promise<void>((resolve) => {
    release = resolve;
  });
  return new Promise<(released?: boolean) => ReturnType<World["run"]>>((reached, failed) => {
    const answer = () => {
      reached((released = true) => {
        if (released) release();
        return running;
      });
      return { ...findings(...claims), until };
    };
    const running = w.run(w.pullEvent(), { ...options, script: { ...verifyAll, "lane:security": answer } });
    running.then(({ stdout }) => failed(new Error(`The run ended before its security lane:\n${stdout}`)), failed);
  });
}

export function total(spend: Record<string, number> = {}): number {
  return Object.values(spend).reduce((sum, usd) => sum + usd, 0);
}
