import { posix } from "node:path";
import type { GuidelineOutcome } from "../../core/review.js";
import { groupsOf } from "../../lib/maps.js";
import { matcher } from "../../lib/paths.js";
import { figure, listed } from "../../lib/phrases.js";
import { undecodedNotes } from "../../settings/team-files.js";
import { KINDS } from "./formats.js";
import { isEverywhere, type Reach } from "./reach.js";
import type { Guideline, GuidelineSource } from "./read.js";
import { promiseOf, shortened, withoutRepeats } from "./trim.js";

/** In characters, for one part of a change. Every step of the part pays for them. */
const BUDGET = { all: 60_000, each: 24_000, optional: 12_000 };
/** A longer contributing guide is mostly about process, which no step should pay for. */
const LONG_GUIDE = 6000;
/** Less of a text than this is not worth its heading. */
const LEAST = 1000;

/** A guideline as a part's reviewers get it: once, however many ways lead to its text. */
export interface Allotted extends Guideline {
  reaches: Reach[];
  /** The text before it lost what another guideline says too. */
  whole: string;
  /** How many characters, all likely about process, were taken out of the text to make it fit. */
  trimmed: number;
  /** How many characters of the text fit. */
  room: number;
}

/** The guidelines over these files, in the order in which they get room: the most specific first. */
export function allot(guidelines: readonly Guideline[], paths?: readonly string[]): Allotted[] {
  const ranked = guidelines
    .filter(({ text, reach }) => text !== "" && (paths?.some(reach.covers) ?? true))
    .sort(
      (a, b) =>
        Number(a.optional === true) - Number(b.optional === true) ||
        b.reach.specificity - a.reach.specificity ||
        KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) ||
        (a.optional ? byPromise(a, b) : 0),
    );
  const left = { ...BUDGET };
  const allotted: Allotted[] = [];
  // Our own rules are known by their paths, so one never stands in for another.
  for (const copies of groupsOf(ranked, ({ kind, path, text }) => (kind === "own" ? `\0${path}` : text))) {
    const [first] = copies;
    const all = copies.filter(({ optional }) => first.optional || !optional).map(({ reach }) => reach);
    const reaches = all.some(isEverywhere) ? [] : all;
    const wanted = allotted
      .filter((other) => first.kind !== "own" && other.room > 0 && scopeOf(other.reaches) === scopeOf(reaches))
      .reduce((rest, other) => withoutRepeats(rest, other.text.slice(0, other.room)), first.text);
    const most = Math.min(left.all, left.each, first.optional ? left.optional : left.all);
    const mayHoldProcess = first.kind === "agent" || first.kind === "contributing";
    const aim = first.kind === "contributing" ? Math.min(most, LONG_GUIDE) : most;
    const text = mayHoldProcess && wanted.length > aim && aim >= LEAST ? shortened(wanted, aim) : wanted;
    const room = text.length <= most ? text.length : most < LEAST ? 0 : most;
    left.all -= room;
    if (first.optional) left.optional -= room;
    allotted.push({ ...first, text, whole: first.text, trimmed: wanted.length - text.length, room, reaches });
  }
  return allotted;
}

/** Linked documents are a mixed lot. Short ones go first among equals, so that one long list doesn't starve them all. */
function byPromise(a: Guideline, b: Guideline): number {
  return promiseOf(posix.basename(b.path)) - promiseOf(posix.basename(a.path)) || a.text.length - b.text.length;
}

function scopeOf(reaches: readonly Reach[]): string {
  return [...new Set(reaches.map(({ folder, patterns }) => JSON.stringify([folder, patterns])))].join();
}

/** What became of each file, by path. `allotted` holds the choices for every part, and the worst of them counts. */
export function outcomesOf(guidelines: readonly Guideline[], allotted: readonly Allotted[]): GuidelineOutcome[] {
  const known = new Set(guidelines.map(({ path }) => path));
  const outcomes = groupsOf(guidelines, ({ path }) => path).map((passages): GuidelineOutcome => {
    const outcome = outcomeOf(passages, allotted);
    const unfollowed = passages.flatMap((passage) => passage.unfollowed ?? []).filter((path) => !known.has(path));
    if (unfollowed.length === 0 || outcome.status === "unread") return outcome;
    return { ...outcome, reason: `${outcome.reason ?? ""} Not followed: ${listed(unfollowed)}.`.trim() };
  });
  return outcomes.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function outcomeOf(passages: [Guideline, ...Guideline[]], allotted: readonly Allotted[]): GuidelineOutcome {
  const [{ path, problem }] = passages;
  const remark = passages.find((passage) => passage.remark)?.remark;
  const texts = new Set(passages.map(({ text }) => text).filter(Boolean));
  if (texts.size === 0) return { path, status: "unread", reason: problem ? `It ${problem}` : remark };
  const uses = allotted.filter(({ whole }) => texts.has(whole));
  const [short] = uses.filter(isCut).sort((a, b) => b.room - a.room);
  if (!short) return { path, status: "read", reason: remark };
  if (uses.every(({ room }) => room === 0)) {
    return { path, status: "unread", reason: "Other guidelines took all the room." };
  }
  if (short.room === 0) return { path, status: "cut", reason: "Other guidelines left no room for some of it." };
  const fit = `Only ${figure(short.room)} of ${figure(short.text.length + short.trimmed)} characters fit.`;
  return { path, status: "cut", reason: short.trimmed > 0 ? `${fit} What reads like process went first.` : fit };
}

export function isCut({ text, room, trimmed }: Allotted): boolean {
  return trimmed > 0 || room < text.length;
}

/** What the team should hear of without opening the list: rules that it meant to be read, and that were not. */
export async function guidelineNotes(
  { repo, policy, settings }: GuidelineSource,
  guidelines: readonly Guideline[],
  allotted: readonly Allotted[],
): Promise<string[]> {
  const paths = settings.guidelines.length > 0 ? [...(await repo.tree(policy)).keys()] : [];
  const idle = settings.guidelines.filter((pattern) => !pattern.startsWith("!") && !paths.some(matcher([pattern])));
  const cut = allotted.filter(({ optional, room, text }) => !optional && room < text.length).map(({ path }) => path);
  const notes = [
    ...guidelines.flatMap(({ path, problem }) => (problem ? `${path} ${problem}` : [])),
    ...guidelines.flatMap(({ path, text }) => undecodedNotes(path, [text])),
    ...idle.map((pattern) => `\`${pattern}\` in \`guidelines\` matches no file on the base branch.`),
    ...(cut.length > 0
      ? [`There was no room for all of ${listed(cut)}. Shorten the rules, or scope them to paths.`]
      : []),
  ];
  return [...new Set(notes)];
}
