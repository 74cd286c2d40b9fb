import { describe, expect, test } from "vitest";
import { apiUrls, createGitHub } from "../../../src/adapters/github/github.js";
import { READ_ONLY } from "../../support/github/actors.js";
import { connect, failNext, samplePull } from "../../support/github/connect.js";

const PULL = "GET /pulls/:pull";
const COMMENT = "POST /issues/:pull/comments";

describe("retries", () => {
  test("a read outlasts each kind of passing fault", async () => {
    const { server, pull } = await samplePull();
    const github = connect(server, { timing: { timeout: 300 } });
    for (const fault of ["429", "503", "reset", "stall", "stall-body", "graphql-error"] as const) {
      failNext(server, PULL, fault);
      const before = server.requests.length;
      expect((await github.pulls.get(1)).head.commit).toBe(pull.headCommit);
      expect(server.requests.length - before, fault).toBeGreaterThan(1);
    }
  });

  test("a lasting outage ends after three attempts", async () => {
    const { server } = await samplePull();
    server.fault = () => "503";
    await expect(connect(server).pulls.get(1)).rejects.toMatchObject({
      kind: "unavailable",
      message: "Could not read pull request #1 (HTTP 503: Server Error). Run again once GitHub has recovered.",
    });
    expect(server.requests).toHaveLength(3);
  });

  test("once GitHub has gone silent, later calls get one attempt until it answers", async () => {
    const { server } = await samplePull();
    const github = connect(server);
    server.fault = () => "reset";
    await expect(github.pulls.get(1)).rejects.toThrow(`Check that ${new URL(server.url).host} can be reached`);
    await expect(github.pulls.get(1)).rejects.toMatchObject({ kind: "unavailable" });
    expect(server.requests).toHaveLength(4);

    failNext(server, PULL, undefined, "reset");
    await github.pulls.get(1);
    expect((await github.pulls.get(1)).number).toBe(1);
  });

  test("a post is repeated after a rate limit, and never when it may have landed", async () => {
    const { server, pull } = await samplePull();
    const { comments } = connect(server);
    failNext(server, COMMENT, "429");
    await comments.create(1, "429");
    for (const fault of ["done-502", "done-reset", "503", "graphql-error"] as const) {
      failNext(server, COMMENT, fault);
      await expect(comments.create(1, fault)).rejects.toMatchObject({ kind: "uncertain" });
    }
    expect(pull.comments.map(({ body }) => body)).toEqual(["429", "done-502", "done-reset"]);
  });

  test("a post that lands after its failure is there by the time the caller hears of it", async () => {
    const { server, pull } = await samplePull();
    server.fault = () => {
      setTimeout(() => server.comment(pull, "github-actions[bot]", "Late"), 50);
      return "503";
    };
    const { comments } = connect(server, { timing: { settling: 100 } });
    await expect(comments.create(1, "Late")).rejects.toMatchObject({ kind: "uncertain" });
    expect(pull.comments).toHaveLength(1);
  });

  test("a deletion whose answer was lost succeeds", async () => {
    const { server, pull } = await samplePull();
    const { id } = server.comment(pull, "author", "Hello");
    failNext(server, "DELETE /issues/comments/:comment", "done-502");
    await connect(server).comments.remove(id);
    expect(pull.comments).toEqual([]);
  });

  test("a signal ends a read that is under way, and keeps the next from being sent", async () => {
    const { server } = await samplePull();
    const stop = new AbortController();
    server.fault = () => {
      stop.abort();
      return "stall";
    };
    const github = connect(server, { timing: { timeout: 600_000 } });
    const read = () => github.checks.statuses("a".repeat(40), stop.signal);
    await expect(read()).rejects.toThrow("the run was stopped");
    await expect(read()).rejects.toThrow("the run was stopped");
    expect(server.requests).toHaveLength(1);
  });
});

describe("rate limits", () => {
  test("waits for as long as `retry-after` says", async () => {
    const { server } = await samplePull();
    const times: number[] = [];
    server.fault = () =>
      times.push(performance.now()) === 1 ? { status: 403, headers: { "retry-after": "0.2" }, body: {} } : undefined;
    await connect(server).pulls.get(1);
    expect(times[1] - times[0]).toBeGreaterThan(190);
  });

  test("a spent allowance names when it returns, and stops further requests", async () => {
    const { server } = await samplePull();
    const reset = Math.floor(Date.now() / 1000) + 3000;
    const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(reset) };
    server.fault = () => ({ status: 403, headers, body: { message: "API rate limit exceeded" } });
    const github = connect(server);
    await expect(github.pulls.get(1)).rejects.toThrow(/rate limit\)\. Run again after 20\d\d-/);
    await expect(github.reviews.list(1)).rejects.toMatchObject({ kind: "unavailable" });
    expect(server.requests).toHaveLength(1);
  });

  test("GraphQL's limit, which comes inside a 200, is waited out", async () => {
    const { server } = await samplePull();
    const errors = [{ type: "RATE_LIMITED", message: "API rate limit exceeded" }];
    failNext(server, "graphql", { headers: { "retry-after": "0" }, body: { errors } });
    expect(await connect(server).people.self()).toBe("github-actions[bot]");
  });
});

test("each refusal names its remedy, and is not retried", async () => {
  const { server } = await samplePull();
  await expect(connect(server, { token: "expired" }).pulls.get(1)).rejects.toThrow("Check `github-token`");
  await expect(connect(server).pulls.get(7)).rejects.toMatchObject({ kind: "missing" });
  await expect(connect(server, { permissions: READ_ONLY }).comments.create(1, "Hello")).rejects.toThrow(
    "Give the token `pull-requests: write`",
  );
  await expect(connect(server).comments.create(1, "x".repeat(65_537))).rejects.toThrow("Body is too long");
  for (const [message, remedy] of [
    ["Unable to create comment because issue is locked.", "Unlock"],
    ["Repository was archived so is read-only.", "Unarchive"],
    ["Resource protected by organization SAML enforcement.", "single sign-on"],
    ["The organization has an IP allow list enabled.", "Run from an address"],
  ]) {
    failNext(server, COMMENT, { status: 403, body: { message } });
    await expect(connect(server).comments.create(1, "Hello")).rejects.toThrow(remedy);
  }
  expect(server.requests).toHaveLength(8);
});

describe("addresses", () => {
  test.each([
    [undefined, "https://api.github.com", "https://api.github.com/graphql"],
    ["https://acme.ghe.com", "https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql"],
    ["https://git.example.com/", "https://git.example.com/api/v3", "https://git.example.com/api/graphql"],
  ])("of the server %s", (server, apiUrl, graphqlUrl) => {
    expect(apiUrls({}, server)).toEqual({ apiUrl, graphqlUrl });
  });

  test("Enterprise Server works from the runner's variables, or from its address alone", async () => {
    const { server } = await samplePull({ enterprise: true });
    const app = connect(server, { login: "reviewer[bot]" });
    const env = { GITHUB_API_URL: undefined, GITHUB_GRAPHQL_URL: undefined, GITHUB_SERVER_URL: undefined };
    const person = connect(server, { login: "maintainer", env, serverUrl: server.url });
    await app.comments.create(1, await app.people.self());
    await person.comments.create(1, await person.people.self());

    expect(await person.comments.list(1)).toMatchObject([
      { author: "reviewer[bot]", body: "reviewer[bot]" },
      { author: "maintainer", body: "maintainer" },
    ]);
    expect(server.requests.filter(({ status }) => status === 404)).toEqual([]);
  });

  test("bad set-up is refused at once", () => {
    const options = { token: "token", repository: "acme/shop", env: {} };
    expect(() => createGitHub({ ...options, repository: "shop" })).toThrow("owner/name");
    expect(() => createGitHub({ ...options, token: " " })).toThrow("`github-token`");
    expect(() => createGitHub({ ...options, env: { GITHUB_API_URL: "api.example.com" } })).toThrow("GITHUB_API_URL");
  });
});
