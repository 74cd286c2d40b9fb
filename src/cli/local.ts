import { posix } from "node:path";
import { createModel } from "../adapters/model/providers.js";
import type { Change } from "../core/change.js";
import type { Checkout } from "../core/checkout.js";
import type { OpenedChange } from "../review/delivery.js";
import { createEngine } from "../run/engine.js";
import { prepareChange } from "../run/prepare.js";
import { freeze } from "../scope/freeze.js";
import type { CliContext } from "./context.js";
import type { LocalScope } from "./invocation.js";
import { loadDismissals } from "./local-dismissals.js";
import { localPolicies } from "./policies.js";
import { loadReceipt, receiptFile, saveReceipt, sharedFile, supersedes, withShared, workOf } from "./receipts.js";

const REPORT = /^(review(-round-\d+)?\.(json|sarif|md)|diff\.patch|fixes\.\w+)$/;

/** An empty change passes, and is more often a slip than what was meant. */
const IF_EMPTY = {
  staged: "Nothing is staged. Leave out --staged to review the work tree.",
  branch: "Nothing here differs from the base. Name a range, such as HEAD~1..HEAD, or files after --paths.",
  range: "The head adds nothing to the base. A range is BASE..HEAD, and leaves out uncommitted work.",
} as const;

/** A branch, a range, the index or some paths, with its receipt under the git folder. */
export async function openLocal(
  scope: LocalScope,
  checkout: Checkout,
  context: CliContext,
  { keyOptional }: { keyOptional: boolean },
): Promise<OpenedChange> {
  const frozen = await freeze(checkout, scope);
  const { request, notes } = await prepareChange(context, frozen, checkout.repo, localPolicies(context, checkout));
  const wanted = keyOptional && request.settings.model !== "none";
  const model = wanted ? await createModel(request.settings, context.env, context.secrets) : undefined;
  const keyless = model?.ok === false;
  if (keyless) notes.push(`No model was asked, as --key-optional allows. ${model.reason}`);
  const settings = keyless ? { ...request.settings, model: "none" } : request.settings;
  context.limit(settings.timeout);
  const [change, branch, engine] = await Promise.all([
    withoutReports(request.change, settings["output-dir"], checkout),
    checkout.branch(),
    createEngine(settings, { ...context, repo: checkout.repo, root: checkout.root }),
  ]);
  const file = receiptFile(checkout.gitDir, workOf(scope, change, branch), settings.name);
  const earlier = await loadReceipt(file, context.warn);
  const localDismissals = await loadDismissals(checkout.gitDir, context.warn);
  const onBranch = scope.kind !== "paths" && (scope.kind !== "range" || (scope.head ?? "HEAD") === "HEAD");
  const narrative = { branch: onBranch ? branch : undefined };
  return {
    request: await withShared(
      { ...request, settings, change, earlier, localDismissals, narrative },
      engine,
      checkout.gitDir,
    ),
    engine,
    notes: change.files.length === 0 && scope.kind !== "paths" ? [...notes, IF_EMPTY[scope.kind]] : notes,
    async deliver({ review, receipt }) {
      if (supersedes(receipt, earlier, review)) await saveReceipt(file, receipt, context.warn);
      if (receipt.complete && review.files.some(({ status }) => status === "reviewed" || status === "reused")) {
        await saveReceipt(sharedFile(checkout.gitDir, review.change, settings.name), receipt, () => undefined);
      }
      return { review, receipt, options: {}, warnings: [], posted: false };
    },
  };
}

/** With `output-dir` in the work tree, each run would otherwise pay to review the last one's reports. */
async function withoutReports(change: Change, outputDir: string | undefined, checkout: Checkout): Promise<Change> {
  const folder = change.uncommitted && outputDir !== undefined ? await checkout.pathOf(outputDir) : undefined;
  if (folder === undefined) return change;
  const isReport = (path: string): boolean =>
    posix.dirname(path) === (folder || ".") && REPORT.test(posix.basename(path));
  return { ...change, files: change.files.filter(({ kind, path }) => kind !== "added" || !isReport(path)) };
}
