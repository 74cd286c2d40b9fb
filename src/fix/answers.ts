import * as z from "zod";
import { verdictSchema } from "../core/answers.js";

const sentences = z.array(z.string()).default([]);

const dossierSchema = z.object({
  proposal: z.string(),
  userSees: z.string().optional(),
  pros: sentences,
  cons: sentences,
  recommendation: z.string(),
});

const strategySchema = z.enum(["test-first", "structural", "test-only"]);
export type Strategy = z.infer<typeof strategySchema>;

export const planSchema = z.object({
  // Before `action`, so that the model has given its grounds by the time it decides.
  reason: z.string().default(""),
  action: z.enum(["apply", "flag"]),
  strategy: strategySchema.default("test-first"),
  steps: sentences,
  subject: z.string().optional(),
  dossier: dossierSchema.optional(),
});
export type Plan = z.infer<typeof planSchema>;

const editSchema = z.object({ path: z.string().min(1), find: z.string(), replace: z.string() });
export type Edit = z.infer<typeof editSchema>;

export const editsSchema = z.object({ edits: z.array(editSchema), note: z.string().optional() });
export type Edits = z.infer<typeof editsSchema>;

export const confirmationSchema = verdictSchema.pick({ reason: true, status: true });
export type Confirmation = z.infer<typeof confirmationSchema>;
