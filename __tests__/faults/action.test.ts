/*
 * Faults in each model and GitHub call of whole runs of the Action.
 *
 *   FAULTS_SEED=7   another sample
 *   FAULTS=all      every fault at every call, which takes about half an hour
 *   FAULTS=TEXT     those whose name holds this text, as a failure prints it
 */
import { createHash } from "node:crypto";
import pLimit from "p-limit";
import { expect, test } from "vitest";
import { realPause } from "../action/pauses.js";
import { SCENARIOS } from "./scenarios.js";
import { nameOf, type Strike, strikesAt } from "./strikes.js";
import { rehearse } from "./trial.js";

const { FAULTS: chosen, FAULTS_SEED: seed = "1" } = process.env;
const AT_ONCE = 8;
/** The runs have no `timeout` of their own, so each must end by itself. */
const HANG_MS = 100_000;

/** One more fault beside the worst. Reads that recover at the second try are most of them, and tell least. */
function sample(strikes: Strike[], salt: string): Strike[] {
  const rank = (strike: Strike) =>
    createHash("sha256")
      .update(`${seed} ${salt} ${nameOf(strike)}`)
      .digest("hex");
  const telling = strikes.filter(({ write, span }) => write || span !== "passing");
  return telling.toSorted((a, b) => rank(a).localeCompare(rank(b))).slice(0, 1);
}

async function orHung(work: Promise<string[]>): Promise<string[]> {
  const done = new AbortController();
  const hung = realPause(HANG_MS, ["it hung"], { signal: done.signal });
  return Promise.race([work.catch((error) => [String(error)]), hung]).finally(() => done.abort());
}

test.for(Object.keys(SCENARIOS))(
  "%s never passes, posts twice or hangs, whichever call fails",
  { timeout: chosen ? 0 : 3 * HANG_MS },
  async (name, { annotate }) => {
    const { calls, attempt } = await rehearse(SCENARIOS[name], Boolean(chosen));
    const all = calls.flatMap(strikesAt);
    const worst = all.filter((each) => SCENARIOS[name].worst.includes(nameOf(each)));
    expect(worst.map(nameOf).sort()).toEqual(SCENARIOS[name].worst.toSorted());
    const strikes = chosen
      ? all.filter((each) => chosen === "all" || nameOf(each).includes(chosen))
      : [...new Set([...worst, ...sample(all, name)])];
    const wrongs = await pLimit(AT_ONCE).map(strikes, async (strike) =>
      (await orHung(attempt(strike))).map((wrong) => `${nameOf(strike)}: ${wrong}`),
    );
    await annotate(`${strikes.length} of ${all.length} faults in ${calls.length} calls`);
    expect(wrongs.flat()).toEqual([]);
  },
);
