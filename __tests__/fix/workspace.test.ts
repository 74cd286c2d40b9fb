import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSecrets } from "../../src/adapters/secrets.js";
import { openWorkspace } from "../../src/adapters/workspace/workspace.js";
import type { Change } from "../../src/core/change.js";
import { gitEnv, open, type TestRepo } from "../support/repo.js";
import { SHOP, SOURCE, shopRepo } from "./shop.js";

async function enter(repo: TestRepo, head = repo.head()) {
  const workspace = openWorkspace(await open(repo), { env: gitEnv, secrets: createSecrets() });
  await workspace.enter({ head } as Change);
  onTestFinished(async () => void (await workspace.leave()));
  const append = (line: string, replaces = workspace.read(SOURCE)) =>
    workspace.write([{ path: SOURCE, bytes: Buffer.from(`${replaces}${line}`), replaces }]);
  const run = (command: string) => workspace.run(command, { limitMs: 60_000, signal: new AbortController().signal });
  return { ...workspace, append, run, keep: () => workspace.keep("tidy: Add a line\n") };
}

test("a commit holds only its own paths, runs no hook, is by the user and follows autocrlf", async () => {
  const hooks = ["pre-commit", "post-commit", "reference-transaction", "post-index-change"];
  const repo = shopRepo();
  const config = "[user]\nname = Author\nemail = author@example.com\n[core]\nautocrlf = true\n";
  repo.write({ ".git/config": repo.read(".git/config") + config });
  repo.remove(SOURCE).git("checkout", "--", SOURCE);
  for (const hook of hooks.map((name) => `.git/hooks/${name}`)) {
    chmodSync(join(repo.write({ [hook]: "#!/bin/sh\necho ran > .git/hooked\n" }).root, hook), 0o755);
  }
  const workspace = await enter(repo);
  await workspace.append("// Fixed.\r\n");
  await workspace.run("echo 90 > coverage.txt");
  await workspace.keep();

  expect(await workspace.leave()).toEqual([expect.stringMatching(/changed coverage.txt/)]);
  expect(existsSync(join(repo.root, ".git/hooked"))).toBe(false);
  expect(repo.git("log", "-1", "--format=%an", "--name-only")).toBe(`Author\n\n${SOURCE}`);
  expect(repo.git("ls-files", "--eol", SOURCE)).toMatch(/^i\/lf +w\/crlf/);
  expect(repo.git("status", "--porcelain")).toBe("?? coverage.txt");
});

test("a commit that can't be signed or made loses no fix", async () => {
  const repo = shopRepo();
  repo.write({ ".git/config": `${repo.read(".git/config")}[commit]\ngpgSign\n[gpg]\nprogram = no-such-signer\n` });
  const workspace = await enter(repo);
  await workspace.append("// One.\n");
  const { head } = await workspace.keep();
  repo.write({ ".git/index.lock": "" });
  await workspace.append("// Two.\n");

  expect([(await workspace.keep()).committed, repo.head()]).toEqual([false, head]);
  expect((await workspace.leave()).join()).toMatch(/committed unsigned.*left uncommitted.*index.lock/s);
  expect(repo.read(SOURCE)).toBe(`${SHOP}// One.\n// Two.\n`);
});

test.each(["--no-skip-worktree", "--skip-worktree", "--assume-unchanged"])(
  "what a person has typed into a file under %s is not committed with its fix",
  async (flag) => {
    const repo = shopRepo();
    const head = repo.head();
    repo.git("update-index", flag, SOURCE);
    const workspace = await enter(repo, head);
    repo.write({ [SOURCE]: `${SHOP}// Mine.\n` });
    await workspace.append("// Fixed.\n");
    await workspace.keep();
    expect([repo.head(), repo.read(SOURCE)]).toEqual([head, `${SHOP}// Mine.\n// Fixed.\n`]);
  },
);

test("what a person saves between the reading of a file and its writing is not overwritten", async () => {
  const repo = shopRepo();
  const workspace = await enter(repo);
  const writing = workspace.append("// Fixed.\n");
  repo.write({ [SOURCE]: "// Mine.\n" });
  await expect(writing).rejects.toThrow(/changed while/);
  expect(repo.read(SOURCE)).toBe("// Mine.\n");
});

test("uncommitted work that a command overwrites or deletes is kept, and said to be", async () => {
  const repo = shopRepo().write({ "notes.txt": "Mine\n", "draft.txt": "Also mine\n", "idle.txt": "Untouched\n" });
  const workspace = await enter(repo);
  await workspace.run("git clean -fq draft.txt && git checkout -q -- notes.txt");
  const notes = (await workspace.leave()).join("\n");
  const kept = [...notes.matchAll(/held before is in (.*)\.$/gm)].map(([, file]) => readFileSync(file, "utf8"));
  expect([kept, repo.read("notes.txt")]).toEqual([["Also mine\n", "Mine\n"], "Notes\n"]);
  expect(notes).toMatch(/changed draft.txt, notes.txt\./);
});

test("refuses a change that isn't checked out, or a merge under way", async () => {
  const repo = shopRepo();
  await expect(enter(repo, repo.git("rev-parse", "main"))).rejects.toThrow(/Check out its branch/);
  repo.switch("main").git("merge", "--no-commit", "--no-ff", "work");
  await expect(enter(repo)).rejects.toThrow(/under way/);
});
