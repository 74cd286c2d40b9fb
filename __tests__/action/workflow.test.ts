import { expect, test } from "vitest";
import { checkRoutes } from "../support/github/checks.js";
import { commentRoutes } from "../support/github/comments.js";
import { pullRoutes } from "../support/github/pulls.js";
import { reviewRoutes } from "../support/github/reviews.js";
import { scanningRoutes } from "../support/github/scanning.js";
import { workflow } from "./workflow.js";
import { clonedWorld, P0, raising } from "./world.js";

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
