import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { testHistory } from "../../src/cli/history/backtest.js";
import { spreadOf } from "../../src/report/history.js";
import { runInProcess } from "../cli/in-process.js";
import { evaluated, INJECTION, lines, raising, sessionFor } from "../eval/harness.js";
import { runCli } from "../support/bundle.js";
import { findings, submit, verdict } from "../support/messages-script.js";
import { type MessagesServer, startMessagesServer } from "../support/messages-server.js";
import { claim, filler } from "../support/pipeline.js";
import { createRepo, type TestRepo, tempFolder } from "../support/repo.js";

let server: MessagesServer;
beforeAll(async () => {
  server = await startMessagesServer();
});
afterAll(() => server.close());

const SLOW = claim("list.js", 1, "sort(all);", { priority: "P2", category: "performance", title: "Sorts every time" });
const FLAGS = ["--lanes", "security", "--depth", "standard"];

/** A squashed pull request with a P0, a merged one with a P2, an empty commit, and a fix of the P0. */
const shop = (() => {
  const repo = createRepo({ "app.js": lines(30) });
  repo.git("remote", "add", "origin", "git@example.com:acme/shop.git");
  repo.commit({ "app.js": `${lines(30)}eval(input);\n` }, "Run formulas (#1)");
  repo.branch("sorting").commit({ "list.js": "sort(all);\n" });
  repo.commit({ "more.js": "more();\n" });
  repo
    .switch("main")
    .git("merge", "--no-ff", "-m", "Merge pull request #2 from acme/sorting\n\nSort the list", "sorting");
  repo.commit({}, "Run the build again");
  const later = { "AGENTS.md": "Hindsight: never run a formula.\n", "app.js": `${lines(30)}parse(input);\n` };
  repo.commit(later, "Fix formulas with hindsight (#3)\n\nThe hole was introduced in #1.");
  return repo.snapshot();
})();

async function tested(
  repo: TestRepo,
  { settings = [], script = {}, signal = undefined, env = server.env, ...flags } = {},
) {
  const raise = ({ text }) =>
    findings(...[INJECTION, SLOW].filter(({ line, evidence }) => text.includes(`${line}+${evidence[0].quote}`)));
  server.reset({ ...raising(), "lane:security": raise, ...script });
  const { session, said } = sessionFor([...FLAGS, ...settings], env, signal);
  const before = process.cwd();
  process.chdir(repo.root);
  try {
    const code = await testHistory({ last: 3, format: "json", dryRun: false, fresh: false, ...flags }, session);
    return { code, ...said, report: "format" in flags ? undefined : JSON.parse(said.out) };
  } finally {
    process.chdir(before);
  }
}

test("reviews each merged change as it stood, and says what each gate would have blocked", async () => {
  const repo = shop();
  const { code, report, err } = await tested(repo);
  expect(code).toBe(0);
  expect(report.totals).toMatchObject({ changes: 3, reviewed: 3, findings: 2, wouldBlock: { P0: 1, P1: 1, P2: 2 } });
  const [fix, merge, faulty] = report.changes;
  expect(merge).toMatchObject({ title: "Sort the list", url: "https://example.com/acme/shop/pull/2", leads: [] });
  expect(faulty.findings).toMatchObject([{ priority: "P0", path: "app.js", line: 31, lanes: ["security"] }]);
  expect(faulty.leads).toMatchObject([
    { kind: "blamed", by: { id: fix.id } },
    { kind: "rewritten", by: { id: fix.id }, finding: faulty.findings[0].id },
  ]);
  expect(report.totals.costUsd).toBeCloseTo(fix.costUsd + merge.costUsd + faulty.costUsd, 5);
  expect(err).toMatch(
    /^\[1\/3] \w+: 0 findings, \$[\d.]+\. About [\d.]+ s and \$[\d.]+ to go\. \$[\d.]+ of max-cost is left/m,
  );
  expect(repo.git("status", "--porcelain")).toBe("");

  const ofEarlier = server.requests.slice(server.requests.findIndex(({ text }) => text.includes("=== list.js")));
  expect(ofEarlier.length).toBeGreaterThan(5);
  expect(ofEarlier.filter(({ text }) => /hindsight|parse\(input/i.test(text))).toEqual([]);

  const { out } = await tested(repo, { format: "text", settings: ["--base", "main", "--max-cost", "3"] });
  expect(server.requests).toEqual([]);
  expect(out.replace(/\$[\d.]+/g, "$$X").replace(/[\d.]+ s\b/g, "N s")).toMatchSnapshot();
  expect(readFileSync(join(repo.root, ".git/review-loop/backtest/backtest.html"), "utf8")).toContain(SLOW.title);
});

test("an interrupted run resumes within the change in hand, and pays for no answer twice", async () => {
  const repo = shop();
  const stop = new AbortController();
  const interrupt = () => {
    stop.abort(new Error("Cancelled."));
    return { fault: "stall" };
  };
  const first = await tested(repo, { signal: stop.signal, script: { "verify:": interrupt } });
  expect([first.code, first.report.changes.map(({ status }) => status)]).toEqual([
    3,
    ["reviewed", "incomplete", "not-run"],
  ]);
  expect(first.err).toContain("not fully reviewed");

  const { code, report } = await tested(repo);
  expect([code, report.totals.wouldBlock]).toEqual([0, { P0: 1, P1: 1, P2: 2 }]);
  expect(server.requestsFor("lane:")).toHaveLength(1);
  expect(report.totals.costUsd).toBeCloseTo(first.report.totals.thisRunUsd + report.totals.thisRunUsd, 5);
});

test("one max-cost covers all the changes", async () => {
  const script = { brief: { ...submit({ intent: "Change it." }), usage: { output_tokens: 25_000 } } };
  const settings = ["--prices", "claude-opus-5-5: { input: 0, output: 40 }", "--max-cost", "2.5"];
  const { code, report } = await tested(shop(), { script, settings });
  expect([code, report.changes[0].status]).toEqual([3, "reviewed"]);
  expect(report.totals.thisRunUsd).toBeLessThanOrEqual(2.5);
  expect(report.changes[2].reason).toContain("The back-test reached `max-cost: 2.5`. Run it again");
});

test("--max-cost pays for a review as deep as the Action's, and for no deeper one", async () => {
  const repo = createRepo({ ".github/review-loop.yml": "max-cost: 0.01\n" });
  repo.commit({ "a.js": filler("a", 401) });
  const under = async (depth: string, dryRun: boolean) =>
    (await tested(repo, { dryRun, settings: ["--lanes", "auto", "--depth", depth, "--max-cost", "50"] })).report;
  const likelyAt = async (depth: string) => (await under(depth, true)).totals.estimate.likelyUsd;
  const standard = await likelyAt("standard");
  expect(await likelyAt("thorough")).toBeGreaterThan(standard);
  expect(await likelyAt("auto")).toBe(standard);

  const { complete, totals } = await under("auto", false);
  const lanes = server.requestsFor("lane:").map(({ step }) => step);
  expect([complete, lanes.sort()]).toEqual([true, ["lane:context", "lane:correctness", "lane:security"]]);
  expect(totals.thisRunUsd).toBeGreaterThan(0.01);
});

test("a claim in doubt is counted apart from what blocks", async () => {
  const { report } = await tested(shop(), { script: { "verify:": verdict("unconfirmed") } });
  expect(report.totals).toMatchObject({ wouldBlock: { P0: 0, P2: 0 }, wouldHold: { P0: 1, P2: 2 }, findings: 0 });
});

test("a dry run needs no key, writes nothing, and leaves out what is paid for", async () => {
  const repo = shop();
  const { code, report } = await tested(repo, { dryRun: true, env: {}, last: 50, settings: ["--max-cost", "0.5"] });
  expect([code, report.totals.changes, server.requests]).toEqual([0, 3, []]);
  expect(report.notes).toEqual(
    [/more than `max-cost: 0.5`/, /an estimate/, /only 3 changes/].map((note) => expect.stringMatching(note)),
  );
  expect(existsSync(join(repo.root, ".git/review-loop"))).toBe(false);

  await tested(repo, { last: 1 });
  const rest = (await tested(repo, { dryRun: true })).report;
  expect(rest.changes.map(({ status }) => status)).toEqual(["reviewed", "planned", "planned"]);
  expect(rest.totals.estimate.likelyUsd).toBeCloseTo(
    report.totals.estimate.likelyUsd - report.changes[0].estimate.likelyUsd,
  );
  expect(rest.totals.estimate.floorUsd).toBeGreaterThan(0);
});

test("what is ignored today is kept from the model in older changes too", async () => {
  const repo = shop();
  repo.commit({ ".github/review-loop.yml": "ignore: [more.js]\n" });
  const { report } = await tested(repo);
  expect(server.requests.some(({ text }) => text.includes("sort(all)"))).toBe(true);
  expect(server.requests.some(({ text }) => text.includes("more();"))).toBe(false);
  expect(report.notes).toEqual([expect.stringContaining("--config .github/review-loop.yml")]);
});

test("no exception of its time brings back what is ignored today", async () => {
  const settings = ".github/review-loop.yml";
  const repo = createRepo({ [settings]: "ignore: ['*.sql', '!staff.sql']\n" });
  repo.commit({ "staff.sql": "select salary;\n", "list.js": "sort(all);\n" });
  repo.commit({ [settings]: "ignore: ['*.sql']\n" });
  await tested(repo);
  const sent = (words: string) => server.requests.some(({ text }) => text.includes(words));
  expect([sent("sort(all)"), sent("salary")]).toEqual([true, false]);
});

test("writes cases that eval reads, and keeps the labels of a file that exists", async () => {
  const repo = shop();
  const caseFile = join(tempFolder(), "cases.jsonl");
  await tested(repo, { caseFile, dryRun: true, last: 1 });
  const labelled = readFileSync(caseFile, "utf8").replace(
    "[]",
    '[{"path":"app.js","line_start":31,"severity":"low","description":"é"}]',
  );
  writeFileSync(caseFile, `\ufeff${labelled.replace("\n", "\r\n")}`, "utf16le");
  await tested(repo, { caseFile, dryRun: true });
  const { report } = await evaluated([], { file: caseFile, clones: repo.root, settings: ["--model", "none"] });
  expect(report.cases.map(({ status, clean }) => [status, clean])).toEqual([
    ["scored", false],
    ["scored", true],
    ["scored", true],
  ]);

  writeFileSync(caseFile, "My notes\n");
  await expect(tested(repo, { caseFile })).rejects.toThrow("not a whole case");
  expect([readFileSync(caseFile, "utf8"), server.requests]).toEqual(["My notes\n", []]);
});

test("a shallow clone's edge is no change", async () => {
  await expect(tested(shop().shallowClone(1))).rejects.toThrow("git fetch --unshallow");
});

test("the median and the 95th percentile", () => {
  expect(spreadOf([])).toBeNull();
  expect(spreadOf([9, 10, 1])).toEqual({ median: 9, p95: 10 });
  expect(spreadOf(Array.from({ length: 40 }, (_, index) => 40 - index))).toEqual({ median: 20.5, p95: 38 });
});

test("the command resumes after it is killed", async () => {
  const { root: cwd } = shop();
  let kill = () => false;
  const brief = ({ text }) => {
    if (text.includes("31+eval")) kill();
    return submit({ intent: "Change it." });
  };
  const [args, env] = [
    ["backtest", "--last", "3", "--format", "html", ...FLAGS],
    { ...server.env, TMPDIR: tempFolder() },
  ];
  server.reset({ brief });
  const killed = await runCli(args, { cwd, env, onStart: (child) => (kill = () => child.kill("SIGKILL")) });
  expect(killed.stdout).toBe("");

  server.reset({});
  const { code, stdout } = await runCli(args, { cwd, env });
  expect([code, server.requestsFor("brief").length]).toEqual([0, 1]);
  expect(stdout).toMatch(/^<!doctype html>.*<b>3 of 3<\/b>/s);
});

test.each([
  [["30"], "backtest takes only flags"],
  [["--last", "0"], "--last: must be a whole number from 1 to 1000"],
  [["--post"], "--post doesn't apply to backtest"],
  [["--format", "sarif"], "must be text, markdown, json or html"],
])("bad usage: %j", async (args, message) => {
  await expect(runInProcess(["backtest", ...args], { cwd: tempFolder() })).rejects.toThrow(message);
});
