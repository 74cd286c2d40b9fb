import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { forTest } from "./messages-client.js";
import { callTool, say } from "./messages-script.js";
import { startMessagesServer } from "./messages-server.js";
import { createPromptCache, prefixesOf } from "./prompt-cache.js";

const text = (words: string, cached = false) => ({
  type: "text",
  text: words,
  ...(cached && { cache_control: { type: "ephemeral" } }),
});
const user = (...content: object[]) => ({ role: "user", content });
const bodyOf = (fields = {}) => ({
  model: "claude-opus-5-5",
  max_tokens: 100,
  stream: true,
  messages: [user(text("Hello."))],
  ...fields,
});
const strictTool = (schema: object) => ({
  tools: [{ name: "t", strict: true, input_schema: { type: "object", ...schema } }],
});

describe("the server", async () => {
  const server = await startMessagesServer();
  afterAll(server.close);
  beforeEach(() => server.reset({ "": say("Hello.") }));
  const post = (fields = {}) =>
    fetch(`${server.url}/v1/messages`, {
      method: "POST",
      headers: { "x-api-key": server.key, "anthropic-version": "2023-06-01", "x-review-loop-step": "brief" },
      body: JSON.stringify(bodyOf(fields)),
    });

  it("answers a plain request", async () => {
    expect(await (await post()).text()).toContain("message_stop");
  });

  it.each([
    ["temperature", { temperature: 0 }],
    ["forced tool", { tool_choice: { type: "any" } }],
    ["budget", { thinking: { type: "enabled", budget_tokens: 1024 } }],
    ["prefill", { messages: [user(text("Hi.")), { role: "assistant", content: "{" }] }],
    ["streamed", { stream: false }],
    ["maximum of 4", { messages: [user(...Array(5).fill(text("Hi.", true)))] }],
    ["additionalProperties", strictTool({})],
    ["minimum", strictTool({ additionalProperties: false, properties: { n: { type: "number", minimum: 1 } } })],
    ["recursion", strictTool({ additionalProperties: false, properties: { n: { $ref: "#" } } })],
    ["unexpected tool_use_id", { messages: [user({ type: "tool_result", tool_use_id: "x", content: "y" })] }],
    ["thinking block", { messages: [user(text("Hi.")), { role: "assistant", content: "Yes?" }, user(text("Go."))] }],
  ])("refuses a request that breaks a rule: %s", async (reason, fields) => {
    expect((await post(fields)).status).toBe(400);
    expect(server.refusals).toEqual([expect.stringContaining(reason)]);
  });

  it("serves another tool that names no step and doesn't stream", async () => {
    const script = { "": callTool("task_done", { state: "DONE" }) };
    const { url, key } = await forTest(startMessagesServer({ anyClient: true, script }));
    const body = JSON.stringify(bodyOf({ stream: false, temperature: 0 }));
    const response = await fetch(`${url}/v1/messages`, { method: "POST", headers: { "x-api-key": key }, body });
    expect(await response.json()).toMatchObject({ stop_reason: "tool_use", content: [{ name: "task_done" }] });
  });
});

describe("the prompt cache", () => {
  const LONG = "x".repeat(8000);
  const request = (blocks: object[], fields = {}) => prefixesOf(bodyOf({ messages: [user(...blocks)], ...fields }));
  const first = request([text(LONG, true), text("One?")]);

  it("can be read from when the first response begins until five idle minutes have passed", () => {
    let now = 0;
    const cache = createPromptCache(1024, () => now);
    const readAt = (minutes: number) => {
      now = minutes * 60_000;
      return cache.look(request([text(LONG, true), text("Two?")])).usage.cache_read_input_tokens;
    };
    const { usage, begin } = cache.look(first);
    expect(usage).toEqual({ input_tokens: 1, cache_creation_input_tokens: 2000, cache_read_input_tokens: 0 });
    expect(readAt(0)).toBe(0);
    begin();
    expect([0, 4, 8, 13].map(readAt)).toEqual([2000, 2000, 2000, 0]);
  });

  it.each([
    ["19 more blocks", request([text(LONG), ...Array(18).fill(text("More.")), text("Last.", true)]), 2000],
    ["20 more blocks", request([text(LONG), ...Array(19).fill(text("More.")), text("Last.", true)]), 0],
    ["another model", request([text(LONG, true)], { model: "claude-sonnet-5-5" }), 0],
    ["another tool", request([text(LONG, true)], { tools: [{ name: "t" }] }), 0],
    ["no breakpoint", request([text(LONG)]), 0],
  ])("is asked with %s", (_, next, read) => {
    const cache = createPromptCache();
    cache.look(first).begin();
    expect(cache.look(next).usage.cache_read_input_tokens).toBe(read);
  });

  it("keeps no short prefix", () => {
    expect(createPromptCache(4096).look(first).usage).toMatchObject({ cache_creation_input_tokens: 0 });
  });
});
