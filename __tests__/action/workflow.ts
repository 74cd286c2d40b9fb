import { readFileSync } from "node:fs";
import { parse } from "yaml";
import type { Permissions } from "../support/github/state.js";

const manual = readFileSync(new URL("../../docs/required-check.md", import.meta.url), "utf8");

/** The documented workflow. The tests' token has its permissions, and their events must be ones that start it. */
export const workflow: {
  on: Record<string, { types?: string[] } | null>;
  permissions: Permissions;
} = parse(/```yaml\r?\n([\s\S]*?)```/.exec(manual)?.[1] ?? "");

export interface Event {
  name: string;
  payload: Record<string, unknown>;
  /** Set for one that the documented workflow leaves out on purpose. */
  undocumented?: boolean;
}

export function starts({ name, payload }: Event): boolean {
  return name in workflow.on && (workflow.on[name]?.types?.includes(String(payload.action)) ?? true);
}
