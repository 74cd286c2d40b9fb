import type { Change, ChangedFile } from "../core/change.js";
import { digest } from "../core/digest.js";
import { UserError } from "../core/errors.js";
import type { Finding } from "../core/finding.js";
import type { Repo } from "../core/repo.js";
import { splitLines } from "../core/text.js";
import { FileError, type Problem } from "../core/yaml.js";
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
    return { findings: [breakage(touched, file?.text ?? "", problems)], notes: [] };
  }
  const waits = given.values.config === undefined && change.paths === undefined;
  return { findings: [], notes: waits ? [`This change's ${touched.path} takes effect once it is merged.`] : [] };
}

function breakage({ path }: ChangedFile, text: string, problems: readonly Problem[]): Finding {
  const line = problems[0]?.line ?? 1;
  // The value is left out when it may be a credential, which need not look like one.
  const quote = (splitLines(text)[line - 1] ?? "").replace(/((?:key|token|secret|headers|url)\W?:).*/i, "$1").trim();
  return {
    id: digest(["settings", path, quote]).slice(0, 8),
    check: "settings",
    lanes: ["checks"],
    status: "verified",
    reason: "The settings reader refuses this file.",
    path,
    side: "head",
    line,
    endLine: line,
    priority: "P0",
    category: "correctness",
    title: "This change breaks the review's settings file",
    failurePath: "Each review reads this file from the base branch, and stops when it is not valid.",
    evidence: [{ path, side: "head", line, quote }],
    impact: "Once this is merged, the check fails on every other change until the file is repaired.",
    correction: problems.map((problem) => `Line ${problem.line}: ${problem.message}`).join("\n"),
    confidence: "high",
  };
}
