import * as z from "zod";
import { failedWith, GitHubError, type PostedReview, type ReviewDraft, type Reviews } from "../../core/github.js";
import { type Client, written } from "./client.js";
import { login } from "./shapes.js";

const EVENTS = { approve: "APPROVE", comment: "COMMENT", "request-changes": "REQUEST_CHANGES" } as const;

const STATES: Record<string, PostedReview["state"]> = {
  APPROVED: "approve",
  CHANGES_REQUESTED: "request-changes",
  DISMISSED: "dismissed",
  PENDING: "pending",
};

const reviewSchema = z
  .object({
    id: z.number(),
    user: login,
    body: z.string().nullish(),
    commit_id: z.string().nullish(),
    state: z.string(),
  })
  .transform(
    (review): PostedReview => ({
      id: review.id,
      author: review.user,
      body: review.body ?? "",
      commit: review.commit_id ?? undefined,
      state: STATES[review.state] ?? "comment",
    }),
  );

export function createReviews(client: Client): Reviews {
  const needs = "pull-requests: write";
  return {
    list: (pull_number) =>
      client.list({
        doing: "list the reviews",
        needs: "pull-requests: read",
        route: "GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews",
        params: { pull_number },
        schema: z.array(reviewSchema),
      }),
    async submit(pull_number, { commit, decision, body, comments }): Promise<void> {
      await client.rest({
        doing: { approve: "approve", comment: "post the review", "request-changes": "request changes" }[decision],
        needs,
        route: "POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews",
        params: { pull_number, commit_id: commit, event: EVENTS[decision], body, comments: comments.map(toDraft) },
        schema: written,
        write: "create",
      });
    },
    async dismiss(pull_number, review_id, message): Promise<void> {
      try {
        await client.rest({
          doing: "withdraw an outdated review",
          needs,
          route: "PUT /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}/dismissals",
          params: { pull_number, review_id, message },
          schema: written,
          write: "idempotent",
        });
      } catch (error) {
        if (!failedWith(error, "invalid", "denied")) throw error;
        if (/dismiss a dismissed/i.test(error.message)) return;
        const remedy = "A protected branch can limit who dismisses reviews: allow this account, or dismiss it by hand.";
        throw new GitHubError(error.kind, `${error.message} ${remedy}`);
      }
    },
    discard: (pull_number, review_id) =>
      client.remove({
        doing: "delete a leftover pending review",
        needs,
        route: "DELETE /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}",
        params: { pull_number, review_id },
      }),
  };
}

/** GitHub's `line` ends the range, and it refuses a range of one line. */
function toDraft({ path, body, line, endLine, ...comment }: ReviewDraft["comments"][number]): Record<string, unknown> {
  const side = comment.side === "head" ? "RIGHT" : "LEFT";
  return { path, body, side, line: endLine, ...(endLine > line && { start_line: line, start_side: side }) };
}
