import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { WRITE_ALL } from "../support/github/actors.js";
import { findings, type Script, verdict } from "../support/messages-script.js";
import { claim } from "../support/pipeline.js";
import { tempFolder } from "../support/repo.js";
import {
  clonedWorld,
  LEAN,
  leanWorld,
  P0,
  type Run,
  raising,
  reviewedWorld,
  SAFE,
  total,
  UNSAFE,
  type World,
} from "./world.js";

const QUESTION = "Does any caller pass text from a request?";
const DOUBTS: Script = { "verify:": verdict("unconfirmed", { question: QUESTION }) };
const unsure = (...claims: unknown[]): Script => ({ "lane:security": findings(...claims), ...DOUBTS });
/** A pull request whose review has left `P0` in doubt. */
const inDoubt = () => reviewedWorld({ inputs: LEAN }, [P0], DOUBTS);
/** A verifier that has not seen the claim raised, and cites this line. */
const citing = (status: string, line: number, quote: string, path = "run.js"): Script => ({
  "verify:": verdict(status, { priority: "P0", evidence: [{ path, line, quote }] }),
});
const stillFails = citing("verified", 2, "  return eval(input);");
const deciding = { "submit-decision": "true" };
const first = (w: World) => w.pull.threads[0].comments[0].body;
const deleteSummary = (w: World) => w.pull.comments.splice(w.pull.comments.indexOf(w.summaryComment()), 1);

describe("a claim in doubt", () => {
  test("is asked inline, holds up the merge, and every report says how to get past it", async () => {
    const w = await clonedWorld();
    const run = await w.run(w.pullEvent(), { script: unsure(P0), inputs: deciding });
    expect([run.code, run.verdict]).toEqual([1, "incomplete"]);
    expect(w.pull.reviews.map(({ state }) => state)).toEqual(["COMMENTED"]);
    expect(first(w)).toMatch(/### Question \(P0 if true\).*\n\n\*\*Holds up the merge/);
    const json = readFileSync(run.outputs["report-file"], "utf8");
    const [{ id, question }] = JSON.parse(json).findings;
    expect(question).toBe(QUESTION);
    for (const text of [first(w), w.summary()]) expect(text).toContain(QUESTION);
    for (const text of [w.summary(), json]) expect(text).toMatch(/dismiss it.*`on-unconfirmed: pass`/);
    expect(w.summary()).toContain(`/review-loop dismiss ${id} REASON`);

    const shown = () => [w.summary().replace(/<details>[\s\S]*/, ""), w.receipt()?.findings, total(w.receipt()?.spend)];
    const before = shown();
    const again = await w.run(w.pullEvent(), { inputs: deciding });
    expect([again.verdict, again.asked]).toEqual(["incomplete", []]);
    expect(again.writes.filter((route) => route.includes("/pulls/"))).toEqual([]);
    expect(shown()).toEqual(before);

    const dismissed = await w.run(w.say("maintainer", `/review-loop dismiss ${id} only we call it`));
    expect([dismissed.code, dismissed.verdict, dismissed.asked]).toEqual([0, "pass", []]);
  });

  test("withdraws the approval of an earlier head", async () => {
    const w = await leanWorld({ head: { "run.js": SAFE.replace("JSON.parse", "Number") } });
    await w.run(w.pullEvent(), { inputs: deciding });
    expect(w.pull.reviews.map(({ state }) => state)).toEqual(["APPROVED"]);
    w.push({ "run.js": UNSAFE });
    await w.run(w.pullEvent(), { script: unsure({ ...P0, priority: "P1" }), inputs: deciding });
    expect(w.pull.reviews.map(({ state }) => state)).toEqual(["DISMISSED", "COMMENTED"]);
  });

  test.each([
    ["P1", "far from the edit", "run.js", "pass"],
    ["P1", "in a file that the change leaves alone", "old.js", "pass"],
    ["P0", "in a file that the change leaves alone", "old.js", "incomplete"],
  ])("a %s %s is asked on a line of the diff", async (priority, _, path, expected) => {
    const long = `${UNSAFE}${"run(1);\n".repeat(20)}`;
    const w = await leanWorld({ base: { "run.js": long, "old.js": UNSAFE }, head: { "run.js": `${long}run(2);\n` } });
    const raised = { ...claim(path, 2, "  return eval(input);"), priority };
    expect((await w.run(w.pullEvent(), { script: unsure(raised) })).verdict).toBe(expected);
    expect(w.pull.threads.map((thread) => thread.path)).toEqual(["run.js"]);
    expect(first(w)).toContain(`**Evidence:** \`${path}:2\``);

    deleteSummary(w);
    const script = citing("unconfirmed", 2, "  return eval(input);", path);
    await w.run(w.pullEvent(), { script });
    expect(w.receipt()?.findings).toMatchObject([{ path, line: 2, status: "unconfirmed" }]);
  });

  test.each([
    ["a P1", { ...P0, priority: "P1" }, {}],
    ["a P0 under on-unconfirmed: pass", P0, { "on-unconfirmed": "pass" }],
  ])("%s passes, but is asked and earns no approval", async (_, raised, inputs) => {
    const w = await leanWorld();
    const run = await w.run(w.pullEvent(), { script: unsure(raised), inputs: { ...deciding, ...inputs } });
    expect([run.verdict, w.pull.reviews.map(({ state }) => state)]).toEqual(["pass", ["COMMENTED"]]);
    expect(first(w)).toMatch(/### Question.*\n\nDoesn't block/);
  });

  test("is cleared by a dismissal in its thread, and is asked again when that is deleted", async () => {
    const w = await inDoubt();
    const [thread] = w.pull.threads;
    const options = { permissions: WRITE_ALL };
    const run = await w.run(w.say("maintainer", "/review-loop dismiss only we call it", thread), options);
    expect([run.verdict, run.asked, thread.resolvedBy !== undefined]).toEqual(["pass", [], true]);
    expect(first(w)).toContain("**Dismissed by maintainer:** only we call it");
    expect(first(w)).not.toContain("Holds up");

    thread.comments.length = 1;
    expect(await w.run(w.pullEvent(), options)).toMatchObject({ verdict: "incomplete", asked: [] });
    expect([thread.resolvedBy, first(w).includes("Holds up")]).toEqual([undefined, true]);
  });

  test("keeps its thread when it is proved, and when it is then fixed", async () => {
    const w = await inDoubt();
    w.pull.threads[0].resolvedBy = "author";
    w.push({ "run.js": `${UNSAFE}run(process.argv[2]);\n` });
    expect((await w.run(w.pullEvent(), { script: stillFails })).verdict).toBe("blocked");
    expect(first(w)).toMatch(/### P0: .*\n\n\*\*Blocks the merge/);

    w.push({ "run.js": SAFE.replace("JSON.parse", "Number") });
    const mended = await w.run(w.pullEvent(), { script: citing("rejected", 2, "  return Number(input);") });
    expect([mended.verdict, w.pull.threads.length]).toEqual(["pass", 1]);
    expect(first(w)).toMatch(/### P0: .*\n\n\*\*Fixed\*\*/);
  });
});

test("an old defect is pointed out on a line that the change rewrites, and blocks nothing", async () => {
  const w = await leanWorld({
    base: { "run.js": UNSAFE },
    head: { "run.js": UNSAFE.replace("input);", "input) ?? 0;") },
  });
  const evidence = [{ path: "run.js", side: "base", line: 2, quote: "  return eval(input);" }];
  const script = {
    "lane:security": findings(claim("run.js", 2, "  return eval(input) ?? 0;")),
    "verify:": verdict("informational", { evidence, reason: "The base evaluates it too." }),
  };
  expect((await w.run(w.pullEvent(), { script })).verdict).toBe("pass");
  expect(first(w)).toMatch(/### Informational \(P0\).*\n\nDoesn't block[\s\S]*The base evaluates it too/);
});

test("an old defect beside the change gets no thread", async () => {
  const w = await leanWorld({ base: { "run.js": UNSAFE }, head: { "run.js": `${UNSAFE}export default run;\n` } });
  const evidence = [{ path: "run.js", side: "base", line: 2, quote: "  return eval(input);" }];
  const script = { "lane:security": findings(P0), "verify:": verdict("informational", { evidence }) };
  expect((await w.run(w.pullEvent(), { script })).verdict).toBe("pass");
  expect([w.receipt()?.findings.map(({ status }) => status), w.pull.threads]).toEqual([["informational"], []]);
});

describe("when its file is renamed", () => {
  const QUOTE = "  return eval(input);";
  const added = (script?: Script) =>
    reviewedWorld({ inputs: LEAN, head: { "calc.js": UNSAFE } }, [claim("calc.js", 2, QUOTE)], script);
  const rename = (w: World, text = UNSAFE) => w.push({ "calc.js": null, "lib/formula.js": text });

  test.each([
    ["as it is, and the reviewers raise it again", QUOTE, true, false],
    ["as it is, and the reviewers miss it", QUOTE, false, false],
    ["with its line edited", "  return eval(input) ?? 0;", false, false],
    ["after the summary was deleted", QUOTE, true, true],
    ["with its line edited, after the summary was deleted", "  return eval(input) ?? 0;", false, true],
  ])("%s, a blocker keeps its one thread until it is fixed", async (_, line, raised, deleted) => {
    const w = await added();
    const [thread] = w.pull.threads;
    if (deleted) deleteSummary(w);
    rename(w, UNSAFE.replace(QUOTE, line));
    const lane = findings(...(raised ? [claim("lib/formula.js", 2, line)] : []));
    const script = { "lane:security": lane, ...citing("verified", 2, line, "lib/formula.js") };
    expect((await w.run(w.pullEvent(), { script, permissions: WRITE_ALL })).verdict).toBe("blocked");
    expect([w.pull.threads.length, thread.resolvedBy]).toEqual([1, undefined]);
    expect(first(w)).toMatch(/Blocks the merge[\s\S]*\*\*Evidence:\*\* `lib\/formula.js:2`/);

    w.push({ "lib/formula.js": SAFE });
    const mended = citing("rejected", 2, "  return JSON.parse(input);", "lib/formula.js");
    expect((await w.run(w.pullEvent(), { script: mended, permissions: WRITE_ALL })).verdict).toBe("pass");
    expect([w.pull.threads.length, thread.resolvedBy !== undefined]).toEqual([1, true]);
  });

  test("a question keeps its thread, in which it can still be dismissed", async () => {
    const w = await added(DOUBTS);
    rename(w);
    const script = unsure(claim("lib/formula.js", 2, QUOTE));
    expect((await w.run(w.pullEvent(), { script })).verdict).toBe("incomplete");
    expect([w.pull.threads.length, first(w).includes("`lib/formula.js:2`")]).toEqual([1, true]);
    const run = await w.run(w.say("maintainer", "/review-loop dismiss only we call it", w.pull.threads[0]));
    expect([run.verdict, run.asked]).toEqual(["pass", []]);
  });
});

test("a shallow checkout gains the commit of a proof, so that the verifier sees all that was edited since", async () => {
  const w = await leanWorld();
  const run = (options: Run) => w.run(w.pullEvent(), { ...options, cwd: w.github.checkout(w.pull).root });
  await run({ script: raising(P0) });
  const proof = w.pull.headCommit;
  // With no key nothing is judged, so the receipt's head moves on and the finding's doesn't.
  w.push({ "run.js": UNSAFE.replace("eval(input)", "eval(String(input))") });
  expect((await run({ keyless: true })).verdict).toBe("blocked");
  expect(w.receipt()).toMatchObject({ head: w.pull.headCommit, findings: [{ history: { head: proof } }] });

  w.push({ "run.js": SAFE.replace("JSON.parse", "Number") });
  const mended = await run({ script: citing("rejected", 2, "  return Number(input);") });
  const asked = mended.model.requests.find(({ step }) => step.startsWith("verify:"))?.question;
  expect(asked).toContain("-  return eval(input);\n+  return Number(input);");
  expect(mended.verdict).toBe("pass");
});

describe("a dismissal that rests on a guard", () => {
  const GUARDED = UNSAFE.replace("{\n", "{\n  assertNumeric(input);\n");
  const guarded = () =>
    reviewedWorld({ inputs: LEAN, head: { "run.js": GUARDED } }, [claim("run.js", 3, "  return eval(input);")]);
  async function dismissed() {
    const w = await guarded();
    const dismiss = () => w.say("maintainer", "/review-loop dismiss the line above validates it", w.pull.threads[0]);
    expect((await w.run(dismiss(), { permissions: WRITE_ALL })).verdict).toBe("pass");
    expect(first(w)).not.toContain("Blocks the merge");
    return { ...w, dismiss };
  }

  test("lapses with the guard, also once the summary is deleted, and the same words anew dismiss it again", async () => {
    const w = await dismissed();
    const [thread] = w.pull.threads;
    const options = { script: stillFails, permissions: WRITE_ALL };
    w.push({ "run.js": UNSAFE });
    expect((await w.run(w.pullEvent(), options)).verdict).toBe("blocked");
    expect([thread.resolvedBy, first(w).includes("Blocks the merge")]).toEqual([undefined, true]);
    expect(thread.comments.at(-1)?.body).toMatch(/\*\*Reopened\*\*.*has changed since maintainer dismissed it/);

    const said = thread.comments.length;
    expect(await w.run(w.pullEvent(), options)).toMatchObject({ verdict: "blocked", asked: [] });
    deleteSummary(w);
    expect((await w.run(w.pullEvent(), options)).verdict).toBe("blocked");
    expect(thread.comments).toHaveLength(said);

    expect(await w.run(w.dismiss(), options)).toMatchObject({ verdict: "pass", asked: [] });
    expect([w.pull.threads.length, thread.resolvedBy !== undefined]).toEqual([1, true]);
  });

  test("says in replies that it was dismissed and that it lapsed, where the token may not resolve threads", async () => {
    const w = await guarded();
    const [thread] = w.pull.threads;
    await w.run(w.say("maintainer", "/review-loop dismiss the line above validates it", thread));
    expect(thread.comments[2].body).toContain("Dismissed by maintainer: the line above validates it");

    thread.resolvedBy = "maintainer";
    w.push({ "run.js": UNSAFE });
    expect((await w.run(w.pullEvent(), { script: stillFails })).verdict).toBe("blocked");
    expect(thread.comments.at(-1)?.body).toContain("**Reopened**");
    expect((await w.run(w.pullEvent())).writes.filter((route) => route.includes("/pulls/"))).toEqual([]);
  });

  test("outlasts the summary while the code is the same", async () => {
    const w = await dismissed();
    deleteSummary(w);
    const run = await w.run(w.pullEvent(), { script: citing("verified", 3, "  return eval(input);") });
    expect([run.verdict, w.receipt()?.findings.map(({ status }) => status)]).toEqual(["pass", ["dismissed"]]);
  });
});

describe("without its summary", () => {
  async function blocked() {
    const w = await reviewedWorld({ inputs: LEAN });
    deleteSummary(w);
    return w;
  }

  test.each([
    ["there is no key", { keyless: true }],
    ["the reviewers miss it and the verifier rejects it", { script: citing("rejected", 2, "  return eval(input);") }],
  ])("a head stays blocked when %s", async (_, options) => {
    const w = await blocked();
    expect((await w.run(w.pullEvent(), options)).verdict).toBe("blocked");
    expect(w.receipt()?.findings).toMatchObject([{ title: P0.title, evidence: P0.evidence, status: "verified" }]);
    expect([w.pull.threads.length, w.summary().includes("read back from their threads")]).toEqual([1, true]);
  });

  test("a question still holds up the merge", async () => {
    const w = await inDoubt();
    deleteSummary(w);
    const script = citing("unconfirmed", 2, "  return eval(input);");
    expect((await w.run(w.pullEvent(), { script })).verdict).toBe("incomplete");
  });

  test("a job with no checkout fetches the commit of the proof, so only an edit since then is a fix", async () => {
    const w = await blocked();
    w.push({ "run.js": SAFE.replace("JSON.parse", "Number") });
    const script = citing("rejected", 2, "  return Number(input);");
    const run = await w.run(w.pullEvent(), { script, cwd: tempFolder() });
    expect(run.model.requests.find(({ step }) => step.startsWith("verify:"))?.question).toContain("-  return eval");
    expect(run.verdict).toBe("pass");

    deleteSummary(w);
    const again = await w.run(w.pullEvent(), { cwd: tempFolder() });
    expect([again.verdict, again.asked.includes("verify")]).toEqual(["pass", false]);
  });

  test("a run that can't list the threads doesn't pass, and writes no receipt", async () => {
    const w = await blocked();
    w.github.fault = ({ route }) => (route === "GET /pulls/:pull/comments" ? { status: 503, body: {} } : undefined);
    expect(await w.run(w.pullEvent())).toMatchObject({ verdict: "incomplete", asked: [] });
    expect(w.summaryComment()).toBeUndefined();
  });

  test.each([
    ["a person wrote", (w: World) => Object.assign(w.pull.threads[0].comments[0], { author: "author" })],
    ["a person edited", (w: World) => w.github.edit(w.pull.threads[0].comments[0], "author", `${first(w)}\n`)],
  ])("a thread that %s is no finding", async (_, change) => {
    const w = await blocked();
    change(w);
    expect((await w.run(w.pullEvent())).verdict).toBe("pass");
  });
});
