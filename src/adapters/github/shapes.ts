import * as z from "zod";
import type { Pull } from "../../core/github.js";

// What the API's answers and the events' payloads have in common. Only what a review can't do without is required.

export const objectId = z.string().regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/, "is no commit's id");

export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");

/** GitHub shows a deleted account as `ghost`. */
export const login = z
  .object({ login: z.string().optional() })
  .nullish()
  .transform((user) => user?.login ?? "ghost");

const end = z.object({ ref: text, sha: objectId, repo: z.object({ full_name: z.string().optional() }).nullish() });

export const pullShape = z.object({
  number: z.int(),
  html_url: text,
  state: text,
  merged: z.boolean().nullish(),
  merged_at: text,
  updated_at: text,
  draft: z.boolean().nullish(),
  user: login,
  title: text,
  body: text,
  base: end,
  head: end,
});

/** `repository` is the one that it is in, as `owner/name`. A head that isn't known to be there counts as a fork's. */
export function toPull({ base, head, user, ...pull }: z.infer<typeof pullShape>, repository: string): Pull {
  const closed = pull.merged || pull.merged_at ? "merged" : "closed";
  return {
    number: pull.number,
    url: pull.html_url,
    state: pull.state === "closed" ? closed : "open",
    draft: pull.draft ?? false,
    fork: head.repo?.full_name?.toLowerCase() !== (base.repo?.full_name ?? repository).toLowerCase(),
    author: user,
    title: pull.title,
    body: pull.body,
    base: { branch: base.ref, commit: base.sha },
    head: { branch: head.ref, commit: head.sha },
  };
}
