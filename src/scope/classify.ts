import { isArtworkOrTable } from "../code/roles.js";
import { type ChangedFile, DOCUMENTATION, type Role } from "../core/change.js";
import type { DiffLimits } from "../core/diff-limits.js";
import { type DiffLine, type FileDiff, LIMITS, type Repo, type TreeEntry } from "../core/repo.js";
import { decode, isBinary, isLossy, splitLines } from "../lib/text.js";
import { type FileVersion, readVersion, type SkipRules } from "./file-role.js";

const SKIPS: Partial<Record<Role, string>> = {
  docs: DOCUMENTATION,
  lock: "lock file",
  binary: "binary file",
  lfs: "Git LFS pointer",
  encrypted: "encrypted file",
  vendored: "vendored code",
  generated: "generated or built file",
  env: "environment file, never sent to a model",
  ignored: "matches the ignore setting",
};

export const REMEDY = "list it under `ignore` in the base branch's settings";

const isReviewed = ({ role }: FileVersion): boolean => SKIPS[role] === undefined;

/** A file is skipped only when both of its versions would be. A rename across that line may become two files. */
export async function classify(
  repo: Repo,
  file: FileDiff,
  policy: SkipRules,
  left: DiffLimits,
): Promise<ChangedFile[]> {
  const [base, head] = await versionsOf(repo, file, policy);
  if (file.kind === "renamed" && file.base && file.head && base && head && mustSplit(base, head)) {
    const [gone, come] = await Promise.all([
      whole(repo, file.base, "removed", left),
      whole(repo, file.head, "added", left),
    ]);
    // The patch quotes both versions, so it goes with the one that is skipped and may be withheld.
    (isReviewed(base) ? come : gone).patch = file.patch;
    return [label(gone, base, undefined), await markLossy(repo, label(come, undefined, head))];
  }
  return [await markLossy(repo, label(file, base, head))];
}

async function markLossy(repo: Repo, file: ChangedFile): Promise<ChangedFile> {
  const isRead = file.skip === undefined && file.unreadable === undefined && file.hunks.length > 0;
  const bytes = isRead && file.head?.mode.startsWith("100") ? await repo.blob(file.head.blob) : undefined;
  return bytes && isLossy(bytes) ? { ...file, lossy: true } : file;
}

/** What a file says of its origin counts only if the base has it, and only while the change keeps it. */
async function versionsOf(repo: Repo, file: FileDiff, policy: SkipRules): Promise<(FileVersion | undefined)[]> {
  const [base, head] = await Promise.all([file.base, file.head].map((side) => side && readVersion(repo, side, policy)));
  if (!base?.claims) return [base, head];
  // Git pairs files by likeness, so an edited rename may be new code under a borrowed header.
  const inherits = head?.claims && (file.kind !== "renamed" || file.base?.blob === file.head?.blob);
  return [{ ...base, role: base.claims }, inherits ? { ...head, role: base.claims } : head];
}

/**
 * Code that moves in from a skipped place has never been reviewed, so all of it is new. Code that moves to where no
 * model may read is reviewed as a deletion.
 */
function mustSplit(base: FileVersion, head: FileVersion): boolean {
  return isReviewed(base) ? head.role === "ignored" || head.role === "env" : isReviewed(head);
}

function label(file: FileDiff, base: FileVersion | undefined, head: FileVersion | undefined): ChangedFile {
  // An asset that takes the place of an empty file replaces no code.
  const placeholder = base?.size === 0 && head?.role === "binary";
  const versions = (placeholder ? [head] : [head, base]).filter((version) => version !== undefined);
  // Code that becomes a link is still judged as code.
  const reviewed = versions.filter(isReviewed);
  const isPointer = ({ role }: FileVersion): boolean => role === "symlink" || role === "submodule";
  const role = (reviewed.find((version) => !isPointer(version)) ?? reviewed[0] ?? versions[0])?.role ?? "source";
  const skip = SKIPS[role];
  if (skip) return { ...file, role, skip };
  // That a file goes or moves can be reviewed without its content.
  if (!head || file.base?.blob === file.head?.blob) return { ...file, role };
  if (head.binary) {
    return { ...file, role, unreadable: `its content is not text; save it as UTF-8, or ${REMEDY}` };
  }
  if (versions.some(({ size }) => size > LIMITS.fileBytes)) {
    const isCorpus = role === "config" && /\.txt$/i.test(file.path);
    if (isCorpus || isArtworkOrTable(file.path))
      return { ...file, role: "binary", skip: "data or artwork too large to sample" };
    return {
      ...file,
      role,
      unreadable: `it is over the limit of ${LIMITS.fileBytes / 2 ** 20} MB a file; split it, or ${REMEDY}`,
    };
  }
  return { ...file, role };
}

/** The diff that adds or deletes all of a file. */
async function whole(repo: Repo, entry: TreeEntry, kind: "added" | "removed", left: DiffLimits): Promise<FileDiff> {
  const blob = await repo.peek(entry.blob);
  const readable = blob !== undefined && blob.size <= LIMITS.fileBytes && !isBinary(blob.start);
  if (readable) left.take({ bytes: blob.size });
  const bytes = readable ? await repo.blob(entry.blob) : undefined;
  const texts = bytes ? splitLines(decode(bytes)) : [];
  left.take({ lines: texts.length });
  const side = kind === "added" ? "head" : "base";
  const lines = texts.map((text, index): DiffLine => ({ kind, text, [side]: index + 1 }));
  const [added, removed] = kind === "added" ? [lines.length, 0] : [0, lines.length];
  const hunk = {
    baseStart: Math.sign(removed),
    baseCount: removed,
    headStart: Math.sign(added),
    headCount: added,
    lines,
  };
  const hunks = lines.length > 0 ? [hunk] : [];
  return {
    path: entry.path,
    kind: kind === "added" ? kind : "deleted",
    [side]: entry,
    hunks,
    added,
    removed,
    patch: "",
  };
}
