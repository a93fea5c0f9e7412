package verdict

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestRepeatsMustAgreeInMoreThanTheOutcome(t *testing.T) {
	seen := func(reason Reason, message string) matrix.Cell {
		return matrix.Cell{
			Kubernetes: "1.30.3", KEDA: "2.20.2", Outcome: reason.Outcome(), Verdict: matrix.VerdictUnexpected,
			Reason: string(reason), Message: message, Signature: Signature(reason, message),
		}
	}
	known := func(cell matrix.Cell) matrix.Cell {
		cell.Verdict = matrix.VerdictKnownIssue
		cell.Problem = "a-problem"
		return cell
	}
	scaled := func(replicas int) matrix.Cell {
		cell := seen(HPACreated, "")
		cell.Scaling = []matrix.LoadStep{{Load: "100", Replicas: replicas}}
		return cell
	}
	for name, test := range map[string]struct {
		first, last matrix.Cell
		isFlaky     bool
	}{
		"equal":                   {scaled(4), scaled(4), false},
		"other replicas":          {scaled(4), scaled(5), true},
		"other outcome":           {seen(HPACreated, ""), seen(HPARewritten, ""), true},
		"other reason":            {seen(ReconcileFails, "bad zone"), seen(TriggerFails, "bad zone"), true},
		"other words":             {seen(ReconcileFails, "bad zone"), seen(ReconcileFails, "no scaler found"), true},
		"other port":              {seen(TriggerFails, "dial 127.0.0.1:4001"), seen(TriggerFails, "dial 127.0.0.1:4002"), false},
		"known in two ways":       {known(seen(Unmet, "is 6")), known(seen(Flapping, "goes back and forth")), false},
		"known, then another one": {known(seen(Unmet, "is 6")), seen(Unmet, "is 7"), true},
	} {
		t.Run(name, func(t *testing.T) {
			cell := MergeRepeats([]matrix.Cell{test.first, test.first, test.last})
			if !test.isFlaky {
				assert.Equal(t, test.first, cell)
				return
			}
			assert.Equal(t, matrix.Flaky, cell.Outcome)
			assert.Equal(t, []matrix.Outcome{test.first.Outcome, test.first.Outcome, test.last.Outcome}, cell.Evidence.Repeats)
			assert.Contains(t, cell.Message, "number 3")
			assert.Empty(t, cell.Problem)
		})
	}
}

func TestAWarningOfOneRepeatIsKeptAndIsNoChange(t *testing.T) {
	quiet := cellWith(HPACreated, "made")
	raced := cellWith(HPACreated, "made", warned(matrix.FallsToZero, "it fell once"))
	merged := MergeRepeats([]matrix.Cell{quiet, raced})
	assert.Equal(t, matrix.Created, merged.Outcome)
	assert.Equal(t, []matrix.Warning{matrix.FallsToZero}, merged.Warnings)
	assert.False(t, Differ(quiet, raced, ""))
}
