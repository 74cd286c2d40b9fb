import type { FrozenCommits } from "../core/change.js";
import type { Checkout, Scope } from "../core/checkout.js";
import { UserError } from "../core/errors.js";
import type { ObjectId } from "../core/repo.js";
import { isWithin } from "../lib/paths.js";

/** Turns names into commits, once, and makes all their files readable. Throws a `UserError` rather than guess. */
export async function freeze(checkout: Checkout, scope: Scope): Promise<FrozenCommits> {
  const frozen = await commitsOf(checkout, scope);
  await checkout.fetch([frozen.base, frozen.head, frozen.policy]);
  return frozen;
}

async function commitsOf(checkout: Checkout, scope: Scope): Promise<FrozenCommits> {
  if (scope.kind === "proven") {
    return { base: scope.mergeBase, head: scope.head, policy: scope.baseTip, uncommitted: false };
  }
  if (scope.kind === "root") {
    const [base, head] = await Promise.all([checkout.empty(), checkout.obtain(scope.head)]);
    return { base, head, policy: base, uncommitted: false };
  }

  const usual = scope.base === undefined ? await checkout.defaultBase() : undefined;
  const baseTip = scope.base === undefined ? usual?.commit : await checkout.obtain(scope.base);
  if (scope.kind === "range") {
    const policy = required(baseTip);
    const head = await checkout.obtain(scope.head ?? "HEAD");
    const since = async (tip: ObjectId): Promise<FrozenCommits> => ({
      base: await checkout.mergeBase(tip, head),
      head,
      policy: tip,
      uncommitted: false,
    });
    const frozen = await since(policy);
    // The local base branch adds nothing to itself, which would pass a push of it unread.
    return frozen.base === head && usual?.pushed ? since(usual.pushed) : frozen;
  }

  const source = scope.kind === "staged" ? "index" : "work-tree";
  const [committed, head] = await Promise.all([checkout.resolve("HEAD"), checkout.snapshot(source)]);
  // A branch with no commit yet has nothing behind it.
  const last = committed ?? (await checkout.empty());
  const local = { head, policy: baseTip ?? last, uncommitted: head !== committed };
  if (scope.kind === "paths") {
    const paths = await pathsIn(checkout, head, scope.paths);
    return { ...local, base: await checkout.without(head, paths), paths };
  }
  if (scope.kind === "staged" || committed === undefined) return { ...local, base: last };
  return { ...local, base: await checkout.mergeBase(required(baseTip), committed) };
}

function required(baseTip: ObjectId | undefined): ObjectId {
  if (baseTip) return baseTip;
  throw new UserError(
    "Can't tell which branch is the base: there is no origin/HEAD, nor exactly one of main, master and develop. " +
      "Pass --base BRANCH, or run `git remote set-head origin --auto`.",
  );
}

/** A path that matches nothing is an error, or a typing slip would pass as a clean review. */
async function pathsIn(checkout: Checkout, head: ObjectId, typed: readonly string[]): Promise<string[]> {
  const files = [...(await checkout.repo.tree(head)).keys()];
  const paths = new Set<string>();
  for (const name of typed) {
    const path = await checkout.pathOf(name);
    if (path === undefined) throw new UserError(`${name} is outside the repository. Give --paths files inside it.`);
    if (!files.some((file) => isWithin(file, path))) {
      throw new UserError(`${name} matches no file. Check its spelling, and that git doesn't ignore it.`);
    }
    paths.add(path);
  }
  return [...paths].sort();
}
