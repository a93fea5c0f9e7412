package verdict

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func decided(t *testing.T, cell matrix.Cell, failOn string, baseline ...matrix.Cell) matrix.Cell {
	gate, err := NewGate(strings.Fields(failOn))
	require.NoError(t, err)
	gate.Baseline = NewBaseline(baseline)
	cell.Origin = "app.yaml:1"
	gate.Decide(&cell)
	return cell
}

func TestWhatFailsACheck(t *testing.T) {
	for _, test := range []struct {
		reason Reason
		failOn string
		want   int
	}{
		{TriggerFails, "", 1}, {TriggerFails, "error", 1}, {TriggerFails, "loop", 0},
		{HPACreated, "", 0}, {HPACreated, "dropped-field", 1}, {HPACreated, "removed-api", 0},
		{Paused, "", 0}, {PausedUnasked, "", 1}, {PauseIgnored, "", 1},
		{ServerAbsent, "", 3}, {ServerAbsent, "error", 0}, {ServerAbsent, "inconclusive", 3},
		// No list excuses the cluster.
		{ClusterFault, "error", 3}, {UnexplainedCrash, "error", 3}, {CrashedAtStart, "error", 1}, {NotTried, "error", 3},
		// Warnings only add to what fails.
		{Crashed, "removed-api", 1}, {ServerAbsent, "removed-api", 3}, {Crashed, "loop removed-api", 0},
	} {
		cell := decided(t, cellWith(test.reason, "", warned(matrix.DroppedField, "spec.a")), test.failOn)
		assert.Equal(t, test.want, statusOf([]matrix.Cell{cell}), "%s with %q", test.reason, test.failOn)
	}
}

func TestARunThatTriedNothingDoesNotPass(t *testing.T) {
	untried := cellWith(NotTried, "not tried: no value")
	fine := decided(t, cellWith(HPACreated, "made"), "")
	for name, cell := range map[string]matrix.Cell{
		"an incompatible pair that is tolerated": decided(t, cellWith(APINotServed, "no HPA API"), "error"),
		"only an apiVersion":                     decided(t, cellWith(APIVersionOnly, ""), ""),
		"accepted, and never tried":              decided(t, untried, "", untried),
		"a scenario that does not apply":         {Outcome: matrix.NotRun, Verdict: matrix.VerdictOK},
	} {
		assert.Equal(t, ExitInconclusive, statusOf([]matrix.Cell{cell}), name)
		assert.Equal(t, ExitOK, statusOf([]matrix.Cell{cell, fine}), name)
	}
	assert.Equal(t, ExitInconclusive, statusOf(nil))
	expectedInTheMatrix := matrix.Cell{Outcome: matrix.Incompatible, Verdict: matrix.VerdictKnownIssue}
	assert.Equal(t, ExitOK, statusOf([]matrix.Cell{expectedInTheMatrix}))
}

func TestAFindingOutranksAMissingAnswer(t *testing.T) {
	late := decided(t, cellWith(TimedOut, ""), "")
	broken := decided(t, cellWith(Crashed, ""), "")
	assert.Equal(t, ExitUnexpected, statusOf([]matrix.Cell{late, broken}))
	assert.Equal(t, ExitUnexpected, statusOf([]matrix.Cell{broken, late}))
}

func statusOf(cells []matrix.Cell) int { return ExitStatus(&matrix.Results{Cells: cells}) }
