import { expect, test } from "vitest";
import { READ_ONLY } from "../support/github/actors.js";
import { clonedWorld, leanWorld, type World, world } from "./world.js";

function privileged(w: World, fields: { sender?: string; updated_at?: string } = {}) {
  const { sender = w.pull.author, updated_at } = fields;
  const pull_request = { ...w.github.pullJson(w.pull), updated_at };
  const payload = { action: "synchronize", sender: { login: sender }, pull_request };
  return { name: "pull_request_target", payload, undocumented: true };
}

test("under pull_request_target an outsider's change waits for a command, head by head", async () => {
  const w = await leanWorld({ pull: { fork: true } });
  expect(await w.run(privileged(w))).toMatchObject({ code: 1, verdict: "incomplete", asked: [] });
  expect(w.summary()).toContain("A maintainer can comment `/review-loop review`");
  expect(await w.run(privileged(w), { inputs: { head: "refs/pull/1/merge" } })).toMatchObject({
    stdout: expect.stringContaining("input head"),
    asked: [],
  });
  w.say("outsider", "/review-loop review");
  expect((await w.run(privileged(w))).asked).toEqual([]);

  w.say("maintainer", "/review-loop review");
  const unrecorded = await w.run(privileged(w), { permissions: READ_ONLY });
  expect([unrecorded.verdict, unrecorded.asked]).toEqual(["incomplete", []]);
  expect((await w.run(privileged(w))).verdict).toBe("pass");

  // A command that had nothing left to pay for is not saved up for the next push.
  w.say("maintainer", "/review-loop review");
  w.push({ "more.js": "more();\n" });
  const pushed = privileged(w, { updated_at: w.github.state.now() });
  for (const _ of ["run", "re-run"]) expect(await w.run(pushed)).toMatchObject({ verdict: "incomplete", asked: [] });

  // One that comes after the push counts, though it beat the push's own job.
  w.push({ "yet-more.js": "more();\n" });
  const slow = privileged(w, { updated_at: w.github.state.now() });
  w.say("maintainer", "/review-loop review");
  expect((await w.run(slow)).verdict).toBe("pass");
});

test("a maintainer's fork doesn't wait, unless an outsider pushed to it", async () => {
  const w = await world({ pull: { fork: true, author: "maintainer" } });
  expect((await w.run(privileged(w, { sender: "outsider" }))).asked).toEqual([]);
  expect((await w.run(privileged(w))).verdict).toBe("pass");
});

test("a fork's commit is overridden only by its full id", async () => {
  const w = await leanWorld({ pull: { fork: true } });
  await w.run(w.say("maintainer", `/review-loop override ${w.pull.headCommit.slice(0, 7)} fine`));
  expect(w.pull.comments.at(-1)?.body).toContain("must be named in full");
  expect((await w.run(w.pullEvent(), { keyless: true })).verdict).toBe("incomplete");
});

test("a job with no key still runs the built-in checks", async () => {
  const conflict = ["<<<<<<< ours", "one();", "=======", "two();", ">>>>>>> theirs", ""].join("\n");
  const w = await clonedWorld({ pull: { fork: true }, head: { "merge.js": conflict } });
  const run = await w.run(w.pullEvent(), { keyless: true, permissions: READ_ONLY });
  expect(run.verdict).toBe("blocked");
  expect(run.stdout).toContain("::error file=merge.js::");
});

test("Dependabot's job names its own secret store, and leaves a command for a job that has a key", async () => {
  const w = await leanWorld({ pull: { author: "dependabot[bot]" } });
  const command = w.say("maintainer", "/review-loop review full");
  expect((await w.run(w.pullEvent(), { keyless: true })).verdict).toBe("incomplete");
  expect(w.summary()).toContain("Secrets and variables > Dependabot");
  expect((await w.run(command)).verdict).toBe("pass");
  expect((await w.run(w.pullEvent(), { keyless: true })).verdict).toBe("pass");
});

test("a command lapses with its head even where no receipt was written", async () => {
  const w = await clonedWorld({ pull: { fork: true } });
  w.say("maintainer", "/review-loop review");
  w.push({ "more.js": "more();\n" });
  expect((await w.run(privileged(w, { updated_at: w.github.state.now() }))).asked).toEqual([]);
});
