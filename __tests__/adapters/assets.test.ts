import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadPrompts, version } from "../../src/adapters/assets.js";

test("the version is the package's", () => {
  expect(version).toBe(JSON.parse(readFileSync("package.json", "utf8")).version);
});

test("prompts are named by their paths, in the same order on every system", () => {
  const prompts = loadPrompts();
  expect(prompts.get("lanes/security")).toBe(readFileSync("prompts/lanes/security.md", "utf8"));
  expect([...prompts.keys()]).toEqual([...prompts.keys()].sort());
});
