package verdict

import (
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/matrix"
)

// MergeRepeats makes one cell of the repeats of a scenario or an object on one pair, which have
// their verdicts. It is the first of them, made flaky if another came out otherwise.
func MergeRepeats(repeats []matrix.Cell) matrix.Cell {
	var outcomes []matrix.Outcome
	for _, repeat := range repeats {
		if repeat.Outcome == matrix.NotRun {
			return repeat
		}
		outcomes = append(outcomes, repeat.Outcome)
	}
	cell := repeats[0]
	odd := slices.IndexFunc(repeats, func(repeat matrix.Cell) bool { return !sameResult(cell, repeat) })
	// A race in KEDA gives its warning in some repeats only.
	for _, repeat := range repeats[1:] {
		takeWarnings(&cell, repeat)
	}
	if odd < 0 {
		return cell
	}
	other := repeats[odd]
	cell.Message = fmt.Sprintf("repeats disagree: the first was %s (%s), and number %d was %s (%s)", cell.Outcome, cell.Message, odd+1, other.Outcome, other.Message)
	if differences := CompareScaling(cell, other); differences.Any() {
		cell.Message += ", with " + differences.String()
	}
	cell.Outcome = matrix.Flaky
	cell.Evidence.Repeats = outcomes
	cell.Reason = ""
	cell.Signature = ""
	cell.Problem = ""
	cell.Resembles = ""
	return cell
}

func sameResult(a, b matrix.Cell) bool {
	switch {
	case a.Outcome != b.Outcome || a.Verdict != b.Verdict || CompareScaling(a, b).Any():
		return false
	// A known range may allow several reasons and wordings for its problem, and both cells met it.
	case showOneKnownProblem(a, b):
		return true
	case a.Reason != b.Reason:
		return false
	}
	return !IsBroken(a) || SameProblem(a, b)
}
