package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/trace"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// releases are an old, a middle and a new KEDA.
var releases = []matrix.Version{"2.8.2", "2.12.1", "2.20.2"}

func always(reason judge.Reason) [3]judge.Reason { return [3]judge.Reason{reason, reason, reason} }

// ownReasons holds the right reason for each scenario of testdata/outcomes, on each of releases.
var ownReasons = map[string][3]judge.Reason{
	"own-absent-broker":      always(judge.ServerAbsent),
	"own-absent-server":      always(judge.HPACreated),
	"own-absent-server-job":  always(judge.JobReady),
	"own-bad-zone":           always(judge.TriggerFails),
	"own-bad-zone-edited-in": always(judge.TriggerFails),
	"own-bad-zone-fallback":  always(judge.TriggerFails),
	"own-bad-zone-job":       always(judge.TriggerFails),
	"own-bad-zone-mended":    always(judge.JobReady),
	"own-event-missing":      always(judge.Unmet),
	"own-log-unwanted":       always(judge.Unmet),
	"own-memory-readings":    always(judge.HPACreated),
	"own-request-missing":    always(judge.Unmet),
	"own-texts":              always(judge.HPACreated),
	"own-warning":            {judge.Unmet, judge.Unmet, judge.HPACreated},
	"own-zero-missed":        always(judge.Unmet),
	"own-flapping":           {"", judge.Flapping, judge.HPACreated},
	"own-hidden-fault":       always(judge.ReconcileFails),
	"own-memory-unit":        always(judge.Crashed),
	"own-metric-barrier":     always(judge.Released),
	"own-no-scheme":          always(judge.TriggerFails),
	"own-passing-value":      always(judge.Unmet),
	"own-paused":             {judge.PauseIgnored, judge.Paused, judge.Paused},
	"own-paused-false":       {judge.HPACreated, judge.PausedUnasked, judge.HPACreated},
	"own-paused-job":         {judge.PauseIgnored, judge.Paused, judge.Paused},
	"own-paused-scale-in":    {judge.PauseIgnored, judge.PauseIgnored, judge.HPACreated},
	"own-shared-name-absent": always(judge.ReconcileFails),
	"own-shared-name-right":  always(judge.HPACreated),
	"own-shared-name-wrong":  always(judge.ReconcileFails),
	"own-value-metric":       always(judge.NeedsPods),
	"own-value-metric-met":   always(judge.NeedsPods),
}

// assertOwnFinding checks what a scenario of testdata/outcomes gave on one of releases.
func assertOwnFinding(t *testing.T, keda matrix.Version, name string, reason judge.Reason, message string, warnings []matrix.Warning) {
	t.Helper()
	assert.Equal(t, ownReasons[name][slices.Index(releases, keda)], reason, "%s on %s: %s", name, keda, message)
	if strings.HasPrefix(name, "own-absent-") {
		assert.Contains(t, warnings, matrix.BackendUnreachable, "%s on %s", name, keda)
	}
	if reason == judge.TriggerFails {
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
				assertOwnFinding(t, keda, recorded.Scenario, finding.Reason, finding.Lead+finding.Words, finding.Warnings)
				continue
			}
			want := all[i].Want
			if m.ExpectedIncompatibility(kubernetes, keda) != nil {
				want = matrix.Incompatible
			} else if known := all[i].KnownOn(kubernetes, keda); known != nil {
				want = known.Outcome
			}
			assert.Equal(t, want, finding.Outcome, "%s in %s: %s", recorded.Scenario, file, finding.Lead+finding.Words)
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
