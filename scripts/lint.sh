#!/usr/bin/env bash
# Runs golangci-lint and actionlint, at pinned versions that it installs into bin/.
set -euo pipefail
cd "$(dirname "$0")/.."

golangci=2.12.2
actionlint=1.7.12
tools=$PWD/bin/lint-$golangci-$actionlint

if [[ ! -x $tools/bin/golangci-lint || ! -x $tools/bin/actionlint ]]; then
  if command -v micromamba >/dev/null; then
    rm -rf "$tools"
    micromamba create --yes --quiet --no-deps --prefix "$tools" --override-channels --channel conda-forge \
      "golangci-lint==$golangci" "actionlint==$actionlint"
  else
    GOBIN=$tools/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci"
    GOBIN=$tools/bin go install "github.com/rhysd/actionlint/cmd/actionlint@v$actionlint"
  fi
fi

"$tools/bin/actionlint"
"$tools/bin/golangci-lint" run "$@"
