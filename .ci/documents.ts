import { readFileSync } from "node:fs";

/** How the manual names this Action. */
export const ACTION = "org/review-loop@v1";

export function yamlBlocksIn(file: string): string[] {
  const blocks = readFileSync(file, "utf8").matchAll(/^( *)```ya?ml\n([\s\S]*?)^\1```$/gm);
  return [...blocks].map(([, indent = "", text = ""]) => text.replace(new RegExp(`^${indent}`, "gm"), ""));
}
