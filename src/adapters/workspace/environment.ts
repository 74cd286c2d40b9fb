import type { Secrets } from "../../core/secrets.js";

/** Set inside a git hook, where they would point git at another repository or index. */
const GIT_LOCATION = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY|\w+_PATHSPECS)$/i;

const WITHHELD = [
  /(^|_)(\w*(TOKENS?|SECRETS?|PASSWORD)|(API|ACCESS|PRIVATE)?KEYS?|PASS(WD|PHRASE)?|CREDENTIALS?|AUTH|PAT)(_|$)|_PWD$/i,
  /^(INPUT|ACTIONS|ANTHROPIC|AWS_CONTAINER)_/i,
  // The files through which a step sets outputs, and the environment of later steps.
  /^GITHUB_(ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)$/i,
  /^(GIT_CONFIG_(COUNT|PARAMETERS|VALUE_\d+)|GIT_SSH(_COMMAND)?|(GIT|SSH)_ASKPASS)$/i,
  // Inherited from an outer `node --test`, it makes an inner one pass without running anything.
  /^NODE_TEST_CONTEXT$/,
];

export function withoutGitLocation(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !GIT_LOCATION.test(name)));
}

/** What the project's commands see: no credential, be it known by its name or by its value. */
export function commandEnvironment(env: NodeJS.ProcessEnv, secrets: Pick<Secrets, "redact">): NodeJS.ProcessEnv {
  const harmless = Object.entries(withoutGitLocation(env)).filter(
    ([name, value = ""]) => !WITHHELD.some((pattern) => pattern.test(name)) && secrets.redact(value) === value,
  );
  return {
    // Keeps runners out of watch mode, and from recording snapshots.
    CI: "true",
    ...Object.fromEntries(harmless),
    GIT_TERMINAL_PROMPT: "0",
    // Python trusts its cache if a file's size and second are unchanged, and a quick fix can change neither.
    PYTHONDONTWRITEBYTECODE: "1",
  };
}
