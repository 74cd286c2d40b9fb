import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { readInvocation } from "../../src/cli/invocation.js";
import { openTerminal } from "../../src/cli/terminal.js";
import { UserError } from "../../src/core/errors.js";
import { SETTING_NAMES } from "../../src/core/settings.js";
import { runCli } from "../support/bundle.js";
import { verifyAll } from "../support/messages-script.js";
import { startMessagesServer } from "../support/messages-server.js";
import { createRepo, tempFolder } from "../support/repo.js";
import { runInProcess } from "./in-process.js";
import { BRIEFLY, CONFLICTED, injectionFound, sampleRepo } from "./sample.js";

const server = await startMessagesServer();
const { env } = server;
beforeEach(() => server.reset());
afterAll(() => server.close());

const ESCAPE = "\x1b[";

describe("a review", () => {
  it.each([
    ["--staged", "Nothing is staged."],
    ["feature..main", "The head adds nothing to the base."],
    ["--base=feature", "Nothing here differs from the base."],
  ])("says why %s has nothing to review", async (scope, why) => {
    const run = await runInProcess([scope], { cwd: sampleRepo().root });
    expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining(why) });
  });

  it("is not paid for again after runs in which no model answered", async () => {
    const { root: cwd } = sampleRepo();
    server.reset(injectionFound);
    const run = (...args: string[]) => runInProcess([...BRIEFLY, ...args], { cwd, env });
    await run();
    for (const model of ["none", "mistyped"]) await run("--model", model);
    server.reset(injectionFound);
    expect((await run()).code).toBe(1);
    expect(server.requests).toEqual([]);
  });

  it("blocks on a verified P0, writes four files, and gives the same verdict again for no request", async () => {
    const repo = sampleRepo();
    const folder = join(repo.root, ".git/review-loop/output");
    const file = (name: string) => readFileSync(join(folder, name), "utf8");
    const run = (...args: string[]) => runInProcess([...BRIEFLY, ...args], { cwd: repo.root, env });
    server.reset(injectionFound);

    const first = await runCli(BRIEFLY, { cwd: repo.root, env });
    expect(server.refusals).toEqual([]);
    expect(first.code).toBe(1);
    expect(first.stdout).toContain("The name reaches SQL unescaped");
    expect(first.stdout).toContain(folder);
    expect(first.stderr).toContain("✓ lane:security");
    expect(first.stdout + first.stderr).not.toContain(ESCAPE);
    expect(readdirSync(folder).sort()).toEqual(["diff.patch", "review.json", "review.md", "review.sarif"]);
    expect(JSON.parse(file("review.json"))).toMatchObject({
      verdict: "blocked",
      base: repo.git("rev-parse", "main"),
      head: repo.head(),
    });
    expect(repo.git("status", "--porcelain")).toBe("");

    server.reset(injectionFound);
    for (const [format, name] of Object.entries({ markdown: "review.md", sarif: "review.sarif" })) {
      const again = await run("--format", format);
      expect(again).toMatchObject({ code: 1, stdout: file(name) });
      expect(again.stdout).toContain("The name reaches SQL unescaped");
    }
    expect(server.requests).toEqual([]);

    server.reset(verifyAll);
    expect((await run("--full")).code).toBe(1);
    expect(server.requestsFor("lane:security")).not.toEqual([]);
  });

  it("reads only what is new, which its own reports in the work tree are not", async () => {
    const repo = sampleRepo();
    const run = () =>
      runInProcess([...BRIEFLY, "--format", "json", "--output-dir", "reports"], { cwd: repo.root, env });
    expect((await run()).code).toBe(0);
    repo.write({ "lib/other.js": "export const other = 1;\n" });
    expect(JSON.parse((await run()).stdout).files).toMatchObject([
      { path: "lib/other.js", status: "reviewed" },
      { path: "src/find.js", status: "reused" },
    ]);

    const receipts = join(repo.root, ".git/review-loop/receipts");
    for (const name of readdirSync(receipts)) writeFileSync(join(receipts, name), "damaged");
    const afresh = await run();
    expect(afresh.stderr).toContain("receipt is damaged");
    expect(JSON.parse(afresh.stdout).files).toMatchObject([{ status: "reviewed" }, { status: "reviewed" }]);
  });

  it("is incomplete without a key, which on-incomplete can let succeed", async () => {
    const cwd = sampleRepo().root;
    const strict = await runCli([], { cwd, env: { FORCE_COLOR: "1" } });
    expect(strict.code).toBe(3);
    expect(strict.stdout).toContain("ANTHROPIC_API_KEY");
    expect(strict.stdout).toContain(ESCAPE);
    const lenient = await runInProcess(["--on-incomplete", "pass"], { cwd });
    expect(lenient.code).toBe(0);
    expect(lenient.stdout).toContain("Incomplete: ");
    expect(lenient.stdout + lenient.stderr).not.toContain(ESCAPE);
  });

  it("sends and writes nothing with --dry-run", async () => {
    const cwd = sampleRepo().root;
    const run = await runCli(["--dry-run"], { cwd, env });
    expect(run.code).toBe(0);
    expect(run.stdout).toMatch(/src\/find\.js.*correctness.*\$\d/s);
    expect(server.requests).toEqual([]);
    expect(existsSync(join(cwd, ".git/review-loop"))).toBe(false);
  });
});

describe("the scope", () => {
  const repo = sampleRepo();
  repo.write({ "src/staged.js": "staged();\n" }).git("add", "src/staged.js");
  repo.write({ "src/untracked.js": "untracked();\n" });

  it.each([
    [[], ["src/find.js", "src/staged.js", "src/untracked.js"]],
    [["main..HEAD"], ["src/find.js"]],
    [["--staged"], ["src/staged.js"]],
    [["--paths", "users.js"], ["src/users.js"]],
  ])("of %j, from a subfolder, is %j", async (args, paths) => {
    const run = await runInProcess(["--model", "none", "--format", "json", ...args], { cwd: join(repo.root, "src") });
    expect(run.code).toBe(0);
    expect(JSON.parse(run.stdout).files).toMatchObject(paths.map((path) => ({ path })));
  });

  it("in a linked worktree is that worktree's", async () => {
    const linked = join(tempFolder(), "linked");
    repo.git("worktree", "add", "-b", "other", linked, "main");
    writeFileSync(join(linked, "merge.js"), CONFLICTED);
    const run = await runInProcess(["--model", "none", "--fail-on", "P1", "--format", "json"], { cwd: linked });
    expect(run.code).toBe(1);
    expect(JSON.parse(run.stdout).files).toMatchObject([{ path: "merge.js" }]);
    expect(existsSync(join(repo.root, ".git/worktrees/linked/review-loop/output/review.json"))).toBe(true);
  });
});

describe("a user's mistake", () => {
  const cwd = sampleRepo().root;
  const baseless = createRepo({ "a.js": "a();\n" });
  baseless.git("branch", "--move", "trunk");

  it.each([
    ["an unknown lane", ["--lanes", "securty"], cwd, "security"],
    ["an unknown branch", ["mian..HEAD"], cwd, "mian"],
    ["an output folder that can't be made", ["--output-dir", "src/users.js/out"], cwd, "output-dir: can't write to"],
    ["no base", [], baseless.root, "--base"],
  ])("such as %s costs nothing", async (_, args, folder, message) => {
    const run = runInProcess(args, { cwd: folder, env });
    await expect(run).rejects.toThrow(UserError);
    await expect(run).rejects.toThrow(message);
    expect(server.requests).toEqual([]);
  });

  it.each([
    ["a bad value", ["--fail-on", "P7"], cwd, "--fail-on: must be P0, P1, P2, P3 or never"],
    ["no repository", [], tempFolder(), "git"],
  ])("such as %s costs nothing and gets no stack trace", async (_, args, folder, message) => {
    const run = await runCli(args, { cwd: folder, env });
    expect(run).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
    expect(run.stderr).not.toMatch(/^\s+at /m);
    expect(server.requests).toEqual([]);
  });
});

it("lets NO_COLOR beat FORCE_COLOR", () => {
  const { out, err } = openTerminal({ FORCE_COLOR: "1", NO_COLOR: "1" });
  expect([out.colour, err.colour]).toEqual([false, false]);
});

it("prints its help and version outside any repository", async () => {
  const cwd = tempFolder();
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
  expect(await runCli(["--version"], { cwd })).toMatchObject({ code: 0, stdout: `${version}\n` });
  const help = await runCli(["--help"], { cwd });
  expect(help).toMatchObject({ code: 0, stderr: "" });
  for (const name of SETTING_NAMES) expect(help.stdout).toContain(`  --${name} `);
  const examples = /Examples:\n(.*?)\n\n/s.exec(help.stdout)?.[1]?.split("\n") ?? [];
  expect(examples).not.toEqual([]);
  for (const example of examples) {
    expect(
      readInvocation(
        example
          .replace(/ >.*/, "")
          .match(/"[^"]*"|\S+/g)
          ?.slice(1) ?? [],
        {},
      ).command,
    ).toBe("review");
  }
});
