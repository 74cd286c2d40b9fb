import { describeSettings } from "./describe.js";

const HEADER = `# yaml-language-server: $schema=https://raw.githubusercontent.com/org/review-loop/v1/docs/settings.schema.json
#
# Reviews read this file from the base branch, so an edit takes effect once it is merged.
# Each line shows the default. Remove its "# " to change it, and check with: review-loop doctor`;

/** A settings file that sets nothing and explains everything. */
export function starterFile(): string {
  const entries = describeSettings("action")
    .filter(({ inFile }) => inFile)
    .map((setting) => `## ${setting.help}\n${`# ${setting.name}: ${asYaml(setting.schema.default)}`.trimEnd()}`);
  return `${[HEADER, ...entries].join("\n\n")}\n`;
}

function asYaml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.join(", ")}]`;
  return typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
}
