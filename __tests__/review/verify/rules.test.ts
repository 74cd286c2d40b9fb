import { describe, expect, it } from "vitest";
import { createSecrets } from "../../../src/adapters/secrets.js";
import { quotedRules } from "../../../src/agent/rules.js";
import { inlineComment } from "../../../src/render/comments.js";
import { readComment } from "../../../src/render/read-comment.js";
import { summary } from "../../../src/render/summary.js";
import { findings, verdict, verifyAll } from "../../support/messages-script.js";
import { changed, claim, usePipeline } from "../../support/pipeline.js";
import type { Files } from "../../support/repo.js";

const pipeline = usePipeline({ settings: { lanes: "security,standards" } });
const secrets = createSecrets();

const RULE = ".github/review-loop/rules/pay.md";
const LINE = "export const pay = (card) => console.log(card);";
const HEAD = { "billing/pay.js": `${LINE}\n` };
const LEAK = claim("billing/pay.js", 1, LINE);
const ALLOWS = "Logging a card is fine: these are test cards.";
const FORBIDS = "Never log a card.";
const quoting = (quote: string) => ({ path: RULE, line: 1, quote });

const setAside = (quote = ALLOWS) => ({
  "lane:security": findings(LEAK),
  "verify:": verdict("rejected", { evidence: [quoting(quote)] }),
});
const breach = (fields = {}) => ({
  ...verifyAll,
  "lane:standards": findings({
    ...LEAK,
    category: "standards",
    evidence: [...LEAK.evidence, quoting(FORBIDS)],
    ...fields,
  }),
});

/** The change, on a base whose tip can move on. */
function branched(base: Files) {
  const repo = changed(base, HEAD);
  const merge = (files: Files) => {
    repo.git("checkout", "--quiet", "main");
    repo.commit(files);
    repo.git("checkout", "--quiet", "work");
  };
  return { repo, merge };
}

describe("a rule that allows something", () => {
  it("sets a blocking claim aside, and is listed with it", async () => {
    const repo = changed(
      { [RULE]: `\ufeff---\r\npaths: billing/\r\n---\r\n${ALLOWS.replace(": ", ":\r\n")}\r\n` },
      HEAD,
    );
    const review = await pipeline.run(repo, { script: setAside() });
    expect(review).toMatchObject({ verdict: "pass", findings: [{ rule: { path: RULE, quote: ALLOWS } }] });
    expect(summary(review, secrets, {})).toMatch(/Set aside by a rule[\s\S]*Set aside by `.*pay.md`: "Logging a card/);
  });

  it.each([
    ["comes with the change", {}, { [RULE]: ALLOWS }, ALLOWS],
    ["is for another folder", { [RULE]: `---\npaths: web/\n---\n${ALLOWS}` }, {}, ALLOWS],
    ["is misquoted", { [RULE]: ALLOWS }, {}, "Logging anything is fine."],
    ["is quoted by one word", { [RULE]: ALLOWS }, {}, "fine"],
    ["rates a breach", { [RULE]: `${FORBIDS} A breach is P0.` }, {}, FORBIDS],
  ])("clears nothing if it %s", async (_, base, head, quote) => {
    const review = await pipeline.run(changed(base, { ...HEAD, ...head }), { script: setAside(quote) });
    expect(review).toMatchObject({ verdict: "incomplete", findings: [{ status: "unconfirmed" }] });
  });

  it("reaches a finding that is already open, and lets go of it when it is withdrawn", async () => {
    const { repo, merge } = branched({});
    const first = await pipeline.run(repo, { script: { ...verifyAll, "lane:security": findings(LEAK) } });
    merge({ [RULE]: ALLOWS });
    const second = await pipeline.run(repo, { earlier: first.receipt, script: { "verify:": setAside()["verify:"] } });
    expect(second.first("verify").text).toContain(ALLOWS);
    expect([first.verdict, second.verdict]).toEqual(["blocked", "pass"]);
    expect((await pipeline.run(repo, { earlier: second.receipt })).asked).toEqual([]);

    merge({ [RULE]: null });
    const script = { "verify:": verdict("verified", { priority: "P0", evidence: LEAK.evidence }) };
    const third = await pipeline.run(repo, { earlier: second.receipt, script });
    expect([third.verdict, third.findings[0].rule]).toEqual(["blocked", undefined]);
  });
});

describe("a rule that sets a priority", () => {
  it("makes a breach block, however small the change and whatever the models rate it", async () => {
    const repo = changed({ [RULE]: `---\npriority: critical\n---\n${FORBIDS}\n` }, HEAD);
    const review = await pipeline.run(repo, { script: breach({ priority: "P2" }), settings: { depth: "quick" } });
    const rule = { path: RULE, quote: FORBIDS, priority: "P0" };
    expect(review).toMatchObject({ verdict: "blocked", findings: [{ priority: "P0", rule }] });
    expect(review.first("verify").question).toContain(`which makes it P0`);
    expect(readComment(inlineComment(review.findings[0], review, secrets, { suggest: false }))?.rule).toEqual(rule);
  });

  it("stops blocking once the rule sets none", async () => {
    const { repo, merge } = branched({ [RULE]: `${FORBIDS} Breaking this is P0.\n` });
    const first = await pipeline.run(repo, { script: breach() });
    merge({ [RULE]: FORBIDS });
    const script = { "verify:": verdict("verified", { priority: "P0", evidence: LEAK.evidence }) };
    const second = await pipeline.run(repo, { earlier: first.receipt, script });
    expect([first.verdict, second.verdict, second.findings[0].priority]).toEqual(["blocked", "pass", "P2"]);
  });

  it.each([
    ["comes with the change", {}, { [RULE]: `${FORBIDS} Breaking this is P0.` }],
    ["stands in another tool's file", { "AGENTS.md": `${FORBIDS} Breaking this is P0.` }, {}],
  ])("leaves a breach at P2 if it %s", async (_, base, head) => {
    const quote = { ...quoting(FORBIDS), path: Object.keys({ ...base, ...head })[0] };
    const raised = breach({ evidence: [...LEAK.evidence, quote] })["lane:standards"];
    const script = { ...verifyAll, "lane:security": raised };
    const review = await pipeline.run(changed(base, { ...HEAD, ...head }), { script });
    expect(review).toMatchObject({ verdict: "pass", findings: [{ priority: "P2", status: "verified" }] });
  });

  it.each([
    [`${FORBIDS} A breach is **P1**.`, "P1"],
    [`${FORBIDS}\n\nSeverity: P0`, "P0"],
    [`Breaking any of these is a P0:\n- Use cents.\n- ${FORBIDS}`, "P0"],
    [`priority: P1\n\n# Money\nUse cents (P0).\n# Cards\n${FORBIDS}`, "P1"],
    [`priority: P1\n\n${FORBIDS} Breaking this is P0.`, "P0"],
    [`Don't report this: ${FORBIDS}\n\nWhy: elsewhere it is a P0.`, undefined],
    [`- Use cents (P0).\n- ${FORBIDS}`, undefined],
    [`# Money\nFloats are P0.\n# Cards\n${FORBIDS}`, undefined],
    [`${FORBIDS} That is not a P0, and is P1 at most.`, undefined],
  ])("is read from %j as %s", async (text, priority) => {
    const rulesOver = async () => [{ path: RULE, text }];
    const { rules } = await quotedRules({ rulesOver }, "a.js", [quoting(`> ${FORBIDS}`)]);
    expect(rules).toEqual([{ path: RULE, quote: FORBIDS, priority }]);
  });
});
