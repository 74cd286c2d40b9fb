import { posix } from "node:path";
import { familyOf } from "../code/languages.js";
import type { ObjectId, Repo } from "../core/repo.js";
import { groupBy, remember } from "../lib/maps.js";
import { isWithin } from "../lib/paths.js";
import { decodeText } from "../lib/text.js";
import { BUILD_SETTINGS, buildOutputs } from "./build-output.js";
import { looksGenerated } from "./generated.js";

const VENDOR_FOLDER =
  /(?<=^|\/)(?:_?vendor(?:ed)?|(?:third|3rd)[_-]?party|Pods|Godeps|Carthage|node_modules|bower_components)\//gi;
const GENERATED_FOLDER = /(?:^|\/)(?:_*generated_*|gen|autogen)\//i;

/** What package managers write into a folder that they fill. */
const INVENTORIES = [
  "modules.txt",
  "autoload.php",
  "composer/installed.json",
  "Manifest.lock",
  "vendor.txt",
  "Godeps.json",
];
/** What a library brings along when it is copied. Only capitals tell it from a project's own `license.rb`. */
const PROVENANCE =
  /^(?:(?:UN)?LICEN[CS]E|COPYING|COPYRIGHT)(?:[._-][A-Z\d][A-Z\d.-]*)?(?:\.(?:md|txt|rst))?$|^(?:\.cargo-checksum\.json|README\.chromium|METADATA)$/;
/** Without capitals, it takes the words of a public licence. */
const MAY_BE_LICENCE = /^(?:licen[cs]e|copying)(?:\.(?:md|txt|rst))?$/i;
const PUBLIC_LICENCE = /permission is hereby granted|redistribution and use|(?:apache|public) licen[cs]e/i;

/** The owner's reversed domain, where a language makes it part of the path. */
const NAMESPACE = /(?:^|\/)(?:java|kotlin|scala)\/([^/]+\/[^/]+)\//;

const WEB_OUTPUT = /(?<=^|\/)dist\/.*\.(?:[cm]?js|d\.[cm]?ts|css|html|map|json|txt|svg)$/;

/** A tool's folder, and the file beside it which shows that the project uses that tool. */
const TOOL_FOLDERS: { role: FolderRole; folder: string; beside: string[] }[] = [
  { role: "vendored", folder: "node_modules/|[.]yarn/(?:cache|releases|plugins|sdks)/", beside: ["package.json"] },
  { role: "vendored", folder: "bower_components/", beside: ["bower.json"] },
  { role: "vendored", folder: "Carthage/(?:Build|Checkouts)/", beside: ["Cartfile"] },
  { role: "vendored", folder: "vendor/(?:bundle|cache)/", beside: ["Gemfile"] },
  { role: "vendored", folder: "vendor/javascript/", beside: ["config/importmap.rb"] },
  { role: "generated", folder: "[.](?:next|nuxt)/", beside: ["package.json"] },
  { role: "generated", folder: "target/(?:classes|debug|release)/", beside: ["pom.xml", "Cargo.toml"] },
  {
    role: "generated",
    folder: "build/(?:generated|classes|intermediates)/",
    beside: ["build.gradle", "build.gradle.kts"],
  },
];
const TOOLS = TOOL_FOLDERS.map((tool) => ({ ...tool, folder: new RegExp(`(?<=^|/)(?:${tool.folder})`) }));

const NEIGHBOURS_ASKED = 5;

type FolderRole = "vendored" | "generated";

export function inVendorFolder(path: string): boolean {
  return path.search(VENDOR_FOLDER) !== -1;
}

export function inGeneratedFolder(path: string): boolean {
  return GENERATED_FOLDER.test(path);
}

/** A folder's name only raises the question. What the commit holds in and beside the folder answers it. */
export async function readFolders(
  repo: Repo,
  commit: ObjectId,
): Promise<(path: string) => Promise<FolderRole | undefined>> {
  const tree = await repo.tree(commit);
  let byFolder: Map<string, string[]> | undefined;
  const filesIn = (folder: string): string[] => {
    byFolder ??= groupBy(tree.keys(), posix.dirname);
    return byFolder.get(folder) ?? [];
  };
  const texts = new Map<string, Promise<string>>();
  const textOf = (path: string): Promise<string> =>
    remember(texts, path, async () => {
      const bytes = await repo.blob(tree.get(path)?.blob ?? "");
      return (bytes && decodeText(bytes)) ?? "";
    });

  async function showsProvenance(file: string): Promise<boolean> {
    const name = posix.basename(file);
    // The packages of a monorepo carry copies of its own licence.
    if (familyOf(file) !== undefined || tree.get(file)?.blob === tree.get(name)?.blob) return false;
    return PROVENANCE.test(name) || (MAY_BE_LICENCE.test(name) && PUBLIC_LICENCE.test(await textOf(file)));
  }
  const licensed = new Map<string, Promise<boolean>>();
  const hasProvenance = (folder: string): Promise<boolean> =>
    remember(licensed, folder, async () => (await Promise.all(filesIn(folder).map(showsProvenance))).includes(true));

  let ownNamespaces: Set<string | undefined> | undefined;
  /** A library that was moved into the project's own namespace is a fork, which the team keeps up by hand. */
  function isAdopted(path: string): boolean {
    const namespaceOf = (file: string): string | undefined => NAMESPACE.exec(file)?.[1];
    if (namespaceOf(path) === undefined) return false;
    ownNamespaces ??= new Set([...tree.keys()].filter((file) => !inVendorFolder(file)).map(namespaceOf));
    return ownNamespaces.has(namespaceOf(path));
  }

  async function isVendored(path: string): Promise<boolean> {
    for (const { 0: name, index } of path.matchAll(VENDOR_FOLDER)) {
      const root = path.slice(0, index) + name;
      if (INVENTORIES.some((file) => tree.has(root + file))) return true;
      for (let folder = posix.dirname(path); folder.length > root.length; folder = posix.dirname(folder))
        if ((await hasProvenance(folder)) && !isAdopted(path)) return true;
    }
    return false;
  }

  const outputs = new Map<string, Promise<string[]>>();
  /** That a project has a build doesn't say that it builds into `dist/`. */
  async function isBuilt(path: string): Promise<boolean> {
    const start = path.search(WEB_OUTPUT);
    if (start === -1) return false;
    const project = path.slice(0, start);
    const written = await remember(outputs, project, async () => {
      if (tree.has(`${project}.gitignore`) && /^\/?dist\/?\r?$/m.test(await textOf(`${project}.gitignore`)))
        return ["dist"];
      const names = filesIn(project.slice(0, -1) || ".").map((file) => posix.basename(file));
      const settings = names.filter((name) => BUILD_SETTINGS.test(name));
      return buildOutputs(
        await Promise.all(settings.map(async (name) => ({ name, text: await textOf(project + name) }))),
      );
    });
    return written.some((output) => isWithin(path, project + output));
  }

  const generated = new Map<string, Promise<boolean>>();
  /** A new file is taken for what its neighbours of the same kind are. */
  function joinsGenerated(path: string): Promise<boolean> {
    const [folder, extension] = [posix.dirname(path), posix.extname(path)];
    return remember(generated, `${folder}/${extension}`, async () => {
      const neighbours = filesIn(folder).filter((file) => posix.extname(file) === extension);
      const marks = neighbours
        .slice(0, NEIGHBOURS_ASKED)
        .map(async (file) => looksGenerated(file, await textOf(file), () => textOf(file)));
      return marks.length > 0 && (await Promise.all(marks)).every(Boolean);
    });
  }

  return async (path) => {
    if (await isVendored(path)) return "vendored";
    for (const { role, folder, beside } of TOOLS) {
      const start = path.search(folder);
      if (start !== -1 && beside.some((name) => tree.has(path.slice(0, start) + name))) return role;
    }
    if (await isBuilt(path)) return "generated";
    const mayJoin = !tree.has(path) && (inGeneratedFolder(path) || WEB_OUTPUT.test(path));
    return mayJoin && (await joinsGenerated(path)) ? "generated" : undefined;
  };
}
