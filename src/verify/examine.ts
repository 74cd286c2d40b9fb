import { citation, exhibits } from "../agent/claims.js";
import { bullets, numbered, numberedFrom, pathLabel } from "../agent/quoting.js";
import { consult, type Session, type StepRecord, type View } from "../agent/session.js";
import type { VerifierAnswer } from "../core/answers.js";
import { readCited, sift, spanOf } from "../core/evidence.js";
import { atLeast, type Claim, type Evidence, type Finding, PRIORITIES } from "../core/finding.js";
import { prompt } from "../core/prompts.js";

const EXCERPT_MARGIN = 12;
const MAX_EXCERPTS = 4;

/** A verifier's answer, with its quotes checked: `evidence` holds only those that exist. */
export interface Testimony extends VerifierAnswer {
  /** True when it cited code and none of it exists. */
  baseless: boolean;
}

/** Puts one finding to a fresh verifier. `task` is the prompt's text, which ends with what to answer. */
export async function examine(
  session: Session,
  view: View,
  finding: Finding,
  task: string,
): Promise<{ testimony?: Testimony; step: StepRecord }> {
  const objection = async (answer: VerifierAnswer): Promise<string | undefined> => {
    const grave = atLeast(finding.priority, "P1") || atLeast(answer.priority ?? "P3", "P1");
    const { invented } = await sift(session, answer.evidence);
    if (!grave || invented.length === 0) return undefined;
    return prompt(session.prompts, "replies#invented-verdict", { quotes: bullets(invented.map(citation)) });
  };
  const { outcome, step } = await consult(session, view, {
    step: `verify:${finding.id}`,
    purpose: "verify",
    // Ahead of every part's reading: a finding that was paid for is worthless until it is verified.
    rank: PRIORITIES.indexOf(finding.priority) - PRIORITIES.length,
    text: [task, ...(await excerptsFor(session, view, finding))].join("\n\n"),
    result: session.results.verdict,
    objection,
  });
  if (!outcome.ok) return { step };
  const { real, invented } = await sift(session, outcome.value.evidence);
  return { step, testimony: { ...outcome.value, evidence: real, baseless: real.length === 0 && invented.length > 0 } };
}

/** Who raised a claim, and how sure they were, is left out: neither is evidence. */
export function showClaim({ prompts }: Session, claim: Claim, number: number): string {
  const line = (text: string): string => text.replace(/\s*\n\s*/g, " ");
  const told = prompt(prompts, "verify#claim", {
    number,
    priority: claim.priority,
    category: claim.category,
    title: line(claim.title),
    failurePath: line(claim.failurePath),
    impact: line(claim.impact),
    evidence: exhibits(claim.evidence),
  });
  if (claim.suggestion === undefined) return told;
  const text = numberedFrom(claim.line, claim.suggestion.split("\n"));
  return `${told}\n${prompt(prompts, "verify#suggestion", { from: claim.line, to: claim.endLine ?? claim.line, text })}`;
}

/** The code around each quote that the diff doesn't already show, which saves the verifier a turn. */
async function excerptsFor(session: Session, view: View, finding: Finding): Promise<string[]> {
  const near = (a: Evidence, b: Evidence): boolean =>
    a.path === b.path && a.side === b.side && Math.abs(a.line - b.line) < EXCERPT_MARGIN;
  const wanted = finding.evidence
    .filter((item, index, all) => !view.shown.has(item.path) && all.findIndex((other) => near(item, other)) === index)
    .slice(0, MAX_EXCERPTS);
  const excerpts: string[] = [];
  for (const item of wanted) {
    const source = await readCited(session, item.side, item.path);
    if (typeof source === "string") continue;
    const { line, endLine } = spanOf(item);
    const text = numbered(source.lines, line - EXCERPT_MARGIN, endLine + EXCERPT_MARGIN);
    excerpts.push(prompt(session.prompts, "verify#excerpt", { path: pathLabel(item.path), side: item.side, text }));
  }
  return excerpts;
}
