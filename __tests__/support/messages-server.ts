import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { listen, sendJson, textOf } from "./loopback.js";
import { type Issued, objection, tampering } from "./messages-rules.js";
import {
  type Answer,
  answerFor,
  claimNamedIn,
  type Recorded,
  resultToolOf,
  type Script,
  type ScriptedClaim,
} from "./messages-script.js";
import {
  blocksOf,
  errorOf,
  eventsOf,
  serverSentEvent,
  type WireBlock,
  type WireBody,
  type WireMessage,
} from "./messages-wire.js";
import { createPromptCache, type Prefix, prefixesOf, readable, tokensIn } from "./prompt-cache.js";

export interface MessagesServerOptions {
  /** See messages-script.ts. Unscripted, the brief, the lanes and the adversary answer cleanly. */
  script?: Script;
  key?: string;
  /** Makes the key one that belongs to no workspace, so that each request must name this one. */
  workspace?: string;
  /** By default every id that starts like a current Claude model's. */
  models?: string[];
  /** Each reply's time. Its first event comes after a tenth of it. */
  delayMs?: number;
  contextTokens?: number;
  minCacheTokens?: number;
  bytesPerToken?: number;
  /** What times the replies and the cache, in place of real time. */
  clock?: { now(): number; sleep(ms: number): Promise<void> };
  /** For another tool: no step header or streaming is needed, no request rule applies, and replies hold no thinking. */
  anyClient?: boolean;
}

export interface MessagesServer {
  url: string;
  key: string;
  /** Points the command or the Action at this server. */
  env: { ANTHROPIC_API_KEY: string; ANTHROPIC_BASE_URL: string };
  requests: Recorded[];
  /** Each request that broke a rule or had no script, as `step: reason`. */
  refusals: string[];
  /** The requests of the steps that start with this. */
  requestsFor(step: string): Recorded[];
  /** Starts afresh with another script: no requests, and a cold cache. */
  reset(script?: Script): void;
  close(): Promise<void>;
}

/** A loopback Messages API that refuses what the real one refuses, and bills as it does. */
export async function startMessagesServer(options: MessagesServerOptions = {}): Promise<MessagesServer> {
  const key = options.key ?? "loopback-key-4f1c9a7e2b";
  const requests: Recorded[] = [];
  const refusals: string[] = [];
  const claims: ScriptedClaim[] = [];
  const counts = new Map<string, number>();
  const issued: Issued = new Map();
  const clock = options.clock ?? { now: Date.now, sleep: (ms: number) => sleep(ms, undefined, { ref: false }) };
  let script = options.script ?? {};
  let cache = createPromptCache(options.minCacheTokens, clock.now);
  let serial = 0;

  function record({ headers, url = "" }: IncomingMessage, body: WireBody): Recorded {
    const step = String(headers["x-review-loop-step"] ?? "");
    const part = headers["x-review-loop-part"] === undefined ? undefined : Number(headers["x-review-loop-part"]);
    const index = counts.get(`${step} ${part}`) ?? 0;
    counts.set(`${step} ${part}`, index + 1);
    const question = blocksOf(body.messages[0]?.content).findLast((block) => block.type === "text")?.text ?? "";
    const results = blocksOf(body.messages.at(-1)?.content)
      .filter((block) => block.type === "tool_result")
      .map((block) => ({ text: readable(block), isError: Boolean(block.is_error) }));
    const request: Recorded = {
      ...{ step, part, index, url, headers, body, question, results },
      get text() {
        return [body.system, ...body.messages.map(({ content }) => content)].flatMap(blocksOf).map(readable).join("\n");
      },
      get claim() {
        return claimNamedIn(question, claims);
      },
    };
    requests.push(request);
    return request;
  }

  function refusal({ headers, body, step }: Recorded, prefixes: Prefix[]): [number, string] | undefined {
    if (headers.authorization !== `Bearer ${key}` && headers["x-api-key"] !== key) return [401, "invalid API key"];
    const workspace = headers["anthropic-workspace-id"];
    if (workspace === "") return [400, "anthropic-workspace-id header must be a valid workspace ID."];
    if (options.workspace && !workspace)
      return [400, "anthropic-workspace-id is required with an identity-linked API key"];
    if (workspace && workspace !== options.workspace) return [404, `Workspace ${workspace} not found`];
    const known = options.models?.includes(body.model) ?? /^claude-(opus|sonnet|haiku|fable)-\d/.test(body.model);
    if (!known) return [404, `model: ${body.model}`];
    const [tokens, limit] = [prefixes.at(-1)?.tokens ?? 0, options.contextTokens ?? 1_000_000];
    if (tokens > limit) return [400, `prompt is too long: ${tokens} tokens > ${limit} maximum`];
    if (options.anyClient) return undefined;
    if (!headers["anthropic-version"]) return [400, "anthropic-version: header is required"];
    if (!step) return [400, "x-review-loop-step: header is required"];
    if (!body.stream) return [400, "stream: every request must be streamed"];
    const reason = objection(body, prefixes) ?? tampering(body, prefixes, issued);
    return reason ? [400, reason] : undefined;
  }

  function compose({ step, body }: Recorded, answer: Answer): WireBlock[] {
    const calls = [...(answer.calls ?? [])];
    if (answer.submit !== undefined) {
      const name = resultToolOf(step);
      if (!body.tools?.some((tool) => tool.name === name)) throw new Error(`the request offers no tool ${name}`);
      calls.push({ name: String(name), input: answer.submit });
    }
    const thinking = body.thinking?.display === "summarized" ? "Reading." : "";
    const thought = (): WireBlock => ({ type: "thinking", thinking, signature: `signature-${++serial}` });
    const content: WireBlock[] = [
      ...(options.anyClient ? [] : [thought()]),
      ...(answer.blankBetweenThoughts ? [{ type: "text", text: "" }, thought()] : []),
      ...(answer.text ? [{ type: "text", text: answer.text }] : []),
      // The round trip drops undefined fields, as the wire does.
      ...calls.map((call) => ({ type: "tool_use", id: `toolu_${++serial}`, ...JSON.parse(JSON.stringify(call)) })),
    ];
    claims.push(...content.flatMap(({ input }) => (input as { findings?: ScriptedClaim[] })?.findings ?? []));
    return content;
  }

  async function serve(request: Recorded, response: ServerResponse): Promise<void> {
    const { body } = request;
    const fail = (error: NonNullable<Answer["error"]>): void => {
      request.status = error.status;
      sendJson(response, error.status, errorOf(error.status, error.message, error.code), error.headers);
    };
    const prefixes = prefixesOf(body, options.bytesPerToken);
    const refused = refusal(request, prefixes);
    if (refused) {
      refusals.push(`${request.step}: ${refused[1]}`);
      return fail({ status: refused[0], message: refused[1] });
    }
    const lookup = cache.look(prefixes);
    const answer = await answerFor(script, request);
    if (!answer) throw new Error("no answer is scripted for this step");
    if (answer.fault === "stall") return;
    if (answer.fault === "reset") return void response.destroy();
    if (answer.error) return fail(answer.error);

    const content = compose(request, answer);
    const wanted = answer.usage?.output_tokens ?? tokensIn(content.map(readable).join(""), options.bytesPerToken);
    const usage = { ...lookup.usage, ...answer.usage, output_tokens: Math.min(wanted, body.max_tokens) };
    const natural = content.at(-1)?.type === "tool_use" ? "tool_use" : "end_turn";
    const message: WireMessage = {
      ...{ id: `msg_${++serial}`, type: "message", role: "assistant", model: body.model, content, usage },
      stop_reason: answer.stop ?? (wanted > body.max_tokens ? "max_tokens" : natural),
      stop_sequence: null,
      stop_details: answer.stopDetails ?? null,
    };
    if (content[0]?.signature) issued.set(content[0].signature, { content, after: prefixes.at(-1)?.hash });

    const delayMs = answer.delayMs ?? options.delayMs ?? 0;
    if (delayMs) await clock.sleep(delayMs / 10);
    lookup.begin();
    Object.assign(request, { status: 200, usage });
    const [first = "", ...rest] = eventsOf(message, Boolean(answer.cutJson)).map(serverSentEvent);
    const streams = body.stream && answer.ending !== "json";
    if (streams) {
      response.writeHead(200, { "content-type": "text/event-stream", "request-id": `req_${serial}` });
      await new Promise((flushed) => response.write(first, flushed));
    }
    if (delayMs) await clock.sleep(delayMs * 0.9);
    await answer.until;
    if (answer.thinkMs) await think(response, rest, answer.thinkMs, content[0]?.thinking !== "");
    if (streams) finishStream(response, rest, answer);
    else sendJson(response, 200, message);
  }

  const server = createServer(async (incoming, response) => {
    if (incoming.method !== "POST" || !/^\/v1\/messages(\?|$)/.test(incoming.url ?? "")) {
      return sendJson(response, 404, errorOf(404, "Not found"));
    }
    try {
      await serve(record(incoming, JSON.parse(await textOf(incoming))), response);
    } catch (error) {
      if (incoming.complete) refusals.push(`${incoming.headers["x-review-loop-step"]}: ${error}`);
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, errorOf(400, String(error)));
    }
  });
  const { url, close } = await listen(server);

  return {
    ...{ url, key, requests, refusals, close },
    env: { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: url },
    requestsFor: (step) => requests.filter((request) => request.step.startsWith(step)),
    reset(next = {}) {
      script = next;
      cache = createPromptCache(options.minCacheTokens, clock.now);
      counts.clear();
      for (const list of [requests, refusals, claims]) list.length = 0;
    },
  };
}

/** As on Bedrock, no ping comes meanwhile. Takes the events that it writes out of `events`. */
async function think(response: ServerResponse, events: string[], ms: number, summarised: boolean): Promise<void> {
  response.write(events.splice(0, 2).join(""));
  const pulse = { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "" } };
  const timer = setInterval(() => summarised && response.write(serverSentEvent(pulse)), 10);
  await sleep(ms);
  clearInterval(timer);
}

function finishStream(response: ServerResponse, events: string[], { fault, ending }: Answer): void {
  const unstopped = events.slice(0, -1).join("");
  if (ending === "open") return void response.write(events.join(""));
  if (ending === "no-stop") return void response.end(`${unstopped}data: [DONE]\n\n`);
  if (ending === "no-stop-no-blank") return void response.end(unstopped.trimEnd());
  if (ending === "no-stop-open") return void response.write(unstopped);
  if (ending === "no-stop-reset") return void response.write(unstopped, () => response.destroy());
  // A fault strikes once the content is whole, which is when a careless client would take it for an answer.
  const content = events.slice(0, -2).join("");
  if (fault === "stream-reset") response.write(content, () => response.destroy());
  else if (fault === "stream-stall") response.write(content);
  else if (fault === "stream-half") response.end(unstopped.trimEnd().slice(0, -1));
  else if (fault === "stream-error") response.end(content + serverSentEvent(errorOf(529, "Overloaded")));
  else response.end(fault === "stream-end" ? content : events.join(""));
}
