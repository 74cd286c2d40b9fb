import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import type { Checkout } from "../../core/checkout.js";
import { messageOf, UserError } from "../../core/errors.js";
import type { FileWrite } from "../../core/workspace.js";
import { foldersOf, inspect, readPlain, replaceFile } from "./files.js";
import { takeLock } from "./lock.js";

type Place = Pick<Checkout, "root" | "gitDir">;

const entrySchema = z.object({
  path: z.string(),
  /** Absent for a file that the fix created. */
  before: z.object({ base64: z.string(), mode: z.int() }).optional(),
  /** Digests of each version written, the latest last. A kill can come before the latest reaches the disk. */
  written: z.array(z.string()),
  /** The digest of what one of our own commands turned it into, as a formatter would. */
  rewritten: z.string().optional(),
});
const recordSchema = z.object({ entries: z.array(entrySchema), folders: z.array(z.string()) });
type Entry = z.infer<typeof entrySchema>;
type JournalRecord = z.infer<typeof recordSchema>;

/** The writes of the fix under way. Each is on record before it is made, so that any later run can undo it. */
export interface Journal {
  write(files: readonly FileWrite[]): void;
  paths(): string[];
  disturbed(): string[];
  /** Marks files as changed by one of our commands, and so not by a person. */
  blameCommand(paths: readonly string[]): void;
  /** `whole` is false when a file was left as someone else changed it. */
  undo(): { whole: boolean; notes: string[] };
  forget(): void;
  close(): void;
}

const homeOf = ({ gitDir }: Place, name: string): string => join(gitDir, "review-loop", "fix", name);

/** Undoes a fix that a killed run left half made, and says what it did. Leaves a live run's fix alone. */
export function recoverFix(place: Place): string[] {
  if (!existsSync(homeOf(place, "journal.json"))) return [];
  try {
    const release = takeLock(homeOf(place, "lock"));
    if (!release) return ["Another run is fixing this work tree, which may hold a fix that is not yet proven."];
    try {
      return recover(place);
    } finally {
      release();
    }
  } catch (error) {
    return [`An interrupted fix could not be undone (${messageOf(error)}). The next run will try again.`];
  }
}

export function openJournal(place: Place): Journal {
  const release = takeLock(homeOf(place, "lock"));
  if (!release) throw new UserError("Another run is fixing this work tree. Wait for it to end.");
  const file = homeOf(place, "journal.json");
  if (existsSync(file)) {
    release();
    throw new UserError(`An interrupted fix has yet to be undone. Its record is ${file}. Run review-loop again.`);
  }
  const draft = homeOf(place, "draft");
  let record: JournalRecord = { entries: [], folders: [] };
  const forget = (): void => {
    rmSync(file, { force: true });
    record = { entries: [], folders: [] };
  };

  function entryFor(path: string): Entry {
    const stats = inspect(place.root, path);
    const known = record.entries.find((entry) => entry.path === path);
    if (known) return known;
    const before = stats && { base64: readFileSync(join(place.root, path), "base64"), mode: stats.mode };
    const entry = { path, before, written: [] };
    record.entries.push(entry);
    record.folders.push(...foldersOf(path).filter((folder) => !existsSync(join(place.root, folder))));
    return entry;
  }

  return {
    write(files) {
      for (const { path, bytes } of files) {
        const entry = entryFor(path);
        entry.written.push(hash(bytes));
        replaceFile(file, JSON.stringify(record), draft, 0o600);
        mkdirSync(dirname(join(place.root, path)), { recursive: true });
        replaceFile(join(place.root, path), bytes, draft, entry.before?.mode);
      }
    },
    paths: () => record.entries.map(({ path }) => path),
    disturbed: () =>
      record.entries.filter(({ path, written }) => stateOf(place, path) !== written.at(-1)).map(({ path }) => path),
    blameCommand(paths) {
      for (const entry of record.entries) if (paths.includes(entry.path)) entry.rewritten = stateOf(place, entry.path);
    },
    undo() {
      const result = undo(place, record);
      forget();
      return result;
    },
    forget,
    close: release,
  };
}

function recover(place: Place): string[] {
  const file = homeOf(place, "journal.json");
  let record: JournalRecord;
  try {
    record = recordSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    const aside = setAside(place, file, readFileSync(file));
    rmSync(file);
    return [
      `The record of an interrupted fix is damaged, so nothing was undone. Check git status. It is now ${aside}.`,
    ];
  }
  const { whole, notes } = undo(place, record);
  rmSync(file);
  const paths = record.entries.map(({ path }) => path).join(", ");
  return [
    `An earlier run was interrupted while fixing ${paths}. Its edits were undone${whole ? "" : " in part"}.`,
    ...notes,
  ];
}

function undo(place: Place, { entries, folders }: JournalRecord): { whole: boolean; notes: string[] } {
  const notes: string[] = [];
  let whole = true;
  for (const { path, before, written, rewritten } of entries) {
    const file = join(place.root, path);
    const original = before && Buffer.from(before.base64, "base64");
    const state = stateOf(place, path);
    if (state === (original ? hash(original) : "absent")) continue;

    if (state === "irregular" || !(written.includes(state) || state === rewritten)) {
      whole = false;
      const other = original
        ? `The version from before the fix is ${setAside(place, path, original)}.`
        : "The fix had created it.";
      notes.push(`${path} was changed after a fix wrote to it, so it was left as it is, unproven. ${other}`);
      continue;
    }
    if (state === rewritten && state !== "absent") {
      notes.push(
        `${path} changed while a command ran, and was undone with its fix. The changed version is ${setAside(place, path, readFileSync(file))}.`,
      );
    }
    if (original) {
      mkdirSync(dirname(file), { recursive: true });
      replaceFile(file, original, homeOf(place, "draft"), before.mode);
    } else rmSync(file);
  }
  for (const folder of folders.toReversed()) {
    try {
      rmdirSync(join(place.root, folder));
    } catch {
      // It holds something that isn't ours.
    }
  }
  return { whole, notes };
}

/** Keeps a version of a file under the git folder, and says where. */
export function setAside(place: Place, path: string, bytes: Uint8Array): string {
  const aside = join(mkdtempSync(homeOf(place, "kept-")), basename(path));
  writeFileSync(aside, bytes);
  return aside;
}

/** A file's digest, or `absent`, or `irregular` for what is no longer a plain file. */
function stateOf({ root }: Place, path: string): string {
  try {
    const bytes = readPlain(root, path);
    return bytes ? hash(bytes) : "absent";
  } catch {
    return "irregular";
  }
}

function hash(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}
