import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { world } from "../action/world.js";
import { runCliInProcess } from "../cli/in-process.js";
import { runAction } from "../support/bundle.js";
import { WRITE_ALL } from "../support/github/actors.js";
import { submit } from "../support/messages-script.js";
import { startMessagesServer } from "../support/messages-server.js";
import { tempFolder } from "../support/repo.js";
import { type Bug, DOSSIER, GREP_SUITE, NODE_SUITE, SHOP, SOURCE, SUITE, scriptFor, TESTS, TOTAL } from "./shop.js";

const SHOP_PULL = { base: { "package.json": '{ "type": "module" }\n' }, head: { [SOURCE]: SHOP, [TESTS]: SUITE } };
const INPUTS = { fix: "push", "test-command": GREP_SUITE, lanes: "correctness", "fail-on": "P1" };

/** One job on the pull request as it stands, in a fresh checkout. */
function job(
  { github, pull, run, pullEvent }: Awaited<ReturnType<typeof world>>,
  bugs: Bug[],
  inputs = {},
  script = {},
) {
  const runner = github.checkout(pull);
  const options = { script: { ...scriptFor(runner, bugs), ...script }, inputs: { ...INPUTS, ...inputs } };
  return run(pullEvent(), { ...options, cwd: runner.root, permissions: WRITE_ALL });
}

test("the job pushes a proven fix and stays red; the new head's job passes and pushes nothing", async () => {
  const shop = await world({ ...SHOP_PULL, start: runAction });
  const { github, pull } = shop;
  const head = pull.headCommit;
  const seen = join(tempFolder(), "env.json");
  const lint = `node -e "fs.writeFileSync(process.argv[1], JSON.stringify(process.env))" "${seen}"`;
  const first = await job(shop, [TOTAL], { "test-command": NODE_SUITE, "lint-command": lint });

  const pushed = pull.headCommit;
  expect(github.state.bare.git("log", "-1", "--format=%P %s", pushed)).toBe(`${head} fix: total is wrong`);
  expect([first.code, first.verdict]).toEqual([1, "blocked"]);
  expect(shop.receipt()).toMatchObject({
    head,
    pushed: { rounds: 1, head: pushed },
    findings: [{ status: "verified" }],
  });
  expect(pull.threads).toHaveLength(1);
  expect(github.state.analyses.map(({ commit }) => commit)).toEqual([head]);
  for (const summary of [shop.summary(), first.summary])
    expect(summary).toMatch(/Pushed to .*wait for a maintainer's approval/);
  expect(readFileSync(join(dirname(first.outputs["report-file"]), "fixes.md"), "utf8")).toContain("7 !== 12");
  expect(readFileSync(seen, "utf8")).not.toMatch(/loopback-(token|key)|INPUT_|GITHUB_OUTPUT/);

  const evidence = [{ path: SOURCE, line: 5, quote: "return price * count;" }];
  const second = await job(
    shop,
    [TOTAL],
    {},
    { "verify:": submit({ status: "rejected", reason: "It multiplies.", evidence }) },
  );
  expect([second.code, pull.headCommit]).toEqual([0, pushed]);
});

test("when the branch moves during the fix, the author's commit stays and the patch is left", async () => {
  const shop = await world(SHOP_PULL);
  let theirs = "";
  const moving = () => {
    theirs = shop.push({ "notes.txt": "More\n" });
    return submit({ edits: TOTAL.fix });
  };
  const { summary, outputs } = await job(shop, [TOTAL], {}, { "fix:edit:": moving });
  expect(shop.pull.headCommit).toBe(theirs);
  expect(summary).toMatch(/Nothing was pushed, because `feature` moved/);
  shop.repo.git("apply", join(dirname(outputs["report-file"]), "fixes.patch"));
});

test("a job with no checkout reviews, and says what fixing needs", async () => {
  const { repo, run, pullEvent } = await world(SHOP_PULL);
  const { verdict, summary } = await run(pullEvent(), { script: scriptFor(repo, [TOTAL]), inputs: INPUTS });
  expect([verdict, summary]).toEqual(["blocked", expect.stringContaining("Add `actions/checkout`")]);
});

test("what a job flags, a maintainer applies with --pr", async () => {
  const shop = await world(SHOP_PULL);
  const { repo, github, pull } = shop;
  const bugs = [{ ...TOTAL, plan: { action: "flag" } }];
  await job(shop, bugs);
  const [, command = ""] = /`review-loop (--pr 1 .*?--apply \w+)`/.exec(shop.summary()) ?? [];

  const model = await startMessagesServer({ script: scriptFor(repo, bugs) });
  const env = { ...github.env, ...model.env, GITHUB_TOKEN: github.token({ login: "maintainer" }) };
  const flags = ["--test-command", GREP_SUITE, "--lanes", "correctness", "--fail-on", "P1"];
  const applied = await runCliInProcess([...command.replaceAll('"', "").split(" "), ...flags], {
    cwd: repo.root,
    env,
  }).finally(model.close);

  expect(applied.code, applied.stderr).toBe(0);
  expect(model.requestsFor("fix:plan")[0].question).toContain(DOSSIER.proposal);
  expect(repo.git("log", "-1", "--format=%P %s")).toBe(`${pull.headCommit} fix: total is wrong`);
});
