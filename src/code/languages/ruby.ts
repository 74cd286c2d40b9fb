import { type Language, programming } from "../language.js";
import {
  bracketed,
  DOUBLE_QUOTED,
  hereDocument,
  LONG_QUOTED_VALUE,
  REGEX_LITERAL,
  SINGLE_QUOTED,
  TRIPLE_DOUBLE_QUOTED,
  upTo,
} from "../syntax.js";

const RUBY = programming("ruby", ["rb", "rake"], {
  syntax: {
    comments: [/#(?!\{)(?<![$\w?]#).*/, upTo(/^=begin\b/, String.raw`^=end\b.*`)],
    strings: [TRIPLE_DOUBLE_QUOTED, LONG_QUOTED_VALUE, DOUBLE_QUOTED, SINGLE_QUOTED],
    verbatim: [hereDocument(/<<(?:[-~]["']?|["']|(?=[A-Z]))/), REGEX_LITERAL, bracketed(/%(?:[qQ]|(?<=[=(,] ?%))/)],
    directives: [/# frozen_string_literal:.*/],
  },
  imports: { extension: /\.rb$/ },
  files: { test: /test_[^/]+\.rb/, manifest: /Gemfile|[^/]*\.gemspec/, lock: /Gemfile\.lock/ },
  versions: { manifests: ["Gemfile"], platform: /^\s*ruby ["']/ },
});

export const RUBY_LANGUAGES: Language[] = [
  RUBY,
  { fileNames: /^(?:gem|rake|pod|vagrant)file$|\.gemspec$/, syntax: RUBY.syntax },
];
