import { breakage } from "../core/breakage.js";
import type { Change } from "../core/change.js";
import { UserError } from "../core/errors.js";
import type { Finding } from "../core/finding.js";
import type { Repo } from "../core/repo.js";
import { FileError } from "../core/yaml.js";
import { committedFile, SETTINGS_PATHS } from "./file.js";
import type { Given } from "./given.js";
import { mergeSettings, type SettingsFile } from "./merge.js";

/** Judges a change's own settings file as the first run after the merge would. */
export async function checkSettingsChange(
  given: Given,
  change: Change,
  repo: Repo,
): Promise<{ findings: Finding[]; notes: string[] }> {
  const touched = change.files.findLast((file) => file.head && SETTINGS_PATHS.includes(file.path));
  if (!touched) return { findings: [], notes: [] };
  let file: SettingsFile | undefined;
  try {
    file = await committedFile(repo, change.head);
    mergeSettings(given, file);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const problems = error instanceof FileError ? error.problems : [{ line: 1, message: error.message }];
    return { findings: [breakage("settings", touched.path, file?.text ?? "", problems)], notes: [] };
  }
  const waits = given.values.config === undefined && change.paths === undefined;
  return { findings: [], notes: waits ? [`This change's ${touched.path} takes effect once it is merged.`] : [] };
}
