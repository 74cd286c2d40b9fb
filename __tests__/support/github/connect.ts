import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createGitHub, type GitHubOptions } from "../../../src/adapters/github/github.js";
import { createRepo, type Files, TestRepo, tempFolder } from "../repo.js";
import type { Fault } from "./faults.js";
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

let sampleFiles: Files | undefined;

/** Git builds it once. Later ones are copies, which spares each test eight processes. */
function sampleRepo(): TestRepo {
  if (sampleFiles) return new TestRepo(tempFolder()).write(sampleFiles);
  const repo = createRepo({ "cart.js": numbered(40), "guard.js": "check(user);\nallow();\n" });
  repo.branch("feature").commit({
    "cart.js": numbered(40, (line) => (line === 10 || line === 30 ? `changed ${line}` : `line ${line}`)),
    "new.js": numbered(60, (line) => `new ${line}`),
    "guard.js": null,
  });
  const paths = readdirSync(repo.root, { recursive: true, encoding: "utf8" });
  const files = paths.filter((path) => statSync(join(repo.root, path)).isFile());
  sampleFiles = Object.fromEntries(files.map((path) => [path, readFileSync(join(repo.root, path))]));
  return repo;
}

/** A pull request that changes lines 10 and 30 of `cart.js`, adds the 60 lines of `new.js` and deletes `guard.js`. */
export async function samplePull(options?: GitHubServerOptions) {
  const repo = sampleRepo();
  const server = await startGitHubServer(repo, options);
  const pull = server.openPull("feature");
  return { repo, server, pull, target: { pull: pull.number, head: pull.headCommit } };
}
