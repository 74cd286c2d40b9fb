import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileFault, UserError } from "../core/errors.js";

/** A new empty folder, by its real path. The caller removes it. */
export function temporaryFolder(prefix: string, parent = tmpdir()): string {
  try {
    return realpathSync.native(mkdtempSync(join(parent, prefix)));
  } catch (error) {
    const variable = process.platform === "win32" ? "TEMP" : "TMPDIR";
    throw new UserError(`Can't make a temporary folder in ${parent} (${fileFault(error)}). Check ${variable}.`);
  }
}
