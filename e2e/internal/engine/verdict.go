package engine

import (
	"cmp"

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
