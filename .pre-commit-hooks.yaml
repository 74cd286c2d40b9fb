# The bundle is committed and has no dependencies, so these need Node 20 or newer and install nothing.
- id: review-loop
  name: review-loop
  description: Reviews what is staged. With no key, only the built-in checks run.
  entry: dist/cli.js --staged --quiet --key-optional
  language: script
  stages: [pre-commit]
  pass_filenames: false
  always_run: true

- id: review-loop-push
  name: review-loop
  description: Reviews the branch that is pushed. With no key, only the built-in checks run.
  entry: scripts/pre-commit-push.sh --quiet --key-optional
  language: script
  stages: [pre-push]
  pass_filenames: false
  always_run: true
