import type { Model } from "../../core/model.js";
import type { Secrets } from "../../core/secrets.js";
import type { Settings } from "../../core/settings.js";
import { createFetch } from "../network.js";
import type { ProviderContext, Unavailable } from "./connection.js";
import { connectDirect } from "./direct.js";

/** How long to wait for a response to begin, and then for each next byte of it. */
const PATIENCE = { responseMs: 90_000, idleMs: 180_000 };

/** Sends nothing yet. Without a credential, it says what is missing and loads no SDK. */
export async function createModel(
  settings: Settings,
  env: NodeJS.ProcessEnv,
  secrets: Secrets,
  patience: typeof PATIENCE = PATIENCE,
): Promise<Model | Unavailable> {
  const options: ProviderContext["options"] = {
    fetch: createFetch(env),
    defaultHeaders: settings.headers,
    // Every attempt must pass through the budget.
    maxRetries: 0,
    timeout: patience.responseMs,
    streamIdleTimeout: patience.idleMs,
    // The SDK's logs and traces would carry prompts past the sanitiser.
    logLevel: "off",
    openTelemetry: false,
  };
  const connection = await connectDirect({ settings, env, secrets, options });
  if ("unavailable" in connection) return connection;
  const { modelOver } = await import("./send.js");
  return modelOver(connection, secrets);
}
