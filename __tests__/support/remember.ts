import type { Repo } from "../../src/core/repo.js";

const answers = new Map<string, unknown>();

/** Works something out once for each key, in all the tests of a process. A failure is not remembered. */
export async function remember<T>(key: unknown[], work: () => Promise<T>): Promise<T> {
  const name = JSON.stringify(key);
  if (!answers.has(name)) answers.set(name, await work());
  return answers.get(name) as T;
}

/** Real git, asked each question once: the tests' commit ids repeat, and so do the answers. It is opened when needed. */
export function remembering(open: () => Repo | Promise<Repo>): Repo {
  const once = (name: keyof Repo) => [
    name,
    (...args: unknown[]) => remember([name, ...args], async () => Reflect.apply((await open())[name], undefined, args)),
  ];
  return Object.fromEntries((["diff", "tree", "blob", "peek", "search", "log", "blame"] as const).map(once));
}
