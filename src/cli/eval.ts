import { UserError } from "../core/errors.js";
import type { SettingName } from "../core/settings.js";
import { choice, list, text } from "../settings/values.js";
import { type Surroundings, startCommand } from "./context.js";
import { parseFlag, readSubcommand } from "./flags.js";
import { optionRows, printHelp } from "./help.js";
import type { Option } from "./options.js";
import type { ExitCode } from "./terminal.js";

const OPTIONS = {
  clones: { value: "FOLDER", help: "Where the cases' repositories are. Default: the current folder." },
  "context-only": { help: "Measure only whether the files in needs_context_from reach the lanes. Needs no model." },
  only: { value: "ID", repeats: true, help: "Run only these cases." },
  "judge-model": { value: "TEXT", help: "The model that matches findings to labels. Default: verify-model." },
  fresh: { help: "Review every case again instead of resuming." },
  format: { value: "FORMAT", help: "What goes to stdout: text or json. Progress goes to stderr." },
  help: { help: "Print this help." },
} as const satisfies Record<string, Option>;

const HELP = `Scores the reviewer on labelled changes. It posts nothing and writes into no clone.

Usage:
  review-loop eval CASES.jsonl [flags]

Examples:
  review-loop eval cases.jsonl --clones ~/src --max-cost 50
  review-loop eval cases.jsonl --clones ~/src --context-only

Flags:
${optionRows(OPTIONS).join("\n")}

The settings in review-loop --help apply too. --max-cost covers the whole command, matching
included, and --timeout each review, matching and measurement. Finished cases are kept in
--output-dir, so run the same command again to go on.

Exit codes:
  0 every case was measured, 2 bad usage, settings or case file, 3 some case was not
`;

const ALIEN: readonly SettingName[] = ["post", "upload-sarif", "submit-decision", "fix", "reproduce", "base", "head"];

/** `argv` is what follows the word `eval`. */
export async function runEval(argv: string[], surroundings: Surroundings): Promise<ExitCode> {
  const { env, terminal } = surroundings;
  const { operands, typed, given } = readSubcommand("eval", argv, env, OPTIONS, (name) => !ALIEN.includes(name));
  if (typed("help") === "true") return printHelp(HELP, terminal);
  const [file, extra] = operands;
  if (file === undefined || extra !== undefined) {
    throw new UserError("eval takes one file of cases: review-loop eval CASES.jsonl --clones FOLDER");
  }
  const format = parseFlag("format", choice(["text", "json"]), typed("format") ?? "text");

  const invocation = {
    file,
    format,
    clones: typed("clones") ?? ".",
    only: list(text).parse(typed("only") ?? []),
    judgeModel: typed("judge-model"),
    contextOnly: typed("context-only") === "true",
    fresh: typed("fresh") === "true",
  };
  const { evaluate } = await import("./eval/evaluate.js");
  return evaluate(invocation, startCommand(given, surroundings));
}
