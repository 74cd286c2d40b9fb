/*
 * A stateful GitHub on loopback, backed by a real bare repository, that refuses what the real one refuses.
 *
 *   const repo = createRepo({ "a.js": "old\n" });
 *   repo.branch("feature").commit({ "a.js": "new\n" });
 *   const github = await startGitHubServer(repo);      // closed when the test ends
 *   const pull = github.openPull("feature");           // live: pull.headCommit, .comments, .threads, .reviews
 *   const workspace = github.checkout(pull);           // depth 1, no credentials, origin on this server
 *   const env = { ...github.env, GITHUB_TOKEN: github.token({ permissions: READ_ONLY }) };
 *   const event = { pull_request: github.pullJson(pull) };
 *   repo.commit({ "a.js": "newer\n" });
 *   github.push();
 *   github.comment(pull, "maintainer", "/review-loop review");
 *   github.fault = ({ route }) => (route === "POST /pulls/:pull/reviews" ? "done-502" : undefined);
 *
 * actors.ts has all that people and CI can do, and state.ts what `github.state` holds: settings, roles, analyses and
 * re-runs. The server shares the test's thread, so whatever talks to it, git included, must be started asynchronously.
 */
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { onTestFinished } from "vitest";
import { listen } from "../loopback.js";
import type { TestRepo } from "../repo.js";
import { createActors } from "./actors.js";
import { checkRoutes } from "./checks.js";
import { commentRoutes } from "./comments.js";
import { type Fault, inject, send } from "./faults.js";
import { serveGraphql } from "./graphql.js";
import { otherRoutes } from "./other-repositories.js";
import { pullRoutes, teamRoutes } from "./pulls.js";
import { createBare } from "./repository.js";
import { type Call, found, matchRoute, Refusal, type Reply, userJson } from "./rest.js";
import { reviewRoutes } from "./reviews.js";
import { scanningRoutes } from "./scanning.js";
import { serveGit } from "./smart-http.js";
import { createState, type Identity, isApp, may, NAME, OWNER, type State } from "./state.js";

const ROUTES = [...pullRoutes, ...commentRoutes, ...reviewRoutes, ...checkRoutes, ...scanningRoutes];
const GIT_PATH = new RegExp(`^/${OWNER}/${NAME}(?:\\.git)?(/info/refs|/git-(?:upload|receive)-pack)$`);

export interface Logged {
  /** A route such as `GET /pulls/:pull`, or `graphql`, or `git`. */
  route: string;
  path: string;
  /** The request's text. Empty for git. */
  body: string;
  login?: string;
  write: boolean;
  /** What carrying it out gave. Absent while under way, and where a fault prevented it. */
  status?: number;
}

export interface GitHubServerOptions {
  /** Puts the API under `/api/v3` and `/api/graphql`, as Enterprise Server does. */
  enterprise?: boolean;
}

export type GitHubServer = Awaited<ReturnType<typeof startGitHubServer>>;

export async function startGitHubServer(repo: TestRepo, { enterprise }: GitHubServerOptions = {}) {
  const server = createServer();
  const { url, close } = await listen(server);
  const [restPath, graphqlPath] = enterprise ? ["/api/v3", "/api/graphql"] : ["", "/graphql"];
  const state = createState(createBare(repo), `${url}/${OWNER}/${NAME}`);

  const github = {
    ...createActors(state, repo),
    url,
    state,
    /** The runner's variables, without a token. */
    env: {
      GITHUB_SERVER_URL: url,
      GITHUB_API_URL: url + restPath,
      GITHUB_GRAPHQL_URL: url + graphqlPath,
      GITHUB_REPOSITORY: `${OWNER}/${NAME}`,
    },
    requests: [] as Logged[],
    /** Asked before each request. It may wait or change the state, to put overlapping runs in an order. */
    fault: undefined as ((request: Logged) => Fault | undefined | Promise<Fault | undefined>) | undefined,
    close,
  };

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const address = new URL(url + request.url);
    const { pathname: path } = address;
    const { method = "GET" } = request;
    const raw = Buffer.concat(await request.toArray());
    const who = identify(state, request.headers.authorization);
    const gitPath = GIT_PATH.exec(path)?.[1];
    const graphql = method === "POST" && path === graphqlPath;
    const prefix = `${restPath}/repos/${OWNER}/${NAME}`;
    const match = path.startsWith(prefix)
      ? matchRoute(ROUTES, method, path.slice(prefix.length))
      : matchRoute([...teamRoutes, ...otherRoutes], method, path.slice(restPath.length));
    const body = gitPath ? "" : raw.toString();
    const logged: Logged = {
      route: gitPath ? "git" : graphql ? "graphql" : (match?.route ?? `${method} ${path.replace(restPath, "")}`),
      path: path + address.search,
      body,
      login: who?.login,
      write: gitPath ? gitPath === "/git-receive-pack" : graphql ? /"\s*mutation\b/.test(body) : method !== "GET",
    };
    github.requests.push(logged);

    async function dispatch(): Promise<Reply> {
      if (gitPath) return serveGit(state, request, { path: gitPath, url: address, body: raw, who });
      // A public repository can be read with no token, though not with a wrong one.
      if (match?.route.startsWith("GET /repos/") && (who || !request.headers.authorization)) {
        return match.handle({ state, who, url: address, params: match.params, body, accept: "" });
      }
      if (!who) throw new Refusal(401, "Bad credentials");
      const { accept = "" } = request.headers;
      const call = { state, who, url: address, params: match?.params ?? {}, body: body && JSON.parse(body), accept };
      if (graphql) return serveGraphql(call);
      if (method === "GET" && path === `${restPath}/user`) return user(call);
      const { scope, handle } = found(match);
      const level = logged.write ? "write" : "read";
      if (scope !== "metadata" && !may(who, scope, level)) throw denial(who, `${scope.replace("-", "_")}=${level}`);
      return handle(call);
    }
    async function carryOut(): Promise<Reply> {
      const reply = await dispatch().catch((error) => (error instanceof Refusal ? error.reply : Promise.reject(error)));
      logged.status = reply.status ?? 200;
      return reply;
    }

    const fault = await github.fault?.(logged);
    if (fault) await inject(fault, response, { graphql, carryOut });
    else send(response, await carryOut());
  }

  server.on("request", (request, response) =>
    handle(request, response).catch((error) => {
      response.destroy();
      // A client may hang up. Anything else is a defect here, which must fail the tests and not pass for an outage.
      if (request.complete) throw error;
    }),
  );
  try {
    onTestFinished(github.close);
  } catch {
    // Outside a test, closing is the caller's job.
  }
  return github;
}

function identify(state: State, authorization = ""): Identity | undefined {
  const [scheme, value = ""] = authorization.split(" ");
  return state.tokens.get(/^basic$/i.test(scheme) ? Buffer.from(value, "base64").toString().split(":")[1] : value);
}

function denial(who: Identity, needs: string): Refusal {
  const holder = isApp(who.login) ? "integration" : "personal access token";
  return new Refusal(403, `Resource not accessible by ${holder}`, undefined, {
    "x-accepted-github-permissions": needs,
  });
}

function user({ who }: Call): Reply {
  if (isApp(who.login)) throw denial(who, "");
  return { body: userJson(who.login) };
}
