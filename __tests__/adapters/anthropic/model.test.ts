import { describe, expect, it } from "vitest";
import { commandEnvironment } from "../../../src/adapters/workspace/command.js";
import { UserError } from "../../../src/core/errors.js";
import { connect, forTest, sampleRequest } from "../../support/messages-client.js";
import { callTool, findings, say } from "../../support/messages-script.js";
import { startMessagesServer } from "../../support/messages-server.js";

async function start(script = {}) {
  const server = await forTest(startMessagesServer({ script }));
  return { server, ...(await connect(server.env)) };
}

describe("a request", () => {
  it("is streamed, names its step and part, and holds nothing optional", async () => {
    const { server, reply } = await start();
    await reply({ part: 2 });
    expect(server.requests[0]).toMatchObject({ step: "lane:security", part: 2, body: { stream: true } });
    expect(Object.keys(server.requests[0].body).sort().join()).toBe(
      "max_tokens,messages,model,stream,system,thinking,tools",
    );
  });

  it("carries the effort", async () => {
    const { server, reply } = await start();
    await reply({ effort: "low" });
    expect(server.requests[0].body.output_config).toEqual({ effort: "low" });
  });

  it("asks for summarised thinking, so that a long think is not taken for a stall", async () => {
    const server = await forTest(startMessagesServer({ script: { "": { ...findings(), thinkMs: 700 } } }));
    const { reply, fault } = await connect(server.env, {}, { responseMs: 60_000, idleMs: 500 });
    const [thinking, silent] = await Promise.all([reply(), fault({ model: "claude-haiku-4-5" })]);
    expect([thinking.stop, silent.kind]).toEqual(["finished", "transient"]);
  });

  it("leaves out what an old model under another name refuses, and remembers that", async () => {
    const server = await forTest(startMessagesServer({ models: ["team-haiku-4-5"] }));
    const { reply } = await connect(server.env);
    for (const _ of [1, 2]) await reply({ model: "team-haiku-4-5", maxTokens: 128_000 });
    expect(server.requests.map(({ status, body }) => [status, body.max_tokens, "thinking" in body])).toEqual([
      [400, 128_000, true],
      [400, 128_000, false],
      [200, 64_000, false],
      [200, 64_000, false],
    ]);
  });

  it("survives half an emoji, a blank block and a lane named in another script", async () => {
    const { server, reply } = await start();
    const blocks = ["cut 😀".slice(0, -1), " "].map((text) => ({ type: "text", text }));
    await reply({ step: { kind: "lane", lane: "安全" }, turns: [{ role: "user", blocks }] });
    expect(server.requests[0]).toMatchObject({ step: "lane:%E5%AE%89%E5%85%A8", question: "cut \uFFFD" });
  });

  it("never has more than four cache breakpoints", async () => {
    const { server, reply } = await start();
    for (const count of [3, 4]) {
      const blocks = Array.from({ length: count }, (_, at) => ({ type: "text", text: `Block ${at}.`, cache: true }));
      await reply({ turns: [{ role: "user", blocks }] });
    }
    expect(server.requests.map(({ body }) => JSON.stringify(body).match(/cache_control/g).length)).toEqual([4, 4]);
  });

  it("gives the model's turn back unchanged, with the tool's result", async () => {
    const { server, reply } = await start({ "lane:": [callTool("read_file", { path: "ü.ts" }), findings()] });
    const { content, calls } = await reply();
    expect(calls).toMatchObject([{ name: "read_file", input: { path: "ü.ts" } }]);
    const result = { type: "tool-answer", callId: calls[0].id, text: "No such file.", isError: true };
    await reply({
      turns: [...sampleRequest().turns, { role: "assistant", content }, { role: "user", blocks: [result] }],
    });
    expect(server.requests[1].results).toEqual([{ text: "No such file.", isError: true }]);
  });
});

describe("a reply", () => {
  it("counts each kind of token", async () => {
    const usage = {
      input_tokens: 1,
      cache_creation_input_tokens: 20,
      cache_read_input_tokens: 300,
      output_tokens: 4000,
    };
    const { reply } = await start({ "lane:": { ...findings(), usage } });
    const { tokens } = await reply();
    expect(tokens).toEqual({ inputTokens: 1, cacheWriteTokens: 20, cacheReadTokens: 300, outputTokens: 4000 });
  });

  it("announces its start before its end", async () => {
    let onStart: () => void;
    const until = new Promise<void>((resolve) => {
      onStart = resolve;
    });
    const { model } = await start({ "lane:": { ...findings(), until } });
    expect(await model.send(sampleRequest(), { signal: new AbortController().signal, onStart })).toMatchObject({
      ok: true,
    });
  });

  it("never repairs a cut-off tool input into an answer", async () => {
    const cut = { ...findings({ title: "One" }, { title: "Two" }), cutJson: true };
    const { reply, fault } = await start({ "lane:": [{ ...cut, stop: "max_tokens" }, cut] });
    expect(await reply()).toMatchObject({ stop: "cut-off", calls: [] });
    expect(await fault()).toMatchObject({ kind: "transient", billable: true });
  });

  it.each(["open", "no-stop", "no-stop-open", "no-stop-reset", "no-stop-no-blank", "json"])(
    "stands when a gateway ends it as %s, unless it was cut off",
    async (ending) => {
      const cut = { ...findings({ title: "One" }), ending, stop: "max_tokens" };
      const { reply } = await start({ "lane:": { ...findings(), ending, usage: { output_tokens: 77 } }, brief: cut });
      expect(await Promise.all([reply(), reply({ step: { kind: "brief" } })])).toMatchObject([
        { stop: "finished", calls: [{ input: { findings: [] } }], tokens: { outputTokens: 77 } },
        { stop: "cut-off" },
      ]);
    },
  );

  it("reads the stop reasons that a translating gateway lets through", async () => {
    const stops = ["tool_calls", "length", "content_filter", "eos"];
    const { reply } = await start({ "lane:": stops.map((stop) => ({ ...findings(), stop })) });
    for (const stop of ["finished", "cut-off", "refused", "unknown"]) expect((await reply()).stop).toBe(stop);
  });

  it("says why the model refused", async () => {
    const { reply } = await start({ "lane:": { ...say("No."), stop: "refusal", stopDetails: { category: "cyber" } } });
    expect(await reply()).toMatchObject({ stop: "refused", stopDetail: "cyber" });
  });
});

describe("a credential", () => {
  it.each(["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"])("in %s is sent with its workspace", async (variable) => {
    const server = await forTest(startMessagesServer({ workspace: "wrkspc_01" }));
    const env = { ANTHROPIC_BASE_URL: server.url, [variable]: `${server.key}\n` };
    const { reply, secrets } = await connect({ ...env, ANTHROPIC_WORKSPACE_ID: "wrkspc_01" });
    await reply();
    expect(secrets.redact(server.key)).toBe("[REDACTED]");
    await (
      await connect({ ...env, ANTHROPIC_WORKSPACE_ID: "other" }, { headers: { "Anthropic-Workspace-Id": "wrkspc_01" } })
    ).reply();

    for (const ANTHROPIC_WORKSPACE_ID of ["", "wrkspc_02"]) {
      const fault = await (await connect({ ...env, ANTHROPIC_WORKSPACE_ID })).fault();
      expect(fault).toMatchObject({ kind: "setup", message: expect.stringContaining("Set ANTHROPIC_WORKSPACE_ID") });
    }
  });

  it("is secret, and kept from a project's commands, even when another is used", async () => {
    const names =
      "ANTHROPIC_AUTH_TOKEN ANTHROPIC_IDENTITY_TOKEN ANTHROPIC_FOUNDRY_API_KEY OPENAI_API_KEY AZURE_OPENAI_AD_TOKEN";
    const env = Object.fromEntries(names.split(" ").map((name, index) => [name, `a-made-up-credential-${index}`]));
    const { secrets } = await connect({ ...env, ANTHROPIC_API_KEY: "any", AZURE_OPENAI_API_KEY: "test-key" });
    const copies = Object.fromEntries(Object.values(env).map((value, index) => [`COPY_${index}`, `x ${value}`]));
    const seen = commandEnvironment({ ...env, ...copies, FIXTURE: "test-key" }, secrets);
    expect(JSON.stringify(seen)).not.toContain("made-up");
    expect(seen.FIXTURE).toBe("test-key");
  });
});

describe("a gateway", () => {
  it.each(["/", "/v1", "/v1/messages/"])("is reached at a base-url that ends in %s", async (ending) => {
    const server = await forTest(startMessagesServer());
    const { reply } = await connect({}, { "base-url": server.url + ending, "anthropic-api-key": server.key });
    await reply();
    expect(server.requests[0].url).toBe("/v1/messages");
  });

  it.each([
    ["Authorization", "ApiKey gateway-pass-71"],
    ["Cookie", "theme=midnight; session=gateway-pass-71"],
  ])("has the secret part of %s: %s redacted", async (name, value) => {
    const { secrets } = await connect({ ANTHROPIC_API_KEY: "any" }, { headers: { [name]: value } });
    expect(secrets.redact("midnight gateway-pass-71")).toBe("midnight [REDACTED]");
  });

  it("gets the extra headers, of which only credentials are redacted", async () => {
    const server = await forTest(startMessagesServer());
    const headers = { "X-Team": "payments-platform", "X-Gateway-Auth": "Bearer gateway-pass-71" };
    const { reply, secrets } = await connect(server.env, { headers });
    await reply();
    expect(server.requests[0].headers).toMatchObject({
      "x-team": "payments-platform",
      "x-gateway-auth": "Bearer gateway-pass-71",
    });
    expect(secrets.redact(`payments-platform gateway-pass-71 ${server.key}`)).toBe(
      "payments-platform [REDACTED] [REDACTED]",
    );
  });

  it.each([
    ["X-Api-Key", "", false],
    ["Authorization", "Bearer ", true],
  ])("needs no key beside its own %s", async (name, scheme, authorised) => {
    const server = await forTest(startMessagesServer());
    const { reply } = await connect({}, { "base-url": server.url, headers: { [name]: scheme + server.key } });
    await reply();
    expect("authorization" in server.requests[0].headers).toBe(authorised);
  });

  it.each([
    ["gateway.invalid", "must be an address"],
    ["https://user:hidden@gateway.invalid", "can't hold a login"],
  ])("at %s is refused without repeating the address", async (address, reason) => {
    const error = await connect({ ANTHROPIC_API_KEY: "any", ANTHROPIC_BASE_URL: address }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toContain(`ANTHROPIC_BASE_URL ${reason}`);
    expect(error.message).not.toContain("gateway.invalid");
  });
});

it.each([
  [{}, {}, "No API key"],
  [{ ANTHROPIC_API_KEY: " " }, { "base-url": "http://127.0.0.1", headers: { "X-Team": "payments" } }, "No API key"],
  [{}, { provider: "bedrock" }, "No region for Bedrock: set AWS_REGION"],
  [{}, { provider: "vertex" }, "No region for Vertex AI: set CLOUD_ML_REGION"],
  [{ CLOUD_ML_REGION: "global" }, { provider: "vertex" }, "No project for Vertex AI"],
])("is unavailable with %o and %o", async (env, settings, reason) => {
  await expect(connect(env, settings)).rejects.toThrow(`Unavailable: ${reason}`);
});
