import { describe, expect, it } from "vitest";
import { UserError } from "../../../src/core/errors.js";
import type { Search } from "../../../src/core/repo.js";
import { createRepo, type Files, open } from "../../support/repo.js";

describe("objects", () => {
  it("answers many requests at once, each with its own content", async () => {
    const contents = ["", "a\n", "b".repeat(300_000), "no newline", "1 blob 2\n"];
    const source = createRepo(Object.fromEntries(contents.map((content, index) => [index, content])));
    const { repo } = await open(source);
    const ids = [...(await repo.tree(source.head())).values()].map(({ blob }) => blob);
    const others = ["0".repeat(40), source.head(), `${ids[0]}\n${ids[1]}`];
    const blobs = await Promise.all([...others, ...ids].map((id) => repo.blob(id)));
    expect(blobs.map((blob) => blob?.toString())).toEqual([undefined, undefined, undefined, ...contents]);
    expect(await repo.peek(ids[2])).toEqual({ size: 300_000, start: Buffer.from("b".repeat(8000)) });
  });

  it("gives a link's text, not what it points at", async () => {
    const source = createRepo({ private: "secret\n" }).stage("link", "private", "120000");
    const { repo } = await open(source);
    const tree = await repo.tree(source.commitStaged());
    expect(String(await repo.blob(tree.get("link").blob))).toBe("private");
  });
});

describe("search", () => {
  async function searcher(files: Files) {
    const source = createRepo(files);
    const { repo } = await open(source);
    const head = source.head();
    return async (patterns: string[], options: Partial<Search> = {}) => {
      const matches = await repo.search(head, { patterns, syntax: "fixed", limit: 50, ...options });
      return matches.map(({ path, line, text }) => `${path}:${line}:${text}`);
    };
  }

  it("matches fixed strings, words and expressions", async () => {
    const find = await searcher({ a: "pay(x)\r\npayment\nPAY\na.b|c\naxb\n-e\n" });
    expect(await find(["pay("])).toEqual(["a:1:pay(x)"]);
    expect(await find(["a.b|c", "(x)", "-e"])).toEqual(["a:1:pay(x)", "a:4:a.b|c", "a:6:-e"]);
    expect(await find(["pay", "ax"], { syntax: "word", ignoreCase: true })).toEqual(["a:1:pay(x)", "a:3:PAY"]);
    expect(await find(["^a.b$", "me+nt"], { syntax: "regex" })).toEqual(["a:2:payment", "a:5:axb"]);
    expect(await find([""])).toEqual([]);
  });

  it("takes paths literally, and keeps to its limits", async () => {
    const find = await searcher({ "[id].ts": "x\nx\nx\n", "i.ts": "x\nx\nx\n", "lü b/a": "x\n" });
    expect(await find(["x"], { paths: ["[id].ts"], maxPerFile: 1 })).toEqual(["[id].ts:1:x"]);
    expect(await find(["x"], { paths: ["lü b"] })).toEqual(["lü b/a:1:x"]);
    expect(await find(["x"], { maxPerFile: 2, limit: 3 })).toEqual(["[id].ts:1:x", "[id].ts:2:x", "i.ts:1:x"]);
  });

  it("sees through -diff and one NUL, but not into binaries, and cuts long lines", async () => {
    const find = await searcher({
      ".gitattributes": "*.js -diff\n",
      "a.js": "needle\n",
      "b.js": "the needle is \0 here\n",
      "c.bin": `${"\0".repeat(99)}needle`,
      "d.js": `needle!${"é".repeat(500_000)}\nneedle\n`,
    });
    expect(await find(["needle"])).toEqual([
      "a.js:1:needle",
      "b.js:1:the needle is \0 here",
      `d.js:1:needle!${"é".repeat(996)}`,
      "d.js:2:needle",
    ]);
  });

  it("spends none of its limit on binaries", async () => {
    const find = await searcher({ "a.bin": "\0\0\0needle\0\0\0\n".repeat(9), "z.js": "needle\nneedle\nneedle\n" });
    expect(await find(["needle"], { limit: 2 })).toEqual(["z.js:1:needle", "z.js:2:needle"]);
  });

  it("refuses a bad pattern or path", async () => {
    const find = await searcher({ a: "x\n" });
    await expect(find(["("], { syntax: "regex" })).rejects.toThrow(UserError);
    await expect(find(["a\nb"])).rejects.toThrow("one line at a time");
    await expect(find(["x"], { paths: ["../a"] })).rejects.toThrow(UserError);
  });
});

describe("history", () => {
  function threeCommits() {
    const source = createRepo({ a: "one\n" });
    const first = source.head();
    source.commit({ b: "other\n" }, "Add b\n\nWith a body.");
    return { source, first, head: source.commit({ a: "one\ntwo\n" }, "Extend a") };
  }
  const messages = (commits) => commits.map(({ message }) => message);
  const origins = (lines) => lines.map(({ line, commit }) => `${line} ${commit.message}`);

  it("lists commits and blames lines", async () => {
    const { source, first, head } = threeCommits();
    const { repo } = await open(source);
    expect(messages(await repo.log(head, { since: first, limit: 9 }))).toEqual(["Extend a", "Add b\n\nWith a body."]);
    expect(messages(await repo.log(head, { path: "a", limit: 9 }))).toEqual(["Extend a", "Start"]);
    expect(await repo.log(head, { limit: 1 })).toMatchObject([
      { id: head, date: expect.stringMatching(/^2023-11-14T/) },
    ]);
    expect(origins(await repo.blame(head, "a", 1, 2))).toEqual(["1 Start", "2 Extend a"]);
    expect(await repo.blame(head, "absent", 1, 2)).toEqual([]);
  });

  it("credits nothing to the edge of a shallow clone, nor to a snapshot", async () => {
    const checkout = await open(threeCommits().source.shallowClone(2).write({ a: "one\ntwo\nthree\n" }));
    const head = await checkout.snapshot("work-tree");
    expect(origins(await checkout.repo.blame(head, "a", 1, 3))).toEqual(["2 Extend a"]);
    expect(messages(await checkout.repo.log(head, { path: "a", limit: 9 }))).toEqual(["Extend a"]);
  });
});
