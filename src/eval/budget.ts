import { totalUsage } from "../core/caller.js";
import type { Engine } from "../core/engine.js";
import { type PreparedCase, withinTimeout } from "./runner.js";

interface Spent<T> {
  value: T;
  costUsd: number;
}

/** One cost ceiling over many engines, each of which may spend only what the earlier ones left. */
export class EvalBudget {
  spentUsd = 0;
  /** Set once a failure shows that the next case would fail too. */
  halted?: string;
  readonly notes = new Set<string>();
  private readonly maxCost: number;
  private readonly signal: AbortSignal;
  private readonly words: { whole: string; each: string };

  constructor(maxCost: number, signal: AbortSignal, words = { whole: "evaluation", each: "case" }) {
    this.words = words;
    this.maxCost = maxCost;
    this.signal = signal;
  }

  /** Runs `work` on an engine that stops at the case's `timeout`, and says what that cost. */
  spend<T>(prepared: PreparedCase, model: string, work: (engine: Engine) => Promise<T>): Promise<Spent<T>> {
    return withinTimeout(prepared, this.signal, (signal) => this.spendUntil(signal, prepared, model, work));
  }

  private async spendUntil<T>(
    signal: AbortSignal,
    prepared: PreparedCase,
    model: string,
    work: (engine: Engine) => Promise<T>,
  ): Promise<Spent<T>> {
    const left = this.maxCost - this.spentUsd;
    const endsAt = performance.now() + prepared.request.settings.timeout * 60_000;
    const timeLeft = (): number => endsAt - performance.now();
    const engine = { ...(await prepared.engine({ model, maxCost: left, signal })), timeLeft };
    const { caller } = engine;
    const cost = (): number => totalUsage(caller.spent()).costUsd;
    try {
      return { value: await work(engine), costUsd: cost() };
    } finally {
      this.spentUsd += cost();
      for (const note of caller.notes()) this.notes.add(note);
      for (const { cause, reason } of caller.failures()) {
        if (cause === "setup" && model !== "none") this.halted ??= reason;
        if (cause === "budget" && left <= prepared.ceilingUsd) {
          // A case that had all the money would only run out again.
          const { whole, each } = this.words;
          const remedy =
            left === this.maxCost ? `One ${each} needs more, so raise it` : "Run it again to go on, or raise it";
          this.halted ??= `The ${whole} reached \`max-cost: ${this.maxCost}\`. ${remedy}.`;
        }
      }
    }
  }
}
