const MAX_WIDTH = 16;
/** Two answers win back one slot. Any faster, and each round of requests would overshoot the limit again. */
const RECOVERY = 0.5;

export interface Slot<T> {
  admitted: T;
  /** `unused` when the request was never sent, or says nothing of the provider's load. */
  release(how: "answered" | "throttled" | "unused"): void;
}

/** One queue for slots and money alike, so that rank decides who gets both and neither is held while waiting. */
export interface Limiter {
  /** `admit` runs when this call is first in line and a slot is free. `wait` holds the line until the next release. */
  acquire<T>(rank: number, admit: () => T | "wait"): Promise<Slot<T> | undefined>;
  /** Lets nobody through for this long. */
  pause(ms: number): void;
  paused(): boolean;
}

interface Waiter {
  rank: number;
  enter(): boolean;
  dismiss(): void;
}

/** Once `signal` aborts, `acquire` gives undefined. */
export function createLimiter(signal: AbortSignal): Limiter {
  const queue: Waiter[] = [];
  let width = MAX_WIDTH;
  let active = 0;
  let narrowings = 0;
  let resumeAt = 0;
  let scheduled = false;
  let timer: NodeJS.Timeout | undefined;

  // Deferred, so that calls made together are ranked against each other.
  function schedule(): void {
    if (scheduled) return;
    scheduled = true;
    setImmediate(advance);
  }

  function advance(): void {
    scheduled = false;
    clearTimeout(timer);
    const pause = resumeAt - performance.now();
    if (pause > 0 && queue.length > 0) timer = setTimeout(advance, Math.ceil(pause));
    else while (active + 1 <= width && queue[0]?.enter()) queue.shift();
  }

  function occupy<T>(admitted: T): Slot<T> {
    active += 1;
    const seen = narrowings;
    return {
      admitted,
      release(how) {
        active -= 1;
        // Requests that were already out when the limiter narrowed tell it nothing new.
        if (how === "answered" && seen === narrowings) width = Math.min(MAX_WIDTH, width + RECOVERY);
        if (how === "throttled" && seen === narrowings) {
          width = Math.max(1, width / 2);
          narrowings += 1;
        }
        schedule();
      },
    };
  }

  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    for (const waiter of queue.splice(0)) waiter.dismiss();
  });

  return {
    acquire: <T>(rank: number, admit: () => T | "wait") =>
      new Promise<Slot<T> | undefined>((resolve) => {
        if (signal.aborted) return resolve(undefined);
        const enter = (): boolean => {
          const admitted = admit();
          if (admitted !== "wait") resolve(occupy(admitted));
          return admitted !== "wait";
        };
        const place = queue.findLastIndex((waiter) => waiter.rank <= rank) + 1;
        queue.splice(place, 0, { rank, enter, dismiss: () => resolve(undefined) });
        schedule();
      }),
    pause(ms) {
      resumeAt = Math.max(resumeAt, performance.now() + ms);
    },
    paused: () => performance.now() < resumeAt,
  };
}
