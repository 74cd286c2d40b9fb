import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { checkLock } from "../../src/checks/locks/check.js";
import { check } from "./check.js";

interface Package {
  name: string;
  version?: string;
  from?: string;
  content?: string;
  needs?: string[];
}

const HOME = "https://packages.example";
const AWAY = "https://elsewhere.example";
const filled = ({ name, version = "1.0.0", from = HOME, content = name + version, needs = [] }: Package) => ({
  name,
  version,
  from,
  needs,
  url: `${from}/${name}/-/${name}-${version}.tgz`,
  sri: `sha512-${createHash("sha512").update(content).digest("base64")}`,
  hex: createHash("sha256").update(content).digest("hex"),
  ranges: Object.fromEntries(needs.map((need) => [need, "^1.0.0"])),
});
type Filled = ReturnType<typeof filled>;
const json = (value) => JSON.stringify(value, null, 2);
const each = (packages: Filled[], write: (one: Filled) => string) => packages.map(write).join("\n");
const asking = (dependencies, rest = {}) => ({ "package.json": json({ ...rest, dependencies }) });
const under = (heading, lines) => (lines.length > 0 ? `${heading}\n${lines.join("\n")}\n` : "");

const FORMATS: Record<string, (packages: Filled[]) => string> = {
  "package-lock.json": (all) =>
    json({
      packages: Object.fromEntries(
        all.map((p) => [
          `node_modules/${p.name}`,
          { version: p.version, resolved: p.url, integrity: p.sri, dependencies: p.ranges },
        ]),
      ),
    }),
  "npm-shrinkwrap.json": (all) =>
    json({
      dependencies: Object.fromEntries(
        all.map((p) => [p.name, { version: p.version, resolved: p.url, integrity: p.sri, requires: p.ranges }]),
      ),
    }),
  "yarn.lock": (all) =>
    each(
      all,
      (p) =>
        `${p.name}@^1.0.0:\n  version "${p.version}"\n  resolved "${p.url}"\n  integrity ${p.sri}\n${under(
          "  dependencies:",
          p.needs.map((need) => `    ${need} "^1.0.0"`),
        )}`,
    ),
  "berry/yarn.lock": (all) =>
    `__metadata:\n  version: 8\n  cacheKey: 10c0\n\n${each(
      all,
      (p) =>
        `"${p.name}@npm:^1.0.0":\n  version: ${p.version}\n  resolution: "${p.name}@npm:${p.version}${p.from === HOME ? "" : `::__archiveUrl=${encodeURIComponent(p.url)}`}"\n${under(
          "  dependencies:",
          p.needs.map((need) => `    ${need}: "npm:^1.0.0"`),
        )}  checksum: 10c0/${p.hex}\n`,
    )}`,
  "pnpm-lock.yaml": (all) =>
    `packages:\n\n${each(all, (p) => `  ${p.name}@${p.version}:\n    resolution: {integrity: ${p.sri}${p.from === HOME ? "" : `, tarball: ${p.url}`}}\n`)}\nsnapshots:\n\n${each(
      all,
      (p) =>
        `  ${p.name}@${p.version}:\n${under(
          "    dependencies:",
          p.needs.map((need) => `      ${need}: 1.0.0`),
        )}`,
    )}`,
  "bun.lock": (all) =>
    each(
      all,
      (p) =>
        `    "${p.name}": ["${p.name}@${p.version}", "${p.from === HOME ? "" : p.url}", ${JSON.stringify({ dependencies: p.ranges }).replaceAll(":", ": ")}, "${p.sri}"],`,
    ),
  "uv.lock": (all) =>
    each(
      all,
      (p) =>
        `[[package]]\nname = "${p.name}"\nversion = "${p.version}"\nsource = { registry = "${HOME}/simple" }\ndependencies = [${p.needs.map((need) => `{ name = "${need}" }`)}]\nsdist = { url = "${p.from}/f/${p.name}-${p.version}.tar.gz", hash = "sha256:${p.hex}" }\n`,
    ),
  "Cargo.lock": (all) =>
    each(
      all,
      (p) =>
        `[[package]]\nname = "${p.name}"\nversion = "${p.version}"\nsource = "sparse+${p.from}/"\nchecksum = "${p.hex}"\ndependencies = ${JSON.stringify(p.needs)}\n`,
    ),
  "Gemfile.lock": (all) =>
    `${each(all, (p) => `GEM\n  remote: ${p.from}/\n  specs:\n    ${p.name} (${p.version})\n${p.needs.map((need) => `      ${need} (>= 1)\n`).join("")}`)}\nCHECKSUMS\n${each(all, (p) => `  ${p.name} (${p.version}) sha256=${p.hex}`)}\n`,
  "composer.lock": (all) =>
    json({
      packages: all.map((p) => ({
        name: p.name,
        version: p.version,
        dist: { url: `${p.from}/${p.name}.zip`, reference: p.hex },
        require: p.ranges,
      })),
    }),
};

/** `priority title` of each finding. */
async function compare(path: string, before: string, text: string, manifests: Record<string, string> = {}) {
  const [lines, old] = [text.split("\n"), new Set(before.split("\n"))];
  const added = new Set(lines.flatMap((line, at) => (old.has(line) ? [] : at + 1)));
  const file = { path, role: "lock" as const, text, lines, added, baseText: async () => before };
  const files = Object.keys(manifests).map((name) => ({
    path: path.replace(/[^/]+$/, name),
    blob: name,
    mode: "100644",
  }));
  const repo = {
    tree: async () => new Map(files.map((entry) => [entry.path, entry])),
    blob: async (name) => Buffer.from(manifests[name] ?? ""),
  };
  const violations = await checkLock(file, { change: { files } as never, repo, isIgnored: false, notes: [] });
  return violations.map(({ priority, identity }) => `${priority} ${identity?.split(" ")[0]}`);
}

describe.each(Object.entries(FORMATS))("%s", (path, write) => {
  const [alpha, beta] = [{ name: "alpha" }, { name: "beta" }];
  const found = (head: Package[], manifests?) =>
    compare(path, write([alpha, beta].map(filled)), write(head.map(filled)), manifests);

  test("an upgrade, a removal and a package that a manifest asks for are quiet", async () => {
    const brought = [{ name: "gamma", needs: ["delta"] }, { name: "delta" }];
    expect(await found([{ ...alpha, version: "1.1.0", needs: ["gamma"] }, ...brought])).toEqual([]);
    expect(await found([alpha, beta, ...brought], asking({ gamma: "1" }))).toEqual([]);
    const moved = [{ ...alpha, version: "1.1.0", from: AWAY }, beta];
    expect(await found(moved, { ".npmrc": `registry=${AWAY}/` })).toEqual([]);
  });

  test("what no upgrade does is found", async () => {
    expect(await found([{ ...alpha, version: "1.1.0", from: AWAY }, beta])).toEqual(["P1 host"]);
    expect(await found([{ ...alpha, from: AWAY }, beta])).toEqual(["P2 host"]);
    expect(await found([{ ...alpha, from: HOME.replace("https", "http") }, beta])).toContain("P2 plain");
    expect(await found([{ ...alpha, needs: ["gamma"] }, beta, { name: "gamma" }])).toEqual(["P2 unexplained"]);
    expect(await found([{ ...alpha, content: "other" }, beta])).toEqual(["P1 hash"]);
    expect(await found([{ ...alpha, content: "other", from: AWAY }, beta])).toEqual(["P0 hash"]);
  });
});

/** The formats that are read as rows. A package's `from` is its owner in those that have no registry. */
const ROWS: Record<string, (all: Filled[]) => string> = {
  "packages.lock.json": (all) =>
    json({ dependencies: { "net8.0": keyed(all, (p) => [p.name, { resolved: p.version, contentHash: p.sri }]) } }),
  "deno.lock": (all) => json({ npm: keyed(all, (p) => [`${p.name}@${p.version}_peer@1.0.0`, { integrity: p.sri }]) }),
  "pubspec.lock": (all) =>
    `packages:\n${each(all, (p) => `  ${p.name}:\n    description:\n      sha256: "${p.hex}"\n      url: "${p.from}"\n    source: hosted\n    version: "${p.version}"`)}`,
  "mix.lock": (all) =>
    `%{\n${each(all, (p) => `  "${p.name}": {:hex, :${p.name}, "${p.version}", "${p.hex}", [:mix], [{:hex, "~> 1.0", [hex: :hex]}], "hexpm", "${p.hex}"},`)}\n}`,
  "Podfile.lock": (all) =>
    `PODS:\n${each(all, (p) => `  - ${p.name}/Core (${p.version}):\n    - alpha (= 0.1)`)}\nSPEC CHECKSUMS:\n${each(all, (p) => `  ${p.name}: ${p.hex}`)}\n`,
  ".terraform.lock.hcl": (all) => each(all, (p) => provider([`h1:${p.sri}`, `zh:${p.hex}`, "zh:same"], p)),
  "Package.resolved": (all) =>
    json({
      pins: all.map((p) => ({
        identity: p.name,
        location: `${FORGE}/${ownerOf(p)}/${p.name}.git`,
        state: { revision: p.hex, version: p.version },
      })),
    }),
  "flake.lock": (all) =>
    json({
      nodes: keyed(all, (p) => [
        p.name,
        { locked: { type: "github", owner: ownerOf(p), repo: p.name, rev: p.version, narHash: p.sri } },
      ]),
    }),
};
const FORGE = "https://github.com";
const keyed = (all: Filled[], entry: (one: Filled) => [string, object]) => Object.fromEntries(all.map(entry));
const ownerOf = ({ from }: Filled) => (from === HOME ? "us" : "them");
const provider = (hashes: string[], { from, name, version } = filled({ name: "alpha" })) =>
  `provider "${new URL(from).host}/us/${name}" {\n  version = "${version}"\n  hashes = ${json(hashes)}\n}\n`;

describe("lock files that are read as rows", () => {
  const [alpha, beta] = [{ name: "alpha" }, { name: "beta" }];
  const found = (path: string, head: Package[], manifests?) => {
    const write = (all: Package[]) => ROWS[path]?.(all.map(filled)).replaceAll("\n", "\r\n") ?? "";
    return compare(path, write([alpha, beta]), write(head), manifests);
  };

  test.each(Object.keys(ROWS))("%s: an upgrade is quiet, unlike another hash or a stray package", async (path) => {
    expect(await found(path, [{ ...alpha, version: "1.1.0" }, { name: "gamma" }])).toEqual([]);
    expect(await found(path, [{ ...alpha, content: "other" }, beta])).toEqual(["P1 hash"]);
    const stray = path === "Podfile.lock" ? [] : ["P2 unexplained"];
    expect(await found(path, [alpha, beta, { name: "gamma" }])).toEqual(stray);
  });

  const [upgraded, other] = [{ version: "1.1.0" }, { content: "other" }];
  test.each([
    ["pubspec.lock", other, {}, ["P0 hash"]],
    ["pubspec.lock", upgraded, { "pubspec.yaml": `homepage: ${AWAY}` }, ["P1 host"]],
    ["pubspec.lock", upgraded, { "pubspec.yaml": `dependencies:\n  alpha:\n    hosted: ${AWAY}` }, []],
    [".terraform.lock.hcl", other, { "main.tf": "" }, ["P2 host"]],
    [".terraform.lock.hcl", other, { "main.tf": 'source = "elsewhere.example/us/alpha"' }, []],
    ["Package.resolved", {}, {}, []],
    ["Package.resolved", other, {}, ["P1 hash"]],
    ["Package.resolved", upgraded, {}, ["P2 host"]],
    ["Package.resolved", upgraded, { "Package.swift": `.package(url: "${FORGE}/us/alpha")` }, ["P1 host"]],
    ["Package.resolved", upgraded, { "Package.swift": `.package(url: "${FORGE}/Them/alpha.git")` }, []],
    ["flake.lock", upgraded, { "flake.nix": 'url = "github:us/alpha/main";' }, ["P1 host"]],
    ["flake.lock", upgraded, { "flake.nix": 'url = "github:them/alpha/main";' }, []],
  ])("%s: a new source with %j and %j gives %j", async (path, change, manifests, expected) => {
    expect(await found(path, [{ ...alpha, ...change, from: AWAY }, beta], manifests)).toEqual(expected);
  });

  test("a Composer package is known by its repository, not by the host of its archive", async () => {
    const at = (from, version) => FORMATS["composer.lock"]?.([filled({ ...alpha, version, from })]) ?? "";
    const [ours, theirs] = ["us", "them"].map((owner) => `https://api.github.com/repos/${owner}/alpha/zipball`);
    const found = (manifests?) => compare("composer.lock", at(ours, "1.0.0"), at(theirs, "1.1.0"), manifests);
    expect(await found()).toEqual(["P2 host"]);
    expect(await found({ "composer.json": json({ repositories: [{ url: `${FORGE}/them/alpha` }] }) })).toEqual([]);
  });

  test("a provider may gain platforms, and a pod from a folder may change", async () => {
    const hashes = (...now: string[]) => compare(".terraform.lock.hcl", provider(["h1:a"]), provider(now));
    expect(await hashes("h1:a", "h1:b", "zh:c")).toEqual([]);
    expect(await hashes("h1:b")).toEqual(["P2 hash"]);
    const local = (content) =>
      `${ROWS["Podfile.lock"]?.([filled({ ...alpha, content })])}EXTERNAL SOURCES:\n  alpha:\n    :path: "../alpha"\n`;
    expect(await compare("Podfile.lock", local("a"), local("b"))).toEqual([]);
    expect(await compare("Podfile.lock", local("a").replace(/EXTERNAL.*/s, ""), local("b"))).toEqual([]);
  });
});

describe("lock files", () => {
  const npm = (...packages: Package[]) => FORMATS["package-lock.json"]?.(packages.map(filled)) ?? "";
  const sum = (content) => filled({ name: content }).hex;

  test("a change to one alone blocks on the line of the hash, and an ignored one names nothing", async () => {
    const before = { "package-lock.json": npm({ name: "alpha" }) };
    const after = { "package-lock.json": npm({ name: "alpha", from: AWAY, content: "other" }) };
    const { found, findings } = await check(after, { before });
    expect(found).toEqual(["P0 lock-file package-lock.json:6"]);
    expect(findings[0]?.failurePath).toMatch(/`alpha@1\.0\.0`.*`elsewhere\.example`/);
    const ignored = await check(after, { before, settings: { ignore: ["*.json"] } });
    expect(ignored.found).toEqual(found);
    expect(JSON.stringify(ignored.findings)).not.toMatch(/alpha|elsewhere/);
  });

  test("one package at another's address is found, and a stronger algorithm is no other hash", async () => {
    const before = npm({ name: "alpha" });
    const swapped = npm({ name: "alpha", version: "1.1.0" }).replace("/alpha/-/alpha", "/omega/-/omega");
    expect(await compare("package-lock.json", before, swapped)).toEqual(["P1 swap"]);
    expect(await compare("package-lock.json", before.replace(/sha512-[^"]+/, "sha1-AAAA"), before)).toEqual([]);
  });

  test("names that differ in a sign are two packages, except in Python", async () => {
    const found = (path: string, manifests?) => {
      const [before = "", after = ""] = ["a-b", "a.b"].map((name) => FORMATS[path]?.([filled({ name })]));
      return compare(path, before, after.replaceAll("/a.b-1", "/a-b-1").replace("/-/a-b", "/-/a.b"), manifests);
    };
    expect(await found("package-lock.json", asking({ "a.b": "1" }))).toEqual([]);
    expect(await found("uv.lock")).toEqual(["P1 hash"]);
  });

  test("a version may not lose its hash, nor come from another version's address", async () => {
    const before = npm({ name: "alpha" });
    const found = (after) => compare("package-lock.json", before, after);
    const bare = before.replace(/ *"integrity".*\n/, "");
    expect(await found(before.replace(/sha512-[^"]+/, "sha1-AAAA"))).toEqual(["P2 weak"]);
    expect(await found(bare.replace("alpha-1.0.0", "alpha-0.7.0"))).toEqual(["P1 swap", "P2 weak"]);
    expect(await found(before.replace('"1.0.0"', '"0.9.0"'))).toEqual(["P2 swap"]);
    expect(await found(bare.replace(/"resolved": "[^"]+"/, '"inBundle": true'))).toEqual([]);
    const removal = await check({ "package-lock.json": bare }, { before: { "package-lock.json": before } });
    expect(removal.found).toEqual(["P2 lock-file package-lock.json:5"]);
  });

  test.each([
    [asking({}, { repository: `${FORGE}/us/app` }), `${FORGE}/them`, false],
    [asking({}, { homepage: AWAY }), AWAY, false],
    [asking({ beta: `${FORGE}/us/beta` }), `${FORGE}/them`, false],
    [asking({ beta: `${FORGE}/us/beta` }), `${FORGE}/us/beta/../../them`, false],
    [asking({ beta: `${AWAY}/us/beta.tgz` }), `${AWAY}/them`, false],
    [asking({ alpha: "them/alpha" }), `${AWAY}/them`, false],
    [{ ".npmrc": `# registry=${AWAY}` }, AWAY, false],
    [asking({ alpha: "them/alpha" }), `${FORGE}/them`, true],
    [asking({}, { overrides: { alpha: `${AWAY}/us/alpha.tgz` } }), `${AWAY}/us`, true],
    [{ ".npmrc": `@us:registry=${AWAY}/us` }, `${AWAY}/files`, true],
    [{ Gemfile: 'source "https://#{token}@elsewhere.example"' }, AWAY, true],
  ])("whether %j names %s as a source: %s", async (manifests, from, isNamed) => {
    const found = (change) =>
      compare("package-lock.json", npm({ name: "alpha" }), npm({ name: "alpha", from, ...change }), manifests);
    expect(await found({ version: "1.1.0" })).toEqual(isNamed ? [] : ["P1 host"]);
    expect(await found({ content: "other" })).toEqual([isNamed ? "P2 hash" : "P0 hash"]);
  });

  test.each([
    ["package.json", json({ scripts: { build: "x" }, keywords: ["build"], dependencies: { a: "build" } }), false],
    ["package.json", json({ devDependencies: { a: "npm:build@1" } }), true],
    ["Cargo.toml", '[dependencies]\na = { version = "1", features = ["build"] }', false],
    ["Cargo.toml", '[target.x.dev-dependencies]\na = { package = "build" }', true],
    ["pyproject.toml", '[dependency-groups]\nbuild = ["a"]', false],
    ["pyproject.toml", '[dependency-groups]\na = ["Build[b]>=1"]', true],
    ["Gemfile", 'group :build do # gem "build"', false],
    ["Gemfile", 'gem "build"', true],
  ])("whether a %s with %j asks for `build`: %s", async (file, text, isAsked) => {
    const [before, after] = [npm({ name: "alpha" }), npm({ name: "alpha" }, { name: "build" })];
    const found = await compare("package-lock.json", before, after, { [file]: text });
    expect(found).toEqual(isAsked ? [] : ["P2 unexplained"]);
  });

  test.each([
    ["e2e", ["P1 hash"]],
    ["Shop.Tests", ["P1 hash"]],
    ["test/fixtures/app", []],
  ])("a test project's is checked, and a fixture is not: %s", async (folder, expected) => {
    const after = npm({ name: "alpha", from: AWAY, content: "other" });
    expect(await compare(`${folder}/package-lock.json`, npm({ name: "alpha" }), after)).toEqual(expected);
  });

  test("a second version, installed under the package that needs it, is known by its own name", async () => {
    const before = npm({ name: "alpha" });
    const nested = npm({ name: "alpha", version: "1.1.0", needs: ["beta"] }, { name: "beta" }).replace(
      '"node_modules/beta"',
      '"node_modules/@scope/outer/node_modules/alpha/node_modules/beta"',
    );
    expect(await compare("package-lock.json", before, nested)).toEqual([]);
  });

  test("a git dependency may move on its branch, but not to another repository", async () => {
    const at = (repository, commit) =>
      npm({ name: "alpha", content: commit }).replace(
        /https:[^"]+/,
        `git+ssh://git@forge.example/${repository}.git#${commit}`,
      );
    const found = (after, manifests?) => compare("package-lock.json", at("us/alpha", "a1"), after, manifests);
    expect(await found(at("us/alpha", "b2"))).toEqual([]);
    expect(await found(at("them/alpha", "b2"))).toEqual(["P1 host"]);
    expect(
      await found(at("them/alpha", "b2"), asking({ alpha: "git+ssh://git@forge.example/them/alpha.git#main" })),
    ).toEqual([]);
  });

  test("a version may gain and lose files, but none may change", async () => {
    const poetry = (files) =>
      `[[package]]\nname = "alpha"\nversion = "1"\nfiles = [${Object.entries(files).map(([file, content]) => `{file = "${file}", hash = "sha256:${sum(content)}"}`)}]\n`;
    const before = poetry({ "a.whl": "a", "b.whl": "b" });
    expect(await compare("poetry.lock", before, poetry({ "b.whl": "b", "c.whl": "c" }))).toEqual([]);
    expect(await compare("poetry.lock", before, poetry({ "a.whl": "x", "b.whl": "b" }))).toEqual(["P1 hash"]);
  });

  test("go.sum may gain a module, but not a second sum", async () => {
    const before = "code.example/a v1.0.0 h1:one=\n";
    expect(await compare("go.sum", before, `${before}code.example/b v1.0.0/go.mod h1:two=\n`)).toEqual([]);
    expect(await compare("go.sum", before, `${before}code.example/a v1.0.0 h1:two=\n`)).toEqual(["P1 hash"]);
  });

  test("of an unknown or broken format, the addresses are compared", async () => {
    expect(await compare("pubspec.lock", `url: "${HOME}"`, `url: "${AWAY}"`)).toEqual(["P2 host"]);
    expect(await compare("package-lock.json", npm({ name: "a" }), `${npm({ name: "a", from: AWAY })},`)).toEqual([
      "P2 host",
    ]);
  });
});
