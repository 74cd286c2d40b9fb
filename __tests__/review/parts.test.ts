import { describe, expect, it } from "vitest";
import { totalUsage } from "../../src/core/caller.js";
import { splitChange } from "../../src/review/parts/split.js";
import { findings, httpError, submit, verifyAll } from "../support/messages-script.js";
import { changed, claim, filler, usePipeline, wideFiller } from "../support/pipeline.js";

const { run } = usePipeline();
const settings = { lanes: "correctness", "max-cost": 100 };
const TOO_LONG = httpError(400, { message: "prompt is too long: 300000 tokens > 200000 maximum" });
const shownIn = ({ text }) => [...text.matchAll(/^=== (\S+)/gm)].map((match) => match[1]);
const large = () =>
  changed(
    {},
    {
      "src/colours.txt.js": wideFiller("colour", 265),
      "test/colours.test.js": wideFiller("checkColour", 70),
      "src/session/auth.js": `${wideFiller("step", 315)}checkPassword(user);\n`,
    },
  );

describe("a large change", () => {
  it("is read in parts of related files, riskiest first, with an adversary across them", async () => {
    const script = {
      brief: ({ part }) => submit({ intent: `Intent of part ${part}.` }),
      "lane:": ({ part }) =>
        part === 1 ? findings(claim("src/session/auth.js", 316, "checkPassword(user);")) : findings(),
      ...verifyAll,
    };
    const result = await run(large(), { settings, script });
    const briefs = result.requests.filter(({ step }) => step === "brief").sort((a, b) => a.part - b.part);
    expect(briefs.map(shownIn)).toEqual([["src/session/auth.js"], ["test/colours.test.js", "src/colours.txt.js"]]);
    const across = result.requests.filter(({ step, part }) => step === "adversary" && part === undefined);
    expect(across).toHaveLength(1);
    for (const text of ["Intent of part 1.", "Intent of part 2.", "Unsafe checkPassword"])
      expect(across[0].question).toContain(text);
    expect(new Set(Object.values(result.statuses))).toEqual(new Set(["reviewed"]));
  });

  it("has a huge file read by hunks, every line once", async () => {
    const result = await run(changed({}, { "big.js": wideFiller("entry", 1700) }), { settings });
    const lanes = result.requests.filter(({ step }) => step === "lane:correctness");
    const lines = lanes.flatMap(({ text }) => text.match(/^\d+\+export const entry\d+/gm));
    expect(lanes.length).toBeGreaterThan(1);
    expect([lines.length, new Set(lines).size]).toEqual([1700, 1700]);
    for (const { text } of lanes) {
      const [, line, index] = /^(\d+)\+export const entry(\d+)/m.exec(text);
      expect(Number(line)).toBe(Number(index) + 1);
    }
    expect(result.verdict).toBe("pass");
  });

  it("resumes with the look across the parts when only that failed", async () => {
    const repo = large();
    const first = await run(repo, {
      settings,
      script: { adversary: ({ part }) => (part ? findings() : httpError(400)) },
    });
    expect(first.verdict).toBe("incomplete");
    expect((await run(repo, { settings, earlier: first.receipt, keyless: true })).verdict).toBe("incomplete");
    expect(await run(repo, { settings, earlier: first.receipt })).toMatchObject({
      verdict: "pass",
      asked: ["adversary"],
    });
  });

  it("names what is unread when the money runs out, and a max-cost that does", async () => {
    const repo = large();
    const dear = { ...findings(), usage: { output_tokens: 20_000 } };
    const script = { "lane:": dear, adversary: dear };
    const short = await run(repo, { settings: { ...settings, "max-cost": 1.7 }, script });
    expect(short.verdict).toBe("incomplete");
    expect(totalUsage(short.spent).costUsd).toBeLessThanOrEqual(1.7);
    expect(short.statuses).toMatchObject({ "src/session/auth.js": "reviewed", "src/colours.txt.js": "unreviewed" });
    expect(short.reason).toContain("src/colours.txt.js");

    const enough = Number(/max-cost: (\d+)/.exec(short.reason)[1]);
    expect((await run(repo, { settings: { ...settings, "max-cost": enough }, script })).verdict).toBe("pass");
  });
});

describe("a part that proves too large", () => {
  const three = () => changed({}, { "a.js": filler("a", 5), "b.js": filler("b", 5), "c.js": filler("c", 5) });
  const overflowing = (isTooLong) => ({
    brief: (request) => (isTooLong(request) ? TOO_LONG : submit({ intent: "Add." })),
    "lane:": (request) => (isTooLong(request) ? TOO_LONG : findings()),
  });

  it("is halved until it fits after an overflow", async () => {
    const result = await run(three(), { settings, script: overflowing((request) => shownIn(request).length > 1) });
    const read = result.requests
      .filter(({ step, status }) => step === "lane:correctness" && status === 200)
      .map(shownIn);
    expect(read.sort()).toEqual([["a.js"], ["b.js"], ["c.js"]]);
    expect(result).toMatchObject({ verdict: "pass", gaps: [] });
  });

  it("repeats only the lane whose answer was cut off", async () => {
    const cut = (request) => (shownIn(request).length === 3 ? { ...findings(), stop: "max_tokens" } : findings());
    const result = await run(three(), {
      settings: { lanes: "correctness,security" },
      script: { "lane:security": cut },
    });
    expect(result.verdict).toBe("pass");
    expect(result.asked.filter((step) => step !== "adversary")).toEqual([
      "brief",
      "lane:correctness",
      ...Array(3).fill("lane:security"),
    ]);
  });

  it("leaves a file unreviewed when one of its pieces never fits", async () => {
    const result = await run(changed({}, { "a.js": filler("a", 100), "b.js": filler("b", 5) }), {
      settings,
      script: overflowing(({ text }) => text.includes("+export const a0 ")),
    });
    expect(result).toMatchObject({ verdict: "incomplete", statuses: { "a.js": "unreviewed", "b.js": "reviewed" } });
    expect(result.receipt.files.map(({ path }) => path)).toEqual(["b.js"]);
  });
});

it.each([
  [1_000, 10],
  [1_500, 12],
  [3_200, 20],
])("%i KB of diff makes %i parts, which grow only when there would be many", (kilobytes, parts) => {
  const hunks = [{ lines: [{ kind: "added", text: "x".repeat(950) }] }];
  const files = Array.from({ length: kilobytes }, (_, index) => ({
    path: `f${1000 + index}.js`,
    role: "source",
    hunks,
  }));
  expect(splitChange(files as never, new Map()).length - parts).toBeOneOf([0, 1]);
});
