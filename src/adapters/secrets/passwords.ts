import { unescape as percentDecoded } from "node:querystring";
import { isDistinctive, isPlaceholder } from "../../core/secrets.js";
import { isMadeUpPassword, isRandom, isVariable } from "../../lib/readable.js";
import type { Detection } from "./detection.js";

// A password that people made up can be a folder's or a variable's name as well. Blanked everywhere, it would hide
// code from its reviewers and leave their quotes with no file to point at.

const CREDENTIAL = "(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key)";
/** What comes before and after a value that is given as a credential. A bare word elsewhere may be a variable. */
const SETTINGS: readonly (readonly [before: RegExp, after: RegExp])[] = [
  [/\/\/[^\s:/]*:$/, /^@/],
  [new RegExp(`(?:${CREDENTIAL}|identified by)[\\\\"'\\]]*[ \\t]*[:=!>]*[ \\t]*\\\\?["'\`]$`, "i"), /^\\?["'`]/],
  [new RegExp(`(?:[;&?]|--[a-z-]*)${CREDENTIAL}=$|--[a-z-]*${CREDENTIAL} $`, "i"), /^(?![\w/])/],
  [new RegExp(`${CREDENTIAL}(?:=|: +)$`, "i"), /^(?:$|[\r\n]| +#)/],
  [/(?:PASS(?:WORD|WD)?|PWD|SECRET|TOKEN|KEY)=$/, /^\s/],
];
const CONTEXT = 80;

/** Whether `text.slice(start, end)` stands where a password does: in a URL, or as the value of a name for one. */
export function standsAsPassword(text: string, start: number, end: number): boolean {
  const [lead, tail] = [text.slice(Math.max(0, start - CONTEXT), start), text.slice(end, end + CONTEXT)];
  return SETTINGS.some(([before, after]) => after.test(tail) && before.test(lead));
}

const CREDENTIALS = /^(?<before>[^/]*\/\/[^:/]*:)(?<secret>[^@]+)@(?<host>[\w.-]*)/;
/** Concatenation or interpolation: the password is somewhere else. */
const EXPRESSION = /["'`<>[\]{}]|^[$%:]\(?[a-z_]+\)?s?$|\(.*\)/i;
/** Loopback, a container's name, or a name reserved for tests and manuals. */
const NOT_A_SERVER = /^[^.]*$|^(?:127|0)\.|\.docker\.internal$|(?:^|\.)(?:example(?:\.\w+)?|test|invalid|localhost)$/i;

/** The password in a URL that starts at `start`, unless it is no literal. */
export function urlPassword(kind: string, url: string, start: number): Detection | undefined {
  const { before = "", secret = "", host = "" } = CREDENTIALS.exec(url)?.groups ?? {};
  const decoded = percentDecoded(secret);
  if (secret === "" || EXPRESSION.test(secret) || isVariable(secret) || isVariable(decoded)) return undefined;
  const isRemote = !NOT_A_SERVER.test(host) && !isPlaceholder(host);
  // `Winter2024` may well open something, but it is as often a manual's invention.
  const isSure = isRemote && (isRandom(decoded) || isMadeUpPassword(decoded));
  const credibility = isSure ? "plausible" : isRemote || isDistinctive(secret) ? "doubtful" : "placeholder";
  return {
    kind,
    credibility: isPlaceholder(secret) ? "placeholder" : credibility,
    start,
    end: start + before.length + secret.length,
    toRedact: [{ before, secret, after: "@" }],
    password: secret,
  };
}
