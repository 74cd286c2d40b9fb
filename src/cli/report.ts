import { UserError } from "../core/errors.js";
import type { SettingName } from "../core/settings.js";
import { type Surroundings, startCommand } from "./context.js";
import { parsePageFormat, readSubcommand } from "./flags.js";
import { optionRows, printHelp } from "./help.js";
import { type Option, PAGE_FORMAT } from "./options.js";
import type { ExitCode } from "./terminal.js";

const OPTIONS = {
  since: { value: "WHEN", help: "A period such as 30d, 4w or 12h, or a date such as 2026-01-31. Default: 30d." },
  repo: { value: "OWNER/NAME", help: "The repository, by name or address. Default: GITHUB_REPOSITORY, then origin." },
  format: PAGE_FORMAT,
  help: { help: "Print this help." },
} as const satisfies Record<string, Option>;

const SETTINGS: readonly SettingName[] = ["github-token", "receipt-author", "name", "config", "timeout", "output-dir"];

const HELP = `Totals the receipts that reviews have left on a repository's pull requests. It calls no model and
posts nothing. It needs a token in GITHUB_TOKEN that can read pull requests.

Usage:
  review-loop report --since 30d [flags]

Examples:
  review-loop report --since 4w --repo acme/shop --format html > report.html
  review-loop report --format markdown >> "$GITHUB_STEP_SUMMARY"

Flags:
${optionRows(OPTIONS).join("\n")}

These settings apply too:
  ${SETTINGS.map((name) => `--${name}`).join(", ")}

Exit codes:
  0 every pull request was listed, 2 bad usage, settings or token, 3 the list broke off
`;

const HOURS = { h: 1, d: 24, w: 168 } as const;

/** `argv` is what follows the word `report`. */
export async function runReport(argv: string[], surroundings: Surroundings): Promise<ExitCode> {
  const { env, terminal } = surroundings;
  const { operands, typed, given } = readSubcommand("report", argv, env, OPTIONS, (name) => SETTINGS.includes(name));
  if (typed("help") === "true") return printHelp(HELP, terminal);
  if (operands.length > 0)
    throw new UserError("report takes only flags: review-loop report --since 30d --repo OWNER/NAME");
  const until = new Date();
  const period = { since: parseSince(typed("since") ?? "30d", until), until };
  const invocation = { ...period, repo: typed("repo"), format: parsePageFormat(typed("format")) };
  const { totalReceipts } = await import("./history/report.js");
  return totalReceipts(invocation, startCommand(given, surroundings));
}

/** A date with no time starts at midnight in UTC. */
export function parseSince(typed: string, now: Date): Date {
  const [, amount, unit] = /^(\d{1,4}) ?(h|d|w)(?:ours?|ays?|eeks?)?(?: ago)?$/.exec(typed.toLowerCase()) ?? [];
  const day = /^\d{4}-\d\d-\d\d(?=$|T)/.exec(typed)?.[0];
  // `Date` takes the 31st of any month.
  const isDay = day !== undefined && new Date(day).toJSON()?.startsWith(day);
  const since = new Date(unit ? now.getTime() - Number(amount) * HOURS[unit as keyof typeof HOURS] * 3_600_000 : typed);
  if ((unit || isDay) && since < now) return since;
  throw new UserError("--since: must be a period such as 30d, 4w or 12h, or a past date such as 2026-01-31");
}
