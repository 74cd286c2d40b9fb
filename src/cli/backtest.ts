import { UserError } from "../core/errors.js";
import type { SettingName } from "../core/settings.js";
import { integer } from "../settings/values.js";
import { type Surroundings, startCommand } from "./context.js";
import { parseFlag, parsePageFormat, readSubcommand } from "./flags.js";
import { optionRows, printHelp } from "./help.js";
import { type Option, PAGE_FORMAT } from "./options.js";
import type { ExitCode } from "./terminal.js";

const OPTIONS = {
  last: { value: "N", help: "How many merged changes to review. Default: 20." },
  "dry-run": { help: "Print an estimate, without calling a model." },
  "write-cases": { value: "FILE", help: "Add the changes to a case file for eval, to be labelled." },
  fresh: { help: "Review every change again instead of resuming." },
  format: PAGE_FORMAT,
  help: { help: "Print this help." },
} as const satisfies Record<string, Option>;

const HELP = `Reviews a branch's last merged changes, each as it stood then, and shows what each gate would have
blocked. It posts nothing.

Usage:
  review-loop backtest --last N [--base BRANCH] [flags]

Examples:
  review-loop backtest --last 30 --dry-run
  review-loop backtest --last 30 --max-cost 50 --format html > backtest.html

Flags:
${optionRows(OPTIONS).join("\n")}

The settings in review-loop --help apply too. --max-cost covers the whole command, and --timeout
each review. Reviews are kept in --output-dir, so run the same command again to go on.

Exit codes:
  0 every change was reviewed, whatever was found, 2 bad usage or settings, 3 some change was not
`;

const ALIEN: readonly SettingName[] = ["post", "upload-sarif", "submit-decision", "fix", "reproduce", "head"];

/** `argv` is what follows the word `backtest`. */
export async function runBacktest(argv: string[], surroundings: Surroundings): Promise<ExitCode> {
  const { env, terminal } = surroundings;
  const { operands, typed, given } = readSubcommand("backtest", argv, env, OPTIONS, (name) => !ALIEN.includes(name));
  if (typed("help") === "true") return printHelp(HELP, terminal);
  if (operands.length > 0) throw new UserError("backtest takes only flags: review-loop backtest --last 30 --base main");
  const invocation = {
    last: parseFlag("last", integer(1, 1000), typed("last") ?? "20"),
    format: parsePageFormat(typed("format")),
    dryRun: typed("dry-run") === "true",
    fresh: typed("fresh") === "true",
    caseFile: typed("write-cases"),
  };
  const { testHistory } = await import("./history/backtest.js");
  return testHistory(invocation, startCommand(given, surroundings));
}
