import { type StepUsage, totalUsage } from "../core/caller.js";
import type { Step } from "../core/review.js";
import { groupBy } from "./group.js";
import { count } from "./wording.js";

const OUTCOMES = { done: "ran", failed: "failed", skipped: "skipped" } as const;

/** There is a step for every finding that is verified or fixed, and people want them added up. */
function kindOf(name: string): string {
  return /^(verify|fix:[a-z]+):/.exec(name)?.[1] ?? name;
}

/** A row for each kind of step and its outcome, however many parts and findings there were. Failures come first. */
export function stepRows(steps: readonly Step[]): { name: string; outcome: string; why: string }[] {
  const order = ["failed", "done", "skipped"];
  return groupBy(steps, ({ name, status }) => `${status} ${kindOf(name)}`)
    .sort(([a], [b]) => order.indexOf(a.status) - order.indexOf(b.status))
    .map((group) => ({
      name: kindOf(group[0].name),
      outcome: OUTCOMES[group[0].status] + (group.length > 1 ? ` ${count(group.length, "time")}` : ""),
      why: [...new Set(group.flatMap(({ reason }) => reason ?? []))].join(" / "),
    }));
}

export function costRows(spent: readonly StepUsage[]): StepUsage[] {
  return groupBy(spent, ({ step }) => kindOf(step)).map((rows) => ({
    step: kindOf(rows[0].step),
    ...totalUsage(rows),
  }));
}
