import type { Finding } from "../core/finding.js";
import { createSanitiser } from "../core/sanitise.js";
import type { Secrets } from "../core/secrets.js";
import type { CommandRun } from "../core/workspace.js";
import { excerpt } from "./output.js";

const MAX_OUTPUT_CHARS = 12_000;

/** `fixes.md`: what happened in each round, with the edits and the output of every command. */
export interface Log {
  round(number: number): void;
  finding(finding: Finding): void;
  say(text: string): void;
  diff(label: string, patch: string): void;
  command(label: string, run: CommandRun): void;
  end(text: string): string;
}

export function createLog(secrets: Secrets): Log {
  const clean = createSanitiser(secrets);
  // Rendered last, because a secret can be recognised only after some output has shown it.
  const blocks: (() => string)[] = [() => "# Fix log"];
  const fenced = (label: string, text: string, language: string): void => {
    blocks.push(() => `**${clean.line(label)}**\n\n${clean.fence(text, language)}`);
  };
  return {
    round: (number) => blocks.push(() => `## Round ${number}`),
    finding: ({ priority, title, path, line, id }) =>
      blocks.push(
        () => `### ${priority}: ${clean.line(title)}\n\n${clean.code(`${path}:${line}`)} · ${clean.code(id)}`,
      ),
    say: (text) => blocks.push(() => clean.prose(text)),
    diff: (label, patch) => fenced(label, patch, "diff"),
    command: (label, { end, output, milliseconds }) =>
      fenced(`Ran ${label}: ${end} (${(milliseconds / 1000).toFixed(1)} s)`, excerpt(output, MAX_OUTPUT_CHARS), "text"),
    end: (text) => `${[...blocks.map((block) => block()), "## Exit", clean.prose(text)].join("\n\n")}\n`,
  };
}
