import type { Change, ChangedFile, FrozenCommits } from "../core/change.js";
import { DiffLimits } from "../core/diff-limits.js";
import type { Repo } from "../core/repo.js";
import type { Settings } from "../core/settings.js";
import { matcher } from "../lib/paths.js";
import { listed } from "../lib/phrases.js";
import { readAttributes } from "./attributes.js";
import { classify } from "./classify.js";
import type { SkipRules } from "./file-role.js";
import { readFolders } from "./folders.js";
import { withSamples } from "./samples.js";
import { withLegibleForms } from "./shown.js";
import { proseReadAsRules, usedFiles } from "./used-files.js";

const MAX_COMMITS = 100;

/** The diff between the frozen commits, with every file classified. Throws a `UserError` beyond the limits. */
export async function readChange(
  repo: Repo,
  frozen: FrozenCommits,
  { ignore, guidelines = [] }: Pick<Settings, "ignore"> & Partial<Pick<Settings, "guidelines">>,
): Promise<Change> {
  const [diffs, declared, folderRole, commits] = await Promise.all([
    repo.diff(frozen.base, frozen.head),
    readAttributes(repo, frozen.policy),
    readFolders(repo, frozen.policy),
    frozen.paths ? [] : repo.log(frozen.head, { since: frozen.base, limit: MAX_COMMITS }),
  ]);
  const classifyAll = async (rules: SkipRules): Promise<ChangedFile[]> => {
    // A rename costs a few lines in the diff, but may have to be read whole.
    const left = new DiffLimits();
    return (await Promise.all(diffs.map((file) => classify(repo, file, rules, left)))).flat();
  };
  const policy: SkipRules = { ignores: matcher(ignore), declared, folderRole, used: new Map() };
  const alone = await classifyAll(policy);
  const rules = await proseReadAsRules(repo, frozen, alone, { ignore, guidelines });
  const used = new Map([...(await usedFiles(repo, frozen.head, alone, policy)), ...rules]);
  const classified = used.size > 0 ? await classifyAll({ ...policy, used }) : alone;
  const files = await withSamples(repo, await withLegibleForms(repo, classified), (path) => used.has(path));
  return { ...frozen, files: files.sort((a, b) => (a.path < b.path ? -1 : 1)), commits };
}

/** For the report: which files were reviewed without some of their characters. */
export function encodingNotes({ files }: Pick<Change, "files">): string[] {
  const paths = files.filter(({ lossy }) => lossy).map(({ path }) => path);
  if (paths.length === 0) return [];
  return [`Not UTF-8: ${listed(paths)}. Characters that don't decode were not reviewed, and no fix edits such a file.`];
}
