// Each scene uses the product as a team would, and returns what that leaves behind.
import type { ChildProcess } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "yaml";
import { CHANGE, CLUTTER, edit, SHOP, SOURCE, SUITE, scriptFor, TESTS, TOTAL } from "../fix/shop.js";
import { featureRepo } from "../support/github/files.js";
import type { StoredPull } from "../support/github/state.js";
import { findings, httpError, say, submit } from "../support/messages-script.js";
import { read } from "../support/project.js";
import { createRepo, type TestRepo } from "../support/repo.js";
import { type Contents, fieldsOf, filesUnder, flagsOf, type Product, schemaLines } from "./product.js";
import { DISMISSED, DISMISSED_BY_ID, FIX_SETTINGS, LANES, reviewers, SECOND_PUSH, shopRepo } from "./shop.js";
import { caseFiles, evaluate, LANE_FILES, readLanes, readSettings, SETTINGS, settingsIn } from "./team-files.js";

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const under = (folder: string, files: Contents) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
const history = (repo: TestRepo) => `${repo.git("fast-export", "main", "feature")}\n`;
const posted = ({ headCommit, comments, threads, reviews }: StoredPull) =>
  json({ headCommit, comments, threads, reviews });
const localState = (repo: TestRepo) => filesUnder(join(repo.root, ".git", "review-loop"));

const tillRepo = () =>
  featureRepo({ "package.json": '{ "type": "module" }\n' }, { [SOURCE]: SHOP, [TESTS]: SUITE }, "Add the till");
const FLAGGED = { ...CHANGE, plan: { action: "flag", reason: "It changes what customers get back." } };

/** Two pushes, two dismissals and a review on request. `killed.json` is the pull request in the middle of a run. */
async function blocked(product: Product): Promise<Contents> {
  const { repo, github, pull, check, comment } = await product.pullRequest(shopRepo());
  const job = { script: reviewers, inputs: { lanes: LANES, "submit-decision": "true" } };
  const obeyed = (command: string, done: unknown) => done && product.shown.add(`comment /review-loop ${command}`);
  const find = (run: Awaited<ReturnType<typeof check>>, { title }: { title: string }) =>
    run.report.findings.find((finding) => finding.title === title);

  const first = await check(job);
  const thread = pull.threads.find(({ path }) => path === DISMISSED.path);
  const inThread = await comment("/review-loop dismiss only staff write formulas", job, thread);
  obeyed("dismiss REASON", find(inThread, DISMISSED).status === "dismissed");
  const byId = await comment(`/review-loop dismiss ${find(first, DISMISSED_BY_ID).id} it is emptied every night`, job);
  obeyed("dismiss ID REASON", find(byId, DISMISSED_BY_ID).status === "dismissed");

  repo.commit(SECOND_PUSH, "Allow no coupon");
  github.push();
  const last = await comment("/review-loop review", job);
  obeyed("review", last.requests.length > 0);
  const files = { "history.txt": history(repo), "pull.json": posted(pull), "review.json": last.json };

  let killed = "";
  const watching = () => {
    killed = posted(pull);
    return findings();
  };
  await comment("/review-loop review full", { ...job, script: { ...reviewers, "lane:security": watching } });
  obeyed("review full", killed);
  await github.close();
  return { ...files, "killed.json": killed };
}

/** A named job whose security lane and verifiers fail, a built-in finding, and a maintainer who lets it through. */
async function overridden(product: Product): Promise<Contents> {
  const repo = shopRepo();
  repo.commit({ "src/tax.js": "<<<<<<< HEAD\ntax(1);\n=======\ntax(2);\n>>>>>>> main\n" }, "Merge the tax");
  const { github, pull, check, comment } = await product.pullRequest(repo);
  const script = { ...reviewers, "lane:security": httpError(400), "verify:": httpError(400) };
  const job = { script, inputs: { lanes: LANES, name: "api & web" } };
  await check(job);
  const last = await comment(`/review-loop override ${pull.headCommit.slice(0, 7)} the API is down`, job);
  if (last.report.verdict === "pass") product.shown.add("comment /review-loop override SHA REASON");
  await github.close();
  return { "history.txt": history(repo), "pull.json": posted(pull), "review.json": last.json };
}

/** A job that pushes one fix and flags another. */
async function pushed(product: Product): Promise<Contents> {
  const { github, pull, check } = await product.pullRequest(tillRepo());
  const runner = github.checkout(pull);
  const script = scriptFor(runner, [TOTAL, FLAGGED]);
  const run = await check({ script, cwd: runner.root, inputs: { ...FIX_SETTINGS, fix: "push" } });
  await github.close();
  return { "history.txt": history(github.state.bare), "pull.json": posted(pull), "review.json": run.json };
}

/** Two reviews of a branch at a terminal. */
async function local(product: Product): Promise<Contents> {
  const repo = shopRepo();
  const review = () => product.review(["--lanes", LANES], { cwd: repo.root, script: reviewers });
  await review();
  repo.commit(SECOND_PUSH, "Allow no coupon");
  const last = await review();
  return { "history.txt": history(repo), "review.json": last.json, ...under("state", localState(repo)) };
}

/** `--fix` makes one fix and leaves another for approval. */
async function flagged(product: Product): Promise<Contents> {
  const repo = tillRepo();
  const script = scriptFor(repo, [FLAGGED, CLUTTER]);
  const run = await product.review(["--fix", ...flagsOf(FIX_SETTINGS)], { cwd: repo.root, script });
  return { "history.txt": history(repo), "review.json": run.json, ...under("state", localState(repo)) };
}

/** `--fix` is killed with a new test and an unproven edit on disk, in a file that also holds uncommitted work. */
async function interrupted(product: Product): Promise<Contents> {
  const before = { [SOURCE]: `${SHOP}// Not committed yet: größer.\r\n` };
  const repo = tillRepo().write(before);
  const test = "test/prices/total.test.js";
  const waiting = "await new Promise((done) => setTimeout(done, 30_000));";
  const bug = {
    ...TOTAL,
    test: [edit(test, "", 'import { total } from "../../src/shop.js";\n\nif (total(3, 4) !== 12) process.exit(1);\n')],
    fix: [...(TOTAL.fix ?? []), edit(SOURCE, "  return result;\n}", `  return result;\n}\n${waiting}`)],
  };
  const killInMidFix = async (child: ChildProcess) => {
    while (child.exitCode === null && !repo.read(SOURCE).includes(waiting)) await sleep(20);
    child.kill("SIGKILL");
  };
  const flags = flagsOf({ ...FIX_SETTINGS, "test-command": "node --test {file}" });
  await product.command(["--fix", ...flags], { cwd: repo.root, script: scriptFor(repo, [bug]), onStart: killInMidFix });
  // The lock beside the journal is left out: it names a process and a host, and lapses after a minute.
  const journal = "fix/journal.json";
  return {
    "history.txt": history(repo),
    "tree.json": json({ before, killed: { [SOURCE]: repo.read(SOURCE), [test]: repo.read(test) } }),
    [`state/${journal}`]: readFileSync(join(repo.root, ".git", "review-loop", journal)),
  };
}

async function evaluated(product: Product): Promise<Contents> {
  const repo = shopRepo();
  const { files, report } = await evaluate(product, repo, caseFiles(repo.git("rev-parse", "main"), repo.head()));
  for (const line of fieldsOf(report, "")) product.shown.add(`eval.json ${line}`);
  return { "history.txt": history(repo), ...under("folder", files) };
}

async function team(product: Product): Promise<Contents> {
  return {
    ...under("settings", SETTINGS),
    ...under("lanes", LANE_FILES),
    "settings.json": json(await readSettings(product, SETTINGS)),
    "lanes.json": json(await readLanes(product, LANE_FILES)),
  };
}

/** Stores nothing. It shows the rest of the interface: what is declared, and what no other scene comes by. */
async function tour(product: Product): Promise<Contents> {
  const show = (...lines: string[]) => {
    for (const line of lines) product.shown.add(line);
  };
  const action = parse(read("action.yml"));
  for (const [name, input] of Object.entries<{ default?: string; required?: boolean }>(action.inputs)) {
    show(`input ${name}, default ${input.default ?? "unset"}`, ...(input.required ? [`inputs requires ${name}`] : []));
  }
  show("inputs: object", ...Object.keys(action.outputs).map((name) => `output ${name}`));
  show(...schemaLines(JSON.parse(read("docs/settings.schema.json")), "settings"));

  const repo = shopRepo();
  const command = (...args: string[]) => product.command(args, { cwd: repo.root });
  for (const words of [[], ["eval"]]) {
    const { stdout } = await command(...words, "--help");
    const name = ["review-loop", ...words].join(" ");
    show(...[...stdout.matchAll(/^ +(--[a-z-]+)/gm)].map(([, flag]) => `flag ${name} ${flag}`));
  }
  const doctor = await product.command(["doctor"], { cwd: repo.root, script: { doctor: say("Yes.") } });
  const defaults = Object.entries(settingsIn(doctor.stdout));
  show(...defaults.map(([name, [value]]) => `setting ${name}, default ${value === "-" ? "unset" : value}`));
  const invocations = ["-h", "-v", "--version", "--no-such-flag", "eval missing.jsonl", "doctor --model none"];
  const reviews = [
    "--format markdown",
    "--format sarif",
    "--dry-run --format json",
    "--on-incomplete pass",
    "main..feature",
  ];
  for (const words of [...invocations, ...reviews, "init"]) {
    show(`command review-loop ${words}: exit code ${(await command(...words.split(" "))).code}`);
  }
  show(
    ...repo
      .git("ls-files", "--others")
      .split("\n")
      .map((path) => `init writes ${path}`),
  );

  // Every built-in lane and the brief's own, on a change that is large enough to be reviewed in parts.
  const rows = (name: string) =>
    Array.from(
      { length: 1500 },
      (_, row) => `export const ${name}${row} = priceOf("${name}", ${row}, "in cents");\n`,
    ).join("");
  const large = createRepo({ "README.md": "A shop.\n" }).branch("feature");
  large.commit({ "api/prices.js": rows("api"), "web/prices.js": rows("web") });
  const lanes = `auto, correctness, security, workflows, django-access, context, tests, django-performance, resilience,
    standards, performance, language, design, simplify`;
  const brief = submit({ intent: "List the prices.", focus: { question: "Is any price listed twice?" } });
  await product.review(flagsOf({ lanes, "max-lanes": "32", "max-cost": "500" }), {
    cwd: large.root,
    script: { brief },
  });
  await product.review([], { cwd: shopRepo().root });

  const { github, pull, check } = await product.pullRequest(shopRepo());
  github.addCheck({ commit: pull.headCommit, name: "unit", state: "success" });
  const coverage = { "merge-policy": "coverage-only", "coverage-checks": "unit, absent", "coverage-wait": "0" };
  await check({ inputs: { model: "none", ...coverage } });
  await check();
  await github.close();
  return {};
}

const SCENES = { blocked, overridden, pushed, local, flagged, interrupted, eval: evaluated, team, tour };

/** Plays every scene. Gives their files, each scene's in a folder, and `interface.txt`. */
export async function playScenes(product: Product): Promise<Contents> {
  const files: Contents = {};
  // One at a time, since a command that runs in process moves into its folder.
  for (const [name, scene] of Object.entries(SCENES)) Object.assign(files, under(name, await scene(product)));
  return { ...files, "interface.txt": `${[...product.shown].sort().join("\n")}\n` };
}
