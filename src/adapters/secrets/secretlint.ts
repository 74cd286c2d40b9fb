import type { SecretLintRuleContext, SecretLintRuleReportDescriptor, SecretLintSourceCode } from "@secretlint/types";
import { readsAsName } from "../../lib/readable.js";
import { type Detection, token } from "./detection.js";
import { strongPasswordsIn, urlPassword, urlsWithPasswords } from "./passwords.js";

/** The first obeys comments that turn scanning off. This file's neighbours do the work of the others. */
const LEFT_OUT = new Set(["filter-comments", "aws", "gcp", "privatekey"]);

/** The slowest scanners. */
const FOR_URLS = new Set(["basicauth", "database-connection-string"]);

const KINDS: Record<string, string> = {
  "1password": "1Password token",
  anthropic: "Anthropic API key",
  basicauth: "password in a URL",
  "database-connection-string": "database password",
  github: "GitHub token",
  gitlab: "GitLab token",
  "hashicorp-vault": "Vault token",
  huggingface: "Hugging Face token",
  npm: "npm token",
  openai: "OpenAI API key",
  sendgrid: "SendGrid API key",
};

let preset: Promise<typeof import("@secretlint/secretlint-rule-preset-recommend")> | undefined;

/**
 * Runs the recommended scanners directly. `@secretlint/core` would obey a `secretlint-disable` comment in the change,
 * and its profiler keeps an entry for every rule and file, which makes a run quadratic in the number of files.
 */
export async function runSecretlint(content: string, filePath: string): Promise<Detection[]> {
  preset ??= import("@secretlint/secretlint-rule-preset-recommend");
  const { rules } = await preset;
  // The scanners in use read nothing else of a source.
  const source = { content, filePath } as SecretLintSourceCode;
  const detections: Detection[] = [];
  const urls = urlsWithPasswords(content);
  for (const rule of rules) {
    const name = rule.meta.id.replace("@secretlint/secretlint-rule-", "");
    if (LEFT_OUT.has(name) || (FOR_URLS.has(name) && urls.length === 0)) continue;
    const context: SecretLintRuleContext = {
      sharedOptions: {},
      createTranslator: () => (id, data) => ({ message: "", messageId: String(id), data }),
      ignore: () => {},
      report(report: SecretLintRuleReportDescriptor): void {
        const detection = detectionOf(name, report, content);
        if (detection) detections.push(detection);
      },
    };
    await rule.create(context, {}).file?.(source);
  }
  const ends = new Set(detections.map(({ end }) => end));
  return [...detections, ...strongPasswordsIn(urls).filter(({ end }) => !ends.has(end))];
}

function detectionOf(rule: string, report: SecretLintRuleReportDescriptor, content: string): Detection | undefined {
  const kind = KINDS[rule] ?? `${rule.charAt(0).toUpperCase()}${rule.slice(1)} token`;
  // Some rules report a range of the right length that starts too early, at the name. The message has the value.
  const reported = String(Object.values(report.message.data ?? {})[0] ?? content.slice(...report.range));
  const start = content.indexOf(reported, report.range[0]);
  if (FOR_URLS.has(rule)) return urlPassword(kind, reported, start);
  // In an `.npmrc` the value is the rest of the line, be that a variable or a comment.
  const { 1: quote = "", 2: secret } = /^(["']?)([\w+./:=-]{12,})/.exec(reported) ?? [];
  if (secret === undefined) return undefined;
  // The other rules demand the length that their provider issues, but Slack's takes any.
  const isTooShort = rule === "slack" && !/[a-z\d]{16}/i.test(secret);
  const detection = token(kind, secret, start + quote.length, isTooShort ? "placeholder" : "issued");
  if (rule !== "npm" || !readsAsName(secret)) return detection;
  return {
    ...detection,
    credibility: detection.credibility === "issued" ? "doubtful" : detection.credibility,
    toRedact: [{ before: /\w*\W*$/.exec(content.slice(Math.max(0, start - 20), detection.start))?.[0], secret }],
    password: secret,
  };
}
