import type { Download, LockedPackage } from "../../context/dependencies/ecosystem.js";
import type { Priority } from "../../core/finding.js";
import { groupBy, groupsOf } from "../../lib/maps.js";
import { FORGE, placeOf } from "./address.js";

/** One download of one package. */
export interface Fetch extends Download {
  of: LockedPackage;
  /** The same for the same file of the same version. */
  key: string;
  /** Undefined for a folder, and where the client chooses the registry. */
  host?: string;
  /** The host or, on a forge or off a registry, the repository on it. */
  origin?: string;
  /** A release that lies in its own repository, as Swift's and Composer's do. */
  isOnForge?: boolean;
}

export interface Anomaly {
  kind: "host" | "plain" | "hash" | "weak" | "swap" | "unexplained";
  priority: Priority;
  /** All those that it concerns. The finding stands on the first. */
  fetches: [Fetch, ...Fetch[]];
}

/** What the files that people write say, at the head. */
export interface Manifests {
  /** Whether the change edits one. */
  changed: boolean;
  names(name: string): boolean;
  namesSource(address: string | undefined): boolean;
}

/** More packages than this on a new host is a move to a mirror, and not one package led astray. */
const FEW = 5;
const PLAIN = /^(?:\w+\+)?(?:http|git|ftp):\/\//i;

/** A manifest may ask for `Foo_Bar` as `foo-bar`. */
export const nameKey = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");
/** Signs count here: on npm, `object.assign` and `object-assign` are two packages. */
const versionKey = ({ name, version }: LockedPackage): string => `${name.toLowerCase()}@${version}`;

function fetchesOf(packages: readonly LockedPackage[]): Fetch[] {
  return packages.flatMap((of) =>
    (of.downloads ?? [{ hashes: of.hashes ?? [] }]).map((download: Download) => {
      const { host, path = [] } = placeOf(download.address) ?? {};
      const isOnForge = of.name !== "" && !of.offRegistry && FORGE.test(host ?? "");
      const origin = host && (of.offRegistry || isOnForge) ? [host, ...path.slice(0, 2)].join("/") : host;
      return { of, key: `${versionKey(of)} ${download.file ?? ""}`, host, origin, isOnForge, ...download };
    }),
  );
}

const strengthOf = (hashes: readonly string[]): number =>
  hashes.some((hash) => !hash.startsWith("sha1:")) ? 2 : Math.min(1, hashes.length);

/** Whether a hash has given way to another of its kind. A version may gain files, and lose them. */
function isReplaced(old: readonly string[], hashes: readonly string[]): boolean {
  const kindOf = (hash: string): string => hash.replace(/:.*/s, "");
  if (hashes.join() === old.join()) return false;
  const [had, has] = [new Set(old), new Set(hashes)];
  const lost = new Set(old.filter((hash) => !has.has(hash)).map(kindOf));
  return hashes.some((hash) => !had.has(hash) && lost.has(kindOf(hash)));
}

/** What an ordinary upgrade would not have done to a lock file. */
export function compareLocks(
  base: readonly LockedPackage[],
  head: readonly LockedPackage[],
  manifests: Manifests,
): Anomaly[] {
  const [before, after] = [fetchesOf(base), fetchesOf(head)];
  const files = groupBy(before, ({ key }) => key);
  const origins = new Set(before.map(({ origin }) => origin));
  const addresses = groupBy(before, ({ address }) => address);
  const pinned = new Set(
    before
      .filter(({ of, host, hashes }) => of.name !== "" && (host || hashes.length > 0))
      .map(({ of }) => nameKey(of.name)),
  );
  // A branch or a folder changes under one version.
  const hashesBefore = (fetch: Fetch): string[] =>
    (files.get(fetch.key) ?? []).flatMap(({ of, hashes }) => (of.offRegistry && fetch.of.offRegistry ? [] : hashes));
  const isSame = (fetch: Fetch): boolean =>
    (files.get(fetch.key) ?? []).some(({ hashes }) => hashes.some((hash) => fetch.hashes.includes(hash)));
  // An index may keep its files on a second host, which no manifest names.
  const asked = new Set(
    after
      .filter(({ origin, address }) => origin && !origins.has(origin) && manifests.namesSource(address))
      .map(({ of }) => of),
  );
  const onForges = before.filter(({ isOnForge }) => isOnForge);
  const forges = new Set(onForges.map(({ host }) => host));
  const homes = groupBy(onForges, ({ of }) => nameKey(of.name));
  /** Where a package was, if it went from one repository to another. Projects do change their owners. */
  const movedFrom = ({ of, isOnForge }: Fetch): Fetch[] | undefined =>
    isOnForge ? homes.get(nameKey(of.name)) : undefined;
  // Where each package has its own repository, a new package is expected to bring one.
  const isNewcomer = ({ of, host, isOnForge }: Fetch): boolean =>
    Boolean(isOnForge) && forges.has(host) && !pinned.has(nameKey(of.name));
  const isAstray = (fetch: Fetch): boolean =>
    fetch.origin !== undefined && !origins.has(fetch.origin) && !asked.has(fetch.of) && !isNewcomer(fetch);
  const stillUsed = new Set(after.map(({ origin }) => origin));
  const isTakenOver = (fetch: Fetch): boolean =>
    movedFrom(fetch)?.some(({ origin, address }) => !stillUsed.has(origin) && manifests.namesSource(address)) ??
    pinned.has(nameKey(fetch.of.name));

  const rehashed = after.filter((fetch) => isReplaced(hashesBefore(fetch), fetch.hashes));
  const weakened = after.filter(
    (fetch) =>
      !isSame(fetch) &&
      !asked.has(fetch.of) &&
      !fetch.of.offRegistry &&
      files.get(fetch.key)?.every(({ hashes }) => strengthOf(hashes) > strengthOf(fetch.hashes)),
  );
  const replaced = new Set(rehashed.map(({ of }) => of));
  // A commit is the same code in any repository.
  const astray = after.filter(
    (fetch) => isAstray(fetch) && !replaced.has(fetch.of) && !(movedFrom(fetch) && isSame(fetch)),
  );
  const plainOrigins = new Set(before.filter(({ address = "" }) => PLAIN.test(address)).map(({ origin }) => origin));
  const plain = after.filter(({ address = "", origin }) => PLAIN.test(address) && !plainOrigins.has(origin));
  const ownersOf = ({ address }: Fetch): LockedPackage[] => addresses.get(address)?.map(({ of }) => of) ?? [];
  const isOwnAddress = (fetch: Fetch): boolean => ownersOf(fetch).some(({ name }) => name === fetch.of.name);
  const swapped = after.filter(
    (fetch) =>
      isAnothers(fetch) && !replaced.has(fetch.of) && !ownersOf(fetch).map(versionKey).includes(versionKey(fetch.of)),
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
    ...anomalies("hash", rehashed, byPackage, (group) => {
      const [fetch] = group;
      if (asked.has(fetch.of) || group.every(({ varies }) => varies)) return "P2";
      return isAstray(fetch) && !movedFrom(fetch) && isFew(rehashed) ? "P0" : "P1";
    }),
    // An old client writes weaker hashes, or none, in good faith.
    ...anomalies(
      "weak",
      weakened,
      () => "all",
      () => "P2",
    ),
    // A clumsy merge leaves one side's version with the other's address.
    ...anomalies("swap", swapped, byPackage, (group) => (group.every(isOwnAddress) ? "P2" : "P1")),
    ...anomalies(
      "host",
      astray,
      ({ origin }) => origin,
      (group) => (isFew(group) && !group.some(isSame) && group.some(isTakenOver) ? "P1" : "P2"),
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

/** A registry of npm's kind keeps a tarball at `NAME/-/NAME-VERSION.tgz`. */
function isAnothers({ address, of }: Fetch): boolean {
  const path = `/${placeOf(address)?.path.join("/")}`.replaceAll("%2f", "/").replaceAll("%40", "@");
  const at = path.lastIndexOf("/-/");
  if (at === -1 || !path.includes(".tgz", at) || of.name === "" || of.offRegistry) return false;
  const name = of.name.toLowerCase();
  const numbersOf = (text = ""): string | undefined => /^\d+\.\d+\.\d+/.exec(text)?.[0];
  const [locked, served] = [of.version, path.slice(at).split(`/${name.split("/").at(-1)}-`)[1]].map(numbersOf);
  return !path.slice(0, at).endsWith(`/${name}`) || Boolean(locked && served && locked !== served);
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
  const isNamed = (each: LockedPackage): boolean =>
    namesOf(each).some(manifests.names) ||
    fetchesOf([each]).some(({ host, origin, address }) => origin !== host && manifests.namesSource(address));
  const open = new Set(head.filter((each) => !known.has(nameKey(each.name)) && !isNamed(each)));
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
