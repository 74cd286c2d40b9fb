import { resolve } from "node:path";
import { loadPricing } from "../../adapters/prices.js";
import { messageOf, UserError } from "../../core/errors.js";
import type { Case } from "../../eval/cases.js";
import { readFixture } from "../../eval/fixture.js";
import type { CaseRunner, PreparedCase } from "../../eval/runner.js";
import { createEngine } from "../../run/engine.js";
import { prepareChange, settingsSourceOf } from "../../run/prepare.js";
import { resolveSettings } from "../../settings/resolve.js";
import { FileError } from "../../settings/yaml.js";
import type { CliContext } from "../context.js";
import { localPolicies } from "../policies.js";
import { type Opened, openClone } from "./clones.js";
import { readText } from "./files.js";
import { openFixture } from "./fixtures.js";

type RunnerContext = Pick<CliContext, "given" | "env" | "secrets" | "signal" | "progress" | "warn">;

/** Runs each case in its clone or in a repository built from its fixture. */
export function createCaseRunner(folders: { clones: string; fixtures: string }, context: RunnerContext): CaseRunner {
  const open = async ({ source, title = "" }: Case): Promise<Opened> => {
    if ("repo" in source) return openClone(folders.clones, source, context.env);
    const file = resolve(folders.fixtures, source.fixture);
    return openFixture(readFixture(await readText(file), file, source.variant), title, context.env);
  };
  return {
    signal: context.signal,
    progress: context.warn,
    async within(labelled, work) {
      const opened = await open(labelled);
      try {
        return await work(await prepareCase(labelled, opened, context));
      } finally {
        await opened.checkout.close();
      }
    },
  };
}

export async function prepareCase(
  { title }: Pick<Case, "title">,
  { checkout, base, head }: Opened,
  context: RunnerContext,
  withheld?: readonly string[],
): Promise<PreparedCase> {
  const { repo, root } = checkout;
  // The base that a case names may have moved on since, so the policy is read at the merge base, which is behind the
  // head. A review reaches commits only through these three, and none of them leads to a later one.
  const frozen = { base, head, policy: base, uncommitted: false };
  const policies = localPolicies(context, checkout);
  const { request } = await prepareChange(context, frozen, repo, policies, withheld).catch((error: unknown) => {
    if (error instanceof FileError || !/not fetched|unable to read|bad object|missing/i.test(messageOf(error)))
      throw error;
    throw new UserError(`The clone lacks some of this change (${messageOf(error)}). Clone it without --filter.`);
  });
  if (request.change.files.length === 0) {
    throw new UserError("The head changes nothing since its merge base. Give as base a commit from before the change.");
  }
  // `--max-cost` pays for all the cases, and must not buy one a deeper review than the Action would give it.
  const { "max-cost": flag, ...values } = context.given.values;
  const inAction =
    flag === undefined
      ? request
      : await resolveSettings({ ...context.given, values }, frozen, settingsSourceOf(repo, context.secrets, policies));
  const settings = {
    ...request.settings,
    "max-cost": inAction.settings["max-cost"],
    // Coverage checks live on GitHub, and say nothing of the reviewer.
    "merge-policy": "findings" as const,
  };
  return {
    repo,
    request: { ...request, settings, narrative: { title } },
    pricing: await loadPricing(settings),
    ceilingUsd: request.settings["max-cost"],
    engine: ({ model, maxCost, signal }) =>
      createEngine(
        { ...request.settings, model },
        { ...context, repo, root, maxCost, signal, progress: model === "none" ? () => {} : context.progress },
      ),
  };
}
