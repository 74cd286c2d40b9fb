import { setImmediate } from "node:timers/promises";
import { bareCodeOf } from "../code/comments.js";
import { type Import, importsIn } from "../code/imports.js";
import type { Language } from "../code/language.js";
import { LANGUAGES, languageOf } from "../code/languages.js";
import { indexModules, type Modules } from "../code/modules.js";
import { hasWord, variablesOf } from "../code/names.js";
import { outlineByText, withAssignedFields } from "../code/outline.js";
import { roleOfPath } from "../code/roles.js";
import { type Change, commitOf, type Side } from "../core/change.js";
import type { Prompts } from "../core/engine.js";
import type { Definition, Parser } from "../core/parser.js";
import type { Match, Repo, Search } from "../core/repo.js";
import type { Source, Sources } from "../core/sources.js";
import { remember } from "../lib/maps.js";

/** What it takes to search and read code. Pass the same `sources` for a whole review: parsed files are cached by it. */
export interface CodeAccess {
  repo: Repo;
  sources: Sources;
  parser: Parser;
  prompts: Prompts;
  /** Ends the work at its next read, parse or search. */
  signal?: AbortSignal;
}

/** A larger file is data, or the output of a tool. */
const MAX_FILE_CHARS = 1_000_000;
/** What one `Codebase` gives to tree-sitter. Further files are outlined by their text, which is several times cheaper. */
const MAX_PARSED_CHARS = 400_000;

export interface CodeFile extends Source {
  language: Language;
  size: number;
  /** The lines without their comments and strings. */
  code: readonly string[];
  imports: readonly Import[];
  names(word: string): boolean;
  /** Whether it gives a variable of this name this type anywhere. */
  types(variable: string, type: string): boolean;
}

/** One side of a change, opened for one search, whose allowance for parsing it keeps. */
export interface Codebase {
  modules: Modules;
  /** From 0 to 1: the share of its usual bounds that each step may use. */
  effort: number;
  /** 0 for a file that is withheld or says nothing about behaviour. */
  relevance(path: string): number;
  search(search: Search): Promise<Match[]>;
  read(path: string, side?: Side): Promise<CodeFile | undefined>;
  /** Those that can be read, in the order given. */
  readAll(paths: Iterable<string>): Promise<CodeFile[]>;
  /** Await each call before the next: the order decides which files the parser's allowance goes to. */
  outline(file: CodeFile): Promise<Definition[]>;
  /** An outline by the text alone, for when a mistake would cost little. */
  roughOutline(file: CodeFile): Definition[];
}

/** The searches for a large change's parts, and the lookups of its reviewers, meet the same files again and again. */
interface Cache {
  modules: Map<string, Promise<Modules>>;
  relevance: Map<string, number>;
  files: Map<string, CodeFile>;
  parsed: Map<CodeFile, Promise<Definition[] | undefined>>;
  guessed: Map<CodeFile, Definition[]>;
}

const caches = new WeakMap<Sources, Cache>();

export async function openCodebase(change: Change, side: Side, context: CodeAccess, effort = 1): Promise<Codebase> {
  const { repo, sources, parser, signal } = context;
  const commit = commitOf(change, side);
  const cache = remember(caches, sources, (): Cache => {
    return { modules: new Map(), relevance: new Map(), files: new Map(), parsed: new Map(), guessed: new Map() };
  });
  const outlines = new Map<CodeFile, Promise<Definition[]>>();
  let allowance = MAX_PARSED_CHARS * effort;

  async function read(path: string, from: Side = side): Promise<CodeFile | undefined> {
    signal?.throwIfAborted();
    const source = await sources.read(from, path);
    if (typeof source === "string") return undefined;
    const size = source.lines.reduce((sum, line) => sum + line.length + 1, 0);
    if (size > MAX_FILE_CHARS) return undefined;
    return remember(cache.files, `${source.blob}${path}`, () => codeFileOf(source, size));
  }

  async function outline(file: CodeFile): Promise<Definition[]> {
    if (file.language.family !== undefined && file.size <= allowance) {
      allowance -= file.size;
      // The model's reply is streaming in beside this work.
      await setImmediate();
      signal?.throwIfAborted();
      const parse = () => parser.definitions(file.language.name ?? "", `${file.lines.join("\n")}\n`);
      const parsed = await remember(cache.parsed, file, parse);
      if (parsed) return withAssignedFields(parsed, file.code);
    }
    return roughOutline(file);
  }

  function roughOutline(file: CodeFile): Definition[] {
    return file.language.family === undefined
      ? []
      : remember(cache.guessed, file, () => withAssignedFields(outlineByText(file.code), file.code));
  }

  return {
    modules: await remember(cache.modules, commit, () => loadModules(change, side, context)),
    relevance: (path) => remember(cache.relevance, path, () => (sources.withholds(path) ? 0 : relevanceOf(path))),
    async search(search) {
      signal?.throwIfAborted();
      return repo.search(commit, search);
    },
    effort,
    roughOutline,
    read,
    readAll: async (paths) =>
      (await Promise.all([...new Set(paths)].map((path) => read(path)))).filter((file) => file !== undefined),
    outline: (file) => remember(outlines, file, () => outline(file)),
  };
}

async function loadModules(change: Change, side: Side, { repo, sources }: CodeAccess): Promise<Modules> {
  const roots = LANGUAGES.flatMap(({ imports }) => imports?.rootName ?? []).map(async ({ manifest, pattern }) => {
    const source = await sources.read(side, manifest);
    return [manifest, typeof source === "string" ? undefined : pattern.exec(source.lines.join("\n"))?.[1]] as const;
  });
  const [tree, rootNames] = await Promise.all([repo.tree(commitOf(change, side)), Promise.all(roots)]);
  // An import of a file that the change deletes or renames must still lead to it.
  const former = change.files.flatMap(({ base }) => (base && !tree.has(base.path) ? [base.path] : []));
  return indexModules([...tree.keys(), ...former], new Map(rootNames));
}

function codeFileOf(source: Source, size: number): CodeFile {
  const language = languageOf(source.path);
  const code = language.family === undefined ? source.lines : bareCodeOf(source.lines, language.syntax);
  const statements = language.family === undefined ? [] : importsIn(source.lines.join("\n"), language.imports);
  // An import in a comment or a string imports nothing.
  const imports = statements.filter(({ line }) => /\S/.test(code[line - 1] ?? ""));
  const named = new Map<string, boolean>();
  const whole = code.join("\n");
  const names = (word: string): boolean => remember(named, word, () => hasWord(whole, word));
  const typed = new Map<string, Set<string>>();
  const types = (variable: string, type: string): boolean =>
    /^\w+$/.test(type) && remember(typed, type, () => variablesOf(type, whole)).has(variable);
  return { ...source, language, size, code, imports, names, types };
}

export function isImportLine({ imports }: CodeFile, line: number): boolean {
  return imports.some((statement) => statement.line <= line && line <= statement.endLine);
}

const RELEVANCE: Readonly<Record<string, number>> = {
  source: 1,
  workflow: 1,
  config: 0.8,
  manifest: 0.8,
  test: 0.45,
  generated: 0.3,
};

const SAMPLES = /(?:^|\/)(?:examples?|samples?|demos?|benchmarks?|benches|docs?)\//i;

/** How much a file's role says about the behaviour of a change, from 0 to 1. */
function relevanceOf(path: string): number {
  // `com/example` is the name of a package.
  const sample = SAMPLES.test(path.replace(/\/(?:com|org)\/.*/, "/"));
  return (RELEVANCE[roleOfPath(path)] ?? 0) * (sample ? 0.6 : 1);
}
