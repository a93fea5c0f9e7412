name: Pull request

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: pull-request-${{ github.ref }}
  cancel-in-progress: true

jobs:
  lint:
    name: Lint
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7.0.0
        with:
          go-version-file: go.mod
      - uses: actions/cache@v6.1.0
        with:
          path: bin/lint-*
          key: linters-${{ hashFiles('scripts/lint.sh', 'go.mod') }}
      - run: make lint

  test:
    name: Tests on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7.0.0
        with:
          go-version-file: go.mod
      - run: make test
        env:
          GOFLAGS: -race

  pair:
    name: One pair on kind
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    env:
      OUT: ${{ github.workspace }}/out
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7.0.0
        with:
          go-version-file: go.mod
      - uses: actions/cache@v6.1.0
        with:
          path: ~/.cache/keda-compat/keda-compat-entries
          # A change to how things are downloaded starts from an empty cache, and so is tested.
          key: downloads-${{ hashFiles('matrix/matrix.yaml', 'e2e/internal/cluster/artifact/*.go') }}
      - run: make e2e K8S=1.26 BACKEND=kind SOURCE=release
        # Shorter than the job's limit, so that there is time left to upload.
        timeout-minutes: 30
      - uses: actions/upload-artifact@v7.0.1
        if: always()
        with:
          name: results
          path: ${{ env.OUT }}
          retention-days: 14
          overwrite: true

  action:
    name: The action
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: ./
        with:
          paths: examples/gitops
          k8s: "1.30"
          keda: "2.20"
