import type { IncomingHttpHeaders } from "node:http";
import type { WireBody } from "./messages-wire.js";
import type { InputUsage } from "./prompt-cache.js";

export interface ScriptedClaim {
  title: string;
  path: string;
  line: number;
  priority: string;
  evidence: unknown;
}

export interface Recorded {
  /** Empty when the client sent no step header. */
  step: string;
  part?: number;
  /** How many requests this step (and part) has made before, retries included. */
  index: number;
  url: string;
  headers: IncomingHttpHeaders;
  body: WireBody;
  /** All that the model would read: system prompt, turns and tool results. */
  readonly text: string;
  /** The last text block of the first turn, which is the step's own question. */
  question: string;
  /** The tool results in the last turn. */
  results: { text: string; isError: boolean }[];
  /** The claim, among those that this server has submitted, that the question names. */
  readonly claim: ScriptedClaim | undefined;
  /** Set once the response has begun. */
  usage?: InputUsage & { output_tokens: number };
  status?: number;
}

/** One response. The functions below make the usual ones; spread them to combine: `{ ...submit(x), stop: "max_tokens" }`. */
export interface Answer {
  /** The input of the step's own result tool. */
  submit?: unknown;
  calls?: { name: string; input: unknown }[];
  text?: string;
  /** By default `tool_use` or `end_turn`, or `max_tokens` when the answer is longer than the request allows. */
  stop?: string;
  stopDetails?: unknown;
  /** The last tool input stops half way through its JSON. */
  cutJson?: boolean;
  usage?: Partial<InputUsage & { output_tokens: number }>;
  /** The whole reply's time. Its first event comes after a tenth of it. */
  delayMs?: number;
  /** The stream stays open after its first event until this settles. */
  until?: Promise<unknown>;
  error?: { status: number; message?: string; code?: string; headers?: Record<string, string> };
  /** How long the model thinks once its stream has begun. Only summarised thinking streams anything meanwhile. */
  thinkMs?: number;
  /** A turn that the API refuses to take back, with the blank block or without it. */
  blankBetweenThoughts?: boolean;
  /** How a gateway ends a whole answer: left open, with no `message_stop`, or as one JSON object. */
  ending?: "open" | "no-stop" | "no-stop-open" | "no-stop-reset" | "no-stop-no-blank" | "json";
  /** `reset` and `stall` come before any response; the others after the stream has begun. */
  fault?: "reset" | "stall" | "stream-reset" | "stream-stall" | "stream-error" | "stream-end" | "stream-half";
}

export type Responder = Answer | ((request: Recorded) => Answer | Promise<Answer>);

/**
 * Keys are step names or their beginnings (`verify:`, or `""` for every step), and the longest match wins.
 * A list answers each step's requests in turn, and its last entry repeats.
 */
export type Script = Record<string, Responder | Responder[]>;

export const submit = (input: unknown): Answer => ({ submit: input });
export const findings = (...claims: unknown[]): Answer => submit({ findings: claims });
export const callTool = (name: string, input: unknown): Answer => ({ calls: [{ name, input }] });
export const say = (text: string): Answer => ({ text });

/** Pass `retryAfter: 0` to be retried without a wait. */
export function httpError(status: number, options: { message?: string; retryAfter?: number } = {}): Answer {
  const headers = options.retryAfter === undefined ? undefined : { "retry-after": String(options.retryAfter) };
  return { error: { status, message: options.message, headers } };
}

/** A verifier's answer that keeps the claim's own priority and evidence, unless `fields` says otherwise. */
export function verdict(status: string, fields: object = {}): (request: Recorded) => Answer {
  return ({ claim }) =>
    submit({
      status,
      priority: claim?.priority ?? "P2",
      reason: `Followed the failure path and judged the claim ${status}.`,
      evidence: claim?.evidence ?? [],
      ...fields,
    });
}

/** Spread into a script to have every claim verified. */
export const verifyAll: Script = { "verify:": verdict("verified") };

const CLEAN: Script = {
  brief: submit({ intent: "Make the change that the diff shows." }),
  "lane:": findings(),
  adversary: findings(),
};

const RESULT_TOOLS: Record<string, string> = {
  brief: "submit_brief",
  "lane:": "submit_findings",
  adversary: "submit_challenge",
  "verify:": "submit_verdict",
  "ask:": "submit_verdict",
  "reproduce:test:": "submit_edits",
  "reproduce:confirm:": "submit_verdict",
  "fix:plan:": "submit_plan",
  "fix:": "submit_edits",
  "fix:confirm:": "submit_verdict",
};

function match<T>(table: Record<string, T>, step: string): T | undefined {
  const keys = Object.keys(table).filter((key) => step.startsWith(key));
  const [longest] = keys.sort((a, b) => b.length - a.length);
  return longest === undefined ? undefined : table[longest];
}

export function resultToolOf(step: string): string | undefined {
  return match(RESULT_TOOLS, step);
}

export async function answerFor(script: Script, request: Recorded): Promise<Answer | undefined> {
  const entry = match(script, request.step) ?? match(CLEAN, request.step);
  const responder = Array.isArray(entry) ? entry[Math.min(request.index, entry.length - 1)] : entry;
  return typeof responder === "function" ? responder(request) : responder;
}

/** Titles can repeat or contain each other, so the place decides among them, and then the length. */
export function claimNamedIn(question: string, claims: ScriptedClaim[]): ScriptedClaim | undefined {
  const has = (text: string): boolean =>
    question.includes(text) || question.includes(JSON.stringify(text).slice(1, -1));
  const fit = ({ path, line }: ScriptedClaim): number =>
    2 * Number(has(String(path))) + Number(new RegExp(`(?<!\\w)${Number(line)}\\b`).test(question));
  return claims
    .filter((claim) => typeof claim?.title === "string" && has(claim.title))
    .sort((a, b) => fit(b) - fit(a) || b.title.length - a.title.length)[0];
}
