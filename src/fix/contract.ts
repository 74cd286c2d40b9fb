import type { Finding } from "../core/finding.js";
import type { FixExit } from "../core/fixes.js";
import type { Workspace } from "../core/workspace.js";

/** A maintainer's word that one fix may pass the limits on size and judgement. */
export interface Approval {
  id: string;
  /** The finding as it was flagged, for when the first review doesn't raise it again. */
  finding?: Finding;
  /** What the dossier proposed, if it is still at hand. */
  proposal?: string;
}

export interface LoopOptions {
  workspace: Workspace;
  /** With `fix: off`, nothing else is fixed. */
  approvals?: Approval[];
  /** What the command that a dossier names needs before `--apply`, such as `--pr 12`. */
  flags?: string[];
  /** Rounds that earlier runs pushed, which count towards `max-rounds`. Set only when these will be pushed too. */
  pushedRounds?: number;
}

export interface Stop {
  exit: FixExit;
  reason: string;
}

/** Why a finding is not fixed. */
export interface Hold {
  /**
   * Approval lifts a `limit`, and never what is `forbidden`. An `untestable` fix lacks tests that could prove it.
   * A `failed` fix didn't pass them, a `doubted` finding's test never failed, and a `defect` is what a new test of
   * supposedly working code found.
   */
  kind: "limit" | "forbidden" | "untestable" | "failed" | "doubted" | "defect";
  reason: string;
  /** Set when no other finding could fare better. */
  stop?: Stop;
}
