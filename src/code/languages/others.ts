import { type Language, programming } from "../language.js";
import {
  bracketed,
  C_SYNTAX,
  CHARACTER,
  DOUBLE_QUOTED,
  HASH_COMMENT,
  HASH_SYNTAX,
  hereDocument,
  LONG_DOUBLE_QUOTED,
  LONG_QUOTED_VALUE,
  LONG_SINGLE_QUOTED,
  NESTED_C_SYNTAX,
  QUOTED_C_SYNTAX,
  REGEX_LITERAL,
  SINGLE_QUOTED,
  SLASH_COMMENT,
  SPACED_HASH_COMMENT,
  TRIPLE_DOUBLE_QUOTED,
  upTo,
} from "../syntax.js";

/** Programming languages whose records are too short for a file each, in alphabetical order. */
export const OTHER_LANGUAGES: Language[] = [
  programming("clojure", ["clj", "cljs", "cljc"], {
    syntax: { comments: [/;.*/], strings: [LONG_DOUBLE_QUOTED], verbatim: [/\\./] },
  }),
  programming("csharp", ["cs"], {
    syntax: { ...C_SYNTAX, strings: [/"(?<=@\$?")(?:""|[^"])*"/, TRIPLE_DOUBLE_QUOTED, DOUBLE_QUOTED, CHARACTER] },
    files: {
      test: /[^/]*[a-z\d](?:Tests?|IT)\.cs/,
      manifest: /[^/]*\.(?:cs|vb)proj/,
      lock: /packages\.lock\.json/,
      generated: /[^/]*\.(?:g|designer)\.cs/,
    },
  }),
  programming("dart", ["dart"], {
    syntax: { ...QUOTED_C_SYNTAX, nestedComments: true },
    imports: { extension: /\.dart$/ },
    files: { manifest: /pubspec\.yaml/, lock: /pubspec\.lock/, generated: /[^/]*\.(?:g|freezed)\.dart/ },
    versions: { manifests: ["pubspec.yaml"], platform: /^\s*sdk\s*:\s*["'>\d]/ },
  }),
  programming("elixir", ["ex", "exs"], {
    syntax: {
      ...HASH_SYNTAX,
      comments: [/#(?!\{)(?<![\w?]#).*/, upTo(/@(?:module|type)?doc +(?:~[sS])?"""/, '"""')],
      verbatim: [/~r\/(?:\\.|[^/\\\n])*\//],
    },
    files: { manifest: /mix\.exs/, lock: /mix\.lock/ },
    versions: { manifests: ["mix.exs"], platform: /^\s*elixir\s*:\s*["'>\d]/ },
  }),
  programming("erlang", ["erl", "hrl"], {
    syntax: { comments: [/%.*/], strings: [LONG_DOUBLE_QUOTED, SINGLE_QUOTED], verbatim: [/\$\\?./] },
  }),
  programming("fsharp", ["fs", "fsx"], {
    syntax: { ...NESTED_C_SYNTAX, blockComment: ["(*", "*)"], verbatim: [/\(\*\)/] },
    files: { manifest: /[^/]*\.fsproj/ },
  }),
  programming("graphql", ["graphql", "gql"], { syntax: HASH_SYNTAX }),
  programming("haskell", ["hs"], {
    syntax: {
      comments: [/(?<!-)--+(?![!#$%&*+./<=>?@\\^|~:-]).*/],
      blockComment: ["{-", "-}"],
      nestedComments: true,
      strings: [DOUBLE_QUOTED, CHARACTER],
      directives: [upTo(/\{-#/, "#-\\}")],
    },
    files: { manifest: /[^/]*\.cabal/ },
  }),
  programming("julia", ["jl"], {
    syntax: { comments: [HASH_COMMENT], blockComment: ["#=", "=#"], nestedComments: true, strings: C_SYNTAX.strings },
  }),
  programming("lua", ["lua"], {
    syntax: {
      comments: [upTo(/--\[(?<level>=*)\[/, String.raw`\]\k<level>\]`), /--.*/],
      strings: [DOUBLE_QUOTED, SINGLE_QUOTED, upTo(/\[(?<depth>=*)\[/, String.raw`\]\k<depth>\]`)],
    },
  }),
  programming("ocaml", ["ml", "mli"], {
    syntax: { blockComment: ["(*", "*)"], nestedComments: true, strings: [LONG_DOUBLE_QUOTED, CHARACTER] },
  }),
  programming("perl", ["pl", "pm"], {
    syntax: {
      comments: [SPACED_HASH_COMMENT, upTo(/^=[a-z]/, String.raw`^=cut\b.*`)],
      strings: [LONG_QUOTED_VALUE, DOUBLE_QUOTED, SINGLE_QUOTED],
      verbatim: [hereDocument(/<<~?(?: ?["'])?/), REGEX_LITERAL, bracketed(/(?<![\w$@%&>])qq?/)],
    },
  }),
  programming("php", ["php", "phtml"], {
    syntax: {
      ...C_SYNTAX,
      comments: [/(?:\/\/|#(?!\[)).*?(?=\?>|$)/],
      strings: [LONG_DOUBLE_QUOTED, LONG_SINGLE_QUOTED],
      verbatim: [hereDocument(/(?<!<)<<< ?["']?/)],
    },
    imports: { extension: /\.php$/ },
    files: { test: /[^/]*[a-z\d](?:Tests?|IT)\.php/, manifest: /composer\.json/, lock: /composer\.lock/ },
    versions: { manifests: ["composer.json"], platform: /^\s*"php":\s*"\W*\d/ },
  }),
  programming("protobuf", ["proto"], {
    syntax: QUOTED_C_SYNTAX,
    files: {
      generated:
        /[^/]*\.pb(?:\.gw|\.validate)?\.(?:go|cc|h|swift|dart)|[^/]+_pb2(?:_grpc)?\.pyi?|[^/]+_pb\.(?:js|ts|d\.ts|rb)/,
    },
  }),
  programming("r", ["r"], { syntax: { comments: [/#.*/], strings: [LONG_DOUBLE_QUOTED, LONG_SINGLE_QUOTED] } }),
  programming("solidity", ["sol"], { syntax: QUOTED_C_SYNTAX }),
  programming("swift", ["swift"], {
    syntax: NESTED_C_SYNTAX,
    files: {
      test: /[^/]*[a-z\d](?:Tests?|IT)\.swift/,
      manifest: /Package\.swift|Podfile|[^/]*\.podspec/,
      lock: /Package\.resolved|Podfile\.lock/,
    },
    versions: { manifests: ["Package.swift"] },
  }),
  programming("zig", ["zig"], { syntax: { comments: [SLASH_COMMENT], strings: [DOUBLE_QUOTED, CHARACTER, /\\\\.*/] } }),
];
