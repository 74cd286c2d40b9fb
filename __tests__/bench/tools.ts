import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { callTool, findings, type Recorded, type Script, say, verifyAll } from "../support/messages-script.js";
import type { Tool } from "./measure.js";
import { git, scratch } from "./subject.js";

export const CLI = join(
  resolve(process.env.REVIEW_LOOP_BUNDLE || fileURLToPath(new URL("../../dist", import.meta.url))),
  "cli.js",
);

/** The command as this repository's `commit` bundled it. */
export function bundleOf(commit: string): string {
  const folder = scratch();
  const root = fileURLToPath(new URL("../..", import.meta.url));
  git(root, "archive", "--output", join(folder, "dist.tar"), commit, "dist");
  execFileSync("tar", ["-xf", "dist.tar"], { cwd: folder });
  return join(folder, "dist", "cli.js");
}

/** `claims` is how many findings the correctness lane raises, for the verifiers. */
export function ours({ lanes, claims = 0, reuse = false, cli = CLI }): Tool {
  const script: Script = { "lane:correctness": (request) => findings(...claimsOn(request, claims)), ...verifyAll };
  return {
    name: claims > 0 ? `review-loop, ${claims} findings` : "review-loop",
    server: { script: claims > 0 ? script : {} },
    command({ root, base, head }, server) {
      if (!reuse) rmSync(join(root, ".git", "review-loop"), { recursive: true, force: true });
      const flags = ["--format", "json", "--lanes", lanes, "--max-cost", "10000", "--timeout", "60"];
      return { argv: [process.execPath, cli, `${base}..${head}`, ...flags], env: server.env };
    },
    filesReviewed(stdout) {
      const report = JSON.parse(stdout);
      if (report.verdict !== "pass" || report.counts.verified < claims)
        throw new Error(`Not a whole review: ${report.reason}`);
      return report.files.filter(({ status }) => status === "reviewed").length;
    },
  };
}

/** Claims on the first distinct added lines of the diff in a request. */
function claimsOn({ text, part }: Recorded, count: number) {
  const places = new Map<string, string>();
  let path = "";
  for (const row of (part ?? 1) === 1 ? text.split("\n") : []) {
    path = /^=== (.+) \(/.exec(row)?.[1] ?? path;
    if (path && /^\d+\+.*\w.{20}/.test(row)) places.set(row.replace(/^\d+\+/, "").trim(), path);
  }
  return [...places].slice(0, count).map(([quote, file], index) => ({
    ...{
      path: file,
      line: 1,
      priority: "P2",
      category: "correctness",
      confidence: "high",
      title: `Scripted claim ${index}.`,
    },
    ...{
      failurePath: "Scripted.",
      impact: "Scripted.",
      correction: "Scripted.",
      evidence: [{ path: file, line: 1, quote }],
    },
  }));
}

const FILES_A_GROUP = 10;

/** Open Code Review, if `ocr` is on the path. Any other answers than these make it send extra requests. */
export function peer(): Tool | undefined {
  const program = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "ocr"))
    .find(existsSync);
  if (!program) return undefined;
  const answer = ({ body, question }: Recorded) => {
    if (body.tools?.length) return callTool("task_done", { state: "DONE" });
    const indexes = [...question.matchAll(/^\[(\d+)\] [A-Z]+ /gm)].map((match) => Number(match[1]));
    const starts = indexes.filter((index) => index % FILES_A_GROUP === 0);
    return say(
      JSON.stringify(
        starts.map((start) => ({ label: `g${start}`, files: indexes.slice(start, start + FILES_A_GROUP) })),
      ),
    );
  };
  return {
    name: "Open Code Review",
    server: { anyClient: true, script: { "": answer } },
    command: ({ base, head }, { url, key }) => ({
      argv: [program, "review", "--from", base, "--to", head, "--format", "json"],
      env: {
        OCR_NO_UPDATE: "1",
        OCR_USE_ANTHROPIC: "true",
        OCR_LLM_URL: `${url}/v1/messages`,
        OCR_LLM_TOKEN: key,
        OCR_LLM_MODEL: "claude-opus-5-5",
      },
    }),
    filesReviewed(stdout) {
      const { status, summary } = JSON.parse(stdout);
      if (status !== "complete") throw new Error(`The peer's review is ${status}.`);
      return summary.files_reviewed;
    },
  };
}
