import * as z from "zod";
import {
  BODY_LIMIT,
  type Call,
  found,
  paged,
  parsed,
  pullOf,
  Refusal,
  type Route,
  TOO_LONG,
  userJson,
} from "./rest.js";
import { editComment, newComment, type State, type StoredComment, type StoredPull } from "./state.js";

export function commentJson(state: State, pull: StoredPull, comment: StoredComment) {
  const thread = pull.threads.find(({ comments }) => comments.includes(comment));
  const root = thread?.comments[0];
  return {
    id: comment.id,
    node_id: `C_${comment.id}`,
    html_url: `${state.url}/pull/${pull.number}#${thread ? "discussion_r" : "issuecomment-"}${comment.id}`,
    body: comment.body,
    user: userJson(comment.author),
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
    path: thread?.path,
    original_commit_id: thread?.commit,
    in_reply_to_id: root === comment ? undefined : root?.id,
  };
}

const bodySchema = z.strictObject({ body: z.string() });

function bodyOf(call: Call): string {
  const { body } = parsed(bodySchema, call);
  const fault = body.length > BODY_LIMIT ? TOO_LONG : body.trim() ? undefined : "Body cannot be blank";
  if (fault) throw new Refusal(422, "Validation Failed", [{ code: "unprocessable", field: "data", message: fault }]);
  return body;
}

function locate({ state, params }: Call, listsOf: (pull: StoredPull) => StoredComment[][]) {
  const all = state.pulls.flatMap((pull) =>
    listsOf(pull).flatMap((list) => list.map((comment) => ({ pull, list, comment }))),
  );
  return found(all.find(({ comment }) => comment.id === Number(params.comment)));
}

function listing(call: Call, commentsOf: (pull: StoredPull) => StoredComment[]) {
  const pull = pullOf(call);
  const comments = commentsOf(pull).toSorted((a, b) => a.id - b.id);
  return paged(call, comments, (page) => page.map((comment) => commentJson(call.state, pull, comment)));
}

function append(call: Call, list: StoredComment[]) {
  const comment = newComment(call.state, call.who.login, bodyOf(call));
  list.push(comment);
  return { status: 201, body: commentJson(call.state, pullOf(call), comment) };
}

function update(call: Call, listsOf: (pull: StoredPull) => StoredComment[][]) {
  const { pull, comment } = locate(call, listsOf);
  const body = bodyOf(call);
  // Saving the same text is no edit, so the last editor stays.
  if (body !== comment.body) editComment(call.state, comment, call.who.login, body);
  return { body: commentJson(call.state, pull, comment) };
}

function remove(call: Call, listsOf: (pull: StoredPull) => StoredComment[][]) {
  const { pull, list, comment } = locate(call, listsOf);
  list.splice(list.indexOf(comment), 1);
  pull.threads = pull.threads.filter(({ comments }) => comments.length > 0);
  return { status: 204 };
}

const conversation = (pull: StoredPull) => [pull.comments];
const inline = (pull: StoredPull) => pull.threads.map(({ comments }) => comments);

export const commentRoutes: Route[] = [
  ["GET /issues/:pull/comments", "pull-requests", (call) => listing(call, (pull) => pull.comments)],
  ["POST /issues/:pull/comments", "pull-requests", (call) => append(call, pullOf(call).comments)],
  ["PATCH /issues/comments/:comment", "pull-requests", (call) => update(call, conversation)],
  ["DELETE /issues/comments/:comment", "pull-requests", (call) => remove(call, conversation)],
  ["GET /pulls/:pull/comments", "pull-requests", (call) => listing(call, (pull) => inline(pull).flat())],
  [
    "POST /pulls/:pull/comments/:comment/replies",
    "pull-requests",
    (call) => {
      const { list, comment } = locate(call, inline);
      if (list[0] !== comment) throw new Refusal(422, "Replies to replies are not supported");
      return append(call, list);
    },
  ],
  ["PATCH /pulls/comments/:comment", "pull-requests", (call) => update(call, inline)],
  ["DELETE /pulls/comments/:comment", "pull-requests", (call) => remove(call, inline)],
];
