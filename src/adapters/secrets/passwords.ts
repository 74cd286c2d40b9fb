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

const URL_WITH_PASSWORD = /\/\/(?<=:\/\/)[^\s:/]{0,256}:([^\s@/]{1,256})@[\w.-]*/g;
/** A port and what follows it, or an image's tag before its digest. */
const NO_LOGIN = /^[^:]*:\d{2,5}[?#;,]|@sha256$/;

/** Every URL that has the form of one with a password. Few files have any. */
export function urlsWithPasswords(text: string): RegExpExecArray[] {
  return [...text.matchAll(URL_WITH_PASSWORD)];
}

/** secretlint knows few schemes and few signs, and takes any `$A` or `%A%` in a password for a variable. */
export function strongPasswordsIn(urls: readonly RegExpExecArray[]): Detection[] {
  return urls
    .filter(({ 0: url, 1: secret = "" }) => !NO_LOGIN.test(url) && isStrong(decoded(secret)))
    .flatMap(({ 0: url, index }) => urlPassword("password in a URL", url, index) ?? []);
}

const isStrong = (password: string): boolean => isRandom(password) || isMadeUpPassword(password);

/** A `%` that nobody escaped gives bytes that are no text. */
function decoded(secret: string): string {
  const text = percentDecoded(secret);
  return text.includes("\uFFFD") ? secret : text;
}

/** The password in a URL that starts at `start`, unless it is no literal. */
export function urlPassword(kind: string, url: string, start: number): Detection | undefined {
  const { before = "", secret = "", host = "" } = CREDENTIALS.exec(url)?.groups ?? {};
  const plain = decoded(secret);
  if (secret === "" || EXPRESSION.test(secret) || isVariable(secret) || isVariable(plain)) return undefined;
  const isRemote = !NOT_A_SERVER.test(host) && !isPlaceholder(host);
  // `Winter2024` may well open something, but it is as often a manual's invention. `$PgPw4EU` may be a variable.
  const isSure = isRemote && isStrong(plain) && !/^\$[A-Z_]\w*$/.test(secret);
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
