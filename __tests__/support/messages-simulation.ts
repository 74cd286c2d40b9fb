import { createCaller } from "../../src/agent/caller.js";
import type { CallOptions } from "../../src/core/caller.js";
import type { Fault, Model, ModelRequest, Tokens } from "../../src/core/model.js";
import type { Pricing } from "../../src/core/pricing.js";
import { stepName } from "../../src/core/step.js";
import { sampleRequest } from "./messages-client.js";

export const opusPricing: Pricing = () => ({
  rates: { input: 4, cacheWrite: 5, cacheRead: 0.2, output: 20 },
  known: true,
});

/** What one attempt does. With neither `startMs` nor a fault, it begins after 100 ms. */
export interface Behaviour {
  startMs?: number;
  /** From the start, or from the request when there is none. */
  endMs?: number;
  fault?: Pick<Fault, "kind"> & Partial<Fault>;
  /** What the fault says if the run is stopped meanwhile. */
  ifAborted?: Partial<Fault>;
  stop?: string;
  tokens?: Partial<Tokens>;
}

export interface Sent {
  request: ModelRequest;
  /** Milliseconds since the simulation began. */
  at: number;
  /** Attempts in flight, counting this one. */
  width: number;
}

/** The real caller over a model with no network, for use with fake timers. `index` counts a step's attempts. */
export function simulate(
  behave: (request: ModelRequest, index: number) => Behaviour = () => ({}),
  { maxCost = 1000, pricing = opusPricing, permission = undefined } = {},
) {
  const sent: Sent[] = [];
  const stop = new AbortController();
  const epoch = performance.now();
  let width = 0;

  const model: Model = {
    send: (request, { signal, onStart }) =>
      new Promise((resolve) => {
        const behaviour = behave(
          request,
          sent.filter((earlier) => stepName(earlier.request.step) === stepName(request.step)).length,
        );
        const { fault, startMs = fault ? undefined : 100, endMs = 900 } = behaviour;
        sent.push({ request, at: performance.now() - epoch, width: ++width });
        const tokens = { inputTokens: 2000, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 100 };
        const end = (failure: Behaviour["fault"]): void => {
          width -= 1;
          for (const timer of timers) clearTimeout(timer);
          signal.removeEventListener("abort", abort);
          const reply = { stop: behaviour.stop ?? "finished", content: [], calls: [] };
          if (failure) resolve({ ok: false, fault: { message: "It failed.", billable: false, ...failure } });
          else resolve({ ok: true, reply: { ...reply, tokens: { ...tokens, ...behaviour.tokens } } });
        };
        const abort = (): void => end({ kind: "aborted", billable: true, ...behaviour.ifAborted });
        signal.addEventListener("abort", abort);
        const timers = startMs === undefined ? [] : [setTimeout(onStart, startMs)];
        timers.push(setTimeout(end, (startMs ?? 0) + endMs, fault));
      }),
  };

  const caller = createCaller({ model, pricing, maxCost, permission, signal: stop.signal });
  /** Unless told otherwise, no two steps share a prefix. */
  const call = (lane: string, options: Partial<CallOptions> = {}, prefix?: string) =>
    caller.call(sampleRequest({ step: { kind: "lane", lane } }, prefix), {
      cached: [lane],
      purpose: "review",
      ...options,
    });
  return { caller, call, sent, stop };
}
