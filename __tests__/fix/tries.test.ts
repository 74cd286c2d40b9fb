import { expect, test } from "vitest";
import type { Workspace } from "../../src/core/workspace.js";
import { submit } from "../support/messages-script.js";
import { fix } from "./in-process.js";
import {
  CHANGE,
  CLUTTER,
  edit,
  fingerprint,
  GREP_SUITE,
  NODE_TEST,
  QUICK,
  SHOP,
  SOURCE,
  SUITE,
  shopRepo,
  TESTS,
  TOTAL,
} from "./shop.js";

const totalOf = (body: string) => submit({ edits: [edit(SOURCE, TOTAL.quote, body)] });

/** Chance decides the runs of the project's commands, in this order. The later ones are real. */
const byChance =
  (...ends: ("passed" | "failed")[]) =>
  (workspace: Workspace): Workspace => ({
    ...workspace,
    async run(command, options) {
      const end = ends.shift();
      return end ? { end, output: "7 !== 12", milliseconds: 1 } : workspace.run(command, options);
    },
  });

async function unfixed(
  repo: ReturnType<typeof shopRepo>,
  ...args: [Parameters<typeof fix>[1], Parameters<typeof fix>[2]?]
) {
  const before = fingerprint(repo);
  const result = await fix(repo, ...args);
  expect([result.fixes.applied, fingerprint(repo)]).toEqual([[], before]);
  return { ...result, reason: result.fixes.flagged[0]?.reason };
}

const COMMENTED = { ...TOTAL, fix: [edit(SOURCE, TOTAL.quote, `// Checked.\n\n    ${TOTAL.quote}  `)] };

test("a test that fails once by chance earns no edit", async () => {
  const { fixes, reason, steps } = await unfixed(shopRepo(), [COMMENTED], {
    wrap: byChance("passed", "failed", "passed"),
  });
  expect(reason).toMatch(/failed once and then passed/);
  expect([steps, fixes.exit, fixes.failures]).toEqual([["plan", "test"], "no-progress", 1]);
});

test("an edit of comments and blank space is no fix, even for a test that fails twice and would then pass", async () => {
  const wrap = byChance("passed", "failed", "failed", "passed", "passed");
  const { fixes, reason } = await unfixed(shopRepo(), [COMMENTED], { wrap });
  expect([reason, fixes.exit]).toEqual([expect.stringMatching(/only comments or blank space/), "no-progress"]);
});

test("a test that passes once by chance proves no fix, and the same edit gets no second chance", async () => {
  const { log, steps } = await unfixed(shopRepo(), [TOTAL], {
    script: { "fix:edit:": totalOf("return count + price;") },
    wrap: byChance("passed", "failed", "failed", "passed", "failed", "passed", "passed"),
  });
  expect(steps.filter((step) => step === "edit")).toHaveLength(3);
  expect(log.match(/not run again/g)).toHaveLength(2);
});

test("each try is shown how the earlier ones failed, and only the last is committed", async () => {
  const repo = shopRepo();
  const script = {
    "fix:edit:": [totalOf("return price - count;"), totalOf("return 12;"), submit({ edits: TOTAL.fix })],
  };
  const { fixes, server } = await fix(repo, [TOTAL], { script });

  const [first, second, third] = server.requestsFor("fix:edit").map(({ question }) => question);
  expect(first).not.toContain("undone:");
  expect(second).toMatch(/\+ {2}return price - count;[\s\S]*-1 !== 12/);
  expect(third).toMatch(/-1 !== 12[\s\S]*\+ {2}return 12;[\s\S]*12 !== 4/);
  expect(fixes).toMatchObject({ exit: "converged", failures: 0, applied: [{ tries: 3, commit: repo.head() }] });
  expect(repo.read(SOURCE)).toBe(SHOP.replace(TOTAL.quote, "return price * count;"));
  expect(repo.read(TESTS).match(/total is right/g)).toHaveLength(1);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("after three tries the finding is flagged with the last output", async () => {
  const script = { "fix:edit:": [1, 2, 3, 12].map((value) => totalOf(`return price === 2 ? 4 : ${value};`)) };
  const { reason, fixes } = await unfixed(shopRepo(), [TOTAL], { script });
  expect([reason, fixes.failures]).toEqual([expect.stringMatching(/^None of 3 tries[\s\S]*3 !== 12/), 1]);
});

test("a step that declines a second try leaves the first one's failure on record", async () => {
  const script = { "fix:edit:": [totalOf("return 4;"), submit({ edits: [], note: "It needs a redesign." })] };
  expect((await unfixed(shopRepo(), [TOTAL], { script })).reason).toMatch(/needs a redesign[\s\S]*4 !== 12/);
});

test("a fix of structure is tried again for the linter, with nothing left of a file that only the first try edited", async () => {
  const repo = shopRepo({ "src/other.js": "export const n = 1;\n" });
  const careless = [edit("src/other.js", "1", "1 + 0"), ...(CLUTTER.fix ?? [])];
  const { fixes, server } = await fix(repo, [CLUTTER], {
    script: { "fix:edit:": [submit({ edits: careless }), submit({ edits: CLUTTER.fix })] },
    settings: { ...QUICK, "lint-command": 'git grep "1 + 0" && exit 1 || exit 0' },
  });
  expect(server.requestsFor("fix:edit")[1].question).toMatch(/`lint-command` failed[\s\S]*src\/other.js:export/);
  expect(fixes.applied).toMatchObject([{ kind: "structure", tries: 2 }]);
  expect([repo.git("show", "--format=", "--name-only"), repo.git("status", "--porcelain")]).toEqual([SOURCE, ""]);
});

test("a file that someone edits between two tries stops the loop, and keeps their work", async () => {
  const repo = shopRepo();
  const theirs = `${SHOP}// Mine.\n`;
  const wrap = (workspace: Workspace): Workspace => ({
    ...workspace,
    restore() {
      repo.write({ [SOURCE]: theirs });
      return workspace.restore();
    },
  });
  const { fixes, steps } = await fix(repo, [TOTAL], {
    wrap,
    settings: { "test-command": GREP_SUITE },
    script: { "fix:edit:": totalOf("return 4;") },
  });
  expect([fixes.exit, steps.at(-2), repo.read(SOURCE)]).toEqual(["incomplete", "confirm", theirs]);
});

const RED = { [TESTS]: SUITE.replace("total(2, 2), 4", "total(2, 3), 6") };

test("an existing test that the defect breaks is the red one, and its finding is fixed first", async () => {
  const repo = shopRepo(RED);
  const start = repo.head();
  const confirm = ({ text, question }: { text: string; question: string }) =>
    submit({ status: question.includes("5 !== 6") && !text.includes(TOTAL.title) ? "rejected" : "verified" });
  const later = { ...TOTAL, claim: { priority: "P2" } };
  const { fixes, steps, server } = await fix(repo, [CHANGE, later, CLUTTER], {
    script: { "fix:confirm:": confirm },
    settings: { "test-command": NODE_TEST },
  });

  expect(steps.join(" ")).toBe("plan confirm confirm plan edit test confirm edit plan edit");
  expect(server.requestsFor("fix:edit")[0].question).toContain("5 !== 6");
  expect(fixes).toMatchObject({ exit: "converged", flagged: [], applied: { length: 3 } });
  expect(fixes.applied[0]).toMatchObject({ kind: "behaviour", test: TESTS, existingTest: true });
  expect(repo.git("show", "--format=%P %B", "--name-only", "HEAD~2")).toMatch(
    new RegExp(`^${start} fix: total is wrong[\\s\\S]*An existing test in ${TESTS} failed[\\s\\S]*\\n\\n${SOURCE}$`),
  );
});

test("not even approval lets a fix edit the existing test that proves it", async () => {
  const repo = shopRepo(RED);
  const bug = { ...TOTAL, fix: [edit(TESTS, "3), 6", "3), 5")] };
  const [{ id, finding }] = (await unfixed(repo, [bug])).fixes.flagged;
  expect((await unfixed(repo, [bug], { approvals: [{ id, finding }] })).reason).toMatch(/locked/);
});

test.each([
  ["for another reason", RED, { script: { "fix:confirm:": submit({ status: "rejected" }) } }, ["plan", "confirm"]],
  ["by chance", {}, { wrap: byChance("failed") }, ["plan"]],
  ["whatever the fix", {}, { settings: { "test-command": "exit 1" } }, ["plan", "confirm", "edit", "edit", "edit"]],
])("a suite that is red %s proves nothing", async (_, files, setup, asked) => {
  const { fixes, steps } = await unfixed(shopRepo(files), [TOTAL, CLUTTER], setup);
  expect([fixes.exit, steps]).toEqual(["refused", asked]);
});
