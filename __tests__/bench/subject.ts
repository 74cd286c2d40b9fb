import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import useTempRoot from "../support/temp-root.js";

/** A change to measure on, in a clone of its own, so that no tool writes into the user's repository. */
export interface Subject {
  root: string;
  base: string;
  head: string;
}

process.once("exit", useTempRoot());

export function scratch(): string {
  return mkdtempSync(join(tmpdir(), "run-"));
}

export function git(root: string, ...args: string[]): string {
  const settings = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgSign=false"];
  return execFileSync("git", [...settings, ...args], { cwd: root, encoding: "utf8", maxBuffer: 1 << 28 }).trim();
}

export function cloned(repository: string, range: string): Subject {
  const [from, to] = range.split(/\.{2,3}/);
  if (!from || !to) throw new Error("Give the range as BASE..HEAD.");
  const [base, head] = [from, to].map((revision) => git(repository, "rev-parse", `${revision}^{commit}`));
  const root = scratch();
  git(root, "clone", "--quiet", "--shared", "--no-checkout", resolve(repository), ".");
  git(root, "checkout", "--quiet", "-B", "measured", head);
  return { root, base, head };
}

function commit(root: string, files: Record<string, string>): string {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "--message", "Add the handlers");
  return git(root, "rev-parse", "HEAD");
}

const FILES_A_PACKAGE = 5;

/** Adds `count` files of 100 lines. Each calls its package's store and the file before it, but for a package's first. */
export function generated(count: number): Subject {
  const root = scratch();
  git(root, "init", "--quiet", "--initial-branch=main");
  const indexes = Array.from({ length: count }, (_, index) => index);
  const base = commit(root, Object.fromEntries(indexes.map((index) => [`${folderOf(index)}/store.ts`, store(index)])));
  git(root, "checkout", "--quiet", "-b", "measured");
  return {
    root,
    base,
    head: commit(root, Object.fromEntries(indexes.map((index) => [pathOf(index), handlers(index)]))),
  };
}

/** Commits a change to the last file of a generated subject, which no other file uses. */
export function pushUnrelated(subject: Subject, count: number): Subject {
  const last = count - 1;
  return {
    ...subject,
    head: commit(subject.root, { [pathOf(last)]: handlers(last).replaceAll("total +=", "total -=") }),
  };
}

const packageOf = (index: number) => Math.floor(index / FILES_A_PACKAGE);
const folderOf = (index: number) => `src/package${packageOf(index)}`;
const pathOf = (index: number) => `${folderOf(index)}/handlers${index}.ts`;

function store(index: number): string {
  return `export async function loadRows${packageOf(index)}(account: string, limit: number): Promise<number[]> {
  const response = await fetch(\`/accounts/\${account}/rows?limit=\${limit}\`);
  if (!response.ok) throw new Error("The store is unavailable.");
  return response.json();
}
`;
}

function handlers(index: number): string {
  const chained = index % FILES_A_PACKAGE > 0;
  const load = `loadRows${packageOf(index)}`;
  const functions = Array.from(
    { length: 14 },
    (_, step) => `export async function summarise${index}x${step}(account: string): Promise<number> {
  let total = ${chained ? `await summarise${index - 1}x0(account)` : step};
  for (const row of await ${load}(account, ${100 + step})) {
    if (row > ${index + step}) total += row * ${step + 2};
  }
  return total;
}
`,
  );
  const second = chained ? `import { summarise${index - 1}x0 } from "./handlers${index - 1}.js";` : "";
  return `import { ${load} } from "./store.js";\n${second}\n${functions.join("")}`;
}
