import { prompt } from "../../agent/prompts.js";
import { bullets, clip, pathLabel } from "../../agent/quoting.js";
import { consult, type Session, type StepRecord, type View } from "../../agent/session.js";
import { findUsers } from "../../context/new-users.js";
import { findRelatedCode } from "../../context/related-code.js";
import type { PartCode } from "../../context/surroundings.js";
import type { Brief, RelatedCode } from "../../core/brief.js";
import type { ChosenDepth } from "../../core/depth.js";
import { messageOf } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import { owes, type Part } from "../../core/part.js";

const MAX_KNOWN = 40;

export interface Background {
  related: RelatedCode;
  /** The change's view with the related code and the known findings added, for all the steps of a part. */
  view: View;
  notes: string[];
}

export interface Briefing {
  /** Absent at `quick`, when the step failed, and when it had already run for these files. */
  brief?: Brief;
  /** The view with the brief added, for the steps that come after it. */
  view: View;
  steps: StepRecord[];
}

/**
 * Adds what every step is told beyond the change. `known` are findings that nobody need raise again.
 * `newUsers` are files whose uses of the part must be shown.
 */
export async function addBackground(
  session: Session,
  part: Part,
  code: Promise<PartCode>,
  view: View,
  known: readonly Finding[],
  newUsers: readonly string[],
): Promise<Background> {
  const { related, notes } = await relatedCodeOrNote(session, part, code, newUsers);
  return { related, notes, view: extended(session, view, [showKnown(session, part, known), related.text]) };
}

/** Asks for the brief, which may ask for any of the `lanes` that the settings allow. A quick review has none. */
export async function buildBrief(
  session: Session,
  view: View,
  { part, depth }: { part: Part; depth: ChosenDepth },
  lanes: readonly { name: string; description: string }[],
): Promise<Briefing> {
  const id = { kind: "brief" } as const;
  if (!owes(part, id)) return { view, steps: [] };
  if (depth.level === "quick") {
    return { view, steps: [{ id, part: view.part, status: "skipped", reason: "Not part of a quick review." }] };
  }
  const allowed = session.settings.lanes;
  const menu = lanes.filter(({ name }) => allowed.includes("auto") || allowed.includes(name));
  const { outcome, step } = await consult(session, view, {
    step: id,
    purpose: "review",
    // Ahead of its part's lanes, since other steps wait on it.
    rank: (view.part ?? 0) - 0.5,
    text: prompt(session.prompts, "brief", {
      lanes: bullets(menu.map(({ name, description }) => `${name}: ${description}`)),
    }),
    result: session.results.brief,
  });
  if (!outcome.ok) return { view, steps: [step] };
  return { brief: outcome.value, view: extended(session, view, [showBrief(session, outcome.value)]), steps: [step] };
}

/** A block of its own, so that the blocks before it are still read from the cache. */
function extended({ secrets }: Session, view: View, sections: readonly string[]): View {
  const block = secrets.redact(sections.filter(Boolean).join("\n\n"));
  return block ? { ...view, blocks: [...view.blocks, block] } : view;
}

/** The excerpts only save the reviewers some reading, so a review goes on without them. */
async function relatedCodeOrNote(
  session: Session,
  { files }: Part,
  code: Promise<PartCode>,
  newUsers: readonly string[],
): Promise<Pick<Background, "related" | "notes">> {
  try {
    const found = [
      await findRelatedCode(await code, session.prompts),
      await findUsers({ change: session.change, files, among: new Set(newUsers) }, session),
    ];
    const text = found.flatMap((one) => one.text || []).join("\n\n");
    return { related: { text, excerpts: found.flatMap(({ excerpts }) => excerpts) }, notes: [] };
  } catch (error) {
    const note = `Related code could not be traced, so the reviewers had to look it up themselves: ${messageOf(error)}`;
    return { related: { text: "", excerpts: [] }, notes: [note] };
  }
}

function showBrief({ prompts }: Session, brief: Brief): string {
  const lists = {
    facts: brief.facts,
    inferences: brief.inferences,
    invariants: brief.invariants,
    hypotheses: brief.hypotheses.map(({ risk }) => risk),
    questions: brief.questions,
  };
  const sections = Object.entries(lists)
    .filter(([, items]) => items.length > 0)
    .map(([name, items]) => prompt(prompts, `briefing#${name}`, { items: bullets(items) }));
  return [prompt(prompts, "briefing#intent", { items: bullets([brief.intent]) }), ...sections].join("\n");
}

function showKnown({ prompts }: Session, { files }: Part, known: readonly Finding[]): string {
  const rows = known
    .filter((finding) => files.some(({ path }) => path === finding.path))
    .slice(0, MAX_KNOWN)
    .map(({ path, line, title, priority }) => `${pathLabel(path)}:${line} ${clip(title, 200)} (${priority})`);
  return rows.length > 0 ? prompt(prompts, "briefing#known", { items: bullets(rows) }) : "";
}
