import { REDACTED } from "../../core/secrets.js";

/** A secret to blank. With `before` and `after` it is blanked only between them, and they stay. */
export interface KnownSecret {
  secret: string;
  before?: string;
  after?: string;
  /** Blanks only the occurrences that this accepts. */
  where?: (text: string, start: number, end: number) => boolean;
}

export interface Redactor {
  remember(known: KnownSecret): void;
  redact(text: string): string;
}

/** How much of a match stays at each end. */
interface Margins extends Pick<KnownSecret, "where"> {
  keepStart: number;
  keepEnd: number;
}

/** The hash covers this many characters. Anything shorter is no credential, and occurs in innocent text. */
export const WINDOW = 8;
/** Few enough for the table to stay in the processor's cache. */
const SLOT_BITS = 17;
/** A longer secret is remembered in pieces, which bounds the work at each place in a text. */
const MAX_LENGTH = 128;

/** Each step shifts four bits out, so after `WINDOW` steps a character has left the hash. */
function roll(hash: number, code: number): number {
  return (hash << 4) ^ code;
}

function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
}

/**
 * Finds all secrets in one pass, however many there are, by a rolling hash of their last characters (tokens of one
 * kind share their first). A regular expression would have to be compiled again for each new secret.
 */
export function createRedactor(): Redactor {
  const occupied = new Uint8Array(1 << SLOT_BITS);
  const lengthsByHash = new Map<number, Set<number>>();
  const known = new Map<string, Margins>();

  function remember({ secret, before = "", after = "", where }: KnownSecret): void {
    if (secret.length > MAX_LENGTH) {
      for (let at = 0; at < secret.length; at += MAX_LENGTH) {
        remember({ secret: secret.slice(Math.min(at, secret.length - MAX_LENGTH), at + MAX_LENGTH) });
      }
      return;
    }
    const text = before + secret + after;
    if (text.length < WINDOW) return;
    // What is secret everywhere stays so.
    if (where && known.has(text)) return;
    known.set(text, { keepStart: before.length, keepEnd: after.length, where });
    let hash = 0;
    for (let at = text.length - WINDOW; at < text.length; at++) hash = roll(hash, text.charCodeAt(at));
    occupied[slotOf(hash)] = 1;
    lengthsByHash.set(hash, (lengthsByHash.get(hash) ?? new Set<number>()).add(text.length));
  }

  function redact(text: string): string {
    if (known.size === 0) return text;
    const spans: [start: number, end: number][] = [];
    for (let end = 1, hash = 0; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      if (occupied[slotOf(hash)] === 0) continue;
      for (const length of lengthsByHash.get(hash) ?? []) {
        const margins = length <= end && known.get(text.slice(end - length, end));
        if (!margins || margins.where?.(text, end - length, end) === false) continue;
        spans.push([end - length + margins.keepStart, end - margins.keepEnd]);
      }
    }
    let redacted = "";
    let copied = 0;
    for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
      if (start > copied || redacted === "") redacted += text.slice(copied, start) + REDACTED;
      copied = Math.max(copied, end);
    }
    return redacted + text.slice(copied);
  }

  return { remember, redact };
}
