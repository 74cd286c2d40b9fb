import { posix } from "node:path";

const LANGUAGES: Record<string, string> = {
  bash: "sh bash zsh ksh bats",
  batch: "bat cmd",
  c: "c h",
  clojure: "clj cljs cljc",
  cpp: "cc cpp cxx hh hpp hxx cu",
  csharp: "cs",
  css: "css scss sass less",
  dart: "dart",
  elixir: "ex exs",
  erlang: "erl hrl",
  fsharp: "fs fsx",
  go: "go",
  graphql: "graphql gql",
  groovy: "groovy gradle",
  haskell: "hs",
  html: "html htm",
  java: "java",
  javascript: "js mjs cjs jsx",
  json: "json jsonc json5",
  julia: "jl",
  kotlin: "kt kts",
  lua: "lua",
  markdown: "md markdown",
  objc: "m mm",
  ocaml: "ml mli",
  perl: "pl pm",
  php: "php phtml",
  powershell: "ps1 psm1",
  protobuf: "proto",
  python: "py pyi pyw",
  r: "r",
  ruby: "rb rake",
  rust: "rs",
  scala: "scala sc",
  solidity: "sol",
  sql: "sql",
  svelte: "svelte",
  swift: "swift",
  terraform: "tf tfvars hcl",
  toml: "toml",
  tsx: "tsx",
  typescript: "ts mts cts",
  vue: "vue",
  xml: "xml",
  yaml: "yml yaml",
  zig: "zig",
};

const LANGUAGE_BY_EXTENSION = new Map(
  Object.entries(LANGUAGES).flatMap(([language, extensions]) =>
    extensions.split(" ").map((extension) => [extension, language] as const),
  ),
);

export function languageOf(path: string): string | undefined {
  const name = posix.basename(path).toLowerCase();
  const dot = name.lastIndexOf(".");
  return dot === -1 ? undefined : LANGUAGE_BY_EXTENSION.get(name.slice(dot + 1));
}
