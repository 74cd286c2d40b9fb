import type { ServerResponse } from "node:http";
import type { Reply } from "./rest.js";

export const FAULTS = [
  "429",
  "503",
  "reset",
  "stall",
  /** The answer begins and never ends. */
  "stall-body",
  /** The request is carried out, and then fails. */
  "done-502",
  "done-reset",
  /** For REST, where there is no such thing, a 200 with a proxy's page in it. */
  "graphql-error",
] as const;

/** A reply is sent as it is, in place of carrying out the request. */
export type Fault = (typeof FAULTS)[number] | Reply;

const OWN_HEADERS = { "content-type": "application/json", "x-github-request-id": "0400:1" };

export function send(response: ServerResponse, { status = 200, headers, body }: Reply): void {
  if (Buffer.isBuffer(body)) response.writeHead(status, headers).end(body);
  else response.writeHead(status, { ...OWN_HEADERS, ...headers }).end(JSON.stringify(body));
}

export async function inject(
  fault: Fault,
  response: ServerResponse,
  { graphql, carryOut }: { graphql: boolean; carryOut: () => Promise<unknown> },
): Promise<void> {
  if (fault === "done-502" || fault === "done-reset") await carryOut();
  switch (fault) {
    case "429":
      return send(response, {
        status: 429,
        headers: { "retry-after": "0" },
        body: { message: "You have exceeded a secondary rate limit." },
      });
    case "503":
    case "done-502":
      return send(response, { status: fault === "503" ? 503 : 502, body: { message: "Server Error" } });
    case "reset":
    case "done-reset":
      return void response.destroy();
    case "stall":
      return;
    case "stall-body":
      return void response.writeHead(200, { "content-type": "application/json" }).write("[");
    case "graphql-error":
      return send(
        response,
        graphql
          ? { body: { data: null, errors: [{ message: "Something went wrong while executing your query." }] } }
          : { headers: { "content-type": "text/html" }, body: Buffer.from("<h1>Sign in to the proxy</h1>") },
      );
    default:
      return send(response, fault);
  }
}
