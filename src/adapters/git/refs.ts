import { join } from "node:path";
import type { DefaultBase } from "../../core/checkout.js";
import type { ObjectId } from "../../core/repo.js";
import { type Git, isObjectId, withoutPasswords } from "./process.js";
import { commitAt, type ScratchRepo } from "./scratch.js";

const USUAL_BASES = ["main", "master", "develop"];
const ORIGIN_HEAD = "refs/remotes/origin/HEAD";

/** A partial clone would otherwise ask its server, without our token, for whatever it lacks. */
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

/** `main~2` is `main` and `~2`. */
export function splitRevision(revision: string): [name: string, steps: string] {
  const at = revision.search(/[~^]/);
  return at === -1 ? [revision, ""] : [revision.slice(0, at), revision.slice(at)];
}

export async function resolveRevision(
  user: Git,
  scratch: ScratchRepo,
  revision: string,
): Promise<ObjectId | undefined> {
  if (!/^\P{Cc}+$/u.test(revision)) return undefined;
  const [name, steps] = splitRevision(revision);
  const start = isObjectId(name) ? name : name === "HEAD" ? undefined : await branchTip(user, name);
  // The long-lived reader remembers where a shallow history ended, so it is not asked for parents.
  if (start && !steps) return commitAt(scratch, start);
  // Standard input has no options, so a tag may be called `-x`.
  const input = `${start ?? name}${steps}^{commit}\n`;
  const fetched = { GIT_OBJECT_DIRECTORY: join(scratch.folder, "objects"), GIT_SHALLOW_FILE: scratch.shallowFile };
  const env = { ...OFFLINE, ...fetched };
  const { stdout } = await user.attempt(["cat-file", "--batch-check=%(objectname)"], { input, env });
  return stdout.toString().split("\n").find(isObjectId);
}

/** Left to itself, git prefers a tag, which anyone who can push one could use to move the base. */
async function branchTip(user: Git, name: string): Promise<ObjectId | undefined> {
  const refs = ["heads", "remotes", "remotes/origin"].map((folder) => `refs/${folder}/${name}`);
  return firstListed(await user.text(["for-each-ref", "--format=%(objectname)%09%(refname)", ...refs]), refs);
}

/** Git matches refs loosely, so the rows of `ID TAB REF` are searched for the exact names, in their order. */
export function firstListed(listing: string, refs: readonly string[]): ObjectId | undefined {
  const rows = listing.split("\n").map((row) => row.split("\t"));
  return refs.map((ref) => rows.find((row) => row[1] === ref)?.[0]).find(Boolean);
}

export async function currentBranch(user: Git): Promise<string | undefined> {
  const { stdout } = await user.attempt(["symbolic-ref", "--quiet", "HEAD"]);
  return /^refs\/heads\/([^\n]+)/.exec(stdout.toString())?.[1];
}

export async function originUrl(user: Git): Promise<string | undefined> {
  const { stdout } = await user.attempt(["config", "--get", "remote.origin.url"]);
  return withoutPasswords(stdout.toString().trim()) || undefined;
}

export async function defaultBase(user: Git): Promise<DefaultBase | undefined> {
  const usual = ["heads", "remotes/origin"].map((folder) => USUAL_BASES.map((name) => `refs/${folder}/${name}`));
  const format = "--format=%(refname) %(objectname) %(symref)";
  const listed = await user.text(["for-each-ref", format, ORIGIN_HEAD, ...usual.flat()]);
  const refs = listed.split("\n").map((row) => row.split(" "));
  const found = [[ORIGIN_HEAD], ...usual].map((names) => refs.filter(([ref = ""]) => names.includes(ref)));
  const [[ref, commit, target] = [], other] = found.find(({ length }) => length > 0) ?? [];
  if (!ref || !commit || other) return undefined;
  const name = (target || ref).replace(/^refs\/\w+\//, "");
  return { name, commit, pushed: refs.find(([each]) => each === `refs/remotes/origin/${name}`)?.[1] };
}
