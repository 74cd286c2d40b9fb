import { expect, test } from "vitest";
import { fitIndentation } from "../../src/code/indentation.js";

const PYTHON = ["def total(rows):", "    for row in rows:", "        add(row)", "        return sum", "    done()"];
const GO = ["func f() {", "\tif ok {", "\t\tsend()", "\t}", "}"];
const YAML = ["jobs:", "  test:", "    runs-on: linux", "    steps: []"];

test.each([
  ["a sound one is untouched", PYTHON, 3, 3, "        put(row)\n", "        put(row)\n"],
  ["a bare line", PYTHON, 3, 3, "put(row)", "        put(row)"],
  ["a bare block", PYTHON, 3, 3, "if row:\n    put(row)", "        if row:\n            put(row)"],
  ["a bare block at one level", PYTHON, 5, 5, "if ok:\n    done()", "    if ok:\n        done()"],
  ["a trimmed first line", PYTHON, 3, 3, "check(row)\n        add(row)", "        check(row)\n        add(row)"],
  [
    "a trimmed head of a block",
    PYTHON,
    2,
    3,
    "for row in all:\n        add(row)",
    "    for row in all:\n        add(row)",
  ],
  ["the indentation is the fix", PYTHON, 4, 4, "    return sum", "    return sum"],
  ["spaces for tabs", GO, 3, 3, "        if x {\n            send()\n        }", "\t\tif x {\n\t\t\tsend()\n\t\t}"],
  ["a bare block in spaces", GO, 3, 3, "if x {\n  send()\n}", "\t\tif x {\n\t\t\tsend()\n\t\t}"],
  ["another depth, with other words", PYTHON, 3, 3, "      put(row)", undefined],
  ["a depth that the file lacks", PYTHON, 4, 4, "  return sum", undefined],
  ["tabs among spaces", PYTHON, 3, 3, "        if row:\n\t\t\tput(row)", undefined],
  ["a bare range that ends a block", GO, 3, 4, "post()\n}", undefined],
  ["a string that shifting would alter", PYTHON, 3, 3, 'put("""\nrow\n""")', undefined],
  ["a block that may be bare or trimmed", PYTHON, 5, 5, "if ok:\n        finish()", undefined],
  ["a later line too shallow for what follows", PYTHON, 3, 3, "        check(row)\nput(row)", undefined],
  ["a later line too deep", PYTHON, 3, 3, "        check(row)\n            put(row)", undefined],
  ["a later line between two depths", PYTHON, 4, 4, "        check(row)\n      put(row)", undefined],
  ["a block with no body", PYTHON, 4, 4, "        if row:\n    put(row)", undefined],
  ["a block left open at the end", PYTHON, 5, 5, "    if ok:", undefined],
  ["a key under a value", YAML, 3, 3, "    runs-on: arm\n      timeout: 5", undefined],
  ["a key beside its sibling", YAML, 3, 3, "runs-on: arm\ntimeout: 5", "    runs-on: arm\n    timeout: 5"],
])("%s", (_, file, line, endLine, given, fitted) => {
  const path = { [PYTHON[0]]: "a.py", [GO[0]]: "a.go", [YAML[0]]: "a.yml" }[file[0]];
  expect(fitIndentation(given, file, { path, line, endLine })).toBe(fitted);
});

test.each([
  "        put(\n  row,\n        )",
  "        put = row + \\\n  1",
  "        if row:  # why\n            put(row)\n        else: skip()",
  '        put("""\nrow:\n""")',
  '        query = """\n        row\n        """.strip()',
  "        put({1:\n 2})",
  "        put(row)\n    else:",
])("Python that may stand anywhere is kept: %j", (given) => {
  expect(fitIndentation(given, PYTHON, { path: "a.py", line: 3, endLine: 3 })).toBe(given);
});

test("a file that was broken already still gets its suggestion", () => {
  const file = ["{{- if .on }}", ...YAML, "{{- end }}"];
  expect(fitIndentation("    runs-on: arm", file, { path: "a.yml", line: 4, endLine: 4 })).toBe("    runs-on: arm");
});
