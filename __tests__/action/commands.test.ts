import { expect, test } from "vitest";
import { REVIEWER, WRITE_ALL } from "../support/github/actors.js";
import { findings, httpError, verdict } from "../support/messages-script.js";
import { clonedWorld, P0, reviewedWorld } from "./world.js";

/** A pull request whose own job has ended red, on one P0. */
async function blocked() {
  const w = await reviewedWorld();
  const { job } = w.github.startJob({ commit: w.pull.headCommit });
  job.state = "failure";
  const { env } = w.github.startJob({ commit: "default-branch", event: "issue_comment", name: "command" });
  return { ...w, env, job, id: w.receipt()?.findings[0].id, thread: w.pull.threads[0] };
}

test("a dismissal passes the head for nothing, says who and why, and re-runs the job", async () => {
  const w = await blocked();
  const event = w.say("maintainer", "/review-loop dismiss the input is our own", w.thread);
  const run = await w.run(event, { env: w.env, permissions: WRITE_ALL });
  expect([run.code, run.verdict, run.asked]).toEqual([0, "pass", []]);
  expect(w.summary()).toContain("Dismissed by maintainer: the input is our own");
  expect(w.thread.resolvedBy).toBeDefined();
  expect(w.github.state.reruns).toMatchObject([{ job: "review" }]);

  w.push({ "run.js": `// Formulas.\n${w.repo.read("run.js")}` });
  const reworded = { ...P0, title: "Code injection", category: "correctness" };
  const script = { "lane:correctness": findings(reworded), "verify:": verdict("verified", { duplicateOf: w.id }) };
  const later = await w.run(w.pullEvent(), { script });
  expect([later.verdict, w.pull.threads.length]).toEqual(["pass", 1]);
});

test("a dismissal is found past the first page, survives an outage, and ends with its comment", async () => {
  const w = await blocked();
  for (let index = 0; index < 100; index++) w.github.comment(w.pull, "outsider", "+1");
  const comment = w.github.comment(w.pull, "maintainer", `/review-loop dismiss ${w.id} intended`);
  expect((await w.run(w.pullEvent())).verdict).toBe("pass");

  w.github.fault = ({ route }) => (route.includes("permission") ? { status: 403, body: {} } : undefined);
  expect((await w.run(w.pullEvent())).verdict).toBe("pass");
  w.github.fault = undefined;

  const deleted = w.commentEvent(comment, "deleted", { sender: { login: "maintainer" } });
  w.pull.comments.pop();
  expect(await w.run(deleted, { env: w.env })).toMatchObject({ verdict: "blocked", asked: [] });
  expect(w.github.state.reruns).toHaveLength(1);
});

test("strangers, readers, apps, edits by them, our own comments and a resolved thread change nothing", async () => {
  const w = await blocked();
  const dismiss = `/review-loop dismiss ${w.id} trust me`;
  const borrowed = w.github.comment(w.pull, "maintainer", "Looks fine.");
  w.github.edit(borrowed, "helper[bot]", dismiss);
  const endorsed = w.github.comment(w.pull, "outsider", dismiss);
  w.github.edit(endorsed, "maintainer", `${dismiss}!`);
  const events = [
    w.say("outsider", "/review-loop review full"),
    w.say("reader", `/review-loop override ${w.pull.headCommit} please`),
    w.say("reader", dismiss, w.thread),
    w.say("github-actions[bot]", dismiss),
    w.say("maintainer", `> ${dismiss}\n\nNo.`),
    w.commentEvent(w.pull.comments[0], "edited"),
    w.commentEvent(borrowed, "edited", { sender: { login: "helper[bot]" } }),
    { name: "issue_comment", payload: { ...w.say("maintainer", "Thanks").payload, issue: { number: 9 } } },
  ];
  for (const event of events) {
    const run = await w.run(event);
    expect([run.code, run.outputs, run.asked]).toEqual([0, {}, []]);
    expect(run.requests.filter(({ route }) => !route.includes("permission"))).toEqual([]);
  }
  w.thread.resolvedBy = "maintainer";
  expect(await w.run(w.pullEvent())).toMatchObject({ verdict: "blocked", asked: [] });
});

test("a maintainer's mistake gets one answer, where it was made", async () => {
  const w = await blocked();
  const mistakes = {
    "/review-loop dismiss 0123abcd wrong": "No finding has the id `0123abcd`",
    "/review-loop dismis it": "Did you mean `dismiss`?",
    "/review-loop override 0123abc urgent": `/review-loop override ${w.pull.headCommit} REASON`,
  };
  for (const [body, advice] of Object.entries(mistakes)) {
    const run = await w.run(w.say("maintainer", body));
    expect([run.asked, run.writes]).toEqual([[], ["POST /issues/:pull/comments"]]);
    expect(w.pull.comments.at(-1)?.body).toContain(advice);
  }
  const event = w.say("maintainer", "/review-loop dismiss", w.thread);
  await w.run(event);
  expect(w.thread.comments.at(-1)?.body).toContain("needs a reason");
  expect((await w.run(event, { inputs: { name: "second" } })).writes).toEqual([]);
  expect((await w.run(event)).writes).toEqual([]);
});

test("an override passes one head through an outage, and no other", async () => {
  const w = await clonedWorld();
  const script = { "": httpError(400) };
  w.github.startJob({ commit: w.pull.headCommit }).job.state = "failure";
  expect((await w.run(w.pullEvent(), { script })).verdict).toBe("incomplete");

  const event = w.say("maintainer", `/review-loop override ${w.pull.headCommit.slice(0, 7)} the API is down`);
  await w.run(event, { script, permissions: REVIEWER, env: { GITHUB_WORKFLOW: "review" } });
  expect(w.pull.comments.at(-1)?.body).toMatch(/Re-run the pull request's review job.*`actions: write`/);
  expect(await w.run(w.pullEvent(), { script })).toMatchObject({ code: 0, verdict: "pass", asked: [] });
  expect(w.summary()).toMatch(/maintainer[\s\S]*the API is down/);
  expect(await w.run(w.queueEvent(), { script })).toMatchObject({ verdict: "pass", asked: [] });
  expect(w.github.state.uploads).toEqual([]);

  w.push({ "more.js": "more();\n" });
  expect((await w.run(w.pullEvent(), { script })).verdict).toBe("incomplete");
});

test("review reuses the receipt, and review full reads everything once and keeps the blocker", async () => {
  const w = await blocked();
  w.job.state = "in_progress";
  expect((await w.run(w.say("maintainer", "/review-loop review"), { env: w.env })).asked).toEqual([]);
  expect(w.pull.comments.at(-1)?.body).toContain("still running");

  const script = { "verify:": { submit: { status: "unconfirmed", priority: "P0", reason: "Unsure.", evidence: [] } } };
  const full = await w.run(w.say("maintainer", "/review-loop review full"), { script });
  expect(full.asked).toContain("lane:security");
  expect(full.verdict).toBe("blocked");
  expect(await w.run(w.pullEvent())).toMatchObject({ verdict: "blocked", asked: [] });
});
