import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

/** A path among the programs that `.ci/run` installs. */
export function tool(path: string): string {
  const folder = process.env.CI_TOOLS;
  if (!folder) throw new Error("Start this with .ci/run, which installs the programs that it needs.");
  return join(folder, path);
}

/** Both streams come back as one text. */
export async function execute(
  program: string,
  args: string[],
  { input, ...options }: { cwd?: string; env?: NodeJS.ProcessEnv; input?: string } = {},
): Promise<{ code: number | null; output: string }> {
  const child = spawn(program, args, options);
  const chunks: Buffer[] = [];
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => chunks.push(chunk));
  child.stdin.end(input);
  const [code] = await once(child, "close");
  return { code, output: Buffer.concat(chunks).toString() };
}
