import { remember } from "../lib/maps.js";

/** A little under the cache's five minutes. */
const WARM_MS = 280_000;
/** Bounds on waiting for the first request. Past them, paying for the prefix again beats sharing its stall. */
const MIN_WAIT_MS = 3_000;
const MAX_WAIT_MS = 15_000;

export interface CacheTicket {
  /** The response has begun, so the prefix can be read from the cache. */
  started(): void;
  /** The attempt is over, whether or not it ever began. */
  ended(): void;
}

/**
 * Lets one request write a prefix to the cache before the others read it. It gives undefined to those that waited
 * for a request that then failed: they queue again, and one of them goes first.
 */
export function createCacheWarming(): (prefix: readonly string[]) => Promise<CacheTicket | undefined> {
  // The texts are long, and joining them for each request would copy them.
  const numbers = new Map<string, number>();
  const warmUntil = new Map<string, number>();
  const writing = new Map<string, Promise<boolean>>();
  let slowestStart: number | undefined;

  function pass(key: string, tell?: (go: boolean) => void): CacheTicket {
    const sentAt = performance.now();
    return {
      started() {
        const now = performance.now();
        slowestStart = Math.max(slowestStart ?? 0, now - sentAt);
        warmUntil.set(key, now + WARM_MS);
        tell?.(true);
      },
      ended: () => tell?.(false),
    };
  }

  function lead(key: string): CacheTicket {
    let resolve: (go: boolean) => void;
    const written = new Promise<boolean>((done) => {
      resolve = done;
    });
    writing.set(key, written);
    const patience = Math.min(MAX_WAIT_MS, Math.max(MIN_WAIT_MS, 3 * (slowestStart ?? Infinity)));
    const timer = setTimeout(() => resolve(true), patience);
    return pass(key, (go) => {
      clearTimeout(timer);
      if (writing.get(key) === written) writing.delete(key);
      resolve(go);
    });
  }

  return async (prefix) => {
    const key = prefix.map((text) => remember(numbers, text, () => numbers.size)).join();
    if (performance.now() < (warmUntil.get(key) ?? 0)) return pass(key);
    const written = writing.get(key);
    if (!written) return lead(key);
    return (await written) ? pass(key) : undefined;
  };
}
