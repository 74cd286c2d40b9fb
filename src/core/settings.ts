import * as z from "zod";
import { PRIORITIES } from "./finding.js";

const priority = z.enum(PRIORITIES);
const list = z.array(z.string());
const rate = z.number().nonnegative();

export const settingsSchema = z.strictObject({
  model: z.string().default("claude-opus-5-5"),
  "verify-model": z.string().optional(),
  "fix-model": z.string().optional(),
  effort: z.enum(["low", "medium", "high", "xhigh", "max"]).optional(),
  "fail-on": z.enum([...PRIORITIES, "never"]).default("P0"),
  "merge-policy": z.enum(["findings", "coverage-only"]).default("findings"),
  "coverage-checks": list.default([]),
  "coverage-wait": z.number().default(10),
  "on-incomplete": z.enum(["fail", "pass"]).default("fail"),
  lanes: list.default(["auto"]),
  "max-lanes": z.int().default(8),
  ignore: list.default([]),
  guidance: z.string().optional(),
  "max-lines": z.int().optional(),
  "comment-on": priority.default("P2"),
  "max-comments": z.int().default(20),
  post: z.boolean().default(false),
  "upload-sarif": z.boolean().default(false),
  "submit-decision": z.boolean().default(false),
  "receipt-author": z.string().optional(),
  drafts: z.enum(["review", "skip"]).default("review"),
  "max-cost": z.number().default(10),
  "max-cost-per-pr": z.number().default(30),
  prices: z
    .record(
      z.string(),
      z.strictObject({ input: rate, output: rate, "cache-write": rate.optional(), "cache-read": rate.optional() }),
    )
    .default({}),
  timeout: z.number().default(20),
  fix: z.enum(["off", "patch", "push"]).default("off"),
  "test-command": z.string().optional(),
  "lint-command": z.string().optional(),
  "command-timeout": z.number().default(10),
  "fix-priorities": z.array(priority).default(["P1", "P2", "P3"]),
  "fix-ignore": list.default([]),
  "max-rounds": z.int().default(3),

  "anthropic-api-key": z.string().optional(),
  "base-url": z.string().optional(),
  headers: z.record(z.string(), z.string()).default({}),
  provider: z.enum(["anthropic", "bedrock", "vertex"]).default("anthropic"),
  "github-token": z.string().optional(),
  base: z.string().optional(),
  head: z.string().optional(),
  "output-dir": z.string().optional(),
  name: z.string().optional(),
  config: z.string().optional(),
});

export type Settings = z.infer<typeof settingsSchema>;
