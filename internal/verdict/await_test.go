package verdict

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestOnlyWhatABackendShouldHavePlayedIsAwaited(t *testing.T) {
	needsStandIns := matrix.Cell{Outcome: matrix.NotRun, Verdict: matrix.VerdictOK, Reason: string(NeedsStandIns)}
	for name, c := range map[string]struct {
		cell                   matrix.Cell
		hasStandIns, isAwaited bool
	}{
		"a result that never arrived":    {NeverArrived("a", "1.26", "2.12.1"), false, true},
		"a cluster that failed":          {decided(t, cellWith(ClusterFault, ""), ""), false, true},
		"a scenario that timed out":      {decided(t, cellWith(TimedOut, ""), ""), false, false},
		"a scenario that does not apply": {matrix.Cell{Outcome: matrix.NotRun, Verdict: matrix.VerdictOK}, true, false},
		"stand-ins that it never has":    {needsStandIns, false, false},
		"stand-ins that it should have":  {needsStandIns, true, true},
	} {
		failed := Fails(c.cell.Verdict)
		Await(&c.cell, c.hasStandIns)
		assert.Equal(t, c.isAwaited, c.cell.Awaited, name)
		assert.Equal(t, failed || c.isAwaited, Fails(c.cell.Verdict), name)
	}
}

func TestAnAwaitedCellContradictsNoResult(t *testing.T) {
	fine := decided(t, cellWith(HPACreated, "made"), "")
	missing := NeverArrived("a", "1.26", "2.12.1")
	assert.Nil(t, AnswerOf([]*matrix.Cell{&missing, &fine}, ""))

	Await(&missing, false)
	assert.Same(t, &fine, AnswerOf([]*matrix.Cell{&missing, &fine}, ""))

	excluded := matrix.Cell{Outcome: matrix.NotRun, Verdict: matrix.VerdictOK}
	assert.Same(t, &missing, AnswerOf([]*matrix.Cell{&excluded, &missing}, ""), "an exclusion is no result")
}
