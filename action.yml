name: keda-compat check
description: Tries your ScaledObjects and ScaledJobs on a real API server and a real KEDA, and annotates what fails.

inputs:
  paths:
    description: The files and directories to check, quoted as in a shell.
    default: .
  k8s:
    description: Kubernetes versions, such as "1.30,1.31". Put them in quotes, or YAML reads 1.30 as 1.3.
    default: ""
  keda:
    description: KEDA versions, likewise.
    default: ""
  baseline:
    description: The results.json of an earlier check. Only what is new then fails.
    default: ""
  args:
    description: Further flags of keda-compat check, quoted as in a shell. Nothing in them is expanded.
    default: ""

outputs:
  results:
    description: The directory that holds results.json, report.md and the logs.
    value: ${{ steps.check.outputs.results }}

# Inputs reach the scripts through the environment, and are never spliced into them.
runs:
  using: composite
  steps:
    - name: Name the cache
      id: name
      shell: bash
      env:
        K8S: ${{ inputs.k8s }}
        KEDA: ${{ inputs.keda }}
      # hashFiles sees only the workspace, and an action lies outside it.
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$({
          echo "$K8S/$KEDA"
          find go.mod go.sum cmd e2e internal matrix scenarios -type f -print0 | sort -z | xargs -0 sha256sum
        } | sha256sum)
        echo "key=keda-compat-$RUNNER_OS-$RUNNER_ARCH-${digest%% *}" >>"$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v6.1.0
      with:
        path: ${{ runner.temp }}/keda-compat
        key: ${{ steps.name.outputs.key }}

    - name: Build keda-compat, and fetch Kubernetes and KEDA
      id: install
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        K8S: ${{ inputs.k8s }}
        KEDA: ${{ inputs.keda }}
      # These variables end with the step, so the caller's Go, its settings and its caches stay as they are.
      run: |
        private=$(mktemp -d "$RUNNER_TEMP/keda-compat-go-XXXXXX")
        trap 'chmod -R u+w "$private"; rm -rf "$private"' EXIT
        "$GITHUB_ACTION_PATH/scripts/private-go.sh" "$private"
        export GOROOT=$private/go GOPATH=$private/path GOMODCACHE=$private/modules GOCACHE=$private/build
        export PATH=$GOROOT/bin:$PATH GOTOOLCHAIN=local GOWORK=off GOFLAGS= GOOS= GOARCH=
        export KEDA_COMPAT_CACHE=$RUNNER_TEMP/keda-compat/cache
        CGO_ENABLED=0 go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$RUNNER_TEMP/keda-compat/keda-compat" ./cmd/keda-compat
        "$RUNNER_TEMP/keda-compat/keda-compat" fetch --backend=process --k8s="$K8S" --keda="$KEDA"

    # Saved now, because actions/cache would save nothing after a check that fails.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6.1.0
      with:
        path: ${{ runner.temp }}/keda-compat
        key: ${{ steps.name.outputs.key }}

    # They keep KEDA from your servers. Ubuntu restricts them, and a hosted runner ends with its job.
    - name: Allow user namespaces
      if: runner.environment == 'github-hosted'
      shell: bash
      run: sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0

    - name: Check
      id: check
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        K8S: ${{ inputs.k8s }}
        KEDA: ${{ inputs.keda }}
        BASELINE: ${{ inputs.baseline }}
        ARGS: ${{ inputs.args }}
      run: |
        export KEDA_COMPAT_CACHE=$RUNNER_TEMP/keda-compat/cache
        work=$(mktemp -d "$RUNNER_TEMP/keda-compat-XXXXXX")
        echo "results=$work/results" >>"$GITHUB_OUTPUT"
        # xargs takes quotes off as a shell does, and expands nothing.
        xargs -r printf '%s\0' <<<"$ARGS $PATHS" >"$work/words"
        mapfile -d '' words <"$work/words"
        status=0
        "$RUNNER_TEMP/keda-compat/keda-compat" check --backend=process --format=github --out="$work/results" \
          --k8s="$K8S" --keda="$KEDA" ${BASELINE:+"--baseline=$BASELINE"} "${words[@]}" || status=$?
        if [[ -f $work/results/report.md ]]; then
          cat "$work/results/report.md" >>"$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"
