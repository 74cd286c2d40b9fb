import { posix } from "node:path";
import { type LockedPackage, type LockLister, tableAt, textIn } from "../../context/dependencies/ecosystem.js";

/** What a lock file says of one download, as it was found there. What is not text is left out. */
interface Row {
  name: unknown;
  version?: unknown;
  address?: unknown;
  /** By their kind. Only two of one kind can be compared. */
  hashes?: Record<string, unknown>;
  file?: string;
  offRegistry?: boolean;
  varies?: boolean;
}

type Table = Record<string, unknown>;

/** The formats that only this check reads. Each says where its rows are, and which field is which. */
const FORMATS: Record<string, (text: string) => Row[] | Promise<Row[]>> = {
  "packages.lock.json": (text) =>
    tablesWith("resolved", JSON.parse(text)).map(([name, { resolved, contentHash }]) => ({
      name,
      version: resolved,
      hashes: { contentHash },
    })),

  "deno.lock": (text) => {
    const lock = JSON.parse(text);
    return [
      ...tablesWith("integrity", lock).map(([key, { integrity, tarball }]) => {
        const [, name, version] = /^(@?[^@]+)@([^_]+)/.exec(key) ?? [];
        // Two registries may have one name and version, and each has its own kind of hash.
        const [sum, kind = "sha256"] = String(integrity).split("-").reverse();
        return { name, version, address: tarball, hashes: { [kind]: sum } };
      }),
      // An address without a version follows a branch, and some hosts build even a version anew.
      ...Object.entries(tableAt(lock, "remote")).map(([address, sha256]) => ({
        name: address,
        address,
        hashes: /@v?\d+\.\d+\.\d/.test(address) ? { sha256 } : {},
        varies: true,
      })),
    ];
  },

  "Package.resolved": (text) =>
    tablesWith("state", JSON.parse(text)).map(([, { location, repositoryURL = location, identity, state }]) => {
      const { revision, version } = tableAt(state);
      const name = identity ?? posix.basename(String(repositoryURL), ".git");
      return { name, version: version ?? revision, address: repositoryURL, hashes: { revision } };
    }),

  // A node's key is no name: Nix numbers the keys afresh.
  "flake.lock": (text) =>
    tablesWith("locked", JSON.parse(text)).map(([, { locked }]) => {
      const { type, host, owner, repo, url, rev, narHash, submodules } = tableAt(locked);
      const forge = host ?? (type === "sourcehut" ? "sr.ht" : `${type}.com`);
      const address = url ?? (repo && `https://${forge}/${owner}/${repo}`);
      const hashes = submodules ? { withSubmodules: narHash } : { narHash };
      return { name: repo ?? url, version: rev ?? narHash, address, hashes };
    }),

  "pubspec.lock": async (text) =>
    tablesWith("source", await parseYaml(text)).map(([name, { version, source, description }]) => {
      const { url, sha256 } = tableAt(description);
      return { name, version, address: url, hashes: { sha256 }, offRegistry: source !== "hosted" };
    }),

  // The checksum is the podspec's, which changes freely for a pod from a folder or a branch.
  "Podfile.lock": async (text) => {
    const lock = tableAt(await parseYaml(text));
    const pods = JSON.stringify(lock.PODS ?? []).matchAll(/"([^"/ ]+)(?:\/[^" ]*)? \((\d[^)"]*)\)/g);
    const versions = new Map(Array.from(pods, ([, name, version]) => [name, version]));
    const repositories = Object.entries(tableAt(lock, "SPEC REPOS"));
    const sources = new Map(repositories.flatMap(([address, names]) => [names].flat().map((name) => [name, address])));
    const external = tableAt(lock, "EXTERNAL SOURCES");
    return Object.entries(tableAt(lock, "SPEC CHECKSUMS")).map(([name, podspec]) => {
      const { ":git": git, ":podspec": file, ":http": archive } = tableAt(external[name]);
      const address = git ?? file ?? archive ?? sources.get(name);
      const offRegistry = name in external;
      return { name, version: versions.get(name), address, hashes: offRegistry ? {} : { podspec }, offRegistry };
    });
  },

  "mix.lock": (text) =>
    text.split(/\{\s*:(?=(?:hex|git)\s*,\s*[:"])/).flatMap((entry): Row[] => {
      const [, kind, name = "", version] = /^(hex|git)\s*,\s*[:"]+([^",]+)"?,\s*"([^"]*)/.exec(entry) ?? [];
      const [inner, outer] = entry.match(/(?<=")[\da-f]{64}(?=")/gi) ?? [];
      if (kind === "git") return [{ name: posix.basename(name, ".git"), version, address: name, offRegistry: true }];
      return [{ name, version, hashes: { inner, outer } }];
    }),

  // The host is part of a provider's name: another registry has its own builds of the same version.
  // The `zh` hashes are the publisher's list. Each `h1` is for one platform, on which someone ran the tool.
  ".terraform.lock.hcl": (text) =>
    text.split(/^[ \t]*provider\s+"/m).flatMap((entry) => {
      const [name, version] = [/^[\w.:/-]+(?=")/.exec(entry)?.[0], /\bversion\s*=\s*"([^"]+)/.exec(entry)?.[1]];
      return ["zh", "h1"].map((kind) => {
        const hashes = { [kind]: entry.match(new RegExp(`(?<="${kind}:)[^"]+`, "g")) };
        return { name, version, address: `https://${name}`, file: kind, hashes, varies: kind === "h1" };
      });
    }),
};

/** What lists the packages of a lock file in one of these formats. */
export function rowListerOf(path: string): LockLister | undefined {
  const rowsIn = FORMATS[posix.basename(path)];
  return rowsIn && (async (text) => (await rowsIn(text)).flatMap(packageOf));
}

function packageOf({ name, version, address, hashes = {}, offRegistry, ...rest }: Row): LockedPackage[] {
  const sums = Object.entries(hashes).flatMap(([kind, found]) =>
    [found].flat().flatMap((sum) => (textIn(sum) ? `${kind}:${sum}` : [])),
  );
  const downloads = [{ ...rest, address: textIn(address), hashes: sums }];
  return textIn(name) ? [{ name: String(name), version: textIn(version) ?? "", offRegistry, downloads }] : [];
}

/** The tables that have a field, each with its key. Versions of one format keep them at different depths. */
function tablesWith(field: string, value: unknown, key = ""): [string, Table][] {
  if (typeof value !== "object" || value === null) return [];
  const below = Object.entries(value).flatMap(([name, inner]) => tablesWith(field, inner, name));
  // A package may have the field's name.
  return field in value && below.length === 0 ? [[key, tableAt(value)]] : below;
}

/** Every value is text, even a hash that has only digits. */
export async function parseYaml(text: string): Promise<unknown> {
  return (await import("yaml")).parse(text, { schema: "failsafe", uniqueKeys: false, logLevel: "error" });
}

/** For a format that has no reader: each address that is not a page for people, as a package without a name. */
export function addressesIn(text: string): LockedPackage[] {
  const lines = text
    .split("\n")
    .filter((line) => !/^\s*(?:#|\/\/)|homepage|licen[cs]e|funding|description/i.test(line));
  const addresses = lines.flatMap((line) => line.match(/\b[a-z+]{3,12}:\/\/[^\s"',)]+/g) ?? []);
  return addresses.map((address) => ({ name: "", version: "", downloads: [{ address, hashes: [] }] }));
}
