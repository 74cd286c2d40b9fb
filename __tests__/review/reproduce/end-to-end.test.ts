import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readComment } from "../../../src/render/read-comment.js";
import { clonedWorld, world } from "../../action/world.js";
import { runInProcess } from "../../cli/in-process.js";
import { type Bug, edit, fingerprint, SHOP, SOURCE, scriptFor, shopRepo, TESTS, TOTAL } from "../../fix/shop.js";
import { withBubblewrap } from "../../support/bubblewrap.js";
import { runAction, runCli } from "../../support/bundle.js";
import { type Script, submit, verdict } from "../../support/messages-script.js";
import { startMessagesServer } from "../../support/messages-server.js";
import { changed } from "../../support/pipeline.js";
import { gitEnv, tempFolder } from "../../support/repo.js";
import { brokenTill, FAILS, PACKAGE, PROOF, PROVING, RIGHT } from "./till.js";

const PULL = { base: { ...PACKAGE, [SOURCE]: RIGHT }, head: { [SOURCE]: SHOP } };
const INPUTS = { reproduce: "true", "test-command": "node --test {file}", lanes: "correctness" };
const FLAGS = ["--lanes", "correctness", "--test-command"];

async function model(script: Script) {
  const server = await startMessagesServer({ script });
  onTestFinished(server.close);
  return server;
}

withBubblewrap("the Action blocks on a reproduced P1, shows the proof, and passes once the test does", async () => {
  const shop = await world({ ...PULL, start: runAction });
  const job = (script: Script) =>
    shop.run(shop.pullEvent(), { script, inputs: INPUTS, cwd: shop.github.checkout(shop.pull).root });
  const first = await job({ ...scriptFor(shop.repo, [TOTAL]), ...PROVING });
  expect([first.code, first.verdict]).toEqual([1, "blocked"]);
  const [{ body }] = shop.pull.threads[0].comments;
  expect(body).toMatch(
    /^<!--.*-->\n### Reproduced \(P1\): total is wrong\n\n\*\*Blocks the merge\*\*.*\n\n\*\*Reproduced:\*\* The test/,
  );
  for (const part of [FAILS[0].replace, `$ node --test ${PROOF}\n`, "7 !== 12"]) expect(body).toContain(part);
  expect(readComment(body)).toMatchObject({
    priority: "P1",
    evidence: [{ path: SOURCE }],
    reproduction: { status: "reproduced", reason: shop.receipt()?.findings[0].reproduction?.reason },
  });

  const quote = "return count * price;";
  shop.push({ [SOURCE]: SHOP.replace(TOTAL.quote, quote) });
  const second = await job({ "verify:": verdict("rejected", { evidence: [{ path: SOURCE, line: 5, quote }] }) });
  expect([second.verdict, shop.receipt()?.findings[0].status]).toEqual(["pass", "fixed"]);
});

withBubblewrap("the command reproduces a defect in uncommitted Python, and leaves the tree alone", async () => {
  const source = (body: string) => ({ "till.py": `def total(price, count):\n    ${body}\n` });
  const repo = changed(source("return price * count"), { "notes.txt": "Notes\n" }).write(
    source("return price + count"),
  );
  const bug: Bug = { title: "total adds", path: "till.py", quote: "return price + count" };
  const text =
    "import unittest\nfrom till import total\n\nclass Total(unittest.TestCase):\n    def test_teas(self):\n        self.assertEqual(total(3, 4), 12)\n";
  const { env } = await model({
    ...scriptFor(repo, [bug]),
    ...PROVING,
    "reproduce:test:": submit({ edits: [edit("tests/test_total.py", "", text)] }),
  });
  const before = fingerprint(repo);

  const run = await runCli(["--reproduce", "--format", "json", ...FLAGS, "python3 -m unittest {file}"], {
    cwd: repo.root,
    env,
  });
  expect(run.code).toBe(1);
  expect(JSON.parse(run.stdout).findings[0].reproduction).toEqual({
    status: "reproduced",
    reason: expect.stringContaining("passes on the base"),
    path: "tests/test_total.py",
    test: text,
    command: "python3 -m unittest tests/test_total.py",
    output: expect.stringContaining("AssertionError: 7 != 12"),
  });
  expect(fingerprint(repo)).toEqual(before);
});

withBubblewrap("a fix is proved in the sandbox when that is asked for", async () => {
  const repo = shopRepo();
  const mark = join(tempFolder(), "ran");
  const { env } = await model(scriptFor(repo, [TOTAL]));
  const command = `touch ${mark} litter; node ${TESTS}`;
  await runInProcess(["--fix", "--sandbox", "bubblewrap", ...FLAGS, command], { cwd: repo.root, env });
  expect(repo.git("log", "-1", "--format=%s")).toBe("fix: total is wrong");
  expect([mark, join(repo.root, "litter")].filter(existsSync)).toEqual([]);
});

test.each([
  ["a fork", { fork: true }, "pull_request", /from a fork/],
  ["a bot", { author: "renovate[bot]" }, "pull_request", /a bot's/],
  ["the base branch's rights", {}, "pull_request_target", /runs none of a change's code/],
])("a job with %s runs no test, and still finishes its review", async (_, pull, name, why) => {
  const shop = await clonedWorld({ ...PULL, pull });
  const event = { ...shop.pullEvent(), name, undocumented: name !== "pull_request" };
  const script = { ...scriptFor(shop.repo, [TOTAL]), ...PROVING };
  const job = await shop.run(event, { script, inputs: { ...INPUTS, sandbox: "none" } });
  expect([job.verdict, job.asked.filter((step) => step.startsWith("reproduce"))]).toEqual(["pass", []]);
  expect(shop.receipt()?.findings[0].reproduction).toEqual({ status: "not-tried", reason: expect.stringMatching(why) });
});

test("without a working sandbox the review finishes, and both it and doctor say how to get one", async () => {
  const repo = brokenTill();
  const bin = tempFolder();
  const server = await model({ ...scriptFor(repo, [TOTAL]), ...PROVING, doctor: { text: "Here." } });
  writeFileSync(join(bin, "bwrap"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  const options = { cwd: repo.root, env: { ...server.env, PATH: `${bin}${delimiter}${gitEnv.PATH}` } };
  const flags = ["--reproduce", ...FLAGS, "node --test {file}"];

  const review = await runInProcess([...flags, "--format", "json"], options);
  expect([review.code, server.requestsFor("reproduce:")]).toEqual([0, []]);
  expect(JSON.parse(review.stdout).notes).toEqual([expect.stringContaining("apt-get install -y bubblewrap")]);
  const doctor = await runInProcess(["doctor", ...flags], options);
  expect([doctor.code, doctor.stdout]).toEqual([2, expect.stringMatching(/✗ sandbox .*apt-get install/)]);
});

test("reproduce needs a test command, and the settings file can't choose the sandbox", async () => {
  await expect(runInProcess(["--reproduce"], { cwd: brokenTill().root })).rejects.toThrow(
    "reproduce needs test-command",
  );
  const cwd = brokenTill({ ".github/review-loop.yml": "sandbox: none\n" }).root;
  await expect(runInProcess([], { cwd })).rejects.toThrow("can't be set in the settings file");
});
