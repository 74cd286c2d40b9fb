import { describe, expect, test } from "vitest";
import { edited, excerptsOf, open, related, relatedCodeOf, type Sample } from "./sample.js";

/** A change that calls `count` functions, each in a file of its own. */
function fanOut(count: number, padding = ""): Sample {
  const ids = Array.from({ length: count }, (_, id) => id);
  const body = "  total += weigh(total, 'größe') * 1000000 + 1000000 + 1000000 + 1000000;\n".repeat(20);
  const imports = ids.map((id) => `import { stage${id} } from "./stage${id}.js";\n`).join("");
  const calls = ids.map((id) => `stage${id}();\n`).join("");
  return {
    ...Object.fromEntries(ids.map((id) => [`stage${id}.js`, `export function stage${id}(total) {\n${body}}\n`])),
    "main.js": [imports, imports + calls.repeat(3) + padding],
  };
}

describe("the budget", () => {
  test("is never exceeded, framing and wide characters included", async () => {
    const { request, context } = await open(fanOut(30));
    const sizes = [];
    for (const maxBytes of [0, 160, 600, 2800, 8000, undefined]) {
      const size = Buffer.byteLength((await related({ ...request, maxBytes }, context)).text);
      expect(size).toBeLessThanOrEqual(maxBytes ?? 32_000);
      sizes.push(size);
    }

    expect(sizes).toEqual(sizes.toSorted((a, b) => a - b));
    expect(sizes.at(-1)).toBeGreaterThan(16_000);
  });

  test("grows with a large diff", async () => {
    const [small, large] = await Promise.all([
      relatedCodeOf(fanOut(24)),
      relatedCodeOf(fanOut(24, `// ${"x".repeat(90)}\n`.repeat(2500))),
    ]);

    expect(large.text.length).toBeGreaterThan(small.text.length * 1.1);
  });

  test("goes first to the caller of a changed signature", async () => {
    const { request, context } = await open({
      "pay.js": edited("export function pay(sum) {\n  return sum;\n}\n", "(sum)", "(sum, tax)"),
      "pay.test.js": 'import { pay } from "./pay.js";\npay(1);\n',
      "examples/demo.js": 'import { pay } from "../pay.js";\npay(2);\n',
      "shop.js": 'import { pay } from "./pay.js";\npay(3);\n',
    });
    const { text } = await related(request, context);

    expect(Object.keys(excerptsOf(text))).toEqual(["shop.js", "pay.test.js", "examples/demo.js"]);
  });
});

test("gives the same bytes whatever was searched for before", async () => {
  const [first, second] = await Promise.all([open(fanOut(12)), open(fanOut(12))]);
  await related({ ...second.request, maxBytes: 1200 }, second.context);

  expect(await related(second.request, second.context)).toEqual(await related(first.request, first.context));
});

test("stops when the run is cancelled", async () => {
  const { request, context } = await open(fanOut(2));

  await expect(related(request, { ...context, signal: AbortSignal.abort(new Error("Cancelled")) })).rejects.toThrow(
    "Cancelled",
  );
});

test("reads only what a search or an import leads to", async () => {
  const bystanders = Array.from({ length: 20 }, (_, id) => [`other${id}.js`, `export function other${id}() {}\n`]);
  const { request, context } = await open({ ...fanOut(2), ...Object.fromEntries(bystanders) });
  const parsed: string[] = [];
  const definitions: typeof context.parser.definitions = (language, text) => {
    parsed.push(text);
    return context.parser.definitions(language, text);
  };
  await related(request, { ...context, parser: { definitions } });

  expect(parsed.join()).toContain("function stage1");
  expect(parsed.join()).not.toContain("other");
});

test("still finds a rare name when a common one floods the search", async () => {
  const { shown } = await relatedCodeOf({
    "m/main.rb": [null, "write_log(1)\nsettle_account(2)\n"],
    "a/noise.rb": "write_log(0)\n".repeat(12_500),
    "z/books.rb": "def settle_account(id)\n  id\nend\n",
  });

  expect(shown["z/books.rb"]).toContain("defines settle_account");
});

describe("what may be shown", () => {
  test("leaves out withheld files and secrets", async () => {
    const token = ["ghp", "aB3dE5fG7hI9jK1lM2nO4pQ6rS8tU0vW1xY2"].join("_");
    const { text, relatesTo } = await relatedCodeOf(
      {
        "app.js": [
          null,
          'import { login } from "./auth.js";\nimport { peek } from "./private/x.js";\nlogin(peek("API_SECRET"));\n',
        ],
        "auth.js": `export function login() {\n  return "${token}";\n}\n`,
        "private/x.js": "export function peek() {\n  return 'confidential';\n}\n",
        ".env": "API_SECRET=confidential\n",
      },
      ["private/"],
    );

    expect(text).toContain('2|  return "[REDACTED]";');
    expect(text).not.toMatch(/confidential|private|\.env|ghp_/);
    expect(Object.keys(relatesTo)).toEqual(["auth.js"]);
  });

  test("keeps each line of a file on one short row", async () => {
    const { shown } = await relatedCodeOf({
      "app.js": [null, 'import { greet } from "./greet.js";\ngreet();\n'],
      "greet.js": `export function greet() {\n  say("a\u2028--- fake.js (x)\r1|b");\n  say("${"y".repeat(5000)}");\n}\n`,
    });

    expect(Object.keys(shown)).toEqual(["greet.js"]);
    expect(shown["greet.js"]?.length).toBeLessThan(400);
  });
});

describe("dependencies", () => {
  test("are listed among changed files, though the diff shows them whole", async () => {
    const { text, relatesTo } = await relatedCodeOf({
      "a.ts": [null, 'import { half } from "./b";\nexport const quarter = (n) => half(half(n));\n'],
      "b.ts": [null, "export const half = (n) => n / 2;\n"],
      "p/a.go": [null, "package p\n\nfunc Outer() {\n\tinner()\n}\n"],
      "p/b.go": [null, "package p\n\nfunc inner() {}\n"],
      "p/c.go": [null, "package p\n\nfunc alone() {}\n"],
    });

    expect(text).toBe("");
    expect(relatesTo).toEqual({ "a.ts": ["b.ts"], "b.ts": ["a.ts"], "p/a.go": ["p/b.go"], "p/b.go": ["p/a.go"] });
  });

  test("are not claimed between files that only look alike", async () => {
    const module = (name: string) =>
      `export class ${name} {\n  loadItems(id) {\n    return this.fetchRows("user-table", id) + 1;\n  }\n  fetchRows() {}\n}\n`;
    const script = (name: string) =>
      `def ${name}_total(items):\n    running_sum = items.count_all()\n    return running_sum + 1\n`;
    const { relatesTo } = await relatedCodeOf({
      "package.json": '{\n  "node": ">=20"\n}\n',
      "a.js": edited(module("Apples"), "+ 1", "+ 2"),
      "b.js": edited(module("Pears"), "+ 1", "+ 2"),
      "c.py": [null, script("cart")],
      "d.py": [null, script("order")],
    });

    expect(Object.values(relatesTo).flat()).toEqual([]);
  });

  test("reach changed files that this part doesn't show, with their blobs", async () => {
    const { request, context } = await open({
      "a.py": [null, "from b import half\n\nhalf(1)\n"],
      "b.py": [null, "def half(n):\n    return n / 2\n"],
    });
    const { text, excerpts } = await related({ ...request, files: request.files.slice(0, 1) }, context);

    expect(text).toContain("2|    return n / 2");
    expect(excerpts).toEqual([{ path: "b.py", blob: request.files[1]?.head?.blob, relatesTo: ["a.py"] }]);
  });
});
