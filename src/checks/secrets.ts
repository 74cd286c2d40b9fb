import { withoutComments } from "../code/comments.js";
import { hasBareKeys, languageOf } from "../code/languages.js";
import { linesBeforeTests } from "../code/tests.js";
import type { Priority } from "../core/finding.js";
import type { SecretHit } from "../core/secrets.js";
import { remember } from "../lib/maps.js";
import type { CheckedFile } from "./checked-file.js";
import { lineStarts, purposeOf, quotesIn } from "./checked-file.js";
import type { Violation } from "./violation.js";

const PRIORITY: Record<ReturnType<typeof purposeOf>, Partial<Record<SecretHit["credibility"], Priority>>> = {
  production: { issued: "P0", plausible: "P0", doubtful: "P2" },
  example: { issued: "P0", plausible: "P2" },
  test: { issued: "P2", plausible: "P3" },
};

/** A name for text that is shown to people, before a value on its line or at the end of the line above. */
const SHOWN =
  /(?:placeholder|example|sample|hint|help|usage|description|label|format)\w*["']?\s*[:=(]|\[doc ?=|\be\.g\.|for example|such as/i;
const SENTENCE = /(?:^[ \t"'`]*|>|: )\p{Lu}\p{Ll}+ \p{Ll}/mu;
/** What stands before a string that is assigned or passed. No language's doc string is. */
const PASSED = /(?:[=(,:[>+?|]|\b(?:return|await|system|exec|sh) )\s*[\w$@]{0,2}$/;
/** A whole line such as `title: Our shop`, whose words say nothing of the settings below it. */
const SETTING = /^[ \t-]*[a-z][\w.-]*: .*\n/gm;
/** How much of the text around a URL is read. */
const NEAR = 500;

/**
 * Whether the URL on a line is put to use: it is a value by itself, or part of a command or of settings that the code
 * passes on. Anywhere else it may only show what one looks like.
 */
function usesOfUrls(file: CheckedFile): (line: number) => boolean {
  const { text, path } = file;
  const [quoteAt, starts, code] = [quotesIn(file), lineStarts(file), withoutComments(path, text).split("\n")];
  const language = languageOf(path);
  const holdsCommands = language.syntax !== undefined && hasBareKeys(language);
  const before = (offset: number, from = 0): string => text.slice(Math.max(from, offset - NEAR), offset);
  return (line) => {
    const [start = 0, content = ""] = [starts[line - 1], file.lines[line - 1]];
    const column = Math.max(0, content.search(/\/\/[^\s/]*@/));
    const at = start + column;
    const quote = quoteAt(at);
    if (quote?.kind === "comment" || !code[line - 1]?.includes(content.slice(column, column + 20).trim())) return false;
    if (isLabelled(before(at)) || (quote && isLabelled(before(quote.start)))) return false;
    // A bare `://` is no quote: it is set aside so as not to open a comment.
    if (!quote || quote.end === at + 2) return !SENTENCE.test(before(at, start));
    const lead = before(at, quote.start);
    if (!/\s/.test(lead + text.slice(at, Math.min(quote.end, at + NEAR)))) return true;
    return !SENTENCE.test(lead.replace(SETTING, "")) && (holdsCommands || PASSED.test(before(quote.start)));
  };
}

function isLabelled(lead: string): boolean {
  const [own = "", above = ""] = lead.split("\n").reverse();
  const continues = /^[\s"'`]*[\w+:]* ?$/.test(own.slice(-120)) && /[:=({>|]\s*$/.test(above);
  return SHOWN.test((continues ? above.slice(-60) : "") + own.slice(-120));
}

/** `isOld` says whether the base already held a secret: moving one leaks nothing more. */
export async function checkSecrets(
  file: CheckedFile,
  hits: readonly SecretHit[],
  isOld: (digest: string) => Promise<boolean>,
): Promise<Violation[]> {
  if (hits.length === 0) return [];
  const purpose = purposeOf(file);
  const testsFrom = linesBeforeTests(file.path, file.lines);
  let isUsed: ((line: number) => boolean) | undefined;
  // A minified line can hold thousands of URLs.
  const uses = new Map<number, boolean>();
  const violations: Violation[] = [];
  const seen = new Set<string>();
  for (const { kind, credibility, line, endLine, digest } of hits) {
    // A token or a private key is as real in a comment as anywhere.
    const isUrl = purpose === "production" && kind.includes("password") && credibility !== "issued";
    if (isUrl) isUsed ??= usesOfUrls(file);
    const isShown = isUrl && !remember(uses, line, () => isUsed?.(line) === true);
    const priority = PRIORITY[line > testsFrom ? "test" : isShown ? "example" : purpose][credibility];
    const isAdded = Array.from({ length: endLine - line + 1 }).some((_, offset) => file.added.has(line + offset));
    if (priority === undefined || !isAdded || seen.has(digest) || (await isOld(digest))) continue;
    seen.add(digest);
    const isSure = priority === "P0";
    violations.push({
      check: "secret",
      category: "security",
      priority,
      line,
      endLine,
      identity: digest,
      title: `Committed ${kind}`,
      failurePath: "Everyone who can read the repository, a fork or a clone can read this credential and use it.",
      impact: isSure
        ? "It stays in the history after the line is removed."
        : "It may well be made up. If it is real, it stays in the history after the line is removed.",
      correction: isSure
        ? "Revoke it, then read its replacement from the environment or a secret store."
        : "If it is real, revoke it. Otherwise generate it at run time, or use an obvious placeholder.",
    });
  }
  return violations;
}
