import { spawn } from "node:child_process";
import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { gitEnv } from "../repo.js";
import { followBranches } from "./repository.js";
import type { Reply } from "./rest.js";
import { type Identity, isApp, may, type State } from "./state.js";

/** Answers a fetch or a push through `git http-backend`. `path` is what follows the repository's address. */
export async function serveGit(
  state: State,
  request: IncomingMessage,
  { path, url, body, who }: { path: string; url: URL; body: Buffer; who?: Identity },
): Promise<Reply> {
  const credentials = request.headersDistinct.authorization ?? [];
  if (credentials.length > 1) return text(400, 'Duplicate header: "Authorization"');
  const pushing = url.href.endsWith("git-receive-pack");
  if (!who && (credentials.length > 0 || pushing || !state.settings.public)) {
    return text(401, "Invalid username or token.", { "www-authenticate": 'Basic realm="GitHub"' });
  }
  if (who && !may(who, "contents", pushing ? "write" : "read") && (pushing || !state.settings.public)) {
    return text(403, "Write access to repository not granted.");
  }

  const backend = spawn("git", ["http-backend"], {
    stdio: ["pipe", "pipe", "ignore"],
    env: {
      ...gitEnv,
      GIT_PROJECT_ROOT: state.bare.root,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: String(request.headers["git-protocol"] ?? ""),
      PATH_INFO: path,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
      CONTENT_LENGTH: String(body.length),
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      APP_TOKEN: who && isApp(who.login) ? "1" : "",
    },
  });
  // The backend may answer without reading the request.
  backend.stdin.on("error", () => undefined).end(body);
  const output = await buffer(backend.stdout);
  if (pushing && request.method === "POST") followBranches(state);

  const end = output.indexOf("\r\n\r\n");
  const lines = output.subarray(0, end).toString().split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
  return { status: Number.parseInt(Status, 10), headers, body: output.subarray(end + 4) };
}

function text(status: number, message: string, headers = {}): Reply {
  return { status, body: Buffer.from(message), headers: { "content-type": "text/plain", ...headers } };
}
