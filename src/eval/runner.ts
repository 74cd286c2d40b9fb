import type { Engine } from "../core/engine.js";
import { messageOf } from "../core/errors.js";
import type { Pricing } from "../core/pricing.js";
import type { Repo } from "../core/repo.js";
import { decodeText, splitLines } from "../lib/text.js";
import type { ReviewRequest } from "../review/review.js";
import type { Case } from "./cases.js";

/** One case, ready to be reviewed. */
export interface PreparedCase {
  request: ReviewRequest;
  repo: Repo;
  pricing: Pricing;
  /** The most that its review may spend. The review is planned by the request's `max-cost`, which is the Action's. */
  ceilingUsd: number;
  /** An engine with a budget of its own. `model` is the one that it must be able to reach. */
  engine(options: { model: string; maxCost: number; signal: AbortSignal }): Promise<Engine>;
}

/** Where cases are run. */
export interface CaseRunner {
  /** Throws when the case can't be made ready. */
  within<T>(labelled: Case, work: (prepared: PreparedCase) => Promise<T>): Promise<T>;
  signal: AbortSignal;
  progress(text: string): void;
}

/** A case with no result. `failed` was tried, and `not-run` was not. */
export interface Unmeasured {
  id: string;
  status: "failed" | "not-run";
  reason: string;
}

export interface CaseMethod<Result> {
  measure(labelled: Case, prepared: PreparedCase): Promise<Result>;
  /** For the progress line. */
  describe(result: Result): string;
  /** Why no further case should begin, if so. */
  halted?(): string | undefined;
}

export type CaseResult<Result> = (Result | Unmeasured) & { labelled: Case; notes: string[] };

/** Measures the cases one after another, so that each has the machine and the rate limit to itself. */
export async function runCases<Result extends { id: string }>(
  cases: readonly Case[],
  runner: CaseRunner,
  method: CaseMethod<Result>,
): Promise<CaseResult<Result>[]> {
  const outcomes: CaseResult<Result>[] = [];
  for (const [index, labelled] of cases.entries()) {
    const { id } = labelled;
    const halted = runner.signal.aborted ? messageOf(runner.signal.reason) : method.halted?.();
    if (halted !== undefined) {
      outcomes.push({ id, labelled, status: "not-run", reason: halted, notes: [] });
      continue;
    }
    const say = (text: string): void => runner.progress(`[${index + 1}/${cases.length}] ${id}${text}`);
    say("");
    try {
      const outcome = await runner.within(labelled, async (prepared) => {
        const notes = await labelFaults(labelled, prepared);
        return { ...(await method.measure(labelled, prepared)), labelled, notes };
      });
      outcomes.push(outcome);
      say(`: ${method.describe(outcome)}`);
    } catch (error) {
      const reason = messageOf(runner.signal.aborted ? runner.signal.reason : error);
      outcomes.push({ id, labelled, status: "failed", reason, notes: [] });
      say(`: can't run. ${reason}`);
    }
  }
  return outcomes;
}

/** Runs `work` with a signal that also aborts at the case's `timeout`. */
export async function withinTimeout<T>(
  prepared: PreparedCase,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const late = new AbortController();
  const stop = (): void => late.abort(new Error("The case reached its `timeout`. Raise it."));
  const timer = setTimeout(stop, prepared.request.settings.timeout * 60_000);
  try {
    return await work(AbortSignal.any([outer, late.signal]));
  } finally {
    clearTimeout(timer);
  }
}

/** A file's lines at the head or, if the change deletes it, at the base. */
export async function linesOf(
  { repo, request: { change } }: PreparedCase,
  path: string,
): Promise<string[] | undefined> {
  const entry = (await repo.tree(change.head)).get(path) ?? (await repo.tree(change.base)).get(path);
  const bytes = entry && (await repo.blob(entry.blob));
  const text = bytes && decodeText(bytes);
  return text === undefined ? undefined : splitLines(text);
}

/** A label that points at nothing would otherwise pass for the reviewer's miss. */
async function labelFaults({ defects }: Case, prepared: PreparedCase): Promise<string[]> {
  const places = defects.flatMap((defect) => [
    defect,
    ...defect.alsoAt,
    ...defect.needs.map((path) => ({ path, line: 0 })),
  ]);
  const faults = new Set<string>();
  for (const { path, line } of places) {
    const lines = await linesOf(prepared, path);
    if (!lines) faults.add(`A label names ${path}, which is not a text file of this commit. Check the path.`);
    else if (line > lines.length) faults.add(`A label names line ${line} of ${path}, which has ${lines.length}.`);
  }
  return [...faults];
}

export interface Share {
  count: number;
  of: number;
  /** Null when there is nothing to count, which is neither 0% nor 100%. */
  rate: number | null;
}

export function shareOf<T>(items: readonly T[], counts: (item: T) => boolean): Share {
  const count = items.filter(counts).length;
  return { count, of: items.length, rate: items.length > 0 ? count / items.length : null };
}

export function sum<T>(items: readonly T[], amount: (item: T) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}
