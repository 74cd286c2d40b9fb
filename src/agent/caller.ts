import { setMaxListeners } from "node:events";
import type { Caller, CallOptions, SpendingPermission } from "../core/caller.js";
import { messageOf } from "../core/errors.js";
import type { Fault, Model, ModelRequest, Reply } from "../core/model.js";
import type { Failure, Outcome } from "../core/outcome.js";
import type { Pricing } from "../core/pricing.js";
import { stepName } from "../core/step.js";
import { remember } from "../lib/maps.js";
import { listed } from "../lib/phrases.js";
import { createBudget } from "./budget.js";
import { createCacheWarming } from "./cache-warming.js";
import { createLimiter } from "./limiter.js";
import { createRetries, type Retries } from "./retries.js";
import { createTokenBounds } from "./token-bound.js";

const OUT_OF_MONEY: Failure = { ok: false, cause: "budget", reason: "The run reached `max-cost`." };

const SETBACKS: Partial<Record<Fault["kind"], Failure["setback"]>> = {
  rejected: "rejected",
  refused: "refused",
  throttled: "outage",
  transient: "outage",
};

export interface CallerOptions {
  model: Model;
  pricing: Pricing;
  maxCost: number;
  fallbackModel?: string;
  /** Without it, the run may spend all of `maxCost`. */
  permission?: SpendingPermission;
  /** The run's timeout and cancellation. A reason of one's own, an `Error` or a string, is shown as it is. */
  signal: AbortSignal;
  /** The wait before the first retry. It doubles each time. */
  backoffMs?: number;
}

export function createCaller(options: CallerOptions): Caller {
  const { model, pricing, maxCost, fallbackModel, permission, signal, backoffMs = 500 } = options;
  // Aborted with the failure that every call, present and future, then returns.
  const halt = new AbortController();
  setMaxListeners(0, halt.signal);
  const halted = (): Failure => halt.signal.reason;
  const stop = (): void => halt.abort({ ok: false, cause: "stopped", reason: whyStopped(signal.reason) });
  if (signal.aborted) stop();
  else signal.addEventListener("abort", stop, { once: true });

  const budget = createBudget(maxCost, pricing);
  const limiter = createLimiter(halt.signal);
  // One model can be down while another answers.
  const retriesByModel = new Map<string, Retries>();
  const takenOver = new Map<string, Set<string>>();
  const boundOf = createTokenBounds();
  const warm = createCacheWarming();
  let anyBegun = false;
  let asking: Promise<void> | undefined;
  let refused: Failure | undefined;
  const failures: Failure[] = [];

  async function authorise(): Promise<void> {
    asking ??= permission?.().then(budget.lower, (error: unknown) => {
      refused = { ok: false, cause: "setup", reason: messageOf(error) };
    });
    await asking;
  }

  async function call(request: ModelRequest, callOptions: CallOptions): Promise<Outcome<Reply>> {
    await authorise();
    const outcome = refused ?? (await send(request, callOptions));
    if (!outcome.ok && !failures.some(({ cause }) => cause === outcome.cause)) failures.push(outcome);
    return outcome;
  }

  async function send(request: ModelRequest, { cached, purpose, rank = 0 }: CallOptions): Promise<Outcome<Reply>> {
    const bound = boundOf(request);
    const retries = remember(retriesByModel, request.model, () => createRetries(backoffMs));
    const tries = retries.forCall();
    for (;;) {
      const slot = await limiter.acquire(rank, () => retries.outage() ?? budget.reserve(request, bound, purpose));
      if (!slot) return halted();
      const reservation = slot.admitted;
      if (reservation === "spent" || "kind" in reservation) {
        slot.release("unused");
        return reservation === "spent" ? OUT_OF_MONEY : failureOf(reservation, tries.count());
      }

      // Only calls that already have their slot and money wait here, so the one they wait for is always on its way.
      const pass = await warm([request.model, ...cached]);
      if (!pass || halt.signal.aborted || limiter.paused()) {
        pass?.ended();
        reservation.settle();
        slot.release("unused");
        continue;
      }

      tries.sent();
      const sentAt = Date.now();
      const onStart = (): void => {
        anyBegun = true;
        tries.started();
        pass.started();
      };
      const attempt = await model.send(
        { ...request, maxTokens: reservation.maxTokens },
        { signal: halt.signal, onStart },
      );
      pass.ended();
      // A key or model that has never worked was refused for the requests beside this one too, so they cost nothing.
      const doomed = !attempt.ok && attempt.fault.kind === "aborted" && !anyBegun && halted().cause === "setup";
      reservation.settle(doomed ? undefined : { attempt, ms: Date.now() - sentAt });
      slot.release(attempt.ok ? "answered" : attempt.fault.kind === "throttled" ? "throttled" : "unused");

      if (attempt.ok) {
        tries.answered();
        bound.counted(attempt.reply);
        // Splitting the work, the cure for any other cut-off answer, would only cost more.
        if (reservation.lowered && attempt.reply.stop === "cut-off") return OUT_OF_MONEY;
        return { ok: true, value: attempt.reply };
      }

      const { fault } = attempt;
      const waitMs = tries.failed(fault);
      if (fault.kind === "setup") halt.abort({ ok: false, cause: "setup", reason: fault.message });
      if (halt.signal.aborted) return halted();
      if (fault.retryAfterMs && !retries.outage()) limiter.pause(fault.retryAfterMs);
      if (waitMs === undefined) return failureOf(fault, tries.count());
      // A wait that the provider asked for is spent in the queue, where the call keeps its rank.
      if (fault.retryAfterMs === undefined) await sleep(waitMs, halt.signal);
    }
  }

  return {
    refusal: () => refused?.reason,
    authorise,
    call,
    fallBack({ step, model: first }, { setback }) {
      if (!fallbackModel || fallbackModel === first || (setback !== "refused" && setback !== "outage"))
        return undefined;
      const why = `${first} ${setback === "refused" ? "refused" : "was unavailable"}`;
      remember(takenOver, why, () => new Set<string>()).add(stepName(step));
      return fallbackModel;
    },
    failures: () => [...failures],
    spent: budget.spent,
    notes: () => [
      ...[...takenOver].map(([why, steps]) => `${why}, so ${fallbackModel} took over ${listed([...steps].sort())}.`),
      ...budget.notes(),
    ],
  };
}

function failureOf(fault: Fault, attempts: number): Failure {
  const reason = attempts > 1 ? `${fault.message} Gave up after ${attempts} attempts.` : fault.message;
  const setback = SETBACKS[fault.kind];
  return { ok: false, cause: fault.kind === "overflow" ? "size" : "error", reason, ...(setback && { setback }) };
}

function whyStopped(reason: unknown): string {
  if (!(reason instanceof DOMException)) return messageOf(reason);
  return reason.name === "TimeoutError"
    ? "The run reached its `timeout`. Raise it to finish."
    : "The run was cancelled.";
}

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal.addEventListener("abort", wake);
  });
}
