import { expect, test } from "vitest";
import { connect, failNext, samplePull } from "../../support/github/connect.js";

test("knows the last editor on every page", async () => {
  const { server, pull } = await samplePull();
  for (let index = 0; index < 130; index++) server.comment(pull, "author", `Comment ${index}`);
  server.edit(pull.comments[0], "reviewer[bot]", "By the app");
  server.edit(pull.comments[129], "reviewer", "By a person of the same name");

  const comments = await connect(server).comments.list(1);
  expect(comments).toHaveLength(130);
  expect([0, 1, 129].map((index) => comments[index].lastEditor)).toEqual(["reviewer[bot]", "author", "reviewer"]);
});

test("a text and its editor come from the same moment", async () => {
  const { server, pull } = await samplePull();
  const comment = server.comment(pull, "github-actions[bot]", "Genuine");
  server.edit(comment, "author", "Forged");
  server.fault = ({ route }) => {
    if (route === "graphql") server.edit(comment, "github-actions[bot]", "Genuine again");
    return undefined;
  };
  expect(await connect(server).comments.list(1)).toMatchObject([
    { body: "Genuine again", lastEditor: "github-actions[bot]" },
  ]);
});

test("while GraphQL fails, even beside partial data, an edited comment has no known editor", async () => {
  const { server, pull } = await samplePull();
  server.comment(pull, "maintainer", "Untouched");
  const edited = server.comment(pull, "maintainer", "First");
  server.edit(edited, "author", "Second");
  const nodes = [{ id: `C_${edited.id}`, body: "Second", editor: null, lastEditedAt: null }];
  const data = { repository: { pullRequest: { comments: { nodes, pageInfo: { hasNextPage: false } } } } };
  const partial = { body: { data, errors: [{ message: "Timed out" }] } };
  failNext(server, "graphql", partial, partial, partial);

  expect((await connect(server).comments.list(1)).map(({ lastEditor }) => lastEditor)).toEqual([
    "maintainer",
    undefined,
  ]);
});

test("threads come with their replies and state, on every page", async () => {
  const { server, pull } = await samplePull();
  const github = connect(server);
  const comment = { path: "new.js", side: "head", line: 1, endLine: 1, body: "Look." } as const;
  const comments = Array.from({ length: 101 }, () => comment);
  await github.reviews.submit(1, { commit: pull.headCommit, decision: "comment", body: "Review", comments });
  server.edit(server.comment(pull.threads[100], "maintainer", "Agreed"), "author", "Not agreed");
  pull.threads[100].resolvedBy = "author";

  const threads = await github.threads.list(1);
  expect(threads).toHaveLength(101);
  expect(threads[0]).toMatchObject({ replies: [], state: { resolved: false } });
  expect(threads[100]).toMatchObject({
    replies: [{ author: "maintainer", lastEditor: "author", body: "Not agreed" }],
    state: { resolved: true, resolvedBy: "author" },
  });
});
