# The variables reach the tests through the environment, and are never spliced into a command.
K8S ?= 1.26
OUT ?= out
export K8S KEDA SCENARIO LABELS BACKEND SOURCE OUT MEASURE

.PHONY: help build test lint e2e integration container browser bench docs dist

help: ## Show this help
	@awk -F ':.*## ' '/^[a-z0-9]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/keda-compat
	go build -o bin/keda-compat ./cmd/keda-compat

test: ## Run the tests that need no cluster
	go test -timeout 30m ./...

lint: ## Run golangci-lint and actionlint
	scripts/lint.sh

# -count=1 defeats go test's result cache, and -timeout 0 its ten-minute limit. Run from inside
# the package, it shows the output as it comes.
e2e: ## Play the scenarios on real clusters: K8S= KEDA= SCENARIO= LABELS= BACKEND= SOURCE= OUT= VERBOSE=
	@exec go test -C e2e -tags e2e -count=1 -timeout 0 -run '^TestScenarios$$' $${LABELS:+-args --labels "$$LABELS"}

integration: ## Test the command itself on real clusters: faults, check, upgrade, the release source
	go test -tags e2e -count=1 -timeout 0 ./e2e/integration -skip '^TestInAContainer$$'

# The limit is that of the new user namespace, and not the machine's.
container: ## Test the process backend in a container: needs Linux and Docker
	unshare --user --map-root-user sh -c 'echo 0 >/proc/sys/user/max_user_namespaces && exec "$$@"' sh \
		go test -tags e2e -count=1 -timeout 0 ./e2e/integration -run '^TestInAContainer$$'

browser: ## Test the HTML report in headless Chromium
	go test -tags browser -count=1 ./matrix/report

bench: ## Measure speed and memory against the boot floor: SCENARIO= MEASURE=
	go test -C e2e/integration -tags e2e -timeout 0 -run '^$$' -bench "Speed/$$MEASURE" -benchtime 1x

docs: ## Regenerate docs/compatibility.md and the README's grid
	go run ./scripts/gendocs

dist: ## Build archives for Linux and macOS into dist/
	scripts/dist.sh
