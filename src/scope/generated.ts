import { SAMPLE_BYTES, splitLines } from "../lib/text.js";

// What a file's content says of where it came from. The facts about each generator are github-linguist's.

/** In any syntax, since generators also write kinds of file that have no record in `code/languages/`. */
const COMMENT = /(?:\/\/|#|--|;|%|\.\\").*|\/\*[\s\S]*?\*\/|<!--[\s\S]*?-->|\(\*[\s\S]*?\*\)|"""[\s\S]*?"""/;
/** What a format wants even before a comment. */
const PREAMBLE =
  /<\?(?:php|xml.*?\?>)|<(?:!doctype|html|head)\b[^>]*>|["']use strict["'];?|(?:namespace|package) [\w.\\]+;/;
const LEADING_COMMENTS = new RegExp(`^(?:\\s+|${COMMENT.source}|${PREAMBLE.source})*`, "i");

// A header speaks of the file itself. An ordinary comment has the same words about keys, ids or other files.

/** A tag opens its line, where a comment about the tag has it in a sentence. */
const TAG =
  /^(?:this file (?:is|was) (?:automatically )?)?@generated(?: (?:automatically|by|from|SignedSource)\b| *(?:[^\w\s]|$))|^<auto-?generated ?\/?>/im;
/** Only a warning may stand before a statement on its line: in "Keys, generated at login" the keys are its subject. */
const OPENING = String.raw`^(?:(?:warning|caution|note|notice|important|attention|(?:please )?(?:do not|don't) (?:edit|modify)[\w ]{0,30})[^\w\n]{1,9}){0,2}`;
const THIS_FILE = String.raw`(?:^|[.:!,;-] +)(?:(?:this|the following)(?: [\w+#.-]+){0,2}? (?:file|code|class|module|header)s? (?:is|was|has been) )`;
const SUBJECT = `(?:${THIS_FILE}|${OPENING}(?:(?:this|it) is (?:an? )?|(?:code|file|parser|a lexical scanner) (?:is |was )?)?)`;
const BY_MACHINE = "(?:auto(?:matically)?[- ]?|machine[- ])";
const ABOUT_ITSELF = new RegExp(
  String.raw`${SUBJECT}${BY_MACHINE}?generated(?: automatically)?(?: (?:by|from|with|using|via|on|at|code|file|source)\b| *(?:[^\w\s]|$))`,
  "im",
);
const FORBIDS = String.raw`\b(?:do not|don't|never|not be|not to be)(?: \w+ly| hand)?[ -]`;
const NO_OBJECT = String.raw`(?: *(?:[^\w\s]|$)| (?:it|unless)\b)`;
const THE_FILE = String.raw` (?:it )?(?:(?:to )?(?:(?:the contents of )?this|the) (?:file|code|class)|by hand|manually|directly)\b`;
/** People edit files, and change values. So "Do not change the prefix" is no such warning, nor is a bare "Never change". */
const HANDS_OFF = new RegExp(
  [
    `${FORBIDS}edit(?:ed)?${NO_OBJECT}`,
    `${FORBIDS}(?:edit(?:ed)?|modif(?:y|ied)|changed?|make (?:direct )?changes)${THE_FILE}`,
    String.raw`(?:(?:code|file)(?: is| was)? ${BY_MACHINE}?generated|generated (?:code|file)|${BY_MACHINE}generated)\b[\s\S]{0,200}?${FORBIDS}modif(?:y|ied)${NO_OBJECT}`,
    String.raw`file (?:is |was )?${BY_MACHINE}?generated\b[\s\S]{0,200}?${FORBIDS}change${NO_OBJECT}`,
    String.raw`\b(?:changes?|edits|modifications)\b[^.]{0,100}\bwill be (?:overwritten|lost)`,
    "not intended for manual editing|instead of editing this file|edits are futile",
  ].join("|"),
  "im",
);
/** The convention, after which a header may go on with anything. */
const IN_CAPITALS = /\bDO NOT (?:EDIT|MODIFY)\b(?! [A-Z])/;
/** Compilers whose output nobody edits, though its header doesn't say so. Scaffolding, such as a migration, is edited. */
const COMPILED = new RegExp(
  String.raw`${SUBJECT}${BY_MACHINE}?generated (?:by|from \S+ by) (?:the )?(?:${[
    "CoffeeScript|Cython|Haxe|PEG\\.js|Peggy|jison(?:-lex)?|JFlex|Racc|ANTLR|Xtext|Thrift Compiler|jOOQ|go-to-protobuf",
    "protocol buffer compiler|Doxygen|pkgdown|roxygen2|re2c|Ragel|flex|BUCKLESCRIPT|ReScript",
  ].join(
    "|",
  )})(?: (?:v|version )?\d| *(?:[^\w\s'-]|-->|$))|^A Bison parser, made by|^GIMP .*(?:image dump|header image file)|^(?:Jest|Vitest|Bun) Snapshot v\d|^Microsoft Developer Studio Generated`,
  "im",
);

/** Formats with no comment to say it in: a name, and how the content starts. */
const OPENINGS: [name: RegExp, start: RegExp][] = [
  [/\.map$/i, /^\s*\{\s*"version": ?\d|^\/\*\* Begin line maps/],
  [/\.meta$/, /^fileFormatVersion: /],
  [/\.mod$/, /^(?:PCBNEW-LibModule-V|GFORTRAN module version)/],
  [/\.yyp?$/, /^\s*[{[]|^\d\.\d\.\d.+\|\{/],
  [/\.frm$/i, /^TYPE=VIEW/],
  [/\.xml$/i, /^.*\s+<doc>\s*<assembly>/],
  [/\.(?:e?ps|pfa)$/, /^%%Creator: .*(?:\d|draw|ImageMagick|inkscape|MATLAB|PCBNEW|EAGLE)|^\s*currentfile eexec/m],
  [
    /\.x?html?$/i,
    /<meta\s(?=[^>]*name\s*=\s*["']?generator)[^>]*(?:org.mode|latex2html|groff|makeinfo|texi2html|ronn|doxygen)/i,
  ],
];

/** And how it ends. */
const ENDINGS: [name: RegExp, end: RegExp][] = [
  [/\.(?:[cm]?js|css)$/i, /\n\/[*/][#@] source(?:Mapping)?URL=\S+(?: ?\*\/)?\s*$/],
  [/\.ya?ml$/, /\nrecorded_with: VCR.*\s*$/],
];
const MAY_BE_MINIFIED = /\.(?:[cm]?js|css)$/i;
const STRING = /"[^"\n]*"|'[^'\n]*'|`[^`\n]*`|url\([^)\n]*\)/g;

/** `start` is the text of the file's first bytes. Few kinds of file need `wholeText`. */
export async function looksGenerated(path: string, start: string, wholeText: () => Promise<string>): Promise<boolean> {
  const comments = openingComments(start);
  const disowned = ABOUT_ITSELF.test(comments) && (IN_CAPITALS.test(comments) || HANDS_OFF.test(comments));
  if (disowned || TAG.test(comments) || COMPILED.test(comments)) return true;
  if (OPENINGS.some(([name, opening]) => name.test(path) && opening.test(start))) return true;
  const ending = ENDINGS.find(([name]) => name.test(path))?.[1];
  if (!ending) return false;
  const text = await wholeText();
  return ending.test(text) || (MAY_BE_MINIFIED.test(path) && isMinified(text));
}

/** A released library opens with its version and its licence. A fork names those too, but is kept up by hand. */
export function hasLibraryBanner(start: string): boolean {
  const comments = openingComments(start);
  if (/\b(?:fork(?:ed)?|adapted|derived|ported|modified|based) (?:from|of|on)\b/i.test(comments)) return false;
  // A project's own files have versions too, as in `@since 1.2.0`.
  const release = /^\/[*/]!/.test(start)
    ? /\bv?\d+\.\d+\.\d+\b/
    : /^(?:@license )?\w[\w .-]{0,60}(?: v|\.js )\d+\.\d+\.\d+\b/m;
  return release.test(comments) && /licen[cs]e|copyright|\(c\)/i.test(comments);
}

/**
 * Only the comments that open a file count, since a generator holds the same words in its templates. They come without
 * their signs, and a line that goes on with a sentence is joined to it.
 */
function openingComments(text: string): string {
  return splitLines(LEADING_COMMENTS.exec(text.slice(0, SAMPLE_BYTES))?.[0] ?? "")
    .map((line) =>
      line
        .slice(0, 500)
        .replace(/^(?:<!--|[^\w@<])+/, "")
        .trimEnd(),
    )
    .join("\n")
    .replace(/(?<=[\w,:-])\n(?=[a-z])/g, " ");
}

/** Long lines of code. A long string, such as an embedded image, is something that people write. */
function isMinified(text: string): boolean {
  const isDense = (lines: string[]): boolean =>
    lines.reduce((sum, { length }) => sum + length, 0) > 110 * lines.length &&
    lines.some((line) => line.length > 500 && /[;}]/.test(line));
  return isDense(splitLines(text)) && isDense(splitLines(text.replace(STRING, '""')));
}
