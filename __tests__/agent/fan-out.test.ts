import { expect, it, onTestFinished, vi } from "vitest";
import { loadPricing } from "../../src/adapters/prices.js";
import { createCaller } from "../../src/agent/caller.js";
import { totalUsage } from "../../src/core/caller.js";
import { settingsSchema } from "../../src/core/settings.js";
import { connect, forTest, sampleRequest } from "../support/messages-client.js";
import { type Answer, findings, httpError, submit } from "../support/messages-script.js";
import { startMessagesServer } from "../support/messages-server.js";

const PREFIX = "const total = 1;\n".repeat(110_000 / 17);

async function start(script, env = {}) {
  const server = await forTest(startMessagesServer({ script }));
  const settings = settingsSchema.parse({});
  const [{ model }, pricing] = await Promise.all([connect({ ...server.env, ...env }), loadPricing(settings)]);
  const signal = new AbortController().signal;
  const caller = createCaller({ model, pricing, maxCost: settings["max-cost"], signal, backoffMs: 1 });
  const fanOut = (name: string, count: number, overrides = {}) =>
    Promise.all(
      Array.from({ length: count }, (_, at) =>
        caller.call(
          sampleRequest(
            {
              step: name === "verify" ? { kind: name, finding: `${at}` } : { kind: "lane", lane: `${at}` },
              ...overrides,
            },
            PREFIX,
          ),
          {
            cached: ["change"],
            purpose: name === "verify" ? "verify" : "review",
          },
        ),
      ),
    );
  return { server, caller, fanOut };
}

/** Ends no answer until this many are open together, so that a narrower run never finishes. */
function together(count: number, answer: Answer): () => Answer {
  let [arrived, release] = [0, () => {}];
  const until = new Promise<void>((resolve) => {
    release = resolve;
  });
  return () => {
    if (++arrived === count) release();
    return { ...answer, until };
  };
}

it("runs seven lanes and then eight verifiers at once on 110 KB at the default ceiling, with one cache write", async () => {
  const usage = { output_tokens: 8000 };
  const { server, caller, fanOut } = await start({
    "lane:": together(7, { ...findings(), usage }),
    "verify:": together(8, { ...submit({}), usage }),
  });
  const outcomes = [...(await fanOut("lane", 7)), ...(await fanOut("verify", 8, { maxTokens: 16_000 }))];
  expect(outcomes).toMatchObject(Array(15).fill({ ok: true }));
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([
    ...Array(7).fill(32_000),
    ...Array(8).fill(16_000),
  ]);
  const { cacheWriteTokens, cacheReadTokens } = totalUsage(caller.spent());
  expect(cacheWriteTokens).toBeGreaterThan(110_000 / 4);
  expect(cacheReadTokens).toBe(14 * cacheWriteTokens);
});

it.each([
  [{ ANTHROPIC_API_KEY: "another-key" }, {}, /refused the credentials/],
  [{}, { model: "claude-typo" }, /has no model claude-typo/],
])("meets a wrong key or model with one request and one error (%#)", async (env, overrides, said) => {
  const { server, caller, fanOut } = await start({}, env);
  const outcomes = await fanOut("lane", 7, overrides);
  expect([...new Set(outcomes)]).toEqual([{ ok: false, cause: "setup", reason: expect.stringMatching(said) }]);
  expect(server.requests).toHaveLength(1);
  expect(totalUsage(caller.spent()).costUsd).toBe(0);
});

it("gets through a 429, an overload inside the stream and a reset, and pays for the two that may be billed", async () => {
  const broken = ["stream-error", "stream-reset"].map((fault) => ({ ...findings(), fault }));
  const { caller, fanOut } = await start({ "lane:": [httpError(429, { retryAfter: 0 }), ...broken, findings()] });
  // With the clock still, each broken stream is charged its reported input and the two seconds that stopping may take.
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  expect(await fanOut("lane", 1)).toMatchObject([{ ok: true }]);
  expect(caller.spent()).toMatchObject([{ step: { lane: "0" }, requests: 4 }]);
  expect(caller.notes()).toEqual([expect.stringContaining("$0.18, the worst case, for 2 requests")]);
});
