import { createHash } from "node:crypto";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { serialize } from "node:v8";
import { onTestFinished } from "vitest";
import { type CheckoutOptions, openCheckout } from "../../src/adapters/git/checkout.js";
import type { Checkout } from "../../src/core/checkout.js";
import { launch } from "./launcher.js";

/** Contents by path. `null` removes the file. */
export type Files = Record<string, string | Uint8Array | null>;

const SETTINGS = {
  "user.name": "Test",
  "user.email": "test@example.com",
  "init.defaultBranch": "main",
  "gc.auto": "0",
  "maintenance.auto": "false",
  "core.fsync": "none",
  "protocol.file.allow": "always",
};

/** An environment in which git sees none of the configuration of whoever runs the tests. */
export const gitEnv: Record<string, string> = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      (entry): entry is [string, string] => /^(PATH|PATHEXT|SYSTEMROOT|TMPDIR|TEMP|TMP)$/i.test(entry[0]) && !!entry[1],
    ),
  ),
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_GLOBAL: "/dev/null",
};

/** Removed after the current test. */
export function tempFolder(): string {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "review-loop-test-")));
  try {
    onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  } catch {
    // Outside a test, it goes with the run's own folder.
  }
  return folder;
}

export class TestRepo {
  readonly root: string;
  /** One second a commit, so that ids are the same on every run. */
  private clock = 1_700_000_000;

  constructor(root: string) {
    this.root = root;
  }

  get url(): string {
    return pathToFileURL(this.root).href;
  }

  /** Runs git here and returns its output, trimmed. Throws when git fails. */
  git(...args: string[]): string {
    return this.gitWith("", ...args);
  }

  gitWith(input: string | Uint8Array, ...args: string[]): string {
    const date = `${this.clock} +0000`;
    const settings = Object.entries(SETTINGS).flatMap(([key, value]) => ["-c", `${key}=${value}`]);
    const env = { ...gitEnv, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    return launch("git", [...settings, ...args], { cwd: this.root, env, input }).trim();
  }

  write(files: Files): this {
    for (const [path, content] of Object.entries(files)) {
      const file = join(this.root, path);
      if (content === null) {
        rmSync(file, { recursive: true });
        continue;
      }
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    }
    return this;
  }

  read(path: string): string {
    return readFileSync(join(this.root, path), "utf8");
  }

  remove(...paths: string[]): this {
    return this.write(Object.fromEntries(paths.map((path) => [path, null])));
  }

  /** Stages a file as executable. */
  makeExecutable(path: string): this {
    chmodSync(join(this.root, path), 0o755);
    this.git("add", "--chmod=+x", "--", path);
    return this;
  }

  /** Stages what a file system may not hold: a symlink, a submodule (by commit id) or an odd name. */
  stage(path: string | Uint8Array, content: string | Uint8Array, mode = "100644"): this {
    const id = mode === "160000" ? content : this.gitWith(content, "hash-object", "-w", "--no-filters", "--stdin");
    const record = Buffer.concat([Buffer.from(`${mode} ${id}\t`), Buffer.from(path), Buffer.of(0)]);
    this.gitWith(record, "update-index", "-z", "--index-info");
    return this;
  }

  /** Writes the files, commits the whole work tree and returns the commit's id. */
  commit(files: Files = {}, message = "Change files"): string {
    this.write(files).git("add", "--all");
    return this.commitStaged(message);
  }

  commitStaged(message = "Change files"): string {
    this.clock++;
    this.git("commit", "--quiet", "--allow-empty", "--message", message);
    return this.head();
  }

  head(): string {
    return this.looseRef("HEAD") ?? this.git("rev-parse", "HEAD");
  }

  /** What a ref's own file says, if it has one. Starting git is what the tests spend most of their time on. */
  looseRef(name: string): string | undefined {
    const file = [join(this.root, ".git", name), join(this.root, name)].find(existsSync);
    const text = file && readFileSync(file, "utf8").trim();
    return text?.startsWith("ref: ") ? this.looseRef(text.slice("ref: ".length)) : text;
  }

  /** Returns a function that makes copies of the repository as it is now, without starting git. */
  snapshot(): () => TestRepo {
    const { clock } = this;
    const paths = readdirSync(this.root, { recursive: true, encoding: "utf8" });
    const entries = paths.map((path) => {
      const file = join(this.root, path);
      return { path, bytes: lstatSync(file).isDirectory() ? undefined : readFileSync(file) };
    });
    return () => {
      const copy = new TestRepo(tempFolder());
      copy.clock = clock;
      for (const { path, bytes } of entries) {
        if (bytes) writeFileSync(join(copy.root, path), bytes);
        else mkdirSync(join(copy.root, path), { recursive: true });
      }
      return copy;
    };
  }

  /** Creates a branch and switches to it. */
  branch(name: string, from?: string): this {
    this.git("checkout", "--quiet", "-b", name, ...(from ? [from] : []));
    return this;
  }

  switch(name: string): this {
    this.git("checkout", "--quiet", name);
    return this;
  }

  /** Takes the options of `git clone`, such as `--bare` or `--filter=blob:none`. */
  clone(...options: string[]): TestRepo {
    if (options.some((option) => option.startsWith("--filter"))) this.git("config", "uploadpack.allowFilter", "true");
    const clone = new TestRepo(tempFolder());
    clone.clock = this.clock + 1000;
    clone.git("clone", "--quiet", "--template=", ...options, this.url, ".");
    return clone;
  }

  shallowClone(depth = 1, ...options: string[]): TestRepo {
    return this.clone(`--depth=${depth}`, ...options);
  }

  /**
   * What `actions/checkout` leaves for a pull request: GitHub's test merge of `head` into `base`, detached, at
   * depth 1, with neither parent. This repository is its origin, and gains the `refs/pull/NUMBER/` refs.
   */
  testMergeCheckout(base: string, head: string, number = 1): TestRepo {
    const tree = this.git("merge-tree", "--write-tree", base, head);
    const merge = this.git("commit-tree", tree, "-p", base, "-p", head, "-m", `Merge ${head} into ${base}`);
    this.git("update-ref", `refs/pull/${number}/head`, head);
    this.git("update-ref", `refs/pull/${number}/merge`, merge);
    const checkout = createRepo(undefined, { objectFormat: merge.length === 64 ? "sha256" : "sha1" });
    checkout.git("remote", "add", "origin", this.url);
    checkout.git("fetch", "--quiet", "--no-tags", "--depth=1", "origin", `+${merge}:refs/remotes/pull/${number}/merge`);
    checkout.git("checkout", "--quiet", "--detach", merge);
    return checkout;
  }
}

const snapshots = new Map<string, () => TestRepo>();

/** Builds a repository of plain files once for each key, and copies it after that. */
export function builtOnce(key: unknown[], build: () => TestRepo): TestRepo {
  const name = createHash("sha256").update(serialize(key)).digest("hex");
  const copy = snapshots.get(name);
  if (copy) return copy();
  const repo = build();
  snapshots.set(name, repo.snapshot());
  return repo;
}

/** A real repository on the branch `main`, with a first commit if `files` are given. */
export function createRepo(files?: Files, options: { objectFormat?: "sha1" | "sha256" } = {}): TestRepo {
  const { objectFormat = "sha1" } = options;
  return builtOnce([files, objectFormat], () => {
    const repo = files ? createRepo(undefined, options) : new TestRepo(tempFolder());
    if (files) repo.commit(files, "Start");
    else repo.git("init", "--quiet", "--template=", `--object-format=${objectFormat}`);
    return repo;
  });
}

/** The real adapter on a repository or folder, closed after the current test. `env` is added to `gitEnv`. */
export async function open(at: TestRepo | string, options: Partial<CheckoutOptions> = {}): Promise<Checkout> {
  const cwd = typeof at === "string" ? at : at.root;
  const checkout = await openCheckout(cwd, { ...options, env: { ...gitEnv, ...options.env } });
  onTestFinished(checkout.close);
  return checkout;
}
