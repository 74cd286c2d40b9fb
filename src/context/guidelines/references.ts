import { posix } from "node:path";
import querystring from "node:querystring";

// A file's name may hold spaces, brackets and any script, and prose may run on right after it. So no pattern says where
// a name ends: each way to read it is offered, and the tree decides.

export interface FileReference {
  /** An import is part of the text that has it. A link only points. */
  kind: "import" | "link";
  /** The paths that it may mean, the likeliest first. */
  paths: string[];
}

/** What stands before a path: in an agent's file, reStructuredText, AsciiDoc, MyST and MkDocs. */
const IMPORT = /(?<![a-z\d/\\])@|\binclude:: *|\{include\} +|--8<-- +"/;
/** In Markdown, a wiki, HTML, AsciiDoc and Copilot's files. Cursor writes `mdc:` before a path. */
const LINK = /\](?:\(|:)\s{0,9}<?(?:mdc:)?|\[\[|\bhref=["']?|\b(?:link|xref):|#file:/;
const REFERENCE = new RegExp(`(?:(${IMPORT.source})|${LINK.source})(?!\\w{1,20}:/|//|[#\\s])(?=(.{1,250}))`, "gi");
/** MyST's directives only look like code, and a longer row of tildes underlines a heading. */
const FENCED = /^[ \t]*(```|~~~(?!~))(\{)?[\s\S]*?^[ \t]*\1/gm;
/** Code, unless it is one of Sphinx's links. */
const BACKTICKED = /(:doc:|\{doc\})?`([^`\n]*)`(_)?/g;
const EXTENSION = /\.[a-z\d]+(?![a-z\d]|[./_-][a-z\d])/gi;
const MAX_EXTENSIONS = 3;

/** The imports and then the links in a text, code apart. A path starts at one of `folders`. */
export function referencesIn(text: string, folders: readonly string[]): FileReference[] {
  const prose = text
    .replace(FENCED, (block, _, directive) => (directive ? block : ""))
    .replace(BACKTICKED, (_, role, inner: string, link) => (role || link ? `](${inner.replace(/^.*</, "")})` : "``"));
  const references = [...prose.matchAll(REFERENCE)].map(([, imports, rest = ""]): FileReference => {
    const ends = [...rest.matchAll(EXTENSION)].slice(0, MAX_EXTENSIONS);
    const bare = /^[\p{L}\p{M}\p{N}_./%-]*/u.exec(rest)?.[0].replace(/\.+$/, "") ?? "";
    // Documentation sites leave the extension out of a link.
    const pages = imports ? [] : [".md", ".mdx", ".rst"].map((extension) => bare.replace(/(?:\.html)?$/, extension));
    const names = [...ends.map((end) => rest.slice(0, end.index + end[0].length)), ...(bare ? [...pages, bare] : [])];
    const starts = rest.startsWith("/") ? [""] : [...new Set(folders)];
    const paths = [...new Set(names.flatMap(spellingsOf))].flatMap((name) =>
      starts.map((folder) => posix.join(folder || ".", name)),
    );
    return { kind: imports ? "import" : "link", paths };
  });
  return references.sort((a, b) => Number(a.kind === "link") - Number(b.kind === "link"));
}

/** A name as typed, and without the escapes of Markdown, HTML and URLs. macOS may have stored its accents apart. */
export function spellingsOf(typed: string): string[] {
  const unescaped = typed.replace(/\\([^\p{L}\p{N}])/gu, "$1").replaceAll("&amp;", "&");
  const plain = querystring.unescape(unescaped.replaceAll("\\", "/"));
  return [...new Set([typed, plain, plain.normalize("NFC"), plain.normalize("NFD")])];
}
