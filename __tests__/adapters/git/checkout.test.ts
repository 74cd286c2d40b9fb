import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { gitVersion } from "../../../src/adapters/git/version.js";
import { createRepo, gitEnv, open, type TestRepo, tempFolder } from "../../support/repo.js";

describe("opening", () => {
  it("says what is missing", async () => {
    await expect(open(tempFolder())).rejects.toThrow("is not in a git repository");
    await expect(open(tempFolder(), { env: { PATH: tempFolder() } })).rejects.toThrow("Install git 2.31 or later");
  });

  it("tells git's version", async () => {
    expect(createRepo().git("--version")).toContain(`version ${await gitVersion(gitEnv)}`);
  });

  it("works from a subfolder of a linked work tree, reached through a link", async () => {
    const repo = createRepo({ "src/a.js": "a\n" });
    const [linked, alias] = [join(tempFolder(), "linked"), join(tempFolder(), "alias")];
    repo.git("worktree", "add", "-b", "topic", linked);
    symlinkSync(linked, alias, "junction");
    const checkout = await open(join(alias, "src"));
    expect(checkout).toMatchObject({
      root: linked,
      gitDir: join(repo.root, ".git/worktrees/linked"),
      temporary: false,
    });
    expect(await checkout.branch()).toBe("topic");
    expect(await checkout.snapshot("work-tree")).toBe(repo.head());
    const typed = ["a.js", ".", "..", "../..dots", join(alias, "src/a.js"), alias, "../.."];
    const paths = await Promise.all(typed.map(checkout.pathOf));
    expect(paths).toEqual(["src/a.js", "src", "", "..dots", "src/a.js", "", undefined]);
  });

  it("reads a bare repository, which has no uncommitted work", async () => {
    const repo = createRepo({ a: "a\n" });
    const checkout = await open(repo.clone("--bare"));
    expect(await checkout.resolve("main")).toBe(repo.head());
    await expect(checkout.snapshot("work-tree")).rejects.toThrow("no work tree");
  });

  it("removes its files on closing", async () => {
    const checkout = await open(createRepo({ a: "a\n" }));
    await checkout.repo.blob("0".repeat(40));
    expect(existsSync(checkout.scratchObjects)).toBe(true);
    await checkout.close();
    expect(existsSync(join(checkout.scratchObjects, "../.."))).toBe(false);
  });
});

describe("names", () => {
  it("prefers a branch to a tag, and takes any valid ref", async () => {
    const repo = createRepo({});
    const [first, second] = [repo.head(), repo.commit()];
    const refs = ["tags/main", "tags/v1", "tags/-t", "tags/refs/heads/far", "heads/-x", "heads/a;b"];
    repo.gitWith(refs.map((ref) => `create refs/${ref} ${first}\n`).join(""), "update-ref", "--stdin");
    repo.git("update-ref", "refs/remotes/origin/far", second);
    const { resolve } = await open(repo);
    for (const name of ["main", "far", "origin/far", "HEAD", second.slice(0, 8)])
      expect(await resolve(name)).toBe(second);
    for (const name of ["v1", "-t", "-x", "a;b", "main~1", "HEAD^"]) expect(await resolve(name)).toBe(first);
    for (const name of ["", "--all", "ma*", "main\nv1", "@{upstream}"]) expect(await resolve(name)).toBeUndefined();
  });

  it("finds the default base, or none", async () => {
    const repo = createRepo({});
    const commit = repo.head();
    const checkout = await open(repo);
    expect(await checkout.defaultBase()).toEqual({ name: "main", commit });
    repo.branch("develop");
    expect(await checkout.defaultBase()).toBeUndefined();
    expect(await (await open(repo.clone())).defaultBase()).toEqual({ name: "origin/develop", commit });
  });

  it("takes origin's default base where no local branch is one", async () => {
    const repo = createRepo({});
    repo.git("branch", "--move", "work");
    repo.git("update-ref", "refs/remotes/origin/master", "HEAD");
    expect(await (await open(repo)).defaultBase()).toEqual({ name: "origin/master", commit: repo.head() });
  });

  it("gives the origin without its password, and no branch when detached", async () => {
    const repo = createRepo({});
    repo.git("remote", "add", "origin", `https://${["name", "word"].join(":")}@127.0.0.1/shop.git`);
    repo.git("checkout", "--detach");
    const checkout = await open(repo);
    expect([await checkout.originUrl(), await checkout.branch()]).toEqual(["https://127.0.0.1/shop.git", undefined]);
  });
});

describe("snapshots", () => {
  async function filesIn(repo: TestRepo, source: "index" | "work-tree", env = {}) {
    const checkout = await open(repo, { env });
    const entries = [...(await checkout.repo.tree(await checkout.snapshot(source))).values()];
    const read = async ({ path, blob }) => [path, String(await checkout.repo.blob(blob))];
    return Object.fromEntries(await Promise.all(entries.map(read)));
  }

  const everything = ({ root }: TestRepo) =>
    readdirSync(root, { recursive: true, encoding: "utf8" })
      .sort()
      .map((name) => [name, statSync(join(root, name)).isFile() && readFileSync(join(root, name), "base64")]);

  it("hold staged or all work, and write nothing of the user's", async () => {
    const repo = createRepo({ ".gitignore": "out", edited: "1", gone: "1", swapped: "1" });
    repo.git("config", "core.splitIndex", "true");
    repo.write({ edited: "2" }).git("add", "edited");
    repo.remove("gone", "swapped").write({ edited: "3", fresh: "1", out: "1", "swapped/inner": "1" });
    repo.git("init", "--template=", "nested");
    const before = everything(repo);
    expect(await filesIn(repo, "index")).toEqual({ ".gitignore": "out", edited: "2", gone: "1", swapped: "1" });
    expect(await filesIn(repo, "work-tree")).toEqual({
      ".gitignore": "out",
      edited: "3",
      fresh: "1",
      "swapped/inner": "1",
    });
    expect(everything(repo)).toEqual(before);
  });

  it("have the same id for the same content", async () => {
    const repo = createRepo({ a: "1" }).write({ a: "2" });
    const first = await (await open(repo)).snapshot("work-tree");
    repo.git("add", "a");
    expect(await (await open(repo)).snapshot("index")).toBe(first);
  });

  it("see an edit that kept the file's size and time", async () => {
    const repo = createRepo();
    repo.git("config", "core.trustctime", "false");
    const backdate = (path: string) => utimesSync(join(repo.root, path), 1e9, 1e9);
    repo.write({ a: "1" });
    backdate("a");
    repo.commit();
    repo.write({ a: "2" });
    for (const path of ["a", ".git/index"]) backdate(path);
    expect(await filesIn(repo, "work-tree")).toEqual({ a: "2" });
  });

  it("follow the user's line endings and sparse checkout", async () => {
    const repo = createRepo({ "in/a": "1\n", "out/b": "1\n" });
    repo.git("sparse-checkout", "set", "--sparse-index", "in");
    repo.git("config", "core.autocrlf", "true");
    expect(await filesIn(repo.write({ "in/a": "2\r\n" }), "work-tree")).toEqual({ "in/a": "2\n", "out/b": "1\n" });
  });

  it("use the index that a commit hook is given", async () => {
    const repo = createRepo({ a: "1" }).stage("a", "2");
    repo.write({ ".git/next": readFileSync(join(repo.root, ".git/index")) }).git("reset");
    expect(await filesIn(repo, "index", { GIT_INDEX_FILE: ".git/next", GIT_DIR: ".git" })).toEqual({ a: "2" });
  });

  it("refuse an index with conflicts, but show the markers in the work tree", async () => {
    const repo = createRepo({ a: "1\n" });
    repo.branch("topic").commit({ a: "2\n" });
    repo.switch("main").commit({ a: "3\n" });
    expect(() => repo.git("merge", "topic")).toThrow();
    await expect(filesIn(repo, "index")).rejects.toThrow("unresolved conflicts");
    expect((await filesIn(repo, "work-tree")).a).toContain("=======");
  });
});

// Elsewhere, no program can keep a folder from being removed.
it.runIf(process.platform === "win32")("closes though another program holds its temporary folder", async () => {
  const checkout = await open(createRepo());
  const holder = spawn(process.execPath, ["-e", "console.log(); process.stdin.resume()"], {
    cwd: checkout.scratchObjects,
  });
  await once(holder.stdout, "data");
  await expect(checkout.close().finally(() => holder.stdin.end())).resolves.toBeUndefined();
});
