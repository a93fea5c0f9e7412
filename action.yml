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
  pair:
    description: Exact pairs in place of k8s and keda, such as "1.30/2.17,1.33/2.20".
    default: ""
  base:
    description: A revision to compare with, so that only what changes is run. For a pull request it defaults to its base; "none" checks every object.
    default: ${{ github.event.pull_request.base.sha }}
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
        PAIR: ${{ inputs.pair }}
      # hashFiles sees only the workspace, and an action lies outside it.
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$({
          echo "$K8S/$KEDA/$PAIR"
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
        PAIR: ${{ inputs.pair }}
      # These variables end with the step, so the caller's Go, its settings and its caches stay as they are.
      run: |
        private=$(mktemp -d "$RUNNER_TEMP/keda-compat-go-XXXXXX")
        trap 'chmod -R u+w "$private"; rm -rf "$private"' EXIT
        "$GITHUB_ACTION_PATH/scripts/private-go.sh" "$private"
        export GOROOT=$private/go GOPATH=$private/path GOMODCACHE=$private/modules GOCACHE=$private/build
        export PATH=$GOROOT/bin:$PATH GOTOOLCHAIN=local GOWORK=off GOFLAGS= GOOS= GOARCH=
        export KEDA_COMPAT_CACHE=$RUNNER_TEMP/keda-compat/cache
        CGO_ENABLED=0 go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$RUNNER_TEMP/keda-compat/keda-compat" ./cmd/keda-compat
        "$RUNNER_TEMP/keda-compat/keda-compat" fetch --backend=process --k8s="$K8S" --keda="$KEDA" --pair="$PAIR"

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

    # actions/checkout fetches only one commit. If this fails too, the check says what to do.
    - name: Fetch the base
      id: fetch
      shell: bash
      env:
        BASE: ${{ inputs.base }}
      run: |
        if [[ $BASE =~ ^[0-9a-f]{40,64}$ ]] && ! git cat-file -e "$BASE^{tree}" 2>/dev/null; then
          depth=()
          if [[ $(git rev-parse --is-shallow-repository) == true ]]; then depth=(--depth=1); fi
          git fetch --quiet --no-tags --no-write-fetch-head "${depth[@]}" origin "$BASE" || true
        fi

    - name: Check
      id: check
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        K8S: ${{ inputs.k8s }}
        KEDA: ${{ inputs.keda }}
        PAIR: ${{ inputs.pair }}
        BASE: ${{ inputs.base }}
        BASELINE: ${{ inputs.baseline }}
        ARGS: ${{ inputs.args }}
      run: |
        export KEDA_COMPAT_CACHE=$RUNNER_TEMP/keda-compat/cache
        work=$(mktemp -d "$RUNNER_TEMP/keda-compat-XXXXXX")
        echo "results=$work/results" >>"$GITHUB_OUTPUT"
        # xargs takes quotes off as a shell does, and expands nothing.
        xargs -r printf '%s\0' <<<"$ARGS $PATHS" >"$work/words"
        mapfile -d '' words <"$work/words"
        if [[ $BASE == none ]]; then BASE=; fi
        status=0
        "$RUNNER_TEMP/keda-compat/keda-compat" check --backend=process --format=github --out="$work/results" \
          --k8s="$K8S" --keda="$KEDA" ${PAIR:+"--pair=$PAIR"} ${BASE:+"--base=$BASE"} ${BASELINE:+"--baseline=$BASELINE"} "${words[@]}" || status=$?
        if [[ -f $work/results/report.md ]]; then
          cat "$work/results/report.md" >>"$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"
