import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { clonedWorld, P0, raising, UNSAFE, type World } from "../action/world.js";
import { runInProcess } from "../cli/in-process.js";
import { runAction } from "../support/bundle.js";
import { changed } from "../support/pipeline.js";
import { createRepo, type Files, tempFolder } from "../support/repo.js";

const OWN = ".github/review-loop.yml";
const APP = "policy-reader[bot]";
const POLICY = {
  [OWN]: "fail-on: P1\nbypass: [admin]\nguidance: Company guidance.\nignore: ['*.pem']\nlocked: [fail-on, bypass]\n",
  ".github/review-loop/lanes/privacy.md": "---\nalways: true\n---\nDoes personal data leak?\n",
  ".github/review-loop/rules/eval.md": "---\npaths: ['*.js']\n---\nNever evaluate text.\n",
  ".github/review-loop/rules/sql.md": "---\npaths: ['*.sql']\n---\nName each column.\n",
};
const P1 = raising({ ...P0, priority: "P1" });

function publish(w: World, files: Files = POLICY, readers?: string[]) {
  const repo = createRepo(files);
  w.github.state.others["acme/policy"] = { root: repo.root, readers };
  return repo;
}

test("a locked policy holds against the file, an input and a maintainer, and its edits are noticed", async () => {
  const own = "extends: acme/policy\nfail-on: never\nbypass: write\nguidance: Team guidance.\n";
  const w = await clonedWorld({
    base: { [OWN]: own, ".github/review-loop/lanes/privacy.md": "---\nalways: true\n---\nAre names logged?\n" },
    head: { "run.js": UNSAFE, "site.pem": "Not for the model.\n" },
  });
  const policy = publish(w, POLICY, [APP]);
  const options = { login: APP, script: P1, inputs: { "fail-on": "P0", depth: "standard" } };

  const first = await w.run(w.pullEvent("opened"), { ...options, start: runAction, cwd: tempFolder() });
  expect([first.code, first.verdict]).toEqual([1, "blocked"]);
  expect(first.stdout).toMatch(/::warning::.*locks `fail-on`, so what input fail-on sets is not used/);
  expect(first.asked).toEqual(expect.arrayContaining(["lane:privacy", "lane:privacy.local"]));
  const { text } = first.model.requestsFor("verify:")[0];
  for (const sent of ["Company guidance.", "Team guidance.", "Never evaluate text."]) expect(text).toContain(sent);
  for (const kept of ["Name each column.", "Not for the model."]) expect(text).not.toContain(kept);
  expect(w.summary()).toContain(`at ${policy.head().slice(0, 7)}, which locks fail-on, bypass.`);
  expect(JSON.parse(readFileSync(first.outputs["report-file"], "utf8")).extends).toEqual({
    file: `acme/policy/${OWN}`,
    commit: policy.head(),
    locked: ["fail-on", "bypass"],
  });

  policy.commit({ "README.md": "No part of the policy.\n" });
  const dismissed = await w.run(w.say("maintainer", "/review-loop dismiss fine", w.pull.threads[0]), options);
  expect(w.pull.threads[0].comments.at(-1)?.body).toContain("Anyone with admin access can dismiss it");
  const again = await w.run(w.pullEvent(), options);
  expect([again.verdict, ...dismissed.asked, ...again.asked]).toEqual(["blocked"]);

  policy.commit({ ".github/review-loop/rules/eval.md": "Never run text.\n" });
  const edited = await w.run(w.pullEvent(), options);
  expect(edited.model.requestsFor("lane:security")[0].text).toContain("Never run text.");
});

test.each([
  ["acme/policy", POLICY, [APP], /acme\/policy can't be read.*404.*needs `contents: read` on acme\/policy/],
  ["acme/policy@v9", POLICY, undefined, /acme\/policy@v9 can't be read.*No commit found/],
  ["acme/policy/strict.yml", POLICY, undefined, /acme\/policy has no settings file at strict.yml/],
  [
    "acme/policy",
    { [OWN]: "\nfail-on: P7\n" },
    undefined,
    /acme\/policy\/.github\/review-loop.yml:2: fail-on: must be/,
  ],
  [
    "acme/policy",
    { ...POLICY, ".github/review-loop/lanes/a.md": "---\nalwys: true\n---\nWhy?" },
    undefined,
    /lanes\/a.md:2: unknown key/,
  ],
  [
    "acme/policy",
    { ...POLICY, ".github/review-loop/rules/a.md": "---\npath: [\n---\nNo." },
    undefined,
    /rules\/a.md:2: /,
  ],
])("%s that can't be used stops the job before any spending (%#)", async (address, files, readers, message) => {
  const w = await clonedWorld();
  publish(w, files, readers);
  const run = await w.run(w.pullEvent(), { inputs: { extends: address, "on-incomplete": "pass" } });
  expect([run.code, run.asked, run.writes]).toEqual([1, [], []]);
  expect(run.stdout).toMatch(message);
});

test("a change that names an unusable policy is blocked, and learns nothing of what it holds", async () => {
  const w = await clonedWorld({ head: { [OWN]: "max-cost: 5\nextends: acme/policy/payroll.yml\n" } });
  publish(w, { "payroll.yml": "bonus-pool: 12\n" });
  const run = await w.run(w.pullEvent());
  expect(w.receipt()?.findings).toMatchObject([{ check: "settings", priority: "P0", line: 2 }]);
  expect([run.verdict, (run.stdout + w.summary()).includes("bonus-pool")]).toEqual(["blocked", false]);
});

test("once a policy has moved, a change may point at the new one, but do no more, and is not under it", async () => {
  const w = await clonedWorld({ base: { [OWN]: "extends: acme/gone\n" }, head: { [OWN]: "fail-on: never\n" } });
  publish(w, { [OWN]: "fail-on: never\nmax-cost: 900\nlocked: [fail-on, max-cost]\n" });
  const dropped = await w.run(w.pullEvent());
  w.push({ [OWN]: "extends: acme/policy\nbypass: write\n" });
  const loosened = await w.run(w.pullEvent());
  expect([dropped.code, loosened.code, ...dropped.asked, ...loosened.asked]).toEqual([1, 1]);
  w.push({ [OWN]: "extends: acme/policy\n" });
  expect(await w.run(w.pullEvent())).toMatchObject({ verdict: "pass", asked: [] });
  expect(w.summary()).toContain("names a policy that can't be read");
  expect(w.receipt()?.failOn).toBe("P0");
});

test("a shared rule can make its breach block", async () => {
  const w = await clonedWorld();
  const [path, quote] = [".github/review-loop/rules/eval.md", "Never evaluate text. Breaking this is P0."];
  publish(w, { [OWN]: "", [path]: `${quote}\n` });
  const evidence = [...P0.evidence, { path: `acme/policy/${path}`, line: 1, quote }];
  const script = raising({ ...P0, category: "standards", evidence });
  expect((await w.run(w.pullEvent(), { script, inputs: { extends: "acme/policy" } })).verdict).toBe("blocked");
  expect(w.pull.threads[0].comments[0].body).toContain(quote);
});

test("the repair of a broken file is still under its policy's locks", async () => {
  const w = await clonedWorld({
    base: { [OWN]: "extends: acme/policy\nmax-cost: lots\n" },
    head: { [OWN]: "extends: acme/policy\n" },
  });
  publish(w);
  expect((await w.run(w.pullEvent())).verdict).toBe("pass");
  expect(w.summary()).toContain("which locks fail-on, bypass");
});

const utf16 = (text: string) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");

test.each([
  ["acme/policy", "review-loop.yml", "rules/a.md"],
  ["acme/policy/teams/strict.yml@release/1", "teams/strict.yml", "teams/strict/rules/a.md"],
  ["acme/policy/teams/", "teams/review-loop.yaml", "teams/review-loop/rules/a.md"],
])("the command reads %s with no token, however it was saved", async (address, file, rule) => {
  const w = await clonedWorld();
  const policy = publish(w, { [file]: utf16("fail-on: P2\nlocked: fail-on\n"), [rule]: utf16("Be kind.\n") });
  policy.git("tag", "release/1");
  const flags = ["doctor", "--extends", address, "--model", "none", "--fail-on", "P0"];
  const { code, stdout } = await runInProcess(flags, { cwd: w.repo.root, env: w.github.env });
  expect(code, stdout).toBe(0);
  expect(stdout).toMatch(new RegExp(` fail-on +P2 +acme/policy/${file}, locked\n`));
  expect(stdout).toContain(`It extends acme/policy/${file} at ${policy.head().slice(0, 7)}`);
  expect(stdout).toContain(`acme/policy/${rule}: read`);
});

test("the command sends its token to no host that only a clone's origin names", async () => {
  const { github } = await clonedWorld();
  const repo = changed({ [OWN]: "extends: acme/policy\n" }, { "a.js": "1;\n" });
  repo.git("remote", "add", "origin", github.state.url);
  const env = { GITHUB_TOKEN: github.token() };
  await expect(runInProcess(["main..HEAD"], { cwd: repo.root, env })).rejects.toThrow("Set GITHUB_SERVER_URL.");
  expect(github.requests).toEqual([]);
});
