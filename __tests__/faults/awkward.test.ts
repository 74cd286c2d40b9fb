import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { clonedWorld, LEAN, leanWorld, P0, raising, reviewedWorld, SAFE, UNSAFE } from "../action/world.js";
import { type Bug, CLUTTER, edit, SHOP, SOURCE, scriptFor } from "../fix/shop.js";
import { WRITE_ALL } from "../support/github/actors.js";
import { findings, httpError, type Recorded, verifyAll } from "../support/messages-script.js";
import { claim, filler } from "../support/pipeline.js";

const reportOf = ({ outputs }: { outputs: Record<string, string> }) =>
  JSON.parse(readFileSync(outputs["report-file"], "utf8"));

test("when a third of the files fail, the job is red and names them", async () => {
  const folders = ["cart", "stock", "till"];
  const w = await leanWorld({
    head: Object.fromEntries(folders.map((name) => [`${name}/a.js`, filler(name, 1550)])),
  });
  const lane = ({ text }: Recorded) => (text.includes("const stock0 ") ? httpError(400) : findings());
  const run = await w.run(w.pullEvent(), { script: { "lane:": lane }, inputs: { "max-cost": "50" } });
  expect([run.code, run.verdict]).toEqual([1, "incomplete"]);
  expect(reportOf(run).files.map(({ status }) => status)).toEqual(["reviewed", "unreviewed", "reviewed"]);
  expect(w.summary()).toContain("stock/a.js");
});

test("a retired verify-model is a gap, and no other model takes its place", async () => {
  const w = await clonedWorld();
  const script = { ...raising(P0), "verify:": httpError(404, { message: "model: claude-opus-1" }) };
  const run = await w.run(w.pullEvent(), { script, inputs: { "verify-model": "claude-opus-1" } });
  expect([run.code, run.verdict]).toEqual([1, "incomplete"]);
  expect(w.summary()).toContain("verify-model");
  expect(run.model.requestsFor("verify").map(({ body }) => body.model)).toEqual(["claude-opus-1"]);
});

test("a commit that is amended without a new date, and only in its indentation, is reviewed again", async () => {
  const guarded = "def pay(user):\n    if user.ok:\n        log(user)\n        charge(user)\n";
  const w = await leanWorld({ head: { "pay.py": guarded } });
  expect((await w.run(w.pullEvent())).verdict).toBe("pass");

  const dates = () => w.repo.git("log", "-1", "--format=%at %ct");
  const before = dates();
  w.repo.write({ "pay.py": guarded.replace("        charge", "    charge") });
  w.repo.git("commit", "--all", "--amend", "--no-edit");
  w.github.push();
  expect(dates()).toBe(before);
  expect((await w.run(w.pullEvent(), { script: raising(claim("pay.py", 4, "charge(user)")) })).verdict).toBe("blocked");
});

test("all of 320 files are read, and the last one gets its comment", async () => {
  const small = Array.from({ length: 319 }, (_, index) => [`lib/f${index}.js`, `export const f${index} = 1;\n`]);
  const w = await clonedWorld({ head: { ...Object.fromEntries(small), "run.js": UNSAFE } });
  const lane = ({ text }: Recorded) => (text.includes("eval(input)") ? findings(P0) : findings());
  const run = await w.run(w.pullEvent(), { script: { ...verifyAll, "lane:security": lane } });
  const read = run.model.requestsFor("lane:security").flatMap(({ text }) => text.match(/const f\d+ = 1/g) ?? []);
  expect(new Set(read).size).toBe(319);
  expect([run.verdict, w.pull.threads.map(({ path }) => path)]).toEqual(["blocked", ["run.js"]]);
});

test("odd names, endings and encodings get their comment on the right line", async () => {
  const text = (name: string) => `// Café\nconst a = 1;\neval(${name});`;
  const head = {
    "menü.ts": `${text("menu")}\n`,
    "plan b/x.ts": text("unended"),
    "[id].ts": `${text("crlf")}\n`.replaceAll("\n", "\r\n"),
    "latin.js": Buffer.from(`${text("latin")}\n`, "latin1"),
    "breaks.js": `${text("breaks")}\n`.replace("1", '"\r\u2028"'),
  };
  const names = ["menu", "unended", "crlf", "latin", "breaks"];
  const claims = Object.keys(head).map((path, index) => claim(path, 3, `eval(${names[index]});`));
  const w = await clonedWorld({ head });
  const run = await w.run(w.pullEvent(), { script: raising(...claims) });
  expect(run.outputs.blocking).toBe("5");
  const wanted = Object.keys(head).map((path) => `${path}:3`);
  expect(w.pull.threads.map(({ path, line }) => `${path}:${line}`).sort()).toEqual(wanted.sort());
  expect(w.github.state.analyses[0].run.results).toHaveLength(5);
  expect(run.model.requestsFor("lane:correctness")[0].text).toContain("=== latin.js (added, not UTF-8");
  expect(w.summary()).toContain("Not UTF-8: latin.js.");
});

test("UTF-16, a stray NUL and Shift-JIS all reach the reviewers, and only Shift-JIS is said to lose text", async () => {
  const head = {
    "wide.js": Buffer.from("\uFEFF// 日本\r\neval(wide);\r\n", "utf16le"),
    "plain.js": "// Plain\neval(plain);\n",
    "nul.js": 'const separator = "\0";\neval(nul);\n',
    "sjis.js": Buffer.from("// \x93\xfa\x96\x7b\neval(sjis);\n", "latin1"),
  };
  const claims = ["wide", "plain", "nul", "sjis"].map((name) =>
    claim(`${name}.js`, 2, `eval(${name});`, { suggestion: `parse(${name});` }),
  );
  const w = await clonedWorld({ head });
  const run = await w.run(w.pullEvent(), { script: raising(...claims) });
  const [{ text }] = run.model.requestsFor("lane:correctness");
  for (const shown of ["// 日本", "eval(wide);", "eval(nul);", "eval(sjis);"]) expect(text).toContain(shown);
  expect(text.match(/^=== \S+(?= .*not UTF-8)/gm)).toEqual(["=== sjis.js"]);
  expect(run.outputs.blocking).toBe("4");
  expect(w.summary()).toContain("Not UTF-8: sjis.js.");
  const offered = w.pull.threads.map(({ path, line, comments: [{ body }] }) => [
    /Unsafe eval\W+(\w+)/.exec(body)?.[1],
    [`${path}:${line}`, body.includes("```suggestion")],
  ]);
  expect(Object.fromEntries(offered)).toEqual({
    plain: ["plain.js:2", true],
    sjis: ["sjis.js:2", false],
    // Git calls these two binary, so their threads stand on the diff's first line.
    wide: ["plain.js:1", false],
    nul: ["plain.js:1", false],
  });
});

test("a blocker outside the diff gates, gets a thread on the line that it cites, and costs no other finding its own", async () => {
  const caller = "run(request.body);\n";
  const w = await clonedWorld({ base: { "main.js": caller } });
  const evidence = [{ path: "main.js", line: 1, quote: caller.trim() }, ...P0.evidence];
  const outside = claim("main.js", 1, caller.trim(), { category: "access", evidence });
  const run = await w.run(w.pullEvent(), { script: raising(outside, { ...P0, priority: "P2" }) });
  expect([run.code, run.outputs.blocking]).toEqual([1, "1"]);
  expect(w.pull.threads).toMatchObject([
    { path: "run.js", line: P0.line, comments: [{ body: expect.stringContaining(outside.title) }] },
    { path: "run.js", line: P0.line, comments: [{ body: expect.stringContaining(P0.title) }] },
  ]);
  expect(w.summary()).toContain(outside.title);
});

test("a finding that is reworded and moved on each push keeps its one thread", async () => {
  const w = await reviewedWorld({ inputs: LEAN });
  for (const [index, title] of ["Code injection", "Input is executed"].entries()) {
    w.push({ "run.js": "// Formulas.\n".repeat(index + 1) + UNSAFE });
    const reworded = claim("run.js", 3 + index, "return eval(input);", { title });
    const run = await w.run(w.pullEvent(), { script: raising(reworded) });
    expect([run.outputs.findings, w.pull.threads.length]).toEqual(["1", 1]);
  }
});

test.each([
  ["a pattern that would match nothing", 'ignore: "private/{a,b}.js"', "has braces"],
  ["a plausible key", "exclude: private/", "exclude"],
])("%s in the base's settings stops the job before any code is sent", async (_, settings, complaint) => {
  const w = await clonedWorld({ base: { ".github/review-loop.yml": `${settings}\n` }, head: { "private/a.js": SAFE } });
  const run = await w.run(w.pullEvent());
  expect([run.code, run.asked]).toEqual([1, []]);
  expect(run.stdout).toContain(complaint);
});

test("a fix that would touch a workflow is flagged, and the other fix is still pushed", async () => {
  const path = ".github/workflows/ci.yml";
  const w = await clonedWorld({ base: { [path]: "on: push\n" }, head: { [SOURCE]: SHOP } });
  const overreaching: Bug = {
    ...CLUTTER,
    title: "A constant has no name",
    quote: "return price / 3;",
    fix: [edit(SOURCE, "price / 3", "price / 3.0"), edit(path, "push", "pull_request")],
  };
  const inputs = { fix: "push", "test-command": "git --version", lanes: "correctness" };
  const script = scriptFor(w.repo, [overreaching, CLUTTER]);
  const run = await w.run(w.pullEvent(), { script, inputs, permissions: WRITE_ALL });
  expect(reportOf(run).fixes).toMatchObject({ applied: [{ commit: w.pull.headCommit }], flagged: [{}] });
  expect(w.github.state.bare.git("show", "--name-only", "--format=", "feature")).toBe(SOURCE);
});
