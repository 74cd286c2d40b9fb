import { readdirSync, readFileSync } from "node:fs";

export const PROJECT = new URL("../../", import.meta.url);

/** A file of this project, by its path from the root. */
export function read(path: string): string {
  return readFileSync(new URL(path, PROJECT), "utf8").replaceAll("\r\n", "\n");
}

export function filesIn(folder: string, extension: string): string[] {
  return readdirSync(new URL(folder, PROJECT), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(extension))
    .map((name) => `${folder}/${name.replaceAll("\\", "/")}`);
}

export function sourceTexts(): string[] {
  return filesIn("src", ".ts").map(read);
}
