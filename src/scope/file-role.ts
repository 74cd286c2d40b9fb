import { languageOf } from "../code/languages.js";
import { isFixture, isPlacedAsDocs, isTestPath, roleOfName } from "../code/roles.js";
import type { Role } from "../core/change.js";
import { UserError } from "../core/errors.js";
import { LIMITS, type Repo, type TreeEntry } from "../core/repo.js";
import { decodeText, startsAsUtf8 } from "../lib/text.js";
import type { Attributes } from "./attributes.js";
import { inVendorFolder } from "./folders.js";
import { hasLibraryBanner, looksGenerated } from "./generated.js";
import { isEncrypted, isLfsPointer, isVideo } from "./opaque.js";

/** What is known of a path before its file is opened. All but `used` is the base branch's word. */
export interface SkipRules {
  ignores(path: string): boolean;
  declared(path: string): Attributes;
  folderRole(path: string): Promise<"vendored" | "generated" | undefined>;
  /** Files that reviewed code uses, each with the role under which it is reviewed for that. */
  used: ReadonlyMap<string, Role>;
}

/** One side of a changed file, judged alone. */
export interface FileVersion {
  role: Role;
  size: number;
  /** Its content is not text, whatever its name promises. */
  binary: boolean;
  /** What its content says that it is. Anyone can write that, so it counts only on the base. */
  claims?: "generated" | "vendored";
}

/** These steer builds and agents, so no marker or attribute takes them out of a review. */
const ALWAYS_READ: readonly Role[] = ["workflow", "manifest", "instructions"];
const MAY_BE_MARKED: readonly Role[] = ["source", "test", "config"];

export async function readVersion(repo: Repo, entry: TreeEntry, policy: SkipRules): Promise<FileVersion> {
  const { path, mode } = entry;
  const plain = { size: 0, binary: false };
  const named = await namedRole(path, policy);
  if (named === "ignored" || named === "env") return { ...plain, role: named };
  if (mode === "120000") return { ...plain, role: "symlink" };
  if (mode === "160000") return { ...plain, role: "submodule" };

  const blob = await repo.peek(entry.blob);
  if (!blob) throw new UserError(`This clone lacks the content of ${path}; use a complete one.`);
  const { start, size } = blob;
  const text = decodeText(start);
  const wholeText = async (): Promise<string> => {
    const bytes = size > start.length && size <= LIMITS.fileBytes ? await repo.blob(entry.blob) : undefined;
    return (bytes ? decodeText(bytes) : text) ?? "";
  };
  const declared = policy.declared(path);
  if (await isEncrypted({ path, start, text, declared: declared.encrypted === true }, wholeText))
    return { role: "encrypted", size, binary: text === undefined };
  const isAsset = isVideo(path, start) || (text === undefined && (declared.binary === true || isFixture(path)));
  if (isAsset && !policy.used.has(path) && !ALWAYS_READ.includes(named)) return { role: "binary", size, binary: true };

  const version = { role: overrule(named, path, start, text), size, binary: text === undefined };
  if (text === undefined || !MAY_BE_MARKED.includes(version.role)) return version;
  if (declared.generated !== false && (await looksGenerated(path, text, wholeText)))
    return { ...version, claims: "generated" };
  const copied = declared.vendored !== false && inVendorFolder(path) && hasLibraryBanner(text);
  return copied ? { ...version, claims: "vendored" } : version;
}

/** The role that a path has before its content is looked at. */
export async function namedRole(path: string, policy: SkipRules): Promise<Role> {
  const role = roleOfName(path);
  if (role === "env") return role;
  if (policy.ignores(path)) return "ignored";
  const used = policy.used.get(path);
  if (used) return used;
  const declared = policy.declared(path);
  const folder = await policy.folderRole(path);
  // A library's manifest is its own affair, but an agent obeys instructions in any folder that it is allowed to open.
  const steers = role === "workflow" || role === "instructions";
  if (folder && declared[folder] !== false && (!steers || /(?:^|\/)node_modules\//.test(path))) return folder;
  if (ALWAYS_READ.includes(role)) return role;
  if (declared.generated) return role === "lock" ? role : "generated";
  if (declared.vendored) return "vendored";
  if (role === "generated" && declared.generated === false) return isTestPath(path) ? "test" : "source";
  return role === "docs" && !isPlacedAsDocs(path) ? "config" : role;
}

/** What a file holds can overrule its name. */
function overrule(named: Role, path: string, start: Uint8Array, text: string | undefined): Role {
  if (text !== undefined && isLfsPointer(text)) return "lfs";
  if (named === "vendored" || named === "generated" || named === "lock") return named;
  const script = start[0] === 0x23 && start[1] === 0x21;
  if (script && (named === "docs" || named === "binary")) return "source";
  if (text === undefined) {
    // Padding a program with control bytes must not get it past the review.
    const program = script || ALWAYS_READ.includes(named) || (named !== "docs" && languageOf(path).name !== undefined);
    return program ? named : "binary";
  }
  // An interpreter will run `logo.png` if it is asked to.
  const disguised =
    named === "binary" && text !== "" && startsAsUtf8(start) && !start.includes(0) && !text.startsWith("%PDF");
  return disguised ? "source" : named;
}
