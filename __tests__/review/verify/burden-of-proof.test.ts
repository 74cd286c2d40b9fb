import { describe, expect, it } from "vitest";
import { findings, httpError, verdict } from "../../support/messages-script.js";
import { changed, claim, usePipeline } from "../../support/pipeline.js";

const { run } = usePipeline({ settings: { lanes: "security" } });
const BASE = {
  "README.md": "Ids are always numbers.\n",
  "routes.js": "// Only admins get here.\nroute(Number(id)); // never a string\n",
  "old.js": "function legacy(text) {\n  eval(text);\n}\n",
  "app.js": "function find(id) {\n  requireAdmin();\n  db.run('SELECT ' + id);\n}\n",
};
const HEAD = {
  "app.js": "function find(id) {\n  db.query('SELECT ' + id);\n  legacy(id);\n}\n",
  "new.js": "db.query('DELETE ' + id);\n",
};
const SQL = claim("new.js", 1, "db.query('DELETE ' + id);");
const at = (path, quote, side = "head") => ({ evidence: [{ path, side, line: 1, quote }] });
const NOTHING = { evidence: [] };
const CODE = at("routes.js", "route(Number(id));");
const judged = (raised, answer, more = {}) =>
  run(changed(BASE, HEAD), { script: { "lane:security": findings(raised), "verify:": answer }, ...more });
const verifiers = ({ requests }) => requests.flatMap(({ step }) => /^verify:\w+(.*)/.exec(step)?.slice(1) ?? []);

describe("a blocking claim", () => {
  it.each([
    ["is unsure", verdict("unconfirmed")],
    ["rejects it and cites nothing", verdict("rejected", NOTHING)],
    ["rejects it by invented code", verdict("rejected", at("app.js", "sanitise(id);"))],
    ["rejects it by the README", verdict("rejected", at("README.md", "Ids are always numbers."))],
    ["rejects it by a comment", verdict("rejected", at("routes.js", "// Only admins get here."))],
    ["rejects it by the comment on a line of code", verdict("rejected", at("routes.js", "// never a string"))],
    ["rejects it by a guard that the change removes", verdict("rejected", at("app.js", "requireAdmin();", "base"))],
    ["lowers it and cites nothing", verdict("verified", { ...NOTHING, priority: "P3" })],
    ["lowers it by the README", verdict("verified", { ...at("README.md", "Ids are"), priority: "P1" })],
    ["is unsure and lowers it", verdict("unconfirmed", { ...NOTHING, priority: "P2" })],
    ["calls it a matter of standards", verdict("verified", { ...NOTHING, corrected: { category: "standards" } })],
    ["says that the base had it and cites nothing", verdict("informational", NOTHING)],
    ["says that the base had it and cites the head", verdict("informational")],
    ["agrees by invented code", verdict("verified", at("app.js", "exec(id);"))],
  ])("stays in doubt when each verifier %s", async (_, answer) => {
    const result = await judged(SQL, answer);
    expect(result).toMatchObject({
      verdict: "incomplete",
      decision: "comment",
      findings: [{ status: "unconfirmed", priority: "P0" }],
    });
    expect([...new Set(verifiers(result))]).toEqual(["", ":2"]);
  });

  it("stays in doubt when it has no failure path", async () => {
    expect((await judged({ ...SQL, failurePath: " " }, verdict("verified"))).verdict).toBe("incomplete");
  });

  it.each([
    ["rejected", verdict("rejected", CODE), { status: "rejected" }],
    ["lowered", verdict("verified", { ...CODE, priority: "P2" }), { status: "verified", priority: "P2" }],
    ["put down to the base", verdict("informational", at("app.js", "db.run(", "base")), { status: "informational" }],
  ])("is %s by code, with one request", async (_, answer, expected) => {
    const result = await judged(SQL, answer);
    expect(result).toMatchObject({ verdict: "pass", findings: [expected] });
    expect(verifiers(result)).toEqual([""]);
  });

  it("gives a verifier that cites nothing one turn to do so", async () => {
    const result = await judged(SQL, [verdict("rejected", NOTHING), verdict("rejected", CODE)]);
    expect(result).toMatchObject({ verdict: "pass", findings: [{ status: "rejected" }] });
    expect(verifiers(result)).toEqual(["", ""]);
    expect(result.requests.at(-1).results[0].text).toContain("can be rejected only by code");
  });

  it.each([
    ["verified", "blocked"],
    ["rejected", "pass"],
  ])("is %s by a second verifier, who sees nothing of the first", async (status, expected) => {
    const answer = (request) =>
      (request.step.endsWith(":2") ? verdict(status, CODE) : verdict("unconfirmed", { reason: "A hunch." }))(request);
    const result = await judged(SQL, answer);
    expect(result).toMatchObject({ verdict: expected, findings: [{ status }] });
    expect(result.requests.at(-1).text).not.toContain("A hunch.");
  });

  it("is owed its second verifier after an outage", async () => {
    const first = await judged(SQL, (request) =>
      request.step.endsWith(":2") ? httpError(400) : verdict("unconfirmed")(request),
    );
    const next = await judged(SQL, verdict("verified", { priority: "P0" }), { earlier: first.receipt });
    expect([first.verdict, next.verdict, next.asked, verifiers(next)]).toEqual([
      "incomplete",
      "blocked",
      ["verify"],
      [":2"],
    ]);
  });
});

describe("a blocking claim in doubt", () => {
  const unsure = verdict("unconfirmed", { question: "Can a client choose the id?" });

  it("keeps its question, and a re-run costs nothing and changes nothing", async () => {
    const first = await judged(SQL, unsure);
    const again = await judged(SQL, verdict("rejected", CODE), { earlier: first.receipt });
    expect(first.findings[0].question).toBe("Can a client choose the id?");
    expect([again.verdict, again.requests, again.findings]).toEqual(["incomplete", [], first.findings]);
  });

  it("is cleared by a dismissal, for no calls", async () => {
    const { receipt: earlier, findings } = await judged(SQL, unsure);
    const dismissals = [{ id: findings[0].id, by: "maintainer", reason: "It can't." }];
    expect(await judged(SQL, unsure, { earlier, dismissals })).toMatchObject({ verdict: "pass", requests: [] });
  });

  it("passes under `on-unconfirmed: pass`, without an approval", async () => {
    const result = await judged(SQL, unsure, { settings: { "on-unconfirmed": "pass" } });
    expect(result).toMatchObject({ verdict: "pass", decision: "comment" });
  });

  it("gets its second verifier when the gate is tightened", async () => {
    const first = await judged({ ...SQL, priority: "P1" }, unsure);
    expect([first.verdict, first.decision, verifiers(first)]).toEqual(["pass", "comment", [""]]);
    const next = await judged(SQL, verdict("unconfirmed", { priority: "P1" }), {
      earlier: first.receipt,
      settings: { "fail-on": "P1" },
    });
    expect([next.verdict, verifiers(next)]).toEqual(["incomplete", [":2"]]);
  });
});

describe("a lesser claim", () => {
  it("may be rejected with no citation", async () => {
    const result = await judged({ ...SQL, priority: "P2" }, verdict("rejected", NOTHING));
    expect(result).toMatchObject({ decision: "approve", findings: [{ status: "rejected" }] });
  });

  it("keeps its priority when a verifier agrees but lowers it with no citation", async () => {
    const result = await judged({ ...SQL, priority: "P1" }, verdict("verified", { ...NOTHING, priority: "P3" }));
    expect(result.findings).toMatchObject([{ status: "verified", priority: "P1" }]);
  });

  it("is P2 at most when it is about standards", async () => {
    const result = await judged({ ...SQL, category: "standards" }, verdict("verified", { priority: "P0" }));
    expect(result).toMatchObject({ verdict: "pass", findings: [{ status: "verified", priority: "P2" }] });
  });
});

describe("a P0 in a file that the change doesn't touch", () => {
  const OLD = claim("old.js", 2, "eval(text);");

  it.each([
    ["nothing", NOTHING, "pass", "informational"],
    ["only its own line", {}, "pass", "informational"],
    ["other untouched code", CODE, "pass", "informational"],
    ["the changed line that reaches it", at("app.js", "legacy(id);"), "blocked", "verified"],
  ])("blocks only if tied to the change: citing %s", async (_, cited, expected, status) => {
    expect(await judged(OLD, verdict("verified", cited))).toMatchObject({ verdict: expected, findings: [{ status }] });
  });
});

it("lets a verifier correct a claim that is partly wrong", async () => {
  const corrected = { title: "Any row can be deleted", failurePath: "The id `1 OR 1` deletes every row." };
  const result = await judged({ ...SQL, suggestion: "db.query(id);" }, verdict("verified", { corrected }));
  expect(result).toMatchObject({ verdict: "blocked", findings: [{ ...corrected, impact: SQL.impact }] });
  expect(result.findings[0].suggestion).toBeUndefined();
});

describe("claims on one line", () => {
  const OTHER = { ...SQL, title: "Anyone may delete" };
  const both = (other, answer) =>
    run(changed(BASE, HEAD), {
      settings: { lanes: "correctness,security" },
      script: { "lane:security": findings(SQL), "lane:correctness": findings(other), "verify:": answer },
    });
  const outcomes = (result) => result.findings.map(({ title, status }) => `${title}: ${status}`).sort();
  /** The verifier of `OTHER` calls it a duplicate of the first other claim that it is shown. */
  const duplicate = (status) => (request) => {
    const duplicateOf = /`([0-9a-f]{8})` at/.exec(request.question)?.[1];
    return (request.claim.title === OTHER.title ? verdict("verified", { duplicateOf }) : verdict(status))(request);
  };

  it.each(["verified", "rejected"])("each have their own outcome, when the first is %s", async (status) => {
    const result = await both(OTHER, (request) =>
      verdict(request.claim.title === SQL.title ? status : "verified")(request),
    );
    expect(outcomes(result)).toEqual([`${OTHER.title}: verified`, `${SQL.title}: ${status}`]);
  });

  it("are one finding, with one verifier, when they are identical", async () => {
    const result = await both(SQL, verdict("verified"));
    expect([result.findings.length, result.findings[0].lanes.length, verifiers(result)]).toEqual([1, 2, [""]]);
  });

  it("are one finding when a verifier names a duplicate that is proved", async () => {
    const { findings } = await both({ ...OTHER, priority: "P2", category: "testing" }, duplicate("verified"));
    expect(findings).toMatchObject([{ title: SQL.title, priority: "P0", merged: [{ title: OTHER.title }] }]);
  });

  it("stay apart when the one that a verifier names is rejected", async () => {
    const result = await both(OTHER, duplicate("rejected"));
    expect(outcomes(result)).toEqual([`${OTHER.title}: verified`, `${SQL.title}: rejected`]);
  });

  it("keep the graver priority when the one that a verifier names is rated lower", async () => {
    const answer = (request) =>
      request.claim.title === SQL.title
        ? verdict("verified", { ...CODE, priority: "P2" })(request)
        : duplicate("verified")(request);
    // From one lane, so that each verifier is sure to be shown the other claim.
    const script = { "lane:security": findings(SQL, OTHER), "verify:": answer };
    const result = await run(changed(BASE, HEAD), { script });
    expect(result).toMatchObject({ verdict: "blocked", findings: [{ title: OTHER.title, priority: "P0" }] });
  });
});
