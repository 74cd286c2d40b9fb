import { describe, expect, it } from "vitest";
import { endpointOf } from "../../../src/adapters/openai/endpoint.js";
import { NO_TOKENS } from "../../../src/core/model.js";
import { settingsSchema } from "../../../src/core/settings.js";
import { connect, forTest, sampleRequest } from "../../support/messages-client.js";
import { callTool, findings, say } from "../../support/messages-script.js";
import { type OpenAiOptions, startOpenAi } from "../../support/openai-server.js";
import { knownSecrets } from "../../support/reviews.js";

const provider = "openai";
const PATIENT = { responseMs: 60_000, idleMs: 60_000 };

async function start(path: string, options: OpenAiOptions = {}, { patience = PATIENT, env = {} } = {}) {
  const server = await forTest(startOpenAi(options));
  const client = await connect(
    { OPENAI_API_KEY: server.key, ...env },
    { provider, "base-url": server.url + path },
    patience,
  );
  return { server, ...client };
}

describe.each([
  ["Responses", "/v1/responses", "gpt-5.6-sol"],
  ["Chat Completions", "/v1", "llama-4"],
])("%s", (_, path, model) => {
  it("carries a tool loop, with the effort, the limit and the step, and counts cached input once", async () => {
    const reads = { calls: ["ü.ts", "b.ts"].map((path) => ({ name: "read_file", input: { path } })) };
    const script = { "lane:": [{ ...reads, usage: { input_tokens: 900, output_tokens: 70 } }, findings()] };
    const { server, reply } = await start(path, { script });
    const { content, calls, tokens } = await reply({ model, effort: "high", part: 2 });
    expect(calls).toMatchObject(reads.calls);
    expect(tokens).toEqual({ inputTokens: 900, cacheReadTokens: 64, cacheWriteTokens: 0, outputTokens: 70 });
    expect(server.messages.requests[0]).toMatchObject({ step: "lane:security", part: 2, body: { max_tokens: 32_000 } });
    expect(JSON.stringify(server.requests[0].body)).toMatch(/effort":"high"/);

    const blocks = calls.map(({ id }) => ({ type: "tool-answer", callId: id, text: "Text.", isError: false }));
    const turns = [...sampleRequest().turns, { role: "assistant", content }, { role: "user", blocks }];
    expect(await reply({ model, turns, part: 2 })).toMatchObject({
      stop: "finished",
      calls: [{ input: { findings: [] } }],
    });
    expect(server.refusals).toEqual([]);
  });

  it.each([
    ["reaches its limit", { ...findings(), stop: "max_tokens" }, undefined, "cut-off"],
    ["claims to be finished half way", findings(), "half", "malformed"],
    ["is refused", { ...say("No."), stop: "refusal" }, undefined, "refused"],
    ["is empty", {}, undefined, "malformed"],
  ])("gives no call from an answer that %s", async (_, answer, ending, stop) => {
    const { reply } = await start(path, { script: { "": answer }, ending });
    expect(await reply({ model })).toMatchObject({ stop, calls: [] });
  });

  it.each(["early", "stall"])("takes a stream that ends in %s for a billable fault", async (ending) => {
    const { fault, server } = await start(path, { ending }, { patience: { ...PATIENT, idleMs: 50 } });
    expect(await fault({ model })).toMatchObject({ kind: "transient", billable: true, writingStopped: undefined });
    expect(server.requests).toHaveLength(1);
  });

  it.each(["open", "json", "no-usage", "no-blank"])("takes a whole answer that comes as %s", async (ending) => {
    const { stop, calls, tokens } = await (await start(path, { ending })).reply({ model });
    expect({ stop, calls }).toMatchObject({ stop: "finished", calls: [{ input: { findings: [] } }] });
    expect(tokens === NO_TOKENS).toBe(ending === "no-usage");
  });

  it("asks a smaller model for less, and remembers that", async () => {
    const { reply, server } = await start(path);
    await reply({ model: "gpt-4o" });
    const refused = server.refusals.length;
    await reply({ model: "gpt-4o" });
    expect(server.refusals).toHaveLength(refused);
    expect(server.messages.requests.map(({ body }) => body.max_tokens)).toEqual([16_384, 16_384]);
  });
});

it.each([
  [429, "You exceeded your current quota", "insufficient_quota", "setup"],
  [429, "Rate limit reached", "rate_limit_exceeded", "throttled"],
  [429, "Request too large for gpt-5.2 on tokens per min", "rate_limit_exceeded", "overflow"],
  [400, "Your input exceeds the context window of this model", "context_length_exceeded", "overflow"],
  [400, "The prompt triggered the content management policy", "content_filter", "refused"],
  [404, "The model does not exist", "model_not_found", "setup"],
  [503, "Try again", undefined, "transient"],
])("reads %i %s, in one request and for no charge", async (status, message, code, kind) => {
  const { fault, server } = await start("/v1", { script: { "": { error: { status, message, code } } } });
  expect(await fault({ model: "gpt-5.2" })).toMatchObject({ kind, billable: false, retryAfterMs: 0 });
  expect(server.requests).toHaveLength(1);
});

it.each([
  ["team-reviewer", "/v1/chat/completions", "max_completion_tokens"],
  ["gpt-5.6-sol", "/v1/responses", "max_output_tokens"],
])("follows a gateway that wants %s asked in another way", async (model, url, limit) => {
  const { reply, server } = await start("/v1", { script: { "": callTool("read_file", {}) } });
  await reply({ model });
  expect(server.requests).toMatchObject([{ url: "/v1/chat/completions" }, { url, body: { [limit]: 32_000 } }]);
});

it("never repeats a wrong key, and sends none of Anthropic's", async () => {
  const env = {
    OPENAI_API_KEY: "not-the-openai-key",
    OPENAI_PROJECT_ID: "proj_1",
    ANTHROPIC_API_KEY: "first-party-key",
  };
  const { fault, server } = await start("/v1", {}, { env });
  expect((await fault({ model: "gpt-5.2" })).message).toMatch(/provided: \[REDACTED\].*Check OPENAI_API_KEY/);
  expect(server.requests[0].headers["openai-project"]).toBe("proj_1");
  expect(JSON.stringify(server.requests)).not.toMatch(/first-party|unsent/);
});

it.each([
  ["AZURE_OPENAI_API_KEY", "/", "/openai/v1/responses"],
  ["AZURE_OPENAI_AD_TOKEN", "/openai/v1/", "/openai/v1/responses"],
  [
    "AZURE_OPENAI_API_KEY",
    "/openai/deployments/d?api-version=1",
    "/openai/deployments/d/chat/completions?api-version=1",
  ],
])("reaches Azure with %s at %s", async (variable, path, url) => {
  const server = await forTest(startOpenAi({ azure: true }));
  const env = { AZURE_OPENAI_ENDPOINT: server.url + path, [variable]: server.key, OPENAI_API_KEY: "another-key" };
  const { reply, secrets } = await connect(env, { provider });
  await reply({ model: "gpt-5.2" });
  expect(server.requests).toMatchObject([{ url }]);
  expect(secrets.redact(server.key)).toBe("[REDACTED]");
});

it.each([
  [undefined, "https://api.openai.com/v1", "responses"],
  ["https://eu.api.openai.com", "https://eu.api.openai.com/v1", "responses"],
  ["https://team.openai.azure.com/", "https://team.openai.azure.com/openai/v1", "responses"],
  ["https://team.openai.azure.com/openai/v1/chat/completions", "https://team.openai.azure.com/openai/v1", "chat"],
  ["https://llm.example.com/openai/v1/", "https://llm.example.com/openai/v1", "chat"],
])("reads the address %s", (address, baseURL, api) => {
  const settings = settingsSchema.parse({ "base-url": address });
  expect(endpointOf({ settings, env: { OPENAI_API_KEY: "any" }, secrets: knownSecrets() })).toMatchObject({
    baseURL,
    api,
  });
});

it("needs a key for OpenAI, where Azure's won't do, but none for a team's own server", async () => {
  await expect(connect({ AZURE_OPENAI_API_KEY: "any" }, { provider })).rejects.toThrow(
    "No API key: set OPENAI_API_KEY",
  );
  const { fault, server } = await start("/v1", {}, { env: { OPENAI_API_KEY: "" } });
  expect((await fault({ model: "llama-4" })).message).toContain("Set OPENAI_API_KEY");
  expect(server.requests[0].headers.authorization).toBeUndefined();
});
