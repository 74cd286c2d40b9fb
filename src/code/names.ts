/** Longer lines are minified or data. Cutting them also bounds every pattern that runs on a line. */
export const MAX_LINE_CHARS = 300;

/** Letters beyond ASCII are taken by range: Unicode classes make the hottest pattern here several times slower. */
const NAME = /(?<![\w\u00c0-\u1fff\u3040-\ud7ff])[A-Za-z_\u00c0-\u1fff\u3040-\ud7ff][\w\u00c0-\u1fff\u3040-\ud7ff]*/g;
const MEMBER_ACCESS = /(?:(?<!\.)\.|->|::)$/;
const CALL = /(?:<[^()]*>|!)?\(/y;

const KEYWORDS = new Set(
  `abstract and any as assert async await bool boolean break byte case catch char class const constructor continue def
  default defer del do double elif else end enum err error except export extends false False final finally float fn for
  from fun func function go if impl implements import in init instanceof int int32 int64 interface internal is lambda len
  let long loop match mod mut namespace new nil None not null number object Object of or Override override package pass
  private protected pub public raise range readonly REDACTED require return self Self static str string String struct
  super switch then this throw throws toString hashCode trait true True try type typeof undefined unless use using val var void when where
  while with yield __init__ __name__ __main__`.split(/\s+/),
);

export interface Reference {
  name: string;
  /** True after `.`, `->` or `::`. */
  member: boolean;
  /** The name before that, where there is one. */
  qualifier?: string;
  called: boolean;
}

export function isKeyword(word: string): boolean {
  return KEYWORDS.has(word);
}

/** A name of several words is seldom shared by chance; `parse`, `Config` or `getName` often is. */
export function isCompound(name: string): boolean {
  return (
    name.length >= 6 &&
    !/^(?:[gs]et|is|has|to)[A-Z_][a-z]{1,7}$/.test(name) &&
    /[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9][_.:/-]+[A-Za-z]/.test(name)
  );
}

export function referencesOn(code: string): Reference[] {
  const references: Reference[] = [];
  let previous = { name: "", end: 0 };
  for (const { 0: name, index } of code.matchAll(NAME)) {
    const gap = code.slice(previous.end, index);
    const end = index + name.length;
    if (name.length > 1 && !isKeyword(name)) {
      const member = MEMBER_ACCESS.test(gap);
      const qualifier = member && previous.name && /^[?!&]*(?:\.|->|::)$/.test(gap) ? previous.name : undefined;
      CALL.lastIndex = end;
      // A tag and a decorator run what they name.
      references.push({ name, member, qualifier, called: CALL.test(code) || /(?:\W<|@)$/.test(gap) });
    }
    previous = { name, end };
  }
  return references;
}

/** The references to one name on a line. */
export function referencesTo(name: string, code: string): Reference[] {
  return code.includes(name) ? referencesOn(code).filter((reference) => reference.name === name) : [];
}

const DECLARATION_CHARS = 120;
const VARIABLE_BEFORE = /\b(\w+)(?:\??: | :?= (?:new )?| )[*&]?(?:mut )?(?:\w+\.)?$/;
const VARIABLE_AFTER = /^(?:<[\w, ]*>)? (\w+)/;

/** The variables that code gives a type, as `db *sql.Pool`, `db: &Pool`, `db = new Pool` and `Pool db` do. */
export function variablesOf(type: string, code: string): Set<string> {
  const variables = new Set<string>();
  for (let at = wordAt(code, type); at !== -1; at = wordAt(code, type, at + 1)) {
    const end = at + type.length;
    const before = VARIABLE_BEFORE.exec(code.slice(Math.max(0, at - DECLARATION_CHARS), at));
    const after = VARIABLE_AFTER.exec(code.slice(end, end + DECLARATION_CHARS));
    for (const match of [before, after]) if (match?.[1]) variables.add(match[1]);
  }
  return variables;
}

export function hasWord(text: string, word: string): boolean {
  return wordAt(text, word) !== -1;
}

function wordAt(text: string, word: string, from = 0): number {
  for (let at = text.indexOf(word, from); at !== -1; at = text.indexOf(word, at + 1)) {
    if (!/\w/.test(`${text[at - 1] ?? ""}${text[at + word.length] ?? ""}`)) return at;
  }
  return -1;
}

export function wordsOf(text: string): string[] {
  return text.match(NAME) ?? [];
}

/** Strings that other files may have to spell alike: settings, variables, routes, events, file names. */
export function keysOn(line: string, bareKeys: boolean): string[] {
  const text = line.slice(0, MAX_LINE_CHARS).replace(/\w+:\/\/[^\s"'`]+/g, "");
  if (bareKeys) {
    const setting = text.replace(/(?:^|\s)#.*/, "");
    const dependency = /^\W*([a-z][\w./-]*\w)["']?[\s:=<>~]+["'^~v]*\d+\./.exec(setting)?.[1];
    const words = (setting.match(/(?:(?<=[\s/])\.)?\w[\w./-]*\w/g) ?? []).filter(isKey);
    return dependency === undefined || dependency === "version" ? words : [dependency];
  }
  return [...text.matchAll(/["'`]\W{0,2}(\w[\w./:-]*\w)\W?["'`]|\benv\.([A-Z]\w+)/g)]
    .map(([, quoted, variable]) => quoted ?? variable ?? "")
    .filter(isKey);
}

function isKey(word: string): boolean {
  return word.length <= 80 && (isCompound(word) || /^v?\d+\.\d+\.\d/.test(word));
}
