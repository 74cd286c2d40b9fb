import type { Connection, ProviderContext, Unavailable } from "./connection.js";

const API = "https://api.anthropic.com";
const MODEL_REMEDY = "Check `model`, `verify-model` and `fix-model` for a mistyped or retired id";

/** Anthropic's own API, or a gateway that speaks it. */
export async function connectDirect(context: ProviderContext): Promise<Connection | Unavailable> {
  const { settings, env, secrets, options } = context;
  const gateway = settings["base-url"] || env.ANTHROPIC_BASE_URL;
  const baseURL = (gateway || API).replace(/\/+$/, "");
  const apiKey = (settings["anthropic-api-key"] || env.ANTHROPIC_API_KEY)?.trim();
  if (!apiKey) return { unavailable: "No API key: set ANTHROPIC_API_KEY, or the `anthropic-api-key` input." };
  secrets.add(apiKey);
  const { Anthropic } = await import("@anthropic-ai/sdk/client");
  return {
    client: new Anthropic({ ...options, baseURL, apiKey }),
    remedies: { credentials: "Check ANTHROPIC_API_KEY, or the `anthropic-api-key` input.", model: `${MODEL_REMEDY}.` },
  };
}
