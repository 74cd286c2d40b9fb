import type { ModelPrice } from "@pydantic/genai-prices";
import type { Pricing, Rates } from "../core/pricing.js";
import type { Settings } from "../core/settings.js";

const PROVIDER_IDS = { anthropic: "anthropic", bedrock: "aws", vertex: "google" } as const;

/** Cache rates as multiples of the input rate, for a price that names none. */
const CACHE_WRITE = 1.25;
const CACHE_READ = 0.1;

/** Uses only the data inside the package: nothing is fetched. */
export async function loadPricing(settings: Pick<Settings, "provider" | "prices">): Promise<Pricing> {
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const providerId = PROVIDER_IDS[settings.provider];
  const lookUp = (model: string): ModelPrice | undefined => calcPrice({}, model, { providerId })?.model_price;
  const everyClaude = (): ModelPrice[] =>
    [...new Set([providerId, "anthropic"])]
      .flatMap((id) => findProvider({ providerId: id })?.models ?? [])
      .filter((model) => model.id.includes("claude"))
      .flatMap(({ prices }) => (Array.isArray(prices) ? prices.map((dated) => dated.prices) : [prices]));

  const found = new Map<string, { prices: ModelPrice[]; known: boolean }>();
  for (const [model, price] of Object.entries(settings.prices)) {
    const own = {
      input_mtok: price.input,
      output_mtok: price.output,
      cache_write_mtok: price["cache-write"],
      cache_read_mtok: price["cache-read"],
    };
    found.set(model, { prices: [own], known: true });
  }

  return (model, inputTokens) => {
    let entry = found.get(model);
    if (!entry) {
      const price = lookUp(model);
      entry = price?.output_mtok ? { prices: [price], known: true } : { prices: everyClaude(), known: false };
      found.set(model, entry);
    }
    return { rates: entry.prices.map((price) => ratesOf(price, inputTokens)).reduce(dearer), known: entry.known };
  };
}

function ratesOf(price: ModelPrice, inputTokens: number): Rates {
  // Past a tier's start, the whole request is billed at that tier.
  const rate = (value: ModelPrice[string]): number | undefined =>
    typeof value === "object" ? (value.tiers.findLast((tier) => inputTokens > tier.start)?.price ?? value.base) : value;
  const input = rate(price.input_mtok) ?? 0;
  return {
    input,
    cacheWrite: rate(price.cache_write_mtok) ?? input * CACHE_WRITE,
    cacheRead: rate(price.cache_read_mtok) ?? input * CACHE_READ,
    output: rate(price.output_mtok) ?? 0,
  };
}

function dearer(a: Rates, b: Rates): Rates {
  return {
    input: Math.max(a.input, b.input),
    cacheWrite: Math.max(a.cacheWrite, b.cacheWrite),
    cacheRead: Math.max(a.cacheRead, b.cacheRead),
    output: Math.max(a.output, b.output),
  };
}
