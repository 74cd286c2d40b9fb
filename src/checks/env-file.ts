import { isEnvFile } from "../code/roles.js";
import { isPlaceholder, type Secrets } from "../core/secrets.js";
import {
  hasFiller,
  hasWordPiece,
  isMadeUpPassword,
  isRandom,
  isVariable,
  isWorded,
  readsAsName,
} from "../lib/readable.js";
import { splitLines } from "../lib/text.js";
import type { CheckedFile } from "./checked-file.js";
import { purposeOf } from "./checked-file.js";
import type { Violation } from "./violation.js";

const ASSIGNMENT = /^\s*(?:export\s+)?([\w.-]{1,100})\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*))/;
const SECRET_NAME =
  /(?:secret|password|passwd|passphrase|token|credentials?|(?:^|_)(?:pass|pwd|(?:api)?key(?:_base)?))$/i;
/**
 * The names under which a random value is certainly a secret, each with the values that are as often an id there. Any
 * other key may be a cache's or a table's.
 */
const SURE: readonly (readonly [name: RegExp, id?: RegExp])[] = [
  [/(?:secret(?:_?(?:access_)?key(?:_base)?|_token)?|password|passwd|passphrase|(?:^|_)(?:pass|pwd))$/i],
  [/(?:api_?key|(?:^|(?<!page|csrf|contract)_)token)$/i, /^[\da-f]{1,31}$/i],
  // Hex that is no multiple of 128 bits is a key's fingerprint, and a UUID its number in a vault.
  [/(?:private|signing|encryption|master|app|auth)_?key$/i, /^(?:0x)?(?!(?:[\da-f]{32})+$)[\da-f-]+$/i],
];
/** Issuers put a label or a region around a key's hex. Under a name such as `TLS_SECRET`, the like is a resource's name. */
const ISSUED = {
  name: /(?:(?:api|secret)_?key|token)$/i,
  value: /^(?=[\w-]+$).*(?:[\da-f]{32}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})/,
};
/** Services call what a browser presents a key or a token too. Only the name tells it from a server's. */
const FOR_BROWSERS =
  /(?:^|_)(?:client|browser|search|storefront|maps|firebase|mixpanel|amplitude|bugsnag)_(?:api_?|access_)?(?:key|token)$/i;
/** People choose these, so words make one too. */
const CHOSEN = /(?:secret|pass|password|passwd|passphrase|pwd)$/i;
/** Front-end tools put these in the page on purpose. */
const PUBLIC_NAME = /public|publishable|site_?key|anon_key|^(?:vite|react_app|vue_app|ng_app|gatsby|mix)_/i;
/** A reference, a ciphertext or a file. */
const ELSEWHERE =
  /^(?:\$[{(]|[#%]?\{|%env\(|@\w+\.\w+\(|[A-Za-z]:\\|\w+:\/\/|(?:encrypted|arn|vault|ssm|file):|ENC[[(])|^[\w./\\-]+\.(?:pem|key|json|p8|p12|pfx|jks|crt|pub|der|asc|gpg|txt|ya?ml)$/;
/** Random text can start as a variable or a path does. */
const ROOTED = /^(?:\$[A-Z_]|\.[a-z]+\/|[.~]{0,2}\/[\w.-]+[/.])/;
/** It grants nothing: a publishable key, a key's id, an address on a ledger or a mailbox. */
const IDENTIFIER =
  /^(?:pk[_.]|phc_|pub[_-]|pub[\da-f]{32}$|sb_publishable_|ssh-\w+ )|^(?:A[KS]IA[A-Z\d]{16}|0x[\da-fA-F]{40}|[\w.+-]+@[a-z-]+(?:\.[a-z-]+)+)$/;
/** Made of the words that people use for a default. */
const STOCK =
  /(?:^|[^a-z])(?:password|secret|admin|root|postgres|mysql|guest|test|dev|local|dummy|fake|insecure|false|true)(?:[^a-z]|$)/i;
const MIN_LENGTH = 6;
const NOT_DEPLOYED = /(?:^|[/._-])(?:test|testing|e2e|ci|dev|development)(?:\.env)?$/i;

/** One violation for the file, which stands for the `credentials` that the scanner found in it as well. */
export async function checkEnvFile(
  file: CheckedFile,
  credentials: Violation[],
  secrets: Secrets,
): Promise<Violation[]> {
  const isNew = !file.base || !isEnvFile(file.base.path);
  const before = new Set(isNew ? [] : splitLines(await file.baseText()).map((line) => secretIn(line)?.value));
  const sure: number[] = [];
  const likely: number[] = [];
  for (const [index, line] of file.lines.entries()) {
    const secret = secretIn(line);
    if (!secret) continue;
    secrets.addPassword(secret.value);
    if (!before.has(secret.value)) (secret.isSure ? sure : likely).push(index + 1);
  }
  const issued = credentials.filter(({ priority }) => priority === "P0").map(({ line }) => line);
  const [line, ...relatedLines] = new Set([...issued, ...sure, ...likely, ...credentials.map(({ line }) => line)]);
  const violation = { check: "env-file", category: "security" } as const;
  const isDeployed = purposeOf(file) === "production" && !NOT_DEPLOYED.test(file.path);
  if (line !== undefined) {
    return [
      {
        ...violation,
        priority: issued.length > 0 || (isDeployed && sure.length > 0) ? "P0" : "P2",
        line,
        relatedLines: relatedLines.slice(0, 4),
        identity: file.lines[line - 1],
        title: "Committed `.env` file with credentials",
        failurePath: "Everyone who can read the repository, a fork or a clone can read the values in this file.",
        impact: "They stay in the history after the file is removed.",
        correction: "Replace the credentials, add the file to `.gitignore`, and commit an `.env.example` without them.",
      },
    ];
  }
  const first = file.lines.findIndex((text) => ASSIGNMENT.test(text));
  if (!isNew || !isDeployed || first === -1) return [];
  return [
    {
      ...violation,
      priority: "P2",
      line: first + 1,
      title: "Committed `.env` file",
      failurePath: "No credential was recognised in it, but git now tracks the file where people put theirs.",
      impact: "The next credential that someone sets there is committed with their other changes.",
      correction: "Rename it to `.env.example` and add it to `.gitignore`, unless it is meant for shared defaults.",
    },
  ];
}

/** The value on a line, if its name calls it secret and it could be one. It is sure to be when neither leaves a doubt. */
function secretIn(line: string): { value: string; isSure: boolean } | undefined {
  const [, name = "", ...values] = ASSIGNMENT.exec(line) ?? [];
  const value = values.join("");
  if (!SECRET_NAME.test(name) || PUBLIC_NAME.test(name) || value.length < MIN_LENGTH) return undefined;
  if (ELSEWHERE.test(value) || IDENTIFIER.test(value) || isVariable(value) || isPlaceholder(value)) return undefined;
  const isIssued = ISSUED.name.test(name) && ISSUED.value.test(value) && /[a-f]\d/.test(value);
  if (isRandom(value) || (isIssued && !hasWordPiece(value) && !hasFiller(value))) {
    const isSure = SURE.some(([sure, id]) => sure.test(name) && !id?.test(value)) && !FOR_BROWSERS.test(name);
    return { value, isSure };
  }
  if (ROOTED.test(value) || (STOCK.test(value) && value.replace(/\D/g, "").length < 4)) return undefined;
  if (CHOSEN.test(name) && isMadeUpPassword(value)) return { value, isSure: true };
  const isPath = /^[\w.-]+(?:\/[\w.-]{1,15})+$/.test(value) && hasWordPiece(value);
  // Nobody issues a key with a letter outside ASCII.
  const isTyped =
    isPath || readsAsName(value) || isWorded(value) || hasFiller(value) || /^(?:\d+|[a-z]+|[A-Z]+)$|[^ -~]/.test(value);
  return !isTyped || (CHOSEN.test(name) && !value.includes("/")) ? { value, isSure: false } : undefined;
}
