import { readMarker } from "../../src/core/markers.js";
import type { World } from "../action/world.js";
import { snapshotOf } from "../support/github/state.js";
import { verifyAll } from "../support/messages-script.js";
import { tempFolder } from "../support/repo.js";
import { type Scenario, stage } from "./scenarios.js";
import { type Call, intercept, type Strike } from "./strikes.js";

type Ran = Awaited<ReturnType<World["run"]>>;

/** Only where something stalls: on a busy machine, limits this short also cut off calls that are merely slow. */
const IMPATIENT = { REVIEW_LOOP_GITHUB_TIMEOUT: "1", REVIEW_LOOP_MODEL_TIMEOUT: "1", GIT_HTTP_LOW_SPEED_TIME: "1" };

export interface Rehearsal {
  calls: Call[];
  /** Runs the scenario with this fault, and says what went wrong. */
  attempt(strike: Strike): Promise<string[]>;
}

/**
 * Runs a scenario with no fault, to learn its calls and what it should leave on the pull request.
 * Unless `thorough`, a scenario without a checkout goes without one only there and where the fault can reach git.
 */
export async function rehearse(scenario: Scenario, thorough: boolean): Promise<Rehearsal> {
  const first = await stage(scenario);
  const { event, ...options } = await scenario.prepare(first);
  const restore = snapshotOf(first.github.state);

  async function play(
    w: World,
    strike?: Strike,
    fetching = thorough || strike?.kind === "git" || strike?.span === "outage",
  ) {
    const { github, script, calls, struck } = intercept(options.script, strike);
    const env = { ...options.env, ...(strike?.fault.includes("stall") && IMPATIENT) };
    w.github.fault = github;
    const cwd = fetching && "cwd" in options ? tempFolder() : w.repo.root;
    const ran = await w.run(event, { ...options, cwd, env, script });
    await ran.model.close();
    // Thousands of runs would otherwise be kept in memory until the test ends.
    ran.model.reset();
    w.github.requests.length = 0;
    return { ran, calls, struck: struck(), wrongs: [...falsePasses(w, ran), ...duplicates(w, ran)] };
  }

  const clean = await play(first, undefined, true);
  const wanted = pageOf(first);
  const again = await play(first);
  const wrongs = [...clean.wrongs, ...again.wrongs];
  if (wrongs.length > 0 || clean.ran.verdict !== "blocked" || pageOf(first) !== wanted) {
    throw new Error(`With no fault the scenario ends ${clean.ran.verdict}: ${[...wrongs, wanted, pageOf(first)]}`);
  }

  const idle = [first];
  async function attempt(strike: Strike): Promise<string[]> {
    // Commit ids are the same in every copy, so the records fit.
    const w = idle.pop() ?? (await stage(scenario));
    restore(w.github.state);

    const { ran, struck, wrongs } = await play(w, strike);
    const finished = ran.verdict === "blocked" && pageOf(w) === wanted && w.receipt()?.complete;
    if (!strike.fault.includes("stall")) {
      if (!struck) wrongs.push("the call was never made");
      // Git takes a proxy's page for a wrong address, and rightly doesn't ask again.
      const bearable = strike.span === "passing" && !(strike.kind === "git" && strike.fault === "graphql-error");
      if (bearable && !finished) wrongs.push(`one fault left it ${ran.verdict}, with ${pageOf(w)}`);
    }
    // What follows a finished run was tried in the rehearsal.
    if (!finished) {
      const next = await play(w);
      wrongs.push(...next.wrongs.map((wrong) => `after the next run, ${wrong}`));
      // A question's job reads no files. If the receipt has lost them, the answer waits for the pull request's own job.
      if (!w.receipt()?.complete && postsOf(w).some((post) => post.endsWith("deferred"))) {
        await w.run(w.pullEvent(), { ...options, cwd: w.repo.root, script: { ...verifyAll, ...options.script } });
      }
      if (next.ran.verdict !== "blocked" || pageOf(w) !== wanted) {
        wrongs.push(`the next run left it ${next.ran.verdict}, with ${pageOf(w)}`);
      }
    }
    idle.push(w);
    return wrongs;
  }
  return { calls: clean.calls, attempt };
}

function falsePasses({ pull, summary, github }: World, { code, verdict, summary: jobSummary }: Ran): string[] {
  return failed({
    "the job succeeded": code === 0,
    "the verdict is pass": verdict === "pass",
    "a summary says that it passed": [summary(), jobSummary].some((text) => /^## .*Pass/im.test(text)),
    "the change is approved": pull.reviews.some(({ state }) => state === "APPROVED"),
    "an upload closed the alert": github.state.analyses.some(({ run }) => !run.results?.length),
  });
}

function duplicates(w: World, { writes }: Ran): string[] {
  const posts = postsOf(w);
  return failed({
    [`something is posted twice: ${posts}`]: new Set(posts).size < posts.length,
    // It has reached everyone's inbox by then.
    "a duplicate was posted and deleted": writes.some((route) => route.startsWith("DELETE")),
    "one run uploaded or re-ran twice": [/sarifs/, /rerun/].some(
      (once) => writes.filter((r) => once.test(r)).length > 1,
    ),
  });
}

const failed = (checks: Record<string, boolean>): string[] => Object.keys(checks).filter((name) => checks[name]);

/** All of our comments, replies and reviews, each by what it is for. */
function postsOf({ pull }: World, except?: RegExp): string[] {
  return [...pull.comments, ...pull.threads.flatMap(({ comments }) => comments), ...pull.reviews]
    .filter(({ author, body }) => author === "github-actions[bot]" && !except?.test(body))
    .map(({ body }) => Object.values(readMarker(body) ?? { body }).join(" "))
    .sort();
}

/**
 * What people see and what the next run starts from. A plain review is left out: it only carries comments. So is the
 * reply that a question could not be read, which its answer follows.
 */
function pageOf(w: World): string {
  const { findings = [] } = w.receipt() ?? {};
  const asked = postsOf(w).some((post) => /^answer \d+ stands/.test(post));
  return JSON.stringify({
    heading: /^## .*/m.exec(w.summary())?.[0],
    posts: postsOf(w, asked ? /reads the commands itself/ : undefined).filter(
      (post) => !/^review .*comment/.test(post),
    ),
    decision: w.pull.reviews.findLast(({ state }) => state !== "COMMENTED")?.state,
    findings: findings.map(({ id, status }) => `${id} ${status}`).sort(),
  });
}
