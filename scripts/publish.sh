#!/usr/bin/env bash
# Makes the given results the published run, and renews all that is generated from it.
set -euo pipefail
root=$(dirname "$(realpath "$0")")/..
(($#)) || { echo "usage: $0 RESULTS..." >&2; exit 2; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

make -C "$root" build
# The logs stay on the machine that ran, and nobody resumes a published run.
"$root/bin/keda-compat" report "$@" --format json | jq -c 'del(.cells[].logs, .cells[].fingerprint)' | gzip -9n >"$work/run.json.gz"
cp "$work/run.json.gz" "$root/matrix/published.json.gz"
make -C "$root" docs
"$root/bin/keda-compat" report "$root/matrix/published.json.gz" --format html -o "$work/report.html"

flags=(--headless --disable-gpu --disable-background-networking --disable-component-update --hide-scrollbars)
((EUID)) || flags+=(--no-sandbox)
"${CHROMIUM:-chromium}" "${flags[@]}" --user-data-dir="$work/profile" --window-size=1400,950 \
  --screenshot="$root/docs/report.png" "file://$work/report.html" 2>/dev/null
