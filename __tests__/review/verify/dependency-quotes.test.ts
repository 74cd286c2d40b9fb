import { expect, it } from "vitest";
import { createSecrets } from "../../../src/adapters/secrets.js";
import { inlineComment } from "../../../src/render/comments.js";
import { readComment } from "../../../src/render/read-comment.js";
import { npmLock, npmPackage } from "../../support/dependencies.js";
import { findings, verdict } from "../../support/messages-script.js";
import { changed, claim, type Run, usePipeline } from "../../support/pipeline.js";
import type { TestRepo } from "../../support/repo.js";

const { run } = usePipeline({ settings: { lanes: "correctness" } });

const CALL = "export const page = render(request.query);";
const UNSAFE = "export const render = (text) => eval(text);";
const SAFE = "export const render = (text) => escape(text);";
const quoting = (quote: string) => ({ dependencyEvidence: [{ name: "tpl", path: "index.js", line: 1, quote }] });
const ASSUMES = "Browsers run a script that a page holds.";

const install = (repo: TestRepo, version: string, code: string) =>
  repo.write(npmPackage("tpl", version, { "index.js": `// Renders text safely.\n${code}\n` }));

function sample(code = UNSAFE) {
  const base = { ".gitignore": "node_modules\n", "package-lock.json": npmLock({ tpl: "1.0.0" }) };
  return install(changed(base, { "app.js": `${CALL}\n` }), "1.0.0", code);
}

function relock(repo: TestRepo, version: string, code: string) {
  repo.commit({ "package-lock.json": npmLock({ tpl: version }) });
  return install(repo, version, code);
}

const judged = (status: string, fields: object, priority = "P0"): Run => ({
  script: { "lane:correctness": findings(claim("app.js", 1, CALL, { priority })), "verify:": verdict(status, fields) },
});

it("blocks on a quote from the locked version, and the comment and the receipt keep it", async () => {
  const review = await run(sample(), judged("verified", { ...quoting("eval(text)"), assumes: [ASSUMES] }));
  const dependencyEvidence = [
    { name: "tpl", version: "1.0.0", side: "head", path: "index.js", line: 2, quote: UNSAFE },
  ];
  expect(review.verdict).toBe("blocked");
  expect(review.receipt.findings).toMatchObject([{ dependencyEvidence, assumes: ASSUMES }]);
  const [comment = ""] = review.findings.map((each) =>
    inlineComment(each, review, createSecrets(), { suggest: false }),
  );
  expect(comment).toContain("**In the dependency:** `tpl@1.0.0 index.js:2`");
  expect(readComment(comment)).toMatchObject({ dependencyEvidence, assumes: ASSUMES, evidence: [{ quote: CALL }] });
});

it.each([
  ["the dependency's code disproves it", "rejected", { evidence: [], ...quoting(SAFE) }, "rejected"],
  ["only its comment does", "rejected", { evidence: [], ...quoting("// Renders text safely.") }, "unconfirmed"],
  ["an invented quote disproves it", "rejected", quoting("sanitise(text)"), "unconfirmed"],
  ["an invented quote proves it", "verified", quoting("eval(text)"), "unconfirmed"],
  ["an assumption proves it", "verified", { assumes: ASSUMES }, "unconfirmed"],
  ["an assumption disproves it", "rejected", { assumes: ASSUMES }, "unconfirmed"],
  ["an assumption lowers it", "verified", { assumes: ASSUMES, priority: "P2" }, "unconfirmed"],
  ["nothing is assumed", "verified", { assumes: "None." }, "verified"],
])("a blocking claim, where %s", async (_, answer, fields, status) => {
  const review = await run(sample(SAFE), judged(answer, fields));
  expect(review.findings).toMatchObject([{ status, priority: "P0" }]);
  expect(review.verdict).toBe({ rejected: "pass", unconfirmed: "incomplete", verified: "blocked" }[status]);
});

it("lets an assumption settle a claim below the gate, but not raise one to it", async () => {
  const below = await run(sample(), judged("verified", { assumes: ASSUMES }, "P1"));
  expect(below).toMatchObject({ verdict: "pass", findings: [{ status: "verified", assumes: ASSUMES }] });
  const raised = await run(sample(), judged("verified", { assumes: ASSUMES, priority: "P0" }, "P1"));
  expect(raised.findings).toMatchObject([
    { status: "unconfirmed", priority: "P0", question: `Is this so? ${ASSUMES}` },
  ]);
});

const again = (earlier: Run["earlier"], status: string, fields: object): Run => ({
  earlier,
  script: { "verify:": verdict(status, { evidence: [], priority: undefined, ...fields }) },
});

it("judges a rejected claim again when the version changes, and only then", async () => {
  const repo = sample(SAFE);
  const first = await run(repo, judged("rejected", quoting(SAFE)));
  repo.commit({ "package-lock.json": npmLock({ tpl: { version: "1.0.0", license: "MIT" } }) });
  const second = await run(repo, { earlier: first.receipt });
  expect(second.asked).not.toContain("verify");
  const third = await run(relock(repo, "2.0.0", UNSAFE), again(second.receipt, "verified", quoting(UNSAFE)));
  expect(third).toMatchObject({ verdict: "blocked", findings: [{ dependencyEvidence: [{ version: "2.0.0" }] }] });
  expect((await run(repo, { earlier: third.receipt })).asked).toEqual([]);
});

it.each([
  ["quoted the old version", quoting(UNSAFE)],
  ["quoted no dependency", {}],
])("an upgrade fixes a blocker that %s, for as long as it stays", async (_, proof) => {
  const repo = sample();
  const first = await run(repo, judged("verified", proof));
  repo.commit({ "other.js": "export const a = 1;\n" });
  const same = await run(repo, again(first.receipt, "rejected", quoting(UNSAFE)));
  expect(same.verdict).toBe("blocked");
  const upgraded = await run(relock(repo, "2.0.0", SAFE), again(same.receipt, "rejected", quoting(SAFE)));
  expect(upgraded).toMatchObject({ verdict: "pass", findings: [{ status: "fixed" }] });
  repo.commit({ "other.js": "export const a = 2;\n" });
  const later = await run(repo, { earlier: upgraded.receipt });
  expect([later.verdict, later.asked.includes("verify")]).toEqual(["pass", false]);
  const back = await run(relock(repo, "1.0.0", UNSAFE), again(later.receipt, "verified", quoting(UNSAFE)));
  expect(back.verdict).toBe("blocked");
});

it("doesn't clear a blocker by an edit whose effect is only assumed", async () => {
  const repo = sample();
  const first = await run(repo, judged("verified", {}));
  const header = 'response.setHeader("X-Safe", "1");';
  repo.commit({ "app.js": `${header}\n${CALL}\n` });
  const evidence = [{ path: "app.js", line: 1, quote: header }];
  expect((await run(repo, again(first.receipt, "rejected", { evidence, assumes: ASSUMES }))).verdict).toBe("blocked");
  expect((await run(repo, again(first.receipt, "rejected", { evidence }))).verdict).toBe("pass");
});
