import { tmpdir } from "node:os";
import { getExecOutput } from "@actions/exec";
import { messageOf, UserError } from "../../core/errors.js";

type Release = readonly [major: number, minor: number];

const OLDEST: Release = [2, 31];

export const INSTALL_GIT = `Install git ${OLDEST.join(".")} or later, and put it on PATH.`;

/** Such as `2.39.5`. Throws a `UserError` when git is missing or too old. */
export async function gitVersion(env: NodeJS.ProcessEnv): Promise<string> {
  const defined = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const options = { cwd: tmpdir(), env: Object.fromEntries(defined), silent: true };
  const { stdout } = await getExecOutput("git", ["--version"], options).catch((error: unknown) => {
    throw new UserError(`Can't run git (${messageOf(error)}). ${INSTALL_GIT}`);
  });
  const version = /\d+\.\d+\S*/.exec(stdout)?.[0] ?? stdout.trim();
  if (isAtLeast(version, OLDEST)) return version;
  throw new UserError(`git ${version} is too old. ${INSTALL_GIT}`);
}

/** False for a text that holds no version. */
export function isAtLeast(version: string, release: Release): boolean {
  const [, major, minor] = /(\d+)\.(\d+)/.exec(version) ?? [];
  return (Number(major) - release[0] || Number(minor) - release[1]) >= 0;
}
