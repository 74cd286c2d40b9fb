import { type ChildProcess, spawnSync } from "node:child_process";
import { tmpdir } from "node:os";

export const WINDOWS: boolean = process.platform === "win32";

/** Ends a process and all that it started, on Windows, which has no process groups to signal. */
export function endTree(child: ChildProcess): void {
  // A dead process has no tree to end, and its id may be another's by now.
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  // Windows looks for a program in the current folder first, where a change could put its own.
  spawnSync("taskkill", ["/pid", String(child.pid), "/t", "/f"], { cwd: tmpdir(), windowsHide: true });
  // Where taskkill is missing or refuses, the children stay, but nothing waits for them.
  child.kill();
}
