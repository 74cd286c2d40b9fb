// Measures the search for related code on a real repository. docs/measurements.md has the results.
//   tsx __tests__/bench/related-code.ts time       REPOSITORY BASE..HEAD
//   tsx __tests__/bench/related-code.ts reach      REPOSITORY EXTENSION [COMMITS] [SKIP]
//   tsx __tests__/bench/related-code.ts reach-hunk REPOSITORY EXTENSION [COMMITS] [SKIP]
//   tsx __tests__/bench/related-code.ts outline    REPOSITORY EXTENSION [FILES]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assetsDir, loadPrompts } from "../../src/adapters/assets.js";
import { openCheckout } from "../../src/adapters/git/checkout.js";
import { createParser } from "../../src/adapters/parser/parser.js";
import { createSecrets } from "../../src/adapters/secrets.js";
import { createSources } from "../../src/agent/sources.js";
import { roleOfPath } from "../../src/code/roles.js";
import { openCodebase } from "../../src/context/codebase.js";
import { findRelatedCode, searchAround, showRelatedCode } from "../../src/context/related-code.js";
import { readPartCode } from "../../src/context/surroundings.js";
import { splitChange } from "../../src/review/parts/split.js";
import { readChange } from "../../src/scope/change.js";

const [mode = "", repository = "", subject = "", commits = "20", skip = "0"] = process.argv.slice(2);
const MODES = { time, reach, "reach-hunk": reach, outline };
if (!Object.hasOwn(MODES, mode) || subject === "") throw new Error("The usage is at the top of this file.");

// The commits that `reach` makes up go into a clone, which borrows the repository's objects.
const clone = mkdtempSync(join(tmpdir(), "review-loop-bench-"));
const run = (args: string[], input?: string) =>
  execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], {
    ...{ cwd: clone, input, maxBuffer: 1 << 28 },
    encoding: "utf8",
  });
const git = (...args: string[]) => run(args).trim();
execFileSync("git", ["clone", "--quiet", "--shared", "--no-checkout", repository, clone]);
const checkout = await openCheckout(clone, { env: process.env });
const parser = createParser(assetsDir);
const prompts = loadPrompts();

async function open(base: string, head: string) {
  const { repo } = checkout;
  const change = await readChange(repo, { base, head, policy: base, uncommitted: false }, { ignore: [] });
  const sources = createSources(change, { repo, secrets: createSecrets(), ignore: [] });
  const files = change.files.filter(({ skip }) => skip === undefined);
  return { change, files, context: { repo, sources, parser, prompts } };
}

async function time() {
  const [base = "", head = ""] = subject.split("..").map((revision) => git("rev-parse", revision));
  const { change, files, context } = await open(base, head);
  const parts = splitChange(files, new Map());
  const started = performance.now();
  let bytes = 0;
  for (const { files } of parts) {
    bytes += Buffer.byteLength((await findRelatedCode(await readPartCode(change, files, context), prompts)).text);
  }
  const [ms, peakMB] = [performance.now() - started, process.resourceUsage().maxRSS / 1024].map(Math.round);
  console.log({ parts: parts.length, bytes, ms, peakMB });
}

/** A commit as it would be had its author overlooked one file, or one hunk, and the lines that they should have edited. */
function overlook(commit: string, modified: string[]) {
  const pick = <T>(items: T[]) => items[Number.parseInt(commit.slice(0, 6), 16) % items.length];
  const path = pick(modified);
  const base = git("rev-parse", `${commit}^`);
  const [header, ...hunks] = run(["diff", base, commit, "--", path]).split(/^(?=@@ )/m);
  if (hunks.length < (mode === "reach" ? 1 : 2)) return undefined;
  git("read-tree", commit);
  run(
    ["apply", "--cached", "--reverse", "--whitespace=nowarn"],
    header + (mode === "reach" ? hunks.join("") : pick(hunks)),
  );
  const head = git("commit-tree", git("write-tree"), "-p", base, "-m", "Overlook an edit");
  const edits = git("diff", "--unified=0", head, commit, "--", path).matchAll(/^@@ -(\d+)(?:,(\d+))?/gm);
  // An insertion counts as the lines on either side of it.
  const lines = [...edits].flatMap(([, start, count = "1"]) =>
    Array.from({ length: Number(count) || 2 }, (_, offset) => Number(start) + offset),
  );
  return { base, head, path, lines };
}

/** What is shown of the overlooked code with everything, and with each kind of related code, or the parser, left out. */
async function trial({ base, head, path, lines }: NonNullable<ReturnType<typeof overlook>>) {
  const { change, files, context } = await open(base, head);
  const found = await searchAround(await readPartCode(change, files, context));
  const variants = { everything: found };
  for (const kind of new Set(found.candidates.map(({ relation }) => relation))) {
    variants[`no ${kind}`] = { ...found, candidates: found.candidates.filter(({ relation }) => relation !== kind) };
  }
  variants["no surroundings"] = { ...found, surroundings: { lines: new Map(), bytes: 0 } };
  const unparsed = { ...(await open(base, head)).context, parser: { definitions: async () => undefined } };
  variants["no parser"] = await searchAround(await readPartCode(change, files, unparsed));

  const judge = (variant: typeof found) => {
    const { text } = showRelatedCode(variant, prompts);
    const excerpt = text.split(/^--- /m).find((section) => section.startsWith(`${path} (`)) ?? "";
    const shown = [
      ...(variant.surroundings.lines.get(path) ?? []),
      ...(excerpt.match(/^\d+(?=\|)/gm) ?? []).map(Number),
    ];
    const bytes = Buffer.byteLength(text) + variant.surroundings.bytes;
    return { file: shown.length > 0, lines: shown.some((line) => lines.includes(line)), bytes };
  };
  return Object.fromEntries(Object.entries(variants).map(([name, variant]) => [name, judge(variant)]));
}

async function reach() {
  const trials: Awaited<ReturnType<typeof trial>>[] = [];
  const log = git("log", "--no-merges", "--no-renames", "--name-status", "--format=%x00%H", `--skip=${skip}`, "-3000");
  for (const entry of log.split("\0").slice(1)) {
    const [commit = "", ...rows] = entry.split("\n").filter(Boolean);
    const modified = rows
      .filter((row) => row.startsWith("M") && row.endsWith(`.${subject}`))
      .map((row) => row.slice(2))
      .filter((path) => roleOfPath(path) === "source");
    const overlooked = modified.length >= (mode === "reach" ? 2 : 1) && rows.length <= 10 && overlook(commit, modified);
    if (!overlooked) continue;
    trials.push(await trial(overlooked));
    const { file, lines } = trials.at(-1).everything;
    console.error(lines ? "lines " : file ? "file  " : "missed", commit.slice(0, 10), overlooked.path);
    if (trials.length >= Number(commits)) break;
  }
  const rows = [...new Set(trials.flatMap(Object.keys))].sort().map((name) => {
    const total = (field: string) => trials.reduce((sum, one) => sum + Number((one[name] ?? one.everything)[field]), 0);
    return [
      name,
      { file: total("file"), lines: total("lines"), "mean bytes": Math.round(total("bytes") / trials.length) },
    ];
  });
  console.log(
    `Of ${trials.length} commits, how often the overlooked file, and a line that needed the edit, were shown`,
  );
  console.table(Object.fromEntries(rows));
}

/** How many of the functions that the parser finds the text alone gives with the same last line. */
async function outline() {
  const head = git("rev-parse", "HEAD");
  const { change, context } = await open(head, head);
  const paths = [...(await context.repo.tree(head)).keys()].filter(
    (path) => path.endsWith(`.${subject}`) && roleOfPath(path) === "source",
  );
  const stride = Math.ceil(paths.length / Number(commits));
  const figures = { functions: 0, "whole by text": 0 };
  for (const path of paths.filter((_, index) => index % stride === 0)) {
    const codebase = await openCodebase(change, "head", context);
    const [file] = await codebase.readAll([path]);
    if (!file) continue;
    const guessed = codebase.roughOutline(file);
    for (const { name, kind, endLine } of await codebase.outline(file)) {
      if (kind !== "function") continue;
      figures.functions++;
      if (guessed.some((other) => other.name === name && other.endLine === endLine)) figures["whole by text"]++;
    }
  }
  console.log(figures);
}

try {
  await MODES[mode]();
} finally {
  await checkout.close();
  rmSync(clone, { recursive: true, force: true });
}
