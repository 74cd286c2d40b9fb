import type { IncomingMessage } from "node:http";
import type { MessagesServer } from "./messages-server.js";

/** Passes a request that another provider's front has let in to the Messages server, whose rules and script apply. */
export function relay(messages: MessagesServer, { headers }: IncomingMessage, body: object): Promise<Response> {
  const own = Object.entries(headers).filter(([name]) => name.startsWith("x-review-loop-"));
  const { anthropic_version: version, ...rest } = body as { anthropic_version?: string };
  return fetch(`${messages.url}/v1/messages`, {
    method: "POST",
    headers: {
      ...Object.fromEntries(own),
      authorization: `Bearer ${messages.key}`,
      "anthropic-version": version ?? String(headers["anthropic-version"] ?? ""),
    },
    body: JSON.stringify(rest),
  });
}
