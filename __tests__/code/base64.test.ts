import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { mayHoldBase64, withoutBase64 } from "../../src/code/base64.js";

const RUN = createHash("shake256", { outputLength: 17_100 }).update("seed").digest("base64");
const PIECES = RUN.match(/.{76}/g) ?? [];
const wrapped = (line: (piece: string) => string, pieces: string[] = PIECES) => `${pieces.map(line).join("\n")}\n`;
const shown = (path: string, text: string) =>
  withoutBase64(text.split("\n"), path)
    .filter((line) => line !== undefined)
    .join("\n")
    .replace(/\[BASE64:\d+:\w{8}\]/g, "…");

it("marks a run of base64 as long as a file may be, and tells two runs apart", () => {
  const run = "Ab1x".repeat(2_500_000);
  const [first, second] = withoutBase64([`load("${run}");`, `load("${run.replace("A", "B")}");`]);
  expect(first).toMatch(/^load\("\[BASE64:10000000:\w{8}\]"\);$/);
  expect(second).not.toBe(first);
});

it("keeps what people check by eye: a key, and a list of hashes", () => {
  const lines = [`ssh-rsa ${"Ab1x".repeat(180)}`, ...Array(40).fill("0123abcd".repeat(8))];
  expect(withoutBase64(lines)).toEqual(lines);
});

it.each([
  ["url.js", `f("${Buffer.from(RUN, "base64").toString("base64url")}");`, 'f("…");'],
  ["slash.php", `<?php f('{"a":"${RUN.replaceAll("/", "\\/")}"}');`, `<?php f('{"a":"…"}');`],
  ["plus.cs", `F("${RUN.replaceAll("+", "\\u002B")}");`, 'F("…");'],
  ["percent.js", `f("${encodeURIComponent(RUN)}");`, 'f("…");'],
  ["breaks.py", `run("${PIECES.join("\\n")}\\nreboot")`, 'run("…\\nreboot")'],
  ["crlf.ts", `f("${PIECES.join("\\r\\n")}");`, 'f("…");'],
  ["Plus.java", `s =\n${wrapped((piece) => `  "${piece}" +`)}  run();`, 's =\n  "…" +\n  run();'],
  ["Append.cs", wrapped((piece) => `text.Append("${piece}\\n");`), 'text.Append("…\\n");\n'],
  ["list.js", wrapped((piece) => `'${piece}',`), "'…',\n"],
  ["here.rb", `x = <<~END\n${wrapped((piece) => `  ${piece}`)}END`, "x = <<~END\n  …\nEND"],
  ["unpack.sh", `exit\n${wrapped((piece) => piece)}`, "exit\n…\n"],
  ["KEYS", `-----BEGIN A-----\n${wrapped((piece) => piece)}-----END A-----`, "-----BEGIN A-----\n…\n-----END A-----"],
  ["bare.yml", `logo: ${RUN}`, "logo: …"],
  [
    "Between.java",
    wrapped((piece) => (piece === PIECES[99] ? `"${piece.slice(12)}" + run() + "" +` : `"${piece}" +`)),
    `"…" +\n"${PIECES[99].slice(12)}" + run() + "" +\n"…" +\n`,
  ],
])("leaves out the base64 of %s, and nothing around it", (path, text, expected) => {
  expect(text.split("\n").some(mayHoldBase64)).toBe(true);
  expect(shown(path, text)).toBe(expected);
});

const names = Array.from({ length: 300 }, (_, index) => `step${index}`);

it.each([
  ["comment.js", `isAdmin = true//${RUN}`],
  ["sum.js", `send("a"+A${RUN}+secret+"b")`],
  ["template.js", `send(\`\${secret+A${RUN}}\`)`],
  ["wrapped.c", `allowed =\n${wrapped((piece) => `true//${piece}`)};`],
  ["unknown.pas", `allowed := true//${RUN}`],
  ["page.html", `<script>isAdmin = true//${RUN}\n</script>`],
  ["words.py", `eval("${names.join("-")}")`],
  ["commands.py", `system("${names.join("\\nbin/")}")`],
  ["calls.js", wrapped((piece) => `grant("${piece}");`)],
  ["keys.js", wrapped((piece) => `"${piece}",`, PIECES.slice(0, 40))],
])("leaves nothing out of %s, where it may be code", (path, text) => {
  expect(shown(path, text)).toBe(text);
});
