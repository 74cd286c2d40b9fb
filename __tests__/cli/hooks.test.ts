import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { allReceipts } from "../../src/cli/receipts.js";
import { REDACTED } from "../../src/core/secrets.js";
import { bundleDir, runCli } from "../support/bundle.js";
import { githubToken } from "../support/credentials.js";
import { type Script, verdict } from "../support/messages-script.js";
import { startMessagesServer } from "../support/messages-server.js";
import { createRepo, gitEnv, type TestRepo } from "../support/repo.js";
import { runCliInProcess, runInProcess } from "./in-process.js";
import { BRIEFLY, CONFLICTED, injectionFound, sampleRepo } from "./sample.js";

async function withModel(repo: TestRepo) {
  const model = await startMessagesServer();
  onTestFinished(model.close);
  return async (args: string[], script: Script = {}) => {
    model.reset(script);
    const run = await runInProcess([...BRIEFLY, ...args], { cwd: repo.root, env: model.env });
    return { ...run, steps: model.requests.map(({ step }) => step) };
  };
}

describe("--quiet", () => {
  it("prints nothing on a pass with no findings, but for a document that a program reads", async () => {
    const run = await withModel(sampleRepo());
    expect(await run(["--quiet"])).toMatchObject({ code: 0, stdout: "", stderr: "" });
    const json = await run(["--quiet", "--format", "json"]);
    expect([JSON.parse(json.stdout).verdict, json.stderr]).toEqual(["pass", ""]);
  });

  it("prints a finding that doesn't block, and an incomplete review that is let through", async () => {
    const advice = await (await withModel(sampleRepo()))(["--quiet", "--fail-on", "never"], injectionFound);
    expect(advice).toMatchObject({ code: 0, stdout: expect.stringContaining("reaches SQL"), stderr: "" });
    const keyless = await runInProcess(["--quiet", "--on-incomplete", "pass"], { cwd: sampleRepo().root });
    expect(keyless).toMatchObject({ code: 0, stdout: expect.stringContaining("Incomplete") });
  });
});

describe("--key-optional", () => {
  it("uses the model when there is a key", async () => {
    const run = await withModel(sampleRepo());
    expect(await run(["--key-optional"], injectionFound)).toMatchObject({ code: 1 });
  });

  it("says what is missing when it asks no model", async () => {
    const run = await runInProcess(["--key-optional", "--provider", "vertex"], { cwd: sampleRepo().root });
    expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining("CLOUD_ML_REGION") });
  });

  it("is refused for a pull request, which it would pass unread", async () => {
    await expect(runInProcess(["--pr", "1", "--key-optional"], { cwd: sampleRepo().root })).rejects.toThrow(
      /--model none/,
    );
  });
});

describe("dismiss", () => {
  const idIn = ({ stdout }: { stdout: string }): string => JSON.parse(stdout).findings[0].id;

  it("frees the review for no calls, until a verifier finds that an edit undoes the reason", async () => {
    const repo = sampleRepo();
    const run = await withModel(repo);
    const id = idIn(await run(["--format", "json"], injectionFound));
    const dismissed = await runInProcess(["dismiss", id, "only", "--admin", "sets it"], {
      cwd: join(repo.root, "src"),
    });
    expect(dismissed).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("reaches SQL unescaped (src/find.js:2)"),
    });

    const after = await run(["--format", "json"]);
    expect(after).toMatchObject({ code: 0, steps: [] });
    expect(JSON.parse(after.stdout).findings).toMatchObject([
      { status: "dismissed", dismissal: { reason: "only --admin sets it" } },
    ]);

    repo.write({ "src/find.js": repo.read("src/find.js").replace("name) {", "{ query: { name } }) {") });
    expect(await run([], { "verify:": verdict("verified") })).toMatchObject({ code: 1 });
  });

  it("holds in a review of other work, but only in the same code", async () => {
    const repo = sampleRepo();
    const run = await withModel(repo);
    await runInProcess(["dismiss", idIn(await run(["--format", "json"], injectionFound)), "Ours."], { cwd: repo.root });
    repo.commit({ "src/more.js": "more();\n" });
    expect(await run(["--head", "HEAD"], injectionFound)).toMatchObject({ code: 0 });
    repo.branch("other").commit({ "src/find.js": repo.read("src/find.js").replace("name) {", "{ name }) {") });
    expect(await run([], injectionFound)).toMatchObject({ code: 1 });

    repo.write({ ".git/review-loop/dismissals.json": "[{" });
    expect(await run([])).toMatchObject({ code: 1, stderr: expect.stringContaining("dismissals.json is damaged") });
  });

  it("of a built-in finding hides neither a later conflict in that file nor another large change", async () => {
    const repo = createRepo({ "a.js": "a();\n" });
    const run = (...args: string[]) => runInProcess(args, { cwd: repo.root });
    const blockersOn = async (branch: string, text: string) => {
      repo.branch(branch, "main").commit({ "a.js": text });
      const { findings } = JSON.parse((await run("--model", "none", "--max-lines", "1", "--format", "json")).stdout);
      return findings.filter(({ status }) => status === "verified");
    };
    for (const { id } of await blockersOn("first", CONFLICTED)) await run("dismiss", id, "Meant.");
    expect(await blockersOn("second", `other();\n${CONFLICTED}`)).toHaveLength(2);
  });

  it("keeps no secret of its reason", async () => {
    const repo = sampleRepo();
    const run = await withModel(repo);
    const id = idIn(await run(["--format", "json"], injectionFound));
    await runInProcess(["dismiss", id, `It takes ${githubToken()} to get there.`], { cwd: repo.root });
    const kept = JSON.stringify(await allReceipts(join(repo.root, ".git")));
    expect(kept).toContain(`It takes ${REDACTED} to get there.`);
    expect(kept).not.toContain(githubToken());
  });

  it.each([
    [[], "dismiss ID REASON"],
    [["0123abcd"], "Say why"],
    [["0123abcd", "why"], "No local review here"],
  ])("names the cause when it can't: %j", async (args, cause) => {
    const refusal = await runCliInProcess(["dismiss", ...args], { cwd: sampleRepo().root });
    expect(refusal).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  });
});

describe("a developer with no key", () => {
  const command = `"${process.execPath}" "${join(bundleDir, "cli.js")}"`;
  const hook = (repo: TestRepo, name: string, script: string) =>
    chmodSync(join(repo.write({ [`.git/hooks/${name}`]: script }).root, ".git", "hooks", name), 0o755);
  const git = (repo: TestRepo, ...args: string[]) =>
    spawnSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: repo.root,
      env: gitEnv,
      encoding: "utf8",
    });

  it("commits in silence through the pre-commit hook, is stopped by a built-in check, and can dismiss it", async () => {
    const [{ entry }] = parse(readFileSync(".pre-commit-hooks.yaml", "utf8"));
    const repo = createRepo({ "a.js": "a();\n" });
    hook(repo, "pre-commit", `#!/bin/sh\n${entry.replace("dist/cli.js", command)}\n`);
    // With --all, git hands the hook an index of its own.
    const commit = (text: string) => git(repo.write({ "a.js": text }), "commit", "--quiet", "--all", "--message=Edit");
    expect(commit("b();\n")).toMatchObject({ status: 0, stderr: "" });
    const stopped = commit(CONFLICTED);
    expect(stopped).toMatchObject({ status: 1, stderr: expect.stringContaining("Merge conflict marker") });
    const [id] = /\b[0-9a-f]{8}(?= · blocks)/.exec(stopped.stderr) ?? [""];
    expect(await runCli(["dismiss", id, "It is a sample."], { cwd: repo.root })).toMatchObject({ code: 0 });
    expect(commit(CONFLICTED)).toMatchObject({ status: 0, stderr: "" });
    expect(await runInProcess(["HEAD~1..HEAD", "--key-optional"], { cwd: repo.root })).toMatchObject({ code: 0 });
  });

  it.skipIf(process.platform === "win32")("has the branch that pre-commit names checked, not the current one", () => {
    const [, { entry }] = parse(readFileSync(".pre-commit-hooks.yaml", "utf8"));
    const [script, ...flags] = entry.split(" ");
    const installed = join(bundleDir, "..", script);
    cpSync(script, installed);
    const repo = createRepo({ "a.js": "a();\n" });
    repo.branch("bad").commit({ "a.js": CONFLICTED });
    const push = (to: string) => {
      const env = { ...gitEnv, PRE_COMMIT_LOCAL_BRANCH: "refs/heads/bad", PRE_COMMIT_REMOTE_BRANCH: to };
      return spawnSync(installed, flags, { cwd: repo.switch("main").root, env }).status;
    };
    expect([push("refs/heads/bad"), push("refs/tags/v1")]).toEqual([1, 0]);
  });

  it("has what is yet to be pushed of the base branch checked, though origin has no HEAD", async () => {
    const repo = createRepo({ "a.js": "a();\n" });
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD");
    repo.commit({ "a.js": CONFLICTED });
    expect(await runInProcess(["--head", "main", "--key-optional"], { cwd: repo.root })).toMatchObject({ code: 1 });
  });

  it("has each pushed branch checked by the manual's pre-push hook, checked out or not", () => {
    const [, recipe] = /```sh\n(#!\/bin\/sh\n[^`]+)```/.exec(readFileSync("docs/hooks.md", "utf8")) ?? [];
    const repo = createRepo({ "a.js": "a();\n" }).clone("--bare").clone();
    hook(repo, "pre-push", recipe.replace("review-loop --", `${command} --`));
    repo.branch("bad").commit({ "a.js": CONFLICTED });
    repo.branch("good", "main").commit({ "a.js": "b();\n" });
    expect(git(repo, "push", "--quiet", "origin", "good")).toMatchObject({ status: 0, stdout: "", stderr: "" });
    const pushed = git(repo, "push", "origin", "bad~0:refs/heads/bad");
    expect(pushed).toMatchObject({ status: 1, stdout: expect.stringContaining("a.js:1") });
    expect(git(repo, "push", "--quiet", "origin", "--delete", "good")).toMatchObject({ status: 0 });
  });
});
