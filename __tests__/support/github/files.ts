// Starting git is what the tests spend most of their time on, so whatever only moves objects and refs moves files.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { builtOnce, createRepo, type Files, type TestRepo } from "../repo.js";

function filesUnder(root: string, folder: string): string[] {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesUnder(root, path) : [path];
  });
}

/** Copies the files in `folder` that `to` lacks. */
export function copyMissing(from: string, to: string, folder: string): void {
  for (const path of filesUnder(from, folder).filter((each) => !existsSync(join(to, each)))) {
    mkdirSync(dirname(join(to, path)), { recursive: true });
    copyFileSync(join(from, path), join(to, path));
  }
}

/** Ids by full name, of the packed and the loose refs in a folder such as `refs/heads`. */
export function refsIn(gitDir: string, folder: string): Record<string, string> {
  const read = (path: string) => (existsSync(join(gitDir, path)) ? readFileSync(join(gitDir, path), "utf8") : "");
  const packed = [...read("packed-refs").matchAll(/^(\w+) (.+)/gm)].map(([, id, ref]) => [ref, id]);
  const loose = filesUnder(gitDir, folder).map((ref) => [ref, read(ref).trim()]);
  return Object.fromEntries([...packed.filter(([ref]) => ref.startsWith(`${folder}/`)), ...loose]);
}

/** A repository with `base` on `main` and `head` on `feature`, which is checked out. */
export function featureRepo(base: Files, head: Files, message?: string): TestRepo {
  return builtOnce(["feature", base, head, message], () => {
    const repo = createRepo(base);
    repo.branch("feature").commit(head, message);
    return repo;
  });
}
