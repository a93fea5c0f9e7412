package scenarios

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

func builtInMatrix(t *testing.T) *matrix.Matrix {
	t.Helper()
	versions, err := matrix.Load("")
	require.NoError(t, err)
	return versions
}

func TestAVerdictFollowsFromTheMatrixAndTheRanges(t *testing.T) {
	versions := builtInMatrix(t)
	scenario := &Scenario{
		Want:     matrix.Created,
		Requires: Requires{KEDA: ">=2.8"},
		Known:    []Known{{Kubernetes: "<1.27", KEDA: "<2.13", Outcome: matrix.Loop}},
	}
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
		{"1.30.3", "2.12.1", matrix.NotRun, matrix.VerdictInconclusive},
		{"1.20.3", "2.4.0", matrix.NotRun, matrix.VerdictOK},
	} {
		cell := matrix.Cell{Kubernetes: test.kubernetes, KEDA: test.keda, Outcome: test.outcome}
		scenario.SetVerdict(versions, &cell)
		assert.Equal(t, test.want, cell.Verdict, "%+v", test)
	}
}

func TestTheSymptomsOfAProblemDoNotNarrowARange(t *testing.T) {
	scenario, err := parse("mine", []byte(minimal+"cause: why\nsymptoms: [some words]\nknown: [{outcome: error}]\n"))
	require.NoError(t, err)
	cell := matrix.Cell{Kubernetes: "1.30.3", KEDA: "2.20.2", Outcome: matrix.Error, Reason: "trigger-fails", Message: "other text"}
	scenario.SetVerdict(builtInMatrix(t), &cell)
	assert.Equal(t, matrix.VerdictKnownIssue, cell.Verdict)
	assert.Equal(t, "why", cell.Cause)
	assert.Empty(t, cell.Problem)
}

// The published run is the evidence for the known ranges, so the two must not drift apart.
func TestEveryPublishedCellKeepsItsVerdict(t *testing.T) {
	versions := builtInMatrix(t)
	published, err := matrix.Published()
	require.NoError(t, err)
	eachBuiltIn(t, func(t *testing.T, s *Scenario) {
		for _, recorded := range published.Cells {
			if recorded.Scenario != s.Name || recorded.Outcome == matrix.NotRun {
				continue
			}
			cell := recorded
			s.SetVerdict(versions, &cell)
			require.Equal(t, recorded.Verdict, cell.Verdict, "%s/%s is %s (%s): %s", cell.Kubernetes, cell.KEDA, cell.Outcome, cell.Reason, cell.Message)
			// A crash that came only once is published as it came, and not tried again. So is one
			// time-out, whose cause is unknown.
			isThatTimeOut := cell.Reason == string(verdict.TimedOut) &&
				s.Name == "jobs-deadline-slow-end" && cell.Kubernetes == "1.21.2" && cell.KEDA == "2.8.2"
			if cell.Reason != string(verdict.UnexplainedCrash) && !isThatTimeOut {
				require.Contains(t, []matrix.Verdict{matrix.VerdictOK, matrix.VerdictKnownIssue}, cell.Verdict)
			}
		}
	})
}
