import { existsSync } from "node:fs";
import { join } from "node:path";
import { gitVersion } from "../../adapters/git/version.js";
import type { Checkout } from "../../core/checkout.js";
import { UserError } from "../../core/errors.js";
import { preview } from "../../preview.js";
import { short } from "../../render/wording.js";
import { freeze } from "../../scope/freeze.js";
import { diskFile, SETTINGS_PATHS } from "../../settings/file.js";
import { type Merged, mergeSettings } from "../../settings/merge.js";
import { resolveSettings } from "../../settings/resolve.js";
import { createEngine } from "../../wiring/engine.js";
import type { Session } from "../session.js";
import type { Check } from "./check.js";

/** Adds to `checks`, and returns the settings that a review here would get, if they can be read. */
export async function checkRepository(
  checkout: Checkout,
  session: Session,
  checks: Check[],
): Promise<Merged | undefined> {
  const { given } = session;
  const { repo, root } = checkout;
  async function check<T>(
    name: string,
    attempt: () => Promise<T>,
    describe: (value: T) => string,
  ): Promise<T | undefined> {
    try {
      const value = await attempt();
      checks.push({ name, ok: true, text: describe(value) });
      return value;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      checks.push({ name, ok: false, text: error.message });
      return undefined;
    }
  }

  await check(
    "git",
    () => gitVersion(session.env),
    (version) => `${version}, in ${root}`,
  );
  const baseName = given.values.base ?? (await checkout.defaultBase())?.name;
  const frozen = await check(
    "base",
    () => freeze(checkout, { kind: "range", base: given.values.base, head: given.values.head }),
    ({ policy, base }) => `${baseName} is at ${short(policy)}, and the merge base is ${short(base)}.`,
  );
  // With no files, so that only the policy is read.
  const change = frozen && { ...frozen, head: frozen.base, files: [], commits: [] };
  const merged =
    change &&
    (await check(
      "settings",
      () => resolveSettings(given, change, repo),
      ({ file }) =>
        file === undefined
          ? `${baseName} has no settings file, so the defaults apply.`
          : `${file}${given.values.config === undefined ? ` on ${baseName}` : ""} is valid.`,
    ));
  for (const path of SETTINGS_PATHS.filter((name) => existsSync(join(root, name)))) {
    await check(
      "work tree",
      async () => mergeSettings(given, await diskFile(join(root, path), path)),
      () => `${path} is valid. An edit counts once it is on the base, or with --config.`,
    );
  }
  if (!change || !merged) return undefined;

  const { settings } = merged;
  await check(
    "lanes",
    async () => preview({ change, settings }, await createEngine({ ...settings, model: "none" }, { ...session, repo })),
    ({ notes }) => [settings.lanes.join(", "), ...notes].join("\n"),
  );
  return merged;
}
