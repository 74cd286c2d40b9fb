import { mask, type Secrets } from "../core/secrets.js";
import { decodeLines } from "../core/text.js";
import type { Workspace } from "../core/workspace.js";

/** `fixes.patch`, byte for byte as git wrote it unless that would publish a secret. */
export async function safePatch(workspace: Workspace, secrets: Secrets): Promise<{ patch: Uint8Array; note?: string }> {
  let redacted = "";
  for (const context of [3, 1, 0]) {
    const patch = await workspace.patch(context);
    const text = decodeLines(patch);
    redacted = await mask(secrets, text, "fixes.patch");
    if (redacted !== text) continue;
    const note = "fixes.patch has no context, because a secret is next to a fix. Use `git apply --unidiff-zero`.";
    return { patch, note: context === 0 ? note : undefined };
  }
  const note = "A fix changes a line that holds a secret, so fixes.patch is redacted and that part won't apply.";
  return { patch: Buffer.from(redacted), note };
}
