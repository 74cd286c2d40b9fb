export const SAMPLE_BYTES = 8000;
const LF = 0x0a;

const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Undefined for binary content. A byte order mark is dropped, and a stray NUL doesn't make a file binary. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const encoding = encodingOf(bytes);
  if (encoding === "binary") return undefined;
  if (encoding !== "8-bit") return new TextDecoder(encoding).decode(bytes);
  return decodeLines(bytes).replace(/^\uFEFF/, "");
}

/** Lines as git numbers them: only LF ends one, and a final LF starts no other. */
export function splitLines(text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines.map((line) => (line.endsWith("\r") ? line.slice(0, -1) : line));
}

/** Judged by the first few thousand bytes, so the start of a file gives the same answer as all of it. */
export function encodingOf(bytes: Uint8Array): "8-bit" | "utf-16le" | "utf-16be" | "binary" {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const wide = sample.includes(0) ? wideEncodingOf(sample) : undefined;
  if (wide) return wide;
  let controls = 0;
  for (let index = 0; index < sample.length; index++) if (isControl(sample[index] ?? 0)) controls++;
  if (controls === 0) return "8-bit";
  // Compressed data is a tenth control bytes and never UTF-8, whereas a program may well quote a few.
  const tolerated = isUtf8(sample) ? Math.max(2, sample.length * 0.1) : sample.length * 0.02;
  return controls > tolerated || controls * 3 > sample.length ? "binary" : "8-bit";
}

/** UTF-8, but Latin-1 for each line that isn't. A line reads the same alone, in a patch and in its file. */
export function decodeLines(bytes: Uint8Array): string {
  const whole = decodeUtf8(bytes);
  if (whole !== undefined) return whole;
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = "";
  for (let start = 0; start < buffer.length; ) {
    const end = buffer.indexOf(LF, start) + 1 || buffer.length;
    const line = buffer.subarray(start, end);
    text += decodeUtf8(line) ?? line.toString("latin1");
    start = end;
  }
  return text;
}

/** True when the text has a character that `encodingOf` counts against a file. */
export function hasControls(text: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
  return /[\0-\x07\x0e-\x1a\x1c-\x1f]/.test(text);
}

function decodeUtf8(bytes: Uint8Array): string | undefined {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    return undefined;
  }
}

export function isUtf8(sample: Uint8Array): boolean {
  try {
    // Streaming forgives a character that the end of the sample cuts in two.
    new TextDecoder("utf-8", { fatal: true }).decode(sample, { stream: true });
    return true;
  } catch {
    return false;
  }
}

/** A byte order mark alone proves nothing: a shell runs an ASCII script that starts with one. */
function wideEncodingOf(sample: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  if (sample.length % 2 !== 0) return undefined;
  const view = new DataView(sample.buffer, sample.byteOffset, sample.length);
  for (const littleEndian of [true, false]) {
    const units = Array.from({ length: sample.length / 2 }, (_, index) => view.getUint16(index * 2, littleEndian));
    const ascii = units.filter((unit) => unit < 0x7f).length / units.length;
    const enough = units[0] === 0xfeff ? ascii > 0.02 : ascii > 0.8 && units.length > 3;
    if (enough && !units.some(isControl)) return littleEndian ? "utf-16le" : "utf-16be";
  }
  return undefined;
}

/** Backspace to carriage return, and escape, all occur in ordinary text. */
function isControl(code: number): boolean {
  return code < 0x20 && (code < 0x08 || code > 0x0d) && code !== 0x1b;
}
