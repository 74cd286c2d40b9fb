import { openCheckout } from "../../src/adapters/git/checkout.js";
import { createSecrets } from "../../src/adapters/secrets.js";
import type { CheckedFile } from "../../src/checks/checked-file.js";
import { runChecks } from "../../src/checks/run.js";
import { roleOfPath } from "../../src/code/roles.js";
import { type Settings, settingsSchema } from "../../src/core/settings.js";
import { readChange } from "../../src/scope/change.js";
import { createRepo, type Files, gitEnv } from "../support/repo.js";

interface Options {
  before?: Files;
  settings?: Partial<Settings>;
  paths?: string[];
}

/** Commits the files and checks that commit. `found` has one `priority check path:line` for each finding. */
export async function check(files: Files, { before = {}, paths, ...options }: Options = {}) {
  const git = createRepo();
  const [base, head] = [git.commit(before), git.commit(files)];
  const checkout = await openCheckout(git.root, { env: gitEnv });
  const { repo } = checkout;
  const settings = { ...settingsSchema.parse({}), ...options.settings };
  const secrets = createSecrets();
  try {
    const change = await readChange(repo, { base, head, policy: base, uncommitted: false, paths }, settings);
    const { findings, notes } = await runChecks(change, { repo, secrets, settings });
    const found = findings.map(({ priority, check, path, line }) => `${priority} ${check} ${path}:${line}`);
    return { findings, notes, found, secrets };
  } finally {
    await checkout.close();
  }
}

/** A new file, for a check that needs no repository. */
export function addedFile(path: string, text: string): CheckedFile {
  const lines = text.split("\n");
  const added = new Set(lines.map((_, index) => index + 1));
  return { path, role: roleOfPath(path), text, lines, added, baseText: async () => "" };
}
