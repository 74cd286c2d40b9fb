import type { Definition } from "../../core/parser.js";
import { bindingOf } from "./binding.js";
import type { Codebase, CodeFile } from "./codebase.js";
import { isCompound, referencesOn, referencesTo } from "./lexer.js";
import { packageOf } from "./modules.js";

interface Kin {
  definition: Definition;
  certainty: number;
}

/**
 * What in `file` implements, overrides or is overridden by a definition, or implements the same thing beside it.
 * `namesakes` is how many declarations in the repository share its name.
 */
export async function kinshipOf(
  codebase: Codebase,
  subject: { file: CodeFile; definition: Definition },
  file: CodeFile,
  namesakes: number,
): Promise<Kin[]> {
  const { name, kind, owner } = subject.definition;
  const definitions = await codebase.outline(file);
  if (kind === "type") {
    return definitions
      .filter((other) => other.kind === "type" && other.name !== name)
      .flatMap((definition) =>
        referencesTo(name, headerOf(file, definition))
          .slice(0, 1)
          .map((reference) => ({
            definition,
            certainty: bindingOf(codebase.modules, file, reference, { path: subject.file.path, owner }),
          })),
      )
      .filter(({ certainty }) => certainty > 0);
  }
  if (owner === undefined) return [];

  const ours = supertypesOf(subject.file, await codebase.outline(subject.file), owner);
  return definitions
    .filter((other) => other.name === name && other.kind === kind && other.owner !== undefined)
    .filter((other) => other.owner !== owner || file.path !== subject.file.path)
    .map((definition) => {
      const theirs = supertypesOf(file, definitions, definition.owner ?? "");
      if (theirs.includes(owner) || ours.includes(definition.owner ?? "")) return { definition, certainty: 1 };
      if (ours.some((type) => theirs.includes(type))) return { definition, certainty: 0.6 };
      if (kind !== "function" || arityOf(file, definition) !== arityOf(subject.file, subject.definition))
        return { definition, certainty: 0 };
      // Go and duck typing declare no relation: the method's name and shape are all there is.
      const contract = [definition, subject.definition].some(({ bodyLine, endLine }) => bodyLine === endLine);
      const near = packageOf(file.path) === packageOf(subject.file.path) || file.names(owner);
      const likeness = (isCompound(name) ? 0.4 : 0.1) + (contract ? 0.3 : 0) + (near ? 0.25 : 0);
      return { definition, certainty: likeness / Math.max(1, namesakes / 4) ** 0.5 };
    })
    .filter(({ certainty }) => certainty > 0);
}

function headerOf({ code }: CodeFile, { line, bodyLine }: Definition): string {
  return code.slice(line - 1, bodyLine).join(" ");
}

function supertypesOf(file: CodeFile, definitions: Definition[], name: string): string[] {
  return definitions
    .filter((definition) => definition.kind === "type" && definition.name === name)
    .flatMap((definition) => referencesOn(headerOf(file, definition).replace(/@[\w.]+(?:\([^)]*\))?/g, "")))
    .map((reference) => reference.name)
    .filter((word) => word !== name && /^_*[A-Z]/.test(word));
}

function arityOf(file: CodeFile, definition: Definition): number {
  const header = headerOf(file, definition);
  const parameters = /\(((?:[^()]|\([^()]*\))*)\)/.exec(header.slice(header.indexOf(definition.name)))?.[1] ?? "";
  return parameters
    .replace(/\([^()]*\)/g, "")
    .split(",")
    .filter((parameter) => parameter.trim() !== "").length;
}
