import { expect, test } from "vitest";
import { readCases } from "../../src/eval/cases.js";

const DEFECT =
  '{"path": "src/net/tls.ts", "line_start": 4, "line_end": 6, "severity": "high", "description": "Wrong.", "needs_context_from": ["src/retry.ts"], "context_outside_diff": true}';
const CLEAN = `{"id": "one", "repo": "team/app", "base": "0123", "head": "4e56", "defects": [${DEFECT}]}`;
const read = (text: string) => readCases(text, "cases.jsonl");

test("reads a case", () => {
  expect(read(CLEAN)).toEqual([
    {
      id: "one",
      source: { repo: "team/app", base: "0123", head: "4e56" },
      defects: [
        {
          path: "src/net/tls.ts",
          line: 4,
          endLine: 6,
          alsoAt: [],
          severity: "high",
          description: "Wrong.",
          needs: ["src/retry.ts"],
          outsideDiff: true,
        },
      ],
    },
  ]);
});

test.each([
  ["a BOM and CRLF", `\uFEFF${CLEAN}\r\n\r\n`],
  ["blank and comment lines", `# labels\n\n  // more\n${CLEAN}\n   \n`],
  ["a Markdown fence", `\`\`\`jsonl\n${CLEAN}\n\`\`\`\n`],
  ["an array with one case a line", `[\n${CLEAN},\n]`],
  ["other key styles", CLEAN.replace("line_start", "lineStart").replace("line_end", "Line-End").replace('"id"', "ID")],
  ["a priority", CLEAN.replace('"high"', '"p1"')],
  ["another severity word", CLEAN.replace('"high"', '" Major"')],
  ["a string for a list", CLEAN.replace('["src/retry.ts"]', '"src/retry.ts"')],
  ["one defect for a list", CLEAN.replace(`[${DEFECT}]`, DEFECT)],
  ["quoted numbers and truth", CLEAN.replace(": 4,", ': "4",').replace("true", '"yes"')],
  ["unquoted commits that look like numbers", CLEAN.replace('"0123"', "0123").replace('"4e56"', "4e56")],
  ["escaped backslashes", CLEAN.replaceAll("/", "\\\\")],
  ["bare backslashes that look like escapes", CLEAN.replaceAll("/", "\\")],
  ["escaped slashes and letters", CLEAN.replaceAll("/", "\\/").replace("tls", "\\u0074ls")],
  ["a leading dot", CLEAN.replaceAll('"src', '"./src')],
  ["single quotes", CLEAN.replaceAll('"', "'")],
  ["nulls and notes", CLEAN.replace("{", '{"title": null, "head_date": "2020", "missing_blobs_at_head": ["a"], ')],
])("%s read like the clean file", (_, text) => {
  expect(read(text)).toEqual(read(CLEAN));
});

test("a defect may recur in its file or in another", () => {
  const also = '"also_at": [[10, 12], 20, "30-31", {"path": "b.ts", "line_start": 2}], "severity"';
  expect(read(CLEAN.replace('"severity"', also))[0]?.defects[0]?.alsoAt).toEqual([
    { path: "src/net/tls.ts", line: 10, endLine: 12 },
    { path: "src/net/tls.ts", line: 20, endLine: 20 },
    { path: "src/net/tls.ts", line: 30, endLine: 31 },
    { path: "b.ts", line: 2, endLine: 2 },
  ]);
});

test.each([
  [CLEAN.replace('"defects"', '"defect"'), 'unknown key "defect"; did you mean "defects"?'],
  [CLEAN.replace(`, "defects": [${DEFECT}]`, ""), "write [] for a clean change"],
  [CLEAN.replace("needs_context_from", "needs_context"), 'did you mean "needs_context_from"?'],
  [CLEAN.replace("line_end", "line_edn"), 'did you mean "line_end"?'],
  [CLEAN.replace('"high"', '"awful"'), 'severity: must be critical, high, medium or low, not "awful"'],
  [CLEAN.replace(": 4,", ": 9,"), "lines 9 to 6 run backwards; swap them"],
  [CLEAN.replace(": 4,", ": 0,"), "line_start: must be a whole number"],
  [CLEAN.replace('"head": "4e56", ', ""), "head: missing"],
  [CLEAN.replace("{", '{"fixture": "a.txt", '), "keep one or the other"],
  [CLEAN.replace("{", '{"Head": "abc", '), 'duplicate key "head"'],
  [CLEAN.replace('"one",', '"one"'), "not valid JSON"],
  [CLEAN.slice(0, 60), "not a whole case"],
  [JSON.stringify(JSON.parse(CLEAN), null, 2), "jq -c"],
  [CLEAN.replace("one", "zero"), 'line 1 is "zero" too'],
])("a mistake gets its file, line, cause and fix: %#", (text, message) => {
  const file = `${CLEAN.replace("one", "zero")}\n# next\n${text}`;
  expect(() => read(file)).toThrow(/^cases\.jsonl:3: /);
  expect(() => read(file)).toThrow(message);
});

test("a file with no case is an error, not a perfect score", () => {
  expect(() => read("# nothing yet\n")).toThrow("no cases");
});
