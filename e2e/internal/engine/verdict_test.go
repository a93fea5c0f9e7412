package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/manifest"
	"github.com/keda-compat/keda-compat/e2e/internal/observe"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

func TestScenarioVerdicts(t *testing.T) {
	m, _ := pairOf(t, "1.26", "")
	scenario := &scenarios.Scenario{Want: matrix.Created, Requires: scenarios.Requires{KEDA: ">=2.8"},
		Known: []scenarios.Known{{Kubernetes: "<1.27", KEDA: "<2.13", Outcome: matrix.Loop}}}
	for _, test := range []struct {
		kubernetes, keda matrix.Version
		outcome          matrix.Outcome
		want             matrix.Verdict
	}{
		{"1.27.16", "2.12.1", matrix.Created, matrix.VerdictOK},
		{"1.27.16", "2.12.1", matrix.Loop, matrix.VerdictUnexpected},
		{"1.26.15", "2.12.1", matrix.Loop, matrix.VerdictKnownIssue},
		{"1.26.15", "2.12.1", matrix.Created, matrix.VerdictUnexpected},
		{"1.21.2", "2.12.1", matrix.Incompatible, matrix.VerdictKnownIssue},
		{"1.21.2", "2.12.1", matrix.Loop, matrix.VerdictUnexpected},
		{"1.30.3", "2.12.1", matrix.Incompatible, matrix.VerdictUnexpected},
		{"1.30.3", "2.12.1", matrix.Flaky, matrix.VerdictInconclusive},
		{"1.30.3", "2.12.1", matrix.NotRun, matrix.VerdictInconclusive},
		{"1.20.3", "2.4.0", matrix.NotRun, matrix.VerdictOK},
	} {
		cell := matrix.Cell{Kubernetes: test.kubernetes, KEDA: test.keda, Outcome: test.outcome}
		judgeScenario(m, scenario, &cell)
		assert.Equal(t, test.want, cell.Verdict, "%+v", test)
		assert.Equal(t, test.outcome, cell.Outcome)
	}
}

func TestFailOnNeverExcusesTheCluster(t *testing.T) {
	cellOf := func(e observe.Evidence) matrix.Cell {
		finding := observe.Decide(e)
		return matrix.Cell{Outcome: finding.Outcome, Message: finding.Message, Warnings: finding.Warnings}
	}
	failing, noServer := cellOf(observe.Evidence{Failure: "bad"}), cellOf(observe.Evidence{Unanswered: true})
	pruned := cellOf(observe.Evidence{Subject: observe.Reconciled, HPAName: "h", Dropped: []string{"x"}})
	for _, test := range []struct {
		cell   matrix.Cell
		failOn []string
		want   int
	}{
		{failing, nil, 1}, {failing, []string{"error"}, 1}, {failing, []string{"loop"}, 0},
		{pruned, nil, 0}, {pruned, []string{"dropped-field"}, 1},
		{noServer, nil, 3}, {noServer, []string{"error"}, 0}, {noServer, []string{"inconclusive"}, 3},
		{cellOf(observe.Evidence{Fault: "etcd died"}), []string{"error"}, 3},
		{matrix.Cell{Outcome: matrix.NotRun}, []string{"error"}, 3},
	} {
		list := &Checklist{request: Manifests{FailOn: test.failOn}}
		list.judge(manifest.Trial{Scenario: &scenarios.Scenario{Want: matrix.Created}}, &test.cell)
		assert.Equal(t, test.want, list.exitCode([]matrix.Cell{test.cell}), "%s with %v", test.cell.Outcome, test.failOn)
	}
}

func TestRepeatsThatDisagreeAreFlaky(t *testing.T) {
	created, loop := matrix.Cell{Outcome: matrix.Created}, matrix.Cell{Outcome: matrix.Loop}
	assert.Equal(t, created, agree([]matrix.Cell{created, created}))
	cell := agree([]matrix.Cell{created, created, loop})
	assert.Equal(t, matrix.Flaky, cell.Outcome)
	assert.Equal(t, []matrix.Outcome{matrix.Created, matrix.Created, matrix.Loop}, cell.Evidence.Repeats)
}

// The published run is evidence for the known ranges, so the two must not drift apart.
func TestThePublishedRunMeetsTodaysExpectations(t *testing.T) {
	m, _ := pairOf(t, "1.26", "")
	published, err := matrix.Published()
	require.NoError(t, err)
	all, err := scenarios.Load()
	require.NoError(t, err)
	byName := map[string]*scenarios.Scenario{}
	for _, scenario := range all {
		byName[scenario.Name] = scenario
	}
	require.NotEmpty(t, published.Cells)
	for _, cell := range published.Cells {
		if scenario := byName[cell.Scenario]; scenario != nil && cell.Outcome != matrix.NotRun {
			judgeScenario(m, scenario, &cell)
			require.Contains(t, []matrix.Verdict{matrix.VerdictOK, matrix.VerdictKnownIssue}, cell.Verdict, "%s on %s/%s is %s", cell.Scenario, cell.Kubernetes, cell.KEDA, cell.Outcome)
		}
	}
}
