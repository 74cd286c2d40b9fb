import { mkdir, readdir, readFile, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeAtomically } from "../adapters/write-files.js";
import { totalUsage } from "../core/caller.js";
import type { Change } from "../core/change.js";
import type { Engine } from "../core/engine.js";
import { fileFault, messageOf, UserError } from "../core/errors.js";
import type { Receipt } from "../core/receipt.js";
import type { Review } from "../core/review.js";
import { digest } from "../lib/digest.js";
import { decodeReceipt, encodeReceipt } from "../receipt/codec.js";
import type { ReviewRequest } from "../review/prepare.js";
import type { LocalScope } from "./invocation.js";

const KEPT = 200;

/** What makes two runs reviews of the same piece of work, so that the second starts from the first one's receipt. */
export function workOf(scope: LocalScope, change: Change, branch: string | undefined): unknown[] {
  const head = scope.kind === "range" && isName(scope.head) ? scope.head : branch;
  if (scope.kind === "paths") return [scope.kind, head, change.paths?.toSorted()];
  // `HEAD~1` and the index's parent move on with each commit, and what lies beyond them is other work.
  const moves = scope.kind === "staged" || (scope.base !== undefined && !isName(scope.base));
  return [scope.kind, head, moves ? change.base : scope.base];
}

function isName(revision: string | undefined): revision is string {
  return revision !== undefined && !/^(HEAD|@|[0-9a-f]{7,64})$|[~^]|@\{/.test(revision);
}

export function receiptFile(gitDir: string, work: unknown[], name: string | undefined): string {
  return join(receiptFolder(gitDir), digest([work, name]).slice(0, 32));
}

const receiptFolder = (gitDir: string): string => join(gitDir, "review-loop", "receipts");

/** Those that can be read. */
export async function allReceipts(gitDir: string): Promise<{ file: string; receipt: Receipt }[]> {
  const folder = receiptFolder(gitDir);
  const names = await readdir(folder).catch(() => []);
  const loaded = names.map(async (name) => {
    const file = join(folder, name);
    const receipt = await loadReceipt(file, () => undefined);
    return receipt ? [{ file, receipt }] : [];
  });
  return (await Promise.all(loaded)).flat();
}

/** Where a finished local review leaves a copy of its receipt for other work that makes the same change. */
export function sharedFile(gitDir: string, { files, paths }: Change, name: string | undefined): string {
  const blobs = files.map(({ path, base, head }) => [path, base?.blob, head?.blob]);
  return receiptFile(gitDir, ["change", blobs, paths], name);
}

/** Spares a commit the review that it had while staged, and a pull request the one that it had as a branch. */
export async function withShared(request: ReviewRequest, engine: Engine, gitDir: string): Promise<ReviewRequest> {
  // A damaged copy costs only the saving, so it earns no warning.
  const lender = await loadReceipt(sharedFile(gitDir, request.change, request.settings.name), () => undefined);
  return lender ? (await import("../review/prepare.js")).withBorrowed(request, engine, lender) : request;
}

export async function loadReceipt(file: string, warn: (text: string) => void): Promise<Receipt | undefined> {
  const text = await readFile(file, "utf8").catch(() => undefined);
  if (text === undefined) return undefined;
  const receipt = decodeReceipt(text);
  if (!receipt) warn("The last run's receipt is damaged or from a newer version, so everything is reviewed again.");
  return receipt;
}

/** A run under other settings in which no model answered, as with `--model none`, must not wipe out a paid review. */
export function supersedes(receipt: Receipt, earlier: Receipt | undefined, { spent }: Review): boolean {
  return earlier === undefined || receipt.policy === earlier.policy || totalUsage(spent).outputTokens > 0;
}

/** Throws a `UserError` if it can't. */
export async function writeReceipt(file: string, receipt: Receipt): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    writeAtomically(file, encodeReceipt(receipt, Number.POSITIVE_INFINITY));
  } catch (error) {
    throw new UserError(`The receipt can't be saved in ${dirname(file)} (${fileFault(error)}).`);
  }
}

export async function saveReceipt(file: string, receipt: Receipt, warn: (text: string) => void): Promise<void> {
  try {
    await writeReceipt(file, receipt);
  } catch (error) {
    warn(`${messageOf(error)} The next run will review everything again.`);
    return;
  }
  // Another run may be pruning too, and an old receipt that stays does no harm.
  await prune(dirname(file)).catch(() => undefined);
}

async function prune(folder: string): Promise<void> {
  const files = (await readdir(folder)).map((name) => join(folder, name));
  if (files.length <= KEPT) return;
  const dated = await Promise.all(files.map(async (file) => ({ file, time: (await stat(file)).mtimeMs })));
  const oldest = dated.sort((a, b) => b.time - a.time).slice(KEPT);
  await Promise.all(oldest.map(({ file }) => rm(file)));
}
