import { posix } from "node:path";
import { withoutComments } from "../code/comments.js";
import { familyOf } from "../code/languages.js";
import { inDocsFolder, isNotice, isTestPath, roleOfName } from "../code/roles.js";
import { ruleFileAt } from "../context/guidelines/formats.js";
import { type GuidelineSource, readGuidelines } from "../context/guidelines/read.js";
import type { ChangedFile, FrozenCommits, Role } from "../core/change.js";
import type { ObjectId, Repo, Search } from "../core/repo.js";
import { groupBy } from "../lib/maps.js";
import { decodeText } from "../lib/text.js";
import { namedRole, type SkipRules } from "./file-role.js";
import { inGeneratedFolder } from "./folders.js";
import { importedNameOf, importsAmong } from "./imported-files.js";

/** A reviewed file, which may use others. */
interface User {
  path: string;
  role: Role;
  /** Without comments and addresses, which use nothing. */
  code: string;
}

const USERS: readonly Role[] = ["source", "test", "workflow", "manifest", "config", "instructions"];
/** Where a repository keeps the scripts that look after it. */
const UPKEEP = /^(?:scripts|hack)\//;
const MAX_WORDS = 200;
const MAX_MATCHES = 5000;
const PATH_CHARACTER = String.raw`[\w\u00c0-\uffff.@~*$/{}%\\-]`;
const PLAIN_NAME = new RegExp(`^${PATH_CHARACTER}+$`);
const VARIABLE = /[*${}%]/;
const READS = /open|read(?!me)|load|include|embed|import|require|contents|\bcat\b/i;

/** The documentation that reviewers are given as a team's rules, now or once the change is merged. */
export async function proseReadAsRules(
  repo: Repo,
  { policy, head }: FrozenCommits,
  files: readonly ChangedFile[],
  settings: GuidelineSource["settings"],
): Promise<Map<string, Role>> {
  const prose = files.filter(({ role }) => role === "docs").map(({ path }) => path);
  if (prose.length === 0) return new Map();
  const read = await Promise.all([policy, head].map((commit) => readGuidelines({ repo, policy: commit, settings })));
  const rules = new Set(read.flat().map(({ path }) => path));
  return new Map(prose.filter((path) => rules.has(path) || ruleFileAt(path)).map((path) => [path, "instructions"]));
}

/**
 * The files that would go unread although reviewed code uses them, each with the role to review it under: prose that a
 * program or an agent names, and new files that are imported or run.
 */
export async function usedFiles(
  repo: Repo,
  head: ObjectId,
  files: readonly ChangedFile[],
  policy: SkipRules,
): Promise<Map<string, Role>> {
  const used = new Map<string, Role>();
  const prose = files.filter(({ role }) => role === "docs").map(({ path }) => path);
  const added = files.filter(isUnreadNewcomer).map(({ path }) => path);
  if (prose.length + added.length === 0) return used;

  const tree = await repo.tree(head);
  const roles = new Map(files.map(({ path, role }) => [path, role]));
  const byName = groupBy([...prose, ...added], (path) => posix.basename(path));
  const byFolder = groupBy(
    prose.filter((path) => path.includes("/") && !isNotice(path)),
    (path) => posix.basename(posix.dirname(path)),
  );
  const oddNames = [...new Set([...byName.values()].flat().flatMap((path) => path.split("/")))].filter(
    (name) => !PLAIN_NAME.test(name),
  );
  const importedBy = importsAmong(added, tree);

  function usedBy(user: User): string[] {
    const mentions = mentionsIn(user.code, oddNames);
    const words = new Set(mentions.flat());
    const named = mentions.flatMap((mention) => {
      const name = mention.at(-1) ?? "";
      const folders = mention.slice(0, -1).filter((folder) => !VARIABLE.test(folder));
      const liesThere = (path: string): boolean => {
        const folder = posix.dirname(path);
        if (folders.length > 0) return folder.split("/").includes(folders.at(-1) ?? "");
        // A bare `index.md` could be any of them.
        return folder === posix.dirname(user.path) || words.has(posix.basename(folder)) || folder === ".";
      };
      if (!VARIABLE.test(name)) return (byName.get(name) ?? []).filter(liesThere);
      // `docs/help/{topic}.md` names every page there.
      const pages = (user.role === "source" && byFolder.get(folders.at(-1) ?? "")) || [];
      return pages.filter((path) => name.endsWith(posix.extname(path)));
    });
    const loads = (path: string): boolean =>
      roles.get(path) === "docs" ? readsProse(user, path) : user.role !== "config" && roles.get(path) !== "binary";
    return [...[...new Set(named)].filter(loads), ...importedBy(user)];
  }

  async function open(path: string): Promise<User[]> {
    const role = used.get(path) ?? roles.get(path) ?? (await namedRole(path, policy));
    const entry = tree.get(path);
    const bytes = USERS.includes(role) && entry?.mode.startsWith("100") ? await repo.blob(entry.blob) : undefined;
    const text = bytes && decodeText(bytes);
    return text ? [{ path, role, code: withSpaces(withoutComments(path, text).replace(/:\/\/\S+/g, "")) }] : [];
  }

  const names = added.map(importedNameOf);
  const words = [...new Set([...prose.map(posix.extname), ...names])].filter((word) => /^[^\n\0]+$/.test(word));
  const skip = (path: string): boolean => !USERS.includes(roleOfName(path));
  const search: Search = { patterns: words.slice(0, MAX_WORDS), syntax: "fixed", skip, limit: MAX_MATCHES };
  // In a vast or partial clone the search can fail or be cut short. The change's own files are asked all the same.
  const matches = await repo.search(head, search).catch(() => undefined);
  const sought = [...byName.keys(), ...names, ...[...byFolder.keys()].map((name) => `${name}/`)].slice(0, MAX_MATCHES);
  const naming = (matches ?? [])
    .map(({ path, text }) => ({ path, text: withSpaces(text) }))
    .filter(({ text }) => sought.some((name) => text.includes(name)))
    .map(({ path }) => path);
  const changed = added.length > 0 || !matches || matches.length === MAX_MATCHES ? [...roles.keys()] : [];
  const unread = new Set(added);
  const queue = [...new Set([...changed, ...naming])].filter((path) => !unread.has(path));
  for (const path of queue) {
    for (const user of await open(path)) {
      for (const target of usedBy(user)) {
        if (used.has(target)) continue;
        used.set(target, roleOfUsed(target, user));
        // What it imports in turn is imported by reviewed code.
        queue.push(target);
      }
    }
  }
  return used;
}

function isUnreadNewcomer({ kind, role, path }: ChangedFile): boolean {
  if (kind !== "added" && kind !== "renamed") return false;
  if (role === "binary") return familyOf(path) !== undefined;
  return role === "vendored" || role === "generated" || (USERS.includes(role) && inGeneratedFolder(path));
}

/**
 * A manual's own index, build and link checks name its pages without making them behaviour. Notices are named all over,
 * as in project files and by programs that handle other people's, so only a line of code that reads one counts.
 */
function readsProse({ path, role, code }: User, prose: string): boolean {
  if (role === "instructions") return !isNotice(prose);
  if (role === "test" || role === "manifest" || inDocsFolder(path) || /\.(?:mdx?|html?)$/.test(path)) return false;
  const name = posix.basename(prose);
  const reads = (line: string): boolean => line.includes(name) && READS.test(line);
  // A notebook links to them from its own prose.
  if (isNotice(prose) && (path.endsWith(".ipynb") || !code.split("\n").some(reads))) return false;
  if (inDocsFolder(prose) || isNotice(prose)) return role === "source" && !UPKEEP.test(path);
  return role === "source" || !/(?:^|\/)(?:\.[^/]+|CODEOWNERS|mkdocs\.ya?ml)$/.test(path);
}

function roleOfUsed(path: string, user: User): Role {
  const own = roleOfName(path);
  if (own === "docs") return user.role === "instructions" ? "instructions" : "config";
  if (USERS.includes(own)) return own;
  return isTestPath(path) ? "test" : "source";
}

/** As a link and a shell write them. */
function withSpaces(text: string): string {
  return text.replace(/%20|\\ /g, " ");
}

/** Whatever could be a path, as its names. A space or a bracket ends it, unless that is part of one of `oddNames`. */
function mentionsIn(code: string, oddNames: readonly string[]): string[][] {
  const known = oddNames.filter((name) => code.includes(name)).map((name) => name.replace(/\W/g, "\\$&"));
  const mention = new RegExp(`(?:${[...known, PATH_CHARACTER].join("|")}){1,500}`, "g");
  return (code.match(mention) ?? []).map((text) =>
    text
      .replace(/^@|\.$/g, "")
      .split(/[/\\]/)
      .filter((name) => !/^[.~]*$/.test(name)),
  );
}
