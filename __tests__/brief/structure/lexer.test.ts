import { expect, test } from "vitest";
import { dialectOf } from "../../../src/brief/structure/languages.js";
import { codeOf } from "../../../src/brief/structure/lexer.js";

test.for([
  ["a.js", "a = `\\``;"],
  ["a.go", "a := `\\`"],
])("a backslash before a backtick hides no code in %s", ([path, first]) => {
  expect(codeOf([first, "charge();", "b = `c`;"], dialectOf(path))[1]).toBe("charge();");
});
