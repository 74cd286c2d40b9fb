import type { ChildProcess } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { runCliInProcess } from "../cli/in-process.js";
import { runCli } from "../support/bundle.js";
import { submit } from "../support/messages-script.js";
import { startMessagesServer } from "../support/messages-server.js";
import { tempFolder } from "../support/repo.js";
import { caseFile, history, INJECTION, raising } from "./harness.js";

const { repo, faulty, clean } = history();
const file = caseFile([faulty, clean]);

test("a run that is killed resumes, and posts nothing", async () => {
  let child: ChildProcess | undefined;
  const brief = ({ text }: { text: string }) => {
    if (text.includes("=== util.js")) child?.kill("SIGKILL");
    return submit({ intent: "Change it." });
  };
  const server = await startMessagesServer({ script: { ...raising(INJECTION), brief } });
  onTestFinished(() => server.close());
  const scratch = tempFolder();
  const github = { GITHUB_TOKEN: "made-up-token", GITHUB_API_URL: server.url };
  const env = { ...server.env, ...github, XDG_CACHE_HOME: scratch, TMPDIR: scratch };
  const args = ["eval", file, "--clones", repo.root, "--depth", "standard", "--format", "json"];
  const killed = await runCli(args, { cwd: scratch, env, onStart: (started) => (child = started) });
  expect(killed.stdout).toBe("");

  server.reset(raising(INJECTION));
  const { code, stdout, stderr } = await runCli(args, { cwd: scratch, env });
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ recall: { high: { count: 1 } }, falseBlocks: { count: 0, of: 1 } });
  expect(stderr).toContain("[1/2] faulty: 1 finding, 1 labelled defect found, from an earlier run");
  expect(server.requestsFor("brief")).toHaveLength(1);
  expect(server.refusals).toEqual([]);
});

test("a shipped case runs with no clone and no key", async () => {
  const args = ["eval", "__tests__/evals/cases.jsonl", "--context-only", "--only", "invoice-due-dates"];
  const { code, stdout } = await runCliInProcess(args, { cwd: process.cwd() });
  expect([code, stdout]).toEqual([0, expect.stringContaining("Measured 1 of 1 case.")]);
});

test("has its own help", async () => {
  const { code, stdout } = await runCliInProcess(["eval", "--help"], { cwd: repo.root });
  expect([code, stdout]).toEqual([0, expect.stringContaining("--max-cost covers the whole command")]);
});

test.each([
  [[], "eval takes one file of cases"],
  [["none.jsonl"], "Can't read none.jsonl"],
  [[file, "--dry-run"], "review-loop eval --help lists them all"],
  [[file, "--post"], "--post doesn't apply to eval"],
  [[file, "--reproduce", "--test-command", "node {file}"], "--reproduce doesn't apply to eval"],
  [[file, "--format", "sarif"], "must be text or json"],
  [[file, "--only", "falty"], "Did you mean faulty?"],
])("bad usage exits 2: %#", async (args, message) => {
  const { code, stderr } = await runCliInProcess(["eval", ...args], { cwd: repo.root });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
