#!/usr/bin/env sh
# The push hook for pre-commit, which names what is pushed in its environment. That need not be what is checked out.
case ${PRE_COMMIT_REMOTE_BRANCH:-refs/heads/} in refs/heads/*) ;; *) exit 0 ;; esac
head=${PRE_COMMIT_LOCAL_BRANCH:-HEAD}
exec node "$(dirname "$0")/../dist/cli.js" --head "${head#refs/heads/}" "$@"
