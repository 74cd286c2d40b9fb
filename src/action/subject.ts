import { messageOf, UserError } from "../core/errors.js";
import type { Pull } from "../core/github.js";
import type { Settings } from "../core/settings.js";
import type { Occasion } from "../hosting/allowance.js";
import type { Host, Hosted } from "../hosting/host.js";
import { hasAuthority } from "../hosting/orders.js";
import { openPull } from "../hosting/pull-request.js";
import { openPush } from "../hosting/push.js";
import { openRange } from "../hosting/range.js";
import { branchOf, type CommentEvent, type Event, type PullEvent, type QueueEvent } from "./event.js";
import { ifKeyless } from "./keyless.js";

type Ends = Partial<Pick<Settings, "base" | "head">>;

/** What an event asks to have reviewed. One that names nothing is an error, so that it can't pass for a review. */
export function openSubject(
  host: Host,
  event: Exclude<Event, CommentEvent>,
  { base, head }: Ends,
  env: NodeJS.ProcessEnv,
): Promise<Hosted> {
  if (event.kind === "pull") {
    const own = head === undefined || head === event.pull.head.commit || head === event.pull.head.branch;
    if (own) return openPullEvent(host, event, base);
    return openRange(host, { kind: "range", base: base ?? event.pull.base.commit, head });
  }
  if (base !== undefined) {
    const branch = event.kind === "queue" ? undefined : branchOf(env.GITHUB_REF);
    return openRange(host, { kind: "range", base, head: head ?? env.GITHUB_SHA }, branch);
  }
  if (event.kind === "push" && (head ?? event.after) === event.after) return openPush(host, event);
  if (event.kind === "queue" && (head ?? event.head) === event.head) return openQueued(host, event);
  const name = env.GITHUB_EVENT_NAME ?? "missing";
  throw new UserError(
    `This ${name} event doesn't say what to compare. Set the inputs \`base\` and \`head\`, or run on pull_request, push or merge_group.`,
  );
}

async function openPullEvent(host: Host, event: PullEvent, base: string | undefined): Promise<Hosted> {
  // A re-run gets the first run's payload, though the pull request may have been retargeted or marked as ready since.
  const pull = await host.github.pulls.get(event.pull.number).catch(() => event.pull);
  return openPull(host, pull, { occasion: await occasionOf(host, event, pull), head: event.pull.head.commit, base });
}

async function occasionOf({ github }: Host, event: PullEvent, pull: Pull): Promise<Occasion> {
  if (!event.privileged || !pull.fork) return { kind: "event", ifKeyless: ifKeyless(pull) };
  const people = [pull.author.login, event.pusher ?? pull.author.login];
  const trusted = await hasAuthority(github.people, people).catch(() => false);
  return trusted ? { kind: "event" } : { kind: "outsider", at: event.at };
}

async function openQueued(host: Host, { pull: number, base, head }: QueueEvent): Promise<Hosted> {
  let pull: Pull;
  try {
    if (number === undefined) throw new UserError("The merge group's branch names no pull request.");
    pull = await host.github.pulls.get(number);
  } catch (error) {
    const alone = await openRange(host, { kind: "range", base, head });
    alone.notes.push(`${messageOf(error)} The group is reviewed without its receipt and commands.`);
    return alone;
  }
  return openPull(host, pull, { occasion: { kind: "queue" }, queued: { base, head } });
}
