import { UserError } from "../core/errors.js";
import type { FindingRecord } from "../core/finding-record.js";
import { mask } from "../core/secrets.js";
import { groupsOf } from "../lib/maps.js";
import { applyDismissals } from "../receipt/dismissals.js";
import { createSanitiser } from "../render/sanitise.js";
import { place } from "../render/wording.js";
import { inCheckout } from "../run/context.js";
import { type Surroundings, startCommand } from "./context.js";
import { givenBy } from "./flags.js";
import { printHelp } from "./help.js";
import { addDismissals } from "./local-dismissals.js";
import { allReceipts, writeReceipt } from "./receipts.js";
import { EXIT, type ExitCode } from "./terminal.js";

const USAGE = "review-loop dismiss ID REASON";

const HELP = `Sets a false alarm aside on this machine, so that it no longer blocks a local review.

Usage:
  ${USAGE}

ID is the eight characters that the report shows beside the finding. The dismissal holds until the
code around the finding changes and a verifier finds that it fails all the same. It doesn't count
on a pull request: there, reply /review-loop dismiss REASON.
`;

/** The reason is the rest of the line as it was typed, since it may well name a flag. */
export async function runDismiss(
  [typed = "", ...words]: readonly string[],
  surroundings: Surroundings,
): Promise<ExitCode> {
  const { env, terminal, secrets } = surroundings;
  if (typed === "--help" || typed === "-h") return printHelp(HELP, terminal);
  const id = typed.replaceAll("`", "").toLowerCase();
  if (!/^[0-9a-f]{8}$/.test(id))
    throw new UserError(`Write ${USAGE}, where ID is the eight characters beside a finding.`);
  const reason = words.join(" ").trim();
  if (reason === "") throw new UserError(`Say why it is no defect: review-loop dismiss ${id} REASON`);

  const context = startCommand(givenBy({ flags: new Map(), operands: [] }, env), surroundings);
  return inCheckout(context, async ({ gitDir }) => {
    // The time tells this dismissal from an earlier one in the same words, which may have lapsed.
    const dismissal = { id, by: "the local user", reason: await mask(secrets, reason), comment: Date.now() };
    const known: FindingRecord[] = [];
    // A staged review, the branch's and their shared copy may all hold the finding.
    for (const { file, receipt } of await allReceipts(gitDir)) {
      const index = receipt.findings.findIndex((finding) => finding.id === id);
      const [finding] = index === -1 ? [] : applyDismissals(receipt.findings.slice(index, index + 1), [dismissal]);
      if (!finding) continue;
      known.push(finding);
      if (finding.status === "dismissed")
        await writeReceipt(file, { ...receipt, findings: receipt.findings.with(index, finding) });
    }
    const dismissed = known.find(({ status }) => status === "dismissed");
    if (!dismissed)
      throw new UserError(
        known[0]
          ? `${id} is ${known[0].status}, so there is nothing to dismiss.`
          : `No local review here has a finding ${id}. Run the review again, and copy the id from its report.`,
      );
    // Each receipt may have seen it in other code. One that quotes none, as the size limit's, holds for its own work only.
    const places = known.flatMap(({ status, priority, history: { around } }) =>
      status === "dismissed" && around ? { ...dismissal, upTo: priority, around } : [],
    );
    const added = groupsOf(places, ({ around, upTo }) => `${around} ${upTo}`).map(([first]) => first);
    await addDismissals(gitDir, added, context.warn);
    const said = `Dismissed ${id}, ${dismissed.priority} ${dismissed.title} (${place(dismissed)}).`;
    await terminal.out.write(`${createSanitiser(secrets).plain(said)}\n`);
    return EXIT.pass;
  });
}
