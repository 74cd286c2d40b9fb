import { prompt } from "../../agent/prompts.js";
import { bullets, clip, pathLabel, quoted } from "../../agent/quoting.js";
import type { Session } from "../../agent/session.js";
import type { Part } from "../../core/part.js";
import type { GuidelineOutcome } from "../../core/review.js";
import { mask } from "../../core/secrets.js";
import { either } from "../../lib/phrases.js";
import { mayRepair } from "../../settings/team-files.js";
import type { Reach } from "./reach.js";
import { type Guideline, type GuidelineSource, readGuidelines } from "./read.js";
import { type Allotted, allot, guidelineNotes, isCut, outcomesOf } from "./select.js";

const MAX_LISTED = 30;

type Reviewing = Pick<Session, "repo" | "change" | "settings">;

function sourceOf({ repo, change, settings }: Reviewing): GuidelineSource {
  return { repo, policy: change.policy, settings };
}

/** The base branch's guidelines that govern any file of a change, whole and not redacted. */
export function guidelinesOver(session: Reviewing): Promise<Guideline[]> {
  const paths = session.change.files.map(({ path }) => path);
  return readGuidelines(sourceOf(session), paths);
}

/** A guideline that is fit for a model: redacted, and cut to its room. Its text is empty when it got none. */
export interface ShownGuideline extends Allotted {
  cut: boolean;
}

/** The guidelines over these files, the most general first, so that the nearest has the last word. */
export async function guidelinesFor(session: Session, paths: readonly string[]): Promise<ShownGuideline[]> {
  const allotted = allot(await readGuidelines(sourceOf(session), paths), paths);
  const specificity = ({ reaches, reach }: Allotted): number => (reaches.length > 0 ? reach.specificity : 0);
  return Promise.all(
    allotted
      .sort((a, b) => specificity(a) - specificity(b))
      .map(async (guideline) => {
        const { path, room } = guideline;
        // Redacted before it is cut, so that no half of a secret is left.
        const text = room === 0 ? "" : await mask(session.secrets, guideline.text, path);
        return { ...guideline, cut: isCut(guideline), text: room < guideline.text.length ? clip(text, room) : text };
      }),
  );
}

/** Those in our own folder, which alone can rate a finding or set one aside. */
export async function ownRulesFor(session: Session, paths: readonly string[]): Promise<ShownGuideline[]> {
  return (await guidelinesFor(session, paths)).filter(({ kind }) => kind === "own");
}

/** The sections of a prompt that hold them. */
export function showGuidelines({ prompts }: Session, guidelines: readonly ShownGuideline[]): string[] {
  const say = (name: string, values?: Record<string, string>): string => prompt(prompts, `guidelines#${name}`, values);
  const label = ({ folder, patterns }: Reach): string =>
    [
      folder && say("under", { folder: pathLabel(`${folder}/`) }),
      patterns.length > 0 && say("matching", { patterns: patterns.map(pathLabel).join(", ") }),
    ]
      .filter(Boolean)
      .join(" ");
  const sections = guidelines
    .filter(({ text }) => text !== "")
    .map(({ path, reaches, text, cut }) => {
      const files = either([...new Set(reaches.map(label))]);
      const shown = say(files ? "scoped" : "everywhere", { path: pathLabel(path), files, text: quoted(text) });
      return cut ? `${shown}\n${say("cut")}` : shown;
    });
  const left = [
    ...new Set(guidelines.filter(({ text, cut }) => cut && text === "").map(({ path }) => pathLabel(path))),
  ];
  return left.length > 0 ? [...sections, say("left-out", { files: bullets(left.slice(0, MAX_LISTED)) })] : sections;
}

/** For the report: what the reviewers of these parts get. */
export async function accountForGuidelines(
  session: Reviewing,
  all: readonly Guideline[],
  parts: readonly Part[],
): Promise<{ outcomes: GuidelineOutcome[]; notes: string[] }> {
  // A repair withholds nearly everything, by no choice of the team's.
  if (parts.length === 0 || mayRepair(session.change.files)) return { outcomes: [], notes: [] };
  const groups = parts.map(({ files }) => files.map(({ path }) => path));
  const guidelines = all.filter(({ reach }) => groups.some((paths) => paths.some(reach.covers)));
  const allotted = groups.flatMap((paths) => allot(guidelines, paths));
  return {
    outcomes: outcomesOf(guidelines, allotted),
    notes: await guidelineNotes(sourceOf(session), guidelines, allotted),
  };
}

/** For `doctor`: every guideline of a commit, each as a change to any one file that it governs would get it. */
export async function surveyGuidelines(
  source: GuidelineSource,
): Promise<{ outcomes: (GuidelineOutcome & { reaches: Reach[] })[]; notes: string[] }> {
  const guidelines = await readGuidelines(source);
  const paths = [...(await source.repo.tree(source.policy)).keys()];
  const samples = new Set(guidelines.flatMap(({ reach }) => paths.find(reach.covers) ?? []));
  const allotted = [...samples].flatMap((path) => allot(guidelines, [path]));
  return {
    outcomes: outcomesOf(guidelines, allotted).map((outcome) => {
      const reaches = guidelines.filter(({ path }) => path === outcome.path).map(({ reach }) => reach);
      const idle = outcome.status === "read" && !reaches.some(({ covers }) => paths.some(covers));
      return { ...outcome, reaches, ...(idle && { status: "unread", reason: "Its patterns match no file yet." }) };
    }),
    notes: await guidelineNotes(source, guidelines, allotted),
  };
}
