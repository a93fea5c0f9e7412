package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/verdict"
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
		setVerdict(m, scenario, &cell)
		assert.Equal(t, test.want, cell.Verdict, "%+v", test)
		assert.Equal(t, test.outcome, cell.Outcome)
	}
}

func TestAKEDAThatCrashesAtItsStartIsNeverAKnownIssue(t *testing.T) {
	m, _ := pairOf(t, "1.26", "")
	cell := matrix.Cell{Kubernetes: "1.26.15", KEDA: "2.12.1", Outcome: matrix.Crash, Reason: string(verdict.CrashedAtStart)}
	setVerdict(m, &scenarios.Scenario{Want: matrix.Created, Known: []scenarios.Known{{Outcome: matrix.Crash}}}, &cell)
	assert.Equal(t, matrix.VerdictUnexpected, cell.Verdict)
}

func TestOnlyAScenarioThatTheBackendCannotPlayFailsNothing(t *testing.T) {
	m, _ := pairOf(t, "1.26", "")
	for reason, want := range map[verdict.Reason]matrix.Verdict{verdict.NeedsStandIns: matrix.VerdictOK, "": matrix.VerdictInconclusive} {
		cell := matrix.Cell{Kubernetes: "1.26.15", KEDA: "2.12.1", Outcome: matrix.NotRun, Reason: string(reason)}
		setVerdict(m, &scenarios.Scenario{Want: matrix.Created}, &cell)
		assert.Equal(t, want, cell.Verdict, reason)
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
			setVerdict(m, scenario, &cell)
			require.Contains(t, []matrix.Verdict{matrix.VerdictOK, matrix.VerdictKnownIssue}, cell.Verdict, "%s on %s/%s is %s", cell.Scenario, cell.Kubernetes, cell.KEDA, cell.Outcome)
		}
	}
}
