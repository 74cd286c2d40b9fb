import type { ChildProcess } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCliInProcess, runInProcess } from "../cli/in-process.js";
import { runCli } from "../support/bundle.js";
import { type Recorded, type Script, submit } from "../support/messages-script.js";
import { startMessagesServer } from "../support/messages-server.js";
import { type TestRepo, tempFolder } from "../support/repo.js";
import {
  type Bug,
  CLUTTER,
  DOSSIER,
  edit,
  fingerprint,
  GREP_SUITE,
  HALF,
  isRunning,
  NODE_SUITE,
  SHOP,
  SOURCE,
  scriptFor,
  shopRepo,
  TOTAL,
  unsureOf,
} from "./shop.js";

const FLAGS = ["--test-command", GREP_SUITE, "--lanes", "correctness", "--fail-on", "P1"];

async function commandFor(repo: TestRepo, bugs: Bug[], script?: Script) {
  const server = await startMessagesServer({ script: { ...scriptFor(repo, bugs), ...script } });
  onTestFinished(() => server.close());
  const where = { cwd: join(repo.root, "src"), env: server.env };
  const runBundle = (args: string[], onStart?: (child: ChildProcess) => void) =>
    runCli([...FLAGS, ...args], { ...where, onStart });
  return { server, runBundle, run: (args: string[]) => runInProcess([...FLAGS, ...args], where) };
}

test("--fix leaves one approval list, and --apply makes the fix that it proposed", async () => {
  const repo = shopRepo();
  const output = tempFolder();
  const { server, run, runBundle } = await commandFor(repo, [
    { ...TOTAL, plan: { action: "flag", reason: "It changes a price." } },
    CLUTTER,
  ]);
  const fixed = await runBundle(["--fix", "--output-dir", output]);
  const read = (name: string) => readFileSync(join(output, name), "utf8");
  const { fixes, findings, head } = JSON.parse(read("review.json"));
  const [{ id }] = fixes.flagged;

  expect([fixed.code, head, findings.length]).toEqual([1, repo.head(), 1]);
  expect(fixes).toMatchObject({ exit: "converged", applied: [{ commit: head }], flagged: [{ dossier: DOSSIER }] });
  expect(fixed.stdout).toMatch(new RegExp(`2 → 1[\\s\\S]*For your approval[\\s\\S]*--apply\\s+${id}`));
  expect(read("fixes.patch")).toContain("+  return name.trim();");
  expect(read("fixes.md")).toMatch(/## Round 1[\s\S]*It changes a price[\s\S]*the suite, with the fix: passed/);
  expect(read("review.md")).toContain(`- ${head.slice(0, 7)} tidy: ${CLUTTER.title}`);
  const rounds = [1, 2].map((round) => JSON.parse(read(`review-round-${round}.json`)));
  expect(rounds).toMatchObject([
    { head: repo.git("rev-parse", "HEAD~"), findings: { length: 2 } },
    { head, findings: { length: 1 } },
  ]);
  expect(read("review-round-1.md")).toContain(CLUTTER.title);

  const asked = server.requests.length;
  await expect(run(["--apply", "00000000"])).rejects.toThrow("no finding 00000000");
  expect(server.requests).toHaveLength(asked);

  expect((await run(["--apply", id])).code).toBe(0);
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
    const { server, runBundle } = await commandFor(repo, [{ ...TOTAL, fix: [edit(SOURCE, TOTAL.quote, hang)] }]);
    let child: ChildProcess | undefined;
    const running = runBundle(["--fix", "--test-command", NODE_SUITE], (started) => {
      child = started;
    });
    const pid = await vi.waitUntil(() => existsSync(pidFile) && Number(readFileSync(pidFile, "utf8")), 60_000);
    child?.kill(signal);
    await running;
    await vi.waitUntil(() => !isRunning(pid), 30_000);

    if (signal === "SIGKILL") {
      expect(repo.read(SOURCE)).toContain("for (;;)");
      expect((await runCliInProcess(["--model", "none"], { cwd: repo.root, env: server.env })).stderr).toMatch(
        /interrupted while fixing .*undone/,
      );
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
  const { run } = await commandFor(repo, [bug]);
  const fixed = await run(["--staged", "--fix", "--format", "json"]);
  expect(JSON.parse(fixed.stdout)).toMatchObject({ findings: [], reason: expect.stringMatching(/Stage the fixes/) });
  expect([fixed.code, (await run(["--staged"])).code]).toEqual([1, 1]);
});

test.each([{}, { action: "flag" }])(
  "a missing test-command is said before any spending, with the plan %j",
  async (plan) => {
    const repo = shopRepo();
    const server = await startMessagesServer({ script: scriptFor(repo, [{ ...TOTAL, plan }]) });
    onTestFinished(() => server.close());
    const args = ["--fix", "--lanes", "correctness", "--format", "json"];
    const { stdout, stderr } = await runInProcess(args, { cwd: repo.root, env: server.env });
    expect(stderr).toMatch(/^There is no `test-command`.*`node --test \{file\}`/);
    expect(JSON.parse(stdout).fixes).toMatchObject({
      exit: "refused",
      reason: expect.stringContaining("`node --test {file}`"),
      flagged: [{ dossier: { toApply: expect.stringMatching(/^Set `test-command`/) } }],
    });
  },
);

test("--fix after a review that found a P0 says so first, and pays only for what has changed", async () => {
  const repo = shopRepo();
  const grave = { ...HALF, claim: { priority: "P0" } };
  const { server, run } = await commandFor(repo, [grave, CLUTTER]);
  const [{ id }] = JSON.parse((await run(["--format", "json"])).stdout).findings;
  const paid = server.requests.length;

  const halted = await run(["--fix", "--format", "json"]);
  expect(halted.stderr).toMatch(new RegExp(`^Nothing will be fixed.*P0 at ${SOURCE}.*--apply ${id}`));
  expect([halted.code, JSON.parse(halted.stdout).fixes.exit, server.requests.length]).toEqual([1, "p0", paid]);

  repo.commit({ "src/more.js": "export const more = 1;\n" });
  expect(JSON.parse((await run(["--fix", "--format", "json"])).stdout).fixes.exit).toBe("p0");
  expect(server.requestsFor("lane:simplify")).toEqual([]);

  const approved = await run(["--fix", "--apply", id, "--test-command", NODE_SUITE, "--format", "json"]);
  expect(approved.stderr).not.toContain("Nothing will be fixed");
  expect(JSON.parse(approved.stdout).fixes.applied).toMatchObject([{ id }, { kind: "structure" }]);
});

test("a P0 that the last review left in doubt is said first too, for no calls", async () => {
  const bugs = [{ ...HALF, claim: { priority: "P0" } }, CLUTTER];
  const { server, run } = await commandFor(shopRepo(), bugs, unsureOf(HALF));
  const { code } = await run([]);
  const paid = server.requests.length;
  const halted = await run(["--fix"]);
  expect(halted.stderr).toMatch(/^Nothing will be fixed.*P0 in doubt/);
  expect([halted.code, server.requests.length]).toEqual([code, paid]);
});

test("a doubt that only an unstaged fix settles still holds up what is staged", async () => {
  const repo = shopRepo().write({ [SOURCE]: SHOP.replace(CLUTTER.quote, `${CLUTTER.quote} // Staged.`) });
  repo.git("add", SOURCE);
  const mended = "let result = name.trim();";
  const clutter = { ...CLUTTER, fix: [edit(SOURCE, CLUTTER.quote, mended)] };
  const doubt = { title: "The result may be lost", path: SOURCE, quote: CLUTTER.quote };
  const gone = submit({ status: "rejected", reason: "Gone.", evidence: [{ path: SOURCE, line: 33, quote: mended }] });
  const { run } = await commandFor(repo, [doubt, clutter], {
    "verify:": (request: Recorded) => (repo.read(SOURCE).includes(mended) ? gone : unsureOf(doubt)["verify:"](request)),
  });
  const { stdout } = await run(["--staged", "--fix", "--format", "json"]);
  expect(JSON.parse(stdout)).toMatchObject({
    verdict: "incomplete",
    reason: expect.stringMatching(/in doubt. Stage the fixes/),
    findings: [{ title: doubt.title, status: "fixed" }],
  });
});

test("the P0 of a built-in check is said first too, for no calls", async () => {
  const repo = shopRepo({ "src/more.js": "<<<<<<< HEAD\na();\n=======\nb();\n>>>>>>> main\n" });
  const { server, run } = await commandFor(repo, [CLUTTER]);
  await run([]);
  const paid = server.requests.length;
  expect((await run(["--fix"])).stderr).toMatch(/^Nothing will be fixed.*P0 at src\/more.js/);
  expect(server.requests).toHaveLength(paid);
});

test("a P0 that seemed to stand and turns out fixed lets the loop go on, with the simplify lane", async () => {
  const repo = shopRepo();
  const grave = { ...HALF, claim: { priority: "P0" } };
  const guard = "if (price < 0) throw new RangeError();";
  const script = scriptFor(repo, () => (repo.read(SOURCE).includes(guard) ? [CLUTTER] : [grave]));
  const rejected = submit({
    status: "rejected",
    reason: "It is guarded.",
    evidence: [{ path: SOURCE, line: 19, quote: guard }],
  });
  const server = await startMessagesServer({ script });
  const where = { cwd: repo.root, env: server.env };
  const first = await runInProcess([...FLAGS, "--format", "json"], where).finally(server.close);
  const [{ id }] = JSON.parse(first.stdout).findings;

  repo.commit({ [SOURCE]: SHOP.replace(HALF.quote, `${guard}\n  ${HALF.quote}`) });
  const later = await startMessagesServer({ script: { ...script, [`verify:${id}`]: rejected } });
  onTestFinished(() => later.close());
  const { stdout } = await runInProcess([...FLAGS, "--fix", "--format", "json"], { ...where, env: later.env });
  expect(JSON.parse(stdout).fixes).toMatchObject({ exit: "converged", applied: { length: 1 } });
  expect(later.requestsFor("lane:simplify")).toHaveLength(2);
});
