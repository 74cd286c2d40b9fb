import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { review } from "../../src/review/review.js";
import { findings, verifyAll } from "../support/messages-script.js";
import { changed, claim, usePipeline, wideFiller } from "../support/pipeline.js";
import { createRepo } from "../support/repo.js";

const { run, within } = usePipeline({ settings: { lanes: "security" } });

const base64 = (seed: string, length: number) =>
  createHash("shake256", { outputLength: (length * 3) / 4 })
    .update(seed)
    .digest("base64");
const raising = (raised) => ({ "lane:": findings(raised), ...verifyAll });
const sent = ({ first }: Awaited<ReturnType<typeof run>>) => first("brief").text;

describe("a pass", () => {
  const APP = { "src/app.js": "start();\n" };

  it.each([
    ["documentation alone", { "docs/guide.md": "Read me.\n" }, "approve", /^No code to review\.$/],
    ["a built file alone", { "a.min.js": "run();\n" }, "comment", /Skipped: a\.min\.js \(generated or built file\)\.$/],
    [
      "code and a built file",
      { ...APP, "a.min.js": "run();\n", "NOTES.md": "a\n" },
      "approve",
      /Skipped: a\.min\.js [^;]+$/,
    ],
    ["a sample alone", { "rows.csv": "1,2,3\n".repeat(20_000) }, "comment", /Skipped: rows\.csv \(large data/],
  ])("on %s says what it skipped, and approves only what it read", async (_, head, decision, reason) => {
    expect(await run(changed({}, head))).toMatchObject({
      verdict: "pass",
      decision,
      reason: expect.stringMatching(reason),
    });
  });

  it("doesn't cover a file that was skipped then and needs a review now", async () => {
    const repo = changed({}, { ...APP, "backend/vendor/views.py": "def pay(): ...\n" });
    const earlier = await within(repo, {}, (request, engine) => {
      const files = request.change.files.map((file) =>
        file.path.includes("vendor") ? { ...file, role: "vendored" as const, skip: "vendored code" } : file,
      );
      return review({ ...request, change: { ...request.change, files } }, engine);
    });
    expect(earlier.receipt.complete).toBe(true);
    const now = await run(repo, { earlier: earlier.receipt });
    expect(now.statuses).toEqual({ "backend/vendor/views.py": "reviewed", "src/app.js": "reused" });
  });

  it("doesn't cover all of a file of which it read a sample", async () => {
    const repo = changed({}, { "src/generated/api.js": wideFiller("api", 850) });
    const { receipt, files } = await run(repo);
    expect(files[0].reason).toContain("sample");
    repo.commit({ "src/app.js": 'import "./generated/api.js";\n' });
    expect((await run(repo, { earlier: receipt })).files).toEqual([
      { path: "src/app.js", status: "reviewed" },
      { path: "src/generated/api.js", status: "reviewed" },
    ]);
  });
});

it("shows where a link and a submodule pointed and point, and a finding can quote that", async () => {
  const repo = createRepo({ "README.md": "# Sample\n" });
  repo.stage("current", "releases/stable", "120000").stage("third_party/core", "1".repeat(40), "160000").commitStaged();
  repo.branch("work");
  repo
    .stage("current", "releases/nightly", "120000")
    .stage("third_party/core", "2".repeat(40), "160000")
    .commitStaged();
  const result = await run(repo, { script: raising(claim("current", 1, "releases/nightly", { suggestion: "a" })) });
  expect(sent(result)).toMatch(/symbolic link[\s\S]*-releases\/stable\n.*\+releases\/nightly/);
  expect(sent(result)).toMatch(/submodule[\s\S]*-Subproject commit 1{40}\n.*\+Subproject commit 2{40}/);
  expect(result.findings).toMatchObject([{ path: "current", line: 1, status: "verified" }]);
  expect(result.findings[0].suggestion).toBeUndefined();
});

describe("a notebook", () => {
  const notebook = (line: string, plot: string, indent = 1) => {
    const outputs = [{ data: { "image/png": base64(plot, 450_000), "text/plain": [`<Figure ${plot}>`] } }];
    const cells = [
      { cell_type: "markdown", metadata: {}, source: ["# Sales"] },
      { cell_type: "code", metadata: {}, outputs, source: ["import os\n", line] },
    ];
    return `${JSON.stringify({ cells, metadata: {}, nbformat: 4 }, null, indent)}\n`;
  };
  const [SAFE, UNSAFE] = ['print("total")', 'os.system("ls " + folder)'];

  it.each([1, 0])("is its source cells, with findings on its real lines (indented by %i)", async (indent) => {
    const head = notebook(UNSAFE, "new", indent);
    const repo = changed({ "sales.ipynb": notebook(SAFE, "old", indent) }, { "sales.ipynb": head });
    const result = await run(repo, { script: raising(claim("sales.ipynb", 2, UNSAFE, { suggestion: SAFE })) });
    expect(sent(result)).toContain(UNSAFE);
    expect(sent(result)).toContain("# %% [code]");
    expect(result.requests.filter(({ text }) => text.length > 60_000 || text.includes("<Figure"))).toEqual([]);
    const line = head.split("\n").findIndex((text) => text.includes("os.system")) + 1;
    expect(result.findings).toMatchObject([{ path: "sales.ipynb", line, status: "verified" }]);
    expect(result.findings[0].suggestion).toBeUndefined();
  });

  it("that was only run again is skipped, and earns no approval", async () => {
    const result = await run(changed({ "a.ipynb": notebook(SAFE, "old") }, { "a.ipynb": notebook(SAFE, "new") }));
    expect(result).toMatchObject({ decision: "comment", asked: [], statuses: { "a.ipynb": "skipped" } });
  });

  it("shows a line that becomes code without being edited, and all of one that doesn't parse", async () => {
    const cell = (first: string, second: string) =>
      `{"cells": [{"cell_type": "code",\n"${first}": [\n"wipe()"\n],\n"${second}": []}]}\n`;
    const head = { "a.ipynb": cell("source", "notes"), "b.ipynb": '{"cells": [\n"unfinished()"\n' };
    const text = sent(await run(changed({ "a.ipynb": cell("notes", "source") }, head)));
    expect(text).toContain("+wipe()");
    expect(text).toContain('+"unfinished()"');
  });
});

it("leaves base64 out and samples data and artwork, so that the source beside them is read", async () => {
  const rows = Array.from({ length: 4000 }, (_, index) => `${index},customer ${index},12.50\n`).join("");
  const repo = changed(
    { "src/logo.js": `export const logo = "data:image/png;base64,${base64("old", 4000)}";\n` },
    {
      "src/logo.js": `export const logo = "data:image/png;base64,${base64("new", 400_000)}";\nshow(logo);\n`,
      "src/font.yml": `font: !!binary |\n${base64("font", 76_000).replace(/.{76}/g, "  $&\n")}size: 12\n`,
      "data/orders.csv": `id,name,total\n${rows}`,
      "art/map.svg": `<svg><path d="${"M1 2 L3 4 ".repeat(8600)}"/></svg>\n`,
      "src/generated/client.js": wideFiller("call", 850),
      "src/pay.js": "charge(card);\n",
    },
  );
  const result = await run(repo, { settings: { "max-cost": 5 } });
  expect(result).toMatchObject({ verdict: "pass", decision: "approve" });
  expect(result.reason).toContain("art/map.svg, data/orders.csv, src/generated/client.js (large data");
  const text = sent(result);
  expect(text.length).toBeLessThan(60_000);
  const shown = ["charge(card);", "show(logo);", "base64,[BASE64:400000:", "[BASE64:76000:", "size: 12"];
  const sampled = ["id,name,total", "3999,customer", "4001 lines added", '<svg><path d="M1 2'];
  expect([...shown, ...sampled].filter((words) => !text.includes(words))).toEqual([]);
});

it("reads the other files before one that is too large for the money, and advises `ignore`", async () => {
  const head = { "src/auth/password-login.js": wideFiller("secret", 2500), "tests/a.test.js": "check();\n" };
  const result = await run(changed({}, head), { settings: { "max-cost": 1 } });
  expect(result.statuses).toEqual({ "src/auth/password-login.js": "unreviewed", "tests/a.test.js": "reviewed" });
  expect(result.reason).toContain("if src/auth/password-login.js needs no review, list it under `ignore`");
});

it("tells reviewers that source in Shift-JIS isn't UTF-8", async () => {
  const source = Buffer.concat([Buffer.from('puts("'), Buffer.from("955c8ea6", "hex"), Buffer.from('");\n')]);
  expect(sent(await run(changed({}, { "menu.c": source })))).toContain("menu.c (added, not UTF-8");
});
