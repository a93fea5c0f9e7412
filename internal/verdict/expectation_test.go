package verdict

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestOnlyTheExpectedReasonAndWordsAreTheKnownIssue(t *testing.T) {
	known := Expectation{
		Outcome: matrix.Error, Reasons: []string{"reconcile-fails"}, Symptoms: []string{"old words", "new words"},
		IsKnownIssue: true, Problem: "a-problem", Cause: "a cause",
	}
	for name, test := range map[string]struct {
		outcome matrix.Outcome
		reason  Reason
		message string
		want    matrix.Verdict
		unmet   string
	}{
		"one wording":     {matrix.Error, ReconcileFails, "failed: old words", matrix.VerdictKnownIssue, ""},
		"another wording": {matrix.Error, ReconcileFails, "new words here", matrix.VerdictKnownIssue, ""},
		"no reason kept":  {matrix.Error, "", "old words", matrix.VerdictKnownIssue, ""},
		"other words":     {matrix.Error, ReconcileFails, "no scaler found", matrix.VerdictUnexpected, `error with the words "old words" or "new words", but saw other words`},
		"other reason":    {matrix.Error, TriggerFails, "old words", matrix.VerdictUnexpected, "error with the reason reconcile-fails, but saw trigger-fails"},
		"other outcome":   {matrix.Rejected, RefusedByWebhook, "old words", matrix.VerdictUnexpected, "error, but saw rejected"},
		"flaky":           {matrix.Flaky, "", "old words", matrix.VerdictInconclusive, ""},
		"not run":         {matrix.NotRun, "", "", matrix.VerdictInconclusive, ""},
		"needs stand-ins": {matrix.NotRun, NeedsStandIns, "", matrix.VerdictOK, ""},
	} {
		t.Run(name, func(t *testing.T) {
			// A resumed cell comes with the conclusions of an earlier run.
			cell := matrix.Cell{
				Outcome: test.outcome, Reason: string(test.reason), Message: test.message,
				Problem: "earlier", Cause: "earlier", ExpectedReasons: []string{"earlier"}, ExpectedSymptoms: []string{"earlier"},
			}
			known.Apply(&cell)
			assert.Equal(t, test.want, cell.Verdict)
			assert.Equal(t, test.outcome, cell.Outcome)
			assert.Equal(t, test.unmet, UnmetExpectation(cell))
			if test.want == matrix.VerdictKnownIssue {
				assert.Equal(t, "a-problem", cell.Problem)
				assert.Equal(t, "a cause", cell.Cause)
			} else {
				assert.Empty(t, cell.Problem+cell.Cause)
			}
		})
	}
}

func TestAWantedOutcomeIsHeldToItsReason(t *testing.T) {
	want := Expectation{Outcome: matrix.Created, Reasons: []string{"hpa-created"}}
	for reason, verdict := range map[Reason]matrix.Verdict{HPACreated: matrix.VerdictOK, HPAPinned: matrix.VerdictUnexpected} {
		cell := matrix.Cell{Outcome: matrix.Created, Reason: string(reason)}
		want.Apply(&cell)
		assert.Equal(t, verdict, cell.Verdict, reason)
	}
}

func TestACrashAtTheStartIsNeverTheKnownCrash(t *testing.T) {
	known := Expectation{Outcome: matrix.Crash, IsKnownIssue: true}
	for reason, verdict := range map[Reason]matrix.Verdict{Crashed: matrix.VerdictKnownIssue, CrashedAtStart: matrix.VerdictUnexpected} {
		cell := matrix.Cell{Outcome: matrix.Crash, Reason: string(reason)}
		known.Apply(&cell)
		assert.Equal(t, verdict, cell.Verdict, reason)
	}
}
