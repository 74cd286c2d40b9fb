import { expect, test } from "vitest";
import { connect, samplePull } from "../../support/github/connect.js";

test("reads a pull request, and tells forks, bots and merged ones", async () => {
  const { server, pull, repo } = await samplePull();
  const { pulls } = connect(server);
  expect(await pulls.get(1)).toEqual({
    number: 1,
    url: `${server.state.url}/pull/1`,
    state: "open",
    draft: false,
    fork: false,
    author: "author",
    title: "Change the shop",
    body: "",
    base: { branch: "main", commit: repo.git("rev-parse", "main") },
    head: { branch: "feature", commit: repo.head() },
  });

  const { after } = server.merge(Object.assign(pull, { fork: true, author: "dependabot[bot]" }), { squash: true });
  expect(await pulls.ofCommit(after)).toMatchObject([{ state: "merged", fork: true, author: "dependabot[bot]" }]);
});

test("lists commits, and files beyond the first page", async () => {
  const { server, repo } = await samplePull();
  const many = Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`lib/${index}.js`, `${index}\n`]));
  repo.commit({ ...many, "menü.js": "check(user);\nallow();\n" }, "Add the library\n\nIt was missing.");
  server.push();
  const { pulls } = connect(server);

  expect(await pulls.commitMessages(1)).toEqual(["Change files", "Add the library\n\nIt was missing."]);
  const files = await pulls.files(1);
  expect(files).toHaveLength(123);
  expect(files).toContainEqual({ path: "menü.js", renamedFrom: "guard.js" });
  expect(files).toContainEqual({ path: "lib/7.js", patch: "@@ -0,0 +1 @@\n+7" });
});

test("linked issues are those that it closes or mentions, as far as they can be read", async () => {
  const { server, pull } = await samplePull();
  server.state.issues.push(...[5, 6, 7].map((number) => ({ number, title: `Issue ${number}`, body: "" })));
  Object.assign(pull, { closes: [5], body: "Fixes #5, see #6 and part of #99. We are #7." });
  const { pulls } = connect(server);
  const read = await pulls.get(1);

  expect((await pulls.linkedIssues(read)).map(({ number }) => number)).toEqual([5, 6]);
  expect(await connect(server, { permissions: { "pull-requests": "read" } }).pulls.linkedIssues(read)).toEqual([]);
});

test("the merge base holds after the base has moved, and a tip is a branch's", async () => {
  const { server, pull, repo } = await samplePull();
  const moved = repo.switch("main").commit({ "other.js": "1\n" });
  repo.branch("release/1#a");
  server.push();
  server.state.bare.git("tag", "only-a-tag", moved);
  const { history } = connect(server);

  expect(await history.mergeBase(moved, pull.headCommit)).toBe(repo.git("rev-parse", "main~"));
  await expect(history.mergeBase("1".repeat(40), moved)).rejects.toMatchObject({ kind: "missing" });
  expect(await history.tip("release/1#a")).toBe(moved);
  await expect(history.tip("only-a-tag")).rejects.toMatchObject({ kind: "missing" });
});
