import { join } from "node:path";
import { expect, it } from "vitest";
import { UserError } from "../../src/core/errors.js";
import { createRepo, type Files, type TestRepo } from "../support/repo.js";
import { runInProcess } from "./in-process.js";
import { CONFLICTED } from "./sample.js";

const SETTINGS = ".github/review-loop.yml";

function changed(base: Files, head: Files): TestRepo {
  const repo = createRepo({ "a.js": "a();\n", ...base }).branch("feature");
  repo.commit(head);
  return repo;
}

async function review(repo: TestRepo, ...args: string[]) {
  const run = await runInProcess(["--model", "none", "--format", "json", ...args], { cwd: repo.root });
  return { ...run, report: JSON.parse(run.stdout) };
}

it("obeys the tip of the base, not the change, unless --config says so", async () => {
  const repo = changed({}, { [SETTINGS]: "fail-on: never\n", "b.js": CONFLICTED });
  repo.switch("main").commit({ ".github/review-loop.yaml": Buffer.from("\uFEFFfailOn: p3\r\n", "utf16le") });
  repo.switch("feature");
  const { code, report } = await review(repo);
  expect(code).toBe(1);
  expect(report.notes).toContain(`This change's ${SETTINGS} takes effect once it is merged.`);
  expect((await review(repo, "--config", join(repo.root, SETTINGS))).code).toBe(0);
});

it("blocks a change that breaks the file, until it is mended", async () => {
  const repo = changed({}, { [SETTINGS]: "timeout: 5\nfail-one: P1\n" });
  const { code, report } = await review(repo);
  expect(code).toBe(1);
  expect(report.findings).toMatchObject([
    { path: SETTINGS, line: 2, status: "verified", correction: expect.stringContaining('did you mean "fail-on"?') },
  ]);
  repo.commit({ [SETTINGS]: "timeout: 5\nfail-on: P1\n" });
  expect((await review(repo)).code).toBe(0);
});

it("lets only a repair through when the base's file is broken", async () => {
  const repo = changed({ [SETTINGS]: "ignore: *.md\n" }, { [SETTINGS]: "ignore: *.txt\n" });
  expect((await review(repo)).code).toBe(1);
  repo.commit({ [SETTINGS]: 'ignore: "*.md"\n' });
  expect((await review(repo)).code).toBe(0);
  repo.commit({ "a.js": "b();\n" });
  const refused = review(repo);
  await expect(refused).rejects.toThrow(UserError);
  await expect(refused).rejects.toThrow(/review-loop\.yml:1: .*\n.*Repair it in a change that touches no other file/);
});
