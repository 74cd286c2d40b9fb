import { failedWith, GitHubError } from "../core/github.js";
import type { ObjectId } from "../core/repo.js";
import type { Host } from "./host.js";

// GitHub's answers spare a shallow checkout the history. Where it gives none, git proves the same at more cost.

/** Undefined when there is no such branch. */
export function tipOf({ github, checkout }: Host, branch: string): Promise<ObjectId | undefined> {
  return github.history.tip(branch).catch(() => checkout.obtain(`refs/remotes/origin/${branch}`));
}

/** Throws a `UserError` where the two share no history. */
export function mergeBaseOf({ github, checkout }: Host, base: ObjectId, head: ObjectId): Promise<ObjectId> {
  return github.history.mergeBase(base, head).catch(() => checkout.mergeBase(base, head));
}

/** Undefined where `base` is gone or unrelated, as a force-push can leave it. */
export async function sharedWith(host: Host, base: ObjectId, head: ObjectId): Promise<ObjectId | undefined> {
  try {
    return await host.github.history.mergeBase(base, head);
  } catch (error) {
    if (failedWith(error, "missing")) return undefined;
    if (error instanceof GitHubError) return host.checkout.mergeBase(base, head);
    throw error;
  }
}
