import { existsSync, readdirSync, readFileSync } from "node:fs";

/** Packages whose files are copied rather than bundled. */
const COPIED = ["node_modules/web-tree-sitter", "node_modules/@vscode/tree-sitter-wasm"];

/** The grammars come compiled, without their own licences. Each is MIT, with this holder. */
const GRAMMAR_HOLDERS = {
  go: "2014 Max Brunsfeld",
  java: "2017 Ayman Nadeem",
  javascript: "2014 Max Brunsfeld",
  python: "2016 Max Brunsfeld",
  rust: "2017 Maxim Sokolov",
  tsx: "2017 Max Brunsfeld",
  typescript: "2017 Max Brunsfeld",
};

const read = (file) => readFileSync(file, "utf8").replaceAll("\r\n", "\n").trim();

/** The licence notices for the source files that went into a bundle. Packages with the same text share one copy. */
export function notices(sources, languages) {
  const packageOf = (file) => /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file.replaceAll("\\", "/"))?.[0] ?? [];
  const folders = new Set([...sources.filter((file) => !file.includes("@@notfound")).flatMap(packageOf), ...COPIED]);
  const entries = [...[...folders].map(packageNotice), ...languages.map(grammarNotice)];
  const byText = new Map();
  for (const { title, text } of entries.sort((a, b) => (a.title < b.title ? -1 : 1))) {
    byText.set(text, new Set(byText.get(text)).add(title));
  }
  const sections = [...byText].map(([text, titles]) => `${[...titles].join("\n")}\n\n${text}\n`);
  return [`review-loop\n\n${read("LICENSE")}\n`, ...sections].join(`\n${"-".repeat(80)}\n\n`);
}

function packageNotice(folder) {
  const { name, version, license, author } = JSON.parse(read(`${folder}/package.json`));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  const texts = files.sort().map((file) => read(`${folder}/${file}`));
  if (texts.length === 0 && !license) throw new Error(`${name} names no licence, so it can't be bundled.`);
  const readme = existsSync(`${folder}/README.md`) ? read(`${folder}/README.md`) : "";
  if (texts.length === 0) texts.push(/^Copyright [\s\S]*?IN THE\s+SOFTWARE\./m.exec(readme)?.[0] ?? "");
  const by = author ? `By ${author.name ?? author}. ` : "";
  const text = texts.join("\n\n") || `${by}The package names its licence, ${license}, and ships no copy of it.`;
  return { title: `${name} ${version} (${license ?? "see below"})`, text };
}

function grammarNotice(language) {
  const holder = GRAMMAR_HOLDERS[language];
  if (!holder) throw new Error(`Add the copyright holder of the ${language} grammar to scripts/bundle/notices.mjs.`);
  const text = read("node_modules/web-tree-sitter/LICENSE").replace(/^Copyright .*/m, `Copyright (c) ${holder}`);
  return { title: `tree-sitter grammar for ${language} (MIT)`, text };
}
