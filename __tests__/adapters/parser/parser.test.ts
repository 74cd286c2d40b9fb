import { expect, test } from "vitest";
import { assetsDir } from "../../../src/adapters/assets.js";
import { createParser } from "../../../src/adapters/parser/parser.js";
import { tempFolder } from "../../support/repo.js";

const parser = createParser(assetsDir);

async function outline(language: string, text: string) {
  const definitions = await parser.definitions(language, text);
  return definitions?.map(
    ({ kind, owner, name, line, bodyLine, endLine }) =>
      `${kind} ${owner ? `${owner}.` : ""}${name} ${line},${bodyLine},${endLine}`,
  );
}

test.each([
  [
    "typescript",
    "export interface Store {\n  get(id: string): Row;\n}\nexport const load = async (\n  id: string,\n) => {\n  const local = 1;\n};\n",
    ["type Store 1,1,3", "function Store.get 2,2,2", "function load 4,6,8"],
  ],
  ["tsx", "const Title = () => {\n  return <h1>it's</h1>;\n};\n", ["function Title 1,1,3"]],
  [
    "javascript",
    "class Pool {\n  #size = 1;\n  take() {}\n}\nexports.drain = function () {};\n",
    ["type Pool 1,1,4", "value Pool.size 2,2,2", "function Pool.take 3,3,3", "function drain 5,5,5"],
  ],
  [
    "python",
    "LIMIT = 1\nclass Größe:\n    @cached\n    def area(self):\n        # why\n        local = 1\n",
    ["value LIMIT 1,1,1", "type Größe 2,2,6", "function Größe.area 4,4,6"],
  ],
  [
    "go",
    "package p\ntype Pool[T any] struct {\n\tsize int\n}\nfunc (p *Pool[T]) Take() {\n}\n",
    ["type Pool 2,2,4", "value Pool.size 3,3,3", "function Pool.Take 5,5,6"],
  ],
  [
    "java",
    "class Pool {\n  int size;\n  @Override\n  void take() {\n  }\n}\n",
    ["type Pool 1,1,6", "value Pool.size 2,2,2", "function Pool.take 3,4,5"],
  ],
  [
    "rust",
    "mod inner {\n  impl<T> Sink for Pool<T> {\n    fn put(&self) {\n    }\n  }\n}\n",
    ["type Pool 2,2,5", "function Pool.put 3,3,4"],
  ],
])("outlines %s", async (language, text, expected) => {
  expect(await outline(language, text)).toEqual(expected);
});

test("forgives a little broken syntax, but not a file of it", async () => {
  const sound = "function kept(first, second) {\n  return first + second;\n}\n";

  expect(await outline("javascript", `${sound})))\n`)).toEqual(["function kept 1,1,3"]);
  expect(await outline("javascript", `${sound}${"))) ??? (((\n".repeat(30)}`)).toBeUndefined();
});

test("answers undefined for a language without a grammar, or whose grammar is missing", async () => {
  expect(await outline("ruby", "def a; end\n")).toBeUndefined();
  expect(await createParser(tempFolder()).definitions("go", "package p\n")).toBeUndefined();
});
