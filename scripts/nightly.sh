#!/usr/bin/env bash
# The steps of the nightly workflow, so that they also run on your own machine.
set -euo pipefail

usage() {
  cat >&2 <<'TEXT'
usage: scripts/nightly.sh STEP

  plan         print the Kubernetes versions as a JSON array, one for each job
  run VERSION  run one of them with each KEDA release
  unreleased   run the newest Kubernetes with the checkout at KEDA_CHECKOUT
  report       merge what those left, into OUT/site; what is missing shows as not-run
  judge        fail unless the merged results are complete and as expected

Give every step the same K8S, KEDA, SCENARIO, KEDA_CHECKOUT and OUT; see docs/nightly.md.
TEXT
  exit 2
}

tool=${KEDA_COMPAT_BINARY:-$(dirname "$0")/../bin/keda-compat}
k8s=${K8S:-all}
keda=${KEDA:-default,newest}
scenario=${SCENARIO:-*}
checkout=${KEDA_CHECKOUT:-}
out=${OUT:-out/nightly}
site=$out/site

plan() {
  # Listing the pairs refuses a mistyped input here, rather than once in every job.
  "$tool" list --format=github --k8s="$k8s" --keda="$keda" --scenario="$scenario"
}

run() {
  "$tool" run --k8s="$1" --keda="$keda" --scenario="$scenario" \
    --backend="${BACKEND:-kind}" --source="${SOURCE:-release}" --out="$out/jobs/$1"
}

unreleased() {
  "$tool" run --k8s=newest --keda="${checkout:?set it to a checkout of KEDA}" --scenario="$scenario" \
    --backend=process --source="${SOURCE:-release}" --out="$out/jobs/unreleased"
}

report() {
  local expected=(--expect-scenario="$scenario" --expect-k8s="$k8s" --expect-keda="$keda")
  if [[ -n $checkout ]]; then
    expected+=(--expect-k8s=newest --expect-keda="$checkout")
  fi
  # There is no directory of jobs if every one of them died.
  mkdir -p "$out/jobs" "$site"
  "$tool" report "$out/jobs" "${expected[@]}" --format=json -o "$site/results.json"
  "$tool" report "$site/results.json" --format=html -o "$site/index.html"
  "$tool" report "$site/results.json" --format=junit -o "$site/junit.xml"
  "$tool" report "$site/results.json" --format=markdown -o "$site/report.md"
}

judge() {
  "$tool" report "$site/results.json" --format=table --strict
}

case "${1:-}:$#" in
  plan:1 | run:2 | unreleased:1 | report:1 | judge:1) "$@" ;;
  *) usage ;;
esac
