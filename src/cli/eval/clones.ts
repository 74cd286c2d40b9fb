import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { openCheckout } from "../../adapters/git/checkout.js";
import type { Checkout } from "../../core/checkout.js";
import { UserError } from "../../core/errors.js";
import type { ObjectId } from "../../core/repo.js";

export interface Opened {
  checkout: Checkout;
  /** The merge base. */
  base: ObjectId;
  head: ObjectId;
}

/** Opens the first clone of `repo` under `folder` that has both commits. Nothing is fetched into it. */
export async function openClone(
  folder: string,
  { repo, base, head }: { repo: string; base: string; head: string },
  env: NodeJS.ProcessEnv,
): Promise<Opened> {
  const names = namesFor(repo);
  const named = names.flatMap((name) => [name, `${name}.git`]).flatMap((name) => clonesAt(folder, name.split("/")));
  // The folder may be the clone itself.
  const clones = [...new Set([...named, ...[resolve(folder)].filter(isClone)])];
  let lack: string | undefined;
  for (const clone of clones) {
    // With no transport, git can't fetch whatever it is asked for.
    const checkout = await openCheckout(clone, { env: { ...env, GIT_ALLOW_PROTOCOL: "none" } });
    const [from, to] = await Promise.all([checkout.resolve(base), checkout.resolve(head)]);
    const mergeBase = from && to && (await checkout.mergeBase(from, to).catch(() => undefined));
    if (mergeBase && to) return { checkout, base: mergeBase, head: to };
    await checkout.close();
    if (from && to) lack = `${clone} has no history that joins the base and the head. If it is shallow, unshallow it.`;
    else if (named.includes(clone)) {
      const missing = to ? base : head;
      lack ??= `${clone} has no commit ${missing}. Fetch it there: git fetch origin ${missing}`;
    }
  }
  throw new UserError(
    lack ??
      `There is no clone of ${repo} in ${resolve(folder)}. Looked in ${names.join(", ")}, each also with .git, ` +
        "and in that folder itself. Clone it there, or pass another --clones.",
  );
}

/** `repo` is `OWNER/NAME`, a bare name or an address. */
function namesFor(repo: string): string[] {
  const steps = repo.split(/[/:]/).filter((step) => !/^\.{0,2}$/.test(step));
  const name = steps.at(-1)?.replace(/\.git$/, "") ?? "";
  const owner = steps.at(-2);
  return [...(owner ? ["/", "+", "__", "_", "-"].map((joint) => `${owner}${joint}${name}`) : []), name];
}

/** Names match in any case, as they do on GitHub. A clone may also be the only one in a folder of the right name. */
function clonesAt(folder: string, [step, ...rest]: string[]): string[] {
  if (step === undefined && isClone(folder)) return [resolve(folder)];
  let entries: string[];
  try {
    entries = readdirSync(folder);
  } catch {
    return [];
  }
  if (step === undefined) {
    const inner = entries.map((entry) => resolve(folder, entry)).filter(isClone);
    return inner.length === 1 ? inner : [];
  }
  return entries
    .filter((entry) => entry.toLowerCase() === step.toLowerCase())
    .flatMap((entry) => clonesAt(join(folder, entry), rest));
}

/** Git would take a plain folder for whichever repository lies above it. */
function isClone(folder: string): boolean {
  return existsSync(join(folder, ".git")) || ["HEAD", "objects"].every((name) => existsSync(join(folder, name)));
}
