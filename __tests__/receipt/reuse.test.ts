import { describe, expect, it } from "vitest";
import { decodeReceipt, encodeReceipt } from "../../src/receipt/codec.js";
import { MAX_OUTCOMES } from "../../src/receipt/history.js";
import { findings, httpError, submit, verifyAll } from "../support/messages-script.js";
import { changed, claim, filler, usePipeline } from "../support/pipeline.js";

const { run, firstReceipt } = usePipeline({ settings: { lanes: "security" } });
const PRICE = "export function priceOf(item) {\n  return item.cents;\n}\n";
const sample = () =>
  changed(
    { "price.js": PRICE, "web/AGENTS.md": "Web rule.\n", "api/AGENTS.md": "Api rule.\n" },
    { "cart.js": 'import { priceOf } from "./price.js";\neval(priceOf(item));\n', "api/ping.js": "pong();\n" },
  );
const EVAL = claim("cart.js", 2, "eval(priceOf(item));");
const blocking = { "lane:security": findings(EVAL), ...verifyAll };
const rebase = (repo, files) => {
  repo.switch("main").commit(files);
  repo.switch("work").git("rebase", "--quiet", "main");
};

describe("the same content", () => {
  it("gets the same verdict and findings for no call and no key", async () => {
    const repo = sample();
    const first = await run(repo, { script: blocking });
    repo.commit({}, "Nothing");
    rebase(repo, { "other.js": "other();\n", "web/AGENTS.md": "Another web rule.\n" });
    for (const keyless of [false, true]) {
      const again = await run(repo, { earlier: first.receipt, keyless, narrative: { body: "Edited." } });
      expect(again).toMatchObject({
        verdict: "blocked",
        requests: [],
        gaps: [],
        overview: first.overview,
      });
      expect(again.findings).toEqual(first.findings);
      expect(new Set(Object.values(again.statuses))).toEqual(new Set(["reused"]));
    }
  });

  it("is gated under today's settings", async () => {
    const repo = sample();
    const { receipt } = await run(repo, {
      script: { ...blocking, "lane:security": findings({ ...EVAL, priority: "P1" }) },
    });
    expect(await run(repo, { earlier: receipt, settings: { "fail-on": "P1" } })).toMatchObject({
      verdict: "blocked",
      requests: [],
    });
  });

  it("is reused whole, or not at all, once the receipt has given up its files", async () => {
    const repo = sample();
    const earlier = { ...(await firstReceipt(repo)), files: undefined };
    const again = await run(repo, { earlier });
    expect(again).toMatchObject({ verdict: "pass", requests: [] });
    repo.commit({ "api/ping.js": "pong(1);\n" });
    expect((await run(repo, { earlier: again.receipt })).statuses).toEqual({
      "api/ping.js": "reviewed",
      "cart.js": "reviewed",
    });
  });
});

describe("new content", () => {
  it("includes a file that the base no longer calls generated, even when the receipt has no files", async () => {
    const repo = changed({ ".gitattributes": "a.js linguist-generated\n" }, { "a.js": "a();\n" });
    const earlier = { ...(await run(repo)).receipt, files: undefined };
    rebase(repo, { ".gitattributes": null });
    expect((await run(repo, { earlier })).statuses).toEqual({ "a.js": "reviewed" });
  });

  it.each([
    ["a push", (repo) => repo.commit({ "api/ping.js": "pong(1);\n" }), "api/ping.js"],
    ["a new mode", (repo) => repo.makeExecutable("api/ping.js").commitStaged(), "api/ping.js"],
    [
      "a dependency that changed on the base",
      (repo) => rebase(repo, { "price.js": PRICE.replace("cents", "euros") }),
      "cart.js",
    ],
    ["a folder's new guideline", (repo) => rebase(repo, { "api/AGENTS.md": "Another api rule.\n" }), "api/ping.js"],
  ])("is all that is sent after %s", async (_, act, path) => {
    const repo = sample();
    const receipt = await firstReceipt(repo);
    act(repo);
    const next = await run(repo, { earlier: receipt });
    expect(next.first("brief").text.match(/^=== \S+/gm)).toEqual([`=== ${path}`]);
    expect(next.statuses).toEqual({ "api/ping.js": "reused", "cart.js": "reused", [path]: "reviewed" });
  });

  it.each([
    ["another model", { settings: { model: "claude-sonnet-5" } }],
    ["other lanes", { settings: { lanes: "tests" } }],
    ["new guidance", { settings: { guidance: "Be strict." } }],
    ["another target", { target: "release" }],
    ["a full review", { full: true }],
  ])("is everything after %s, which keeps the open finding and the spend", async (_, change) => {
    const repo = sample();
    const earlier = { ...(await firstReceipt(repo, EVAL)), spend: { run: 2 } };
    const next = await run(repo, { earlier, script: verifyAll, ...change });
    expect(next).toMatchObject({ verdict: "blocked", statuses: { "api/ping.js": "reviewed", "cart.js": "reviewed" } });
    expect(next.receipt.spend).toEqual({ run: 2 });
  });

  it("is only the extra lane of the fix loop, and that once, until it has answered", async () => {
    const [repo, extraLanes] = [sample(), ["simplify"]];
    const receipt = await firstReceipt(repo, EVAL);
    const next = await run(repo, { earlier: receipt, extraLanes });
    expect(next).toMatchObject({ verdict: "blocked", asked: ["lane:simplify"] });
    expect((await run(repo, { earlier: next.receipt, extraLanes })).asked).toEqual([]);
    const failed = await run(repo, { earlier: receipt, extraLanes, script: { "lane:": httpError(400) } });
    expect((await run(repo, { earlier: failed.receipt, extraLanes })).asked).toEqual(["lane:simplify"]);
  });

  it("marks a finding on lines that were already reviewed as late", async () => {
    const repo = changed({}, { "a.js": "older();\n" });
    const { receipt } = await run(repo);
    repo.commit({ "a.js": "older();\nnewer();\n" });
    const script = {
      "lane:security": findings(claim("a.js", 1, "older();"), claim("a.js", 2, "newer();")),
      ...verifyAll,
    };
    expect((await run(repo, { earlier: receipt, script })).findings.map(({ late }) => late)).toEqual([true, undefined]);
  });
});

describe("content that was reviewed earlier", () => {
  const [A, B] = ["pong();\n", "pong(1);\n"].map((text) => ({ "api/ping.js": text }));

  it.each([
    ["was reviewed", {}],
    ["could not be reviewed", { "lane:security": httpError(400) }],
  ])("is not read again after a push that %s", async (_, script) => {
    const repo = sample();
    const earlier = await firstReceipt(repo);
    repo.commit(B);
    const second = await run(repo, { earlier, script });
    repo.commit(A);
    const third = await run(repo, { earlier: second.receipt, script: blocking });
    expect(third).toMatchObject({ verdict: "pass", requests: [] });
    repo.commit(B);
    const fourth = await run(repo, { earlier: third.receipt, keyless: true });
    expect(fourth.verdict).toBe(second.verdict);
  });

  it("is read again once the receipt has given up a finding that was open on it", async () => {
    const repo = changed({}, { "a.js": "eval(text);\n" });
    const script = { "lane:security": findings(claim("a.js", 1, "eval(text);")), ...verifyAll };
    const first = await run(repo, { script });
    repo.commit({ "a.js": null });
    const { receipt } = await run(repo, { earlier: first.receipt });
    expect(receipt.findings).toMatchObject([{ status: "fixed" }]);
    const room = encodeReceipt({ ...receipt, findings: [] }, Number.POSITIVE_INFINITY).length + 50;
    const shed = decodeReceipt(encodeReceipt(receipt, room));
    expect(shed).toMatchObject({ findings: [], policy: receipt.policy });
    repo.commit({ "a.js": "eval(text);\n" });
    expect(await run(repo, { earlier: receipt })).toMatchObject({ verdict: "blocked", requests: [] });
    const again = await run(repo, { earlier: shed, script });
    expect(again).toMatchObject({ verdict: "blocked", statuses: { "a.js": "reviewed" } });
  });

  it.each([
    ["is remembered while a finding has its outcome there", MAX_OUTCOMES - 2, true],
    ["is forgotten once unfinished runs have pushed out a finding's outcome there", MAX_OUTCOMES - 1, false],
  ])("%s", async (_, unfinished, remembered) => {
    const repo = sample();
    const receipt = await firstReceipt(repo, EVAL);
    receipt.findings[0].outcomes.push(...Array.from({ length: unfinished }, (_, at) => [`push${at}`, "verified"]));
    repo.commit(B);
    const next = await run(repo, { earlier: receipt, script: verifyAll });
    expect(next.receipt.contents.includes(receipt.contents[0])).toBe(remembered);
  });

  it("is read again under another policy", async () => {
    const repo = sample();
    const earlier = await firstReceipt(repo);
    repo.commit(B);
    const settings = { guidance: "Be strict." };
    const second = await run(repo, { earlier, settings });
    repo.commit(A);
    expect((await run(repo, { earlier: second.receipt, settings })).statuses["api/ping.js"]).toBe("reviewed");
  });
});

describe("a new user of what the change alters", () => {
  const user = (name) => `import { priceOf } from "../price.js";\nexport const ${name} = (item) => priceOf(item);\n`;
  const others = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`cart/use${i}.js`, user(`total${i}`)]));
  const head = { "price.js": PRICE.replace("(item)", "(currency, item)"), "ping.js": "pong();\n" };
  const altered = (base = {}, more = {}) => changed({ "price.js": PRICE, ...base }, { ...head, ...more });
  const REFUND = { "refunds/refund.js": user("refundOf") };
  const USE = "export const refundOf = (item) => priceOf(item);";
  const shown = (review) => review.first("lane:security").text;

  it.each([
    ["is the only one", {}, (receipt) => receipt],
    ["is one of many", others, (receipt) => receipt],
    ["comes after a force-push took the earlier head", {}, (receipt) => ({ ...receipt, head: "1".repeat(40) })],
    ["meets a receipt that names no base", {}, (receipt) => ({ ...receipt, base: undefined })],
    ["meets one with neither commit", {}, (receipt) => ({ ...receipt, base: undefined, head: "1".repeat(40) })],
    ["meets one without files", {}, (receipt) => ({ ...receipt, files: undefined })],
  ])("is read when the base gains it and it %s", async (_, base, edit) => {
    const repo = altered(base);
    const receipt = await firstReceipt(repo);
    rebase(repo, REFUND);
    const next = await run(repo, { earlier: edit(receipt) });
    expect(next.statuses).toEqual({ "ping.js": "reused", "price.js": "reviewed" });
    expect(shown(next)).toContain(USE);
    expect((await run(repo, { earlier: next.receipt })).requests).toEqual([]);
  });

  it("keeps the review incomplete until a model has been shown it", async () => {
    const repo = altered(others);
    const receipt = await firstReceipt(repo);
    rebase(repo, REFUND);
    const keyless = await run(repo, { earlier: receipt, keyless: true });
    expect(keyless.verdict).toBe("incomplete");
    const next = await run(repo, { earlier: keyless.receipt });
    expect(shown(next)).toContain(USE);
    expect(next.receipt.newUsers).toBeUndefined();
  });

  it("is read when the author takes back its update", async () => {
    const repo = altered(REFUND, { "refunds/refund.js": "export const refundOf = () => 0;\n" });
    const { receipt } = await run(repo);
    repo.commit(REFUND);
    expect(shown(await run(repo, { earlier: receipt }))).toContain(USE);
  });

  it("is read when it imports a file that the change deletes", async () => {
    const repo = altered({}, { "price.js": null });
    const receipt = await firstReceipt(repo);
    rebase(repo, REFUND);
    expect(shown(await run(repo, { earlier: receipt }))).toContain("refunds/refund.js");
  });

  it("is not code that merely arrives with the base", async () => {
    const repo = altered();
    const receipt = await firstReceipt(repo);
    rebase(repo, { "tax.js": "export function taxOf(item) {\n  return item.cents / 5;\n}\n" });
    expect((await run(repo, { earlier: receipt })).requests).toEqual([]);
  });
});

it("never passes after a receipt that lost a blocker, but on a maintainer's word", async () => {
  const repo = sample();
  const receipt = await firstReceipt(repo, EVAL);
  const room = encodeReceipt({ ...receipt, files: undefined, findings: [] }, Number.POSITIVE_INFINITY).length;
  const second = await run(repo, { earlier: decodeReceipt(encodeReceipt(receipt, room)) });
  expect(second).toMatchObject({
    verdict: "incomplete",
    findings: [],
    gaps: [expect.stringContaining("more blockers")],
  });
  expect(await run(repo, { earlier: second.receipt })).toMatchObject({ verdict: "incomplete", requests: [] });
  const override = { by: "maintainer", reason: "All are fixed." };
  expect((await run(repo, { earlier: second.receipt, override })).verdict).toBe("pass");
});

describe("an incomplete run", () => {
  const { run } = usePipeline();

  it.each([
    ["lane:correctness", ["adversary", "lane:correctness"]],
    ["adversary", ["adversary"]],
    ["brief", ["adversary", "brief"]],
    ["verify:", ["verify"]],
  ])("resumes after %s failed with what is missing", async (step, asked) => {
    const repo = sample();
    const script = { ...blocking, "lane:security": findings({ ...EVAL, priority: "P2" }) };
    const first = await run(repo, { script: { ...script, [step]: httpError(400) } });
    const keyless = await run(repo, { earlier: first.receipt, keyless: true });
    expect([first.verdict, keyless.verdict]).toEqual(["incomplete", "incomplete"]);
    const resumed = await run(repo, { earlier: keyless.receipt, script });
    expect(resumed).toMatchObject({ verdict: "pass", asked, findings: [{ status: "verified" }] });
  });

  it("still runs a lane that only the earlier brief asked for", async () => {
    const repo = changed({}, { "a.js": filler("a", 12) });
    const first = await run(repo, {
      script: {
        brief: submit({ intent: "Add.", hypotheses: [{ risk: "Old readers break.", lane: "design" }] }),
        "lane:design": httpError(400),
      },
    });
    expect((await run(repo, { earlier: first.receipt })).asked).toEqual(["adversary", "lane:design"]);
  });
});
