import { randomBytes } from "node:crypto";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileFault, UserError } from "../core/errors.js";

/** A reader sees the old file or the new one, never half of it, and a symlink in its place is replaced, not followed. */
export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  const draft = `${path}.${randomBytes(6).toString("hex")}.tmp`;
  try {
    await writeFile(draft, content, { flag: "wx" });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw error;
  }
}

/** Makes the folder and proves that it takes files, so that a bad one costs nothing. Returns its absolute path. */
export async function openOutputDir(folder: string): Promise<string> {
  const probe = `.${randomBytes(6).toString("hex")}.tmp`;
  await writeOutput(folder, { [probe]: "" });
  await rm(join(folder, probe));
  return resolve(folder);
}

/** `files` holds contents by file name. */
export async function writeOutput(folder: string, files: Readonly<Record<string, string | Uint8Array>>): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await Promise.all(Object.entries(files).map(([name, content]) => writeAtomically(join(folder, name), content)));
  } catch (error) {
    const cause = fileFault(error);
    throw new UserError(`output-dir: can't write to ${folder} (${cause}). Name a folder that you can write to.`);
  }
}
