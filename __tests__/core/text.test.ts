import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { decodeText, splitLines } from "../../src/core/text.js";

it.each([
  ["UTF-8 with a mark", Buffer.from("\uFEFFmenü"), "menü"],
  ["UTF-16 with a mark", Buffer.from("\uFEFFa = 日本", "utf16le"), "a = 日本"],
  ["big-endian UTF-16 without one", Buffer.from("a = 1;", "utf16le").swap16(), "a = 1;"],
  ["one Latin-1 line among UTF-8", Buffer.concat([Buffer.from("é\n"), Buffer.from("è\n", "latin1")]), "é\nè\n"],
  ["a stray NUL", Buffer.from('a = "\0";'), 'a = "\0";'],
  ["a script behind a false mark", Buffer.from("\xff\xfe\nrun now\n\n", "latin1"), "ÿþ\nrun now\n\n"],
  ["nothing", Buffer.of(), ""],
])("decodes %s", (_, bytes, text) => {
  expect(decodeText(bytes)).toBe(text);
});

it("takes noise and zeros for binary", () => {
  const noise = Buffer.concat(Array.from({ length: 20 }, (_, n) => createHash("sha256").update(`${n}`).digest()));
  expect([decodeText(noise), decodeText(Buffer.alloc(64))]).toEqual([undefined, undefined]);
});

it("numbers lines as git does", () => {
  expect(splitLines("a\r\nb\rc\u2028d\n\n")).toEqual(["a", "b\rc\u2028d", ""]);
  expect([splitLines(""), splitLines("a")]).toEqual([[], ["a"]]);
});
