import { expect, test } from "vitest";
import { httpError, submit } from "../support/messages-script.js";
import { fix } from "./in-process.js";
import {
  type Bug,
  CHANGE,
  CLUTTER,
  DOSSIER,
  edit,
  fingerprint,
  GREP_SUITE,
  HALF,
  QUICK,
  SHOP,
  SOURCE,
  shopRepo,
  TAX,
  TOTAL,
  tidy,
  upholding,
} from "./shop.js";

/** Its fix changes the line and leaves the defect, lower down. */
const stubborn = (bug: Bug): Bug => tidy(bug, { fix: [edit(SOURCE, bug.quote, `// Checked.\n  ${bug.quote}`)] });
const GRAVE = { ...HALF, claim: { priority: "P0" } };

test("makes one commit a finding, and leaves other priorities alone", async () => {
  const repo = shopRepo();
  const bugs = [TOTAL, tidy(TAX), tidy(HALF, { claim: { category: "quality", priority: "P2" } })];
  const { fixes } = await fix(repo, bugs, {
    settings: { "test-command": GREP_SUITE, "fix-priorities": ["P1", "P3"] },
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

  const listed = await fix(repo, [tidy(HALF, { claim: { category: "design", priority: "P0" } })], {
    settings: { ...QUICK, "fix-priorities": ["P0"] },
  });
  expect([listed.first.review.verdict, listed.last.review.verdict]).toEqual(["blocked", "pass"]);
});

test("fixes what a fresh review raises in the next round, up to max-rounds", async () => {
  const repo = shopRepo();
  const rounds = [[TOTAL, TAX, CHANGE], [HALF, CLUTTER], [{ ...TOTAL, quote: "export function tax" }]].map(
    (bugs, round) => bugs.map((bug) => (round < 2 ? tidy(bug) : bug)),
  );
  const bugs = () => rounds.find((round) => round.some(({ quote }) => repo.read(SOURCE).includes(quote))) ?? [];
  const { fixes } = await fix(repo, bugs, { settings: { ...QUICK, "max-rounds": 2 } });
  expect(fixes).toMatchObject({ exit: "max-rounds", findingsPerRound: [3, 2, 1], rounds: 2 });
});

test("stops when a round leaves as many findings as it began with", async () => {
  const repo = shopRepo();
  const { fixes } = await fix(repo, () => (repo.read(SOURCE).includes(TAX.quote) ? [tidy(TAX)] : [tidy(TOTAL)]), {
    settings: QUICK,
  });
  expect(fixes).toMatchObject({ exit: "no-progress", findingsPerRound: [1, 1], remaining: [{ title: TOTAL.title }] });
});

test("a fixed finding that returns is flagged and not fixed again, however far other fixes moved it", async () => {
  const long = tidy(TOTAL, { fix: [edit(SOURCE, TOTAL.quote, `${"// Why.\n  ".repeat(20)}return price * count;`)] });
  const { fixes, steps } = await fix(shopRepo(), [long, stubborn(TAX)], { settings: QUICK });
  expect(fixes).toMatchObject({ exit: "converged", remaining: [], oscillations: 1, failures: 0 });
  expect(fixes.flagged).toMatchObject([
    { finding: { title: TAX.title }, reason: expect.stringMatching(/^Oscillation/) },
  ]);
  expect(steps).toEqual(["plan", "edit", "plan", "edit"]);
});

test("a second return stops the loop", async () => {
  const { fixes } = await fix(shopRepo(), [stubborn(TOTAL), stubborn(TAX), CLUTTER], { settings: QUICK });
  expect(fixes).toMatchObject({ exit: "oscillation", rounds: 1, flagged: { length: 2 } });
});

test("three failed fixes in a row stop the loop, and a success between them doesn't", async () => {
  const failing = (bug: Bug) => tidy(bug, { fix: [edit(SOURCE, bug.quote, "broken();")] });
  const settings = { "test-command": "git grep -q broken && exit 1 || exit 0" };
  const repo = shopRepo();
  const before = fingerprint(repo);
  const { fixes } = await fix(repo, [failing(TOTAL), failing(CHANGE), failing(HALF), CLUTTER], { settings });
  expect(fixes).toMatchObject({
    exit: "failed-fixes",
    failures: 3,
    flagged: { length: 3 },
    remaining: [{ title: CLUTTER.title }],
  });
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
    settings: { "test-command": GREP_SUITE, "max-cost": 3 },
  });
  expect(fixes).toMatchObject({ exit: "budget", flagged: [], remaining: [{ title: TOTAL.title }] });
  expect([steps, fingerprint(repo)]).toEqual([["plan", "test", "confirm"], before]);
});

test("running out of money before the fresh review is never a pass", async () => {
  const costly = { ...submit({ edits: CLUTTER.fix }), usage: { input_tokens: 900_000 } };
  const { fixes, last } = await fix(shopRepo(), [CLUTTER], {
    script: { "fix:edit:": costly },
    settings: { ...QUICK, "max-cost": 3 },
  });
  expect([fixes.exit, fixes.applied.length, last.review.verdict]).toEqual(["budget", 1, "incomplete"]);
});

test("an incomplete review is no ground for edits", async () => {
  const { fixes, steps } = await fix(shopRepo(), [TOTAL], { script: { "lane:simplify": httpError(400) } });
  expect([fixes.exit, steps]).toEqual(["incomplete", []]);
});

test("a flagged finding gets one dossier, is not planned again, and can't be approved once its code is gone", async () => {
  const judgement = { ...TOTAL, plan: { action: "flag", reason: "It changes a default." } };
  const repo = shopRepo();
  const { fixes, steps, last } = await fix(repo, [judgement, CLUTTER], { settings: QUICK });
  const [{ id }] = last.review.findings;
  expect(fixes.flagged).toMatchObject([{ id, round: 1, reason: "It changes a default.", dossier: DOSSIER }]);
  expect(steps).toEqual(["plan", "plan", "edit"]);

  repo.commit({ [SOURCE]: SHOP.replace(TOTAL.quote, "return price * count;") });
  const late = await fix(repo, [], { approvals: [{ id, finding: fixes.flagged[0].finding }] });
  expect([late.fixes.exit, late.steps]).toEqual(["refused", []]);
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

test("a blocker that nothing fixed is verified again when the reviewers miss it, and is no return of its neighbour", async () => {
  const repo = shopRepo();
  const beside = {
    ...CLUTTER,
    title: "The result is lost",
    quote: "export function label",
    claim: { category: "quality", priority: "P2" },
  };
  const bugs = () => (repo.read(SOURCE) === SHOP ? [{ ...GRAVE, plan: { action: "flag" } }, beside, CLUTTER] : []);
  const { last, fixes } = await fix(repo, bugs, {
    settings: { ...QUICK, "fail-on": "P2", "fix-priorities": ["P0", "P3"] },
  });
  const blockers = [HALF, beside].map(({ title }) => ({ title, status: "verified" }));
  expect(last.review).toMatchObject({ verdict: "blocked", findings: blockers, change: { head: repo.head() } });
  expect(last.receipt.findings).toMatchObject(blockers);
  expect(fixes).toMatchObject({ applied: { length: 1 }, flagged: { length: 1 }, remaining: [{ title: beside.title }] });
});

test("a dismissed finding is not fixed, in the first round or a later one", async () => {
  const repo = shopRepo();
  const { first, fixes: none, log } = await fix(repo, [TOTAL], { settings: { "fix-priorities": ["P3"] } });
  expect([none.exit, none.rounds, log]).toEqual(["converged", 0, expect.not.stringContaining("Ran ")]);
  const dismissals = [{ id: first.review.findings[0].id, by: "maintainer", reason: "Intended." }];
  const { fixes, last } = await fix(repo, [TOTAL, CLUTTER], {
    script: upholding(TOTAL),
    settings: QUICK,
    request: { dismissals },
  });
  expect(fixes.applied).toMatchObject([{ finding: { title: CLUTTER.title } }]);
  expect(last.review.findings).toMatchObject([{ status: "dismissed" }]);
});

test("a dismissal whose grounds a fix takes away no longer clears its finding", async () => {
  const repo = shopRepo();
  const settings = { ...QUICK, "fail-on": "P1", "fix-priorities": ["P3"] };
  const [{ id }] = (await fix(repo, [TOTAL], { settings })).first.review.findings;
  const dismissals = [{ id, by: "maintainer", reason: "The label makes up for it." }];
  const { first, last } = await fix(repo, [TOTAL, CLUTTER], { settings, request: { dismissals } });
  expect(first.review.verdict).toBe("pass");
  expect(last.review).toMatchObject({ verdict: "blocked", findings: [{ id, status: "verified" }] });
});

test("a finding whose code an earlier fix removed is left to the next review", async () => {
  const both = tidy(TOTAL, { fix: [...(TOTAL.fix ?? []), ...(TAX.fix ?? [])] });
  const { fixes, steps } = await fix(shopRepo(), [both, tidy(TAX)], { settings: QUICK });
  expect(steps).toEqual(["plan", "edit"]);
  expect(fixes).toMatchObject({ exit: "converged", flagged: [], remaining: [] });
});
