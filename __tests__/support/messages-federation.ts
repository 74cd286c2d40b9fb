import { createServer, type IncomingHttpHeaders } from "node:http";
import { listen, sendJson, textOf } from "./loopback.js";
import type { MessagesServer } from "./messages-server.js";
import { forward } from "./proxy.js";

const REQUEST_TOKEN = "loopback-request-token-1e9b";

export interface FederationOptions {
  /** Seconds for which an access token lasts. */
  expiresIn?: number;
  /** What the exchange does in place of granting a token. */
  exchange?: number | "stall";
}

/** GitHub's OIDC issuer and Anthropic's token exchange, in front of a Messages server. An identity works once. */
export async function startFederation(messages: MessagesServer, options: FederationOptions = {}) {
  const identities: string[] = [];
  const unused = new Set<string>();
  const exchanges: { headers: IncomingHttpHeaders; body: Record<string, string> }[] = [];
  const { url, close } = await listen(
    createServer(async (incoming, response) => {
      const { pathname, searchParams } = new URL(incoming.url ?? "", messages.url);
      if (pathname === "/identity") {
        if (incoming.headers.authorization !== `Bearer ${REQUEST_TOKEN}`) return sendJson(response, 403, {});
        const value = `loopback-identity-${identities.length}-for-${searchParams.get("audience")}`;
        identities.push(value);
        if (searchParams.get("audience") === "https://api.anthropic.com") unused.add(value);
        return sendJson(response, 200, { value });
      }
      if (pathname !== "/v1/oauth/token") return forward(incoming, response, new URL(messages.url + pathname));
      const body = JSON.parse(await textOf(incoming));
      exchanges.push({ headers: incoming.headers, body });
      if (options.exchange === "stall") return;
      const matches = unused.delete(body.assertion) && body.federation_rule_id === "fdrl_loopback";
      const status = options.exchange ?? (matches ? 200 : 401);
      const grant = { access_token: messages.key, token_type: "Bearer", expires_in: options.expiresIn ?? 3600 };
      sendJson(response, status, status === 200 ? grant : { error: "invalid_grant" });
    }),
  );
  return {
    ...{ url, close, identities, exchanges },
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_FEDERATION_RULE_ID: "fdrl_loopback",
      ANTHROPIC_ORGANIZATION_ID: "org-loopback",
      ANTHROPIC_SERVICE_ACCOUNT_ID: "svac_loopback",
      ACTIONS_ID_TOKEN_REQUEST_URL: `${url}/identity?api-version=2.0`,
      ACTIONS_ID_TOKEN_REQUEST_TOKEN: REQUEST_TOKEN,
    },
  };
}
