import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TestRepo, tempFolder } from "../repo.js";
import { copyMissing, refsIn } from "./files.js";
import type { State, StoredPull } from "./state.js";

const CONFIG = `[uploadpack]
allowAnySHA1InWant = true
allowFilter = true
[receive]
hideRefs = refs/pull
autogc = false
[http]
receivepack = true
[core]
bare = true
fsync = none
`;

const PRE_RECEIVE = `#!/bin/sh
test -z "$APP_TOKEN" && exit 0
while read old new ref; do
  if test -n "$(git log --format=%H "$new" --not --all -- .github/workflows 2>/dev/null)"; then
    echo "refusing to allow a GitHub App to create or update workflow without \\\`workflows\\\` permission" >&2
    exit 1
  fi
done
`;

export function createBare(source: TestRepo): TestRepo {
  const bare = new TestRepo(tempFolder());
  // The source's own configuration names its object format.
  bare.write({ HEAD: "ref: refs/heads/main\n", config: source.read(".git/config") + CONFIG });
  for (const folder of ["objects", "refs"]) mkdirSync(join(bare.root, folder));
  receive(bare, source, "refs/heads", "refs/tags");
  mkdirSync(join(bare.root, "hooks"));
  writeFileSync(join(bare.root, "hooks", "pre-receive"), PRE_RECEIVE, { mode: 0o755 });
  return bare;
}

/** Takes all the objects of a full clone, and its refs in these folders. Every ref here is a loose one. */
export function receive(bare: TestRepo, source: TestRepo, ...folders: string[]): void {
  const gitDir = join(source.root, ".git");
  copyMissing(gitDir, bare.root, "objects");
  for (const folder of folders) {
    for (const [ref, id] of Object.entries(refsIn(gitDir, folder))) bare.write({ [ref]: `${id}\n` });
  }
}

/** What git said about commits named by id, which is the same in any repository that has them. */
const answers = new Map<string, string>();

/** Undefined where git fails. */
export function tryGit({ bare }: State, ...args: string[]): string | undefined {
  const key = args.join(" ");
  try {
    const answer = answers.get(key) ?? bare.git(...args);
    // Whether a commit exists does depend on the repository.
    if (args[0] !== "rev-parse" && args.slice(1).every((arg) => /^-|^[0-9a-f]{40}/.test(arg))) answers.set(key, answer);
    return answer;
  } catch {
    return undefined;
  }
}

export function commitOf(state: State, name: string): string | undefined {
  const tip = name.startsWith("refs/heads/") ? state.bare.looseRef(name) : undefined;
  if (state.pulls.some((pull) => pull.headCommit === name || pull.baseCommit === name)) return name;
  return tip ?? tryGit(state, "rev-parse", "--verify", "--end-of-options", `${name}^{commit}`);
}

/** Moves each open pull request to its branch's tip. A fork's branch is then dropped, as it lives elsewhere. */
export function followBranches(state: State): void {
  const tips = refsIn(state.bare.root, "refs/heads");
  for (const pull of state.pulls.filter((pull) => pull.state === "open")) {
    const tip = tips[`refs/heads/${pull.head}`];
    if (tip && pull.fork) state.bare.remove(`refs/heads/${pull.head}`);
    if (!tip || tip === pull.headCommit) continue;
    if (pull.headCommit) pull.formerHeads.push(pull.headCommit);
    pull.headCommit = tip;
    pull.baseCommit = tips[`refs/heads/${pull.base}`];
    state.bare.write({ [`refs/pull/${pull.number}/head`]: `${tip}\n` });
  }
}

/** The commit that merging would make on `onto`, by default the base's tip. */
export function mergeCommit({ bare }: State, pull: StoredPull, options: { squash?: boolean; onto?: string }): string {
  const onto = options.onto ?? `refs/heads/${pull.base}`;
  const tree = bare.git("merge-tree", "--write-tree", onto, pull.headCommit);
  const parents = options.squash ? ["-p", onto] : ["-p", onto, "-p", pull.headCommit];
  return bare.git("commit-tree", tree, ...parents, "-m", `${pull.title} (#${pull.number})`);
}

interface ChangedFile {
  filename: string;
  previous_filename?: string;
  patch?: string;
}

const diffs = new Map<string, ChangedFile[]>();

export function changedFiles({ bare }: State, base: string, head: string): ChangedFile[] {
  const range = `${base}...${head}`;
  const known = diffs.get(range);
  if (known) return known;
  const fields = bare.git("diff", "-M", "-z", "--name-status", range).split("\0");
  const sections = `\n${bare.git("diff", "-M", range)}`.split("\ndiff --git ").slice(1);
  const files: ChangedFile[] = [];
  while (fields.length > 1) {
    const status = fields.shift() ?? "";
    const previous_filename = status.startsWith("R") ? fields.shift() : undefined;
    // A type change has two sections.
    const section = sections.splice(0, status === "T" ? 2 : 1).at(-1) ?? "";
    const start = section.indexOf("\n@@ ");
    files.push({
      filename: fields.shift() ?? "",
      previous_filename,
      patch: start < 0 ? undefined : section.slice(start + 1),
    });
  }
  diffs.set(range, files);
  return files;
}
