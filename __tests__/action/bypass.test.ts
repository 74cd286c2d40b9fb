import { expect, test } from "vitest";
import { parseCodeowners } from "../../src/github/commands/codeowners.js";
import { WRITE_ALL } from "../support/github/actors.js";
import { offeredRule } from "../support/markdown.js";
import { blockedPull, MERGING, TWIN, WITH_TWIN } from "./blocked-pull.js";
import { clonedWorld, leanWorld, P0, raising, UNSAFE } from "./world.js";

const SETTINGS = ".github/review-loop.yml";
const RULE = ".github/review-loop/rules/eval.md";
const under = (bypass: string, more = {}) => ({ base: { [SETTINGS]: `bypass: ${bypass}\n`, ...more } });
const SEES_TEAMS = { permissions: { ...WRITE_ALL, members: "read" as const } };

test("not-author refuses whoever opened it, wrote a commit or co-wrote one, and says who can", async () => {
  const w = await blockedPull(under("not-author"));
  Object.assign(w.github.state.roles, { writer: "write", pair: "write" });
  const message = "Tidy\n\nCo-authored-by: Pair <7+pair@users.noreply.github.com>";
  w.repo.git("commit", "--allow-empty", "--author", "Writer <writer@users.noreply.github.com>", "-m", message);
  w.github.push();
  for (const [who, why] of Object.entries({ author: "opened this", writer: "has a commit", pair: "has a commit" })) {
    expect((await w.command(who, "dismiss x")).asked).toEqual([]);
    expect(w.replies().at(-1)).toMatch(new RegExp(`${who} ${why}.*neither opened this pull request nor wrote`));
  }
  await w.command("author", `override ${w.pull.headCommit} x`, {}, w.pull);
  expect(w.pull.comments.at(-1)?.body).toMatch(/refused.*can override this head/);
  // Nor can the author put words in another's mouth.
  w.github.edit(w.github.comment(w.thread, "maintainer", "Hm."), "author", "/review-loop dismiss x");
  expect((await w.run(w.pullEvent())).verdict).toBe("blocked");
  expect((await w.command("maintainer", "dismiss the input is ours")).verdict).toBe("pass");
});

test("an author may dismiss what doesn't block, until it does", async () => {
  const w = await blockedPull(under("not-author"), [{ ...P0, priority: "P1" }]);
  await w.command("author", "dismiss fine");
  expect(w.receipt()?.findings[0].status).toBe("dismissed");
  expect((await w.run(w.pullEvent(), { inputs: { "fail-on": "P1" } })).verdict).toBe("blocked");
});

test("an author's dismissal ends in the very run that finds its code moved under a stricter gate", async () => {
  const settings = "bypass: not-author\noverrides:\n  - { paths: billing/, fail-on: P1 }\n";
  const added = { ...P0, priority: "P1", path: "web/a.js", evidence: [{ ...P0.evidence[0], path: "web/a.js" }] };
  const w = await blockedPull({ base: { [SETTINGS]: settings }, head: { "web/a.js": UNSAFE } }, [added]);
  expect((await w.command("author", "dismiss fine")).verdict).toBe("pass");
  w.push({ "web/a.js": null, "billing/a.js": UNSAFE });
  const run = await w.run(w.pullEvent(), { script: raising() });
  expect([run.verdict, w.receipt()?.findings]).toMatchObject(["blocked", [{ id: w.id, path: "billing/a.js" }]]);
});

test("one owner can't dismiss what was also claimed in another's file", async () => {
  const base = { [SETTINGS]: "bypass: codeowners\ndepth: standard\n", CODEOWNERS: "* @maintainer\n/billing/ @owner\n" };
  const w = await blockedPull({ base, head: WITH_TWIN }, [P0, { ...TWIN, priority: "P1" }], MERGING);
  expect(w.receipt()?.findings).toMatchObject([{ path: P0.path, merged: [{ path: TWIN.path }] }]);
  await w.command("maintainer", "dismiss fine");
  expect(w.replies()).toEqual([expect.stringContaining("not among the owners of `billing/pay.js`")]);
});

test("nor the size limit, though it stands in that owner's file", async () => {
  const base = { [SETTINGS]: "bypass: codeowners\nmax-lines: 2\n", CODEOWNERS: "* @maintainer\n/billing/ @owner\n" };
  const w = await blockedPull({ base, head: { "run.js": UNSAFE, "billing/rate.js": "export const RATE = 1;\n" } }, []);
  expect([w.thread.path, w.thread.comments[0].body]).toEqual(["run.js", expect.stringContaining("over the limit")]);
  await w.command("maintainer", "dismiss fine");
  expect(w.replies()).toEqual([expect.stringContaining("not among the owners of `billing/rate.js`")]);
});

test.for([
  ["maintain", "author", "maintainer"],
  ["admin", "maintainer", "boss"],
  ["[maintain, not-author]", "author", "boss"],
])("%s refuses %s and obeys %s", async ([bypass, refused, obeyed]) => {
  const w = await blockedPull(under(bypass));
  w.github.state.roles.boss = "admin";
  await w.command(refused, "dismiss x");
  expect(w.replies()).toEqual([expect.stringMatching(new RegExp(`${refused} lacks \\w+ access`))]);
  expect((await w.command(obeyed, "dismiss fine")).verdict).toBe("pass");
});

test("codeowners reads the base's file and its teams, and fails closed where the token can't see one", async () => {
  const w = await blockedPull({
    ...under("codeowners", { ".github/CODEOWNERS": "\ufeff* @maintainer\r\n/run.js @acme/formulas # theirs\r\n" }),
    head: { "run.js": UNSAFE, ".github/CODEOWNERS": "* @author\n" },
  });
  w.github.state.roles.owner = "write";
  w.github.state.teams.formulas = ["owner"];
  for (const who of ["author", "maintainer"]) {
    await w.command(who, "dismiss x", SEES_TEAMS);
    expect(w.replies().at(-1)).toContain(`${who} is not among the owners of \`run.js\`: \`@acme/formulas\``);
  }
  await w.command("owner", "dismiss fine");
  expect(w.replies().at(-1)).toMatch(/can't see the team `@acme\/formulas`.*`members: read`/);
  // An override answers for every file, and the second is another's.
  await w.command("owner", `override ${w.pull.headCommit} x`, SEES_TEAMS);
  expect(w.replies().at(-1)).toContain("owners of `.github/CODEOWNERS`: `@maintainer`");
  expect((await w.run(w.pullEvent())).verdict).toBe("blocked");
  expect((await w.run(w.pullEvent(), SEES_TEAMS)).verdict).toBe("pass");
});

test.for([
  [{}, "has no CODEOWNERS file"],
  [{ CODEOWNERS: "/docs/ @maintainer\n" }, "gives `run.js` no owner"],
  [{ "docs/CODEOWNERS": "* maintainer@example.com\n" }, "named by email address"],
] as const)("codeowners lets nobody past with %j", async ([files, why]) => {
  const w = await blockedPull(under("codeowners", files));
  await w.command("maintainer", "dismiss fine");
  expect(w.replies()).toEqual([expect.stringContaining(why)]);
});

test.for([
  ["in a thread that we close with a reply", {}, "thread"],
  ["in a thread that we resolve", { permissions: WRITE_ALL }, "thread"],
  ["in the conversation", { permissions: WRITE_ALL }, "pull"],
] as const)("a dismissal %s is offered as a rule, once and there", async ([, options, place]) => {
  const w = await blockedPull();
  const { event } = await w.command("maintainer", `dismiss ${w.id} it is ours`, options, w[place]);
  await w.runCommand(event, options);
  const offers = w[place].comments.filter(({ body }) => body.includes("/new/main?"));
  expect(offers.map(({ body }) => offeredRule(body).value)).toEqual([expect.stringContaining("it is ours")]);
});

test("CODEOWNERS patterns mean what they do on GitHub", async () => {
  const lines = ["* @all", "*.py @py", "docs/* @docs", "/apps/ @apps", "/apps/free", "**/logs @logs", "/my\\ app/ @me"];
  const ownersOf = await parseCodeowners(lines.join("\n"));
  const owners = {
    "a.js": ["@all"],
    "lib/a.py": ["@py"],
    "docs/a.md": ["@docs"],
    "docs/deep/er/a.md": ["@all"],
    "docs/deep/a.md": ["@all"],
    "apps/a.py": ["@apps"],
    "Apps/a.js": ["@all"],
    "apps/free/a.js": [],
    "a/logs/b/c": ["@logs"],
    "my app/a.js": ["@me"],
  };
  expect(Object.fromEntries(Object.keys(owners).map((path) => [path, ownersOf(path)]))).toEqual(owners);
});

test.for([
  ["dismiss ID it is <b>ours</b>", "(1 blocker dismissed)"],
  ["override HEAD it is <b>ours</b>", "(overridden)"],
])("a pass after %s says who and why, and approves nothing", async ([command, remark]) => {
  const w = await blockedPull({ base: { [SETTINGS]: "submit-decision: true\n" } });
  const text = command.replace("ID", w.id).replace("HEAD", w.pull.headCommit);
  await w.command("author", text, {}, w.pull);
  const [, headline, , reason] = w.summary().split("\n");
  expect(headline).toBe(`## ✅ review-loop: Pass ${remark} · author: "it is &lt;b>ours&lt;/b>"`);
  expect(reason).toMatch(/author.*"it is &lt;b>ours&lt;\/b>"\.$/);
  expect(w.pull.reviews.map(({ state }) => state)).not.toContain("APPROVED");
});

test.for([{ "fail-on": "never" }, { "merge-policy": "coverage-only", "coverage-checks": "tests" }])(
  "under %j the headline says what would have blocked",
  async (inputs) => {
    const w = await leanWorld();
    w.github.addStatus(w.pull.headCommit, "tests", "success");
    await w.run(w.pullEvent(), { inputs, script: raising(P0) });
    expect(w.summary()).toMatch(
      /review-loop: Pass \(1 P0 finding would have blocked\)\n\n.*would have blocked: P0 `\w{8}`/,
    );
  },
);

test.for([
  [SETTINGS, "fail-on: P1\nbypass:\n  - not-author\n  - owners\n", /review-loop\.yml:4: .*codeowners, not "owners"/],
  [SETTINGS, "\nbypass: []\n", /review-loop\.yml:2: .*must name a condition/],
  [RULE, "---\r\npaths: src/\r\npriority: urgent\r\n---\r\nNo eval.", /rules\/eval\.md:3: .*P3, not "urgent"/],
  [RULE, "---\nprority: P0\n---\nNo eval.", /rules\/eval\.md:2: .*did you mean "priority"/],
  [RULE, "---\npriority: P0\n---\n", /rules\/eval\.md:3: the rule says nothing/],
] as const)("a mistake in %s is refused before any spending: %j", async ([path, text, message]) => {
  const w = await clonedWorld({ base: { [path]: text } });
  const run = await w.run(w.pullEvent());
  expect([run.code, run.asked]).toEqual([1, []]);
  expect(run.stdout).toMatch(message);
});
