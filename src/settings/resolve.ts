import type { Frozen } from "../core/change.js";
import { UserError } from "../core/errors.js";
import type { Repo } from "../core/repo.js";
import { FileError } from "../core/yaml.js";
import { committedFile, diskFile, SETTINGS_PATHS } from "./file.js";
import type { Given } from "./given.js";
import { type Merged, mergeSettings } from "./merge.js";

export interface Resolved extends Merged {
  notes: string[];
}

/** The settings that govern a change. They come from its base, so that it can't loosen its own review. */
export async function resolveSettings(given: Given, frozen: Frozen, repo: Repo): Promise<Resolved> {
  const { config } = given.values;
  if (config !== undefined) return { ...mergeSettings(given, await diskFile(config)), notes: [] };
  try {
    return { ...mergeSettings(given, await committedFile(repo, frozen.policy)), notes: [] };
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    if (await touchesOnlySettings(frozen, repo)) return forRepair(given);
    throw new UserError(
      `${error.message}\nThat is the base branch's copy. Repair it in a change that touches no other file.`,
    );
  }
}

async function touchesOnlySettings({ base, head }: Frozen, repo: Repo): Promise<boolean> {
  const paths = (await repo.diff(base, head)).flatMap((file) => [file.path, file.base?.path ?? file.path]);
  return paths.length > 0 && paths.every((path) => SETTINGS_PATHS.includes(path));
}

/** Without this, a broken file would fail every change, its own repair included. */
function forRepair(given: Given): Resolved {
  const { settings, origins } = mergeSettings(given);
  // The broken file may have kept private files from the model. Not knowing which, keep them all.
  const ignore = ["/*", "!/.github/", "/.github/*", ...SETTINGS_PATHS.map((path) => `!/${path}`), ...settings.ignore];
  return {
    settings: { ...settings, ignore },
    origins,
    notes: ["The base branch's settings file is broken, so this change to it was reviewed under the defaults."],
  };
}
