import * as z from "zod";
import { patterns } from "../settings/patterns.js";
import {
  boolean,
  choice,
  dollars,
  humanLanguage,
  integer,
  list,
  minutes,
  POLICY_ADDRESS,
  priority,
  SEVERITY_WORDS,
  text,
  textLike,
  verbatim,
} from "../settings/values.js";
import { DEPTHS } from "./depth.js";
import { PRIORITIES } from "./finding.js";
import { EFFORTS } from "./model.js";
import type { SharedPolicy } from "./shared-policy.js";

const modelId = textLike(/^\S+$/, "a model id without spaces");
const rate = dollars("0 or more");
const rates = z.strictObject(
  { input: rate, output: rate, "cache-write": rate.optional(), "cache-read": rate.optional() },
  "must give each model its input and output prices, and may add cache-write and cache-read",
);

// None of the messages below repeats the value, which may be a credential.
const credential = z
  .string()
  .trim()
  .regex(/^[!-~]+$/, "holds a space, a line break or a non-ASCII character; copy it again");
const address = z.url({ protocol: /^https?$/, error: "must be an address that starts with https:// or http://" });
const HEADERS = "must be lines of Name: value";
const headers = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
  z.string(HEADERS).regex(/^[ -~]+$/, HEADERS),
  HEADERS,
);

const floor = choice([...PRIORITIES, "never"], SEVERITY_WORDS);
const depth = choice(["auto", ...DEPTHS]);

const overridable = z.object({
  "fail-on": floor,
  "fail-on-reproduced": floor,
  "comment-on": priority,
  depth,
  guidance: text,
  "test-command": text,
  "lint-command": text,
});

/** The settings that can differ from folder to folder. */
export const OVERRIDABLE = overridable.keyof().options;

const override = z
  .strictObject({
    paths: verbatim(
      patterns.refine((list) => list.some((each) => !each.startsWith("!")), "must name some files, such as billing/"),
    ),
    ...overridable.partial().shape,
  })
  .refine((entry) => Object.keys(entry).length > 1, "this entry sets nothing; indent its settings in line with paths");

/** What a team decides together, so the settings file can hold it. */
export const teamSettings = {
  model: modelId
    .pipe(z.string().overwrite((id) => id.replace(/^none$/i, "none")))
    .default("claude-opus-5-5")
    .describe("The model that reviews. `none` runs the built-in checks alone."),
  "verify-model": modelId.optional().describe("The model that tries to disprove findings. Defaults to `model`."),
  "fix-model": modelId.optional().describe("The model that writes fixes. Defaults to `model`."),
  "fallback-model": modelId
    .optional()
    .describe("The model that takes over a step which its own model refuses, or can't serve after retries."),
  effort: choice(EFFORTS).optional().describe("How hard the model thinks. Defaults to the API's own choice."),
  "fail-on": floor.default("P0").describe("The lowest priority that blocks."),
  reproduce: boolean
    .default(false)
    .describe("Try each P0 and P1 with a test, which runs in a sandbox. Needs `test-command`."),
  "fail-on-reproduced": floor.default("P1").describe("The lowest priority that blocks once a test has reproduced it."),
  "merge-policy": choice(["findings", "coverage-only"])
    .default("findings")
    .describe("What decides the verdict: verified findings, or only the checks in `coverage-checks`."),
  "coverage-checks": list(text).default([]).describe("The checks or statuses that must succeed under `coverage-only`."),
  "coverage-wait": minutes("0 or more").default(10).describe("Minutes to wait for a pending coverage check."),
  "on-incomplete": choice(["fail", "pass"])
    .default("fail")
    .describe("Whether an incomplete review fails the job. The verdict says `incomplete` either way."),
  "on-unconfirmed": choice(["fail", "pass"])
    .default("fail")
    .describe("Whether a claim that would block, and that two verifiers left in doubt, makes the review `incomplete`."),
  bypass: list(choice(["write", "not-author", "maintain", "admin", "codeowners"]))
    .refine((conditions) => conditions.length > 0, "must name a condition, or be write")
    .default(["write"])
    .describe(
      "Who may dismiss a blocker or override a head: `write`, or any of `not-author`, `maintain`, `admin` and `codeowners`, which must all hold.",
    ),
  depth: depth.default("auto").describe("How much reviewing a change gets. `auto` goes by its size and risk."),
  lanes: list(text.pipe(z.string().toLowerCase()))
    .refine((names) => names.length > 0, "must name a lane, or be auto")
    .default(["auto"])
    .describe("The reviewers to run. `auto` chooses them for each change."),
  "max-lanes": integer(3, 32)
    .optional()
    .describe("The most reviewers for one change, counting the adversary. By default `depth` decides."),
  ignore: patterns.default([]).describe("Gitignore-style patterns for files that no model may read."),
  guidelines: patterns.default([]).describe("Gitignore-style patterns for more files of rules for the reviewers."),
  guidance: text.optional().describe("Free text for the reviewers, such as what is intentional."),
  language: humanLanguage.default("English").describe("The language of findings and answers."),
  dependencies: choice(["off", "installed", "fetch"], { false: "off", no: "off" })
    .default("installed")
    .describe("Where reviewers read a dependency's source: on this machine, or also from its registry."),
  "max-lines": integer(1, 10_000_000).optional().describe("Block a change with more production lines than this."),
  "comment-on": priority.default("P2").describe("The lowest priority that gets an inline comment."),
  "max-comments": integer(0, 1000).default(20).describe("The most inline comments. The summary lists every finding."),
  post: boolean.default(false).describe("Post the review on the pull request."),
  "upload-sarif": boolean.default(false).describe("Upload verified findings to code scanning."),
  "submit-decision": boolean.default(false).describe("Approve or request changes, in place of a plain comment."),
  "receipt-author": textLike(/^[\w-]+(\[bot\])?$/, "a GitHub login, such as my-app[bot]")
    .optional()
    .describe("Another login whose summary comment is trusted as a receipt."),
  drafts: choice(["review", "skip"])
    .default("review")
    .describe("What to do with a draft pull request. A skipped one is `incomplete`."),
  "max-cost": dollars("above 0").default(10).describe("US dollars for one run, retries and fixes included."),
  "max-cost-per-pr": dollars("above 0").default(30).describe("US dollars for all the runs on one pull request."),
  prices: z
    .record(z.string(), rates, "must map model ids to their prices, as in { my-model: { input: 4, output: 20 } }")
    .default({})
    .describe("US dollars per million tokens, by model, in place of the built-in prices."),
  timeout: minutes("above 0")
    .default(45)
    .describe("Minutes for the whole run. Steps are told to conclude as it nears."),
  fix: choice(["off", "patch", "push"], { false: "off", no: "off" })
    .default("off")
    .describe("Fix verified findings, and leave a patch or push the commits."),
  "test-command": text
    .optional()
    .describe("The command that runs the tests, to reproduce or fix. `{file}` is the test file."),
  "lint-command": text.optional().describe("A command that must also pass after each fix."),
  "command-timeout": minutes("above 0").default(10).describe("Minutes for one test or lint command."),
  "fix-priorities": list(priority)
    .default(["P1", "P2", "P3"])
    .describe("The priorities to fix. A P0 stops the fixing unless it is listed."),
  "fix-ignore": patterns.default([]).describe("Gitignore-style patterns for files that no fix may touch."),
  "max-rounds": integer(1, 5).default(3).describe("The most rounds of fixing and reviewing again."),
  extends: textLike(POLICY_ADDRESS, "OWNER/REPO, with an optional /PATH and @REF, such as acme/policy@v1")
    .optional()
    .describe("A shared policy in another repository, as `OWNER/REPO[/PATH][@REF]`."),
  overrides: z
    .array(override, "must be a list; start each entry with - paths:")
    .default([])
    .describe("Folders with their own gate, depth, guidance and commands: a list of `paths`, each with its settings."),
};

/** Credentials, where they are sent, what guards them, and what one run is about. The settings file never holds these. */
export const runSettings = {
  "anthropic-api-key": credential.optional().describe("The API key. Defaults to `ANTHROPIC_API_KEY`."),
  "base-url": address
    .optional()
    .describe(
      "A gateway's or a compatible server's address. Defaults to the provider's variable, such as `ANTHROPIC_BASE_URL`.",
    ),
  headers: headers
    .default({})
    .describe(
      "Extra headers for the model's API, one `Name: value` a line. Defaults to the provider's variable, such as `ANTHROPIC_CUSTOM_HEADERS`.",
    ),
  provider: choice(["anthropic", "bedrock", "vertex", "foundry", "openai"])
    .default("anthropic")
    .describe("Where the model runs."),
  "github-token": credential
    .optional()
    .describe("The token for GitHub. Defaults to the job's token, or `GITHUB_TOKEN`."),
  base: text.optional().describe("The branch or commit that the change is measured from."),
  head: text.optional().describe("The branch or commit to review."),
  "output-dir": text.optional().describe("The folder for the report files. Defaults to one outside the tracked tree."),
  name: textLike(/^\P{Cc}{1,100}$/u, "one line of at most 100 characters")
    .optional()
    .describe("Tells two jobs on one pull request apart."),
  sandbox: choice(["bubblewrap", "none"])
    .optional()
    .describe("What isolates the tests. Defaults to `bubblewrap` for `reproduce`, and to `none` for `fix`."),
  config: text.optional().describe("A settings file on disk, read in place of the base branch's."),
};

export const settingsSchema = z.strictObject({ ...teamSettings, ...runSettings });

export type SettingName = keyof typeof settingsSchema.shape;

export interface Settings extends z.infer<typeof settingsSchema> {
  /** What `extends` names. Its values are already among the others. */
  shared?: SharedPolicy;
}

export const SETTING_NAMES = settingsSchema.keyof().options;

/** Their values are never shown. */
export const SECRET_SETTINGS: readonly SettingName[] = ["anthropic-api-key", "github-token", "headers"];

export type EntryPoint = "action" | "command";

export function defaultSettings(entryPoint: EntryPoint): Settings {
  return settingsSchema.parse(entryPoint === "action" ? { post: true, "upload-sarif": true } : {});
}
