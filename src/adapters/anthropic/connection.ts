import type { ClientOptions } from "@anthropic-ai/sdk/client";
import type { Messages } from "@anthropic-ai/sdk/resources/messages/messages";
import { UserError } from "../../core/errors.js";
import type { Secrets } from "../../core/secrets.js";
import type { Settings } from "../../core/settings.js";

export interface ProviderContext {
  settings: Settings;
  env: NodeJS.ProcessEnv;
  secrets: Secrets;
  /** What every provider's client is given. */
  options: Pick<ClientOptions, "maxRetries" | "streamIdleTimeout" | "logLevel" | "openTelemetry" | "fetchOptions"> & {
    fetch: typeof fetch;
    timeout: number;
    defaultHeaders: Record<string, string>;
  };
}

export interface Connection {
  client: { baseURL: string; messages: Pick<Messages, "create"> };
  /** What to do when the provider refuses the credentials, or doesn't know the model. */
  remedies: { credentials: string; model: string };
}

export interface Unavailable {
  unavailable: string;
}

/** `base-url`, or else the provider's own variable for it. */
export function gatewayOf({ settings, env }: ProviderContext, variable: string): string | undefined {
  const name = settings["base-url"] ? "base-url" : variable;
  const address = settings["base-url"] || env[variable]?.trim();
  if (!address) return undefined;
  // The value can hold a password, so the messages leave it out.
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new UserError(`${name} must be an address that starts with https:// or http://.`);
  }
  const { username, password } = new URL(address);
  if (username || password) throw new UserError(`${name} can't hold a login. Send it in \`headers\` instead.`);
  return address.replace(/\/+$/, "");
}

/** The values of the headers that are named like credentials. Redacting a team's name would blank innocent code. */
export function credentialsIn(headers: Record<string, string>): string[] {
  return Object.entries(headers)
    .filter(([name]) => /auth|key|token|secret|password|credential|cookie|jwt/i.test(name))
    .map(([, value]) => value.replace(/^(bearer|basic|token) +/i, ""));
}
