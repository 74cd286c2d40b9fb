import { outlineByText } from "../brief/structure/outline.js";
import type { Definition, Parser } from "../core/parser.js";
import { languageOf } from "../core/paths.js";
import { splitLines } from "../core/text.js";

const SCRIPT = new Set(["javascript", "typescript", "tsx", "vue", "svelte"]);
const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\`[^\`]*\``;
const EXPORT_LIST =
  /\bexport\s+(?:type\s+)?\{[^}]*\}|\bexport\s+default\s+[\w$]+\s*;?$|\bexports\b[^=\n]*=\s*(?:\{[^}]*\}|[\w$]+\s*;?$)/gm;

/** The name of something that other files can use and that the edit removes or declares differently. */
export async function changedSignature(
  parser: Parser,
  { path, before, after }: { path: string; before: string; after: string },
): Promise<string | undefined> {
  const language = languageOf(path) ?? "";
  const [was, is] = await Promise.all([surfaceOf(parser, language, before), surfaceOf(parser, language, after)]);
  const kept = new Set(is.map((item) => item.join(" ")));
  return was.find((item) => !kept.has(item.join(" ")))?.[0];
}

type Exported = [name: string, signature: string];

async function surfaceOf(parser: Parser, language: string, text: string): Promise<Exported[]> {
  const lines = splitLines(withoutComments(text, language));
  const definitions = (await parser.definitions(language, text)) ?? outlineByText(lines);
  const listed = SCRIPT.has(language) ? (lines.join("\n").match(EXPORT_LIST) ?? []) : [];
  const listedNames = new Set(listed.flatMap((list) => list.match(/[\w$]+/g) ?? []));
  const textOf = (from: number, to: number): string => lines.slice(from - 1, to).join("\n");

  const isExported = (definition: Definition): boolean => {
    const { name, owner, line, bodyLine } = definition;
    const outer = definitions.find((other) => other !== definition && other.name === owner && !other.owner);
    if (outer && !isExported(outer)) return false;
    const header = textOf(line, bodyLine);
    const modifiers = header.slice(0, Math.max(0, header.indexOf(name)));
    if (language === "go") return /^\p{Lu}/u.test(name);
    if (language === "rust") return outer !== undefined || /\b(?:pub|impl)\b/.test(modifiers);
    if (SCRIPT.has(language) && !owner)
      return /\bexports?\b/.test(modifiers) || name === "exports" || listedNames.has(name);
    if (language === "c" && /\bstatic\b/.test(modifiers)) return false;
    return !/^_(?!_\w+__$)/.test(name) && !/\b(?:private|fileprivate|defp|local)\b|#$/.test(modifiers);
  };

  const declared = definitions.filter(isExported).map((definition): Exported => {
    const { name, kind, owner, line, bodyLine, endLine } = definition;
    // All of an interface, a struct or an enum is its shape. A class's members are compared one by one.
    const isShape = kind === "type" && /\b(?:interface|struct|enum|type)\s/.test(textOf(line, line));
    const signature = isShape ? textOf(line, endLine) : beforeBody(textOf(line, bodyLine), definition, language);
    return [owner ? `${owner}.${name}` : name, squeeze(signature)];
  });
  const anonymous = lines.filter((line) => /^export default (?:async )?(?:function\*? ?)?\(/.test(line));
  const reexported = listed.flatMap((list) =>
    /^export\s+(?:type\s+)?\{|=\s*\{[\w\s$,:]*\}$/.test(list) ? (list.match(/[\w$]+(?=\s*[,}])/g) ?? []) : [],
  );
  return [
    ...declared,
    ...anonymous.map(
      (line): Exported => ["default", squeeze(beforeBody(line, { name: "default", kind: "function" }, language))],
    ),
    ...reexported.map((name): Exported => [name, "listed"]),
  ];
}

/** A body or a value can start on the signature's last line, as in `const twice = (n) => n * 2`. */
function beforeBody(text: string, { name, kind }: Pick<Definition, "name" | "kind">, language: string): string {
  const start = Math.max(0, text.indexOf(name));
  let depth = 0;
  let called = false;
  for (const { 0: token, index } of text.slice(start).matchAll(new RegExp(String.raw`${STRING}|=>|[()[\]{}=:]`, "g"))) {
    const before = text.slice(0, start + index);
    const opensBody =
      token === "=>" ||
      (token === "{" && !/[:|&<,]\s*$/.test(before)) ||
      (token === "=" && (called || kind === "value")) ||
      (token === ":" &&
        (language === "python"
          ? kind !== "value"
          : kind === "value" && /^\s*[\d"'`[]/.test(text.slice(before.length + 1))));
    if (depth === 0 && opensBody) return before;
    if ("([{".includes(token)) depth++;
    if (")]}".includes(token)) depth--;
    called ||= token === ")";
  }
  return text;
}

function withoutComments(text: string, language: string): string {
  const comment = /^(?:python|ruby|bash|perl|elixir|r)$/.test(language) ? "#.*" : String.raw`\/\/.*|\/\*[^]*?\*\/`;
  return text.replace(
    new RegExp(`(${STRING})|${comment}`, "g"),
    (found, string?: string) => string ?? found.replace(/.+/g, ""),
  );
}

/** Layout is no part of a signature. */
function squeeze(text: string): string {
  return text.replace(/\s+/g, "").replace(/[,;](?=[)\]}]|$)/g, "");
}
