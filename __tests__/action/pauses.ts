import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";
import { onTestFinished } from "vitest";

export const realPause = timers.setTimeout;

/** In this test, the pauses between tries run fifty times as fast. Time limits are other timers, and keep their length. */
export function shortenPauses(): void {
  timers.setTimeout = (ms = 0, value, options) => realPause(ms / 50, value, options);
  syncBuiltinESMExports();
  onTestFinished(() => {
    timers.setTimeout = realPause;
    syncBuiltinESMExports();
  });
}
