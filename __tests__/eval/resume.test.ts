import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { loadPrompts } from "../../src/adapters/assets.js";
import { createCaseRunner } from "../../src/cli/eval/case-runner.js";
import { openStore } from "../../src/cli/eval/files.js";
import { readCases } from "../../src/eval/cases.js";
import { score } from "../../src/eval/score.js";
import { findings, httpError, submit } from "../support/messages-script.js";
import { type MessagesServer, startMessagesServer } from "../support/messages-server.js";
import { filler } from "../support/pipeline.js";
import { createRepo, tempFolder } from "../support/repo.js";
import { DEFECT, evaluated, history, INJECTION, raising, sessionFor } from "./harness.js";

const { repo, faulty, clean } = history();
let server: MessagesServer;
beforeAll(async () => {
  server = await startMessagesServer();
});
afterAll(() => server.close());

const asked = () => ({
  reviews: server.requestsFor("lane:security").length,
  matches: server.requestsFor("eval:").length,
});

function sameFolder() {
  const folder = tempFolder();
  const run = (cases: object[], { settings = [], script = {}, ...options } = {}) => {
    server.reset({ ...raising(INJECTION), ...script });
    return evaluated(cases, {
      clones: repo.root,
      env: server.env,
      settings: ["--output-dir", folder, "--lanes", "security", "--depth", "quick", ...settings],
      ...options,
    });
  };
  return { folder, run };
}

test("an interrupted run reports what it has, and the next does only the rest", async () => {
  const { run, folder } = sameFolder();
  const stop = new AbortController();
  const adversary = ({ text }: { text: string }) => {
    if (text.includes("=== util.js")) stop.abort(new Error("Cancelled."));
    return findings();
  };
  const cases = [faulty, clean, { ...clean, id: "last", title: "Another" }];
  const first = await run(cases, { signal: stop.signal, script: { adversary } });
  expect(first.code).toBe(3);
  expect(first.report.cases).toMatchObject([{ status: "scored" }, { status: "incomplete" }, { status: "not-run" }]);

  const { code, report } = await run(cases, { settings: ["--max-cost", "20", "--timeout", "30"] });
  expect(code).toBe(0);
  expect(asked()).toEqual({ reviews: 2, matches: 0 });
  expect(report.cases[0]).toEqual({ ...first.report.cases[0], resumed: true });
  expect(report.cost.thisRunUsd).toBeLessThan(report.cost.reviewUsd);
  expect(JSON.parse(readFileSync(join(folder, "eval.json"), "utf8"))).toEqual(report);
});

test("only what a difference touches is done again", async () => {
  const { run, folder } = sameFolder();
  await run([faulty], { script: { "eval:match": httpError(400) } });
  await run([faulty]);
  expect(asked(), "after a failed match").toEqual({ reviews: 0, matches: 1 });
  await run([{ ...faulty, defects: [{ ...DEFECT, description: "Reworded." }] }]);
  expect(asked(), "another label").toEqual({ reviews: 0, matches: 1 });
  await run([faulty], { settings: ["--effort", "low"] });
  expect(asked(), "another setting").toEqual({ reviews: 1, matches: 1 });
  await run([faulty], { fresh: true });
  expect(asked(), "--fresh").toEqual({ reviews: 1, matches: 1 });
  for (const name of readdirSync(join(folder, "saved"))) writeFileSync(join(folder, "saved", name), '{"findings": [');
  await run([faulty]);
  expect(asked(), "damaged records").toEqual({ reviews: 1, matches: 1 });
});

test("a change of max-cost redoes only a review whose depth it moves, which the flag never does", async () => {
  const large = createRepo({ "a.js": "" });
  const cases = [{ ...clean, base: large.head(), head: large.commit({ "a.js": filler("a", 401) }) }];
  const { run, folder } = sameFolder();
  const config = join(folder, "team.yml");
  const reviewsUnder = async (inFile: number, flag: string) => {
    writeFileSync(config, `max-cost: ${inFile}\n`);
    const settings = ["--depth", "auto", "--config", config, "--max-cost", flag];
    expect((await run(cases, { clones: large.root, settings })).code).toBe(0);
    return asked().reviews;
  };
  expect(await reviewsUnder(0.01, "5")).toBe(1);
  expect(await reviewsUnder(0.01, "50"), "another flag").toBe(0);
  expect(await reviewsUnder(0.02, "50"), "the same depth").toBe(0);
  expect(await reviewsUnder(50, "50"), "a greater depth").toBe(1);
});

test("nothing is resumed across a change of its prompts", async () => {
  const { session } = sessionFor(["--lanes", "security", "--depth", "quick"], server.env);
  const bench = createCaseRunner({ clones: repo.root, fixtures: "." }, session);
  const means = { maxCost: 10, version: "1", store: openStore(tempFolder(), false, session.secrets) };
  const withPrompt = async (name: string) => {
    server.reset(raising(INJECTION));
    const prompts = new Map([...loadPrompts()].map(([key, text]) => [key, key === name ? `${text}More.` : text]));
    await score(readCases(JSON.stringify(faulty), "cases"), bench, { ...means, prompts });
    return asked();
  };
  await withPrompt("");
  expect(await withPrompt("eval")).toEqual({ reviews: 0, matches: 1 });
  expect(await withPrompt("lanes/security")).toEqual({ reviews: 1, matches: 1 });
});

test("max-cost covers all the cases together, and a second run goes on from there", async () => {
  const { run } = sameFolder();
  const script = { brief: { ...submit({ intent: "Change it." }), usage: { output_tokens: 25_000 } } };
  const prices = ["--prices", "claude-opus-5-5: { input: 0, output: 40 }"];
  const cases = ["a", "b", "c", "d"].map((id) => ({ ...clean, id, title: id }));
  const options = { script, settings: [...prices, "--depth", "standard", "--max-cost", "2.5"] };
  const { code, report } = await run(cases, options);
  expect(code).toBe(3);
  expect(report.cost.thisRunUsd).toBeLessThanOrEqual(2.5);
  expect(report.cases[0].status).toBe("scored");
  expect(report.cases[3]).toMatchObject({ status: "not-run", reason: expect.stringContaining("Run it again") });
  const second = await run(cases, options);
  expect(second.report.falseBlocks.of).toBeGreaterThan(report.falseBlocks.of);
});

test("the judge is under the ceiling too", async () => {
  const prices = ["--prices", "claude-sonnet-5-5: { input: 1, output: 900000 }"];
  const { report } = await sameFolder().run([faulty], { settings: prices, judgeModel: "claude-sonnet-5-5" });
  expect(asked()).toEqual({ reviews: 1, matches: 0 });
  expect(report.cases).toMatchObject([{ status: "incomplete", reason: expect.stringContaining("max-cost: 10") }]);
});
