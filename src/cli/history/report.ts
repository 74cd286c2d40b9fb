import { openCheckout } from "../../adapters/git/checkout.js";
import { createGitHub, serverOf } from "../../adapters/github/github.js";
import { openOutputDir } from "../../adapters/write-files.js";
import type { Checkout } from "../../core/checkout.js";
import { UserError } from "../../core/errors.js";
import type { Settings } from "../../core/settings.js";
import { figure } from "../../lib/phrases.js";
import { reportPage } from "../../report/receipts/page.js";
import { reportReceipts } from "../../report/receipts/report.js";
import { policyReader } from "../../run/prepare.js";
import { diskFile } from "../../settings/file.js";
import { mergeSettings } from "../../settings/merge.js";
import { policyFor } from "../../settings/resolve.js";
import { parseRepositoryAddress, type RepositoryAddress } from "../addresses.js";
import type { CliContext } from "../context.js";
import type { PageFormat } from "../options.js";
import type { ExitCode } from "../terminal.js";
import { printHistory, settingsAt } from "./page.js";

export interface ReportInvocation {
  since: Date;
  until: Date;
  repo?: string;
  format: PageFormat;
}

const PROGRESS_EVERY = 250;

export async function totalReceipts(
  { repo, format, ...period }: ReportInvocation,
  context: CliContext,
): Promise<ExitCode> {
  const { given, env, signal, warn } = context;
  const { "github-token": token, "output-dir": outputDir } = given.values;
  if (token === undefined) {
    throw new UserError(
      "report needs a token for GitHub. Set GITHUB_TOKEN, for example to what `gh auth token` prints.",
    );
  }
  // A report needs no checkout, but takes its repository and settings from one.
  const checkout = await openCheckout(".", { env, signal }).catch(() => undefined);
  const { address, settings } = await subjectOf(repo, checkout, context).finally(() => checkout?.close());
  context.limit(settings.timeout);
  const folder = outputDir === undefined ? undefined : await openOutputDir(outputDir);

  const report = await reportReceipts(createGitHub({ ...address, token, env }), {
    ...period,
    signal,
    repository: address.repository,
    name: settings.name,
    receiptAuthor: settings["receipt-author"],
    progress(read) {
      if (read % PROGRESS_EVERY === 0) warn(`Read ${figure(read)} pull requests.`);
    },
  });
  return printHistory(report, reportPage(report), { format, folder }, context);
}

async function subjectOf(
  typed: string | undefined,
  checkout: Checkout | undefined,
  context: CliContext,
): Promise<{ address: RepositoryAddress; settings: Settings }> {
  const { env, given } = context;
  const origin = parseRepositoryAddress((await checkout?.originUrl()) ?? "");
  const named = typed ?? (env.GITHUB_REPOSITORY || undefined);
  const address = named
    ? (parseRepositoryAddress(named) ?? parseRepositoryAddress(`${serverOf(env)}/${named}`))
    : origin;
  if (!address) throw new UserError("Can't tell which repository on GitHub is meant. Name it with --repo OWNER/NAME.");

  const isHere = origin?.repository.toLowerCase() === address.repository.toLowerCase();
  // A job's checkout has no origin/HEAD, and its default branch can have any name.
  const tip = isHere && ((await checkout?.defaultBase())?.commit ?? (await checkout?.resolve("HEAD")));
  if (checkout && tip) return { address, settings: await settingsAt(tip, checkout, context) };
  const { config } = given.values;
  const file = config === undefined ? undefined : await diskFile(config);
  const shared = await policyFor(given, file, { policy: policyReader(context, async () => address.serverUrl) });
  return { address, settings: mergeSettings(given, file, undefined, shared).settings };
}
