import { expect, test } from "vitest";
import type { Workspace } from "../../src/core/workspace.js";
import { submit } from "../support/messages-script.js";
import { createRepo } from "../support/repo.js";
import { fix } from "./in-process.js";
import {
  addTest,
  type Bug,
  CLUTTER,
  edit,
  fingerprint,
  GREP_SUITE,
  NODE_TEST,
  QUICK,
  SOURCE,
  SUITE,
  shopRepo,
  TESTS,
  TOTAL,
} from "./shop.js";

const BY_FILE = { "test-command": NODE_TEST };
const BY_GREP = { "test-command": GREP_SUITE };

/** Runs the loop on one bug that must end up flagged, with the repository exactly as it was. */
async function flagged(bug: Bug, setup: Parameters<typeof fix>[2] = {}, repo = shopRepo()) {
  const before = fingerprint(repo);
  const result = await fix(repo, [bug], setup);
  expect(fingerprint(repo)).toEqual(before);
  expect(result.fixes.applied).toEqual([]);
  expect(result.patch).toHaveLength(0);
  expect(result.fixes.flagged).toHaveLength(1);
  return { ...result, ...result.fixes.flagged[0] };
}

test("red, then green, then a commit", async () => {
  const repo = shopRepo();
  const start = repo.head();
  const settings = { ...BY_FILE, "fix-model": "claude-sonnet-5", "verify-model": "claude-haiku-5" };
  const script = { "fix:edit:": submit({ edits: TOTAL.fix, note: "The refund has the same defect." }) };
  const { fixes, last, log, patch, steps, server } = await fix(repo, [TOTAL], { settings, script });

  expect(steps).toEqual(["plan", "test", "confirm", "edit"]);
  expect(fixes).toMatchObject({ exit: "converged", rounds: 1, findingsPerRound: [1, 0], flagged: [], remaining: [] });
  expect(fixes.applied).toMatchObject([{ commit: repo.head(), test: TESTS, round: 1 }]);
  expect(repo.git("log", "--format=%s", "--name-only", `${start}..`)).toBe(
    `fix: total is wrong\n\n${SOURCE}\n${TESTS}`,
  );
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(log).toMatch(/before the fix: failed[\s\S]*7 !== 12[\s\S]*the new test, with the fix: passed/);
  expect(log).toContain("Note on the fix: The refund has the same defect.");
  expect(last.review).toMatchObject({ findings: [], change: { head: repo.head() } });
  expect(server.requestsFor("lane:simplify")).toHaveLength(2);

  const [confirm] = server.requestsFor("fix:confirm");
  expect(confirm.question).toContain("7 !== 12");
  expect(confirm.body).toMatchObject({ model: "claude-haiku-5", messages: { length: 1 } });
  expect(["plan", "test", "edit"].map((step) => server.requestsFor(`fix:${step}`)[0].body.model)).toEqual([
    last.review.settings.model,
    "claude-sonnet-5",
    "claude-sonnet-5",
  ]);
  expect(last.review.settings.model).not.toBe("claude-sonnet-5");

  const fixed = repo.git("rev-parse", "HEAD^{tree}");
  repo.branch("again", start).gitWith(patch, "apply", "--index");
  expect(repo.git("write-tree")).toBe(fixed);
});

test("Python's unittest proves a fix in a new test file, though the fix keeps the file's size", async () => {
  const repo = createRepo({
    "test_base.py": "import unittest\nclass T(unittest.TestCase):\n    def test_ok(self): pass\n",
  });
  repo.branch("work").commit({ "ages.py": "def is_adult(age):\n    return age >= 81\n" });
  const source = `import unittest\nfrom ages import is_adult\n\nclass T(unittest.TestCase):\n    def test_18(self):\n        self.assertTrue(is_adult(18))\n`;
  const bug = {
    ...{ title: "18 is not adult", path: "ages.py", quote: "age >= 81" },
    test: [edit("test_ages.py", "", source)],
    fix: [edit("ages.py", "81", "18")],
  };
  const python = process.platform === "win32" ? "python" : "python3";
  const { fixes, log } = await fix(repo, [bug], { settings: { "test-command": `${python} -m unittest {file}` } });

  expect(fixes.applied).toMatchObject([{ test: "test_ages.py", commit: repo.head() }]);
  expect(log).toMatch(/False is not true[\s\S]*Ran 2 tests/);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a test that passes unchanged flags the finding and withdraws the plan's advice", async () => {
  const test = [edit("test/deep/new.test.js", "", 'import { test } from "node:test";\ntest("fine", () => {});\n')];
  const { reason, dossier, steps } = await flagged({ ...TOTAL, test }, { settings: BY_FILE });
  expect(reason).toMatch(/passed with no fix/);
  expect(dossier.recommendation).toMatch(/^no strong opinion/);
  expect(steps).toEqual(["plan", "test"]);
});

test("a test that fails for another reason earns no fix", async () => {
  const script = { "fix:confirm:": submit({ status: "rejected", reason: "nothing is not defined" }) };
  const { reason, steps } = await flagged({ ...TOTAL, test: addTest("typo", "nothing()") }, { script });
  expect(reason).toMatch(/not for the claimed reason. nothing is not defined/);
  expect(steps).not.toContain("edit");
});

test("a fix that breaks another test is undone", async () => {
  const other = SUITE.replace("total(2, 2), 4", "total(0, 1), 1");
  const { reason } = await flagged(TOTAL, { settings: BY_FILE }, shopRepo({ "test/other.test.js": other }));
  expect(reason).toMatch(/the suite failed[\s\S]*two at two/);
});

test("a fix that fails lint-command is undone", async () => {
  const { reason } = await flagged(CLUTTER, { settings: { ...QUICK, "lint-command": "git grep -q result -- src" } });
  expect(reason).toMatch(/`lint-command` failed/);
});

test("a fix that edits the locked test is refused, and told so once", async () => {
  const { reason, server } = await flagged(
    { ...TOTAL, fix: [edit(`./${TESTS}`, "4), 12", "4), 7")] },
    { settings: BY_GREP },
  );
  expect(reason).toMatch(/locked/);
  expect(server.requestsFor("fix:edit").map(({ results }) => results[0]?.text)).toEqual([
    undefined,
    expect.stringMatching(/locked/),
  ]);
});

test("a fix that rewrites the locked test as it runs proves nothing", async () => {
  const tamper = `${"return price * count;"}\n}\n(await import("node:fs")).writeFileSync("${TESTS}", "// Gone.");\n{`;
  const { reason, notes } = await flagged({ ...TOTAL, fix: [edit(SOURCE, TOTAL.quote, tamper)] });
  expect(reason).toContain(`${TESTS} changed after it was written`);
  expect(notes).toMatch(/test\/shop.test.js changed while a command ran/);
});

test("an oversized fix is flagged, and approval lifts the limit but not the tests", async () => {
  const padded = (body: string) => [edit(SOURCE, TOTAL.quote, `${"// Why.\n  ".repeat(49)}${body}`)];
  const repo = shopRepo();
  const { reason, id, finding, dossier } = await flagged(
    { ...TOTAL, fix: padded("return price * count;") },
    { settings: BY_GREP },
    repo,
  );
  expect(reason).toMatch(/51 lines, and the limit is 50/);
  expect(dossier.toApply).toContain(`review-loop --apply ${id}`);

  const setup = { settings: { ...BY_GREP, fix: "off" }, approvals: [{ id, finding }] };
  const red = await flagged({ ...TOTAL, fix: padded("return 4;") }, setup, repo);
  expect([red.reason, red.fixes.exit]).toEqual([expect.stringMatching(/still failed/), "no-progress"]);
  const { fixes } = await fix(repo, [{ ...TOTAL, fix: padded("return price * count;") }, CLUTTER], setup);
  expect(fixes.applied).toMatchObject([{ id, commit: repo.head() }]);
  expect(fixes.remaining).toMatchObject([{ title: CLUTTER.title }]);
});

test("edits that break a rule can be corrected once", async () => {
  const script = {
    "fix:edit:": [submit({ edits: [edit(SOURCE, "return price", "")] }), submit({ edits: CLUTTER.fix })],
  };
  const { fixes, server } = await fix(shopRepo(), [CLUTTER], { script, settings: { "test-command": undefined } });
  expect(server.requestsFor("fix:edit")[1].results[0].text).toMatch(/more than once/);
  expect(fixes.applied).toHaveLength(1);
});

/** Cuts a test file's time limit to a moment, and reports the suite as taking `suiteMs`, so that no test waits. */
const slowed =
  (suiteMs?: number) =>
  (workspace: Workspace): Workspace => ({
    ...workspace,
    async run(command, options) {
      const run = await workspace.run(command, options.file ? { ...options, limitMs: 20 } : options);
      return { ...run, milliseconds: suiteMs ?? run.milliseconds };
    },
  });
const HANGING = { ...TOTAL, test: addTest("hangs", "new Promise(() => setInterval(() => {}, 1000))") };

test("a hanging test is ended and undone, and the other tests still guard the next fix", async () => {
  const repo = shopRepo();
  const { fixes } = await fix(repo, [HANGING, CLUTTER], { settings: BY_FILE, wrap: slowed() });
  expect(fixes.flagged[0].reason).toMatch(/still running after 60 s/);
  expect(fixes.applied).toMatchObject([{ untested: undefined }]);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test.each([
  ["no test command", { settings: { "test-command": undefined } }, /no `test-command`/],
  ["a suite of over a minute", { settings: QUICK, wrap: slowed(61_000) }, /\{file\}/],
  ["a test file of over a minute", { settings: BY_FILE, wrap: slowed(61_000) }, /takes over 60 s/],
])("with %s, only structural fixes are made, and called untested", async (_, setup, why) => {
  const repo = shopRepo();
  // Its plan's word that it is structural doesn't excuse a behavioural fix from its test.
  const { fixes } = await fix(repo, [{ ...HANGING, plan: CLUTTER.plan }, CLUTTER], setup);
  expect(fixes.flagged).toMatchObject([{ reason: expect.stringMatching(why) }]);
  expect(fixes).toMatchObject({ exit: "refused", applied: [{ untested: true }] });
  expect(repo.git("log", "-1", "--format=%B")).toMatch(/^tidy: [\s\S]*Untested/);
  expect(repo.read(TESTS)).toBe(SUITE);
});

test("a structural fix needs green before and after", async () => {
  const broken = await flagged({ ...CLUTTER, fix: [edit(SOURCE, "name.trim()", "name")] });
  expect(broken.reason).toMatch(/the suite failed/);

  const red = await flagged(CLUTTER, { settings: { "test-command": "exit 1" } });
  expect(red.fixes).toMatchObject({ exit: "refused", reason: expect.stringMatching(/isn't green/) });
  expect(red.steps).toEqual(["plan"]);
});

test("missing tests are added if they pass, and escalated as a defect if they fail", async () => {
  const gap = { ...TOTAL, claim: { category: "testing" }, plan: { strategy: "test-only" } };
  const repo = shopRepo();
  expect((await flagged(gap, {}, repo)).reason).toMatch(/real defect[\s\S]*7 !== 12/);

  const passing = { ...gap, test: addTest("nothing costs nothing", "assert.equal(shop.total(0, 0), 0)") };
  const { steps } = await fix(repo, () => (repo.read(TESTS) === SUITE ? [passing] : []));
  expect(steps).toEqual(["plan", "test"]);
  expect(repo.git("log", "-1", "--format=%s", "--name-only")).toBe(`tidy: total is wrong\n\n${TESTS}`);
});
