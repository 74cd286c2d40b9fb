import { assetsDir, loadPrompts } from "../../src/adapters/assets.js";
import { createParser } from "../../src/adapters/parser/parser.js";
import { createSecrets } from "../../src/adapters/secrets.js";
import { createSources } from "../../src/agent/sources.js";
import type { CodeAccess } from "../../src/context/codebase.js";
import { findRelatedCode } from "../../src/context/related-code.js";
import { readPartCode } from "../../src/context/surroundings.js";
import { readChange } from "../../src/scope/change.js";
import { openPair } from "../scope/pair.js";
import type { Files } from "../support/repo.js";

const parser = createParser(assetsDir);
const prompts = loadPrompts();

/** A repository's files, and in each string that is `[before, after]` the change to one. */
export type Sample = Record<string, string | [string | null, string | null]>;

export async function open(sample: Sample, ignore: string[] = []) {
  const side = (index: 0 | 1): Files =>
    Object.fromEntries(
      Object.entries(sample).map(([path, text]) => [path, typeof text === "string" ? text : text[index]]),
    );
  const { repo, base, head } = await openPair(side(0), side(1));
  const change = await readChange(repo, { base, head, policy: base, uncommitted: false }, { ignore });
  const sources = createSources(change, { repo, secrets: createSecrets(), ignore });
  const request = { change, files: change.files.filter(({ skip }) => skip === undefined) };
  return { request, context: { repo, sources, parser, prompts, change } };
}

/** `maxBytes` stands in for the allowance of these files. */
export async function related({ change, files, maxBytes = undefined }, context: CodeAccess) {
  const code = await readPartCode(change, files, context);
  const found = await findRelatedCode({ ...code, allowance: maxBytes ?? code.allowance }, prompts);
  return { ...found, around: Object.fromEntries(code.surroundings.lines) };
}

export async function relatedCodeOf(sample: Sample, ignore: string[] = []) {
  const { request, context } = await open(sample, ignore);
  const { text, excerpts, around } = await related(request, context);
  const relatesTo = Object.fromEntries(excerpts.map((excerpt) => [excerpt.path, excerpt.relatesTo]));
  return { text, relatesTo, around, shown: excerptsOf(text) };
}

/** What the text shows of each file, heading included. */
export function excerptsOf(text: string): Record<string, string> {
  const excerpts = text.split(/^--- /m).slice(1);
  return Object.fromEntries(excerpts.map((excerpt) => [excerpt.slice(0, excerpt.indexOf(" (")), excerpt]));
}

/** A file in which the change replaces one piece of text. */
export function edited(text: string, from: string, to: string): [string, string] {
  if (!text.includes(from)) throw new Error(`The sample lacks ${from}.`);
  return [text, text.replace(from, to)];
}
