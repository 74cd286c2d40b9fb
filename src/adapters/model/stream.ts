import type { Reply, StopReason } from "../../core/model.js";
import type { Arrived, Incoming } from "./connection.js";

/** A stream that closes within the last of these leaves its connection for the next request. */
const GRACE_MS = { content: 1000, all: 50 };

/** In the words of both APIs, since a gateway that translates one into the other can let either through. */
const STOP_REASONS: Record<Exclude<StopReason, "unknown">, string[]> = {
  finished: ["tool_use", "end_turn", "stop_sequence", "pause_turn", "tool_calls", "stop", "completed"],
  "cut-off": ["max_tokens", "length", "max_output_tokens"],
  overflow: ["model_context_window_exceeded"],
  refused: ["refusal", "content_filter"],
  malformed: ["schema_enforcement_failed"],
};

export function stopOf(reason: string): StopReason {
  const stops = Object.keys(STOP_REASONS) as (keyof typeof STOP_REASONS)[];
  return stops.find((stop) => STOP_REASONS[stop].includes(reason)) ?? "unknown";
}

/** The SDKs drop an event that no blank line follows, which is how some gateways close. Half an event still fails to parse. */
export function endingLastEvent(send: typeof fetch): typeof fetch {
  return async (...request) => {
    const response = await send(...request);
    if (!response.body || !response.headers.get("content-type")?.includes("text/event-stream")) return response;
    const ending = new TransformStream({ flush: (stream) => stream.enqueue(Buffer.from("\n\n")) });
    return new Response(response.body.pipeThrough(ending), response);
  };
}

/**
 * Throws unless the stream says why the model stopped. Once it has, the answer stands however the stream ends:
 * closed early, reset, followed by an error, or left open.
 */
export async function readReply<Event>(
  events: AsyncIterable<Event> | Event[],
  { take, reply }: Pick<Incoming<Event>, "take" | "reply">,
  onStart: () => void,
): Promise<Reply> {
  const ends: Arrived[] = [];
  let timer: NodeJS.Timeout | undefined;
  let leave: () => void;
  const left = new Promise<void>((resolve) => {
    leave = resolve;
  });
  const read = async (): Promise<void> => {
    let started = false;
    for await (const event of events) {
      if (!started) onStart();
      started = true;
      const arrived = take(event);
      if (arrived === "part" || ends.includes(arrived)) continue;
      ends.push(arrived);
      clearTimeout(timer);
      timer = setTimeout(leave, GRACE_MS[arrived]);
    }
  };
  try {
    await Promise.race([read(), left]);
  } catch (error) {
    if (ends.length === 0) throw error;
  } finally {
    clearTimeout(timer);
  }
  if (ends.length === 0) throw new Error("the stream ended before the answer did");
  return reply();
}
