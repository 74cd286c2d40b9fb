import type { Definition } from "../core/parser.js";
import { remember } from "../lib/maps.js";
import { isKeyword } from "./names.js";

type Declaration = Pick<Definition, "name" | "kind" | "owner">;

const MAX_DECLARATION_CHARS = 200;
const CONSTRUCTORS = new Set(["constructor", "__init__", "__construct", "init", "initialize", "new"]);
const ASSIGNED_FIELD = /^\s+(?:self\.|this\.|@)(\w+)(?::[^=]*| *)=(?!=)/;
const MODIFIERS = String.raw`^\s*(?:(?:[a-z]+|@\w+)(?:\([\w ]*\))?\s+)*`;
const STATEMENT =
  /^\s*(?:return|throw|new|else|await|yield|case|if|for|while|import|from|use|defer|go|assert|raise|except|elif|with)\b/;

/** The shapes that declarations take in most languages. The first that fits wins. */
const SHAPES: readonly [Definition["kind"], RegExp][] = [
  ["function", /^func \((?:\w+ )?\*?(?<owner>\w+)[^)]*\) (?<name>\w+)/],
  [
    "type",
    new RegExp(
      String.raw`${MODIFIERS}(?:class|interface|struct|enum|trait|object|module|defmodule|record|protocol|extension|type|typealias|message|service|impl(?:<[^>]*>)?(?: \S+ for)?)\s+(?:\w+(?:::|\.))*(?<name>\w+)\s*(?:$|[{(<[:=]|(?:extends|implements|struct|interface|func|do|with|where)\b|\w+$)`,
    ),
  ],
  [
    "function",
    new RegExp(
      String.raw`${MODIFIERS}(?:def|defp|fun|func|fn|function\*?|sub|rpc)\s+(?:<[^>]*>\s*)?(?:[\w<>?]+[.:])*(?<name>\w+)`,
    ),
  ],
  ["function", /^\s*(?:export )?(?:const|let) (?<name>\w+)[^=]*= (?:async )?(?:function\b|\(.*(?:=>|\($))/],
  [
    "value",
    new RegExp(String.raw`${MODIFIERS}(?:const|val|var|let)\s+(?<name>\w+)\s*(?:$|[:=]|by\b|[\w*[\].]+(?: =|$))`),
  ],
  ["value", /^\s*#\s*define\s+(?<name>\w+)/],
  ["function", /^\s*(?:[\w@][\w.:<>[\],?]*[\s*&]+)+(?:(?<owner>\w+)::)?(?<name>\w+)\s*\(/],
  ["function", /^\s*(?<name>\w+)(?:<[^>]*>)?\s*\([^()]*\)\s*(?::[^{]+)?\{\s*$/],
  ["value", /^\s*(?:[\w@][\w.:<>[\],?]*[\s*&]+)*\$?(?<name>\w+)(?:\[\w*\])?\??\s*(?:=(?![=>])|:(?![:=])|;|\{ get)/],
];

export function isConstructor(name: string): boolean {
  return CONSTRUCTORS.has(name);
}

/** What a line declares if it lies outside any function, judged by its look alone. */
export function declarationOn(code: string): Declaration | undefined {
  if (STATEMENT.test(code)) return undefined;
  const start = code.slice(0, MAX_DECLARATION_CHARS);
  for (const [kind, shape] of SHAPES) {
    const { name, owner } = shape.exec(start)?.groups ?? {};
    if (name !== undefined && (!isKeyword(name) || isConstructor(name))) return { name, kind, owner };
  }
  return undefined;
}

/** Go lists the methods of an interface and the fields of a struct with no keyword or punctuation to mark them. */
function bareMemberOn(code: string): Declaration | undefined {
  const [, name, call] = /^\t(\w+)(?:(\()| +[\w*[\].]+(?:\s*")?\s*$)/.exec(code) ?? [];
  return name === undefined || isKeyword(name) ? undefined : { name, kind: call ? "function" : "value" };
}

function fieldAssignedOn(code: string): string | undefined {
  return ASSIGNED_FIELD.exec(code)?.[1];
}

/** Whether a line declares something other than a local variable, wherever it lies. */
export function looksDeclared(code: string): boolean {
  return ASSIGNED_FIELD.test(code) || (declarationOn(code)?.kind ?? "value") !== "value";
}

/** Judged on a line alone, and generously: the file's outline has the last word. */
export function mayDeclare(text: string, name: string): boolean {
  const line = text.trimStart();
  // A field, or a method of an interface, starts with its name.
  if (line.startsWith(name) && /^(?:\s+[\w*[]|\(.*\) [\w*[(]|\($|,?$)/.test(line.slice(name.length))) return true;
  if (fieldAssignedOn(text) === name) return true;
  const before = line.slice(0, line.indexOf(name));
  return !/=|[.(]$/.test(before) && declarationOn(line)?.name === name;
}

/** Definitions by the look and indentation of lines, for text that no grammar reads. */
export function outlineByText(code: readonly string[]): Definition[] {
  const definitions: Definition[] = [];
  let types: Definition[] = [];
  for (let line = 1; line <= code.length; line++) {
    const text = code[line - 1] ?? "";
    if (!/\S/.test(text)) continue;
    types = types.filter((type) => type.endLine >= line);
    const declaration = (types.length > 0 ? bareMemberOn(text) : undefined) ?? declarationOn(text);
    if (declaration === undefined) continue;
    const bodyLine = signatureEnd(code, line);
    const endLine = blockEnd(code, line, bodyLine);
    const { name, kind, owner = types.at(-1)?.name } = declaration;
    const definition = { name, kind, owner, line, bodyLine, endLine };
    definitions.push(definition);
    if (kind === "type") types.push(definition);
    else line = endLine;
  }
  return definitions;
}

const MAX_SIGNATURE_LINES = 30;

function signatureEnd(code: readonly string[], start: number): number {
  let open = 0;
  for (const [offset, text] of code.slice(start - 1, start + MAX_SIGNATURE_LINES).entries()) {
    open += text.split("(").length - text.split(")").length;
    if (open <= 0) return start + offset;
  }
  return start;
}

function blockEnd(code: readonly string[], start: number, bodyLine: number): number {
  const depth = indentOf(code[start - 1] ?? "");
  let end = bodyLine;
  for (let line = bodyLine + 1; line <= code.length; line++) {
    const text = code[line - 1] ?? "";
    // Blank lines, labels, directives and the ends of long strings ignore indentation.
    if (/^(?:\s*$|["#]|\w+:$)/.test(text)) continue;
    const indent = indentOf(text);
    if (indent > depth || (indent === depth && /^\s*(?:\{|[)\]].*[{:]$|rescue\b|ensure\b)/.test(text))) end = line;
    else return indent === depth && /^\s*(?:[}\])]|end\b)/.test(text) ? line : end;
  }
  return end;
}

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

/** Adds the fields that a constructor declares by assigning to them, as is the custom in Python, JavaScript and Ruby. */
export function withAssignedFields(definitions: readonly Definition[], code: readonly string[]): Definition[] {
  if (!definitions.some(({ name }) => isConstructor(name))) return [...definitions];
  const declared = new Set(definitions.map(titleOf));
  return definitions.flatMap((definition) => {
    const { owner, bodyLine, endLine } = definition;
    if (owner === undefined || !isConstructor(definition.name)) return definition;
    const fields = code.slice(bodyLine, endLine).flatMap((text, offset): Definition[] => {
      const name = fieldAssignedOn(text);
      if (name === undefined || declared.has(`${owner}.${name}`)) return [];
      declared.add(`${owner}.${name}`);
      const line = bodyLine + offset + 1;
      return [{ name, kind: "value", owner, line, bodyLine: line, endLine: line }];
    });
    return [definition, ...fields];
  });
}

/** By line. Searching the list for each changed line would be quadratic in a long file of short definitions. */
const holders = new WeakMap<readonly Definition[], Definition[]>();

/** The innermost definition that holds a line. */
export function enclosing(definitions: readonly Definition[], line: number): Definition | undefined {
  const byLine = remember(holders, definitions, () => {
    const index: Definition[] = [];
    for (const definition of definitions) {
      for (let at = definition.line; at <= definition.endLine; at++) index[at] = definition;
    }
    return index;
  });
  return byLine[line];
}

export function titleOf({ owner, name }: Definition): string {
  return owner === undefined ? name : `${owner}.${name}`;
}
