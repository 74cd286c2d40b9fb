import { describe, expect, test } from "vitest";
import { checkConflictMarkers } from "../../src/checks/conflict-markers.js";
import { addedFile, check } from "./check.js";

const [OURS, MIDDLE, THEIRS] = [`${"<".repeat(7)} HEAD`, "=".repeat(7), `${">".repeat(7)} main`];
const CONFLICT = [OURS, "one", MIDDLE, "two", THEIRS, ""].join("\n");

describe("conflict markers", () => {
  test("a conflict is one finding, as severe as the file is needed", async () => {
    const { found, findings } = await check({
      "a.js": `const name = \`a\`;\n${CONFLICT}`.replaceAll("\n", "\r\n"),
      "a.test.js": CONFLICT,
      "half.py": `one\n${THEIRS}\n`,
      "notes.md": CONFLICT,
      "package-lock.json": CONFLICT,
      "quoted.py": `HELP = """\n${CONFLICT}"""\n`,
    });
    expect(found).toEqual([
      "P0 conflict-marker a.js:2",
      "P0 conflict-marker half.py:2",
      "P0 conflict-marker package-lock.json:1",
      "P1 conflict-marker a.test.js:1",
      "P2 conflict-marker notes.md:1",
      "P3 conflict-marker quoted.py:2",
    ]);
    expect(findings[0]?.evidence.map(({ quote }) => quote)).toEqual([OURS, THEIRS]);
  });

  test("a text about conflicts doesn't block, and a model's edit block is none", async () => {
    const { found } = await check({
      "edit.j2": CONFLICT.replace("HEAD", "SEARCH").replace("main", "REPLACE"),
      "lesson.tex": CONFLICT,
      "merge.sh": `cat <<EOF\n${CONFLICT}EOF\n`,
      "site/git.html": `<pre>\n${CONFLICT}</pre>\n`,
      "site/home.html": `<pre>a</pre>\n${CONFLICT}<pre>b</pre>\n`,
      "tutorial/step3.js": CONFLICT,
      "why.c": `/*\n${CONFLICT}*/\n`,
    });
    expect(found).toEqual([
      "P0 conflict-marker site/home.html:2",
      "P2 conflict-marker lesson.tex:1",
      "P2 conflict-marker tutorial/step3.js:1",
      "P3 conflict-marker merge.sh:2",
      "P3 conflict-marker site/git.html:2",
      "P3 conflict-marker why.c:2",
    ]);
  });

  test.for([
    ["P3", "a.rb", "X = <<~T\n§T\n"],
    ["P3", "a.rb", "x = <<-'text'\n§  text"],
    ["P3", "a.rb", "x = %q(a (b)\n§)\n"],
    ["P3", "a.rb", 'x = "\n§"\n'],
    ["P3", "a.php", "<?php\n$x = <<<'Doc1'\n§Doc1;\n"],
    ["P3", "a.pl", 'print << "end";\n§end\n'],
    ["P3", "a.pl", "print q{\n§};\n"],
    ["P3", "a.xml", "<a><![CDATA[\n§]]></a>\n"],
    ["P3", "a.tf", "x = <<-eot\n§eot\n"],
    ["P3", "a.sh", "cat <<e\n§e\n"],
    ["P3", "a.cpp", 'auto x = R"(\n§)";\n'],
    ["P3", "a.rs", 'let x = r#"\n§"#;\n'],
    ["P0", "a.rb", "X = <<~T\na\nT\n§"],
    ["P0", "a.rb", 'x = "it\'s #{a.join(", ")}" % b\n§y = "a"\n'],
    ["P0", "a.sh", "x=$((1<<n))\n§"],
    ["P0", "a.c", "x = 1 << FLAG;\n§FLAG;\n"],
    ["P0", "a.php", "<?php\n§a();\n§HEAD;\n"],
    ["P0", "a.xml", "<a><![CDATA[b]]>\n§</a>\n"],
    ["P0", "a.html", "<script>\n§</script>\n"],
    ["P0", "a.yml", "run: |\n  a\n§"],
    ["P0", "yarn.lock", '"a@1":\n§"b@1":\n'],
  ])("%s in %s: %j", ([priority, path = "", text = ""]) => {
    const found = checkConflictMarkers(addedFile(path, text.replaceAll("§", CONFLICT)));
    expect(found.map(({ priority }) => priority)).toEqual(text.match(/§/g)?.map(() => priority));
  });

  test("underlines, banners, recordings and old markers are none", async () => {
    const files = {
      "a.py": `Returns\n${MIDDLE}\n${"<".repeat(20)} banner\n`,
      "old.js": `${CONFLICT}more\n`,
      "testdata/merge.js": CONFLICT,
    };
    expect((await check(files, { before: { "old.js": CONFLICT } })).found).toEqual([]);
  });
});

describe("direction controls", () => {
  const HEBREW = "\u05E9\u05DC\u05D5\u05DD";

  test("an override or an open isolate in code is a P1 that names the characters", async () => {
    const { found, findings } = await check({
      "a.js": "ok();\n/*\u202E } \u2066if (isAdmin)\u2069 \u2066 admins only */\n",
      "a.test.js": "'\u202E'\n",
      "b.py": `'''${HEBREW} \u2067''' ;return\n`,
      "c.js": "`\u2068name\u2069`\n",
      "notes.md": "\u202Etxt.exe\n",
    });
    expect(found).toEqual([
      "P1 direction a.js:2",
      "P1 direction b.py:1",
      "P2 direction a.test.js:1",
      "P2 direction c.js:1",
      "P2 direction notes.md:1",
    ]);
    expect(findings[0]?.failurePath).toContain("U+202E, U+2066, U+2069");
  });

  test("right-to-left text, escapes and old lines are left alone", async () => {
    const files = {
      "a.js": `say("\u2067${HEBREW}\u2069", "\\u202E");\n`,
      "locales/he.json": `{"a": "\u202B${HEBREW}",\n"b": "\u2068{name}\u2069"}\n`,
      "old.js": "// \u202E\nmore();\n",
    };
    expect((await check(files, { before: { "old.js": "// \u202E\n" } })).found).toEqual([]);
  });
});

describe("size", () => {
  const lines = (count: number) => "step();\n".repeat(count);

  test("only production lines count", async () => {
    const files = { "a.js": lines(400), "a.test.js": lines(900), "a.md": lines(900) };
    expect(await check(files, { settings: { "max-lines": 400 } })).toMatchObject({ found: [], notes: [] });
  });

  test("a large change gets a note, and a huge one a warning", async () => {
    expect(await check({ "a.js": lines(401) })).toMatchObject({
      found: [],
      notes: ["This change has 401 production lines. Over 400, consider splitting it."],
    });
    expect((await check({ "a.js": lines(5001) })).notes).toEqual([expect.stringMatching(/^Warning: .* 5,001 /)]);
  });

  test("max-lines blocks, on the largest file even if that is deleted", async () => {
    const options = { before: { "old.js": lines(8) }, settings: { "max-lines": 9 } };
    const { findings } = await check({ "a.js": "a();\nb();\n", "old.js": null }, options);
    expect(findings).toMatchObject([{ check: "size", priority: "P0", path: "old.js", side: "base", line: 1 }]);
    expect(findings[0]?.failurePath).toContain("10 production lines");
  });

  test("files that are reviewed as they are have no size", async () => {
    const options = { paths: ["a.js"], settings: { "max-lines": 9 } };
    expect(await check({ "a.js": lines(500) }, options)).toMatchObject({ found: [], notes: [] });
  });
});
