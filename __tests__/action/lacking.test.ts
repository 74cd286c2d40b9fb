import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { Fault } from "../support/github/faults.js";
import { clonedWorld, leanWorld, P0, raising, reviewedWorld, type World } from "./world.js";

const NOT_FOUND = { status: 404, body: { message: "Not Found" } };
const NO_FIELD = { body: { errors: [{ message: "Field 'x' doesn't exist", locations: [{ line: 1, column: 1 }] }] } };
const NO_MODEL = { inputs: { model: "none" } };

/** Gives this answer to every call of the API whose route or text matches. */
function lacking(w: World, calls: RegExp, answer: Fault = NOT_FOUND) {
  w.github.fault = ({ route, body }) => (route !== "git" && calls.test(`${route} ${body}`) ? answer : undefined);
}

const report = ({ outputs }: { outputs: Record<string, string> }) =>
  JSON.parse(readFileSync(outputs["report-file"], "utf8"));

test.for([
  ["no answer", { post: "false" }],
  ["no token", { post: "false", "github-token": "" }],
] as const)("with %s from the API, a job that doesn't post reviews from a bare event and git", async ([, inputs]) => {
  const w = await clonedWorld();
  const ends = { base: { sha: w.repo.git("rev-parse", "main") }, head: { sha: w.pull.headCommit, repo: {} } };
  w.github.fault = () => "reset";
  const event = { name: "pull_request", payload: { action: "opened", number: 1, pull_request: ends } };
  const run = await w.run(event, { inputs, script: raising(P0) });
  expect([run.verdict, run.writes]).toEqual(["blocked", []]);
});

test("a base branch that can't be looked up is read where the event has it", async () => {
  const w = await clonedWorld();
  w.github.fault = ({ route }) => (/^git$|git\/ref/.test(route) ? { status: 403, body: {} } : undefined);
  expect((await w.run(w.pullEvent(), NO_MODEL)).verdict).toBe("pass");
});

test("where the API has no refs, git finds the base branch's settings and a branch's tip", async () => {
  const w = await clonedWorld();
  const [before, event] = [w.repo.switch("main").head(), w.pullEvent()];
  const after = w.push({ ".github/review-loop.yml": "ignore: run.js\n" });
  lacking(w, /git\/ref|compare|^GET \/pulls\/:pull /);
  expect(report(await w.run(event, NO_MODEL)).files).toMatchObject([{ reason: expect.stringMatching(/ignore/) }]);

  const push = { name: "push", payload: { before, repository: null } };
  await w.run(push, { ...NO_MODEL, env: { GITHUB_SHA: after, GITHUB_REF: "refs/heads/main" } });
  expect(w.github.state.analyses.at(-1)).toMatchObject({ ref: "refs/heads/main", commit: after });
});

test("a token that nothing names posts once, keeps its blocker, and trusts no coverage", async () => {
  const w = await leanWorld();
  lacking(w, /^graphql|^GET \/user/);
  await w.run(w.pullEvent(), { script: raising(P0) });
  const evidence = [{ path: "run.js", side: "head", line: 1, quote: "export function run(input) {" }];
  const script = { "verify:": { submit: { status: "rejected", priority: "P0", reason: "It is safe.", evidence } } };
  const again = await w.run(w.pullEvent(), { script });
  expect([again.verdict, w.pull.comments.length, w.pull.threads.length]).toEqual(["blocked", 1, 1]);

  w.say("maintainer", "/review-loop dismiss sandboxed", w.pull.threads[0]);
  expect((await w.run(w.pullEvent(), { keyless: true })).verdict).toBe("incomplete");
  expect(w.pull.threads[0].comments.splice(1).at(-1)?.body).toContain("review-loop:dismissed");

  // The dismissal is gone again.
  lacking(w, /^graphql.*viewer/, NO_FIELD);
  const withdrawn = await w.run(w.pullEvent(), { keyless: true });
  expect(withdrawn.summary).toMatch(/Blocked[\s\S]*`receipt-author`/);
});

test("with no list of files a comment is still placed, and with no way to resolve it, it is marked", async () => {
  const w = await leanWorld();
  lacking(w, /\/files/);
  await w.run(w.pullEvent(), { script: raising(P0) });
  expect(w.pull.threads).toMatchObject([{ path: "run.js", line: 2 }]);

  lacking(w, /resolveReviewThread/, NO_FIELD);
  w.say("maintainer", "/review-loop dismiss sandboxed", w.pull.threads[0]);
  await w.run(w.pullEvent());
  expect(w.pull.threads[0].comments.at(-1)?.body).toContain("review-loop:dismissed");
});

test.for([
  [404, "text/html", "Blocked by policy"],
  [401, "text/plain", ""],
  [403, "application/json", '{"error":"Blocked by policy"}'],
] as const)("a proxy's %i in %s is an outage, which frees no blocker", async ([status, type, text]) => {
  const w = await reviewedWorld();
  lacking(w, /comments/, { status, headers: { "content-type": type }, body: Buffer.from(text) });
  const run = await w.run(w.pullEvent());
  expect(run.verdict).toBe("incomplete");
  expect(run.summary).toContain("did not come from GitHub");
});

test("an endpoint that is not implemented is no outage", async () => {
  const w = await clonedWorld();
  lacking(w, /./, { status: 501, body: {} });
  expect((await w.run(w.pullEvent())).verdict).toBe("pass");
});

test("an earlier analysis that can't be placed costs the upload, and not the verdict", async () => {
  const w = await clonedWorld();
  const main = w.repo.git("rev-parse", "main");
  await w.run(w.pushEvent({ before: "0".repeat(40), after: main }), NO_MODEL);
  w.github.state.analyses[0].commit = w.repo.git("commit-tree", "-m", "Unrelated", "main^{tree}");
  lacking(w, /compare/, { status: 403, body: {} });
  const run = await w.run(w.pushEvent(w.github.merge(w.pull)), NO_MODEL);
  expect([run.verdict, run.writes]).toEqual(["pass", []]);
});
