// Package explain leads from a cell, a message or a log to a known problem. It is pure, and the
// reports only lay out its answers.
package explain

import (
	"cmp"

	"github.com/keda-compat/keda-compat/matrix"
)

// Advice is what a user is told about the problem that a cell shows.
type Advice struct {
	// Name is the problem's. It is empty if the cell shows none, or only has a cause of its own, as
	// the cell of an incompatible pair does.
	Name string
	matrix.Problem
	// History says which releases brought or ended the problem on the cell's pair.
	History string
}

// AdviceFor returns the advice for one of the results' cells, which is empty if nothing is known.
func AdviceFor(results *matrix.Results, cell matrix.Cell) Advice {
	advice := Advice{Name: problemOf(results, cell)}
	if advice.Name != "" {
		advice.Problem = results.ProblemNamed(advice.Name)
	}
	advice.Cause = cmp.Or(advice.Cause, cell.Cause)
	if cell.Cause != advice.Cause {
		advice.History = cell.Cause
	}
	return advice
}

// problemOf names a cell's problem. A scenario's cell that names none, as in the results of earlier
// releases, shows the scenario's own problem if it is a known issue.
func problemOf(results *matrix.Results, cell matrix.Cell) string {
	if name := cmp.Or(cell.Problem, cell.Resembles); name != "" {
		return name
	}
	isChecked := results.Command == "check" || cell.Origin != ""
	switch {
	case isChecked || cell.Outcome == matrix.Incompatible:
		return ""
	case cell.Verdict == matrix.VerdictKnownIssue:
		return cell.Scenario
	case cell.Verdict == matrix.VerdictOK:
		own := map[string]matrix.Problem{cell.Scenario: results.ProblemNamed(cell.Scenario)}
		return cmp.Or(warnedOf(own, cell), warnedOf(results.Problems, cell))
	}
	return ""
}
