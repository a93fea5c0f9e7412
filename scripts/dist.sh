#!/usr/bin/env bash
# Builds an archive for each platform into dist/, and lists their checksums in dist/SHA256SUMS.
# PLATFORMS chooses among them, as in PLATFORMS="linux/amd64 darwin/arm64". VERSION names them.
set -euo pipefail
cd "$(dirname "$0")/.."

read -ra platforms <<<"${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64}"
version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo devel)}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build() {
  CGO_ENABLED=0 GOOS=$1 GOARCH=$2 go build -trimpath -ldflags='-s -w' -o "$3" ./cmd/keda-compat
}

for platform in "${platforms[@]}"; do
  if [[ ! $platform =~ ^(linux|darwin)/(amd64|arm64)$ ]]; then
    echo "unknown platform $platform: PLATFORMS takes linux or darwin, a slash, and amd64 or arm64" >&2
    exit 2
  fi
  name=keda-compat_${version}_${platform/\//_}
  echo "building dist/$name.tar.gz" >&2
  build "${platform%/*}" "${platform#*/}" "$work/$name/keda-compat"
  if [[ $platform == darwin/* ]]; then
    # On macOS, this one supervises a cluster inside a container.
    build linux "${platform#*/}" "$work/$name/keda-compat-linux"
  fi
  for file in README.md LICENSE; do
    if [[ -f $file ]]; then cp "$file" "$work/$name/"; fi
  done
  # COPYFILE_DISABLE keeps macOS's tar from adding its "._" files.
  COPYFILE_DISABLE=1 tar -C "$work" -czf "$work/$name.tar.gz" "$name"
done

sum=(sha256sum)
command -v sha256sum >/dev/null || sum=(shasum -a 256)
(cd "$work" && "${sum[@]}" -- *.tar.gz >SHA256SUMS)

# Only now, so that a failed build leaves the last good set in place.
mkdir -p dist
rm -f dist/keda-compat_*.tar.gz
mv "$work"/*.tar.gz "$work/SHA256SUMS" dist/
