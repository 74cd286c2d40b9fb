import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { clonedWorld } from "../action/world.js";
import { runInProcess } from "../cli/in-process.js";
import { fix } from "../fix/in-process.js";
import { type Bug, edit, scriptFor, tidy } from "../fix/shop.js";
import { withBubblewrap } from "../support/bubblewrap.js";
import { runAction } from "../support/bundle.js";
import { findings, type Script, submit, verdict, verifyAll } from "../support/messages-script.js";
import { startMessagesServer } from "../support/messages-server.js";
import { changed, claim, filler, usePipeline } from "../support/pipeline.js";

const SETTINGS = `overrides:
  - paths: [billing/]
    fail-on: P1
    guidance: Amounts are whole cents.
    test-command: python3 -m unittest {file}
  - paths: [web/**]
    comment-on: P0
    test-command: node --test {file}
`;
const python = (sign: string) => `def total(price, count):\n    return price ${sign} count\n`;
const script = (sign: string) => `export function half(price) {\n  return price ${sign} 2;\n}\n`;
const unit = (name: string, price: number, count: number, sum: number) =>
  `import unittest\nfrom till import total\n\nclass Till(unittest.TestCase):\n    def test_${name}(self):\n        self.assertEqual(total(${price}, ${count}), ${sum})\n`;
const spec = (price: number, half: number) =>
  `import assert from "node:assert";\nimport { test } from "node:test";\nimport { half } from "./cart.mjs";\ntest("half of ${price}", () => assert.equal(half(${price}), ${half}));\n`;

const BASE = {
  ".github/review-loop.yml": SETTINGS,
  "billing/till.py": python("*"),
  "billing/test_till.py": unit("pair", 2, 2, 4),
  "web/cart.mjs": script("/"),
  "web/cart.test.mjs": spec(4, 2),
};
const HEAD = { "billing/till.py": python("+"), "web/cart.mjs": script("-") };

const TILL: Bug = {
  title: "total adds",
  path: "billing/till.py",
  quote: "return price + count",
  test: [edit("billing/test_teas.py", "", unit("teas", 3, 4, 12))],
  fix: [edit("billing/till.py", "price + count", "price * count")],
};
const CART: Bug = {
  title: "half subtracts",
  path: "web/cart.mjs",
  quote: "return price - 2;",
  test: [edit("web/half.test.mjs", "", spec(8, 4))],
  fix: [edit("web/cart.mjs", "price - 2", "price / 2")],
};

async function model(answers: Script = {}) {
  const server = await startMessagesServer({ script: answers });
  onTestFinished(server.close);
  return server;
}

test("one job holds Python billing to P1 and JavaScript web to P0", async () => {
  const w = await clonedWorld({ base: BASE, head: HEAD });
  const inputs = { lanes: "correctness" };
  const first = await w.run(w.pullEvent("opened"), {
    script: scriptFor(w.repo, [TILL, CART]),
    inputs,
    start: runAction,
  });
  expect([first.code, first.outputs.findings, first.outputs.blocking]).toEqual([1, "2", "1"]);
  expect(w.pull.comments).toHaveLength(1);
  expect(w.summary()).toContain("1 verified finding at P1 or above (by `overrides`) blocks this change.");
  expect(w.pull.threads.map(({ path }) => path)).toEqual([TILL.path]);
  expect(first.model.requestsFor("lane:")[0].text).toContain("whole cents.\nIt holds for:\n- billing/till.py");

  w.push({ [TILL.path]: python("*") });
  const second = await w.run(w.pullEvent(), { script: scriptFor(w.repo, [CART]), inputs });
  expect([second.code, second.outputs.findings, second.outputs.blocking]).toEqual([0, "1", "0"]);
});

withBubblewrap("the command reproduces and fixes each finding with its folder's tests, run there", async () => {
  const repo = changed(BASE, HEAD);
  const { env } = await model({
    ...scriptFor(repo, [TILL, CART]),
    "reproduce:test:": ({ text }) => submit({ edits: (text.includes("in the folder billing/") ? TILL : CART).test }),
    "reproduce:confirm:": submit({ status: "verified", reason: "It fails at the assertion." }),
  });
  const run = await runInProcess(["--fix", "--reproduce", "--lanes", "correctness", "--format", "json"], {
    cwd: repo.root,
    env,
  });
  expect(run.code, run.stderr).toBe(0);
  const { applied } = JSON.parse(run.stdout).fixes;
  expect(
    applied.map(({ test, finding: { reproduction } }) => [test, reproduction.status, reproduction.command]),
  ).toEqual([
    ["billing/test_teas.py", "reproduced", "cd billing && python3 -m unittest test_teas.py"],
    ["web/half.test.mjs", "reproduced", "cd web && node --test half.test.mjs"],
  ]);
  expect([repo.read(TILL.path), repo.read(CART.path)]).toEqual([python("*"), script("/")]);
});

test("a fix that reaches into another folder has to pass that folder's commands", async () => {
  const overrides = [
    { paths: "web/", "test-command": "test -f cart.mjs" },
    { paths: "billing/", "lint-command": "! grep -q count2 till.py" },
  ];
  const bug = tidy(CART, { fix: [...(CART.fix ?? []), edit(TILL.path, "+ count", "+ count2")] });
  const { fixes, log } = await fix(changed(BASE, HEAD), [bug], { settings: { overrides, "test-command": "exit 0" } });
  expect([fixes.applied, fixes.flagged[0].reason]).toEqual([[], expect.stringContaining("`lint-command` failed")]);
  expect(log).toContain("lint-command, with the fix, in billing/");
});

test("doctor shows one folder's settings, and warns of a nested file and an idle entry", async () => {
  const repo = changed(
    { ...BASE, ".github/review-loop.yml": `${SETTINGS}  - { paths: biling/, depth: quick }\n` },
    {
      "web/.github/review-loop.yml": "fail-on: never\n",
    },
  );
  const doctor = (path: string, cwd = repo.root) => runInProcess(["doctor", path, "--model", "none"], { cwd });
  const { code, stdout } = await doctor("till.py", join(repo.root, "billing"));
  expect(code).toBe(0);
  expect(stdout).toMatch(/ fail-on +P1 +overrides for billing\/\n/);
  expect(stdout).toMatch(/ test-command +python3 -m unittest \{file\} +overrides for billing\/, run in billing\/\n/);
  expect(stdout).toContain("web/.github/review-loop.yml is not read");
  expect(stdout).toContain("The entry of `overrides` for biling/ matches no file.");
  expect((await doctor("web")).stdout).toMatch(/ fail-on +P0 +default\n.* comment-on +P0 +overrides for web\/\*\*/s);
  expect(await doctor("..")).toMatchObject({ code: 2, stdout: expect.stringContaining("outside this repository") });
});

test("an `ignore` flag that drops a pattern warns before anything is sent", async () => {
  const repo = changed({ ...BASE, ".github/review-loop.yml": "ignore: [billing/]\n" }, HEAD);
  const { env } = await model();
  const { stderr } = await runInProcess(["--ignore", "docs/"], { cwd: repo.root, env });
  expect(stderr).toMatch(/^--ignore replaces the `ignore` of .github\/review-loop.yml and drops `billing\/`/);
});

test("`language` reaches every step, a question's too", async () => {
  const w = await clonedWorld({ base: { ".github/review-loop.yml": "language: de\ndepth: standard\n" } });
  const raised = findings(claim("run.js", 2, "  return eval(input);", { title: "Eingabe wird ausgeführt" }));
  const first = await w.run(w.pullEvent("opened"), { script: { ...verifyAll, "lane:security": raised } });
  const asked = await w.run(w.say("maintainer", "/review-loop ask Warum?", w.pull.threads[0]), {
    script: { "ask:": verdict("verified", { reason: "Weil eval jeden Text ausführt." }) },
  });
  const requests = [...first.model.requests, ...asked.model.requests];
  expect(new Set(requests.map(({ step }) => step.split(":")[0]))).toEqual(
    new Set(["brief", "lane", "verify", "adversary", "ask"]),
  );
  expect(requests.filter(({ text }) => !text.includes("The team reads German."))).toEqual([]);
  expect(w.pull.threads[0].comments.map(({ body }) => body).join()).toMatch(/ausgeführt.*Weil eval/s);
});

const { run } = usePipeline();
const STRICT = { paths: "billing/", "fail-on": "P1" };
const p1 = (path: string, fields = {}) => claim(path, 1, "eval(text);", { priority: "P1", ...fields });
const raising = (...claims: unknown[]) => ({ ...verifyAll, "lane:correctness": findings(...claims) });

test.each([
  ["billing/a.js", "web/a.js", "blocked"],
  ["web/a.js", "billing/a.js", "blocked"],
  ["web/a.js", "shop/a.js", "pass"],
])("a P1 in a file moved from %s to %s: %s", async (from, to, expected) => {
  const repo = changed({ [from]: filler("a", 20) }, { [from]: null, [to]: `eval(text);\n${filler("a", 20)}` });
  const result = await run(repo, { settings: { overrides: [STRICT] }, script: raising(p1(to)) });
  expect([result.change.files[0].kind, result.verdict]).toEqual(["renamed", expected]);
});

const both = () => changed({}, { "billing/a.js": "eval(text);\n", "web/a.js": "eval(text);\n" });

test("the last entry that sets a value wins, and a new gate costs no new reading", async () => {
  const settings = (...overrides: object[]) => ({ "fail-on": "never", overrides });
  const first = await run(both(), {
    settings: settings(STRICT, { paths: "*.js", "comment-on": "P3" }),
    script: raising(p1("billing/a.js")),
  });
  expect(first.verdict).toBe("blocked");
  const second = await run(both(), {
    settings: settings(STRICT, { paths: "*.js", "fail-on": "P0" }),
    earlier: first.receipt,
  });
  expect([second.verdict, second.asked]).toEqual(["pass", []]);
  const guided = await run(both(), { settings: settings({ ...STRICT, guidance: "Cents." }), earlier: first.receipt });
  expect(guided.asked).toContain("lane:correctness");
});

test("a claim in doubt holds up the merge only where it would block", async () => {
  const doubting = (path: string) => ({ ...raising(p1(path)), "verify:": verdict("unconfirmed") });
  const billing = await run(both(), { settings: { overrides: [STRICT] }, script: doubting("billing/a.js") });
  const web = await run(both(), { settings: { overrides: [STRICT] }, script: doubting("web/a.js") });
  const outcome = ({ verdict, asked }: typeof web) => [verdict, asked.filter((step) => step === "verify").length];
  expect([outcome(billing), outcome(web)]).toEqual([
    ["incomplete", 2],
    ["pass", 1],
  ]);
});

test.each([
  ["quick", "billing/", "thorough", "thorough"],
  ["standard", "billing/", "quick", "standard"],
  ["standard", "*.js", "quick", "quick"],
])("with depth %s, and %s at %s, the review is %s", async (general, paths, depth, level) => {
  const result = await run(both(), { settings: { depth: general, overrides: [{ paths, depth }] } });
  expect([result.depth?.level, result.asked.includes("brief")]).toEqual([level, level !== "quick"]);
});
