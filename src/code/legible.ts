import { splitLines } from "../lib/text.js";

/** A file's lines, each at its real place. Undefined stands for one that tells a reviewer nothing. */
export type LegibleLines = (string | undefined)[];

export function isNotebook(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/** A notebook's source cells, out of their JSON. Any other file, and a notebook that doesn't parse, stays as it is. */
export function sourceLines(path: string, text: string): LegibleLines {
  const lines = splitLines(text);
  if (!isNotebook(path) || !hasCells(text)) return lines;
  const cells: LegibleLines = lines.map(() => undefined);
  for (const { keys, line, literal } of stringsIn(text)) {
    // Before version 4, cells lay in worksheets and code was their `input`.
    const field = /^(?:worksheets\0)?cells\0(cell_type|source|input)$/.exec(keys.join("\0"))?.[1];
    if (!field) continue;
    const value: string = JSON.parse(literal);
    const shown = field === "cell_type" ? `# %% [${value}]` : value.replace(/\r?\n$/, "");
    // Some tools save a whole cell, or the whole notebook, on one line.
    cells[line] = [...(cells[line] === undefined ? [] : [cells[line]]), ...shown.split(/\r\n|[\r\n]/)].join(" ⏎ ");
  }
  return cells;
}

function hasCells(text: string): boolean {
  try {
    // Python writes these into outputs, and Jupyter reads them.
    const { cells, worksheets } = JSON.parse(text.replace(/\b(?:NaN|Infinity)\b/g, "0"));
    return Array.isArray(cells ?? worksheets);
  } catch {
    return false;
  }
}

/** Each string value of valid JSON, with the keys that lead to it and the index of its line. */
function* stringsIn(json: string): Generator<{ keys: readonly string[]; line: number; literal: string }> {
  const keys: string[] = [];
  const token = /[{}\n"]/g;
  const end = /\\.|"(\s*:)?/g;
  let line = 0;
  for (let found = token.exec(json); found; found = token.exec(json)) {
    if (found[0] === "\n") line++;
    else if (found[0] === "{") keys.push("");
    else if (found[0] === "}") keys.pop();
    else {
      end.lastIndex = token.lastIndex;
      let close = end.exec(json);
      while (close?.[0].startsWith("\\")) close = end.exec(json);
      if (!close) return;
      token.lastIndex = close.index + 1;
      const literal = json.slice(found.index, token.lastIndex);
      if (close[1]) keys[keys.length - 1] = JSON.parse(literal);
      else yield { keys, line, literal };
    }
  }
}
