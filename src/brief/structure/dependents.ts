import type { Definition } from "../../core/parser.js";
import { isTestPath } from "../../core/paths.js";
import { bindingOf } from "./binding.js";
import { type Codebase, type CodeFile, isImportLine } from "./codebase.js";
import { mayDeclare } from "./definitions.js";
import { kinshipOf } from "./kinship.js";
import { familyOf } from "./languages.js";
import { definitionLines, type Lead, useLines } from "./lead.js";
import { isCompound, referencesTo } from "./lexer.js";
import { filesNaming, type Mentions } from "./mentions.js";
import { moduleNameOf, nearness, packageOf, stemOf } from "./modules.js";
import { best, groupBy, Tally } from "./ranking.js";

/** A definition whose dependents are wanted. */
export interface Subject {
  file: CodeFile;
  definition: Definition;
  /** How much its callers matter, and how much its overrides and implementations do. */
  callers: number;
  kin: number;
  origin: string;
}

const MAX_FILES = 26;
const MAX_FILES_A_NAME = 8;
const MAX_USES_A_FILE = 3;

/** The words that `findDependents` needs the mentions of. */
export function wordsFor({ file, definition: { name, owner } }: Subject): string[] {
  return isCompound(name) ? [name] : [name, owner ?? moduleNameOf(file.path)].filter(Boolean);
}

/** The callers, tests, implementations and overrides of some definitions, in the changed files and beyond. */
export async function findDependents(
  codebase: Codebase,
  subjects: Subject[],
  mentions: Mentions,
  changed: CodeFile[],
): Promise<Lead[]> {
  const own = new Set(changed.map(({ path }) => path));
  const likely = new Tally<string>();
  for (const subject of subjects) {
    const guesses = [...guessFiles(codebase, subject, mentions)].filter(([path]) => !own.has(path));
    for (const [rank, [path, score]] of best(guesses, MAX_FILES_A_NAME, ([, score]) => score).entries())
      likely.add(path, score * 0.8 ** rank);
  }
  const files = new Map(
    [...changed, ...(await codebase.readAll(likely.top(MAX_FILES)))].map((file) => [file.path, file]),
  );

  const leads: Lead[] = [];
  for (const subject of subjects) {
    const { name } = subject.definition;
    const matches = mentions.get(name) ?? [];
    const namesakes = matches.filter(({ text }) => mayDeclare(text, name)).length;
    for (const [path, found] of groupBy(matches, (match) => match.path)) {
      const file = files.get(path);
      if (!file || file.dialect.family !== subject.file.dialect.family) continue;
      leads.push(
        ...(await dependentsIn(
          codebase,
          file,
          found.map(({ line }) => line),
          subject,
          namesakes,
        )),
      );
    }
  }
  return leads;
}

function guessFiles(codebase: Codebase, subject: Subject, mentions: Mentions): Map<string, number> {
  const { file, definition } = subject;
  const [name = "", home = name] = wordsFor(subject);
  const acquainted = filesNaming(mentions, home);
  const scores = new Map<string, number>();
  for (const [path, matches] of groupBy(mentions.get(name) ?? [], (match) => match.path)) {
    if (familyOf(path) !== file.dialect.family) continue;
    const sure = packageOf(path) === packageOf(file.path) || acquainted.has(path) ? 1 : 0.25;
    const declares = definition.owner !== undefined && matches.some(({ text }) => mayDeclare(text, name));
    const weight = Math.max(subject.callers, declares ? subject.kin : 0);
    scores.set(path, sure * weight * standing(codebase, file.path, path));
  }
  return scores;
}

/** Production code and a file's own tests come first, then the nearest. */
function standing(codebase: Codebase, path: string, other: string): number {
  return (isTestOf(path, other) ? 0.9 : codebase.relevance(other)) * (0.7 + 0.3 * nearness(path, other));
}

function isTestOf(path: string, other: string): boolean {
  const tested = stemOf(other).replace(/^test_|[._-](?:test|spec)$|(?:Tests?|Spec|IT)$/, "");
  return isTestPath(other) && [stemOf(path), moduleNameOf(path)].includes(tested);
}

async function dependentsIn(
  codebase: Codebase,
  file: CodeFile,
  lines: number[],
  subject: Subject,
  namesakes: number,
): Promise<Lead[]> {
  const { definition, origin } = subject;
  const { name, owner } = definition;
  const target = { path: subject.file.path, owner };
  const uses = lines
    .filter((line) => !isImportLine(file, line))
    .flatMap((line) =>
      referencesTo(name, file.code[line - 1] ?? "").map((reference) => {
        const bound = bindingOf(codebase.modules, file, reference, target);
        // The more things share a name, the less a guess is worth.
        return { line, reference, certainty: bound >= 0.8 ? bound : bound / Math.max(1, namesakes) ** 0.25 };
      }),
    );
  const declares = owner !== undefined && lines.some((line) => mayDeclare(file.code[line - 1] ?? "", name));
  if (!declares && !uses.some(({ certainty }) => certainty > 0.2)) return [];

  const definitions = await codebase.outline(file);
  const namesakesHere = definitions.filter((other) => other.name === name);
  const rank = standing(codebase, subject.file.path, file.path);
  const leads: Lead[] = [];
  const kin = await kinshipOf(codebase, subject, file, namesakes);
  for (const { definition: other, certainty } of kin) {
    leads.push({
      file,
      relation: "implementation",
      name,
      line: other.line,
      lines: definitionLines(file, other),
      weight: subject.kin * rank,
      certainty,
      origin,
    });
  }
  const inSignature = (line: number) => (other: Definition) => other.line <= line && line <= other.bodyLine;
  const hidden = file.path !== subject.file.path && namesakesHere.length > 0;
  const calls = uses.filter(
    ({ line, reference }) =>
      !(hidden && !reference.member) &&
      !(!reference.member && namesakesHere.some(inSignature(line))) &&
      !kin.some(({ definition: other }) => inSignature(line)(other)),
  );
  const relation = isTestPath(file.path) ? "test" : "caller";
  for (const { line, certainty } of best(
    calls,
    MAX_USES_A_FILE,
    (use) => use.certainty * (use.reference.called ? 1 : 0.8),
  )) {
    leads.push({
      file,
      relation,
      name,
      line,
      lines: useLines(file, definitions, line),
      weight: subject.callers * rank,
      certainty: certainty * (hidden ? 0.6 : 1),
      origin,
    });
  }
  return leads;
}
