#!/usr/bin/env bash
# Records the traces that recorded_test.go judges, from real runs of load.yaml and of scenarios/.
set -euo pipefail
cd "$(dirname "$0")"

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
go build -o "$out/keda-compat" ../../../../cmd/keda-compat

record() {
  local name=$1
  shift
  # Some of the objects are meant to fail; the test says whether they failed as they should.
  "$out/keda-compat" "$@" --backend process --source packages --out "$out/$name" >/dev/null || (($? == 1))
  cp "$out/$name"/logs/*/traces.jsonl "$name.jsonl"
}

record 1.25-2.12.1 check load.yaml --load 0,60,down --k8s 1.25 --keda 2.12.1
record 1.30-2.20.2 check load.yaml --load 0,60,down --k8s 1.30 --keda 2.20.2
record scenarios run --scenarios scenarios --scenario scale-refused,scale-admitted --k8s 1.30 --keda 2.20.2
