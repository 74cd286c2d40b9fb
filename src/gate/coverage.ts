import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.js";
import { type Check, type CheckRun, type Checks, failedWith, type WorkflowRun } from "../core/github.js";
import type { ObjectId } from "../core/repo.js";
import type { CoverageCheck } from "../core/review.js";

const LONGEST_PAUSE_MS = 15_000;

/** The states that can still turn into `success` without anyone's doing. */
const UNSETTLED = new Set(["pending", "missing", "unreadable"]);

interface Seen extends Check {
  kind: "run" | "status";
  detail?: string;
}

export interface CoverageWait {
  names: readonly string[];
  commit: ObjectId;
  waitMs: number;
  /** Ends the wait with what was last seen. */
  signal?: AbortSignal;
  /** The first pause between looks. Later ones grow, to spare the token's hourly allowance. */
  pauseMs?: number;
}

/** Waits until every named check has succeeded on this commit, one has failed, or the time is up. Never throws. */
export async function awaitCoverage(checks: Checks, wait: CoverageWait): Promise<CoverageCheck[]> {
  const { names, commit, signal } = wait;
  const deadline = Date.now() + wait.waitMs;
  let last: CoverageCheck[] | undefined;

  for (let pause = wait.pauseMs ?? 500; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
    try {
      const { seen, ownName } = await look(checks, commit, signal);
      last = names.map((name) => judge(name, commit, seen, ownName));
    } catch (error) {
      const unreadable = names.map((name) => ({ name, commit, state: "unreadable", detail: messageOf(error) }));
      if (failedWith(error, "denied", "missing")) return unreadable;
      last = signal?.aborted && last ? last : unreadable;
    }

    const open = last.filter(({ state }) => state !== "success");
    const decided = open.length === 0 || open.some(({ state }) => !UNSETTLED.has(state));
    if (decided || signal?.aborted || Date.now() >= deadline) return last;
    const aborted = await sleep(Math.min(pause, deadline - Date.now()), false, { signal }).catch(() => true);
    if (aborted) return last;
  }
}

/** What CI says of a commit just now, for the brief. It is only context, so what can't be read is left out. */
export async function readCiState(
  checks: Checks,
  commit: ObjectId,
  signal?: AbortSignal,
): Promise<{ name: string; state: string }[]> {
  const [runs, statuses] = await Promise.allSettled([
    currentRuns(checks, commit, signal),
    checks.statuses(commit, signal),
  ]);
  return [
    ...(runs.status === "fulfilled" ? runs.value.seen : []),
    ...(statuses.status === "fulfilled" ? statuses.value : []),
  ]
    .map(({ name, state }) => ({ name, state }))
    .sort((a, b) => a.name.localeCompare(b.name, "en"));
}

interface Look {
  seen: Seen[];
  ownName?: string;
}

/** A check and a status of one name must both pass, so failing to read either kind proves nothing. */
async function look(checks: Checks, commit: ObjectId, signal?: AbortSignal): Promise<Look> {
  const [runs, statuses] = await Promise.all([currentRuns(checks, commit, signal), checks.statuses(commit, signal)]);
  return { ...runs, seen: [...runs.seen, ...statuses.map((status): Seen => ({ ...status, kind: "status" }))] };
}

/** The newest check run of each app, workflow, event and name, without our own job's. */
async function currentRuns(checks: Checks, commit: ObjectId, signal?: AbortSignal): Promise<Look> {
  const runs = await checks.runs(commit, signal);
  if (runs.length === 0) return { seen: [] };
  let unjoined: string | undefined;
  const [own, workflows] = await Promise.all([
    checks.ownJob(signal),
    checks.workflowRuns(commit, signal).catch((error: unknown): WorkflowRun[] => {
      unjoined = `Older runs of this check count too. ${messageOf(error)}`;
      return [];
    }),
  ]);

  const newest = new Map<string, Seen>();
  for (const run of runs.toSorted((a, b) => a.id - b.id)) {
    const workflow = workflows.find(({ suite }) => suite !== undefined && suite === run.suite);
    if (run.name === own?.name && (workflow?.ours || run.url?.includes(`/actions/runs/${own.run}/`))) continue;
    // A newer run of the workflow creates this check only when the jobs that it needs are done.
    const awaited =
      workflow !== undefined &&
      run.state !== "success" &&
      workflows.some(
        (other) => !other.finished && other.id > workflow.id && sourceOf(run, other) === sourceOf(run, workflow),
      );
    newest.set(sourceOf(run, workflow), {
      ...run,
      kind: "run",
      state: awaited ? "pending" : run.state,
      detail: runs.some((other) => other.name === run.name && other.suite !== run.suite) ? unjoined : undefined,
    });
  }
  return { seen: [...newest.values()], ownName: own?.name };
}

/** All workflows share one app, so where a suite's workflow is unknown it can't be said to replace another's. */
function sourceOf(run: CheckRun, workflow: WorkflowRun | undefined): string {
  const unknown = run.app === "github-actions" ? [run.suite] : [];
  return JSON.stringify([run.app, run.name, ...(workflow ? [workflow.workflow, workflow.event] : unknown)]);
}

function judge(name: string, commit: ObjectId, seen: readonly Seen[], ownName: string | undefined): CoverageCheck {
  const named = seen.filter((check) =>
    check.kind === "status" ? check.name.toLowerCase() === name.toLowerCase() : check.name === name,
  );
  const worst =
    named.find(({ state }) => state !== "success" && state !== "pending") ??
    named.find(({ state }) => state === "pending") ??
    named[0];
  if (worst) {
    const detail = worst.state === "success" ? undefined : worst.detail;
    return { name, commit, state: worst.state, url: worst.url, detail };
  }
  const others = [...new Set(seen.map((check) => check.name))].sort().slice(0, 20);
  const detail =
    name === ownName
      ? "This is the review's own job, which can't wait for itself. Take it out of `coverage-checks`."
      : `No check or status on this commit has this name. ${others.length > 0 ? `It has: ${others.join(", ")}.` : "It has none."}`;
  return { name, commit, state: "missing", detail };
}
