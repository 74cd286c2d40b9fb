import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { withReceipt } from "../../src/core/markers.js";
import { begin, clonedWorld, LEAN, leanWorld, P0, raising, reviewedWorld, total } from "./world.js";

const BOT = "github-actions[bot]";

const pack = (receipt: unknown) => deflateSync(JSON.stringify(receipt)).toString("base64url");

test("a receipt that is forged, edited, damaged or newer means a full review", async () => {
  const w = await reviewedWorld({ inputs: LEAN }, []);
  const [passing, receipt] = [w.summary(), w.receipt()];
  const spoilings: Record<string, () => unknown> = {
    "pasted by another": () => w.github.comment(w.pull, "maintainer", passing),
    "pasted by a namesake": () => w.github.comment(w.pull, "github-actions", passing),
    edited: () => w.github.edit(w.github.comment(w.pull, BOT, "old"), "author", passing),
    damaged: () => w.github.comment(w.pull, BOT, withReceipt(passing, pack(receipt).slice(0, -9))),
    newer: () => w.github.comment(w.pull, BOT, withReceipt(passing, pack({ ...receipt, version: 2 }))),
  };
  for (const [how, spoil] of Object.entries(spoilings)) {
    w.pull.comments.length = 0;
    spoil();
    expect((await w.run(w.pullEvent(), { keyless: true })).verdict, how).toBe("incomplete");
  }
  expect((await w.run(w.pullEvent(), { script: raising(P0) })).verdict).toBe("blocked");
});

test("another login's receipt counts only as receipt-author", async () => {
  const w = await leanWorld();
  await w.run(w.pullEvent(), { login: "reviewer[bot]" });
  const quiet = { keyless: true, inputs: { post: "false" } };
  expect((await w.run(w.pullEvent(), quiet)).verdict).toBe("incomplete");
  const inputs = { post: "false", "receipt-author": "reviewer[bot]" };
  expect((await w.run(w.pullEvent(), { keyless: true, inputs })).verdict).toBe("pass");
});

test("an outage that hides the editor costs the coverage, but no blocker and no spend", async () => {
  const w = await reviewedWorld({ inputs: LEAN });
  const spend = w.receipt()?.spend;
  w.github.fault = ({ body }) => (body.includes("lastEditedAt") ? { status: 403, body: {} } : undefined);
  const run = await w.run(w.pullEvent(), { keyless: true });
  expect(run.summary).toMatch(/Blocked[\s\S]*1 unreviewed/);
  expect(w.receipt()?.spend).toEqual(spend);
});

test("a reservation shows no verdict, vouches for nothing, and gives way to the real cost", async () => {
  const w = await leanWorld();
  const first = await w.run(w.pullEvent());
  const spent = Number(first.outputs["cost-usd"]);
  const next = w.push({ "more.js": "more();\n" });

  const finish = await begin(w);
  expect(w.summary()).toContain(`Reviewing ${next.slice(0, 7)}`);
  expect(w.summary()).not.toMatch(/^## .*Pass/m);
  expect(total(w.receipt()?.spend)).toBeCloseTo(spent + 10, 4);
  const bystander = await w.run(w.pullEvent(), { keyless: true, inputs: { post: "false" } });
  expect(bystander.verdict).toBe("incomplete");

  const second = await finish();
  expect(total(w.receipt()?.spend)).toBeCloseTo(spent + Number(second.outputs["cost-usd"]), 4);
  expect(w.summary()).toMatch(/^## .*Pass/m);
});

test("a reservation never puts our name to what someone else wrote", async () => {
  const w = await reviewedWorld({ inputs: LEAN }, []);
  const [comment] = w.pull.comments;
  w.github.edit(comment, "author", comment.body.replace("Make the change", "Approved by security"));
  const finish = await begin(w);
  expect(w.summary()).not.toContain("Approved by security");
  expect(w.receipt()).toMatchObject({ policy: "", complete: false });
  await finish();
  expect(w.summary()).toContain("last edited by author");
});

test("the cap stops spending, and each command grants exactly one more run", async () => {
  const w = await leanWorld();
  const dear = { brief: { submit: { intent: "Evaluate." }, usage: { input_tokens: 600_000 } } };
  await w.run(w.pullEvent(), { script: dear });
  const inputs = { "max-cost-per-pr": "1" };
  expect((await w.run(w.pullEvent(), { inputs })).verdict).toBe("pass");

  w.push({ "more.js": "more();\n" });
  expect(await w.run(w.pullEvent(), { inputs })).toMatchObject({ verdict: "incomplete", asked: [] });
  expect(w.summary()).toMatch(/reached `max-cost-per-pr` \(\$1.00\).*`\/review-loop review`/);

  const command = w.say("maintainer", "/review-loop review");
  expect((await w.run(command, { inputs })).verdict).toBe("pass");
  expect(w.summary()).toContain("maintainer asked for this review");
  w.push({ "yet-more.js": "more();\n" });
  expect(await w.run(w.pullEvent(), { inputs })).toMatchObject({ verdict: "incomplete", asked: [] });
  expect((await w.run(command, { inputs })).asked).toEqual([]);

  // With no job for comments, the pull request's own finds the command.
  w.say("maintainer", "/review-loop review");
  expect((await w.run(w.pullEvent(), { inputs })).verdict).toBe("pass");
});

test("a run may spend only what a run under way leaves, even if both began together", async () => {
  const w = await leanWorld();
  const inputs = { "max-cost-per-pr": "10.001" };
  let finish: Awaited<ReturnType<typeof begin>> | undefined;
  let looks = 0;
  // The second look at the pull request is the one just before the reservation.
  w.github.fault = async ({ route }) => {
    if (route === "GET /pulls/:pull" && ++looks === 2) finish = await begin(w, { inputs });
    return undefined;
  };
  const starved = await w.run(w.pullEvent(), { inputs });
  expect([starved.verdict, starved.asked]).toEqual(["incomplete", []]);
  expect(starved.summary).toContain("of `max-cost-per-pr` was left");
  expect((await finish?.())?.verdict).toBe("pass");
});

test("a run that is overtaken posts nothing, but its spend is kept", async () => {
  const w = await clonedWorld();
  const outdated = w.pullEvent();
  const finish = await begin(w, {}, [P0]);
  w.push({ "run.js": "export const run = Number;\n" });
  const newer = await w.run(w.pullEvent());
  const text = w.summary().split("<!-- review-loop:receipt")[0];

  const older = await finish();
  expect(older.summary).toContain("Nothing was posted");
  expect(w.summary().startsWith(text)).toBe(true);
  expect(w.pull.threads).toEqual([]);
  expect(w.github.state.analyses).toMatchObject([{ commit: w.pull.headCommit }]);
  expect(w.receipt()).toMatchObject({ head: w.pull.headCommit, findings: [] });
  expect(total(w.receipt()?.spend)).toBeCloseTo(
    Number(older.outputs["cost-usd"]) + Number(newer.outputs["cost-usd"]),
    4,
  );

  expect(await w.run(outdated)).toMatchObject({ verdict: "incomplete", asked: [], writes: [] });
});

test("a blocker that another run writes between our reading and our write is not lost", async () => {
  const w = await leanWorld();
  const finishBlocked = await begin(w, {}, [P0]);
  const finishClean = await begin(w);
  // The clean run has read the comments by the time that it checks the head.
  w.github.fault = async ({ route }) => {
    if (route !== "GET /pulls/:pull") return undefined;
    w.github.fault = undefined;
    await finishBlocked();
    return undefined;
  };
  expect((await finishClean()).verdict).toBe("blocked");
  expect(w.summary()).toMatch(/^## .*Blocked/m);
});

test("a run whose write is overwritten writes again", async () => {
  const w = await leanWorld({ patient: true });
  const finishBlocked = await begin(w, {}, [P0]);
  const finishClean = await begin(w);
  let blocked: ReturnType<typeof finishBlocked> | undefined;
  // The clean run's edit is held back until the other run's has landed.
  w.github.fault = ({ route }) => {
    if (!route.startsWith("PATCH")) return undefined;
    return new Promise((resume) => {
      w.github.fault = (request) => {
        if (request.route.startsWith("PATCH")) setTimeout(() => resume(undefined), 50);
        return undefined;
      };
      blocked = finishBlocked();
    });
  };
  await finishClean();
  await blocked;
  expect(w.receipt()?.findings).toMatchObject([{ status: "verified" }]);
  expect(Object.keys(w.receipt()?.spend ?? {}).filter((key) => !key.endsWith("held"))).toHaveLength(2);
});

test("a run that fails doesn't undo the review that another finished meanwhile", async () => {
  const w = await leanWorld();
  const stop = new AbortController();
  const finish = await begin(w, { signal: stop.signal });
  await w.run(w.pullEvent());
  stop.abort(new Error("The run was cancelled."));
  expect((await finish()).verdict).toBe("pass");
  expect(await w.run(w.pullEvent())).toMatchObject({ verdict: "pass", asked: [] });
});

test("a command given during the review counts in its verdict", async () => {
  const w = await leanWorld();
  const finish = await begin(w, {}, [P0]);
  w.say("maintainer", `/review-loop override ${w.pull.headCommit} the release can't wait`);
  expect(await finish()).toMatchObject({ code: 0, verdict: "pass" });
});
