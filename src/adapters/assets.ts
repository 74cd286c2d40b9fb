import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Prompts } from "../core/engine.js";

function nearestPackage(folder: string): string {
  if (existsSync(join(folder, "package.json"))) return folder;
  if (dirname(folder) === folder) throw new Error("This copy of review-loop lacks its package.json. Install it again.");
  return nearestPackage(dirname(folder));
}

/** Where the prompts and grammars are: `dist/` for the bundle, which has its own package.json, else the checkout. */
export const assetsDir: string = nearestPackage(dirname(fileURLToPath(import.meta.url)));

export const version: string = JSON.parse(readFileSync(join(assetsDir, "package.json"), "utf8")).version;

let prompts: Prompts | undefined;

/** Read once, though a back-test asks for each change. */
export function loadPrompts(): Prompts {
  prompts ??= readPrompts();
  return prompts;
}

function readPrompts(): Prompts {
  const folder = join(assetsDir, "prompts");
  // Sorted and with LF endings, so that every system sends the same bytes and computes the same digest.
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".md"))
    .map((file) => file.slice(0, -".md".length).replaceAll(sep, "/"))
    .sort();
  return new Map(
    names.map((name) => [name, readFileSync(join(folder, `${name}.md`), "utf8").replaceAll("\r\n", "\n")]),
  );
}
