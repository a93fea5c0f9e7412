#!/usr/bin/env bash
# Records the traces that `make test` judges, from real runs of an old, a middle and a new KEDA.
set -euo pipefail
cd "$(dirname "$0")/.."

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
go build -o "$out/keda-compat" ./cmd/keda-compat

record() {
  # Many of these scenarios are meant to fail; the test says whether they failed as they should.
  "$out/keda-compat" run --backend process --source packages --scenarios e2e/testdata/outcomes --out "$out" "$@" >/dev/null || (($? == 1 || $? == 3))
}

record --k8s 1.21 --keda 2.8.2
record --k8s 1.25 --keda 2.12.1
record --k8s 1.30 --keda 2.20.2
record --k8s 1.30 --keda 2.8.2 --scenario cron-range
record --k8s 1.21 --keda 2.12.1,2.20.2 --scenario cron-range

rm -rf e2e/testdata/traces
mkdir e2e/testdata/traces
for logs in "$out"/logs/*; do
  cp "$logs/traces.jsonl" "e2e/testdata/traces/$(basename "$logs").jsonl"
done
