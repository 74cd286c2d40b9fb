import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { gitEnv, tempFolder } from "./repo.js";

const checkout = fileURLToPath(new URL("../..", import.meta.url));
const built = resolve(process.env.REVIEW_LOOP_BUNDLE || join(checkout, "dist"));
if (!existsSync(join(built, "cli.js"))) throw new Error(`There is no bundle in ${built}. Run npm run bundle.`);

/** A copy outside the checkout, where no `node_modules` is in reach. */
export const bundleDir: string = join(tempFolder(), "dist");
cpSync(built, bundleDir, { recursive: true });

export interface RunOptions {
  cwd: string;
  /** Added to an environment that has a path and an empty home, and no key, token or proxy. */
  env?: Record<string, string | undefined>;
  /** Gets the process as soon as it has started, to signal it or to close a pipe. */
  onStart?(child: ChildProcess): void;
}

export interface Run {
  /** Null when a signal ended the process. */
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface ActionOptions extends RunOptions {
  /** What `with:` would hold. Defaults in `action.yml` that are plain text apply too; `github-token` has none here. */
  inputs?: Record<string, string>;
  /** The event's name and payload, unless `env` gives them. */
  event?: { name: string; payload: unknown };
}

export interface ActionRun extends Run {
  outputs: Record<string, string>;
  /** The job summary. */
  summary: string;
}

export function runCli(args: string[], options: RunOptions): Promise<Run> {
  return run("cli.js", args, options);
}

/** Runs `dist/index.js` as the runner does, with `cwd` as the workspace. */
export async function runAction({ inputs, event, ...options }: ActionOptions): Promise<ActionRun> {
  const temp = tempFolder();
  const file = (name: string, content = "") => {
    writeFileSync(join(temp, name), content);
    return join(temp, name);
  };
  const given = Object.entries({ ...defaultInputs(), ...inputs });
  const env = {
    CI: "true",
    GITHUB_ACTIONS: "true",
    GITHUB_WORKSPACE: options.cwd,
    GITHUB_OUTPUT: file("output"),
    GITHUB_STEP_SUMMARY: file("summary.md"),
    RUNNER_TEMP: temp,
    ...(event && {
      GITHUB_EVENT_NAME: event.name,
      GITHUB_EVENT_PATH: file("event.json", JSON.stringify(event.payload)),
    }),
    ...Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
    ...options.env,
  };
  const result = await run("index.js", [], { ...options, env });
  const written = (path: string | undefined) => (path && existsSync(path) ? readFileSync(path, "utf8") : "");
  const outputs = written(env.GITHUB_OUTPUT).matchAll(/^([\w-]+)(?:<<(\S+)\r?\n([\s\S]*?)\r?\n\2|=(.*))$/gm);
  return {
    ...result,
    outputs: Object.fromEntries([...outputs].map(([, name, , block, line]) => [name, block ?? line])),
    summary: written(env.GITHUB_STEP_SUMMARY),
  };
}

function defaultInputs(): Record<string, string> {
  const { inputs } = parse(readFileSync(join(checkout, "action.yml"), "utf8"));
  const defaults = Object.entries<{ default?: unknown }>(inputs).map(([name, input]) => [
    name,
    String(input.default ?? ""),
  ]);
  return Object.fromEntries(defaults.filter(([, value]) => !value?.includes("${{")));
}

// Never synchronous: the loopback servers live in the test's own process.
async function run(entry: string, args: string[], { cwd, env, onStart }: RunOptions): Promise<Run> {
  const home = tempFolder();
  const child = spawn(process.execPath, [join(bundleDir, entry), ...args], {
    cwd,
    env: {
      ...gitEnv,
      HOME: home,
      USERPROFILE: home,
      // With no credentials in sight, the cloud SDKs would go on to ask a metadata address.
      AWS_EC2_METADATA_DISABLED: "true",
      METADATA_SERVER_DETECTION: "none",
      ...env,
    },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const text = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      text[name] += chunk;
    });
  }
  onStart?.(child);
  const [code, signal] = await once(child, "close");
  return { code, signal, ...text };
}
