import { posix } from "node:path";
import { prompt } from "../../agent/prompts.js";
import { clip, pathLabel, quoted } from "../../agent/quoting.js";
import type { Session } from "../../agent/session.js";
import { createSources } from "../../agent/sources.js";
import { isProse } from "../../code/code-lines.js";
import type { ChangedFile } from "../../core/change.js";
import { groupBy, remember, rememberSuccess } from "../../lib/maps.js";
import { ruleFileAt } from "./formats.js";
import { spellingsOf } from "./references.js";

const MAX_SPECS = 3;
const MAX_CHARS = { settled: 24_000, added: 12_000 };
const MAX_MENTIONS = 500;
const MAX_NAME = 250;
const EXTENSION = /\.(?:mdx?|markdown|rst|adoc)(?![a-z\d])/gi;
/** Not inside a word or a path. Chinese and Japanese put no space before a name. */
const NAME_START = /(?<![\p{L}\p{M}\p{N}./\\-]_?)\S|(?<=[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}])\w/gu;

/** A document that the author names. Both texts are redacted, and either may be empty. */
interface Spec {
  path: string;
  /** As the base branch has it. */
  settled: string;
  /** The lines that the change adds, where the diff leaves them out. They are the author's word and no more. */
  added: string;
}

/** Every part of a change has the same. */
const specsBySession = new WeakMap<Session, Map<string, Promise<Spec[]>>>();

/** Sections of a prompt: what the base branch says in those documents, and what belongs in the author's account. */
export async function showSpecs(
  session: Session,
  prose: string,
  branch = "",
): Promise<Record<keyof typeof MAX_CHARS, string[]>> {
  const known = remember(specsBySession, session, () => new Map());
  const specs: Spec[] = await rememberSuccess(known, `${branch}\0${prose}`, () => specsNamed(session, prose, branch));
  const show = (kind: keyof typeof MAX_CHARS): string[] =>
    specs
      .filter((spec) => spec[kind] !== "")
      .map(({ path, [kind]: text }) => {
        const values = { path: pathLabel(path), text: quoted(clip(text, MAX_CHARS[kind])) };
        const shown = prompt(session.prompts, `guidelines#${kind}-spec`, values);
        return text.length > MAX_CHARS[kind] ? `${shown}\n${prompt(session.prompts, "guidelines#cut")}` : shown;
      });
  return { settled: show("settled"), added: show("added") };
}

/** A name may hold spaces and any sign, so it is the longest text before an extension that is a file's. */
export function documentsNamed(prose: string, settled: Pick<Set<string>, "has">, created: readonly string[]): string[] {
  // A new document is also known by the end of its path.
  const ends = created.flatMap((path) =>
    path.split("/").map((_, at, names) => ({ path, end: names.slice(at).join("/") })),
  );
  const byEnd = groupBy(ends, ({ end }) => end);
  // A commit message may be wrapped at a space in a name.
  const line = prose.replace(/[ \t\r\n]+/g, " ");
  return [...line.matchAll(EXTENSION)].slice(0, MAX_MENTIONS).flatMap(({ index, 0: extension }) => {
    const before = line.slice(Math.max(0, index - MAX_NAME), index + extension.length);
    const name = [...before.matchAll(NAME_START)]
      .flatMap((start) => spellingsOf(before.slice(start.index)))
      .map((spelling) => spelling.replace(/^\.?\//, ""))
      .find((path) => settled.has(path) || byEnd.has(path));
    if (name === undefined) return [];
    return settled.has(name) ? name : (byEnd.get(name) ?? []).map(({ path }) => path);
  });
}

/** The documents that `prose` names, then those that the change adds under the branch's name. */
async function specsNamed(session: Session, prose: string, branch: string): Promise<Spec[]> {
  const { change, repo, settings, sources } = session;
  const policy = createSources({ ...change, head: change.policy }, { ...session, ignore: settings.ignore });
  const tree = await repo.tree(change.policy);
  const edited = change.files.filter(({ path, added }) => isProse(path) && added > 0);
  const created = edited.filter(({ kind }) => kind === "added").map(({ path }) => path);
  const named = documentsNamed(prose, tree, created);
  const feature = posix.basename(branch);
  const ofBranch = created.filter(
    (path) =>
      feature !== "" &&
      path
        .replace(/\.\w+$/, "")
        .split("/")
        .includes(feature),
  );
  const paths = [...new Set([...named, ...ofBranch])].filter((path) => !sources.withholds(path) && !ruleFileAt(path));

  async function addedTo(file: ChangedFile | undefined): Promise<string> {
    const head = file && (await sources.read("head", file.path));
    if (!file || typeof head !== "object") return "";
    const added = file.hunks.flatMap(({ lines }) => lines.filter(({ kind }) => kind === "added"));
    return added.map((line) => head.lines[(line.head ?? 0) - 1]).join("\n");
  }

  return Promise.all(
    paths.slice(0, MAX_SPECS).map(async (path) => {
      const settled = await policy.read("head", path);
      return {
        path,
        settled: typeof settled === "string" ? "" : settled.lines.join("\n").trim(),
        added: (await addedTo(edited.find((file) => file.path === path))).trim(),
      };
    }),
  );
}
