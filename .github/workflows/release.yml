name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    name: Build the archives
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7.0.0
        with:
          # go.mod names the oldest patch that works. A release needs the newest, with its security fixes.
          go-version: "1.26"
          check-latest: true
          cache: false
      - run: make test
      - run: make dist
        env:
          VERSION: ${{ github.ref_name }}
      - uses: actions/upload-artifact@v7.0.1
        with:
          name: dist
          path: dist
          overwrite: true

  # A job of its own, so that no step that builds or tests can write to the repository.
  publish:
    name: Publish
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8.0.1
        with:
          name: dist
      - run: |
          flags=(--verify-tag --generate-notes)
          if [[ $TAG == *-* ]]; then flags+=(--prerelease); fi
          gh release create "$TAG" "${flags[@]}" ./*.tar.gz SHA256SUMS
        env:
          TAG: ${{ github.ref_name }}
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
