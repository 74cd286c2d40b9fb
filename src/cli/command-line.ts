import { version } from "../adapters/assets.js";
import { createSecrets } from "../adapters/secrets.js";
import type { ProgressEvent } from "../core/engine.js";
import { explanationOf, UserError } from "../core/errors.js";
import { createSanitiser } from "../render/sanitise.js";
import { progressLine } from "../render/terminal.js";
import type { Deadline } from "../run/process.js";
import { type Surroundings, startCommand } from "./context.js";
import { helpText, printHelp } from "./help.js";
import { readInvocation } from "./invocation.js";
import { EXIT, type ExitCode, type Terminal } from "./terminal.js";

export interface CommandLine {
  /** `argv` is what follows the program's name. What it throws is for `explain`. */
  run(argv: string[], deadline: Deadline): Promise<ExitCode>;
  /** Says why the command must end now, and gives its exit code. */
  explain(error: unknown): Promise<ExitCode>;
  warn(text: string): void;
}

/** One run of the command, which knows the process only through `env`, the terminal and the current folder. */
export function createCommandLine(env: NodeJS.ProcessEnv, terminal: Terminal): CommandLine {
  const secrets = createSecrets();
  const { err } = terminal;
  const tell = (text: string): Promise<void> => err.write(`${createSanitiser(secrets).plain(text)}\n`);
  const warn = (text: string): void => void tell(text);
  const progress = (event: ProgressEvent): void => {
    const line = progressLine(event, secrets, err);
    if (line) void err.write(`${line}\n`);
  };
  return {
    warn,
    async run(argv, deadline) {
      try {
        return await dispatch(argv, { ...deadline, env, terminal, secrets, progress, warn });
      } catch (error) {
        if (!deadline.signal.aborted) throw error;
        // Whatever broke off, the interruption is its cause.
        warn(deadline.signal.reason.message);
        return EXIT.incomplete;
      }
    },
    async explain(error) {
      await tell(explanationOf(error, version));
      return error instanceof UserError ? EXIT.usage : EXIT.incomplete;
    },
  };
}

/** The commands that read their own flags. */
const SUBCOMMANDS = new Map([
  ["backtest", async () => (await import("./backtest.js")).runBacktest],
  ["dismiss", async () => (await import("./dismiss.js")).runDismiss],
  ["eval", async () => (await import("./eval.js")).runEval],
  ["report", async () => (await import("./report.js")).runReport],
]);

async function dispatch(argv: string[], surroundings: Surroundings): Promise<ExitCode> {
  const subcommand = await SUBCOMMANDS.get(argv[0] ?? "")?.();
  if (subcommand) return subcommand(argv.slice(1), surroundings);
  const invocation = readInvocation(argv, surroundings.env);
  if (invocation.command === "help") return printHelp(helpText(), surroundings.terminal);
  if (invocation.command === "version") return printHelp(`${version}\n`, surroundings.terminal);
  const context = startCommand(invocation.given, surroundings);
  if (invocation.command === "init") return (await import("./init.js")).init(context);
  if (invocation.command === "doctor") return (await import("./doctor.js")).doctor(context, invocation.path);
  return (await import("./review.js")).runReview(invocation, context);
}
