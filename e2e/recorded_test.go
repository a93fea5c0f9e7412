package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keda-compat/keda-compat/internal/verdict"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// releases are an old, a middle and a new KEDA.
var releases = []matrix.Version{"2.8.2", "2.12.1", "2.20.2"}

func always(reason verdict.Reason) [3]verdict.Reason {
	return [3]verdict.Reason{reason, reason, reason}
}

// ownReasons holds the right reason for each scenario of testdata/outcomes, on each of releases.
var ownReasons = map[string][3]verdict.Reason{
	"own-absent-broker":      always(verdict.ServerAbsent),
	"own-absent-server":      always(verdict.HPACreated),
	"own-absent-server-job":  always(verdict.JobReady),
	"own-bad-zone":           always(verdict.TriggerFails),
	"own-bad-zone-edited-in": always(verdict.TriggerFails),
	"own-bad-zone-fallback":  always(verdict.TriggerFails),
	"own-bad-zone-job":       always(verdict.TriggerFails),
	"own-bad-zone-mended":    always(verdict.JobReady),
	"own-event-missing":      always(verdict.Unmet),
	"own-log-unwanted":       always(verdict.Unmet),
	"own-memory-readings":    always(verdict.HPACreated),
	"own-request-missing":    always(verdict.Unmet),
	"own-texts":              always(verdict.HPACreated),
	"own-warning":            {verdict.Unmet, verdict.Unmet, verdict.HPACreated},
	"own-zero-missed":        always(verdict.Unmet),
	"own-flapping":           {"", verdict.Flapping, verdict.HPACreated},
	"own-hidden-fault":       always(verdict.ReconcileFails),
	"own-memory-unit":        always(verdict.Crashed),
	"own-metric-barrier":     always(verdict.Released),
	"own-no-scheme":          always(verdict.TriggerFails),
	"own-passing-value":      always(verdict.Unmet),
	"own-paused":             {verdict.PauseIgnored, verdict.Paused, verdict.Paused},
	"own-paused-false":       {verdict.HPACreated, verdict.PausedUnasked, verdict.HPACreated},
	"own-paused-job":         {verdict.PauseIgnored, verdict.Paused, verdict.Paused},
	"own-paused-scale-in":    {verdict.PauseIgnored, verdict.PauseIgnored, verdict.HPACreated},
	"own-shared-name-absent": always(verdict.ReconcileFails),
	"own-shared-name-right":  always(verdict.HPACreated),
	"own-shared-name-wrong":  always(verdict.ReconcileFails),
	"own-value-metric":       always(verdict.NeedsPods),
	"own-value-metric-met":   always(verdict.NeedsPods),
}

// assertOwnFinding checks what a scenario of testdata/outcomes gave on one of releases.
func assertOwnFinding(t *testing.T, keda matrix.Version, name string, reason verdict.Reason, message string, warnings []matrix.Warning) {
	t.Helper()
	assert.Equal(t, ownReasons[name][slices.Index(releases, keda)], reason, "%s on %s: %s", name, keda, message)
	if strings.HasPrefix(name, "own-absent-") {
		assert.Contains(t, warnings, matrix.BackendUnreachable, "%s on %s", name, keda)
	}
	if reason == verdict.TriggerFails {
		assert.Regexp(t, "unknown time zone Europe/Londn|unsupported protocol scheme", message, "%s on %s", name, keda)
	}
}

// The traces come from scripts/record-traces.sh. A built-in scenario's own file says what is right for it.
func TestRecordedTracesAreJudgedRightly(t *testing.T) {
	m, err := matrix.Load("")
	require.NoError(t, err)
	all, err := scenarios.Load()
	require.NoError(t, err)
	files, err := filepath.Glob("testdata/traces/*.jsonl")
	require.NoError(t, err)

	outcomes := map[matrix.Version][]matrix.Outcome{}
	for _, file := range files {
		first, second, _ := strings.Cut(strings.TrimSuffix(filepath.Base(file), ".jsonl"), "-")
		kubernetes, keda := matrix.Version(first), matrix.Version(second)
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for line := range strings.Lines(string(text)) {
			recorded := new(trace.Trace)
			require.NoError(t, json.Unmarshal([]byte(line), recorded))
			finding := judge.Judge(recorded)
			outcomes[keda] = append(outcomes[keda], finding.Outcome)

			i := slices.IndexFunc(all, func(s *scenarios.Scenario) bool { return s.Name == recorded.Scenario })
			if i < 0 {
				assertOwnFinding(t, keda, recorded.Scenario, finding.Reason, finding.Explanation+finding.Quote, finding.Warnings)
				continue
			}
			want := all[i].Want
			if m.ExpectedIncompatibility(kubernetes, keda) != nil {
				want = matrix.Incompatible
			} else if known := all[i].KnownOn(kubernetes, keda); known != nil {
				want = known.Outcome
			}
			assert.Equal(t, want, finding.Outcome, "%s in %s: %s", recorded.Scenario, file, finding.Explanation+finding.Quote)
		}
	}
	for _, keda := range releases {
		for _, outcome := range append(matrix.Findings(), matrix.Inconclusive) {
			// No object is known to loop from 2.13 on, and before 2.11 a pause keeps the HPA.
			if (outcome != matrix.Loop || keda.Compare("2.13") < 0) && (outcome != matrix.NoHPA || keda.Compare("2.11") >= 0) {
				assert.Contains(t, outcomes[keda], outcome, "KEDA %s", keda)
			}
		}
	}
}
