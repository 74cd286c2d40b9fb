import { parseDocument } from "yaml";
import * as z from "zod";
import { splitFrontMatter } from "../../settings/front-matter.js";
import { isRuleFile } from "../../settings/team-files.js";
import { list, normaliseWord, text } from "../../settings/values.js";
import { unusableFile } from "../../settings/yaml.js";
import { PROSE } from "./links.js";
import { readOwnRule } from "./own-rules.js";

/** Whom a file was written for. Among equally specific guidelines, this is the order in which they get room. */
export const KINDS = ["own", "review", "agent", "contributing"] as const;
export type GuidelineKind = (typeof KINDS)[number];

/** What a file says about some paths. Most files have one passage. */
export interface RulePassage {
  text: string;
  patterns?: string[];
  /** Its own tool reads it only when it seems relevant. */
  optional?: boolean;
  /** Why there is no text. */
  remark?: string;
}

interface RuleFormat {
  kind: GuidelineKind;
  /** Throws a `FileError`. */
  read(source: string, path: string): RulePassage[];
}

export interface RuleFile extends RuleFormat {
  path: string;
  /** The folder that it governs, and that its patterns start from. */
  folder: string;
}

const plain: RuleFormat["read"] = (source) => [{ text: source }];

/** For the files that the `guidelines` setting names. */
export const NAMED: RuleFormat = { kind: "review", read: scopedMarkdown };

/** A translation, an old version or someone else's work, which would crowd out the guide itself. */
const COPY = String.raw`(?!en\b)[a-z]{2}(?:[-_](?:[a-z]{2}|han[st]))?|(?:v|version-)?\d[\d.x]*|node_modules|_?vendor|_?themes`;
const GUIDE_HOME = String.raw`(?:\.github/|doc(?:s|umentation)?/(?:(?!(?:${COPY})/)[^/]+/){0,4})?`;
const GUIDE = "(?:contributing|(?:how.to.)?contribute|contribut(?:ing|ion|ors?).guide(?:lines)?)";

/** Each pattern is a path from the folder that the file governs. The first to match counts. */
const FORMATS = (
  [
    [/REVIEW(?:_GUIDELINES)?\.md|(?:\.cursor\/)?BUGBOT\.md|\.gemini\/styleguide\.md/, "review", plain],
    [/\.coderabbit\.ya?ml/, "review", pathInstructions],
    [/\.coderabbit\/instructions\/.+\.md/, "review", scopedMarkdown],
    [/\.claude\/rules\/.+\.md|\.cursor\/rules\/.+\.mdc?/, "agent", scopedMarkdown],
    [/\.github\/instructions\/.+\.instructions\.md/, "agent", scopedMarkdown],
    [/(?:\.claude\/)?CLAUDE\.md|AGENTS\.md|(?:\.gemini\/)?GEMINI\.md/, "agent", plain],
    [/\.github\/copilot-instructions\.md|\.cursorrules/, "agent", plain],
    [new RegExp(`${GUIDE_HOME}${GUIDE}(?:/index|/readme)?(?:${PROSE.source})?`, "i"), "contributing", plain],
    [new RegExp(`${GUIDE_HOME}${GUIDE}/.+${PROSE.source}`, "i"), "contributing", guidePage],
  ] satisfies [RegExp, GuidelineKind, RuleFormat["read"]][]
).map(([{ source, flags }, kind, read]) => ({ place: new RegExp(`(?:^|/)(?:${source})$`, flags), kind, read }));

/** Spares most paths of a large tree the patterns above. */
const MAY_HOLD_RULES = /(?:\.(?:md[cx]?|markdown|rst|adoc|txt|coderabbit\.ya?ml|cursorrules)|contributing)$/i;

/** Undefined for a path at which no tool keeps rules. */
export function ruleFileAt(path: string): RuleFile | undefined {
  if (!MAY_HOLD_RULES.test(path)) return undefined;
  if (isRuleFile(path)) return { path, folder: "", kind: "own", read: (source) => [readOwnRule(source, path)] };
  for (const { place, kind, read } of FORMATS) {
    const at = path.search(place);
    if (at !== -1) return { path, folder: path.slice(0, at), kind, read };
  }
  return undefined;
}

/** A guide that is a folder may be long, and often only the site's menu leads to its pages. They count as linked. */
function guidePage(source: string): RulePassage[] {
  return [{ text: source, optional: true }];
}

/** Such a file says much besides rules. */
export function isGeneral({ kind, read }: RuleFormat): boolean {
  return kind === "contributing" || (kind === "agent" && read === plain);
}

const PATTERN_KEYS = ["paths", "globs", "applyto"];
const KEYS = [...PATTERN_KEYS, "alwaysapply", "excludeagent", "description"];

/** Claude Code and CodeRabbit say `paths`, Cursor `globs` and `alwaysApply`, Copilot `applyTo` and `excludeAgent`. */
function scopedMarkdown(source: string): RulePassage[] {
  const { yaml, body } = splitFrontMatter(source, KEYS);
  const fields = fieldsOf(yaml);
  if (fields.size === 0) return [{ text: source }];
  const items = (key: string): string[] =>
    (fields.get(key) ?? []).flatMap((value) => list(text).safeParse(value).data ?? []);
  const patterns = PATTERN_KEYS.flatMap(items);
  const description = fields.get("description")?.join(" ").trim();

  if (items("excludeagent").includes("code-review")) {
    return [{ text: "", patterns, remark: "Its `excludeAgent` keeps it out of code review." }];
  }
  if (/^true$/i.test(items("alwaysapply").join())) return [{ text: body }];
  if (patterns.length > 0 || !fields.has("alwaysapply")) return [{ text: body, patterns }];
  if (!description) return [{ text: "", remark: "Its front matter has it applied only by hand." }];
  return [{ text: `${description}\n\n${body}`, optional: true }];
}

/** As in `[app/[id]/*, lib/*]`. */
const UNQUOTED_LIST = /^\s*\[((?:[^[\]]|\[[^[\]]*\]|\[\[[^[\]]*\]\])*)\]\s*$/;

/** Each field is parsed by itself, and taken as typed when it isn't YAML: Cursor writes `globs: *.ts,*.tsx`. */
function fieldsOf(yaml: string): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  for (const field of yaml.replaceAll("\u00A0", " ").split(/\n(?=[\w-]+\s*:)/)) {
    const [, key, typed = ""] = /^\s*([\w-]+)\s*:([\s\S]*)/.exec(field) ?? [];
    if (key === undefined) continue;
    const parsed = z.union([z.string(), z.array(z.string())]).safeParse(parse(`key: ${typed}`)?.key);
    fields.set(normaliseWord(key), [parsed.data ?? typed.replace(UNQUOTED_LIST, "$1")].flat());
  }
  return fields;
}

/** Every value is text. Undefined for what isn't YAML, an unquoted `*` or `!` included. */
function parse(source: string): Record<string, unknown> | undefined {
  const document = parseDocument(source, { schema: "failsafe", uniqueKeys: false, merge: true });
  try {
    return document.errors.length + document.warnings.length > 0 ? undefined : (document.toJS() ?? {});
  } catch {
    return undefined;
  }
}

const blank = z.literal("").transform(() => undefined);
const instructions = z.array(z.object({ path: z.string(), instructions: z.string() }));
const reviews = z.object({ path_instructions: instructions.or(blank).optional() });
const codeRabbit = z.object({ reviews: reviews.or(blank).optional() });

function pathInstructions(source: string, path: string): RulePassage[] {
  const yaml = source.replaceAll("\u00A0", " ");
  const line = parseDocument(yaml, { uniqueKeys: false }).errors[0]?.linePos?.[0].line;
  if (line) throw unusableFile(path, `line ${line} isn't YAML`);
  const parsed = codeRabbit.safeParse(parse(yaml));
  if (!parsed.success) throw unusableFile(path, "each of `reviews.path_instructions` needs `path` and `instructions`");
  return (parsed.data.reviews?.path_instructions ?? []).map((entry) => ({
    text: entry.instructions,
    patterns: [entry.path],
  }));
}
