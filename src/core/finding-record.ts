import * as z from "zod";
import { evidenceSchema, findingSchema } from "./finding.js";

/** Blob ids by path, empty where the head has no such file. */
export const blobs = z.record(z.string(), z.string());

const history = z.object({
  /** The head on which it was last judged on its merits. */
  head: z.string().optional(),
  /** The files that it cited when it was last judged on its merits. */
  basis: blobs,
  /** A digest of the code in each, by the start of its blob id, for when a force-push has taken the blob away. */
  code: z.record(z.string(), z.string()).optional(),
  /** Those of them that were part of the change. */
  inChange: z.array(z.string()),
  /** The base's path of each cited file that the change renames, by which the file is known after another rename. */
  origins: z.record(z.string(), z.string()).optional(),
  /** The other files that have changed since. Absent once there are too many to list. */
  touched: z.array(z.string()).optional(),
  /** A digest of the files that it cites, as the last run saw them. */
  seen: z.string(),
  /** A digest of the team's own rules over its file, as the last run saw them. Absent if there were none. */
  rules: z.string().optional(),
  /** A digest of the code around its quotes, as the last run saw it. */
  around: z.string().optional(),
  /** The code that a verifier cited when it called the finding fixed. */
  remedy: z.array(evidenceSchema).optional(),
});
export type FindingHistory = z.infer<typeof history>;

const { status, priority } = findingSchema.shape;

/** A finding as a receipt keeps it. */
export const findingRecord = findingSchema.extend({
  history,
  /** What a dismissed finding goes back to if the dismissal is withdrawn. On a fixed one, that it was never proved. */
  was: status.optional(),
  /** How many verifiers have left it in doubt on this code. */
  doubted: z.int().optional(),
  /** A digest of the locked versions of each dependency that it quotes, when it was judged. */
  dependencyStamps: z.record(z.string(), z.string()).optional(),
  /** Set when redaction made its code impossible to find. */
  unplaced: z.boolean().optional(),
  /** Digests of the dismissals in force, and of those that no longer count because the code has changed. */
  dismissals: z.array(z.string()).optional(),
  lapsed: z.array(z.string()).optional(),
  /** Set while a verifier has yet to say whether its dismissal holds for the changed code around it. */
  revisit: z.boolean().optional(),
  /** Set once it has been verified, and `outcomes` no longer show that. */
  stood: z.boolean().optional(),
  /** How it stood at each of the last contents of the change, oldest first. */
  outcomes: z.array(z.tuple([z.string(), z.enum([...status.options, "pending"]), priority.optional()])).optional(),
});
export type FindingRecord = z.infer<typeof findingRecord>;
