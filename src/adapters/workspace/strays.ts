import type { Checkout } from "../../core/checkout.js";
import { listed } from "../../core/phrases.js";
import type { ObjectId } from "../../core/repo.js";
import type { Git } from "../git/process.js";
import { changedPaths } from "./git.js";
import { setAside } from "./journal.js";

/**
 * Says where the work tree differs from the `expected` one. A command can overwrite uncommitted work, whose only other
 * copy ends with the run, so any version that the commit `tip` lacks is set aside.
 */
export async function accountForStrays(
  git: Git,
  checkout: Checkout,
  expected: ObjectId,
  tip: ObjectId,
): Promise<string[]> {
  if (expected === tip && (await changedPaths(git)).length === 0) return [];
  const actual = await checkout.snapshot("work-tree");
  const { repo } = checkout;
  const [was, is, committed] = await Promise.all([repo.tree(expected), repo.tree(actual), repo.tree(tip)]);
  const paths = [...new Set([...was.keys(), ...is.keys()])].filter(
    (path) => was.get(path)?.blob !== is.get(path)?.blob,
  );
  if (paths.length === 0) return [];

  const notes = [`Something other than a fix, perhaps the tests, changed ${listed(paths)}. That was left as it is.`];
  for (const path of paths) {
    const entry = was.get(path);
    if (!entry?.mode.startsWith("100") || entry.blob === committed.get(path)?.blob) continue;
    const env = { GIT_OBJECT_DIRECTORY: checkout.scratchObjects };
    const bytes = await git.bytes(["cat-file", "--filters", `${expected}:${path}`], { env });
    notes.push(`The uncommitted work that ${path} held before is in ${setAside(checkout, path, bytes)}.`);
  }
  return notes;
}
