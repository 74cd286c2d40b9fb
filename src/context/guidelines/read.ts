import { posix } from "node:path";
import { withholding } from "../../agent/sources.js";
import type { ObjectId, Repo, TreeEntry } from "../../core/repo.js";
import type { Settings } from "../../core/settings.js";
import type { TextFile } from "../../core/shared-policy.js";
import { remember, rememberSuccess } from "../../lib/maps.js";
import { foldersAbove, matcher } from "../../lib/paths.js";
import { FileError } from "../../settings/yaml.js";
import { type GuidelineKind, isGeneral, NAMED, type RuleFile, type RulePassage, ruleFileAt } from "./formats.js";
import { type LinkedTree, linkedTree, PROSE, SYMLINK } from "./links.js";
import { readOwnRule } from "./own-rules.js";
import { type Reach, reachOf } from "./reach.js";
import { type FileReference, referencesIn } from "./references.js";

const MAX_IMPORT_DEPTH = 5;
/** For one passage, so that an index of a whole manual isn't read to the end. */
const MAX_FOLLOWED = 50;
/** Records of the project, by their customary names. A `history.md` or a `license.md` may well hold rules. */
const RECORD =
  /(?:^|\/)(?:LICEN[CS]E|COPYING|AUTHORS|CHANGES|HISTORY|CHANGELOG|CODE.OF.CONDUCT|changelog|code.of.conduct)(?:\.\w+)?$/;

/** Some of a team's rules, whichever tool they were written for. */
export interface Guideline {
  /** The file that holds the text, after any symbolic link. */
  path: string;
  kind: GuidelineKind;
  reach: Reach;
  /** Not redacted. Empty when it can't be used. */
  text: string;
  /** Only linked to, or applied by its own tool only when it seems relevant. */
  optional?: boolean;
  /** Why there is no text. */
  remark?: string;
  /** The files that it imports or links to, and that were not read for its sake. */
  unfollowed?: string[];
  /** Why it can't be used, when that is a mistake that the team should hear of. */
  problem?: string;
}

export interface GuidelineSource {
  repo: Repo;
  /** The commit to read: for a review, the tip of the base branch. */
  policy: ObjectId;
  settings: Pick<Settings, "guidelines" | "ignore" | "shared">;
}

/** The guidelines that govern any of these files or, without `paths`, all that there are. */
export async function readGuidelines(source: GuidelineSource, paths?: readonly string[]): Promise<Guideline[]> {
  const tree = await linkedTree(source.repo, source.policy);
  const folders = paths && new Set(["", ...paths.flatMap(foldersAbove)]);
  const withholds = withholding(source.settings.ignore);
  const files = (await ruleFilesIn(tree, source.settings.guidelines)).filter(
    ({ folder }) => folders?.has(folder) ?? true,
  );
  const governs = (reach: Reach): boolean => paths?.some(reach.covers) ?? true;
  const own = await Promise.all(files.map((file) => readRuleFile(file, { tree, withholds, governs })));
  const shared = (source.settings.shared?.rules ?? [])
    .map(sharedRule)
    .filter(({ text, reach }) => text && governs(reach));
  return [...shared, ...own.flat()];
}

/** Its patterns are about this repository, but its links are not, so they aren't followed. */
function sharedRule({ name: path, text }: TextFile): Guideline {
  const { patterns, ...passage } = readOwnRule(text, path);
  return { ...passage, path, kind: "own", reach: reachOf("", patterns) };
}

const listings = new WeakMap<LinkedTree["entries"], Map<string, Promise<RuleFile[]>>>();

function ruleFilesIn(tree: LinkedTree, named: readonly string[]): Promise<RuleFile[]> {
  const known = remember(listings, tree.entries, () => new Map());
  return rememberSuccess(known, JSON.stringify(named), async () => {
    const isNamed = matcher(named);
    return [...tree.entries.keys(), ...(await pathsThroughLinks(tree))].flatMap((path) => {
      const file = ruleFileAt(path);
      if (!isNamed(path) || (file && !isGeneral(file))) return file ?? [];
      // Naming a general file gets it room sooner. A guide's page may lie in a web site's folder, and is not about that.
      const isPage = /contribut/i.test(posix.dirname(path.slice(file?.folder.length)));
      return { ...NAMED, path, folder: file && !isPage ? file.folder : "" };
    });
  });
}

/** Teams share rules between tools by linking one's folder to another's, as in `.claude/rules -> ../.cursor/rules`. */
async function pathsThroughLinks({ entries, resolve }: LinkedTree): Promise<string[]> {
  const found: string[][] = [];
  for (const { path, mode } of entries.values()) {
    if (mode !== SYMLINK || !/(?:^|\/)\.(?:claude|cursor|github|gemini|coderabbit)(?:\/|$)/.test(path)) continue;
    const target = await resolve(path);
    if (target === undefined || entries.has(target)) continue;
    const inside = [...entries.keys()].filter((inner) => inner.startsWith(`${target}/`));
    found.push(inside.map((inner) => path + inner.slice(target.length)));
  }
  return found.flat();
}

interface Reading {
  tree: LinkedTree;
  withholds(path: string): boolean;
  governs(reach: Reach): boolean;
}

async function readRuleFile(file: RuleFile, reading: Reading): Promise<Guideline[]> {
  const { tree, withholds, governs } = reading;
  const { kind, folder } = file;
  const entry = await tree.fileAt(file.path);
  const unusable = (problem: string): Guideline[] => [
    { path: file.path, kind, reach: reachOf(folder), text: "", problem },
  ];
  if (!entry) return unusable("is a link that leads to no file in the repository, so no reviewer saw its rules.");
  const source = await tree.textOf(entry);
  if (source === undefined) return unusable(NOT_TEXT);
  let passages: RulePassage[];
  try {
    passages = file.read(source, file.path);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    return unusable(`can't be read, so no reviewer saw its rules: ${error.problems[0]?.message}.`);
  }

  const guidelines: Guideline[] = [];
  const hidden = [file.path, entry.path].find(withholds);
  for (const { patterns, text, ...rest } of passages) {
    const reach = reachOf(folder, patterns);
    if (!governs(reach)) continue;
    const guideline = { ...rest, path: entry.path, kind, reach, text: text.trim() };
    guidelines.push(...(hidden ? [withheld(guideline, hidden)] : await withReferences(guideline, reading)));
  }
  return guidelines.filter(({ text, remark, problem }) => text || remark || problem);
}

const NOT_TEXT = "is not text, or is over 1 MB, so no reviewer saw its rules.";

/** A team that ignores `*.md` may not mean to switch off its own rules, so it is told. */
function withheld({ kind, reach }: Guideline, path: string): Guideline {
  const problem = `matches \`ignore\`, so no reviewer saw its rules. To use them, add \`!/${path}\`.`;
  return { path, kind, reach, text: "", problem };
}

/** A guideline, then what it imports and links to, which govern the same files. A linked file's links lead no further. */
async function withReferences(first: Guideline, { tree, withholds }: Reading): Promise<Guideline[]> {
  const isPage = first.kind === "contributing" && first.optional === true;
  const found = new Map([[first.path, { guideline: first, depth: 0, linked: isPage }]]);
  const isSecret = withholding([]);
  // The map grows as it is walked, so the nearest files come first.
  for (const { guideline: from, depth, linked: wasLinked } of found.values()) {
    for (const reference of referencesIn(from.text, [posix.dirname(from.path), first.reach.folder, ""])) {
      const isLink = reference.kind === "link";
      const linked = wasLinked || isLink;
      for (const entry of await filesMeant(reference, tree)) {
        const { path } = entry;
        // A file that is imported counts as imported, though a link to it came first.
        const known = found.get(path);
        if (isSecret(path) || (known && (linked || !known.linked))) continue;
        const tooFar = depth >= MAX_IMPORT_DEPTH || (!known && found.size > MAX_FOLLOWED);
        if (tooFar || (isLink && (wasLinked || !mayLendRules(path)))) {
          from.unfollowed ??= [];
          from.unfollowed.push(path);
          continue;
        }
        const guideline = withholds(path)
          ? withheld(first, path)
          : await referred(entry, { ...first, optional: first.optional || linked }, tree);
        found.delete(path);
        found.set(path, { guideline, depth: depth + 1, linked });
      }
    }
  }
  return [...found.values()].map(({ guideline }) => guideline);
}

/** Only a link may mean a folder: `@docs` is likelier a team. */
async function filesMeant({ kind, paths }: FileReference, tree: LinkedTree): Promise<TreeEntry[]> {
  for (const path of paths) {
    const files = kind === "link" ? await tree.filesAt(path) : [(await tree.fileAt(path)) ?? []].flat();
    if (files.length > 0) return files;
  }
  return [];
}

/** A tool's rule file has its own reach, which a passing mention doesn't widen. */
function mayLendRules(path: string): boolean {
  return PROSE.test(path) && !RECORD.test(path) && (ruleFileAt(path)?.kind ?? "contributing") === "contributing";
}

async function referred(entry: TreeEntry, { kind, reach, optional }: Guideline, tree: LinkedTree): Promise<Guideline> {
  const { path } = entry;
  const source = await tree.textOf(entry);
  if (source === undefined) return { path, kind, reach, text: "", remark: "It is not text, or is over 1 MB." };
  return { path, kind, reach, optional, text: source.trim() };
}
