const MARK = "\uFFFD";

/** A name that isn't UTF-8 has each high byte spelled out after a mark, so that no two names become one. */
export function decodePath(bytes: Buffer): string {
  const path = bytes.toString();
  if (!path.includes(MARK)) return path;
  return bytes.toString("latin1").replace(/[\x80-\xff]/g, (byte) => MARK + byte.charCodeAt(0).toString(16));
}

export function encodePath(path: string): Buffer {
  if (!path.includes(MARK)) return Buffer.from(path);
  const latin1 = path.replace(/\uFFFD([\da-f]{2})/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return Buffer.from(latin1, "latin1");
}

/** The fields of `-z` output. */
export function fieldsOf(output: Buffer): Buffer[] {
  const fields: Buffer[] = [];
  for (let start = 0, end = output.indexOf(0); end !== -1; start = end + 1, end = output.indexOf(0, start)) {
    fields.push(output.subarray(start, end));
  }
  return fields;
}

export function isObjectId(text: string): boolean {
  return /^(?:[\da-f]{40}|[\da-f]{64})$/.test(text);
}
