import { afterAll, beforeAll, expect, test } from "vitest";
import { callTool, findings, httpError, verdict } from "../support/messages-script.js";
import { type MessagesServer, startMessagesServer } from "../support/messages-server.js";
import { claim } from "../support/pipeline.js";
import { createRepo } from "../support/repo.js";
import { DEFECT, evaluated, history, INJECTION, judging, lines, raising } from "./harness.js";

const { repo, faulty, clean } = history();
let server: MessagesServer;
beforeAll(async () => {
  server = await startMessagesServer();
});
afterAll(() => server.close());

const run = (cases: object[], { settings = [], ...options }: Parameters<typeof evaluated>[1] = {}) =>
  evaluated(cases, { clones: repo.root, env: server.env, settings: ["--depth", "quick", ...settings], ...options });

test("reports recall by severity, findings, false blocks, cost and time", async () => {
  const far = { ...DEFECT, line_start: 3, severity: "nit", description: "A step is repeated." };
  const cases = [{ ...faulty, defects: [DEFECT, far] }, clean];
  server.reset(raising(INJECTION, claim("util.js", 1, "export const one = 1;")));
  const { code, report, err } = await run(cases);
  expect(server.refusals).toEqual([]);
  expect(code).toBe(0);
  expect(report).toMatchObject({
    complete: true,
    recall: {
      critical: { of: 0, rate: null },
      high: { count: 1, of: 1 },
      low: { count: 0, of: 1 },
      all: { rate: 0.5 },
    },
    findings: { total: 2, perChange: 1, unmatched: 1 },
    falseBlocks: { count: 1, of: 1 },
  });
  expect(report.cost.matchUsd).toBeGreaterThan(0);
  expect(report.cost.thisRunUsd).toBeCloseTo(report.cost.reviewUsd + report.cost.matchUsd, 9);
  expect(report.time.seconds).toBeGreaterThan(0);
  expect(err).toContain("[1/2] faulty: 1 finding, 1 labelled defect found");

  const [judged, again] = server.requestsFor("eval:match");
  expect(again).toBeUndefined();
  expect(judged?.text).toContain(DEFECT.description);
  expect(judged?.text).not.toContain(far.description);
  expect(server.requests.filter(({ text }) => text.includes(DEFECT.description))).toEqual([judged]);

  const { out } = await run([...cases, { ...clean, id: "broken", head: clean.base }], { format: "text" });
  expect(out.replace(/\$[\d.]+/g, "$X").replace(/[\d.]+ s\b/g, "N s")).toMatchSnapshot();
});

test("the same place is no match unless the judge sees the same defect", async () => {
  server.reset({ ...raising(INJECTION), "eval:match": judging(false) });
  const { report } = await run([faulty], { judgeModel: "claude-sonnet-5-5" });
  expect(report).toMatchObject({ recall: { all: { count: 0, of: 1 } }, findings: { unmatched: 1 } });
  expect(server.requestsFor("eval:match")[0]?.body.model).toBe("claude-sonnet-5-5");
});

test("an unconfirmed finding is no match", async () => {
  server.reset({ ...raising(INJECTION), "verify:": verdict("unconfirmed") });
  const { report } = await run([faulty]);
  expect(report).toMatchObject({ recall: { all: { count: 0 } }, findings: { total: 0, unconfirmed: 1 } });
});

test("a finding on a deleted line matches a label at the head's numbers, in a place that also_at gives", async () => {
  const own = createRepo({ "app.js": `${lines(20, "old")}${lines(20)}check(user);\n${lines(5, "end")}` });
  const base = own.head();
  const head = own.commit({ "app.js": `${lines(20)}${lines(5, "end")}` });
  server.reset(raising(claim("app.js", 41, "check(user);", { side: "base" })));
  const defects = [{ ...DEFECT, line_start: 1, also_at: [[20, 20]] }];
  const { report } = await run([{ ...faulty, base, head, defects }], { clones: own.root });
  expect(report.cases[0].findings).toMatchObject([{ matched: true, places: [{ line: 21 }] }]);
});

test("a judge that skips a pair leaves the case unscored", async () => {
  server.reset({ ...raising(INJECTION), "eval:match": callTool("submit_matches", { matches: [] }) });
  const { code, report } = await run([faulty]);
  expect(code).toBe(3);
  expect(report.cases).toMatchObject([{ status: "incomplete", reason: expect.stringContaining("not be matched") }]);
  expect(report.recall.all.of).toBe(0);
});

test("neither an incomplete review nor a case that can't run counts as clean, and the rest go on", async () => {
  server.reset({
    ...raising(INJECTION),
    "lane:correctness": ({ text }) => (text.includes("=== util.js") ? httpError(400) : findings()),
  });
  const { code, report } = await run([{ ...clean, id: "lost", head: "f".repeat(40) }, clean, faulty]);
  expect(code).toBe(3);
  expect(report.cases).toMatchObject([{ status: "failed" }, { status: "incomplete" }, { status: "scored" }]);
  expect(report).toMatchObject({ complete: false, falseBlocks: { of: 0, rate: null }, findings: { perChange: 1 } });
});

test.each([
  ["no key", { ANTHROPIC_API_KEY: "" }],
  ["a wrong key", { ANTHROPIC_API_KEY: "not-the-key-123" }],
])("%s stops the run at its first case", async (_, env) => {
  server.reset();
  const { code, report } = await run([clean, faulty], { env: { ...server.env, ...env } });
  expect(code).toBe(3);
  expect(report.cases).toMatchObject([
    { status: "incomplete" },
    { status: "not-run", reason: expect.stringMatching(/key/i) },
  ]);
});

test("timeout ends one case, and the next begins", async () => {
  server.reset({ "lane:correctness": { fault: "stall" } });
  const { report } = await run([clean, faulty], { settings: ["--timeout", "0.2s"] });
  const late = { status: "incomplete", reason: expect.stringContaining("timeout") };
  expect(report.cases).toMatchObject([late, late]);
});

test("with no model the report says so", async () => {
  const { out } = await run([clean], { settings: ["--model", "none"], format: "text" });
  expect(out).toContain("none (built-in checks only)");
});

test("a label that points at nothing is noted", async () => {
  const defects = [{ ...DEFECT, line_start: 99, needs_context_from: "lib.js" }];
  const { report } = await run([{ ...faulty, defects }], { settings: ["--model", "none"] });
  expect(report.notes).toEqual([expect.stringContaining("line 99 of app.js"), expect.stringContaining("lib.js")]);
});

test("no tool, guideline or setting sees a commit after the head, even when the base has moved on", async () => {
  const own = createRepo({ "app.js": lines(30), "AGENTS.md": "Keep EARLY rules.\n" }).branch("work");
  const head = own.commit({ "app.js": `${lines(30)}eval(input);\n` }, "Run input");
  const later = { "AGENTS.md": "FUTURE\n", ".github/review-loop.yml": "guidance: FUTURE\n", "next.js": "FUTURE();\n" };
  own.commit({ ...later, "app.js": "FUTURE();\n" }, "FUTURE fix");
  own.switch("main").commit(later, "FUTURE rules");
  const calls = ["head", "base"].flatMap((side) => [
    { name: "search", input: { pattern: "FUTUR", side } },
    { name: "read_file", input: { path: "next.js", side } },
  ]);
  calls.push(
    { name: "history", input: { path: "app.js" } as never },
    { name: "history", input: { path: "app.js", startLine: 31 } as never },
  );
  server.reset({ "lane:security": [{ calls }, findings()] });
  const labelled = { ...faulty, base: "main", head, title: "Own title", fix_link: "FUTURE" };
  expect((await run([labelled], { clones: own.root, settings: ["--depth", "auto"] })).code).toBe(0);
  const seen = server.requests.map(({ text }) => text).join("\n");
  for (const text of ["EARLY", "Own title", "31|"]) expect(seen).toContain(text);
  expect(seen).not.toContain("FUTURE");
});
