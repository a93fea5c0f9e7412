#!/usr/bin/env bash
# The steps of the nightly workflow, so that they also run on your own machine.
set -euo pipefail

usage() {
  cat >&2 <<'TEXT'
usage: scripts/nightly.sh STEP

  plan         print the Kubernetes versions as a JSON array, one for each job of a backend
  run VERSION  run one of them on each backend, with that backend's KEDA releases
  unreleased   say how the checkout at KEDA_CHECKOUT differs from the newest release; that fails nothing
  explore      look for problems in that checkout and the newest release; crashes are only counted
  upstream     print the lines that matrix.yaml lacks for upstream's newer releases
  report       merge what those left, into OUT/site; what is missing shows as not-run
  judge        fail unless the merged results are complete and as expected

Give every step the same K8S, KEDA, SCENARIO, KEDA_CHECKOUT and OUT, and give report every
BACKEND that should have run; see docs/nightly.md.
TEXT
  exit 2
}

tool=${KEDA_COMPAT_BINARY:-$(dirname "$0")/../bin/keda-compat}
k8s=${K8S:-all}
IFS=, read -ra backends <<<"${BACKEND:-kind,process}"
scenario=${SCENARIO:-*}
checkout=${KEDA_CHECKOUT:-}
out=${OUT:-out/nightly}
site=$out/site

# A pair takes minutes on kind, so only the process backend runs the whole matrix.
keda_on() {
  if [[ $1 == process ]]; then
    echo "${KEDA:-all}"
  else
    echo "${KEDA:-default,newest}"
  fi
}

plan() {
  local backend versions
  # Listing the pairs refuses a mistyped input here, rather than once in every job.
  for backend in "${backends[@]}"; do
    versions=$("$tool" list --format=github --k8s="$k8s" --keda="$(keda_on "$backend")" --scenario="$scenario")
  done
  echo "$versions"
}

# A backend that fails does not keep the next from running. The step exits as the first failure did.
run() {
  local backend dir status first_failure=0
  # The tool exits by itself on Ctrl-C, after which the loop would otherwise go on.
  trap 'exit 130' INT
  for backend in "${backends[@]}"; do
    dir=$out/jobs/$1
    [[ $backend != process ]] || dir+=-process
    status=0
    "$tool" run --k8s="$1" --keda="$(keda_on "$backend")" --scenario="$scenario" \
      --backend="$backend" --source="${SOURCE:-release}" --out="$dir" || status=$?
    ((first_failure != 0)) || first_failure=$status
  done
  return "$first_failure"
}

# Both run here, on one backend, so that a difference is KEDA's.
unreleased() {
  : "${checkout:?set KEDA_CHECKOUT to a checkout of KEDA}"
  local dir=$out/unreleased side keda status
  mkdir -p "$dir"
  rm -f "$dir/differences.txt"
  for side in release checkout; do
    keda=newest status=0
    [[ $side == release ]] || keda=$checkout
    "$tool" run --k8s=newest --keda="$keda" --scenario="$scenario" \
      --backend=process --source="${SOURCE:-release}" --out="$dir/$side" || status=$?
    # What was expected of a release says nothing about a checkout.
    ((status == 0 || status == 1 || status == 3)) || return "$status"
  done
  status=0
  "$tool" diff "$dir/release" "$dir/checkout" >"$dir/differences.txt" || status=$?
  cat "$dir/differences.txt"
  ((status <= 1)) || return "$status"
}

# Anyone can read the job's log and artifacts, so it is a public run.
explore() {
  : "${checkout:?set KEDA_CHECKOUT to a checkout of KEDA}"
  rm -rf "$out/explored"
  "$tool" explore --k8s=newest --keda="newest,$checkout" --for="${EXPLORE_FOR:-30m}" --seed="$(date -u +%Y%m%d)" \
    --source="${SOURCE:-release}" --public --out="$out/explored"
}

upstream() {
  go -C "$(dirname "$0")/.." run ./scripts/upstream
}

# Indented, it is a block of code whatever it holds.
unreleased_section() {
  printf "\n## KEDA's main branch\n\n"
  if [[ -s $out/unreleased/differences.txt ]]; then
    printf 'The old results are those of the newest release, and the new ones those of main. This fails nothing.\n\n'
    sed 's/^/    /' "$out/unreleased/differences.txt"
  else
    echo "Not run: its job left no comparison."
  fi
}

report() {
  local backend expected=(--expect-scenario="$scenario")
  # Each backend is expected by name, or the results of one would hide a dead job of the other.
  for backend in "${backends[@]}"; do
    expected+=(--expect-k8s="$k8s" --expect-keda="$(keda_on "$backend")" --expect-backend="$backend")
  done
  # There is no directory of jobs if every one of them died.
  mkdir -p "$out/jobs" "$site"
  "$tool" report "$out/jobs" "${expected[@]}" --format=json -o "$site/results.json"
  "$tool" report "$site/results.json" --format=html -o "$site/index.html"
  "$tool" report "$site/results.json" --format=junit -o "$site/junit.xml"
  "$tool" report "$site/results.json" --format=markdown -o "$site/report.md"
  if [[ -n $checkout ]]; then
    unreleased_section >"$site/unreleased.md"
  fi
}

judge() {
  "$tool" report "$site/results.json" --format=table --strict
}

case "${1:-}:$#" in
  plan:1 | run:2 | unreleased:1 | explore:1 | upstream:1 | report:1 | judge:1) "$@" ;;
  *) usage ;;
esac
