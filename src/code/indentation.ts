import { parseAllDocuments } from "yaml";
import type { Span } from "../core/evidence.js";
import { bareCodeOf } from "./comments.js";
import { languageOf } from "./languages.js";

const OPENS_BLOCK = /(?:[:{([]|\b(?:do|then))\s*$/;
/** Where a line's leading blanks may be part of a string. */
const LONG_STRING = /"""|'''|`|<<[-~]?["']?[A-Z]/;

const indentOf = (line = ""): string => /^[ \t]*/.exec(line)?.[0] ?? "";
const hasText = (line: string): boolean => line.trim() !== "";

/**
 * A replacement for some lines of a file, indented as they are. Models drop the indentation of the first line or of
 * every line, and write spaces for tabs. Undefined where what was meant can't be told, or would break the file.
 */
export function fitIndentation(
  replacement: string,
  file: readonly string[],
  span: Span & { path: string },
): string | undefined {
  const fitted = reindented(replacement, file, span);
  if (fitted === undefined) return undefined;
  const edited = [...file.slice(0, span.line - 1), ...fitted.split("\n"), ...file.slice(span.endLine)];
  // Compared, since a template or a file that was broken already has faults of its own.
  return faultsIn(span.path, edited) > faultsIn(span.path, file) ? undefined : fitted;
}

/** For the languages in which wrong indentation is an error. */
function faultsIn(path: string, lines: readonly string[]): number {
  const { name, syntax } = languageOf(path);
  if (name === "yaml") return parseAllDocuments(lines.join("\n")).flatMap(({ errors }) => errors).length;
  return name === "python" ? misplacedStatements(bareCodeOf(lines, syntax).filter(hasText)) : 0;
}

/** A statement goes deeper after a colon and only then, and comes back only to the depth of an open block. */
function misplacedStatements(code: readonly string[]): number {
  const depths = [0];
  let [faults, brackets, previous] = [0, 0, ""];
  for (const line of [...code, "pass"]) {
    // No statement opens with an operator: that follows a string which spans lines.
    if (brackets <= 0 && !previous.endsWith("\\") && !/^\s*(?:[%+,]|\.\w)/.test(line)) {
      const depth = indentOf(line).length;
      const deeper = depth > (depths.at(-1) ?? 0);
      if (deeper) depths.push(depth);
      while (depth < (depths.at(-1) ?? 0)) depths.pop();
      if (deeper !== previous.endsWith(":") || depth !== depths.at(-1)) faults++;
    }
    brackets += line.split(/[([{]/).length - line.split(/[)\]}]/).length;
    previous = line.trimEnd();
  }
  return faults;
}

function reindented(replacement: string, file: readonly string[], span: Span): string | undefined {
  const old = file.slice(span.line - 1, span.endLine).filter(hasText);
  const given = replacement.split("\n");
  if (old.length === 0 || !given.some(hasText)) return replacement;

  const wanted = indentOf(old[0]);
  const style = indentOf(file.slice(span.line - 1).find((line) => hasText(line) && /^(?:\t| {2})/.test(line)));
  const inStyle = style.startsWith("\t") ? withTabs(given, wanted) : given;
  const lines = inStyle && aligned(inStyle, old, file);
  if (!lines || (style.startsWith(" ") && lines.some((line) => line.startsWith("\t") && !old.includes(line)))) {
    return undefined;
  }
  const laterLinesMoved = lines.some((line, index) => index > 0 && line !== given[index]);
  return laterLinesMoved && LONG_STRING.test(replacement) ? undefined : lines.join("\n");
}

/** The first line tells how many spaces stand for a tab or, where it has none, the least indented of the others. */
function withTabs(lines: string[], wanted: string): string[] | undefined {
  const spaces = (line = ""): number => (hasText(line) ? (/^ {2,}/.exec(line)?.[0].length ?? 0) : 0);
  const widths = lines.map(spaces).filter(Boolean);
  if (widths.length === 0) return lines;
  const first = spaces(lines.find(hasText));
  const tab = first > 0 ? first / wanted.length : Math.min(...widths);
  if (!Number.isInteger(tab) || widths.some((width) => width % tab !== 0)) return undefined;
  return lines.map((line) => "\t".repeat(spaces(line) / tab) + line.slice(spaces(line)));
}

function aligned(lines: string[], old: string[], file: readonly string[]): string[] | undefined {
  const wanted = indentOf(old[0]);
  const [first = "", ...rest] = lines.filter(hasText);
  const has = indentOf(first);
  if (has === wanted) return lines;
  // Where the words are the same, the indentation is the fix. So it is where a later line shows the file's own depth.
  const meant =
    lines.filter(hasText).map(trimmed).join() === old.map(trimmed).join() ||
    (has !== "" && rest.some((line) => old.includes(line) && indentOf(line) === has));
  if (meant) return file.some((line) => hasText(line) && indentOf(line) === has) ? lines : undefined;
  if (has !== "") return undefined;

  const start = lines.indexOf(first);
  const next = indentOf(rest[0]);
  const allLost =
    rest.some((line) => !line.startsWith(wanted)) || (OPENS_BLOCK.test(first) && rest.length > 0 && next === wanted);
  if (allLost) {
    // Lines that end a block can't have kept their depth against the first.
    if (old.some((line) => !line.startsWith(wanted))) return undefined;
    return lines.map((line) => (hasText(line) ? wanted + line : line));
  }
  const firstLost = rest.length === 0 || rest.some((line) => old.includes(line) || indentOf(line) === wanted);
  return firstLost ? lines.with(start, wanted + first) : undefined;
}

function trimmed(line: string): string {
  return line.trim();
}
