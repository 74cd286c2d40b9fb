import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives a run one temporary folder, and returns what removes it. Vitest kills its workers, so they can't clean up. */
export default function useTempRoot() {
  const root = mkdtempSync(join(tmpdir(), "review-loop-tests-"));
  Object.assign(process.env, { TMPDIR: root, TEMP: root, TMP: root });
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
