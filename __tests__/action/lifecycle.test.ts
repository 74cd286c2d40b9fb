import { expect, test } from "vitest";
import { runAction } from "../support/bundle.js";
import { READ_ONLY } from "../support/github/actors.js";
import { submit, verifyAll } from "../support/messages-script.js";
import { claim } from "../support/pipeline.js";
import { begin, clonedWorld, leanWorld, P0, raising, total, UNSAFE } from "./world.js";

const GUARDED = "export function run(input) {\n  return Number.parseFloat(input);\n}\n";
const WIPE = "export function wipe(db) {\n  db.dropAll();\n}\n";

test("a pull request's life, from a P0 to the merge", async () => {
  const w = await clonedWorld();
  const threads = () => w.pull.threads.map(({ comments }) => comments.map(({ body }) => /:(\w+) /.exec(body)?.[1]));
  const step = (script = verifyAll, { root } = w.repo) => w.run(w.pullEvent(), { script, cwd: root });

  const opened = await w.run(w.pullEvent(), {
    script: raising(P0),
    cwd: w.github.checkout(w.pull).root,
    start: runAction,
  });
  expect([opened.code, opened.verdict, threads()]).toEqual([1, "blocked", [["finding"]]]);
  expect(opened.asked).toEqual(expect.arrayContaining(["brief", "lane:security", "adversary", "verify"]));

  const rerun = await step();
  expect([rerun.verdict, rerun.asked, threads()]).toEqual(["blocked", [], [["finding"]]]);

  w.push({ "wipe.js": WIPE });
  const unrelated = await step();
  expect([unrelated.verdict, threads()]).toEqual(["blocked", [["finding"]]]);
  expect(unrelated.summary).toContain("1 reviewed, 1 reused");
  expect(unrelated.model.requestsFor("lane:security")[0].text).not.toContain(UNSAFE.split("\n")[0]);
  expect(unrelated.asked.filter((name) => name === "verify")).toHaveLength(1);

  w.repo.switch("main").commit({ "elsewhere.js": "elsewhere();\n" });
  w.repo.switch("feature").git("rebase", "main");
  w.github.push();
  const rebased = await step(verifyAll, w.github.checkout(w.pull));
  expect([rebased.verdict, rebased.asked, threads()]).toEqual(["blocked", [], [["finding"]]]);

  w.push({ "run.js": GUARDED, "wipe.js": `${WIPE}wipe(production);\n` });
  const evidence = [{ path: "run.js", line: 2, quote: "  return Number.parseFloat(input);" }];
  const cleared = submit({ status: "rejected", priority: "P0", reason: "Only a number is parsed now.", evidence });
  const fixed = await step({
    ...raising(claim("wipe.js", 4, "wipe(production);")),
    [`verify:${w.receipt()?.findings[0].id}`]: cleared,
  });
  expect([fixed.verdict, threads()]).toEqual(["blocked", [["finding", "fixed"], ["finding"]]]);
  expect(fixed.asked.filter((name) => name === "verify")).toHaveLength(2);

  const job = w.github.startJob({ commit: w.pull.headCommit });
  job.job.state = "failure";
  const command = w.say("maintainer", "/review-loop dismiss it is a scratch database", w.pull.threads[1]);
  const dismissed = await w.run(command, { env: { GITHUB_WORKFLOW: "review" } });
  expect([dismissed.verdict, dismissed.asked, w.github.state.reruns]).toMatchObject(["pass", [], [{ run: job.run }]]);
  const settled = [
    ["finding", "fixed"],
    ["finding", undefined, "dismissed"],
  ];
  const again = await step();
  expect([again.code, again.verdict, again.asked, threads()]).toEqual([0, "pass", [], settled]);

  const group = w.github.enqueue(w.pull);
  const queued = await w.run(w.queueEvent(group), { cwd: w.github.checkout(group.head_ref).root });
  expect([queued.code, queued.verdict, queued.asked, threads()]).toEqual([0, "pass", [], settled]);

  const push = w.pushEvent(w.github.merge(w.pull, { commit: group.head_sha }));
  const merged = await w.run(push);
  expect([merged.code, merged.verdict, merged.asked, threads()]).toEqual([0, "pass", [], settled]);
  expect(w.github.state.analyses.at(-1)).toMatchObject({ ref: "refs/heads/main", run: { results: [] } });
  expect(w.pull.comments).toHaveLength(1);
});

test("a fork's own read-only job passes after a maintainer's command, for that content alone", async () => {
  const w = await leanWorld({ pull: { fork: true } });
  const forkJob = () => w.run(w.pullEvent(), { keyless: true, permissions: READ_ONLY });
  const waiting = await forkJob();
  expect([waiting.code, waiting.verdict]).toEqual([1, "incomplete"]);
  expect(waiting.stdout).toMatch(/^::error::.*A maintainer can comment `\/review-loop review`/m);

  const commanded = await w.run(w.say("maintainer", "/review-loop review"), { cwd: w.github.checkout().root });
  expect(commanded.asked).toContain("lane:security");
  expect(await forkJob()).toMatchObject({ code: 0, verdict: "pass" });

  w.push({ "more.js": "more();\n" });
  expect(await forkJob()).toMatchObject({ code: 1, verdict: "incomplete" });
});

test("two named jobs keep their summaries, threads, alerts and dismissals apart", async () => {
  const w = await clonedWorld();
  const job = (name: string) => w.run(w.pullEvent(), { inputs: { name }, script: raising(P0) });
  await Promise.all([job("one"), job("two")]);
  expect([w.pull.comments.length, w.pull.threads.length]).toEqual([2, 2]);
  expect(w.github.state.analyses.map(({ category }) => category).sort()).toEqual([
    "review-loop/one",
    "review-loop/two",
  ]);

  const thread = w.pull.threads.find(({ comments }) => comments[0].body.includes("name=one"));
  w.say("maintainer", "/review-loop dismiss intended", thread);
  expect(await Promise.all([job("one"), job("two")])).toMatchObject([
    { verdict: "pass", asked: [] },
    { verdict: "blocked", asked: [] },
  ]);
  expect([w.summary("one"), w.summary("two")]).toEqual([
    expect.stringContaining("(one): Pass"),
    expect.stringContaining("(two): Blocked"),
  ]);
});

test("of two runs that overlap, the later one keeps the other's blocker and its spend", async () => {
  const w = await leanWorld();
  const finish = await begin(w);
  const found = await w.run(w.pullEvent(), { script: raising(P0) });
  const missed = await finish();
  expect([found.verdict, missed.verdict, missed.code]).toEqual(["blocked", "blocked", 1]);
  expect(missed.asked).not.toContain("verify");
  expect([w.pull.comments.length, w.pull.threads.length]).toEqual([1, 1]);
  const cost = Number(found.outputs["cost-usd"]) + Number(missed.outputs["cost-usd"]);
  expect(total(w.receipt()?.spend)).toBeCloseTo(cost, 4);
});
