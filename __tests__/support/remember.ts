import type { Repo } from "../../src/core/repo.js";

const answers = new Map<string, unknown>();

/** Works something out once for each key, in all the tests of a process. A failure is not remembered. */
export async function remember<T>(key: unknown[], work: () => Promise<T>): Promise<T> {
  const name = JSON.stringify(key);
  if (!answers.has(name)) answers.set(name, await work());
  return answers.get(name) as T;
}

/** Real git, asked each question once: the tests' commit ids repeat, and so do the answers. */
export function remembering(repo: Repo): Repo {
  const once =
    (name: "diff" | "tree" | "search" | "log") =>
    (...args: unknown[]) =>
      remember([name, ...args], () => Reflect.apply(repo[name], repo, args));
  return { ...repo, diff: once("diff"), tree: once("tree"), search: once("search"), log: once("log") } as Repo;
}
