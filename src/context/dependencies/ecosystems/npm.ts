import { posix } from "node:path";
import * as z from "zod";
import { groupBy } from "../../../lib/maps.js";
import { foldersAbove } from "../../../lib/paths.js";
import { type Ecosystem, type LockedPackage, type PinEntry, type PinQuery, pinOf, tableAt } from "../ecosystem.js";

export const npm: Ecosystem = {
  name: "npm",
  sources: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
  manifests: [["package\\.json", manifest]],
  locks: [
    ["npm-shrinkwrap\\.json|package-lock\\.json", packageLock],
    ["pnpm-lock\\.yaml", pnpmLock],
    ["yarn\\.lock", yarnLock],
    ["bun\\.lock", bunLock],
  ],
  listings: [
    ["npm-shrinkwrap\\.json|package-lock\\.json", (text) => npmPackages(JSON.parse(text))],
    ["pnpm-lock\\.yaml", pnpmPackages],
    ["yarn\\.lock", (text) => yarnEntries(text).flatMap((entry) => yarnPackage(entry, text))],
    ["bun\\.lock", bunPackages],
  ],
  ranges: async () => (await import("semver/functions/satisfies.js")).default,
};

const EXACT = /^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;

/** `lodash/fp` is a file of `lodash`. */
const packageOf = (specifier: string): string => /^(?:@[^/]+\/)?[^/]*/.exec(specifier)?.[0] ?? specifier;

/** `NAME@REST`, where the name may start with `@` too. */
function split(descriptor: string): [name: string, rest: string] {
  const at = descriptor.indexOf("@", 1);
  return at === -1 ? [descriptor, ""] : [descriptor.slice(0, at), descriptor.slice(at + 1)];
}

/** `npm:other@^1` installs another package under this name. */
function unalias(alias: string, wanted: string): [name: string, range: string] {
  const rest = wanted.replace(/^npm:/, "");
  return rest !== wanted && rest.includes("@", 1) ? split(rest) : [alias, rest];
}

function hashesIn(integrity = ""): string[] {
  return [...integrity.matchAll(/\b(sha\d+)-([\w+/=]+)/g)].map(
    ([, algorithm, sum = ""]) => `${algorithm}:${Buffer.from(sum, "base64").toString("hex")}`,
  );
}

/** The address itself is never asked. Every registry keeps its tarballs under `/-/` or `/download/`. */
const isOffRegistry = (resolved: string | undefined): boolean =>
  resolved !== undefined && !/^https?:.*\/(?:-|download)\//.test(resolved);

function manifest(text: string, query: PinQuery): PinEntry[] {
  const alias = packageOf(query.name);
  const json: unknown = JSON.parse(text);
  return ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"].flatMap((section) => {
    const wanted = tableAt(json, section)[alias];
    if (typeof wanted !== "string" || /^(?:workspace|link):/.test(wanted)) return [];
    const [name, version] = unalias(alias, wanted);
    if (/[:/]/.test(version)) return [{ name, alias, version: "*", range: true, offRegistry: true }];
    return [{ name, alias, version: version || "*", range: !EXACT.test(version) }];
  });
}

const locked = z.object({
  name: z.string().optional(),
  version: z.string(),
  resolved: z.string().optional(),
  integrity: z.string().optional(),
  inBundle: z.unknown().optional(),
  bundled: z.unknown().optional(),
});

const NEEDS = ["dependencies", "optionalDependencies", "peerDependencies"];

/** The first version of the format has no `packages`, and nests what it installs. */
function npmPackages(json: unknown, folder = ""): LockedPackage[] {
  const isNested = tableAt(json).packages === undefined;
  return Object.entries(tableAt(json, isNested ? "dependencies" : "packages")).flatMap(([key, fields]) => {
    const installedAt = isNested ? posix.join(folder, "node_modules", key) : key;
    const alias = /^(?:.*\/)?node_modules\/(.+)/.exec(installedAt)?.[1];
    const entry = locked.safeParse(fields).data;
    if (!entry || !alias) return [];
    const [name, version] = unalias(entry.name ?? alias, entry.version);
    const hashes = hashesIn(entry.integrity);
    const address = entry.resolved ?? (version.includes("://") ? version : undefined);
    const needs = (isNested ? ["requires"] : NEEDS).flatMap((kind) => Object.keys(tableAt(fields, kind)));
    const pin = { name, alias, version, hashes, installedAt, offRegistry: isOffRegistry(address) };
    // A bundled package comes inside another's archive.
    const downloads = (entry.inBundle ?? entry.bundled) && !address ? [] : [{ address, hashes }];
    return [{ ...pin, downloads, needs }, ...(isNested ? npmPackages(fields, installedAt) : [])];
  });
}

function packageLock(text: string, query: PinQuery): PinEntry[] {
  const alias = packageOf(query.name);
  const copies = npmPackages(JSON.parse(text)).filter((copy) => copy.alias === alias);
  const nearest = foldersAbove(query.project).map((folder) => posix.join(folder, "node_modules", alias));
  const rank = ({ installedAt }: PinEntry): number => [...nearest, installedAt].indexOf(installedAt);
  return copies.sort((a, b) => rank(a) - rank(b)).map(pinOf);
}

/** The names under the `dependencies` headings of an entry whose own fields are indented by `indent`. */
function needsIn(entry: string, indent: string): string[] {
  const lists = entry.match(new RegExp(`^${indent}\\w*[dD]ependencies:(?:\r?\n${indent} .*)+`, "gm")) ?? [];
  const lines = lists.flatMap((list) => list.split("\n").slice(1));
  // An alias is followed by the name that it stands for.
  return lines
    .flatMap((line) => /^ +['"]?([^'":\s]+)(?:['"]?: ['"]?\/?(@?[^@\s(]+)[@/]\d)?/.exec(line)?.slice(1) ?? [])
    .filter(Boolean);
}

/** A whole lock file takes a YAML parser seconds, and each entry has the same few lines. */
const pnpmEntries = (text: string): string[] => text.split(/^(?= {0,2}\S)/m).filter((entry) => entry.startsWith("  "));

/** A key is `NAME@VERSION(PEERS)` or, before pnpm 8, `/NAME/VERSION_PEERS`. From pnpm 9 the dependencies stand apart. */
function pnpmPackages(text: string): LockedPackage[] {
  const entries = pnpmEntries(text).map((entry) => {
    const [, name = "", inKey = ""] =
      /^ +['"]?\/?((?:@[^/]+\/)?[^@/]+)[@/](.*?)(?:[(_].*)?['"]?:(?: \{\})?\r?$/m.exec(entry) ?? [];
    return { entry, name, inKey };
  });
  const alike = groupBy(entries, ({ name, inKey }) => `${name}@${inKey}`);
  return entries.flatMap(({ entry, name, inKey }) => {
    const resolution = /^ {4}resolution:.*(?:\r?\n {5}.*)*/m.exec(entry)?.[0];
    if (!resolution) return [];
    const field = (key: string): string | undefined =>
      new RegExp(`^ {4}${key}: ['"]?([^'"\\s]+)`, "m").exec(entry)?.[1];
    const hashes = hashesIn(/integrity: (\S+)/.exec(resolution)?.[1]);
    const address = /(?:tarball|repo): ['"]?([^'"\s,}]+)/.exec(resolution)?.[1];
    const needs = alike.get(`${name}@${inKey}`)?.flatMap((each) => needsIn(each.entry, "    "));
    const pin = { name: field("name") ?? name, version: field("version") ?? inKey, offRegistry: !EXACT.test(inKey) };
    return [{ ...pin, hashes, downloads: [{ address, hashes }], needs }];
  });
}

async function pnpmLock(text: string, { name: given, project, declared }: PinQuery): Promise<PinEntry[]> {
  const { parse } = await import("yaml");
  const alias = packageOf(given);
  const folder = project || ".";
  const importer = pnpmEntries(text).find((entry) => entry.replace(/['"]/g, "").startsWith(`  ${folder}:`));
  const used = Object.values(tableAt(parse(importer ?? ""), folder)).map((section) => tableAt(section, alias).version);
  const isUsed = ({ version }: PinEntry): number =>
    Number(used.some((each) => String(each).replace(/\(.*/, "").split("@").at(-1) === version));
  return pnpmPackages(text)
    .filter(({ name }) => name === (declared?.name ?? alias))
    .map((found) => ({ ...pinOf(found), alias }))
    .sort((a, b) => isUsed(b) - isUsed(a));
}

const yarnEntries = (text: string): string[] => text.split(/^(?=\S)/m);

/** One package for each name under which the entry is installed, with the ranges that lead to it. */
function yarnPackage(entry: string, text: string): (LockedPackage & { ranges: string[] })[] {
  const field = (key: string): string | undefined => new RegExp(`^  ${key}:? "?([^"\r\n]+)`, "m").exec(entry)?.[1];
  const descriptors = entry.slice(0, entry.search(/:\r?$/m)).replaceAll('"', "").split(", ").map(split);
  return [...groupBy(descriptors, ([alias]) => alias)].flatMap(([alias, group]) => {
    const wanted = group.map(([, rest]) => unalias(alias, rest));
    const [[name, range] = [alias, ""], version] = [wanted[0], field("version")];
    if (alias === "__metadata" || !version || /^(?:workspace|link|patch):/.test(range)) return [];
    const sha1 = /#([\da-f]{40})$/.exec(field("resolved") ?? "")?.[1];
    const offRegistry = /[:/]/.test(range);
    const hashes = [...hashesIn(field("integrity")), ...(sha1 && !offRegistry ? [`sha1:${sha1}`] : [])];
    // Yarn 2 and later hash a zip of their own making, which differs with the cache's key.
    const [sum, key = /^ {2}cacheKey: (\w+)/m.exec(text.slice(0, 1000))?.[1]] =
      field("checksum")?.split("/").reverse() ?? [];
    const resolution = (field("resolution") ?? "").replaceAll("%3A", ":").replaceAll("%2F", "/");
    const address = field("resolved") ?? /[a-z+]+:\/\/.*/.exec(resolution)?.[0];
    const downloads = [{ address, hashes: sum ? [`yarn-${key}:${sum}`] : hashes }];
    const ranges = wanted.map(([, each]) => each);
    return [{ name, alias, version, hashes, offRegistry, downloads, needs: needsIn(entry, "  "), ranges }];
  });
}

function yarnLock(text: string, { name: given, declared }: PinQuery): PinEntry[] {
  const alias = packageOf(given);
  const isUsed = ({ ranges }: { ranges: string[] }): number => Number(ranges.includes(declared?.version ?? ""));
  return yarnEntries(text)
    .filter((entry) => entry.includes(`${alias}@`))
    .flatMap((entry) => yarnPackage(entry, text))
    .filter((found) => found.alias === alias)
    .sort((a, b) => isUsed(b) - isUsed(a))
    .map(({ ranges: _, ...found }) => pinOf(found));
}

/** Each package has a line, under the path of names by which it is reached. The shortest paths come first. */
function bunPackages(text: string): LockedPackage[] {
  return [...text.matchAll(/^ +"([^"]+)": \["([^"]+@[^"]+)"(.*)/gm)]
    .sort(([, a = ""], [, b = ""]) => a.length - b.length)
    .flatMap(([, key = "", resolved = "", rest = ""]) => {
      const [name, version] = split(resolved);
      if (/^(?:workspace|link|root):/.test(version)) return [];
      const hashes = hashesIn(rest);
      const address = /[a-z+]+:\/\/[^"\s]+/.exec(`${version} ${rest.replace(/\{.*/, "")}`)?.[0];
      const needs = [...rest.matchAll(/"([^"]+)": "/g)].map(([, need = ""]) => need);
      const alias = /(?:@[^/]+\/)?[^/]+$/.exec(key)?.[0];
      const pin = { name, alias, version, hashes, ...(!EXACT.test(version) && { offRegistry: true }) };
      return [{ ...pin, downloads: [{ address, hashes }], needs }];
    });
}

function bunLock(text: string, query: PinQuery): PinEntry[] {
  const alias = packageOf(query.name);
  return bunPackages(text)
    .filter((found) => found.alias === alias && !found.offRegistry)
    .map(pinOf);
}
