import { createHash } from "node:crypto";

/** Letters and digits that look random and are the same on every run. */
export function randomText(length: number, seed = "seed"): string {
  const bytes = createHash("shake256", { outputLength: length * 2 })
    .update(seed)
    .digest("base64");
  return bytes.replace(/[^A-Za-z0-9]/g, "").slice(0, length);
}

export const githubToken = (seed?: string): string => ["ghp", randomText(36, seed)].join("_");

export function privateKey(kind = "RSA ", seed = "key"): string[] {
  const armour = (word: string) => `-----${word} ${kind}PRIVATE KEY-----`;
  return [
    armour("BEGIN"),
    ...[1, 2, 3].map((line) => randomText(64, seed + line)),
    `${randomText(14, seed)}==`,
    armour("END"),
  ];
}

export const databaseUrl = (password: string, host: string): string =>
  `${["postgres://app", password].join(":")}@${host}/shop`;
