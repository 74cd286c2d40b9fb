import { clip, pathLabel } from "../../agent/quoting.js";
import { type Prompts, prompt } from "../../core/prompts.js";
import type { CodeFile } from "./codebase.js";
import type { Lead } from "./lead.js";
import { remember } from "./ranking.js";

const MAX_LINE_CHARS = 200;

interface Sheet {
  file: CodeFile;
  reasons: Set<string>;
  lines: Set<number>;
}

type Visible = ReadonlyMap<string, ReadonlySet<number>>;
type Entry = Pick<Lead, "file" | "lines" | "name"> & { relation: Lead["relation"] | "versions" };

/** Excerpts, file by file, that never exceed a number of bytes and never repeat a line. */
export class Page {
  private readonly prompts: Prompts;
  private readonly capacity: number;
  private readonly visible: Visible;
  private readonly sheets = new Map<string, Sheet>();
  private readonly labels = new Map<string, string>();
  private used = 0;

  /** `visible` holds the lines that the reader has already, by path. */
  constructor(prompts: Prompts, capacity: number, visible: Visible = new Map()) {
    this.prompts = prompts;
    this.capacity = capacity;
    this.visible = visible;
  }

  fullness(): number {
    return this.used / Math.max(1, this.capacity);
  }

  has(path: string): boolean {
    return this.sheets.has(path) || this.visible.has(path);
  }

  files(): CodeFile[] {
    return [...this.sheets.values()].map(({ file }) => file);
  }

  /** False when its point is in view already, or all that it would add is punctuation. */
  adds(lead: Lead): boolean {
    const fresh = this.freshLines(lead);
    if (lead.relation !== "enclosing" && !fresh.includes(lead.line)) return false;
    return fresh.some((line) => /\w/.test(lead.file.lines[line - 1] ?? ""));
  }

  costOf(entry: Entry): number {
    const { file } = entry;
    const sheet = this.sheets.get(file.path);
    const reason = this.reasonFor(entry);
    const heading = sheet ? "" : `${headingOf(file, [])}\n`;
    const rows = this.freshLines(entry).map((line) => `${rowOf(file, line)}\n`);
    return Buffer.byteLength(heading + (sheet?.reasons.has(reason) ? "" : `${reason}; `) + rows.join(""));
  }

  /** False when there is no room for it. */
  add(entry: Entry): boolean {
    const cost = this.costOf(entry);
    const lines = this.freshLines(entry);
    if (lines.length === 0) return true;
    if (this.used + cost > this.capacity) return false;
    this.used += cost;
    const { file } = entry;
    const sheet = remember(this.sheets, file.path, () => ({
      file,
      reasons: new Set<string>(),
      lines: new Set<number>(),
    }));
    sheet.reasons.add(this.reasonFor(entry));
    for (const line of lines) sheet.lines.add(line);
    return true;
  }

  text(): string {
    return [...this.sheets.values()]
      .flatMap(({ file, reasons, lines }) => [
        headingOf(file, [...reasons]),
        ...[...lines].sort((a, b) => a - b).map((line) => rowOf(file, line)),
      ])
      .join("\n");
  }

  private reasonFor({ relation, name }: Entry): string {
    return remember(this.labels, `${relation} ${name}`, () =>
      prompt(this.prompts, `structure#${relation}`, { name: pathLabel(name) }),
    );
  }

  private freshLines({ file, lines }: Entry): number[] {
    const seen = [this.visible.get(file.path), this.sheets.get(file.path)?.lines];
    return lines.filter((line) => /\S/.test(file.lines[line - 1] ?? "") && !seen.some((set) => set?.has(line)));
  }
}

function headingOf({ path }: CodeFile, reasons: string[]): string {
  return `--- ${pathLabel(path)} (${reasons.join("; ")})`;
}

function rowOf({ lines }: CodeFile, line: number): string {
  return `${line}|${oneLine(lines[line - 1] ?? "")}`;
}

/** Text that broke out of its row could pose as a heading of ours. */
export function oneLine(text: string): string {
  return clip(text, MAX_LINE_CHARS).replace(/[\r\v\f\u0085\u2028\u2029]/g, " ");
}
