import type { Change } from "../core/change.js";
import type { Finding } from "../core/finding.js";
import type { Fixes } from "../core/fixes.js";
import type { Receipt } from "../core/receipt.js";
import type { ObjectId } from "../core/repo.js";
import type { Review } from "../core/review.js";
import type { Workspace } from "../core/workspace.js";

export interface Reviewed {
  review: Review;
  receipt: Receipt;
}

/** A maintainer's word that one fix may pass the limits on size and judgement. */
export interface Approval {
  finding: Finding;
  /** What the dossier proposed, if it is still at hand. */
  proposal?: string;
}

export interface LoopOptions {
  workspace: Workspace;
  /** The same change, frozen and read again with this head. */
  reread(head: ObjectId): Promise<Change>;
  /** With `fix: off`, nothing else is fixed. */
  approvals?: Approval[];
  /** Rounds that earlier runs pushed, which count towards `max-rounds`. Set only when these will be pushed too. */
  pushedRounds?: number;
}

export interface LoopResult {
  /** The review of the head that the run started on. */
  first: Reviewed;
  /** The review of the code as the loop left it: `first` again when nothing was fixed. */
  last: Reviewed;
  fixes: Fixes;
  notes: string[];
  /** For `output-dir`, by name, and safe to publish. */
  files: Record<string, string | Uint8Array>;
}
