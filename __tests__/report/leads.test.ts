import { expect, test } from "vitest";
import { namedLeads, rewriteLeads } from "../../src/report/backtest/leads.js";
import { mergedChanges } from "../../src/report/backtest/merged-changes.js";
import { lines } from "../eval/harness.js";
import { createRepo, open } from "../support/repo.js";

const change = (id: string, message: string, pullRequest?: number) => ({
  id,
  pullRequest,
  title: message.split("\n")[0],
  commits: [{ id: id.padEnd(40, "0"), message }],
});

test.each([
  ['Revert "Other words"\n\nThis reverts commit abc1234000.', "reverted"],
  ['Revert "Add a cache (#12)" (#13)', "reverted"],
  ["Back out\n\nReverts acme/shop#12", "reverted"],
  ['Mend it\n\nFixes: abc1234 ("Add a cache")', "blamed"],
  ["fix: a regression from https://github.com/acme/shop/pull/12", "blamed"],
  ["This was introduced by commit `ABC1234`", "blamed"],
  ["Broken in PR #12.", "blamed"],
  ["Builds on #12, see abc1234", undefined],
  ["Introduced in #123", undefined],
  ["Caused by other/project#12", undefined],
  ['Revert "Add a cache (#12)"\n\nThis reverts commit 9999999.', undefined],
])("%j", (message, kind) => {
  const leads = namedLeads([change("def5678", message), change("abc1234", "Add a cache (#12)", 12)]);
  expect([...leads].map(([id, [lead]]) => [id, lead.kind, lead.by.id])).toEqual(
    kind ? [["abc1234", kind, "def5678"]] : [],
  );
});

test("a pull request that came with a release branch stands for that merge", () => {
  const merge = change("abc1234", "Merge pull request #20 from acme/next", 20);
  merge.commits.push({ id: "1".repeat(40), message: "Add a cache (#12)\n\nIt is faster." });
  expect(namedLeads([change("def5678", "fix: revert PR #12"), merge]).get("abc1234")).toMatchObject([
    { kind: "reverted" },
  ]);
});

test("a finding's lines are followed through a rename and other edits, and only a fix's rewrite is a lead", async () => {
  const repo = createRepo({ "a.js": "" });
  let text = lines(30);
  const edit = (path: string, from: string, to: string, message: string) => {
    text = text.replace(from, to);
    repo.commit({ [path]: text }, message);
  };
  repo.commit({ "a.js": text }, "Add steps");
  edit("a.js", "step(1);\n", "one();\ntwo();\nthree();\n", "Fix the start");
  edit("a.js", "step(10);", "tidy(10);", "Tidy a prefix");
  edit("a.js", "tidy(10);", "mend(10);", "Fix what was tidied");
  repo.remove("a.js");
  edit("b.js", "", "", "Move the steps");
  edit("b.js", "step(21);", "mend(21);", "fix(steps): mend one");
  edit("b.js", "step(20);", "mend(20);", "fix(steps): mend another");

  const checkout = await open(repo);
  const changes = (await mergedChanges(checkout, repo.head(), 10)).map((each) => ({ ...each, findings: [] }));
  const at = (line: number, endLine = line) => ({ id: `at ${line}`, path: "a.js", line, endLine });
  changes.at(-1).findings = [at(10), at(19), at(20, 21), at(22)];
  expect([...(await rewriteLeads(changes, checkout.repo)).values()]).toMatchObject([
    [{ kind: "rewritten", finding: "at 20", by: { title: "fix(steps): mend one" } }],
  ]);
});

test.each([
  ["Merge branch 'topic'", "Fix the step", 1],
  ["Merge branch 'topic' into 'main'\n\nFix the step", "Try again", 1],
  ["Merge branch 'topic'", "Tidy the step", 0],
  ["Merge pull request #2 from a/topic\n\nAdd a feature", "Fix a typo", 0],
])("a merge %j of %j gives %i leads", async (merge, message, count) => {
  const repo = createRepo({ "a.js": "" });
  repo.commit({ "a.js": "step(1);\n" }, "Add a step");
  repo.branch("topic").commit({ "a.js": "mend(1);\n" }, message);
  repo.switch("main").git("merge", "--no-ff", "--message", merge, "topic");
  const checkout = await open(repo);
  const [later, first] = await mergedChanges(checkout, repo.head(), 2);
  const changes = [
    { ...later, findings: [] },
    { ...first, findings: [{ id: "one", path: "a.js", line: 1, endLine: 1 }] },
  ];
  expect((await rewriteLeads(changes, checkout.repo)).size).toBe(count);
});
