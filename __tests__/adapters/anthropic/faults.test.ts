import { createServer, type RequestListener } from "node:http";
import { expect, it } from "vitest";
import { connectDirect } from "../../../src/adapters/anthropic/direct.js";
import { modelOver } from "../../../src/adapters/model/send.js";
import { settingsSchema } from "../../../src/core/settings.js";
import { listen } from "../../support/loopback.js";
import { connect, forTest, sampleRequest } from "../../support/messages-client.js";
import { findings, httpError } from "../../support/messages-script.js";
import { startMessagesServer } from "../../support/messages-server.js";
import { eventsOf, serverSentEvent } from "../../support/messages-wire.js";
import { knownSecrets } from "../../support/reviews.js";

const KEY = "loopback-key-of-this-test";

async function faultFor(answer, patience?) {
  const server = await forTest(startMessagesServer({ script: { "": answer } }));
  return { server, fault: await (await connect(server.env, {}, patience)).fault() };
}

async function gateway(handler: RequestListener) {
  const { url } = await forTest(listen(createServer(handler)));
  return connect({ ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url });
}

it.each([
  [400, "max_tokens: too high", "rejected", false, /rejected the request \(400: max_tokens: too high\)/],
  [400, "prompt is too long: 9 tokens", "overflow", false, /too large.*Split the change/],
  [400, "Your credit balance is too low", "setup", false, /can't be billed.*Add credit/],
  [400, "Output blocked by content filtering policy", "refused", false, /filtered out.*`fallback-model`/],
  [401, "invalid key", "setup", false, /refused the credentials.*Check ANTHROPIC_API_KEY/],
  [403, "not allowed", "setup", false, /denied permission for claude-opus-5-5/],
  [404, "model: x", "setup", false, /has no model claude-opus-5-5.*mistyped or retired/],
  [413, "too big", "overflow", false, /too large/],
  [429, "slow down", "throttled", false, /rate limiting/],
  [500, "oops", "transient", false, /failed \(500: oops\)/],
  [504, "gave up", "transient", true, /failed \(504/],
  [529, "busy", "throttled", false, /overloaded/],
])("reads %i %s as %s, in one request", async (status, message, kind, billable, said) => {
  const { server, fault } = await faultFor(httpError(status, { message }));
  expect(fault).toMatchObject({ kind, billable, message: expect.stringMatching(said) });
  expect(server.requests).toHaveLength(1);
});

it.each([
  [{ "retry-after": "7" }, 7000],
  [{ "retry-after": "7", "retry-after-ms": "6500" }, 6500],
  [{ "retry-after": "Thu, 01 Jan 1970 00:00:00 GMT" }, 0],
  [{ "retry-after": "soon" }, undefined],
])("reads the wait in %o", async (headers, retryAfterMs) => {
  const { fault } = await faultFor({ error: { status: 429, headers } });
  expect(fault.retryAfterMs).toBe(retryAfterMs);
});

it.each([
  ["reset", {}, "transient", /dropped the connection/],
  ["stall", { responseMs: 50 }, "transient", /did not answer in time/],
  ["stream-reset", {}, "transient", /broke off/],
  ["stream-stall", { idleMs: 50 }, "transient", /broke off/],
  ["stream-end", {}, "transient", /ended before the answer did/],
  ["stream-half", {}, "transient", /broke off/],
  ["stream-error", {}, "throttled", /overloaded \(in the stream/],
])("takes a %s for a billable fault, never for an answer", async (how, patience, kind, said) => {
  const { fault } = await faultFor({ ...findings(), fault: how }, { responseMs: 60_000, idleMs: 60_000, ...patience });
  expect(fault).toMatchObject({ kind, billable: true, message: expect.stringMatching(said) });
});

it("tells what had arrived of a broken stream, and that only a gateway's timeout leaves the model writing", async () => {
  const { fault, server } = await faultFor({ ...findings(), fault: "stream-end" });
  const bytes = 'Reading.{"findings":[]}'.length;
  const tokens = { inputTokens: server.requests[0].usage.input_tokens };
  expect(fault).toMatchObject({ writingStopped: true, partial: { tokens, bytes } });
  expect((await faultFor(httpError(504))).fault.writingStopped).toBe(false);
});

it.each(["stall", "stream-stall"] as const)("gives up on a %s after REVIEW_LOOP_MODEL_TIMEOUT", async (fault) => {
  const server = await forTest(startMessagesServer({ script: { "": { ...findings(), fault } } }));
  const client = await connect({ ...server.env, REVIEW_LOOP_MODEL_TIMEOUT: "0.2" });
  // The usual limits are longer than this signal, which would give another kind.
  expect((await client.fault({}, AbortSignal.timeout(60_000))).kind).toBe("transient");
});

it("keeps a whole answer whose connection then breaks", async () => {
  const message = { content: [{ type: "text", text: "Done." }], stop_reason: "end_turn", usage: { output_tokens: 2 } };
  const { reply } = await gateway((incoming, response) => {
    const events = [...eventsOf(message, false), { type: "error", error: { type: "api_error" } }];
    incoming.resume();
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(serverSentEvent).join(""));
  });
  expect(await reply()).toMatchObject({ stop: "finished", content: message.content });
});

it("believes no count of an answer whose output was never counted", async () => {
  const message = { content: [{ type: "text", text: "Done." }], stop_reason: "end_turn", usage: { input_tokens: 900 } };
  const { reply } = await gateway((incoming, response) => {
    incoming.resume();
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(eventsOf(message, false).map(serverSentEvent).join(""));
  });
  expect(await reply()).toMatchObject({ stop: "finished", tokens: { inputTokens: 0, outputTokens: 0 } });
});

it("stops in the middle of a stream, and sends nothing once stopped", async () => {
  const server = await forTest(startMessagesServer({ script: { "": { ...findings(), fault: "stream-stall" } } }));
  const { model, fault } = await connect(server.env);
  const stop = new AbortController();
  const attempt = await model.send(sampleRequest(), { signal: stop.signal, onStart: () => stop.abort() });
  expect(attempt).toMatchObject({ fault: { kind: "aborted", billable: true } });
  expect(await fault({}, stop.signal)).toMatchObject({ kind: "aborted", billable: false });
  expect(server.requests).toHaveLength(1);
});

it.each(["ECONNREFUSED", "ENOTFOUND", "UND_ERR_CONNECT_TIMEOUT"])("bills nothing for %s", async (code) => {
  const cause = Object.assign(new Error(code.endsWith("TIMEOUT") ? "Connect Timeout Error" : code), { code });
  const options = { maxRetries: 0, fetch: () => Promise.reject(new TypeError("fetch failed", { cause })) };
  const secrets = knownSecrets();
  const env = { ANTHROPIC_API_KEY: KEY };
  const model = modelOver(
    await connectDirect({ settings: settingsSchema.parse({}), env, secrets, options }),
    secrets,
    1000,
  );
  const { fault } = await model.send(sampleRequest(), { signal: new AbortController().signal, onStart() {} });
  expect(fault).toMatchObject({ kind: "transient", billable: false });
  expect(fault.message).toMatch(/^Can't reach api.anthropic.com .*HTTPS_PROXY/);
});

it("shortens a gateway's error page, and redacts the key in it", async () => {
  const { fault } = await gateway((_, response) => response.writeHead(502).end(`Bad ${KEY}\n${"<p> x ".repeat(999)}`));
  const { message } = await fault();
  expect(message).toContain("Bad [REDACTED] <p>");
  expect(message.length).toBeLessThan(400);
});

it.each([
  ["text/html", /answered with HTML.*`base-url`/, false],
  ["application/json", /answered with JSON.*passes streams through/, true],
])("takes %s in place of a stream for a wrong set-up", async (type, said, billable) => {
  const { fault } = await gateway((_, response) => response.writeHead(200, { "content-type": type }).end("{}"));
  expect(await fault()).toMatchObject({ kind: "setup", billable, message: expect.stringMatching(said) });
});

it("follows no redirect", async () => {
  const elsewhere = await forTest(startMessagesServer());
  const location = `${elsewhere.url}/v1/messages`;
  const { fault } = await gateway((_, response) => response.writeHead(307, { location }).end());
  expect(await fault()).toMatchObject({ kind: "setup", message: expect.stringContaining("redirect (307)") });
  expect(elsewhere.requests).toEqual([]);
});
