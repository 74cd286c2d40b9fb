import type { ObjectId, Repo, TreeEntry } from "../../core/repo.js";
import { rememberSuccess } from "../../lib/maps.js";
import { SAMPLE_BYTES } from "../../lib/text.js";
import { readDiff } from "./diff.js";
import { blame, log } from "./history.js";
import { shallowCommits } from "./locate.js";
import type { GitObject } from "./objects.js";
import { decodePath, fieldsOf } from "./process.js";
import type { ScratchRepo } from "./scratch.js";
import { search } from "./search.js";

const MAX_BLOB_BYTES = 100 * 2 ** 20;
/** The scope, the checks and the reviewers each read a changed file, so small ones are kept until there are too many. */
const KEPT = { blobBytes: 2 ** 18, totalBytes: 32 * 2 ** 20 };

export function createRepo(scratch: ScratchRepo): Repo {
  const trees = new Map<ObjectId, Promise<Map<string, TreeEntry>>>();
  const kept = new Map<ObjectId, GitObject>();
  let keptBytes = 0;

  /** With at least its first `length` bytes. */
  async function readBlob(id: ObjectId, length: number): Promise<GitObject | undefined> {
    const object = kept.get(id) ?? (await scratch.objects.read(id, Math.max(length, KEPT.blobBytes)));
    if (object?.type !== "blob") return undefined;
    if (object.size > KEPT.blobBytes || kept.has(id)) return object;
    if (keptBytes > KEPT.totalBytes) {
      kept.clear();
      keptBytes = 0;
    }
    kept.set(id, object);
    keptBytes += object.size;
    return object;
  }

  return {
    diff: (base, head) => readDiff(scratch, base, head),
    // A commit that is missing now may be fetched later.
    tree: (commit) => rememberSuccess(trees, commit, () => readTree(scratch, commit)),
    async blob(id) {
      const object = await readBlob(id, MAX_BLOB_BYTES);
      return object && object.size <= MAX_BLOB_BYTES ? object.bytes : undefined;
    },
    async peek(id) {
      const object = await readBlob(id, SAMPLE_BYTES);
      return object && { size: object.size, start: object.bytes.subarray(0, SAMPLE_BYTES) };
    },
    search: (commit, query) => search(scratch, commit, query),
    log: (head, options) => log(scratch, shallowCommits(scratch), head, options),
    blame: (commit, path, from, to) => blame(scratch, shallowCommits(scratch), { commit, path, from, to }),
  };
}

async function readTree({ git }: ScratchRepo, commit: ObjectId): Promise<Map<string, TreeEntry>> {
  const tree = new Map<string, TreeEntry>();
  for (const record of fieldsOf(await git.bytes(["ls-tree", "-r", "-z", commit]))) {
    const tab = record.indexOf("\t");
    const [mode = "", , blob = ""] = record.toString("latin1", 0, tab).split(" ");
    const path = decodePath(record.subarray(tab + 1));
    tree.set(path, { path, mode, blob });
  }
  return tree;
}
