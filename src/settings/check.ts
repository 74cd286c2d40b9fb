import { breakage } from "../core/breakage.js";
import type { Change } from "../core/change.js";
import { UserError } from "../core/errors.js";
import type { Finding } from "../core/finding.js";
import { isOwnFile, namesOf, SETTINGS_PATHS, strayNotes } from "../core/own-files.js";
import { FileError } from "../core/yaml.js";
import { committedFile } from "./file.js";
import type { Given } from "./given.js";
import { mergeSettings, type SettingsFile } from "./merge.js";
import type { Shelf } from "./resolve.js";

/** Judges the settings that a change leaves, as the first run after the merge would. Removing a lane can break them. */
export async function checkSettingsChange(
  given: Given,
  change: Change,
  { repo, lanesAt }: Shelf,
): Promise<{ findings: Finding[]; notes: string[] }> {
  const kept = change.files.filter(({ head }) => head).map(({ path }) => path);
  const notes = strayNotes(kept);
  const touched = change.files.flatMap(namesOf).find(isOwnFile);
  if (!touched) return { findings: [], notes };
  const edited = kept.findLast((path) => SETTINGS_PATHS.includes(path));
  let file: SettingsFile | undefined;
  try {
    file = await committedFile(repo, change.head);
    mergeSettings(given, file, await lanesAt(change.head));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const problems = error instanceof FileError ? error.problems : [{ line: 1, message: error.message }];
    return { findings: [breakage("settings", edited ?? file?.name ?? touched, file?.text ?? "", problems)], notes };
  }
  const waits = edited && given.values.config === undefined && change.paths === undefined;
  return { findings: [], notes: waits ? [`This change's ${edited} takes effect once it is merged.`, ...notes] : notes };
}
