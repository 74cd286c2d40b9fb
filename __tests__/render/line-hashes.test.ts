import { expect, test } from "vitest";
import { lineHashes } from "../../src/render/line-hashes.js";

// The values that GitHub's own uploader gives.
const ABCD = ["271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"];

test("an empty file", () => expect(lineHashes("")).toEqual(["c129715d7a2bc9a3:1"]));

test.each(["a\nb\nc\nd", "a\r\nb\r\nc\r\nd", "a\rb\rc\rd", " a\t\n  b\nc \n\td"])("%j", (text) =>
  expect(lineHashes(text)).toEqual(ABCD),
);

test("equal stretches are numbered", () => {
  const [first = "", second] = lineHashes("same\n".repeat(50));
  expect(second).toBe(first.replace(/:1$/, ":2"));
});
