/** What stands in a secret's place. It holds no line break, so line numbers survive. */
export const REDACTED = "[REDACTED]";

export interface SecretHit {
  /** The kind of credential, for people: "GitHub token". */
  kind: string;
  line: number;
  endLine: number;
}

/** Every secret that this run has met, so that none of them is ever repeated. */
export interface Secrets {
  /** Remembers a value that is secret whatever it looks like, such as a key input. */
  add(value: string): void;
  /** Detects credentials in a file's text, and remembers them. */
  scan(text: string, path: string): Promise<SecretHit[]>;
  /** Replaces every remembered secret. The number of lines stays the same. */
  redact(text: string): string;
}

/** For text that has not been scanned yet. */
export async function mask(secrets: Secrets, text: string, path = "text"): Promise<string> {
  await secrets.scan(text, path);
  return secrets.redact(text);
}
