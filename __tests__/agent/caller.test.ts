import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { totalUsage } from "../../src/core/caller.js";
import { simulate } from "../support/messages-simulation.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const steps = (count: number) => Array.from({ length: count }, (_, at) => `lane:${at}`);
const times = (sent) => sent.map(({ at }) => Math.round(at));

async function finish<T>(...calls: Promise<T>[]): Promise<T[]> {
  await vi.runAllTimersAsync();
  return Promise.all(calls);
}

describe("retries", () => {
  it.each([
    ["transient", 4, "error"],
    ["throttled", 6, "error"],
    ["rejected", 1, "error"],
    ["overflow", 1, "size"],
  ])("tries a %s fault %i times", async (kind, attempts, cause) => {
    const { call, sent } = simulate(() => ({ fault: { kind } }));
    const reason = attempts > 1 ? `It failed. Gave up after ${attempts} attempts.` : "It failed.";
    const setback = { transient: "outage", throttled: "outage", rejected: "rejected" }[kind];
    expect(await finish(call("brief"))).toEqual([{ ok: false, cause, reason, setback }]);
    expect(sent).toHaveLength(attempts);
  });

  it("waits longer each time", async () => {
    const { call, sent } = simulate((_, index) => (index < 3 ? { fault: { kind: "transient" }, endMs: 0 } : {}));
    expect(await finish(call("brief"))).toMatchObject([{ ok: true }]);
    for (const [at, full] of [500, 1000, 2000].entries()) {
      expect(sent[at + 1].at - sent[at].at).toBeGreaterThan(full * 0.7);
      expect(sent[at + 1].at - sent[at].at).toBeLessThan(full * 1.1);
    }
  });

  it("only probes once a step has found the provider down, and trusts it again after an answer", async () => {
    const { call, sent } = simulate(({ step }) => (step.lane === "up" ? {} : { fault: { kind: "transient" } }));
    for (const step of ["a", "b", "up", "c"]) await finish(call(step));
    expect(sent.map(({ request }) => request.step.lane).join("")).toBe("aaaabbupcccc");
  });

  it("stops asking a provider that has stalled for minutes", async () => {
    const { call, sent } = simulate(() => ({ fault: { kind: "transient" }, endMs: 90_000 }));
    await finish(call("brief"));
    expect(await finish(...steps(5).map((step) => call(step)))).toMatchObject(Array(5).fill({ cause: "error" }));
    expect(sent).toHaveLength(2);
  });

  it("retries long streams that break together", async () => {
    const broken = { startMs: 100, endMs: 200_000, fault: { kind: "transient" } };
    const { call } = simulate((_, index) => (index === 0 ? broken : {}));
    expect(await finish(...steps(3).map((step) => call(step)))).toMatchObject(Array(3).fill({ ok: true }));
  });
});

describe("the limiter", () => {
  it("runs sixteen at once, lowest rank first", async () => {
    const { call, sent } = simulate();
    await finish(...steps(40).map((step, at) => call(step, { rank: -at })));
    expect(Math.max(...sent.map(({ width }) => width))).toBe(16);
    expect(sent.map(({ request }) => request.step.lane)).toEqual(steps(40).reverse());
  });

  it("holds every step back for retry-after", async () => {
    const { call, sent } = simulate(() =>
      sent.length === 0 ? { fault: { kind: "throttled", retryAfterMs: 30_000 }, endMs: 0 } : {},
    );
    const first = call("a");
    await vi.advanceTimersByTimeAsync(1000);
    expect(await finish(first, call("b"))).toMatchObject([{ ok: true }, { ok: true }]);
    expect(sent.map(({ at }) => Math.floor(at / 1000))).toEqual([0, 30, 30]);
  });

  it("gives up at once when told to come back in an hour", async () => {
    const { call, sent } = simulate(() => ({ fault: { kind: "throttled", retryAfterMs: 3_600_000 } }));
    for (const step of ["a", "b"]) expect(await finish(call(step))).toMatchObject([{ cause: "error" }]);
    expect(sent).toHaveLength(1);
  });

  it("halves once for a burst of refusals, then widens again", async () => {
    const { call, sent } = simulate(() => (sent.length < 16 ? { fault: { kind: "throttled", retryAfterMs: 10 } } : {}));
    await finish(...steps(80).map((step) => call(step)));
    expect(sent.filter(({ at }) => at > 0 && at < 1500)).toHaveLength(8);
    expect(Math.max(...sent.slice(-30).map(({ width }) => width))).toBe(16);
  });

  it("finishes every step against a provider that serves three at a time", async () => {
    let busyUntil: number[] = [];
    const { call } = simulate(() => {
      busyUntil = busyUntil.filter((time) => time > performance.now());
      if (busyUntil.length >= 3) return { fault: { kind: "throttled", retryAfterMs: 1000 }, endMs: 50 };
      busyUntil.push(performance.now() + 20_000);
      return { endMs: 20_000 };
    });
    const outcomes = await finish(...steps(60).map((step) => call(step)));
    expect(outcomes.filter((outcome) => !outcome.ok)).toEqual([]);
  });
});

describe("a shared prefix", () => {
  const shared = { cached: ["change"] };

  it("is sent once until its answer begins, and again once the cache has cooled", async () => {
    const { call, sent } = simulate();
    await finish(call("a", shared), call("b", shared), call("c", shared), call("other"));
    expect(times(sent)).toEqual([0, 0, 100, 100]);
    await finish(call("d", shared), call("e", shared));
    expect(sent[5].at).toBe(sent[4].at);
    await vi.advanceTimersByTimeAsync(300_000);
    await finish(call("f", shared), call("g", shared));
    expect(sent[7].at - sent[6].at).toBe(100);
  });

  it("gets a new first request when the first fails", async () => {
    const { call, sent } = simulate(({ step }) =>
      step.lane === "a" ? { fault: { kind: "rejected" }, endMs: 50 } : {},
    );
    await finish(call("a", shared), call("b", shared), call("c", shared));
    expect(times(sent)).toEqual([0, 50, 150]);
  });

  it("is not held up for long by a first request that stalls", async () => {
    const { call, sent } = simulate(({ step }) => (step.lane === "a" ? { startMs: 80_000 } : {}));
    await finish(call("a", shared), call("b", shared));
    expect(times(sent)).toEqual([0, 15_000]);
  });
});

describe("the end of a run", () => {
  it("fails every step with a wrong key's one error, at no cost", async () => {
    const { caller, call, sent } = simulate(({ step }) => ({ fault: { kind: "setup" }, endMs: step.lane.length }));
    const outcomes = [...(await finish(...steps(30).map((step) => call(step)))), ...(await finish(call("later")))];
    expect(outcomes).toEqual(Array(31).fill({ ok: false, cause: "setup", reason: "It failed." }));
    expect(sent).toHaveLength(16);
    expect(totalUsage(caller.spent()).costUsd).toBe(0);
  });

  it("wakes calls wherever they wait, and leaves no timer", async () => {
    const faults = { backoff: { kind: "transient" }, paused: { kind: "throttled", retryAfterMs: 60_000 } };
    const { call, stop } = simulate(({ step }) =>
      faults[step] ? { fault: faults[step], endMs: 1 } : { startMs: 9000 },
    );
    const calls = [call("backoff"), call("paused"), call("first"), call("second", { cached: ["first"] })];
    await vi.advanceTimersByTimeAsync(10);
    stop.abort(new Error("Time is up."));
    expect(await Promise.all(calls)).toEqual(Array(4).fill({ ok: false, cause: "stopped", reason: "Time is up." }));
    await vi.advanceTimersByTimeAsync(1);
    expect(vi.getTimerCount()).toBe(0);
  });

  it.each([
    [undefined, "The run was cancelled."],
    [new DOMException("", "TimeoutError"), "The run reached its `timeout`. Raise it to finish."],
  ])("explains a signal that gives no reason of its own (%#)", async (given, reason) => {
    const { call, sent, stop } = simulate();
    stop.abort(given);
    expect(await call("brief")).toEqual({ ok: false, cause: "stopped", reason });
    expect(sent).toEqual([]);
  });
});
