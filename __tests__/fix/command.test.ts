import type { ChildProcess } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runInProcess } from "../cli/in-process.js";
import { runCli } from "../support/bundle.js";
import { startMessagesServer } from "../support/messages-server.js";
import { type TestRepo, tempFolder } from "../support/repo.js";
import {
  type Bug,
  CLUTTER,
  DOSSIER,
  edit,
  fingerprint,
  isRunning,
  NODE_SUITE,
  SHOP,
  SOURCE,
  scriptFor,
  shopRepo,
  TOTAL,
} from "./shop.js";

const FLAGS = ["--test-command", NODE_SUITE, "--lanes", "correctness", "--fail-on", "P1"];

async function commandFor(repo: TestRepo, bugs: Bug[]) {
  const server = await startMessagesServer({ script: scriptFor(repo, bugs) });
  onTestFinished(() => server.close());
  const where = { cwd: join(repo.root, "src"), env: server.env };
  const run = (args: string[], onStart?: (child: ChildProcess) => void) =>
    runCli([...FLAGS, ...args], { ...where, onStart });
  return { server, run, runHere: (args: string[]) => runInProcess([...FLAGS, ...args], where) };
}

test("--fix leaves one approval list, and --apply makes the fix that it proposed", async () => {
  const repo = shopRepo();
  const output = tempFolder();
  const { server, run, runHere } = await commandFor(repo, [
    { ...TOTAL, plan: { action: "flag", reason: "It changes a price." } },
    CLUTTER,
  ]);
  const fixed = await run(["--fix", "--output-dir", output]);
  const read = (name: string) => readFileSync(join(output, name), "utf8");
  const { fixes, findings, head } = JSON.parse(read("review.json"));
  const [{ id }] = fixes.flagged;

  expect([fixed.code, head, findings.length]).toEqual([1, repo.head(), 1]);
  expect(fixes).toMatchObject({ exit: "converged", applied: [{ commit: head }], flagged: [{ dossier: DOSSIER }] });
  expect(fixed.stdout).toMatch(new RegExp(`2 → 1[\\s\\S]*For your approval[\\s\\S]*--apply\\s+${id}`));
  expect(read("fixes.patch")).toContain("+  return name.trim();");
  expect(read("fixes.md")).toMatch(/## Round 1[\s\S]*It changes a price[\s\S]*the suite, with the fix: passed/);

  const asked = server.requests.length;
  await expect(runHere(["--apply", "00000000"])).rejects.toThrow("no finding 00000000");
  expect(server.requests).toHaveLength(asked);

  expect((await runHere(["--apply", id])).code).toBe(0);
  expect(server.requests[asked]).toMatchObject({
    step: `fix:plan:${id}`,
    question: expect.stringContaining(DOSSIER.proposal),
  });
  expect(repo.git("log", "-1", "--format=%s")).toBe("fix: total is wrong");
});

test.skipIf(process.platform === "win32").each(["SIGKILL", "SIGINT"] as const)(
  "after %s in the middle of a fix, its test is ended and the tree restored",
  async (signal) => {
    const repo = shopRepo();
    const before = fingerprint(repo);
    const pidFile = join(tempFolder(), "pid");
    const hang = `return 0;\n}\n(await import("node:fs")).writeFileSync("${pidFile}", String(process.pid));\nfor (;;) {`;
    const { run } = await commandFor(repo, [{ ...TOTAL, fix: [edit(SOURCE, TOTAL.quote, hang)] }]);
    let child: ChildProcess | undefined;
    const running = run(["--fix"], (started) => {
      child = started;
    });
    const pid = await vi.waitUntil(() => existsSync(pidFile) && Number(readFileSync(pidFile, "utf8")), 60_000);
    child?.kill(signal);
    await running;
    await vi.waitUntil(() => !isRunning(pid), 30_000);

    if (signal === "SIGKILL") {
      expect(repo.read(SOURCE)).toContain("for (;;)");
      expect((await run(["--model", "none"])).stderr).toMatch(/interrupted while fixing .*undone/);
    }
    expect(fingerprint(repo)).toEqual(before);
  },
);

test("a fix that isn't staged doesn't pass what is, in this run or the next", async () => {
  const repo = shopRepo().write({ [SOURCE]: SHOP.replace(CLUTTER.quote, `${CLUTTER.quote} // Staged.`) });
  repo.git("add", SOURCE);
  const bug = {
    ...CLUTTER,
    claim: { category: "design" },
    fix: [edit(SOURCE, CLUTTER.quote, "let result = name.trim();")],
  };
  const { runHere } = await commandFor(repo, [bug]);
  const fixed = await runHere(["--staged", "--fix", "--format", "json"]);
  expect(JSON.parse(fixed.stdout)).toMatchObject({ findings: [], reason: expect.stringMatching(/Stage the fixes/) });
  expect([fixed.code, (await runHere(["--staged"])).code]).toEqual([1, 1]);
});
