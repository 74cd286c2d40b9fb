import { readFileSync } from "node:fs";
import { buildClientSchema, type DocumentNode, executeSync, type GraphQLSchema, parse, validate } from "graphql";
import * as z from "zod";
import { type Call, parsed, type Reply } from "./rest.js";
import {
  isApp,
  lastUpdatedFirst,
  may,
  NAME,
  OWNER,
  type Scope,
  type StoredComment,
  type StoredPull,
  type StoredThread,
  updatedAt,
} from "./state.js";

// The package's entry point would build the schema a second time.
const SCHEMA_FILE = new URL("../../../node_modules/@octokit/graphql-schema/schema.json", import.meta.url);
let schema: GraphQLSchema | undefined;
/** The queries that were found valid. */
const documents = new Map<string, DocumentNode>();
const requestSchema = z.object({ query: z.string(), variables: z.record(z.string(), z.unknown()).optional() });

class TypedError extends Error {
  readonly type: string;

  constructor(type: string, message: string) {
    super(message);
    this.type = type;
  }
}

/** Validates and runs the query against GitHub's published schema. Errors come inside a 200. */
export function serveGraphql(call: Call): Reply {
  schema ??= buildClientSchema(JSON.parse(readFileSync(SCHEMA_FILE, "utf8")), { assumeValid: true });
  const { query, variables } = parsed(requestSchema, call);
  const document = documents.get(query) ?? parse(query);
  const invalid = documents.has(query) ? [] : validate(schema, document);
  if (invalid.length > 0) return { body: { errors: invalid } };
  documents.set(query, document);
  const { data, errors } = executeSync({ schema, document, variableValues: variables, rootValue: root(call) });
  const described = errors?.map(({ message, path, originalError }) => ({
    type: originalError instanceof TypedError ? originalError.type : undefined,
    message,
    path,
  }));
  return { body: { data, errors: described } };
}

function root({ state, who }: Call) {
  const demand = (scope: Scope, level: "read" | "write") => {
    if (!may(who, scope, level)) throw new TypedError("FORBIDDEN", "Resource not accessible by integration");
  };
  const setResolved = (id: string, resolvedBy: string | undefined) => {
    demand("pull-requests", "write");
    demand("contents", "write");
    const threads = state.pulls.flatMap((pull) => pull.threads);
    const thread = existing(threads.find((thread) => threadNode(thread).id === id));
    thread.resolvedBy = resolvedBy;
    return { thread: threadNode(thread) };
  };
  const pullNode = (pull: StoredPull) => ({
    number: pull.number,
    title: pull.title,
    url: `${state.url}/pull/${pull.number}`,
    state: pull.state.toUpperCase(),
    updatedAt: updatedAt(pull),
    mergedAt: pull.state === "merged" ? updatedAt(pull) : null,
    comments: connection(pull.comments, commentNode),
    reviewThreads: connection(pull.threads, threadNode),
    closingIssuesReferences: connection(
      state.issues.filter(({ number }) => pull.closes.includes(number) && may(who, "issues", "read")),
      (issue) => issue,
    ),
  });
  type Input = { input: { threadId: string } };
  return {
    viewer: { login: who.login },
    repository: ({ owner, name }: Record<string, string>) => {
      existing(`${owner}/${name}`.toLowerCase() === `${OWNER}/${NAME}` || undefined);
      return {
        pullRequests: ({ orderBy, ...page }: { orderBy?: Record<string, string> }) => {
          demand("pull-requests", "read");
          const byUpdate = orderBy?.field === "UPDATED_AT" && orderBy.direction === "DESC";
          return connection(byUpdate ? lastUpdatedFirst(state) : state.pulls, pullNode)(page);
        },
        pullRequest: ({ number }: { number: number }) => {
          demand("pull-requests", "read");
          return pullNode(existing(state.pulls.find((pull) => pull.number === number)));
        },
      };
    },
    resolveReviewThread: ({ input }: Input) => setResolved(input.threadId, who.login),
    unresolveReviewThread: ({ input }: Input) => setResolved(input.threadId, undefined),
  };
}

function existing<T>(value: T | undefined): T {
  if (value === undefined) throw new TypedError("NOT_FOUND", "Could not resolve to a node.");
  return value;
}

function connection<T>(items: T[], toNode: (item: T) => unknown) {
  return ({ first, after }: { first?: number; after?: string }) => {
    if (!first) throw new TypedError("MISSING_PAGINATION_BOUNDARIES", "You must provide a `first` or `last` value.");
    if (first > 100) throw new TypedError("EXCESSIVE_PAGINATION", "The `first` limit is 100 records.");
    const end = Number(after ?? 0) + first;
    return {
      nodes: items.slice(end - first, end).map(toNode),
      pageInfo: { hasNextPage: end < items.length, endCursor: String(end) },
    };
  };
}

function actor(login: string) {
  return { __typename: isApp(login) ? "Bot" : "User", login: login.replace(/\[bot\]$/, "") };
}

function commentNode({ id, body, author, editor, createdAt, updatedAt }: StoredComment) {
  return {
    id: `C_${id}`,
    databaseId: id,
    url: `#comment-${id}`,
    createdAt,
    updatedAt,
    body,
    author: actor(author),
    editor: editor ? actor(editor) : null,
    lastEditedAt: editor ? updatedAt : null,
  };
}

function threadNode({ comments, resolvedBy }: StoredThread) {
  return {
    id: `T_${comments[0].id}`,
    isResolved: resolvedBy !== undefined,
    resolvedBy: resolvedBy ? { login: resolvedBy } : null,
    comments: connection(comments, commentNode),
  };
}
