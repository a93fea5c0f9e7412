// Package explain leads from a cell, a message or a log to a known problem. It is pure, and the
// reports only lay out its answers.
package explain

import (
	"cmp"
	"slices"
	"strings"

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

// problemOf names a cell's problem. Cells of earlier releases name none, and a scenario's cell then
// shows the scenario's own problem if it is a known issue or has a warning with the symptom.
func problemOf(results *matrix.Results, cell matrix.Cell) string {
	if name := cmp.Or(cell.Problem, cell.Resembles); name != "" {
		return name
	}
	isChecked := results.Command == "check" || cell.Origin != ""
	if isChecked || cell.Outcome == matrix.Incompatible {
		return ""
	}
	switch cell.Verdict {
	case matrix.VerdictKnownIssue:
		return cell.Scenario
	case matrix.VerdictOK:
		if warnsOf(cell, results.ProblemNamed(cell.Scenario)) {
			return cell.Scenario
		}
	}
	return ""
}

// warnsOf reports whether one of a cell's warnings has a symptom of the problem.
func warnsOf(cell matrix.Cell, problem matrix.Problem) bool {
	return slices.ContainsFunc(cell.Evidence.Quotes, func(quote matrix.Quote) bool {
		return quote.Warning != "" && longestSymptom(problem, quote.Text) > 0
	})
}

// longestSymptom returns the length of the problem's longest symptom that the text has, or 0.
func longestSymptom(problem matrix.Problem, text string) int {
	longest := 0
	for _, symptom := range problem.Symptoms {
		if strings.Contains(text, symptom) {
			longest = max(longest, len(symptom))
		}
	}
	return longest
}
