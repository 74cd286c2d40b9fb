import { count, figure } from "../core/phrases.js";
import { BYTES_PER_TOKEN } from "../core/pricing.js";
import { bytesOf } from "../review/split.js";
import { type Bench, linesOf, runCases, type Stage, timed, type Unmeasured } from "./bench.js";
import type { Case, Defect, Place } from "./cases.js";
import { linesShown, type Opening, openingsOf, type Way } from "./openings.js";
import { type Share, shareOf, sum } from "./share.js";

export const LEAST_ALLOWANCE = 8000;

interface Reach extends Place {
  /** True when every file that the defect needs is shown. */
  reached: boolean;
  files: { path: string; reached: boolean; lines: Partial<Record<Way, number>> }[];
}

interface MeasuredCase {
  id: string;
  status: "measured";
  /** Only those whose context is outside the diff. */
  defects: Reach[];
  diffTokens: number;
  addedTokens: number;
  allowedTokens: number;
  /** The review's own notes, such as that related code could not be traced. */
  remarks: string[];
}

export interface ContextScores {
  version: 1;
  mode: "context";
  complete: boolean;
  /** Defects with all of their files shown, defects with any, and the files one by one. */
  reached: { defects: Share; partly: Share; files: Share };
  withinAllowance: Share;
  cases: (MeasuredCase | Unmeasured)[];
  notes: string[];
}

/** Measures how much of the context that the labels ask for reaches the lanes unasked. No model is called. */
export async function scoreContext(cases: readonly Case[], bench: Bench): Promise<ContextScores> {
  const outcomes = await runCases(cases, bench, {
    measure: (labelled, stage) => timed(stage, bench.signal, (signal) => measure(labelled, stage, signal)),
    describe: ({ defects, addedTokens }: MeasuredCase) => {
      const reached = `${defects.filter((defect) => defect.reached).length} of ${count(defects.length, "defect")} reached`;
      return `${defects.length > 0 ? `${reached}, ` : ""}${figure(addedTokens)} tokens added`;
    },
  });
  const rows = outcomes.map(({ labelled: _, notes: __, ...row }) => row);
  const measured = rows.filter((row) => row.status === "measured");
  const defects = measured.flatMap((row) => row.defects);
  const isReached = ({ reached }: { reached: boolean }): boolean => reached;
  const unnamed = ({ defects }: Case): string[] =>
    defects
      .filter(({ outsideDiff, needs }) => outsideDiff && needs.length === 0)
      .map(({ path, line }) => `The defect at ${path}:${line} names no file in needs_context_from, so it is left out.`);
  return {
    version: 1,
    mode: "context",
    complete: measured.length === rows.length,
    reached: {
      defects: shareOf(defects, isReached),
      partly: shareOf(defects, ({ files }) => files.some(isReached)),
      files: shareOf(
        defects.flatMap(({ files }) => files),
        isReached,
      ),
    },
    withinAllowance: shareOf(measured, ({ addedTokens, allowedTokens }) => addedTokens <= allowedTokens),
    cases: rows,
    notes: outcomes.flatMap(({ id, notes, labelled }) =>
      [...notes, ...unnamed(labelled)].map((note) => `${id}: ${note}`),
    ),
  };
}

async function measure({ id, defects }: Case, stage: Stage, signal: AbortSignal): Promise<MeasuredCase> {
  const { files } = stage.request.change;
  const { openings, notes } = await openingsOf(stage, signal);
  const isOutside = (path: string): boolean => !files.some((file) => file.path === path);
  const wanted = defects.filter(({ needs, outsideDiff }) => needs.length > 0 && (outsideDiff ?? needs.some(isOutside)));
  const diffTokens = Math.ceil(bytesOf(files.filter(({ skip }) => skip === undefined)) / BYTES_PER_TOKEN);
  return {
    id,
    status: "measured",
    defects: await Promise.all(wanted.map((defect) => reachOf(defect, openings, stage))),
    diffTokens,
    addedTokens: sum(openings, ({ addedTokens }) => addedTokens),
    allowedTokens: Math.max(LEAST_ALLOWANCE, Math.floor(diffTokens / 2)),
    remarks: notes,
  };
}

/** In a change that is reviewed in parts, context helps only the lanes that are also shown the defect's file. */
async function reachOf({ path, line, endLine, needs }: Defect, openings: Opening[], stage: Stage): Promise<Reach> {
  const read = async (name: string) => ({ name, lines: (await linesOf(stage, name)) ?? [] });
  const [own, needed] = await Promise.all([read(path), Promise.all(needs.map(read))]);
  const readers = openings.filter((opening) => linesShown(opening, path, own.lines).diff);
  const filesIn = (opening: Opening): Reach["files"] =>
    needed.map(({ name, lines }) => {
      const shown = linesShown(opening, name, lines);
      return { path: name, reached: Object.keys(shown).length > 0, lines: shown };
    });
  const tally = (files: Reach["files"]): number => files.filter(({ reached }) => reached).length;
  const [files = filesIn({ text: "", addedTokens: 0 })] = (readers.length > 0 ? readers : openings)
    .map(filesIn)
    .sort((a, b) => tally(b) - tally(a));
  return { path, line, endLine, reached: tally(files) === files.length, files };
}
