import * as z from "zod";
import type { EcosystemName, Pin } from "../../core/dependencies.js";

export type PinEntry = Omit<Pin, "ecosystem" | "file" | "project">;

export interface PinQuery {
  /** As the model gave it, which may be an import's path. */
  name: string;
  /** The folder of the project that uses it, from the file's own. */
  project: string;
  /** What that project's manifest asks for. */
  declared?: PinEntry;
  /** The text of another file in the same folder. Empty if there is none. */
  beside(file: string): Promise<string>;
}

/** What one kind of file says about a dependency, the likeliest version first. It throws if the file is malformed. */
export type PinReader = (text: string, query: PinQuery) => PinEntry[] | Promise<PinEntry[]>;

/** One file that an install fetches. */
export interface Download {
  /** Which of a version's files it is, where there are several. */
  file?: string;
  /** Absent where the lock file leaves the registry to the client. */
  address?: string;
  hashes: string[];
  /** Whether honest installs of one version may record different hashes. */
  varies?: boolean;
}

/** All that a lock file says about one package. The project's own packages are never among them. */
export interface LockedPackage extends PinEntry {
  /** Absent when there is one, with the package's own hashes and no address. */
  downloads?: Download[];
  /** The names of its dependencies. Absent where the format doesn't record them. */
  needs?: string[];
}

/** Every package in a lock file. It throws if the file is malformed. */
export type LockLister = (text: string) => LockedPackage[] | Promise<LockedPackage[]>;

export function pinOf({ downloads: _, needs: __, ...pin }: LockedPackage): PinEntry {
  return pin;
}

/** The reader for a format that is quick enough to parse whole. */
export function pinsBy(list: LockLister, isWanted: (name: string, query: PinQuery) => boolean): PinReader {
  return async (text, query) => (await list(text)).filter(({ name }) => isWanted(name, query)).map(pinOf);
}

/** How one package manager names versions. Each pattern matches the end of a path, after the project's folder. */
export interface Ecosystem {
  name: EcosystemName;
  /** The files whose imports it serves. */
  sources: RegExp;
  manifests: [pattern: string, read: PinReader][];
  locks: [pattern: string, read: PinReader][];
  /** The files that say what an install downloads. */
  listings: [pattern: string, list: LockLister][];
  /** Loads the test of a version against a range. Without it, only exact versions are read. */
  ranges?(): Promise<(version: string, range: string) => boolean>;
}

export async function parseToml(text: string): Promise<unknown> {
  return (await import("smol-toml")).parse(text);
}

const table = z.record(z.string(), z.unknown()).catch({});

/** The value, if it is text. */
export function textIn(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The table under these keys of a parsed file. Empty where there is none. */
export function tableAt(value: unknown, ...keys: string[]): Record<string, unknown> {
  return keys.reduce((inner, key) => table.parse(inner[key]), table.parse(value));
}
