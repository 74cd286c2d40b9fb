import { createGitHub, type GitHubOptions } from "../../../src/adapters/github/github.js";
import type { Fault } from "./faults.js";
import { featureRepo } from "./files.js";
import { type GitHubServer, type GitHubServerOptions, startGitHubServer } from "./server.js";
import type { Identity } from "./state.js";

/** The real adapter on this server, without its pauses. */
export function connect(server: GitHubServer, options: Partial<Identity & GitHubOptions> = {}) {
  return createGitHub({
    token: server.token(options),
    repository: server.env.GITHUB_REPOSITORY,
    ...options,
    env: { ...server.env, ...options.env },
    timing: { backoff: 1, settling: 0, spacing: 0, ...options.timing },
  });
}

/** Fails the next requests to the route, one fault each. */
export function failNext(server: GitHubServer, route: string, ...faults: (Fault | undefined)[]): void {
  server.fault = (request) => (request.route === route ? faults.shift() : undefined);
}

function numbered(count: number, text: (line: number) => string = (line) => `line ${line}`): string {
  return Array.from({ length: count }, (_, index) => `${text(index + 1)}\n`).join("");
}

const BASE = { "cart.js": numbered(40), "guard.js": "check(user);\nallow();\n" };
const HEAD = {
  "cart.js": numbered(40, (line) => (line === 10 || line === 30 ? `changed ${line}` : `line ${line}`)),
  "new.js": numbered(60, (line) => `new ${line}`),
  "guard.js": null,
};

/** A pull request that changes lines 10 and 30 of `cart.js`, adds the 60 lines of `new.js` and deletes `guard.js`. */
export async function samplePull(options?: GitHubServerOptions) {
  const repo = featureRepo(BASE, HEAD);
  const server = await startGitHubServer(repo, options);
  const pull = server.openPull("feature");
  return { repo, server, pull, target: { pull: pull.number, head: pull.headCommit } };
}
