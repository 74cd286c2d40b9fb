import { failedWith, type GitHub, type Self, sameLogin, type Thread } from "../core/github.js";
import { append } from "../core/maps.js";
import { isOurs, ourMarker, type Target } from "./target.js";
import { writeOnce } from "./writing.js";

/** What the steps of one publication share. */
export interface Posting {
  github: Pick<GitHub, "pulls" | "threads" | "reviews">;
  target: Target;
  self: Self;
  warnings: string[];
}

/** The id of the finding that this job opened the thread for, if it did. */
export function findingOf(thread: Thread, self: Self, target: Target): string | undefined {
  const marker = ourMarker(thread.root, self, target);
  return marker?.kind === "finding" ? marker.id : undefined;
}

/** This job's threads by finding, oldest first. A finding has more than one only after a race. */
export async function listThreads({ github, target, self }: Posting): Promise<Map<string, Thread[]>> {
  const byFinding = new Map<string, Thread[]>();
  for (const thread of await github.threads.list(target.pull)) {
    const id = findingOf(thread, self, target);
    if (id !== undefined) append(byFinding, id, thread);
  }
  return byFinding;
}

/** Overlapping runs can each see no thread and open one. Both keep the oldest, and never delete what people answered. */
export async function removeDuplicates({ github, self }: Posting, threads: readonly Thread[]): Promise<void> {
  for (const { root, replies } of threads.slice(1)) {
    if (replies.length === 0 && sameLogin(root.author, self)) await github.threads.remove(root.id);
  }
}

/** Resolves the thread or, where the token may not, says in it that it is settled. */
export async function closeThread(posting: Posting, thread: Thread, reply: string): Promise<void> {
  if (thread.state?.resolved || isMarkedClosed(posting, thread)) return;
  if (!(await setResolved(posting, thread, true))) await replyOnce(posting, thread, reply);
}

/**
 * Brings back the thread of a finding that we had closed. One that a person resolved stays resolved, unless the
 * finding has `returned` since being fixed.
 */
export async function reopenThread(
  posting: Posting,
  thread: Thread,
  { body, returned }: { body: string; returned?: boolean },
): Promise<void> {
  const { state } = thread;
  const marked = isMarkedClosed(posting, thread);
  const hidden = state?.resolved && (marked || returned || isOurs(state.resolvedBy, posting.self, posting.target));
  if (!marked && !hidden) return;

  const unresolved = hidden === true && (await setResolved(posting, thread, false));
  const saidBefore = lastWord(posting, thread) === "finding";
  if (marked || !(unresolved || saidBefore)) await replyOnce(posting, thread, body);
}

/** False where GitHub refuses: resolving takes `contents: write`, which a reviewing job shouldn't need. */
async function setResolved({ github }: Posting, { state }: Thread, resolved: boolean): Promise<boolean> {
  if (!state) {
    throw new Error("GitHub did not say which threads are resolved, so none was changed. The next run tries again.");
  }
  if (state.id === undefined) return false;
  try {
    await github.threads.setResolved(state.id, resolved);
    return true;
  } catch (error) {
    if (failedWith(error, "denied", "missing", "invalid")) return false;
    throw error;
  }
}

function lastWord({ self, target }: Posting, { replies }: Thread): string | undefined {
  return replies.map((reply) => ourMarker(reply, self, target)?.kind).findLast((kind) => kind && kind !== "answer");
}

function isMarkedClosed(posting: Posting, thread: Thread): boolean {
  const kind = lastWord(posting, thread);
  return kind === "fixed" || kind === "dismissed";
}

async function replyOnce(posting: Posting, thread: Thread, body: string): Promise<void> {
  const { github, target } = posting;
  await writeOnce(
    () => github.threads.reply(target.pull, thread.root.id, body),
    async () => {
      const now = (await github.threads.list(target.pull)).find(({ root }) => root.id === thread.root.id);
      return !now || lastWord(posting, now) !== lastWord(posting, thread);
    },
  );
}
