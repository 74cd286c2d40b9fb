import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ACTION, yamlBlocksIn } from "./documents.js";
import { execute, tool } from "./tools.js";

const filesIn = (folder: string, ending: RegExp) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => ending.test(file))
    .map((file) => `${folder}/${file}`);
const isWhole = ({ text }: { text: string }) => /^jobs:/m.test(text) && /^["']?on["']?:/m.test(text);
const read = (name: string) => ({ name, text: readFileSync(name, "utf8") });

const documented = [...readdirSync(".").filter((file) => file.endsWith(".md")), ...filesIn("docs", /\.md$/)]
  .flatMap((file) => yamlBlocksIn(file).map((text, index) => ({ name: `${file}, block ${index + 1}`, text })))
  .filter(isWhole);
const templates = filesIn("templates", /\.ya?ml$/)
  .map(read)
  .filter(isWhole);
const own = filesIn(".github/workflows", /\.ya?ml$/).map(read);

/** As a local action, its inputs and outputs are checked against `action.yml`. */
function lint(text: string) {
  const args = ["-shellcheck", tool("programs/bin/shellcheck"), "-stdin-filename", ".github/workflows/ci.yml", "-"];
  return execute(tool("programs/bin/actionlint"), args, { input: text.replaceAll(ACTION, "./") });
}

test("the README and the templates have workflows to check", () => {
  expect(documented.map(({ name }) => name)).toContain("README.md, block 1");
  expect(templates.map(({ name }) => name)).toContain("templates/workflow.yml");
});

test.for([...documented, ...templates, ...own])("$name", async ({ text }) => {
  expect(await lint(text)).toEqual({ code: 0, output: "" });
});

test("an input that the Action lacks is refused", async () => {
  const { text } = read("templates/workflow.yml");
  expect((await lint(text.replace("anthropic-api-key:", "api-key:"))).output).toContain('"api-key" is not defined');
});
