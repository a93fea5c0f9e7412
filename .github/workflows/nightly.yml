# The logic is in scripts/nightly.sh; docs/nightly.md explains it.
name: Nightly

on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:
    inputs:
      k8s:
        description: Kubernetes minor versions, such as 1.26,1.30 or 1.21-1.30 (empty for all)
        type: string
      keda:
        description: KEDA releases, such as 2.12.1,2.16 (empty for default,newest on kind, and all on the process backend)
        type: string
      scenario:
        description: Scenario names or globs (empty for all)
        type: string

permissions:
  contents: read

env:
  K8S: ${{ inputs.k8s }}
  KEDA: ${{ inputs.keda }}
  SCENARIO: ${{ inputs.scenario }}
  KEDA_CHECKOUT: out/keda-main
  OUT: out/nightly

defaults:
  run:
    shell: bash

jobs:
  plan:
    name: Plan
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    outputs:
      versions: ${{ steps.plan.outputs.versions }}
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7.0.0
        with:
          go-version-file: go.mod
      - run: make build
      - name: List the Kubernetes versions
        id: plan
        run: |
          versions=$(scripts/nightly.sh plan)
          echo "versions=$versions" >>"$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v7.0.1
        with:
          name: binary
          path: bin/keda-compat
          retention-days: 7
          overwrite: true

  released:
    name: Kubernetes ${{ matrix.k8s }}
    needs: plan
    runs-on: ubuntu-24.04
    timeout-minutes: 70
    strategy:
      fail-fast: false
      matrix:
        k8s: ${{ fromJSON(needs.plan.outputs.versions) }}
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/binary
      - name: Run the scenarios
        # Shorter than the job's limit, so that there is time left to upload.
        timeout-minutes: 60
        env:
          BACKEND: kind
          VERSION: ${{ matrix.k8s }}
        run: scripts/nightly.sh run "$VERSION"
      - uses: actions/upload-artifact@v7.0.1
        if: always()
        with:
          name: results-${{ matrix.k8s }}
          path: ${{ env.OUT }}/jobs/${{ matrix.k8s }}
          retention-days: 14
          overwrite: true

  # There is no cache. Each version's programs would take gigabytes of the repository's allowance,
  # and downloading them is what shows that the release source still works.
  process:
    name: Kubernetes ${{ matrix.k8s }}, process backend
    needs: plan
    runs-on: ubuntu-24.04
    timeout-minutes: 135
    strategy:
      fail-fast: false
      matrix:
        k8s: ${{ fromJSON(needs.plan.outputs.versions) }}
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/binary
      # Ubuntu's AppArmor restricts them, and each cluster would then be copied into a container.
      - name: Allow user namespaces
        run: sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run the scenarios
        # Shorter than the job's limit, so that there is time left to upload the pairs that have ended.
        timeout-minutes: 120
        env:
          BACKEND: process
          VERSION: ${{ matrix.k8s }}
        run: scripts/nightly.sh run "$VERSION"
      # The logs go apart, so that the report does not download those of the whole matrix.
      - uses: actions/upload-artifact@v7.0.1
        if: always()
        with:
          name: results-${{ matrix.k8s }}-process
          path: ${{ env.OUT }}/jobs/${{ matrix.k8s }}-process/results.json
          retention-days: 14
          overwrite: true
      - uses: actions/upload-artifact@v7.0.1
        if: always()
        with:
          name: logs-${{ matrix.k8s }}-process
          path: ${{ env.OUT }}/jobs/${{ matrix.k8s }}-process
          retention-days: 14
          overwrite: true

  unreleased:
    name: KEDA's main branch
    needs: plan
    continue-on-error: true
    runs-on: ubuntu-24.04
    timeout-minutes: 160
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/binary
      - uses: actions/checkout@v7.0.1
        with:
          repository: kedacore/keda
          ref: main
          # Its version comes from its tags, which a shallow clone cannot reach.
          fetch-depth: 0
          filter: blob:none
          path: ${{ env.KEDA_CHECKOUT }}
          persist-credentials: false
      - uses: actions/setup-go@v7.0.0
        with:
          go-version-file: ${{ env.KEDA_CHECKOUT }}/go.mod
          cache-dependency-path: ${{ env.KEDA_CHECKOUT }}/go.sum
      - name: Compile KEDA, and compare it with the newest release
        timeout-minutes: 60
        run: scripts/nightly.sh unreleased
      - uses: actions/upload-artifact@v7.0.1
        if: always()
        with:
          name: unreleased
          path: ${{ env.OUT }}/unreleased
          retention-days: 14
          overwrite: true
      - name: Explore it against the newest release
        timeout-minutes: 90
        run: scripts/nightly.sh explore
      - name: Show what was found
        if: always()
        run: |
          { cat "$OUT/explored/summary.md" || echo "Not run: explore left no summary."; } >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7.0.1
        if: always()
        with:
          name: explored
          path: ${{ env.OUT }}/explored
          retention-days: 14
          overwrite: true

  upstream:
    name: New releases upstream
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    continue-on-error: true
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7.0.0
        with:
          go-version-file: go.mod
      - run: scripts/nightly.sh upstream | tee -a "$GITHUB_STEP_SUMMARY"

  report:
    name: Report
    needs: [plan, released, process, unreleased]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    outputs:
      site: ${{ steps.site.outcome }}
      site-artifact: pages-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/binary
      - uses: actions/download-artifact@v8.0.1
        # Its job may have died, which the report then says.
        continue-on-error: true
        with:
          name: unreleased
          path: ${{ env.OUT }}/unreleased
      - uses: actions/download-artifact@v8.0.1
        with:
          pattern: results-*
          path: ${{ env.OUT }}/jobs
      - name: Merge the results
        run: |
          scripts/nightly.sh report
          cat "$OUT/site/report.md" >>"$GITHUB_STEP_SUMMARY"
      - name: Say how KEDA's main branch differs
        run: cat "$OUT/site/unreleased.md" >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7.0.1
        with:
          name: report
          path: ${{ env.OUT }}/site
          overwrite: true
      - name: Stage the report for Pages, if it is the whole matrix on the default branch
        id: site
        if: >-
          github.event_name == 'schedule' ||
          (github.ref_name == github.event.repository.default_branch && !inputs.k8s && !inputs.keda && !inputs.scenario)
        uses: actions/upload-pages-artifact@v5.0.0
        with:
          # A second attempt cannot reuse the name of the first's.
          name: pages-${{ github.run_attempt }}
          path: ${{ env.OUT }}/site
      - name: Fail on anything unexpected or missing
        run: scripts/nightly.sh judge

  # A job of its own, so that no step that runs the tool can write to Pages.
  publish:
    name: Publish
    needs: report
    if: ${{ !cancelled() && needs.report.outputs.site == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5.0.0
        with:
          artifact_name: ${{ needs.report.outputs.site-artifact }}
