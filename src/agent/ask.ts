import * as z from "zod";
import type { Caller, CallOptions } from "../core/caller.js";
import type { Prompts } from "../core/engine.js";
import { messageOf } from "../core/errors.js";
import type { Block, Effort, ModelRequest, ToolCall, Turn } from "../core/model.js";
import type { Outcome } from "../core/outcome.js";
import { mask, type Secrets } from "../core/secrets.js";
import type { StepId } from "../core/step.js";
import { prompt } from "./prompts.js";
import { clip } from "./quoting.js";
import { cleaned, failed, failureOfStop, withoutNulls } from "./reply.js";
import { maxTokensFor } from "./token-bound.js";
import { inputOf, type ReadTool, type ResultTool, specOf } from "./tool.js";

/** What several steps share byte for byte, so that all but the first read it from the cache. */
export interface Prefix {
  system: string;
  /** At most three: each ends in a cache breakpoint, and the tool loop needs the fourth. */
  blocks: string[];
  tools: ReadTool[];
  results: ResultTool<unknown>[];
}

export interface Question<T> extends Pick<CallOptions, "purpose" | "rank"> {
  step: StepId;
  part?: number;
  model: string;
  effort?: Effort;
  prefix: Prefix;
  text: string;
  result: ResultTool<T>;
  /** What is wrong with a well-formed answer. It earns one turn to correct it; the next answer stands. */
  objection?: (answer: T) => Promise<string | undefined>;
  /** What the step has yet to be told. It is asked for after each turn of reading. */
  news?: () => string | undefined;
  /** Whether the step must conclude for lack of time. Once it says so, the step is told. */
  outOfTime?: () => boolean;
}

interface AskContext {
  caller: Caller;
  prompts: Prompts;
  secrets: Secrets;
}

/** After this many turns of reading, the tools answer only that it is time to conclude. */
const READING_TURNS = 20;
/** Unusable answers that a step may give before it fails. */
const MISSTEPS = 2;
/** The cache looks back 20 blocks for the last turn's entry, and each call adds two. */
const CALLS_A_TURN = 8;

/** Runs one step. It starts again once if the API won't take its own turn back, and once on the fallback model. */
export async function ask<T>(question: Question<T>, context: AskContext): Promise<Outcome<T>> {
  let { model, objection } = question;
  const objectOnce = async (answer: T): Promise<string | undefined> => {
    const complaint = objection?.(answer);
    objection = undefined;
    return complaint;
  };
  let restarted = false;
  for (;;) {
    const later: Turn[] = [];
    const outcome = await converse({ ...question, model, objection: objectOnce }, later, context);
    if (outcome.ok) return outcome;
    if (outcome.setback === "rejected" && later.length > 0 && !restarted) {
      restarted = true;
      continue;
    }
    const fallback = context.caller.fallBack({ step: question.step, model }, outcome);
    if (!fallback) return outcome;
    model = fallback;
  }
}

/** The model reads what it needs until it calls the step's result tool. `later` gathers the turns after the first. */
async function converse<T>(question: Question<T>, later: Turn[], context: AskContext): Promise<Outcome<T>> {
  const { prefix, result } = question;
  const say = (name: string, values: Record<string, string> = {}): string =>
    prompt(context.prompts, `replies#${name}`, { tool: result.name, ...values });
  const options = {
    cached: [prefix.system, ...prefix.blocks],
    purpose: question.purpose,
    rank: question.rank,
  };
  let missteps = 0;
  let reminded = false;
  let hurried = question.outOfTime?.() ?? false;
  const opening = hurried ? { ...question, text: `${question.text}\n\n${say("hurry")}` } : question;

  for (let turn = 0; ; turn++) {
    const mayRead = turn < READING_TURNS && !hurried;
    const outcome = await context.caller.call(requestOf(opening, later), options);
    if (!outcome.ok) return outcome;
    const reply = outcome.value;
    const halted = failureOfStop(reply);
    if (halted) return halted;

    if (reply.stop === "malformed") {
      if (++missteps > MISSTEPS) return failed("The model's answers were empty or malformed. Run the review again.");
      continue;
    }
    later.push({ role: "assistant", content: reply.content });
    if (reply.calls.length === 0) {
      if (reminded)
        return failed(`The model stopped without calling ${result.name}, even when reminded. Run the review again.`);
      reminded = true;
      later.push({ role: "user", blocks: [{ type: "text", text: say("reminder") }] });
      continue;
    }

    const [submission, second] = reply.calls.filter((call) => call.name === result.name);
    let complaint: string | undefined;
    if (submission) {
      const answer = result.schema.safeParse(await cleaned(inputOf(submission, result), context.secrets));
      if (answer.success && !second) {
        complaint = await question.objection?.(answer.data);
        if (complaint === undefined) return { ok: true, value: answer.data };
      } else {
        const problem = answer.error ? clip(z.prettifyError(answer.error), 1500) : say("once");
        if (++missteps > MISSTEPS) {
          return failed(
            `The model's answer did not fit ${result.name} after ${missteps} tries. Run the review again, or choose another \`model\`.`,
          );
        }
        complaint = say("off-schema", { problem });
      }
    } else if (!mayRead || !reply.calls.some((call) => prefix.tools.some(({ name }) => name === call.name))) {
      if (++missteps > MISSTEPS)
        return failed(`The model kept calling other tools instead of ${result.name}. Run the review again.`);
    }

    const refusalOf = (call: ToolCall, index: number): string | undefined => {
      if (call.name === result.name) return complaint;
      if (!mayRead) return say("conclude");
      return index >= CALLS_A_TURN ? say("too-many") : undefined;
    };
    const answers = reply.calls.map(async (call, index): Promise<Block> => {
      const tool = prefix.tools.find(({ name }) => name === call.name);
      const refusal = refusalOf(call, index);
      const answer =
        tool && !refusal
          ? await run(tool, call, context.secrets)
          : { text: refusal ?? say("wrong-tool"), isError: true };
      return { type: "tool-answer", callId: call.id, ...answer };
    });
    const blocks = await Promise.all(answers);
    let news: string | undefined;
    if (mayRead && !submission) {
      hurried = question.outOfTime?.() ?? false;
      news = hurried ? say("hurry") : question.news?.();
    }
    later.push({ role: "user", blocks: news ? [...blocks, { type: "text", text: news }] : blocks });
  }
}

async function run(tool: ReadTool, call: ToolCall, secrets: Secrets): Promise<{ text: string; isError: boolean }> {
  try {
    return { text: await mask(secrets, await tool.run(withoutNulls(inputOf(call, tool)))), isError: false };
  } catch (error) {
    return {
      text: secrets.redact(error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)),
      isError: true,
    };
  }
}

function requestOf<T>(question: Question<T>, later: readonly Turn[]): ModelRequest {
  const { step, part, model, effort, prefix } = question;
  const shared = prefix.blocks.map((text): Block => ({ type: "text", text, cache: true }));
  const opening: Turn = { role: "user", blocks: [...shared, { type: "text", text: question.text }] };
  const rest = later.map((turn, index): Turn => {
    if (turn.role !== "user" || index < later.length - 1) return turn;
    return { ...turn, blocks: turn.blocks.map((block, at) => ({ ...block, cache: at === turn.blocks.length - 1 })) };
  });
  const maxTokens = maxTokensFor(question.purpose, effort);
  return {
    step,
    part,
    model,
    effort,
    maxTokens,
    tools: [...prefix.tools, ...prefix.results].map(specOf),
    system: prefix.system,
    turns: [opening, ...rest],
  };
}
