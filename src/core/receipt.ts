import * as z from "zod";
import { findingSchema } from "./finding.js";

export const RECEIPT_VERSION = 1;

/** Blob ids by path. */
const blobs = z.record(z.string(), z.string());

const fileRecord = z.object({
  path: z.string(),
  /** Mode and blob, as `100644:<id>`, on each side that has the file. */
  base: z.string().optional(),
  head: z.string().optional(),
  dependsOn: blobs,
  /** The steps that have yet to read it. Absent once all have. */
  owed: z.array(z.string()).optional(),
});
export type FileRecord = z.infer<typeof fileRecord>;

const findingRecord = findingSchema.extend({
  /** The blobs of the files that it cites, when it was last judged. */
  basis: blobs,
  /** Whether any of those files was part of the change. */
  inChange: z.boolean(),
  /** Set while it still waits for a verifier's answer. */
  pending: z.boolean().optional(),
});
export type FindingRecord = z.infer<typeof findingRecord>;

export const receiptSchema = z.object({
  version: z.literal(RECEIPT_VERSION),
  /** A digest of what shapes a review: models, prompts, lanes, guidelines, the target branch. */
  policy: z.string(),
  /** A digest of every changed path, with its modes and blobs. */
  change: z.string(),
  head: z.string(),
  /** True when every file and step had an answer. */
  complete: z.boolean(),
  /** Given up first when the receipt must shrink. */
  files: z.array(fileRecord).optional(),
  findings: z.array(findingRecord),
  overview: z.object({
    intent: z.string(),
    questions: z.array(z.string()),
    missingTests: z.array(z.string()),
    strengths: z.array(z.string()),
  }),
  /** US dollars by run, so that overlapping runs add up instead of overwriting each other. */
  spend: z.record(z.string(), z.number().nonnegative()),
  /** Ids of the `/review-loop review` comments that have had their run. */
  granted: z.array(z.string()).default([]),
  /** Fix rounds pushed so far, and the last head that they produced. */
  pushed: z.object({ rounds: z.int(), head: z.string() }).optional(),
});

/** What earlier runs settled. */
export type Receipt = z.infer<typeof receiptSchema>;
