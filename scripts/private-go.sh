#!/usr/bin/env bash
# Unpacks the newest patch of the Go that go.mod names into DIR/go, and changes nothing else.
# The action builds with it, because actions/setup-go would replace the Go of its caller's job.
set -euo pipefail
dir=${1:?usage: private-go.sh DIR}
downloads=${KEDA_COMPAT_GO_DOWNLOADS:-https://go.dev/dl}

minor=$(awk '$1 == "go" { split($2, part, "."); print part[1] "." part[2] }' "$(dirname "$0")/../go.mod")
case $(uname -m) in
  aarch64 | arm64) arch=arm64 ;;
  *) arch=amd64 ;;
esac

archive=$(curl -fsSL --retry 3 "$downloads/?mode=json&include=all" | jq -r --arg prefix "go$minor." --arg arch "$arch" '
  [.[] | select(.stable and (.version | startswith($prefix)))]
  | sort_by(.version | ltrimstr($prefix) | tonumber)
  | last.files[]?
  | select(.os == "linux" and .arch == $arch and .kind == "archive")
  | "\(.sha256) \(.filename)"')
if [[ -z $archive ]]; then
  echo "$downloads has no Go $minor for linux/$arch" >&2
  exit 1
fi

read -r digest name <<<"$archive"
mkdir -p "$dir"
trap 'rm -f "$dir/go.tar.gz"' EXIT
curl -fsSL --retry 3 -o "$dir/go.tar.gz" "$downloads/$name"
sha256sum --check --quiet <<<"$digest  $dir/go.tar.gz"
tar -xzf "$dir/go.tar.gz" -C "$dir"
