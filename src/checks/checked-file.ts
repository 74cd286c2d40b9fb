import { languageOf } from "../code/languages.js";
import { isEnvFile, isTestPath, roleOfPath } from "../code/roles.js";
import { hereDocument, LONG_DOUBLE_QUOTED, type Passage, passagesOf, type Syntax } from "../code/syntax.js";
import type { ChangedFile, Side } from "../core/change.js";
import type { Repo } from "../core/repo.js";
import { decodeText, splitLines } from "../lib/text.js";

/** A changed text file as it is at the head. Nothing in it is redacted. */
export interface CheckedFile extends Pick<ChangedFile, "path" | "role" | "base"> {
  text: string;
  /** Line `n` is `lines[n - 1]`. */
  lines: readonly string[];
  /** The numbers of the lines that the change adds, in order. */
  added: ReadonlySet<number>;
  baseText(): Promise<string>;
}

/** Undefined when the change leaves nothing in the file to check. */
export async function readChecked(file: ChangedFile, repo: Pick<Repo, "blob">): Promise<CheckedFile | undefined> {
  const { path, base } = file;
  const role = roleOfPath(path);
  // A new name alone can make a file a live workflow or a `.env` file, and a removed line can drop a guard or a hash.
  const isPlaced = role === "workflow" || role === "lock" || isEnvFile(path);
  if (!file.head?.mode.startsWith("100") || (file.added === 0 && !isPlaced)) return undefined;
  const text = await textOf(file, "head", repo);
  const added = file.hunks.flatMap(({ lines }) => lines.flatMap(({ kind, head }) => (kind === "added" && head) || []));
  return {
    path,
    base,
    // That a file is ignored says nothing about what it is for.
    // Prose that is reviewed in case a program loads it is still prose.
    role: file.role === "ignored" || (file.role === "config" && role === "docs") ? role : file.role,
    text,
    lines: splitLines(text),
    added: new Set(added),
    baseText: () => textOf(file, "base", repo),
  };
}

/** Without the blob, or for one that reads as binary, it is the lines that the diff shows, each in its place. */
export async function textOf(file: ChangedFile, side: Side, repo: Pick<Repo, "blob">): Promise<string> {
  const entry = file[side];
  const bytes = entry?.mode.startsWith("100") ? await repo.blob(entry.blob) : undefined;
  const text = bytes && decodeText(bytes);
  if (text !== undefined) return text;
  const lines: string[] = [];
  for (const { [side]: number, text } of file.hunks.flatMap((hunk) => hunk.lines)) if (number) lines[number - 1] = text;
  return lines.join("\n");
}

/** What a page shows as it is typed. A tag that closes itself must not reach the end of the next one. */
const SAMPLE = /<(pre|code|textarea)\b(?:(?!<\1\b)[\s\S]){0,20000}?<\/\1>/g;
/** What most languages have in common, for a file of none that is known. */
const ANY_SYNTAX: Syntax = {
  comments: [/^[ \t]*(?:[#;%]|\/\/|-- |\/?\* ).*/],
  strings: [LONG_DOUBLE_QUOTED],
  verbatim: [hereDocument(/(?<!<)<<<?[-~]?["']?/)],
};

/** Finds the comment, string, here-document or other quoted text that holds an offset. A page's sample is a comment. */
export function quotesIn({ path, text }: CheckedFile): (offset: number) => Passage | undefined {
  const { syntax = ANY_SYNTAX } = languageOf(path);
  // What never closes reaches the added line break, and was more likely a shift. A page's script is code.
  const quotes = passagesOf(`${text}\n`, syntax, { withVerbatim: true }).filter(
    ({ start, end }) => end <= text.length && !text.startsWith("<script", start),
  );
  for (const { 0: sample, index } of text.matchAll(SAMPLE)) {
    quotes.push({ kind: "comment", start: index, end: index + sample.length });
  }
  const owners = new Int32Array(text.length).fill(-1);
  for (const [index, { start, end }] of quotes.entries()) owners.fill(index, start, end);
  return (offset) => quotes[owners[offset] ?? -1];
}

/** Line `n` starts at the offset `lineStarts(file)[n - 1]`. */
export function lineStarts({ text }: CheckedFile): number[] {
  return [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
}

const TEST_SUPPORT = /(?:^|\/)(?:testing|test[_-]?(?:utils?|helpers?|support)|mocks?|fakes?)\//i;
const TEMPLATE = /(?:^|[/._-])(?:examples?|samples?|template|tmpl|tpl|dist|defaults|schema)(?:\.[^/]*)?$/i;
const SETTINGS_NAME = /(?:^|[/._-])env(?:[._-][^/]*)?$|\.(?:example|sample|template|dist)(?:\.\w+)?$/i;
/** A word of the path, but not Java's `com/example/`, which real programs keep. */
const ILLUSTRATION =
  /(?<![a-z]|(?:com|org)\/)(?:docs?|examples?|samples?|demos?|tutorials?|test(?:s|ing)?|bench(?:marks?)?|dummy)(?![a-z])/i;

/** What a file is for: tests and templates invent credentials freely, manuals and examples often, products never. */
export function purposeOf({ path, role }: CheckedFile): "test" | "example" | "production" {
  if (isTestPath(path) || TEST_SUPPORT.test(path) || (TEMPLATE.test(path) && SETTINGS_NAME.test(path))) return "test";
  const isManual = role === "docs" || (role === "instructions" && roleOfPath(path) === "docs");
  return isManual || role === "vendored" || ILLUSTRATION.test(path) ? "example" : "production";
}
