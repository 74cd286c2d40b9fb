import * as z from "zod";
import { readTools } from "../agent/read-tools.js";
import { resultTools, type Session } from "../agent/session.js";
import { createSources } from "../agent/sources.js";
import { readTool } from "../agent/tool.js";
import { createDependencies } from "../context/dependencies/dependencies.js";
import { readDependencyTool } from "../context/dependencies/read-dependency.js";
import { findSymbol } from "../context/find-symbol.js";
import { accountForGuidelines, guidelinesOver, ownRulesFor } from "../context/guidelines/guidelines.js";
import { findUsers } from "../context/new-users.js";
import type { Change, ChangeDescription } from "../core/change.js";
import type { ChosenDepth } from "../core/depth.js";
import type { Engine } from "../core/engine.js";
import { messageOf, UserError } from "../core/errors.js";
import { type Dismissal, type Finding, sideSchema } from "../core/finding.js";
import { createFindingIds, placeOf } from "../core/ledger.js";
import type { Part } from "../core/part.js";
import type { ThreadReply } from "../core/questions.js";
import type { Receipt } from "../core/receipt.js";
import { type CoverageCheck, type GuidelineOutcome, gateRecord, type Override } from "../core/review.js";
import type { Sandbox } from "../core/sandbox.js";
import type { Settings } from "../core/settings.js";
import { borrow } from "../receipt/borrow.js";
import type { LocalDismissal } from "../receipt/dismissals.js";
import { changedAround, changedSince, planReuse, policyDigest, type Reuse, readAgain } from "../receipt/reuse.js";
import { isReviewable, type Stamps, stampsOf } from "../receipt/stamps.js";
import { chooseDepth } from "./depth.js";
import { type LaneCatalogue, loadCatalogue } from "./lanes/catalogue.js";
import { splitChange } from "./parts/split.js";

export interface ReviewRequest {
  change: Change;
  settings: Settings;
  narrative?: ChangeDescription;
  /** The branch that the change would merge into. Another one means another review. */
  target?: string;
  /** A receipt that the caller has reason to trust. */
  earlier?: Receipt;
  /** Reads every file again. Open findings are kept. */
  full?: boolean;
  /** All that stand today. Leave it out when the comments weren't read, and the receipt's own are kept. */
  dismissals?: Dismissal[];
  /** Those of `review-loop dismiss`, for a local review. */
  localDismissals?: LocalDismissal[];
  override?: Override;
  /** By finding, what its thread says. Its next verifier is shown that. */
  replies?: ReadonlyMap<string, readonly ThreadReply[]>;
  /** The checks that decide under `coverage-only`, awaited alongside the review. */
  coverage?: Promise<CoverageCheck[]>;
  /** Lanes to run on top of the plan. */
  extraLanes?: string[];
  /** What the caller's own built-in checks found. */
  extraFindings?: Finding[];
  /** Where `reproduce` runs its tests. Without one, none is run. */
  sandbox?: Sandbox;
}

/** All that is known about a review before a model is asked anything. */
export interface PreparedReview {
  request: ReviewRequest;
  session: Session;
  catalogue: LaneCatalogue;
  stamps: Stamps;
  policy: string;
  reuse: Reuse;
  parts: Part[];
  /** Before any lane has raised it. */
  depth: ChosenDepth;
  guidelines: GuidelineOutcome[];
  /** About the team's lanes and guidelines. */
  notes: string[];
}

const symbolInput = z.object({ name: z.string().min(1), side: sideSchema });

export function createSession({ change, settings, earlier, replies }: ReviewRequest, engine: Engine): Session {
  const sources = createSources(change, { ...engine, ignore: settings.ignore });
  const library = { ...engine, change, sources };
  const dependencies = createDependencies(library, settings.dependencies);
  const session: Session = {
    ...library,
    settings,
    dependencies,
    tools: [
      ...readTools(library),
      readTool(engine.prompts, "find_symbol", symbolInput, ({ name, side }) => findSymbol(name, side, library)),
      ...(settings.dependencies === "off" ? [] : [readDependencyTool(engine.prompts, dependencies)]),
    ],
    results: resultTools(engine.prompts),
    ids: createFindingIds(earlier?.findings),
    rulesOver: (paths) => ownRulesFor(session, paths),
    repliesTo(finding) {
      // A withdrawn finding that a reviewer raises again has a new id.
      const before = earlier?.findings.filter((old) => old.status === "rejected" && placeOf(old) === placeOf(finding));
      const ids = new Set([...(before ?? []), finding].map(({ id }) => id));
      return [...ids].flatMap((id) => replies?.get(id) ?? []);
    },
  };
  return session;
}

export async function prepareReview(request: ReviewRequest, engine: Engine): Promise<PreparedReview> {
  const { change, settings, earlier, target, extraLanes = [] } = request;
  const session = createSession(request, engine);
  const [catalogue, rules] = await Promise.all([loadCatalogue(session), guidelinesOver(session)]);
  const stamps = await stampsOf(change, engine.repo, rules);
  const policy = policyDigest(session, { lanes: catalogue.lanes, rootRules: stamps.rootRules, target });
  const planned = planReuse(change, stamps, request.full ? undefined : earlier, { policy, extraLanes });
  const reuse = settings.model === "none" ? planned : await withNewUsers(planned, session);
  const parts = settings.model === "none" ? [] : splitChange(reuse.todo, reuse.records);
  // A file that is not read again was read under the same guidelines.
  const todo = new Set(reuse.todo.map(({ path }) => path));
  const reused = change.files.filter((file) => isReviewable(file) && !todo.has(file.path));
  const groups = settings.model === "none" ? [] : [...parts, ...splitChange(reused, new Map())];
  const { outcomes: guidelines, notes: remarks } = await accountForGuidelines(session, rules, groups);
  const notes = [...catalogue.notes, ...remarks];
  return { request, session, catalogue, stamps, policy, reuse, parts, depth: chooseDepth(session), guidelines, notes };
}

/**
 * The request, starting also from the receipt of a local review of other work, if that was of the very same change and
 * under the same policy. A local review has no target branch.
 */
export async function withBorrowed(request: ReviewRequest, engine: Engine, lender: Receipt): Promise<ReviewRequest> {
  const { change, settings, earlier: own, target } = request;
  const session = createSession(request, engine);
  const [{ lanes }, rules] = await Promise.all([loadCatalogue(session), guidelinesOver(session)]);
  const stamps = await stampsOf(change, engine.repo, rules);
  const shaping = { lanes, rootRules: stamps.rootRules };
  const policy = policyDigest(session, { ...shaping, target });
  const covers = (receipt: Receipt | undefined, under: string): boolean =>
    receipt?.complete === true && receipt.change === stamps.change && receipt.policy === under;
  if (covers(own, policy) || !covers(lender, policyDigest(session, shaping))) return request;
  const earlier = borrow(lender, {
    own,
    changedSince: own ? await changedSince(own, change, stamps, engine.repo) : [],
    policy,
    content: stamps.content,
    ...gateRecord(settings),
    heedsDismissals: target === undefined,
  });
  return { ...request, earlier };
}

/** A file's review holds for the users that it had then. If the code around it has gained one, it is read again. */
async function withNewUsers(reuse: Reuse, session: Session): Promise<Reuse> {
  const { change, settings, repo, signal } = session;
  const among = await changedAround(reuse, change, repo);
  if (among.size === 0) return reuse;
  const files = change.files.filter(isReviewable);
  // Sources keep what they have read, and the built-in checks have yet to teach the redactor this change's secrets.
  const sources = createSources(change, { ...session, ignore: settings.ignore });
  const users = await findUsers({ change, files, among }, { ...session, sources }).catch(() => undefined);
  if (!users) {
    // A receipt written now would have lost its coverage for nothing.
    if (signal.aborted) throw new UserError(messageOf(signal.reason));
    return readAgain(reuse, change, new Set(files.map(({ path }) => path)));
  }

  const unaware = users.excerpts.flatMap(({ path: user, relatesTo }) =>
    relatesTo
      .filter((path) => !Object.hasOwn(reuse.records.get(path)?.dependsOn ?? {}, user))
      .map((path) => ({ path, user })),
  );
  const unlinked = [...reuse.records.values()].filter((record) => record.unlinked);
  return {
    ...readAgain(reuse, change, new Set([...unaware, ...unlinked].map(({ path }) => path))),
    newUsers: [...new Set([...reuse.newUsers, ...unaware.map(({ user }) => user)])],
  };
}
