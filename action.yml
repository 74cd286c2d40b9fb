# Generated from src/core/settings.ts by `npm run generate`.
# An input beats .github/review-loop.yml, so a default here would hide the file's value.
name: review-loop
description: An AI code reviewer that a team can make a required check
branding:
  icon: check-circle
  color: green
inputs:
  model:
    description: The model that reviews. `none` runs the built-in checks alone. Defaults to claude-opus-5-5.
  verify-model:
    description: The model that tries to disprove findings. Defaults to `model`.
  fix-model:
    description: The model that writes fixes. Defaults to `model`.
  fallback-model:
    description: The model that takes over a step which its own model refuses, or can't serve after retries.
  effort:
    description: How hard the model thinks. Defaults to the API's own choice. One of low, medium, high, xhigh or max.
  fail-on:
    description: The lowest priority that blocks. One of P0, P1, P2, P3 or never. Defaults to P0.
  reproduce:
    description: Try each P0 and P1 with a test, which runs in a sandbox. Needs `test-command`. Defaults to false.
  fail-on-reproduced:
    description: The lowest priority that blocks once a test has reproduced it. One of P0, P1, P2, P3 or never. Defaults to P1.
  merge-policy:
    description: "What decides the verdict: verified findings, or only the checks in `coverage-checks`. One of findings or coverage-only. Defaults to findings."
  coverage-checks:
    description: The checks or statuses that must succeed under `coverage-only`.
  coverage-wait:
    description: Minutes to wait for a pending coverage check. Defaults to 10.
  on-incomplete:
    description: Whether an incomplete review fails the job. The verdict says `incomplete` either way. One of fail or pass. Defaults to fail.
  on-unconfirmed:
    description: Whether a claim that would block, and that two verifiers left in doubt, makes the review `incomplete`. One of fail or pass. Defaults to fail.
  bypass:
    description: "Who may dismiss a blocker or override a head: `write`, or any of `not-author`, `maintain`, `admin` and `codeowners`, which must all hold. Defaults to write."
  depth:
    description: How much reviewing a change gets. `auto` goes by its size and risk. One of auto, quick, standard or thorough. Defaults to auto.
  lanes:
    description: The reviewers to run. `auto` chooses them for each change. Defaults to auto.
  max-lanes:
    description: The most reviewers for one change, counting the adversary. By default `depth` decides.
  ignore:
    description: Gitignore-style patterns for files that no model may read.
  guidelines:
    description: Gitignore-style patterns for more files of rules for the reviewers.
  guidance:
    description: Free text for the reviewers, such as what is intentional.
  language:
    description: The language of findings and answers. Defaults to English.
  dependencies:
    description: "Where reviewers read a dependency's source: on this machine, or also from its registry. One of off, installed or fetch. Defaults to installed."
  max-lines:
    description: Block a change with more production lines than this.
  comment-on:
    description: The lowest priority that gets an inline comment. One of P0, P1, P2 or P3. Defaults to P2.
  max-comments:
    description: The most inline comments. The summary lists every finding. Defaults to 20.
  post:
    description: Post the review on the pull request. Defaults to true.
  upload-sarif:
    description: Upload verified findings to code scanning. Defaults to true.
  submit-decision:
    description: Approve or request changes, in place of a plain comment. Defaults to false.
  receipt-author:
    description: Another login whose summary comment is trusted as a receipt.
  drafts:
    description: What to do with a draft pull request. A skipped one is `incomplete`. One of review or skip. Defaults to review.
  max-cost:
    description: US dollars for one run, retries and fixes included. Defaults to 10.
  max-cost-per-pr:
    description: US dollars for all the runs on one pull request. Defaults to 30.
  prices:
    description: US dollars per million tokens, by model, in place of the built-in prices.
  timeout:
    description: Minutes for the whole run. Steps are told to conclude as it nears. Defaults to 45.
  fix:
    description: Fix verified findings, and leave a patch or push the commits. One of off, patch or push. Defaults to off.
  test-command:
    description: The command that runs the tests, to reproduce or fix. `{file}` is the test file.
  lint-command:
    description: A command that must also pass after each fix.
  command-timeout:
    description: Minutes for one test or lint command. Defaults to 10.
  fix-priorities:
    description: The priorities to fix. A P0 stops the fixing unless it is listed. Defaults to P1,P2,P3.
  fix-ignore:
    description: Gitignore-style patterns for files that no fix may touch.
  max-rounds:
    description: The most rounds of fixing and reviewing again. Defaults to 3.
  extends:
    description: A shared policy in another repository, as `OWNER/REPO[/PATH][@REF]`.
  overrides:
    description: "Folders with their own gate, depth, guidance and commands: a list of `paths`, each with its settings."
  anthropic-api-key:
    description: The API key. Defaults to `ANTHROPIC_API_KEY`.
  base-url:
    description: A gateway's or a compatible server's address. Defaults to the provider's variable, such as `ANTHROPIC_BASE_URL`.
  headers:
    description: "Extra headers for the model's API, one `Name: value` a line. Defaults to the provider's variable, such as `ANTHROPIC_CUSTOM_HEADERS`."
  provider:
    description: Where the model runs. One of anthropic, bedrock, vertex, foundry or openai. Defaults to anthropic.
  github-token:
    description: The token for GitHub. Defaults to the job's token, or `GITHUB_TOKEN`.
    default: ${{ github.token }}
  base:
    description: The branch or commit that the change is measured from.
  head:
    description: The branch or commit to review.
  output-dir:
    description: The folder for the report files. Defaults to one outside the tracked tree.
  name:
    description: Tells two jobs on one pull request apart.
  sandbox:
    description: What isolates the tests. Defaults to `bubblewrap` for `reproduce`, and to `none` for `fix`. One of bubblewrap or none.
  config:
    description: A settings file on disk, read in place of the base branch's.
outputs:
  verdict:
    description: "`pass`, `blocked` or `incomplete`."
  findings:
    description: The number of verified findings.
  blocking:
    description: The number of findings that block.
  cost-usd:
    description: What this run spent on the model, in US dollars.
  sarif-file:
    description: The path of review.sarif.
  report-file:
    description: The path of review.json. The other files are beside it.
runs:
  using: node20
  main: dist/index.js
