import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, openSync, readFileSync, readSync, rmSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

// To start a program, Node copies its own process, and for a test worker that costs several times what git then takes.
// So a worker starts one small shell, which starts the rest. Windows copies nothing, and needs no shell.

interface Launch {
  cwd: string;
  env: Record<string, string>;
  input: string | Uint8Array;
}

let shell: ReturnType<typeof startShell> | undefined;

/** Like `execFileSync`: gives the program's output, and throws what it said if it fails. */
export function launch(program: string, args: string[], options: Launch): string {
  if (process.platform === "win32")
    return execFileSync(program, args, { ...options, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });

  shell ??= startShell();
  const { file, runJob } = shell;
  const variables = Object.entries(options.env).map(([name, value]) => `${name}=${value}`);
  writeFileSync(
    file("job"),
    `cd ${quoted(options.cwd)} && export ${quoted(...variables)} && exec ${quoted(program, ...args)}`,
  );
  writeFileSync(file("input"), options.input);
  if (runJob() === "0") return readFileSync(file("output"), "utf8");
  throw new Error(`Command failed: ${program} ${args.join(" ")}\n${readFileSync(file("errors"), "utf8")}`);
}

function quoted(...words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}

/** It ends with this process, when its input closes. */
function startShell() {
  const folder = mkdtempSync(join(tmpdir(), "review-loop-shell-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  const file = (name: string) => join(folder, name);
  // A named pipe can be waited on without returning to the event loop.
  execFileSync("mkfifo", [file("codes")]);
  const child = spawn("/bin/sh", { cwd: folder, env: {}, stdio: ["pipe", "ignore", "inherit"] });
  for (const handle of [child, child.stdin as Socket]) handle.unref();
  child.stdin.write("exec >codes\n");
  const codes = openSync(file("codes"), "r");

  /** Gives the exit code. */
  function runJob(): string {
    child.stdin.write("(. ./job) <input >output 2>errors; echo $?\n");
    const code = Buffer.alloc(8);
    return code.toString("latin1", 0, readSync(codes, code)).trim();
  }
  return { file, runJob };
}
