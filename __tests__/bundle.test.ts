import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { GRAMMARS } from "../src/adapters/parser/grammars.js";
import { createParser } from "../src/adapters/parser/parser.js";
import { bundleDir, runCli } from "./support/bundle.js";
import { tempFolder } from "./support/repo.js";

const read = (file: string) => readFileSync(join(bundleDir, file), "utf8");

test("the command can be run directly", () => {
  expect(read("cli.js")).toMatch(/^#!\/usr\/bin\/env node\n/);
  if (process.platform !== "win32") expect(statSync(join(bundleDir, "cli.js")).mode & 0o100).not.toBe(0);
});

test("--help loads only a small part of the code", async () => {
  const coverage = tempFolder();
  const { code } = await runCli(["--help"], { cwd: tempFolder(), env: { NODE_V8_COVERAGE: coverage } });
  expect(code).toBe(0);
  const report = readdirSync(coverage)
    .map((file) => readFileSync(join(coverage, file), "utf8"))
    .join("");
  const size = (files: string[]) => files.reduce((sum, file) => sum + read(file).length, 0);
  const all = readdirSync(bundleDir).filter((file) => file.endsWith(".js"));
  const loaded = all.filter((file) => report.includes(`"${pathToFileURL(join(bundleDir, file))}"`));
  expect(loaded).toContain("cli.js");
  expect(size(loaded) / size(all)).toBeLessThan(0.2);
});

test.for(Object.keys(GRAMMARS))("the %s grammar loads from the bundle, and has its notice", async (language) => {
  expect(await createParser(bundleDir).definitions(language, "")).toEqual([]);
  expect(read("licenses.txt")).toContain(`tree-sitter grammar for ${language} (MIT)`);
});

test("the notices cover eager, lazy and copied packages, and no tool", () => {
  const named = read("licenses.txt").match(/^\S+(?= \d+\.\d+\.\d+\S* \()/gm);
  const shipped = ["@actions/core", "@anthropic-ai/sdk", "@anthropic-ai/vertex-sdk", "web-tree-sitter", "yaml", "zod"];
  expect(named).toEqual(expect.arrayContaining(shipped));
  expect(named).not.toContain("@vercel/ncc");
});
