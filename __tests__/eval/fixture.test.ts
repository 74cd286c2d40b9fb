import { expect, test } from "vitest";
import { readFixture } from "../../src/eval/fixture.js";

const FIXTURE =
  "# note\n=== a.js\n same\n\n-old\n+new\nafirst\nbsecond\n=== lib\\new.js\n+added\n\n=== gone.js\n-removed\n";

test("the first column says which sides have a line, and so which have a file", () => {
  const { base, head } = readFixture(FIXTURE.replaceAll("\n", "\r\n"), "f.txt", "b");
  expect(Object.fromEntries(base)).toEqual({ "a.js": "same\n\nold\n", "gone.js": "removed\n" });
  expect(Object.fromEntries(head)).toEqual({ "a.js": "same\n\nnew\nsecond\n", "lib/new.js": "added\n" });
});

test.each([
  [FIXTURE, "c", "f.txt:1: no line is marked c; set the case's variant to one of: a, b"],
  [FIXTURE, undefined, "f.txt:1: this fixture has variants"],
  ["code\n=== a.js\n", undefined, "f.txt:1: this line is in no file"],
  ["=== a.js\n}\n", undefined, "f.txt:2: the first column must be"],
  ["=== a.js\n=== a.js\n", undefined, "f.txt:2: a.js is already above"],
])("a mistake gets its line and fix: %#", (text, variant, message) => {
  expect(() => readFixture(text, "f.txt", variant)).toThrow(message);
});
