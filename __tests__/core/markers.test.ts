import { expect, test } from "vitest";
import { isMarked, type Marker, readMarker, readReceipt, withMarker, withReceipt } from "../../src/core/markers.js";
import { toHtml } from "../support/markdown.js";

const summary = withMarker({ kind: "summary" }, "Text");

test.each<Marker>([
  { kind: "summary" },
  { kind: "summary", name: "api --> & ü\nweb" },
  { kind: "finding", name: "api", id: "3f9a1c07" },
  { kind: "review", head: "abc", decision: "request-changes" },
  { kind: "answer", id: "12" },
])("a marker is one hidden line and reads back: %j", (marker) => {
  const body = withMarker(marker, "Text");
  expect(readMarker(body)).toEqual(marker);
  expect(toHtml(body)).toMatch(/^<!-- [^>\n]+ -->\n<p>Text<\/p>$/);
});

test("a quoted marker or receipt counts for nothing", () => {
  expect(readMarker(`> ${summary}`)).toBeUndefined();
  expect(isMarked(`See:\n${summary}`)).toBe(false);
  expect(readReceipt(`${withReceipt(summary, "abc")}\nMore`)).toBeUndefined();
});

test("a marker of an unknown kind, or without its fields, is ours but unread", () => {
  for (const body of ["<!-- review-loop:future -->\nText", "<!-- review-loop:finding -->\nText"]) {
    expect([isMarked(body), readMarker(body)]).toEqual([true, undefined]);
  }
});

test("a new receipt replaces the old one, and survives CRLF", () => {
  const body = withReceipt(withReceipt(summary, "old"), "new-_1");
  expect(body).toBe(withReceipt(summary, "new-_1"));
  expect(readReceipt(`${body}\n`.replaceAll("\n", "\r\n"))).toBe("new-_1");
});

test("only a summary has a receipt", () => {
  expect(readReceipt(withReceipt(withMarker({ kind: "finding", id: "1" }, "Text"), "abc"))).toBeUndefined();
});
