import { expect, test } from "vitest";
import { verifyAll } from "../support/messages-script.js";
import { filler } from "../support/pipeline.js";
import { clonedWorld, P0, raising, reviewedWorld, SAFE, UNSAFE } from "./world.js";

const PADDING = filler("pad", 8);

/** A reviewed pull request, after which the base gained two lines at the top of one of its two files. */
async function overtaken() {
  const w = await reviewedWorld(
    {
      base: { "run.js": PADDING + SAFE },
      head: { "run.js": PADDING + UNSAFE, "other.js": "export const other = 1;\n" },
    },
    [],
  );
  w.repo.switch("main");
  w.push({ "run.js": `// Input now comes from the network.\n\n${PADDING}${SAFE}` });
  return { ...w, group: w.github.enqueue(w.pull) };
}

test("a finding made in the queue goes to the pull request, where it can be dismissed", async () => {
  const w = await overtaken();
  const run = await w.run(w.queueEvent(w.group), { script: raising(P0) });
  expect([run.code, run.verdict]).toEqual([1, "blocked"]);
  expect(run.summary).toContain("1 reviewed, 1 reused");
  expect(w.summary()).toContain("merge queue's review");
  expect(w.summary()).toContain(`override ${w.pull.headCommit}`);
  expect(w.pull.threads).toMatchObject([{ path: "run.js", line: 10 }]);
  expect(w.github.state.analyses).toHaveLength(1);
  expect((await w.run(w.queueEvent(w.group), { script: verifyAll })).verdict).toBe("blocked");
  expect((await w.run(w.pullEvent(), { keyless: true })).verdict).toBe("blocked");

  await w.run(w.say("maintainer", "/review-loop dismiss it is signed", w.pull.threads[0]));
  expect((await w.run(w.pullEvent(), { keyless: true })).verdict).toBe("pass");
  expect((await w.run(w.queueEvent(w.group), { script: raising(P0) })).verdict).toBe("pass");
});

test("what the queue reviewed is paid for once, and the pull request's head stays covered", async () => {
  const w = await overtaken();
  expect((await w.run(w.queueEvent(w.group))).asked).toContain("lane:security");
  expect(Object.keys(w.receipt()?.spend ?? {})).toHaveLength(2);
  expect(await w.run(w.queueEvent(w.group))).toMatchObject({ verdict: "pass", asked: [], writes: [] });
  expect((await w.run(w.pullEvent(), { keyless: true, inputs: { post: "false" } })).verdict).toBe("pass");
  const merged = w.pushEvent(w.github.merge(w.pull, { commit: w.group.head_sha }));
  expect(await w.run(merged)).toMatchObject({ verdict: "pass", asked: [] });
});

test("a group that names no pull request is reviewed in full", async () => {
  const w = await clonedWorld();
  const group = { ...w.github.enqueue(w.pull), head_ref: "refs/heads/queue" };
  const run = await w.run(w.queueEvent(group), { script: raising(P0) });
  expect([run.verdict, run.writes]).toEqual(["blocked", []]);
  expect(run.summary).toContain("names no pull request");
});

test("an outage that hides the pull request doesn't let its blocker through the queue", async () => {
  const w = await reviewedWorld();
  w.github.fault = ({ route }) => (route === "GET /pulls/:pull" ? "503" : undefined);
  expect(await w.run(w.queueEvent())).toMatchObject({ code: 1, asked: [] });
});
