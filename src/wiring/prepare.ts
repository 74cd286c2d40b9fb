import type { Change, Frozen } from "../core/change.js";
import type { Finding } from "../core/finding.js";
import type { Repo } from "../core/repo.js";
import type { Settings } from "../core/settings.js";
import { readChange } from "../scope/change.js";
import { checkSettingsChange } from "../settings/check.js";
import type { Given } from "../settings/given.js";
import { resolveSettings } from "../settings/resolve.js";

export interface Prepared {
  /** The start of a `ReviewRequest`. */
  request: { change: Change; settings: Settings; extraFindings: Finding[] };
  /** To be added to the review's notes. */
  notes: string[];
}

/** Reads the settings and the change. Every settings error is thrown here, before any spending. */
export async function prepare(given: Given, frozen: Frozen, repo: Repo): Promise<Prepared> {
  const { settings, notes } = await resolveSettings(given, frozen, repo);
  const change = await readChange(repo, frozen, settings);
  const checked = await checkSettingsChange(given, change, repo);
  return { request: { change, settings, extraFindings: checked.findings }, notes: [...notes, ...checked.notes] };
}
