// Runs the product as users do, and notes what a script or a gateway could see of it.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type ActionOptions, type ActionRun, type Run, type RunOptions, runAction, runCli } from "../support/bundle.js";
import { WRITE_ALL } from "../support/github/actors.js";
import { startGitHubServer } from "../support/github/server.js";
import type { StoredComment, StoredPull, StoredThread } from "../support/github/state.js";
import type { Recorded, Script } from "../support/messages-script.js";
import { startMessagesServer } from "../support/messages-server.js";
import { type TestRepo, tempFolder } from "../support/repo.js";

/** Bytes or text, by path. */
export type Contents = Record<string, string | Uint8Array>;

export function filesUnder(folder: string): Record<string, Buffer> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(files.map((path) => [path.replaceAll("\\", "/"), readFileSync(join(folder, path))]));
}

export const flagsOf = (settings: Record<string, string>) =>
  Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);

/** `inputs` are the Action's. With no `script` the run has no key. */
interface Job {
  script?: Script;
  inputs?: Record<string, string>;
  cwd?: string;
}

/** How the command and the Action are started. */
export interface Starters {
  command(args: string[], options: RunOptions): Promise<Omit<Run, "signal">>;
  action(options: ActionOptions): Promise<Omit<ActionRun, "signal" | "stderr">>;
}

export const BUNDLE: Starters = { command: runCli, action: runAction };

export class Product {
  /** Each piece of the interface that a run has shown, as one line. */
  readonly shown = new Set<string>();
  private readonly start: Starters;

  constructor(start: Starters) {
    this.start = start;
  }

  async command(args: string[], { script, ...options }: RunOptions & { script?: Script }) {
    // Only the bundle has a process to hand over.
    const { command } = options.onStart ? BUNDLE : this.start;
    const run = await this.withModel(script, (env) => command(args, { ...options, env: { ...env, ...options.env } }));
    return { ...run, said: run.stdout + run.stderr };
  }

  /** The command's review, with its `review.json`. */
  async review(args: string[], options: Parameters<Product["command"]>[1]) {
    const folder = tempFolder();
    const run = await this.command([...args, "--output-dir", folder], options);
    const written = this.reportIn(folder, run.said);
    this.shown.add(`exit code ${run.code} for ${written.report.verdict}`);
    return { ...run, ...written };
  }

  /** A loopback GitHub with a pull request from `feature`. The caller closes `github`. */
  async pullRequest(repo: TestRepo) {
    const github = await startGitHubServer(repo);
    const pull = github.openPull("feature");

    const job = async (event: { name: string; payload: unknown }, { script, inputs, cwd = repo.root }: Job) => {
      const token = github.token({ permissions: WRITE_ALL });
      const run = await this.withModel(script, (env) =>
        this.start.action({ cwd, event, inputs: { "github-token": token, ...inputs }, env: { ...github.env, ...env } }),
      );
      for (const name of Object.keys(run.outputs)) this.shown.add(`output ${name} is set`);
      const written = this.reportIn(dirname(run.outputs["report-file"] ?? join(tempFolder(), "none")), run.stdout);
      this.shown.add(`the Action exits with ${run.code} for ${run.outputs.verdict}`);
      return { ...run, ...written };
    };
    const commented = (comment: StoredComment, on: StoredPull | StoredThread) => {
      const payload = { action: "created", comment: github.commentJson(pull, comment) };
      return on === pull
        ? { name: "issue_comment", payload: { ...payload, issue: { number: pull.number, pull_request: { url: "" } } } }
        : { name: "pull_request_review_comment", payload: { ...payload, pull_request: github.pullJson(pull) } };
    };
    return {
      ...{ repo, github, pull },
      /** The job of the pull request's head. */
      check: (options: Job = {}) =>
        job({ name: "pull_request", payload: { action: "synchronize", pull_request: github.pullJson(pull) } }, options),
      /** A maintainer's comment, and its job. */
      comment: (body: string, options: Job = {}, on: StoredPull | StoredThread = pull) =>
        job(commented(github.comment(on, "maintainer", body), on), options),
    };
  }

  private async withModel<T>(script: Script | undefined, run: (env: Record<string, string>) => Promise<T>) {
    const model = await startMessagesServer({ script });
    const result = await run(script ? model.env : {}).finally(model.close);
    if (model.refusals.length > 0) throw new Error(`The model refused:\n${model.refusals.join("\n")}`);
    for (const line of model.requests.flatMap(requestLines)) this.shown.add(line);
    return { ...result, requests: model.requests, steps: model.requests.map(({ step }) => step) };
  }

  private reportIn(folder: string, said: string) {
    if (!existsSync(join(folder, "review.json"))) throw new Error(`The run wrote no review.json:\n${said}`);
    const json = readFileSync(join(folder, "review.json"), "utf8");
    const report = JSON.parse(json);
    for (const name of readdirSync(folder)) this.shown.add(`output file ${name}`);
    for (const line of fieldsOf(report, "")) this.shown.add(`review.json ${line}`);
    return { json, report };
  }
}

/** Fields whose values scripts compare against. */
const WORDS = /\.(version|verdict|decision|status|side|exit)$/;

/** Each field's path and type, such as `.findings[].line: number`. */
export function fieldsOf(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return [`${path}: list`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (value === null) return [];
  if (typeof value === "object")
    return Object.entries(value).flatMap(([key, item]) => fieldsOf(item, `${path}.${key}`));
  return [`${path}: ${WORDS.test(path) ? JSON.stringify(value) : typeof value}`];
}

function requestLines({ step, headers, body }: Recorded): string[] {
  return [
    `step ${step.replace(/:[0-9a-f]{8}\b/, ":<id>")}`,
    ...Object.keys(headers).flatMap((name) => (name.startsWith("x-review-loop-") ? `header ${name}` : [])),
    // A fix's confirmation has a `submit_verdict` of its own.
    ...(body.tools ?? []).flatMap(({ name, input_schema }) =>
      schemaLines(input_schema as Schema, `${step.startsWith("fix:") ? "fix " : ""}tool ${name}`),
    ),
  ];
}

interface Schema {
  type?: string;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

/** A JSON Schema's fields, their types and choices, and which of them it demands. */
export function schemaLines(
  { type, enum: choices = [], items, properties = {}, required = [] }: Schema,
  path: string,
): string[] {
  return [
    `${path}: ${type ?? "any"}`,
    ...choices.map((choice) => `${path} takes ${choice}`),
    ...required.map((name) => `${path} requires ${name}`),
    ...(items ? schemaLines(items, `${path}[]`) : []),
    ...Object.entries(properties).flatMap(([name, schema]) => schemaLines(schema, `${path}.${name}`)),
  ];
}
