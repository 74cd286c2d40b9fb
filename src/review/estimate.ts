import type { Session } from "../agent/session.js";
import { maxTokensFor } from "../agent/token-bound.js";
import type { Depth } from "../core/depth.js";
import { NO_TOKENS } from "../core/model.js";
import { owes, type Part } from "../core/part.js";
import { BYTES_PER_TOKEN, costOf } from "../core/pricing.js";
import { bytesOf } from "./parts/split.js";

/** The tools, the system prompt and the author's account. */
const PREAMBLE_TOKENS = 5000;
const QUESTION_TOKENS = 500;
const TYPICAL = { turns: 4, read: 8000, written: 5000, findings: 3 };
const TYPICAL_LANES: Record<Depth, number> = { quick: 2, standard: 4, thorough: 10 };

export const ASSUMPTION = `That assumes that each step takes ${TYPICAL.turns} turns, reads ${TYPICAL.read} more tokens and writes ${TYPICAL.written}, and that each part has ${TYPICAL.findings} findings to verify.`;

export interface Estimate {
  /** Any brief, the lanes and the adversary. */
  steps: number;
  /** Their opening requests alone. */
  floorUsd: number;
  /** Under `ASSUMPTION`. */
  likelyUsd: number;
  /** The most that the budget holds back for one request. */
  heldUsd: number;
}

/** What a part would cost with this many lanes. The budget never relies on it. */
export function estimatePart(
  { settings, pricing }: Pick<Session, "settings" | "pricing">,
  part: Part,
  lanes: number,
  depth: Depth,
  guidelineBytes = 0,
): Estimate {
  const diff = bytesOf(part.files) / BYTES_PER_TOKEN;
  const prefix = PREAMBLE_TOKENS + guidelineBytes / BYTES_PER_TOKEN + diff;
  const briefed = prefix + Math.max(4000, diff / 3);
  const { rates } = pricing(settings.model, briefed);
  const steps = lanes + 1 + Number(depth !== "quick" && owes(part, { kind: "brief" }));
  const floor = {
    inputTokens: steps * QUESTION_TOKENS,
    cacheWriteTokens: briefed,
    cacheReadTokens: (steps - 1) * briefed,
    outputTokens: 0,
  };
  const grown = TYPICAL.read + TYPICAL.written;
  const exploring = {
    inputTokens: 0,
    cacheWriteTokens: grown,
    cacheReadTokens: (TYPICAL.turns - 1) * (briefed + grown / 2),
    outputTokens: TYPICAL.written,
  };
  const floorUsd = costOf(floor, rates);
  const verifying = { ...exploring, cacheReadTokens: exploring.cacheReadTokens + briefed };
  const verifyUsd = costOf(verifying, pricing(settings["verify-model"] ?? settings.model, briefed).rates);
  // Until the API has counted a request, each of its bytes is held as a token.
  const worst = {
    ...NO_TOKENS,
    cacheWriteTokens: briefed * BYTES_PER_TOKEN,
    outputTokens: maxTokensFor("review", settings.effort),
  };
  return {
    steps,
    floorUsd,
    likelyUsd: floorUsd + steps * costOf(exploring, rates) + TYPICAL.findings * verifyUsd,
    heldUsd: costOf(worst, rates),
  };
}

/** Before its plan, a part is taken to get the lanes that are usual at its depth. */
export function estimateUnplanned(session: Pick<Session, "settings" | "pricing">, part: Part, depth: Depth): Estimate {
  const { lanes, "max-lanes": most = Number.POSITIVE_INFINITY } = session.settings;
  const planned = lanes.includes("auto") ? Math.min(TYPICAL_LANES[depth], most - 1) : lanes.length;
  return estimatePart(session, part, planned, depth);
}
