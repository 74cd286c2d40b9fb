import type { Caller } from "../core/caller.js";
import type { Engine } from "../core/engine.js";
import { messageOf } from "../core/errors.js";
import type { Standing } from "../core/workspace.js";
import { type ReviewRequest, review } from "../review.js";
import { readChange } from "../scope/change.js";
import type { Reviewed } from "./contract.js";

/** The reviews of one loop, which share its budget with the fixes. */
export interface Reviews {
  /** What the fixes must run on too, so that `beforeSpending` comes before the first call of either. */
  engine: Engine;
  first(): Promise<Reviewed>;
  /** Reviews the fixed code knowing nothing of earlier findings, except which ones a maintainer dismissed. */
  afresh(standing: Standing, first: Reviewed): Promise<Reviewed>;
  outOfMoney(): boolean;
}

export function reviewsOf(asked: ReviewRequest, plain: Engine): Reviews {
  let cleared: Promise<void> | undefined;
  let outOfMoney = false;
  const beforeSpending = async (): Promise<void> => {
    cleared ??= asked.beforeSpending?.();
    await cleared;
  };
  const watched = (caller: Caller): Caller => ({
    ...caller,
    async call(request, options) {
      const refusal = await beforeSpending().catch(messageOf);
      if (refusal !== undefined) return { ok: false, cause: "setup", reason: refusal };
      const outcome = await caller.call(request, options);
      outOfMoney ||= !outcome.ok && outcome.cause === "budget";
      return outcome;
    },
  });
  const engine = "unavailable" in plain.caller ? plain : { ...plain, caller: watched(plain.caller) };
  const request = { ...asked, beforeSpending, extraLanes: [...new Set([...(asked.extraLanes ?? []), "simplify"])] };

  return {
    engine,
    outOfMoney: () => outOfMoney,
    first: () => review(request, engine),
    async afresh({ head, committed }, first) {
      const { base, policy, paths } = request.change;
      const change = await readChange(
        engine.repo,
        { base, policy, paths, head, uncommitted: !committed },
        request.settings,
      );
      // What the caller left out of the change, such as its own reports, stays out.
      const reviewed = new Set(request.change.files.map(({ path }) => path));
      const fixed = new Set((await engine.repo.diff(request.change.head, head)).map(({ path }) => path));
      const files = change.files.filter(({ path }) => reviewed.has(path) || fixed.has(path));
      const dismissals = first.review.findings.flatMap(({ id, dismissal }) =>
        dismissal ? [{ id, ...dismissal }] : [],
      );
      const again = { ...request, change: { ...change, files }, dismissals, earlier: undefined, override: undefined };
      const last = await review(again, engine);
      const { spend, granted, pushed } = first.receipt;
      return { review: last.review, receipt: { ...last.receipt, spend, granted, pushed } };
    },
  };
}
