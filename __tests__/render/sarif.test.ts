import type { Log, Result } from "sarif";
import { describe, expect, test } from "vitest";
import type { Finding } from "../../src/core/finding.js";
import { type SarifOptions, sarif } from "../../src/render/sarif.js";
import { CANARY } from "../support/markdown.js";
import { busyReview, knownSecrets, sampleFinding, sampleReview } from "../support/reviews.js";
import { sampleChange } from "./sample-change.js";

const numbered = (...without: number[]) =>
  Array.from({ length: 30 }, (_, at) => (without.includes(at + 1) ? "" : `line ${at + 1}\n`)).join("");
const ODD = "a b/menü#1?[id]:(100%).ts";
const { change, repo } = sampleChange({
  "a.ts": { head: "a\nb\nc\nd" },
  [ODD]: { head: "a" },
  "cut.ts": { base: numbered(), head: numbered(2, 15, 30), from: "old.ts" },
  "emptied.ts": { base: "a\n", head: "" },
  "gone.ts": { base: "a\nb\nc\nd" },
});

const at = (line: number, overrides: Partial<Finding> = {}) =>
  sampleFinding({ path: "a.ts", line, endLine: line, evidence: [], ...overrides });
const locationOf = (result?: Result) => result?.locations?.[0]?.physicalLocation;

async function run(findings: Finding[], overrides: Parameters<typeof sampleReview>[0] = {}, options?: SarifOptions) {
  const review = sampleReview({ change, findings, ...overrides });
  const log: Log = JSON.parse(await sarif(review, { repo, secrets: knownSecrets(CANARY) }, options));
  const [only, ...others] = log.runs;
  expect(others).toEqual([]);
  return { ...only, log, results: only?.results ?? [], rules: only?.tool.driver.rules ?? [] };
}

test("a whole log", async () => expect((await run([at(2)], {}, { version: "1.2.3" })).log).toMatchSnapshot());

test("only verified findings are results, and each has its rule", async () => {
  const { results, rules } = await run(busyReview().findings);
  expect(results.map(({ properties }) => properties?.id)).toEqual(["3f9a1c07", "b41d77e2", "0c5e92aa"]);
  expect(rules.map(({ id }) => id)).toEqual(results.map(({ ruleId }) => ruleId));
  expect(rules.map(({ properties }) => properties?.tags?.[0])).toEqual(["Risk", "Reliability", "Resilience"]);
});

test.each<[Parameters<typeof sampleReview>[0], string[]]>([
  [{}, ["error", "warning", "note"]],
  [{ settings: { "fail-on": "P1" } }, ["error", "error", "note"]],
  [{ settings: { "fail-on": "never" } }, ["warning", "warning", "note"]],
  [{ settings: { "merge-policy": "coverage-only" } }, ["warning", "warning", "note"]],
  [{ override: { by: "maintainer", reason: "Hotfix." } }, ["warning", "warning", "note"]],
])("only what blocks is an error: %j", async (overrides, levels) => {
  const findings = [at(1), at(2, { id: "2", priority: "P1" }), at(3, { id: "3", priority: "P3" })];
  expect((await run(findings, overrides)).results.map(({ level }) => level)).toEqual(levels);
});

test("a security rule is high enough to fail code scanning's check only when all its results block", async () => {
  const score = async (...findings: Finding[]) => (await run(findings)).rules[0]?.properties?.["security-severity"];
  expect(await score(at(1))).toBe("9.5");
  expect(await score(at(1), at(2, { id: "2", priority: "P1" }))).toBe("6.9");
  expect(await score(at(1, { category: "correctness" }))).toBeUndefined();
});

test("an alert keeps its rule and GitHub's line hash when its wording and priority change", async () => {
  for (const finding of [at(2), at(2, { id: "2", title: "Reworded", priority: "P2" })]) {
    expect((await run([finding])).results).toMatchObject([
      { ruleId: "security", partialFingerprints: { primaryLocationLineHash: "54703d4cd895b18:1" } },
    ]);
  }
  expect((await run([at(2, { check: "secrets" })])).results[0]?.ruleId).toBe("security/secrets");
});

test("a path is encoded by segment", async () => {
  const { results } = await run([at(1, { path: ODD })]);
  expect(locationOf(results[0])?.artifactLocation?.uri).toBe("a%20b/men%C3%BC%231%3F%5Bid%5D%3A%28100%25%29.ts");
});

describe("a finding on the base", () => {
  const cited = [{ path: "caller.ts", side: "head" as const, line: 3, quote: "three" }];
  test.each<[string, Finding, string, number]>([
    ["removed code is where it used to be", at(15, { path: "cut.ts" }), "cut.ts", 14],
    ["a renamed file has its new name", at(15, { path: "old.ts" }), "cut.ts", 14],
    ["a line between hunks has moved up", at(22, { path: "cut.ts" }), "cut.ts", 20],
    ["a removed last line is on the new last line", at(30, { path: "cut.ts" }), "cut.ts", 27],
    ["an emptied file is at its start", at(1, { path: "emptied.ts" }), "emptied.ts", 1],
    ["a deleted file is at the code that it cites", at(2, { path: "gone.ts", evidence: cited }), "caller.ts", 3],
    ["a deleted file that cites none keeps its place", at(2, { path: "gone.ts" }), "gone.ts", 2],
  ])("%s", async (_, finding, uri, startLine) => {
    const [result] = (await run([{ ...finding, side: "base" }])).results;
    expect(locationOf(result)).toMatchObject({ artifactLocation: { uri }, region: { startLine } });
    expect(result?.partialFingerprints?.primaryLocationLineHash).toMatch(/^[\da-f]+:\d+$/);
    expect(result?.message.text).toContain("as it was before the change");
  });
});

test("a message holds no secret, link or placeholder", async () => {
  const { results } = await run([at(1, { title: `${CANARY} [a](1) {0}` })]);
  expect(results[0]?.message.text).toContain("P0: [REDACTED] \\[a\\](1) {{0}}");
});

test("carried alerts are kept once, without their old indexes", async () => {
  const earlier = (await run([at(1, { title: "Old" }), at(3, { category: "access" })])).results;
  const carried = [...earlier.map((result) => ({ ...result, ruleIndex: 7 })), { message: { text: "No place" } }];
  const { results, rules } = await run([at(1, { title: "New" })], {}, { carried });
  expect(results.map((result) => [result.ruleId, result.ruleIndex])).toEqual([
    ["security", undefined],
    ["access", undefined],
  ]);
  expect(results[0]?.message.text).toContain("New");
  expect(rules.map(({ id }) => id)).toEqual(["security", "access"]);
});

test("a named job has its own category, and a gap marks the run unsuccessful", async () => {
  expect(await run([], { settings: { name: "api" }, gaps: ["No key."] })).toMatchObject({
    automationDetails: { id: "review-loop/api/" },
    invocations: [{ executionSuccessful: false, toolExecutionNotifications: [{ message: { text: "No key." } }] }],
  });
});
