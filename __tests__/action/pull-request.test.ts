import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { READ_ONLY } from "../support/github/actors.js";
import { httpError } from "../support/messages-script.js";
import { tempFolder } from "../support/repo.js";
import { clonedWorld, leanWorld, P0, raising, reviewedWorld, SAFE, world } from "./world.js";

test("a P0 gets a comment, a summary, an upload, four files and a red job", async () => {
  const w = await clonedWorld({ pull: { body: "Fixes #7", closes: [7] } });
  w.github.state.issues.push({ number: 7, title: "Formulas are refused", body: "Accept 1+1." });
  w.github.addCheck({ commit: w.pull.headCommit, name: "unit-tests", state: "failure" });
  const cwd = w.github.checkout(w.pull).root;
  const run = await w.run(w.pullEvent("opened"), { script: raising(P0), cwd });

  expect(run.code).toBe(1);
  expect(run.outputs).toMatchObject({ verdict: "blocked", findings: "1", blocking: "1" });
  expect(Number(run.outputs["cost-usd"])).toBeGreaterThan(0);
  const folder = dirname(run.outputs["sarif-file"]);
  expect(readdirSync(folder).sort()).toEqual(["diff.patch", "review.json", "review.md", "review.sarif"]);
  expect(folder.startsWith(cwd)).toBe(false);
  const report = JSON.parse(readFileSync(run.outputs["report-file"], "utf8"));
  expect(report).toMatchObject({ head: w.pull.headCommit, repository: "acme/shop", pullRequest: 1 });
  expect(new Date(report.reviewedAt).toISOString()).toBe(report.reviewedAt);
  expect(run.summary).toMatch(/Blocked[\s\S]*Posted on pull request #1.*Uploaded to code scanning/);
  expect(run.stdout).not.toMatch(/::warning|::error file=/);

  expect(w.pull.threads).toMatchObject([{ path: "run.js", line: 2 }]);
  expect(w.pull.comments).toHaveLength(1);
  expect(w.summary()).toContain(`/review-loop override ${w.pull.headCommit} REASON`);
  expect(w.github.state.analyses).toMatchObject([{ ref: "refs/pull/1/head", commit: w.pull.headCommit }]);
  const [brief] = run.model.requestsFor("brief");
  for (const told of ["Change the shop", "Evaluate the input", "Formulas are refused", "unit-tests"]) {
    expect(brief.text).toContain(told);
  }
});

test("a refused post is a warning with its remedy, and the findings become annotations", async () => {
  const w = await clonedWorld();
  const run = await w.run(w.pullEvent(), { script: raising(P0), permissions: READ_ONLY });
  expect([run.code, run.verdict, run.writes]).toEqual([1, "blocked", []]);
  expect(run.stdout).toMatch(/::warning::.*`pull-requests: write`/);
  expect(run.stdout).toMatch(/::warning::.*`security-events: write`/);
  expect(run.stdout).toContain("::error file=run.js::Unsafe return eval");
  expect(run.summary).toMatch(/Unsafe return eval[\s\S]*could not be posted/);
});

test("a refused upload doesn't repeat a finding that has its comment as an annotation", async () => {
  const w = await clonedWorld();
  const permissions = { contents: "read", "pull-requests": "write" } as const;
  const run = await w.run(w.pullEvent(), { script: raising(P0), permissions });
  expect(run.stdout).toMatch(/::warning::.*`security-events: write`/);
  expect(w.pull.threads).toHaveLength(1);
  expect(run.stdout).not.toContain(" file=");
});

test("a suggestion that lost its indentation is posted with it", async () => {
  const w = await leanWorld();
  await w.run(w.pullEvent(), { script: raising({ ...P0, suggestion: "return JSON.parse(input);" }) });
  expect(w.pull.threads[0].comments[0].body).toContain("```suggestion\n  return JSON.parse(input);\n```");
});

test("a token that can only read the code still gets its verdict", async () => {
  const w = await clonedWorld();
  const run = await w.run(w.pullEvent(), { permissions: { contents: "read" } });
  expect([run.code, run.verdict]).toEqual([0, "pass"]);
  expect(run.asked).toContain("adversary");
  expect(run.summary).toContain("Neither earlier runs nor commands count");
});

test("git proves the range when GitHub's API won't", async () => {
  const w = await clonedWorld();
  const mergeBase = w.repo.git("rev-parse", "main");
  w.repo.switch("main");
  w.push({ "later.js": "later();\n" });
  w.github.fault = ({ route }) => (/compare|git\/ref/.test(route) ? { status: 403, body: {} } : undefined);
  const run = await w.run(w.pullEvent(), { inputs: { model: "none" }, cwd: w.github.checkout(w.pull).root });
  const report = JSON.parse(readFileSync(run.outputs["report-file"], "utf8"));
  expect(report).toMatchObject({ base: mergeBase, files: [{ path: "run.js" }] });
});

test("an incomplete review is red, uploads nothing and resumes with what is missing", async () => {
  const w = await clonedWorld();
  const broken = { script: { "lane:security": httpError(400) } };
  const first = await w.run(w.pullEvent(), broken);
  expect([first.code, first.verdict]).toEqual([1, "incomplete"]);
  expect(first.stdout).toMatch(/::error::Incomplete: lane:security failed/);

  const tolerated = await w.run(w.pullEvent(), { ...broken, inputs: { "on-incomplete": "pass" } });
  expect([tolerated.code, tolerated.verdict]).toEqual([0, "incomplete"]);
  expect(w.github.state.uploads).toEqual([]);

  const second = await w.run(w.pullEvent());
  expect(second.verdict).toBe("pass");
  expect(second.asked).toContain("lane:security");
  expect(second.asked).not.toContain("lane:correctness");
});

test.for([
  [{ "fail-on": "P9" }, /input fail-on: .*P0/],
  [{ "github-token": "" }, /token is empty/],
  [{ "output-dir": join(import.meta.filename, "reports") }, /output-dir: can't write/],
  [{ "merge-policy": "coverage-only" }, /needs coverage-checks/],
] as const)("%o is refused before any spending, with no stack trace", async ([inputs, message]) => {
  const w = await clonedWorld();
  const run = await w.run(w.pullEvent(), { inputs });
  expect([run.code, run.verdict, run.asked, run.writes]).toEqual([1, "incomplete", [], []]);
  expect(run.stdout).toMatch(message);
  expect(run.stdout).not.toMatch(/^\s+at /m);
  expect(run.summary).toContain("Incomplete");
});

test("coverage-only waits alongside the review, and a wrong key only warns", async () => {
  const w = await leanWorld();
  const inputs = { "merge-policy": "coverage-only", "coverage-checks": "tests" };
  const check = w.github.addCheck({ commit: w.pull.headCommit, name: "tests", state: "in_progress" });
  const adversary = () => {
    check.state = "success";
    return { submit: { findings: [] } };
  };
  const advised = await w.run(w.pullEvent(), { inputs, script: { ...raising(P0), adversary } });
  expect([advised.code, advised.outputs.findings, advised.outputs.blocking]).toEqual([0, "1", "0"]);

  const next = w.push({ "more.js": "more();\n" });
  const missing = await w.run(w.pullEvent(), { inputs: { ...inputs, "coverage-wait": "0" }, keyless: true });
  expect([missing.code, missing.verdict]).toEqual([1, "blocked"]);
  w.github.addStatus(next, "tests", "success");
  const wrongKey = await w.run(w.pullEvent(), { inputs: { ...inputs, "anthropic-api-key": "wrong-key-0000" } });
  expect([wrongKey.code, wrongKey.verdict]).toEqual([0, "pass"]);
  expect(wrongKey.stdout).toMatch(/::warning::.*ANTHROPIC_API_KEY/);
});

test("a skipped draft is incomplete until it is ready, even on a re-run of its old event", async () => {
  const w = await leanWorld({ pull: { draft: true }, base: { ".github/review-loop.yml": "drafts: skip\n" } });
  const opened = w.pullEvent("opened");
  const draft = await w.run(opened);
  expect([draft.code, draft.verdict, draft.asked]).toEqual([1, "incomplete", []]);
  expect(w.summary()).toContain("Mark it as ready");
  w.pull.draft = false;
  expect((await w.run(opened)).verdict).toBe("pass");
  expect(await w.run(w.pullEvent("ready_for_review"))).toMatchObject({ verdict: "pass", asked: [] });
});

test("a draft is reviewed by default, a new title is free, and a new base is reviewed again", async () => {
  const w = await leanWorld({ pull: { draft: true } });
  expect((await w.run(w.pullEvent())).verdict).toBe("pass");
  w.pull.title = "Another title";
  expect((await w.run(w.pullEvent("edited"))).asked).toEqual([]);
  w.repo.git("branch", "release", "main");
  w.github.push();
  w.github.retarget(w.pull, "release");
  expect((await w.run(w.pullEvent("edited"))).asked).toContain("lane:security");
});

test("a merged pull request keeps its verdict, and its job spends and posts nothing", async () => {
  const w = await reviewedWorld();
  const event = w.pullEvent();
  w.github.merge(w.pull);
  expect(await w.run(event)).toMatchObject({ verdict: "blocked", asked: [], writes: [] });
  w.pull.comments.length = 0;
  expect(await w.run(event)).toMatchObject({ verdict: "blocked", asked: [], writes: [] });
  w.pull.threads.length = 0;
  expect(await w.run(event)).toMatchObject({ verdict: "incomplete", asked: [], writes: [] });
});

test("submit-decision requests changes, withdraws that after a dismissal, and approves only once the code is mended", async () => {
  const w = await leanWorld({ base: { ".github/review-loop.yml": "submit-decision: true\n" } });
  await w.run(w.pullEvent(), { script: raising(P0) });
  expect(w.pull.reviews.map(({ state }) => state)).toEqual(["CHANGES_REQUESTED"]);
  await w.run(w.say("maintainer", "/review-loop dismiss sandboxed", w.pull.threads[0]));
  expect(w.pull.reviews.map(({ state }) => state)).toEqual(["DISMISSED"]);
  w.pull.threads[0].comments.splice(1);
  w.push({ "run.js": SAFE });
  await w.run(w.pullEvent());
  expect(w.pull.reviews.map(({ state }) => state)).toEqual(["DISMISSED", "APPROVED"]);
});

test.for(["reviewer[bot]", "maintainer"])("the token of %s works on Enterprise Server", async (login) => {
  const w = await clonedWorld({ enterprise: true });
  await w.run(w.pullEvent(), { login, script: raising(P0) });
  expect(w.summaryComment()?.author).toBe(login);
  expect(await w.run(w.pullEvent(), { login })).toMatchObject({ verdict: "blocked", asked: [] });
  expect([w.pull.comments.length, w.pull.threads.length]).toEqual([1, 1]);
});

test("any other event needs a base, and posts nothing", async () => {
  const w = await world();
  const event = { name: "workflow_dispatch", payload: {}, undocumented: true };
  const bare = await w.run(event);
  expect([bare.code, bare.asked]).toEqual([1, []]);
  expect(bare.stdout).toContain("Set the inputs `base` and `head`");

  const cwd = tempFolder();
  const inputs = { base: "main", head: "feature", "output-dir": "reports" };
  const run = await w.run(event, { inputs, script: raising(P0), cwd });
  expect([run.verdict, run.writes]).toEqual(["blocked", []]);
  expect(run.outputs["sarif-file"]).toBe(join(cwd, "reports", "review.sarif"));
  expect(run.stdout).toContain("::error file=run.js::");
});

test("a payload that isn't GitHub's is a clear error", async () => {
  const w = await clonedWorld();
  const run = await w.run({ name: "merge_group", payload: { merge_group: { base_sha: "--upload-pack" } } });
  expect(run.code).toBe(1);
  expect(run.stdout).toContain("Can't read the merge_group event (merge_group.base_sha: is no commit's id)");
});
