import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { createSecrets } from "../../src/adapters/secrets.js";
import { openActionWorkspace } from "../../src/adapters/workspace/in-action.js";
import type { Pull } from "../../src/core/github.js";
import { stepName } from "../../src/core/step.js";
import { fixInAction, refusalOf } from "../../src/fix/in-action.js";
import { REVIEWER, WRITE_ALL } from "../support/github/actors.js";
import { startGitHubServer } from "../support/github/server.js";
import { sinceMain } from "../support/pipeline.js";
import { builtOnce, gitEnv, open, type TestRepo, tempFolder } from "../support/repo.js";
import { fixerEnv, type Setup, withEngine } from "./in-process.js";
import {
  type Bug,
  CLUTTER,
  DOSSIER,
  fingerprint,
  HALF,
  QUICK,
  SHOP,
  SOURCE,
  shopRepo,
  TAX,
  tidy,
  unsureOf,
} from "./shop.js";

interface Options extends Setup {
  bugs?: Bug[] | (() => Bug[]);
  pull?: Partial<Pull>;
  permissions?: typeof WRITE_ALL;
  env?: Record<string, string>;
}

/** A pull request whose base has moved on, so that its test merge differs from its head. */
async function openShop() {
  const repo = builtOnce(["shop on a moved base"], () => {
    const shop = shopRepo().switch("main");
    shop.commit({ "later.txt": "Later\n" });
    return shop.switch("work");
  });
  const { base: mergeBase, policy: baseTip } = await sinceMain(repo);
  const github = await startGitHubServer(repo);
  const stored = github.openPull("work");
  const tip = () => github.state.bare.git("for-each-ref", "--format=%(objectname)", "refs/heads/work");
  const fetched = new Set<TestRepo>();

  function runJob(
    { bugs = [CLUTTER], permissions = WRITE_ALL, ...options }: Options,
    runner = github.checkout(stored),
  ) {
    const head = { branch: "work", commit: tip() };
    if (!fetched.has(runner))
      runner.git("fetch", "--quiet", "--depth=1", github.state.bare.url, "refs/heads/work", baseTip, mergeBase);
    fetched.add(runner);
    const pull = {
      number: 1,
      state: "open",
      fork: false,
      author: "author",
      head,
      ...options.pull,
    };
    const scope = { kind: "proven", mergeBase, baseTip, head: head.commit } as const;
    const settings = { fix: "push", ...QUICK, ...options.settings };
    return withEngine(runner, bugs, { ...options, scope, settings }, async (request, engine, checkout) => {
      const remote = { url: github.state.url, token: github.token({ permissions }) };
      const workspace = openActionWorkspace(checkout, {
        env: { ...fixerEnv, ...options.env },
        secrets: engine.secrets,
        remote,
      });
      const result = await fixInAction(request, engine, {
        event: "pull_request",
        pull: pull as Pull,
        jobToken: true,
        workspace,
      });
      const review = (await result.push?.()) ?? result.review;
      return { ...result, review, fixes: review.fixes };
    });
  }
  return { repo, github, stored, tip, runJob };
}
const treeOf = (repo: TestRepo) => ({
  ...fingerprint(repo),
  ":index": repo.git("ls-files", "--stage"),
});

test("pushes commits on the head with hooks off, and speaks only for the head that it started on", async () => {
  const { github, stored, tip, runJob } = await openShop();
  const [head, runner] = [tip(), github.checkout(stored)];
  for (const hook of ["post-checkout", "pre-push"]) {
    chmodSync(
      join(runner.write({ [`.git/hooks/${hook}`]: "#!/bin/sh\necho ran > hooked\n" }).root, ".git/hooks", hook),
      0o755,
    );
  }
  const before = treeOf(runner.write({ "built.txt": "From an earlier step\n" }));
  const { review, receipt, fixes } = await runJob({ settings: { "fail-on": "P3" } }, runner);

  expect(github.state.bare.git("log", "-1", "--format=%P %an", "--name-only", tip())).toBe(
    `${head} github-actions[bot]\n\n${SOURCE}`,
  );
  expect(review).toMatchObject({ verdict: "blocked", change: { head }, findings: [{ status: "verified" }] });
  expect(review.spent.map(({ step }) => stepName(step))).toContain(`fix:edit:${review.findings[0].id}`);
  expect(receipt).toMatchObject({ head, pushed: { rounds: 1, head: tip() } });
  expect(fixes?.delivery).toMatch(/^Pushed.*wait for a maintainer's approval/);
  expect(treeOf(runner)).toEqual(before);
});

test("fix: patch leaves a patch for the head, and pushes nothing", async () => {
  const { repo, tip, runJob } = await openShop();
  const { files, fixes, receipt } = await runJob({ settings: { fix: "patch" } });
  expect([tip(), receipt.pushed, fixes?.applied[0].commit]).toEqual([repo.head(), undefined, undefined]);
  repo.gitWith(files["fixes.patch"], "apply");
  expect(repo.read(SOURCE)).toContain("return name.trim();");
});

test("the receipt carries what a job proposes, for as long as the head has the finding", async () => {
  const { runJob } = await openShop();
  const bugs = [{ ...HALF, plan: { action: "flag" } }];
  const { review, receipt } = await runJob({ bugs });
  const proposals = { [review.findings[0].id]: DOSSIER.proposal };
  expect(receipt.proposals).toEqual(proposals);

  const earlier = { ...receipt, proposals: { ...proposals, "00000000": "For a finding that is gone." } };
  const later = await runJob({ bugs, settings: { "fix-priorities": ["P3"] }, request: { earlier } });
  expect([later.fixes?.flagged, later.receipt.proposals]).toEqual([[], proposals]);
});

test("never pushes to a branch that was rewound or deleted meanwhile", async () => {
  const repo = shopRepo();
  const [head, server] = [repo.head(), repo.clone("--bare")];
  const commit = repo.commit({ "more.js": "more();\n" });
  const workspace = openActionWorkspace(await open(repo), { env: gitEnv, secrets: createSecrets(), remote: server });
  for (const move of [
    ["refs/heads/work", "work~"],
    ["-d", "refs/heads/work"],
  ]) {
    server.git("update-ref", ...move);
    expect(await workspace.push("work", commit, head)).toMatchObject({ pushed: false, moved: true });
  }
  expect(server.git("branch", "--list", "work")).toBe("");
});

test("a token that may not push gets the remedy", async () => {
  const { runJob } = await openShop();
  expect((await runJob({ permissions: REVIEWER })).fixes?.delivery).toMatch(/push failed.*contents: write/);
});

test("a P0 in the review of the fixes stops the loop, and they are not pushed", async () => {
  const { repo, github, stored, tip, runJob } = await openShop();
  const runner = github.checkout(stored);
  const bugs = () => (runner.read(SOURCE) === SHOP ? [CLUTTER] : [{ ...HALF, claim: { priority: "P0" } }]);
  const { fixes } = await runJob({ bugs }, runner);
  expect(fixes).toMatchObject({ exit: "p0", rounds: 1, delivery: expect.stringMatching(/found a P0/) });
  expect(tip()).toBe(repo.head());
});

test("fixes are not pushed when their review leaves a new P0 in doubt, and are beside one that was there", async () => {
  const { repo, github, stored, tip, runJob } = await openShop();
  const runner = github.checkout(stored);
  const grave = { ...HALF, claim: { priority: "P0" } };
  const bugs = () => (runner.read(SOURCE) === SHOP ? [CLUTTER] : [grave]);
  const { fixes } = await runJob({ bugs, script: unsureOf(HALF) }, runner);
  expect(fixes).toMatchObject({ exit: "incomplete", rounds: 1, delivery: expect.stringMatching(/new P0 in doubt/) });
  expect(tip()).toBe(repo.head());

  const settings = { "fix-priorities": ["P0", "P3"] };
  const beside = await runJob({ bugs: [grave, CLUTTER], script: unsureOf(HALF), settings });
  expect([beside.review.verdict, beside.fixes?.applied[0].commit]).toEqual(["incomplete", tip()]);
});

test("rounds count across runs while the head is our own push, with or without a receipt", async () => {
  const { repo, github, stored, tip, runJob } = await openShop();
  const next = { bugs: [tidy(TAX)], settings: { "max-rounds": 1 } };
  const { receipt } = await runJob({});
  const ours = tip();
  expect((await runJob(next)).fixes).toMatchObject({ exit: "max-rounds", applied: [] });

  repo.git("pull", "--quiet", github.state.bare.url, "work");
  const theirs = repo.commit({ "notes.txt": "More\n" });
  github.push();
  const earlier = (head: string) => ({ earlier: { ...receipt, policy: "", pushed: { rounds: 1, head } } });
  expect((await runJob({ ...next, request: earlier(theirs) })).fixes?.exit).toBe("max-rounds");
  expect((await runJob({ ...next, request: earlier(ours) })).receipt.pushed).toEqual({
    rounds: 1,
    head: stored.headCommit,
  });
  expect(tip()).not.toBe(theirs);
});

test("refuses to fix a fork's pull request, and still reviews", async () => {
  const { repo, tip, runJob } = await openShop();
  const { fixes, review, steps } = await runJob({ pull: { fork: true } });
  expect(fixes).toMatchObject({ exit: "refused", reason: expect.stringMatching(/fork/) });
  expect([review.findings.length, steps, tip()]).toEqual([1, [], repo.head()]);
});

test.each([
  [/bot's/, { pull: { author: "dependabot[bot]" } }, {}],
  [/pull_request_target/, { event: "pull_request_target" }, {}],
  [/issue_comment/, { event: "issue_comment" }, {}],
  [/coverage-only/, {}, { "merge-policy": "coverage-only" }],
])("also refuses for %s", (reason, job, settings) => {
  const given = [{ settings }, { caller: {} }, { event: "pull_request", ...job }] as Parameters<typeof refusalOf>;
  expect(refusalOf(...given)).toMatch(reason);
});

test("what an earlier step changed in a file is never pushed with a fix", async () => {
  const { repo, github, stored, tip, runJob } = await openShop();
  const runner = github.checkout(stored).write({ [SOURCE]: `${SHOP}// Instrumented.\n` });
  const { fixes } = await runJob({}, runner);
  expect([tip(), fixes?.flagged[0].reason]).toEqual([
    repo.head(),
    expect.stringMatching(/The job has changed src\/shop.js/),
  ]);
});

test("commands see none of git's stored credentials, and can't redirect the push", async () => {
  const { github, stored, tip, runJob } = await openShop();
  const [head, runner, temp] = [tip(), github.checkout(stored), tempFolder()];
  const file = (name: string) => join(temp, name).replaceAll("\\", "/");
  const header = `http.${new URL(github.state.url).origin}/.extraheader`;
  const submodule = ".git/modules/libs/one/config";
  runner.write({ [submodule]: "", ".git/modules/libs/one/HEAD": "" });
  runner.git("config", header, "AUTHORIZATION: basic STORED-in-config");
  runner.git("config", "remote.mirror.url", github.state.url.replace("//", "//user:STORED-in-address@"));
  runner.git("config", "--file", file("included"), header, "AUTHORIZATION: basic STORED-in-include");
  runner.git("config", `includeIf.gitdir:${runner.root.replaceAll("\\", "/")}/.git.path`, file("included"));
  runner.git("config", "--file", submodule, header, "AUTHORIZATION: basic STORED-in-submodule");
  writeFileSync(
    file("global"),
    '[credential]\nhelper = "!echo password=STORED-in-helper"\n[alias]\nhi = "say \\"hi\\""\n',
  );
  const configs = () => [runner.read(".git/config"), runner.read(submodule), readFileSync(file("included"), "utf8")];
  const before = configs();

  const commands = [
    `git config --list >> "${file("seen")}"`,
    `git config --list --file ${submodule} >> "${file("seen")}"`,
    `git config url.${file("elsewhere")}.insteadOf ${github.state.url}`,
  ];
  await runJob(
    { settings: { "test-command": commands.join(" && ") }, env: { GIT_CONFIG_GLOBAL: file("global") } },
    runner,
  );
  const seen = readFileSync(file("seen"), "utf8");
  expect(seen).not.toContain("STORED");
  expect(seen).toMatch(/alias.hi=say "hi"[\s\S]*remote.origin.url=/);
  expect(configs()).toEqual(before);
  expect(tip()).not.toBe(head);
});

// Windows starts no script in the place of git.exe.
test.skipIf(process.platform === "win32")("a git too old to hide credentials reviews, and fixes nothing", async () => {
  const { repo, tip, runJob } = await openShop();
  const bin = tempFolder();
  const script = `case "$*" in *--version) echo "git version 2.31.1" ;; *) PATH="\${PATH#*:}" exec git "$@" ;; esac`;
  writeFileSync(join(bin, "git"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const { fixes, review, steps } = await runJob({ env: { PATH: `${bin}${delimiter}${gitEnv.PATH}` } });
  expect(fixes).toMatchObject({ exit: "refused", reason: expect.stringContaining("needs git 2.32 or later") });
  expect([review.findings.length, steps, tip()]).toEqual([1, [], repo.head()]);
});
