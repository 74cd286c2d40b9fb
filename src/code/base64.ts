import { posix } from "node:path";
import { digest } from "../lib/digest.js";
import { isCodeName } from "./data.js";
import { languageOf } from "./languages.js";
import { isNotebook, type LegibleLines } from "./legible.js";
import {
  HASH_SYNTAX,
  LONG_DOUBLE_QUOTED,
  passagesOf,
  SHELL_HERE_DOCUMENT,
  SINGLE_QUOTED,
  type Syntax,
  upTo,
} from "./syntax.js";

/** Longer than any key, hash or signature that is checked by eye. */
const LEAST_CHARS = 1000;
/** Lines that end in a comma may be separate values, such as the keys that are let in, so it takes more of them. */
const WRAPPED = { leastWidth: 60, leastLines: 16, leastListed: 256 };

/** With `{1000,}`, megabytes would overflow the stack. */
const LONG_STRETCH = /(?<![\w+/\\%-])[\w+/\\%-]{1000}[\w+/\\%-]*={0,2}/g;
/** `+` and `/`, as JSON and URLs write them. */
const ESCAPED_DIGIT = /\\{1,2}(?:\/|u002[bBfF])|%2[bBfF]/g;
const OTHER_ESCAPE = /((?:\\{1,2}r)?\\{1,2}n|\\(?!\\?(?:\/|u002[bBfF])).?|%(?!2[bBfF]))/;
const ESCAPED_BREAK = /\\n$/;

/** A line of digits, bare or in a comment, or as a literal with nothing around it but what joins it to the next. */
const BARE_LINE = /^(\s*(?:(?:#|\/\/|\*) )?)([\w+/-]{60,999})( ?\\|\s*)$/;
const QUOTED_LINE =
  /^(\s*(?:[+.,&|]{1,2} ?|[\w$]{1,40} ?[+.&]= ?|\w{0,40}\.[aA]ppend\()?[bru@]?["'])([\w+/-]{60,999})((?:\\r)?(?:\\n)?["'][\s)+.,;&|_\\]*)$/;

const LEFT_OUT = /\[BASE64:\d+:[\da-f]{8}\]/g;

/** Equal pieces of one run, each with the same text around it. */
interface Piece {
  before: string;
  digits: string;
  after: string;
}

function pieceOf(line: string | undefined): Piece | undefined {
  if (line === undefined || line.length < WRAPPED.leastWidth) return undefined;
  const [, before = "", digits = "", after = ""] = BARE_LINE.exec(line) ?? QUOTED_LINE.exec(line) ?? [];
  return /[A-Z]/.test(digits) ? { before, digits, after } : undefined;
}

export function mayHoldBase64(line: string): boolean {
  return pieceOf(line) !== undefined || (line.length >= LEAST_CHARS && line.search(LONG_STRETCH) !== -1);
}

/** Puts a mark in place of each long run of base64, on one line or wrapped over many. Other data gets another mark. */
export function withoutBase64(lines: LegibleLines, path = ""): LegibleLines {
  // Outside a literal, `+`, `-`, `/` and `%` are operators, and `//` opens a comment.
  const withOperators = new Set<string>();
  const mark = (run: string): string => {
    const text = `[BASE64:${run.length}:${digest(run).slice(0, 8)}]`;
    if (/[+/%-]/.test(run)) withOperators.add(text);
    return text;
  };
  const kept = [...lines];
  for (let at = 0, end = 1; at < lines.length; at = end++) {
    const line = lines[at] ?? "";
    const first = pieceOf(line);
    if (!first) {
      if (line.length >= LEAST_CHARS) kept[at] = line.replace(LONG_STRETCH, (stretch) => markStretch(stretch, mark));
      continue;
    }
    const { before, digits, after } = first;
    const run = [digits];
    for (let next = pieceOf(lines[end]); next; next = pieceOf(lines[++end])) {
      if (next.before !== before || next.after !== after || next.digits.length !== digits.length) break;
      run.push(next.digits);
    }
    const least = `${before}${after}`.includes(",") ? WRAPPED.leastListed : WRAPPED.leastLines;
    if (run.length >= least && isBase64(run.join("")))
      kept.fill(undefined, at, end)[at] = `${before}${mark(run.join(""))}${after}`;
  }
  return withOperators.size === 0 || areQuoted(withOperators, kept, path) ? kept : lines;
}

/** Within one line, a run may be wrapped by `\n`. A piece of another width is something else, and stays. */
function markStretch(stretch: string, mark: (run: string) => string): string {
  // Pieces and the escapes between them take turns.
  const parts = stretch.split(OTHER_ESCAPE);
  const digitsAt = (at: number): string => parts[at]?.replace(ESCAPED_DIGIT, "/") ?? "";
  for (let at = 0, last = 0; at < parts.length; at = last += 2) {
    if ((parts[at] ?? "").length < WRAPPED.leastWidth) continue;
    const { length } = digitsAt(at);
    const isWrapped = (at: number): boolean => digitsAt(at).length === length && /[A-Z]/.test(digitsAt(at));
    if (isWrapped(at)) while (ESCAPED_BREAK.test(parts[last + 1] ?? "") && isWrapped(last + 2)) last += 2;
    const run = parts
      .slice(at, last + 1)
      .filter((_, index) => index % 2 === 0)
      .join("");
    const digits = run.replace(ESCAPED_DIGIT, "/");
    // One word, such as a long number in hex, holds no statement.
    const isWord = last === at && !/[+/_-]/.test(digits);
    if (digits.length >= LEAST_CHARS && (isWord || isBase64(digits))) parts.fill("", at, last + 1)[at] = mark(run);
  }
  return parts.join("");
}

/** Encoded bytes keep to one alphabet, and have as many capitals as small letters. Names, paths and sums have few. */
function isBase64(run: string): boolean {
  if (/[+/]/.test(run) && /[_-]/.test(run)) return false;
  let [capitals, small] = [0, 0];
  for (let at = 0; at < run.length; at++) {
    const code = run.charCodeAt(at);
    if (code >= 0x41 && code <= 0x5a) capitals++;
    else if (code >= 0x61 && code <= 0x7a) small++;
  }
  return small > 0 && capitals * 3 >= small;
}

const ARMOUR = upTo(/^-----BEGIN /, "^-----END ");
/** For what may be a program in a language that has no record, and for the scripts in a page. */
const ANY_SYNTAX: Syntax = { strings: [LONG_DOUBLE_QUOTED, SINGLE_QUOTED], verbatim: [SHELL_HERE_DOCUMENT, ARMOUR] };
const OPEN_INTERPOLATION = /(?:[$#]\{[^}]*|[$\\]\([^)]*|\{)$/;

/** Undefined where a bare run is one word whatever it holds, as in data, settings and a shell. */
function programSyntaxOf(path: string): Syntax | undefined {
  const { name, syntax } = languageOf(path);
  if (isNotebook(path)) return HASH_SYNTAX;
  if (name === "html") return ANY_SYNTAX;
  if (syntax) return isCodeName(path) && name !== "bash" && syntax.strings ? syntax : undefined;
  return isCodeName(path) || posix.extname(path) === "" ? ANY_SYNTAX : undefined;
}

/** Whether each mark stands in a literal or a comment. One that doesn't may hide a quote, and so mislead about the rest. */
function areQuoted(marks: ReadonlySet<string>, lines: LegibleLines, path: string): boolean {
  const syntax = programSyntaxOf(path);
  if (!syntax) return true;
  const text = lines.filter((line) => line !== undefined).join("\n");
  const passages = passagesOf(text, syntax, { withVerbatim: true });
  let next = 0;
  return [...text.matchAll(LEFT_OUT)].every(({ 0: mark, index }) => {
    if (!marks.has(mark) || text.endsWith(";base64,", index)) return true;
    while ((passages[next]?.end ?? Number.POSITIVE_INFINITY) <= index) next++;
    const start = passages[next]?.start ?? index;
    return start < index && !OPEN_INTERPOLATION.test(text.slice(Math.max(start, index - 200), index));
  });
}

/** Whether text written for these lines, as a model was shown them, would damage the real ones. */
export function differsFromFile(path: string, shown: string): boolean {
  return isNotebook(path) || shown.search(LEFT_OUT) !== -1;
}
