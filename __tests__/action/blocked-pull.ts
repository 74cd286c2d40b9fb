import { WRITE_ALL } from "../support/github/actors.js";
import { type Script, submit } from "../support/messages-script.js";
import { claim } from "../support/pipeline.js";
import type { Event } from "./workflow.js";
import { LEAN, P0, type Run, reviewedWorld, UNSAFE } from "./world.js";

export const CALLER = 'import { run } from "./run.js";\nexport const total = () => run("1 + 1");\n';
/** The line that shows `run` to be given nothing but a constant. */
export const GUARD = { path: "total.js", line: 2, quote: 'export const total = () => run("1 + 1");' };

export const answering = (status: string, reason: string, evidence: unknown[] = [], more = {}): Script => ({
  "ask:": submit({ status, reason, evidence, ...more }),
});
export const UPHOLDS = answering("verified", "Nothing checks the input before it is evaluated.", P0.evidence);
export const WITHDRAWS = answering("rejected", "You are right: the only caller passes a constant.", [GUARD]);

/** A second telling of `P0`, in another folder. */
export const TWIN = claim("billing/pay.js", 1, "run(order.total);");
export const WITH_TWIN = { "run.js": UNSAFE, [TWIN.path]: "run(order.total);\n" };
/** The adversary calls all claims one failure. */
export const MERGING: Script = {
  adversary: ({ question }) =>
    submit({ findings: [], duplicates: [{ ids: [...question.matchAll(/`([0-9a-f]{8})`/g)].map(([, id]) => id) }] }),
};

/** A pull request whose own job has ended red, by default on one P0, and a way to comment on it and run that job. */
export async function blockedPull(
  setup: Parameters<typeof reviewedWorld>[0] = {},
  claims?: unknown[],
  script?: Script,
) {
  const w = await reviewedWorld(
    { inputs: LEAN, ...setup, base: { "total.js": CALLER, ...setup.base } },
    claims,
    script,
  );
  w.github.startJob({ commit: w.pull.headCommit }).job.state = "failure";
  const { env } = w.github.startJob({ commit: "default-branch", event: "issue_comment", name: "command" });
  const [thread] = w.pull.threads;
  const permissions = { ...WRITE_ALL, contents: "read" as const };
  async function runCommand(event: Event, options: Run = {}) {
    const run = await w.run(event, { env, permissions, ...options });
    for (const check of w.github.state.checks) if (check.state === "queued") check.state = "failure";
    return { ...run, event };
  }
  return {
    ...w,
    thread,
    id: w.receipt()?.findings[0].id,
    /** Our replies in the thread. */
    replies: () => thread.comments.slice(1).flatMap(({ author, body }) => (author.endsWith("[bot]") ? body : [])),
    runCommand,
    command: (who: string, text: string, options: Run = {}, on: Parameters<typeof w.say>[2] = thread) =>
      runCommand(w.say(who, `/review-loop ${text}`, on), options),
  };
}
