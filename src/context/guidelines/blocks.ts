/** A paragraph or a list's item, with whatever is indented or fenced under it. */
export interface GuideBlock {
  text: string;
  /** The headings above it, the outermost first. The document's own title says nothing of any one block, and is not among them. */
  headings: string[];
  /** For an item, the paragraph that opens its list with a colon. */
  lead: string;
}

interface Piece {
  lines: string[];
  /** Set for a heading. */
  level?: number;
  title?: string;
}

const ITEM = /^(?:[-*+]|[\d#]+[.)])\s/;
const FENCE = /^\s*```/;
const UNDERLINE = /^([-=~^*#+"])\1{2,}\s*$/;

/** A document with only some of its blocks, word for word, under their headings and leads. */
export function keepBlocks(document: string, keeps: (block: GuideBlock) => boolean): string {
  const pieces = piecesOf(document);
  const [first, ...later] = pieces.filter(({ level }) => level !== undefined);
  const title = later.every(({ level = 0 }) => level > (first?.level ?? 0)) ? first : undefined;
  const kept = new Set<Piece>();
  let above: Piece[] = [];
  let lead: Piece | undefined;
  let dropped = false;
  for (const [at, piece] of pieces.entries()) {
    const { level } = piece;
    const text = textOf(piece);
    if (!ITEM.test(text)) lead = undefined;
    if (level !== undefined) above = [...above.filter((outer) => (outer.level ?? 0) < level), piece];
    // A heading with nothing under it may be a rule itself.
    if (level !== undefined && pieces[at + 1] && (pieces[at + 1]?.level ?? Number.POSITIVE_INFINITY) > level) continue;
    if (/:\W*$/.test(text) && !ITEM.test(text) && ITEM.test(textOf(pieces[at + 1]))) lead = piece;
    else if (text !== "") {
      const headings = above.flatMap((heading) => (heading === title ? [] : (heading.title ?? [])));
      if (keeps({ text, headings, lead: textOf(lead) }))
        for (const each of [...above, lead ?? piece, piece]) kept.add(each);
      else dropped = true;
    }
  }
  if (!dropped) return document;
  return pieces
    .flatMap((piece, at) =>
      kept.has(piece) ? piece.lines : kept.has(pieces[at - 1] ?? piece) && piece.lines.at(-1) === "" ? "" : [],
    )
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

function textOf(piece: Piece | undefined): string {
  return piece?.lines.join("\n").trim() ?? "";
}

/** By the headings of Markdown, AsciiDoc and reStructuredText. An underline's level is the order of its first use. */
function piecesOf(document: string): Piece[] {
  const lines = document.split("\n");
  const pieces: Piece[] = [];
  const underlines = ["=", "-"];
  let fenced = false;
  for (const [at, line] of lines.entries()) {
    const last = pieces.at(-1);
    const underline = /^[\p{L}\p{N}`]/u.test(line) && !FENCE.test(line) && UNDERLINE.exec(lines[at + 1] ?? "")?.[1];
    const [, marks, title] = /^(#{1,6}|={1,6})\s+(.*)/.exec(line) ?? [];
    const endsHeading = line.trim() === "" || (last?.lines.length === 1 && UNDERLINE.test(line));
    const opensBlock = ITEM.test(line) || (/^\S/.test(line) && !FENCE.test(line) && lines[at - 1]?.trim() === "");
    if (fenced) last?.lines.push(line);
    else if (marks) pieces.push({ level: marks.length, title, lines: [line] });
    else if (underline) {
      if (!underlines.includes(underline)) underlines.push(underline);
      pieces.push({ level: underlines.indexOf(underline) + 1, title: line, lines: [line] });
    } else if (!last || (last.level === undefined ? opensBlock : !endsHeading)) pieces.push({ lines: [line] });
    else last.lines.push(line);
    if (FENCE.test(line) && !/```.*```/.test(line)) fenced = !fenced;
  }
  return pieces;
}
