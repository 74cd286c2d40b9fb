import { describe, expect, it } from "vitest";
import { findings, submit, verdict, verifyAll } from "../../support/messages-script.js";
import { changed, claim, filler, usePipeline } from "../../support/pipeline.js";

const { run } = usePipeline({ settings: { lanes: "security" } });
const BASE = "function remove(user, id) {\n  requireAdmin(user);\n  store.remove(id);\n}\n";
const HEAD = "function remove(user, id) {\n  store.remove(id);\n  eval(id);\n}\n";
const sample = () => changed({ "app.js": BASE }, { "app.js": HEAD });
const EVAL = claim("app.js", 3, "eval(id);");
const INVENTED = claim("app.js", 3, "exec(command);", { title: EVAL.title });
const judged = (raised, answer, more = {}) =>
  run(sample(), { script: { "lane:security": findings(raised), "verify:": answer }, ...more });

describe("quotes", () => {
  it("correct a wrong line", async () => {
    const result = await judged(claim("app.js", 40, "+  eval( id );"), verdict("verified"));
    expect(result.findings).toMatchObject([{ line: 3, endLine: 3, status: "verified" }]);
  });

  it("earn a grave claim one turn to correct them", async () => {
    const result = await run(sample(), {
      script: {
        "lane:security": [findings(INVENTED), findings(EVAL)],
        "verify:": verdict("verified", { evidence: [] }),
      },
    });
    expect(result.verdict).toBe("blocked");
    expect(result.findings).toHaveLength(1);
  });

  it("lose no claim in that turn for sharing a title", async () => {
    const sound = claim("app.js", 2, "store.remove(id);", { title: EVAL.title });
    const withdrawn = claim("app.js", 1, "spawn(command);", { title: EVAL.title });
    const script = {
      "lane:security": [findings(sound, withdrawn, INVENTED), findings(sound, EVAL)],
      "verify:": verdict("verified", { evidence: [] }),
    };
    const kept = (await run(sample(), { script })).findings.map(({ line, status }) => `${line} ${status}`);
    expect(kept).toEqual(["1 unconfirmed", "2 verified", "3 verified"]);
  });

  it.each([
    "function remove(user, id) {\n  ...\n  eval(id);",
    "function remove(...) { store.remove(id); … }",
    "function remove(user, id) {\n  // ... other lines\n  eval(id);",
    "function remove(user, [...]",
  ])("are found when a lane or a verifier shortens them: %j", async (quote) => {
    const short = claim("app.js", 1, quote, { title: "Code injection" });
    const raised = await judged(short, verdict("verified"));
    expect(raised).toMatchObject({ verdict: "blocked", findings: [{ line: 1, status: "verified" }] });
    expect(HEAD).toContain(raised.findings[0].evidence[0].quote);
    const cited = await judged(EVAL, verdict("verified", { evidence: short.evidence }));
    expect([cited.verdict, cited.asked.filter((step) => step === "verify")]).toEqual(["blocked", ["verify"]]);
  });

  it.each(["eval(id); ... store.remove(id);", "store.remove(id); ... exec(id);", "..."])(
    "are not made true by dots: %j",
    async (quote) => {
      const result = await judged(claim("app.js", 2, quote), verdict("verified"));
      expect(result).toMatchObject({ verdict: "pass", findings: [{ evidence: [] }] });
    },
  );

  it("never block when they are invented twice", async () => {
    const result = await judged(INVENTED, verdict("verified"));
    expect(result).toMatchObject({ verdict: "pass", findings: [{ status: "unconfirmed" }] });
    expect(result.asked.filter((step) => step === "lane:security" || step === "verify")).toEqual([
      "lane:security",
      "lane:security",
    ]);
  });

  it("leave every finding a real range, however odd the claim", async () => {
    const minor = { priority: "P2" };
    const odd = [
      claim("app.js", -3, "eval(id);", { ...minor, endLine: 1e12 }),
      claim("app.js", 0, "", { ...minor, endLine: -1 }),
      claim("../missing\n.js", 9, "eval(id);", { ...minor, endLine: 2 }),
    ];
    const result = await run(sample(), { script: { "lane:security": findings(...odd), ...verifyAll } });
    const ranges = result.findings.map(({ line, endLine, status }) => `${line}-${endLine} ${status}`);
    expect(ranges).toEqual(["9-9 rejected", "1-1 rejected", "3-4 verified"]);
  });

  it("may be of deleted code", async () => {
    const result = await judged(
      claim("app.js", 2, "requireAdmin(user);", { side: "base", category: "access" }),
      verdict("verified"),
    );
    expect(result).toMatchObject({ verdict: "blocked", findings: [{ side: "base", line: 2 }] });
  });

  it("lose a suggestion whose range can't be trusted", async () => {
    const exact = await judged({ ...EVAL, suggestion: "  log(id);" }, verdict("verified"));
    const adrift = await judged(
      { ...claim("app.js", 1, "eval(id);"), endLine: 2, suggestion: "log(id);" },
      verdict("verified"),
    );
    expect([exact.findings[0].suggestion, adrift.findings[0].suggestion]).toEqual(["  log(id);", undefined]);
  });
});

describe("verification", () => {
  it("extends to a suggestion, which the verifier sees and can strike", async () => {
    const result = await judged({ ...EVAL, suggestion: "  exec(id);" }, verdict("verified", { badSuggestion: true }));
    expect(result.first("verify:").question).toContain("3|  exec(id);");
    expect([result.verdict, result.findings[0].suggestion]).toEqual(["blocked", undefined]);
  });

  it("counts an old defect when files are reviewed as they are", async () => {
    expect((await judged(EVAL, verdict("informational"), { paths: ["app.js"] })).verdict).toBe("blocked");
  });

  it("has eight verifiers at work at once, and no more", async () => {
    const claims = Array.from({ length: 12 }, (_, index) => claim("a.js", index + 1, `export const a${index} =`));
    let [open, most] = [0, 0];
    let release: () => void;
    const eight = new Promise<void>((resolve) => {
      release = resolve;
    });
    const answer = (request) => {
      most = Math.max(most, ++open);
      if (open === 8) setTimeout(release, 50);
      return { ...verdict("verified")(request), until: eight.then(() => open--) };
    };
    const result = await run(changed({}, { "a.js": filler("a", 12) }), {
      script: { "lane:security": findings(...claims), "verify:": answer },
    });
    expect([most, result.findings.length]).toEqual([8, 12]);
  });
});

describe("the adversary", () => {
  const REMOVE = claim("app.js", 2, "store.remove(id);", { priority: "P1" });
  const idsIn = ({ question }) => [...question.matchAll(/`([0-9a-f]{8})`/g)].map((match) => match[1]);
  const twins = (request) => submit({ findings: [], duplicates: [{ ids: idsIn(request) }] });

  it("adds what the lanes missed", async () => {
    const result = await run(sample(), { script: { adversary: findings(EVAL), ...verifyAll } });
    expect(result).toMatchObject({ verdict: "blocked", findings: [{ lanes: ["adversary"] }] });
  });

  it("merges duplicates into the graver, which keeps both claims", async () => {
    const result = await run(sample(), {
      script: { "lane:security": findings(REMOVE, EVAL), adversary: twins, ...verifyAll },
    });
    expect(result.findings).toMatchObject([{ title: EVAL.title, merged: [{ title: REMOVE.title }] }]);
  });

  it("can't bury a real defect as the duplicate of a false one", async () => {
    const answer = (request) => verdict(request.claim.title === EVAL.title ? "rejected" : "verified")(request);
    const result = await run(sample(), {
      script: { "lane:security": findings(REMOVE, EVAL), adversary: twins, "verify:": answer },
    });
    expect(result.findings.map(({ status }) => status)).toEqual(["rejected", "verified"]);
  });

  it("passes its doubt to a second verifier, who decides", async () => {
    const adversary = (request) =>
      submit({ findings: [], doubts: [{ id: idsIn(request)[0], reason: "The id is a number." }] });
    const result = await run(sample(), { script: { "lane:security": findings(EVAL), adversary, ...verifyAll } });
    const verifiers = result.requests.filter(({ step }) => step.startsWith("verify:"));
    expect(verifiers.map(({ question }) => question.includes("The id is a number."))).toEqual([false, true]);
    expect(result.verdict).toBe("blocked");
  });
});
