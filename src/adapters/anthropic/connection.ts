import type { ClientOptions } from "@anthropic-ai/sdk/client";
import type { Messages } from "@anthropic-ai/sdk/resources/messages/messages";
import type { Secrets } from "../../core/secrets.js";
import type { Settings } from "../../core/settings.js";

export interface ProviderContext {
  settings: Settings;
  env: NodeJS.ProcessEnv;
  secrets: Secrets;
  /** What every provider's client is given. */
  options: Pick<ClientOptions, "maxRetries" | "timeout" | "streamIdleTimeout" | "logLevel" | "openTelemetry"> & {
    fetch: typeof fetch;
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
