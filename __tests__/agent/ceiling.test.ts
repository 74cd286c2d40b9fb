import fc from "fast-check";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { totalUsage } from "../../src/core/caller.js";
import type { ModelRequest } from "../../src/core/model.js";
import { costOf, inputTokensOf, type Pricing } from "../../src/core/pricing.js";
import { type Behaviour, simulate } from "../support/messages-simulation.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const pricing: Pricing = (_, inputTokens) => {
  const tier = inputTokens > 20_000 ? 2 : 1;
  return { rates: { input: 4 * tier, cacheWrite: 5 * tier, cacheRead: 0.2 * tier, output: 20 * tier }, known: true };
};

/** Often the very most, since that is where a ceiling gives way. */
const share = fc.oneof(
  fc.constant(1),
  fc.nat(100).map((percent) => percent / 100),
);
const attempts = fc.record({
  begins: fc.boolean(),
  ms: fc.oneof(fc.nat(2000), fc.nat(200_000)),
  output: share,
  written: share,
  stops: fc.boolean(),
  fault: fc.option(
    fc.record({
      kind: fc.oneof(
        { weight: 20, arbitrary: fc.constantFrom("transient", "throttled") },
        { weight: 4, arbitrary: fc.constantFrom("overflow", "rejected") },
        { weight: 1, arbitrary: fc.constant("setup") },
      ),
      billable: fc.boolean(),
      retryAfterMs: fc.option(fc.nat(60_000), { nil: undefined, freq: 2 }),
    }),
    { nil: undefined, freq: 2 },
  ),
});
const steps = fc.record({
  afterMs: fc.oneof(fc.constant(0), fc.nat(20_000)),
  prefix: fc.nat(2),
  purpose: fc.constantFrom("review", "verify"),
  rank: fc.nat(3),
  turns: fc.integer({ min: 1, max: 3 }),
});
const runs = fc.record({
  maxCost: fc.integer({ min: 1, max: 2000 }).map((cents) => cents / 100),
  bytesPerToken: fc.constantFrom(1, 2, 4),
  prefixBytes: fc.tuple(fc.nat(40_000), fc.nat(40_000), fc.nat(40_000)),
  steps: fc.array(steps, { minLength: 1, maxLength: 30, size: "max" }),
  attempts: fc.array(attempts, { minLength: 1, maxLength: 30, size: "max" }),
  stopAfterMs: fc.option(fc.nat(100_000), { freq: 2 }),
});

function bytesIn({ tools, system, turns }: ModelRequest): number {
  return Buffer.byteLength(JSON.stringify(tools) + system + turns[0].blocks.map((block) => block.text).join(""));
}

it("never lets the provider's bill or its own pass max-cost, and ends every call", async () => {
  const seen = { nearCeiling: 0, outOfMoney: 0, retried: 0 };
  const property = fc.asyncProperty(runs, async (run) => {
    // The provider's own account: it bills the work of a broken attempt too.
    let billed = 0;
    const epoch = Date.now();
    const behave = (request: ModelRequest, index: number): Behaviour => {
      const { begins, ms, output, written, stops, fault } = run.attempts[sent.length % run.attempts.length];
      const input = Math.ceil(bytesIn(request) / run.bytesPerToken);
      const cacheWriteTokens = Math.floor(input * written);
      const outputTokens = Math.floor(request.maxTokens * output);
      const tokens = { inputTokens: 0, cacheWriteTokens, cacheReadTokens: input - cacheWriteTokens, outputTokens };
      const startMs = begins || !fault ? ms / 10 : undefined;
      const broken = {
        writingStopped: stops,
        partial: begins ? { tokens: { ...tokens, outputTokens: 1 }, bytes: 0 } : undefined,
      };
      // Told to stop, it has written as fast as the budget allows for, and takes as long to notice.
      const cutAt = (elapsed: number) => Math.min(outputTokens, stops ? Math.floor(0.4 * elapsed + 799) : Infinity);
      const [lasts, untilStop] = [
        Math.floor((startMs ?? 0) + ms),
        (run.stopAfterMs ?? Infinity) - (Date.now() - epoch),
      ];
      const bill = (count: number) =>
        costOf({ ...tokens, outputTokens: count }, pricing("", inputTokensOf(tokens)).rates);
      // A fault of the set-up stops the attempts beside it too, which can't be foreseen here: they go on writing.
      const foreseen = !run.attempts.some((each) => each.fault?.kind === "setup");
      if (foreseen && untilStop <= lasts && (!fault || fault.billable)) billed += bill(cutAt(untilStop));
      else if (!fault || fault.billable) billed += bill(fault ? cutAt(lasts) : outputTokens);
      if (index >= 3) seen.retried += 1;
      return { startMs, endMs: ms, tokens, fault: fault && { ...fault, ...broken }, ifAborted: foreseen ? broken : {} };
    };
    const { caller, call, sent, stop } = simulate(behave, { maxCost: run.maxCost, pricing });
    if (run.stopAfterMs !== null) setTimeout(() => stop.abort(), run.stopAfterMs);

    let ended = 0;
    for (const [at, { afterMs, prefix, purpose, rank, turns }] of run.steps.entries()) {
      setTimeout(async () => {
        const text = String(prefix).repeat(run.prefixBytes[prefix]);
        for (let turn = 0; turn < turns; turn++) {
          const outcome = await call(`step:${at}`, { cached: [String(prefix)], purpose, rank }, text);
          if (outcome.cause === "budget") seen.outOfMoney += 1;
        }
        ended += 1;
      }, afterMs);
    }
    await vi.runAllTimersAsync();

    expect(ended).toBe(run.steps.length);
    expect(billed).toBeLessThanOrEqual(run.maxCost);
    expect(totalUsage(caller.spent()).costUsd).toBeLessThanOrEqual(run.maxCost);
    // Attempts beside one whose key was refused are not charged, since they were refused too.
    const refused = caller.failures().some(({ cause }) => cause === "setup");
    if (!refused) expect(totalUsage(caller.spent()).costUsd + 1e-9).toBeGreaterThanOrEqual(billed);
    expect(sent.filter(({ width }) => width > 16)).toEqual([]);
    if (billed > run.maxCost * 0.95) seen.nearCeiling += 1;
  });
  await fc.assert(property, { seed: 20_261_225, numRuns: 300 });
  // Runs that never came near the ceiling would prove nothing.
  for (const [what, count] of Object.entries(seen)) expect(count, what).toBeGreaterThan(10);
});
