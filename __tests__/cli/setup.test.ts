import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { starterFile } from "../../src/settings/describe.js";
import { runCli } from "../support/bundle.js";
import { forTest } from "../support/messages-client.js";
import { startFoundry } from "../support/messages-foundry.js";
import { startMessagesServer } from "../support/messages-server.js";
import { startOpenAi } from "../support/openai-server.js";
import { createRepo, tempFolder } from "../support/repo.js";
import { runCliInProcess, runInProcess } from "./in-process.js";
import { sampleRepo } from "./sample.js";

const server = await startMessagesServer();
const { env } = server;
beforeEach(() => server.reset({ doctor: { text: "Here." } }));
afterAll(() => server.close());

const [WORKFLOW, SETTINGS] = [".github/workflows/review-loop.yml", ".github/review-loop.yml"];

describe("init", () => {
  it("writes both files at the root, even before the first commit", async () => {
    const repo = createRepo().write({ "src/a.js": "" });
    expect((await runCli(["init"], { cwd: join(repo.root, "src") })).code).toBe(0);
    const manual = readFileSync(new URL("../../docs/required-check.md", import.meta.url), "utf8");
    expect(repo.read(WORKFLOW)).toBe(/```yaml\n(.*?)```/s.exec(manual)?.[1]);
    expect(repo.read(SETTINGS)).toBe(starterFile());
  });

  it("has the workflow follow the repository's own base branch", async () => {
    const repo = createRepo({ "a.js": "" });
    repo.git("branch", "--move", "master");
    await runInProcess(["init"], { cwd: repo.root });
    expect(repo.read(WORKFLOW)).toContain("branches: [master]");
  });

  it("takes the base from --base, and says when it had to guess", async () => {
    const [told, guessing] = [createRepo({ "a.js": "" }), createRepo({ "a.js": "" })];
    for (const repo of [told, guessing]) repo.git("branch", "--move", "trunk");
    expect((await runInProcess(["init", "--base", "trunk"], { cwd: told.root })).stderr).toBe("");
    expect(told.read(WORKFLOW)).toContain("branches: [trunk]");
    expect((await runInProcess(["init"], { cwd: guessing.root })).stderr).toContain("If it isn't main");
  });

  it("writes nothing into a git folder", async () => {
    const cwd = join(createRepo().root, ".git");
    expect(await runCliInProcess(["init"], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no work tree"),
    });
    expect(existsSync(join(cwd, ".github"))).toBe(false);
  });

  it("overwrites nothing, and adds no twin to a .yaml file", async () => {
    const repo = createRepo({ [WORKFLOW]: "ours", ".github/review-loop.yaml": "" });
    const run = await runInProcess(["init"], { cwd: repo.root });
    expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining(`Kept ${WORKFLOW}`) });
    expect(repo.read(WORKFLOW)).toBe("ours");
    expect(existsSync(join(repo.root, SETTINGS))).toBe(false);
  });
});

describe("doctor", () => {
  it("tries each model once, and shows where each setting comes from but no secret", async () => {
    const repo = sampleRepo({ [SETTINGS]: "fail_on: p1\nverify-model: claude-sonnet-5-5\n" });
    const run = await runCli(["doctor", "--max-cost", "$5", "--headers", "X-Key: hush"], { cwd: repo.root, env });
    expect(run.code).toBe(0);
    expect(server.refusals).toEqual([]);
    expect(server.requests.map(({ body }) => body.model).sort()).toEqual(["claude-opus-5-5", "claude-sonnet-5-5"]);
    expect(run.stdout).toMatch(/✓ base +main/);
    expect(run.stdout).toMatch(/fail-on +P1 +\.github\/review-loop\.yml/);
    expect(run.stdout).toMatch(/max-cost +5 +--max-cost/);
    expect(run.stdout).toMatch(/timeout +45 +default/);
    expect(run.stdout).toMatch(/anthropic-api-key +\(hidden\) +ANTHROPIC_API_KEY/);
    for (const secret of [server.key, "hush"]) expect(run.stdout + run.stderr).not.toContain(secret);
  });

  it("tries Foundry and OpenAI, and the fallback model too", async () => {
    const [foundry, openai] = [
      await forTest(startFoundry(server)),
      await forTest(startOpenAi({ script: { doctor: { text: "Here." } } })),
    ];
    const variables = { ...foundry.env, OPENAI_BASE_URL: `${openai.url}/v1/responses`, OPENAI_API_KEY: openai.key };
    const doctor = (...flags) => runInProcess(["doctor", ...flags], { cwd: sampleRepo().root, env: variables });
    expect((await doctor("--provider", "foundry")).stdout).toMatch(/✓ model +claude-opus-5-5 answers\./);
    const run = await doctor("--provider", "openai", "--model", "gpt-5.2", "--fallback-model", "gpt-1");
    expect(run.stdout).toMatch(/✓ key .*openai.*✓ model +gpt-5\.2 answers\..*✗ model +gpt-1: .*has no model/s);
  });

  it("reports every problem in one go", async () => {
    const repo = sampleRepo({ [SETTINGS]: "lanes: securty" }).write({
      [SETTINGS]: "\nfail-on: P9",
    });
    const run = await runInProcess(["doctor", "--model", "claude-retired"], { cwd: repo.root, env });
    expect(run.code).toBe(2);
    expect(run.stdout).toMatch(/✗ settings .*review-loop\.yml:1: lanes: .*securty/);
    expect(run.stdout).toMatch(/✗ work tree +\.github\/review-loop\.yml:2: fail-on/);
    expect(run.stdout).toMatch(/✗ model .*claude-retired/);
  });

  it("says that the base has no settings file yet, below the settings", async () => {
    const repo = sampleRepo().write({ [SETTINGS]: "fail-on: P1" });
    const run = await runInProcess(["doctor", "--model", "none"], { cwd: repo.root });
    expect(run.stdout).toMatch(/✓ settings +main has no settings file.*fail-on +P0 +default/s);
  });

  it("names the team's lanes, and checks the lane files that are not committed yet", async () => {
    const lanes = ".github/review-loop/lanes";
    const repo = sampleRepo({ [`${lanes}/money.md`]: "Is money held in a float?\n" });
    repo.write({ [`${lanes}/time.md`]: "---\npath: x\n---\nIs it UTC?\n", [`${lanes}/cache.txt`]: "Is it stale?\n" });
    const run = await runInProcess(["doctor", "--model", "none"], { cwd: repo.root });
    expect(run.code).toBe(2);
    expect(run.stdout).toMatch(/✓ lanes +main adds money\./);
    expect(run.stdout).toMatch(/✗ work tree .*time\.md:2: unknown key "path".*\n.*cache\.txt is not read/);
  });

  it("says what the Action takes from the file where the command takes only a flag", async () => {
    const run = await runInProcess(["doctor", "--model", "none"], {
      cwd: sampleRepo({ [SETTINGS]: "fix: push" }).root,
    });
    expect(run.stdout).toMatch(/fix +off +default; the Action takes push from \.github\/review-loop\.yml/);
  });

  it("blames a missing temporary folder, and not git", async () => {
    const missing = join(tempFolder(), "missing");
    const run = await runCli(["doctor"], { cwd: sampleRepo().root, env: { TMPDIR: missing, TEMP: missing } });
    expect(run.stdout).toContain(`Can't make a temporary folder in ${missing}`);
  });

  it("goes on to the key when there is no repository", async () => {
    const run = await runCliInProcess(["doctor"], { cwd: tempFolder() });
    expect(run.code).toBe(2);
    expect(run.stdout).toMatch(/✗ git .*✗ key .*ANTHROPIC_API_KEY/s);
  });
});
