import { prompt } from "../../agent/prompts.js";
import { bullets, clip, pathLabel, quoted } from "../../agent/quoting.js";
import type { Session, View } from "../../agent/session.js";
import { guidelinesFor, showGuidelines } from "../../context/guidelines/guidelines.js";
import { showSpecs } from "../../context/guidelines/specs.js";
import { type PartCode, readPartCode } from "../../context/surroundings.js";
import type { ChangeDescription } from "../../core/change.js";
import { overrideOf } from "../../core/overrides.js";
import type { Part } from "../../core/part.js";
import { mask } from "../../core/secrets.js";
import { groupBy } from "../../lib/maps.js";
import { namesOf } from "../../settings/team-files.js";
import { showDiff } from "./diff.js";

const LIMITS = {
  body: 8000,
  message: 500,
  messages: 6000,
  issue: 3000,
  issues: 3,
  checks: 30,
  others: 80,
};

export interface ChangeView extends View {
  /** Whether the team has written down any rules for these files. */
  guided: boolean;
  guidelineBytes: number;
}

/** The block that every step of a part shares: the author's account, the diff and the guidelines. */
export async function viewOf(
  session: Session,
  part: Part,
  narrative: ChangeDescription,
  code?: Promise<PartCode>,
): Promise<ChangeView> {
  const { change, prompts, settings } = session;
  const say = (name: string, values?: Record<string, string | number>): string =>
    prompt(prompts, `change#${name}`, values);
  const messages = narrative.commitMessages ?? change.commits.map(({ message }) => message);
  const paths = new Set(part.files.map(({ path }) => path));
  const [account, specs, diffs, guidelines] = await Promise.all([
    accountOf(session, narrative, messages),
    showSpecs(session, [narrative.title, narrative.body, ...messages].join("\n"), narrative.branch),
    diffsOf(session, part, code),
    guidelinesFor(session, [...paths]),
  ]);
  const others = change.files.filter(({ path }) => !paths.has(path) && !session.sources.withholds(path));
  const listed = others.slice(0, LIMITS.others).map(({ path, kind }) => `${pathLabel(path)} (${kind})`);
  const sections = [
    say(change.paths ? "as-they-are" : "opening"),
    account && say("account", { account: [account, ...specs.added].join("\n") }),
    diffs.length > 0 && say("diff", { diff: diffs.join("\n") }),
    others.length > 0 && say("others", { count: others.length, files: bullets(listed) }),
    ...showGuidelines(session, guidelines),
    ...specs.settled,
    settings.guidance && say("guidance", { text: quoted(await mask(session.secrets, settings.guidance)) }),
    ...(await folderGuidance(session, part)),
  ];
  return {
    part: part.number,
    // Once more, since a secret that was detected in one file may stand unrecognised in another.
    blocks: [session.secrets.redact(sections.filter(Boolean).join("\n\n"))],
    shown: new Set(part.files.filter((file) => !file.partial).map(({ path }) => path)),
    guided: guidelines.length > 0,
    guidelineBytes: guidelines.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0),
  };
}

/** A file that was moved gets that of both its paths. */
function folderGuidance({ prompts, secrets, settings }: Session, { files }: Part): Promise<string[]> {
  const guidanceOf = (path: string): string | undefined => overrideOf("guidance", path, settings)?.guidance;
  const pairs = files.flatMap((file) =>
    [...new Set(namesOf(file).flatMap((name) => guidanceOf(name) ?? []))].map((text) => ({ text, path: file.path })),
  );
  return Promise.all(
    [...groupBy(pairs, ({ text }) => text)].map(async ([text, guided]) =>
      prompt(prompts, "change#folder-guidance", {
        files: bullets(guided.map(({ path }) => pathLabel(path))),
        text: quoted(await mask(secrets, text)),
      }),
    ),
  );
}

async function diffsOf(session: Session, { files }: Part, code?: Promise<PartCode>): Promise<string[]> {
  if (!code && files.length === 0) return [];
  // The hunks alone are enough for a review. The search for related code fails in the same way, and reports it.
  const read = await (code ?? readPartCode(session.change, files, session)).catch(() => undefined);
  return Promise.all(files.map((file) => showDiff(session, file, read?.surroundings.lines.get(file.path))));
}

async function accountOf(
  { prompts, secrets }: Session,
  narrative: ChangeDescription,
  messages: readonly string[],
): Promise<string> {
  // Redacted before it is cut, so that no half of a secret is left.
  const safe = async (text: string, limit: number): Promise<string> => clip(await mask(secrets, text.trim()), limit);
  const field = async (name: string, text: string | undefined, limit: number): Promise<string> =>
    text?.trim() ? prompt(prompts, `change#${name}`, { text: quoted(await safe(text, limit)) }) : "";
  const share = Math.max(LIMITS.message, Math.floor(LIMITS.messages / messages.length));
  const commits = await Promise.all(messages.map((message) => safe(message, share)));
  const issues = (narrative.issues ?? []).slice(0, LIMITS.issues);
  const checks = (narrative.checks ?? []).slice(0, LIMITS.checks).map(({ name, state }) => `${name}: ${state}`);
  const fields = await Promise.all([
    field("title", narrative.title, LIMITS.message),
    field("branch", narrative.branch, LIMITS.message),
    field("body", narrative.body, LIMITS.body),
    field("commits", commits.join("\n\n"), LIMITS.messages),
    ...issues.map(({ number, title, body }) => field("issue", `#${number} ${title}\n${body}`, LIMITS.issue)),
    field("checks", checks.join("\n"), LIMITS.issue),
  ]);
  return fields.filter(Boolean).join("\n");
}
