import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { checkRoutes } from "../support/github/checks.js";
import { commentRoutes } from "../support/github/comments.js";
import { pullRoutes } from "../support/github/pulls.js";
import { reviewRoutes } from "../support/github/reviews.js";
import { scanningRoutes } from "../support/github/scanning.js";
import { read } from "../support/project.js";
import { workflow } from "./workflow.js";
import { begin, clonedWorld, leanWorld, P0, raising } from "./world.js";

const ROUTES = [...pullRoutes, ...commentRoutes, ...reviewRoutes, ...checkRoutes, ...scanningRoutes];

test("the documented workflow has the events that the Action serves, and just the permissions that it uses", async () => {
  const w = await clonedWorld({ pull: { body: "See #7" } });
  w.github.state.issues.push({ number: 7, title: "Formulas", body: "" });
  w.github.startJob({ commit: w.pull.headCommit }).job.state = "failure";
  const events = [
    () => w.pullEvent(),
    () => w.say("maintainer", "/review-loop dismiss intended", w.pull.threads[0]),
    () => w.say("maintainer", "/review-loop review"),
    () => w.queueEvent(),
    () => w.pushEvent(w.github.merge(w.pull)),
  ];
  const served = [];
  for (const next of events) {
    const event = next();
    const { verdict } = await w.run(event, { script: raising(P0), env: { GITHUB_WORKFLOW: "review" } });
    expect(verdict).toBe(served.length === 0 ? "blocked" : "pass");
    served.push(event.name);
  }
  expect(served.sort()).toEqual(Object.keys(workflow.on).sort());

  const used: Record<string, string> = {};
  for (const { route, write, status } of w.github.requests) {
    expect(status, route).not.toBe(403);
    const scope = ROUTES.find(([name]) => name === route)?.[1];
    if (scope && scope !== "metadata" && used[scope] !== "write") used[scope] = write ? "write" : "read";
  }
  expect(used).toEqual(workflow.permissions);
});

test.each(["README.md", "docs/required-check.md", "templates/workflow.yml"])(
  "the workflow in %s needs no checkout, cancels nothing, and has the runs on one head take turns",
  (file) => {
    const { concurrency, jobs } = parse(/```yaml\r?\n([\s\S]*?)```/.exec(read(file))?.[1] ?? read(file));
    const groupOf = (event) =>
      concurrency.group.replace(/\$\{\{ (.*?) \}\}/g, (_, expression: string) => {
        const lookUp = (name: string) => name.split(".").reduce((value, key) => value?.[key], { github: { event } });
        return expression.split(" || ").map(lookUp).find(Boolean);
      });
    const on = (number: number, sha: string, action = "synchronize") =>
      groupOf({ action, number, pull_request: { number, head: { sha } } });

    expect(jobs.review.steps.map(({ uses }) => uses)).toEqual(["org/review-loop@v1"]);
    expect(concurrency["cancel-in-progress"]).toBe(false);
    expect(on(1, "a", "edited")).toBe(on(1, "a"));
    // GitHub keeps one waiting run in a group, so a late event for an old head must not share the new one's.
    expect(new Set([on(1, "a"), on(1, "b"), on(2, "a")]).size).toBe(3);
  },
);

test("the run of an edited description, which has waited its turn, pays nothing", async () => {
  const w = await leanWorld();
  const finish = await begin(w, {}, [P0]);
  w.pull.body = "Now with a description.";
  await finish();
  expect(await w.run(w.pullEvent("edited"))).toMatchObject({ verdict: "blocked", asked: [] });
});

test("a push stops the review of the head before it", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const w = await clonedWorld();
  const finish = await begin(w);
  w.push({ "more.js": "more();\n" });
  vi.advanceTimersByTime(15_000);
  const run = await finish(false);
  expect([run.verdict, run.asked.includes("adversary")]).toEqual(["incomplete", false]);
  expect(run.stdout).toContain("The pull request has moved on");
  expect(Object.keys(w.receipt()?.spend ?? {})).toEqual([expect.not.stringContaining("held")]);
});
