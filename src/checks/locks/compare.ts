import type { Download, LockedPackage } from "../../context/dependencies/ecosystem.js";
import type { Priority } from "../../core/finding.js";
import { groupBy, groupsOf } from "../../lib/maps.js";

/** One download of one package. */
export interface Fetch extends Download {
  of: LockedPackage;
  /** Undefined for a folder, and where the client chooses the registry. */
  host?: string;
  /** The host or, off a registry, the repository on it: anyone can open an account on a forge. */
  origin?: string;
}

export interface Anomaly {
  kind: "host" | "plain" | "hash" | "swap" | "unexplained";
  priority: Priority;
  /** All those that it concerns. The finding stands on the first. */
  fetches: [Fetch, ...Fetch[]];
}

/** What the files that people write say, at the head. */
export interface Manifests {
  /** Whether the change edits one. */
  changed: boolean;
  names(name: string): boolean;
  namesSource(origin: string): boolean;
}

/** More packages than this on a new host is a move to a mirror, and not one package led astray. */
const FEW = 5;
const ADDRESS = /^(?:[a-z+]+:\/\/(?:[^/@]*@)?|git@)([^/:?#]+)(?::\d+(?=\/))?[/:]?([^?#]*)/i;
const PLAIN = /^(?:\w+\+)?(?:http|git|ftp):\/\//i;

/** Registries take `Foo_Bar` and `foo-bar` for one name, or refuse the second. */
export const nameKey = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");
const versionKey = ({ name, version }: LockedPackage): string => `${nameKey(name)}@${version}`;
const fileKey = ({ of, file }: Fetch): string => `${versionKey(of)} ${file ?? ""}`;

function fetchesOf(packages: readonly LockedPackage[]): Fetch[] {
  return packages.flatMap((of) =>
    (of.downloads ?? [{ hashes: of.hashes ?? [] }]).map(({ file, address, hashes }: Download) => {
      const [, typed, path = ""] = ADDRESS.exec(address ?? "") ?? [];
      const host = typed?.toLowerCase();
      if (!host || !of.offRegistry) return { file, address, hashes, of, host, origin: host };
      const repository = path
        .split("/")
        .slice(0, 2)
        .join("/")
        .replace(/\.git$|\/$/, "");
      return { file, address, hashes, of, host, origin: `${host}/${repository}` };
    }),
  );
}

/** What an ordinary upgrade would not have done to a lock file. */
export function compareLocks(
  base: readonly LockedPackage[],
  head: readonly LockedPackage[],
  manifests: Manifests,
): Anomaly[] {
  const [before, after] = [fetchesOf(base), fetchesOf(head)];
  const files = groupBy(before, fileKey);
  const origins = new Set(before.map(({ origin }) => origin));
  const addresses = new Set(before.map(({ address }) => address));
  const pinned = new Set(
    before
      .filter(({ of, host, hashes }) => of.name !== "" && (host || hashes.length > 0))
      .map(({ of }) => nameKey(of.name)),
  );
  const hashesBefore = (fetch: Fetch): string[] => files.get(fileKey(fetch))?.flatMap(({ hashes }) => hashes) ?? [];
  const isSame = (fetch: Fetch): boolean => fetch.hashes.some((hash) => hashesBefore(fetch).includes(hash));
  // An index may keep its files on a second host, which no manifest names.
  const asked = new Set(
    after.filter(({ origin }) => origin && !origins.has(origin) && manifests.namesSource(origin)).map(({ of }) => of),
  );
  const isAstray = ({ origin, of }: Fetch): boolean => origin !== undefined && !origins.has(origin) && !asked.has(of);

  // A branch or a folder changes under one version. A stronger algorithm is no other hash.
  const rehashed = after.filter((fetch) => {
    const old = files.get(fileKey(fetch))?.filter(({ of }) => !of.offRegistry || !fetch.of.offRegistry) ?? [];
    const sums = old.flatMap(({ hashes }) => hashes);
    const differs = (algorithm: string): boolean =>
      sums.some((sum) => sum.startsWith(algorithm)) &&
      !fetch.hashes.some((sum) => sum.startsWith(algorithm) && sums.includes(sum));
    return fetch.hashes.some((sum) => differs(sum.replace(/:.*/, ":")));
  });
  const replaced = new Set(rehashed.map(({ of }) => of));
  const astray = after.filter((fetch) => isAstray(fetch) && !replaced.has(fetch.of));
  const plainOrigins = new Set(before.filter(({ address = "" }) => PLAIN.test(address)).map(({ origin }) => origin));
  const plain = after.filter(({ address = "", origin }) => PLAIN.test(address) && !plainOrigins.has(origin));
  const swapped = after.filter(
    (fetch) => !addresses.has(fetch.address) && !replaced.has(fetch.of) && isAnothers(fetch),
  );

  const anomalies = (
    kind: Anomaly["kind"],
    fetches: readonly Fetch[],
    keyOf: (fetch: Fetch) => unknown,
    priorityOf: (group: Anomaly["fetches"]) => Priority,
  ): Anomaly[] => groupsOf(fetches, keyOf).map((group) => ({ kind, priority: priorityOf(group), fetches: group }));
  const byPackage = ({ of }: Fetch): string => versionKey(of);
  const isFew = (fetches: readonly Fetch[]): boolean => new Set(fetches.map(byPackage)).size <= FEW;
  return [
    ...anomalies("hash", rehashed, byPackage, ([fetch]) => {
      if (asked.has(fetch.of)) return "P2";
      return isAstray(fetch) && isFew(rehashed) ? "P0" : "P1";
    }),
    ...anomalies("swap", swapped, byPackage, () => "P1"),
    ...anomalies(
      "host",
      astray,
      ({ origin }) => origin,
      (group) =>
        isFew(group) && !group.some(isSame) && group.some(({ of }) => pinned.has(nameKey(of.name))) ? "P1" : "P2",
    ),
    ...anomalies(
      "plain",
      plain,
      ({ host }) => host,
      (group) =>
        group.some(({ of }) => of.name !== "" && of.downloads?.every(({ hashes }) => hashes.length === 0))
          ? "P1"
          : "P2",
    ),
  ];
}

/** A registry of npm's kind keeps a package's tarballs under `NAME/-/`. */
function isAnothers({ address = "", of }: Fetch): boolean {
  const folder = /^(.*)\/-\/.*\.tgz/.exec(address.replace(/%2f/gi, "/").replaceAll("%40", "@"))?.[1];
  return (
    folder !== undefined &&
    of.name !== "" &&
    !of.offRegistry &&
    !folder.toLowerCase().endsWith(`/${of.name.toLowerCase()}`)
  );
}

/** The new packages that no manifest names, and that nothing which is accounted for needs. */
export function unexplainedIn(
  base: readonly LockedPackage[],
  head: readonly LockedPackage[],
  manifests: Manifests,
): Anomaly[] {
  const known = new Set(base.map(({ name }) => nameKey(name)));
  const versions = groupBy(base, versionKey);
  const namesOf = ({ name, alias = name }: LockedPackage): string[] => [nameKey(name), nameKey(alias)];
  const open = new Set(head.filter((each) => !known.has(nameKey(each.name)) && !namesOf(each).some(manifests.names)));
  const byName = groupBy(
    [...open].flatMap((each) => namesOf(each).map((name) => ({ name, each }))),
    ({ name }) => name,
  );
  const explained = new Set(head.filter((each) => !open.has(each)));
  // A set's loop also visits what is added on the way, so this follows dependencies to any depth.
  for (const each of explained) {
    // A published version's needs are fixed. Only a manifest can switch on more of them, as an extra does.
    const settled = manifests.changed ? undefined : versions.get(versionKey(each));
    // Where the format doesn't say, anything that moved may have brought anything.
    if (!each.needs && !settled) return [];
    for (const need of (settled ?? [each]).flatMap(({ needs = [] }) => needs)) {
      for (const needed of byName.get(nameKey(need)) ?? []) explained.add(needed.each);
    }
  }
  const [first, ...rest] = fetchesOf([...open].filter((each) => !explained.has(each)));
  return first ? [{ kind: "unexplained", priority: "P2", fetches: [first, ...rest] }] : [];
}
