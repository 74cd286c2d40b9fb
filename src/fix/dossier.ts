import type { Finding } from "../core/finding.js";
import type { Dossier } from "../core/fixes.js";
import type { Plan } from "./answers.js";
import type { Hold } from "./contract.js";

const RECOMMENDATION =
  /^\W*(?:(?:apply|skip|apply if .+else skip.*?)\W+confidence\W+(?:high|medium)|no strong opinion\W+depends on \S)/is;

export function isComplete(dossier: Plan["dossier"]): boolean {
  if (!dossier) return false;
  const { proposal, pros, cons, recommendation } = dossier;
  return proposal.trim() !== "" && pros.length > 0 && cons.length > 0 && RECOMMENDATION.test(recommendation);
}

/** The plan's dossier, with the finding's own words where it has none. Code alone says how to apply it. */
export function dossierOf(
  finding: Finding,
  hold: Hold,
  planned: Plan["dossier"],
  flags: readonly string[] = [],
): Dossier {
  const recommended = planned?.recommendation.trim() ?? "";
  const open = `no strong opinion: depends on ${OPEN_QUESTIONS[hold.kind]}.`;
  // The plan was written before any test ran, so its advice can't outlast a test that disagrees.
  const stands = RECOMMENDATION.test(recommended) && hold.kind !== "doubted" && hold.kind !== "defect";
  return {
    proposal: planned?.proposal.trim() || finding.correction || finding.title,
    userSees: planned?.userSees?.trim() || undefined,
    pros: planned?.pros.length
      ? planned.pros
      : [`It addresses this, at ${finding.path}:${finding.line}: ${finding.impact}`],
    cons: planned?.cons.length
      ? planned.cons
      : [`No test has proven it, so code that relies on ${finding.path} as it is may break.`],
    recommendation: stands ? recommended : open,
    toApply: toApply(hold, `\`${["review-loop", ...flags, "--apply", finding.id].join(" ")}\``),
  };
}

const OPEN_QUESTIONS: Record<Hold["kind"], string> = {
  limit: "whether the benefit is worth a change of this reach",
  forbidden: "what the owner of that file wants",
  untestable: "what a test of it would show",
  failed: "why the attempt failed",
  doubted: "whether the defect is real, since its test passed without a fix",
  defect: "whether the code or the new test has the expected behaviour wrong",
};

function toApply({ kind }: Hold, command: string): string {
  switch (kind) {
    case "limit":
      return `With the branch checked out, run ${command} with the same \`test-command\`. The tests must still pass.`;
    case "forbidden":
      return "Make the change by hand. Approval doesn't lift this rule.";
    case "untestable":
      return `Set \`test-command\` to one that passes and runs a test file within 60 s, then run ${command}.`;
    case "failed":
      return `Read what happened in fixes.md. Then make the change by hand, or try again with ${command}.`;
    case "doubted":
      return `Check the finding against the test in fixes.md. If it is real, try again with ${command}.`;
    case "defect":
      return `Read the failing test in fixes.md and correct the code. Then add the tests with ${command}.`;
  }
}
