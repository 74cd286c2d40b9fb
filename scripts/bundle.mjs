// Builds the bundle from nothing: node scripts/bundle.mjs [FOLDER]
// The same sources and lock file give the same bytes in any folder.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";
import ncc from "@vercel/ncc";
import { transform } from "esbuild";
import { tsImport } from "tsx/esm/api";
import { notices } from "./bundle/notices.mjs";

const root = resolve(fileURLToPath(new URL("..", import.meta.url)));
const out = resolve(process.argv[2] ?? join(root, "dist"));
const SHARED = "chunk.js";

if (existsSync(out) && readdirSync(out).length > 0 && !existsSync(join(out, SHARED))) {
  console.error(`${out} holds something other than a bundle. Name an empty folder.`);
  process.exit(2);
}

// Module ids are hashes of paths from the working folder.
process.chdir(root);
const { GRAMMARS } = await tsImport("../src/adapters/parser/grammars.ts", import.meta.url);
const { name, version, license } = JSON.parse(readFileSync("package.json", "utf8"));

// One build for both entry points, so that they share every chunk.
const { code, assets, stats } = await ncc(join(root, "scripts/bundle/entries.mjs"), {
  filename: SHARED,
  target: "es2022",
  transpileOnly: true,
  cache: false,
  quiet: true,
});
const modules = [...stats.compilation.modules].flatMap((module) => module.modules ?? module);
const sources = modules.flatMap((module) => module.resource ?? []);
// ncc leaves an import that it can't resolve to fail when it runs.
const missing = sources.filter((file) => file.includes("@@notfound")).map((file) => file.split("?")[1]);
if (missing.some((specifier) => specifier.startsWith("."))) throw new Error(`Cannot resolve ${missing.join(", ")}`);

// The help is made from the settings' schemas, and building those is most of the command's start-up.
const { helpText } = await tsImport("../src/cli/help.ts", import.meta.url);
const launcher = `#!/usr/bin/env node
if (process.argv.slice(2).join() === "--help") console.log(${JSON.stringify(helpText().trimEnd())});
else await (await import("./${SHARED}")).cli();
`;

const files = new Map([
  ["package.json", `${JSON.stringify({ name, version, license, type: "module" }, null, 2)}\n`],
  ["index.js", `import { action } from "./${SHARED}";\n\nawait action();\n`],
  ["cli.js", launcher],
  [SHARED, await minify(code)],
  ["tree-sitter/web-tree-sitter.mjs", await minify(readFileSync("node_modules/web-tree-sitter/web-tree-sitter.js"))],
  ["tree-sitter/web-tree-sitter.wasm", readFileSync("node_modules/web-tree-sitter/web-tree-sitter.wasm")],
]);
for (const [file, { source }] of Object.entries(assets)) {
  // ncc also copies what it guesses that the code reads, which is nothing that the bundle needs.
  if (file.endsWith(`.${SHARED}`)) files.set(file, await minify(source));
}
for (const language of Object.keys(GRAMMARS)) {
  const wasm = readFileSync(`node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-${language}.wasm`);
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };
  files.set(`tree-sitter/tree-sitter-${language}.wasm.br`, brotliCompressSync(wasm, { params }));
}
for (const folder of ["prompts", "templates"]) {
  for (const file of readdirSync(folder, { recursive: true }).filter((file) => /\.(md|yml)$/.test(file))) {
    files.set(`${folder}/${file.replaceAll(sep, "/")}`, readFileSync(join(folder, file)));
  }
}
files.set("licenses.txt", notices(sources, Object.keys(GRAMMARS)));

const leaks = [...files].filter(
  ([, content]) => content.includes(join(root, "node_modules")) || content.includes(join(root, "src")),
);
if (leaks.length > 0) throw new Error(`This folder's path would be in ${leaks.map(([file]) => file).join(", ")}`);

rmSync(out, { recursive: true, force: true });
for (const [file, content] of files) {
  mkdirSync(dirname(join(out, file)), { recursive: true });
  writeFileSync(join(out, file), content, { mode: file === "cli.js" ? 0o755 : 0o644 });
}
const bytes = [...files.values()].reduce((sum, content) => sum + Buffer.byteLength(content), 0);
console.log(`Wrote ${files.size} files, ${(bytes / 1e6).toFixed(1)} MB, to ${out}`);

/**
 * Names stay for stack traces: esbuild's `keepNames` would set one on every closure as it is made. Lines are short enough
 * for Node to print the one that threw.
 */
async function minify(source) {
  const options = { minifyWhitespace: true, minifySyntax: true, lineLimit: 240, format: "esm", target: "node20" };
  return (await transform(source.toString(), options)).code;
}
