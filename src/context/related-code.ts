import { prompt } from "../agent/prompts.js";
import type { Excerpt, RelatedCode } from "../core/brief.js";
import type { Change } from "../core/change.js";
import type { Prompts } from "../core/engine.js";
import { remember } from "../lib/maps.js";
import type { Candidate } from "./candidate.js";
import type { ChangedCode } from "./changed-code.js";
import { listChangedSignatures } from "./changed-signatures.js";
import type { Codebase, CodeFile } from "./codebase.js";
import { Excerpts } from "./excerpts.js";
import { findCandidates } from "./search/find-candidates.js";
import { selectExcerpts } from "./select-excerpts.js";
import { hunkLinesOf, type PartCode } from "./surroundings.js";
import { findVersions, type VersionLines } from "./versions.js";

/** All that a search found, before any of it is chosen. */
interface SearchResult extends PartCode {
  candidates: Candidate[];
  versions: VersionLines[];
}

/** The most of the room that the list of signatures, and the manifests, may take from the excerpts. */
const SHARES = { signatures: 0.12, versions: 0.08 };
/** Below this, a link is worth a look but not a second review. */
const DEPENDENCY_CERTAINTY = 0.5;

/** In a vast change tests are most of the text, and what they refer to seldom earns a place. */
const LEAST_EFFORT_FOR_TESTS = 0.25;

const isProduction = ({ changed }: ChangedCode): boolean => changed.role !== "test";

/** Finds the code that a change's diff doesn't show but its reviewers need. The same input gives the same bytes. */
export async function findRelatedCode(code: PartCode, prompts: Prompts): Promise<RelatedCode> {
  return showRelatedCode(await searchAround(code), prompts);
}

export async function searchAround(code: PartCode): Promise<SearchResult> {
  const { codebase, edits } = code;
  const [candidates, versions] = await Promise.all([
    findCandidates(codebase, codebase.effort < LEAST_EFFORT_FOR_TESTS ? edits.filter(isProduction) : edits),
    findVersions(codebase, headsOf(edits)),
  ]);
  return { ...code, candidates, versions };
}

export function showRelatedCode(found: SearchResult, prompts: Prompts): RelatedCode {
  const { change, files, codebase, edits, surroundings, allowance, candidates, versions } = found;
  const capacity = allowance - surroundings.bytes;
  const signatures = listChangedSignatures(prompts, edits, capacity * SHARES.signatures);
  const compose = (excerpts: string): string =>
    [signatures, prompt(prompts, "related-code#excerpts", { excerpts })].filter(Boolean).join("\n\n");
  const visible = new Map(
    files.map((file) => [file.path, new Set([...hunkLinesOf(file), ...(surroundings.lines.get(file.path) ?? [])])]),
  );
  const excerpts = new Excerpts(prompts, capacity - Buffer.byteLength(compose("")), visible);
  for (const { file, lines } of versions) {
    for (const line of lines)
      if (excerpts.fullness() < SHARES.versions) excerpts.add({ file, relation: "versions", name: "", lines: [line] });
  }
  selectExcerpts(candidates, excerpts);

  const shown = excerpts.files();
  const links = [...linksOf(candidates, versions), ...importsAmong(codebase, headsOf(edits))];
  return {
    text: shown.length > 0 ? compose(excerpts.text()) : signatures,
    excerpts: dependencies(change, shown, links),
  };
}

function headsOf(edits: readonly ChangedCode[]): CodeFile[] {
  return edits.flatMap(({ head }) => head ?? []);
}

/** A file, and the changed file that it bears on. */
type Link = [file: CodeFile, origin: string];

function linksOf(candidates: Candidate[], versions: VersionLines[]): Link[] {
  return [
    ...candidates
      // Two users of one field don't depend on each other.
      .filter(({ certainty, relation }) => certainty >= DEPENDENCY_CERTAINTY && relation !== "field")
      .map(({ file, origin }): Link => [file, origin]),
    ...versions.flatMap(({ file, origins }) => [...origins].map((origin): Link => [file, origin])),
  ];
}

/** Where an import names a whole folder, only the names in use tell which of its files matter. */
function importsAmong({ modules }: Codebase, files: CodeFile[]): Link[] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  return files
    .filter(({ language }) => language.scope !== "folder")
    .flatMap((from) =>
      [...modules.importedBy(from)]
        .flatMap((imported) => byPath.get(imported) ?? [])
        .map((file): Link => [file, from.path]),
    );
}

/** Every file that is excerpted, and every changed file that bears on another, shown or not. */
function dependencies(change: Change, shown: CodeFile[], all: Link[]): Excerpt[] {
  const changed = new Set(change.files.map(({ path }) => path));
  const origins = new Map(shown.map((file) => [file, new Set<string>()]));
  for (const [file, origin] of all) {
    if (file.path !== origin && (origins.has(file) || changed.has(file.path)))
      remember(origins, file, () => new Set()).add(origin);
  }
  return [...origins].map(([{ path, blob }, paths]) => ({ path, blob, relatesTo: [...paths].sort() }));
}
