import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseSince } from "../../src/cli/report.js";
import { reportPage } from "../../src/report/receipts/page.js";
import { reportReceipts } from "../../src/report/receipts/report.js";
import { blockedPull, WITHDRAWS } from "../action/blocked-pull.js";
import { clonedWorld, P0, raising, SAFE } from "../action/world.js";
import { runCliInProcess } from "../cli/in-process.js";
import { RELEASES } from "../release/releases.js";
import { runCli } from "../support/bundle.js";
import { connect, failNext } from "../support/github/connect.js";
import { pastPull, recorded, summaryWith } from "../support/github/history.js";
import { type GitHubServer, startGitHubServer } from "../support/github/server.js";
import { toHtml } from "../support/markdown.js";
import { createRepo, tempFolder } from "../support/repo.js";

const start = (files = {}) => startGitHubServer(createRepo({ "a.js": "a\n", ...files }));

function reportOn(server: GitHubServer, { login = undefined, permissions = undefined, ...options } = {}) {
  return reportReceipts(connect(server, { login, permissions }), {
    repository: "acme/shop",
    since: new Date("2026-01-01"),
    until: new Date("2026-02-01"),
    signal: new AbortController().signal,
    progress() {},
    ...options,
  });
}

const dismissed = (title: string, reason: string, fields = {}) =>
  recorded(title, { status: "dismissed", was: "verified", dismissal: { by: "maintainer", reason }, ...fields });

test("totals what became of the findings, by week, folder and lane", async () => {
  const server = await start();
  const tested = { status: "not-reproduced", reason: "It passes now.", failure: "abc" };
  const first = [
    recorded("Fixed", { priority: "P0", status: "fixed", reproduction: tested, lanes: ["security", "correctness"] }),
    recorded("Merged", { priority: "P2", path: "web/app.js" }),
    recorded("Withdrawn", {
      status: "rejected",
      outcomes: [
        ["a", "verified"],
        ["b", "rejected"],
      ],
    }),
    recorded("Never stood", { status: "rejected" }),
    recorded("Never proved", { status: "fixed", was: "unconfirmed" }),
    recorded("Asked about", { status: "rejected", id: "0000aaaa" }),
  ];
  const questions = [{ comment: 1, finding: "0000aaaa", by: "author", content: "", outcome: "withdrawn" }];
  pastPull(server, summaryWith({ findings: first, questions, spend: { a: 1.5, b: 0.25 } }), {
    updatedAt: "2026-01-04T23:59:59Z",
  });
  const second = [
    recorded("Open"),
    dismissed("Wrong", "No."),
    recorded("Doubt", { priority: "P0", status: "unconfirmed" }),
  ];
  pastPull(server, summaryWith({ findings: second, spend: { a: 1, "b held": 10 } }), {
    state: "open",
    updatedAt: "2026-01-12T00:00:00Z",
  });
  pastPull(server);
  pastPull(server, summaryWith({ spend: { a: 99 } }), { updatedAt: "2025-12-31T23:59:59Z" });

  const { totals, weeks, folders, lanes, incomplete } = await reportOn(server);
  expect(totals).toEqual({
    ...{ changes: 2, pullRequests: 3, unreadable: 0, overrides: 0, incompleteRuns: 1 },
    ...{ costUsd: 2.75, reservedUsd: 10, costPerChangeUsd: { median: 1.375, p95: 1.75 } },
    wouldBlock: { P0: 0, P1: 1, P2: 2 },
    wouldHold: { P0: 1, P1: 0, P2: 0 },
    everBlocked: { P0: 1, P1: 2, P2: 2 },
    findings: { total: 6, fixed: 1, dismissed: 1, withdrawn: 2, mergedOpen: 1, open: 1, reproduced: 1 },
  });
  expect(weeks.map(({ week, costUsd }) => [week, costUsd])).toEqual([
    ["2025-12-29", 1.75],
    ["2026-01-05", 0],
    ["2026-01-12", 1],
  ]);
  expect(folders.map(({ folder, findings }) => [folder, findings.total])).toEqual([
    ["src/cart", 5],
    ["web", 1],
  ]);
  expect(lanes.map(({ lane, findings }) => [lane, findings.total])).toEqual([
    ["correctness", 6],
    ["security", 1],
  ]);
  expect(incomplete).toEqual([{ cause: expect.stringContaining("cut off"), runs: 1, pullRequests: [2] }]);
  expect(server.requests.filter(({ write }) => write)).toEqual([]);
});

test("lists the dismissals that recur, however they were worded", async () => {
  const server = await start();
  for (const findings of [
    [
      dismissed("The cart's total is not rounded to cents", "The gateway rounds."),
      dismissed("A lock is missing", "One thread."),
    ],
    [dismissed("Cart totals are not rounded to whole cents", "Rounded later."), dismissed("A retry is missing", "No.")],
    [dismissed("The cart's total is not rounded to cents", "Mock data.", { path: "web/cart.js" })],
    [dismissed("Sorts the items twice", "Few."), dismissed("Sorts all the items twice", "Few.")],
  ]) {
    pastPull(server, summaryWith({ findings }));
  }
  expect((await reportOn(server)).recurringDismissals).toMatchObject([
    { folder: "src/cart", pullRequests: [2, 1], reasons: ["Rounded later.", "The gateway rounds."] },
  ]);
});

test("trusts receipts as a review does, and names each that it can't read", async () => {
  const server = await start();
  const summary = summaryWith({ spend: { a: 1 } });
  server.comment(pastPull(server, summary), "outsider", summaryWith({ spend: { a: 500 } }));
  server.edit(pastPull(server, summary).comments[0], "author", summary);
  server.comment(pastPull(server), "github-actions", summary);
  server.comment(pastPull(server), "own-app[bot]", summary);
  pastPull(server, summary.replace(/receipt ..../, "receipt "));
  pastPull(server, summaryWith({ version: 2 }));

  const report = await reportOn(server, { login: "maintainer" });
  expect(report.totals).toMatchObject({ changes: 1, costUsd: 1, unreadable: 5 });
  expect(Object.fromEntries(report.unreadable.map(({ pullRequest, reason }) => [pullRequest, reason]))).toEqual({
    2: expect.stringContaining("last edited by author"),
    3: "The summary was posted by github-actions, whose receipts are not trusted.",
    4: expect.stringContaining("--receipt-author own-app[bot]"),
    5: expect.stringContaining("damaged"),
    6: expect.stringContaining("newer version"),
  });
  expect(reportPage(report).warnings).toEqual([expect.stringContaining("#6, #5, #4, #3, #2")]);
  const ofApp = await reportOn(server, { login: "maintainer", receiptAuthor: "own-app" });
  expect(ofApp.changes.map(({ id }) => id)).toEqual(["#4"]);
});

test("adds up a pull request's jobs, wherever in a long conversation they are", async () => {
  const server = await start();
  const pull = pastPull(server, summaryWith({ findings: [recorded("Both", { status: "fixed" })], spend: { a: 1 } }));
  for (let index = 0; index < 120; index++) server.comment(pull, "author", "Hello.");
  server.comment(
    pull,
    "github-actions[bot]",
    summaryWith({ findings: [recorded("Both")], spend: { a: 2 } }, { name: "web" }),
  );
  expect((await reportOn(server)).totals).toMatchObject({
    changes: 1,
    costUsd: 3,
    findings: { total: 1, mergedOpen: 1 },
  });
  expect((await reportOn(server, { name: "web" })).totals.costUsd).toBe(2);
});

test("remembers the overrides and incomplete runs of earlier heads", async () => {
  const w = await clonedWorld();
  await w.run(w.pullEvent(), { keyless: true });
  await w.run(w.pullEvent(), { keyless: true });
  await w.run(w.pullEvent(), { script: raising(P0) });
  w.say("reader", `/review-loop override ${w.pull.headCommit} let me`);
  await w.run(w.say("maintainer", `/review-loop override ${w.pull.headCommit} an *urgent* release`));
  w.push({ "run.js": SAFE });
  expect((await w.run(w.pullEvent())).verdict).toBe("pass");

  const { changes, incomplete } = await reportOn(w.github);
  expect(changes).toMatchObject([{ overrides: [{ by: "maintainer", reason: "an *urgent* release" }], gravest: "P0" }]);
  expect(incomplete).toEqual([{ cause: expect.stringMatching(/key/), runs: 1, pullRequests: [1] }]);
});

test("a blocker that was argued away still counts as having blocked", async () => {
  const w = await blockedPull();
  await w.command("author", "ask Isn't it a constant?", { script: WITHDRAWS });
  await w.run(w.pullEvent());
  const { totals } = await reportOn(w.github);
  expect(totals).toMatchObject({ findings: { withdrawn: 1 }, wouldBlock: { P0: 0 }, everBlocked: { P0: 1 } });
});

test.for(RELEASES)("reads what $version posted", async (release) => {
  const server = await start();
  for (const file of ["blocked/pull.json", "blocked/killed.json", "overridden/pull.json"]) {
    pastPull(server, undefined, release.json(file));
  }
  const text = "## ⚠️ review-loop: Incomplete\n\nlane:a\\_b failed. The &lt;model> refused. Try `a\\*`.\n\nMore.";
  pastPull(server, summaryWith({}, { text }));
  const { totals, changes } = await reportOn(server);
  const [blocked, killed, overridden, incomplete] = changes.toSorted((a, b) => a.pullRequest - b.pullRequest);
  expect(totals).toMatchObject({ changes: 4, unreadable: 0, wouldBlock: { P0: 3 } });
  expect(blocked.costUsd).toBeGreaterThan(0);
  expect(blocked.findings.map(({ status }) => status)).toEqual(expect.arrayContaining(["open", "fixed", "dismissed"]));
  expect(killed).toMatchObject({ reservedUsd: 10, incomplete: [expect.stringContaining("cut off")] });
  expect(overridden).toMatchObject({ overrides: [{ by: "maintainer", reason: "the API is down" }], incomplete: [] });
  expect(incomplete.incomplete).toEqual(["lane:a_b failed. The <model> refused. Try `a\\*`."]);
});

async function withPulls(total: number) {
  const server = await start();
  const summary = summaryWith({ spend: { a: 1 } });
  for (let index = 0; index < total; index++) pastPull(server, summary);
  return server;
}

test("pages by last update, stops at the period's start, and misses none that is updated meanwhile", async () => {
  const server = await withPulls(200);
  server.fault = ({ body }) => {
    if (body.includes('"after":"25"')) server.comment(server.state.pulls[150], "author", "Late.");
    return undefined;
  };
  const { totals } = await reportOn(server, { since: new Date(server.state.pulls[140].comments[0].updatedAt) });
  expect(totals).toMatchObject({ changes: 60, costUsd: 60 });
  expect(server.requests.map(({ route }) => route)).toEqual(Array(5).fill("graphql"));
});

test("waits out a short rate limit, and reports what it has at a long one", async () => {
  const server = await withPulls(30);
  failNext(server, "graphql", undefined, "429");
  expect(await reportOn(server)).toMatchObject({ complete: true, totals: { changes: 30 } });

  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.round(Date.now() / 1000) + 3600) };
  failNext(server, "graphql", undefined, undefined, {
    headers,
    body: { errors: [{ type: "RATE_LIMITED", message: "No." }] },
  });
  server.requests.length = 0;
  const report = await reportOn(server);
  expect(report).toMatchObject({
    complete: false,
    totals: { changes: 25 },
    stopped: expect.stringContaining("Run again after"),
  });
  expect(server.requests).toHaveLength(3);
});

test("goes on through REST where GraphQL gives up on a page", async () => {
  const server = await withPulls(28);
  server.fault = ({ body }) => (body.includes('"after":"25"') ? "503" : undefined);
  expect(await reportOn(server)).toMatchObject({ complete: true, totals: { changes: 28, costUsd: 28 } });
});

test("a token that may not read pull requests is an error, and no empty report", async () => {
  await expect(reportOn(await withPulls(1), { permissions: {} })).rejects.toThrow("`pull-requests: read`");
});

test("the command takes its repository and settings from the checkout, and writes a job summary", async () => {
  const server = await start({ ".github/review-loop.yml": "receipt-author: own-app[bot]\n" });
  server.comment(
    pastPull(server),
    "own-app[bot]",
    summaryWith({ findings: [recorded("Reads past the end")], spend: { a: 1 } }),
  );
  const [folder, env] = [tempFolder(), { GITHUB_API_URL: server.url, GITHUB_TOKEN: server.token() }];
  const args = ["report", "--since", "2025-12-01", "--format", "markdown", "--output-dir", folder];
  const checkout = server.checkout();
  checkout.git("branch", "--move", "main", "trunk");
  checkout.git("remote", "set-head", "origin", "--delete");
  checkout.git("update-ref", "-d", "refs/remotes/origin/main");
  const { code, stdout } = await runCli(args, { cwd: checkout.root, env });
  expect([code, readdirSync(folder)]).toEqual([0, ["report.html", "report.json", "report.md"]]);
  expect(toHtml(stdout)).toContain(`<a href="${server.state.url}/pull/1">`);
  expect(stdout.replaceAll(server.url, "").replace(/ to [\d-]+/, "")).toMatchSnapshot();

  const lost = await runCliInProcess(["report"], { cwd: folder, env });
  expect([lost.code, lost.stderr]).toEqual([2, expect.stringContaining("--repo OWNER/NAME")]);
});

test("without a checkout, --config follows the file's `extends`", async () => {
  const server = await start();
  const policy = createRepo({ ".github/review-loop.yml": "receipt-author: own-app[bot]\n" });
  server.state.others["acme/policy"] = { root: policy.root };
  server.comment(pastPull(server), "own-app[bot]", summaryWith({ spend: { a: 1 } }));
  const cwd = tempFolder();
  writeFileSync(join(cwd, "own.yml"), "extends: acme/policy\n");
  const args = ["report", "--repo", "acme/shop", "--config", "own.yml", "--since", "2025-12-01", "--format", "json"];
  const { stdout } = await runCliInProcess(args, { cwd, env: { ...server.env, GITHUB_TOKEN: server.token() } });
  expect(JSON.parse(stdout).totals).toMatchObject({ costUsd: 1, unreadable: 0 });
});

test("--since", () => {
  const now = new Date("2026-03-31T12:00:00Z");
  const days = ["30d", "2 Weeks", "36h", "2026-01-31", "2026-01-31T23:00:00-02:00"].map((typed) =>
    parseSince(typed, now).toISOString().slice(5, 13),
  );
  expect(days).toEqual(["03-01T12", "03-17T12", "03-30T00", "01-31T00", "02-01T01"]);
  for (const typed of ["30", "0d", "3m", "-1d", "2026-02-31", "2026-13-01", "2027-01-01", "2026-01-01Tx", "May"]) {
    expect(() => parseSince(typed, now), typed).toThrow("--since: must be");
  }
});
