import { isAlias, isMap, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from "yaml";
import { expressionsIn } from "./expression.js";

/** A string in the file. */
export interface Text {
  value: string;
  /** The line on which a piece of the value stands, or else the value's first line. */
  lineOf(piece?: string): number;
}

type Texts = ReadonlyMap<string, Text>;

export interface Step {
  /** In lower case, and empty for a `run` step. */
  uses: string;
  /** Such as `run` and `working-directory`. */
  fields: Texts;
  inputs: Texts;
  /** The contexts whose text can end up in an expression's value, seen through the `env` blocks around the step. */
  resolve(contexts: readonly string[]): string[];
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
const PERMISSION_CHECK = /permission|membership|authori[sz]|ok-to-test/;
/** Aliases could make a small file expand without end. Each value costs one, and one more for each 100 characters. */
const BUDGET = 50_000;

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
    GUARDS.some((guard) => guard.test(textOf(owner.get("if"))?.value ?? ""));
  const guarded = new Set([...jobs.keys()].filter((name) => hasGuard(jobs.get(name) ?? new Map())));
  for (const [name, job] of jobs) if (job.has("environment") || PERMISSION_CHECK.test(name)) guarded.add(name);
  const needs = [...jobs].map(([name, job]) => ({
    name,
    on: valuesOf(job.get("needs")).map((id) => id.toLowerCase()),
  }));
  // A set's loop also visits what is added on the way, so this follows `needs` to any depth.
  for (const earlier of guarded)
    for (const { name, on } of needs) if (budget-- > 0 && on.includes(earlier)) guarded.add(name);

  const outerEnv = textsOf(root.get("env"));
  const stepsOf = ([name, job]: [string, Map<string, unknown>]): Step[] => {
    const jobEnv = textsOf(job.get("env"));
    let isChecked = guarded.has(name);
    return listOf(job.get("steps")).map((node) => {
      const step = mapOf(node);
      const fields = textsOf(node);
      const uses = fields.get("uses")?.value.toLowerCase() ?? "";
      isChecked ||= PERMISSION_CHECK.test(uses);
      const scopes = [textsOf(step.get("env")), jobEnv, outerEnv];
      const resolve = (contexts: readonly string[]): string[] => throughEnv(contexts, scopes);
      return { uses, fields, inputs: textsOf(step.get("with")), resolve, isGuarded: isChecked || hasGuard(step) };
    });
  };
  const workflow = { triggers, jobs: [...jobs].map(stepsOf) };
  return budget > 0 ? workflow : undefined;
}

function throughEnv(contexts: readonly string[], scopes: readonly Texts[]): string[] {
  return [...new Set(contexts)].flatMap((context) => {
    if (!context.startsWith("env.")) return context;
    const name = context.slice("env.".length);
    const depth = scopes.findIndex((scope) => scope.has(name));
    const inner = expressionsIn(scopes[depth]?.get(name)?.value ?? "").flatMap(({ yields }) => yields);
    return throughEnv(inner, scopes.slice(depth + 1));
  });
}
