version: "2"

run:
  build-tags: [e2e, browser]

linters:
  enable: [bodyclose, depguard, errorlint, gochecknoinits, misspell, unconvert]
  settings:
    depguard:
      rules:
        data-packages:
          files: ["**/matrix/**", "**/scenarios/**"]
          deny:
            - pkg: github.com/keda-compat/keda-compat/e2e
              desc: data goes one way, from the matrix and the scenarios to the engine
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
