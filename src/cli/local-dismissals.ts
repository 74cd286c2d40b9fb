import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { writeAtomically } from "../adapters/write-files.js";
import { fileFault, UserError } from "../core/errors.js";
import { findingSchema } from "../core/finding.js";
import type { LocalDismissal } from "../receipt/dismissals.js";

// A commit hook, a push hook and a review of the branch each keep their own receipt, and all must heed one dismissal.

const KEPT = 500;

const fileSchema = z.array(
  z.object({
    id: z.string(),
    by: z.string(),
    reason: z.string(),
    comment: z.number(),
    upTo: findingSchema.shape.priority,
    around: z.string(),
  }),
);

const fileIn = (gitDir: string): string => join(gitDir, "review-loop", "dismissals.json");

export async function loadDismissals(gitDir: string, warn: (text: string) => void): Promise<LocalDismissal[]> {
  const text = await readFile(fileIn(gitDir), "utf8").catch(() => "[]");
  try {
    return fileSchema.parse(JSON.parse(text));
  } catch {
    warn(`${fileIn(gitDir)} is damaged, so a finding that was dismissed may block again. Delete the file.`);
    return [];
  }
}

export async function addDismissals(
  gitDir: string,
  added: readonly LocalDismissal[],
  warn: (text: string) => void,
): Promise<void> {
  const all = [...(await loadDismissals(gitDir, warn)), ...added].slice(-KEPT);
  try {
    writeAtomically(fileIn(gitDir), JSON.stringify(all));
  } catch (error) {
    throw new UserError(`The dismissal can't be saved in ${fileIn(gitDir)} (${fileFault(error)}).`);
  }
}
