import { expect, it } from "vitest";
import { sourceLines } from "../../src/code/legible.js";

it("finds cells by their place in the JSON, not by words in an output", () => {
  const lines = [
    '{"worksheets": [{"cells": [{',
    '"outputs": [{"source": "a", "text": "\\"input\\": {"}],',
    '"in\\u0070ut"',
    ': "one()\\r\\ntwo(\\"\\\\\\")"',
    "}]}]}",
  ];
  const shown = [undefined, undefined, undefined, 'one() ⏎ two("\\")', undefined];
  expect(sourceLines("old.ipynb", lines.join("\r\n"))).toEqual(shown);
});

it("reads a notebook in whose outputs Python wrote NaN", () => {
  const text = '{"cells": [{"outputs": [NaN,-Infinity],\n"source": ["x = NaN"]}]}';
  expect(sourceLines("a.ipynb", text)).toEqual([undefined, "x = NaN"]);
});
