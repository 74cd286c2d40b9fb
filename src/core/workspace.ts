import type { Change } from "./change.js";
import type { ObjectId } from "./repo.js";

export interface FileWrite {
  path: string;
  bytes: Uint8Array;
}

export interface CommandRun {
  /** `error` means that it never started, and `output` says why. */
  end: "passed" | "failed" | "timeout" | "stopped" | "error";
  /** Both streams as they came, with the middle left out if long. Not redacted. */
  output: string;
  milliseconds: number;
}

export interface CommandOptions {
  /** Takes the place of `{file}`. Without it, the placeholder is dropped. */
  file?: string;
  limitMs: number;
  signal: AbortSignal;
}

/** The work tree, and the only way to write to it or to run the project's code. One fix is under way at a time. */
export interface Workspace {
  /** Readies the tree for fixes to this change and returns a commit of the code as it stands. Throws a `UserError`. */
  enter(change: Change): Promise<ObjectId>;
  /** Undefined when nothing is there. Throws a `UserError` for a link, or for a path that leads through one. */
  read(path: string): Uint8Array | undefined;
  /** Adds to the fix under way. Whatever it replaces is first saved where a later run would find it. */
  write(files: readonly FileWrite[]): void;
  /** The files of the fix under way that no longer hold what was written. */
  disturbed(): string[];
  run(command: string, options: CommandOptions): Promise<CommandRun>;
  /** Accepts the fix under way. `head` is the code as it now stands: a commit on the branch, if `committed`. */
  keep(message: string): Promise<{ head: ObjectId; committed: boolean }>;
  /** Undoes the fix under way, if there is one. */
  restore(): void;
  /** Every kept fix as one patch, with this many lines of context. Not redacted. */
  patch(context: number): Promise<Uint8Array>;
  /** What people should know: a version that was set aside, files that a command changed, an unsigned commit. */
  notes(): Promise<string[]>;
}

export type Push = { pushed: true } | { pushed: false; moved: boolean; reason: string };

/** A CI job's checkout. `enter` takes it to the change's head and hides its credentials; `leave` puts both back. */
export interface JobWorkspace extends Workspace {
  /** Pushes the kept fixes, unless the branch has left the head that was entered. */
  push(branch: string): Promise<Push>;
  leave(): Promise<void>;
}
