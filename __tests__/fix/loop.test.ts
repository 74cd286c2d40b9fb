import { expect, test } from "vitest";
import { httpError, submit } from "../support/messages-script.js";
import { fix } from "./in-process.js";
import { type Bug, CHANGE, CLUTTER, DOSSIER, edit, fingerprint, HALF, SOURCE, shopRepo, TAX, TOTAL } from "./shop.js";

/** These tests are about rounds, so their fixes need no runner. */
const quick = { "test-command": "git --version" };
const tidy = (bug: Bug, fields: Partial<Bug> = {}): Bug => ({
  ...bug,
  claim: CLUTTER.claim,
  plan: CLUTTER.plan,
  ...fields,
});
/** Its fix changes the line and leaves the defect, lower down. */
const stubborn = (bug: Bug): Bug => tidy(bug, { fix: [edit(SOURCE, bug.quote, `// Checked.\n  ${bug.quote}`)] });
const GRAVE = { ...HALF, claim: { priority: "P0" } };

test("converges at once on a clean change, and runs no command", async () => {
  const { fixes, log, steps } = await fix(shopRepo(), []);
  expect(fixes).toMatchObject({ exit: "converged", rounds: 0, findingsPerRound: [0] });
  expect(steps).toEqual([]);
  expect(log).not.toContain("Ran ");
});

test("makes one commit a finding, and leaves other priorities alone", async () => {
  const repo = shopRepo();
  const bugs = [TOTAL, tidy(TAX), tidy(HALF, { claim: { category: "quality", priority: "P2" } })];
  const { fixes } = await fix(repo, bugs, {
    settings: { "fix-priorities": ["P1", "P3"], "test-command": "node --test" },
  });
  expect(repo.git("log", "--format=%s", "-3").split("\n")).toEqual([
    "tidy: tax is wrong",
    "fix: total is wrong",
    "Add the shop",
  ]);
  expect(fixes).toMatchObject({ exit: "converged", findingsPerRound: [3, 1], remaining: [{ title: HALF.title }] });
});

test("a P0 halts the loop before any edit, unless it is listed", async () => {
  const repo = shopRepo();
  const before = fingerprint(repo);
  const { fixes, steps, last } = await fix(repo, [TOTAL, GRAVE]);
  expect(fixes).toMatchObject({ exit: "p0", rounds: 0, remaining: { length: 2 } });
  expect([steps, last.review.verdict, fingerprint(repo)]).toEqual([[], "blocked", before]);

  const listed = await fix(repo, [GRAVE], { settings: { "fix-priorities": ["P0"] } });
  expect([listed.first.review.verdict, listed.last.review.verdict]).toEqual(["blocked", "pass"]);
});

test("a P0 in a later review stops the loop", async () => {
  const repo = shopRepo();
  const { fixes } = await fix(repo, () => (repo.read(SOURCE).includes(CLUTTER.quote) ? [CLUTTER] : [GRAVE]), {
    settings: quick,
  });
  expect(fixes).toMatchObject({ exit: "p0", rounds: 1, applied: { length: 1 } });
});

test.each([
  [{ "max-rounds": 1 }, undefined, "max-rounds", [2, 1]],
  [{ "max-rounds": 2 }, 1, "max-rounds", [2, 1]],
  [{ "max-rounds": 2 }, undefined, "converged", [2, 1, 0]],
])("with %o and %s pushed, stops as %s", async (settings, pushedRounds, exit, findingsPerRound) => {
  const repo = shopRepo();
  const bugs = () => (repo.read(SOURCE).includes(TAX.quote) ? [tidy(TOTAL), tidy(TAX)] : [CLUTTER]);
  const { fixes } = await fix(repo, bugs, { settings: { ...quick, ...settings }, pushedRounds });
  expect(fixes).toMatchObject({ exit, findingsPerRound, rounds: findingsPerRound.length - 1 });
});

test("stops when a round leaves as many findings as it began with", async () => {
  const repo = shopRepo();
  const { fixes } = await fix(repo, () => (repo.read(SOURCE).includes(TAX.quote) ? [tidy(TAX)] : [tidy(TOTAL)]), {
    settings: quick,
  });
  expect(fixes).toMatchObject({ exit: "no-progress", findingsPerRound: [1, 1], remaining: [{ title: TOTAL.title }] });
});

test("a fixed finding that returns is flagged and not fixed again, however far other fixes moved it", async () => {
  const long = tidy(TOTAL, { fix: [edit(SOURCE, TOTAL.quote, `${"// Why.\n  ".repeat(20)}return price * count;`)] });
  const { fixes, steps } = await fix(shopRepo(), [long, stubborn(TAX)], { settings: quick });
  expect(fixes).toMatchObject({ exit: "converged", remaining: [] });
  expect(fixes.flagged).toMatchObject([
    { finding: { title: TAX.title }, reason: expect.stringMatching(/^Oscillation/) },
  ]);
  expect(steps).toEqual(["plan", "edit", "plan", "edit"]);
});

test("a second return stops the loop", async () => {
  const { fixes } = await fix(shopRepo(), [stubborn(TOTAL), stubborn(TAX), CLUTTER], { settings: quick });
  expect(fixes).toMatchObject({ exit: "oscillation", rounds: 1, flagged: { length: 2 } });
});

test("three failed fixes in a row stop the loop, and a success between them doesn't", async () => {
  const failing = (bug: Bug) => tidy(bug, { fix: [edit(SOURCE, bug.quote, "broken();")] });
  const settings = { "test-command": `node -e "process.exit(+fs.readFileSync('${SOURCE}').includes('broken'))"` };
  const repo = shopRepo();
  const before = fingerprint(repo);
  const { fixes } = await fix(repo, [failing(TOTAL), failing(CHANGE), failing(HALF), CLUTTER], { settings });
  expect(fixes).toMatchObject({ exit: "failed-fixes", flagged: { length: 3 }, remaining: [{ title: CLUTTER.title }] });
  expect(fingerprint(repo)).toEqual(before);

  const mixed = await fix(repo, [failing(TOTAL), failing(CHANGE), tidy(HALF), failing(TAX)], { settings });
  expect(mixed.fixes).toMatchObject({ exit: "converged", flagged: { length: 3 }, applied: { length: 1 } });
});

test("running out of money in the middle of a fix undoes it and leaves the finding open", async () => {
  const repo = shopRepo();
  const before = fingerprint(repo);
  const costly = { ...submit({ status: "verified", reason: "It fails." }), usage: { input_tokens: 900_000 } };
  const { fixes, steps } = await fix(repo, [TOTAL], {
    script: { "fix:confirm:": costly },
    settings: { "max-cost": 3 },
  });
  expect(fixes).toMatchObject({ exit: "budget", flagged: [], remaining: [{ title: TOTAL.title }] });
  expect([steps, fingerprint(repo)]).toEqual([["plan", "test", "confirm"], before]);
});

test("running out of money before the fresh review is never a pass", async () => {
  const costly = { ...submit({ edits: CLUTTER.fix }), usage: { input_tokens: 900_000 } };
  const { fixes, last } = await fix(shopRepo(), [CLUTTER], {
    script: { "fix:edit:": costly },
    settings: { ...quick, "max-cost": 3 },
  });
  expect([fixes.exit, fixes.applied.length, last.review.verdict]).toEqual(["budget", 1, "incomplete"]);
});

test("an incomplete review is no ground for edits", async () => {
  const { fixes, steps } = await fix(shopRepo(), [TOTAL], { script: { "lane:simplify": httpError(400) } });
  expect([fixes.exit, steps]).toEqual(["incomplete", []]);
});

test("a flagged finding gets one dossier, and is not planned again in the next round", async () => {
  const judgement = { ...TOTAL, plan: { action: "flag", reason: "It changes a default." } };
  const { fixes, steps, last } = await fix(shopRepo(), [judgement, CLUTTER], { settings: quick });
  const [{ id }] = last.review.findings;
  expect(fixes.flagged).toMatchObject([{ id, round: 1, reason: "It changes a default.", dossier: DOSSIER }]);
  expect(steps).toEqual(["plan", "plan", "edit"]);
  expect(last.receipt.proposals).toEqual({ [id]: DOSSIER.proposal });
});

test("a dossier with no real recommendation is sent back, and then completed from the finding", async () => {
  const plan = { action: "flag", dossier: { proposal: "", recommendation: "Consider it." } };
  const { fixes, steps } = await fix(shopRepo(), [{ ...TOTAL, plan }]);
  expect(steps).toEqual(["plan", "plan"]);
  expect(fixes.flagged[0].dossier).toMatchObject({
    proposal: "Correct it.",
    pros: [expect.stringContaining("The till is off.")],
    recommendation: expect.stringMatching(/^no strong opinion: depends on/),
  });
});

test("says so when the fresh review misses a blocker that nothing fixed", async () => {
  const repo = shopRepo();
  const bugs = () =>
    repo.read(SOURCE).includes(CLUTTER.quote) ? [{ ...TOTAL, plan: { action: "flag" } }, CLUTTER] : [];
  const { notes, last } = await fix(repo, bugs, { settings: { ...quick, "fail-on": "P1" } });
  expect(last.review.findings).toEqual([]);
  expect(notes).toMatch(/P1 in src\/shop.js again .* had no fix/);
});

test("a dismissed finding is not fixed, in the first round or a later one", async () => {
  const repo = shopRepo();
  const { first } = await fix(repo, [TOTAL], { settings: { "fix-priorities": ["P3"] } });
  const dismissals = [{ id: first.review.findings[0].id, by: "maintainer", reason: "Intended." }];
  const { fixes, last } = await fix(repo, [TOTAL, CLUTTER], { settings: quick, request: { dismissals } });
  expect(fixes.applied).toMatchObject([{ finding: { title: CLUTTER.title } }]);
  expect(last.review.findings).toMatchObject([{ status: "dismissed" }]);
});

test("a finding whose code an earlier fix removed is left to the next review", async () => {
  const both = tidy(TOTAL, { fix: [...(TOTAL.fix ?? []), ...(TAX.fix ?? [])] });
  const { fixes, steps } = await fix(shopRepo(), [both, tidy(TAX)], { settings: quick });
  expect(steps).toEqual(["plan", "edit"]);
  expect(fixes).toMatchObject({ exit: "converged", flagged: [], remaining: [] });
});

test("an approval of code that is gone is refused", async () => {
  const repo = shopRepo();
  const [{ id, finding }] = (await fix(repo, [{ ...TOTAL, plan: { action: "flag" } }])).fixes.flagged;
  repo.commit({ [SOURCE]: repo.read(SOURCE).replace(TOTAL.quote, "return price * count;") });
  const { fixes, steps } = await fix(repo, [TOTAL], { approvals: [{ id, finding }] });
  expect([fixes.exit, steps]).toEqual(["refused", []]);
});
