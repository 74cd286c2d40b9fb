import { isAlias, isMap, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from "yaml";
import { expressionsIn } from "./expression.js";

/** A string in the file. */
export interface Text {
  value: string;
  /** The line on which a piece of the value stands, or else the value's first line. */
  lineOf(piece?: string): number;
}

type Texts = ReadonlyMap<string, Text>;
type Resolver = (contexts: string[]) => string[];

export interface Step {
  /** In lower case, and empty for a `run` step. */
  uses: string;
  /** Such as `run` and `working-directory`. */
  fields: Texts;
  inputs: Texts;
  /** The contexts whose text can end up in an expression's value, seen through the `env` blocks around the step. */
  resolve: Resolver;
  /** Whether a condition, an environment or an earlier job seems to keep strangers from reaching the step. */
  isGuarded: boolean;
}

export interface Workflow {
  /** By event. An action, like a reusable workflow, runs on its caller's and has `workflow_call`. */
  triggers: ReadonlyMap<string, { line: number; isGuarded: boolean }>;
  jobs: Step[][];
}

/** Conditions that a stranger can't meet. */
const GUARDS = [
  // Who started the run.
  /author_association|(?:actor|\.login)\s{0,9}==|,\s{0,9}github\.(?:actor|[\w.]{1,40}\.login)\s{0,9}\)/i,
  /\.outputs\.[\w-]{0,40}(?:permission|allow|authori[sz]|member|trust|approv)/i,
  // What a maintainer has done.
  /\.labels?\b|\.merged\b/i,
  // Where the code is from.
  /head[._]repo[\w.]{1,30}\s{0,9}==(?!\s{0,9}true)|(?:==|!)\s{0,9}github\.[\w.]{1,40}head[._]repo/i,
  /\.event\s{0,9}(?:==\s{0,9}'(?!pull_request)|!=\s{0,9}'pull_request)/i,
  /event_name\s{0,9}(?:!=\s{0,9}'pull_request_target|==\s{0,9}'(?:push|pull_request)')/i,
];
/** `!contains(labels, 'skip')` keeps nobody out. */
const OPT_OUT = /!\s{0,9}contains\((?:[^()]|\([^()]{0,500}\)){0,200}\)/gi;
const PERMISSION_CHECK = /permission|membership|authori[sz]|ok-to-test/;
/** Aliases could make a small file expand without end. Each value costs one, and one more for each 100 characters. */
const BUDGET = 50_000;
/** For one expression. Real ones have a handful. */
const MAX_CONTEXTS = 50;

/** Undefined for text that is no YAML, or that expands too far. */
export function readWorkflow(source: string): Workflow | undefined {
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, uniqueKeys: false, prettyErrors: false, schema: "failsafe" });
  if (document.errors.length > 0) return undefined;
  const anchors = new Map<string, Node>();
  const targets = new Map<unknown, Node | undefined>();
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  let budget = BUDGET;
  function follow(node: unknown): unknown {
    const target = targets.get(node) ?? node;
    budget -= 1 + (isScalar(target) ? String(target.value).length / 100 : 0);
    return budget > 0 ? target : undefined;
  }

  function textOf(node: unknown): Text | undefined {
    if (!isScalar(node)) return undefined;
    const [start = 0, end = 0] = node.range ?? [];
    const lineOf = (piece = ""): number =>
      lineCounter.linePos(start + Math.max(0, source.slice(start, end).indexOf(piece))).line;
    return { value: String(node.value ?? ""), lineOf };
  }
  const pairsOf = (node: unknown): { key: unknown; value: unknown }[] =>
    isMap(node) && budget > 0 ? node.items.map(({ key, value }) => ({ key, value: follow(value) })) : [];
  const mapOf = (node: unknown): Map<string, unknown> =>
    new Map(pairsOf(node).map(({ key, value }) => [textOf(key)?.value.toLowerCase() ?? "", value]));
  const listOf = (node: unknown): unknown[] => (isSeq(node) && budget > 0 ? node.items.map(follow) : [node]);
  const valuesOf = (node: unknown): string[] => listOf(node).flatMap((item) => textOf(item)?.value ?? []);
  const textsOf = (node: unknown): Texts =>
    new Map(
      [...mapOf(node)].flatMap(([key, value]) => [textOf(value) ?? []].flat().map((text) => [key, text] as const)),
    );

  const root = mapOf(document.contents);
  const on = root.get("on");
  const events = isMap(on) ? pairsOf(on) : listOf(on).map((key) => ({ key, value: undefined }));
  const triggers = new Map(
    events.map(({ key, value }) => {
      const name = textOf(key)?.value ?? "workflow_call";
      const filters = mapOf(value);
      const types = valuesOf(filters.get("types"));
      const isLabelled = types.length > 0 && types.every((type) => type === "labeled");
      const isGuarded = isLabelled || (name === "workflow_run" && filters.has("branches"));
      return [name, { line: textOf(key)?.lineOf() ?? 1, isGuarded }];
    }),
  );

  const jobNodes = root.has("runs") ? new Map([["", root.get("runs")]]) : mapOf(root.get("jobs"));
  const jobs = new Map([...jobNodes].map(([name, node]) => [name, mapOf(node)]));
  const hasGuard = (owner: Map<string, unknown>): boolean =>
    GUARDS.some((guard) => guard.test(textOf(owner.get("if"))?.value.replace(OPT_OUT, "") ?? ""));
  const guarded = new Set([...jobs.keys()].filter((name) => hasGuard(jobs.get(name) ?? new Map())));
  for (const [name, job] of jobs) if (job.has("environment") || PERMISSION_CHECK.test(name)) guarded.add(name);
  const needs = [...jobs].map(([name, job]) => ({
    name,
    on: valuesOf(job.get("needs")).map((id) => id.toLowerCase()),
  }));
  // A set's loop also visits what is added on the way, so this follows `needs` to any depth.
  for (const earlier of guarded)
    for (const { name, on } of needs) if (budget-- > 0 && on.includes(earlier)) guarded.add(name);

  const outerEnv = withEnv(textsOf(root.get("env")));
  const stepsOf = ([name, job]: [string, Map<string, unknown>]): Step[] => {
    const jobEnv = withEnv(textsOf(job.get("env")), outerEnv);
    let isChecked = guarded.has(name);
    return listOf(job.get("steps")).map((node) => {
      const step = mapOf(node);
      const fields = textsOf(node);
      const uses = fields.get("uses")?.value.toLowerCase() ?? "";
      isChecked ||= PERMISSION_CHECK.test(uses);
      const resolve = withEnv(textsOf(step.get("env")), jobEnv);
      return { uses, fields, inputs: textsOf(step.get("with")), resolve, isGuarded: isChecked || hasGuard(step) };
    });
  };
  const workflow = { triggers, jobs: [...jobs].map(stepsOf) };
  return budget > 0 ? workflow : undefined;
}

/** A value in an `env` block sees the blocks around it. Each is resolved once, however often it is used. */
function withEnv(env: Texts, outer: Resolver = distinct): Resolver {
  const resolved = new Map(
    [...env].map(([name, { value }]) => [`env.${name}`, outer(expressionsIn(value).flatMap(({ yields }) => yields))]),
  );
  return (contexts) => distinct(contexts.flatMap((context) => resolved.get(context) ?? outer([context])));
}

function distinct(contexts: string[]): string[] {
  return [...new Set(contexts)].slice(0, MAX_CONTEXTS);
}
