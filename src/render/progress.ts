import type { ProgressEvent } from "../core/engine.js";
import type { Secrets } from "../core/secrets.js";
import { createScreen } from "./screen.js";

const MARKS = { done: "✓", failed: "✗" } as const;

/** One line with no line break, fit for a terminal or a log. Undefined for a skipped step, which the report explains. */
export function progressLine(
  event: ProgressEvent,
  secrets: Secrets,
  { colour }: { colour: boolean },
): string | undefined {
  const screen = createScreen(secrets, { colour, width: Number.POSITIVE_INFINITY });
  if (event.kind === "message") return screen.text(event.text).join(" ");
  if (event.kind === "started") return screen.text(`… ${nameOf(event)}`, { style: "dim" }).join(" ");
  const { status, reason } = event.step;
  if (status === "skipped") return undefined;
  const text = `${MARKS[status]} ${nameOf(event.step)}${status === "failed" ? ` failed${reason ? `: ${reason}` : ""}` : ""}`;
  return screen.text(text, { style: status === "failed" ? "red" : undefined }).join(" ");
}

function nameOf({ name, part }: { name: string; part?: number }): string {
  return part === undefined ? name : `${name} (part ${part})`;
}
