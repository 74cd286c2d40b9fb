import { beforeEach, describe, expect, test } from "vitest";
import { shortenPauses } from "../action/pauses.js";
import { CHANGE, scriptFor } from "../fix/shop.js";
import { verdict } from "../support/messages-script.js";
import { BUNDLE, flagsOf, Product } from "./product.js";
import { byId, IN_PROCESS, payloadOf, RELEASES, summariesOf, unpack } from "./releases.js";
import { BLOCKER, DISMISSED, FIX_SETTINGS, forgetful, LANES, reviewers } from "./shop.js";

const inputs = { lanes: LANES, "submit-decision": "true" };
/** Changes the receipt's fingerprint, as a release with other prompts does. */
const reread = { ...inputs, guidance: "Read it all again." };

const titled = (findings: { title: string }[], claim: { title: string }) =>
  findings.find(({ title }) => title === claim.title);

beforeEach(shortenPauses);

describe.each(RELEASES)("a pull request that $version reviewed", (release) => {
  const released = release.json("blocked/review.json");
  const posted = release.json("blocked/pull.json");
  const receipt = unpack(payloadOf(posted));

  test("reports every finding as it was, with no model, and posts nothing twice", async () => {
    const { check, pull } = await release.pullRequest("blocked", { start: BUNDLE });
    const run = await check({ inputs });
    expect([run.code, run.outputs.verdict, run.outputs.blocking]).toEqual([1, "blocked", "1"]);
    expect(byId(run.report.findings)).toMatchObject(byId(released.findings));
    expect(pull.comments.map(({ id }) => id)).toEqual(posted.comments.map(({ id }) => id));
    expect(pull.threads.slice(0, posted.threads.length)).toEqual(posted.threads);
    expect(pull.reviews.filter(({ state }) => state === "CHANGES_REQUESTED")).toHaveLength(1);

    const written = unpack(payloadOf(pull));
    expect(written).toMatchObject({ spend: receipt.spend, granted: receipt.granted });
    const lasting = receipt.findings.map(({ id, was, late, history }) =>
      JSON.parse(JSON.stringify({ id, was, late, history })),
    );
    expect(byId(written.findings)).toMatchObject(byId(lasting));
  });

  test.each([
    ["find nothing", forgetful],
    ["raise it all again", reviewers],
  ])("keeps its blocker, dismissals and threads when the reviewers %s", async (_, script) => {
    const { check, pull } = await release.pullRequest("blocked");
    const run = await check({ script, inputs: reread });
    expect(run.steps).toContain("lane:security");
    expect([run.outputs.verdict, run.outputs.blocking]).toEqual(["blocked", "1"]);

    const standing = released.findings
      .filter(({ status }) => ["verified", "dismissed"].includes(status))
      .map(({ id, status, priority, blocks, dismissal }) => ({
        id,
        status,
        priority,
        blocks,
        ...(dismissal && { dismissal }),
      }));
    expect(byId(run.report.findings)).toMatchObject(byId(standing));
    // A later version may post a kind of finding that the release didn't, but no second thread on the same line.
    const places = pull.threads.map(({ path, line }) => `${path}:${line}`);
    expect(places).toEqual([...new Set(places)]);
    expect(pull.threads.slice(0, posted.threads.length)).toEqual(posted.threads);
    expect(summariesOf(pull).map(({ id }) => id)).toEqual([summariesOf(posted)[0].id]);
    expect(await check({ script, inputs: reread })).toMatchObject({ code: 1, steps: [] });
  });

  test("passes once its blocker is dismissed in the released thread, and blocks when an old dismissal is deleted", async () => {
    const { check, comment, pull } = await release.pullRequest("blocked");
    const job = { script: forgetful, inputs: reread };
    const threadOf = (claim: { path: string }) => pull.threads.filter(({ path }) => path === claim.path)[0];
    await check(job);
    expect((await comment("/review-loop dismiss names are ours", job, threadOf(BLOCKER))).outputs.verdict).toBe("pass");

    const thread = threadOf(DISMISSED);
    thread.comments = thread.comments.filter(({ author }) => author !== "maintainer");
    const run = await check(job);
    expect(run.outputs.verdict).toBe("blocked");
    expect(titled(run.report.findings, DISMISSED)).toMatchObject({ status: "verified", blocks: true });
  });

  test("stays blocked by its thread, and keeps its dismissals, when the summary is deleted", async () => {
    const { check, pull } = await release.pullRequest("blocked");
    pull.comments.splice(pull.comments.indexOf(summariesOf(pull)[0]), 1);
    const run = await check({ inputs });
    expect([run.outputs.verdict, run.outputs.blocking]).toEqual(["blocked", "1"]);
    const { id, priority, category, failurePath, evidence, correction } = titled(released.findings, BLOCKER);
    expect(titled(run.report.findings, BLOCKER)).toMatchObject({ id, priority, category, failurePath, correction });
    expect(titled(run.report.findings, BLOCKER).evidence[0].quote).toBe(evidence[0].quote);
    expect(titled(run.report.findings, DISMISSED).status).toBe("dismissed");
  });

  test("passes once a push mends its blocker, and the released thread is resolved", async () => {
    const { check, repo, github, pull } = await release.pullRequest("blocked");
    const { path, line, suggestion, evidence } = BLOCKER;
    repo.commit({ [path]: repo.read(path).replace(evidence[0].quote, suggestion) });
    github.push();
    const mended = verdict("rejected", { priority: undefined, evidence: [{ path, line, quote: suggestion }] });
    const { id } = titled(released.findings, BLOCKER);
    const run = await check({ script: { ...forgetful, [`verify:${id}`]: mended }, inputs });
    expect([run.outputs.verdict, byId(run.report.findings)[id].status]).toEqual(["pass", "fixed"]);
    expect(pull.threads.find((thread) => thread.path === path)?.resolvedBy).toBeDefined();
  });

  test.each([
    ["its runs spent", "pull.json"],
    ["a killed run reserved", "killed.json"],
  ])("still counts what %s, and grants no old request again", async (_, file) => {
    const { check, pull } = await release.pullRequest("blocked", { file });
    const spent = Object.values<number>(unpack(payloadOf(pull)).spend).reduce((sum, usd) => sum + usd);
    const capped = await check({ script: forgetful, inputs: { ...reread, "max-cost-per-pr": String(spent / 2) } });
    expect([capped.outputs.verdict, capped.steps]).toEqual(["blocked", []]);
    // So low a cap would stop the calls by itself, and only the sum shows that the old runs were counted.
    expect(capped.report.gaps.find((gap) => gap.includes("max-cost-per-pr"))).toContain(`$${spent.toFixed(2)}`);
    expect((await check({ script: forgetful, inputs: reread })).steps).not.toEqual([]);
  });

  test("stays overridden under its job's name, and the next push has the waiting claims verified", async () => {
    const { check, repo, github, pull } = await release.pullRequest("overridden");
    const { override, findings, name } = release.json("overridden/review.json");
    const job = { script: { "verify:": reviewers["verify:"] }, inputs: { lanes: LANES, name } };
    const run = await check(job);
    expect(run).toMatchObject({ code: 0, steps: [], report: { verdict: "pass", override } });
    const kept = findings.map(({ reason: _, ...finding }) => finding);
    expect(byId(run.report.findings)).toMatchObject(byId(kept));
    expect(summariesOf(pull)).toHaveLength(1);
    expect(pull.threads.filter(({ path }) => path === "src/tax.js")).toHaveLength(1);

    repo.commit({}, "Run again");
    github.push();
    const next = await check(job);
    const waiting = findings.filter(({ check: builtIn }) => !builtIn).map(({ id }) => `verify:${id}`);
    expect(next.outputs.verdict).toBe("blocked");
    expect(next.steps).toEqual(expect.arrayContaining(["lane:security", ...waiting]));
  });

  test("gives --apply the fix that its job proposed, and remembers the round that it pushed", async () => {
    const { check, repo, github, pull } = await release.pullRequest("pushed");
    const [{ id, dossier }] = release.json("pushed/review.json").fixes.flagged;
    const { pushed, proposals } = unpack(payloadOf(pull));
    await check({ inputs: FIX_SETTINGS });
    expect(unpack(payloadOf(pull))).toMatchObject({ pushed, proposals });

    const args = ["--pr", "1", "--receipt-author", "github-actions[bot]", "--apply", id, ...flagsOf(FIX_SETTINGS)];
    const env = { ...github.env, GITHUB_TOKEN: github.token({ login: "maintainer" }) };
    const run = await new Product(IN_PROCESS).review(args, { cwd: repo.root, env, script: scriptFor(repo, [CHANGE]) });
    expect(run.requests.find(({ step }) => step === `fix:plan:${id}`)?.question).toContain(dossier.proposal);
    expect(repo.git("log", "-1", "--format=%P %s")).toBe(`${pull.headCommit} fix: ${CHANGE.title}`);
  });
});
