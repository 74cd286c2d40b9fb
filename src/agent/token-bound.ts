import { createHash } from "node:crypto";
import type { CallOptions } from "../core/caller.js";
import type { Effort, ModelRequest, Reply, Tokens } from "../core/model.js";
import { inputTokensOf } from "../core/pricing.js";
import { digest } from "../lib/digest.js";
import { remember } from "../lib/maps.js";

/** Room for what the API adds: its instructions on using tools, and the markup around each block. */
const PREAMBLE_TOKENS = 1000;
const FRAME_TOKENS = 64;
/** A count below one token in this many bytes is a gateway's placeholder, not a count. */
const SPARSEST = 12;

/** Thinking counts as output, so more effort needs more room. All of it is set aside from the budget first. */
const MAX_TOKENS: Record<Effort, number> = { low: 24_000, medium: 32_000, high: 64_000, xhigh: 96_000, max: 128_000 };

/** The longest answer that a step may give. A verifier has one claim to think about, and gets half. */
export function maxTokensFor(purpose: CallOptions["purpose"], effort: Effort = "medium"): number {
  return MAX_TOKENS[effort] / (purpose === "verify" ? 2 : 1);
}

export interface TokenBound {
  /** The most input tokens that the request can be billed for, given all that has been counted by now. */
  most(): number;
  /** Whether these can be the request's real counts. */
  believes(tokens: Tokens): boolean;
  /** Learns from the API's own count. */
  counted(reply: Reply): void;
}

/**
 * Bounds input without a tokenizer. A token covers at least one byte; and a prefix of a request that the API has
 * counted has no more tokens than that whole request had.
 */
export function createTokenBounds(): (request: ModelRequest) => TokenBound {
  const counts = new Map<string, number>();
  // Thinking comes back summarised or sealed, but is billed again at its full length.
  const written = new WeakMap<object, number>();
  // Every step of a part, and every turn of a step, repeats the same long texts.
  const measured = new Map<string, { length: number; key: string }>();

  return (request) => {
    const hash = createHash("sha256").update(request.model);
    let size = PREAMBLE_TOKENS;
    let bytes = 0;
    const prefixes = piecesOf(request).map(({ text, turn }) => {
      const { length, key } = remember(measured, text, () => ({ length: bytesOf(text), key: digest(text) }));
      bytes += length;
      size += length + FRAME_TOKENS + ((turn && written.get(turn)) ?? 0);
      return { key: hash.update(`\0${key}`).copy().digest("base64"), size };
    });

    const believes = (tokens: Tokens): boolean => inputTokensOf(tokens) * SPARSEST >= bytes;
    return {
      believes,
      most: () =>
        prefixes.reduce(
          (most, prefix) => Math.min(most, (counts.get(prefix.key) ?? Infinity) + FRAME_TOKENS + size - prefix.size),
          size,
        ),
      counted({ tokens, content }) {
        written.set(Object(content), tokens.outputTokens);
        if (!believes(tokens)) return;
        const count = inputTokensOf(tokens);
        for (const { key } of prefixes) counts.set(key, Math.min(count, counts.get(key) ?? count));
      },
    };
  };
}

interface Piece {
  text: string;
  /** Identifies an assistant turn. */
  turn?: object;
}

function piecesOf({ tools, system, turns }: ModelRequest): Piece[] {
  return [
    ...tools.map((tool) => ({ text: JSON.stringify(tool, null, 1) })),
    { text: system },
    ...turns.flatMap<Piece>((turn) =>
      turn.role === "user" ? turn.blocks : { text: JSON.stringify(turn.content), turn: Object(turn.content) },
    ),
  ];
}

function bytesOf(text: string): number {
  const bytes = Buffer.byteLength(text);
  // A tokenizer may normalise first, and one ligature can become eighteen letters.
  return bytes === text.length ? bytes : Math.max(bytes, Buffer.byteLength(text.normalize("NFKC")));
}
