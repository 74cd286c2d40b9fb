import { expect, test } from "vitest";
import { assetsDir } from "../../src/adapters/assets.js";
import { createParser } from "../../src/adapters/parser/parser.js";
import { changedSignature } from "../../src/fix/signatures.js";

const parser = createParser(assetsDir);

/** `«old|new»` marks the edit. */
const changed = (path: string, marked: string) =>
  changedSignature(parser, {
    path,
    before: marked.replace(/«([^|]*)\|[^»]*»/g, "$1"),
    after: marked.replace(/«[^|]*\|([^»]*)»/g, "$1"),
  });

test.each([
  ["a.js", "export function add(a«|, b») {\n  return a;\n}", "add"],
  ["a.js", "export function wait(ms = «1|2») {}", "wait"],
  ["a.js", "export «|async »function load() {}", "load"],
  ["a.js", "«export |»function load() {}", "load"],
  ["a.js", "export const twice = (n«|, m») => n * 2;", "twice"],
  ["a.js", "function add(a«|, b») {}\nmodule.exports = { add };", "add"],
  ["a.js", "function add(a«|, b») {}\nexports.add = add;", "add"],
  ["a.js", "exports.add = function (a«|, b») {};", "add"],
  ["a.js", "module.exports = function (a«|, b») {};", "exports"],
  ["a.js", "module.exports = {\n  add(a«|, b») {},\n};", "exports.add"],
  ["a.js", "function add(a«|, b») {}\nexport { add as plus };", "add"],
  ["a.js", 'export { a«, b|» } from "./x.js";', "b"],
  ["a.js", '«export * from "./x.js";|»', "./x.js"],
  ["a.js", "export default function (a«|, b») {}", "default"],
  ["a.ts", "export function get(): { id: «number|string» } {\n  return x;\n}", "get"],
  ["a.ts", "export function get<T extends { id: 1 }>(a: «T|T[]») {}", "get"],
  ["a.ts", "export interface User {\n  id: number;«|\n  name: string;»\n}", "User"],
  ["a.ts", "export class Cart {\n  add(item: «Item|string») {}\n}", "Cart.add"],
  ["a.py", "def load(path«|, mode»):\n    pass", "load"],
  ["a.py", "def load(path) -> «list|dict»:\n    pass", "load"],
  ["a.py", "class Cart:\n    def __init__(self«|, tax»):\n        pass", "Cart.__init__"],
  ["a.go", "package a\nfunc Load(p string) «error|bool» {\n}", "Load"],
  ["a.go", "package a\nfunc Load(p interface{}) (interface{}, «error|bool») {\n}", "Load"],
  ["a.go", "package a\nfunc (c *Cart) Add(n «int|uint») {\n}", "Cart.Add"],
  ["a.go", "package a\nfunc Load() «map[string]struct{}|map[string]struct{ a int }» {\n}", "Load"],
  ["a.rs", "pub fn load(p: «&str|String») {}", "load"],
  ["A.java", "public class A {\n  public «int|long» size() { return 0; }\n}", "A.size"],
  ["a.rb", "def load(path«|, mode»)\n  1\nend", "load"],
  ["a.kt", "fun load(path: «String|Path») = read(path)", "load"],
])("%s: %s", async (path, marked, name) => {
  expect(await changed(path, marked)).toBe(name);
});

test.each([
  ["a.js", "export function add(a, b) { return a «-|+» b; }"],
  ["a.js", "export const add = (a, b) => a «-|+» b;"],
  ["a.js", "export const add = a => a «-|+» 1;"],
  ["a.js", "exports.add = (a, b) => a «-|+» b;"],
  ["a.js", "module.exports = { add: (a, b) => a «-|+» b };"],
  ["a.js", "module.exports = {\n  add(a, b) {\n    return «a|b»;\n  },\n};"],
  ["a.js", "module.exports = function (a) {\n  return { «a|b» };\n};"],
  ["a.js", "export const PATTERN = /«a|b»/;"],
  ["a.js", "export const RATES = {\n  low: «LOW|HIGH»,\n};"],
  ["a.js", "export function add(«a, b|\n  a, // First.\n  b,\n») {}"],
  ["a.js", "function helper(a«|, b») {}\nexport function add() {}"],
  ["a.js", "export function add() {}«|\nexport function more() {}»"],
  ["a.js", "class Inner {\n  run(a«|, b») {}\n}"],
  ["a.ts", "export class Cart {\n  private sum(a«|, b») {}\n  #own(«|b») {}\n}"],
  ["a.ts", "export interface User {\n  /** «Old|New». */\n  id: number;\n}"],
  ["a.py", "def _load(path«|, mode»):\n    pass"],
  ["a.py", "def add(a: int, b='):') -> int: return a «-|+» b"],
  ["a.go", "package a\nfunc load(p «string|int») {}\nfunc Add() int { return «1|2» }"],
  ["a.go", "package a\ntype Cart struct {\n\tItems int\n«|\tmu sync.Mutex\n»}"],
  ["a.rs", "fn load(p: «&str|String») {}"],
  ["a.rs", "pub struct A;\nimpl A {\n    fn own(«|n: u8») {}\n    pub fn get<'a>(&'a self) -> u8 { «1|2» }\n}"],
  ["A.java", "public class A {\n  private «int|long» size() { return 0; }\n}"],
  ["a.kt", "fun load(path: String) = «read|open»(path)"],
  ["a.md", "Call load(path«|, mode») first."],
  ["a.yml", "retries: «many|few»"],
])("%s keeps its surface: %s", async (path, marked) => {
  expect(await changed(path, marked)).toBeUndefined();
});
