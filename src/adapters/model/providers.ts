import type { Model } from "../../core/model.js";
import type { Outcome } from "../../core/outcome.js";
import { credentialsIn, modelCredentialsIn, type Secrets } from "../../core/secrets.js";
import type { Settings } from "../../core/settings.js";
import { createFetch, timeLimitIn } from "../network.js";
import { MissingSetup, type ProviderConnection, type ProviderContext } from "./connection.js";
import { modelOver } from "./send.js";
import { endingLastEvent } from "./stream.js";

/** How long to wait for a response to begin, and then for each next byte of it. */
const PATIENCE = { responseMs: 90_000, idleMs: 180_000 };

/** The SDKs are large, so each is loaded only when chosen. */
const PROVIDERS: Record<Settings["provider"], (context: ProviderContext) => Promise<ProviderConnection>> = {
  anthropic: async (context) => (await import("../anthropic/direct.js")).connectDirect(context),
  bedrock: async (context) => (await import("../anthropic/bedrock.js")).connectBedrock(context),
  vertex: async (context) => (await import("../anthropic/vertex.js")).connectVertex(context),
  foundry: async (context) => (await import("../anthropic/foundry.js")).connectFoundry(context),
  openai: async (context) => (await import("../openai/connect.js")).connectOpenAi(context),
};

/** Sends nothing yet. Without a key, a region or the like, it says what is missing. */
export async function createModel(
  settings: Settings,
  env: NodeJS.ProcessEnv,
  secrets: Secrets,
  patience: typeof PATIENCE = patienceIn(env),
): Promise<Outcome<Model>> {
  for (const credential of [...credentialsIn(settings.headers), ...modelCredentialsIn(env)]) secrets.add(credential);
  const options: ProviderContext["options"] = {
    fetch: endingLastEvent(createFetch(env)),
    defaultHeaders: {
      ...ambientHeaders(settings.provider === "openai" ? env.OPENAI_CUSTOM_HEADERS : env.ANTHROPIC_CUSTOM_HEADERS),
      ...settings.headers,
    },
    // A redirect would carry the code and the gateway's headers to a host that nobody chose.
    fetchOptions: { redirect: "manual" },
    // Every attempt must pass through the budget.
    maxRetries: 0,
    timeout: patience.responseMs,
    streamIdleTimeout: patience.idleMs,
    // The SDK's logs and traces would carry prompts past the sanitiser.
    logLevel: "off",
    openTelemetry: false,
  };
  try {
    const connection = await PROVIDERS[settings.provider]({ settings, env, secrets, options });
    return { ok: true, value: modelOver(connection, secrets, patience.idleMs) };
  } catch (error) {
    if (error instanceof MissingSetup) return { ok: false, cause: "setup", reason: error.message };
    throw error;
  }
}

/** Unsets what an SDK would add from its variable by itself, unredacted. `headers` reads that variable instead. */
function ambientHeaders(lines = ""): Record<string, undefined> {
  const names = lines.match(/^[^:\n]+(?=:)/gm) ?? [];
  return Object.fromEntries(names.map((name) => [name.trim(), undefined]));
}

function patienceIn(env: NodeJS.ProcessEnv): typeof PATIENCE {
  const ms = timeLimitIn(env, "REVIEW_LOOP_MODEL_TIMEOUT");
  return ms ? { responseMs: ms, idleMs: ms } : PATIENCE;
}
