import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { totalUsage } from "../../src/core/caller.js";
import { sampleRequest } from "../support/messages-client.js";
import { opusPricing, simulate } from "../support/messages-simulation.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

async function finish<T>(call: Promise<T>): Promise<T> {
  await vi.runAllTimersAsync();
  return call;
}

it("adds up what each step and part used", async () => {
  const { caller, call } = simulate((_, index) => (index === 0 ? { fault: { kind: "throttled" } } : {}));
  await finish(call("security"));
  const step = { kind: "lane", lane: "security" } as const;
  await finish(caller.call(sampleRequest({ step, part: 2 }), { cached: [], purpose: "review" }));
  const used = { inputTokens: 2000, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 100, costUsd: 0.01 };
  expect(caller.spent()).toEqual([
    { step, requests: 2, ...used },
    { step, part: 2, requests: 1, ...used },
  ]);
  expect(caller.notes()).toEqual([]);
});

it.each([
  ["a broken stream that the provider may finish", { startMs: 1, fault: { kind: "rejected", billable: true } }],
  ["an answer without usage", { tokens: { inputTokens: 0, outputTokens: 0 } }],
])("charges %s its reservation, and says so", async (_, behaviour) => {
  const { caller, call } = simulate(() => behaviour);
  await finish(call("brief", {}, "x".repeat(100_000)));
  // 32,000 tokens of output at $20 and 100,000 of input at $5, and a little for the rest of the request.
  expect(totalUsage(caller.spent()).costUsd).toBeCloseTo(0.64 + 0.5, 1);
  expect(caller.notes()).toEqual([expect.stringMatching(/\$1\.15, the worst case, for 1 request whose/)]);
});

const counted = { inputTokens: 0, cacheReadTokens: 25_000, cacheWriteTokens: 0, outputTokens: 1 };
it.each([
  // 25,000 tokens read at $0.20, and 10 + 2 seconds of output at 400 tokens a second and $20.
  ["its counted input and its time", 10_000, { tokens: counted, bytes: 900 }, 0.005 + 0.096],
  ["what arrived, if that is more", 10_000, { tokens: counted, bytes: 10_000 }, 0.005 + 0.2],
  ["no more than the longest answer", 170_000, { tokens: counted, bytes: 0 }, 0.005 + 0.64],
  [
    "all its input if the count is a placeholder",
    10_000,
    { tokens: { ...counted, cacheReadTokens: 1 }, bytes: 0 },
    0.509 + 0.096,
  ],
])("charges a stream that broke off %s", async (_, endMs, partial, usd) => {
  const fault = { kind: "rejected", billable: true, writingStopped: true, partial };
  const { caller, call } = simulate(() => ({ startMs: 0, endMs, fault }));
  await finish(call("brief", {}, "x".repeat(100_000)));
  expect(totalUsage(caller.spent()).costUsd).toBeCloseTo(usd, 2);
  expect(caller.notes()).toEqual([expect.stringContaining("the worst case, for 1 request")]);
});

it("waits for money that calls in flight hold", async () => {
  const { call, sent } = simulate(undefined, { maxCost: 1 });
  expect(await finish(Promise.all([call("a"), call("b")]))).toMatchObject([{ ok: true }, { ok: true }]);
  expect(sent).toMatchObject(Array(2).fill({ width: 1, request: { maxTokens: 32_000 } }));
});

it("buys a shorter answer with the last of the money, and blames the money if that is cut off", async () => {
  const { call, sent } = simulate((_, index) => (index ? { stop: "cut-off" } : {}), { maxCost: 0.3 });
  expect(await finish(call("brief"))).toMatchObject({ ok: true });
  expect(sent[0].request.maxTokens).toBeLessThan((0.3 / 20) * 1e6);
  expect(await finish(call("brief"))).toMatchObject({ ok: false, cause: "budget" });
});

it("keeps a share that only verification can spend", async () => {
  const { caller, call } = simulate(({ maxTokens }) => ({ tokens: { outputTokens: maxTokens } }), { maxCost: 10 });
  const lanes = await finish(Promise.all(Array.from({ length: 20 }, (_, at) => call(`lane:${at}`))));
  expect(lanes.at(-1)).toEqual({ ok: false, cause: "budget", reason: "The run reached `max-cost`." });
  expect(totalUsage(caller.spent()).costUsd).toBeLessThanOrEqual(8.5);
  expect(await finish(call("verify:1", { purpose: "verify" }))).toMatchObject({ ok: true });
});

it("says that a price is a guess, even when it prevented every request", async () => {
  const pricing = () => ({ ...opusPricing("", 0), known: false });
  for (const maxCost of [10, 0.01]) {
    const { caller, call, sent } = simulate(undefined, { maxCost, pricing });
    await finish(call("brief"));
    expect(sent).toHaveLength(maxCost > 1 ? 1 : 0);
    expect(caller.notes()).toEqual([expect.stringContaining("No price is known for claude-opus-5-5")]);
  }
});

it("asks for permission once, before the first request, and keeps to the amount that it gives", async () => {
  const sentBefore = [];
  const permission = async () => sentBefore.push(sent.length) && 0.3;
  const { call, sent } = simulate(undefined, { permission });
  expect(await finish(Promise.all([call("a"), call("b")]))).toMatchObject([{ ok: true }, { ok: true }]);
  expect(sentBefore).toEqual([0]);
  expect(sent[0].request.maxTokens).toBeLessThan((0.3 / 20) * 1e6);
});

it("refuses every call once permission is denied", async () => {
  const { caller, call, sent } = simulate(undefined, { permission: () => Promise.reject(new Error("It is spent.")) });
  const failure = { ok: false, cause: "setup", reason: "It is spent." };
  expect(await finish(Promise.all([call("a"), call("b")]))).toEqual([failure, failure]);
  expect([caller.refusal(), caller.failures(), sent]).toEqual(["It is spent.", [failure], []]);
});
