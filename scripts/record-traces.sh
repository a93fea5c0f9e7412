#!/usr/bin/env bash
# Records the traces that `make test` judges, from real runs of an old, a middle and a new KEDA,
# and the results of a check and an upgrade, which the tests of the reports render.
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
  # A pair's second cluster has a directory of its own.
  find "$logs" -name traces.jsonl -exec cat {} + >"e2e/testdata/traces/$(basename "$logs").jsonl"
done

record_results() {
  "$out/keda-compat" "$@" --backend process --source packages --out "$out/$1" >/dev/null || (($? == 1))
  gzip -9n <"$out/$1/results.json" >"matrix/report/testdata/real-$1.json.gz"
}

record_results check examples/shop.yaml --k8s 1.21,1.30 --keda 2.12.1,2.20.2
record_results upgrade examples/shop.yaml --from 1.30/2.12.1 --to 1.30/2.20.2 --via none
