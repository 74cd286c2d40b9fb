import { describe, expect, it } from "vitest";
import { findings, httpError, verdict, verifyAll } from "../support/messages-script.js";
import { changed, claim, usePipeline } from "../support/pipeline.js";

const { run, firstReceipt } = usePipeline({ settings: { lanes: "security" } });
const BAD = "start();\neval(input);\n";
const GUARDED = "start();\nassertLiteral(input);\neval(input);\n";
const EVAL = claim("app.js", 2, "eval(input);");
const cites = (status, path, quote) => ({ "verify:": verdict(status, { evidence: [{ path, line: 1, quote }] }) });
const guard = cites("rejected", "app.js", "assertLiteral(input);");

async function opened(raised = EVAL, text = BAD) {
  const repo = changed({}, { "app.js": text, "other.js": "other();\n" });
  let earlier = await firstReceipt(repo, raised);
  const [{ id }] = earlier.findings;
  const push = async (files, script = {}, rest = {}) => {
    repo.commit(files);
    const result = await run(repo, { earlier, script, ...rest });
    earlier = result.receipt;
    return result;
  };
  return { push, id };
}

describe("an open blocker", () => {
  it.each([
    ["doubt", { "verify:": verdict("unconfirmed") }],
    ["a rejection that cites nothing", { "verify:": verdict("rejected", { evidence: [] }) }],
    ["a rejection that cites invented code", guard],
    ["a second opinion on the same code", cites("rejected", "app.js", "start();")],
    ["a lower priority", { "verify:": verdict("verified", { priority: "P3", evidence: [] }) }],
    ["an outage", { "verify:": httpError(400) }],
  ])("is verified again on new content, and outlasts %s", async (_, script) => {
    const { push, id } = await opened();
    const next = await push({ "other.js": "other(1);\n" }, script);
    expect(next).toMatchObject({ verdict: "blocked", findings: [{ id, status: "verified" }] });
    expect(next.asked).toContain("verify");
  });

  describe.each([
    ["a comment", { "app.js": "start();\n// Checked above.\neval(input);\n" }, ["app.js", "// Checked above."]],
    ["a comment on its line", { "app.js": "start();\neval(input); // Safe.\n" }, ["app.js", "eval(input); // Safe."]],
    ["a blank line", { "app.js": "start();\n\neval(input);\n" }, ["app.js", "start();\n\neval(input);"]],
    ["its spacing", { "app.js": "start();\n  eval( input );\n" }, ["app.js", "eval( input );"]],
    ["the README", { "README.md": "Input is trusted.\n" }, ["README.md", "Input is trusted."]],
  ])("after a push that edits %s", (_, files, edit) => {
    it.each([
      ["that edit", edit],
      ["the faulty line", ["app.js", "eval(input);"]],
    ])("outlasts a verifier that cites %s", async (_, [path, quote]) => {
      const { push } = await opened();
      const next = await push(files, cites("rejected", path, quote));
      expect(next).toMatchObject({ verdict: "blocked", findings: [{ status: "verified" }] });
    });
  });

  it("is fixed by the deletion of its line", async () => {
    const { push } = await opened();
    const next = await push({ "app.js": "start();\n" }, cites("rejected", "app.js", "eval(input);"));
    expect(next).toMatchObject({ verdict: "pass", findings: [{ status: "fixed" }] });
  });

  it("can't be rolled again by a re-run after doubt", async () => {
    const { push } = await opened();
    await push({ "app.js": GUARDED }, { "verify:": verdict("unconfirmed") });
    expect(await push({}, guard)).toMatchObject({ verdict: "blocked", requests: [] });
    expect((await push({}, guard, { full: true })).verdict).toBe("pass");
  });

  it("is fixed by cited new code, and comes back with the old code", async () => {
    const { push, id } = await opened();
    expect(await push({ "app.js": GUARDED }, guard)).toMatchObject({
      verdict: "pass",
      findings: [{ id, status: "fixed" }],
    });
    expect(await push({ "app.js": BAD })).toMatchObject({ verdict: "blocked", findings: [{ id, status: "verified" }] });
  });

  it("is judged anew when its fix is removed along with other edits", async () => {
    const { push } = await opened();
    await push({ "app.js": GUARDED }, guard);
    expect(
      (await push({ "app.js": `${BAD}end();\n` }, { "verify:": verdict("verified", { priority: "P0" }) })).verdict,
    ).toBe("blocked");
  });

  it("can be fixed from another file, and that fix reworded", async () => {
    const { push } = await opened();
    for (const fix of ["freeze(input);", "freeze(input, deeply);"])
      expect((await push({ "other.js": `${fix}\n` }, cites("rejected", "other.js", fix))).verdict).toBe("pass");
  });

  it("clears without a verifier when it leaves the change", async () => {
    const { push } = await opened();
    expect(await push({ "app.js": null })).toMatchObject({
      verdict: "pass",
      requests: [],
      findings: [{ status: "fixed" }],
    });
  });

  it("follows its code to another line and another file", async () => {
    const { push, id } = await opened();
    const next = await push({ "app.js": null, "moved.js": `// Moved.\n${BAD}` }, { "verify:": verdict("unconfirmed") });
    expect(next).toMatchObject({ verdict: "blocked", findings: [{ id, path: "moved.js", line: 3 }] });
  });

  it("takes in a rewording of itself", async () => {
    const { push, id } = await opened();
    const reworded = findings({ ...EVAL, title: "Code injection", category: "correctness" });
    const next = await push({ "app.js": `${BAD}end();\n` }, { "lane:": reworded, ...verifyAll });
    expect(next.findings).toMatchObject([{ id, title: EVAL.title }]);
    expect(next.first("lane:security").text).toContain(`app.js:2 ${EVAL.title}`);
  });
});

describe("another open finding", () => {
  it("is verified again only when its evidence changes", async () => {
    const { push } = await opened({ ...EVAL, priority: "P2" });
    expect((await push({ "other.js": "other(1);\n" })).asked).not.toContain("verify");
    expect((await push({ "app.js": GUARDED }, guard)).findings).toMatchObject([{ status: "fixed" }]);
  });

  it("doesn't swallow a graver claim that is still unverified", async () => {
    const { push } = await opened({ ...EVAL, priority: "P2" });
    const outage = (request) =>
      request.question.includes("verify again") ? verdict("verified")(request) : httpError(400);
    await push({ "app.js": `${BAD}end();\n` }, { "lane:security": findings(EVAL), "verify:": outage });
    expect((await push({}, { "verify:": verdict("verified", { priority: "P0" }) })).verdict).toBe("blocked");
  });
});

describe("content that was reviewed before", () => {
  const A = { "app.js": BAD, "other.js": "other();\n" };

  it("is blocked again for no calls", async () => {
    const { push, id } = await opened();
    expect((await push({ "app.js": GUARDED }, guard)).verdict).toBe("pass");
    expect(await push(A)).toMatchObject({ verdict: "blocked", requests: [], findings: [{ id, status: "verified" }] });
    expect(await push({ "app.js": GUARDED })).toMatchObject({ verdict: "pass", requests: [] });
  });

  it("passes again for no calls", async () => {
    const { push } = await opened({ ...EVAL, priority: "P2" });
    const script = { "lane:security": findings(claim("other.js", 1, "exec(input);")), ...verifyAll };
    expect((await push({ "other.js": "exec(input);\n" }, script)).verdict).toBe("blocked");
    const back = await push(A);
    expect([back.verdict, back.requests]).toEqual(["pass", []]);
    expect(back.findings.map(({ priority, status }) => `${priority} ${status}`)).toEqual(["P0 fixed", "P2 verified"]);
  });

  it("is in doubt again for no calls", async () => {
    const { push } = await opened({ ...EVAL, priority: "P2" });
    const script = {
      "lane:security": findings(claim("other.js", 1, "exec(input);")),
      "verify:": verdict("unconfirmed"),
    };
    expect((await push({ "other.js": "exec(input);\n" }, script)).verdict).toBe("incomplete");
    expect((await push({ "other.js": "log(1);\n" }, cites("rejected", "other.js", "log(1);"))).verdict).toBe("pass");
    expect(await push({ "other.js": "exec(input);\n" })).toMatchObject({ verdict: "incomplete", requests: [] });
  });
});

describe("a dismissal", () => {
  const by = (id) => ({ dismissals: [{ id, by: "maintainer", reason: "The input is ours." }] });
  const reworded = (quote) => ({
    "lane:": findings(claim("app.js", 2, quote, { title: "Code injection" })),
    ...verifyAll,
  });

  it("costs nothing, covers rewordings, and lasts as long as its comment", async () => {
    const { push, id } = await opened();
    const dismissed = await push({}, {}, by(id));
    expect(dismissed).toMatchObject({ verdict: "pass", requests: [], findings: [{ dismissal: { by: "maintainer" } }] });
    const next = await push({ "app.js": `// Note.\n${BAD}` }, reworded("eval(input);"), by(id));
    expect(next).toMatchObject({ verdict: "pass", findings: [{ id, status: "dismissed", line: 3 }] });
    expect(next.asked).not.toContain("verify");
    expect((await push({}, verifyAll, { dismissals: [] })).verdict).toBe("blocked");
  });

  it("follows a rename for no verifier", async () => {
    const { push, id } = await opened();
    const next = await push({ "app.js": null, "moved.js": BAD }, {}, by(id));
    expect(next).toMatchObject({ verdict: "pass", findings: [{ path: "moved.js", status: "dismissed" }] });
  });

  it.each([
    ["another failure", { title: "Code injection", failurePath: "A client chooses the input." }],
    ["the same failure at a higher priority", {}],
  ])("of a P2 doesn't cover %s on that line", async (_, fields) => {
    const { push, id } = await opened({ ...EVAL, priority: "P2" });
    const script = { "lane:security": findings({ ...EVAL, ...fields }), ...verifyAll };
    const next = await push({ "app.js": `${BAD}// Note.\n` }, script, by(id));
    expect(next.verdict).toBe("blocked");
    expect(next.findings.map(({ priority, status }) => `${priority} ${status}`)).toEqual([
      "P0 verified",
      "P2 dismissed",
    ]);
    expect((await push({}, {}, by(id))).verdict).toBe("blocked");
  });

  it("covers another telling only when a model calls it the same failure", async () => {
    const told = findings({ ...EVAL, title: "Code injection", failurePath: "A client chooses the input." });
    const verdicts = [];
    for (const same of [true, false]) {
      const { push, id } = await opened();
      const script = { "lane:security": told, "verify:": verdict("verified", same ? { duplicateOf: id } : {}) };
      verdicts.push((await push({ "app.js": `${BAD}// Note.\n` }, script, by(id))).verdict);
    }
    expect(verdicts).toEqual(["pass", "blocked"]);
  });

  describe("that rests on the line above", () => {
    async function dismissed() {
      const { push, id } = await opened(EVAL, GUARDED);
      const word = { id, by: "maintainer", reason: "The line above validates it.", comment: 1 };
      await push({}, {}, { dismissals: [word] });
      return { push, word };
    }

    it.each([
      ["finds the failure", cites("verified", "app.js", "eval(input);")],
      ["is unsure", { "verify:": verdict("unconfirmed") }],
      ["upholds it by the deleted line", guard],
      ["upholds it by the README", cites("rejected", "README.md", "# Sample")],
    ])("lapses when that line is deleted and the verifier %s, until it is given again", async (_, script) => {
      const { push, word } = await dismissed();
      const next = await push({ "app.js": BAD }, script, { dismissals: [word] });
      expect(next).toMatchObject({ verdict: "blocked", findings: [{ id: word.id, status: "verified" }] });
      expect(next.first("verify:").question).toMatch(/The line above validates it.*\n-assertLiteral/s);
      expect(await push({}, {}, { dismissals: [word] })).toMatchObject({ verdict: "blocked", requests: [] });
      expect((await push({}, {}, { dismissals: [word, { ...word, comment: 2 }] })).verdict).toBe("pass");
    });

    it("holds when the verifier cites the guard that is still there", async () => {
      const { push, word } = await dismissed();
      const next = await push({ "app.js": `${GUARDED}end();\n` }, guard, { dismissals: [word] });
      expect(next).toMatchObject({ verdict: "pass", findings: [{ status: "dismissed" }] });
    });

    it("is no pass while no verifier has judged it again", async () => {
      const { push, word } = await dismissed();
      const next = await push({ "app.js": BAD }, { "verify:": httpError(400) }, { dismissals: [word] });
      expect(next.verdict).toBe("incomplete");
    });
  });

  it("doesn't cover code that has changed", async () => {
    const { push, id } = await opened();
    const next = await push({ "app.js": "start();\neval(request.body);\n" }, reworded("eval(request.body);"), by(id));
    expect(next.verdict).toBe("blocked");
  });

  it("holds for a built-in finding, which is fixed once the check no longer finds it", async () => {
    const repo = changed({}, { ".env": "PASSWORD=hunter2hunter2\n" });
    const settings = { "fail-on": "P3" };
    const first = await run(repo, { settings });
    const dismissed = await run(repo, { settings, earlier: first.receipt, ...by(first.findings[0].id) });
    expect([first.verdict, dismissed.verdict]).toEqual(["blocked", "pass"]);
    repo.commit({ ".env": null });
    expect((await run(repo, { earlier: first.receipt })).findings).toMatchObject([{ status: "fixed" }]);
  });
});
