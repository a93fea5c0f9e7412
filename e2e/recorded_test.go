package e2e_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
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
	"own-outage-at-end":      always(verdict.HPACreated),
	"own-outage-recovers":    always(verdict.HPACreated),
	"own-outage-from-start":  always(verdict.ReconcileFails),
	"own-no-data":            always(verdict.TriggerFails),
	"own-no-data-ignored":    always(verdict.HPACreated),
	"own-jobs-end":           always(verdict.JobReady),
	"own-pods-end-slowly":    always(verdict.HPACreated),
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
		assert.Regexp(t, "unknown time zone Europe/Londn|unsupported protocol scheme|the result is empty", message, "%s on %s", name, keda)
	}
}

// judgeRecorded judges the traces that scripts/record-traces.sh has recorded.
func judgeRecorded(t *testing.T) []matrix.Cell {
	t.Helper()
	files, err := filepath.Glob("testdata/traces/*.jsonl")
	require.NoError(t, err)
	var cells []matrix.Cell
	for _, file := range files {
		kubernetes, keda, _ := strings.Cut(strings.TrimSuffix(filepath.Base(file), ".jsonl"), "-")
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for line := range strings.Lines(string(text)) {
			recorded := new(trace.Trace)
			require.NoError(t, json.Unmarshal([]byte(line), recorded))
			judged := judge.Judge(recorded)
			cells = append(cells, matrix.Cell{
				Scenario: recorded.Scenario, Kubernetes: matrix.Version(kubernetes), KEDA: matrix.Version(keda),
				Outcome: judged.Outcome, Reason: string(judged.Reason), Message: judged.Message(), Warnings: judged.Warnings,
			})
		}
	}
	return cells
}

func TestEveryBuiltInScenarioHasARecordedTraceWithTheExpectedVerdict(t *testing.T) {
	versions, err := matrix.Load("")
	require.NoError(t, err)
	builtIns, err := scenarios.Load()
	require.NoError(t, err)
	recorded := lo.GroupBy(judgeRecorded(t), func(cell matrix.Cell) string { return cell.Scenario })
	for _, scenario := range builtIns {
		t.Run(scenario.Name, func(t *testing.T) {
			wasPlayed := slices.ContainsFunc(recorded[scenario.Name], func(cell matrix.Cell) bool { return cell.Outcome != matrix.Incompatible })
			assert.True(t, wasPlayed, "it has no trace from a pair that works; run scripts/record-traces.sh")
			for _, cell := range recorded[scenario.Name] {
				scenario.SetVerdict(versions, &cell)
				assert.Contains(t, []matrix.Verdict{matrix.VerdictOK, matrix.VerdictKnownIssue}, cell.Verdict,
					"on %s/%s, expected %s: %s", cell.Kubernetes, cell.KEDA, cmp.Or(verdict.UnmetExpectation(cell), "a finding"), cell.Message)
			}
		})
	}
}

func TestRecordedTracesShowEveryOutcomeForTheRightReason(t *testing.T) {
	outcomes := map[matrix.Version][]matrix.Outcome{}
	for _, cell := range judgeRecorded(t) {
		outcomes[cell.KEDA] = append(outcomes[cell.KEDA], cell.Outcome)
		if strings.HasPrefix(cell.Scenario, "own-") {
			assertOwnFinding(t, cell.KEDA, cell.Scenario, verdict.ReasonOf(cell), cell.Message, cell.Warnings)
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
