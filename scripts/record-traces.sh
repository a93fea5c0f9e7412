#!/usr/bin/env bash
# Records the traces that `make test` judges, from real runs of an old, a middle and a new KEDA,
# and the results of checks and an upgrade, which the tests of the reports render.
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
  local name=$1
  shift
  "$out/keda-compat" "$@" --backend process --source packages --out "$out/$name" >/dev/null || (($? == 1))
  gzip -9n <"$out/$name/results.json" >"$root/matrix/report/testdata/real-$name.json.gz"
}

root=$PWD
record_results check check examples/shop.yaml --k8s 1.21,1.30 --keda 2.12.1,2.20.2
record_results upgrade upgrade examples/shop.yaml matrix/report/testdata/rehearsed.yaml --from 1.29/2.12.1 --to 1.30/2.20.2 --via 2.16.1 --load 0,100

cp -r examples/pull-requests/repository "$out/before"
cp -r examples/pull-requests/repository "$out/after"
cd "$out/after"
git apply "$root"/examples/pull-requests/faulty/{slow-scale-up,fallback-removed}.patch
record_results base check . --base ../before --pair 1.30/2.20.2
