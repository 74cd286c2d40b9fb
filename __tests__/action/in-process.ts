import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createActionJob } from "../../src/action/job.js";
import type { Runner } from "../../src/action/runner.js";
import type { ActionOptions, ActionRun } from "../support/bundle.js";
import { gitEnv, tempFolder } from "../support/repo.js";

/** `signal` stands for a cancellation. */
export type StartAction = (
  options: ActionOptions & { signal?: AbortSignal },
) => Promise<Omit<ActionRun, "signal" | "stderr">>;

/** The Action without its bundle and its process, which costs a fraction of the time. Annotations go to `stdout`. */
export const runActionInProcess: StartAction = async ({
  cwd,
  inputs = {},
  event,
  env,
  signal = new AbortController().signal,
}) => {
  const temp = tempFolder();
  writeFileSync(join(temp, "event.json"), JSON.stringify(event?.payload));
  const result = { stdout: "", summary: "", outputs: {} as Record<string, string> };
  const runner: Runner = {
    input: (name) => inputs[name] ?? "",
    log(text) {
      result.stdout += `${text}\n`;
    },
    annotate: ({ level, file, message }) => runner.log(`::${level}${file ? ` file=${file}` : ""}::${message}`),
    output: (name, value) => void Object.assign(result.outputs, { [name]: value }),
    summarise: async (summary) => void Object.assign(result, { summary }),
  };
  const variables = { GITHUB_EVENT_NAME: event?.name, GITHUB_EVENT_PATH: join(temp, "event.json"), RUNNER_TEMP: temp };
  const job = createActionJob({ ...gitEnv, ...variables, GITHUB_WORKSPACE: cwd, ...env }, runner);
  const code = await job.run({ signal, limit: () => {} });
  return { ...result, code };
};
