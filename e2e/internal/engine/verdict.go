package engine

import (
	"cmp"
	"slices"

	"github.com/keda-compat/keda-compat/internal/verdict"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// setVerdict compares a cell with what the matrix and the scenario expect on its pair.
func setVerdict(m *matrix.Matrix, scenario *scenarios.Scenario, cell *matrix.Cell) {
	cell.Expected, cell.Cause = scenario.Want, ""
	if incompatibility := m.ExpectedIncompatibility(cell.Kubernetes, cell.KEDA); incompatibility != nil {
		cell.Expected, cell.Cause = matrix.Incompatible, incompatibility.Cause
	} else if known := scenario.KnownOn(cell.Kubernetes, cell.KEDA); known != nil {
		cell.Expected, cell.Cause = known.Outcome, cmp.Or(known.Cause, scenario.Cause)
	}
	switch {
	case !scenario.Applies(cell.Kubernetes, cell.KEDA) || verdict.ReasonOf(*cell) == verdict.NeedsStandIns:
		cell.Expected, cell.Cause, cell.Verdict = "", "", matrix.VerdictOK
	case !isFinding(cell.Outcome):
		cell.Cause, cell.Verdict = "", matrix.VerdictInconclusive
	// A known crash is one that the scenario brings, and not this.
	case cell.Outcome != cell.Expected || verdict.ReasonOf(*cell) == verdict.CrashedAtStart:
		cell.Cause, cell.Verdict = "", matrix.VerdictUnexpected
	case cell.Outcome == scenario.Want:
		cell.Cause, cell.Verdict = "", matrix.VerdictOK
	default:
		cell.Verdict = matrix.VerdictKnownIssue
	}
}

// gateVerdict is the verdict on a user's object, from which the exit status and JUnit both follow.
// What failOn leaves out is a known issue. A cluster or a KEDA that failed is never passed over.
func gateVerdict(cell matrix.Cell, failOn []string) matrix.Verdict {
	reason := verdict.ReasonOf(cell)
	tolerated := len(failOn) > 0 && !slices.Contains(failOn, string(cell.Outcome))
	switch {
	case slices.ContainsFunc(cell.Warnings, func(w matrix.Warning) bool { return slices.Contains(failOn, string(w)) }):
		return matrix.VerdictUnexpected
	case tolerated && reason.LacksServerOrCredential():
		return matrix.VerdictKnownIssue
	case !isFinding(cell.Outcome):
		return matrix.VerdictInconclusive
	case reason.IsFine() && !slices.Contains(failOn, string(cell.Outcome)):
		return matrix.VerdictOK
	case tolerated && reason != verdict.CrashedAtStart:
		return matrix.VerdictKnownIssue
	}
	return matrix.VerdictUnexpected
}
