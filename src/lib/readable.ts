// Telling what a person typed from what a machine drew at random.

/** Words and numbers, joined as in an identifier, a path or a comparison. */
const JOINED = /^[$_./]*[a-z\d]+(?:(?:[_./-]+|[!=]==?|&&)[a-z\d]+)*[_/]*$/i;
const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
const SEPARATOR = /[-_./:\\ ]+/;
const MAX_NUMBERS = 2;
/** The rest may be short words and abbreviations, as in `s3_bucket`. */
const READABLE_SHARE = 0.7;
/** The consonants that can begin and end an English syllable. Random letters seldom keep to them. */
const ONSET = "(?:[bcdfghjklmnprstvwz]|[bcfgps]l|[bcdfgptw]r|[cpstw]h|s[ckmnptw]|s[cpt]r|s[cp]l|[ct]hr|sch|js|tw|kn)?";
const CODA =
  "(?:[bcdfghklmnprstwx]|ck|[cpst]h|[cfpsx]t|ff|ght?|l[dflpt]|m[bp]|mpt|n[cdgkt]|ngth|r[bcdgkmnt]|[nrt]ch|[nr]st|thm|sk|wn|gn)?s?";
const OPENS = new RegExp(`^${ONSET}$`);
const CLOSES = new RegExp(`^${CODA}$`);
const JOINS = new RegExp(`^(?=.)${CODA}${ONSET}$`);

/** Whether a value reads as a name, such as `password1`, `billing_v2` or `checkUserPermissions`. */
export function readsAsName(value: string): boolean {
  if (!JOINED.test(value) || /\d{5}/.test(value)) return false;
  if ((value.match(/\d+/g) ?? []).length > MAX_NUMBERS) return false;
  // More than one digit inside words is a disguise, as in `s3cr3t`.
  if ((value.match(/\d[a-z]/g) ?? []).length > 1) return false;
  const words = value.match(WORD) ?? [];
  // Among small letters, a run of capitals is an abbreviation at best.
  const isShouted = !/[a-z]/.test(value);
  const readable = words.filter((word) => (isShouted || /[a-z]/.test(word)) && isPronounceable(word.toLowerCase()));
  return readable.join("").length >= words.join("").length * READABLE_SHARE;
}

function isPronounceable(word: string): boolean {
  const [first = "", ...clusters] = word.replaceAll("qu", "k").split(/[aeiouy]{1,3}/);
  const last = clusters.pop();
  if (word.length < 3 || last === undefined) return false;
  return OPENS.test(first) && CLOSES.test(last) && clusters.every((cluster) => JOINS.test(cluster));
}

/** Words of any language and short numbers between signs, such as `prod/db:v2`. Random text has no such breaks. */
export function isWorded(value: string): boolean {
  const pieces = value.split(SEPARATOR).filter(Boolean);
  return pieces.length > 1 && pieces.every((piece) => /^(?:[A-Z]?[a-z]*|[A-Z]+)\d{0,4}$/.test(piece));
}

const RUNS = ["abcdefghijklmnopqrstuvwxyz", "01234567890"].flatMap((order) =>
  Array.from({ length: order.length - 7 }, (_, at) => order.slice(at, at + 8)),
);

/** Whether a value runs along the alphabet or the digits, or repeats itself, as people's inventions do. */
export function hasFiller(value: string): boolean {
  const lower = value.toLowerCase();
  // Zero bytes are a row of `A` in base64.
  return RUNS.some((run) => lower.includes(run)) || /([^A])\1{9}|(?!AA)(.{2,8})\2{4}|A{24}/.test(value);
}

/** A variable in one of the notations that shells and deployment tools fill in: `%A%`, `$A`, `__A__`, `${a}`, `!A_B!`. */
export function isVariable(value: string): boolean {
  return [
    /^(%{1,2}|__|#{1,2}|@{1,2})[A-Za-z][\w.:-]*\1$/,
    /^\$(?:env:\w+|[A-Z_][A-Z\d_]*|[a-z]+_[a-z\d_]+|\d+)$/,
    /^[$#%]?[{[(<]{1,2} ?[\w.:-]+ ?[}\])>]{1,2}$/,
    /^\W{1,3}[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\W{1,3}$/,
  ].some((notation) => notation.test(value));
}

/** Whether a word stands between the signs that join a name or a path, as in `keys/jwtRS256`. */
export function hasWordPiece(value: string): boolean {
  return value
    .split(SEPARATOR)
    .some((piece) => /^(?:[A-Z]?[a-z]{4,}|[A-Z]{4,})$/.test(piece) && isPronounceable(piece.toLowerCase()));
}

/** What an issuer puts before the random part, such as `key-` or `whsec_`. */
const LABEL = /^(?:[a-z]{1,4}-|(?:[a-z\d]{1,10}_){1,3}|base64:)(?=[^-]{20})/;
const HEX = /^(?:(?:0x)?[\da-f]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i;
/** A name between signs, in whatever notation. */
const SLOT = /^([^\w+/=])\1?[\w.:-]+\1$|^\W*[{[(<][\w.:|-]{4,}[}\])>]|[{[(<][\w.:|-]{4,}[}\])>]\W*$/;
/** Where one kind of character gives way to another with no separator, other than after a word's capital. */
const TURN = /[a-z](?=[A-Z\d])|[A-Z](?=\d|[A-Z][a-z])|\d(?=[A-Za-z])|[^\w./:\\-](?=[A-Za-z\d])/g;
/** Shares of the length. Random text turns at two characters in five, and a name once a word. */
const LIMITS = { turns: 0.2, words: 0.5 };
/** A short name can be mostly abbreviations, as `PgRoV2Prod01` is. */
const LIMITS_IF_SHORT = { turns: 0.3, words: 0.33 };

/**
 * Whether all of a value was drawn by a machine: hex, a UUID, or 12 or more characters that keep changing kind and spell
 * little. A name with a random part is not. In doubt it isn't, so this is no test of what may be shown.
 */
export function isRandom(value: string): boolean {
  const body = value.replace(LABEL, "");
  if (!/^[!-~]{12,}$/.test(body) || hasFiller(body)) return false;
  if (HEX.test(body)) return /\d/.test(body) && /[a-f]/i.test(body);
  if (SLOT.test(body) || isVariable(body) || hasWordPiece(body) || isWorded(body) || readsAsName(body)) return false;
  // In one case, a few signs join the parts of a name. A generator that uses signs uses many.
  const signs = new Set(body.match(/[\W_]/g)).size;
  if (signs > 0 && signs < 4 && !(/[a-z]/.test(body) && /[A-Z]/.test(body))) return false;
  const words = (body.match(WORD) ?? []).filter((word) => isPronounceable(word.toLowerCase()));
  const turns = body.match(TURN) ?? [];
  const limits = body.length < 16 ? LIMITS_IF_SHORT : LIMITS;
  return words.join("").length < body.length * limits.words && turns.length >= Math.min(body.length, 30) * limits.turns;
}

/** An expression, a path, a name of several parts such as `rds!db-1-a`, or the word that every manual uses. */
const NOT_MADE_UP = /[$%{(<[\\/:]|-[^-]*-|^p[a@4][s5]{2}w[o0]rd/i;

/** Letters and digits with a sign that no name, path or id has, as in `Winter2024!`. People make up only passwords so. */
export function isMadeUpPassword(value: string): boolean {
  if (!/^[!-~]{8,}$/.test(value) || SLOT.test(value) || isVariable(value) || hasFiller(value)) return false;
  return /[a-z]/i.test(value) && /\d/.test(value) && /[a-z\d][!#&*@^]/i.test(value) && !NOT_MADE_UP.test(value);
}
