import type { Prompts } from "../core/engine.js";
import { type Finding, inDoubt, isVerified } from "../core/finding.js";
import { blockers, type Review } from "../core/review.js";
import { SETTING_NAMES, type SettingName } from "../core/settings.js";
import { digest } from "../lib/digest.js";
import { chooseDepth } from "../review/depth.js";
import { review } from "../review/review.js";
import type { EvalBudget } from "./budget.js";
import type { Case } from "./cases.js";
import { judge, pairsOf, placesOf } from "./match.js";
import {
  type ReportedFinding,
  type ResultStore,
  type SavedMatches,
  type SavedReview,
  savedMatchesSchema,
  savedReviewSchema,
  savedStartSchema,
} from "./records.js";
import type { PreparedCase } from "./runner.js";

export interface EvalContext {
  budget: EvalBudget;
  store: ResultStore;
  prompts: Prompts;
  version: string;
  judgeModel?: string;
  /** Goes on from a review that was cut short. A score starts again instead, so that it measures one whole review. */
  continues?: boolean;
}

/** `resumed` is true when an earlier run had made the review. */
export type CaseReview = { id: string; resumed: boolean } & (
  | { status: "scored"; reviewed: SavedReview; judged: SavedMatches }
  | { status: "incomplete"; reason: string; costUsd: number }
);

/** These decide whether a review finishes, or where it goes, but not what a finished one of the same depth says. */
const NEUTRAL: readonly SettingName[] = [
  "anthropic-api-key",
  "github-token",
  "headers",
  "max-cost",
  "timeout",
  "output-dir",
  "config",
];

/** A digest of all that shapes a case's review. */
export function reviewKeyOf({ request, pricing }: PreparedCase, { version, prompts }: EvalContext): string {
  const { change, settings, narrative } = request;
  const sized = [settings, ...settings.overrides].some(({ depth }) => depth === "auto");
  return digest([
    [version, change.base, change.head, narrative],
    SETTING_NAMES.filter((name) => !NEUTRAL.includes(name)).map((name) => [name, settings[name]]),
    [...prompts].filter(([name]) => name !== "eval"),
    settings.shared?.commit,
    // The `max-cost` of a settings file counts only where it moves the depth.
    sized && chooseDepth({ change, pricing, settings: { ...settings, depth: "auto" } }).level,
  ]);
}

/** The saved review of a case, or else a new one. `gap` says why that is not whole. */
export async function reviewOnce(
  prepared: PreparedCase,
  context: EvalContext,
): Promise<{ reviewed: SavedReview; resumed: boolean; gap?: string }> {
  const { budget, store, continues } = context;
  const { model } = prepared.request.settings;
  const key = reviewKeyOf(prepared, context);
  const saved = await store.load(key, savedReviewSchema);
  if (saved) return { reviewed: saved, resumed: true };

  const begun = continues ? await store.load(`${key}-begun`, savedStartSchema) : undefined;
  const start = performance.now();
  const request = { ...prepared.request, earlier: begun?.receipt };
  const { value, costUsd } = await budget.spend(prepared, model, (engine) => review(request, engine));
  const taken = {
    costUsd: costUsd + (begun?.costUsd ?? 0),
    seconds: (performance.now() - start) / 1000 + (begun?.seconds ?? 0),
  };
  // Parsed as a loaded one is, so that its keys are in the same order in the judge's digest.
  const reviewed = savedReviewSchema.parse({ ...findingsOf(value.review), model, ...taken });
  // The gaps decide, since a review can be blocked and have gaps too.
  const [gap] = value.review.gaps;
  if (gap === undefined) await store.save(key, reviewed);
  else if (continues) await store.save(`${key}-begun`, { receipt: value.receipt, ...taken });
  return { reviewed, resumed: false, gap: gap && (budget.halted ?? gap) };
}

/** Reviews a case and matches its findings to the labels. Each half is saved as soon as it is whole. */
export async function reviewCase(
  { id, defects }: Case,
  prepared: PreparedCase,
  context: EvalContext,
): Promise<CaseReview> {
  const { budget, store, prompts } = context;
  const { settings } = prepared.request;
  const { reviewed, resumed, gap } = await reviewOnce(prepared, context);
  const outcome = { id, resumed };
  if (gap !== undefined) return { ...outcome, status: "incomplete", reason: gap, costUsd: reviewed.costUsd };

  const pairs = pairsOf(defects, reviewed.findings);
  if (pairs.length === 0) return { ...outcome, status: "scored", reviewed, judged: { pairs: [], costUsd: 0 } };
  const model =
    context.judgeModel ?? (settings.model === "none" ? "none" : (settings["verify-model"] ?? settings.model));
  const judgeKey = digest([reviewKeyOf(prepared, context), pairs, model, prompts.get("eval")]);
  let judged = await store.load(judgeKey, savedMatchesSchema);
  if (!judged) {
    const { value, costUsd } = await budget.spend(prepared, model, (engine) => judge(pairs, model, engine));
    if (!value.ok) {
      const cause = model === "none" ? "Name a model with --judge-model." : value.reason;
      const reason = `Its findings could not be matched to the labels. ${budget.halted ?? cause}`;
      return { ...outcome, status: "incomplete", reason, costUsd: reviewed.costUsd + costUsd };
    }
    judged = { pairs: value.value, costUsd };
    await store.save(judgeKey, judged);
  }
  return { ...outcome, status: "scored", reviewed, judged };
}

function findingsOf(result: Review): Pick<SavedReview, "findings" | "unconfirmed" | "doubts"> {
  const blocking = new Set<Finding>(blockers(result));
  const reported = (finding: Finding): ReportedFinding => {
    const { id, priority, title, failurePath, impact, correction, evidence, lanes, check } = finding;
    const [quote, places] = [evidence[0]?.quote ?? "", placesOf(finding, result.change)];
    const text = { title, failurePath, impact, correction, quote };
    return { id, priority, ...text, places, lanes: check ? [] : lanes, blocks: blocking.has(finding) };
  };
  return {
    findings: result.findings.filter(isVerified).map(reported),
    unconfirmed: result.findings.filter(({ status }) => status === "unconfirmed").length,
    doubts: result.findings.filter(inDoubt).map(reported),
  };
}
