package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// Expectation is what a scenario should do on one pair.
type Expectation struct {
	// Outcome is empty if the scenario does not apply to the pair.
	Outcome matrix.Outcome
	// Reasons, if there are any, must include the cell's reason.
	Reasons []string
	// Symptoms, if there are any, must include a piece of the cell's message.
	Symptoms []string

	// IsKnownIssue is set if a sound KEDA would do otherwise. Problem and Cause then say why.
	IsKnownIssue bool
	Problem      string
	Cause        string
}

// Apply sets the cell's verdict, and the fields that explain it. It never changes what was observed.
func (e Expectation) Apply(cell *matrix.Cell) {
	cell.Expected = e.Outcome
	cell.ExpectedReasons = nil
	cell.ExpectedSymptoms = nil
	cell.Problem = ""
	cell.Cause = ""

	switch {
	case e.Outcome == "" || ReasonOf(*cell) == NeedsStandIns || ReasonOf(*cell) == NeedsArchitecture:
		cell.Expected = ""
		cell.Verdict = matrix.VerdictOK
	case !IsFinding(cell.Outcome):
		cell.Verdict = matrix.VerdictInconclusive
	// A known crash is one that the scenario brings about, never one at KEDA's start.
	case cell.Outcome != e.Outcome || ReasonOf(*cell) == CrashedAtStart:
		cell.Verdict = matrix.VerdictUnexpected
	case !e.allowsReason(cell.Reason):
		cell.ExpectedReasons = e.Reasons
		cell.Verdict = matrix.VerdictUnexpected
	case !e.allowsMessage(cell.Message):
		cell.ExpectedSymptoms = e.Symptoms
		cell.Verdict = matrix.VerdictUnexpected
	case e.IsKnownIssue:
		cell.Problem = e.Problem
		cell.Cause = e.Cause
		cell.Verdict = matrix.VerdictKnownIssue
	default:
		cell.Verdict = matrix.VerdictOK
	}
}

// allowsReason passes a cell without a reason, because the earliest results recorded none.
func (e Expectation) allowsReason(reason string) bool {
	return len(e.Reasons) == 0 || reason == "" || slices.Contains(e.Reasons, reason)
}

func (e Expectation) allowsMessage(message string) bool {
	if len(e.Symptoms) == 0 {
		return true
	}
	return slices.ContainsFunc(e.Symptoms, func(symptom string) bool { return strings.Contains(message, symptom) })
}

// UnmetExpectation says what was expected of a scenario's cell and what was seen, as in "created,
// but saw error". It is empty unless the cell is unexpected.
func UnmetExpectation(cell matrix.Cell) string {
	switch {
	case cell.Verdict != matrix.VerdictUnexpected || cell.Expected == "":
		return ""
	case len(cell.ExpectedReasons) > 0:
		return fmt.Sprintf("%s with the reason %s, but saw %s", cell.Expected, strings.Join(cell.ExpectedReasons, " or "), cell.Reason)
	case len(cell.ExpectedSymptoms) > 0:
		return fmt.Sprintf(`%s with the words "%s", but saw other words`, cell.Expected, strings.Join(cell.ExpectedSymptoms, `" or "`))
	case cell.Outcome == cell.Expected:
		return fmt.Sprintf("%s during the scenario, but saw %s", cell.Expected, cell.Reason)
	}
	return fmt.Sprintf("%s, but saw %s", cell.Expected, cell.Outcome)
}

// ReasonsFor lists the reasons that can give a finding, in the order of the alphabet.
func ReasonsFor(outcome matrix.Outcome) []string {
	var reasons []string
	for reason, given := range outcomes {
		if given == outcome {
			reasons = append(reasons, string(reason))
		}
	}
	slices.Sort(reasons)
	return reasons
}
