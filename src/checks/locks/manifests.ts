import { posix } from "node:path";
import { roleOfPath } from "../../code/roles.js";
import { parseToml, tableAt, textIn } from "../../context/dependencies/ecosystem.js";
import type { Change } from "../../core/change.js";
import type { Repo } from "../../core/repo.js";
import { isWithin } from "../../lib/paths.js";
import { decodeText } from "../../lib/text.js";
import { FORGE, placeOf } from "./address.js";
import { type Manifests, nameKey } from "./compare.js";
import { parseYaml } from "./formats.js";

/** Beside the manifests, these say where packages come from. */
const CLIENT_SETTINGS =
  /(?:^|\/)(?:\.npmrc|\.yarnrc(?:\.yml)?|pnpm-workspace\.yaml|(?:uv|pdm|pixi|bunfig|\.cargo\/config)\.toml|gems\.rb|flake\.nix|Chart\.yaml|MODULE\.bazel|deno\.jsonc|import_map\.json|project\.pbxproj|Directory\.\w+\.props|[^/]+\.tf)$/;
const MAX_MANIFESTS = 2000;

/** The manifests that also hold scripts, descriptions and other tools' settings. */
const PARSERS: [RegExp, (text: string) => unknown][] = [
  [/^(?:package|composer|deno)\.json$/, JSON.parse],
  [/^(?:(?:Cargo|pyproject)\.toml|Pipfile)$/, parseToml],
  [/^pubspec\.yaml$/, parseYaml],
];
const ASKS = /dependencies$|^(?:dependency[-_]\w+|require(?:-dev)?|(?:dev-)?packages|imports)$/i;
const REDIRECTS =
  /^(?:overrides|resolutions|catalogs?|repositories|sources?|channels|find-links|patch|replace|(?:extra-)?index(?:-url)?)$/;
/** The keys under which any word may stand. */
const FREE = /^(?:scripts|urls|features|extras)$/;
/** In the other manifests: a comment, or the rest of a line that describes the project. */
const PROSE = /(?<!\S)(?:#|\/\/).*|\b(?:homepage|description|summary|keywords|\w{1,30}_uri)\b["'\]]* *[=:].*/g;

/** These are programs, in which a package's name is quoted. */
const PROGRAM = /^(?:Gemfile|Podfile|setup\.py)$|\.(?:rb|gemspec|podspec)$/;
const QUOTED = /(?<=["'])[\w.-]+|%[qw]\W[\w\s-]+/g;

/** What a manifest says of packages, and what it says of their sources. */
interface Declared {
  names: string[];
  sources: string[];
}

/** The manifests in and below a lock file's folder, and the clients' settings there and above it. */
export async function manifestsOf(lock: string, change: Change, repo: Pick<Repo, "tree" | "blob">): Promise<Manifests> {
  const folderOf = (path: string): string =>
    path.replace(/(?:^|\/)(?:[^/]+\.(?:xcodeproj|xcworkspace)\/.*|(?:\.cargo\/)?[^/]*)$/, "");
  const folder = folderOf(lock);
  const counts = (path: string): boolean =>
    CLIENT_SETTINGS.test(path)
      ? isWithin(path, folder) || isWithin(folder, folderOf(path))
      : isWithin(path, folder) && roleOfPath(posix.basename(path)) === "manifest" && !path.includes("node_modules/");
  const entries = [...(await repo.tree(change.head)).values()].filter(({ path }) => counts(path));
  const declared = await Promise.all(
    entries.slice(0, MAX_MANIFESTS).map(async ({ path, blob }) => {
      const bytes = await repo.blob(blob);
      return declaredIn(posix.basename(path), (bytes && decodeText(bytes)) ?? "");
    }),
  );
  const asked = new Set(Array.from(new Set(declared.flatMap(({ names }) => names)), nameKey));
  return {
    changed: change.files.some(({ path }) => counts(path)),
    names: (name) => asked.has(name),
    namesSource: sourceTest(
      declared
        .flatMap(({ sources }) => sources)
        .join("\n")
        .toLowerCase(),
    ),
  };
}

async function declaredIn(file: string, text: string): Promise<Declared> {
  const parse = PARSERS.find(([pattern]) => pattern.test(file))?.[1];
  try {
    if (parse) return declaredInTables(await parse(text));
  } catch {
    // A package manager may allow more than the parser does, such as comments in JSON.
  }
  const code = text.replace(PROSE, "");
  const asking = PROGRAM.test(file) ? String(code.match(QUOTED) ?? "") : code;
  return { names: asking.match(/@?\w[\w./-]*/g) ?? [], sources: [code] };
}

function declaredInTables(manifest: unknown): Declared {
  const asked = sectionsIn(manifest, ASKS);
  const sources = [...asked, ...sectionsIn(manifest, REDIRECTS)].flatMap(textsIn);
  const aliased = sources.flatMap((wanted) => /^(?:npm|jsr):\/?(@?[^@]+)/.exec(wanted)?.[1] ?? []);
  return { names: [...asked.flatMap(namesIn), ...aliased], sources };
}

/** A section lists requirements, or has a key for each package, or one for each group of requirements. */
function namesIn(section: unknown): string[] {
  if (Array.isArray(section)) return section.flatMap((line) => textIn(line)?.match(/^[\w@./-]+/) ?? []);
  return fieldsOf(section).flatMap(([key, wanted]) =>
    Array.isArray(wanted) && wanted.some(textIn) ? namesIn(wanted) : (textIn(tableAt(wanted).package) ?? key),
  );
}

const fieldsOf = (value: unknown): [string, unknown][] =>
  typeof value === "object" && value !== null ? Object.entries(value) : [];
const boundFieldsOf = (value: unknown): [string, unknown][] => fieldsOf(value).filter(([key]) => !FREE.test(key));

function sectionsIn(value: unknown, heading: RegExp): unknown[] {
  return boundFieldsOf(value).flatMap(([key, inner]) => (heading.test(key) ? [inner] : sectionsIn(inner, heading)));
}

function textsIn(value: unknown): string[] {
  return typeof value === "string" ? [value] : boundFieldsOf(value).flatMap(([, inner]) => textsIn(inner));
}

/** An address names what lies under it, a client's registry all of its host, and `owner/name` a repository on a forge. */
function sourceTest(text: string): Manifests["namesSource"] {
  const words = text.match(/[\w@:/.+~%-]+/g) ?? [];
  const addresses = words.flatMap((word) => {
    // Terraform writes no scheme, and a variable that holds a password cuts it off.
    const bare = /^(?:@[\w-]+\.|[\w-]+\.[\w.-]+\/)/.test(word) ? `https://${word}` : [];
    return /(?:[a-z]{3,5}:\/\/|git@).*/.exec(word)?.[0] ?? bare;
  });
  const registries = text.match(/(?<=registry(?:server)?["' =:]{1,9})https?:\/\/[^\s/"']+/g) ?? [];
  const places = [...addresses, ...registries].flatMap((address) => placeOf(address) ?? []);
  // The first folder is as far as an index and its files agree. On a forge, that would be all of an owner's.
  const keyOf = (host: string, path: string[]): string => [host, ...path.slice(0, FORGE.test(host) ? 2 : 1)].join("/");
  const named = new Set(places.map(({ host, path }) => keyOf(host, path).replace(/(?<!\/)@.*/, "")));
  const repositories = new Set(words.map((word) => /^(?:\w+:)?(~?[\w-]+\/[\w.-]+)/.exec(word)?.[1]));
  return (address) => {
    const { host = "", path = [] } = placeOf(address) ?? {};
    return (
      named.has(keyOf(host, path)) ||
      (FORGE.test(host) ? repositories.has(path.slice(0, 2).join("/")) : named.has(host))
    );
  };
}
