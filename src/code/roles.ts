import type { Role } from "../core/change.js";
import type { FileRoles } from "./language.js";
import { inAnyLanguage } from "./languages.js";
import linguist from "./linguist.json" with { type: "json" };

/** Each argument is a space-separated list of regular expressions. */
function anyOf(lists: string[]): string {
  return `(?:${lists.join(" ").replaceAll(" ", "|")})`;
}
const named = (...names: string[]): RegExp => new RegExp(`(?:^|/)${anyOf(names)}$`, "i");
const ending = (...extensions: string[]): RegExp => new RegExp(`\\.${anyOf(extensions)}$`, "i");
const under = (...folders: string[]): RegExp => new RegExp(`(?:^|/)${anyOf(folders)}/`, "i");

/** The file names to which some language gives this role. */
function byLanguage(role: keyof FileRoles): RegExp {
  // Matched backwards from the end, where most paths fail at once.
  return new RegExp(`$(?<=(?:^|/)${inAnyLanguage(({ files }) => files?.[role])})`, role === "test" ? "" : "i");
}

/** Gitea and Forgejo run GitHub's format too. */
export const ACTIONS_WORKFLOW = /^\.(?:github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/;

const WORKFLOW = [
  ACTIONS_WORKFLOW,
  /^\.(?:circleci|buildkite|gitlab\/ci)\/.+\.ya?ml$/,
  named("(?:action|[.]gitlab-ci|[.]travis|[.]drone|azure-pipelines|bitbucket-pipelines)[.]ya?ml Jenkinsfile"),
];

const INSTRUCTIONS = [
  named(
    "(?:CLAUDE|AGENTS?|GEMINI|SKILL|BUGBOT|REVIEW|REVIEW_GUIDELINES|copilot-instructions)(?:[.](?:local|override))?[.]md",
    "[.](?:cursor|windsurf|cline|roo)rules (?:[^/]*[._-])?prompts?[.](?:md|txt)",
  ),
  ending("mdc prompt prompty (?:instructions|agent|chatmode)[.]md"),
];

/** Prose in these folders is read by a model, so it is behaviour. */
const INSTRUCTION_FOLDER = under(
  "prompts? skills (?:sub)?agents [.](?:claude|cursor|codex|gemini|agents|windsurf|clinerules|roo|kiro|continue|junie|amazonq)",
  "[.]github/(?:review-loop|instructions|agents|workflows)",
);

const ABOUT_AGENTS = /^docs?\/(?:(?!prompts?\/|skills\/|\.)[^/]+\/)*agents\/[^/]+$|^\.github\/workflows\/README\.md$/i;

const LOCK = [byLanguage("lock"), named("(?:flake|Chart|MODULE[.]bazel)[.]lock")];
const MANIFEST = byLanguage("manifest");

const CONFIG = [
  ending("json[c5]? ya?ml toml ini cfg conf config properties xml plist tfvars env"),
  named(
    "[.][^/]+ (?:Docker|Container)file[^/]* [^/]+[.]dockerfile (?:GNU)?Makefile Procfile CODEOWNERS",
    "(?:robots|runtime|packages|apt|security|[^/]*(?:allow|deny|block|white|black)[_-]?list[^/]*)[.]txt",
  ),
];

/** What test runners, migration tools and editors record for themselves. */
const SNAPSHOT = [
  ending("snap ambr (?:verified|approved)[.](?:txt|json|xml|html) tfstate xcworkspacedata"),
  /(?:^|\/)(?:meta\/(?:\d+_snapshot|_journal)\.json|\.idea\/.+\.(?:xml|iml))$/,
];
const GENERATED = [byLanguage("generated"), new RegExp(linguist.generatedNames.join("|")), ...SNAPSHOT];

const TOOL_OUTPUT = under("__generated__ __pycache__ [.]next [.]nuxt");
const DEPENDENCIES = under("node_modules bower_components [.]yarn/(?:cache|releases|plugins|sdks)");
const VENDORED = /(?:^|\/)(?:vendor|vendored|third[_-]party|Pods)\//;
// A bare `build/` holds build scripts as often as their output.
const BUILT = /(?:^|\/)(?:dist|build\/(?:generated|classes|intermediates)|target\/(?:classes|debug|release))\//;

const BINARY = ending(
  "png jpe?g gif webp avif ico icns bmp tiff? psd pdf docx? xlsx? pptx? woff2? ttf otf eot mp[34] mov webm wav ogg",
  "zip gz tgz bz2 xz zst 7z tar jar war class pyc wasm exe dll so dylib",
);

const PROSE = ending("md markdown rst adoc asciidoc textile txt");
const NOTICES = "README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CHANGELOG|CHANGES|PATENTS";
const NOTICE = named(`(?:${NOTICES})(?:-[a-z]+)?`, "(?:readme(?:[._-][\\w-]+)?|changelog)[.](?:md|markdown|rst|adoc)");
/** Capitals tell `LICENSE-MIT.md` and `NEWS.md` from the emails `license-expired.md` and `news.md`. */
const NOTICE_PAGE = new RegExp(
  String.raw`(?:^|/)(?:(?:README|[Rr]eadme|CHANGELOG|LICEN[CS]E)(?:[._-][\w-]+)?|${NOTICES}|CONTRIBUTING|CODE_OF_CONDUCT|SECURITY|HISTORY|NEWS)\.\w+$`,
);
/** The root, and the pages that a forge shows. */
const FRONT_PAGE = /^(?:\.git(?:hub|lab|ea)\/(?:\w+_templates?\/)?)?[^/]+$/i;
const SOURCE_FOLDER = under("src source lib app cmd pkg internal scripts? config conf");
const TEMPLATE_FOLDER = under("templates? e?mails? locales? views resources");
const COMMAND_FOLDER = under("commands?");
const DOCS_FOLDER = under(
  "docs? documentation book manual guides? wiki website changelog(?:[.]d)? [.]changeset",
  "rfcs? adrs? specs _posts [^/]+[.]docc",
);
const FIXTURE_FOLDER = under(
  "__snapshots__ (?:__)?fixtures(?:__)? test[_-]?(?:data|resources) tests?/(?:data|resources)",
);

const ARTWORK_OR_TABLE = ending(
  "svg e?ps ai obj stl ply gltf dae [ct]sv psv jsonl ndjson (?:geo|topo)json gpx kml arff har log",
);

const TEST = [
  under("tests? __tests__ __mocks__ __snapshots__ (?:__)?fixtures(?:__)? spec e2e cypress test[_-]?data"),
  /(?:^|\/)(?:[^/]+\.(?:Unit|Integration)?Tests?|androidTest|integrationTest|testFixtures)\//,
  /[._-](?:test|spec)\.[^./]+$|_unittest\.\w+$/,
  byLanguage("test"),
];

/** True for a file that holds real settings of an environment, false for the examples that teams commit. */
export function isEnvFile(path: string): boolean {
  const name = nameOf(path).toLowerCase();
  if (!/^\.env(?:[._-]|$)|\.env$/.test(name)) return false;
  if (/(?:^|[._-])(?:examples?|samples?|template|tmpl|tpl|dist|defaults|schema)(?:[._-]|$)/.test(name)) return false;
  // `.env.ts` is a program about the environment, and `.env.md` its manual. The list is not taken from the languages'
  // records, so that a new record never exposes a file: `.env.sh` and `.env.php` hold real settings.
  return !/\.(?:[cm]?[jt]sx?|py|rb|go|md)$/.test(name);
}

export function isTestPath(path: string): boolean {
  return TEST.some((pattern) => pattern.test(path));
}

/** What tests read, as opposed to the tests themselves. */
export function isFixture(path: string): boolean {
  return FIXTURE_FOLDER.test(path);
}

/** A file that projects keep for people, such as a README, in whatever folder. */
export function isNotice(path: string): boolean {
  return NOTICE.test(path) || NOTICE_PAGE.test(path);
}

/** Whether prose lies where projects keep it for people. Anywhere else, a program may load it by a name that it computes. */
export function isPlacedAsDocs(path: string): boolean {
  if (isNotice(path) || FRONT_PAGE.test(path)) return true;
  const start = path.search(DOCS_FOLDER);
  // `templates/guide/` holds templates, and `commands/docs/` an agent's commands.
  return start !== -1 && ![TEMPLATE_FOLDER, COMMAND_FOLDER].some((folder) => folder.test(path.slice(0, start + 1)));
}

export function inDocsFolder(path: string): boolean {
  return DOCS_FOLDER.test(path);
}

/** Text that is drawn or recorded rather than written. */
export function isArtworkOrTable(path: string): boolean {
  return ARTWORK_OR_TABLE.test(path);
}

/**
 * A guess that takes a folder's name on trust. It is good for ranking files and for keeping a fix out of them, but too
 * weak to take one out of a review.
 */
export function roleOfPath(path: string): Role {
  const role = roleOfName(path);
  if (role === "env") return role;
  if (DEPENDENCIES.test(path)) return "vendored";
  if (role === "workflow" || role === "instructions") return role;
  if (isOutsideSource(path, VENDORED)) return "vendored";
  return role !== "lock" && (TOOL_OUTPUT.test(path) || isOutsideSource(path, BUILT)) ? "generated" : role;
}

/** What a file is for, if it is the project's own. What is in doubt gets a role that is reviewed. */
export function roleOfName(path: string): Role {
  const is = (...patterns: RegExp[]): boolean => patterns.some((pattern) => pattern.test(path));
  if (isEnvFile(path)) return "env";
  if (is(...WORKFLOW)) return "workflow";
  if (is(...INSTRUCTIONS) || (is(PROSE) && is(INSTRUCTION_FOLDER) && !is(ABOUT_AGENTS))) return "instructions";
  if (is(...LOCK)) return "lock";
  if (is(...GENERATED)) return "generated";
  if (is(BINARY)) return "binary";
  if (is(MANIFEST)) return "manifest";
  // Programs load prose that lies among their sources, templates and fixtures.
  const isLoaded = is(SOURCE_FOLDER, TEMPLATE_FOLDER, FIXTURE_FOLDER) && !is(DOCS_FOLDER);
  if (is(NOTICE) || (is(PROSE) && !/\.txt$/i.test(path) && (!isLoaded || is(NOTICE_PAGE)))) return "docs";
  if (isTestPath(path)) return "test";
  if (is(...CONFIG)) return "config";
  if (is(PROSE)) return isLoaded ? "config" : "docs";
  return "source";
}

/** `src/vendor/` may be about the people who sell things, and `cmd/dist/` a program. */
function isOutsideSource(path: string, folder: RegExp): boolean {
  const start = path.search(folder);
  return start !== -1 && !SOURCE_FOLDER.test(path.slice(0, start + 1));
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
