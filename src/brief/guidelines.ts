import { posix } from "node:path";
import { createSources } from "../agent/sources.js";
import type { Session } from "../agent/session.js";
import type { ObjectId } from "../core/repo.js";

const NAMES = ["REVIEW_GUIDELINES.md", "CLAUDE.md", "AGENTS.md", "CONTRIBUTING.md"];
const MAX_SPECS = 3;

export interface Guideline {
  path: string;
  /** The folder that it governs; `.` for the whole repository. Absent for a spec. */
  folder?: string;
  text: string;
}

/** Every guideline file on the base branch, whatever the change touches, so that the list is the same from push to push. */
export async function guidelineBlobs({ repo, change }: Session): Promise<[string, ObjectId][]> {
  const entries = [...(await repo.tree(change.policy)).values()];
  return entries.filter(({ path }) => NAMES.includes(path.slice(path.lastIndexOf("/") + 1))).map(({ path, blob }) => [path, blob]);
}

/** The guidelines over these files, outermost first, then the specs that `prose` names. All are read from the base branch. */
export async function guidelinesFor(session: Session, paths: readonly string[], prose: string): Promise<Guideline[]> {
  const { change, repo } = session;
  // A team that ignores `*.md` doesn't mean to switch off its own rules.
  const policy = createSources({ ...change, head: change.policy }, { ...session, ignore: [] });
  const tree = await repo.tree(change.policy);
  const folders = [...new Set(paths.flatMap(foldersAbove))].sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  const rules = folders.flatMap((folder) => NAMES.map((name) => ({ path: posix.join(folder, name), folder })));
  const specs = [...new Set(prose.match(/(?<![\w./-])[\w./-]+\.(?:mdx?|rst|adoc)\b/g))]
    .map((path) => posix.normalize(path))
    .filter((path) => tree.has(path) && !session.sources.withholds(path) && !NAMES.includes(posix.basename(path)))
    .slice(0, MAX_SPECS)
    .map((path) => ({ path, folder: undefined }));

  const guidelines: Guideline[] = [];
  for (const { path, folder } of [...rules, ...specs]) {
    const source = await policy.read("head", path);
    const text = typeof source === "string" ? "" : source.lines.join("\n").trim();
    const repeated = guidelines.some((other) => other.folder === folder && other.text === text);
    if (text && !repeated) guidelines.push({ path, folder, text });
  }
  return guidelines;
}

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [folder] : [folder, ...foldersAbove(folder)];
}
