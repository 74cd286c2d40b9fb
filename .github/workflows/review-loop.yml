# Each pull request is reviewed by its own bundle, so a change that breaks the Action fails here.
name: review-loop

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited]
  merge_group:

permissions:
  contents: read
  pull-requests: write # comments
  security-events: write # code scanning
  issues: read # linked issues
  checks: read # the state of CI
  statuses: read
  actions: read

concurrency:
  group: review-loop-${{ github.ref }}
  cancel-in-progress: ${{ github.event.action == 'synchronize' }}

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
