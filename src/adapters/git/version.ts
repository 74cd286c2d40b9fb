import { tmpdir } from "node:os";
import { getExecOutput } from "@actions/exec";
import { messageOf, UserError } from "../../core/errors.js";

const OLDEST = [2, 31] as const;

export const INSTALL_GIT = `Install git ${OLDEST.join(".")} or later, and put it on PATH.`;

/** Such as `2.39.5`. Throws a `UserError` when git is missing or too old. */
export async function gitVersion(env: NodeJS.ProcessEnv): Promise<string> {
  const defined = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const options = { cwd: tmpdir(), env: Object.fromEntries(defined), silent: true };
  const { stdout } = await getExecOutput("git", ["--version"], options).catch((error: unknown) => {
    throw new UserError(`Can't run git (${messageOf(error)}). ${INSTALL_GIT}`);
  });
  const [version = stdout.trim(), major, minor] = /(\d+)\.(\d+)\S*/.exec(stdout) ?? [];
  if ((Number(major) - OLDEST[0] || Number(minor) - OLDEST[1]) >= 0) return version;
  throw new UserError(`git ${version} is too old. ${INSTALL_GIT}`);
}
