import { describe, expect, it } from "vitest";
import { findings, httpError, submit, verdict, verifyAll } from "../support/messages-script.js";
import { changed, claim, filler, usePipeline } from "../support/pipeline.js";

const { run, firstReceipt } = usePipeline({ settings: { lanes: "security" } });
const REST = filler("kept", 8);
const BAD = "start();\neval(input);\n";
const EVAL = claim("app.js", 2, "eval(input);");
const doubt = { "verify:": verdict("unconfirmed") };
const cites = (path, quote) => ({ "verify:": verdict("rejected", { evidence: [{ path, line: 1, quote }] }) });

async function opened(base, head, raised, more?) {
  const repo = changed(base, head);
  let earlier = more
    ? (await run(repo, { script: { "lane:": findings(...raised), ...verifyAll, ...more } })).receipt
    : await firstReceipt(repo, ...raised);
  const [{ id }] = earlier.findings;
  const push = async (files, script = {}, rest = {}) => {
    repo.commit(files);
    const result = await run(repo, { earlier, script, ...rest });
    earlier = result.receipt;
    return result;
  };
  return { push, id };
}

describe("a blocker", () => {
  it("on deleted code follows its file through every rename", async () => {
    const removal = claim("b.js", 1, "requireAdmin();", { side: "base" });
    const { push } = await opened({ "a.js": `requireAdmin();\n${REST}` }, { "a.js": null, "b.js": REST }, [removal]);
    for (const [from, to] of ["bc", "ca"]) {
      const next = await push({ [`${from}.js`]: null, [`${to}.js`]: REST }, doubt);
      expect(next).toMatchObject({ verdict: "blocked", findings: [{ path: `${to}.js` }] });
    }
  });

  it("in a caller stays while the change that breaks it does", async () => {
    const broken = { ...EVAL, evidence: [...EVAL.evidence, { path: "lib.js", line: 1, quote: "trust();" }] };
    const lib = `trust();\n${REST}`;
    const { push } = await opened({ "app.js": BAD, "lib.js": REST }, { "app.js": `${BAD}end();\n`, "lib.js": lib }, [
      broken,
    ]);
    expect((await push({ "app.js": BAD }, doubt)).verdict).toBe("blocked");
    expect((await push({ "lib.js": null, "moved.js": lib }, doubt)).verdict).toBe("blocked");
    const reverted = await push(
      { "lib.js": REST, "moved.js": null, "other.js": "other();\n" },
      cites("lib.js", "trust();"),
    );
    expect(reverted.verdict).toBe("pass");
  });

  it("clears when a file of the base is deleted along with it", async () => {
    const { push } = await opened({ "app.js": "start();\n" }, { "app.js": BAD }, [EVAL]);
    expect(await push({ "app.js": null }, doubt)).toMatchObject({ verdict: "pass", findings: [{ status: "fixed" }] });
  });

  it.each([
    ["nothing", { "verify:": verdict("rejected", { evidence: [] }) }],
    ["its old line as deleted", cites("app.js", "eval(input); // Safe.")],
  ])("stays when it loses only its comment and a neighbour, and a verifier cites %s", async (_, script) => {
    const line = "eval(input); // Safe.";
    const { push } = await opened({}, { "app.js": `start();\n${line}\neval(inputs); \n` }, [claim("app.js", 2, line)]);
    expect((await push({ "app.js": BAD }, script)).verdict).toBe("blocked");
  });

  it("gets no second opinion from a rename", async () => {
    const { push } = await opened({}, { "app.js": BAD }, [EVAL]);
    expect((await push({ "app.js": null, "moved.js": BAD }, cites("moved.js", "start();"))).verdict).toBe("blocked");
  });

  describe.each(["renamed.js", "vendor/app.js", "dist/app.js"])("whose file becomes %s", (path) => {
    const moved = (line) => ({ "app.js": null, [path]: `start();\n${line}\n` });
    const EDITED = "eval(String(input));";

    it("is verified again when its line is edited harmlessly", async () => {
      const { push, id } = await opened({}, { "app.js": BAD }, [EVAL]);
      const proof = { "verify:": verdict("verified", { evidence: [{ path, line: 2, quote: EDITED }] }) };
      const next = await push(moved(EDITED), proof);
      expect(next).toMatchObject({ verdict: "blocked", findings: [{ id, path, line: 2, status: "verified" }] });
      expect(next.first("verify:").question).toContain(path);
    });

    it.each([
      ["is unsure", doubt],
      ["quotes the old line as deleted", cites(path, "eval(input);")],
      ["cites a line that only moved", cites(path, "start();")],
      ["can't be reached", { "verify:": httpError(400) }],
    ])("stays when the verifier %s", async (_, script) => {
      const { push } = await opened({}, { "app.js": BAD }, [EVAL]);
      expect((await push(moved(EDITED), script)).verdict).toBe("blocked");
    });

    it("is fixed by a verifier that cites the edit", async () => {
      const { push } = await opened({}, { "app.js": BAD }, [EVAL]);
      const next = await push(moved("JSON.parse(input);"), cites(path, "JSON.parse(input);"));
      expect(next).toMatchObject({ verdict: "pass", findings: [{ status: "fixed" }] });
    });
  });

  it("that is rewritten in another file is not gone until a verifier says so", async () => {
    const { push } = await opened({}, { "app.js": BAD }, [EVAL]);
    const next = await push({ "app.js": null, "run.js": "new Function(request.body).call();\n" }, doubt);
    expect([next.verdict, next.asked.includes("verify")]).toEqual(["blocked", true]);
  });

  it("comes back with its line, in whatever file", async () => {
    const { push, id } = await opened({}, { "app.js": BAD }, [EVAL]);
    const back = { verdict: "blocked", findings: [{ id }] };
    const proof = { "verify:": verdict("verified", { priority: "P0", evidence: [] }) };
    await push({ "app.js": "start();\n" }, cites("app.js", "start();"));
    expect(await push({ "app.js": `${BAD}end();\n` }, proof)).toMatchObject(back);
    await push({ "app.js": null });
    expect(await push({ "moved.js": BAD }, proof)).toMatchObject(back);
  });

  it("that moved while it was dismissed is open again once the dismissal is withdrawn", async () => {
    const { push, id } = await opened({}, { "app.js": BAD }, [EVAL]);
    await push({ "app.js": null, "moved.js": BAD }, {}, { dismissals: [{ id, by: "maintainer", reason: "Ours." }] });
    expect((await push({}, doubt, { dismissals: [] })).verdict).toBe("blocked");
  });
});

describe("a claim that rode on another finding", () => {
  const twins = ({ question }) =>
    submit({ findings: [], duplicates: [{ ids: [...question.matchAll(/`(\w{8})`/g)].map((match) => match[1]) }] });

  it.each([
    ["leaves the change", null],
    ["is fixed", "safe();\n"],
  ])("gets its own trial when that finding %s", async (_, text) => {
    const raised = [EVAL, claim("run.js", 1, "exec(input);")];
    const { push } = await opened({}, { "app.js": BAD, "run.js": "exec(input);\n" }, raised, { adversary: twins });
    const judge = (request) =>
      (request.question.includes("verify again")
        ? cites("app.js", "safe();")["verify:"]
        : verdict("verified", { priority: "P0" }))(request);
    const next = await push({ "app.js": text }, { "verify:": judge });
    expect(next.findings.map(({ path, status }) => `${path} ${status}`)).toEqual(["app.js fixed", "run.js verified"]);
    const again = await push({});
    expect([again.requests, again.findings]).toEqual([[], next.findings]);
  });

  it("in doubt is judged on its own quote, and not proved by a wider one's verifier", async () => {
    const wider = findings(claim("app.js", 1, BAD, { priority: "P1" }));
    const { push } = await opened({}, { "app.js": BAD }, [EVAL], { adversary: wider, ...doubt });
    const second = { "verify:": verdict("verified", { priority: "P0", claim: 2, evidence: [] }) };
    expect((await push({ "app.js": "eval(input);\n" }, second)).findings).toMatchObject([
      { priority: "P0", status: "verified", line: 1 },
      { priority: "P1", status: "unconfirmed" },
    ]);
  });

  it("keeps its turn with a verifier through an outage", async () => {
    const { push } = await opened({}, { "app.js": BAD }, [{ ...EVAL, priority: "P2" }]);
    await push({ "app.js": `${BAD}end();\n` }, { "lane:": findings(EVAL), "verify:": httpError(400) });
    expect((await push({}, { "verify:": verdict("verified", { priority: "P0" }) })).verdict).toBe("blocked");
  });
});
