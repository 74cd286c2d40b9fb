import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { listen, sendJson, textOf } from "./loopback.js";
import { relay } from "./messages-relay.js";
import type { Script } from "./messages-script.js";
import { startMessagesServer } from "./messages-server.js";
import type { WireMessage } from "./messages-wire.js";
import { asMessages, type OpenAiBody, type OpenAiItem, openAiObjection, reasons } from "./openai-rules.js";

export interface OpenAiOptions {
  script?: Script;
  /** Azure's paths, and its `api-key` header. */
  azure?: boolean;
  /** `early` and `stall` strike once the content is whole. `half` cuts the arguments and still says that it finished. */
  ending?: "early" | "stall" | "half" | "open" | "json" | "no-usage" | "no-blank";
}

interface Rendered {
  /** All but the last of these come before the stop reason. */
  events: object[];
  after: object[];
  whole: object;
}

const KEY = "loopback-openai-key-7c2d91";
const MODELS = ["gpt-5.6-sol", "gpt-5.2", "gpt-4o", "team-reviewer", "llama-4"];
const CACHED = 64;

/** OpenAI's two APIs, as strict as they are, in front of a Messages server whose script answers. */
export async function startOpenAi(options: OpenAiOptions = {}) {
  const messages = await startMessagesServer({ script: options.script, models: MODELS, anyClient: true });
  const requests: { url: string; headers: IncomingHttpHeaders; body: OpenAiBody }[] = [];
  const refusals: string[] = [];
  const issued: OpenAiItem[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { headers, url = "" } = incoming;
    const fail = (status: number, message: string, code?: string): void => {
      refusals.push(message);
      sendJson(
        response,
        status,
        { error: { message, type: "invalid_request_error", param: null, code } },
        { "retry-after": "0" },
      );
    };
    const root = options.azure ? String.raw`/openai/(?:v1|deployments/[\w-]+(?=.*\?api-version=))` : "/v1";
    const route = new RegExp(String.raw`^${root}/(responses|chat)(?:/completions)?(?:\?|$)`).exec(url)?.[1];
    if (!route) return fail(404, "Invalid URL");
    const body: OpenAiBody = JSON.parse(await textOf(incoming));
    requests.push({ url, headers, body });
    const given = headers.authorization?.replace(/^Bearer /, "") ?? (options.azure ? headers["api-key"] : undefined);
    if (given !== KEY) return fail(401, `Incorrect API key provided: ${given}`, "invalid_api_key");
    const objection = openAiObjection(body, route === "chat" ? "chat" : "responses", issued);
    if (objection) return fail(400, objection);

    const answer = await relay(messages, incoming, asMessages(body));
    const message = (await answer.json()) as WireMessage & {
      error: { message: string; details?: { error_code: string } };
    };
    if (!answer.ok) return fail(answer.status, message.error.message, message.error.details?.error_code);
    const { events, after, whole } = (route === "chat" ? asChat : asResponse)(message, body, options, issued);
    if (options.ending === "json") return sendJson(response, 200, whole);
    const isCut = options.ending === "early" || options.ending === "stall";
    response.writeHead(200, { "content-type": "text/event-stream" });
    const sent = (isCut ? events.slice(0, -1) : [...events, ...after]).map(
      (event) => `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
    );
    if (options.ending === "no-blank") return void response.end(sent.join("").trimEnd());
    for (const event of sent) response.write(event);
    if (route === "chat" && options.ending !== "stall") response.write("data: [DONE]\n\n");
    if (options.ending !== "stall" && options.ending !== "open") response.end();
  }

  const { url, close } = await listen(
    createServer((incoming, response) => void serve(incoming, response).catch(() => response.destroy())),
  );
  return {
    ...{ url, key: KEY, messages, requests, refusals },
    close: async () => void (await Promise.all([close(), messages.close()])),
  };
}

function partsOf({ content, usage }: WireMessage, { ending }: OpenAiOptions) {
  const counts: Record<string, number> = usage;
  const calls = content
    .filter(({ type }) => type === "tool_use")
    .map(({ id = "", name = "", input }) => {
      const json = JSON.stringify(input);
      return { id, name, arguments: ending === "half" ? json.slice(0, -2) : json };
    });
  const text = content.find(({ type }) => type === "text")?.text;
  return { calls, text, input: (counts.input_tokens ?? 0) + CACHED, output: usage.output_tokens };
}

function asChat(message: WireMessage, body: OpenAiBody, options: OpenAiOptions, issued: OpenAiItem[]): Rendered {
  const { calls, text, input, output } = partsOf(message, options);
  const reasons: Record<string, string> = { tool_use: "tool_calls", max_tokens: "length", refusal: "content_filter" };
  const finish_reason = reasons[message.stop_reason] ?? "stop";
  const tool_calls = calls.map(({ id, ...call }) => ({ id, type: "function", function: call }));
  const turn = {
    role: "assistant",
    content: text ?? null,
    reasoning_content: "Reading.",
    ...(calls.length > 0 && { tool_calls }),
  };
  issued.push(turn);
  const usage = {
    ...{ prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    prompt_tokens_details: { cached_tokens: CACHED },
  };
  const deltas = [
    { role: "assistant", reasoning_content: "Reading." },
    { content: text },
    ...calls.flatMap(({ id, name, arguments: json }, index) => [
      { tool_calls: [{ index, id, type: "function", function: { name, arguments: json.slice(0, 5) } }] },
      { tool_calls: [{ index, function: { arguments: json.slice(5) } }] },
    ]),
  ];
  return {
    events: [
      // Azure opens with its filter's verdict on the prompt, and no choice.
      { choices: [], prompt_filter_results: [] },
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
      { choices: [{ index: 0, delta: {}, finish_reason }] },
    ],
    after: body.stream_options?.include_usage && options.ending !== "no-usage" ? [{ choices: [], usage }] : [],
    whole: { choices: [{ index: 0, message: turn, finish_reason }], usage },
  };
}

function asResponse(message: WireMessage, body: OpenAiBody, options: OpenAiOptions, issued: OpenAiItem[]): Rendered {
  const { calls, text, input, output } = partsOf(message, options);
  const sealed = body.include?.includes("reasoning.encrypted_content") && { encrypted_content: `sealed-${message.id}` };
  const part = message.stop_reason === "refusal" ? { type: "refusal", refusal: text } : { type: "output_text", text };
  const items = [
    ...(reasons(body.model) ? [{ type: "reasoning", id: `rs_${message.id}`, summary: [], ...sealed }] : []),
    ...(text ? [{ type: "message", id: message.id, role: "assistant", status: "completed", content: [part] }] : []),
    ...calls.map(({ id, ...call }) => ({ type: "function_call", id: `fc_${id}`, call_id: id, ...call })),
  ];
  issued.push(...items);
  const isCut = message.stop_reason === "max_tokens";
  const usage = { input_tokens: input, output_tokens: output, input_tokens_details: { cached_tokens: CACHED } };
  const whole = {
    status: isCut ? "incomplete" : "completed",
    incomplete_details: isCut ? { reason: "max_output_tokens" } : null,
    error: null,
    output: items,
    usage: options.ending === "no-usage" ? null : usage,
  };
  return {
    events: [
      { type: "response.created", response: { status: "in_progress", output: [] } },
      ...items.map((item, output_index) => ({ type: "response.output_item.done", output_index, item })),
      { type: `response.${whole.status}`, response: whole },
    ],
    after: [],
    whole,
  };
}
