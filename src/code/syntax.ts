import { remember } from "../lib/maps.js";

/** How a language writes comments and literals. Patterns run with the `m` flag, and name any group that they refer back to. */
export interface Syntax {
  comments?: readonly RegExp[];
  /** What opens and what closes a comment that may span lines. */
  blockComment?: readonly [open: string, close: string];
  nestedComments?: boolean;
  strings?: readonly RegExp[];
  /** Backticks enclose a string whose `${…}` may hold further strings. */
  templates?: boolean;
  /** Code in which a quote or a comment's marker means nothing: a regular expression, a here-document. */
  verbatim?: readonly RegExp[];
  /** Written as comments, but they change what the program does. */
  directives?: readonly RegExp[];
  /** A string that stands alone as a statement is documentation. */
  docStrings?: boolean;
}

export interface Passage {
  kind: "comment" | "directive" | "string" | "verbatim";
  start: number;
  end: number;
}

export const SLASH_COMMENT = /\/\/.*/;
/** `$#`, `${#a}` and `a#b` open no comment. */
export const HASH_COMMENT = /#(?<![$\w{]#).*/;
/** In shells and configuration, only at the start of a word. */
export const SPACED_HASH_COMMENT = /#(?<!\S#).*/;
export const WHOLE_LINE_HASH_COMMENT = /#(?<=^[ \t]*#).*/;
// An escaped quote opens nothing, or each one in an unclosed string would be searched from in vain.
export const DOUBLE_QUOTED = /"(?<!\\")(?:\\.|\\\r?\n|[^"\\\n])*"/;
export const SINGLE_QUOTED = /'(?<!\\')(?:\\.|\\\r?\n|[^'\\\n])*'/;
export const LONG_DOUBLE_QUOTED = /"(?<!\\")(?:\\[\s\S]|[^"\\])*"/;
export const LONG_SINGLE_QUOTED = /'(?<!\\')(?:\\[\s\S]|[^'\\])*'/;
/** Spans lines only from where a value starts, for a language in which a stray quote is common. */
export const LONG_QUOTED_VALUE = /"(?<=[=(,] ?")(?:\\[\s\S]|[^"\\])*"|'(?<=[=(,] ?')(?:\\[\s\S]|[^'\\])*'/;
export const TRIPLE_DOUBLE_QUOTED = /"""[\s\S]*?"""/;
export const TRIPLE_SINGLE_QUOTED = /'''[\s\S]*?'''/;
export const CHARACTER = /'\\?.'/;
export const SHELL_HERE_DOCUMENT = hereDocument(/(?<!<)<<-? ?["'\\]?/);
/** A slash where a value is due. Elsewhere it divides. */
export const REGEX_LITERAL =
  /\/(?<=(?:^|[=(,:[!&|?{;~]|=>|\b(?:return|case|when|if))[ \t]*\/)(?![*/])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//;

export const C_SYNTAX: Syntax = {
  comments: [SLASH_COMMENT],
  blockComment: ["/*", "*/"],
  strings: [TRIPLE_DOUBLE_QUOTED, DOUBLE_QUOTED, CHARACTER],
};

export const NESTED_C_SYNTAX: Syntax = { ...C_SYNTAX, nestedComments: true };

export const HASH_SYNTAX: Syntax = {
  comments: [HASH_COMMENT],
  strings: [TRIPLE_DOUBLE_QUOTED, DOUBLE_QUOTED, TRIPLE_SINGLE_QUOTED, SINGLE_QUOTED],
};

/** Single quotes enclose a string, not a character. */
export const QUOTED_C_SYNTAX: Syntax = { ...C_SYNTAX, strings: HASH_SYNTAX.strings };

/** `close` is a pattern's source. The end of the text closes too, or each opener in it would be searched from in vain. */
export function upTo(open: RegExp, close: string): RegExp {
  return new RegExp(String.raw`${open.source}[\s\S]*?(?:${close}|(?![\s\S]))`);
}

/** `open` is what stands before the word that ends it. */
export function hereDocument(open: RegExp): RegExp {
  return upTo(new RegExp(String.raw`${open.source}(?<tag>[A-Za-z_]\w*)\b`), String.raw`\n[ \t]*\k<tag>\b`);
}

/** Text in brackets after `open`, as in Ruby's `%q(…)`. One level of brackets may nest. */
export function bracketed(open: RegExp): RegExp {
  const pairs = ["()", "{}", "[]"].map(([a, z]) => `\\${a}(?:[^\\${a}\\${z}]|\\${a}[^\\${a}\\${z}]*\\${z})*\\${z}`);
  return new RegExp(`${open.source}(?:${pairs.join("|")})`);
}

const SHEBANG = /#!(?<![\s\S]#!).*/;
const MAX_TEMPLATE_DEPTH = 20;

type Form = Passage["kind"] | "block" | "template";

/** One pattern for all of a syntax, and the number of the group in which it captures each form. */
interface Scanner {
  pattern: RegExp;
  groups: { form: Form; group: number }[];
}

const scanners = new Map<Syntax, Scanner>();

function scannerOf(syntax: Syntax): Scanner {
  const { comments = [], blockComment, strings = [], templates, verbatim = [], directives = [] } = syntax;
  const forms: [Form, readonly RegExp[]][] = [
    ["verbatim", verbatim],
    ["directive", [SHEBANG, ...directives]],
    ["block", blockComment ? [new RegExp(blockComment[0].replace(/\W/g, "\\$&"))] : []],
    ["comment", comments],
    ["string", strings],
    ["template", templates ? [/`/] : []],
  ];
  const sources: string[] = [];
  const groups: Scanner["groups"] = [];
  for (const [form, patterns] of forms.filter(([, patterns]) => patterns.length > 0)) {
    // Groups are counted, since naming them makes every match allocate.
    groups.push({ form, group: new RegExp([...sources, ""].join("|")).exec("")?.length ?? 1 });
    sources.push(`(${patterns.map(({ source }) => source).join("|")})`);
  }
  return { pattern: new RegExp(sources.join("|"), "gm"), groups };
}

/** The comments, directives and string literals of a text, in order. From a block comment or a template that never closes, the rest counts as code. */
export function passagesOf(text: string, syntax: Syntax, { withVerbatim = false } = {}): Passage[] {
  const { pattern, groups } = remember(scanners, syntax, () => scannerOf(syntax));
  const passages: Passage[] = [];
  for (let end = 0; ; ) {
    pattern.lastIndex = end;
    const match = pattern.exec(text);
    const form = match && groups.find(({ group }) => match[group] !== undefined)?.form;
    if (!form) return passages;
    end = pattern.lastIndex;
    if (form === "verbatim" && !withVerbatim) continue;
    if (form === "block") end = commentEnd(text, end, syntax);
    if (form === "template") end = templateEnd(text, end, 0);
    if (end === -1) return passages;
    passages.push({
      kind: form === "block" ? "comment" : form === "template" ? "string" : form,
      start: match.index,
      end,
    });
  }
}

function commentEnd(text: string, from: number, { blockComment, nestedComments }: Syntax): number {
  const [open, close] = blockComment ?? ["", ""];
  let at = from;
  for (let depth = 1; depth > 0; depth--) {
    const closing = text.indexOf(close, at);
    if (closing === -1) return -1;
    if (nestedComments) depth += text.slice(at, closing).split(open).length - 1;
    at = closing + close.length;
  }
  return at;
}

const IN_TEMPLATE = /\\[\s\S]|`|\$\{/g;
const IN_INTERPOLATION = new RegExp(
  `[\`{}]|${[DOUBLE_QUOTED, SINGLE_QUOTED, REGEX_LITERAL, SLASH_COMMENT].map(({ source }) => source).join("|")}`,
  "gm",
);

function templateEnd(text: string, from: number, nesting: number): number {
  if (nesting > MAX_TEMPLATE_DEPTH) return -1;
  let braces = 0;
  for (let at = from; at !== -1; ) {
    const pattern = braces > 0 ? IN_INTERPOLATION : IN_TEMPLATE;
    pattern.lastIndex = at;
    const token = pattern.exec(text)?.[0];
    if (token === undefined) break;
    at = pattern.lastIndex;
    if (token === "`" && braces === 0) return at;
    if (token === "`") at = templateEnd(text, at, nesting + 1);
    else if (token === "${" || token === "{") braces++;
    else if (token === "}") braces--;
  }
  return -1;
}
