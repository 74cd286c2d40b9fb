import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { gitEnv, type TestRepo } from "../repo.js";
import { READ_ONLY, WRITE_ALL } from "./actors.js";
import { samplePull } from "./connect.js";
import type { GitHubServer } from "./server.js";

function git(repo: TestRepo, tokens: string[], ...args: string[]) {
  const headers = tokens.flatMap((token) => [
    "-c",
    `http.extraheader=AUTHORIZATION: basic ${btoa(`x-access-token:${token}`)}`,
  ]);
  const env = { ...gitEnv, GIT_TERMINAL_PROMPT: "0" };
  return promisify(execFile)("git", [...headers, ...args], { cwd: repo.root, env });
}

async function post(server: GitHubServer, path: string, body: unknown) {
  const headers = { authorization: `token ${server.token()}` };
  const response = await fetch(server.url + path, { method: "POST", headers, body: JSON.stringify(body) });
  return `${response.status} ${await response.text()}`;
}

test("git fetches any commit with one token, and not with none or two", async () => {
  const { server, pull } = await samplePull();
  const checkout = server.checkout(pull);
  const fetching = ["fetch", "--depth=1", "origin", pull.baseCommit];
  const token = server.token({ permissions: READ_ONLY });

  await expect(git(checkout, [], ...fetching)).rejects.toThrow("could not read Username");
  await expect(git(checkout, [token, token], ...fetching)).rejects.toThrow("Duplicate header");
  await git(checkout, [token], ...fetching);
  expect(checkout.git("rev-parse", "FETCH_HEAD")).toBe(pull.baseCommit);
});

test("a push needs write access, moves the pull request, and can't change a workflow", async () => {
  const { server, pull, repo } = await samplePull();
  const pushing = ["push", server.state.url, "feature"];
  const token = server.token({ permissions: WRITE_ALL });
  const commit = repo.commit({ "new.js": "fixed\n" });

  await expect(git(repo, [server.token()], ...pushing)).rejects.toThrow("403");
  await git(repo, [token], ...pushing);
  expect(pull.headCommit).toBe(commit);

  repo.commit({ ".github/workflows/ci.yml": "on: push\n" });
  await expect(git(repo, [token], ...pushing)).rejects.toThrow("without `workflows` permission");
  expect(pull.headCommit).toBe(commit);
});

test("one bad comment loses the whole review, and an invalid query is refused", async () => {
  const { server, pull } = await samplePull();
  const good = { path: "cart.js", line: 10, body: "Look." };
  const refused: [object, string][] = [
    [{ line: 20 }, "Line could not be resolved"],
    [{ path: "guard.js", line: 1 }, "Line could not be resolved"],
    [{ path: "other.js" }, "Path could not be resolved"],
    [{ start_line: 11 }, "Start position"],
    [{ start_line: 10 }, "must precede"],
    [{ start_line: 10, line: 30 }, "same hunk"],
    [{ subject_type: "file" }, "Field is not defined"],
    [{ body: "x".repeat(65_537) }, "too long"],
  ];
  for (const [change, reason] of refused) {
    const review = { event: "COMMENT", comments: [good, { ...good, ...change }] };
    expect(await post(server, "/repos/acme/shop/pulls/1/reviews", review)).toMatch(new RegExp(`^422 .*${reason}`));
  }
  expect([pull.reviews, pull.threads]).toEqual([[], []]);
  expect(await post(server, "/graphql", { query: "{ viewer { nickname } }" })).toMatch(/^200 .*Cannot query field/);
});
