version: "2"

run:
  build-tags: [e2e, browser]

linters:
  enable: [bodyclose, depguard, errorlint, forbidigo, gochecknoinits, misspell, unconvert]
  settings:
    forbidigo:
      forbid:
        - pattern: ^lo\.UniqMap$
          msg: its order is random; use lo.Uniq(lo.Map(…))
    depguard:
      rules:
        data-packages:
          files: ["**/matrix/**", "**/scenarios/**", "${base-path}/internal/**"]
          deny:
            - pkg: github.com/keda-compat/keda-compat/e2e
              desc: data goes one way, from the matrix and the scenarios to the engine
        backends:
          files: ["**/e2e/**", "**/cmd/**", "!**/e2e/internal/cluster/**", "!$test"]
          deny:
            - pkg: github.com/keda-compat/keda-compat/e2e/internal/cluster/kind
              desc: nothing above the cluster interface knows which backend it is on
            - pkg: github.com/keda-compat/keda-compat/e2e/internal/cluster/process
              desc: nothing above the cluster interface knows which backend it is on
            - pkg: github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox
              desc: the sandbox belongs to the process backend
        judge:
          files: ["**/e2e/internal/judge/*.go"]
          deny:
            - pkg: time
              desc: the judge is pure
            - pkg: k8s.io/client-go
              desc: the judge is pure
            - pkg: github.com/keda-compat/keda-compat/scenarios
              desc: the judge sees no expectation
        everything:
          deny:
            - pkg: github.com/kedacore/keda
              desc: KEDA is what is tested, never a library
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
