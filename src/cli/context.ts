import { type RunContext, startRun } from "../run/context.js";
import type { GivenSettings } from "../settings/given.js";
import type { Terminal } from "./terminal.js";

/** What every command that does real work shares. */
export interface CliContext extends RunContext {
  terminal: Terminal;
}

/** What a command has before it has read its flags. */
export type Surroundings = Omit<CliContext, "given">;

export function startCommand(given: GivenSettings, surroundings: Surroundings): CliContext {
  const context = { ...surroundings, given };
  startRun(context);
  return context;
}
