import { spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { startMessagesServer } from "../support/messages-server.js";
import { CLOCK_PRELOAD, createClock } from "./clock.js";
import { HEAVY, LIVE, liveModel, type Profile } from "./live-model.js";
import { BYTES_PER_TOKEN, cleanEnv } from "./measure.js";
import { cloned, generated, git, type Subject, scratch } from "./subject.js";
import { bundleOf, CLI } from "./tools.js";

const FINDINGS = 3;

export interface LiveOptions {
  /** The commit of this repository whose bundle today's is compared with. */
  against: string;
  /** Of the scripted findings. */
  priority: string;
}

interface Run {
  verdict: string;
  reason: string;
  usd: number;
  minutes: number;
  steps: string[];
  verified: number;
}

/** Reviews the last `commits` commits of each repository with both bundles: once finding nothing, once with findings. */
export async function compareOnCommits(repositories: string[], commits: number, options: LiveOptions): Promise<void> {
  const bundles = [bundleOf(options.against), CLI];
  const rows: { clean: Run[]; found: Run[] }[] = [];
  console.log(`\nThe live-like profile: ${options.against} → today`);
  for (const repository of repositories) {
    console.log(repository);
    const { root } = cloned(repository, "HEAD..HEAD");
    for (const head of git(root, "rev-list", "--first-parent", `--max-count=${commits}`, "HEAD").split("\n")) {
      git(root, "checkout", "--quiet", "--force", "-B", "measured", head);
      const subject = { root, head, base: git(root, "rev-parse", `${head}^`) };
      const both = (claims: number) =>
        Promise.all(bundles.map((cli) => review(cli, subject, LIVE, claims, options.priority)));
      const clean = await both(0);
      const found = clean.some(({ steps }) => steps.length > 0) ? await both(FINDINGS) : clean;
      rows.push({ clean, found });
      const pair = (runs: Run[], show: (run: Run) => unknown) => runs.map(show).join(" → ");
      console.log(
        `${head.slice(0, 10)}${isQuick(clean) ? " quick" : ""}:`,
        `${pair(clean, ({ usd }) => dollars(usd))}, ${pair(clean, ({ steps }) => steps.length)} steps;`,
        `with ${pair(found, ({ verified }) => verified)} findings, ${pair(found, ({ minutes }) => minutes.toFixed(1))} minutes`,
        ...[...clean, ...found].filter(({ verdict }) => verdict === "incomplete").map(({ reason }) => `\n  ${reason}`),
      );
    }
  }

  const clean = rows.map((row) => row.clean);
  // Times are compared only where both bundles had all the findings to verify.
  const found = rows.map((row) => row.found).filter((runs) => runs.every(({ verified }) => verified === FINDINGS));
  console.table({
    "Cost, $": totals(clean, ({ usd }) => usd),
    Steps: totals(clean, ({ steps }) => steps.length),
    "Minutes with three findings": totals(found, ({ minutes }) => minutes),
    "The same, quick changes": totals(found.filter(isQuick), ({ minutes }) => minutes),
  });
  const quick = clean.filter(isQuick).map(([, today]) => today.usd);
  if (quick.length > 0) {
    const mean = quick.reduce((sum, usd) => sum + usd) / quick.length;
    console.log(
      `${quick.length} quick changes cost ${dollars(Math.min(...quick))} to ${dollars(Math.max(...quick))}, and ${dollars(mean)} on average.`,
    );
  }
}

/** Whether slow, wordy steps finish under the default `timeout` and `max-cost`. */
export async function compareHeavy(options: LiveOptions): Promise<void> {
  const table: Record<string, object> = {};
  const bundles = { [options.against]: bundleOf(options.against), today: CLI };
  for (const lines of [500, 3000]) {
    const subject = generated(lines / 100);
    for (const [name, cli] of Object.entries(bundles)) {
      const run = await review(cli, subject, HEAVY, FINDINGS, options.priority);
      const { verdict, reason, usd, minutes, steps, verified } = run;
      const figures = { minutes: round(minutes), "cost, $": round(usd), steps: steps.length, verified };
      table[`${lines} lines, ${name}`] = {
        verdict,
        ...figures,
        why: verdict === "incomplete" ? reason.slice(0, 70) : "",
      };
    }
  }
  console.log("\nThe heavy profile, with three findings, on generated changes");
  console.table(table);
}

/** Only a quick review goes without the brief. */
function isQuick([, { steps }]: Run[]): boolean {
  return steps.length > 0 && !steps.some((step) => step.startsWith("brief"));
}

const round = (value: number) => Number(value.toFixed(2));
const dollars = (usd: number) => `$${usd.toFixed(2)}`;

function totals(pairs: Run[][], figure: (run: Run) => number) {
  const [before, today] = [0, 1].map((side) => pairs.reduce((sum, runs) => sum + figure(runs[side]), 0));
  const share = before > 0 ? `${((100 * today) / before).toFixed(1)}%` : "";
  return { commits: pairs.length, before: round(before), today: round(today), share };
}

/** One review under the default settings, in a repository of its own, where no earlier receipt lies. */
async function review(cli: string, subject: Subject, profile: Profile, claims: number, priority: string): Promise<Run> {
  const clock = createClock();
  const script = { "": liveModel(subject, profile, claims, priority) };
  const server = await startMessagesServer({ script, clock, bytesPerToken: BYTES_PER_TOKEN });
  const cwd = scratch();
  try {
    git(cwd, "clone", "--quiet", "--shared", "--no-checkout", subject.root, ".");
    const args = ["--import", CLOCK_PRELOAD, cli, `${subject.base}..${subject.head}`, "--format", "json"];
    const child = spawn(process.execPath, args, {
      cwd,
      env: cleanEnv(server.env),
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    const [stdout, stderr] = await Promise.all([child.stdout.toArray(), child.stderr.toArray(), clock.drive(child)]);
    if (stdout.length === 0 || server.refusals.length > 0) {
      throw new Error(`${cli} failed on ${subject.head}.\n${server.refusals.join("\n")}\n${stderr.join("")}`);
    }
    const { verdict, reason, usage, counts } = JSON.parse(Buffer.concat(stdout).toString());
    const steps = [...new Set(server.requests.map(({ step, part }) => `${step} ${part}`))];
    return { verdict, reason, usd: usage.costUsd, minutes: clock.now() / 60_000, steps, verified: counts.verified };
  } finally {
    await server.close();
    rmSync(cwd, { recursive: true, force: true });
  }
}
