import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../src/adapters/workspace/workspace.js";
import type { Receipt } from "../../../src/core/receipt.js";
import { refusingSandbox, type Sandbox } from "../../../src/core/sandbox.js";
import { reviewAndFix } from "../../../src/fix/loop.js";
import { decodeReceipt, encodeReceipt } from "../../../src/receipt/codec.js";
import { review } from "../../../src/review/review.js";
import { sandboxFor } from "../../../src/run/sandbox.js";
import { withEngine } from "../../fix/in-process.js";
import { addTest, type Bug, edit, SHOP, SOURCE, SUITE, TESTS, TOTAL, unsureOf } from "../../fix/shop.js";
import { findings, httpError, type Script, submit, verdict } from "../../support/messages-script.js";
import { changed } from "../../support/pipeline.js";
import { remember } from "../../support/remember.js";
import { gitEnv, type TestRepo, tempFolder } from "../../support/repo.js";
import { brokenTill, confirm, FAILS, newTill, PACKAGE, PASSES, PROOF, PROVING, proof, RIGHT } from "./till.js";

const SETTINGS = { fix: "off", reproduce: true, sandbox: "none", "test-command": "node {file}" };

interface Given {
  script?: Script;
  settings?: object;
  bugs?: Bug[];
  earlier?: Receipt;
  sandbox?: Sandbox;
}

async function run(repo: TestRepo, { script, settings, bugs = [TOTAL], earlier, sandbox }: Given = {}) {
  const runs: string[] = [];
  const setup = { script: { ...PROVING, ...script }, settings: { ...SETTINGS, ...settings } };
  const result = await withEngine(repo, bugs, setup, (request, engine, checkout) => {
    const real = sandbox ?? sandboxFor(request.settings, checkout, { env: gitEnv, secrets: engine.secrets });
    const counted: Sandbox["run"] = async (command, content, options) => {
      const start = () => real.run(command, content, options);
      // Many tests begin with the same runs. A second try within one review is a run of its own.
      const ran = await (sandbox ? start() : remember(["sandbox", runs.length, command, content, options.file], start));
      runs.push(`${content.commit === request.change.head ? "head" : "base"} ${ran.end}`);
      return ran;
    };
    return review({ ...request, earlier, sandbox: { ...real, run: counted } }, engine);
  });
  const { requests } = result.server;
  return {
    ...result.review,
    runs,
    finding: result.review.findings[0],
    receipt: decodeReceipt(encodeReceipt(result.receipt, 60_000)) as Receipt,
    requests,
    asked: requests.map(({ step }) => step.replace(/:[\da-f]{8}/, "")).filter((step) => /^reproduce|:2$/.test(step)),
  };
}

const [TEST, CONFIRM] = ["reproduce:test", "reproduce:confirm"];
const rejecting = (quote: string) => ({
  "verify:": verdict("rejected", { evidence: [{ path: SOURCE, line: 5, quote }] }),
});

test("a P1 in doubt whose test fails twice on the head and passes on the base is verified, and blocks", async () => {
  const repo = brokenTill();
  const first = await run(repo, { script: unsureOf(TOTAL) });
  expect(first.runs).toEqual(["head failed", "head failed", "base passed"]);
  expect(first.asked).toEqual([TEST, CONFIRM]);
  expect(first.requests.at(-1)?.question).toContain("7 !== 12");
  expect(first.finding).toMatchObject({
    status: "verified",
    reproduction: { status: "reproduced", test: FAILS[0].replace },
  });
  expect([first.verdict, first.reason]).toEqual(["blocked", "1 reproduced finding at P1 or above blocks this change."]);

  const gates = [{}, { "fail-on-reproduced": "P0" }, { "fail-on": "never" }];
  const again = await Promise.all(gates.map((settings) => run(repo, { earlier: first.receipt, settings })));
  expect(again.map(({ verdict }) => verdict)).toEqual(["blocked", "pass", "pass"]);
  expect(again.flatMap(({ requests, runs }) => [...requests, ...runs])).toEqual([]);
});

test("a reproduced finding yields to a rule that is merged later", async () => {
  const repo = brokenTill();
  const first = await run(repo);
  const rule = { path: ".github/review-loop/rules/till.md", line: 1, quote: "The till adds on purpose." };
  repo.switch("main").commit({ [rule.path]: rule.quote });
  repo.switch("work");
  const script = { "lane:": findings(), "verify:": verdict("rejected", { evidence: [rule] }) };
  const second = await run(repo, { earlier: first.receipt, bugs: [], script });
  expect([first.verdict, second.verdict, second.finding.rule?.path]).toEqual(["blocked", "pass", rule.path]);
});

test("the test's writer hears the change's purpose with no brief, and a second verifier sees the diff", async () => {
  const script = {
    adversary: submit({ findings: [], intent: "Round each total." }),
    "reproduce:test:": submit({ edits: PASSES }),
  };
  const { requests } = await run(brokenTill(), { script, settings: { depth: "quick" } });
  expect(requests.find(({ step }) => step.startsWith(TEST))?.text).toContain("Round each total.");
  expect(requests.find(({ step }) => step.endsWith(":2"))?.text).toContain(`=== ${SOURCE} (`);
});

test("a lesser finding gets no test, and a declined one is not asked for again on the same content", async () => {
  expect((await run(brokenTill(), { bugs: [{ ...TOTAL, claim: { priority: "P2" } }] })).asked).toEqual([]);
  const repo = brokenTill();
  const first = await run(repo, { script: { "reproduce:test:": submit({ edits: [], note: "It needs a bank." }) } });
  expect(first.finding).toMatchObject({
    status: "verified",
    reproduction: { status: "not-tried", reason: "It needs a bank." },
  });
  expect([first.verdict, first.runs]).toEqual(["pass", []]);
  expect((await run(repo, { earlier: first.receipt })).requests).toEqual([]);
});

test("a test that doesn't build gets two more tries, each shown the output, and none is judged twice", async () => {
  const broken = submit({ edits: proof("totl(3, 4), 12") });
  const script = {
    "reproduce:test:": [broken, broken, submit({ edits: FAILS })],
    "reproduce:confirm:": [confirm("rejected"), confirm("verified")],
  };
  const mended = await run(brokenTill(), { script });
  expect(mended.asked).toEqual([TEST, CONFIRM, TEST, TEST, CONFIRM]);
  expect(mended.requests.at(-2)?.question.match(/# Try \d/g)).toHaveLength(2);
  expect(mended.requests.at(-2)?.question).toContain("totl is not defined");
  expect(mended.verdict).toBe("blocked");

  const never = await run(brokenTill(), { script: { ...script, "reproduce:test:": broken } });
  expect([never.asked, never.verdict]).toEqual([[TEST, CONFIRM, TEST, TEST], "pass"]);
  expect(never.finding.reproduction).toMatchObject({
    status: "not-reproduced",
    reason: expect.stringContaining("None of 3"),
  });
});

test.each([
  ["cites code", rejecting(TOTAL.quote)["verify:"], "rejected"],
  ["cites none", verdict("rejected", { evidence: [] }), "verified"],
])("a passing test goes to a verifier, who %s", async (_, second, status) => {
  const script: Script = {
    "reproduce:test:": submit({ edits: PASSES }),
    "verify:": (request) => (request.step.endsWith(":2") ? second : verdict("verified"))(request),
  };
  const { finding, runs, requests } = await run(brokenTill(), { script });
  expect(requests.at(-1)?.question).toContain("total(2, 2)");
  expect([finding.status, finding.reproduction?.status, runs]).toEqual([status, "not-reproduced", ["head passed"]]);
});

test("a test that fails only once proves nothing", async () => {
  const mark = JSON.stringify(join(tempFolder(), "ran"));
  const unsteady = `import fs from "node:fs";\nif (!fs.existsSync(${mark})) process.exitCode = 1;\nfs.writeFileSync(${mark}, "");\n`;
  const { runs, asked, verdict } = await run(brokenTill(), {
    script: { "reproduce:test:": submit({ edits: [edit(PROOF, "", unsteady)] }) },
  });
  expect([runs, asked, verdict]).toEqual([["head failed", "head passed"], [TEST], "pass"]);
});

test("a failure that the base shares is not reproduced, even if a model calls the code new", async () => {
  const repo = changed({ ...PACKAGE, [SOURCE]: SHOP }, { [SOURCE]: `${SHOP}export const open = true;\n` });
  const script = {
    "reproduce:test:": submit({ edits: FAILS, control: PASSES }),
    "reproduce:confirm:": confirm("verified", { newCode: true }),
  };
  const { finding, verdict } = await run(repo, { script });
  expect([finding.reproduction?.reason, verdict]).toEqual([expect.stringContaining("fails on the base too"), "pass"]);
});

test.each([
  ["a control that passes", { edits: FAILS, control: PASSES }, "reproduced"],
  ["a passing case beside it", { edits: proof("total(2, 2), 4", "total(3, 4), 12") }, "reproduced"],
  ["a control that fails", { edits: FAILS, control: proof("total(1, 5), 5") }, "not-reproduced"],
  ["no control", { edits: FAILS }, "not-reproduced"],
])("new code with %s", async (_, answer, status) => {
  const script = { "reproduce:test:": submit(answer), "reproduce:confirm:": confirm("verified", { newCode: true }) };
  expect((await run(newTill(), { script })).finding.reproduction?.status).toBe(status);
});

test("a new feature that fails just as the base does is told from it by the control", async () => {
  const repo = changed(
    { ...PACKAGE, [SOURCE]: SHOP },
    { [SOURCE]: SHOP.replace(TOTAL.quote, `if (count === 1) return price;\n  ${TOTAL.quote}`) },
  );
  const script = {
    "reproduce:test:": submit({ edits: FAILS, control: proof("total(5, 1), 5") }),
    "reproduce:confirm:": confirm("verified", { newCode: true }),
  };
  const { verdict, runs } = await run(repo, { script });
  expect([verdict, runs.slice(2)]).toEqual(["blocked", ["base failed", "head passed", "base failed"]]);
});

test("the test step may write nothing but a test", async () => {
  const { finding, runs } = await run(brokenTill(), { script: { "reproduce:test:": submit({ edits: TOTAL.fix }) } });
  expect([finding.reproduction?.status, runs]).toEqual(["not-tried", []]);
});

test("on later pushes the test outweighs the verifier, until it passes, and again if the fix is undone", async () => {
  const repo = brokenTill({ [TESTS]: SUITE });
  const edits = addTest("three teas", "assert.equal(shop.total(3, 4), 12)");
  const first = await run(repo, { script: { "reproduce:test:": submit({ edits }) } });
  const push = (code: string, earlier: Receipt, more: Given = {}) => {
    repo.commit({ [SOURCE]: `${SHOP.replace(TOTAL.quote, code)}// ${code}\n` });
    return run(repo, { earlier, bugs: [], script: rejecting(code), ...more });
  };

  const untested = await push("return 0 + price + count;", first.receipt, { sandbox: refusingSandbox("Not here.") });
  expect([untested.verdict, untested.notes]).toEqual(["blocked", [expect.stringContaining("Not here.")]]);
  const reworded = await push("return count + price;", first.receipt);
  expect([reworded.verdict, reworded.finding.status, reworded.asked]).toEqual(["blocked", "verified", []]);
  expect((await run(repo, { earlier: reworded.receipt, bugs: [] })).requests).toEqual([]);

  const fixed = await push("return count * price;", reworded.receipt);
  expect([fixed.verdict, fixed.finding.status, fixed.runs]).toEqual(["pass", "fixed", ["head passed"]]);
  const undone = await push("return +count + price;", fixed.receipt);
  expect([undone.verdict, undone.asked]).toEqual(["blocked", []]);
});

test("a test that no longer fits the code doesn't hold up a real fix", async () => {
  const repo = brokenTill();
  const first = await run(repo);
  const code = "return count * price;";
  repo.commit({ [SOURCE]: SHOP.replace(TOTAL.quote, code).replace("total(", "sum(") });
  const script = { ...rejecting(code), "reproduce:confirm:": confirm("rejected") };
  const renamed = await run(repo, { earlier: first.receipt, bugs: [], script });
  expect([renamed.verdict, renamed.finding.status, renamed.asked]).toEqual(["pass", "fixed", [CONFIRM]]);
});

test("a step that fails leaves a gap, which the next run fills", async () => {
  const repo = brokenTill();
  const first = await run(repo, { script: { "reproduce:confirm:": httpError(400) } });
  expect(first.verdict).toBe("incomplete");
  expect((await run(repo, { earlier: first.receipt })).verdict).toBe("blocked");
});

test("a receipt that is short of room keeps a reproduced finding's test whole, or else the finding alone", async () => {
  const { receipt } = await run(brokenTill());
  const [finding] = receipt.findings;
  const noise = (length: number) => randomBytes(length).toString("base64");
  const crowded = (test: string) => {
    const findings = [{ ...finding, reproduction: { ...finding.reproduction, output: noise(3000), test } }];
    const payload = encodeReceipt({ ...receipt, findings } as Receipt, 3000);
    expect(payload.length).toBeLessThanOrEqual(3000);
    return decodeReceipt(payload)?.findings[0].reproduction;
  };
  expect(crowded(FAILS[0].replace)).toMatchObject({ status: "reproduced", test: FAILS[0].replace });
  expect(crowded(noise(4000))).toEqual({
    ...finding.reproduction,
    reason: expect.any(String),
    test: undefined,
    output: undefined,
  });
});

test("a fix reuses the test, and commits it", async () => {
  const repo = brokenTill({ [TESTS]: SUITE });
  const setup = { script: PROVING, settings: { ...SETTINGS, fix: "patch", "test-command": "node --test {file}" } };
  const { steps, last } = await withEngine(repo, [TOTAL], setup, (request, engine, checkout) => {
    const means = { env: gitEnv, secrets: engine.secrets };
    const sandbox = sandboxFor(request.settings, checkout, means);
    return reviewAndFix({ ...request, sandbox }, engine, { workspace: openWorkspace(checkout, means) });
  });
  expect([steps, last.review.verdict]).toEqual([["plan", "edit"], "pass"]);
  expect([repo.read(SOURCE), repo.git("show", `HEAD:${PROOF}`).trim()]).toEqual([RIGHT, FAILS[0].replace.trim()]);
});
