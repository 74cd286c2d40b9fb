import { openCheckout } from "../../src/adapters/git/checkout.js";
import { createSecrets } from "../../src/adapters/secrets.js";
import { openWorkspace } from "../../src/adapters/workspace/workspace.js";
import type { Checkout, Scope } from "../../src/core/checkout.js";
import type { Engine } from "../../src/core/engine.js";
import { settingsSchema } from "../../src/core/settings.js";
import type { Workspace } from "../../src/core/workspace.js";
import { reviewAndFix } from "../../src/fix/loop.js";
import type { LoopOptions } from "../../src/fix/round.js";
import type { ReviewRequest } from "../../src/review/review.js";
import { createEngine } from "../../src/run/engine.js";
import { readChange } from "../../src/scope/change.js";
import { freeze } from "../../src/scope/freeze.js";
import type { Script } from "../support/messages-script.js";
import { startMessagesServer } from "../support/messages-server.js";
import { sinceMain } from "../support/pipeline.js";
import { remembering } from "../support/remember.js";
import { gitEnv, type TestRepo } from "../support/repo.js";
import { type Bug, NODE_SUITE, scriptFor } from "./shop.js";

export interface Setup {
  /** Laid over the answers that the bugs give. */
  script?: Script;
  settings?: Record<string, unknown>;
  /** By default `main..HEAD`. */
  scope?: Scope;
  signal?: AbortSignal;
  request?: Partial<ReviewRequest>;
  /** For the benchmark, which must pay for every answer of git's. */
  timed?: boolean;
}

/** With the date fixed, the same fix is the same commit in every test, and git's answers about it are remembered. */
export const fixerEnv = { ...gitEnv, GIT_AUTHOR_DATE: "1700005000 +0000", GIT_COMMITTER_DATE: "1700005000 +0000" };

/** Runs `work` on the real engine, with real git and a loopback model that knows these bugs. */
export async function withEngine<T>(
  repo: TestRepo,
  bugs: Bug[] | (() => Bug[]),
  { script, scope, signal = new AbortController().signal, ...setup }: Setup,
  work: (request: ReviewRequest, engine: Engine, checkout: Checkout) => Promise<T>,
) {
  const server = await startMessagesServer({ script: { ...scriptFor(repo, bugs), ...script } });
  const opened = await openCheckout(repo.root, { env: gitEnv });
  const checkout = setup.timed ? opened : { ...opened, repo: remembering(() => opened.repo) };
  try {
    const access = { "anthropic-api-key": server.key, "base-url": server.url };
    const fixing = { fix: "patch", "test-command": NODE_SUITE, lanes: ["correctness"] };
    const settings = settingsSchema.parse({ ...access, ...fixing, ...setup.settings });
    const frozen = await (scope ? freeze(checkout, scope) : sinceMain(repo));
    const change = await readChange(checkout.repo, frozen, settings);
    const means = { env: {}, repo: checkout.repo, secrets: createSecrets(), signal, progress: () => {} };
    const result = await work({ change, settings, ...setup.request }, await createEngine(settings, means), checkout);
    if (server.refusals.length > 0) throw new Error(server.refusals.join("\n"));
    const steps = server.requestsFor("fix:").map(({ step }) => step.split(":")[1]);
    return { ...result, server, steps };
  } finally {
    await Promise.all([checkout.close(), server.close()]);
  }
}

export function fix(
  repo: TestRepo,
  bugs: Bug[] | (() => Bug[]),
  setup: Setup & Omit<LoopOptions, "workspace"> & { wrap?(workspace: Workspace): Workspace } = {},
) {
  const { wrap = (workspace) => workspace, approvals, pushedRounds } = setup;
  return withEngine(repo, bugs, setup, async (request, engine, checkout) => {
    const workspace = wrap(openWorkspace(checkout, { env: fixerEnv, secrets: engine.secrets }));
    const result = await reviewAndFix(request, engine, { workspace, approvals, pushedRounds });
    const { "fixes.md": log, "fixes.patch": patch = "" } = result.files;
    return { ...result, log: String(log), patch: Buffer.from(patch), notes: result.last.review.notes.join("\n") };
  });
}
