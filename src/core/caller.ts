import type { ModelRequest, Reply, Tokens } from "./model.js";
import type { Outcome } from "./outcome.js";

export interface Usage extends Tokens {
  requests: number;
  costUsd: number;
}

export interface StepUsage extends Usage {
  step: string;
  part?: number;
}

export interface CallOptions {
  /** Requests with the same key share a cached prefix: the first goes alone, and the rest wait until it has begun. */
  prefixKey: string;
  /** Only `verify` may spend the share of the budget that is kept for verification. */
  purpose: "review" | "verify";
  /** Lower goes first when money or slots are short. */
  rank?: number;
}

/** The model behind the run's one budget, limiter, retry policy and deadline. */
export interface Caller {
  /** Once a failure's cause is `setup` or `stopped`, every later call fails the same way without a request. */
  call(request: ModelRequest, options: CallOptions): Promise<Outcome<Reply>>;
  /** Everything spent so far, a row a step. */
  spent(): StepUsage[];
  /** What people should know about the figures, such as a guessed price. */
  notes(): string[];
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
