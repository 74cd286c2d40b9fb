import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileFault, UserError } from "../core/errors.js";
import { WINDOWS } from "./windows.js";

/** A new empty folder, by its real path. The caller removes it. */
export function temporaryFolder(prefix: string, parent = tmpdir()): string {
  try {
    return realpathSync.native(mkdtempSync(join(parent, prefix)));
  } catch (error) {
    const variable = WINDOWS ? "TEMP" : "TMPDIR";
    throw new UserError(`Can't make a temporary folder in ${parent} (${fileFault(error)}). Check ${variable}.`);
  }
}

/** Never throws: on Windows a virus scanner can hold a file, and a leftover must not cost a run its verdict. */
export function removeTemporary(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  } catch {
    // It stays in the system's temporary folder.
  }
}
