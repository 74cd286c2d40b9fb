import { isDeepStrictEqual } from "node:util";
import type { FrozenCommits } from "../core/change.js";
import { UserError } from "../core/errors.js";
import { failedWith } from "../core/github.js";
import type { ObjectId, Repo } from "../core/repo.js";
import { SETTING_NAMES, type Settings } from "../core/settings.js";
import type { SharedPolicy, TextFile } from "../core/shared-policy.js";
import { committedFile, diskFile, extendsIn, readOwnFile } from "./file.js";
import type { GivenSettings, MergedSettings } from "./given.js";
import { type LaneCheck, layerSettings, mergeSettings } from "./merge.js";
import {
  LANES_FOLDER,
  mayRepair,
  namesOf,
  REPAIR_ADVICE,
  RULES_FOLDER,
  SETTINGS_PATHS,
  undecodedNotes,
} from "./team-files.js";
import { FileError } from "./yaml.js";

/** Where settings are read, and what tells whether the lanes that they name exist in a commit. */
export interface SettingsSource {
  repo: Repo;
  lanesAt(commit: ObjectId, shared?: SharedPolicy): Promise<LaneCheck>;
  /** What this value of `extends` names, whole and valid, and the same for the rest of the run. Or a `UserError`. */
  policy(address: string): Promise<SharedPolicy>;
}

export interface ResolvedSettings extends MergedSettings {
  notes: string[];
}

/** The policy that an input or flag names, or else the one that the file does. */
export async function policyFor(
  given: GivenSettings,
  file: TextFile | undefined,
  source: Pick<SettingsSource, "policy">,
): Promise<SharedPolicy | undefined> {
  const address = given.values.extends ?? extendsIn(file);
  return address === undefined ? undefined : source.policy(address);
}

/** The settings that govern a change. They come from its base, so that it can't loosen its own review. */
export async function resolveSettings(
  given: GivenSettings,
  frozen: FrozenCommits,
  source: SettingsSource,
): Promise<ResolvedSettings> {
  const { repo, lanesAt } = source;
  const { config } = given.values;
  const reading = config === undefined ? committedFile(repo, frozen.policy) : diskFile(config);

  let shared: SharedPolicy | undefined;
  try {
    shared = await policyFor(given, await reading.catch(() => undefined), source);
  } catch (error) {
    const gone = error instanceof UserError && !failedWith(error, "unavailable");
    const ownChoice = config === undefined && given.values.extends === undefined;
    if (!gone || !ownChoice || !(await onlyMovesPolicy(repo, frozen).catch(() => false))) throw error;
    return withoutPolicy(layerSettings(given, await reading));
  }

  const read = async (lanes: LaneCheck): Promise<ResolvedSettings> => {
    const file = await reading;
    const merged = mergeSettings(given, file, lanes, shared);
    const undecoded = [file, shared?.file].flatMap((each) => {
      const from = SETTING_NAMES.filter((name) => each && merged.origins.get(name)?.startsWith(each.name));
      const values = from.map((name) => merged.settings[name]);
      return each ? undecodedNotes(each.name, values) : [];
    });
    return { ...merged, notes: undecoded };
  };
  try {
    return await read(await lanesAt(frozen.policy, shared));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const onBase = config === undefined && error instanceof FileError;
    if (!mayRepair(await repo.diff(frozen.base, frozen.head))) {
      const own = onBase && SETTINGS_PATHS.includes(error.file);
      throw own ? new UserError(`${error.message}\n${REPAIR_ADVICE}`) : error;
    }
    // The change may bring back a lane that an input or `config` names.
    const lanes = await lanesAt(frozen.head, shared);
    if (!onBase) return read(lanes);
    // A policy may leave it to each repository to say how its tests run, which this change may be about to do.
    return forRepair(shared ? layerSettings(given, undefined, shared) : mergeSettings(given, undefined, lanes));
  }
}

/** Whether all that a change does is to give `extends` another address. */
async function onlyMovesPolicy(repo: Repo, { base, head, policy }: FrozenCommits): Promise<boolean> {
  const names = (await repo.diff(base, head)).flatMap(namesOf);
  if (!names.every((name) => SETTINGS_PATHS.includes(name))) return false;
  const valuesAt = async (commit: ObjectId): Promise<Partial<Settings>> => {
    const file = await committedFile(repo, commit);
    return file ? readOwnFile(file) : {};
  };
  const [before, after, tip] = await Promise.all([valuesAt(base), valuesAt(head), valuesAt(policy)]);
  const moves = after.extends !== undefined && after.extends !== before.extends && after.extends !== tip.extends;
  return moves && isDeepStrictEqual({ ...before, extends: after.extends }, after);
}

/**
 * Once a policy has moved, the change that says where to could otherwise never pass. Its author chose the new one, so
 * that must not govern it, and without the old one nobody knows what may be sent, run or spent.
 */
function withoutPolicy(merged: MergedSettings): ResolvedSettings {
  return {
    ...merged,
    settings: { ...merged.settings, model: "none", reproduce: false, fix: "off", "merge-policy": "findings" },
    notes: ["The base branch names a policy that can't be read, so only the built-in checks judged its new address."],
  };
}

function forRepair({ settings, origins, warnings }: MergedSettings): ResolvedSettings {
  // The broken file may have kept private files from the model. Not knowing which, keep all but our own.
  const own = [...SETTINGS_PATHS, `${LANES_FOLDER}*`, `${RULES_FOLDER}**`].map((path) => `!/${path}`);
  const basis = settings.shared ? `${settings.shared.file.name} alone` : "the defaults";
  return {
    settings: {
      ...settings,
      ignore: ["*", "!*/", ...own, ...settings.ignore],
      // With no check to name, `coverage-only` would pass anything.
      "merge-policy": settings["coverage-checks"].length > 0 ? settings["merge-policy"] : "findings",
    },
    origins,
    warnings,
    notes: [`The base branch's settings file is broken, so this change was reviewed under ${basis}.`],
  };
}
