import { spawnSync } from "node:child_process";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { compareHeavy, compareOnCommits } from "./live.js";
import { type Figures, measure, median, type Tool } from "./measure.js";
import { cloned, generated, git, pushUnrelated, type Subject } from "./subject.js";
import { bundleOf, CLI, ours, peer } from "./tools.js";

const USAGE = `npm run bench -- [REPOSITORY BASE..HEAD] [--only SECTIONS] [--runs N] [--lanes LANES] [--against COMMIT]
npm run bench -- --live REPOSITORY... [--commits N] [--against COMMIT] [--priority P]
With no repository, a change of 1,000 lines is generated. Open Code Review runs too when ocr is on the path.`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string" },
    runs: { type: "string", default: "3" },
    lanes: { type: "string", default: "correctness,security,performance,tests,context" },
    live: { type: "boolean" },
    commits: { type: "string", default: "30" },
    against: { type: "string", default: "a3af5ac" },
    priority: { type: "string", default: "P0" },
    help: { type: "boolean" },
  },
});
const { lanes } = values;
const runs = Number(values.runs);
const commits = Number(values.commits);
const [repository, range = ""] = positionals;

const SECTIONS: Record<string, (subject: Subject) => Promise<void>> = {
  instant: (subject) => compare("Replies come at once", subject, 0, [ours({ lanes })]),
  slow: (subject) => compare("Each reply takes 1 s", subject, 1000, [ours({ lanes }), ours({ lanes, claims: 8 })]),
  release(subject) {
    const released = { ...ours({ lanes, cli: bundleOf(values.against) }), name: values.against };
    return compare("Replies come at once, beside the last release", subject, 0, [ours({ lanes }), released]);
  },
  async related({ root, base, head }) {
    console.log("\nRelated code alone, from cold");
    const script = fileURLToPath(new URL("related-code.ts", import.meta.url));
    spawnSync(process.execPath, [...process.execArgv, script, "time", root, `${base}..${head}`], { stdio: "inherit" });
  },
  async push() {
    const subject = generated(30);
    const [first] = await measure([ours({ lanes })], subject, 0, 0);
    const [next] = await measure([ours({ lanes, reuse: true })], pushUnrelated(subject, 30), 0, 0);
    print("A generated change of 30 files and 3,000 lines, then a push to one file", {
      "first review": first,
      "after the push": next,
    });
    console.log(`The push bills ${Math.round((100 * next.billed) / first.billed)}% of the first review's input.`);
  },
  async scale() {
    const [small] = await measure([ours({ lanes })], generated(75), 0, runs);
    const [large] = await measure([ours({ lanes })], generated(750), 0, runs);
    print("Generated changes, one ten times the other", { "7,500 lines": small, "75,000 lines": large });
    console.log(`Ten times the change: ${ratios(large, small)}.`);
  },
  heavy: () => compareHeavy(values),
  async fix() {
    const { measureFix } = await import("./fix.js");
    console.log("\nThe fix loop's own time for one test-first fix, among 1,000 other files");
    for (const dirty of [false, true]) {
      const seconds = await measureFix({ files: 1000, dirty });
      console.log(`${dirty ? "With uncommitted work" : "In a clean tree"}: ${seconds.toFixed(2)} s`);
    }
  },
  async dependency() {
    const { measureDependency } = await import("./dependency.js");
    console.log("\nA review's first look at an installed dependency, among 10,000 files");
    for (const [kind, { wall, processor }] of Object.entries(await measureDependency(10_000))) {
      console.log(`To ${kind}: ${wall.toFixed(2)} s, and ${processor.toFixed(2)} s of processor time`);
    }
  },
  async reproduce() {
    const { measureReproduction } = await import("./reproduce.js");
    console.log("\nOur own time for each reproduction, among 10,000 other files");
    for (const [count, { wall, cpu }] of Object.entries(await measureReproduction(10_000, runs))) {
      console.log(`With ${count} to reproduce: ${wall.toFixed(2)} s, and ${cpu.toFixed(2)} s of processor time`);
    }
  },
  async report() {
    const { measureReport } = await import("./report.js");
    console.log("\nreview-loop report, as a page");
    console.table(await measureReport([500, 2000, 8000], runs));
  },
  async help() {
    const times = Array.from({ length: 9 }, () => {
      const started = performance.now();
      spawnSync(process.execPath, [CLI, "--help"]);
      return performance.now() - started;
    });
    console.log(`\n--help answers in ${Math.round(median(times))} ms.`);
  },
};

async function compare(title: string, subject: Subject, delayMs: number, tools: Tool[]): Promise<void> {
  const rival = peer();
  const all = rival ? [...tools, rival] : tools;
  const figures = await measure(all, subject, delayMs, runs);
  const rows = Object.fromEntries(all.map(({ name }, index) => [name, figures[index]]));
  print(title, rows);
  if (rival) console.log(`Against the peer: ${ratios(rows[tools[0].name], rows[rival.name])}.`);
}

function ratios(a: Figures, b: Figures): string {
  return `${(a.billed / b.billed).toFixed(2)} times the billed input, ${(a.seconds / b.seconds).toFixed(2)} times the time`;
}

function print(title: string, rows: Record<string, Figures>): void {
  const shown = Object.entries(rows).map(([name, { files, requests, billed, cacheShare, seconds, peakMB }]) => [
    name,
    {
      files,
      requests,
      "billed input": billed,
      "cache %": Math.round(100 * cacheShare),
      "wall s": Number(seconds.toFixed(2)),
      "peak MB": peakMB,
    },
  ]);
  console.log(`\n${title}`);
  console.table(Object.fromEntries(shown));
}

// Simulated time reads the state of threads from /proc.
const simulates = process.platform === "linux";
const usual = Object.keys(SECTIONS).filter((name) => simulates || name !== "heavy");
const wanted = values.only?.split(",") ?? (repository ? ["instant", "slow", "related"] : usual);
const unusable = !(runs >= 0 && commits >= 1) || (values.live && !repository) || wanted.some((name) => !SECTIONS[name]);
if (values.help || unusable || (!simulates && (values.live || wanted.includes("heavy")))) {
  console.log(`${USAGE}\nSections: ${Object.keys(SECTIONS).join(", ")}. --live and heavy need Linux.`);
  process.exit(values.help ? 0 : 2);
}
console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
if (values.live) {
  await compareOnCommits(positionals, commits, values);
  await compareHeavy(values);
} else {
  const subject = repository ? cloned(repository, range) : generated(10);
  console.log(git(subject.root, "diff", "--shortstat", `${subject.base}...${subject.head}`));
  for (const name of wanted) await SECTIONS[name](subject);
}
