package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// Gate decides which of a user's objects fail a check. The zero value fails every problem.
type Gate struct {
	// outcomes replace the default ones, if there are any. warnings add to whatever fails.
	outcomes []matrix.Outcome
	warnings []matrix.Warning
	// Baseline, if set, accepts the problems that an earlier check has shown.
	Baseline Baseline
}

// NewGate takes the outcomes and warnings that --fail-on lists.
func NewGate(failOn []string) (Gate, error) {
	outcomes := append(matrix.Findings(), matrix.Inconclusive)
	var gate Gate
	for _, word := range failOn {
		switch {
		case slices.Contains(outcomes, matrix.Outcome(word)):
			gate.outcomes = append(gate.outcomes, matrix.Outcome(word))
		case slices.Contains(matrix.Warnings(), matrix.Warning(word)):
			gate.warnings = append(gate.warnings, matrix.Warning(word))
		default:
			return Gate{}, fmt.Errorf("--fail-on does not know %q; choose from %s, %s", word, listOf(outcomes), listOf(matrix.Warnings()))
		}
	}
	return gate, nil
}

func listOf[Word ~string](words []Word) string {
	var texts []string
	for _, word := range words {
		texts = append(texts, string(word))
	}
	return strings.Join(texts, ", ")
}

// Decide sets the verdict of a user's object. It never changes the outcome.
func (g Gate) Decide(cell *matrix.Cell) {
	cell.Verdict = g.verdictOfOutcome(*cell)
	if g.failingWarnings(*cell) != nil {
		cell.Verdict = matrix.VerdictUnexpected
	}
	// The user's own tests say how it must be now, whatever it was like before.
	cell.Accepted = Fails(cell.Verdict) && !hasTest(*cell, matrix.TestUnmet) && !hasTest(*cell, matrix.TestUndecided) && (g.isOnBase(*cell) || g.isOld(*cell))
	switch {
	case cell.Accepted:
		cell.Verdict = matrix.VerdictKnownIssue
	case !Fails(cell.Verdict) && hasTest(*cell, matrix.TestUndecided):
		cell.Verdict = matrix.VerdictInconclusive
	}
}

// isOnBase reports whether the base has all that fails a cell.
func (g Gate) isOnBase(cell matrix.Cell) bool {
	base := cell.Base
	return base != nil && (WasPlayed(*base) || IsUnplayed(cell)) && g.showsAllThatFails(*base, cell)
}

// verdictOfOutcome makes a known issue of what --fail-on leaves out. A cluster or a KEDA that
// failed is never passed over, and neither is an object that was not tried.
func (g Gate) verdictOfOutcome(cell matrix.Cell) matrix.Verdict {
	reason := ReasonOf(cell)
	isListed := slices.Contains(g.outcomes, cell.Outcome)
	isLeftOut := len(g.outcomes) > 0 && !isListed
	switch {
	case reason == APIVersionOnly, reason == Removed:
		return matrix.VerdictOK
	case isLeftOut && reason.LacksServerOrCredential():
		return matrix.VerdictKnownIssue
	case !IsFinding(cell.Outcome):
		return matrix.VerdictInconclusive
	case IsFine(cell) && !isListed:
		return matrix.VerdictOK
	case isLeftOut && reason != CrashedAtStart:
		return matrix.VerdictKnownIssue
	}
	return matrix.VerdictUnexpected
}

func (g Gate) failingWarnings(cell matrix.Cell) []matrix.Warning {
	var failing []matrix.Warning
	for _, warning := range cell.Warnings {
		if slices.Contains(g.warnings, warning) {
			failing = append(failing, warning)
		}
	}
	return failing
}
