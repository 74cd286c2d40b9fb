import { expect, onTestFinished, test } from "vitest";
import { runInProcess } from "../cli/in-process.js";
import { runCli } from "../support/bundle.js";
import { startMessagesServer } from "../support/messages-server.js";
import { tempFolder } from "../support/repo.js";
import { clonedWorld, P0, raising } from "./world.js";

async function terminal() {
  const w = await clonedWorld({ enterprise: true });
  const model = await startMessagesServer();
  onTestFinished(model.close);
  const GITHUB_TOKEN = w.github.token({ login: "maintainer" });
  async function run(args: string[], cwd: string, env = {}, start: typeof runInProcess | typeof runCli = runInProcess) {
    model.reset(raising(P0));
    const result = await start(args, { cwd, env: { ...model.env, GITHUB_TOKEN, ...env } });
    return { ...result, calls: model.requests.length };
  }
  return { w, run };
}

test("--pr NUMBER finds the repository from origin, posts only with --post, and pays once", async () => {
  const { w, run } = await terminal();
  const cwd = w.github.checkout().root;
  const quiet = await run(["--pr", "1"], cwd);
  expect([quiet.code, quiet.calls > 0], quiet.stderr).toEqual([1, true]);
  expect(quiet.stdout).toContain("Nothing was posted");
  expect(w.github.requests.filter(({ write }) => write)).toEqual([]);

  const posted = await run(["--pr", "#1", "--post", "--upload-sarif"], cwd, {}, runCli);
  expect([posted.code, posted.calls]).toEqual([1, 0]);
  expect([w.summaryComment()?.author, w.pull.threads.length]).toEqual(["maintainer", 1]);
  expect(w.github.state.analyses).toHaveLength(1);
});

test("--pr URL needs no checkout, and honours a trusted job's receipt and a dismissal", async () => {
  const { w, run } = await terminal();
  await w.run(w.pullEvent(), { script: raising(P0) });
  w.say("maintainer", "/review-loop dismiss intended", w.pull.threads[0]);
  const args = ["--pr", `${w.github.state.url}/pull/1/files`, "--receipt-author", "github-actions[bot]"];
  const { code, calls, stdout } = await run([...args, "--format", "json"], tempFolder());
  expect([code, calls]).toEqual([0, 0]);
  expect(JSON.parse(stdout).findings).toMatchObject([{ status: "dismissed" }]);
});

test("a missing token, repository or pull request is a usage error with its remedy", async () => {
  const { w, run } = await terminal();
  const cwd = w.repo.root;
  await expect(run(["--pr", "1"], cwd, { GITHUB_TOKEN: "" })).rejects.toThrow("Set GITHUB_TOKEN");
  await expect(run(["--pr", "1"], cwd)).rejects.toThrow("Give the whole address");
  expect(await run(["--pr", "9"], cwd, w.github.env, runCli)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Could not read pull request #9"),
  });
});

test("--pr says so when GITHUB_API_URL is another server's", async () => {
  const { w, run } = await terminal();
  const args = ["--pr", `${w.github.state.url}/pull/1`, "--model", "none"];
  const env = { GITHUB_API_URL: w.github.env.GITHUB_API_URL.replace("127.0.0.1", "localhost") };
  expect((await run(args, w.github.checkout().root, env)).stderr).toContain("so localhost is asked about");
});
