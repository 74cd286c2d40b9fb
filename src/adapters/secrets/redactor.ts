import { REDACTED } from "../../core/secrets.js";

/** A secret to blank. With `before` and `after` it is blanked only between them, and they stay. */
export interface Needle {
  secret: string;
  before?: string;
  after?: string;
}

export interface Redactor {
  remember(needle: Needle): void;
  redact(text: string): string;
}

interface Pattern {
  text: string;
  keepStart: number;
  keepEnd: number;
}

/** The hash covers this many characters. Anything shorter is no credential, and occurs in innocent text. */
const WINDOW = 8;

/** Each step shifts four bits out, so after `WINDOW` steps a character has left the hash. */
function roll(hash: number, code: number): number {
  return (hash << 4) ^ code;
}

function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> 16;
}

/**
 * Finds all secrets in one pass, however many there are, by a rolling hash of their last characters (tokens of one
 * kind share their first). A regular expression would have to be compiled again for each new secret.
 */
export function createRedactor(): Redactor {
  const slots = new Array<Pattern[] | undefined>(1 << 16).fill(undefined);
  const known = new Set<string>();

  function remember({ secret, before = "", after = "" }: Needle): void {
    const text = before + secret + after;
    if (text.length < WINDOW || known.has(text)) return;
    known.add(text);
    let hash = 0;
    for (let at = text.length - WINDOW; at < text.length; at++) hash = roll(hash, text.charCodeAt(at));
    const slot = slotOf(hash);
    slots[slot] ??= [];
    slots[slot].push({ text, keepStart: before.length, keepEnd: after.length });
  }

  function redact(text: string): string {
    if (known.size === 0) return text;
    const spans: [start: number, end: number][] = [];
    for (let end = 1, hash = 0; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      const patterns = slots[slotOf(hash)];
      if (patterns === undefined) continue;
      for (const pattern of patterns) {
        if (!text.endsWith(pattern.text, end)) continue;
        spans.push([end - pattern.text.length + pattern.keepStart, end - pattern.keepEnd]);
      }
    }
    let redacted = "";
    let copied = 0;
    for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
      if (start >= copied) redacted += text.slice(copied, start) + REDACTED;
      copied = Math.max(copied, end);
    }
    return redacted + text.slice(copied);
  }

  return { remember, redact };
}
