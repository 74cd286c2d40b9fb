import { createCommandLine } from "../../src/cli/command-line.js";
import type { Run, RunOptions } from "../support/bundle.js";
import { gitEnv, tempFolder } from "../support/repo.js";

/** `signal` stands for an interruption. */
type Options = Pick<RunOptions, "cwd" | "env"> & { signal?: AbortSignal };

/**
 * Any command line, without the bundle and its process, which costs a fraction of the time.
 * It moves into `cwd` meanwhile, so run one at a time.
 */
export function runCliInProcess(args: string[], options: Options): Promise<Omit<Run, "signal">> {
  return start(args, options, true);
}

/** The same, but it rejects with the error that the command would explain, such as the `UserError` of an exit 2. */
export function runInProcess(args: string[], options: Options): Promise<Omit<Run, "signal">> {
  return start(args, options, false);
}

async function start(args: string[], { cwd, env, signal = new AbortController().signal }: Options, explains: boolean) {
  const said = { stdout: "", stderr: "" };
  const output = (name: keyof typeof said) => ({
    colour: false,
    width: 100,
    write: async (text: string) => {
      said[name] += text;
    },
  });
  const terminal = { out: output("stdout"), err: output("stderr") };
  const { run, explain } = createCommandLine({ ...gitEnv, XDG_CACHE_HOME: tempFolder(), ...env }, terminal);
  const before = process.cwd();
  process.chdir(cwd);
  try {
    const running = run(args, { signal, limit: () => {}, timeLeft: () => Number.POSITIVE_INFINITY });
    const code = await (explains ? running.catch(explain) : running);
    return { code, ...said };
  } finally {
    process.chdir(before);
  }
}
