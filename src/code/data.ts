import { posix } from "node:path";
import { languageOf } from "./languages.js";
import linguist from "./linguist.json" with { type: "json" };

const CODE_EXTENSIONS = new Set(linguist.codeExtensions);
const DATA_EXTENSIONS = new Set([...linguist.dataExtensions, ".txt"]);

const extensionOf = (path: string): string => posix.extname(path).toLowerCase();

/** Programs, queries, schemas and the languages in which servers and builds are set up. */
export function isCodeName(path: string): boolean {
  return languageOf(path).family !== undefined || CODE_EXTENSIONS.has(extensionOf(path));
}

export function isDataName(path: string): boolean {
  return DATA_EXTENSIONS.has(extensionOf(path));
}

/** Markup that runs. */
export const ACTIVE_MARKUP = /<script|<foreignObject|\son[a-z]+\s*=|javascript:/i;

const TAG = /<[/?]?[\w:.-]+(?:\s+[\w:.-]+=""){0,99}\s*[/?]?>/g;
const NUMBER = /^(?:[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[ed][-+]?\d+)?%?|""|true|false|null|nan?)$/i;
/** Three or more fields, of which the first is a key. */
const ROW = /^[\w.@/+-]+([\t,|;]|::)(?!\t).*\1/;
const SEQUENCE = /^[A-Za-z*-]+$/;

/**
 * Whether a line is certainly a record: numbers, one word, a row of a table, JSON, tags or part of a sequence. Any
 * other may be a statement.
 */
export function isRecord(line: string, before = "", after = ""): boolean {
  // FASTA and FASTQ label each sequence, and FASTQ grades it in any characters.
  if ((/^[>@]/.test(line) && SEQUENCE.test(after)) || (before === "+" && !/\s/.test(line))) return true;
  if (ACTIVE_MARKUP.test(line)) return false;
  const bare = line
    .replace(/\\./g, "")
    .replace(/"[^"]*"/g, '""')
    .replace(TAG, " ");
  if (/\w\(|[$`]/.test(bare)) return false;
  if (ROW.test(bare)) return true;
  if (/[=(<>&]/.test(bare)) return false;
  let [numbers, words] = [0, 0];
  for (const [field] of bare.matchAll(/[^\s,;:|[\]{}]+/g)) NUMBER.test(field) ? numbers++ : words++;
  // A word and a number or two may be a setting or a command.
  return words === 0 || words + numbers === 1 || numbers >= words + (/^\s*[a-z_]/i.test(bare) ? 2 : 0);
}
