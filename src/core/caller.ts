import type { ModelRequest, Reply, Tokens } from "./model.js";
import type { Failure, Outcome } from "./outcome.js";
import type { StepId } from "./step.js";

export interface Usage extends Tokens {
  requests: number;
  costUsd: number;
}

export interface StepUsage extends Usage {
  step: StepId;
  part?: number;
}

export interface CallOptions {
  /** The texts that the API caches. Of requests with the same, the first goes alone, and the rest wait until it has begun. */
  cached: readonly string[];
  /** Only `verify` may spend the share of the budget that is kept for verification. */
  purpose: "review" | "verify";
  /** Lower goes first when money or slots are short. */
  rank?: number;
}

/**
 * Asked once, before a run's first request. It gives the most that the run may cost, in US dollars, or throws an
 * error that says why it may spend nothing.
 */
export type SpendingPermission = () => Promise<number>;

/** The model behind the run's one permission to spend, budget, limiter, retry policy and deadline. */
export interface Caller {
  /** Why this run may use no model (no key, a fork, a draft, a spent cap), with the remedy. Every call fails with it. */
  refusal(): string | undefined;
  /** Asks for permission to spend, as the first call would, so that `refusal` is final before any request is built. */
  authorise(): Promise<void>;
  /** Once a failure's cause is `setup` or `stopped`, every later call fails the same way without a request. */
  call(request: ModelRequest, options: CallOptions): Promise<Outcome<Reply>>;
  /** Gives the model that takes this step over, if there is one for such a failure, and notes it for the report. */
  fallBack(request: Pick<ModelRequest, "step" | "model">, failure: Failure): string | undefined;
  /** The first failure of each cause, in the order in which they came. */
  failures(): Failure[];
  /** Everything spent so far, a row a step. */
  spent(): StepUsage[];
  /** What people should know about the figures, such as a guessed price. */
  notes(): string[];
}

/** The caller of a run that has no model. */
export function refusingCaller(reason: string): Caller {
  const failure: Failure = { ok: false, cause: "setup", reason };
  return {
    refusal: () => reason,
    authorise: async () => undefined,
    call: async () => failure,
    fallBack: () => undefined,
    failures: () => [failure],
    spent: () => [],
    notes: () => [],
  };
}

export function totalUsage(rows: readonly Usage[]): Usage {
  const sum = (key: keyof Usage): number => rows.reduce((total, row) => total + row[key], 0);
  return {
    requests: sum("requests"),
    inputTokens: sum("inputTokens"),
    cacheReadTokens: sum("cacheReadTokens"),
    cacheWriteTokens: sum("cacheWriteTokens"),
    outputTokens: sum("outputTokens"),
    costUsd: sum("costUsd"),
  };
}
